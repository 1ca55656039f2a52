package check

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// invalid stands for a formula whose fault is already told, and draws no other.
func invalid() *rules.Expr { return &rules.Expr{Op: rules.Local, Index: -1} }

func isInvalid(e *rules.Expr) bool { return e.Op == rules.Local && e.Index < 0 }

// A reader turns the syntax of one text into rules.
type reader struct {
	*checker
	scope
	at func(offset int) diag.Pos
}

func (c *checker) reader(p phrase, s scope) reader {
	return reader{c, s, func(offset int) diag.Pos { return p.node.PosAt(p.At + offset) }}
}

// formula reads a scalar as a formula.
func (c *checker) formula(n *source.Node, s scope) *rules.Expr {
	if _, ok := c.text(n, "a number or a formula"); !ok {
		return invalid()
	}
	return c.formulaIn(whole(n), s)
}

func (c *checker) formulaIn(p phrase, s scope) *rules.Expr {
	r := c.reader(p, s)
	if e := r.parse(p.Text); e != nil {
		return r.whole(e)
	}
	return invalid()
}

// constant reads a formula of numbers and params.
func (c *checker) constant(n *source.Node, place string) *rules.Expr {
	e := c.formula(n, scope{place: place})
	c.pending.constants = append(c.pending.constants, e)
	return e
}

func (r reader) parse(text string) *syntax.Expr {
	e, err := syntax.Formula(text)
	if err != nil {
		r.refuse(err.At, "%s", err.Message)
		r.unread = true
		return nil
	}
	return e
}

func (r reader) refuse(offset int, format string, args ...any) *rules.Expr {
	r.fail(r.at(offset), format, args...)
	return invalid()
}

// whole reads a formula that is no part of another.
func (r reader) whole(e *syntax.Expr) *rules.Expr {
	if !r.checkDash(e, dashAlone) || !r.checkSlash(e) {
		return invalid()
	}
	calls := len(r.pending.calls)
	formula := r.expr(e)
	if len(r.pending.calls) > calls {
		r.pending.inlined = append(r.pending.inlined, formula)
	}
	return formula
}

func written(x float64, percent bool) string {
	if percent {
		return fmt.Sprintf("%.10g%%", x*100)
	}
	return fmt.Sprintf("%.10g", x)
}

// canSee reports whether the place can see something, and refuses it if not.
func (r reader) canSee(offset int, v view) bool {
	if !r.has(v) {
		r.refuse(offset, "%s", r.lacks(v&^r.sees))
	}
	return r.has(v)
}

func (r reader) expr(e *syntax.Expr) *rules.Expr {
	pos := r.at(e.At)
	if !r.spend(pos, nodeCost) {
		return invalid()
	}
	var out *rules.Expr
	switch e.Kind {
	case syntax.Number:
		out = &rules.Expr{Number: e.Number, Percent: e.Percent}
	case syntax.Name:
		out = r.name(e)
	case syntax.Call:
		out = r.call(e)
	case syntax.Lookup:
		out = r.lookup(e)
	case syntax.Operation:
		out = r.operation(e)
	case syntax.Is:
		out = r.is(e)
	case syntax.Where:
		out = r.refuse(e.At, "where belongs in a group, as in count(enemies where target.hp < 5)")
	}
	out.Pos = pos
	return out
}

func (r reader) apply(op rules.Op, e *syntax.Expr) *rules.Expr {
	if op.Rolls() && !r.canSee(e.At, seesDice) {
		return invalid()
	}
	out := &rules.Expr{Op: op, Args: make([]*rules.Expr, len(e.Args))}
	for i, arg := range e.Args {
		out.Args[i] = r.expr(arg)
	}
	if op.Rolls() {
		r.roll(out, e.At)
	}
	return out
}

func (r reader) operation(e *syntax.Expr) *rules.Expr {
	if (e.Op == rules.Equal || e.Op == rules.NotEqual) && r.holdsWord(e.Args[0], e.Args[1]) {
		return r.refuse(e.At, `== and != compare numbers; test a name with "is" or "is not", `+
			`as in weapon is sword or action is fire`)
	}
	if joined, found := r.hyphenated(e); found {
		return r.refuse(e.At, "in a formula a hyphen subtracts; write %s", joined)
	}
	isSum := e.Op == rules.Add || e.Op == rules.Subtract
	if !r.checkDash(e, dashWithin) || isSum && !e.Args[0].Bracketed && !r.checkDash(e.Args[0], dashOpensSum) {
		return invalid()
	}
	out := r.apply(e.Op, e)
	switch {
	case out.Op == rules.Negate && out.Args[0].Op == rules.Number:
		out.Args[0].Number = 0 - out.Args[0].Number
		return out.Args[0]
	case out.Op.IsComparison():
		r.withFacts(func() { r.checkComparison(out) })
	case out.Op == rules.Between:
		r.checkRange(e)
	case out.Op == rules.And || out.Op == rules.Or || out.Op == rules.Not:
		for _, operand := range out.Args {
			if operand.Op != rules.Number || operand.Percent {
				r.condition(operand)
			}
		}
	}
	return out
}

func (c *checker) checkComparison(e *rules.Expr) {
	faults := len(c.errors)
	c.checkShareCompared(e.Args[0], e.Args[1])
	c.checkShareCompared(e.Args[1], e.Args[0])
	if len(c.errors) == faults {
		c.checkRollCompared(e)
	}
}

// holdsWord reports whether one side of a comparison is a name that only "is" can test.
func (r reader) holdsWord(left, right *syntax.Expr) bool {
	isWord := right.Bare() != "" && !r.locals.has(right.Bare()) && r.symbol(right.Bare()).Kind == rules.Undefined &&
		r.taken(right.Bare()) == ""
	return left.Kind == syntax.Name && !r.locals.has(left.Bare()) && (r.namesUnit(left.Bare()) ||
		left.Bare() == "action" || left.Owner.Key == "action" && isWord ||
		left.Owner.Key != "action" && r.symbol(left.Name.Key).Kind == rules.AGroup)
}

// hyphenated returns the name that a subtraction such as spell-power was meant to be.
func (r reader) hyphenated(e *syntax.Expr) (name.Key, bool) {
	if e.Op != rules.Subtract || e.Args[0].Kind != syntax.Name || e.Args[1].At != e.At+1 || e.Args[1].Bare() == "" {
		return "", false
	}
	first, second := e.Args[0].Name.Key, e.Args[1].Bare()
	joined := first + "_" + second
	// A value that the language has gained, such as time, is too likely to be the end of a name.
	isValue := func(key name.Key) bool {
		return r.locals.has(key) || r.isSpawnValue(key) || r.symbol(key).Kind != rules.Undefined ||
			r.defines(key) && among(reserved, key)
	}
	return joined, r.defines(joined) && !(isValue(first) && isValue(second))
}

// condition notes formulas that are only asked whether they are true.
func (c *checker) condition(formulas ...*rules.Expr) {
	c.pending.conditions = append(c.pending.conditions, formulas...)
}
