package lower

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (c *compiler) summoned() *cell { return c.counter(cellKey{name: "summoned"}, ir.Flag) }

// summons counts the units that a side has summoned in this fight.
func (c *compiler) summons(side combat.Side) *cell { return c.sideCell("summons", side, counts) }

var tooManySummons = because(fmt.Errorf(
	"this summon would give a side more than %d units, its fallen included; give the action uses or a when",
	rules.MaxSideUnits))

// summon adds a unit to the end of self's side, and runs its on_start. On a full board it leaves by full.
func (c *compiler) summon(s scope, st *rules.Statement, full *ir.Value) {
	if c.Variant.probes() { // whose two units are alone
		return
	}
	side, key := s.self.side(), st.Word
	reserve := func(p *plan.Plan) []*plan.Member {
		if m := p.Reserves[key][side]; m != nil {
			return []*plan.Member{m}
		}
		return nil
	}
	member := c.get(c.pointer(cellKey{"reserve", int(side), key}, inData, func(b *Binding, _ *plan.Build) int {
		return b.members(reserve(b.Plan))
	}))
	c.BranchIf(c.Not(c.hasRoom()), full)
	place, group := c.size(side), ir.I(0)
	c.failIf(c.Le(ir.I(rules.MaxSideUnits), place), s, &st.Pos, tooManySummons)
	c.takeSpare(side)
	if side == combat.Monsters {
		group = c.Add(c.presentWave(), ir.I(1))
	}
	u, draws := c.member(side, c.end(side)), c.over(cellKey{"summons", int(side), key}, unlistedBuilds, reserve, drawOf)
	c.spawn(u, c.drawAt(member, draws), c.unitLabel(group, place), ir.I(1), ir.I(1))
	c.store(u, c.summoned(), ir.I(1))
	c.store(u, c.awaitsFirstTurn(), ir.I(1))
	c.set(c.sizeCell(side), c.Narrow(c.Add(place, ir.I(1)), c.sizeCell(side).declared))
	c.set(c.endCell(side), c.Add(u.at, ir.I(c.RecordSize)))
	c.spend(c.Add(place, ir.I(spawnTicks)), s, &st.Pos)
	c.muster(side)
	c.felled |= only(side) // it may have come with no hp
	c.If(c.stands(u), func() { c.enter(u, s.self, s, &st.Pos) })
	c.tell(event{kind: combat.UnitSummoned, unit: u, other: s.self})
	c.arrive(u)
	c.If(c.stands(u), func() { c.fire(rules.OnStart, u, seen{}) })
	c.joinOrder(u)
}

// takeSpare stops a fight that has used the plan's room. The host then plays it again, with more.
func (c *compiler) takeSpare(side combat.Side) {
	spare := c.input(cellKey{name: "spare"}, counts, func(p *plan.Plan) float64 { return float64(p.Spare) })
	used := c.get(c.summons(side))
	c.If(c.Le(spare, used), func() { c.fail(c.newSite(Site{NoRoom: true}), c.nobody(), c.nobody()) })
	c.set(c.summons(side), c.Narrow(c.Add(used, ir.I(1)), counts))
}
