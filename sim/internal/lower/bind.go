package lower

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Fits reports whether the program can run a plan: it has its code and room, and all that it assumes is true.
func (p *Program) Fits(of *plan.Plan) bool {
	if !p.Covers(of) {
		return false
	}
	fits := true
	for i := 0; fits && p.Breadth != Canonical && i < len(p.cells); i++ {
		if f := p.cells[i]; f.assumed != nil {
			p.observe(f.source, of, func(part int, r ir.Range) { fits = fits && f.assumed[part].Holds(r) })
		}
	}
	return fits
}

// A Binding is a plan as a program's data.
type Binding struct {
	*Program
	Plan *plan.Plan

	// Image is the memory from Origin on.
	Image  []byte
	Origin int

	Templates int // a fresh record of each listed build, and then a Spare
	Spare     int
	Counts    int // a row for each kind, under Counted
	Board     int
	Floor     board.Layout
	Occupants [2]int // the start and end of what must be cleared with the board

	matrix, groupList int
	tables            map[tableKey]uint64
}

type tableKey struct {
	*plan.Outcome
	ir.Type
}

// Bind writes out a plan that fits. It may reuse the room of an earlier image.
func (p *Program) Bind(of *plan.Plan, room []byte) *Binding {
	b := &Binding{Program: p, Plan: of, Image: room[:0], Origin: p.Data, tables: map[tableKey]uint64{}}
	b.allocate(p.DataEnd - p.Data)
	b.Templates = b.allocate((len(of.Builds) + 1) * p.RecordSize)
	b.Spare = b.Templates + len(of.Builds)*p.RecordSize
	if p.Variant == Counted {
		b.Counts = b.allocate(len(of.Kinds) * p.CountsSize())
	}
	if of.Ground != nil {
		b.Floor = of.Ground.Bare.Layout
		if p.Variant.probes() { // a row, as long as any distance
			b.Floor = board.NewLayout(max(b.Floor.Width, b.Floor.Height, 2), 1)
		}
		b.Board = b.allocate(b.Floor.Size)
	}
	b.bindTables()
	for _, f := range p.cells {
		if f.area == inData && f.needed {
			b.bindInput(f)
		}
	}
	for _, build := range of.Builds {
		b.Fill(b.Image[b.Templates+build.ID*p.RecordSize-b.Origin:], build)
	}
	// A bounds check may look as far past an address as any record or row reaches.
	b.allocate(p.RecordSize + p.CountsSize() + 2*entrySize)
	return b
}

func (b *Binding) allocate(size int) int {
	at := b.Origin + len(b.Image)
	b.Image = append(b.Image, make([]byte, align(size))...)
	return at
}

func (b *Binding) put(at int, f *ir.Field, bits uint64) { f.Write(b.Image[at-b.Origin:], bits) }

func (b *Binding) word(at int) int { return int(dataHalf.Read(b.Image[at-b.Origin:])) }

// encode gives a cell a value within its range even where the plan has none, since code may read it in vain.
func (f *cell) encode(x float64, part int) uint64 {
	if r := f.assumed[part]; math.IsNaN(x) && !r.IsEmpty() {
		x = min(max(0, r.Low), r.High)
	} else if math.IsNaN(x) {
		x = 0
	}
	return ir.Encode(f.Type, x)
}

func (b *Binding) bindInput(f *cell) {
	if f.source.bound != nil {
		value := f.source.bound(b, nil)
		b.put(f.offset, &f.Field, uint64(value))
		return
	}
	values := f.source.ofPlan(b.Plan)
	for i := range f.count {
		x := none
		if i < len(values) {
			x = values[i]
		}
		b.put(f.offset+i*f.Width, &f.Field, f.encode(x, 0))
	}
}

// Fill writes a fresh record of a build.
func (b *Binding) Fill(record []byte, build *plan.Build) {
	clear(record[:b.RecordSize])
	class := b.classID[build.Kind.Class]
	for _, f := range b.cells {
		switch {
		case f.area != inRecord || !f.needed || f.source == nil:
		case f.source.bound != nil:
			f.Write(record[f.offset:], uint64(f.source.bound(b, build)))
		default:
			f.Write(record[f.offset:], f.encode(f.source.ofBuild(build), class))
		}
	}
}

// Members lists a plan's members in the order of their numbers.
func Members(p *plan.Plan) []*plan.Member {
	all := slices.Concat(p.Players, slices.Concat(p.Waves...))
	for _, unit := range p.Reached.Summoned {
		all = append(all, p.Reserves[unit.Key][0], p.Reserves[unit.Key][1])
	}
	return all
}

// groups writes the members of the players and of each wave, and returns a list of where each group begins.
func (b *Binding) groups(*plan.Build) int {
	if b.groupList != 0 {
		return b.groupList
	}
	groups := append([][]*plan.Member{b.Plan.Players}, b.Plan.Waves...)
	list, at := b.allocate(4*(len(groups)+1)), b.members(slices.Concat(groups...))
	for i, group := range append(groups, nil) {
		b.put(list+4*i, dataHalf, uint64(at))
		at += len(group) * memberSize
	}
	b.groupList = list
	return list
}

func (b *Binding) members(members []*plan.Member) int {
	if len(members) == 0 {
		return 0
	}
	first, number := b.allocate(len(members)*memberSize), slices.Index(Members(b.Plan), members[0])
	for i, m := range members {
		at := first + i*memberSize
		b.put(at+memberCount, dataHalf, uint64(m.Most))
		b.put(at+memberNumber, dataHalf, uint64(number+i))
		if len(m.Counts.Values) > 1 {
			b.put(at+memberCounts, dataInt, b.table(m.Counts, 1, math.Float64bits))
		}
		template := func(id float64) uint64 { return uint64(b.Templates + int(id)*b.RecordSize) }
		switch drawOf(m) {
		case oneBuild:
			b.put(at+memberBuilds, dataInt, template(m.Builds.Values[0]))
		case listedBuilds:
			b.put(at+memberBuilds, dataInt, b.table(m.Builds, 1, template))
		}
	}
	return first
}

// table writes out a table, and returns its two words as one.
func (b *Binding) table(t *random.Table, hit float64, encode func(float64) uint64) uint64 {
	length, order := len(t.Cells), binary.LittleEndian
	if b.Variant.lists() {
		length = len(t.Values)
	}
	at := b.allocate(length * entrySize)
	for i := range length {
		entry := b.Image[at-b.Origin+i*entrySize:]
		if b.Variant.lists() {
			order.PutUint64(entry[entryHit:], math.Float64bits(hit))
			order.PutUint64(entry[entryChance:], math.Float64bits(t.Chances[i]))
			order.PutUint64(entry[entryLow:], encode(t.Values[i]))
			continue
		}
		order.PutUint32(entry[entryLast:], t.Cells[i].Last)
		order.PutUint32(entry[entryHits:], uint32(math.Round(hit*(1<<31))))
		order.PutUint64(entry[entryLow:], encode(t.Values[t.Cells[i].Low]))
		order.PutUint64(entry[entryHigh:], encode(t.Values[t.Cells[i].High]))
	}
	return uint64(at)<<(8*tableEntries) | uint64(length)<<(8*tableLength)
}

// The matrix has a place 0 for the actions that have no table.

func (b *Binding) tableBuilds() int {
	if len(b.Plan.Tabled) == 0 {
		return 0
	}
	return len(b.Plan.Builds)
}

func (b *Binding) tablePlace(rank int) int {
	if t, tabled := b.Plan.Tabled[rank]; tabled {
		return tableSize * (1 + t.Place)
	}
	return 0
}

func (b *Binding) tableColumn(build *plan.Build) int {
	if build == nil || build.ID >= b.tableBuilds() {
		return 0
	}
	return tableSize * (1 + len(b.Plan.Tabled)) * (1 + build.ID)
}

func (b *Binding) tableRow(build *plan.Build) int {
	return b.matrix + b.tableColumn(build)*(1+b.tableBuilds())
}

// Untabled makes a unit attack and be attacked by the formulas, since its stats are no longer its build's.
func (b *Binding) Untabled(memory []byte, unit int) {
	b.TableRow.SetBits(memory, unit, uint64(b.tableRow(nil)))
	b.TableColumn.SetBits(memory, unit, 0)
}

func (b *Binding) bindTables() {
	side := 1 + b.tableBuilds()
	b.matrix = b.allocate(tableSize * (1 + len(b.Plan.Tabled)) * side * side)
	for _, attack := range b.Plan.Attacks {
		t, used := b.amountTypes[attack.Action]
		if !used {
			continue
		}
		key := tableKey{attack.Outcome, t}
		if b.tables[key] == 0 {
			b.tables[key] = b.table(attack.Amounts, attack.Hit, func(x float64) uint64 { return ir.Encode(t, x) })
		}
		b.put(b.tableRow(attack.Self)+b.tableColumn(attack.Target)+b.tablePlace(attack.Action), dataInt, b.tables[key])
	}
}
