package fold

import "github.com/oddsmith/oddsmith/sim/internal/rules"

// Simplify shortens a node whose arguments are folded. It never reorders
// arithmetic, so the result is the same to the last bit.
func Simplify(e *rules.Expr) *rules.Expr {
	first, settled := Constant(e.Args[0])
	switch e.Op { //nolint:exhaustive // the rest fold only when all their arguments do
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
		}
	case rules.Multiply, rules.Divide:
		if IsConstant(e.Args[1], 1) {
			return e.Args[0]
		} else if e.Op == rules.Multiply && IsConstant(e.Args[0], 1) {
			return e.Args[1]
		}
	}
	if !settled || e.Op.Rolls() {
		return e
	}
	values := make([]float64, len(e.Args))
	for i, arg := range e.Args {
		values[i], settled = Constant(arg)
		if !settled {
			return e
		}
	}
	if result, err := Apply(e.Op, values); err == nil {
		return Number(result)
	}
	return e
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
	switch e.Op { //nolint:exhaustive // a new kind is a number until it is listed
	case rules.Is, rules.HasOption, rules.ActionIs, rules.Chance, rules.Not, rules.Won, rules.Lost, rules.InState:
		return true
	case rules.If:
		return IsCondition(e.Args[1]) && IsCondition(e.Args[2])
	case rules.Number:
		return e.Number == 0 || e.Number == 1
	default:
		return rules.Or <= e.Op && e.Op <= rules.GreaterOrEqual
	}
}
