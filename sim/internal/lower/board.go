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
// and searches for routes. Steps and tests of range are here, on the bytes of a board.Layout.

var (
	coordinates = ir.Between(0, rules.MaxBoardSide+1)
	allSteps    = ir.Between(0, 2*ledStep-1)
)

// ledStep marks steps that hold the one square that a human chose.
const ledStep = 1 << 9

func (c *compiler) x() *cell { return c.field("x", coordinates) }
func (c *compiler) y() *cell { return c.field("y", coordinates) }

func (c *compiler) square(u unit) (x, y *ir.Value) { return c.load(u, c.x()), c.load(u, c.y()) }

// distance counts king's moves. Without a board it is 1, or 0 to the unit itself.
func (c *compiler) distance(u, t unit) *ir.Value {
	if !c.terms.Grid {
		return c.Not(c.same(u, t))
	}
	ux, uy := c.square(u)
	tx, ty := c.square(t)
	dx, dy := c.Sub(ux, tx), c.Sub(uy, ty)
	far := c.Max(c.Max(dx, c.Sub(tx, ux)), c.Max(dy, c.Sub(ty, uy)))
	return c.Narrow(far, coordinates)
}

func (c *compiler) isWithin(u, t unit, reach *ir.Value) *ir.Value {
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
	ticks := c.Host(HostDeploy, true, ir.Bits, c.randomBits(c.fightStream()), c.presentWave())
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
		ticks := c.Host(HostPlace, true, ir.Bits, c.randomBits(c.fightStream()), u.at, near.at)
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

// PackedSquare is the inverse of how the host is given a square.
func PackedSquare(packed uint64) board.Square {
	return board.Square{X: int(packed&0xffff) - 1, Y: int(packed>>16) - 1}
}

// route returns the steps that a move could take for a target. again says that the last search failed.
func (c *compiler) route(s scope, t unit, again *ir.Value) *ir.Value {
	packed := func(u unit) *ir.Value {
		x, y := c.square(u)
		return c.Or(x, c.Shl(y, 16))
	}
	function, goal := HostToward, packed(t)
	if s.piece.Action.Move == rules.Away {
		function = HostAway
	}
	return c.Choose(c.Or(c.same(s.self, t), c.Eq(goal, ir.I(0))), -1, func() *ir.Value { return ir.I(0) },
		func() *ir.Value {
			found := c.Host(function, false, ir.Between(0, 1<<50), packed(s.self), goal, again)
			c.spend(c.Add(c.Shr(found, 16), ir.I(hostTicks)), s, &s.piece.Action.Pos)
			return c.And(found, ir.I(ledStep-1))
		})
}

// move takes one of a move's equally good steps.
func (c *compiler) move(s scope, known *ir.Value) {
	u := s.self
	c.If(c.stands(u), func() {
		steps := c.Choose(c.Eq(known, ir.I(0)), -1,
			func() *ir.Value { return c.route(s, s.target, ir.I(0)) }, func() *ir.Value { return known })
		led, steps := c.Le(ir.I(ledStep), steps), c.And(steps, ir.I(ledStep-1))
		c.If(c.Ne(steps, ir.I(0)), func() {
			c.charge(ir.I(stepTicks))
			bit := c.drawStep(u, steps)
			x, y := c.square(u)
			row := c.Shr(c.Mul(bit, ir.I(11)), 5) // bit / 3
			toX := c.Narrow(c.Add(c.Sub(c.Add(x, bit), c.times(row, 3)), ir.I(-1)), coordinates)
			toY := c.Narrow(c.Add(c.Add(y, row), ir.I(-1)), coordinates)
			free := ir.B(true)
			if !led.Is(0) {
				free = c.Eq(c.Load(boardByte, c.cellAt(toX, toY), 0, boardByte.Range()), ir.I(int(board.Free)))
			}
			c.If(free, func() {
				c.vacate(u)
				c.put(toX, toY, c.Select(c.isPlayer(u), ir.I(int(board.Player)), ir.I(int(board.Monster))))
				c.store(u, c.x(), toX)
				c.store(u, c.y(), toY)
				c.occupy(u, true)
				toward := unit{c.Select(led, u.at, s.target.at), s.target.classes}
				c.tell(event{kind: combat.UnitMoved, unit: u, other: toward, index: s.blamed})
			})
		})
	})
}

// stepList holds, for each set of steps, their number and then each of them, in 4 bits apiece.
func stepList(b *Binding, _ *plan.Build) int {
	at := b.allocate(8 * ledStep)
	for steps := range ledStep {
		packed, count := uint64(0), uint64(0)
		for bit := range uint64(9) {
			if steps>>bit&1 != 0 {
				count++
				packed |= bit << (4 * count)
			}
		}
		b.put(at+8*steps, dataInt, packed|count)
	}
	return at
}

// drawStep returns the bit of one of some steps.
func (c *compiler) drawStep(u unit, steps *ir.Value) *ir.Value {
	lists := c.get(c.pointer(cellKey{name: "steps"}, inData, stepList))
	list := c.Load(dataInt, c.Add(lists, c.times(steps, 8)), 0, ir.Between(0, 1<<40))
	k := c.below(c.streamOf(u), c.And(list, ir.I(15)))
	return c.And(c.Binary(ir.Shr, list, c.times(c.Add(k, ir.I(1)), 4)), ir.I(15))
}
