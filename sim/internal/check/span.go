package check

import "github.com/oddsmith/oddsmith/sim/internal/rules"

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
		if args[i] = c.spanOf(arg); !args[i].known {
			return span{}
		}
	}
	return combine(e.Op, args)
}

func combine(op rules.Op, args []span) span {
	first, last := args[0], args[len(args)-1]
	times := func(x, y float64) float64 { return x * y }
	switch op {
	case rules.Dice:
		return corners(first, span{1, last.high, true}, times)
	case rules.KeepHighest, rules.KeepLowest:
		return corners(last, span{1, args[1].high, true}, times)
	case rules.Between, rules.OneOf, rules.Min, rules.Max:
		for _, arg := range args {
			first = first.join(arg)
		}
		return first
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
