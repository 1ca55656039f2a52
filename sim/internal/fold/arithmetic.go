package fold

import (
	"errors"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// The ways that arithmetic fails.
var (
	ErrDivision  = errors.New("division by zero")
	ErrNotFinite = errors.New("the result is not a finite number")
	errRank      = errors.New("large(k, ...) needs a whole k from 1 to the number of values")
)

// Truth is 1 or 0.
func Truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Floor rounds down, forgiving rounding error.
func Floor(x float64) float64 { return math.Floor(x + rules.Epsilon) }

// Round rounds halves away from zero, forgiving rounding error.
func Round(x float64) float64 { return math.Copysign(Floor(math.Abs(x)+0.5), x) + 0 }

// Whole returns the whole number that x counts as, if there is one.
func Whole(x float64) (int, bool) {
	if n := int(x); float64(n) == x && math.Abs(x) <= 1<<53 {
		return n, true
	}
	nearest := math.Round(x)
	return int(nearest), math.Abs(x-nearest) <= rules.Epsilon && math.Abs(x) <= 1<<53
}

// Mod has the sign of b, which is not 0.
func Mod(a, b float64) float64 {
	rest := a - float64(b*math.Floor(a/b))
	if math.Abs(rest) <= rules.Epsilon || math.Abs(rest-b) <= rules.Epsilon {
		return 0
	}
	return rest
}

// Apply gives the meaning of every operator and function that needs all its
// arguments and nothing else. It may reorder x.
func Apply(op rules.Op, x []float64) (float64, error) {
	switch {
	case (op == rules.Divide || op == rules.Mod) && x[1] == 0:
		return 0, ErrDivision
	case op == rules.Large:
		k, whole := Whole(x[0])
		if !whole || k < 1 || k >= len(x) {
			return 0, errRank
		}
		slices.Sort(x[1:])
		return x[len(x)-k], nil
	}
	result := apply(op, x)
	if !Finite(result) {
		return 0, ErrNotFinite
	}
	return result, nil
}

func apply(op rules.Op, x []float64) float64 {
	switch op {
	case rules.Equal:
		return Truth(math.Abs(x[0]-x[1]) <= rules.Epsilon)
	case rules.NotEqual:
		return Truth(math.Abs(x[0]-x[1]) > rules.Epsilon)
	case rules.Less:
		return Truth(x[0]-x[1] < -rules.Epsilon)
	case rules.LessOrEqual:
		return Truth(x[0]-x[1] <= rules.Epsilon)
	case rules.Greater:
		return Truth(x[0]-x[1] > rules.Epsilon)
	case rules.GreaterOrEqual:
		return Truth(x[0]-x[1] >= -rules.Epsilon)
	case rules.Add:
		return x[0] + x[1]
	case rules.Subtract:
		return x[0] - x[1]
	case rules.Multiply:
		return x[0] * x[1]
	case rules.Divide:
		return x[0] / x[1]
	case rules.Power:
		return power(x[0], x[1])
	case rules.Not:
		return Truth(x[0] == 0)
	case rules.Negate:
		return 0 - x[0]
	case rules.Min:
		return slices.Min(x)
	case rules.Max:
		return slices.Max(x)
	case rules.Clamp:
		return min(max(x[0], x[1]), x[2])
	case rules.Abs:
		return math.Abs(x[0])
	case rules.Floor:
		return Floor(x[0])
	case rules.Ceil:
		return 0 - Floor(-x[0])
	case rules.Round:
		return Round(x[0])
	case rules.Sqrt:
		return math.Sqrt(x[0])
	case rules.Log:
		return logarithm(x[0])
	case rules.Mod:
		return Mod(x[0], x[1])
	default:
		return math.NaN()
	}
}
