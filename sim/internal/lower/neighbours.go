package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

// A sampled fight on a board keeps, for each square and side, a word with the bit of the unit that stands there.
// A unit's neighbours are then nine words joined, and no scan of its enemies.

const (
	occupantSize = 16
	maxOccupants = 50 // of a side, so that each bit is a whole number that a float holds
)

var (
	occupantWord = &ir.Field{Name: "occupant", Type: ir.Int, Width: 8, Shared: true}
	occupantBits = ir.Between(0, 1<<maxOccupants-1)
)

func (c *compiler) keepsOccupants() bool {
	return c.terms.Grid && c.Unroll && !c.grows && max(c.rosters[0].atOnce, c.rosters[1].atOnce) <= maxOccupants
}

func (c *compiler) occupantBit() *cell { return c.field("occupant bit", occupantBits) }

func (c *compiler) occupantAt(x, y *ir.Value) *ir.Value {
	words := c.get(c.pointer(cellKey{name: "occupants"}, inData, func(b *Binding, _ *plan.Build) int {
		b.allocate(occupantSize * (b.Floor.Stride + 1)) // for a unit that never stood, which is in the border
		b.Occupants[0] = b.allocate(occupantSize * b.Floor.Stride * (b.Floor.Height + 2))
		b.Occupants[1] = b.Origin + len(b.Image)
		return b.Occupants[0]
	}))
	return c.Narrow(c.Add(words, c.times(c.Add(c.Mul(y, c.stride()), x), occupantSize)), addresses)
}

// occupy notes that a unit stands on its square, or no longer does.
func (c *compiler) occupy(u unit, stands bool) {
	if !c.keepsOccupants() {
		return
	}
	bit := ir.I(0)
	if stands {
		bit = c.load(u, c.occupantBit())
	}
	c.Store(occupantWord, c.Add(c.occupantAt(c.square(u)), c.times(c.Not(c.isPlayer(u)), 8)), 0, bit)
}

// occupyAll follows the host's placing of a wave.
func (c *compiler) occupyAll() {
	for i := 0; c.keepsOccupants() && i < len(sides); i++ {
		bit := c.NewVar(ir.I(1), ir.Bits)
		c.For(c.first(sides[i]), c.end(sides[i]), c.RecordSize, func(at *ir.Value) {
			u := c.member(sides[i], at)
			c.store(u, c.occupantBit(), c.Narrow(c.Get(bit), occupantBits))
			c.Set(bit, c.Shl(c.Get(bit), 1))
			c.If(c.stands(u), func() { c.occupy(u, true) })
		})
	}
}

// eachWithin is eachStanding for a visit that wants only those within reach of a unit. reach may be nil.
func (c *compiler) eachWithin(u unit, reach *ir.Value, side combat.Side, size int, visit func(unit, *ir.Value)) {
	c.If(c.mayBeNear(u, side, reach), func() {
		if reach == nil || reach.Range.High > 1 || !c.keepsOccupants() {
			c.eachStanding(side, size, visit)
			return
		}
		line := c.times(c.stride(), occupantSize)
		corner, near := c.Sub(c.Sub(c.occupantAt(c.square(u)), line), ir.I(occupantSize)), ir.I(0)
		for range 3 {
			for column := range 3 {
				near = c.Or(near, c.Load(occupantWord, corner, column*occupantSize+8*int(side), occupantBits))
			}
			corner = c.Add(corner, line)
		}
		left := c.NewVar(near, occupantBits)
		c.nesting++
		c.While(func() *ir.Value { return c.Ne(c.Get(left), ir.I(0)) }, func(*ir.Value) {
			rest := c.Narrow(c.And(c.Get(left), c.Add(c.Get(left), ir.I(-1))), occupantBits)
			lowest := c.As(ir.Float, c.Xor(c.Get(left), rest))
			place := c.Narrow(c.Sub(c.Shr(c.Bitcast(ir.Int, lowest), 52), ir.I(1023)), ir.Between(0, maxOccupants))
			visit(c.member(side, c.Add(c.first(side), c.times(place, c.RecordSize))), ir.B(true))
			c.Set(left, rest)
		})
		c.nesting--
	})
}
