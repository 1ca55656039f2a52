// Package tune searches ranges of values for a small change that meets a game's goals.
//
// It knows a game only as knobs, and as figures that it learns through a [Game]. It turns each knob alone. Then, in
// rounds, it fits a model to all that it has seen, and fights the settings that the model likes best: Bayesian
// optimization with a Gaussian process. Once one meets the goals, it looks only at smaller changes. A
// large problem gets a [descent] in place of all that. What it
// finds is checked on fresh seeds. Effort is bounded by counted work, so a search is the same on any machine.
package tune

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Game fights settings.
type Game interface {
	// Fight brings each trial that is not exact up to n fights, all on the same seeds, and updates its Score.
	Fight(trials []*Trial, n int64) error

	// Solve gives an exact Score to the trials for which that takes at most so many seconds each.
	Solve(trials []*Trial, seconds float64) error

	// Check judges the goals after some changes, within so many seconds. Each attempt, from 1, has fresh seeds.
	Check(changes []Change, attempt int, seconds float64) (stats.Verdict, error)
}

// A Change is a value for the knob with that index.
type Change struct {
	Knob  int
	Value float64
}

// A Trial is the fights of one cell after some changes. A cell is an encounter, or one choice of options in it.
type Trial struct {
	Changes []Change
	Cell    int
	Score

	users   []*setting
	opening []stats.Estimate // its first Figures
}

// A Score is what the search needs to know of some fights.
type Score struct {
	Fights  int64
	Exact   bool
	Failed  bool             // the rules fail after these changes
	Seconds float64          // of counted work on one core
	Figures []stats.Estimate // by column, with 95% intervals; nil before the first fight

	// Lead is the players' hp left less the monsters', in standard deviations.
	Lead float64
}

// The first columns of a Score. The others are the Game's to choose.
const (
	Win   = iota
	Lean  // from -1 to 1, how one-sided and quick the fights are, positive for the players
	Stall // the mean of the hp that the two sides have left
)

// A Problem is what may change, and what must hold.
type Problem struct {
	Knobs []Knob
	Goals [][]Claim
	Cells int // that the goals are about. Those of Unbounded may go on from there

	// Unbounded are the win rates that no goal bounds. A setting that
	// pushes one to an extreme is taken only if no other is found.
	Unbounded []Rate

	// Reads holds for each cell the knobs that can affect it.
	Reads [][]int

	// Progress, unless nil, hears now and then how the search stands.
	Progress func(Progress)

	Seed   uint64
	Sample bool // never solve
}

// Progress is how a search stands: the settings that it has tried, and of the goals' claims
// how many the best of them seems to meet.
type Progress struct{ Tried, Met, Claims int }

// Settings is the number of settings that the knobs allow.
func (p Problem) Settings() float64 {
	size := 1.0
	for _, k := range p.Knobs {
		size *= float64(newKnob(k).stops)
	}
	return size
}

// A Rate is the mean win rate of some cells, and what it is before any change.
type Rate struct {
	Cells  []int
	Before float64
}

// Allowed is where a change may put a rate: from 10% to 90%, and beyond an end that it is beyond already.
func (r Rate) Allowed() stats.Span {
	allowed := stats.Span{Low: 0.1, High: 0.9}
	if r.Before < allowed.Low {
		allowed.Low = 0
	} else if r.Before > allowed.High {
		allowed.High = 1
	}
	return allowed
}

// A Result is the least change found that meets the goals, or else the best attempt.
type Result struct {
	Changes []Change
	Attempt int      // of the Check of those changes; 0 if they have had none
	Trials  []*Trial // the search's own of those changes, by cell
	Reached bool
	Extreme bool // the changes push an unbounded rate to an extreme, and nothing else that was tried meets the goals

	// Conflict holds goals that each setting tried was shown to miss, with none to spare.
	// Unmoved says that it is one goal, and that every change gave it the same fights.
	Conflict []int
	Unmoved  bool

	Tried int
}

// Attempts is the number of times that Find may call Check.
const Attempts = 3

// Find searches. The game as it is must have failed its own check. With an error, it returns what it had by then.
func Find(game Game, p Problem) (Result, error) {
	t := &tuner{Problem: p, game: game, random: rand.New(rand.NewPCG(p.Seed, 0)), byKey: map[string]*setting{}}
	for _, k := range p.Knobs {
		t.knobs = append(t.knobs, newKnob(k))
	}
	for goal := range p.Goals {
		t.wanted = append(t.wanted, goal)
	}
	t.preferred = append(slices.Clip(t.wanted), len(p.Goals))
	t.Goals = append(slices.Clip(p.Goals), limitsOn(p.Unbounded))
	t.byCell, t.trials = make([][]*Trial, len(p.Reads)), map[string]*Trial{}

	var r Result
	err := t.tune(&r)
	if err != nil && !r.Reached && len(t.fought()) > 1 {
		t.show(&r, t.pick(), 0)
	}
	r.Tried = t.tried()
	return r, err
}

func (t *tuner) tried() int {
	return len(lists.Filter(t.all, func(s *setting) bool { return s.figures != nil || s.failed() }))
}

// tell reports the progress.
func (t *tuner) tell() {
	if t.Progress == nil || t.all[0].figures == nil {
		return
	}
	p, best := Progress{Tried: t.tried()}, cmp.Or(t.pick(), t.all[0])
	for _, c := range slices.Concat(t.Goals[:len(t.wanted)]...) {
		p.Claims++
		if c.test(best.trials, 0) == stats.Pass {
			p.Met++
		}
	}
	t.Progress(p)
}

// Seconds of counted work on one core.
const (
	searchSeconds = 16
	checkSeconds  = 6 // for the first attempt, and half as many for each of the others
	setupSeconds  = 1e-3

	largeSearchSeconds = 45
	largeCheckSeconds  = 16
	largeSetupSeconds  = 2e-3
)

func (t *tuner) tune(r *Result) error {
	if err := t.begin(); err != nil {
		return err
	}
	doubted := false // some check neither bore a setting out nor ruled it out
	for attempt := 1; attempt <= Attempts; attempt++ {
		if attempt == 1 || t.cheapest(t.preferred) == nil && slices.ContainsFunc(t.all, t.misled) {
			if err := t.explore(attempt); err != nil {
				return err
			}
		}
		best := t.pick()
		if t.descent != nil && attempt > 1 {
			best = cmp.Or(t.descent.pick(t.preferred), t.descent.pick(t.wanted), best)
		}
		if best == nil || attempt > 1 && best.verdict(t.wanted) == stats.Fail {
			break
		}
		verdict, err := t.game.Check(t.changes(best.at), attempt, t.checkSeconds/float64(min(attempt, 2)))
		if err != nil {
			return err
		}
		best.refuted, r.Reached = verdict != stats.Pass, verdict == stats.Pass
		if r.Reached || r.Attempt == 0 {
			t.show(r, best, attempt)
		}
		if r.Reached {
			r.Extreme = best.verdict(t.preferred) == stats.Fail
			return nil
		}
		doubted = doubted || verdict == stats.Undecided
	}
	return t.findConflict(r, doubted)
}

// misled reports whether a setting seemed to meet the goals, and fresh fights did not bear that out.
func (t *tuner) misled(s *setting) bool { return s.refuted && s.verdict(t.wanted) == stats.Pass }

// explore looks for the least change that keeps the unbounded rates from extremes, and failing that for any.
func (t *tuner) explore(attempt int) error {
	const patience = 600
	search := func(goals []int) error { return t.search(goals, true, patience/attempt) }
	end := max(t.spent+t.seconds/10, t.seconds)
	t.budget = t.spent + float64(0.75*(end-t.spent))
	var err error
	if t.isLarge() && t.descent == nil {
		t.descent, err = t.newDescent()
	}
	switch {
	case !t.isLarge():
		err = t.try(t.scan(), t.preferred)
	case t.descent == nil:
		return unlessSpent(err)
	default:
		search = t.descent.search
	}
	if err == nil {
		err = search(t.preferred)
	}
	t.budget = end
	switch {
	case err != nil && !errors.Is(err, errSpent):
	case t.cheapest(t.preferred) != nil && err != nil:
		err = search(t.preferred)
	case t.cheapest(t.preferred) == nil && (err != nil || slices.ContainsFunc(t.all, t.extreme)):
		err = search(t.wanted)
	}
	return unlessSpent(err)
}

func (t *tuner) extreme(s *setting) bool {
	return s.figures != nil && s.verdict(t.preferred[len(t.wanted):]) == stats.Fail
}

// pick returns the setting to check next: the cheapest that seems to meet the goals, or else the nearest.
func (t *tuner) pick() *setting {
	if best := cmp.Or(t.cheapest(t.preferred), t.cheapest(t.wanted)); best != nil {
		return best
	}
	if t.descent != nil && !t.descent.centre.refuted && t.descent.centre.figures != nil {
		return t.descent.centre
	}
	nearest := t.nearest(t.wanted)
	for _, s := range nearest {
		if !s.refuted && s.verdict(t.wanted) == stats.Undecided && fewestFights(s.open) >= t.most {
			return s
		}
	}
	if nearest[0].refuted {
		return nil
	}
	return nearest[0]
}

func (t *tuner) show(r *Result, s *setting, attempt int) {
	if s != nil {
		r.Changes, r.Attempt, r.Trials = t.changes(s.at), attempt, s.trials[:t.Cells]
	}
}

// findConflict names goals only if a test has ruled out every setting that was tried.
func (t *tuner) findConflict(r *Result, doubted bool) error {
	ruledOut := func(goals []int) bool {
		return !slices.ContainsFunc(t.all, func(s *setting) bool {
			return s.figures != nil && s.verdict(goals) != stats.Fail
		})
	}
	t.budget = t.spent + searchSeconds/4
	goals := t.wanted
	if err := t.settle(goals); err != nil || !ruledOut(goals) || doubted {
		return unlessSpent(err)
	}
	// The search aimed at all the goals, so each smaller set gets a short one of its own.
	for _, goal := range slices.Backward(t.wanted) {
		rest := lists.Filter(goals, func(other int) bool { return other != goal })
		if len(rest) == 0 || t.cheapest(rest) != nil {
			continue
		}
		const patience = 100
		if !t.isLarge() {
			if err := unlessSpent(t.search(rest, false, patience)); err != nil {
				return err
			}
		}
		if ruledOut(rest) {
			goals = rest
		}
	}
	// Those searches tried more settings, one of which may meet all the goals after all.
	if err := t.settle(goals); err != nil || !ruledOut(goals) {
		return unlessSpent(err)
	}
	r.Conflict, r.Unmoved = goals, len(goals) == 1 && t.unmoved(goals[0])
	return nil
}

// unmoved reports whether every change that was tried gave a goal's cells the fights of the game as it is.
func (t *tuner) unmoved(goal int) bool {
	for _, c := range t.Goals[goal] {
		for _, cell := range c.All() {
			home := t.byCell[cell][0]
			moved := func(t *Trial) bool { // one that was solved at once is set against home's solution
				return t.opening != nil && !slices.Equal(t.opening, home.opening) &&
					!slices.Equal(t.opening, home.Figures)
			}
			if slices.ContainsFunc(t.byCell[cell], moved) {
				return false
			}
		}
	}
	return len(t.fought()) > 2
}
