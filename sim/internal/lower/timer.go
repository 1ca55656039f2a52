package lower

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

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
