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
	ErrRank      = errors.New("large(k, ...) needs a whole k from 1 to the number of values")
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

// Rounding error grows with a number's size, so from about 9,000 on the tolerance does too: it is
// some 500 times the gap between two floats, up to a bound that keeps fractions from counting as whole.
const (
	RelativeTolerance = 0x1p-43
	MaxTolerance      = 0x1p-7
)

// Tolerance is how close a value must be to x to count as equal.
func Tolerance(x float64) float64 {
	return min(max(float64(math.Abs(x)*RelativeTolerance), rules.Epsilon), MaxTolerance)
}

// Less reports whether x is below y by more than rounding error.
func Less(x, y float64) bool { return x < y-Tolerance(y) }

// Greater reports whether it is above.
func Greater(x, y float64) bool { return x > y+Tolerance(y) }

// Equal reports whether it is neither.
func Equal(x, y float64) bool { return !Less(x, y) && !Greater(x, y) }

// Floor rounds down, forgiving rounding error.
func Floor(x float64) float64 { return math.Floor(x + Tolerance(x)) }

// Round rounds halves away from zero, forgiving rounding error.
func Round(x float64) float64 { return math.Copysign(Floor(math.Abs(x)+0.5), x) + 0 }

// MaxCount is the most that Count gives.
const MaxCount = 1 << 30

// Count reads a value as a number of times.
func Count(x float64) int { return int(Floor(min(max(x, 0), MaxCount))) }

// Whole returns the whole number that x counts as, if there is one.
func Whole(x float64) (int, bool) {
	n := Floor(x)
	return int(n), !Greater(x, n) && math.Abs(x) <= 1<<53
}

// Mod has the sign of b, which is not 0.
func Mod(a, b float64) float64 {
	rest := a - float64(b*math.Floor(a/b))
	if min(math.Abs(rest), math.Abs(rest-b)) <= Tolerance(a) {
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
			return 0, ErrRank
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
	switch op { //nolint:exhaustive // those that rules.Op.IsArithmetic names; a test holds each to a value
	case rules.Equal:
		return Truth(Equal(x[0], x[1]))
	case rules.NotEqual:
		return Truth(!Equal(x[0], x[1]))
	case rules.Less:
		return Truth(Less(x[0], x[1]))
	case rules.LessOrEqual:
		return Truth(!Greater(x[0], x[1]))
	case rules.Greater:
		return Truth(Greater(x[0], x[1]))
	case rules.GreaterOrEqual:
		return Truth(!Less(x[0], x[1]))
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
	case rules.Exp:
		return exponential(min(max(x[0], -800), 800)) // past which it is 0, or overflows
	case rules.Mod:
		return Mod(x[0], x[1])
	default:
		return math.NaN()
	}
}
