package analysis

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// conclude confirms the best candidates. If none holds, it measures the nearest on each side.
func (m *matcher) conclude() error {
	if err := m.confirm(m.found()); err != nil {
		return err
	}
	// Any that the search could not rule out gets its turn, before the target is called out of reach.
	const turns = 4
	for range turns {
		open := filter(m.all, func(c *candidate) bool { return c.fresh == nil && m.fought(c) && m.mayBeWithin(c, m.target.Tolerance) })
		if len(m.reached()) > 0 || len(open) == 0 {
			break
		}
		if err := m.race(open, m.target.Tolerance, 2*finalists); err != nil {
			return err
		}
		open = filter(m.ranked(open), func(c *candidate) bool { return m.mayBeWithin(c, m.target.Tolerance) })
		if err := m.confirm(open[:min(len(open), mostMatches)]); err != nil {
			return err
		}
	}
	if len(m.reached()) > 0 {
		return nil
	}
	for _, side := range m.sides() {
		if err := m.fight(side[:min(len(side), finalists)], m.enough/4); err != nil {
			return err
		}
	}
	// Fresh fights can move a candidate to the other side, or behind another.
	for {
		unconfirmed := filter(m.nearest(), func(c *candidate) bool { return c.fresh == nil })
		if len(unconfirmed) == 0 || len(m.reached()) > 0 {
			return nil
		}
		if err := m.confirm(unconfirmed); err != nil {
			return err
		}
	}
}

// sides returns the candidates that are too easy and those that are too hard,
// nearest first. Once a side has confirmed ones, it is those alone.
func (m *matcher) sides() (sides [2][]*candidate) {
	for _, c := range m.ranked(m.all) {
		if gap, _, _ := m.target.gap(c.best()); gap > 0 {
			sides[0] = append(sides[0], c)
		} else {
			sides[1] = append(sides[1], c)
		}
	}
	for i, side := range sides {
		if confirmed := filter(side, func(c *candidate) bool { return c.best() == c.fresh }); len(confirmed) > 0 {
			sides[i] = confirmed
		}
	}
	return sides
}

// nearest returns the nearest candidate on each side of the target, the nearer first.
func (m *matcher) nearest() []*candidate {
	var nearest []*candidate
	for _, side := range m.sides() {
		nearest = append(nearest, side[:min(len(side), 1)]...)
	}
	nearest = m.ranked(nearest)
	if counted := filter(nearest, func(c *candidate) bool { _, _, ok := m.target.gap(c.best()); return ok }); len(counted) > 0 {
		return counted
	}
	return nearest
}

// reached returns the confirmed matches, best first.
func (m *matcher) reached() []*candidate {
	passed := filter(m.all, func(c *candidate) bool { return c.verdict == Pass })
	off := func(c *candidate) float64 { gap, _, _ := m.target.gap(c.fresh); return math.Abs(gap) }
	sortBy(passed, off)
	return m.distinct(passed, mostMatches)
}

// confirm judges candidates on fresh seeds. It doubles their fights until each is
// surely within the tolerance or surely not, or the fights allowed run out.
func (m *matcher) confirm(candidates []*candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	o := m.options.fresh(0)
	for _, c := range candidates {
		c.fresh, c.verdict = &trial{scenario: c.scenario}, Undecided
	}
	asked := max(o.Fights, o.fightsForPrecision())
	open := slices.Clone(candidates)
	workPerFight := func() (work float64) {
		for _, c := range open {
			work += c.workPerFight()
		}
		return work
	}
	n := max(m.affordable(workPerFight(), 0.25, 32, 160), asked)
	most := func() int64 { return m.affordable(workPerFight(), searchSeconds/2, 256, 16_000) }

	for look := 0; ; look, n = look+1, 2*n {
		var trials []*trial
		for _, c := range open {
			trials = append(trials, c.fresh)
		}
		err := m.faults.spare(trials, func(some []*trial) error {
			if (look == 2 || o.Exact) && o.Fights == 0 {
				// By now it is near the edge, where solving is worth a try.
				if err := solveCheaper(m.ctx, o, some, most()); err != nil {
					return err
				}
			}
			return sample(m.ctx, o, some, n)
		})
		if err != nil {
			return err
		}
		for _, c := range open {
			if m.faults.has(c.fresh) {
				m.faults.of[&c.trial], c.verdict = m.faults.of[c.fresh], Fail
			} else {
				c.verdict = m.target.judge(c.fresh, stats.RiskAt(look, matchRisk))
			}
		}
		// Proving one outside that already looks it would take fights from those that may be inside.
		open = filter(open, func(c *candidate) bool {
			gap, sigma, _ := m.target.gap(c.fresh)
			return c.verdict == Undecided && (look < 2 || math.Abs(gap)-sigma <= m.target.Tolerance)
		})
		if len(open) == 0 || 2*n > most() || look >= 1 && len(m.reached()) > 0 {
			return nil
		}
	}
}

func (t Target) judge(of *trial, risk float64) Verdict {
	gap, _, counted := t.gap(of)
	switch {
	case !counted:
		return Fail
	case of.solved():
		return stats.Test(Span{Low: t.Share + gap, High: t.Share + gap}, t.band())
	}
	wins, n := t.counts(of.tally)
	return stats.Test(stats.RateBounds(wins, n, risk), t.band())
}

// fightsForPrecision is enough for Options.Precision at any win rate, or 0 without it.
func (o Options) fightsForPrecision() int64 {
	if o.Precision == 0 {
		return 0
	}
	root := stats.Z95 / 2 / o.Precision
	return min(roundUp(max(root*root, stats.Z95*stats.Z95/o.Precision)), mostFights)
}
