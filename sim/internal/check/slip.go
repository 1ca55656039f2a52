package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A demand is something that a formula must do, or must not, to mean what it seems to.
type demand uint8

const (
	readsTarget        demand = 1 << iota // else it is the same for every candidate
	neverRolls                            // else it would depend on how often it is evaluated
	rollsOrReadsTarget                    // not both
)

type expectation struct {
	*rules.Expr
	what    string
	demands demand
}

// A chance is a formula that is read as a probability.
type chance struct {
	*rules.Expr
	key string // hit or chance
}

func (c *checker) expect(e *rules.Expr, what string, d demand) {
	c.pending.expectations = append(c.pending.expectations, expectation{e, what, d})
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

func (c *checker) judgeSlips() {
	for _, e := range c.pending.expectations {
		c.judgeExpectation(e)
	}
	for _, p := range c.pending.chances {
		c.judgeChance(p)
	}
	for _, e := range c.pending.comparisons {
		c.judgeComparison(e.Args[0], e.Args[1])
		c.judgeComparison(e.Args[1], e.Args[0])
	}
	for _, e := range c.pending.flats {
		c.judgeFlat(e)
	}
	c.judgeWrites()
}

// isSound reports whether nothing in a formula, or in those that it names, was refused.
func (c *checker) isSound(e *rules.Expr) bool { return !c.contains(e, isInvalid) }

// contains reports whether a node passes a test, in a formula or in those that it names.
func (c *checker) contains(e *rules.Expr, test func(*rules.Expr) bool) bool {
	parts := e.Args
	if e.Op == rules.Named {
		parts = c.facts[e.Index].bodies
	}
	return test(e) || c.spend(e.Pos, 1) && slices.ContainsFunc(parts, func(part *rules.Expr) bool { return c.contains(part, test) })
}

func (c *checker) judgeExpectation(e expectation) {
	reads := c.study(e.Expr).reads
	rolls, aims := reads&seesDice != 0, reads&seesOther != 0
	switch {
	case e.demands&neverRolls != 0 && rolls:
		c.fail(start(e.Expr), "%s cannot roll, since the odds would depend on how often it is evaluated; roll into a stat or a local first, and read that", e.what)
	case e.demands&rollsOrReadsTarget != 0 && rolls && aims:
		c.fail(start(e.Expr), "%s cannot both roll and read the target, since it would roll for each candidate; put the roll in the tactic's if, and the test of the target in the action's when", e.what)
	case e.demands&readsTarget != 0 && !aims && c.isSound(e.Expr):
		c.fail(start(e.Expr), "%s never reads the target here, so it is the same for every unit; write %s", e.what, c.aimed(e.Expr))
	}
}

// aimed says how a formula would read the target.
func (c *checker) aimed(e *rules.Expr) string {
	advice := ""
	rules.Walk(e, func(e *rules.Expr) {
		switch {
		case advice != "":
		case e.Op == rules.StatValue:
			advice = "target." + string(c.game.Stats[e.Index].Key)
		case e.Op == rules.Named:
			advice = "target." + string(c.game.Formulas[e.Index].Key)
		case e.Op == rules.Is:
			advice = "target is " + string(e.Word)
		}
	})
	if advice == "" {
		return "a value of the target's, such as target.hp, or multiply by count(...)"
	}
	return advice
}

func (c *checker) judgeChance(p chance) {
	s := c.spanOf(p.Expr)
	switch always := s.known && s.low >= 1-rules.Epsilon && s.high > 1+rules.Epsilon; {
	case always && s.low < s.high && c.study(p.Expr).reads&seesDice != 0:
		c.fail(start(p.Expr), "%s takes a probability, and this roll is never below 1, so it would always succeed; compare it, as in d20 + 5 >= 15", p.key)
	case always && p.Percent:
		c.fail(p.Pos, "%s takes a probability, which is at most 100%%; write 100%%", p.key)
	case always:
		c.fail(start(p.Expr), "%s takes a probability, so %s would always succeed; write %[2]s%%", p.key, written(s.low, false))
	default:
		c.doubtChance(p)
	}
}

func (c *checker) judgeComparison(left, right *rules.Expr) {
	isHP := func(e *rules.Expr) bool { return e.Op == rules.StatValue && e.Index == rules.HP }
	if c.game.Stats[rules.HP].Percent || !c.everyVersion(left, isHP) || !c.everyVersion(right, c.isPercent) {
		return
	}
	share := "30%"
	switch right.Op {
	case rules.Number:
		share = written(right.Number, true)
	case rules.ParamValue:
		share = string(c.game.Params[right.Index].Key)
	case rules.Named:
		share = string(c.game.Formulas[right.Index].Key)
	default:
	}
	owner := [...]string{rules.Target: "target.", rules.Attacker: "attacker."}[left.Who]
	c.fail(right.Pos, "hp is in points, and %s is only a fraction of one; write %[1]s * %smax_hp", share, owner)
}

// judgeFlat refuses a modifier that could be taken for either kind.
func (c *checker) judgeFlat(e *rules.Expr) {
	const message = "a percent stands in this modifier, so say which kind it is; write percent(x) to multiply the stat, or flat(x) to add points"
	unsigned, direct := e, false
	if e.Op == rules.Negate {
		unsigned = e.Args[0]
	}
	rules.Walk(e, func(e *rules.Expr) { direct = direct || c.isPercent(e) })
	switch {
	case direct || c.everyVersion(unsigned, c.isPercent):
		c.fail(start(e), "%s", message)
	case c.study(e).reads&seesPercent != 0 || unsigned.Op == rules.Lookup && c.pending.charts[unsigned.Index].holdsPercent:
		c.warn(start(e), "%s", message)
	}
}

// judgeWrites refuses a write that would store a status's passing modifier for good.
func (c *checker) judgeWrites() {
	modifiedBy := map[int]string{}
	for _, s := range slices.Backward(c.game.Statuses) {
		for _, m := range s.Modifiers {
			modifiedBy[m.Stat] = s.Name
		}
	}
	for _, w := range c.pending.writes {
		status := modifiedBy[w.Index]
		if status != "" && (w.Assign == rules.Times || w.Assign == rules.Over || w.Assign == rules.Becomes && c.carries(w.Value, w.Who, w.Index)) {
			c.fail(w.Pos, "the status %s modifies %s, and this would store the modified value for good; change it with += or -=", status, c.game.Stats[w.Index].Name)
		}
	}
}

// carries reports whether a unit's stat can pass into a formula's value, rather than only being compared.
func (c *checker) carries(e *rules.Expr, who rules.Who, stat int) bool {
	parts := e.Args
	switch {
	case e.Op == rules.StatValue:
		return e.Who == who && e.Index == stat
	case rules.Or <= e.Op && e.Op <= rules.GreaterOrEqual || e.Op.IsGroup():
		return false
	case e.Op == rules.Named:
		parts = c.facts[e.Index].bodies
		if who == e.Who {
			who = rules.Self
		} else {
			who = rules.Target
		}
	}
	return c.spend(e.Pos, 1) && slices.ContainsFunc(parts, func(part *rules.Expr) bool { return c.carries(part, who, stat) })
}
