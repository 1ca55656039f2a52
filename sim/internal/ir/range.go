package ir

import (
	"math"
	"math/bits"
)

// A Range bounds a number, for interval arithmetic. Rounding is monotonic, so the rounded
// ends of a result bound the rounded result.
type Range struct {
	Low, High float64
	Whole     bool
}

const (
	// MaxInt bounds the whole numbers that Int and Float both hold and convert exactly.
	MaxInt = 1 << 50

	exactInts = 1 << 53 // beyond it, a Range cannot tell Ints apart
)

// Ranges with names.
var (
	Empty    = Range{math.Inf(1), math.Inf(-1), true}
	Flag     = Range{0, 1, true}
	Bits     = Range{-0x1p63, 0x1p63, true} // any Int
	Finite   = Range{-math.MaxFloat64, math.MaxFloat64, false}
	Anything = Range{math.Inf(-1), math.Inf(1), false} // any Float, even NaN
)

// Point is the range of one number.
func Point(x float64) Range {
	if math.IsNaN(x) {
		return Anything
	}
	return Range{x, x, x == math.Floor(x)}
}

// Between is the range of the whole numbers from low to high.
func Between(low, high int) Range { return Range{float64(low), float64(high), true} }

// IsEmpty reports whether the range holds no number.
func (r Range) IsEmpty() bool { return r.Low > r.High }

// IsPoint reports whether it holds just one.
func (r Range) IsPoint() bool { return r.Low == r.High }

// Union is the least range that holds both.
func (r Range) Union(s Range) Range {
	return Range{min(r.Low, s.Low), max(r.High, s.High), r.Whole && s.Whole}
}

// Meet is what two ranges have in common.
func (r Range) Meet(s Range) Range {
	r = Range{max(r.Low, s.Low), min(r.High, s.High), r.Whole || s.Whole}
	if r.Whole {
		r.Low, r.High = math.Ceil(r.Low), math.Floor(r.High)
	}
	return r
}

// Holds reports whether s lies within r.
func (r Range) Holds(s Range) bool {
	return r.Low <= s.Low && s.High <= r.High && (s.Whole || !r.Whole)
}

// Size is the greatest magnitude in the range.
func (r Range) Size() float64 { return max(-r.Low, r.High, 0) }

// FitsInt reports whether an Int can stand for any number of the range.
func (r Range) FitsInt() bool { return r.Whole && r.Size() <= MaxInt }

// RangeOf bounds the result of an operation from Add to Max, or Abs, Floor or Sqrt, on numbers.
func RangeOf(op Op, x, y Range) Range {
	whole := x.Whole && y.Whole
	r := Anything
	switch op { //nolint:exhaustive // the others are no arithmetic
	case Add:
		r = Range{x.Low + y.Low, x.High + y.High, whole}
	case Sub:
		r = Range{x.Low - y.High, x.High - y.Low, whole}
	case Mul:
		r = hull(x.Low*y.Low, x.Low*y.High, x.High*y.Low, x.High*y.High, whole)
	case Div:
		if y.Low > 0 || y.High < 0 {
			r = hull(x.Low/y.Low, x.Low/y.High, x.High/y.Low, x.High/y.High, false)
		}
	case Min:
		r = Range{min(x.Low, y.Low), min(x.High, y.High), whole}
	case Max:
		r = Range{max(x.Low, y.Low), max(x.High, y.High), whole}
	case Abs:
		r = Range{max(x.Low, -x.High, 0), x.Size(), x.Whole}
	case Floor:
		r = Range{math.Floor(x.Low), math.Floor(x.High), true}
	case Sqrt:
		r = Range{math.Sqrt(x.Low), math.Sqrt(x.High), false}
	}
	if math.IsNaN(r.Low) || math.IsNaN(r.High) {
		return Anything
	}
	return r
}

func hull(a, b, c, d float64, whole bool) Range {
	return Range{min(a, b, c, d), max(a, b, c, d), whole}
}

// rangeOfInts is RangeOf for an Int or Bool result, which may wrap around.
func rangeOfInts(op Op, x, y Range) Range {
	r := Bits
	switch op { //nolint:exhaustive // the others are arithmetic
	case And:
		for _, mask := range [2]Range{x, y} {
			if mask.Low >= 0 {
				r = r.Meet(Range{0, mask.High, true})
			}
		}
	case Or, Xor:
		if high := max(x.High, y.High); x.Low >= 0 && y.Low >= 0 && high < exactInts {
			r = Between(0, 1<<bits.Len64(uint64(high))-1)
		}
	case Shl:
		if y.Low >= 0 && y.High < 53 {
			r = RangeOf(Mul, x, Between(1<<int(y.Low), 1<<int(y.High)))
		}
	case Shr, Sar:
		if op == Shr && x.Low < 0 {
			x = Range{0, 0x1p64, true}
		}
		if shift := -int(y.Low); y.IsPoint() && y.Low > 0 && y.Low < 64 {
			r = Range{math.Floor(math.Ldexp(x.Low, shift)), math.Floor(math.Ldexp(x.High, shift)), true}
			if x.High >= 0x1p63 { // that end is one too high
				r.High--
			}
		}
	default:
		r = RangeOf(op, x, y)
	}
	if r.Size() >= exactInts {
		return Bits
	}
	return r
}

// rangeOfTest settles a comparison where the ranges of its sides do.
func rangeOfTest(op Op, t Type, x, y Range) Range {
	unknown := t == Int && (x == Bits || y == Bits) || math.IsInf(x.Size(), 0) || math.IsInf(y.Size(), 0)
	switch {
	case unknown || op == Below && min(x.Low, y.Low) < 0:
		return Flag
	case op == Eq && (x.High < y.Low || y.High < x.Low), op != Eq && x.Low >= y.High:
		return Point(0)
	case op != Eq && x.High < y.Low:
		return Point(1)
	default:
		return Flag
	}
}
