package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// choose takes an action by the unit's tactics or, for a player in a told fight, by the host's move.
func (c *compiler) choose(u unit, idle *ir.Value) {
	if c.Variant != Told || u.side() != combat.Players {
		c.act(u, idle)
		return
	}
	move := Move(0)
	c.cases(c.registerIn(regMove, ir.Between(0, int(moves)-1)), int(moves), func(i int) {
		move = Move(i)
		if move != ByTactics {
			c.setRegister(regMove, ir.I(int(ByTactics)))
			c.stir() // a human who does nothing now may yet do something next round
		}
		switch move {
		case ByTactics, moves:
			c.act(u, idle)
		case EndTurn:
			c.Branch(idle)
		case UseAction:
			c.byPlayersAction(func(action *plan.Piece) { c.takeOffer(u, action) })
		case TakeStep:
			c.byPlayersAction(func(action *plan.Piece) { c.takeStep(u, action) })
		}
	})
}

// byAction builds code for the action whose number is in Registers.Index, if it is of some sort.
func (c *compiler) byAction(sort func(*plan.Piece) bool, build func(action *plan.Piece)) {
	c.cases(c.registerIn(regIndex, ir.Between(0, math.MaxInt32)), len(c.actions), func(i int) {
		if sort(c.actions[i]) {
			build(c.actions[i])
		}
	})
}

// byPlayersAction is byAction for those that the tactics of some player might name.
func (c *compiler) byPlayersAction(build func(action *plan.Piece)) {
	named := map[int]bool{}
	for _, e := range c.entries {
		if e.piece.Owner == plan.OfTrait ||
			slices.Contains(c.classes, plan.Class{Side: combat.Players, Tactics: e.piece.Form}) {
			for _, rank := range e.piece.Tactics[e.index].Actions {
				named[rank] = true
			}
		}
	}
	c.byAction(func(action *plan.Piece) bool { return named[action.Index] }, build)
}

func (c *compiler) unitIn(r register) unit {
	return unit{c.registerIn(r, addresses), c.ofSides(bothSides)}
}

// takeOffer holds to what was rolled for the offer.
func (c *compiler) takeOffer(u unit, action *plan.Piece) {
	c.do(routine{name: "take offer", piece: action}, []unit{u}, nil, func(us []unit, _ []*ir.Value) {
		most, reach := c.registerIn(regMost, counts), c.registerIn(regReach, counts)
		c.useOffered(use{option: option{Piece: action}}, us[0], c.unitIn(regOther), most, reach)
	})
}

// useOffered makes a use that was found usable, with the number of targets and the reach that were rolled then.
func (c *compiler) useOffered(x use, u, target unit, most, reach *ir.Value) {
	x.scope, x.wanted, x.inTurn = c.scope(x.Piece, u), target, true
	c.pace(x.scope, false)
	if takesSeveral(x.Action) {
		x.most = most
	}
	if c.hasReach(x.Action) {
		x.reach = reach
	}
	c.Block(func(unusable *ir.Value) { c.use(x, unusable) })
}

// takeStep uses a move, but goes where the human says.
func (c *compiler) takeStep(u unit, action *plan.Piece) {
	if action.Action.Move == rules.Stay || !c.terms.Grid {
		return
	}
	x := use{option: option{Piece: action}, scope: c.scope(action, u), inTurn: true}
	c.pace(x.scope, false)
	t, steps := c.onSide(c.unitIn(regOther), x.targetSide()), c.registerIn(regSteps, ir.Between(0, ledStep-1))
	c.using(x, t, func(x use) { c.attackOnce(x, t, c.Or(steps, ir.I(ledStep))) })
}

// OfferStride is the size of an offer's candidate: its address, and then 1 unless it is a move's with no route.
const OfferStride = 16

// offerAction rolls, once, whatever decides whether an action is usable.
func (c *compiler) offerAction(u unit, action *plan.Piece) {
	x := use{option: option{Piece: action}, scope: c.scope(action, u), wanted: c.nobody()}
	c.Block(func(done *ir.Value) {
		hindered := func(why combat.Hindrance) {
			c.setFloats(regAnswer, ir.I(int(why)))
			c.Branch(done)
		}
		c.setRegister(regSteps, ir.I(0))
		var costs []*ir.Value
		for _, cost := range action.Action.Cost {
			costs = append(costs, c.value(x.scope, cost.Amount))
		}
		c.setFloats(regCosts, costs[:min(len(costs), MaxOperands)]...)
		c.requireMeans(x, hindered)
		c.If(c.Not(c.allowed(x)), func() { hindered(combat.Forbidden) })
		x = c.measured(x)
		c.setRegister(regMost, x.limit())
		if x.reach != nil {
			c.setRegister(regReach, x.reach)
		}
		c.listOffered(x)
		hindered(combat.Usable)
	})
}

// limit is how many targets a use takes.
func (x use) limit() *ir.Value {
	switch {
	case x.most != nil:
		return x.most
	case x.Action.Target.TakesAll():
		return ir.I(math.MaxInt32)
	default:
		return ir.I(1)
	}
}

func (c *compiler) listOffered(x use) {
	top, count := c.registerIn(regTop, addresses), c.NewVar(ir.I(0), counts)
	c.eachTarget(x, func(t unit, reachable *ir.Value) {
		entry := c.Add(top, c.times(c.Get(count), OfferStride))
		c.Store(stackInt, entry, 0, t.at)
		c.Store(stackInt, entry, 8, reachable)
		c.Set(count, c.Narrow(c.Add(c.Get(count), ir.I(1)), counts))
	})
	c.setRegister(regSteps, c.Get(count))
}

// eachTarget visits a use's candidates. One is reachable unless it is a move's, and has no route.
func (c *compiler) eachTarget(x use, visit func(t unit, reachable *ir.Value)) {
	c.candidates(x, func(x use, t unit, f *filter) {
		f.commit()
		reachable := ir.B(true)
		if x.Action.Move != rules.Stay {
			reachable = c.As(ir.Bool, c.route(x.scope, t, ir.I(0)))
		}
		visit(t, reachable)
	})
}
