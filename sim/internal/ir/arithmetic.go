package ir

import "math/bits"

// As converts x. A number is true if it is not 0.
func (b *Builder) As(t Type, x *Value) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Op == Convert && x.Args[0].Type < x.Type:
		return b.As(t, x.Args[0])
	case t == Bool:
		return b.Ne(x, zero)
	case x.Type == Bool && t == Float:
		x = b.As(Int, x)
	}
	r := x.Range
	if t == Int && !r.FitsInt() {
		r = Bits
	}
	return b.unary(Convert, t, r, x)
}

// Bitcast gives the bits of x another type.
func (b *Builder) Bitcast(t Type, x *Value) *Value {
	switch {
	case x.Type == t || x.Type == Bool:
		return b.As(t, x)
	case x.Op == Bitcast:
		return x.Args[0]
	case t == Float:
		return b.unary(Bitcast, t, Anything, x)
	default:
		return b.unary(Bitcast, t, Bits, x)
	}
}

// Narrow returns x, known from here on to lie within r.
func (b *Builder) Narrow(x *Value, r Range) *Value {
	r = r.Meet(x.Range)
	if r == x.Range || r.IsEmpty() || x.IsConst() {
		return x
	}
	return b.value(Value{Op: Narrow, Type: x.Type, Range: r}, x)
}

func (b *Builder) unary(op Op, t Type, r Range, x *Value) *Value {
	if x.IsConst() {
		return Constant(t, Eval(op, x.Type, t, x.Bits, 0, 0))
	}
	return b.value(Value{Op: op, Type: t, Range: r}, x)
}

// Math applies Abs, Floor or Sqrt.
func (b *Builder) Math(op Op, x *Value) *Value {
	x = b.As(Float, x)
	if op == Abs && x.Range.Low > 0 || op == Floor && x.Range.Whole {
		return x
	}
	return b.unary(op, Float, RangeOf(op, x.Range, x.Range), x)
}

// Not negates a Bool.
func (b *Builder) Not(x *Value) *Value {
	if x.Op == Not {
		return x.Args[0]
	}
	return b.unary(Not, Bool, Flag, x)
}

// Binary applies an operation from Add to Below, in the wider of its arguments' types.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	t := max(x.Type, y.Type)
	if op == Div {
		t = Float
	} else if t == Bool && op != And && op != Or && op != Xor {
		t = Int
	}
	x, y = b.As(t, x), b.As(t, y)
	v := Value{Op: op, Type: t}
	if op >= Eq {
		v.Type = Bool
	}
	if x.IsConst() && y.IsConst() {
		return Constant(v.Type, Eval(op, t, v.Type, x.Bits, y.Bits, 0))
	}
	if x.IsConst() && (op == Add || op == Mul || op == And || op == Or || op == Xor || op == Eq ||
		op == Min || op == Max) {
		x, y = y, x
	}
	if simpler := b.identity(op, x, y); simpler != nil {
		return simpler
	}
	switch {
	case op >= Eq:
		v.Range = rangeOfTest(op, t, x.Range, y.Range)
	case t == Float:
		v.Range = RangeOf(op, x.Range, y.Range)
	default:
		v.Range = rangeOfInts(op, x.Range, y.Range)
	}
	return b.value(v, x, y)
}

// identity returns a simpler value for an operation, or nil.
func (b *Builder) identity(op Op, x, y *Value) *Value {
	exact := x.Type != Float
	bounded := !exact || x.Range != Bits && y.Range != Bits
	switch {
	case y.Is(0) && (op == Add || op == Sub || op == Or || op == Xor || op == Shl || op == Shr || op == Sar),
		y.Is(1) && (op == Mul || op == Div || op == And && x.Type == Bool),
		y.Is(-1) && op == And,
		x == y && (op == Min || op == Max || op == And || op == Or),
		bounded && (op == Min && x.Range.High <= y.Range.Low || op == Max && x.Range.Low >= y.Range.High):
		return x
	case exact && y.Is(0) && (op == Mul || op == And), y.Is(1) && op == Or && x.Type == Bool,
		bounded && (op == Min && y.Range.High <= x.Range.Low || op == Max && y.Range.Low >= x.Range.High):
		return y
	case exact && x == y && op >= Eq:
		return B(op == Eq)
	case op == Eq && y.Is(0) && x.Op == Convert && x.Args[0].Type == Bool:
		return b.Not(x.Args[0])
	case exact && op == Sub && y.IsConst():
		return b.Add(x, Constant(Int, -y.Bits))
	case exact && op == Add && y.IsConst() && x.Op == Add && x.Args[1].IsConst():
		return b.Add(x.Args[0], Constant(Int, x.Args[1].Bits+y.Bits))
	case op == Max && y.IsConst() && x.Op == Convert && x.Type == Float && isMaxWithin(x.Args[0], y.Number()):
		return b.Binary(Max, x.Args[0].Args[0], y)
	case op == Div && y.IsConst() && y.Bits<<12 == 0 && 0x1p-99 < y.Number() && y.Number() < 0x1p99: // a power of 2
		return b.Mul(x, F(1/y.Number()))
	case op == Shr && y.IsConst() && x.Op == Shr && x.Args[1].IsConst() && x.Args[1].Bits+y.Bits < 64:
		return b.Shr(x.Args[0], int(x.Args[1].Bits+y.Bits))
	case exact && op == Shl && y.IsConst() && x.Op == Add && x.Args[1].IsConst():
		return b.Add(b.Binary(Shl, x.Args[0], y), Constant(Int, x.Args[1].Bits<<y.Bits))
	case exact && op == Mul && y.IsConst() && y.Bits&(y.Bits-1) == 0 && y.Bits < 1<<31:
		return b.Shl(x, bits.TrailingZeros64(y.Bits))
	case exact && op == Mul && y.IsConst() && x.Op == Mul && x.Args[1].IsConst():
		return b.Mul(x.Args[0], Constant(Int, x.Args[1].Bits*y.Bits))
	default:
		return nil
	}
}

// isMaxWithin reports whether x is the Max of something and a constant of at most limit.
func isMaxWithin(x *Value, limit float64) bool {
	return x.Op == Max && x.Args[1].IsConst() && x.Args[1].Number() <= limit
}

// Select evaluates both of its values, and gives the first if the condition holds.
func (b *Builder) Select(condition, then, otherwise *Value) *Value {
	t := max(then.Type, otherwise.Type)
	switch {
	case condition.Is(0):
		return otherwise
	case condition.Is(1) || then == otherwise:
		return then
	case then.Is(1) && otherwise.Is(0):
		return b.As(t, condition)
	case condition.Op == Not:
		return b.Select(condition.Args[0], otherwise, then)
	case t == Bool && otherwise.Is(0):
		return b.And(condition, then)
	case t == Bool && then.Is(1):
		return b.Or(condition, otherwise)
	case t == Bool && then.Is(0):
		return b.And(b.Not(condition), otherwise)
	case t == Bool && otherwise.Is(1):
		return b.Or(b.Not(condition), then)
	}
	then, otherwise = b.As(t, then), b.As(t, otherwise)
	return b.value(Value{Op: Select, Type: t, Range: then.Range.Union(otherwise.Range)}, condition, then, otherwise)
}

// Choose is Select for values that are built only where they are needed. If neither
// has an effect, and they take at most cheap instructions, it computes both and spares a branch.
func (b *Builder) Choose(condition *Value, cheap int, then, otherwise func() *Value) *Value {
	if condition.Is(1) {
		return then()
	} else if condition.Is(0) {
		return otherwise()
	}
	arms := []Arm{b.Arm(then), b.Arm(otherwise)}
	if arms[0].Pure() && arms[1].Pure() && len(arms[0].List)+len(arms[1].List) <= cheap {
		b.Append(arms[0].Code)
		b.Append(arms[1].Code)
		return b.Select(condition, arms[0].Value, arms[1].Value)
	}
	result := b.Join(arms)
	b.Fork(condition, arms[0].Code, arms[1].Code)
	return b.Get(result)
}

// An Arm is one way to come to a value.
type Arm struct {
	Code
	Value *Value
}

// Arm captures the code of a value.
func (b *Builder) Arm(build func() *Value) (arm Arm) {
	arm.Code = b.Capture(func() { arm.Value = build() })
	return arm
}

// Join makes each arm leave its value in one variable.
func (b *Builder) Join(arms []Arm) *Var {
	result := &Var{Type: Bool, Range: Empty}
	for _, arm := range arms {
		if !arm.Ended {
			result.Type, result.Range = max(result.Type, arm.Value.Type), result.Range.Union(arm.Value.Range)
		}
	}
	if result.Range.IsEmpty() {
		result.Range = Point(0)
	}
	for i, arm := range arms {
		if !arm.Ended {
			arms[i].Code = b.Extend(arm.Code, func() { b.Set(result, arm.Value) })
		}
	}
	return result
}

// Pure reports whether the code is a straight run of values without effect.
func (c Code) Pure() bool {
	for _, v := range c.List {
		if !v.Pure() {
			return false
		}
	}
	return !c.Ended
}

// The operators.

func (b *Builder) Add(x, y *Value) *Value   { return b.Binary(Add, x, y) }
func (b *Builder) Sub(x, y *Value) *Value   { return b.Binary(Sub, x, y) }
func (b *Builder) Mul(x, y *Value) *Value   { return b.Binary(Mul, x, y) }
func (b *Builder) Div(x, y *Value) *Value   { return b.Binary(Div, x, y) }
func (b *Builder) Min(x, y *Value) *Value   { return b.Binary(Min, x, y) }
func (b *Builder) Max(x, y *Value) *Value   { return b.Binary(Max, x, y) }
func (b *Builder) And(x, y *Value) *Value   { return b.Binary(And, x, y) }
func (b *Builder) Or(x, y *Value) *Value    { return b.Binary(Or, x, y) }
func (b *Builder) Xor(x, y *Value) *Value   { return b.Binary(Xor, x, y) }
func (b *Builder) Eq(x, y *Value) *Value    { return b.Binary(Eq, x, y) }
func (b *Builder) Lt(x, y *Value) *Value    { return b.Binary(Lt, x, y) }
func (b *Builder) Below(x, y *Value) *Value { return b.Binary(Below, x, y) }
func (b *Builder) Ne(x, y *Value) *Value    { return b.Not(b.Eq(x, y)) }
func (b *Builder) Le(x, y *Value) *Value    { return b.Not(b.Lt(y, x)) }

func (b *Builder) Shl(x *Value, bits int) *Value { return b.Binary(Shl, x, I(bits)) }
func (b *Builder) Shr(x *Value, bits int) *Value { return b.Binary(Shr, x, I(bits)) }
func (b *Builder) Sar(x *Value, bits int) *Value { return b.Binary(Sar, x, I(bits)) }
