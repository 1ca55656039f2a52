package analysis

import (
	"context"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// search sets the index of the fight that the options ask for, if it finds one.
func (r *ReplayResult) search(ctx context.Context, s sim.Scenario, o ReplayOptions) error {
	r.Found = false
	limit, err := searchLimit(ctx, s, o)
	if err != nil {
		return err
	}
	var best float64
	for ending, err := range inspect.Endings(ctx, s, o.Seed) {
		if err != nil {
			return err
		}
		r.Searched++
		if merit, fits := o.Find.merit(ending); fits && (!r.Found || merit > best) {
			r.Found, r.Ending.Index, best = true, ending.Index, merit
		}
		if r.Searched == limit || r.Found && o.Find != FindLongest && o.Find != FindClosest {
			return nil
		}
	}
	return ctx.Err()
}

// searchLimit is as many fights as a run would take, so that what a run counted can be found.
func searchLimit(ctx context.Context, s sim.Scenario, o ReplayOptions) (int64, error) {
	if o.Fights > 0 {
		return o.Fights, nil
	}
	pilot := trialsOf(s)
	if err := sample(ctx, Options{Seed: o.Seed}, pilot, pilotFights); err != nil {
		return 0, err
	}
	affordable := min(runBudget.seconds*sim.WorkPerSecond/pilot[0].workPerFight(), 1_000_000)
	return max(roundDown(int64(affordable)), 100), nil
}

// merit says whether a fight is of this kind, and how good an example.
func (f Find) merit(e sim.Ending) (merit float64, fits bool) {
	switch {
	case f == FindLongest:
		return float64(e.Rounds), true
	case f == FindClosest && e.Outcome == sim.Win:
		return -e.HPLeft[sim.Players], true
	case f == FindClosest && e.Outcome == sim.Loss:
		return -e.HPLeft[sim.Monsters], true
	}
	return 0, string(f) == e.Outcome.String()
}
