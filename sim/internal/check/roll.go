package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// A span bounds a formula of numbers and dice alone. For any other it is not known.
type span struct {
	low, high float64
	known     bool
}

func (s span) join(other span) span {
	return span{min(s.low, other.low), max(s.high, other.high), s.known && other.known}
}

// corners bounds an operation that is monotonic in each operand.
func corners(a, b span, op func(x, y float64) float64) span {
	p, q, r, s := op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)
	return span{min(p, q, r, s), max(p, q, r, s), true}
}

func (c *checker) spanOf(e *rules.Expr) span {
	switch {
	case e.Op == rules.Number:
		return span{e.Number, e.Number, true}
	case e.Op == rules.Named:
		return c.facts[e.Index].span
	case len(e.Args) == 0:
		return span{}
	}
	args := make([]span, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.spanOf(arg)
		if !args[i].known {
			return span{}
		}
	}
	return combine(e.Op, args)
}

func combine(op rules.Op, args []span) span {
	first, last := args[0], args[len(args)-1]
	times := func(x, y float64) float64 { return x * y }
	switch op { //nolint:exhaustive // any other kind has no known span
	case rules.Dice:
		return corners(first, span{1, last.high, true}, times)
	case rules.Explode:
		return corners(first, span{1, last.high * (1 + rules.Explosions), true}, times)
	case rules.Reroll:
		return first
	case rules.KeepHighest, rules.KeepLowest:
		return corners(last, span{1, args[1].high, true}, times)
	case rules.Total:
		return corners(span{max(fold.Floor(first.low), 0), max(fold.Floor(first.high), 0), true}, last, times)
	case rules.Min, rules.Max, rules.Floor, rules.Ceil, rules.Round: // these never fall as an argument grows
		lows, highs := make([]float64, len(args)), make([]float64, len(args))
		for i, arg := range args {
			lows[i], highs[i] = arg.low, arg.high
		}
		low, lowErr := fold.Apply(op, lows)
		high, highErr := fold.Apply(op, highs)
		return span{low, high, lowErr == nil && highErr == nil}
	case rules.Between, rules.OneOf:
		for _, arg := range args {
			first = first.join(arg)
		}
		return first
	case rules.Negate:
		return span{-first.high, -first.low, true}
	case rules.Add:
		return corners(first, last, func(x, y float64) float64 { return x + y })
	case rules.Subtract:
		return corners(first, last, func(x, y float64) float64 { return x - y })
	case rules.Multiply:
		return corners(first, last, times)
	case rules.Divide:
		if last.low > 0 {
			return corners(first, last, func(x, y float64) float64 { return x / y })
		}
	default:
	}
	return span{}
}

// roll refuses dice whose written numbers can never be rolled.
func (r reader) roll(e *rules.Expr, offset int) {
	within := func(i int, low, high float64, what string) {
		if x := e.Args[i]; x.Op == rules.Number &&
			(x.Number < low || x.Number > high || x.Number != float64(int64(x.Number))) {
			r.refuse(offset, "%s must be a whole number from %.0f to %.0f, not %s", what, low, high,
				written(x.Number, x.Percent))
		}
	}
	switch e.Op { //nolint:exhaustive // only rolls come here
	case rules.Chance:
		r.pending.chances = append(r.pending.chances, placed{e.Args[0], "chance"})
	case rules.Reroll, rules.Total:
		r.withFacts(func() { r.checkRepeated(e) })
	case rules.Dice, rules.Explode, rules.KeepHighest, rules.KeepLowest:
		within(0, 0, rules.MaxDice, "the number of dice")
		within(1, 1, rules.MaxSides, "the sides of a die")
		if len(e.Args) > 2 && e.Args[0].Number <= rules.MaxDice {
			within(2, 1, e.Args[0].Number, "the number of dice kept")
		}
	case rules.Between:
		r.between(e.Args[0], e.Args[1], offset)
	default:
	}
}

func (r reader) between(low, high *rules.Expr, offset int) {
	for _, end := range []*rules.Expr{low, high} {
		if end.Op == rules.Number && end.Number != float64(int64(end.Number)) {
			r.refuse(offset, "a range draws whole numbers, so it cannot end at %s; write (85..100) / 100 to draw "+
				"from 85%% to 100%%", written(end.Number, end.Percent))
			return
		}
	}
	switch {
	case low.Op != rules.Number || high.Op != rules.Number:
	case low.Number > high.Number:
		r.refuse(offset, "this range runs backwards; write %.0f..%.0f", high.Number, low.Number)
	case high.Number-low.Number >= rules.MaxSides:
		r.refuse(offset, "this range holds more than %d numbers, which is the limit", rules.MaxSides)
	}
}

// checkRange refuses a range beside a product, which could scale one end or the roll. If both
// ends read one name, as in power..2 * power, only the ends can be meant.
func (r reader) checkRange(e *syntax.Expr) {
	low, high := e.Args[0], e.Args[1]
	sharesName := low.Has(func(a *syntax.Expr) bool {
		return a.Kind == syntax.Name && high.Has(func(b *syntax.Expr) bool {
			return !r.spend(r.at(e.At), 1) || b.Kind == syntax.Name && b.Name.Key == a.Name.Key
		})
	})
	if (low.Loose() || high.Loose()) && !sharesName {
		r.refuse(e.At, "this could scale an end of the range, or the roll; "+
			"write 1..(level * 2) to move the end, or (1..level) * 2 to scale the roll")
	}
}

// A dashPlace is where a subtraction stands in its formula.
type dashPlace uint8

const (
	dashWithin dashPlace = iota
	dashAlone
	dashOpensSum
)

// checkDash refuses a subtraction that looks like a range: 3-8 as a whole formula, 1 - 6 + str, or str + 1-6.
// It reports whether the formula passed.
func (r reader) checkDash(e *syntax.Expr, where dashPlace) bool {
	if e.Kind != syntax.Operation || e.Op != rules.Subtract {
		return true
	}
	// The numbers beside the dash, if the operators around them are sums or are set off by spaces.
	isTight := func(e *syntax.Expr) bool { return firstOperand(e.Args[1]).At == e.At+1 }
	low, high := e.Args[0], e.Args[1]
	for isTight(e) && low.Loose() && (low.Op == rules.Add || !isTight(low)) {
		low = low.Args[1]
	}
	for isTight(e) && high.Loose() && !isTight(high) {
		high = high.Args[0]
	}
	if low.Kind != syntax.Number || high.Kind != syntax.Number {
		return true
	}
	from, to := written(low.Number, low.Percent), written(high.Number, high.Percent)
	difference := written(low.Number-high.Number, low.Percent || high.Percent)
	switch isAll := where == dashAlone && low == e.Args[0] && high == e.Args[1]; {
	case isAll && low.Number > high.Number:
		r.refuse(e.At, "%s-%s could be a range or a subtraction; write %[2]s..%[1]s for the range, "+
			"or %[3]s for the difference", from, to, difference)
	case isAll:
		r.refuse(e.At, "%s-%s is a subtraction; write %[1]s..%[2]s for a range, or %[3]s for the difference",
			from, to, difference)
	case low.Number < high.Number && low.Percent == high.Percent && (isTight(e) || where == dashOpensSum):
		r.refuse(e.At, "%s-%s is a subtraction; write (%[1]s..%[2]s) for a range, or %[3]s for the difference",
			from, to, difference)
	default:
		return true
	}
	return false
}

// checkSlash refuses dice with slashes between them, as stat blocks list attacks: 1d4/1d4/1d8.
// It reports whether the formula passed.
func (r reader) checkSlash(e *syntax.Expr) bool {
	isDice := func(e *syntax.Expr) bool { return e.Kind == syntax.Operation && e.Op == rules.Dice && !e.Bracketed }
	if !e.Loose() || e.Op != rules.Divide || !isDice(e.Args[1]) || e.Args[1].At != e.At+1 ||
		!isDice(firstOperand(e)) {
		return true
	}
	r.refuse(e.At, "this divides one roll by another; write + between attacks that hit together, "+
		"an action for each of several, or brackets around a division")
	return false
}

func firstOperand(e *syntax.Expr) *syntax.Expr {
	for e.Loose() {
		e = e.Args[0]
	}
	return e
}

// isUncompared reports whether a formula is a roll that is never below 1, with or without bonuses. One from which
// a threshold is subtracted (d20 + bonus - target.armor) is a comparison of its own.
func (c *checker) isUncompared(e *rules.Expr) bool {
	if e == nil || !c.spend(e.Pos, 1) {
		return false
	}
	if s := c.spanOf(e); s.known {
		return s.low >= 1-rules.Epsilon && s.high > 1+rules.Epsilon && c.factsOf(e).reads&seesDice != 0
	}
	switch e.Op { //nolint:exhaustive // any other kind is not known to be such a roll
	case rules.Dice, rules.Explode, rules.KeepHighest, rules.KeepLowest:
		return true
	case rules.Reroll:
		return c.isUncompared(e.Args[0])
	case rules.Between:
		return e.Args[0].Number >= 1
	case rules.Add:
		return slices.ContainsFunc(e.Args, c.isUncompared)
	case rules.If:
		return slices.ContainsFunc(e.Args[1:], c.isUncompared)
	case rules.Subtract:
		threshold := c.factsOf(e.Args[1]).reads&(seesOther|seesDice) != 0 || e.Args[1].Number >= leastPoints
		return !threshold && c.isUncompared(e.Args[0])
	case rules.Named:
		return slices.ContainsFunc(c.versionsOf(e), c.isUncompared)
	case rules.Local:
		return c.isUncompared(c.pending.letValue(e))
	default:
		return false
	}
}

// checkConditions refuses a roll or a probability as a condition, for which any value but 0 is true.
func (c *checker) checkConditions() {
	// A percent that is also read as a number may be tested for being 0.
	tests := map[rules.Symbol]int{}
	for _, e := range c.pending.conditions {
		tests[symbolOf(e)]++
	}
	for _, e := range c.pending.conditions {
		switch {
		case c.isUncompared(e):
			c.fail(start(e), "any value but 0 is true, so this roll would always pass; compare it, as in d20 + 5 >= 15")
		case e.Op == rules.Number && 0 < e.Number && e.Number < 1,
			c.original == nil && c.isShare(e) && symbolOf(e).Kind != rules.Undefined &&
				tests[symbolOf(e)] == c.pending.timesRead[symbolOf(e)]:
			c.fail(e.Pos, "any value but 0 is true, so this is no probability; write chance(%s), or %[1]s > 0",
				c.spell(e))
		}
	}
}

// checkRollCompared refuses a comparison of written dice with a written number that cannot come out both ways.
func (c *checker) checkRollCompared(e *rules.Expr) {
	roll, other := e.Args[0], e.Args[1]
	swapped := c.factsOf(roll).reads&seesDice == 0
	if swapped {
		roll, other = other, roll
	}
	s, number, facts := c.spanOf(roll), c.spanOf(other), c.factsOf(roll)
	isWritten := number.known && number.low == number.high && c.factsOf(other).chain == 0
	// A change may give a named formula other dice, as a sweep over weapons does.
	if !isWritten || !s.known || facts.reads&seesDice == 0 || c.original != nil && facts.chain > 0 {
		return
	}
	holds := func(x float64) bool {
		values := []float64{x, number.low}
		if swapped {
			slices.Reverse(values)
		}
		result, _ := fold.Apply(e.Op, values)
		return result != 0
	}
	// A comparison changes its answer only at the number, so the ends and the number tell all.
	answer, nearest := holds(s.low), min(max(number.low, s.low), s.high)
	if isDie(roll) {
		nearest = math.Round(nearest)
	}
	if holds(s.high) != answer || holds(nearest) != answer {
		return
	}
	advice := "compare it with a number that it can both reach and miss"
	mark, isPool := map[rules.Op]string{rules.Dice: "", rules.Explode: "!"}[roll.Op]
	if isPool && roll.Args[0].Number > 1 && number.low <= roll.Args[1].Number {
		advice = fmt.Sprintf("the dice are added up, so to count those that pass, write total(%.0f, d%.0f%s %s %s)",
			roll.Args[0].Number, roll.Args[1].Number, mark, signOf(e.Op, swapped), written(number.low, false))
	}
	c.fail(start(e), "this roll is from %s to %s, so the comparison is always %t; %s",
		written(s.low, false), written(s.high, false), answer, advice)
}

// checkRepeated refuses a reroll, or a total of an argument, that would not roll again as it seems to.
func (c *checker) checkRepeated(e *rules.Expr) {
	x := e.Args[0]
	if e.Op == rules.Total {
		x = e.Args[1]
	}
	rolls, s, k := c.factsOf(x).reads&seesDice != 0, c.spanOf(x), e.Args[1]
	switch {
	case c.original != nil || !c.isSound(x):
	case !rolls && c.contains(x, c.isRolledArgument):
		c.fail(start(x), "an argument is rolled once, before the formula, so it is the same each time here; "+
			"write the dice in place, and pass their sides, as in dice(1, sides)")
	case e.Op == rules.Total:
	case !rolls:
		c.fail(start(x), "nothing is rolled here, so a reroll gives the same again; write the dice in place, "+
			"as in reroll(d6, 1)")
	case !s.known || k.Op != rules.Number || c.factsOf(x).chain > 0:
	case k.Number < s.low && x.Op == rules.Dice && x.Args[0].Number > 1:
		c.fail(k.Pos, "the dice are added up, so they are never as low as %s; to reroll each die, "+
			"write total(%.0f, reroll(d%.0f, %[1]s))", written(k.Number, false), x.Args[0].Number, x.Args[1].Number)
	case k.Number < s.low || k.Number >= s.high:
		c.fail(k.Pos, "this roll is from %s to %s, so rerolling at %s or less changes nothing; "+
			"write the highest result that is rolled again", written(s.low, false), written(s.high, false),
			written(k.Number, k.Percent))
	}
}

// isDie reports whether a node draws a whole number from a range.
func isDie(e *rules.Expr) bool { return rules.Dice <= e.Op && e.Op <= rules.Between }

// signOf returns a comparison's sign, or the one that says the same with its sides swapped.
func signOf(op rules.Op, swapped bool) string {
	if swapped {
		return [...]string{"==", "!=", ">", ">=", "<", "<="}[op-rules.Equal]
	}
	return [...]string{"==", "!=", "<", "<=", ">", ">="}[op-rules.Equal]
}
