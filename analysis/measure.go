package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// A budget guides measure where the options leave the choice to it.
type budget struct {
	seconds  float64 // of counted work on one core, for all the trials together
	most     int64   // fights per trial; 0 is a million
	maySolve bool    // solve exactly, unasked, where that is cheaper than sampling

	// settle, unless nil, may be given a trial's index as soon as it has had all its fights.
	settle func(trial int)
}

// usual is the counted work that a study aims at.
func (b budget) usual(o Options) float64 { return cmp.Or(o.portion, 1) * b.seconds * sim.WorkPerSecond }

// ceiling is the work to which it may go on for leastFights. Past that it takes fewer, and
// gives wider intervals. A part of a report gets no more than its share.
func (b budget) ceiling(o Options) float64 {
	if o.most > 0 {
		return b.usual(o)
	}
	return 2.5 * b.usual(o)
}

const (
	pilotFights = 32 // show what a fight costs, and count towards the result
	leastFights = 100
)

// errTooSlow is why a report leaves out a study of which it could afford only a handful of fights.
var errTooSlow = errors.New("its fights take too long for a report; run it on its own")

// measure solves or samples every trial, as the options ask and the budget allows.
// All that are sampled get the same number of fights, on the same seeds. If ctx
// ends, it marks the unfinished trials as partial and returns ctx's error.
func measure(ctx context.Context, o Options, trials []*trial, b budget) error {
	if err := o.check(); err != nil {
		return err
	}
	err := solveBest(ctx, o, trials)
	switch {
	case err != nil:
	case o.Exact:
		err = solveAll(ctx, o, trials)
	case o.Fights > 0:
		return b.finish(ctx, o, trials, o.Fights)
	case o.Precision > 0:
		err = measureToPrecision(ctx, o, trials, b)
	default:
		err = measureToBudget(ctx, o, trials, b)
	}
	if stopped(err) {
		for _, t := range unsolved(trials) {
			t.partial = true
		}
	}
	return err
}

// fights is how many the budget gives each of some trials, which have been through a pilot.
func (b budget) fights(o Options, trials []*trial) int64 {
	work, most := workPerFight(trials), cmp.Or(b.most, 1_000_000)
	if o.effort > 0 {
		most = stats.RoundUp(o.effort * float64(most))
	}
	if o.most > 0 { // but fights that take no time are not worth saving
		const trifle = sim.WorkPerSecond / 200
		most = min(most, max(o.most, roundDown(int64(trifle*float64(len(unsolved(trials)))/work))))
	}
	usual := roundDown(int64(min(b.usual(o)/work, mostFights)))
	return min(max(usual, int64(min(leastFights, b.ceiling(o)/work))), most)
}

func measureToBudget(ctx context.Context, o Options, trials []*trial, b budget) error {
	piloted, err := pilot(ctx, o, trials, min(pilotFights, cmp.Or(b.most, pilotFights)), b.ceiling(o))
	if err != nil {
		return err
	}
	n := max(b.fights(o, trials), piloted)
	if n < o.fewest {
		return errTooSlow
	}
	if b.maySolve {
		if err := solveCheaper(ctx, o, trials, n); err != nil {
			return err
		}
	}
	return b.finish(ctx, o, trials, n)
}

// finish brings the trials to their last fights. Where they are thousands, it takes them a part at a
// time, and settles each before the next, since a tally is several times the size of its result.
func (b budget) finish(ctx context.Context, o Options, trials []*trial, n int64) error {
	const part = 1000
	if b.settle == nil || len(trials) <= part {
		return sample(ctx, o, trials, n)
	}
	for first := 0; first < len(trials); first += part {
		last := min(first+part, len(trials))
		tell(ctx, fmt.Sprintf("%d to %d of %d", first+1, last, len(trials)))
		if err := sample(ctx, o, trials[first:last], n); err != nil {
			for _, t := range unsolved(trials[last:]) {
				t.partial = t.tally.Fights < n
			}
			return err
		}
		for i := first; i < last; i++ {
			b.settle(i)
		}
	}
	return nil
}

// pilot learns what a fight costs, from up to n fights of each trial and about a tenth of a
// ceiling on work. It returns the most fights that it gave any. Every call of the Runner compiles
// its scenarios anew, so of many trials it fights only a spread, and takes their mean for the others.
func pilot(ctx context.Context, o Options, trials []*trial, n int64, ceiling float64) (int64, error) {
	trials = unsolved(trials)
	if len(trials) == 0 {
		return 0, nil
	}
	learn := func(some []*trial, n int64) error {
		err := sample(ctx, o, some, n)
		mean := workPerFight(some) / float64(len(some))
		for _, t := range trials {
			t.guessedWork = mean
		}
		return err
	}
	if err := learn(lists.Unique([]*trial{trials[0], trials[len(trials)/2], trials[len(trials)-1]}), 1); err != nil {
		return 0, err
	}
	const mostPilots = 128
	spread := trials
	if len(trials) > 2*mostPilots {
		spread = make([]*trial, mostPilots)
		for i := range spread { // steps of the golden ratio fall in with no row or column of a grid
			spread[i] = trials[int(math.Mod(float64(i)*math.Phi, 1)*float64(len(trials)))]
		}
		spread = lists.Unique(spread)
	}
	n = int64(min(float64(n), ceiling/10/workPerFight(spread)))
	if n == 0 {
		return 1, nil
	}
	return n, learn(spread, n)
}

// workPerFight is the counted work of one more fight of each unsolved trial.
func workPerFight(trials []*trial) float64 {
	var work float64
	for _, t := range unsolved(trials) {
		work += t.workPerFight()
	}
	return max(work, 1)
}

func measureToPrecision(ctx context.Context, o Options, trials []*trial, b budget) error {
	n := stats.RoundUp(stats.Z95 * stats.Z95 / o.Precision) // even a rate of 0% needs this many
	if b.maySolve {
		if _, err := pilot(ctx, o, trials, min(pilotFights, n), math.Inf(1)); err != nil {
			return err
		}
		if err := solveCheaper(ctx, o, trials, o.fightsForPrecision()); err != nil {
			return err
		}
	}
	for {
		if err := sample(ctx, o, trials, n); err != nil {
			return err
		}
		var widest float64
		for _, t := range unsolved(trials) {
			widest = max(widest, t.winMargin())
		}
		if widest <= o.Precision {
			return nil
		}
		// A little over, so that one more call nearly always does.
		short := widest / o.Precision
		n = stats.RoundUp(1.03 * short * short * float64(n))
	}
}

// winMargin is the margin that Options.Precision bounds.
func (t *trial) winMargin() float64 {
	if t.base != nil {
		return t.change(sim.FigureWin, 1).usual.Margin()
	}
	return stats.Rate(t.tally.Outcomes[sim.Win], t.tally.Fights).Margin()
}

// solveAll solves every trial, or fails.
func solveAll(ctx context.Context, o Options, trials []*trial) error {
	return solve(ctx, o, trials, func(*trial) int64 { return 0 }, true)
}

// solveBest solves the trials in which the players play their best, since that cannot be sampled.
func solveBest(ctx context.Context, o Options, trials []*trial) error {
	return solveAll(ctx, o, lists.Filter(trials, func(t *trial) bool { return t.scenario.Skill == sim.SkillBest }))
}

// solveCheaper solves the trials for which that is less work than n fights. Each
// must have been through a pilot, to show what a fight costs.
func solveCheaper(ctx context.Context, o Options, trials []*trial, n int64) error {
	return solve(ctx, o, trials, func(t *trial) int64 {
		// A second at most, since a failed attempt is wasted, and holds memory.
		return t.attempt(min(t.workPerFight()*float64(n), sim.WorkPerSecond))
	}, false)
}

// refer gives sampled trials their exact solutions as a reference, where all of them together
// take about a second. The figures that are shown stay those of the fights.
func refer(ctx context.Context, o Options, trials []*trial) error {
	trials = unsolved(trials)
	twins := make([]*trial, len(trials))
	for i, t := range trials {
		twins[i] = &trial{scenario: t.scenario, base: t.base}
	}
	each := int64(cmp.Or(o.portion, 1)*sim.WorkPerSecond) / int64(max(len(trials), 4))
	err := solve(ctx, o, twins, func(*trial) int64 { return trials[0].attempt(float64(each)) }, false)
	for i, t := range trials {
		t.reference, t.baseReference = twins[i].solution, twins[i].baseSolution
	}
	if !stopped(err) {
		return nil // a rule may fail on a path that no fight took, which only costs the reference
	}
	return err
}

// solve tries each unsolved trial within its allowance of work. One that is too large is an error if
// must is set, and is otherwise left unsolved. Trials of one batch are alike, so if the first or a
// base is too large, it tries no other.
func solve(ctx context.Context, o Options, trials []*trial, allowance func(*trial) int64, must bool) error {
	trials = unsolved(trials)
	if len(trials) == 0 {
		return nil
	}
	tolerated := func(err error) error {
		if !must && errors.Is(err, sim.ErrTooLarge) {
			return nil
		}
		return err
	}
	bases := map[*sim.Scenario]*sim.Solution{}
	for _, t := range trials {
		if t.base == nil || bases[t.base] != nil {
			continue
		}
		solution, err := sim.Solve(ctx, *t.base, sim.SolveOptions{MaxWork: allowance(t)})
		if err != nil {
			return tolerated(err)
		}
		bases[t.base] = solution
	}
	one := func(t *trial, unmeasured bool) error {
		s := t.scenario
		s.Unmeasured = s.Unmeasured || unmeasured && t.spareMeasures
		solution, err := sim.Solve(ctx, s, sim.SolveOptions{MaxWork: allowance(t)})
		if err == nil {
			t.solution, t.baseSolution, t.partial = solution, bases[t.base], false
			watcherOf(ctx).solved(solution, t.baseSolution)
		}
		return err
	}
	// Without its measures first, so that a fight which is too large either way is tried only once.
	var tried atomic.Int64
	both := func(t *trial) error {
		if len(trials) > 1 && o.portion == 0 { // a part of a larger study leaves the telling to that
			tell(ctx, fmt.Sprintf("solving %d of %d", tried.Add(1), len(trials)))
		}
		noteUse(ctx, t)
		err := one(t, true)
		if err != nil || !t.spareMeasures {
			return err
		}
		if err = one(t, false); errors.Is(err, sim.ErrTooLarge) {
			return nil
		}
		return err
	}
	if o.portion == 0 {
		defer tell(ctx, "")
	}
	if err := both(trials[0]); err != nil {
		return tolerated(err)
	}
	return inParallel(o.cores(), len(trials)-1, func(i int) error { return tolerated(both(trials[i+1])) })
}

// inParallel calls do for each index below n, until one fails. It returns the
// error of the lowest index, which is the same on any number of cores.
func inParallel(cores, n int, do func(i int) error) error {
	errs := make([]error, n)
	var failed atomic.Bool
	var workers errgroup.Group
	workers.SetLimit(cores)
	for i := 0; i < n && !failed.Load(); i++ {
		workers.Go(func() error {
			errs[i] = do(i)
			failed.CompareAndSwap(false, errs[i] != nil)
			return errs[i]
		})
	}
	if workers.Wait() != nil {
		return cmp.Or(errs...)
	}
	return nil
}

// roundDown returns the largest of 1, 2, 5, 10, 20, 50, ... that is at most n, or 1.
func roundDown(n int64) int64 {
	power := int64(1)
	for power*10 <= n {
		power *= 10
	}
	switch {
	case 5*power <= n:
		return 5 * power
	case 2*power <= n:
		return 2 * power
	}
	return power
}

// attempt is how much of some work to spend on solving a trial. The ways that a fight can go grow
// faster than its length, so a long one gets only enough to be solved if it has very few.
func (t *trial) attempt(work float64) int64 {
	const perStep, fewWays = 50, 100
	if length := t.workPerFight(); perStep*length*length > work {
		work = min(work, fewWays*length)
	}
	return int64(max(work, 1))
}
