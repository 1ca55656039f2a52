package lower

import (
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// Batch is the most fights of one call.
const Batch = 256

// A Layout says where things lie in a program's memory. In order:
//
//	the Registers
//	the fight's numbers and lists     \
//	a record for each unit             | the state: a copy of it is a snapshot
//	the stack, up to Registers.Top    /
//	counted work and results
//	the plan's numbers, and then its tables, templates and board, which a Binding places
//
// The state holds addresses but no Go pointer, and they are the same in every instance.
type Layout struct {
	State, StateEnd int
	Records         [2]int // where each side's begin. Each wave's follow the last one's
	RecordSize      int
	Stack, StackEnd int
	Results         int
	Works           int // of each of those fights
	Measures        int // and a Float for each of its measures
	Data, DataEnd   int

	// FloatWords marks each 8 bytes of the fight's numbers, and of a record, that are a Float.
	FloatWords [2][]bool

	View
}

// A Place is a cell that the host reads or writes. The zero Place is one that the program does not have.
type Place struct{ cell *cell }

// Exists reports whether the program has the place.
func (p Place) Exists() bool { return p.cell != nil }

func (p Place) address(base int) int {
	if p.cell.sided {
		base = sidedStride * int(truth(base >= p.cell.monstersAt))
	}
	return base + p.cell.offset
}

// Bits reads the place, in the record at base or else from 0. One that does not exist reads as 0.
func (p Place) Bits(memory []byte, base int) uint64 {
	if p.cell == nil {
		return 0
	}
	return p.cell.Read(memory[p.address(base):])
}

// SetBits writes it.
func (p Place) SetBits(memory []byte, base int, bits uint64) {
	if p.cell != nil {
		p.cell.Write(memory[p.address(base):], bits)
	}
}

// Int is Bits for a whole number.
func (p Place) Int(memory []byte, base int) int { return int(p.Bits(memory, base)) }

// Get is Bits for a number of either type.
func (p Place) Get(memory []byte, base int) float64 {
	if p.cell == nil {
		return 0
	}
	return ir.Decode(p.cell.Type, p.Bits(memory, base)) + 0
}

// Set is the inverse of Get.
func (p Place) Set(memory []byte, base int, x float64) {
	if p.cell != nil {
		p.SetBits(memory, base, ir.Encode(p.cell.Type, x))
	}
}

func align(n int) int { return (n + 7) &^ 7 }

// layOut gives each needed cell its offset.
func (c *compiler) layOut() {
	at := align(int(unsafe.Sizeof(Registers{})))
	c.State = at
	c.StateEnd = c.place(inState, at)
	c.RecordSize = max(c.place(inRecord, 0), 8)
	c.Records[combat.Players] = c.StateEnd
	c.Records[combat.Monsters] = c.StateEnd + c.RecordSize*c.rosters[combat.Players].inAll
	c.Stack = c.Records[combat.Monsters] + c.RecordSize*c.rosters[combat.Monsters].inAll
	c.StackEnd = c.Stack + c.stackSize
	c.Results = c.place(apart, c.StackEnd)
	c.Works = c.Results + Batch*int(unsafe.Sizeof(combat.Result{}))
	c.Layout.Measures = c.Works + Batch*8
	c.Data = c.Layout.Measures + Batch*8*len(c.terms.Measures)
	c.DataEnd = c.place(inData, c.Data)

	c.FloatWords = [2][]bool{make([]bool, (c.StateEnd-c.State)/8), make([]bool, c.RecordSize/8)}
	for _, f := range c.cells {
		f.monstersAt = c.Records[combat.Monsters]
		for i := 0; f.needed && f.Type == ir.Float && f.area <= inRecord && i < f.count; i++ {
			c.FloatWords[f.area][(f.offset-[...]int{inState: c.State, inRecord: 0}[f.area])/8+i] = true
		}
	}
}

// place lays out the cells of an area from an address on, the widest first, and returns their end.
func (c *compiler) place(in area, at int) int {
	step := func(f *cell) int { return max(f.stride, f.Width) }
	cells := slices.DeleteFunc(slices.Clone(c.cells), func(f *cell) bool { return f.area != in || !f.needed })
	slices.SortStableFunc(cells, func(a, b *cell) int { return step(b) - step(a) })
	for _, f := range cells {
		f.offset, at = at, at+f.count*step(f)
	}
	return align(at)
}

// maxStack bounds the lists of targets of uses within uses.
const maxStack = 32 << 20

// reserveStack makes room for every list of targets at once. With recursion, each unit may hold them all.
func (c *compiler) reserveStack() {
	const frames = 1 << 10 // of a paused program, for each level of recursion
	size := c.stack + c.listSize(1)
	if c.pauses() {
		size += frames * (1 + len(c.bodies))
	}
	if c.recursive {
		size *= c.rosters[combat.Players].atOnce + c.rosters[combat.Monsters].atOnce
	}
	size = min(size, maxStack) + c.listSize(c.maxRanks())
	if size > c.stackSize {
		c.stackSize, c.changed = align(size), true
	}
}

// Bytes returns the memory from an array's start on.
func (p Place) Bytes(memory []byte) []byte { return memory[p.cell.offset:] }
