package lower

import (
	"math"
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

// An area is a part of the memory.
type area uint8

const (
	inState  area = iota // the fight's own numbers and lists
	inRecord             // each unit's
	apart                // what does not bear on the rest of the fight
	inData               // what comes from the plan, and never changes
)

// A cell is a number or an array in memory. It takes room only once some code loads it.
type cell struct {
	ir.Field
	area          area
	count, stride int // of its elements
	offset        int
	needed        bool
	sided         bool // each side has one, which its units treat as their own
	monstersAt    int  // then, where the monsters' records begin

	declared ir.Range // unless empty, all that it can hold. Otherwise that is inferred
	bounds   []bound  // by class in a record; else just one
	assumed  []ir.Range
	source   *source
}

// A cellKey finds a cell from one round of lowering to the next.
type cellKey struct {
	name  string
	index int
	of    any // a piece, a word or a trait
}

// A source says how a cell is filled from a plan. It has one of its functions.
// Those that give numbers give none, or NaN, where the plan lacks the rule.
type source struct {
	ofPlan  func(*plan.Plan) []float64
	ofBuild func(*plan.Build) float64
	bound   func(*Binding, *plan.Build) int // an address or an index, of which nothing is assumed

	domain     ir.Range // all that it can be
	structural bool     // it picks code, and so is never widened
	mutable    bool     // a build gives only its first value

	// traitless, unless nil, says that in a plan ofBuild does not depend on the traits.
	traitless func(*plan.Plan) bool
}

var (
	addresses = ir.Between(0, math.MaxInt32)
	none      = math.NaN()
)

func always(*plan.Plan) bool { return true }

func (c *compiler) cell(key cellKey, create func() *cell) *cell {
	f := c.cellByKey[key]
	if f == nil {
		f = create()
		f.Name, f.count, f.ReadOnly = key.name, max(f.count, 1), f.area == inData
		c.cellByKey[key], c.cells, c.changed = f, append(c.cells, f), true
		c.retype(f)
	}
	return f
}

// declare makes a cell of whole numbers within a range, or of Floats if that is not whole.
func (c *compiler) declare(key cellKey, in area, r ir.Range) *cell {
	return c.cell(key, func() *cell { return &cell{area: in, declared: r} })
}

// array is declare for several, that lie stride bytes apart.
func (c *compiler) array(key cellKey, in area, r ir.Range, count, stride int) *cell {
	return c.cell(key, func() *cell { return &cell{area: in, declared: r, count: count, stride: stride} })
}

// pointer makes a cell that a Binding fills: in a record, from the unit's build.
func (c *compiler) pointer(key cellKey, in area, bound func(*Binding, *plan.Build) int) *cell {
	return c.cell(key, func() *cell { return &cell{area: in, declared: addresses, source: &source{bound: bound}} })
}

// counter makes a field of whole numbers that begins at 0. Where the host sets units up, it may be anything in domain.
func (c *compiler) counter(key cellKey, domain ir.Range) *cell {
	return c.cell(key, func() *cell {
		first := ir.Point(0)
		if c.Variant.probes() {
			first = domain
		}
		f := &cell{area: inRecord, declared: ir.Empty, bounds: make([]bound, len(c.classes))}
		for i := range f.bounds {
			f.bounds[i].Range = first
		}
		return f
	})
}

// column makes a field that a unit gets from its build.
func (c *compiler) column(key cellKey, from source) *cell {
	return c.cell(key, func() *cell { return c.filled(inRecord, len(c.classes), &from) })
}

// flag is the column of a test.
func (c *compiler) flag(u unit, key cellKey, test func(*plan.Build) bool) *ir.Value {
	of := func(b *plan.Build) float64 { return truth(test(b)) }
	return c.As(ir.Bool, c.load(u, c.column(key, source{ofBuild: of, domain: ir.Flag, structural: true})))
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// inputs makes an array of count numbers of the plan's.
func (c *compiler) inputs(key cellKey, count int, from source) *cell {
	return c.cell(key, func() *cell {
		f := c.filled(inData, 1, &from)
		f.count = count
		return f
	})
}

// input is one number of the plan's.
func (c *compiler) input(key cellKey, domain ir.Range, of func(*plan.Plan) float64) *ir.Value {
	return c.get(c.inputs(key, 1, source{ofPlan: one(of), domain: domain}))
}

// setting is input for a whole number that picks code.
func (c *compiler) setting(key cellKey, domain ir.Range, of func(*plan.Plan) float64) *ir.Value {
	return c.get(c.inputs(key, 1, source{ofPlan: one(of), domain: domain, structural: true}))
}

// holds is setting for a test.
func (c *compiler) holds(name string, test func(*plan.Plan) bool) *ir.Value {
	return c.As(ir.Bool, c.setting(cellKey{name: name}, ir.Flag, func(p *plan.Plan) float64 { return truth(test(p)) }))
}

// rangeOf is the range that is assumed for some numbers that a Binding writes elsewhere.
func (c *compiler) rangeOf(key cellKey, from source) ir.Range {
	return c.inputs(key, 1, from).assumed[0]
}

func one(of func(*plan.Plan) float64) func(*plan.Plan) []float64 {
	return func(p *plan.Plan) []float64 { return []float64{of(p)} }
}

// filled makes a cell whose first ranges are assumed from the shape's plans.
func (c *compiler) filled(in area, parts int, from *source) *cell {
	f := &cell{area: in, declared: ir.Empty, source: from}
	seen := make([][]ir.Range, parts)
	for i := range seen {
		seen[i] = make([]ir.Range, len(c.Plans))
		for j := range seen[i] {
			seen[i][j] = ir.Empty
		}
	}
	for j, p := range c.Plans {
		c.observe(from, p, func(part int, r ir.Range) { seen[part][j] = seen[part][j].Union(r) })
	}
	for _, ranges := range seen {
		r := c.assume(ranges, from)
		f.assumed, f.bounds = append(f.assumed, r), append(f.bounds, bound{Range: r, floats: !from.domain.Whole})
	}
	return f
}

// observe visits the numbers that a plan has for a source, each with its class.
func (s *Shape) observe(from *source, p *plan.Plan, visit func(part int, r ir.Range)) {
	note := func(part int, x float64) {
		if !math.IsNaN(x) {
			visit(part, ir.Point(x))
		}
	}
	if from.ofPlan != nil {
		for _, x := range from.ofPlan(p) {
			note(0, x)
		}
		return
	}
	for _, k := range p.Kinds {
		class := s.classID[k.Class]
		for _, b := range k.Builds {
			note(class, from.ofBuild(b))
		}
		switch {
		case k.Listed != nil:
		case from.traitless != nil && from.traitless(p):
			note(class, from.ofBuild(k.Sample))
		default:
			visit(class, from.domain)
		}
	}
}

// retype gives a cell the narrowest type that holds its range.
func (c *compiler) retype(f *cell) {
	all := bound{Range: f.declared, floats: !f.declared.Whole}
	for _, b := range f.bounds {
		all.Range, all.floats = all.Union(b.Range), all.floats || b.floats
	}
	f.Type, f.Width = c.typeOf(&all), 8
	for width := 4; f.Type == ir.Int && width > 0 && all.Low >= 0 && all.High < float64(int(1)<<(8*width)); width /= 2 {
		f.Width = width
	}
}

func (c *compiler) need(f *cell) *cell {
	if !f.needed {
		f.needed, c.changed = true, true
	}
	return f
}

// share lets the host read and write a cell.
func (c *compiler) share(f *cell) *cell {
	f.Shared = true
	return c.need(f)
}

// rangeFor is what a cell can hold for some of its parts.
func (f *cell) rangeFor(parts []int) ir.Range {
	r := f.declared
	for i := 0; f.bounds != nil && i < len(parts); i++ {
		r = r.Union(f.bounds[parts[i]].Range)
	}
	if r.IsEmpty() {
		return ir.Point(0)
	}
	return r
}

var whole = []int{0}

func (c *compiler) read(f *cell, base *ir.Value, parts []int) *ir.Value {
	r := f.rangeFor(parts)
	if !r.IsPoint() {
		c.need(f)
	}
	return c.Load(&f.Field, base, f.offset, r)
}

func (c *compiler) write(f *cell, base *ir.Value, parts []int, x *ir.Value) {
	for i := 0; f.bounds != nil && i < len(parts); i++ {
		if b := &f.bounds[parts[i]]; !b.Holds(x.Range) || x.Type == ir.Float && !b.floats {
			c.hold(b, x)
			c.retype(f)
		}
	}
	if f.needed {
		c.Store(&f.Field, base, f.offset, x)
	}
}

// load reads a unit's field, and store writes it.
func (c *compiler) load(u unit, f *cell) *ir.Value {
	base, parts := c.locate(u, f)
	return c.read(f, base, parts)
}

func (c *compiler) store(u unit, f *cell, x *ir.Value) {
	base, parts := c.locate(u, f)
	c.write(f, base, parts, x)
}

// get reads one of the fight's numbers, and set writes it.
func (c *compiler) get(f *cell) *ir.Value    { return c.read(f, ir.I(0), whole) }
func (c *compiler) set(f *cell, x *ir.Value) { c.write(f, ir.I(0), whole, x) }

// element reads an array so many bytes from its start, and setElement writes it.
func (c *compiler) element(f *cell, bytes *ir.Value) *ir.Value { return c.read(f, bytes, whole) }
func (c *compiler) setElement(f *cell, bytes, x *ir.Value)     { c.write(f, bytes, whole, x) }

// indexed reads an input by its index.
func (c *compiler) indexed(f *cell, index *ir.Value) *ir.Value {
	return c.element(f, c.times(index, f.Width))
}

// times multiplies by a constant, with a shift where it can.
func (c *compiler) times(x *ir.Value, n int) *ir.Value { return c.Mul(c.As(ir.Int, x), ir.I(n)) }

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
	c.Layout.Measures = c.Results + Batch*resultSize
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
