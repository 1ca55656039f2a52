package match

import (
	"errors"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// conclude confirms the best candidates. If none holds, it measures the nearest on each side.
func (s *search) conclude() error {
	total := s.budget * totalSeconds / searchSeconds
	s.budget = 0.8 * total // the rest is kept for the nearest
	first := s.found()
	err := s.confirm(first, !s.Adjust)
	// One that turns out near the edge of the tolerance is slow to confirm. Moving on to a better one is quicker.
	if err == nil && s.Adjust && len(first) > 0 && len(s.reached()) == 0 {
		err = s.searchOn(lists.Filter(first, func(c *candidate) bool { return c.verdict == stats.Undecided }))
	}
	// Any that the search could not rule out gets its turn, before the target is called out of reach.
	for err == nil && len(s.reached()) == 0 {
		open := lists.Filter(s.all, (*candidate).open)
		if len(open) == 0 {
			break
		}
		err = s.race(open, 2*finalists)
		if err == nil {
			ready := s.ranked(lists.Filter(open, func(c *candidate) bool { return c.open() && c.Fights >= s.enough }))
			err = s.confirm(ready[:min(len(ready), MostMatches)], true)
		}
	}
	// A few fights ruled the rest out, but are too few to tell which came nearest.
	for n, width := 4*s.first, 64; err == nil && len(s.reached()) == 0 && width > 0; n, width = 4*n, width/4 {
		sides := s.sides()
		nearest := slices.Concat(sides[0][:min(len(sides[0]), width)], sides[1][:min(len(sides[1]), width)])
		err = s.fight(nearest, min(n, s.enough/4))
	}
	if err != nil && !errors.Is(err, errSpent) {
		return err
	}
	// Fresh fights can move a candidate to the other side, or behind another.
	for s.budget = total; len(s.reached()) == 0; {
		unconfirmed := lists.Filter(s.nearest(), func(c *candidate) bool { return c.fresh == nil })
		if len(unconfirmed) == 0 {
			break
		}
		s.budget = max(total, s.spent+total/20)
		if err := s.confirm(unconfirmed, true); err != nil {
			return err
		}
	}
	return nil
}

// searchOn adjusts again, with what the fresh fights showed. If that finds nothing, it goes back to the undecided.
func (s *search) searchOn(undecided []*candidate) error {
	budget := s.budget
	s.budget = (s.spent + budget) / 2
	err := s.explore()
	s.budget = budget
	if err == nil || errors.Is(err, errSpent) {
		err = s.confirm(s.found(), true)
	}
	if err != nil || len(s.reached()) > 0 {
		return err
	}
	return s.confirm(undecided, true)
}

// sides returns the candidates that are too weak and those that are too strong,
// nearest first. Once a side has some with fresh fights, it is those alone.
func (s *search) sides() (sides [2][]*candidate) {
	for _, c := range s.ranked(s.all) {
		if s.Target.gap(c.best().Score) > 0 {
			sides[0] = append(sides[0], c)
		} else {
			sides[1] = append(sides[1], c)
		}
	}
	for i, side := range sides {
		if fresh := lists.Filter(side, func(c *candidate) bool { return c.best() == c.fresh }); len(fresh) > 0 {
			sides[i] = fresh
		}
	}
	return sides
}

// nearest returns the nearest candidate on each side of the target, the nearer first.
func (s *search) nearest() []*candidate {
	var nearest []*candidate
	for _, side := range s.sides() {
		// Of many with few fights, some only look near.
		lists.SortBy(side, func(c *candidate) float64 { return s.miss(c) + 2*s.Target.standardError(c.best().Score) })
		nearest = append(nearest, side[:min(len(side), 1)]...)
	}
	nearest = s.ranked(nearest)
	if len(nearest) == 2 && s.Target.counted(nearest[0].best().Score) && !s.Target.counted(nearest[1].best().Score) {
		return nearest[:1]
	}
	return nearest
}

// reached returns the confirmed matches, nearest first.
func (s *search) reached() []*candidate {
	passed := lists.Filter(s.all, func(c *candidate) bool { return c.verdict == stats.Pass })
	lists.SortBy(passed, func(c *candidate) float64 { return math.Abs(s.Target.gap(c.fresh.Score)) })
	return distinct(passed, MostMatches)
}

// confirm puts candidates to a sequential test on seeds of their own. It looks at half as many fights again
// each time, until each is shown to be within the tolerance or outside it, or the fights allowed run out.
// Unless patient, it soon leaves those that look near the edge. A later call with those takes their test up again.
func (s *search) confirm(open []*candidate, patient bool) error {
	if len(open) == 0 {
		return nil
	}
	s.confirmations++
	for _, c := range lists.Filter(open, func(c *candidate) bool { return c.fresh == nil }) {
		c.fresh, c.verdict = &Trial{Party: c.Party, Seeds: s.confirmations}, stats.Undecided
	}
	// fightsIn is what each of the open ones can have in all, with so many more seconds.
	fightsIn := func(seconds float64) float64 {
		var cost float64
		for _, c := range open {
			cost += s.cost(c)
		}
		return float64(open[0].fresh.Fights) + seconds/cost
	}
	wanted := max(min(fightsIn(0.25), s.Target.fightsFor(12)), s.Target.fightsFor(4.5), 256)
	n := max(roundUp(min(wanted, fightsIn(0.7*(s.budget-s.spent)))), s.first, s.Fights, open[0].fresh.Fights)

	const earlyLooks = 3 // after which one that is still open is near the edge
	for look := 0; ; look++ {
		var trials []*Trial
		for _, c := range open {
			trials = append(trials, c.fresh)
		}
		if err := s.run(s.game.Fight, trials, n); err != nil {
			return err
		}
		if s.Solve == Always && look == 0 || s.Solve == NearTheEdge && look == earlyLooks {
			if err := s.run(s.game.Solve, trials, int64(s.Target.fightsFor(100))); err != nil {
				return err
			}
		}
		for _, c := range open {
			c.Failed, c.verdict = c.fresh.Failed, s.Target.verdict(c.fresh.Score, stats.RiskAt(c.looks, risk))
			c.looks++
		}
		// Proving one outside that already looks it would take fights from those that may be inside.
		open = lists.Filter(open, func(c *candidate) bool {
			least := math.Abs(s.Target.gap(c.fresh.Score)) - s.Target.standardError(c.fresh.Score)
			return c.verdict == stats.Undecided && (look < earlyLooks || least <= s.Target.Tolerance) &&
				(patient || look == 0 || least <= 0.45*s.reach)
		})
		if len(open) == 0 || look >= 2 && len(s.reached()) > 0 {
			return nil
		}
		n = roundUp(1.5 * float64(n))
		if float64(n) > min(fightsIn(s.budget-s.spent), s.Target.fightsFor(125)) {
			return nil
		}
	}
}
