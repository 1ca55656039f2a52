package probe

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An Entry is a build that can spawn.
type Entry struct {
	*plan.Build
	Chance float64 // that a unit of its kind has it; 0 if the builds are too many to tell

	Summoned bool // no member has it

	lab   *Lab
	wave  int // the first that has it, from 0
	count int // of its member, for a quota
	nth   int // among its kind's, likeliest first
}

// drawnBuilds is how often a kind with too many builds to list is drawn.
const drawnBuilds = 12

// Catalog lists up to most builds of each side, in the order of the members and then of the summons, and
// reports whether those are all. Each kind's likeliest are kept before any kind's rarest.
func (l *Lab) Catalog(most int) (entries []*Entry, complete bool, err error) {
	complete = true
	for i, waves := range [2][][]*plan.Member{{l.Players}, l.Waves} {
		side, err := l.sideEntries(combat.Side(i), waves)
		if err != nil {
			return nil, false, err
		}
		complete = complete && !slices.ContainsFunc(side, func(e *Entry) bool { return e.Kind.Listed == nil })
		if len(side) > most {
			kept := slices.SortedStableFunc(slices.Values(side), func(a, b *Entry) int { return a.nth - b.nth })[:most]
			side, complete = slices.DeleteFunc(side, func(e *Entry) bool { return !slices.Contains(kept, e) }), false
		}
		entries = append(entries, side...)
	}
	return entries, complete, nil
}

func (l *Lab) sideEntries(side combat.Side, waves [][]*plan.Member) (all []*Entry, err error) {
	seen := map[*plan.Kind]bool{}
	add := func(m *plan.Member, wave int, summoned bool) {
		for _, k := range m.Kinds {
			isListed := func(e *Entry) bool { return e.Unit == k.Unit }
			if seen[k] || m.Most == 0 || err != nil || summoned && slices.ContainsFunc(all, isListed) {
				continue
			}
			var more []*Entry
			more, err = l.entries(m, k, wave)
			for _, e := range more {
				e.Summoned = summoned
			}
			seen[k], all = true, append(all, more...)
		}
	}
	for wave, members := range waves {
		for _, m := range members {
			add(m, wave, false)
		}
	}
	for i := 0; len(l.Reserves) > 0 && i < len(all); i++ { // the list grows
		eachStatement(all[i].scripts(), func(st *rules.Statement) {
			if st.Verb == rules.Summon {
				add(l.Reserves[st.Word][side], all[i].wave, true)
			}
		})
	}
	return all, err
}

// scripts lists those that can run with a unit of the build as self. It may bear any status.
func (e *Entry) scripts() (all []*rules.Script) {
	for event := range rules.Events {
		all = append(all, e.Triggers(event)...)
	}
	for _, action := range e.Repertoire() {
		all = append(all, e.lab.Game.Actions[action].Do, e.lab.Game.Actions[action].Miss)
	}
	for _, status := range slices.Sorted(maps.Keys(e.lab.Reached.Statuses)) {
		all = append(all, e.lab.Game.Statuses[status].Triggers[:]...)
	}
	return all
}

func (l *Lab) entries(m *plan.Member, k *plan.Kind, wave int) ([]*Entry, error) {
	count := m.Most
	if len(m.Counts.Values) > 1 {
		count = rules.MaxSideUnits // so that a quota's share is not rounded
	}
	var entries []*Entry
	for i, b := range k.Listed {
		entries = append(entries, &Entry{Build: b, Chance: k.Chances[i], lab: l, wave: wave, count: count})
	}
	stream := random.NewSeed(0).Fight(0).Stream(0)
	for i := 0; k.Listed == nil && i < drawnBuilds; i++ {
		b, err := l.Drawer.Draw([]*plan.Kind{k}, 1+wave, &stream)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Build == b }) {
			entries = append(entries, &Entry{Build: b, lab: l, wave: wave, count: count})
		}
	}
	likeliest := func(a, b *Entry) int { return cmp.Compare(b.Chance, a.Chance) }
	for nth, e := range slices.SortedStableFunc(slices.Values(entries), likeliest) {
		e.nth = nth
	}
	return entries, nil
}

// A Spread is the values that a stat can spawn with.
type Spread struct {
	Low, Median, High, Mean float64
	Samples                 int // 0 if they are exact
}

// A spawning spawns one unit of a build, a stat at a time.
type spawning struct {
	trial
	entry *Entry
	unit  engine.Unit
}

func (e *Entry) spawning(effort Effort) *spawning {
	s := &spawning{entry: e, unit: engine.Unit{Build: e.Build}}
	for _, spawn := range e.Spawns {
		x, _ := fold.Constant(spawn)
		s.unit.Spawned = append(s.unit.Spawned, x)
	}
	s.unit.Stored = s.unit.Spawned
	s.trial = e.lab.trial(effort, func() { s.m.PutUnit(s.unit) })
	return s
}

// spread rolls some stats, and describes the last.
func (s *spawning) spread(stats []int) Spread {
	var rolls dist.Mix
	side, last := s.entry.Kind.Class.Side, stats[len(stats)-1]
	samples := s.explore(func() {
		for _, stat := range stats {
			s.run(lower.EntryRoll, side, stat, s.entry.count)
		}
	}, func(weight float64) {
		rolls.Add(s.m.Stats[last].Spawn.Get(s.m.Memory, s.m.Records[side]), weight)
	}, func() { rolls = nil })
	if s.err != nil {
		return Spread{}
	}
	values, chances := joined(rolls)
	spread, below := Spread{Low: values[0], High: values[len(values)-1], Samples: samples}, 0.0
	for i, x := range values {
		if below < 0.5-rules.Epsilon {
			spread.Median = x
		}
		below, spread.Mean = below+chances[i], spread.Mean+float64(x*chances[i])
	}
	return spread
}

// Specimen makes a unit of the build, with each roll at its median.
func (e *Entry) Specimen(effort Effort) (*Specimen, error) {
	s, side := e.spawning(effort), e.Kind.Class.Side
	for _, stat := range e.rolled() {
		s.unit.Spawned[stat] = s.spread([]int{stat}).Median
		s.rearrange()
	}
	s.once(func() { s.run(lower.EntryStart, side, 0, 0) })
	if s.err != nil {
		return nil, s.err
	}
	specimen := &Specimen{lab: e.lab, Unit: s.m.UnitAt(s.m.Records[side]), round: 1, unborn: true}
	specimen.Wave = e.wave
	return specimen, nil
}

// rolled lists the stats that are no constants, each after those that it reads. The side's come first.
func (e *Entry) rolled() []int {
	var shared []int
	for stat, def := range e.lab.Game.Stats {
		if _, constant := fold.Constant(e.Spawns[stat]); def.Shared && !constant {
			shared = append(shared, stat)
		}
	}
	return append(shared, e.Rolled...)
}

// Spreads describes each stat's value at spawn.
func (e *Entry) Spreads(effort Effort) ([]Spread, error) {
	s := e.spawning(effort)
	spreads := make([]Spread, len(e.Spawns))
	for stat, x := range s.unit.Spawned {
		spreads[stat] = Spread{Low: x, Median: x, High: x, Mean: x}
	}
	rolled := e.rolled()
	for i, stat := range rolled {
		// Only the rolls that this one reads multiply its paths.
		needed, stats := []int{stat}, []int(nil)
		for _, earlier := range slices.Backward(rolled[:i+1]) {
			if slices.Contains(needed, earlier) {
				needed, stats = append(needed, e.Reads(earlier)...), slices.Insert(stats, 0, earlier)
			}
		}
		spreads[stat] = s.spread(stats)
	}
	return spreads, s.err
}

// A Base is the value of a stat before traits that gives a unit the value it spawned with.
type Base struct {
	Value float64
	Drawn bool // the base itself is rolled, or under a quota
	Loose bool // a trait's modifier rolls, so that the base gives that value only on average
}

// Bases works back from a unit's stats at spawn to their base values.
func Bases(u engine.Unit) (bases []Base, err error) {
	b := u.Build
	rolls := func(e *rules.Expr) bool { return fold.ReadsOf(b.AtSpawn().Expr(e)).Rolls }
	mean := func(e *rules.Expr) float64 {
		d, failure := b.Distribution(e, func(stat int) float64 { return u.Spawned[stat] })
		if !errors.Is(failure, dist.ErrTooWide) { // the base then stands for the whole of a stat that stays random
			err = cmp.Or(err, failure)
		}
		return d.Mean()
	}
	for stat, spawned := range u.Spawned {
		base := Base{Drawn: rolls(b.Base(stat)) || b.Kind.Quota(stat) != nil}
		var sums [2]float64 // flat, and percent
		for _, o := range b.Options {
			for _, m := range b.Plan.Trait(o).Modifiers {
				if m.Stat == stat {
					base.Loose = base.Loose || rolls(m.Value)
					sums[int(fold.Truth(m.Percent))] += mean(m.Value)
				}
			}
		}
		if !base.Drawn {
			base.Value = mean(b.Base(stat))
		} else if sums[1] != -1 {
			base.Value = spawned/(1+sums[1]) - sums[0]
		}
		bases = append(bases, base)
	}
	return bases, err
}
