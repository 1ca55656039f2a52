package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A unit's column and row count the board's border, so 0, 0 is board.Nowhere. The host places units
// and searches for routes. Tests of range are here, on the bytes of a board.Layout.

var coordinates = ir.Between(0, rules.MaxBoardSide+1)

func (c *compiler) x() *cell { return c.field("x", coordinates) }
func (c *compiler) y() *cell { return c.field("y", coordinates) }

func (c *compiler) square(u unit) (x, y *ir.Value) { return c.load(u, c.x()), c.load(u, c.y()) }

// coordinate is a unit's x or y.
func (c *compiler) coordinate(u unit, axis int) *ir.Value {
	if !c.terms.Grid {
		return ir.I(0)
	}
	return c.load(u, [...]*cell{c.x(), c.y()}[axis])
}

// distance counts steps on an empty board. Without a board it is 1, or 0 to the unit itself.
func (c *compiler) distance(u, t unit) *ir.Value {
	if !c.terms.Grid {
		return c.Not(c.same(u, t))
	}
	ux, uy := c.square(u)
	tx, ty := c.square(t)
	return c.apart(ux, uy, tx, ty)
}

// apart is board.Distance.
func (c *compiler) apart(ux, uy, tx, ty *ir.Value) *ir.Value {
	dx, dy := c.Max(c.Sub(ux, tx), c.Sub(tx, ux)), c.Max(c.Sub(uy, ty), c.Sub(ty, uy))
	if c.terms.Orthogonal {
		return c.Add(c.Narrow(dx, coordinates), c.Narrow(dy, coordinates))
	}
	return c.Narrow(c.Max(dx, dy), coordinates)
}

func (c *compiler) isWithin(u, t unit, reach *ir.Value) *ir.Value {
	if c.terms.Orthogonal {
		return c.Le(c.distance(u, t), reach)
	}
	ux, uy := c.square(u)
	tx, ty := c.square(t)
	span := c.Add(c.Shl(reach, 1), ir.I(1))
	return c.And(c.Below(c.Sub(tx, c.Sub(ux, reach)), span), c.Below(c.Sub(ty, c.Sub(uy, reach)), span))
}

// boardPart is a number of the board's layout, or, with address, where that part of it lies.
func (c *compiler) boardPart(name string, address bool, part func(board.Layout) int) *ir.Value {
	return c.get(c.pointer(cellKey{name: name}, inData, func(b *Binding, _ *plan.Build) int {
		if address {
			return b.Board + part(b.Floor)
		}
		return part(b.Floor)
	}))
}

func (c *compiler) stride() *ir.Value {
	return c.boardPart("stride", false, func(l board.Layout) int { return l.Stride })
}

func (c *compiler) cellAt(x, y *ir.Value) *ir.Value {
	cells := c.boardPart("cells", true, func(l board.Layout) int { return l.Cells })
	return c.Narrow(c.Add(c.Add(cells, c.Mul(y, c.stride())), x), addresses)
}

var (
	boardByte = &ir.Field{Name: "board", Type: ir.Int, Width: 1, Shared: true, Overlaps: boardRow}
	boardRow  = &ir.Field{Name: "board row", Type: ir.Int, Width: 4, Shared: true}
)

// mayBeNear is false if no standing unit of a side is within reach of a unit. It looks only where reach, which
// may be nil, is at most 1.
func (c *compiler) mayBeNear(u unit, side combat.Side, reach *ir.Value) *ir.Value {
	if !c.terms.Grid || reach == nil {
		return ir.B(true)
	}
	x, y := c.square(u)
	corner, around := c.Sub(c.Sub(c.cellAt(x, y), c.stride()), ir.I(1)), ir.I(0)
	for range 3 {
		around, corner = c.Or(around, c.Load(boardRow, corner, 0, boardRow.Range())), c.Add(corner, c.stride())
	}
	return c.Or(c.Lt(ir.I(1), reach), c.Ne(c.And(around, ir.I(int(cellOf(side))*0x010101)), ir.I(0)))
}

func cellOf(side combat.Side) board.Cell { return [...]board.Cell{board.Player, board.Monster}[side] }

// put is board.Put.
func (c *compiler) put(x, y, cell *ir.Value) {
	c.Store(boardByte, c.cellAt(x, y), 0, cell)
	flip := func(lines, length, line, bit *ir.Value) {
		at := c.Add(c.Add(lines, c.Mul(line, length)), c.Shr(bit, 3))
		mask := c.Binary(ir.Shl, ir.I(1), c.And(bit, ir.I(7)))
		c.Store(boardByte, at, 0, c.Xor(c.Load(boardByte, at, 0, boardByte.Range()), mask))
	}
	flip(c.boardPart("rows", true, func(l board.Layout) int { return l.Rows }),
		c.boardPart("row bytes", false, func(l board.Layout) int { return l.RowBytes }), y, x)
	flip(c.boardPart("columns", true, func(l board.Layout) int { return l.Columns }),
		c.boardPart("column bytes", false, func(l board.Layout) int { return l.ColumnBytes }), x, y)
}

// vacate frees a unit's square. It keeps its coordinates, to rise there.
func (c *compiler) vacate(u unit) {
	if c.terms.Grid {
		x, y := c.square(u)
		c.put(x, y, ir.I(int(board.Free)))
		c.occupy(u, false)
	}
}

// deploy has the host place the wave that has spawned and, with the first, the players and the obstacles.
func (c *compiler) deploy() {
	if !c.terms.Grid {
		return
	}
	ticks := c.Host(HostDeploy, true, ir.Bits, c.newStream(c.fightStream()), c.presentWave())
	c.If(c.Lt(ticks, ir.I(0)), func() {
		where := func(p *plan.Plan, _ *plan.Build, _ float64) diag.Pos { return p.Encounter.Fight.Board.Pos }
		c.fail(c.newSite(Site{Where: where}), c.nobody(), c.nobody())
	})
	c.charge(ticks)
	c.occupyAll()
}

// enter has the host place a unit that has risen, or one that has been summoned near another.
func (c *compiler) enter(u, near unit, s scope, pos *diag.Pos) {
	if c.terms.Grid {
		ticks := c.Host(HostPlace, true, ir.Bits, c.newStream(c.fightStream()), u.at, near.at)
		c.If(c.Lt(ticks, ir.I(0)), func() { c.fail(c.site(s, pos, nil), u, c.nobody()) })
		c.charge(ticks)
		c.occupy(u, true)
	}
}

// hasRoom tests for a free square.
func (c *compiler) hasRoom() *ir.Value {
	if !c.terms.Grid {
		return ir.B(true)
	}
	return c.Ne(c.Host(HostRoom, false, counts), ir.I(0))
}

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
