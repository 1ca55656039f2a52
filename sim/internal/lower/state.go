package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A View holds the places that the host knows. A variant has only those that it needs.
type View struct {
	// The fight's.
	Key, Stream, Ticks, RoundBegan, Alarm     Place
	Round, Wave, Actor, ActionsLeft, Eventful Place
	Clock, Begun                              Place    // on a timeline
	First, End                                [2]Place // of each side's records
	Order, OrderKeys                          Place
	OrderEnd, FirstSide, NextTurn             Place // see showTurns

	// A unit's.
	Summoned                                                                    Place
	Build, UnitState, UnitWave, Serial, UnitStream, X, Y, TableRow, TableColumn Place

	Totals   [rules.Totals]Place // see showTurns
	Stats    []StatView
	Statuses []StatusView // in the order of their definitions
	Actions  []ActionView // likewise
}

// A StatView is a stat at spawn, as it is stored, and as it reads.
type StatView struct{ Spawn, Stored, Now Place }

// A StatusView is a status on a unit. It is there if Bearing has the Bit.
type StatusView struct {
	Rank                          int
	Bit                           uint64
	Bearing, Fresh, Turns, Source Place
	Stacks, EndsAt, TicksAt       Place
}

// An ActionView is a unit's uses and cooldown of an action.
type ActionView struct {
	Rank                    int
	Uses, Cooldown, ReadyAt Place
	Cards                   [piles]Place // in the draw pile, the hand and the discards, and exhausted
}

// showState shares what the variant's host reads.
func (c *compiler) showState() {
	v, viewed := &c.View, c.Variant.tells()
	show := func(place *Place, f *cell, wanted bool) {
		if wanted {
			*place = Place{c.share(f)}
		}
	}
	show(&v.Build, c.buildID(), true)
	show(&v.UnitState, c.state(), c.Variant != Plain || c.terms.Grid)
	show(&v.X, c.x(), c.terms.Grid)
	show(&v.Y, c.y(), c.terms.Grid)
	for _, side := range sides {
		show(&v.First[side], c.firstCell(side), c.Variant != Plain || c.terms.Grid || c.Decides())
		show(&v.End[side], c.endCell(side), c.Variant != Plain || c.terms.Grid || c.Decides())
	}
	show(&v.Ticks, c.ticks(), c.Variant > Counted || c.Decides())
	show(&v.RoundBegan, c.roundBegan(), c.Variant > Counted || c.Decides())
	show(&v.Alarm, c.alarm(), c.Variant > Counted || c.Decides())
	show(&v.Key, c.key(), c.Variant == Told)
	show(&v.Wave, c.wave(), viewed)
	show(&v.Eventful, c.eventful(), c.Variant == Told)
	show(&v.Actor, c.actor(), c.Variant == Told)
	show(&v.ActionsLeft, c.actionsLeft(), c.Variant == Told)
	show(&v.UnitWave, c.unitWave(), c.Variant == Told)
	show(&v.Serial, c.serial(), c.Variant == Told)
	show(&v.Summoned, c.summoned(), c.Variant == Told && c.grows)
	show(&v.Clock, c.clock(), viewed && c.terms.Order == rules.Timeline)
	show(&v.Begun, c.begun(), viewed && c.terms.Order == rules.Timeline)
	show(&v.Round, c.roundCell(), viewed)
	show(&v.Stream, c.fightStream().cell, viewed)
	show(&v.UnitStream, c.unitStream(), viewed)
	show(&v.TableRow, c.tableRow(), c.Variant.probes())
	show(&v.TableColumn, c.tableColumn(), c.Variant.probes())

	c.showTurns(show)

	// A listed fight keeps all that a rule writes, so that its states do not depend on what other rules read.
	kept := viewed || c.Variant == Listed
	v.Stats, v.Statuses, v.Actions = make([]StatView, len(c.terms.Stats)), nil, nil
	for stat := range v.Stats {
		if kept {
			show(&v.Stats[stat].Spawn, c.spawnValue(stat), true)
			show(&v.Stats[stat].Stored, c.stored(stat), true)
			show(&v.Stats[stat].Now, c.now(stat), true)
		}
	}
	for i := 0; kept && i < len(c.statuses); i++ {
		s := StatusView{Rank: c.statuses[i].Index, Bit: statusBit(i).Bits}
		show(&s.Bearing, c.bearing(i), true)
		show(&s.Fresh, c.fresh(i), true)
		show(&s.Turns, c.turnsLeft(i), true)
		show(&s.Source, c.source(i), viewed || c.hasTriggers(i))
		show(&s.Stacks, c.stackCell(i), c.statuses[i].Status.MaxStacks != nil)
		show(&s.EndsAt, c.timerCell(endTimer, i), (viewed || c.Decides()) && c.interval(endTimer, i) != nil)
		show(&s.TicksAt, c.timerCell(tickTimer, i), c.Decides() && c.interval(tickTimer, i) != nil)
		v.Statuses = append(v.Statuses, s)
	}
	for i := 0; kept && i < len(c.actions); i++ {
		a := ActionView{Rank: c.actions[i].Index}
		if c.actions[i].Action.Uses != nil {
			show(&a.Uses, c.usesLeft(c.actions[i]), true)
		}
		show(&a.Cooldown, c.cooldown(c.actions[i]), coolsByTurns(c.actions[i]))
		show(&a.ReadyAt, c.readyAt(c.actions[i]), c.actions[i].Action.Timed)
		for in := drawPile; in < piles && c.actions[i].Action.Card && (viewed || c.Decides()); in++ {
			show(&a.Cards[in], c.copies(in, c.actions[i]), true)
		}
		v.Actions = append(v.Actions, a)
	}
	for i := 0; c.Variant.probes() && i < len(c.statuses); i++ {
		c.admit(&c.bearers[i], c.ofSides(bothSides))
		c.admit(&c.sources[i], c.ofSides(bothSides))
	}
}

var (
	counts   = ir.Between(0, fold.MaxCount)
	positive = ir.Range{High: math.MaxFloat64}
)

// sampledState is the area of what bears on the rest of a fight only if that is sampled.
func (c *compiler) sampledState() area {
	if c.Variant.lists() {
		return apart
	}
	return inState
}

// The fight's numbers.

func (c *compiler) scalar(name string, in area, r ir.Range) *cell {
	return c.declare(cellKey{name: name}, in, r)
}

func (c *compiler) key() *cell { return c.scalar("key", c.sampledState(), ir.Bits) }
func (c *compiler) roundCell() *cell {
	return c.scalar("round", inState, ir.Between(0, rules.MaxRounds))
}
func (c *compiler) wave() *cell        { return c.scalar("wave", inState, ir.Between(0, rules.MaxWaves)) }
func (c *compiler) actor() *cell       { return c.scalar("actor", inState, addresses) }
func (c *compiler) actionsLeft() *cell { return c.scalar("actions left", c.sampledState(), counts) }

// A unit's.

func (c *compiler) field(name string, r ir.Range) *cell {
	return c.declare(cellKey{name: name}, inRecord, r)
}

func (c *compiler) state() *cell    { return c.field("state", ir.Between(0, int(combat.Left))) }
func (c *compiler) unitWave() *cell { return c.field("its wave", ir.Between(0, rules.MaxWaves)) }
func (c *compiler) serial() *cell   { return c.field("serial", counts) }

// placeCell is a standing unit's address. For any other it is absent, so that the unit loses every pick by rank.
func (c *compiler) placeCell() *cell { return c.field("place", ir.Bits) }

const absent = 1 << 62

func (c *compiler) setUnitState(u unit, state combat.State) {
	place := ir.I(absent)
	if state == combat.Standing {
		place = u.at
	}
	c.store(u, c.state(), ir.I(int(state)))
	c.store(u, c.placeCell(), place)
}

func (c *compiler) buildID() *cell {
	return c.pointer(cellKey{name: "build"}, inRecord, func(_ *Binding, b *plan.Build) int { return b.ID })
}

func (c *compiler) class() *cell {
	return c.column(cellKey{name: "class"}, source{
		ofBuild: func(b *plan.Build) float64 { return float64(c.classID[b.Kind.Class]) },
		domain:  ir.Between(0, len(c.classes)-1), structural: true, traitless: always,
	})
}

// statField makes a field that begins as a stat's value at spawn, where that is a constant.
func (c *compiler) statField(name string, stat int) *cell {
	if c.terms.Stats[stat].Shared {
		return c.sharedField(name, stat)
	}
	domain := ir.Finite
	if stat == rules.HP {
		domain = positive
	}
	return c.column(cellKey{name: name, index: stat},
		source{domain: domain, mutable: true, ofBuild: func(b *plan.Build) float64 {
			if x, constant := fold.Constant(b.Spawns[stat]); constant {
				return x
			}
			return none
		}})
}

func (c *compiler) spawnValue(stat int) *cell { return c.statField("spawn value", stat) }

// stored is a stat without its statuses.
func (c *compiler) stored(stat int) *cell { return c.statField("stored", stat) }

// now is a stat as it reads.
func (c *compiler) now(stat int) *cell {
	if len(c.modifying(stat)) == 0 {
		return c.stored(stat)
	}
	return c.statField("now", stat)
}

// A unit is the address of a record, and the classes that it can be of.
type unit struct {
	at *ir.Value
	*classes
}

// nobody is the unit of address 0.
func (c *compiler) nobody() unit { return unit{ir.I(0), c.setOf()} }

func (c *compiler) is(u unit, state combat.State) *ir.Value {
	return c.Eq(c.load(u, c.state()), ir.I(int(state)))
}

func (c *compiler) stands(u unit) *ir.Value { return c.is(u, combat.Standing) }

func (u unit) isNobody() bool { return len(u.ids) == 0 && u.at.Is(0) }

// inState answers a rules.InState node.
func (c *compiler) inState(u unit, test int) *ir.Value {
	switch test {
	case rules.IsStanding:
		return c.stands(u)
	case rules.IsFallen:
		return c.is(u, combat.Fallen)
	case rules.IsSummoned:
		return c.As(ir.Bool, c.load(u, c.summoned()))
	default:
		return c.isHidden(u)
	}
}

// same tests whether two units are one.
func (c *compiler) same(u, t unit) *ir.Value {
	if !u.meets(t.classes) {
		return ir.B(false)
	}
	return c.Eq(u.at, t.at)
}

// side is that of a unit whose side is known.
func (u unit) side() combat.Side {
	if u.sides == only(combat.Monsters) {
		return combat.Monsters
	}
	return combat.Players
}

func (c *compiler) onSide(u unit, side combat.Side) unit {
	return unit{u.at, c.where(u.ids, func(id int) bool { return c.classes[id].Side == side })}
}

func (c *compiler) isPlayer(u unit) *ir.Value {
	if u.sides != bothSides {
		return ir.B(u.side() == combat.Players)
	}
	return c.Lt(u.at, ir.I(c.Records[combat.Monsters]))
}

// bySide builds code for each side that a unit can be on.
func (c *compiler) bySide(u unit, build func(u unit)) {
	c.valueBySide(u, func(u unit) *ir.Value {
		build(u)
		return ir.I(0)
	})
}

func (c *compiler) valueBySide(u unit, build func(u unit) *ir.Value) *ir.Value {
	if u.sides != bothSides {
		return build(u)
	}
	on := func(side combat.Side) func() *ir.Value { return func() *ir.Value { return build(c.onSide(u, side)) } }
	return c.Choose(c.isPlayer(u), 0, on(combat.Players), on(combat.Monsters))
}

// byClass builds code for each class that it can be of.
func (c *compiler) byClass(u unit, build func(u unit)) {
	if len(u.ids) == 0 {
		return
	}
	class := c.Narrow(c.load(u, c.class()), ir.Between(u.ids[0], u.ids[len(u.ids)-1]))
	c.cases(class, len(c.classes), func(id int) {
		if slices.Contains(u.ids, id) {
			build(unit{u.at, c.setOf(id)})
		}
	})
}
