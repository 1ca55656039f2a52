// Package match searches for monsters that give the players wanted odds, and meet goals on other figures.
//
// It knows a party only as numbers, and learns of it only through a [Game]. Parties are compared
// on shared seeds. Those fights flatter the winners, so every figure that is returned, and every
// party that is called reached, rests on fresh seeds that played no part in choosing it.
// Effort is bounded by counted work and never by the clock, so a search is the same on any machine.
package match

import (
	"cmp"
	"errors"
	"math/rand/v2"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Game fights parties.
type Game interface {
	// Fight brings each trial up to n fights, and updates its Score, even if it is stopped early.
	Fight(trials []*Trial, n int64) error

	// Solve gives an exact Score to the trials for which that is less work than n fights.
	Solve(trials []*Trial, n int64) error

	// Bounds bounds the mean of a trial's figure, by its index in Goals. Each end is wrong with at most that risk.
	Bounds(t *Trial, goal int, risk float64) stats.Span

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

	// Figures are those of Options.Goals, over the fights that count. If Exact, N is 1, or 0 for no value.
	Figures []stats.Sample
}

// Options say what to look for, and where.
type Options struct {
	Target Target // with a Tolerance of 0 there is none, and there must be Goals
	Goals  []Goal
	Seed   uint64

	Parties int // how many different ones to find in a Pool; 0 is UsualParties, but content with fewParties

	// Pool, unless nil, has the mixes to choose among. Otherwise the search starts from the
	// first of Ladder, and goes on to the others if that is towards the target.
	Pool   *Pool
	Ladder []Mix

	Adjust bool // stats may move

	Fights int64 // the least behind a figure, whatever that costs
	Solve  Solving

	// Thinking says that fights are slow because the units think, not because the rules are large.
	Thinking bool
}

// Solving says when a party is solved exactly, if it can be.
type Solving int

// The times to solve.
const (
	NearTheEdge Solving = iota // where sampling is slow to settle it
	Always
	Never
)

// A Result holds the parties that meet every goal, or else the nearest. It counts
// the goals from 0, with the Target, if there is one, before the others.
type Result struct {
	Shown   []Shown // the best first
	Reached bool
	Why     Shortfall // empty if it was reached, or the search was stopped

	// Of several goals, Unmet are those that no party met even alone. Conflict are some of the
	// others that no party met together, though some party met all but any one of them.
	Unmet, Conflict []int

	Tried    int  // parties that were fought
	Complete bool // those are all that the options allow
}

// A Shown is a party of the result. Its fights are on the search's own seeds only if that was stopped, or it is solved.
type Shown struct {
	*Trial
	Verdicts []stats.Verdict // by goal
	For      []int           // of several goals that were not reached, those for which this is the nearest party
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
	OutOfReach  Shortfall = "out_of_reach" // none meets some goal, even if the others are set aside
	Conflict    Shortfall = "conflict"     // each goal is met by some, but none meets them all
)

// UsualParties is the number of different parties that a search of a pool looks for.
const UsualParties = 5

const fewParties = 3

// Find searches, and confirms what it found. With an error of the game's, it returns what it had by then.
func Find(game Game, o Options) (Result, error) {
	least := cmp.Or(o.Parties, fewParties)
	if o.Thinking {
		least = cmp.Or(o.Parties, 1)
	}
	o.Parties = cmp.Or(o.Parties, UsualParties)
	all := goalsOf(o)
	s := &search{
		Options: o, goals: all, least: least, byKey: map[string]*candidate{},
		shared: &shared{game: game, every: all, random: rand.New(rand.NewPCG(o.Seed, 0))},
	}
	var r Result
	err := s.explore()
	if err == nil || errors.Is(err, errSpent) {
		err = s.conclude()
	}
	if err == nil && len(all) > 1 && len(s.reached()) == 0 && s.shortfall() == Conflict {
		r, err = s.explain()
	}
	shown := s.reached()
	switch {
	case len(shown) > 0:
		r = Result{Reached: true}
	case r.Why != "":
	case err == nil:
		r.Why = s.shortfall()
		fallthrough
	default:
		shown = s.nearest()
	}
	for _, c := range shown {
		r.Shown = append(r.Shown, s.show(c))
	}
	r.Tried = len(lists.Filter(s.all, (*candidate).tried))
	r.Complete = s.complete()
	return r, err
}

func (s *search) show(c *candidate) Shown {
	shown := Shown{Trial: c.best(), Verdicts: c.verdicts}
	for len(shown.Verdicts) < len(s.every) {
		shown.Verdicts = append(shown.Verdicts, stats.Undecided)
	}
	return shown
}

func (s *search) complete() bool {
	return s.Pool != nil && !s.Adjust && float64(len(lists.Filter(s.all, (*candidate).tried))) == s.Pool.Parties()
}

// explore tries the numbers of monsters first, and then their stats. Called again, it goes on.
func (s *search) explore() error {
	if s.Pool == nil {
		starts, err := s.climb()
		if err != nil || !s.Adjust {
			return err
		}
		return s.adjustEach(starts, 1)
	}
	if s.chooser == nil || !s.Adjust {
		if err := s.choose(); err != nil || !s.Adjust {
			return err
		}
	}
	return s.adjustEach(s.distinct(s.ranked(s.all), s.Parties), s.wanted())
}

// climb tries the ladder. It returns the parties to adjust: the last, and failing that the nearest.
func (s *search) climb() ([]*candidate, error) {
	rungs := []*candidate{s.candidate(Party{Mix: s.Ladder[0]})}
	if err := s.race(rungs, 1); err != nil {
		return nil, err
	}
	grows := s.Ladder[len(s.Ladder)-1].size() > s.Ladder[0].size()
	if len(s.Ladder) == 1 || s.promising(rungs[0]) || s.goals.onlyWins() && s.isAbove(rungs[0]) != grows {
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

// isAbove reports whether a candidate lies above the first goal. For the wins, it is too weak.
func (s *search) isAbove(c *candidate) bool {
	gap, _ := s.goals[0].gap(&c.best().Score)
	return gap > 0
}

// shortfall is Conflict for any clear miss of several goals, which explain then looks into.
func (s *search) shortfall() Shortfall {
	var weak, strong bool
	for _, c := range lists.Filter(s.all, (*candidate).eligible) {
		switch {
		case s.goals.onlyWins() && !s.goals[0].counted(&c.best().Score):
		case c.verdict != stats.Fail && (c.fresh != nil || len(s.goals) == 1):
			return Borderline
		case s.isAbove(c):
			weak = true
		default:
			strong = true
		}
	}
	switch {
	case len(s.goals) > 1 && (weak || strong):
		return Conflict
	case !s.goals.onlyWins():
		return OutOfReach
	case weak && strong:
		return StepsOver
	case weak:
		return TooWeak
	case strong:
		return TooStrong
	}
	return NoneDecided
}
