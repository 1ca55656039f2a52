package check

import (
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
	if whole := math.Floor(x); x > 0 && !isWhole(x) {
		c.fail(pos, "%s is a whole count, so %s would be only %.0f; write %.0[3]f or %.0[4]f", place, written(x, false),
			whole, whole+1)
	}
}
