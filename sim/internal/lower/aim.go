package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// targetSide is the side that a use's candidates are on.
func (x use) targetSide() combat.Side {
	if x.Action.Target.IsHostile() {
		return 1 - x.self.side()
	}
	return x.self.side()
}

// ranks are those that count: where targets are taken in listed order, none does.
func (x use) ranks() []rules.Rank {
	if x.inListedOrder() {
		return nil
	}
	pick, _ := x.pick()
	return pick.Ranks
}

func (x use) inListedOrder() bool {
	pick, _ := x.pick()
	return pick.First || x.Action.Target.TakesAll()
}

// mayBeHidden reports whether some unit can be hidden from a use.
func (c *compiler) mayBeHidden(x use) bool {
	return x.Action.Target == rules.AtEnemy && len(c.hiding(c.wholeSide(x.targetSide()))) > 0
}

// passesOver reports whether a use can pass over a standing unit, though it has no range and no condition.
func (c *compiler) passesOver(x use) bool { return x.before != nil || c.mayBeHidden(x) }

// sizeOf is the nodes that are evaluated for each candidate.
func (c *compiler) sizeOf(x use) int {
	size := 0
	for _, test := range x.conditions(true) {
		size += c.nodes(test.Expr)
	}
	for _, rank := range x.ranks() {
		size += 2 + c.nodes(rank.Value)
	}
	if x.reach != nil {
		size += 6
	}
	if x.Action.Target == rules.AtFallen {
		size++
	}
	return size
}

// qualify requires of a unit in the right state that it be in range, and pass the when and the if.
func (c *compiler) qualify(x use, t unit, f *filter) {
	if x.before != nil {
		f.require(func() *ir.Value { return c.Lt(t.at, x.before) })
	}
	if c.mayBeHidden(x) {
		f.require(func() *ir.Value { return c.Not(c.isHidden(t)) })
	}
	if x.reach != nil {
		f.require(func() *ir.Value { return c.isWithin(x.self, t, x.reach) })
	}
	for _, test := range x.conditions(true) {
		f.require(func() *ir.Value { return c.meets(x, condition{test.at(t), test.Expr}, t) })
	}
}

// candidates visits each unit that might be a candidate, in listed order, with a filter that says if it is.
func (c *compiler) candidates(x use, visit func(x use, t unit, f *filter)) {
	c.chargeAim(x)
	c.scanCandidates(x, visit)
}

func (c *compiler) chargeAim(x use) {
	if x.unscanned {
		return
	}
	site := func() *ir.Value { return c.site(x.scope, &x.Action.Pos, nil) }
	c.chargeScan(x.scope, x.targetSide(), x.reach != nil && x.Action.Range == nil, c.sizeOf(x), site)
}

// requireSome leaves by none before any rank is worked out, where the candidates can be told without a branch.
func (c *compiler) requireSome(x use, none *ir.Value) {
	if len(x.conditions(true)) == 0 || len(x.ranks()) == 0 || !c.unrolled(x.targetSide(), c.sizeOf(x)) {
		return
	}
	some, final := ir.B(false), c.rosterOnlyShrinks() && x.Action.Target != rules.AtFallen
	code := c.Capture(func() {
		c.scanCandidates(x, func(_ use, _ unit, f *filter) {
			some, final = c.Or(some, f.passes), final && c.followsFromBuilds(f.tests, x.self)
		})
	})
	switch {
	case !code.Pure():
	case final && x.tactic != nil: // once nobody is left who passes, nobody will be
		exhausted := c.counter(cellKey{"exhausted", x.tactic.index, [2]*plan.Piece{x.tactic.piece, x.Piece}}, ir.Flag)
		c.BranchIf(c.As(ir.Bool, c.load(x.self, exhausted)), none)
		c.Append(code)
		c.If(c.Not(some), func() {
			c.store(x.self, exhausted, ir.I(1))
			c.Branch(none)
		})
	default:
		c.Append(code)
		c.BranchIf(c.Not(some), none)
	}
}

// rosterOnlyShrinks reports whether no unit can rise, join or change its build.
func (c *compiler) rosterOnlyShrinks() bool {
	changes := c.holds("units rise or change", func(p *plan.Plan) bool { return p.Reached.Revives || p.Reached.Equips })
	return changes.Is(0) && c.waves().Is(1) && !c.grows
}

// followsFromBuilds reports whether a value reads only what never changes: of the plan, of self, and of fixed slots.
// It gives up on a large one.
func (c *compiler) followsFromBuilds(v *ir.Value, self unit) bool {
	const mostValues = 100
	left := []*ir.Value{v}
	for i := 0; i < len(left); i++ { // the list grows
		v := left[i]
		fixed := func(f *cell) bool { return &f.Field == v.Field && f.source != nil && !f.source.mutable }
		switch {
		case v.IsConst():
		case v.Op == ir.Load && (v.Args[0].IsConst() || v.Args[0] == self.at) && slices.ContainsFunc(c.cells, fixed):
		case v.Op > ir.Load && v.Pure() && i < mostValues:
			left = append(left, v.Args...)
		default:
			return false
		}
	}
	return true
}

func (c *compiler) scanCandidates(x use, visit func(x use, t unit, f *filter)) {
	side, size := x.targetSide(), c.sizeOf(x)
	c.scanning(x.scope, func(s scope) {
		x.scope = s
		each := func(t unit, present *ir.Value) {
			c.filtered(present, func(f *filter) {
				c.qualify(x, t, f)
				visit(x, t, f)
			})
		}
		switch x.Action.Target { //nolint:exhaustive // the rest take the standing
		case rules.AtSelf:
			each(x.self, c.isPresent(x, x.self))
		case rules.AtFallen:
			c.If(c.Lt(c.get(c.standing(side)), c.size(side)), func() {
				c.each(side, size, func(t unit) { each(t, c.is(t, combat.Fallen)) })
			})
		default:
			c.eachWithin(x.self, x.reach, side, size, each)
		}
	})
}

// sidesStand reports whether the user stands, and some enemy too. In a turn the fight would be over otherwise.
func (c *compiler) sidesStand(x use) bool { return x.inTurn && !c.terms.FallenStrike }

// isPresent tests the state of the only unit that could be a candidate.
func (c *compiler) isPresent(x use, t unit) *ir.Value {
	if c.sidesStand(x) && x.Action.Target != rules.AtFallen {
		return ir.B(true)
	}
	return c.accepts(x.Action, t)
}

// aim picks a use's one target, or leaves by none. For a move it also returns the steps that it found.
func (c *compiler) aim(x use, none *ir.Value) (t unit, steps *ir.Value) {
	a, side := x.Action, x.targetSide()
	switch {
	case a.Move != rules.Stay:
		return c.aimMove(x, none)
	case a.Target == rules.AtSelf:
		c.filtered(c.isPresent(x, x.self), func(f *filter) {
			f.skip = none
			c.qualify(x, x.self, f)
			f.commit()
		})
		return x.self, ir.I(0)
	case !x.wanted.sides.has(side):
		return c.pickOne(x, none), ir.I(0)
	}
	chosen := c.NewVar(x.wanted.at, addresses)
	c.Block(func(found *ir.Value) {
		c.filtered(c.isOnSide(x.wanted, side), func(f *filter) {
			f.commit()
			wanted := c.onSide(x.wanted, side)
			f.passes = c.accepts(a, wanted)
			c.qualify(x, wanted, f)
			c.BranchIf(f.passes, found)
		})
		c.Set(chosen, c.pickOne(x, none).at)
	})
	return c.member(side, c.Get(chosen)), ir.I(0)
}

// isOnSide tests whether a unit is one of a side's present ones.
func (c *compiler) isOnSide(u unit, side combat.Side) *ir.Value {
	return c.And(c.Le(c.first(side), u.at), c.Lt(u.at, c.end(side)))
}

func (c *compiler) pickOne(x use, none *ir.Value) unit {
	side, size := x.targetSide(), c.sizeOf(x)
	single := c.unrolled(side, 1) && c.size(side).Is(1)
	x.unscanned = size == 0
	switch direct := size == 0 && !c.passesOver(x); {
	case direct && single:
		t := c.slots(side)[0]
		c.BranchIf(c.Not(c.isPresent(x, t)), none)
		return t
	case direct:
		standing := c.get(c.standing(side))
		if !c.sidesStand(x) {
			c.BranchIf(c.Eq(standing, ir.I(0)), none)
		}
		k := ir.I(0)
		if !x.inListedOrder() {
			k = c.below(c.streamOf(x.self), standing)
		}
		return c.listedAt(side, c.times(k, 4))
	case single:
		return c.pickOnly(x, none)
	case c.scoresLate(x):
		l := c.list(x, len(x.ranks()))
		c.BranchIf(c.Eq(l.first, l.end), none)
		return l.unit(l.best(l.first, len(x.ranks())))
	case x.inListedOrder() || len(x.ranks()) > 0:
		return c.pickBest(x, none)
	case c.unrolled(side, size) && x.reach == nil:
		return c.pickAmongFew(x, none)
	}
	found := c.list(x, 0)
	c.BranchIf(c.Eq(found.first, found.end), none)
	return found.unit(found.draw(c.streamOf(x.self), found.first))
}

// scoresLate says that a use has so few candidates, and such dear ranks, that it pays to count them first.
func (c *compiler) scoresLate(x use) bool {
	return c.Unroll && x.reach != nil && x.reach.Range.High <= 1 && len(x.conditions(true)) == 0 &&
		len(x.ranks()) > 0 &&
		c.sizeOf(x) > 2*cheap
}

// pickOnly is for a side of one.
func (c *compiler) pickOnly(x use, none *ir.Value) unit {
	passes := c.NewVar(ir.B(false), ir.Flag)
	c.candidates(x, func(_ use, _ unit, f *filter) { c.Set(passes, f.passes) })
	c.BranchIf(c.Not(c.Get(passes)), none)
	return c.slots(x.targetSide())[0]
}

// pickAmongFew picks at random with no list, and no branch.
func (c *compiler) pickAmongFew(x use, none *ir.Value) unit {
	side := x.targetSide()
	passed := map[uint64]*ir.Var{}
	for _, t := range c.slots(side) {
		passed[t.at.Bits] = c.NewVar(ir.B(false), ir.Flag)
	}
	possible := c.setOf()
	c.candidates(x, func(_ use, t unit, f *filter) {
		c.Set(passed[t.at.Bits], f.passes)
		if !f.passes.Is(0) && !c.Ended() {
			possible = c.union(possible, t.classes)
		}
	})
	var holds []*ir.Value
	count := ir.I(0)
	for _, t := range c.slots(side) {
		holds = append(holds, c.Get(passed[t.at.Bits]))
		count = c.Add(count, holds[len(holds)-1])
	}
	c.BranchIf(c.Or(c.Eq(count, ir.I(0)), ir.B(len(possible.ids) == 0)), none)
	index := c.nth(holds, c.below(c.streamOf(x.self), count))
	return unit{c.Add(c.times(index, c.RecordSize), ir.I(c.Records[side])), possible}
}

// scores returns a candidate's keys, the lowest best. A rank that fails counts only if there is another candidate,
// so the failure is just noted. It reports whether one can be.
func (c *compiler) scores(x use, t unit, f *filter) (keys []*ir.Value, mayFail bool) {
	for _, rank := range x.ranks() {
		keys = append(keys, f.compute(func() *ir.Value {
			sites := len(c.Sites)
			key := c.attempt(func() *ir.Value { return c.rankKey(x, t, rank) }, ir.I(0))
			mayFail = mayFail || len(c.Sites) > sites || key.Op == ir.Get
			return key
		}))
	}
	return keys, mayFail
}

func (c *compiler) rankKey(x use, t unit, rank rules.Rank) *ir.Value {
	_, s := x.pick()
	score := c.value(s.at(t), rank.Value)
	if rank.Highest {
		score = c.negate(score)
	}
	return c.sortKey(rank.Value, score)
}

// judgeScores stops the fight if a rank failed and mattered.
func (c *compiler) judgeScores(several *ir.Value) {
	c.If(c.failed(), func() {
		c.If(several, c.Trap)
		c.forgive()
	})
}

// A best is the lowest keys so far, and whose they are. Ties go to the first.
type best struct {
	keys []*ir.Var
	at   *ir.Var
}

func (c *compiler) newBest(keys int) best {
	b := best{at: c.NewVar(ir.I(0), addresses)}
	for range keys {
		b.keys = append(b.keys, c.NewVar(ir.I(math.MaxInt64), ir.Bits))
	}
	return b
}

func (c *compiler) offer(b best, passes *ir.Value, keys []*ir.Value, at *ir.Value) {
	better := ir.B(false)
	for i := len(keys) - 1; i >= 0; i-- {
		better = c.Or(c.Lt(keys[i], c.Get(b.keys[i])), c.And(better, c.Eq(keys[i], c.Get(b.keys[i]))))
	}
	better = c.And(passes, better)
	c.Set(b.at, c.Select(better, at, c.Get(b.at)))
	for i, key := range keys {
		c.Set(b.keys[i], c.Select(better, key, c.Get(b.keys[i])))
	}
}

// pickBest picks by rank, or else the first.
func (c *compiler) pickBest(x use, none *ir.Value) unit {
	ranks, side := x.ranks(), x.targetSide()
	unpacked := c.boundOf(x.Action) // holds 1 once some key is found to leave no room for an address
	packed := len(ranks) == 0 || len(ranks) == 1 && unpacked.IsEmpty()
	b, count := c.newBest(max(len(ranks), 1)), c.NewVar(ir.I(0), counts)
	nobody, mayFail, possible := ir.I(math.MaxInt64&^(1<<c.addressBits()-1)), false, c.setOf()
	if packed {
		c.Set(b.keys[0], nobody)
	}
	visited := false
	c.chargeAim(x)
	c.requireSome(x, none)
	c.scanCandidates(x, func(x use, t unit, f *filter) {
		keys, fails := c.scores(x, t, f)
		if f.passes.Is(0) || c.Ended() {
			return
		}
		mayFail, possible = mayFail || fails, c.union(possible, t.classes)
		c.Set(count, c.Narrow(c.Add(c.Get(count), f.passes), counts))
		if !packed {
			c.offer(b, f.passes, keys, t.at)
			return
		}
		key := append(keys, ir.I(0))[0]
		if !c.packs(key) {
			c.hold(unpacked, ir.I(1))
		}
		least, lesser := c.Get(b.keys[0]), c.pack(key, t.at)
		passes := f.passes
		if !f.committed && t.at.IsConst() && x.Action.Target != rules.AtFallen {
			passes = f.tests
			lesser = c.pack(key, c.load(t, c.placeCell()))
		}
		if !t.at.IsConst() || visited {
			lesser = c.Min(least, lesser)
		}
		c.Set(b.keys[0], c.Select(passes, lesser, least))
		visited = true
	})
	if mayFail {
		c.judgeScores(c.Lt(ir.I(1), c.Get(count)))
	}
	at := c.Get(b.at)
	if packed {
		at = c.unpack(c.Get(b.keys[0]))
	}
	if len(x.conditions(true)) > 0 || x.reach != nil || x.Action.Target == rules.AtFallen || !c.sidesStand(x) ||
		c.passesOver(x) {
		c.BranchIf(c.Or(c.Eq(at, ir.I(0)), ir.B(len(possible.ids) == 0)), none)
	}
	if len(possible.ids) == 0 {
		return c.member(side, at)
	}
	return unit{at, possible}
}
