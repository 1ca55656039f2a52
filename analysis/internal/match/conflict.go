package match

import (
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// explain finds out why no party meets all the goals, by searching for fewer. Should that lead to a party
// that may meet them all, it is confirmed as any other, and the result is empty.
func (s *search) explain() (Result, error) {
	r := Result{Why: Conflict}
	var attainable goals
	for _, g := range s.goals {
		nearest, met, err := s.searchFor(goals{g})
		if err != nil || nearest == nil {
			return Result{}, err
		}
		if met {
			attainable = append(attainable, g)
		} else {
			r.Why, r.Unmet = OutOfReach, append(r.Unmet, g.place)
		}
		shown := s.show(nearest)
		shown.For = []int{g.place}
		r.Shown = append(r.Shown, shown)
	}
	conflict, err := s.conflictAmong(attainable)
	if err != nil || s.shortfall() != Conflict {
		return Result{}, err
	}
	for _, g := range conflict {
		r.Conflict = append(r.Conflict, g.place)
	}
	r.Shown = merged(r.Shown, slices.Concat(r.Unmet, r.Conflict))
	return r, nil
}

// merged takes the nearest party for each goal. One party serves for two goals if it is the
// nearest for both, or if it meets one that is not at fault.
func merged(nearest []Shown, atFault []int) (shown []Shown) {
	lists.SortBy(nearest, func(s Shown) float64 { return -float64(min(slices.Index(atFault, s.For[0]), 0)) })
	for _, party := range nearest {
		goal := party.For[0]
		i := slices.IndexFunc(shown, func(other Shown) bool {
			return other.Verdicts[goal] == party.Verdicts[goal] &&
				(other.key() == party.key() || other.Verdicts[goal] == stats.Pass && !slices.Contains(atFault, goal))
		})
		if i < 0 {
			shown = append(shown, party)
		} else {
			shown[i].For = append(shown[i].For, goal)
		}
	}
	return shown
}

// conflictAmong takes goals that can each be met. It drops each without which the rest are still
// not met together, which leaves an irreducible set: the deletion filter (Chinneck and Dravnieks, 1991).
func (s *search) conflictAmong(conflict goals) (goals, error) {
	if len(conflict) < 2 {
		return nil, nil
	}
	if len(conflict) < len(s.goals) {
		if _, met, err := s.searchFor(conflict); met || err != nil {
			return nil, err
		}
	}
	for i := len(conflict) - 1; i >= 0 && len(conflict) > 2; i-- {
		rest := slices.Delete(slices.Clone(conflict), i, i+1)
		_, met, err := s.searchFor(rest)
		if err != nil {
			return nil, err
		}
		if !met {
			conflict = rest
		}
	}
	return conflict, nil
}

// searchFor returns the party that meets some of the goals and is nearest to the others, or else the nearest
// to those goals, which is nil if none could be fought. They count as met unless it is shown to miss one.
func (s *search) searchFor(some goals) (nearest *candidate, met bool, err error) {
	const seconds = 16 // for all such searches together
	share := seconds / float64(2*len(s.every))
	fewer := &search{Options: s.Options, shared: s.shared, goals: some, byKey: map[string]*candidate{}}
	fewer.Parties, fewer.least, fewer.budget, fewer.total = 1, 1, s.spent+share/2, s.spent+share
	fewer.resolve()
	fewer.adopt(s)
	err = fewer.race(lists.Filter(fewer.all, (*candidate).open), finalists)
	if err == nil && len(fewer.found()) == 0 && !fewer.complete() {
		err = fewer.explore()
	}
	if err == nil || errors.Is(err, errSpent) {
		err = fewer.conclude()
	}
	s.adopt(fewer)
	best := append(fewer.reached(), fewer.nearest()...)
	if err != nil || len(best) == 0 {
		return nil, false, err
	}
	if own := s.candidate(best[0].Party); own.fresh == nil && !slices.Contains(best[0].verdicts, stats.Fail) {
		s.budget = s.spent + share
		err = s.confirm([]*candidate{own}, true)
	}
	return best[0], best[0].verdict != stats.Fail, err
}

// adopt takes on the candidates of another search, and judges their fights by its own goals.
func (s *search) adopt(other *search) {
	for _, theirs := range other.all {
		c := s.candidate(theirs.Party)
		c.Trial, c.opening, c.change = theirs.Trial, theirs.opening, theirs.change
		if c.begun() || c.Failed {
			s.review(c)
		}
	}
}
