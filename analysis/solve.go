package analysis

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/sim"
)

// solveAll solves every trial, or fails.
func solveAll(ctx context.Context, o Options, trials []*trial) error {
	return solve(ctx, o, trials, func(*trial) int64 { return 0 }, true)
}

// solveCheaper solves the trials for which that is less work than n fights. Each
// must have been through a pilot, to show what a fight costs.
func solveCheaper(ctx context.Context, o Options, trials []*trial, n int64) error {
	err := solve(ctx, o, trials, func(t *trial) int64 {
		// A second at most, since a failed attempt is wasted, and holds memory.
		return int64(min(max(t.workPerFight()*float64(n), 1), sim.WorkPerSecond))
	}, false)
	if errors.Is(err, sim.ErrTooLarge) {
		return nil
	}
	return err
}

// solve tries each unsolved trial within its allowance of work. Trials of one batch
// are alike, so if the first or a base is too large, it tries no other and returns
// that error. Later ones that are too large are left unsolved, unless must is set.
func solve(ctx context.Context, o Options, trials []*trial, allowance func(*trial) int64, must bool) error {
	trials = unsolved(trials)
	if len(trials) == 0 {
		return nil
	}
	bases := map[*sim.Scenario]*sim.Solution{}
	for _, t := range trials {
		if t.base == nil || bases[t.base] != nil {
			continue
		}
		solution, err := sim.Solve(ctx, *t.base, sim.SolveOptions{MaxWork: allowance(t)})
		if err != nil {
			return err
		}
		bases[t.base] = solution
	}
	one := func(t *trial) error {
		solution, err := sim.Solve(ctx, t.scenario, sim.SolveOptions{MaxWork: allowance(t)})
		if err == nil {
			t.solution, t.baseSolution, t.partial = solution, bases[t.base], false
		}
		return err
	}
	if err := one(trials[0]); err != nil {
		return err
	}
	return inParallel(o.cores(), len(trials)-1, func(i int) error {
		if err := one(trials[i+1]); must || !errors.Is(err, sim.ErrTooLarge) {
			return err
		}
		return nil
	})
}

// inParallel calls do for each index below n, until one fails. It returns the
// error of the lowest index, which is the same on any number of cores.
func inParallel(cores, n int, do func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(cores, n) {
		workers.Go(func() {
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = do(i); errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
