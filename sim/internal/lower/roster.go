package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A side's records lie in listed order, from first to end: the players, or the present wave.

func (c *compiler) sideCell(name string, side combat.Side, r ir.Range) *cell {
	return c.declare(cellKey{name: name, index: int(side)}, inState, r)
}

func (c *compiler) firstCell(side combat.Side) *cell { return c.sideCell("first", side, addresses) }
func (c *compiler) endCell(side combat.Side) *cell   { return c.sideCell("end", side, addresses) }

func (c *compiler) sizeCell(side combat.Side) *cell {
	return c.sideCell("units", side, ir.Between(0, c.rosters[side].atOnce))
}

func (c *compiler) standing(side combat.Side) *cell {
	return c.sideCell("standing", side, ir.Between(0, c.rosters[side].atOnce))
}

func (c *compiler) waves() *ir.Value {
	of := func(p *plan.Plan) float64 { return float64(len(p.Waves)) }
	return c.setting(cellKey{name: "waves"}, ir.Between(1, rules.MaxWaves), of)
}

func (c *compiler) first(side combat.Side) *ir.Value {
	if side == combat.Players || c.rosters[side].fixed != nil || c.waves().Is(1) {
		return ir.I(c.Records[side])
	}
	return c.get(c.firstCell(side))
}

func (c *compiler) end(side combat.Side) *ir.Value {
	if r := c.rosters[side]; r.fixed != nil {
		return ir.I(c.Records[side] + r.atOnce*c.RecordSize)
	}
	return c.get(c.endCell(side))
}

// size counts a side's units, the fallen included.
func (c *compiler) size(side combat.Side) *ir.Value {
	if r := c.rosters[side]; r.fixed != nil {
		return ir.I(r.atOnce)
	}
	return c.get(c.sizeCell(side))
}

func (c *compiler) member(side combat.Side, at *ir.Value) unit {
	return unit{at, c.ofSides(only(side))}
}

// slots returns the units of a fixed side.
func (c *compiler) slots(side combat.Side) []unit {
	var units []unit
	for _, m := range c.rosters[side].fixed {
		for range m.count {
			units = append(units, unit{ir.I(c.Records[side] + len(units)*c.RecordSize), c.setOf(m.classes...)})
		}
	}
	return units
}

// unrolled reports whether a visit of a side, with a body of about that many nodes, is written out.
func (c *compiler) unrolled(side combat.Side, size int) bool {
	const maxUnits, maxNodes, maxNesting = 8, 160, 1
	r := c.rosters[side]
	return c.Unroll && r.fixed != nil &&
		(r.atOnce == 1 || r.atOnce <= maxUnits && r.atOnce*size <= maxNodes && c.nesting <= maxNesting)
}

// each visits a side's units in listed order, the fallen included, but none that joins meanwhile.
func (c *compiler) each(side combat.Side, size int, visit func(u unit)) {
	c.eachBetween(side, size, c.first(side), c.end(side), visit)
}

// eachEver is each, with the waves that are past.
func (c *compiler) eachEver(side combat.Side, size int, visit func(u unit)) {
	c.eachBetween(side, size, ir.I(c.Records[side]), c.end(side), visit)
}

func (c *compiler) eachBetween(side combat.Side, size int, first, end *ir.Value, visit func(u unit)) {
	unrolled := c.unrolled(side, size)
	c.nesting++
	if unrolled {
		for _, u := range c.slots(side) {
			visit(u)
		}
	} else {
		c.For(first, end, c.RecordSize, func(at *ir.Value) { visit(c.member(side, at)) })
	}
	c.nesting--
}

// eachStanding is each for a visit that changes nobody's state. It may leave out those that do not stand.
func (c *compiler) eachStanding(side combat.Side, size int, visit func(u unit, stands *ir.Value)) {
	if c.unrolled(side, size) {
		c.each(side, size, func(u unit) { visit(u, c.stands(u)) })
		return
	}
	c.nesting++
	c.For(ir.I(0), c.times(c.get(c.standing(side)), 4), 4, func(i *ir.Value) { visit(c.listedAt(side, i), ir.B(true)) })
	c.nesting--
}

// standingList holds the addresses of a side's standing units, in listed order, and then a 0.
func (c *compiler) standingList(side combat.Side) *cell {
	return c.array(cellKey{name: "standing list", index: int(side)}, inState, addresses, c.rosters[side].atOnce+1, 4)
}

func (c *compiler) listedAt(side combat.Side, bytes *ir.Value) unit {
	if !c.listed.has(side) {
		c.listed, c.changed = c.listed|only(side), true
	}
	return c.member(side, c.element(c.standingList(side), bytes))
}

// muster counts and lists a side's standing units anew.
func (c *compiler) muster(side combat.Side) {
	c.do(routine{name: "muster", index: int(side)}, nil, nil, func([]unit, []*ir.Value) {
		list, room := c.standingList(side), ir.Between(0, c.rosters[side].atOnce)
		n := c.NewVar(ir.I(0), room)
		c.each(side, 4, func(u unit) {
			c.setElement(list, c.times(c.Get(n), 4), u.at)
			c.Set(n, c.Narrow(c.Add(c.Get(n), c.stands(u)), room))
		})
		c.setElement(list, c.times(c.Get(n), 4), ir.I(0))
		c.set(c.standing(side), c.Get(n))
	})
}

// strikeOff takes a unit that no longer stands off its side's count and list. In a long list it is
// found by bisection, as the addresses ascend.
func (c *compiler) strikeOff(u unit) {
	side := u.side()
	c.felled |= only(side)
	count := c.get(c.standing(side))
	c.set(c.standing(side), c.Narrow(c.Sub(count, ir.I(1)), counts))
	switch list := c.standingList(side); {
	case !c.listed.has(side):
	case c.rosters[side].atOnce <= fewUnits:
		c.muster(side)
	default:
		low, left := c.NewVar(ir.I(0), count.Range), c.NewVar(count, count.Range)
		c.While(func() *ir.Value { return c.Lt(ir.I(1), c.Get(left)) }, func(*ir.Value) {
			half := c.Shr(c.Get(left), 1)
			middle := c.Add(c.Get(low), half)
			c.Set(low, c.Select(c.Lt(u.at, c.element(list, c.times(middle, 4))), c.Get(low), middle))
			c.Set(left, c.Sub(c.Get(left), half))
		})
		at := c.Add(c.times(c.Get(low), 4), ir.I(list.offset))
		c.Copy(at, c.Add(at, ir.I(4)), c.times(c.Sub(count, c.Get(low)), 4), &list.Field)
	}
}
