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
	total := s.total
	s.budget = total - (total-s.budget)/2 // the rest is kept for the nearest
	if s.Thinking {
		s.budget = 0.9 * total
	}
	// One that turns out near the edge of a goal is slow to confirm. Moving on to a better one is quicker.
	first := s.found()
	err := s.confirm(first, s.Pool == nil && !s.Adjust)
	if err == nil && s.Pool != nil && !s.Adjust {
		err = s.replenish()
	}
	if err == nil && len(first) > 0 && len(s.reached()) == 0 {
		err = s.searchOn()
	}
	if err == nil && s.Pool != nil && len(s.reached()) < s.least {
		err = s.confirm(s.undecided(), true)
	}
	// Any that the search could not rule out gets its turn, before the target is called out of reach.
	for err == nil && len(s.reached()) == 0 {
		open := lists.Filter(s.all, (*candidate).open)
		if len(open) == 0 {
			break
		}
		err = s.race(open, 2*finalists)
		if err == nil {
			ready := s.ranked(lists.Filter(open, func(c *candidate) bool { return c.open() && c.has(s.enough) }))
			err = s.confirm(ready[:min(len(ready), UsualParties)], true)
		}
	}
	// A few fights ruled the rest out, but are too few to tell which came nearest.
	for n, width := 4*s.first, 64; err == nil && len(s.reached()) == 0 && width > 0; n, width = 4*n, width/4 {
		sides := s.sides()
		var nearest []*candidate
		for _, side := range sides {
			nearest = append(nearest, lists.Filter(side[:min(len(side), width)], func(c *candidate) bool {
				return s.goals.distance(&c.Score, -2) <= s.goals.distance(&side[0].Score, 2)
			})...)
		}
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

// replenish looks for others in the place of parties that fresh seeds did not confirm.
func (s *search) replenish() error {
	const mostRounds = 3
	for round := 0; round < mostRounds && len(s.reached()) < s.least && s.spent < s.budget/2; round++ {
		if err := s.explore(); err != nil {
			return err
		}
		more := s.found()
		if len(more) == 0 {
			break
		}
		if err := s.confirm(more, false); err != nil {
			return err
		}
	}
	return nil
}

// undecided returns the candidates whose test was left open though they look right, and that would add a party.
func (s *search) undecided() []*candidate {
	reached := s.reached()
	left := s.ranked(lists.Filter(s.all, func(c *candidate) bool {
		return c.fresh != nil && c.verdict == stats.Undecided && s.goals.distance(&c.fresh.Score, 0) < 1
	}))
	return s.distinct(left, s.least-len(reached), reached...)
}

// searchOn explores again, with what the fresh fights showed. If that finds nothing, it goes back to the undecided.
func (s *search) searchOn() error {
	budget := s.budget
	s.budget = (s.spent + budget) / 2
	err := s.explore()
	s.budget = budget
	if err == nil || errors.Is(err, errSpent) {
		err = s.confirm(s.found(), true)
	}
	for _, c := range s.ranked(s.all) {
		if err == nil && len(s.reached()) == 0 && c.fresh != nil && c.verdict == stats.Undecided {
			err = s.confirm([]*candidate{c}, true)
		}
	}
	return err
}

// sides returns the candidates that lie above a lone goal and those that lie below, nearest first.
// Of several goals, all are on one side. Once a side has some with fresh fights, it is those alone.
func (s *search) sides() (sides [2][]*candidate) {
	for _, c := range s.ranked(s.all) {
		if len(s.every) > 1 || s.isAbove(c) {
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
		lists.SortBy(side, func(c *candidate) float64 {
			score := &c.best().Score
			return s.miss(c) + s.goals.distance(score, 2) - s.goals.distance(score, 0)
		})
		nearest = append(nearest, side[:min(len(side), 1)]...)
	}
	nearest = s.ranked(nearest)
	counted := func(i int) bool { return s.goals[0].counted(&nearest[i].best().Score) }
	if len(nearest) == 2 && counted(0) && !counted(1) {
		return nearest[:1]
	}
	return nearest
}

// reached returns the confirmed matches, nearest first.
func (s *search) reached() []*candidate {
	passed := slices.Clone(s.passed)
	lists.SortBy(passed, func(c *candidate) float64 {
		if len(s.goals) < len(s.every) {
			return s.miss(c)
		}
		gap, _ := s.goals[0].gap(&c.fresh.Score)
		return s.goals.distance(&c.fresh.Score, 0) + math.Abs(gap)/1e3
	})
	return s.distinct(passed, s.Parties)
}

// riskOf is the risk that the test of a candidate takes, counted from 0. The first takes just under
// the usual risk, and all together 1%, however many there are: 1/((n+10)(n+11)) sums to 1/10.
func riskOf(candidate int) float64 { return 100 * risk / float64((candidate+10)*(candidate+11)) }

// confirm puts candidates to a sequential test on seeds of their own. It looks at half as many fights again
// each time, until each is shown to be within the goals or outside them, or the fights allowed run out.
// Unless patient, it soon leaves those that look near the edge. A later call with those takes their test up again.
func (s *search) confirm(open []*candidate, patient bool) error {
	open = s.enter(open)
	if len(open) == 0 {
		return nil
	}
	const earlyLooks = 3 // after which one that is still open is near the edge
	most := max(min(s.goals.fightsFor(125), 1e8), 1e6)
	for look, n := 0, s.firstLook(open); ; look++ {
		next := stats.RoundUp(1.5 * float64(n))
		if err := s.run(s.game.Fight, freshOf(open), n); err != nil {
			return err
		}
		last := float64(next) > min(s.fightsIn(open, s.budget-s.spent), most)
		// Solving may fail, so at first it gets no more work than the fights have had.
		var err error
		switch hopeful := s.Solve == NearTheEdge && look >= earlyLooks && len(s.reached()) == 0; {
		case s.Solve == Always && look == 0, hopeful && last:
			err = s.run(s.game.Solve, freshOf(open), int64(most))
		case hopeful && patient && look == earlyLooks+1:
			err = s.run(s.game.Solve, freshOf(open), n)
		}
		if err != nil {
			return err
		}
		for _, c := range open {
			s.judge(c)
		}
		// Proving one outside that already looks it would take fights from those that may be inside.
		open = lists.Filter(open, func(c *candidate) bool {
			score := &c.fresh.Score
			return c.verdict == stats.Undecided && (look < earlyLooks || s.goals.distance(score, -2) <= 1) &&
				(patient || s.goals.distance(score, -1) <= 0.45*s.reach)
		})
		reached := len(s.reached())
		if len(open) == 0 || last || look >= 2 && reached >= s.least || look >= 5 && reached > 0 {
			return nil
		}
		n = next
	}
}

// enter gives candidates their fresh seeds, and returns those to fight on them.
func (s *search) enter(candidates []*candidate) []*candidate {
	for _, solved := range lists.Filter(candidates, func(c *candidate) bool { return c.Exact }) { // no seed flatters it
		solved.fresh = solved.Trial
		s.judge(solved)
	}
	open := lists.Filter(candidates, func(c *candidate) bool { return !c.Exact })
	if len(open) == 0 {
		return nil
	}
	// Where fights are slow, one party that is confirmed is worth more than five that are not.
	affordable := (s.budget - s.spent) / s.cost(open[0]) / max(min(s.goals.fightsFor(6), mostSearched), 256)
	open = open[:int(max(min(affordable, float64(len(open))), 1))]
	s.confirmations++
	for _, c := range lists.Filter(open, func(c *candidate) bool { return c.fresh == nil }) {
		c.fresh, c.verdict, c.risk = &Trial{Party: c.Party, Seeds: s.confirmations}, stats.Undecided, riskOf(s.tested)
		s.tested++
	}
	return open
}

func freshOf(candidates []*candidate) (trials []*Trial) {
	for _, c := range candidates {
		trials = append(trials, c.fresh)
	}
	return trials
}

// fightsIn is the fresh fights that each of some candidates can have in all, with so many more seconds.
func (s *search) fightsIn(open []*candidate, seconds float64) float64 {
	var cost float64
	for _, c := range open {
		cost += s.cost(c)
	}
	return float64(open[0].fresh.Fights) + seconds/cost
}

// firstLook is the fights that confirm a party in the middle of the goals, or more if they are cheap.
func (s *search) firstLook(open []*candidate) int64 {
	errors := 4.2
	if !slices.ContainsFunc(open, func(c *candidate) bool { return !s.rulesOut(c) }) { // they are only to be shown
		errors = 2.5
	}
	cheap := min(s.fightsIn(open, 0.06), max(s.goals.fightsFor(12), 10_000))
	wanted := max(cheap, min(s.goals.fightsFor(errors), mostSearched), 256, 1.5*float64(open[0].fresh.Fights))
	return max(stats.RoundUp(min(wanted, s.fightsIn(open, 0.7*(s.budget-s.spent)))),
		s.first, s.Fights, open[0].fresh.Fights)
}

// judge takes one more look at a candidate's fresh fights. It passes only if it passes on each goal, and such
// an intersection-union test (Berger, 1982) is wrong no more often than the test of one goal.
func (s *search) judge(c *candidate) {
	c.Failed, c.verdict, c.verdicts = c.fresh.Failed, stats.Pass, nil
	for _, g := range s.every {
		c.verdicts = append(c.verdicts, g.verdict(s.game, c.fresh, stats.RiskAt(c.looks, c.risk)))
	}
	for _, g := range s.goals {
		c.verdict = stats.Both(c.verdict, c.verdicts[g.place])
	}
	c.looks++
	if c.verdict == stats.Pass {
		s.passed = append(s.passed, c)
	}
}
