package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// What a melee has room for.
const (
	maxFighters    = 64
	maxCounters    = 8  // statuses, and actions with uses
	maxMeleeBuilds = 32 // all their tables are built at once
)

// A drill is a tactic, as a melee takes it.
type drill struct {
	tables    [maxMeleeBuilds]*table // by the id of the target's build
	atWeakest bool                   // always usable, on the enemy with the lowest hp
	heals     bool
	applies   uint8 // a set of ailments

	across     uint8 // 1 if it aims at the other side
	atSelf     bool
	thresholds []threshold // their slots are in fighter.values
	sign       float64     // 1 picks the lowest hp, -1 the highest, and 0 neither
	first      bool

	limited  bool
	counter  uint8
	usesSlot int
}

// An ailment is a status that at most makes its bearer skip, and hurts it as its turn starts.
type ailment struct {
	turns int32 // below 0 is until the bearer falls
	skip  bool
	tick  *table
}

// compileMelee returns nil unless every rule in reach is one that a melee can play.
func (f *Fight) compileMelee() *melee {
	reached, units, drawn := f.world.Reached, 0, false
	for _, side := range [2][]*member{f.players, f.waves[0]} {
		for _, m := range side {
			units, drawn = units+m.count, drawn || m.only == nil
		}
	}
	if !f.fixedRoster || !f.paired || f.board != nil || units > maxFighters || len(f.builds) > maxMeleeBuilds ||
		f.ordering == rules.Shuffle || f.ordering == rules.Timeline || f.eachRound || reached.ReadsRound ||
		len(reached.Written)+len(reached.Modified)+len(f.cooldowns) > 0 || max(len(reached.Statuses), len(f.uses)) > maxCounters {
		return nil
	}
	m, ailments := &melee{drills: make([][]drill, len(f.builds)), fallenStrike: f.fallenStrike, sameSpawn: !drawn}, map[int]int{}
	for _, id := range sorted(reached.Statuses) {
		a, ok := f.ailment(f.status(id))
		if !ok {
			return nil
		}
		ailments[id], m.ailments = len(m.ailments), append(m.ailments, a)
	}
	for _, b := range f.builds {
		if !b.ready {
			f.prepare(b)
		}
		if b.hooks != 0 || b.actionsPerTurn != nil {
			return nil
		}
		m.sameSpawn = m.sameSpawn && len(b.rolls)+len(b.starts) == 0
	}
	counters := map[int]int{}
	for _, b := range f.builds {
		for _, t := range b.tactics {
			d, ok := f.drill(&t, ailments, counters)
			if !ok {
				return nil
			}
			m.drills[b.id] = append(m.drills[b.id], d)
		}
	}
	return m
}

func (f *Fight) ailment(s *status) (ailment, bool) {
	a := ailment{turns: int32(s.turns), skip: s.def.Skip}
	if s.hooks == 0 {
		return a, s.turns != 0
	}
	script := s.def.Triggers[rules.OnTurnStart]
	if s.hooks == 1<<rules.OnTurnStart && len(script.Body) == 1 && script.Body[0].Verb == rules.Damage && script.Body[0].Who == rules.Self {
		a.tick = f.scope(nil, nil, nil).tabled(script.Body[0].Value)
	}
	return a, a.tick != nil && s.turns != 0
}

func (f *Fight) drill(t *tactic, ailments, counters map[int]int) (d drill, ok bool) {
	a := t.options[0].action
	def := a.def
	if len(t.options) > 1 || a.aim > rules.AtSelf || a.times != nil || a.targets != nil || a.move != rules.Stay || len(a.costs) > 0 ||
		def.Do != nil || def.Miss != nil || len(a.ranks) > 1 || len(a.ranks) == 1 && a.ranks[0].stat != hp {
		return d, false
	}
	d = drill{
		across: uint8(bit(a.aim == rules.AtEnemy)), atSelf: a.aim == rules.AtSelf, first: a.first, heals: def.Heal != nil,
	}
	if len(a.ranks) == 1 && !a.first {
		d.sign = a.ranks[0].sign
	}
	if a.uses != 0 {
		d.limited, d.usesSlot, d.counter = true, a.uses, uint8(numberOf(counters, a.uses))
	}
	for _, id := range def.Apply {
		d.applies |= 1 << ailments[id]
	}
	for _, condition := range []*rules.Expr{def.When, t.def.If} {
		if condition == nil {
			continue
		}
		s := f.scope(a.owner, nil, def)
		h := s.threshold(s.Expr(condition))
		if h == nil || !f.inFighter(&h.left) || !f.inFighter(&h.right) {
			return d, false
		}
		d.thresholds = append(d.thresholds, *h)
	}
	d.atWeakest = d.across == 1 && d.sign > 0 && !d.limited && len(d.thresholds) == 0
	for _, target := range f.builds {
		if target.side == a.owner.side^int(d.across) {
			if d.tables[target.id] = f.blow(a, target).table; d.tables[target.id] == nil {
				return d, false
			}
		}
	}
	return d, true
}

// inFighter points a term at fighter.values, and reports whether what it reads is there.
func (f *Fight) inFighter(x *term) bool {
	slot, ok := map[int]int{hp: 0, len(f.stats) + hp: 1, -1: 2}[x.slot]
	x.slot = slot
	return ok
}

// tabled returns the table of a script's amount in which only dice remain, or nil.
func (s scope) tabled(e *rules.Expr) *table {
	e = s.Expr(e)
	if reads := fold.ReadsOf(e); !reads.Fixed() || reads.Locals || s.f.options.NoTables {
		return nil
	}
	return s.f.tabulate(&blow{damage: s.checked(e)})
}

// meleeFits compiles the melee when it is first wanted, so that a fight that is only solved or replayed builds no table for it.
func (f *Fight) meleeFits() bool {
	if !f.meleeKnown {
		f.melee, f.meleeKnown = f.compileMelee(), true
	}
	return f.melee != nil
}
