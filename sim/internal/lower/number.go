package lower

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// The rules' numbers are float64, with the meanings that package fold gives them. Integers
// stand in only where the result is the same to the last bit.

// asInts reports whether an operation on two numbers, with a result in r, is better done on integers.
func (c *compiler) asInts(x, y *ir.Value, r ir.Range) bool {
	isInt := func(v *ir.Value) bool { return v.Type != ir.Float && !v.IsConst() }
	return c.WholeNumbers && (isInt(x) || isInt(y)) && x.Range.FitsInt() && y.Range.FitsInt() && r.FitsInt()
}

// arith applies Add, Sub, Mul, Min, Max, Eq or Lt.
func (c *compiler) arith(op ir.Op, x, y *ir.Value) *ir.Value {
	t, r := ir.Float, ir.Flag
	if op < ir.Eq {
		r = ir.RangeOf(op, x.Range, y.Range)
	}
	if c.asInts(x, y, r) {
		t = ir.Int
	}
	return c.Binary(op, c.As(t, x), c.As(t, y))
}

func (c *compiler) clamp(x, low, high *ir.Value) *ir.Value {
	return c.arith(ir.Min, c.arith(ir.Max, x, low), high)
}

// either is Select for numbers.
func (c *compiler) either(condition, x, y *ir.Value) *ir.Value {
	if c.asInts(x, y, ir.Flag) {
		x, y = c.As(ir.Int, x), c.As(ir.Int, y)
	}
	return c.Select(condition, x, y)
}

// tidy makes a whole constant an integer, so that it forces nothing else to be a Float.
func (c *compiler) tidy(x *ir.Value) *ir.Value {
	if c.WholeNumbers && x.IsConst() && x.Type == ir.Float && x.Range.FitsInt() {
		return c.As(ir.Int, x)
	}
	return x
}

func (c *compiler) isFinite(x *ir.Value) *ir.Value {
	if x.Range.Size() <= math.MaxFloat64 {
		return ir.B(true)
	}
	return c.Below(c.Shl(c.Bitcast(ir.Int, x), 1), ir.Constant(ir.Int, math.Float64bits(math.Inf(1))<<1))
}

// finite fails on a result that overflowed.
func (c *compiler) finite(s scope, pos *diag.Pos, x *ir.Value) *ir.Value {
	c.failIf(c.Not(c.isFinite(x)), s, pos, because(fold.ErrNotFinite))
	return c.checked(x, ir.Finite)
}

// checked returns a value that a test has shown to be within r. After a sure failure it returns 0.
func (c *compiler) checked(x *ir.Value, r ir.Range) *ir.Value {
	if c.Ended() || r.Meet(x.Range).IsEmpty() {
		return ir.I(0)
	}
	return c.Narrow(x, r)
}

func (c *compiler) divide(s scope, pos *diag.Pos, x, y *ir.Value) *ir.Value {
	if y.Range.Low > 0 || y.Range.High < 0 {
		return c.finite(s, pos, c.Div(x, y))
	}
	r := ir.Finite
	if x.Range.Low >= 0 && y.Range.Low >= 0 {
		r.Low = 0
	}
	byZero := fold.ErrDivision
	if s.outcome != nil {
		byZero = fmt.Errorf("%w; leave such fights out of the measure, as in {value: a / b, when: b > 0}", byZero)
	}
	if y.Range.Whole {
		c.failIf(c.arith(ir.Eq, y, ir.I(0)), s, pos, because(byZero))
		return c.checked(c.Div(x, y), r.Meet(ir.Range{Low: -x.Range.Size(), High: x.Range.Size()}))
	}
	quotient := c.Div(x, y)
	c.failIf(c.Not(c.isFinite(quotient)), s, pos, func(_ *plan.Plan, _ *plan.Build, divisor, _ float64) error {
		if divisor == 0 {
			return byZero
		}
		return fold.ErrNotFinite
	}, y)
	return c.checked(quotient, r)
}

func (c *compiler) abs(x *ir.Value) *ir.Value {
	if x.Range.Low >= 0 {
		return x
	}
	if c.asInts(x, x, x.Range) {
		return c.Narrow(c.Max(x, c.Sub(ir.I(0), x)), ir.RangeOf(ir.Abs, x.Range, x.Range))
	}
	return c.Math(ir.Abs, x)
}

func (c *compiler) tolerance(x *ir.Value) *ir.Value {
	if least := fold.Tolerance(0); fold.Tolerance(x.Range.Size()) == least {
		return ir.F(least)
	}
	scaled := c.Mul(c.As(ir.Float, c.abs(x)), ir.F(fold.RelativeTolerance))
	return c.Min(c.Max(scaled, ir.F(rules.Epsilon)), ir.F(fold.MaxTolerance))
}

func (c *compiler) less(x, y *ir.Value) *ir.Value {
	if x.Range.Whole && y.Range.Whole {
		return c.arith(ir.Lt, x, y)
	}
	return c.Lt(c.As(ir.Float, x), c.Sub(c.As(ir.Float, y), c.tolerance(y)))
}

func (c *compiler) greater(x, y *ir.Value) *ir.Value {
	if x.Range.Whole && y.Range.Whole {
		return c.arith(ir.Lt, y, x)
	}
	return c.Lt(c.Add(c.As(ir.Float, y), c.tolerance(y)), c.As(ir.Float, x))
}

func (c *compiler) unequal(x, y *ir.Value) *ir.Value {
	if x.Range.Whole && y.Range.Whole {
		return c.Not(c.arith(ir.Eq, x, y))
	}
	return c.Or(c.less(x, y), c.greater(x, y))
}

func (c *compiler) floor(x *ir.Value) *ir.Value {
	if x.Range.Whole {
		return x
	}
	return c.Math(ir.Floor, c.Add(x, c.tolerance(x)))
}

func (c *compiler) negate(x *ir.Value) *ir.Value { return c.arith(ir.Sub, ir.I(0), x) }

func (c *compiler) rounded(x *ir.Value) *ir.Value {
	if x.Range.Whole {
		return x
	}
	size := c.floor(c.Add(c.abs(x), ir.F(0.5)))
	return c.either(c.Lt(x, ir.F(0)), c.negate(size), size)
}

// count reads a value as a number of times.
func (c *compiler) count(x *ir.Value) *ir.Value {
	return c.As(ir.Int, c.floor(c.clamp(x, ir.I(0), ir.I(fold.MaxCount))))
}

// wholeWithin returns the whole number that x counts as, and whether it has one within r.
func (c *compiler) wholeWithin(x *ir.Value, r ir.Range) (n, ok *ir.Value) {
	n = c.floor(x)
	outside := c.Or(c.arith(ir.Lt, n, ir.F(r.Low)), c.arith(ir.Lt, ir.F(r.High), n))
	return n, c.Not(c.Or(c.greater(x, n), outside))
}

func (c *compiler) mod(s scope, pos *diag.Pos, a, b *ir.Value) *ir.Value {
	quotient := c.Math(ir.Floor, c.divide(s, pos, a, b))
	rest := c.finite(s, pos, c.arith(ir.Sub, a, c.arith(ir.Mul, b, quotient)))
	if a.Range.FitsInt() && b.Range.FitsInt() { // then it is exact
		size := max(b.Range.Size()-1, 0)
		return c.Narrow(rest, ir.Range{Low: -size * truth(b.Range.Low < 0), High: size, Whole: true})
	}
	near := c.arith(ir.Min, c.abs(rest), c.abs(c.arith(ir.Sub, rest, b)))
	return c.either(c.Lt(c.tolerance(a), c.As(ir.Float, near)), rest, ir.I(0))
}

// sumOf bounds a sum of at most n values of a range, with room for rounding.
func sumOf(n float64, r ir.Range) ir.Range {
	if !r.Whole || n*r.Size() > ir.MaxInt {
		n *= 2
	}
	return ir.RangeOf(ir.Mul, r.Union(ir.Point(0)), ir.Range{High: n, Whole: true})
}

// arithmetic applies an operator or a function to all its arguments.
func (c *compiler) arithmetic(s scope, e *rules.Expr, x []*ir.Value) *ir.Value {
	switch pos := &e.Pos; e.Op { //nolint:exhaustive // the host has the rest, as fold.Apply defines them
	case rules.Equal:
		return c.Not(c.unequal(x[0], x[1]))
	case rules.NotEqual:
		return c.unequal(x[0], x[1])
	case rules.Less:
		return c.less(x[0], x[1])
	case rules.LessOrEqual:
		return c.Not(c.greater(x[0], x[1]))
	case rules.Greater:
		return c.greater(x[0], x[1])
	case rules.GreaterOrEqual:
		return c.Not(c.less(x[0], x[1]))
	case rules.Add:
		return c.finite(s, pos, c.arith(ir.Add, x[0], x[1]))
	case rules.Subtract:
		return c.finite(s, pos, c.arith(ir.Sub, x[0], x[1]))
	case rules.Multiply:
		return c.finite(s, pos, c.arith(ir.Mul, x[0], x[1]))
	case rules.Divide:
		return c.divide(s, pos, x[0], x[1])
	case rules.Mod:
		return c.mod(s, pos, x[0], x[1])
	case rules.Not:
		return c.Not(c.As(ir.Bool, x[0]))
	case rules.Negate:
		return c.negate(x[0])
	case rules.Min:
		return c.reduce(ir.Min, x)
	case rules.Max:
		return c.reduce(ir.Max, x)
	case rules.Clamp:
		return c.clamp(x[0], x[1], x[2])
	case rules.Abs:
		return c.abs(x[0])
	case rules.Floor:
		return c.floor(x[0])
	case rules.Ceil:
		return c.negate(c.floor(c.negate(x[0])))
	case rules.Round:
		return c.rounded(x[0])
	case rules.Sqrt:
		c.failIf(c.arith(ir.Lt, x[0], ir.I(0)), s, pos, because(fold.ErrNotFinite))
		return c.Math(ir.Sqrt, c.checked(x[0], positive))
	case rules.Large:
		return c.large(s, e, x[0], x[1:])
	default:
		return c.hostMath(s, e, x)
	}
}

func (c *compiler) reduce(op ir.Op, x []*ir.Value) *ir.Value {
	result := x[0]
	for _, next := range x[1:] {
		result = c.arith(op, result, next)
	}
	return result
}

// large is the k-th largest.
func (c *compiler) large(s scope, e *rules.Expr, k *ir.Value, x []*ir.Value) *ir.Value {
	ranks := ir.Between(1, len(x))
	k, ok := c.wholeWithin(k, ranks)
	c.failIf(c.Not(ok), s, &e.Pos, because(fold.ErrRank))
	network(len(x), func(i, j int) { x[i], x[j] = c.arith(ir.Max, x[i], x[j]), c.arith(ir.Min, x[i], x[j]) })
	result := x[0]
	for i, next := range x[1:] {
		result = c.either(c.arith(ir.Eq, k, ir.I(i+2)), next, result)
	}
	return result
}

// network visits the comparisons of Batcher's odd-even merge sort of n values, which has no branch to guess wrong.
func network(n int, order func(i, j int)) {
	for p := 1; p < n; p *= 2 {
		for k := p; k > 0; k /= 2 {
			for j := k % p; j+k < n; j += 2 * k {
				for i := j; i < min(j+k, n-k); i++ {
					if i/(2*p) == (i+k)/(2*p) {
						order(i, i+k)
					}
				}
			}
		}
	}
}

func (c *compiler) hostMath(s scope, e *rules.Expr, x []*ir.Value) *ir.Value {
	if e.Op == rules.Power && x[1].Is(2) {
		return c.finite(s, &e.Pos, c.arith(ir.Mul, x[0], x[0]))
	}
	numbers, constant := make([]float64, len(x)), true
	for i, arg := range x {
		numbers[i], constant = arg.Number(), constant && arg.IsConst()
	}
	if result, err := fold.Apply(e.Op, numbers); constant && err == nil {
		return ir.F(result)
	}
	c.setFloats(regOperands, x...)
	result := c.hostNumber(s, &e.Pos, c.Host(HostMath, false, ir.Bits, ir.I(int(e.Op)), ir.I(len(x))))
	if e.Op == rules.Exp || e.Op == rules.Power && x[0].Range.Low >= 0 {
		return c.Narrow(result, positive)
	}
	return result
}

// hostNumber fails if the host gave no number.
func (c *compiler) hostNumber(s scope, pos *diag.Pos, bits *ir.Value) *ir.Value {
	x := c.Bitcast(ir.Float, bits)
	c.failIf(c.Not(c.isFinite(x)), s, pos, nil)
	return c.checked(x, ir.Finite)
}

// keyOffset has a gap of 2^-30, about the rules' tolerance, between floats near it. Adding it rounds a
// value to that grid, so values that count as equal get one key, and keys have a total order.
const keyOffset = 0x1.8p22

// sortKey returns an Int that is ordered as x is. All the values of a node are keyed alike.
func (c *compiler) sortKey(node any, x *ir.Value) *ir.Value {
	all := c.boundOf(node)
	c.hold(all, x)
	if c.WholeNumbers && all.FitsInt() {
		return c.As(ir.Int, x)
	}
	return c.floatKey(x, all.Range)
}

func (c *compiler) floatKey(x *ir.Value, r ir.Range) *ir.Value {
	if x.Type != ir.Float && r.Size() < 1<<20 {
		return c.Shl(c.As(ir.Int, x), 30)
	}
	bits := c.Bitcast(ir.Int, c.Add(c.As(ir.Float, x), ir.F(keyOffset)))
	switch {
	case r.Size() < 1<<20:
		grid := ir.Range{Low: math.Floor(r.Low * 0x1p30), High: math.Ceil(r.High * 0x1p30), Whole: true}
		return c.Narrow(c.Sub(bits, ir.Constant(ir.Int, math.Float64bits(keyOffset))), grid)
	case r.Low > -keyOffset:
		return bits
	default: // the bits of a negative float run backwards
		return c.Xor(bits, c.Shr(c.Sar(bits, 63), 1))
	}
}
