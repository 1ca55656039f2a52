package lower

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// merge pauses a listed fight that has drawn since it last did.
func (c *compiler) merge() {
	if c.Variant == Listed {
		c.If(c.Ne(c.register(regDepth), ir.I(0)), func() { c.pause(Going) })
	}
}

// offerTurn gives a unit its turn, if it can take one.
func (c *compiler) offerTurn(u unit, decided *ir.Value) {
	able := ir.B(true) // a side of one stands for as long as the fight lasts
	if u.sides == bothSides || c.terms.FallenStrike || !c.size(u.side()).Is(1) {
		able = c.able(u)
	}
	merge := func() {
		if c.terms.Order <= rules.Coin {
			c.merge()
		}
	}
	c.IfElse(able, func() {
		merge()
		c.dispatch(u, decided)
	}, func() {
		c.If(c.hasFallenTurn(u), func() {
			merge()
			c.fallenTurn(u, decided)
		})
	})
}

// hasFallenTurn tests whether a unit has fallen, and has a trigger that takes the place of its turn.
func (c *compiler) hasFallenTurn(u unit) *ir.Value {
	if !c.hears(u, rules.OnFallenTurn) {
		return ir.B(false)
	}
	return c.And(c.listens(u, rules.OnFallenTurn), c.is(u, combat.Fallen))
}

func (c *compiler) fallenTurn(u unit, decided *ir.Value) {
	c.step(Going)
	c.charge(ir.I(turnTicks))
	c.set(c.actor(), u.at)
	c.tell(event{kind: combat.FallenTurnBegan, unit: u})
	c.judged(decided, func() { c.fire(rules.OnFallenTurn, u, seen{}) })
	c.closeTurn(u, ir.B(false))
}

// dispatch gives each class a turn of its own while they are few, so that the turn folds to what that class can do.
func (c *compiler) dispatch(u unit, decided *ir.Value) {
	const fewClasses = 10
	c.step(Going)
	if turn := func(u unit) { c.turn(u, decided) }; c.Unroll && len(c.classes) <= fewClasses {
		c.byClass(u, turn)
	} else {
		c.bySide(u, turn)
	}
}

func (c *compiler) turn(u unit, decided *ir.Value) {
	c.set(c.actor(), u.at)
	c.charge(ir.I(turnTicks + orderTicks*int(truth(c.terms.Order > rules.Coin))))
	c.tell(event{kind: combat.TurnBegan, unit: u})
	c.ageStatuses(u)
	stands := ir.B(true) // for all that is known
	if c.terms.FallenStrike {
		stands = c.stands(u)
	}
	c.judged(decided, func() { c.If(stands, func() { c.fire(rules.OnTurnStart, u, seen{}) }) })
	unharmed := !c.felled.has(u.side())
	able := ir.B(true)
	if !unharmed {
		able = c.able(u)
	}
	c.takeActions(u, able, decided)
	c.fireJudged(rules.OnTurnEnd, u, seen{}, decided)
	c.endTurn(u, decided)
}

// endTurn counts cooldowns and statuses down, and lets the enemies answer. For a cooldown of 0, the
// triggers that this runs are part of the turn.
func (c *compiler) endTurn(u unit, decided *ir.Value) {
	answered := c.anyHears(rules.OnEnemyTurnEnd)
	triggered := c.Or(answered, c.anyHears(rules.OnRemove))
	c.IfElse(triggered, func() { c.coolOlder(u) }, func() { c.closeTurn(u, c.stands(u)) })
	c.judged(decided, func() { c.countDown(u) })
	c.If(triggered, func() {
		c.If(c.And(answered, c.stands(u)), func() {
			c.eachHearing(rules.OnEnemyTurnEnd, 1-u.side(), c.end(1-u.side()), func(enemy unit) {
				c.fireJudged(rules.OnEnemyTurnEnd, enemy, seen{other: u}, decided)
			})
		})
		c.closeTurn(u, ir.B(false))
	})
}

// closeTurn ends the cooldowns of 0 and, if the turn ran whole, counts the unit's others down.
func (c *compiler) closeTurn(u unit, whole *ir.Value) {
	if c.hasCooldowns() {
		c.cool(u, whole)
	}
	c.set(c.actor(), ir.I(0))
}

func (c *compiler) actionsPerTurn(u unit) *ir.Value {
	if c.terms.ActionsPerTurn == nil {
		return ir.I(1)
	}
	return c.count(c.value(c.termsScope(u), c.terms.ActionsPerTurn))
}

// takeActions has a unit act until it has no actions left, cannot act, or has nothing to do.
func (c *compiler) takeActions(u unit, able, decided *ir.Value) {
	count := c.Choose(able, 0, func() *ir.Value { return c.actionsPerTurn(u) }, func() *ir.Value { return ir.I(0) })
	c.If(able, func() { c.tellSkipped(u) })
	if count.Range.High <= 1 && c.Variant != Told {
		c.If(c.And(c.As(ir.Bool, count), c.Not(c.skips(u))), func() {
			c.Block(func(idle *ir.Value) { c.judged(decided, func() { c.act(u, idle) }) })
		})
		return
	}
	c.Long = c.Long || count.IsConst() && count.Number() > briefFight
	left := c.NewVar(count, ir.Point(0))
	c.Block(func(done *ir.Value) {
		c.Loop(func(again *ir.Value) {
			c.BranchIf(c.Or(c.Or(c.Eq(c.Get(left), ir.I(0)), c.Not(c.able(u))), c.skips(u)), done)
			c.set(c.actionsLeft(), c.Get(left))
			c.step(Choosing)
			c.Set(left, c.Narrow(c.Sub(c.Get(left), ir.I(1)), counts))
			if count.Range.High > fewDice {
				c.poll(u, func() *ir.Value { return c.site(c.termsScope(u), &c.terms.ActionsPerTurn.Pos, nil) })
			}
			c.judged(decided, func() { c.choose(u, done) })
			c.Branch(again)
		})
	})
	c.step(Going)
}

// act takes the unit's first usable tactic: its traits', in group order, and
// then its own. With none, it leaves by idle.
func (c *compiler) act(u unit, idle *ir.Value) {
	c.charge(ir.I(2))
	c.noteRoutes(false)
	pieces := c.bySlot[plan.Slot{Role: plan.Tactics}]
	c.Block(func(acted *ir.Value) {
		c.overrule(u, acted, idle)
		for _, piece := range pieces {
			if piece.Owner == plan.OfTrait {
				c.If(c.hasTrait(u, piece), func() { c.tactics(u, piece, acted) })
			}
		}
		c.byClass(u, func(u unit) {
			own := func(p *plan.Piece) bool { return p.Owner == plan.OfBuild && p.Form == c.classes[u.ids[0]].Tactics }
			c.tactics(u, pieces[slices.IndexFunc(pieces, own)], acted)
		})
		c.noteRoutes(true)
		c.Branch(idle)
	})
}

// tactics leaves by acted if one of a piece's is usable. Where many classes share a turn, each list is a routine.
func (c *compiler) tactics(u unit, piece *plan.Piece, acted *ir.Value) {
	each := func(u unit, acted *ir.Value) {
		for i := range piece.Tactics {
			c.Block(func(unusable *ir.Value) {
				c.tactic(u, entry{piece, i}, unusable)
				c.Branch(acted)
			})
		}
	}
	if piece.Owner == plan.OfBuild && c.Unroll && len(c.classes) <= fewUnits {
		each(u, acted)
		return
	}
	used := c.call(routine{name: "tactics", piece: piece}, []unit{u}, nil, func(us []unit, _ []*ir.Value) *ir.Value {
		used := c.NewVar(ir.B(true), ir.Flag)
		c.Block(func(acted *ir.Value) {
			each(us[0], acted)
			c.Set(used, ir.B(false))
		})
		return c.Get(used)
	})
	c.BranchIf(c.As(ir.Bool, used), acted)
}

// An option is an action, with the tactic that names it, if one does.
type option struct {
	*plan.Piece
	tactic *entry
}

func (c *compiler) optionOf(e *entry, i int) option {
	return option{c.piece(plan.Action, e.piece.Tactics[e.index].Actions[i]), e}
}

// condition returns a tactic's if, and what it reads.
func (e *entry) condition() (*rules.Expr, plan.Reads) {
	if e == nil {
		return nil, plan.Reads{}
	}
	condition := e.piece.Tactics[e.index].If
	return condition, e.piece.Reads[condition]
}

// gate is a tactic's if, where that reads neither the target nor the action,
// and so is evaluated once for all its actions.
func (c *compiler) gate(u unit, e *entry) *ir.Value {
	condition, reads := e.condition()
	if condition == nil || reads.Target || reads.Action {
		return ir.B(true)
	}
	c.charge(ir.I(c.effort(condition)))
	return c.test(c.scope(e.piece, u), condition)
}

func (c *compiler) tactic(u unit, e entry, unusable *ir.Value) {
	n, touches := len(e.piece.Tactics[e.index].Actions), c.terms.Grid
	for i := range n {
		a := c.optionOf(&e, i).Action
		touches = touches && a.Target.IsHostile() && a.Range == nil && a.Move == rules.Stay
	}
	if touches {
		c.BranchIf(c.Not(c.mayBeNear(u, 1-u.side(), ir.I(1))), unusable)
	}
	c.BranchIf(c.Not(c.gate(u, &e)), unusable)
	switch {
	case e.tactic().Weights != nil:
		c.tryByWeight(u, &e, unusable)
	case e.picksAction():
		c.tryBest(u, &e, unusable)
	case n == 1:
		c.try(u, c.optionOf(&e, 0), c.nobody(), unusable)
	default:
		c.tryAny(u, &e, n, unusable)
	}
}

// tryAny tries actions in a random order, so each usable one is equally likely to be taken.
func (c *compiler) tryAny(u unit, e *entry, n int, unusable *ir.Value) {
	const wordBits = 32
	tried := make([]*ir.Var, (n+wordBits-1)/wordBits)
	for i := range tried {
		tried[i] = c.NewVar(ir.I(0), ir.Between(0, 1<<wordBits))
	}
	options := ir.Between(0, n-1)
	choice, left := c.NewVar(c.below(c.streamOf(u), ir.I(n)), options), c.NewVar(ir.I(n), ir.Between(0, n))
	c.Block(func(used *ir.Value) {
		c.Loop(func(again *ir.Value) {
			c.cases(c.Get(choice), n, func(i int) {
				c.Block(func(failed *ir.Value) {
					c.try(u, c.optionOf(e, i), c.nobody(), failed)
					c.Branch(used)
				})
				word := tried[i/wordBits]
				c.Set(word, c.Narrow(c.Or(c.Get(word), ir.I(1<<(i%wordBits))), word.Range))
			})
			c.Set(left, c.Narrow(c.Sub(c.Get(left), ir.I(1)), left.Range))
			c.BranchIf(c.Eq(c.Get(left), ir.I(0)), unusable)
			c.charge(ir.I(n))
			k := c.below(c.streamOf(u), c.Narrow(c.Get(left), ir.Between(1, n-1)))
			untried := make([]*ir.Value, n)
			for i := range untried {
				untried[i] = c.Eq(c.And(c.Get(tried[i/wordBits]), ir.I(1<<(i%wordBits))), ir.I(0))
			}
			c.Set(choice, c.nth(untried, k))
			c.Branch(again)
		})
	})
}

// nth is the index of the k-th of some tests that hold, from 0. There is one.
func (c *compiler) nth(holds []*ir.Value, k *ir.Value) *ir.Value {
	index, before := ir.I(0), ir.I(0)
	for _, test := range holds[:len(holds)-1] {
		before = c.Add(before, test)
		index = c.Add(index, c.Le(before, k))
	}
	return index
}

func (e *entry) tactic() *rules.Tactic { return &e.piece.Tactics[e.index] }

// pick returns the use's way of picking targets, which is its tactic's if that has one, and the scope of its ranks.
func (x use) pick() (*rules.Pick, scope) {
	if x.tactic != nil && x.tactic.tactic().Pick != nil {
		return x.tactic.tactic().Pick, x.in(x.tactic.piece)
	}
	return &x.Action.Pick, x.scope
}

// picksAction reports whether the tactic's pick reads the action, and so chooses that too.
func (e *entry) picksAction() bool {
	t := e.tactic()
	return len(t.Actions) > 1 && t.Pick != nil && len(t.Pick.Ranks) > 0 && e.piece.Reads[t.Pick.Ranks[0].Value].Action
}

// PicksAction is the same for the tactic with a number.
func (s *Shape) PicksAction(tactic int) bool { return s.entries[tactic].picksAction() }

// tryByWeight draws actions by their weights, without replacement, until one is usable. The first usable one
// is then drawn by its weight among the usable.
func (c *compiler) tryByWeight(u unit, e *entry, unusable *ir.Value) {
	const mostWeight = 0x1p128 // so that their sum is finite
	formulas := e.tactic().Weights
	c.charge(ir.I(c.effort(formulas...)))
	weights := make([]*ir.Var, len(formulas))
	for i, formula := range formulas {
		weight := c.clamp(c.value(c.scope(e.piece, u), formula), ir.I(0), ir.F(mostWeight))
		weights[i] = c.NewVar(c.As(ir.Float, weight), ir.Point(0))
	}
	c.Block(func(used *ir.Value) {
		c.Loop(func(again *ir.Value) {
			left, sum := make([]*ir.Value, len(weights)), ir.F(0)
			for i, weight := range weights {
				left[i] = c.Get(weight)
				sum = c.Add(sum, left[i])
			}
			c.BranchIf(c.Le(sum, ir.F(0)), unusable)
			c.charge(ir.I(len(weights)))
			c.cases(c.byWeight(c.streamOf(u), left), len(weights), func(i int) {
				c.Block(func(failed *ir.Value) {
					c.try(u, c.optionOf(e, i), c.nobody(), failed)
					c.Branch(used)
				})
				c.Set(weights[i], ir.F(0))
			})
			c.Branch(again)
		})
	})
}

// tryBest takes the best of every usable action with each of its candidates. Ties go to the first of each.
func (c *compiler) tryBest(u unit, e *entry, unusable *ir.Value) {
	n, rank := len(e.tactic().Actions), e.tactic().Pick.Ranks[0]
	b, action := c.newBest(1), c.NewVar(ir.I(0), ir.Between(0, n-1))
	uses, most, reach := make([]use, n), make([]*ir.Var, n), make([]*ir.Var, n)
	for i := range uses {
		o := c.optionOf(e, i)
		uses[i] = use{option: o, scope: c.scope(o.Piece, u), wanted: c.nobody(), inTurn: true}
		most[i], reach[i] = c.NewVar(ir.I(0), counts), c.NewVar(ir.I(0), counts)
		c.Block(func(barred *ir.Value) {
			c.charge(ir.I(1))
			c.requireMeans(uses[i], func(combat.Hindrance) { c.Branch(barred) })
			c.BranchIf(c.Not(c.allowed(uses[i])), barred)
			x, before := c.measured(uses[i]), c.Get(b.keys[0])
			if x.most != nil {
				c.BranchIf(c.Eq(x.most, ir.I(0)), barred)
				c.Set(most[i], x.most)
			}
			if x.reach != nil {
				c.Set(reach[i], x.reach)
			}
			c.offerCandidates(x, rank, b)
			c.Set(action, c.Select(c.Lt(c.Get(b.keys[0]), before), ir.I(i), c.Get(action)))
		})
	}
	c.BranchIf(c.Eq(c.Get(b.at), ir.I(0)), unusable)
	c.cases(c.Get(action), n, func(i int) {
		x := uses[i]
		if !x.Action.Target.TakesAll() {
			x.wanted = c.member(x.targetSide(), c.Get(b.at))
		}
		if takesSeveral(x.Action) {
			x.most = c.Get(most[i])
		}
		if c.hasReach(x.Action) {
			x.reach = c.Get(reach[i])
		}
		c.use(x, unusable)
	})
}

func (c *compiler) offerCandidates(x use, rank rules.Rank, b best) {
	c.candidates(x, func(x use, t unit, f *filter) {
		if x.Action.Move != rules.Stay {
			f.commit()
			f.require(func() *ir.Value { return c.route(x.scope, t, ir.I(0)) })
		}
		key := f.compute(func() *ir.Value { return c.rankKey(x, t, rank) })
		c.offer(b, f.passes, []*ir.Value{key}, t.at)
	})
}
