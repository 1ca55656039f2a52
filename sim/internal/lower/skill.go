package lower

import (
	"math"
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A side whose skill overrules its tactics lists its choices on the stack before each action. It then draws one
// or, if it looks ahead, pauses in the phase Deciding for the host to name one.

// A Choice is an entry of that list.
type Choice struct {
	Action      int64 // its number
	Target      int64 // an address, or 0 for a whole side
	Most, Reach int64 // as they were rolled
}

const choiceSize = int(unsafe.Sizeof(Choice{}))

// A Decision is the registers of a pause for a choice.
type Decision struct {
	// What the program tells.
	Unit           int64
	Choices, Count int64 // the list

	// What the host answers.
	Reply   Reply
	Rollout int64 // from here on the tactics choose for both sides, and the dice are those of Key
	Key     uint64

	// What a Preview finds. Action is -1 if the tactics do nothing.
	Action, Target int64
	Listed         int64 // the use is no different from that of the Choice with this action and target
}

// A Reply is the index of a choice, or one of these.
type Reply int64

// The replies that take no choice of the list.
const (
	FollowTactics Reply = -1 - iota
	DoNothing
	Preview // say what the tactics would do, which spends the dice that they roll, and pause again
)

const (
	regDecision      = register(unsafe.Offsetof(Registers{}.Decision))
	regDecider       = regDecision + register(unsafe.Offsetof(Decision{}.Unit))
	regChoices       = regDecision + register(unsafe.Offsetof(Decision{}.Choices))
	regChoiceCount   = regDecision + register(unsafe.Offsetof(Decision{}.Count))
	regReply         = regDecision + register(unsafe.Offsetof(Decision{}.Reply))
	regRollout       = regDecision + register(unsafe.Offsetof(Decision{}.Rollout))
	regRolloutKey    = regDecision + register(unsafe.Offsetof(Decision{}.Key))
	regPreviewAction = regDecision + register(unsafe.Offsetof(Decision{}.Action))
	regPreviewTarget = regDecision + register(unsafe.Offsetof(Decision{}.Target))
	regPreviewListed = regDecision + register(unsafe.Offsetof(Decision{}.Listed))
)

// Decides reports whether the program pauses for the host's choices.
func (p *Program) Decides() bool {
	return !p.Variant.probes() && (p.terms.LooksAhead[combat.Players] || p.terms.LooksAhead[combat.Monsters])
}

func (p *Program) pauses() bool { return p.Variant.pauses() || p.Decides() }

func (c *compiler) overrules(side combat.Side) bool {
	return c.terms.Overrules[side] && !c.Variant.probes()
}

// showTurns shares where a fight has got to, so that a told one can be matched with the state that was solved.
func (c *compiler) showTurns(show func(*Place, *cell, bool)) {
	if !c.Variant.pauses() || !c.terms.LooksAhead[combat.Players] {
		return
	}
	v, order := &c.View, c.terms.Order
	show(&v.Round, c.roundCell(), true)
	show(&v.Wave, c.wave(), true)
	show(&v.ActionsLeft, c.actionsLeft(), true)
	show(&v.FirstSide, c.firstSide(), order == rules.Coin || order == rules.Timeline)
	show(&v.NextTurn, c.nextTurn(), order == rules.Timeline)
	show(&v.Clock, c.clock(), order == rules.Timeline)
	for which := range v.Totals { // a told program may fold away the formula for which a listed one keeps a total
		show(&v.Totals[which], c.totalCell(which), c.Variant.tells() || c.totalCell(which).needed)
	}
	show(&v.Order, c.orderList(), order == rules.Shuffle || order == rules.Initiative)
	show(&v.OrderEnd, byList{c}.orderEnd(), order == rules.Shuffle || order == rules.Initiative)
}

// inRollout tests whether the host is trying a way to go on, and will take it back.
func (c *compiler) inRollout() *ir.Value {
	if c.Variant == Listed || !c.pauses() {
		return ir.B(false)
	}
	return c.Ne(c.register(regRollout), ir.I(0))
}

// overrule leaves by acted or by idle, unless the unit's skill leaves this action to its tactics.
func (c *compiler) overrule(u unit, acted, idle *ir.Value) {
	if c.previewing || !c.overrules(u.side()) {
		return
	}
	c.If(c.Not(c.inRollout()), func() {
		reply := c.call(routine{name: "decide"}, []unit{c.member(u.side(), u.at)}, nil,
			func(us []unit, _ []*ir.Value) *ir.Value { return c.decide(us[0]) })
		c.BranchIf(c.Le(ir.I(0), reply), acted)
		c.BranchIf(c.Eq(reply, ir.I(int(DoNothing))), idle)
	})
}

var replies = ir.Between(int(Preview), math.MaxInt32)

// decide returns a Reply, and has taken the choice that it names.
func (c *compiler) decide(u unit) *ir.Value {
	first := c.registerIn(regTop, addresses)
	c.eachNamed(u, c.listChoices)
	count := c.Narrow(c.Shr(c.Sub(c.registerIn(regTop, addresses), first), 5), counts)
	reply := c.NewVar(ir.I(int(FollowTactics)), replies)
	c.If(c.Ne(count, ir.I(0)), func() {
		c.stir() // one who does nothing now may yet do something next round
		if c.terms.LooksAhead[u.side()] {
			c.Set(reply, c.askHost(u, first, count))
		} else {
			c.Set(reply, c.below(c.streamOf(u), c.Narrow(count, ir.Between(1, math.MaxInt32))))
		}
		c.setRegister(regTop, first)
		c.If(c.Le(ir.I(0), c.Get(reply)), func() {
			c.takeChoice(u, c.Narrow(c.Add(first, c.times(c.Get(reply), choiceSize)), addresses))
			c.Set(reply, ir.I(0)) // so that a listed fight does not keep it, and states merge
		})
	})
	return c.Get(reply)
}

// eachNamed builds code for each action that the unit's tactics name, in the order of the definitions.
func (c *compiler) eachNamed(u unit, build func(u unit, action *plan.Piece)) {
	for _, action := range c.actions {
		if users, names := c.naming(u, action); len(users.ids) > 0 {
			c.If(names(), func() { build(users, action) })
		}
	}
}

// naming narrows a unit to the classes whose tactics can name an action, and returns a test of whether they do.
func (c *compiler) naming(u unit, action *plan.Piece) (users unit, names func() *ir.Value) {
	var traits []*plan.Piece
	own := map[string]bool{}
	for _, piece := range c.bySlot[plan.Slot{Role: plan.Tactics}] {
		switch {
		case !slices.ContainsFunc(piece.Tactics, func(t rules.Tactic) bool {
			return slices.Contains(t.Actions, action.Index)
		}):
		case piece.Owner == plan.OfTrait:
			traits = append(traits, piece)
		default:
			own[piece.Form] = true
		}
	}
	return unit{u.at, c.where(u.ids, func(id int) bool {
			return own[c.classes[id].Tactics] || slices.ContainsFunc(traits, func(trait *plan.Piece) bool {
				return !c.hasTrait(unit{u.at, c.setOf(id)}, trait).Is(0)
			})
		})}, func() *ir.Value {
			named := ir.B(false)
			for _, id := range u.ids {
				if own[c.classes[id].Tactics] {
					named = c.Or(named, c.Eq(c.load(u, c.class()), ir.I(id)))
				}
			}
			for _, trait := range traits {
				named = c.Or(named, c.hasTrait(u, trait))
			}
			return named
		}
}

// listChoices puts an action's choices on the stack.
func (c *compiler) listChoices(u unit, action *plan.Piece) {
	x := use{option: option{Piece: action}, scope: c.scope(action, u), wanted: c.nobody(), part: listing}
	c.stack += choiceSize * c.rosters[x.targetSide()].atOnce
	c.Block(func(unusable *ir.Value) {
		c.charge(ir.I(8))
		c.requireMeans(x, func(combat.Hindrance) { c.Branch(unusable) })
		c.BranchIf(c.Not(c.allowed(x)), unusable)
		x = c.measured(x)
		most, reach, first := x.limit(), ir.I(0), c.registerIn(regTop, addresses)
		if x.reach != nil {
			reach = x.reach
		}
		c.BranchIf(c.Eq(most, ir.I(0)), unusable)
		c.eachTarget(x, func(t unit, reachable *ir.Value) {
			entry, target := c.registerIn(regTop, addresses), t.at
			if x.Action.Target.TakesAll() {
				reachable, target = c.And(reachable, c.Eq(entry, first)), ir.I(0)
			}
			c.If(reachable, func() {
				for i, word := range [...]*ir.Value{ir.I(c.Action(action.Index)), target, most, reach} {
					c.Store(stackInt, entry, 8*i, word)
				}
				c.setRegister(regTop, c.Add(entry, ir.I(choiceSize)))
			})
		})
	})
}

func (c *compiler) takeChoice(u unit, entry *ir.Value) {
	word := func(offset uintptr, within ir.Range) *ir.Value { return c.Load(stackInt, entry, int(offset), within) }
	var at Choice
	target := unit{word(unsafe.Offsetof(at.Target), addresses), c.ofSides(bothSides)}
	most, reach := word(unsafe.Offsetof(at.Most), counts), word(unsafe.Offsetof(at.Reach), counts)
	c.charge(ir.I(3))
	c.cases(word(unsafe.Offsetof(at.Action), counts), len(c.actions), func(i int) {
		if users, _ := c.naming(u, c.actions[i]); len(users.ids) > 0 {
			c.useOffered(use{option: option{Piece: c.actions[i]}, part: chosen}, users, target, most, reach)
		}
	})
}

// askHost pauses until the host's reply is more than a question.
func (c *compiler) askHost(u unit, first, count *ir.Value) *ir.Value {
	c.Loop(func(again *ir.Value) {
		c.setRegister(regDecider, u.at)
		c.setRegister(regChoices, first)
		c.setRegister(regChoiceCount, count)
		c.pause(Deciding)
		if c.Variant != Listed {
			c.If(c.Eq(c.register(regReply), ir.I(int(Preview))), func() {
				c.preview(u)
				c.Branch(again)
			})
		}
	})
	c.If(c.inRollout(), c.reseed)
	return c.registerIn(regReply, replies)
}

// preview runs the tactics up to the use that they choose.
func (c *compiler) preview(u unit) {
	c.setRegister(regPreviewAction, ir.I(-1))
	c.previewing = true
	c.Block(func(idle *ir.Value) { c.act(u, idle) })
	c.previewing = false
}

// foresee takes the place of a use in a preview.
func (c *compiler) foresee(x use, t unit) {
	several := x.most != nil || x.Action.Target.TakesAll() || x.Action.Times != nil
	_, reads := x.tactic.condition()
	steered := reads.Target || x.tactic.tactic().Pick != nil
	if x.Action.Target.TakesAll() {
		t = c.nobody()
	}
	c.setRegister(regPreviewAction, ir.I(c.Action(x.Index)))
	c.setRegister(regPreviewTarget, t.at)
	c.setRegister(regPreviewListed, c.As(ir.Int, ir.B(!several || !steered)))
}

// reseed gives a rollout its own dice. It must cover every stream, or a search would see the fight's coming draws.
func (c *compiler) reseed() {
	c.set(c.key(), c.register(regRolloutKey))
	c.seed(c.fightStream(), ir.I(0), FightLabel)
	for _, side := range sides {
		group, place := ir.I(0), c.NewVar(ir.I(0), counts)
		if side == combat.Monsters {
			group = c.Add(c.presentWave(), ir.I(1))
		}
		c.each(side, 4, func(u unit) {
			c.seed(c.streamOf(u), c.unitLabel(group, c.Get(place)), ActionLabel)
			c.Set(place, c.Narrow(c.Add(c.Get(place), ir.I(1)), counts))
		})
		c.charge(c.times(c.size(side), copyTicks))
	}
	c.charge(ir.I(resumeTicks))
}

// What it costs to return to a pause, and to copy a unit for that.
const (
	resumeTicks = 100
	copyTicks   = 6
)

// A part is what a use has to do with a list of choices.
type part uint8

const (
	unlisted part = iota
	listing       // it is being listed
	chosen        // it was taken from the list
)

// meets tests a condition of a use, of which t is the target or else the user. A when that rolls is rolled once
// for a decision, as the choices are listed, and then binds the tactics too.
func (c *compiler) meets(x use, test condition, t unit) *ir.Value {
	roll := func() *ir.Value { return c.test(test.scope, test.Expr) }
	if test.Expr != x.Action.When || !x.Reads[test.Expr].Rolls || !c.overrules(x.self.side()) {
		return roll()
	}
	rolled := c.counter(cellKey{name: "when held", of: x.Piece}, ir.Flag)
	held := func() *ir.Value { return c.As(ir.Bool, c.load(t, rolled)) }
	switch {
	case x.part == listing:
		holds := roll()
		c.store(t, rolled, c.As(ir.Int, holds))
		return holds
	case !x.inTurn:
		return roll()
	case x.part == chosen:
		return held()
	case x.tactic != nil:
		return c.Choose(c.inRollout(), 0, roll, held)
	default:
		return roll()
	}
}

// banned tests for a ban. Bans are data, so that a study of each action in turn compiles once.
func (c *compiler) banned(u unit, action *plan.Piece) *ir.Value {
	const wordBits = 30
	if !c.terms.Bans || !u.sides.has(combat.Players) {
		return ir.B(false)
	}
	word, bit := c.Action(action.Index)/wordBits, c.Action(action.Index)%wordBits
	bans := c.pointer(cellKey{name: "bans", index: word}, inRecord, func(b *Binding, build *plan.Build) (bits int) {
		for _, rank := range build.Banned() {
			if n := b.Action(rank); n/wordBits == word {
				bits |= 1 << (n % wordBits)
			}
		}
		return bits
	})
	return c.Ne(c.And(c.load(u, bans), ir.I(1<<bit)), ir.I(0))
}
