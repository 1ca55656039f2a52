package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// This file refuses points where a share belongs (crit: 15), and a share where points do (heal: 30%).

// leastPoints is the number from which a share always reads as points out of a hundred.
const leastPoints = 5

// A placed formula stands under a key, or in a statement or function, that a message names.
type placed struct {
	*rules.Expr
	place string
}

// A statValue is a formula in the units of a stat: a base value, a bound, or what is added to it.
type statValue struct {
	*rules.Expr
	stat int
}

func isWhole(x float64) bool { return math.Abs(x-math.Round(x)) <= rules.Epsilon }

// readsAsPoints reports whether a share is likely to be out of a hundred. For one
// that is usually below 100%, even 2 is; 1 is certainty, and 1.5 a multiplier.
func readsAsPoints(x float64, usuallySmall bool) bool {
	return math.Abs(x) >= leastPoints || usuallySmall && math.Abs(x) >= 2 && isWhole(x)
}

// refusePoints refuses a term of a share that reads as points. Why says what makes it a share.
func (c *checker) refusePoints(t term, usuallySmall bool, why string) {
	x := t.Number
	switch {
	case t.Op != rules.Number || t.Percent:
	case t.product != nil && isWhole(x) && readsAsPoints(x*t.scale, false):
		c.fail(start(t.product), "%s, and this comes to %s; divide it by 100, or write its factor as a percent",
			why, written(x*t.scale, true))
	case !readsAsPoints(x, usuallySmall && t.alone):
	case t.holder != "":
		c.fail(t.Pos, "%s, so %s in %s means %s; write %[2]s%% or %[4]s, or divide %[3]s by 100 where it is read",
			why, written(x, false), t.holder, written(x, true))
	default:
		c.fail(t.Pos, "%s, so %s means %s; write %[2]s%% or %[3]s", why, written(x, false), written(x, true))
	}
}

func (c *checker) checkShares() {
	shares := c.tracer(rules.ReadAsShare)
	for _, p := range c.pending.chances {
		if c.checkChance(p) {
			// A sweep of a probability that is written as 0.8 may run on past 1.
			shares.trace(p.Expr, func(t term) {
				c.note(rules.ReadAsChance, name.Fold(t.holder))
				c.refusePoints(t, c.original == nil, p.place+" takes a probability")
			})
		}
	}
	for _, e := range c.pending.percents {
		shares.trace(e, func(t term) { c.refusePoints(t, t.holder == "", "percent(x) takes a share") })
	}
	for _, e := range c.pending.factors {
		shares.trace(e, func(t term) { c.refusePoints(t, false, "takes multiplies the damage") })
	}
	for _, v := range c.pending.percentValues {
		stat := c.game.Stats[v.stat]
		shares.trace(v.Expr, func(t term) { c.refusePoints(t, c.isUsuallySmall(stat.Key), stat.Name+" is a percent") })
	}
}

// checkChance refuses a probability that would always succeed, and reports whether it passed.
func (c *checker) checkChance(p placed) bool {
	s := c.spanOf(p.Expr)
	switch always := s.known && s.low >= 1-rules.Epsilon && s.high > 1+rules.Epsilon; {
	case c.isUncompared(p.Expr):
		c.fail(start(p.Expr), "%s takes a probability, and any total from 1 up always succeeds; "+
			"compare the roll, as in d20 + bonus >= 15, or divide it by 100", p.place)
	case always && p.Percent:
		c.fail(p.Pos, "%s takes a probability, which is at most 100%%; write 100%%", p.place)
	case always:
		c.fail(start(p.Expr), "%s takes a probability, so %s would always succeed; write %[2]s%%",
			p.place, written(s.low, false))
	default:
		return true
	}
	return false
}

// isUsuallySmall reports whether the file itself gives a percent param or stat less than 100%.
// A change may take one on to 200%, unless it is a probability.
func (c *checker) isUsuallySmall(key name.Key) bool {
	if c.original != nil && !c.hadRole(key, rules.ReadAsChance) {
		return false
	}
	g := cmp.Or(c.original, c.game)
	switch symbol := g.Index.Symbols[key]; symbol.Kind { //nolint:exhaustive // nothing else is a percent
	case rules.AParam:
		return math.Abs(g.Params[symbol.Index].Value) < 1
	case rules.AStat:
		value := g.Stats[symbol.Index].Default
		if value.Op == rules.ParamValue {
			return math.Abs(g.Params[value.Index].Value) < 1
		}
		return math.Abs(value.Number) < 1
	default:
		return false
	}
}

// checkBase refuses a base value that is written as a change to some other: any signed hp, or a
// signed percent in a stat that is none. On a bonus, as in aim: +7, a sign is usual.
func (c *checker) checkBase(n *source.Node, stat int, base *rules.Expr) {
	text, s := strings.TrimSpace(n.Text), c.game.Stats[stat]
	isSum := base.Op == rules.Add || base.Op == rules.Subtract
	isSigned := !isInvalid(base) && (strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") && !isSum)
	const message = "this is the whole of %s, so %s is not added to anything; " +
		"write the value itself, or put the modifier in a trait"
	switch {
	case stat == rules.HP && isOutOf(base) && text[0] != '(':
		c.fail(n.Pos, "%s is a division; write %s for the greatest hp, with start under stats for less at first, "+
			"or (%[1]s) to divide", text, written(base.Args[1].Number, false))
	case isSigned && stat == rules.HP:
		c.fail(n.Pos, message, s.Name, text)
	case isSigned && !s.Percent &&
		(c.isPercent(base) || text[0] == '+' && base.Op == rules.Multiply && base.Args[0].Percent):
		c.fail(n.Pos, message+"; if %[1]s is a percent, give it a default such as 0%% under stats", s.Name, text)
	default:
		c.amount(base, stat)
	}
}

// isOutOf reports whether a formula reads as so many out of so many, as 30/30 does and 1/2 does not.
func isOutOf(e *rules.Expr) bool {
	return e.Op == rules.Divide && e.Args[0].Op == rules.Number && e.Args[1].Op == rules.Number &&
		2 <= e.Args[0].Number && e.Args[0].Number <= e.Args[1].Number
}

// notePoints marks the stats that count in points, and not in shares of one. A change does not alter which do.
func (c *checker) notePoints() {
	const greatestMultiplier = 2.5 // as a default, such as that of critical hits
	for i, stat := range c.game.Stats {
		if c.original != nil || stat.Percent {
			continue
		}
		isLarge := func(e *rules.Expr) bool {
			s := c.spanOf(e)
			return !c.isPercent(e) && (s.high >= leastPoints || i == rules.HP && (!s.known || s.high > 1))
		}
		if c.spanOf(stat.Default).high > greatestMultiplier || isLarge(stat.Default) ||
			slices.ContainsFunc(c.bases(i), isLarge) {
			c.note(rules.HoldsPoints, stat.Key)
		}
	}
}

// checkAmount refuses a bare percent as an amount of a stat that counts in points, or as a term of one.
func (c *checker) checkAmount(e *rules.Expr, stat *rules.Stat) {
	switch added := addedPercent(e); {
	case !c.hasRole(stat.Key, rules.HoldsPoints):
	case c.everyVersion(e, c.isShare) && !c.isZero(e):
		c.fail(start(e), "%s is in points, and %s is only a fraction of one; say what it is a share of, "+
			"as in %[2]s * 20 or, during a fight, %[2]s * max_%s", stat.Name, c.spell(e), stat.Key)
	case added != nil:
		c.fail(added.Pos, "%s is in points, and %s is only a fraction of one; multiply by (1 + %[2]s) or "+
			"(1 - %[2]s) to scale the rest, or write %s", stat.Name, c.spell(added), written(added.Number, false))
	}
}

// addedPercent finds a percent that is written as a term of a sum, as in d6 + 20%. It returns nil for none.
func addedPercent(e *rules.Expr) *rules.Expr {
	for ; e.Op == rules.Add || e.Op == rules.Subtract; e = e.Args[0] {
		for _, side := range e.Args {
			if side.Op == rules.Number && side.Percent && side.Number != 0 {
				return side
			}
		}
	}
	return nil
}

// isShare reports whether a formula is a percent, or a param or stat that is one.
func (c *checker) isShare(e *rules.Expr) bool {
	return c.isPercent(e) || e.Op == rules.StatValue && c.game.Stats[e.Index].Percent
}

// spell returns a percent, or the name that holds one, as a formula writes it.
func (c *checker) spell(e *rules.Expr) string {
	switch e.Op { //nolint:exhaustive // nothing else is a bare share
	case rules.Negate:
		return "-" + c.spell(e.Args[0])
	case rules.ParamValue:
		return string(c.game.Params[e.Index].Key)
	case rules.StatValue:
		return owners[e.Who] + string(c.game.Stats[e.Index].Key)
	case rules.Named:
		return owners[e.Who] + string(c.game.Formulas[e.Index].Key)
	default:
		return written(e.Number, e.Percent)
	}
}

var owners = [...]string{
	rules.Target: "target.", rules.Attacker: "attacker.", rules.Source: "source.",
	rules.ThePlayers: "players.", rules.TheMonsters: "monsters.",
}

// checkShareCompared refuses a comparison of points with a bare percent.
func (c *checker) checkShareCompared(left, right *rules.Expr) {
	if !c.everyVersion(right, c.isShare) {
		return
	}
	if left.Op.IsGroup() && left.Op != rules.Count && left.Index > rules.Allies {
		left = left.Args[1]
	}
	isHP := func(e *rules.Expr) bool { return e.Op == rules.StatValue && e.Index == rules.HP }
	stat := c.game.Stats[rules.HP]
	if left.Op == rules.StatValue {
		stat = c.game.Stats[left.Index]
	}
	switch s := c.spanOf(left); {
	case !stat.Percent && c.everyVersion(left, isHP),
		left.Op == rules.StatValue && c.hasRole(stat.Key, rules.HoldsPoints) && !c.isZero(right):
		c.fail(right.Pos, "%s is in points, and %s is only a fraction of one; write %[2]s * %smax_%s",
			stat.Name, c.spell(right), owners[left.Who], stat.Key)
	case s.known && s.low >= 1 && s.high >= 20 && s.low < s.high:
		c.fail(right.Pos, "%s is a share of 1, and this roll is never below 1; write chance(%[1]s), or 100 * %[1]s",
			c.spell(right))
	}
}

// checkFlat refuses a modifier that could be taken for either kind.
func (c *checker) checkFlat(e *rules.Expr) {
	if c.factsOf(e).reads&seesPercent != 0 || c.scalesShare(e) {
		c.fail(start(e), "a percent stands in this modifier, so say which kind it is; "+
			"write percent(x) to multiply the stat, or flat(x) to add points")
	}
}

// scalesShare reports whether a formula is a percent stat or a table of percents, with at most written numbers
// beside it. A share of another value, as in strength * scaling, is plainly in points.
func (c *checker) scalesShare(e *rules.Expr) bool {
	parts := e.Args
	switch e.Op { //nolint:exhaustive // any other kind changes the units
	case rules.StatValue:
		return c.isShare(e)
	case rules.Lookup:
		return c.pending.tables[e.Index].holdsPercent
	case rules.Named:
		parts = c.versionsOf(e)
	case rules.If:
		parts = parts[1:]
	case rules.Multiply, rules.Divide:
		if parts[0].Op != rules.Number && parts[1].Op != rules.Number {
			return false
		}
	case rules.Negate, rules.Add, rules.Subtract, rules.Min, rules.Max, rules.Clamp:
	default:
		return false
	}
	return c.spend(e.Pos, 1) && slices.ContainsFunc(parts, c.scalesShare)
}

// amount notes a formula that is added to a stat, or taken from it.
func (c *checker) amount(e *rules.Expr, stat int) *rules.Expr {
	if e.Op != rules.Number || e.Percent {
		c.withFacts(func() { c.checkAmount(e, &c.game.Stats[stat]) })
	}
	return c.inUnitsOf(e, stat)
}

// inUnitsOf notes a formula that is a value of a stat.
func (c *checker) inUnitsOf(e *rules.Expr, stat int) *rules.Expr {
	if c.game.Stats[stat].Percent {
		c.pending.percentValues = append(c.pending.percentValues, statValue{e, stat})
	}
	return e
}
