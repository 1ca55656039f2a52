package engine

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An Entry is a build that can spawn.
type Entry struct {
	*fold.Build
	Chance float64 // that a unit of its kind has it; 0 if the builds are too many to tell

	f      *Fight
	build  *build
	member *member
	nth    int // among its kind's, likeliest first
}

// drawnBuilds is how often a kind with too many builds to list is drawn.
const drawnBuilds = 12

// Catalog lists up to most builds of each side, in the order of the members, and
// reports whether those are all. Each kind's likeliest are kept before any kind's rarest.
func (f *Fight) Catalog(most int) (entries []*Entry, complete bool) {
	complete = true
	for _, members := range [2][]*member{f.players, slices.Concat(f.waves...)} {
		var side []*Entry
		seen := map[*kind]bool{}
		for _, m := range members {
			for _, k := range m.kinds {
				if !seen[k] && (m.count > 0 || m.rolled != nil) {
					seen[k], complete = true, complete && k.listed != nil
					side = append(side, f.entries(m, k)...)
				}
			}
		}
		if len(side) > most {
			kept := map[*Entry]bool{}
			for _, e := range slices.SortedStableFunc(slices.Values(side), func(a, b *Entry) int { return a.nth - b.nth })[:most] {
				kept[e] = true
			}
			side, complete = slices.DeleteFunc(side, func(e *Entry) bool { return !kept[e] }), false
		}
		entries = append(entries, side...)
	}
	return entries, complete
}

func (f *Fight) entries(m *member, k *kind) []*Entry {
	var entries []*Entry
	for i, b := range k.listed {
		entries = append(entries, &Entry{Build: b.Build, Chance: k.table.Chances()[i], f: f, build: b, member: m})
	}
	rng := random.NewSeed(0).Fight(0).Stream(spawnStream)
	for i := 0; k.listed == nil && i < drawnBuilds; i++ {
		b := f.drawBuild(&member{kinds: []*kind{k}}, &rng)
		if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.build == b }) {
			entries = append(entries, &Entry{Build: b.Build, f: f, build: b, member: m})
		}
	}
	for nth, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b *Entry) int { return cmp.Compare(b.Chance, a.Chance) }) {
		e.nth = nth
	}
	return entries
}

// A Spread is the values that a stat can spawn with.
type Spread struct {
	Low, Median, High, Mean float64
	Samples                 int // 0 if they are exact
}

// A nursery spawns one unit of a build in the lab, a stat at a time.
type nursery struct {
	*lab
	effort Effort
	u      *unit
	member member
}

func (e *Entry) nursery(effort Effort) *nursery {
	b, l := e.f.labBuild(e.build, false), e.f.laboratory()
	l.err, l.Halt, l.Watch, l.units, l.round = nil, effort.Halt, nil, l.units[:0], 0
	n := &nursery{lab: l, effort: effort, u: l.enlist(b.side), member: *e.member}
	n.member.quotas = slices.Clone(n.member.quotas)
	if n.member.rolled != nil {
		n.member.count = rules.MaxSideUnits // so that a quota's share is not rounded
	}
	key := random.NewSeed(0).Fight(0)
	l.rng, n.u.rng = key.Stream(fightStream), key.Stream(spawnStream)
	l.become(n.u, b)
	copy(n.u.values, b.values)
	return n
}

// spread makes some rolls, and describes the last.
func (n *nursery) spread(rolls []roll) Spread {
	last, weights := rolls[len(rolls)-1].stat, map[float64]float64{}
	samples := n.explore(n.effort, func() {
		n.newRoundOfWork()
		for i := range n.member.quotas {
			n.member.quotas[i].begin(n.member.count)
		}
		for i := range rolls {
			if r := &rolls[i]; r.base != nil {
				n.setSpawn(n.u.values, r.stat, n.underQuota(n.u, &n.member, r))
			} else {
				n.setSpawn(n.u.values, r.stat, r.value(n.u, nil))
			}
		}
	}, func(weight float64) { weights[n.u.values[last]] += weight }, func() { clear(weights) })
	if n.err != nil {
		return Spread{}
	}
	values, chances := distribution(weights)
	s, below := Spread{Low: values[0], High: values[len(values)-1], Samples: samples}, 0.0
	for i, x := range values {
		if below < 0.5-rules.Epsilon {
			s.Median = x
		}
		below, s.Mean = below+chances[i], s.Mean+float64(x*chances[i])
	}
	return s
}

// Specimen makes a unit of the build, with each roll at its median.
func (e *Entry) Specimen(effort Effort) (*Specimen, error) {
	n := e.nursery(effort)
	b := n.u.build
	for i, r := range b.rolls {
		n.setSpawn(n.u.values, r.stat, n.spread(b.rolls[i:i+1]).Median)
	}
	for _, s := range b.starts {
		n.u.values[s.slot] = s.value(n.u, nil)
	}
	return &Specimen{lab: n.lab, build: b, values: slices.Clone(n.u.values), round: 1, unborn: true}, n.err
}

// Spreads describes each stat's value at spawn.
func (e *Entry) Spreads(effort Effort) ([]Spread, error) {
	n := e.nursery(effort)
	b := n.u.build
	spreads := make([]Spread, len(b.Spawns))
	for stat, spawn := range b.Spawns {
		x := spawn.Number
		spreads[stat] = Spread{Low: x, Median: x, High: x, Mean: x}
	}
	for i, r := range b.rolls {
		// Only the rolls that this one reads multiply its paths.
		needed, rolls := map[int]bool{r.stat: true}, []roll(nil)
		for _, earlier := range slices.Backward(b.rolls[:i+1]) {
			if !needed[earlier.stat] {
				continue
			}
			rolls = slices.Insert(rolls, 0, earlier)
			for _, formula := range []*rules.Expr{b.Spawns[earlier.stat], b.AtSpawn().Expr(b.Base(earlier.stat))} {
				rules.Walk(formula, func(e *rules.Expr) { needed[e.Index] = needed[e.Index] || e.Op == rules.SpawnValue })
			}
		}
		spreads[r.stat] = n.spread(rolls)
	}
	return spreads, n.err
}
