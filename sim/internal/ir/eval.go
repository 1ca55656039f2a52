package ir

import (
	"encoding/binary"
	"math"
)

// Rounder puts a whole number within MaxInt in the low bits of their sum. A Convert to Int
// is defined by it, as that needs neither a branch nor a trap.
const Rounder = 0x1.8p52

// Eval is the meaning of each operation from Add to Select, on bits. from is the type of its
// first argument, and to that of its result.
func Eval(op Op, from, to Type, a, b, c uint64) uint64 {
	switch {
	case op == Select && a != 0:
		return b
	case op == Select:
		return c
	case op == Narrow || op == Bitcast:
		return a
	case from == Float:
		return evalFloat(op, math.Float64frombits(a), math.Float64frombits(b))
	case op == Convert:
		if to == Float {
			return math.Float64bits(float64(int64(a)))
		}
		return a
	default:
		return evalInt(op, a, b)
	}
}

func evalFloat(op Op, x, y float64) uint64 {
	switch op { //nolint:exhaustive // the others take no Float
	case Add:
		x += y
	case Sub:
		x -= y
	case Mul:
		x *= y
	case Div:
		x /= y
	case Min:
		if y < x {
			x = y
		}
	case Max:
		if x < y {
			x = y
		}
	case Abs:
		x = math.Abs(x)
	case Floor:
		x = math.Floor(x)
	case Sqrt:
		x = math.Sqrt(x)
	case Eq:
		return truth(x == y)
	case Lt:
		return truth(x < y)
	case Convert:
		return math.Float64bits(x+Rounder) - math.Float64bits(Rounder)
	default:
		panic("ir: no such operation on floats")
	}
	return math.Float64bits(x)
}

func evalInt(op Op, a, b uint64) uint64 {
	switch op { //nolint:exhaustive // the others take no Int
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Min:
		return uint64(min(int64(a), int64(b)))
	case Max:
		return uint64(max(int64(a), int64(b)))
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << (b & 63)
	case Shr:
		return a >> (b & 63)
	case Sar:
		return uint64(int64(a) >> (b & 63))
	case Eq:
		return truth(a == b)
	case Lt:
		return truth(int64(a) < int64(b))
	case Below:
		return truth(a < b)
	case Not:
		return a ^ 1
	default:
		panic("ir: no such operation on whole numbers")
	}
}

// Read returns the bits of the field at the start of memory.
func (f *Field) Read(memory []byte) uint64 {
	switch f.Width {
	case 1:
		return uint64(memory[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(memory))
	case 4:
		return uint64(binary.LittleEndian.Uint32(memory))
	default:
		return binary.LittleEndian.Uint64(memory)
	}
}

// Write is the inverse of Read.
func (f *Field) Write(memory []byte, bits uint64) {
	switch f.Width {
	case 1:
		memory[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(memory, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(memory, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(memory, bits)
	}
}

// Range is all that the field can hold.
func (f *Field) Range() Range {
	switch {
	case f.Type == Float:
		return Anything
	case f.Width == 8:
		return Bits
	default:
		return Between(0, 1<<(8*f.Width)-1)
	}
}

// Holds reports whether any value of a range is read back as it was written.
func (f *Field) Holds(r Range) bool { return f.Range().Holds(r) }
