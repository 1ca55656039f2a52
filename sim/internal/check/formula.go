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
	if low, high, found := dashed(e); found && e.Args[0].Number > e.Args[1].Number {
		return r.refuse(e.At, "%s-%s could be a range or a subtraction; write %[2]s..%[1]s for the range, or %[3]s for the difference",
			low, high, written(e.Args[0].Number-e.Args[1].Number, e.Args[0].Percent || e.Args[1].Percent))
	} else if found {
		return r.refuse(e.At, "%s-%s is a subtraction; write %[1]s..%[2]s for a range, or the result if you meant to subtract", low, high)
	}
	calls := len(r.pending.calls)
	formula := r.expr(e)
	if len(r.pending.calls) > calls {
		r.pending.inlined = append(r.pending.inlined, formula)
	}
	return formula
}

// dashed returns the two numbers of a formula that is a number minus a number.
func dashed(e *syntax.Expr) (low, high string, found bool) {
	if e.Kind != syntax.Operation || e.Op != rules.Subtract || e.Args[0].Kind != syntax.Number || e.Args[1].Kind != syntax.Number {
		return "", "", false
	}
	return written(e.Args[0].Number, e.Args[0].Percent), written(e.Args[1].Number, e.Args[1].Percent), true
}

func written(x float64, percent bool) string {
	if percent {
		return fmt.Sprintf("%.10g%%", x*100)
	}
	return fmt.Sprintf("%.10g", x)
}

// sight reports whether the place can see something, and refuses it if not.
func (r reader) sight(offset int, v view) bool {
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
	if op.Rolls() && !r.sight(e.At, seesDice) {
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
		return r.refuse(e.At, `== and != compare numbers; test a name with "is" or "is not", as in weapon is sword or action is fire`)
	}
	if joined, found := r.hyphenated(e); found {
		return r.refuse(e.At, "in a formula a hyphen subtracts; write %s", joined)
	}
	out := r.apply(e.Op, e)
	switch {
	case out.Op == rules.Negate && out.Args[0].Op == rules.Number:
		out.Args[0].Number = 0 - out.Args[0].Number
		return out.Args[0]
	case rules.Equal <= out.Op && out.Op <= rules.GreaterOrEqual:
		r.pending.comparisons = append(r.pending.comparisons, out)
	case out.Op == rules.Between && (e.Args[0].Loose() || e.Args[1].Loose()):
		r.warn(r.at(e.At), "this multiplies or divides an end of the range, not the roll; write 1..(level * 2) to say so, or (1..level) * 2 to scale the roll")
	case out.Op == rules.Add || out.Op == rules.Subtract:
		if low, high, found := dashed(e.Args[0]); found && e.Args[0].Args[0].Number < e.Args[0].Args[1].Number {
			r.warn(r.at(e.Args[0].At), "%s-%s is a subtraction; write (%[1]s..%[2]s) for a range", low, high)
		}
	}
	return out
}

// holdsWord reports whether one side of a comparison is a name that only "is" can test.
func (r reader) holdsWord(left, right *syntax.Expr) bool {
	_, isLocal := r.locals.find(right.Bare())
	isWord := right.Bare() != "" && !isLocal && r.symbol(right.Bare()).Kind == rules.Undefined && r.taken(right.Bare()) == ""
	_, isUnit := whos[left.Bare()]
	return left.Kind == syntax.Name && (isUnit || left.Bare() == "action" ||
		left.Owner.Key == "action" && isWord || left.Owner.Key != "action" && r.symbol(left.Name.Key).Kind == rules.AGroup)
}

// hyphenated returns the name that a subtraction such as spell-power was meant to be.
func (r reader) hyphenated(e *syntax.Expr) (name.Key, bool) {
	if e.Op != rules.Subtract || e.Args[0].Kind != syntax.Name || e.Args[1].At != e.At+1 || e.Args[1].Bare() == "" {
		return "", false
	}
	first, second := e.Args[0].Name.Key, e.Args[1].Bare()
	joined := first + "_" + second
	return joined, r.defines(joined) && !(r.defines(first) && r.defines(second))
}

// roll refuses dice whose written numbers can never be rolled.
func (r reader) roll(e *rules.Expr, offset int) {
	within := func(i int, low, high float64, what string) {
		if x := e.Args[i]; x.Op == rules.Number && (x.Number < low || x.Number > high || x.Number != float64(int64(x.Number))) {
			r.refuse(offset, "%s must be a whole number from %.0f to %.0f, not %s", what, low, high, written(x.Number, x.Percent))
		}
	}
	switch e.Op {
	case rules.Chance:
		r.pending.chances = append(r.pending.chances, chance{e.Args[0], "chance"})
	case rules.Dice, rules.KeepHighest, rules.KeepLowest:
		within(0, 0, rules.MaxDice, "the number of dice")
		within(1, 1, rules.MaxSides, "the sides of a die")
		if e.Op != rules.Dice && e.Args[0].Number <= rules.MaxDice {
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
			r.refuse(offset, "a range draws whole numbers, so it cannot end at %s; write (85..100) / 100 to draw from 85%% to 100%%", written(end.Number, end.Percent))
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
