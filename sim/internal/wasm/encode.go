// Package wasm turns the IR into a WebAssembly module, shaped for wazero's compiler, and
// runs that as machine code. A fault of ours cannot reach outside the module's memory.
// It may depend on ir.
package wasm

import (
	"encoding/binary"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// The encodings are those of the WebAssembly 2.0 specification, chapter 5.
const (
	opUnreachable = 0x00
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opElse        = 0x05
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrTable     = 0x0e
	opCall        = 0x10
	opDrop        = 0x1a
	opSelect      = 0x1b
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLocalTee    = 0x22
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opLoadByte    = 0x2d
	opI32Const    = 0x41
	opI64Const    = 0x42
	opF64Const    = 0x44
	opI32Eqz      = 0x45
	opI64Sub      = 0x7d
	opF64Add      = 0xa0
	opWrap        = 0xa7
	opExtend      = 0xad
	opIntToFloat  = 0xb9
	opFloatBits   = 0xbd
	opBitsFloat   = 0xbf
	opVector      = 0xfd
	noResult      = 0x40
)

var (
	valueTypes = [...]byte{ir.Bool: 0x7f, ir.Int: 0x7e, ir.Float: 0x7c}
	intLoads   = [...]byte{1: 0x31, 2: 0x33, 4: 0x35, 8: 0x29} // by width
	intStores  = [...]byte{1: 0x3c, 2: 0x3d, 4: 0x3e, 8: 0x37}
	memoryCopy = []byte{0xfc, 10, 0, 0}

	operators = [...][4]byte{ // by the type of the arguments
		ir.Add: {ir.Int: 0x7c, ir.Float: 0xa0}, ir.Sub: {ir.Int: 0x7d, ir.Float: 0xa1},
		ir.Mul: {ir.Int: 0x7e, ir.Float: 0xa2}, ir.Div: {ir.Float: 0xa3},
		ir.And: {ir.Bool: 0x71, ir.Int: 0x83}, ir.Or: {ir.Bool: 0x72, ir.Int: 0x84},
		ir.Xor: {ir.Bool: 0x73, ir.Int: 0x85},
		ir.Shl: {ir.Int: 0x86}, ir.Shr: {ir.Int: 0x88}, ir.Sar: {ir.Int: 0x87},
		ir.Abs: {ir.Float: 0x99}, ir.Floor: {ir.Float: 0x9c}, ir.Sqrt: {ir.Float: 0x9f},
	}

	// Each test of Ints: as it is, negated, with its sides swapped, and both.
	intTests = map[ir.Op][4]byte{
		ir.Eq: {0x51, 0x52, 0x51, 0x52}, ir.Lt: {0x53, 0x59, 0x55, 0x57}, ir.Below: {0x54, 0x5a, 0x56, 0x58},
	}
)

const (
	floatLoad, floatStore                  = 0x2b, 0x39
	floatEqual, floatGreater, floatAtLeast = 0x61, 0x64, 0x66

	vectorConstant                                = 0x0c
	vectorSplat, vectorLane, vectorMin, vectorMax = 0x14, 0x21, 0xf6, 0xf7
)

const pageSize = 1 << 16

type code []byte

func (c *code) op(bytes ...byte) { *c = append(*c, bytes...) }
func (c *code) index(n int)      { *c = binary.AppendUvarint(*c, uint64(n)) }

func (c *code) with(op byte, n int) {
	c.op(op)
	c.index(n)
}

func (c *code) sized(bytes []byte) {
	c.index(len(bytes))
	c.op(bytes...)
}

func (c *code) section(id byte, entries int, body code) {
	var all code
	all.index(entries)
	c.op(id)
	c.sized(append(all, body...))
}

func (c *code) constant(t ir.Type, bits uint64) {
	switch t { //nolint:exhaustive // no constant is Void
	case ir.Float:
		*c = binary.LittleEndian.AppendUint64(append(*c, opF64Const), bits)
		return
	case ir.Bool:
		c.op(opI32Const)
	default:
		c.op(opI64Const)
	}
	n := int64(bits)
	for ; n < -64 || n > 63; n >>= 7 {
		c.op(byte(n) | 0x80)
	}
	c.op(byte(n) & 0x7f)
}

// An encoder numbers a module's functions and globals.
type encoder struct {
	funcs   map[*ir.Func]int // from 1: the host's comes first
	globals map[any]int      // variables, and floats by their bits
	inits   code
}

func (m *encoder) global(v *ir.Var) int { return m.define(v, v.Type, 0, 1) }

func (m *encoder) floatConstant(bits uint64) int { return m.define(bits, ir.Float, bits, 0) }

func (m *encoder) define(key any, t ir.Type, bits uint64, mutable byte) int {
	n, known := m.globals[key]
	if !known {
		n, m.globals[key] = len(m.globals), len(m.globals)
		m.inits.op(valueTypes[t], mutable)
		m.inits.constant(t, bits)
		m.inits.op(opEnd)
	}
	return n
}

// Encode returns a module that imports env.host, and exports run and its memory.
func Encode(module *ir.Module) []byte {
	m := &encoder{funcs: map[*ir.Func]int{}, globals: map[any]int{}}
	funcs := module.Funcs()
	for i, fn := range funcs {
		m.funcs[fn] = i + 1
	}
	var types, declared, bodies code
	types.op(0x60)
	types.sized(slices.Repeat([]byte{valueTypes[ir.Int]}, 1+ir.HostArgs))
	types.op(1, valueTypes[ir.Int])
	for i, fn := range funcs {
		types.with(0x60, len(fn.Params))
		for _, param := range fn.Params {
			types.op(valueTypes[param.Type])
		}
		if fn.Result == nil {
			types.op(0)
		} else {
			types.op(1, valueTypes[fn.Result.Type])
		}
		declared.index(i + 1)
		bodies.sized(m.function(fn))
	}
	var memory code
	memory.with(0, pages(module.Size))

	out := code("\x00asm\x01\x00\x00\x00")
	out.section(1, 1+len(funcs), types)
	out.section(2, 1, code("\x03env\x04host\x00\x00"))
	out.section(3, len(funcs), declared)
	out.section(5, 1, memory)
	out.section(6, len(m.globals), m.inits)
	out.section(7, 2, code("\x06memory\x02\x00\x03run\x00\x01"))
	out.section(10, len(funcs), bodies)
	return out
}

func pages(size int) int { return (size + pageSize - 1) / pageSize }
