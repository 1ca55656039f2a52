package analysis

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A trial is a scenario to measure, and what has been learned of it so far. All of
// its fights must be on one seed.
type trial struct {
	scenario sim.Scenario
	base     *sim.Scenario // unless nil, measured beside it; trials that share a base share the pointer
	first    int64         // the index of its first fight
	detail   bool          // also tally some fights unit by unit

	// spareMeasures says that its game has measures, which it may be solved without if they make it too large.
	spareMeasures bool

	tally                    sim.Tally
	solution, baseSolution   *sim.Solution      // set together, if it was solved
	reference, baseReference *sim.Solution      // the same, if it was sampled and then solved to test a conclusion
	limits                   *[2]inspect.Limits // its own and its base's, once they were asked for
	partial                  bool
	guessedWork              float64 // of a fight, until it has had one
}

func (t *trial) solved() bool { return t.solution != nil }

// begun reports whether there is anything to show.
func (t *trial) begun() bool { return t.solved() || t.tally.Fights > 0 }

func (t *trial) result() Result { return t.resultOf(t.solution, t.tally) }

func (t *trial) baseResult() Result { return t.resultOf(t.baseSolution, t.baseTally()) }

func (t *trial) baseTally() sim.Tally {
	if t.tally.Pair == nil {
		return sim.Tally{}
	}
	return t.tally.Pair.Base
}

func (t *trial) resultOf(solution *sim.Solution, tally sim.Tally) Result {
	if solution != nil {
		return solvedResult(solution)
	}
	r := Sampled(tally)
	r.Partial = t.partial
	return r
}

// figures are those that its fights have shown. Of a paired trial's measures, they are those that the base has too.
func (t *trial) figures() sim.Figures {
	measures := measuresOf(t.solution, t.tally)
	if t.base != nil {
		base := measuresOf(t.baseSolution, t.baseTally())
		measures = slices.DeleteFunc(measures, func(m sim.Measure) bool {
			return !slices.ContainsFunc(base, m.Matches)
		})
	}
	return sim.Figures{Measures: measures}
}

func measuresOf(solution *sim.Solution, tally sim.Tally) (measures []sim.Measure) {
	if solution != nil {
		for _, m := range solution.Measures {
			measures = append(measures, m.Measure)
		}
		return measures
	}
	for _, m := range tally.Measures {
		measures = append(measures, m.Measure)
	}
	return measures
}

// neverCounted reports whether a figure has no value, as no fight counted towards it or none can.
func (t *trial) neverCounted(f sim.Figure) bool {
	if t.solved() {
		return math.IsNaN(exactly(t.solution, f))
	}
	return t.tally.Figures[f].Count() == 0
}

// exactly is a figure of a solution, or NaN.
func exactly(s *sim.Solution, f sim.Figure) float64 {
	if s != nil {
		if x, found := s.Figures[f]; found {
			return x
		}
	}
	return math.NaN()
}

// most is the greatest value of a figure in a fight of the scenario or its base, or +Inf if the rules give none.
func (t *trial) most(f sim.Figure) float64 {
	d := t.figures().Of(f)
	of := d.Most
	switch {
	case d.Kind == inspect.Number:
		return math.Inf(1)
	case of == nil:
		return 1
	}
	if t.limits == nil {
		t.limits = &[2]inspect.Limits{inspect.LimitsOf(t.scenario)}
		if t.base != nil {
			t.limits[1] = inspect.LimitsOf(*t.base)
		}
	}
	return max(of(t.limits[0]), of(t.limits[1]))
}

// workPerFight is the mean counted work of the fights so far, the base's included.
func (t *trial) workPerFight() float64 {
	if t.tally.Fights == 0 {
		return max(t.guessedWork, 1)
	}
	return float64(max(t.tally.Work, 1)) / float64(t.tally.Fights)
}

// keepOnly lets go of all of its tally but what the bands of some figures need.
func (t *trial) keepOnly(figures ...sim.Figure) {
	kept := sim.Tally{Fights: t.tally.Fights, Work: t.tally.Work, Figures: map[sim.Figure]sim.Moments{}}
	for _, f := range figures {
		kept.Figures[f] = t.tally.Figures[f]
	}
	for _, m := range t.tally.Measures {
		if slices.Contains(figures, m.Name) {
			kept.Measures = append(kept.Measures, m)
		}
	}
	t.tally = kept
}

// unsolved returns the trials that have to be sampled.
func unsolved(trials []*trial) []*trial {
	return slices.DeleteFunc(slices.Clone(trials), (*trial).solved)
}

// sample brings every unsolved trial up to n fights, in one call of the Runner. A
// search that races candidates calls it again with a larger n for those it keeps.
func sample(ctx context.Context, o Options, trials []*trial, n int64) error {
	if err := solveBest(ctx, o, trials); err != nil {
		return err
	}
	var jobs []sim.Job
	var owners []*trial
	for _, t := range trials {
		if t.solved() || t.tally.Fights >= n {
			continue
		}
		noteUse(ctx, t)
		job := sim.Job{Scenario: t.scenario, Base: t.base, Seed: o.Seed}
		job.First, job.Fights = t.first+t.tally.Fights, n-t.tally.Fights
		// Detail covers the first fights without a gap, so once it has stopped it stays so.
		if t.detail && t.tally.Fights <= detailFights(t.tally.Fights) {
			job.Detail = detailFights(n)
		}
		jobs, owners = append(jobs, job), append(owners, t)
	}
	if len(jobs) == 0 {
		return nil
	}
	tallies, err := o.runner().Run(ctx, jobs)
	if err != nil && !stopped(err) {
		return err
	}
	for i, t := range owners {
		if i < len(tallies) {
			t.tally.Merge(tallies[i])
			watcherOf(ctx).tallied(&tallies[i])
		}
		t.partial = t.tally.Fights < n
	}
	return err
}

// detailFights is how many of n fights are tallied unit by unit, which is slower.
func detailFights(n int64) int64 { return max(min(max(n/20, 1000), 5000), n/4000) }

// stopped reports whether err says that the context ended, so that what was
// finished is still worth returning.
func stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// faults are the trials of a search that cannot be fought, such as a party that
// does not fit the board or a value that a rule divides by. One of them must not
// end a search that the designer never aimed at it.
type faults struct {
	of    map[*trial]error
	first error
}

// spare does some work on the trials that have no fault. If the rules fail, it
// finds the trials to blame, notes them, and does the work for the others.
func (f *faults) spare(trials []*trial, work func([]*trial) error) error {
	trials = slices.DeleteFunc(slices.Clone(trials), f.has)
	if len(trials) == 0 {
		return nil
	}
	err := work(trials)
	if _, inRules := errors.AsType[sim.Problems](err); !inRules {
		return err
	}
	if len(trials) == 1 {
		f.note(trials[0], err)
		return nil
	}
	half := len(trials) / 2
	if err := f.spare(trials[:half], work); err != nil {
		return err
	}
	return f.spare(trials[half:], work)
}

func (f *faults) note(t *trial, err error) {
	if f.first == nil {
		f.of, f.first = map[*trial]error{}, err
	}
	f.of[t] = err
}

func (f *faults) has(t *trial) bool { return f.of[t] != nil }

// warnings tell of the first fault, as the reason why some of what was tried was passed over.
func (f *faults) warnings(what string) []sim.Problem {
	problems, _ := errors.AsType[sim.Problems](f.first)
	if len(problems) == 0 {
		return nil
	}
	first := problems[0]
	first.Message = "some " + what + " could not be fought and were passed over: " + first.Message
	return []sim.Problem{first}
}

// A watcher adds up what the fights of some studies show about the rules.
type watcher struct {
	fights, stranded atomic.Int64 // as in sim.Tally
	solvedStranded   atomic.Bool
}

type watcherKey struct{}

// jostling is the share of actions, in millionths, that any crowd loses for want of a route.
const jostling = 5_000

// WatchFights returns a context to run studies in, and a function that returns the warnings
// that their fights have given so far: that units on a board stood idle for want of a route.
func WatchFights(ctx context.Context) (context.Context, func() []sim.Problem) {
	w := new(watcher)
	return context.WithValue(ctx, watcherKey{}, w), func() []sim.Problem {
		if !w.solvedStranded.Load() && w.stranded.Load() <= jostling*w.fights.Load() {
			return nil
		}
		return []sim.Problem{{Message: "units stood idle for want of a route to their target; add within: 1 to a " +
			"move to have it go as far as other units allow, and see that the map leaves a way that its steps " +
			"can pay for"}}
	}
}

func watcherOf(ctx context.Context) *watcher {
	if w, ok := ctx.Value(watcherKey{}).(*watcher); ok {
		return w
	}
	return new(watcher)
}

func (w *watcher) tallied(t *sim.Tally) {
	w.fights.Add(t.Fights)
	w.stranded.Add(t.Stranded)
	if t.Pair != nil {
		w.tallied(&t.Pair.Base)
	}
}

func (w *watcher) solved(solutions ...*sim.Solution) {
	for _, s := range solutions {
		if s != nil && s.Stranded > 0 {
			w.solvedStranded.Store(true)
		}
	}
}
