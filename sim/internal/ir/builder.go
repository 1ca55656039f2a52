package ir

// A Builder appends instructions to a function. It leaves out what cannot be reached.
type Builder struct {
	// Intern, unless nil, is shown each new value without effect, and may return an equal one to use instead.
	Intern func(*Value) *Value

	code  Code
	slabs []*[slabSize]Value
	used  int
}

const slabSize = 128

func (b *Builder) allocate() *Value {
	if b.used == slabSize*len(b.slabs) {
		b.slabs = append(b.slabs, new([slabSize]Value))
	}
	b.used++
	return &b.slabs[(b.used-1)/slabSize][(b.used-1)%slabSize]
}

// Discard reuses the room of all that has been built, which nothing may refer to again.
func (b *Builder) Discard() { b.used = 0 }

// Code is a list of instructions that has been built, and is yet to be placed.
type Code struct {
	List  []*Value
	Ended bool // control never reaches its end
}

// Capture returns the code that build makes, without appending it.
func (b *Builder) Capture(build func()) Code { return b.Extend(Code{}, build) }

// Extend is Capture, going on from some code.
func (b *Builder) Extend(code Code, build func()) Code {
	outer := b.code
	b.code = code
	build()
	code, b.code = b.code, outer
	return code
}

// Append places captured code.
func (b *Builder) Append(code Code) {
	if !b.code.Ended {
		b.code.List, b.code.Ended = append(b.code.List, code.List...), code.Ended
	}
}

// Ended reports whether the place being built cannot be reached.
func (b *Builder) Ended() bool { return b.code.Ended }

// Emit appends an instruction as it is.
func (b *Builder) Emit(instruction Value, args ...*Value) *Value {
	v := b.allocate()
	*v = instruction
	v.Args = append(v.args[:0], args...)
	if b.code.Ended {
		return v
	}
	if b.Intern != nil && v.Pure() {
		if known := b.Intern(v); known != v {
			b.used--
			return known
		}
	}
	b.code.List = append(b.code.List, v)
	return v
}

// value is Emit for a result, which is a constant if its range is.
func (b *Builder) value(v Value, args ...*Value) *Value {
	if v.Range.IsPoint() {
		return Constant(v.Type, Encode(v.Type, v.Range.Low))
	}
	return b.Emit(v, args...)
}

// NewVar makes a variable that holds x, and may later hold anything within r.
func (b *Builder) NewVar(x *Value, r Range) *Var {
	v := &Var{Type: x.Type, Range: r.Union(x.Range)}
	b.Set(v, x)
	return v
}

// Get reads a variable.
func (b *Builder) Get(v *Var) *Value {
	return b.value(Value{Op: Get, Type: v.Type, Var: v, Range: v.Range})
}

// Set writes one.
func (b *Builder) Set(v *Var, x *Value) { b.Emit(Value{Op: Set, Var: v}, b.As(v.Type, x)) }

// Address moves constants from a base to its offset.
func Address(base *Value, offset int) (*Value, int) {
	switch {
	case base.IsConst():
		return zero, offset + int(base.Bits)
	case base.Op == Add && base.Args[1].IsConst() && base.Args[0].Range.Low >= 0 && offset+int(base.Args[1].Bits) >= 0:
		return base.Args[0], offset + int(base.Args[1].Bits)
	default:
		return base, offset
	}
}

var zero = I(0)

// Load reads a field, which is known to hold something within r.
func (b *Builder) Load(f *Field, base *Value, offset int, r Range) *Value {
	base, offset = Address(base, offset)
	return b.value(Value{Op: Load, Type: f.Type, Field: f, Offset: offset, Range: r}, base)
}

// Store writes one.
func (b *Builder) Store(f *Field, base *Value, offset int, x *Value) {
	base, offset = Address(base, offset)
	b.Emit(Value{Op: Store, Field: f, Offset: offset}, base, b.As(f.Type, x))
}

// Copy moves bytes that hold the given fields.
func (b *Builder) Copy(to, from, bytes *Value, fields ...*Field) {
	b.Emit(Value{Op: Copy, Fields: fields}, to, from, bytes)
}

// Call calls a function whose result, unless t is Void, is within r.
func (b *Builder) Call(fn *Func, t Type, r Range, args ...*Value) *Value {
	return b.Emit(Value{Op: Call, Type: t, Func: fn, Range: r}, args...)
}

// Host calls one of the host's functions. A Float goes as its bits.
func (b *Builder) Host(function int, writes bool, r Range, args ...*Value) *Value {
	all := [HostArgs]*Value{zero, zero, zero, zero}
	for i, x := range args {
		all[i] = b.Bitcast(Int, x)
	}
	return b.Emit(Value{Op: Host, Type: Int, Offset: function, Writes: writes, Range: r}, all[:]...)
}

// Trap ends the call from the host.
func (b *Builder) Trap() {
	b.Emit(Value{Op: Trap})
	b.code.Ended = true
}

// Assume traps unless a condition holds. A pass may take its word, and leave out the test.
func (b *Builder) Assume(condition *Value) {
	if !b.code.Ended && !condition.IsConst() {
		b.If(b.Not(condition), b.Trap)
		b.code.List[len(b.code.List)-1].Assumed = true
	}
}

// Pause returns to the host, which may go on from here.
func (b *Builder) Pause() { b.Emit(Value{Op: Pause}) }

// If builds code that runs only on a condition.
func (b *Builder) If(condition *Value, then func()) { b.IfElse(condition, then, func() {}) }

// IfElse builds only the branches that can be taken.
func (b *Builder) IfElse(condition *Value, then, otherwise func()) {
	switch {
	case b.code.Ended:
	case condition.Is(1):
		then()
	case condition.Is(0):
		otherwise()
	default:
		b.Fork(condition, b.Capture(then), b.Capture(otherwise))
	}
}

// Fork is IfElse for code that is already built.
func (b *Builder) Fork(condition *Value, then, otherwise Code) {
	if condition.Op == Not {
		condition, then, otherwise = condition.Args[0], otherwise, then
	}
	b.branching(Value{Op: If}, condition, []Code{then, otherwise})
}

// Switch builds a case for each value of an index, from 0 to n-1.
func (b *Builder) Switch(index *Value, n int, build func(i int)) {
	if index.IsConst() {
		build(int(index.Bits))
		return
	}
	cases := make([]Code, n)
	for i := range cases {
		cases[i] = b.Capture(func() { build(i) })
	}
	b.branching(Value{Op: Switch}, index, cases)
}

func (b *Builder) branching(v Value, by *Value, cases []Code) {
	ended, empty := true, true
	for _, code := range cases {
		v.Bodies, ended, empty = append(v.Bodies, code.List), ended && code.Ended, empty && len(code.List) == 0
	}
	if !empty {
		b.Emit(v, by)
	}
	b.code.Ended = b.code.Ended || ended
}

// Block builds code that a Branch to end leaves.
func (b *Builder) Block(build func(end *Value)) { b.labelled(Block, build) }

// Loop builds code that a Branch to again repeats.
func (b *Builder) Loop(build func(again *Value)) { b.labelled(Loop, build) }

func (b *Builder) labelled(op Op, build func(label *Value)) {
	if b.code.Ended {
		return
	}
	label := b.allocate()
	*label = Value{Op: op}
	code := b.Capture(func() { build(label) })
	if last := len(code.List) - 1; op == Block && last >= 0 && code.List[last].Target == label {
		code, label.branches = Code{List: code.List[:last]}, label.branches-1
	}
	if label.branches == 0 {
		b.Append(code)
		return
	}
	label.Bodies = [][]*Value{code.List}
	b.code.List = append(b.code.List, label)
	b.code.Ended = op == Loop && code.Ended
}

// Branch goes to a Block's end or a Loop's start.
func (b *Builder) Branch(to *Value) {
	if !b.code.Ended {
		to.branches++
		b.Emit(Value{Op: Branch, Target: to})
		b.code.Ended = true
	}
}

// BranchIf is Branch on a condition.
func (b *Builder) BranchIf(condition, to *Value) { b.If(condition, func() { b.Branch(to) }) }

// While repeats body for as long as condition gives true. body may leave by a Branch to end.
func (b *Builder) While(condition func() *Value, body func(end *Value)) {
	b.Block(func(end *Value) {
		b.Loop(func(again *Value) {
			b.BranchIf(b.Not(condition()), end)
			body(end)
			b.Branch(again)
		})
	})
}

// For runs body for from, from + step and so on, while that is less than to.
func (b *Builder) For(from, to *Value, step int, body func(i *Value)) {
	if from.IsConst() && to.Is(from.Number()+float64(step)) {
		body(from)
		return
	}
	b.If(b.Lt(from, to), func() {
		at := b.NewVar(from, Range{from.Range.Low, to.Range.High + float64(step), true})
		b.Loop(func(again *Value) {
			i := b.Narrow(b.Get(at), Range{from.Range.Low, to.Range.High - 1, true})
			body(i)
			next := b.Add(i, I(step))
			b.Set(at, next)
			b.BranchIf(b.Lt(next, to), again)
		})
	})
}
