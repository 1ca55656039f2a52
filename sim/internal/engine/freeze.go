package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Base is the value of a stat before traits that gives a unit the value it spawned with.
type Base struct {
	Value float64
	Drawn bool // the base itself is rolled, or under a quota
	Loose bool // a trait's modifier rolls, so that the base gives that value only on average
}

// Bases works back from a unit's stats at spawn to their base values.
func (f *Fight) Bases(index int) ([]Base, error) {
	b := f.labBuild(f.units[index].build, false)
	n := (&Entry{f: f, build: f.units[index].build, member: &member{}}).nursery(Effort{Paths: 10_000})
	copy(n.u.values, f.units[index].values)
	s := scope{Scope: b.AtSpawn(), f: n.Fight}
	bases := make([]Base, len(f.stats))
	for stat := range bases {
		base, own := &bases[stat], s.Expr(b.Base(stat))
		base.Drawn = fold.ReadsOf(own).Rolls || slices.ContainsFunc(b.kind.quotas, func(q rules.Quota) bool { return q.Stat == stat })
		if !base.Drawn {
			base.Value = s.checked(own)(n.u, nil)
		}
		var flat, percent float64
		for _, o := range b.Options {
			for _, m := range f.world.Trait(o).Modifiers {
				if m.Stat != stat {
					continue
				}
				folded := s.Expr(m.Value)
				base.Loose = base.Loose || fold.ReadsOf(folded).Rolls
				if x := n.meanOf(s.checked(folded)); m.Percent {
					percent += x
				} else {
					flat += x
				}
			}
		}
		if base.Drawn && percent != -1 {
			base.Value = n.u.values[len(f.stats)+stat]/(1+percent) - flat
		}
	}
	return bases, n.err
}

func (n *nursery) meanOf(x value) float64 {
	mean, _ := n.average(n.effort, func() float64 { return x(n.u, nil) })
	return mean
}
