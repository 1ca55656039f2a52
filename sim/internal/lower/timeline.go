package lower

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// On a timeline each unit has the time of its next turn, counted from the start of the present round.
// Its key is that time on the grid of sortKey, then 0 for the side that wins ties, then its address,
// so the least key says who is next. A few are scanned, and many kept in a tournament tree.
type timeline struct{ *compiler }

const (
	missed   = math.MaxFloat64 // the time of a fallen unit's turn, until it is revived
	lastKey  = (1<<30+2)<<32 - 1
	laterKey = math.MaxInt64
)

func (c *compiler) nextTurn() *cell { return c.field("next turn", positive) }
func (c *compiler) turnKey() *cell  { return c.field("turn key", ir.Bits) }
func (c *compiler) clock() *cell    { return c.scalar("clock", inState, ir.Range{High: 2}) }

// leaves is the size of the tree's lowest level, or 0 if there is no tree.
func (c *compiler) leaves() int {
	if c.orderRoom() <= 2*fewUnits {
		return 0
	}
	n := 1
	for n < c.orderRoom() {
		n *= 2
	}
	return n
}

func (c *compiler) tree() *cell {
	return c.array(cellKey{name: "turn tree"}, inState, ir.Bits, 2*c.leaves(), 8)
}

// awaitsFirstTurn marks a summoned unit until its very first turn, for which it waits a whole delay.
func (c *compiler) awaitsFirstTurn() *cell {
	return c.counter(cellKey{name: "awaits first turn"}, ir.Flag)
}

func (c *compiler) newTimeline() order {
	if !c.waves().Is(1) {
		c.each(combat.Players, 1, func(u unit) { c.store(u, c.nextTurn(), ir.F(0)) })
	}
	return timeline{c}
}

func (o timeline) eachUnit(size int, visit func(u unit)) {
	for _, side := range sides {
		o.each(side, size, visit)
	}
}

func (o timeline) round(_ [2]*ir.Value, decided *ir.Value) {
	o.once(func() {
		o.flipCoin()
		o.For(ir.I(0), ir.I(16*o.leaves()), 8, func(i *ir.Value) { o.setElement(o.tree(), i, ir.I(laterKey)) })
		o.eachUnit(8+o.nodes(o.terms.OrderValue), func(u unit) { o.schedule(u, o.firstDelay(u)) })
	})
	o.Block(func(over *ir.Value) {
		o.Loop(func(again *ir.Value) {
			o.merge()
			key := o.soonest()
			o.runTimer(o.Shr(o.Min(key, ir.I(lastKey)), 32), decided, again)
			o.BranchIf(o.Lt(ir.I(lastKey), key), over)
			u := unit{o.And(key, ir.I(math.MaxInt32)), o.ofSides(bothSides)}
			o.charge(ir.I(12))
			o.poll(u, func() *ir.Value { return o.site(o.termsScope(u), &o.terms.OrderValue.Pos, nil) })
			o.IfElse(o.Or(o.stands(u), o.hasFallenTurn(u)), func() {
				now := o.Narrow(o.load(u, o.nextTurn()), o.clock().declared)
				o.set(o.clock(), now)
				o.store(u, o.awaitsFirstTurn(), ir.I(0))
				o.IfElse(o.Not(o.hasFallenTurn(u)),
					func() { o.dispatch(u, decided) }, func() { o.fallenTurn(u, decided) })
				o.schedule(u, o.Add(o.load(u, o.nextTurn()), o.delay(u)))
				o.set(o.clock(), ir.F(0))
			}, func() { o.schedule(u, ir.F(missed)) })
			o.Branch(again)
		})
	})
}

func (o timeline) endRound(triggers func()) {
	o.set(o.clock(), ir.F(1))
	triggers()
	o.set(o.clock(), ir.F(0))
	o.charge(o.times(o.Add(o.size(combat.Players), o.size(combat.Monsters)), 3))
	o.set(o.begun(), ir.I(0))
	o.eachUnit(8, func(u unit) {
		o.schedule(u, o.Sub(o.load(u, o.nextTurn()), ir.F(1)))
		o.passTime(u, ir.F(1))
	})
}

func (o timeline) soonest() *ir.Value {
	if o.leaves() > 0 {
		return o.element(o.tree(), ir.I(8))
	}
	least := o.NewVar(ir.I(laterKey), ir.Bits)
	o.eachUnit(2, func(u unit) { o.Set(least, o.Min(o.Get(least), o.load(u, o.turnKey()))) })
	return o.Get(least)
}

func (c *compiler) schedule(u unit, time *ir.Value) {
	time = c.clamp(c.As(ir.Float, time), ir.F(0), ir.F(missed))
	c.store(u, c.nextTurn(), time)
	isMonster := c.Not(c.isPlayer(u))
	second := c.Xor(c.As(ir.Int, isMonster), c.get(c.firstSide()))
	key := c.Or(c.Or(c.Shl(c.onGrid(time), 32), c.Shl(second, 31)), u.at)
	if c.leaves() == 0 {
		c.store(u, c.turnKey(), key)
		return
	}
	// The quotient is exact, since the address is a whole number of records from its side's first.
	place := c.Div(c.Sub(u.at, c.Select(isMonster, c.first(combat.Monsters), c.first(combat.Players))),
		ir.I(c.RecordSize))
	leaf := c.As(ir.Int, c.Narrow(place, ir.Between(0, c.orderRoom())))
	leaf = c.Add(leaf, c.Select(isMonster, ir.I(c.leaves()+c.rosters[combat.Players].atOnce), ir.I(c.leaves())))
	node, least := c.NewVar(c.times(leaf, 8), ir.Between(0, 32*c.leaves())), c.NewVar(key, ir.Bits)
	c.Loop(func(again *ir.Value) {
		at := c.Get(node)
		c.setElement(c.tree(), at, c.Get(least))
		c.Set(least, c.Min(c.Get(least), c.element(c.tree(), c.Xor(at, ir.I(8)))))
		c.Set(node, c.Shl(c.Shr(at, 4), 3))
		c.BranchIf(c.Lt(ir.I(8), at), again)
	})
}

func (c *compiler) scheduleFromNow(u unit) { c.schedule(u, c.Add(c.get(c.clock()), c.delay(u))) }

// rejoinTimeline gives a unit that has risen a turn, if it has missed its own.
func (c *compiler) rejoinTimeline(u unit) {
	if c.terms.Order == rules.Timeline {
		c.If(c.Eq(c.load(u, c.nextTurn()), ir.F(missed)), func() { c.scheduleFromNow(u) })
	}
}

func (c *compiler) termsScope(u unit) scope { return c.scope(c.piece(plan.FightTerms, 0), u) }

// delay is the time to a unit's next turn.
func (c *compiler) delay(u unit) *ir.Value { return c.wait(u, false) }

// firstDelay is the time to its first turn of a wave.
func (c *compiler) firstDelay(u unit) *ir.Value {
	if c.terms.First == nil {
		return c.delay(u)
	}
	return c.Choose(c.As(ir.Bool, c.load(u, c.awaitsFirstTurn())), 0,
		func() *ir.Value { return c.delay(u) }, func() *ir.Value { return c.wait(u, true) })
}

// wait evaluates the order's first, or its delay. A fallen unit for which that has no value, as with
// max_hp / hp, misses its turn.
func (c *compiler) wait(u unit, first bool) *ir.Value {
	r := routine{name: "delay", index: int(truth(first))}
	return c.call(r, []unit{u}, nil, func(us []unit, _ []*ir.Value) *ir.Value {
		s, e, text := c.termsScope(us[0]), c.terms.OrderValue, "the delay is %v, but must be above 0"
		if first {
			e, text = c.terms.First, "first is %v, but must be 0 or more"
		}
		c.charge(ir.I(c.effort(e)))
		delay := c.attempt(func() *ir.Value {
			x := c.As(ir.Float, c.value(s, e))
			tooSoon := c.Select(ir.B(first), c.less(x, ir.I(0)), c.Not(c.greater(x, ir.I(0))))
			c.failIf(tooSoon, s, &e.Pos,
				func(_ *plan.Plan, _ *plan.Build, delay, _ float64) error { return fmt.Errorf(text, delay) }, x)
			return x
		}, ir.F(missed))
		if delay.Range.High == missed {
			c.If(c.failed(), func() {
				c.If(c.stands(s.self), c.Trap)
				c.forgive()
			})
		}
		return delay
	})
}

// What happens after so many seconds: a status's tick, its ending, and the end of a cooldown. As with
// turns, each time is counted from the start of the present round.

// A timer is a status's next tick or its ending. At one time, they go in this order.
type timer int

const (
	tickTimer timer = iota
	endTimer
	timers
)

func (c *compiler) timerCell(t timer, status int) *cell {
	return c.declare(cellKey{"timer", status, t}, inRecord, positive)
}

// interval is the formula that sets a timer, or nil if a status has none.
func (c *compiler) interval(t timer, status int) *rules.Expr {
	s := c.statuses[status].Status
	switch {
	case t == endTimer:
		return s.Lasts
	case s.Triggers[rules.OnTick] != nil:
		return s.Every
	default:
		return nil
	}
}

func (c *compiler) withTimers(u unit) []int {
	return c.bearable(u, func(status int) bool {
		return c.interval(tickTimer, status) != nil || c.interval(endTimer, status) != nil
	})
}

// eachTimer visits those that a unit can have, by status.
func (c *compiler) eachTimer(u unit, visit func(t timer, status int)) {
	for _, status := range c.withTimers(u) {
		for t := range timers {
			if c.interval(t, status) != nil {
				visit(t, status)
			}
		}
	}
}

// readyAt is when a cooldown in seconds is over.
func (c *compiler) readyAt(action *plan.Piece) *cell {
	return c.declare(cellKey{name: "ready at", of: action}, inRecord, positive)
}

// begun is 1 from the start of a round until the timeline has been moved on to the next.
func (c *compiler) begun() *cell { return c.scalar("begun", inState, ir.Flag) }

// time is the time since the fight began.
func (c *compiler) time() *ir.Value {
	round := c.get(c.roundCell())
	if c.terms.Order != rules.Timeline {
		return round
	}
	return c.Add(c.As(ir.Float, c.Max(c.Sub(round, c.get(c.begun())), ir.I(0))), c.get(c.clock()))
}

func (c *compiler) fromNow(seconds *ir.Value) *ir.Value {
	return c.clamp(c.Add(c.get(c.clock()), c.As(ir.Float, seconds)), ir.F(0), ir.F(missed))
}

// onGrid is a time in the present round as a whole number, on which times that tie are equal.
func (c *compiler) onGrid(time *ir.Value) *ir.Value {
	soon := c.Min(time, ir.F(1.5))
	return c.floatKey(soon, soon.Range)
}

// noneDueBefore is a time on the grid before which no timer is due, so that most turns need no scan.
func (c *compiler) noneDueBefore() *cell {
	return c.scalar("none due before", c.sampledState(), ir.Bits)
}

func (c *compiler) setTimer(u unit, t timer, status int, seconds *ir.Value) {
	time := c.fromNow(seconds)
	c.store(u, c.timerCell(t, status), time)
	c.set(c.noneDueBefore(), c.Min(c.get(c.noneDueBefore()), c.onGrid(time)))
}

func (c *compiler) windTick(u unit, status int) {
	c.setTimer(u, tickTimer, status, c.value(c.scope(c.statuses[status], u), c.interval(tickTimer, status)))
}

// passTime moves the start from which a unit's timers and cooldowns are counted.
func (c *compiler) passTime(u unit, seconds *ir.Value) {
	shift := func(f *cell) { c.store(u, f, c.Max(c.Sub(c.load(u, f), seconds), ir.F(0))) }
	c.eachTimer(u, func(t timer, status int) { shift(c.timerCell(t, status)) })
	for _, action := range c.actions {
		if action.Action.Timed {
			shift(c.readyAt(action))
		}
	}
	c.set(c.noneDueBefore(), ir.I(0))
}

// runTimer runs the first timer that is due by a time on the grid, if there is one, and then leaves by again.
// Timers have keys as turns do, with their kind in place of the side.
func (o timeline) runTimer(by, decided, again *ir.Value) {
	anyone := unit{ir.I(0), o.ofSides(bothSides)}
	if len(o.withTimers(anyone)) == 0 {
		return
	}
	o.If(o.Or(ir.B(o.Variant == Listed), o.Le(o.get(o.noneDueBefore()), by)), func() {
		key, status := o.soonestTimer()
		o.set(o.noneDueBefore(), o.Shr(key, 32))
		o.If(o.Le(o.Shr(key, 32), by), func() {
			anyone.at = o.And(key, ir.I(math.MaxInt32))
			o.charge(o.Add(o.times(o.Add(o.size(combat.Players), o.size(combat.Monsters)), 4), ir.I(12)))
			o.judged(decided, func() { o.ring(anyone, status, o.And(o.Shr(key, 31), ir.I(1))) })
			o.set(o.clock(), ir.F(0))
			o.Branch(again)
		})
	})
}

func (o timeline) soonestTimer() (key, status *ir.Value) {
	least, which := o.NewVar(ir.I(laterKey), ir.Bits), o.NewVar(ir.I(0), ir.Between(0, len(o.statuses)-1))
	o.eachUnit(24, func(u unit) {
		o.If(o.bearsOneOf(u, o.withTimers(u)), func() {
			o.eachTimer(u, func(t timer, status int) {
				key := o.Or(o.Or(o.Shl(o.onGrid(o.load(u, o.timerCell(t, status))), 32), ir.I(int(t)<<31)), u.at)
				sooner := o.And(o.bears(u, status), o.Lt(key, o.Get(least)))
				o.Set(which, o.Select(sooner, ir.I(status), o.Get(which)))
				o.Set(least, o.Select(sooner, key, o.Get(least)))
			})
		})
	})
	return o.Get(least), o.Get(which)
}

// ring runs a unit's timer of some kind, for some status.
func (o timeline) ring(u unit, which, kind *ir.Value) {
	o.eachTimer(u, func(t timer, status int) {
		o.If(o.And(o.Eq(which, ir.I(status)), o.Eq(kind, ir.I(int(t)))), func() {
			piece := o.statuses[status]
			o.set(o.clock(), o.Narrow(o.load(u, o.timerCell(t, status)), o.clock().declared))
			o.spend(ir.I(0), o.scope(piece, u), &o.interval(t, status).Pos)
			if t == endTimer {
				o.remove(u, status)
				return
			}
			o.windTick(u, status)
			o.tell(event{kind: combat.StatusTicked, unit: u, index: piece.Index})
			o.fireOwn(rules.OnTick, u, o.sourceOf(u, status, rules.OnTick), status)
		})
	})
}
