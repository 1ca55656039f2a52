// Package ir is the intermediate representation of a compiled encounter: structured
// three-address code over one flat memory. It knows nothing of games.
//
// A [Value] is computed once, where it stands, and is used only by code that it dominates.
// What changes is held in a [Var] or in memory. Every value carries a [Range] that holds
// whenever it is computed, and the [Builder] folds whatever the ranges settle.
package ir

import "math"

// A Type is a machine type. Addresses are Ints.
type Type uint8

// The types. A statement is Void.
const (
	Void Type = iota
	Bool
	Int
	Float
)

// An Op says what a Value does, and so which of its fields count.
type Op uint8

// The operations. Those before Set have no effect.
const (
	Const Op = iota // Bits
	Param           // of the function
	Get             // Var
	Load            // Field, at Args[0] + Offset

	Add // as Int, these wrap around
	Sub
	Mul
	Div // Float only
	Min
	Max
	And // Int or Bool
	Or
	Xor
	Shl
	Shr // fills with zeros
	Sar // fills with the sign
	Eq
	Lt
	Below // Lt without signs
	Not
	Abs // Float only, as are the next two
	Floor
	Sqrt
	Convert // the same number in another Type. A Float must be whole, and within MaxInt
	Bitcast // the same bits in another Type
	Narrow  // the same value, with a Range that the code before it has ensured
	Select  // Args[1] if Args[0], else Args[2]

	Set    // Var = Args[0]
	Store  // Field, at Args[0] + Offset = Args[1]
	Copy   // to Args[0], from Args[1], Args[2] bytes, which may overlap and hold Fields
	Call   // Func
	Host   // the host's function with the number Offset, on HostArgs Ints
	Trap   // ends the call from the host
	Pause  // returns to the host, which may go on from here later; see opt.Resumable
	If     // Bodies[0] if Args[0], else Bodies[1]
	Switch // Bodies[Args[0]]
	Block  // a Branch to it leaves it
	Loop   // a Branch to it repeats it
	Branch // to Target
)

// HostArgs is how many arguments a Host call takes.
const HostArgs = 4

// A Value is an instruction, and what it computes.
type Value struct {
	Op      Op
	Type    Type
	Writes  bool // a Host call that may change shared fields
	Assumed bool // an If of Builder.Assume
	Args    []*Value
	Range   Range

	Bits   uint64
	Offset int
	Field  *Field
	Fields []*Field
	Var    *Var
	Func   *Func
	Target *Value
	Bodies [][]*Value

	branches int
	args     [3]*Value
}

// Pure reports whether the value can be left out if nothing uses it.
func (v *Value) Pure() bool { return v.Op < Set }

// A Field is a kind of place in memory. Two fields share no byte, unless one says so.
type Field struct {
	Name     string
	Type     Type // Int or Float
	Width    int  // in bytes. An Int of fewer than 8 has no sign
	Shared   bool // the host reads or writes it
	ReadOnly bool // nothing changes it during a call

	Overlaps *Field // a shared field that reads what this one writes
}

// A Var is a variable of one call of a function or, if it is Global, of the module.
type Var struct {
	Type   Type
	Range  Range
	Global bool
}

// A Func is a function. Its Result, unless nil, is computed by the end of its Body.
type Func struct {
	Name   string
	Params []*Value
	Body   []*Value
	Result *Value
}

// A Module is a program. The host calls its Entry, which takes and returns nothing.
type Module struct {
	Entry *Func

	// Size is the memory that it needs, apart from what only pointers reach.
	Size int
}

// Funcs lists the entry and then each function that it can reach.
func (m *Module) Funcs() []*Func {
	funcs, seen := []*Func{m.Entry}, map[*Func]bool{m.Entry: true}
	for i := 0; i < len(funcs); i++ { // the list grows
		Walk(funcs[i].Body, func(v *Value) {
			if v.Op == Call && !seen[v.Func] {
				seen[v.Func], funcs = true, append(funcs, v.Func)
			}
		})
	}
	return funcs
}

// Walk visits a list of instructions and those nested in them, in order.
func Walk(code []*Value, visit func(*Value)) {
	for _, v := range code {
		visit(v)
		for _, body := range v.Bodies {
			Walk(body, visit)
		}
	}
}

// Size counts a list of instructions and those nested in them.
func Size(code []*Value) int {
	size := 0
	Walk(code, func(*Value) { size++ })
	return size
}

// Constant returns the value of that type with those bits.
func Constant(t Type, bits uint64) *Value {
	switch {
	case t == Bool:
		return &flags[bits]
	case t == Int && bits+1 < uint64(len(smallInts)):
		return &smallInts[bits+1]
	default:
		return new(constant(t, bits))
	}
}

// Most constants are one of these, from -1 up.
var (
	flags     = [2]Value{constant(Bool, 0), constant(Bool, 1)}
	smallInts = func() (all [258]Value) {
		for i := range all {
			all[i] = constant(Int, uint64(i-1))
		}
		return all
	}()
)

func constant(t Type, bits uint64) Value {
	v := Value{Type: t, Bits: bits, Range: Bits}
	if x := v.Number(); t == Float || math.Abs(x) < exactInts {
		v.Range = Point(x)
	}
	return v
}

// I returns an Int constant.
func I(n int) *Value { return Constant(Int, uint64(n)) }

// F returns a Float constant.
func F(x float64) *Value { return Constant(Float, math.Float64bits(x)) }

// B returns a Bool constant.
func B(b bool) *Value { return Constant(Bool, truth(b)) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// IsConst reports whether the value is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether the value is the constant x.
func (v *Value) Is(x float64) bool { return v.Op == Const && v.Number() == x }

// Number is a constant's value.
func (v *Value) Number() float64 { return Decode(v.Type, v.Bits) }

// Decode returns the number that bits of a type stand for.
func Decode(t Type, bits uint64) float64 {
	if t == Float {
		return math.Float64frombits(bits)
	}
	return float64(int64(bits))
}

// Encode is the inverse of Decode.
func Encode(t Type, x float64) uint64 {
	if t == Float {
		return math.Float64bits(x)
	}
	return uint64(int64(x))
}

// A HostFunc answers a module's Host calls. It may not grow the memory.
type HostFunc func(function int, args [HostArgs]uint64) uint64

// An Instance is a module that is ready to run, with a memory of its own.
type Instance interface {
	// Memory returns the memory, grown to at least size. Earlier results are then stale.
	Memory(size int) ([]byte, error)

	// Run calls the entry. It returns an error if that traps.
	Run() error

	// Close frees the memory.
	Close()
}
