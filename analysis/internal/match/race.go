package match

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A search is the state of one call of Find.
type search struct {
	Options
	game   Game
	random *rand.Rand

	all   []*candidate // in the order they were thought of
	byKey map[string]*candidate

	spent, budget float64 // in seconds of counted work on one core
	fights        int64   // of all candidates
	confirmations int

	// These follow from what a fight costs, and are 0 until that is known.
	first, enough int64   // the fewest and the most fights that the search gives a candidate
	fightCost     float64 // in seconds
	setup         float64 // the seconds to check and compile a party, each time that it is fought
	reach         float64 // the tolerance or, if enough fights cannot resolve that, what they can
}

// A candidate is a party that the search has thought of, with its fights on the search's seeds.
type candidate struct {
	Trial
	opening Score         // after its first few fights
	fresh   *Trial        // nil until it is put to fresh seeds
	looks   int           // at the fresh fights
	verdict stats.Verdict // only fresh seeds give a pass
	change  float64       // how far its stats were moved, as a mean share of how far they can
}

const (
	finalists = 6    // get the search's full number of fights at a time
	risk      = 1e-3 // of calling a party reached that is not, or of ruling out one that is

	// Seconds of counted work on one core.
	patientSeconds = 3    // after which the search is content with any match
	searchSeconds  = 15   // after which it gives up
	totalSeconds   = 26   // with the confirming
	setupSeconds   = 1e-3 // at the least
)

// errSpent says that the work allowed has run out.
var errSpent = errors.New("the budget is spent")

// candidate returns the candidate that is a party, the same one each time.
func (s *search) candidate(p Party) *candidate {
	if !slices.ContainsFunc(p.Steps, func(step int) bool { return step != 0 }) {
		p.Steps = nil
	}
	key := p.key()
	if s.byKey[key] == nil {
		s.byKey[key] = &candidate{Trial: Trial{Party: p}, verdict: stats.Undecided}
		s.all = append(s.all, s.byKey[key])
	}
	return s.byKey[key]
}

func (p Party) key() string { return fmt.Sprint(p.Mix, p.Steps) } // fmt sorts a map's keys

// best is the fights that speak for the candidate: the fresh ones, if it has had any.
func (c *candidate) best() *Trial {
	if c.fresh != nil && c.fresh.begun() {
		return c.fresh
	}
	return &c.Trial
}

func (c *candidate) tried() bool  { return c.begun() || c.Failed }
func (c *candidate) fought() bool { return c.begun() && !c.Failed }

// open reports whether the candidate has been neither ruled out nor put to fresh seeds.
func (c *candidate) open() bool { return c.fought() && c.fresh == nil && c.verdict == stats.Undecided }

// miss orders candidates: by how far off they are, and then by how one-sided their fights are.
func (s *search) miss(c *candidate) float64 {
	score := c.best().Score
	gap := s.Target.gap(score)
	miss := math.Abs(gap) + s.Target.standardError(score)/2 + c.change/1e6 // the change only breaks ties
	if share := gap + s.Target.Share; miss > s.Target.Tolerance &&
		(share < stats.Negligible || share > 1-stats.Negligible) {
		miss += math.Abs(score.lead()) / 10
	}
	return miss
}

// ranked returns the candidates that were fought, nearest first.
func (s *search) ranked(candidates []*candidate) []*candidate {
	ranked := lists.Filter(lists.Unique(candidates), (*candidate).fought)
	lists.SortBy(ranked, s.miss)
	return ranked
}

// distinct returns up to n of the candidates, in order, that do not resemble one before them.
func distinct(candidates []*candidate, n int) []*candidate {
	var chosen []*candidate
	for _, c := range candidates {
		if len(chosen) < n && !c.resemblesAny(chosen) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func (c *candidate) resemblesAny(others []*candidate) bool {
	return slices.ContainsFunc(others, func(other *candidate) bool { return c.Mix.resembles(other.Mix) })
}

// promising reports whether a candidate is worth putting to fresh seeds.
func (s *search) promising(c *candidate) bool {
	return c.open() && c.Fights >= s.enough &&
		math.Abs(s.Target.gap(c.Score))+s.Target.standardError(c.Score) <= s.reach
}

// found returns the promising candidates that differ from each other, best first.
func (s *search) found() []*candidate {
	found := lists.Filter(s.all, s.promising)
	// Moving the stats all their way is as bad as missing by the whole
	// tolerance, and so is a fifth of fights undecided.
	lists.SortBy(found, func(c *candidate) float64 { return s.miss(c)/s.reach + c.change + float64(5*c.undecided()) })
	return distinct(found, MostMatches)
}

// cost is the seconds that one fight of a candidate takes, or is likely to.
func (s *search) cost(c *candidate) float64 {
	if c.Fights == 0 {
		return s.spent / float64(max(s.fights, 1))
	}
	return max(c.Seconds, 1e-9) / float64(c.Fights)
}

// run does some work on trials, and counts it.
func (s *search) run(work func([]*Trial, int64) error, trials []*Trial, n int64) error {
	count := func(sign int64) {
		for _, t := range trials {
			s.spent, s.fights = s.spent+float64(float64(sign)*t.Seconds), s.fights+sign*t.Fights
		}
	}
	count(-1)
	defer count(1)
	s.spent += float64(s.setup * float64(len(trials)))
	return work(trials, n)
}

// pilot learns what a fight costs from the first candidate that can be fought.
func (s *search) pilot(candidates []*candidate) error {
	for i := 0; s.first == 0 && i < len(candidates); i++ {
		c := candidates[i]
		if err := s.run(s.game.Fight, []*Trial{&c.Trial}, fewestFights); err != nil {
			return err
		}
		if c.fought() {
			s.plan(s.cost(c))
			s.review(c)
		}
	}
	return nil
}

const fewestFights, usualFights = 4, 16

// plan shares out the budget, given the seconds that a fight takes.
func (s *search) plan(cost float64) {
	// Setting up is not counted work. Long fights come from large programs, which take many fights' time to compile.
	s.fightCost, s.setup = cost, min(max(150*cost, setupSeconds), 0.15)
	s.budget = max(searchSeconds, 2*float64(s.Fights)*cost)
	s.first = int64(min(max(s.budget/200/cost, fewestFights), usualFights))
	wanted := max(min(1.5/cost, s.Target.fightsFor(4)), s.Target.fightsFor(2.5), 256)
	s.enough = max(roundUp(min(wanted, s.budget/5/cost)), s.first)
	s.reach = max(s.Target.Tolerance, 2*math.Sqrt(s.Target.variance()/float64(s.enough)))
}

// fight brings candidates up to n fights, or to the first few if that is more. It takes
// them in order for as long as the budget lasts, and then returns errSpent.
func (s *search) fight(candidates []*candidate, n int64) error {
	if err := s.pilot(candidates); err != nil {
		return err
	}
	n = max(n, s.first)
	waiting := lists.Filter(lists.Unique(candidates), func(c *candidate) bool { return !c.Failed && c.Fights < n })
	for len(waiting) > 0 {
		// Costs are guesses, so a batch takes only a part of what is left.
		var batch []*Trial
		left, cost := s.budget-s.spent, 0.0
		for _, c := range waiting {
			cost += s.setup + float64(s.cost(c)*float64(n-c.Fights))
			if cost > left || len(batch) > 0 && cost > left/4 {
				break
			}
			batch = append(batch, &c.Trial)
		}
		if len(batch) == 0 {
			return errSpent
		}
		if err := s.run(s.game.Fight, batch, n); err != nil {
			return err
		}
		for _, c := range waiting[:len(batch)] {
			s.review(c)
		}
		waiting = waiting[len(batch):]
	}
	return nil
}

// review rules a candidate out if its fights so far do. Once it has fresh ones, only those count.
func (s *search) review(c *candidate) {
	if c.Fights == s.first {
		c.opening = c.Score
	}
	if c.fresh == nil {
		c.verdict = stats.Both(stats.Undecided, s.Target.verdict(c.Score, risk))
	}
}

// race gives more and more fights to the nearest candidates that are not ruled out, and at most width of them get
// the full number. It is a racing algorithm (Maron and Moore, 1994) that narrows as successive halving does.
func (s *search) race(candidates []*candidate, width int) error {
	if err := s.fight(candidates, 0); err != nil {
		return err
	}
	for n := s.first; n < s.enough; {
		n *= 4
		if 2*n > s.enough {
			n = s.enough
		}
		open := s.ranked(lists.Filter(candidates, func(c *candidate) bool { return c.open() && c.Fights < n }))
		room := min(len(open), width*int(math.Sqrt(float64(s.enough/n))))
		if err := s.fight(open[:room], n); err != nil {
			return err
		}
	}
	return nil
}

// roundUp rounds a number of fights up to two significant digits.
func roundUp(fights float64) int64 {
	n, unit := int64(math.Ceil(min(fights, 1e12))), int64(1)
	for n > 100*unit {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}
