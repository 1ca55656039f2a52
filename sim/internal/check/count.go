package check

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// This file refuses a written fraction of something that is counted.

// count notes a formula whose value rounds down, and refuses a written fraction.
func (c *checker) count(e *rules.Expr, place string) *rules.Expr {
	isWritten := true
	rules.Walk(e, func(e *rules.Expr) { isWritten = isWritten && (e.Op == rules.Number || e.Op == rules.Divide) })
	if isWritten {
		x, _ := Constant(e, nil)
		c.refuseFraction(start(e), x, place)
	}
	return e
}

// turns is count for a number of turns, which a fraction must not reach by a name either.
func (c *checker) turns(e *rules.Expr, place string) *rules.Expr {
	c.pending.turns = append(c.pending.turns, placed{e, place})
	return c.count(e, place)
}

// checkTurns refuses a fraction that is a count of turns by way of a name.
func (c *checker) checkTurns() {
	turns := c.tracer(0)
	for _, p := range c.pending.turns {
		turns.trace(p.Expr, func(t term) {
			if t.alone && t.Op == rules.Number {
				c.refuseFraction(t.Pos, t.Number, p.place)
			}
		})
	}
}

func (c *checker) refuseFraction(pos diag.Pos, x float64, place string) {
	if x <= 0 || isWhole(x) {
		return
	}
	inSeconds := ""
	if key := timedKeys[place]; key != "" {
		inSeconds = fmt.Sprintf(", or on a timeline %s: %ss", key, written(x, false))
	}
	c.fail(pos, "%s is a whole count, so %s would be only %.0f; write %.0[3]f or %.0[4]f%s", place, written(x, false),
		math.Floor(x), math.Floor(x)+1, inSeconds)
}

// timedKeys holds, for each count of turns, the key that takes seconds in its place.
var timedKeys = map[string]string{"turns": "lasts", "cooldown": "cooldown"}

// A lowerBound is the least that a formula may be, where params settle it.
type lowerBound struct {
	*rules.Expr
	least   float64
	message string
}

func (c *checker) atLeast(e *rules.Expr, least float64, message string) *rules.Expr {
	c.pending.bounds = append(c.pending.bounds, lowerBound{e, least, message})
	return e
}

func (c *checker) checkBounds(enc *rules.Encounter) {
	for _, b := range c.pending.bounds {
		if x, settled := Constant(b.Expr, enc); c.spend(b.Pos, 1) && settled && x < b.least {
			c.fail(start(b.Expr), "%s, not %s", b.message, written(x, b.Percent))
		}
	}
}
