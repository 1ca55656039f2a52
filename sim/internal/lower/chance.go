package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Every draw of a fight goes through this file. It comes from a stream, as package random
// defines them, or from the present path.

// What a stream is for. A unit's label adds one of these to UnitLabel, so a change to one
// unit, or to one of its stats, does not shift the draws of another.
const (
	FightLabel = iota
	ActionLabel
	NameLabel
	buildLabel
	startLabel
	firstRollLabel // and from here on, one for each stat
)

// UnitLabel takes 0 as the players' group, and counts waves from 1.
func UnitLabel(group, place int) uint64 { return uint64(group<<12+place+1) * unitLabels }

// unitLabels is odd, or the streams of two units would share their low bits.
const unitLabels = 1<<24 + 1

func bits(x uint64) *ir.Value { return ir.Constant(ir.Int, x) }

// A stream is where a generator's state lies: in the fight, in a record, or in a variable.
type stream struct {
	cell  *cell
	base  *ir.Value
	local *ir.Var
}

func (c *compiler) unitStream() *cell { return c.field("stream", ir.Bits) }

func (c *compiler) streamOf(u unit) stream {
	if u.isNobody() {
		return c.fightStream()
	}
	return stream{cell: c.unitStream(), base: u.at}
}

func (c *compiler) fightStream() stream {
	return stream{cell: c.scalar("fight stream", c.sampledState(), ir.Bits), base: ir.I(0)}
}

func (c *compiler) stateOf(from stream) *ir.Value {
	if from.local != nil {
		return c.Get(from.local)
	}
	return c.read(from.cell, from.base, nil)
}

func (c *compiler) setState(of stream, state *ir.Value) {
	if of.local != nil {
		c.Set(of.local, state)
	} else {
		c.write(of.cell, of.base, nil, state)
	}
}

// fightKey is random.Seed.Fight.
func (c *compiler) fightKey(index *ir.Value) *ir.Value {
	z := c.Add(c.register(regSeed), c.Mul(index, bits(random.FightStep)))
	z = c.Mul(c.Xor(z, c.Shr(z, 30)), bits(random.MixFirst))
	z = c.Mul(c.Xor(z, c.Shr(z, 27)), bits(random.MixSecond))
	return c.Xor(z, c.Shr(z, 31))
}

// firstState is that of the stream with a label and a purpose.
func (c *compiler) firstState(label *ir.Value, purpose int) *ir.Value {
	odd := c.Add(c.Mul(label, bits(random.LabelStep)), bits(uint64(purpose)*random.LabelStep+1))
	return c.stepped(c.Mul(c.get(c.key()), odd))
}

func (c *compiler) stepped(state *ir.Value) *ir.Value {
	return c.Add(c.Mul(state, bits(random.Multiplier)), ir.I(random.Increment))
}

func (c *compiler) seed(of stream, label *ir.Value, purpose int) {
	if !c.Variant.lists() {
		c.setState(of, c.firstState(label, purpose))
	}
}

// draw advances a stream, if advance holds, and returns two halves of 32 random bits.
func (c *compiler) draw(from stream, advance *ir.Value) (high, low *ir.Value) {
	state := c.stateOf(from)
	z := c.Mul(c.Xor(state, c.Shr(state, 32)), bits(random.MixFirst))
	c.setState(from, c.Select(advance, c.stepped(state), state))
	high = c.Shr(z, 32)
	return high, c.Shr(c.Shl(c.Xor(z, high), 32), 32)
}

// newStream is random.NewStream, for the host's own draws.
func (c *compiler) newStream(from stream) *ir.Value {
	if c.Variant.lists() {
		return ir.I(0)
	}
	high, low := c.draw(from, ir.B(true))
	return c.stepped(c.Or(c.Shl(high, 32), low))
}

// below draws a whole number from 0 to n-1. For 1, it draws nothing.
func (c *compiler) below(from stream, n *ir.Value) *ir.Value {
	result := ir.Range{High: max(n.Range.High-1, 0), Whole: true}
	switch {
	case n.Range.High <= 1:
		return ir.I(0)
	case c.Variant.lists():
		taken := c.take(n)
		c.weigh(c.Div(c.mass(), n))
		return c.Narrow(taken, result)
	}
	high, low := c.draw(from, c.Lt(ir.I(1), n))
	fine := c.Select(c.Lt(ir.I(random.MaxNarrow), n), c.Shr(c.Mul(low, n), 32), ir.I(0))
	return c.Narrow(c.Shr(c.Add(c.Mul(high, n), fine), 32), result)
}

// chance is true with a probability. It always draws, so that changing one shifts no other draw.
func (c *compiler) chance(from stream, p *ir.Value) *ir.Value {
	p = c.As(ir.Float, p)
	if c.Variant.lists() {
		sure := c.Le(ir.F(1), p)
		return c.Choose(c.Or(sure, c.Le(p, ir.F(0))), 0, func() *ir.Value { return sure }, func() *ir.Value {
			holds := c.Eq(c.take(ir.I(2)), ir.I(0))
			c.weigh(c.Mul(c.mass(), c.Select(holds, p, c.Sub(ir.F(1), p))))
			return holds
		})
	}
	high, _ := c.draw(from, ir.B(true))
	if p.IsConst() {
		return c.Lt(high, ir.I(int(math.Ceil(min(max(p.Number(), 0), 1)*0x1p32))))
	}
	return c.Lt(c.Mul(c.As(ir.Float, high), ir.F(0x1p-32)), p)
}

// byWeight draws an index by some Floats, which are not all 0.
func (c *compiler) byWeight(from stream, weights []*ir.Value) *ir.Value {
	return c.weighted(weights, func(sum *ir.Value) *ir.Value {
		high, _ := c.draw(from, ir.B(true))
		return c.Mul(c.Mul(c.As(ir.Float, high), ir.F(0x1p-32)), sum)
	})
}

// byCount is byWeight for Ints.
func (c *compiler) byCount(from stream, counts []*ir.Value) *ir.Value {
	return c.weighted(counts, func(sum *ir.Value) *ir.Value { return c.below(from, sum) })
}

// weighted finds the index whose share of the sum holds a point. A path is split once for each index instead.
func (c *compiler) weighted(weights []*ir.Value, point func(sum *ir.Value) *ir.Value) *ir.Value {
	last := len(weights) - 1
	from := slices.Clone(weights) // the sum of each and those after it
	for i := last - 1; i >= 0; i-- {
		from[i] = c.Add(weights[i], from[i+1])
	}
	if !c.Variant.lists() {
		x, index := point(from[0]), ir.I(0)
		for _, rest := range from[1:] {
			index = c.Add(index, c.Lt(x, rest))
		}
		return index
	}
	index := c.NewVar(ir.I(0), ir.Between(0, last))
	c.Block(func(found *ir.Value) {
		for i, weight := range weights[:last] {
			c.If(c.Lt(ir.I(0), weight), func() { c.BranchIf(c.chance(stream{}, c.Div(weight, from[i])), found) })
			c.Set(index, ir.I(i+1))
		}
	})
	return c.Get(index)
}

// A table is known by two words: the address of its entries, or 0, and their number. An entry is a
// random.Cell with its two values or, for paths, one value and its chance. Each also holds the chance of a hit,
// which spares a bounds check.
const (
	tableEntries = 0
	tableLength  = 4
	tableSize    = 8

	entryLast   = 0
	entryHits   = 4 // of 2^31
	entryLow    = 8
	entryHigh   = 16
	entryHit    = 0
	entryChance = entryHigh
	entrySize   = 24
)

type table struct{ entries, length *ir.Value }

func (c *compiler) tableAt(base *ir.Value, offset int) table {
	return table{
		c.Load(dataHalf, base, offset+tableEntries, addresses), c.Load(dataHalf, base, offset+tableLength, counts),
	}
}

// pick returns the entry of a table that 32 random bits select, and its value, which is a field within r.
func (c *compiler) pick(t table, bits *ir.Value, f *ir.Field, r ir.Range) (entry, value *ir.Value) {
	entry = c.Add(c.times(c.Shr(c.Mul(bits, t.length), 32), entrySize), t.entries)
	high := c.Lt(c.Load(dataHalf, entry, entryLast, dataHalf.Range()), bits)
	return entry, c.Select(high, c.Load(f, entry, entryHigh, r), c.Load(f, entry, entryLow, r))
}

// among returns a value of a table: that of the present path, or that of a stream's next draw.
func (c *compiler) among(t table, from stream, f *ir.Field, r ir.Range) *ir.Value {
	if !c.Variant.lists() {
		high, _ := c.draw(from, ir.B(true))
		_, value := c.pick(t, high, f, r)
		return value
	}
	entry := c.Add(t.entries, c.times(c.take(t.length), entrySize))
	c.weigh(c.Mul(c.mass(), c.Load(dataFloat, entry, entryChance, ir.Range{High: 2})))
	return c.Load(f, entry, entryLow, r)
}

func (c *compiler) mass() *ir.Value { return c.Load(sharedFloat, ir.I(0), int(regMass), ir.Anything) }

func (c *compiler) weigh(mass *ir.Value) { c.setFloats(regMass, mass) }

// mergeWidth is how many paths may fan out before a listed fight pauses, for those that are equal to merge.
const mergeWidth = 48

func (c *compiler) mayMerge() {
	if c.Variant == Listed {
		c.If(c.Le(ir.I(mergeWidth), c.register(regWidth)), func() { c.pause(Going) })
	}
}

// take returns the outcome, among n, that the present path takes, as random.Paths does.
func (c *compiler) take(n *ir.Value) *ir.Value {
	return c.call(routine{name: "take"}, nil, []*ir.Value{n}, func(_ []unit, x []*ir.Value) *ir.Value {
		n, taken := x[0], c.NewVar(ir.I(0), addresses)
		c.If(c.Lt(ir.I(1), n), func() {
			c.mayMerge()
			depth := c.registerIn(regDepth, ir.Between(0, random.MaxDepth))
			c.IfElse(c.Eq(depth, ir.I(random.MaxDepth)), func() { c.setRegister(regTooWide, ir.I(1)) }, func() {
				at, next := c.times(depth, 8), c.Add(depth, ir.I(1))
				c.If(c.Eq(depth, c.register(regLength)), func() {
					c.Store(sharedHalf, at, int(regDraws), ir.I(0))
					c.Store(sharedHalf, at, int(regDraws)+4, n)
					c.setRegister(regLength, next)
				})
				c.setRegister(regDepth, next)
				c.setRegister(regWidth, c.Min(c.Mul(c.register(regWidth), n), ir.I(random.MaxWidth)))
				c.Set(taken, c.Load(sharedHalf, at, int(regDraws), addresses))
			})
		})
		return c.Get(taken)
	})
}
