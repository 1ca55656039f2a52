package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// This file refuses formulas that do not suit their place: by what they read or roll, or by the count that they give.

// A demand is something that a formula must do, or must not, to mean what it seems to.
type demand uint8

const (
	readsTarget        demand = 1 << iota // else it is the same for every candidate
	neverRolls                            // else it would depend on how often it is evaluated
	readsSelf                             // else it cannot tell one build of self from another
	rollsOrReadsTarget                    // not both
	readsTargetOrAction
)

func (c *checker) expect(e *rules.Expr, what string, d demand) {
	c.withFacts(func() { c.checkDemands(e, what, d) })
}

// start returns where a formula's text begins, since an operation's own place is its sign.
func start(e *rules.Expr) diag.Pos {
	pos := e.Pos
	for ; len(e.Args) > 0; e = e.Args[0] {
		if first := e.Args[0].Pos; first.Line < pos.Line || first.Line == pos.Line && first.Column < pos.Column {
			pos = first
		}
	}
	return pos
}

// isSound reports whether nothing in a formula, or in those that it names, was refused.
func (c *checker) isSound(e *rules.Expr) bool { return !c.contains(e, isInvalid) }

// contains reports whether a node passes a test, in a formula or in those that it names.
func (c *checker) contains(e *rules.Expr, test func(*rules.Expr) bool) bool {
	parts := e.Args
	if e.Op == rules.Named {
		parts = slices.Concat(parts, c.facts[e.Index].bodies)
	}
	return test(e) || c.spend(e.Pos, 1) && slices.ContainsFunc(parts, func(part *rules.Expr) bool {
		return c.contains(part, test)
	})
}

func (c *checker) checkDemands(e *rules.Expr, what string, d demand) {
	reads := c.factsOf(e).reads
	rolls, aims := reads&seesDice != 0, reads&seesOther != 0
	switch {
	case d&neverRolls != 0 && rolls:
		c.fail(start(e), "%s cannot roll, since the odds would depend on how often it is evaluated; roll into "+
			"a stat or a local first, and read that", what)
	case d&rollsOrReadsTarget != 0 && rolls && aims:
		c.fail(start(e), "%s cannot both roll and read the target, since it would roll for each candidate; put "+
			"the roll in the tactic's if, and the test of the target in the action's when", what)
	case d&readsSelf != 0 && !c.contains(e, isOfUnit) && c.isSound(e):
		c.fail(start(e), "%s is the same before and after, so nothing would ever be kept; write a stat or a "+
			"formula of the unit, such as power", what)
	case d&readsTargetOrAction != 0 && reads&seesAction != 0:
	case d&(readsTarget|readsTargetOrAction) != 0 && !aims && c.isSound(e):
		c.fail(start(e), "%s never reads the target here, so it is the same for every unit; write %s", what, c.aimed(e))
	}
}

// isOfUnit reports whether a node may read a unit.
func isOfUnit(e *rules.Expr) bool {
	return len(e.Args) == 0 && !slices.Contains(
		[]rules.Op{rules.Number, rules.ParamValue, rules.Local, rules.Named, rules.RoundNumber, rules.WaveNumber}, e.Op)
}

// aimed says how a formula would read the target.
func (c *checker) aimed(formula *rules.Expr) string {
	isOwn := func(e *rules.Expr) bool { return e.Op == rules.StatValue || e.Op == rules.Named || e.Op == rules.Is }
	e := formula.Find(isOwn)
	switch {
	case e == nil:
		return "a value of the target's, such as target.hp, or multiply by count(...)"
	case e.Op == rules.Is:
		return "target is " + string(e.Word)
	}
	return c.spell(&rules.Expr{Op: e.Op, Who: rules.Target, Index: e.Index})
}

// count notes a formula whose value rounds down, and refuses a written fraction.
func (c *checker) count(e *rules.Expr, place string) *rules.Expr {
	if e.Find(func(e *rules.Expr) bool { return e.Op != rules.Number && e.Op != rules.Divide }) == nil {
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
