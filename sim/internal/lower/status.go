package lower

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A unit has a bit for each status that it bears, and one for each that was applied since its turn
// last began. Here a status is its place in the shape's, which are in the order of their definitions.

const statusesInWord = 32

func statusBit(status int) *ir.Value { return ir.I(1 << (status % statusesInWord)) }

func (c *compiler) statusWord(name string, status int) *cell {
	word := status / statusesInWord
	bits := min(len(c.statuses)-word*statusesInWord, statusesInWord)
	return c.declare(cellKey{name: name, index: word}, inRecord, ir.Between(0, 1<<bits-1))
}

func (c *compiler) bearing(status int) *cell { return c.statusWord("bearing", status) }
func (c *compiler) fresh(status int) *cell   { return c.statusWord("fresh", status) }

// turnsLeft is 0 for a status that lasts until it is removed.
func (c *compiler) turnsLeft(status int) *cell {
	return c.counter(cellKey{name: "turns", index: status}, counts)
}

// source is the unit that applied a status.
func (c *compiler) source(status int) *cell {
	return c.declare(cellKey{name: "source", index: status}, inRecord, addresses)
}

func (c *compiler) hasTriggers(status int) bool {
	return c.statuses[status].Status.Triggers != rules.Triggers{}
}

// bearable lists the statuses of some sort that a unit can come to have.
func (c *compiler) bearable(u unit, sort func(status int) bool) []int {
	var found []int
	for status := range c.statuses {
		if sort(status) && u.meets(c.bearers[status]) {
			found = append(found, status)
		}
	}
	return found
}

// words visits each word that holds some of the statuses, by the first of them, with their bits.
func words(statuses []int, visit func(first int, mask *ir.Value, statuses []int)) {
	for len(statuses) > 0 {
		n, mask := 0, uint64(0)
		for ; n < len(statuses) && statuses[n]/statusesInWord == statuses[0]/statusesInWord; n++ {
			mask |= statusBit(statuses[n]).Bits
		}
		visit(statuses[0], bits(mask), statuses[:n])
		statuses = statuses[n:]
	}
}

func (c *compiler) bearsOneOf(u unit, statuses []int) *ir.Value {
	found := ir.I(0)
	words(statuses, func(first int, mask *ir.Value, _ []int) {
		found = c.Or(found, c.And(c.load(u, c.bearing(first)), mask))
	})
	return c.Ne(found, ir.I(0))
}

func (c *compiler) bears(u unit, status int) *ir.Value {
	return c.bearsOneOf(u, c.bearable(u, func(other int) bool { return other == status }))
}

func (c *compiler) bearsAny(u unit, sort func(*rules.Status) bool) *ir.Value {
	return c.bearsOneOf(u, c.bearable(u, func(status int) bool { return sort(c.statuses[status].Status) }))
}

// skips tests whether a unit is kept from acting.
func (c *compiler) skips(u unit) *ir.Value {
	return c.bearsAny(u, func(s *rules.Status) bool { return s.Skip })
}

// hiding lists the statuses that can hide a unit.
func (c *compiler) hiding(u unit) []int {
	return c.bearable(u, func(status int) bool { return c.statuses[status].Status.Hidden })
}

func (c *compiler) isHidden(u unit) *ir.Value { return c.bearsOneOf(u, c.hiding(u)) }

func (c *compiler) tellSkipped(u unit) {
	if c.Variant != Told {
		return
	}
	c.Block(func(told *ir.Value) {
		for _, status := range c.bearable(u, func(status int) bool { return c.statuses[status].Status.Skip }) {
			c.If(c.bears(u, status), func() {
				c.tell(event{kind: combat.TurnSkipped, unit: u, index: c.statuses[status].Index})
				c.Branch(told)
			})
		}
	})
}

// modifying lists the statuses that modify a stat.
func (c *compiler) modifying(stat int) []int {
	if c.modifiers == nil {
		c.modifiers = make([][]int, len(c.terms.Stats))
		for status, piece := range c.statuses {
			for _, m := range piece.Status.Modifiers {
				c.modifiers[m.Stat] = slices.Compact(append(c.modifiers[m.Stat], status))
			}
		}
	}
	return c.modifiers[stat]
}

// restate works out how a stat reads: (stored value + flat) x (1 + percents).
func (c *compiler) restate(u unit, stat int) {
	if len(c.modifying(stat)) == 0 {
		return
	}
	c.do(routine{name: "restate", index: stat}, []unit{u}, nil, func(us []unit, _ []*ir.Value) {
		u, sums := us[0], [2]*ir.Value{ir.I(0), ir.I(0)}
		bounded := func(x *ir.Value) *ir.Value { return c.clamp(x, ir.F(ir.Finite.Low), ir.F(ir.Finite.High)) }
		for _, status := range c.bearable(u,
			func(status int) bool { return slices.Contains(c.modifying(stat), status) }) {
			for _, m := range c.statuses[status].Status.Modifiers {
				if sum := &sums[int(truth(m.Percent))]; m.Stat == stat {
					*sum = bounded(c.arith(ir.Add, *sum, c.Choose(c.bears(u, status), cheap,
						func() *ir.Value {
							return bounded(c.arith(ir.Mul, c.value(c.scope(c.statuses[status], u), m.Value),
								c.piled(u, status)))
						},
						func() *ir.Value { return ir.I(0) })))
				}
			}
		}
		flat := bounded(c.arith(ir.Add, c.load(u, c.stored(stat)), sums[0]))
		c.store(u, c.now(stat), bounded(c.arith(ir.Mul, flat, c.arith(ir.Add, ir.I(1), sums[1]))))
	})
}

func (c *compiler) restateAfter(u unit, status int) {
	for _, m := range c.statuses[status].Status.Modifiers {
		c.restate(u, m.Stat)
	}
}

// apply puts stacks of a status on a unit. length is its turns or its seconds or, if nil, the status's own.
// For a length of 0 it does nothing.
func (c *compiler) apply(u, source unit, status int, length, stacks *ir.Value) {
	piece, lasts := c.statuses[status], ir.B(true)
	if length == nil {
		length = c.optional(c.scope(piece, source), cmp.Or(piece.Status.Lasts, piece.Status.Turns))
	}
	switch {
	case length == nil:
		length = ir.I(0)
	case piece.Status.Lasts != nil:
		lasts, length = c.greater(length, ir.I(0)), c.arith(ir.Max, length, ir.F(rules.MinSeconds))
	default:
		length = c.count(length)
		lasts = c.Ne(length, ir.I(0))
	}
	c.bestow(u, source, status, c.And(lasts, c.stands(u)), length, stacks)
}

// bestow is apply on a condition, for which a length of 0 is until the status is removed.
func (c *compiler) bestow(u, source unit, status int, condition, length, stacks *ir.Value) {
	piece := c.statuses[status]
	c.If(condition, func() {
		c.IfElse(c.isImmune(u, status), func() {
			c.tell(event{kind: combat.StatusResisted, unit: u, other: source, index: piece.Index})
		}, func() {
			c.admit(&c.bearers[status], u.classes)
			c.admit(&c.sources[status], source.classes)
			c.do(routine{name: "apply", piece: piece}, []unit{u, source}, []*ir.Value{length, stacks},
				func(us []unit, x []*ir.Value) { c.gain(us[0], us[1], status, x[0], x[1]) })
		})
	})
}

func (c *compiler) gain(u, source unit, status int, length, stacks *ir.Value) {
	piece := c.statuses[status]
	c.charge(ir.I(4))
	if most := piece.Status.MaxStacks; most != nil {
		stacks = c.Min(c.Add(c.stacks(u, status), stacks), c.count(c.value(c.scope(piece, u), most)))
		c.store(u, c.stackCell(status), stacks)
	} else {
		stacks = ir.I(1)
	}
	if c.interval(tickTimer, status) != nil {
		c.If(c.Not(c.bears(u, status)), func() { c.windTick(u, status) })
	}
	for _, word := range [2]*cell{c.bearing(status), c.fresh(status)} {
		c.store(u, word, c.Or(c.load(u, word), statusBit(status)))
	}
	if piece.Status.Lasts != nil {
		c.setTimer(u, endTimer, status, c.either(c.isZero(length), ir.I(2*rules.MaxRounds), length))
	} else {
		c.store(u, c.turnsLeft(status), length)
	}
	c.store(u, c.source(status), source.at)
	c.restateAfter(u, status)
	c.tell(event{kind: combat.StatusApplied, unit: u, other: source, index: piece.Index, amount: stacks, value: length})
	c.fireOwn(rules.OnApply, u, source, status)
}

func (c *compiler) isImmune(u unit, status int) *ir.Value {
	def, byBuild := c.statuses[status].Status, ir.B(false)
	if c.immunities {
		byBuild = c.flag(u, cellKey{name: "immune", index: status}, func(b *plan.Build) bool { return b.IsImmune(def) })
	}
	return c.Or(byBuild, c.bearsAny(u, func(other *rules.Status) bool { return fold.Names(other.Immune, def) }))
}

func (c *compiler) stackCell(status int) *cell {
	return c.counter(cellKey{name: "stacks", index: status}, counts)
}

// piled is the stacks of a status that a unit bears.
func (c *compiler) piled(u unit, status int) *ir.Value {
	if c.statuses[status].Status.MaxStacks == nil {
		return ir.I(1)
	}
	return c.Max(c.load(u, c.stackCell(status)), ir.I(1))
}

func (c *compiler) stacks(u unit, status int) *ir.Value {
	return c.Select(c.bears(u, status), c.piled(u, status), ir.I(0))
}

// addStacks is one application of n stacks or, with n below 0, takes some away.
func (c *compiler) addStacks(u, source unit, status int, n *ir.Value) {
	more, fewer := c.count(n), c.count(c.negate(n))
	c.If(c.Ne(more, ir.I(0)), func() { c.apply(u, source, status, nil, more) })
	c.If(c.And(c.Ne(fewer, ir.I(0)), c.bears(u, status)), func() {
		left := c.Sub(c.piled(u, status), fewer)
		c.IfElse(c.Lt(left, ir.I(1)), func() { c.remove(u, status) }, func() {
			c.store(u, c.stackCell(status), c.checked(left, counts))
			c.restateAfter(u, status)
			c.tell(event{kind: combat.StacksLost, unit: u, index: c.statuses[status].Index, amount: fewer, value: left})
		})
	})
}

func (c *compiler) remove(u unit, status int) {
	piece := c.statuses[status]
	c.If(c.bears(u, status), func() {
		c.do(routine{name: "remove", piece: piece}, []unit{u}, nil, func(us []unit, _ []*ir.Value) {
			u, source := us[0], c.sourceOf(us[0], status, rules.OnRemove)
			c.charge(ir.I(4))
			c.store(u, c.bearing(status), c.And(c.load(u, c.bearing(status)), ir.I(^int(statusBit(status).Bits))))
			c.forget(u, status)
			c.restateAfter(u, status)
			c.tell(event{kind: combat.StatusEnded, unit: u, index: piece.Index})
			c.fireOwn(rules.OnRemove, u, source, status)
		})
	})
}

// sourceOf is the unit that applied a status, where the status has a trigger that could need it.
func (c *compiler) sourceOf(u unit, status int, e rules.Event) unit {
	if c.statuses[status].Status.Triggers[e] == nil {
		return c.nobody()
	}
	return unit{c.load(u, c.source(status)), c.sources[status]}
}

// forget clears what a status has left behind, where that would keep equal states apart.
func (c *compiler) forget(u unit, status int) {
	if c.Variant == Listed {
		c.store(u, c.fresh(status), c.And(c.load(u, c.fresh(status)), ir.I(^int(statusBit(status).Bits))))
		c.store(u, c.turnsLeft(status), ir.I(0))
		c.store(u, c.source(status), ir.I(0))
		c.store(u, c.stackCell(status), ir.I(0))
		for t := range timers {
			c.store(u, c.timerCell(t, status), ir.F(0))
		}
	}
}

// clearStatuses is for a unit that falls or leaves.
func (c *compiler) clearStatuses(u unit) {
	all := c.bearable(u, func(int) bool { return true })
	var stats []int
	for stat := range c.terms.Stats {
		if slices.ContainsFunc(c.modifying(stat), func(status int) bool { return slices.Contains(all, status) }) {
			stats = append(stats, stat)
		}
	}
	words(all, func(first int, _ *ir.Value, _ []int) { c.store(u, c.bearing(first), ir.I(0)) })
	for _, status := range all {
		c.forget(u, status)
	}
	for _, stat := range stats {
		c.store(u, c.now(stat), c.load(u, c.stored(stat)))
	}
}

func (c *compiler) timed(u unit) []int {
	return c.bearable(u, func(status int) bool { return c.turnsLeft(status).rangeFor(u.ids).High > 0 })
}

// ageStatuses begins a turn, at whose end each status that the unit has now loses one.
func (c *compiler) ageStatuses(u unit) {
	statuses := c.timed(u)
	if c.Variant == Listed {
		statuses = c.bearable(u, func(int) bool { return true })
	}
	words(statuses, func(first int, _ *ir.Value, _ []int) { c.store(u, c.fresh(first), ir.I(0)) })
}

// countDown finds each next status anew, because on_remove may change them.
func (c *compiler) countDown(u unit) {
	words(c.timed(u), func(first int, mask *ir.Value, statuses []int) {
		due := func(mask *ir.Value) *ir.Value {
			aged := c.And(c.load(u, c.bearing(first)), c.Xor(c.load(u, c.fresh(first)), ir.I(-1)))
			return c.Ne(c.And(aged, mask), ir.I(0))
		}
		c.If(c.Or(ir.B(len(statuses) == 1), due(mask)), func() {
			for _, status := range statuses {
				c.If(due(statusBit(status)), func() { c.loseTurn(u, status) })
			}
		})
	})
}

func (c *compiler) loseTurn(u unit, status int) {
	turns := c.load(u, c.turnsLeft(status))
	c.If(c.Ne(turns, ir.I(0)), func() {
		c.stir()
		c.store(u, c.turnsLeft(status), c.Narrow(c.Sub(turns, ir.I(1)), counts))
		c.If(c.Eq(turns, ir.I(1)), func() { c.remove(u, status) })
	})
}
