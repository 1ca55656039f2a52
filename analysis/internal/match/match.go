// Package match searches for monsters that give the players wanted odds.
//
// It knows a party only as numbers, and learns of it only through a [Game]. Parties are compared
// on shared seeds. Those fights flatter the winners, so every figure that is returned, and every
// party that is called reached, rests on fresh seeds that played no part in choosing it.
// Effort is bounded by counted work and never by the clock, so a search is the same on any machine.
package match

import (
	"errors"
	"math/rand/v2"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Game fights parties. The trials of one call have the same Seeds.
type Game interface {
	// Fight brings each trial up to n fights, and updates its Score, even if it is stopped early.
	Fight(trials []*Trial, n int64) error

	// Solve gives an exact Score to the trials for which that is less work than n fights.
	Solve(trials []*Trial, n int64) error

	// Adjustments are the stats of a mix's monsters that may move.
	Adjustments(Mix) []Adjustment
}

// A Mix is the number of monsters of each kind, without zeros. The Game says what a kind is.
type Mix map[int]int

// A Party is a mix, with so many steps of each of its Adjustments. Steps is nil if none has moved.
type Party struct {
	Mix   Mix
	Steps []int
}

// A Trial is a party's fights on one stream of seeds: 0 is the search's, and the others are fresh.
type Trial struct {
	Party
	Seeds int
	Score
}

// A Score is what the search needs to know of some fights.
type Score struct {
	Fights int64
	Exact  bool
	Failed bool // the rules fail with this party

	Wins, Losses              float64 // the players': counts, or chances if Exact
	PlayersLeft, MonstersLeft float64 // the mean share of each side's hp
	LeadVariance              float64 // of one fight's PlayersLeft - MonstersLeft
	Seconds                   float64 // of counted work on one core
}

// Options say what to look for, and where.
type Options struct {
	Target Target
	Seed   uint64

	// Pool, unless nil, has the mixes to choose among. Otherwise the search starts from the
	// first of Ladder, and goes on to the others if that is towards the target.
	Pool   *Pool
	Ladder []Mix

	Adjust bool // stats may move

	Fights int64 // the least behind a figure, whatever that costs
	Solve  Solving
}

// Solving says when a party is solved exactly, if it can be.
type Solving int

// The times to solve.
const (
	NearTheEdge Solving = iota // where sampling is slow to settle it
	Always
	Never
)

// A Result holds the parties that meet the target, or else the nearest on each side.
type Result struct {
	Trials  []*Trial // nearest first; on the search's own seeds only if it was stopped
	Reached bool
	Why     Shortfall // empty if it was reached, or the search was stopped

	Tried    int  // parties that were fought
	Complete bool // those are all that the options allow
}

// A Shortfall says why a target was not reached. It speaks only of the parties that were tried.
type Shortfall string

// The shortfalls.
const (
	TooWeak     Shortfall = "too_weak"     // the players win too often against each
	TooStrong   Shortfall = "too_strong"   // and too seldom
	StepsOver   Shortfall = "steps_over"   // some are too weak, and the rest too strong
	Borderline  Shortfall = "borderline"   // the fights allowed neither confirm nor rule out one of them
	NoneDecided Shortfall = "none_decided" // neither side won any fight
)

// MostMatches is the number of different parties that a search of a pool looks for.
const MostMatches = 5

// Find searches, and confirms what it found. With an error of the game's, it returns what it had by then.
func Find(game Game, o Options) (Result, error) {
	s := &search{Options: o, game: game, byKey: map[string]*candidate{}, random: rand.New(rand.NewPCG(o.Seed, 0))}
	err := s.explore()
	if err == nil || errors.Is(err, errSpent) {
		err = s.conclude()
	}
	shown := s.reached()
	r := Result{Reached: len(shown) > 0, Tried: len(lists.Filter(s.all, (*candidate).tried))}
	if !r.Reached {
		shown = s.nearest()
	}
	for _, c := range shown {
		r.Trials = append(r.Trials, c.best())
	}
	if !r.Reached && err == nil {
		r.Why = s.shortfall()
	}
	r.Complete = o.Pool != nil && !o.Adjust && float64(r.Tried) == o.Pool.Parties()
	return r, err
}

// explore tries the numbers of monsters first, and then their stats.
func (s *search) explore() error {
	if s.Pool == nil {
		starts, err := s.climb()
		if err != nil || !s.Adjust {
			return err
		}
		return s.adjustEach(starts, 1)
	}
	if len(s.all) == 0 {
		if err := s.choose(); err != nil || !s.Adjust {
			return err
		}
	}
	return s.adjustEach(distinct(s.ranked(s.all), MostMatches), MostMatches)
}

// climb tries the ladder. It returns the parties to adjust: the last, and failing that the nearest.
func (s *search) climb() ([]*candidate, error) {
	rungs := []*candidate{s.candidate(Party{Mix: s.Ladder[0]})}
	if err := s.race(rungs, 1); err != nil {
		return nil, err
	}
	grows := s.Ladder[len(s.Ladder)-1].size() > s.Ladder[0].size()
	if tooWeak := s.Target.gap(rungs[0].Score) > 0; len(s.Ladder) == 1 || s.promising(rungs[0]) || tooWeak != grows {
		return rungs, nil
	}
	for _, mix := range s.Ladder[1:] {
		rungs = append(rungs, s.candidate(Party{Mix: mix}))
	}
	if err := s.race(rungs, finalists); err != nil {
		return nil, err
	}
	nearest := s.ranked(rungs)
	if len(nearest) == 0 || s.promising(nearest[0]) {
		return nil, nil
	}
	return lists.Unique([]*candidate{rungs[len(rungs)-1], nearest[0]}), nil
}

func (s *search) shortfall() Shortfall {
	var weak, strong bool
	for _, c := range lists.Filter(s.all, (*candidate).fought) {
		switch score := c.best().Score; {
		case !s.Target.counted(score):
		case c.verdict != stats.Fail:
			return Borderline
		case s.Target.gap(score) > 0:
			weak = true
		default:
			strong = true
		}
	}
	switch {
	case weak && strong:
		return StepsOver
	case weak:
		return TooWeak
	case strong:
		return TooStrong
	}
	return NoneDecided
}

func (m Mix) size() (monsters int) {
	for _, count := range m {
		monsters += count
	}
	return monsters
}

// resembles reports whether two mixes have more than two thirds of the larger in common.
func (m Mix) resembles(other Mix) bool {
	common := 0
	for kind, count := range m {
		common += min(count, other[kind])
	}
	larger := max(m.size(), other.size())
	return 3*common > 2*larger || larger == 0
}
