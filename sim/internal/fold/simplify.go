package fold

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// simplify shortens a node whose arguments are folded. It never reorders
// arithmetic, so the result is the same to the last bit.
func simplify(e *rules.Expr) *rules.Expr {
	first, settled := Constant(e.Args[0])
	switch e.Op {
	case rules.If:
		if settled && first != 0 {
			return e.Args[1]
		} else if settled {
			return e.Args[2]
		}
		return e
	case rules.And, rules.Or:
		return shortCircuit(e)
	case rules.Chance:
		if settled && (first <= 0 || first >= 1) {
			return Number(Truth(first >= 1))
		}
	case rules.Add, rules.Subtract:
		if IsConstant(e.Args[1], 0) {
			return e.Args[0]
		} else if shifted := shiftedDie(e); shifted != nil {
			return shifted
		}
	case rules.Multiply, rules.Divide:
		if IsConstant(e.Args[1], 1) {
			return e.Args[0]
		} else if e.Op == rules.Multiply && IsConstant(e.Args[0], 1) {
			return e.Args[1]
		}
	default:
	}
	if !settled || e.Op.Rolls() {
		return e
	}
	values := make([]float64, len(e.Args))
	for i, arg := range e.Args {
		if values[i], settled = Constant(arg); !settled {
			return e
		}
	}
	if result, err := Apply(e.Op, values); err == nil {
		return Number(result)
	}
	return e
}

// shiftedDie turns d20 + 3 into 4..23, which is one node, or returns nil.
func shiftedDie(e *rules.Expr) *rules.Expr {
	die, by := e.Args[0], e.Args[1].Number
	if die.Op != rules.Dice || !IsConstant(die.Args[0], 1) || die.Args[1].Op != rules.Number || e.Args[1].Op != rules.Number {
		return nil
	}
	sides := die.Args[1].Number
	if by != math.Trunc(by) || math.Abs(by) > rules.MaxSides || sides != math.Trunc(sides) || sides < 1 || sides > rules.MaxSides {
		return nil
	}
	if e.Op == rules.Subtract {
		by = -by
	}
	return &rules.Expr{Op: rules.Between, Args: []*rules.Expr{Number(1 + by), Number(sides + by)}, Pos: e.Pos}
}

func shortCircuit(e *rules.Expr) *rules.Expr {
	left, settled := Constant(e.Args[0])
	switch {
	case !settled:
		return e
	case (left != 0) == (e.Op == rules.Or):
		return Number(Truth(left != 0))
	case e.Args[1].Op == rules.Number:
		return Number(Truth(e.Args[1].Number != 0))
	case IsCondition(e.Args[1]):
		return e.Args[1]
	default:
		return e
	}
}

// IsCondition reports whether a node can only be 1 or 0.
func IsCondition(e *rules.Expr) bool {
	switch e.Op {
	case rules.Is, rules.HasOption, rules.ActionIs, rules.Chance, rules.Not:
		return true
	case rules.If:
		return IsCondition(e.Args[1]) && IsCondition(e.Args[2])
	case rules.Number:
		return e.Number == 0 || e.Number == 1
	default:
		return rules.Or <= e.Op && e.Op <= rules.GreaterOrEqual
	}
}

// Bounds reads a min, max or clamp as one value held between constants, if it is
// that. The low bound applies first.
func Bounds(e *rules.Expr) (inner *rules.Expr, low, high float64, ok bool) {
	low, high = math.Inf(-1), math.Inf(1)
	switch {
	case e.Op == rules.Clamp:
		return e.Args[0], e.Args[1].Number, e.Args[2].Number, e.Args[1].Op == rules.Number && e.Args[2].Op == rules.Number
	case e.Op != rules.Min && e.Op != rules.Max || len(e.Args) != 2:
		return nil, low, high, false
	}
	inner, bound := e.Args[0], e.Args[1]
	if inner.Op == rules.Number {
		inner, bound = bound, inner
	}
	if inner.Op == rules.Max {
		if innermost, innerLow, _, ok := Bounds(inner); ok {
			inner, low = innermost, innerLow
		}
	}
	if e.Op == rules.Max {
		return inner, max(low, bound.Number), high, bound.Op == rules.Number
	}
	return inner, low, bound.Number, bound.Op == rules.Number
}
