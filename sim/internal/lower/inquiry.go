package lower

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// inquiry builds the entries that run one rule for the host.
func (c *compiler) inquiry() {
	last := EntryOffer
	if c.Variant.probes() {
		last = entries - 1
	}
	c.cases(c.registerIn(regEntry, ir.Between(int(EntryTimes), int(last))), int(entries), func(i int) {
		if e := Entry(i); e == EntryArrange {
			c.arrange()
		} else {
			c.bySide(c.unitIn(regUnit), func(u unit) {
				c.do(routine{name: "inquiry", index: i}, []unit{u}, nil, func(us []unit, _ []*ir.Value) {
					c.inquire(e, us[0])
				})
			})
		}
	})
}

func (c *compiler) inquire(e Entry, u unit) {
	answer := func(x *ir.Value) { c.setFloats(regAnswer, x) }
	each := func(build func(x use)) {
		c.byAction(func(*plan.Piece) bool { return true }, func(action *plan.Piece) {
			build(c.trialUse(u, option{Piece: action}))
		})
	}
	index := c.registerIn(regIndex, ir.Between(0, math.MaxInt32))
	part := c.registerIn(regPart, ir.Between(0, math.MaxInt32))
	inTactic := func(build func(tactic *entry, i int)) {
		c.cases(index, len(c.entries), func(i int) {
			tactic := &c.entries[i]
			c.cases(part, len(tactic.tactic().Actions), func(i int) { build(tactic, i) })
		})
	}
	other := c.onSide(c.unitIn(regOther), 1-u.side())
	switch e {
	case EntryTimes:
		answer(ir.I(1))
		each(func(x use) {
			if x.Action.Times != nil {
				answer(c.count(c.value(c.withOnce(x).scope, x.Action.Times)))
			}
		})
	case EntryReach:
		each(func(x use) { answer(cmp.Or(c.reach(x.scope), ir.I(0))) })
	case EntrySteps:
		each(func(x use) {
			c.pace(x.scope, false)
			answer(c.paced(x.scope, x.Action.Steps))
		})
	case EntryArea:
		each(func(x use) { answer(c.count(cmp.Or(c.optional(x.scope, x.Action.Area), ir.I(0)))) })
	case EntryActions:
		answer(c.actionsPerTurn(u))
	case EntryOffer:
		if u.side() == combat.Players && c.Variant == Told {
			c.byPlayersAction(func(action *plan.Piece) { c.offerAction(u, action) })
		}
	case EntryFormula:
		c.cases(index, len(c.terms.Sizes), func(formula int) {
			answer(c.named(c.termsScope(u).at(other), &rules.Expr{Op: rules.Named, Index: formula}, false))
		})
	case EntryPasses:
		each(func(x use) { answer(c.passes(x, false)) })
	case EntryGate:
		c.cases(index, len(c.entries), func(i int) { answer(c.gate(u, &c.entries[i])) })
	case EntryUsable:
		inTactic(func(tactic *entry, i int) { answer(c.passes(c.trialUse(u, c.optionOf(tactic, i)), true)) })
	case EntryStrike:
		each(func(x use) { c.strike(x, other) })
	case EntryFire:
		c.cases(index, int(rules.OnTurnEnd)+1, func(event int) { c.fire(rules.Event(event), u, seen{}) })
	case EntryStatus:
		c.cases(index, int(rules.OnTick)+1, func(event int) {
			if rules.Event(event) > rules.OnTurnEnd && rules.Event(event) != rules.OnTick {
				return
			}
			c.cases(part, len(c.statuses), func(status int) {
				source := c.sourceOf(u, status, rules.Event(event))
				c.script(c.ofStatus(c.termsScope(u), status, source), c.statuses[status].Status.Triggers[event])
			})
		})
	case EntryRoll:
		c.cases(index, len(c.terms.Stats), func(stat int) {
			count := c.Narrow(part, ir.Between(1, rules.MaxSideUnits))
			if c.terms.Stats[stat].Shared {
				c.rollSharedStat(u.side(), stat)
			} else {
				c.rollStat(u, stat, count, count)
			}
		})
	case EntryStart:
		for stat := range c.terms.Stats {
			c.startShared(u.side(), stat)
		}
		c.start(u)
	case EntryMerit:
		inTactic(func(tactic *entry, i int) { answer(c.merit(c.trialUse(u, c.optionOf(tactic, i)), i, other)) })
	case EntryDelay:
		if c.terms.Order == rules.Timeline {
			answer(c.delay(u))
		}
	case EntryTurn:
		if c.HasIntricateTurns() {
			c.actFreely(u)
		}
	case EntryFight, EntryArrange, entries:
	}
}

func (c *compiler) trialUse(u unit, o option) use {
	return use{option: o, scope: c.scope(o.Piece, u), wanted: c.nobody(), asIfHeld: true}
}

// merit is that of a use of the i-th action of its tactic.
func (c *compiler) merit(x use, i int, enemy unit) *ir.Value {
	t := x.tactic.tactic()
	switch {
	case t.Weights != nil:
		return c.value(c.scope(x.tactic.piece, x.self), t.Weights[i])
	case !x.tactic.picksAction():
		return ir.I(1)
	}
	_, s := x.pick()
	rank := c.value(s.at(x.trialTarget(enemy)), t.Pick.Ranks[0].Value)
	if t.Pick.Ranks[0].Highest {
		return rank
	}
	return c.negate(rank)
}

// HasIntricateTurns reports whether what a turn does may depend on more than its first action shows: on
// cards, on triggers that run before it, or on what its earlier actions have spent.
func (s *Shape) HasIntricateTurns() bool {
	return slices.ContainsFunc(s.actions, func(a *plan.Piece) bool {
		return a.Action.Card || s.terms.ActionsPerTurn != nil && isLimited(a.Action)
	}) || s.bySlot[triggerSlot(rules.OnRoundStart)] != nil || s.bySlot[triggerSlot(rules.OnTurnStart)] != nil
}

// actFreely takes the actions of a turn while both sides stand, which aiming counts on. It judges no objective.
func (c *compiler) actFreely(u unit) {
	c.set(c.actor(), u.at)
	c.Block(func(idle *ir.Value) {
		c.repeat(c.actionsPerTurn(u), func() {
			c.BranchIf(c.Or(c.Not(c.stands(u)), c.Eq(c.get(c.standing(1-u.side())), ir.I(0))), idle)
			c.poll(u, c.unitSite)
			c.act(u, idle)
		})
	})
}

// arrange takes a unit on each side.
func (c *compiler) arrange() {
	for _, side := range sides {
		u := c.member(side, ir.I(c.Records[side]))
		c.set(c.firstCell(side), u.at)
		c.set(c.endCell(side), ir.I(c.Records[side]+c.RecordSize))
		c.set(c.sizeCell(side), ir.I(1))
		c.muster(side)
		for stat := range c.terms.Stats {
			c.restate(u, stat)
		}
	}
}

// passes tests whether a use's conditions leave it a candidate and, with paying, whether the unit has the means.
func (c *compiler) passes(x use, paying bool) *ir.Value {
	found := c.NewVar(ir.B(false), ir.Flag)
	c.Block(func(done *ir.Value) {
		if paying {
			c.requireMeans(x, func(combat.Hindrance) { c.Branch(done) })
		}
		c.BranchIf(c.Not(c.allowed(x)), done)
		x.reach = c.reach(x.scope)
		c.candidates(x, func(_ use, _ unit, f *filter) { c.Set(found, c.Or(c.Get(found), f.passes)) })
	})
	return c.Get(found)
}

// trialTarget is the enemy, or self if the action is not aimed at enemies.
func (x use) trialTarget(enemy unit) unit {
	if x.Action.Target.IsHostile() {
		return enemy
	}
	return x.self
}

// strike makes one attack, unless on_use cancels it.
func (c *compiler) strike(x use, enemy unit) {
	target := x.trialTarget(enemy)
	c.pace(x.scope, true)
	c.whileBusy(x, func() {
		c.Block(func(paid *ir.Value) {
			c.requireMeans(x, func(combat.Hindrance) { c.Branch(paid) })
			c.pay(x, c.costs(x))
		})
		c.unlessCancelled(x, target, func(x use) { c.attack(x, target, ir.I(0)) })
	})
}

// choose takes an action by the unit's tactics or, for a player in a told fight, by the host's move.
func (c *compiler) choose(u unit, idle *ir.Value) {
	if c.Variant != Told || u.side() != combat.Players {
		c.act(u, idle)
		return
	}
	c.cases(c.registerIn(regMove, ir.Between(0, int(moves)-1)), int(moves), func(i int) {
		move := Move(i)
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
		costs := c.costs(x)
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
