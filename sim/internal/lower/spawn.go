package lower

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A member lies in memory as these words. A template is a fresh record of a build.
const (
	memberCount  = 0
	memberNumber = 4
	memberCounts = 8  // a table, where the count is rolled
	memberBuilds = 16 // a table of templates. With one build it is that template, and of length 0
	memberSize   = 24
)

// A draw says where a member's builds come from. If they are not listed, the host draws them by its number.
type draw struct {
	ways   ir.Range
	builds table
	number *ir.Value
}

func (c *compiler) drawAt(member *ir.Value, ways ir.Range) draw {
	return draw{ways, c.tableAt(member, memberBuilds), c.Load(dataHalf, member, memberNumber, addresses)}
}

// fixedDraw is drawAt for a member that every plan has, whose words then need no bounds check.
func (c *compiler) fixedDraw(side combat.Side, i int, ways ir.Range) draw {
	word := func(offset int) *ir.Value {
		return c.get(c.pointer(cellKey{"member", i*memberSize + offset, side}, inData,
			func(b *Binding, _ *plan.Build) int {
				return b.word(b.word(b.groups(nil)+4*int(side)) + i*memberSize + offset)
			}))
	}
	builds := table{word(memberBuilds + tableEntries), c.Narrow(word(memberBuilds+tableLength), counts)}
	return draw{ways, builds, word(memberNumber)}
}

// How a member's builds are drawn.
const (
	oneBuild = iota
	listedBuilds
	unlistedBuilds
)

func drawOf(m *plan.Member) float64 {
	switch {
	case m.Builds == nil:
		return unlistedBuilds
	case len(m.Builds.Values) > 1:
		return listedBuilds
	default:
		return oneBuild
	}
}

// over is the range that is assumed for a fact about some of a plan's members.
func (c *compiler) over(
	key cellKey, high int, members func(*plan.Plan) []*plan.Member, of func(*plan.Member) float64,
) ir.Range {
	return c.rangeOf(key, source{domain: ir.Between(0, high), structural: true,
		ofPlan: func(p *plan.Plan) (all []float64) {
			for _, m := range members(p) {
				all = append(all, of(m))
			}
			return all
		}})
}

func (c *compiler) spawned() *cell { return c.scalar("spawned", inState, counts) }

// spawnSide spawns the players, or the present wave.
func (c *compiler) spawnSide(side combat.Side) {
	group, first := ir.I(0), ir.I(c.Records[side])
	if side == combat.Monsters {
		group = c.Add(c.presentWave(), ir.I(1))
		if !group.Is(1) {
			first = c.Select(c.Eq(group, ir.I(1)), first, c.end(side))
		}
	}
	c.set(c.firstCell(side), first)
	size := ir.I(c.rosters[side].atOnce)
	if c.rosters[side].fixed != nil {
		c.spawnFixed(side, group)
	} else {
		size = c.spawnAny(side, first, group)
	}
	c.set(c.sizeCell(side), size)
	c.set(c.endCell(side), c.Add(first, c.times(size, c.RecordSize)))
	c.charge(c.times(size, spawnTicks))
	c.muster(side)
}

func (c *compiler) spawnFixed(side combat.Side, group *ir.Value) {
	place := 0
	for i, m := range c.rosters[side].fixed {
		just := func(p *plan.Plan) []*plan.Member { return p.Sides()[side][i : i+1] }
		draws := c.over(cellKey{"draws", i, side}, unlistedBuilds, just, drawOf)
		spawn := func(n *ir.Value) {
			at := c.Add(n, ir.I(place))
			u := unit{c.Add(c.times(at, c.RecordSize), ir.I(c.Records[side])), c.setOf(m.classes...)}
			c.spawn(u, c.fixedDraw(side, i, draws), c.unitLabel(group, at), c.Sub(ir.I(m.count), n), ir.I(m.count))
		}
		if c.unrolled(side, 1) {
			for n := range m.count {
				spawn(ir.I(n))
			}
		} else {
			c.For(ir.I(0), ir.I(m.count), 1, spawn)
		}
		place += m.count
	}
}

// spawnAny spawns the members of a group, and returns the number of units.
func (c *compiler) spawnAny(side combat.Side, first, group *ir.Value) *ir.Value {
	all := func(p *plan.Plan) []*plan.Member { return p.Sides()[side] }
	draws := c.over(cellKey{"draws", -1, side}, unlistedBuilds, all, drawOf)
	rolled := c.over(cellKey{"rolled counts", 0, side}, 1, all, func(m *plan.Member) float64 {
		return truth(len(m.Counts.Values) > 1)
	})
	room := ir.Between(0, c.rosters[side].atOnce)
	size := c.NewVar(ir.I(0), room)
	// The members of each group end where those of the next begin.
	groups := c.Add(c.get(c.pointer(cellKey{name: "groups"}, inData, (*Binding).groups)), c.times(group, 4))
	c.For(c.Load(dataHalf, groups, 0, addresses), c.Load(dataHalf, groups, 4, addresses), memberSize,
		func(member *ir.Value) {
			count := c.Load(dataHalf, member, memberCount, ir.Between(0, rules.MaxSideUnits))
			if table := c.tableAt(member, memberCounts); rolled.High > 0 {
				count = c.Choose(c.Ne(table.entries, ir.I(0)), 0, func() *ir.Value {
					return c.rollCount(member, table)
				},
					func() *ir.Value { return count })
			}
			c.If(c.Lt(ir.I(rules.MaxSideUnits), c.Add(c.Get(size), count)), func() {
				c.failMember(member, tooManyUnits, count)
			})
			c.For(ir.I(0), count, 1, func(n *ir.Value) {
				place := c.Get(size)
				u := c.member(side, c.Add(first, c.times(place, c.RecordSize)))
				c.spawn(u, c.drawAt(member, draws), c.unitLabel(group, place), c.Sub(count, n), count)
				c.Set(size, c.Narrow(c.Add(place, ir.I(1)), room))
			})
		})
	return c.Get(size)
}

var tooManyUnits = because(fmt.Errorf("a side can have at most %d units", rules.MaxSideUnits))

func (c *compiler) failMember(member *ir.Value, why cause, y *ir.Value) {
	site := c.newSite(Site{Cause: why, Where: func(p *plan.Plan, _ *plan.Build, number float64) diag.Pos {
		return Members(p)[int(number)].Pos
	}})
	c.fail(site, c.nobody(), c.nobody(), c.Load(dataHalf, member, memberNumber, addresses), y)
}

func (c *compiler) rollCount(member *ir.Value, counts table) *ir.Value {
	x, units := c.among(counts, c.fightStream(), dataFloat, ir.Finite), ir.Between(0, rules.MaxSideUnits)
	count, ok := c.wholeWithin(x, units)
	c.If(c.Not(ok), func() {
		c.failMember(member, func(_ *plan.Plan, _ *plan.Build, _, count float64) error {
			return fmt.Errorf(plan.BadCount, count, rules.MaxSideUnits)
		}, x)
	})
	return c.As(ir.Int, c.checked(count, units))
}

// unitLabel is UnitLabel.
func (c *compiler) unitLabel(group, place *ir.Value) *ir.Value {
	return c.Mul(c.Add(c.Add(c.Shl(group, 12), place), ir.I(1)), ir.I(unitLabels))
}

// spawn makes a fresh unit of a member, which has left units to go of its count.
func (c *compiler) spawn(u unit, from draw, label, left, count *ir.Value) {
	r := routine{name: "spawn", index: int(from.ways.Low*4 + from.ways.High)}
	numbers := []*ir.Value{label, left, count, from.builds.entries, from.builds.length, from.number}
	c.do(r, []unit{u}, numbers, func(us []unit, x []*ir.Value) {
		u, label := us[0], x[0]
		c.instantiate(u, c.template(u, draw{from.ways, table{x[3], x[4]}, x[5]}, label, c.Sub(x[2], x[1])))
		c.setUnitState(u, combat.Standing)
		c.store(u, c.serial(), c.get(c.spawned()))
		if c.Variant == Told {
			c.set(c.spawned(), c.Narrow(c.Add(c.get(c.spawned()), ir.I(1)), counts))
			c.store(u, c.unitWave(), c.Select(c.isPlayer(u), ir.I(0), c.presentWave()))
		}
		c.rollStats(u, label, x[1], x[2])
		c.seed(c.streamOf(u), label, startLabel)
		c.start(u)
		c.seed(c.streamOf(u), label, ActionLabel)
	})
}

// template draws the build of a unit that has so many of its member before it.
func (c *compiler) template(u unit, from draw, label, before *ir.Value) *ir.Value {
	way := func(n float64, taken *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
		if !from.ways.Holds(ir.Point(n)) || from.ways.High == n {
			taken = ir.B(from.ways.High == n)
		}
		return c.Choose(taken, 0, then, otherwise)
	}
	listed, first := c.Ne(from.builds.entries, ir.I(0)), c.firstState(label, buildLabel)
	one := c.And(listed, c.Eq(from.builds.length, ir.I(0)))
	return way(oneBuild, one, func() *ir.Value { return from.builds.entries }, func() *ir.Value {
		return way(listedBuilds, listed, func() *ir.Value {
			return c.among(from.builds, stream{local: c.NewVar(first, ir.Bits)}, dataInt, addresses)
		}, func() *ir.Value {
			c.charge(ir.I(10 * hostTicks))
			c.mayMerge()
			found := c.Host(HostDrawBuild, true, ir.Between(-1, 1<<52), from.number, first,
				c.Or(c.presentWave(), c.Shl(before, 16)), u.at)
			c.If(c.Lt(found, ir.I(0)), func() { c.fail(c.unitSite(), c.nobody(), c.nobody()) })
			c.charge(c.Shr(found, 32))
			return c.Narrow(c.And(found, ir.I(math.MaxInt32)), addresses)
		})
	})
}

// recordCells lists the fields of a record.
func (c *compiler) recordCells() []*cell {
	return slices.DeleteFunc(slices.Clone(c.cells), func(f *cell) bool { return f.area != inRecord || !f.needed })
}

// instantiate fills a record from a template: a few fields one by one, so that each can be told apart.
func (c *compiler) instantiate(u unit, template *ir.Value) {
	const fewFields = 32
	cells := c.recordCells()
	if len(cells) <= fewFields {
		for _, f := range cells {
			c.Store(&f.Field, u.at, f.offset, c.fromTemplate(u, f, template))
		}
		return
	}
	fields := make([]*ir.Field, len(cells))
	for i, f := range cells {
		fields[i] = &f.Field
	}
	c.Copy(u.at, template, ir.I(c.RecordSize), fields...)
}

func (c *compiler) fromTemplate(u unit, f *cell, template *ir.Value) *ir.Value {
	if f.source == nil {
		return ir.I(0)
	}
	r := f.declared
	for i := 0; f.assumed != nil && i < len(u.ids); i++ {
		r = r.Union(f.assumed[u.ids[i]])
	}
	switch {
	case r.IsEmpty():
		return ir.I(0)
	case !r.IsPoint():
		r = f.Range() // where a build has no value, the template holds any
	}
	return c.Load(&ir.Field{Name: f.Name, Type: f.Type, Width: f.Width, ReadOnly: true}, template, f.offset, r)
}

// start works out what follows from a unit's stats at spawn.
func (c *compiler) start(u unit) {
	s := c.scope(c.piece(plan.FightTerms, 0), u)
	s.spawning = true
	for stat, def := range c.terms.Stats {
		if def.Start != nil && !def.Shared {
			c.setFresh(u, stat, c.spawnBounded(stat, c.value(s, def.Start)))
		}
	}
	for _, action := range c.actions {
		if action.Action.Uses != nil {
			c.countUses(u, action)
		}
	}
	hp := c.hp(u)
	if c.Variant == Plain && c.terms.Stats[rules.HP].Start == nil {
		hp = c.load(u, c.spawnValue(rules.HP)) // the same, with a narrower range
	}
	c.If(c.Not(c.greater(hp, ir.I(0))), func() {
		c.setFresh(u, rules.HP, ir.I(0))
		c.setUnitState(u, combat.Fallen)
	})
}

// setFresh sets a stat of a unit that has no status.
func (c *compiler) setFresh(u unit, stat int, x *ir.Value) {
	c.store(u, c.stored(stat), x)
	if c.now(stat) != c.stored(stat) {
		c.store(u, c.now(stat), x)
	}
}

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
