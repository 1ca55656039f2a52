package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// sidedStride is the bytes between the two sides' values of a shared stat.
const sidedStride = 8

// sharedField is statField for a shared stat. A unit loads and stores it as it does its own.
func (c *compiler) sharedField(name string, stat int) *cell {
	return c.cell(cellKey{name: name, index: stat}, func() *cell {
		b := newBound()
		if c.Variant.probes() { // whose host writes it
			b = bound{Range: ir.Finite, floats: true}
		}
		return &cell{area: inState, declared: ir.Empty, bounds: []bound{b}, count: 2, stride: sidedStride, sided: true}
	})
}

// locate returns where a unit's field lies, and the parts of the cell that it may be in.
func (c *compiler) locate(u unit, f *cell) (base *ir.Value, parts []int) {
	if f.sided {
		return c.times(c.Not(c.isPlayer(u)), sidedStride), whole
	}
	return u.at, u.ids
}

// wholeSide stands for a side, where only its shared stats are read.
func (c *compiler) wholeSide(side combat.Side) unit { return c.member(side, ir.I(c.Records[side])) }

// rollShared gives the players, or the wave that is to spawn, their shared stats.
func (c *compiler) rollShared(side combat.Side) {
	for stat, def := range c.terms.Stats {
		if def.Shared {
			c.rollSharedStat(side, stat)
			c.startShared(side, stat)
		}
	}
}

func (c *compiler) rollSharedStat(side combat.Side, stat int) {
	def := c.terms.Stats[stat]
	c.charge(ir.I(1 + c.effort(def.Value, def.Start)))
	x := c.bounded(stat, c.value(c.selfless(), def.Value))
	c.store(c.wholeSide(side), c.spawnValue(stat), x)
	if def.Start == nil {
		c.store(c.wholeSide(side), c.stored(stat), x)
	}
}

func (c *compiler) startShared(side combat.Side, stat int) {
	if def := c.terms.Stats[stat]; def.Shared && def.Start != nil {
		c.store(c.wholeSide(side), c.stored(stat), c.bounded(stat, c.value(c.selfless(), def.Start)))
	}
}
