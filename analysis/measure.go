package analysis

import (
	"cmp"
	"context"
	"math"

	"github.com/oddsmith/oddsmith/sim"
)

// A budget guides measure where the options leave the choice to it.
type budget struct {
	seconds     float64 // of counted work on one core, for all the trials together
	least, most int64   // fights per trial; 0 is 100, and a million
	maySolve    bool    // solve exactly, unasked, where that is cheaper than sampling
}

// pilotFights show what a fight costs. They count towards the result.
const pilotFights = 32

// measure solves or samples every trial, as the options ask and the budget allows.
// All that are sampled get the same number of fights, on the same seeds. If ctx
// ends, it marks the unfinished trials as partial and returns ctx's error.
func measure(ctx context.Context, o Options, trials []*trial, b budget) error {
	if err := o.check(); err != nil {
		return err
	}
	var err error
	switch {
	case o.Exact:
		err = solveAll(ctx, o, trials)
	case o.Fights > 0:
		return sample(ctx, o, trials, o.Fights)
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

func measureToBudget(ctx context.Context, o Options, trials []*trial, b budget) error {
	least, most := b.least, b.most
	if least == 0 {
		least = 100
	}
	if most == 0 {
		most = 1_000_000
	}
	if err := pilot(ctx, o, trials, min(pilotFights, least, most)); err != nil {
		return err
	}
	var workPerFight float64
	for _, t := range unsolved(trials) {
		workPerFight += t.workPerFight()
	}
	affordable := min(cmp.Or(o.portion, 1)*b.seconds*sim.WorkPerSecond/workPerFight, mostFights)
	if o.most > 0 { // but fights that take no time are not worth saving
		const trifle = sim.WorkPerSecond / 200
		most = min(most, max(o.most, roundDown(int64(trifle*float64(len(unsolved(trials)))/max(workPerFight, 1)))))
	}
	n := min(max(roundDown(int64(affordable)), least), most)
	if b.maySolve {
		if err := solveCheaper(ctx, o, trials, n); err != nil {
			return err
		}
	}
	return sample(ctx, o, trials, n)
}

// pilot learns what a fight costs. Every call of the Runner compiles its scenarios anew,
// so of many trials it fights only a spread, and takes their mean for the others.
func pilot(ctx context.Context, o Options, trials []*trial, n int64) error {
	const mostPilots = 128
	if len(trials) <= 2*mostPilots {
		return sample(ctx, o, trials, n)
	}
	spread := make([]*trial, mostPilots)
	for i := range spread { // steps of the golden ratio fall in with no row or column of a grid
		spread[i] = trials[int(math.Mod(float64(i)*math.Phi, 1)*float64(len(trials)))]
	}
	spread = unique(spread)
	err := sample(ctx, o, spread, n)
	var sum float64
	for _, t := range spread {
		sum += t.workPerFight()
	}
	for _, t := range trials {
		t.guessedWork = sum / float64(len(spread))
	}
	return err
}

func measureToPrecision(ctx context.Context, o Options, trials []*trial, b budget) error {
	// Even a rate of 0% needs this many.
	n := roundUp(z95 * z95 / o.Precision)
	if b.maySolve {
		if err := pilot(ctx, o, trials, min(pilotFights, n)); err != nil {
			return err
		}
		even := z95 / 2 / o.Precision // the root of the fights that a rate of 50% needs
		if err := solveCheaper(ctx, o, trials, roundUp(even*even)); err != nil {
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
		n = roundUp(1.03 * short * short * float64(n))
	}
}

// winMargin is the margin that Options.Precision bounds.
func (t *trial) winMargin() float64 {
	if t.base != nil {
		return t.difference().Win.Margin()
	}
	return rateOf(t.tally.Outcomes[sim.Win], t.tally.Fights).Margin()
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

// roundUp rounds up to a whole number of two significant digits.
func roundUp(x float64) int64 {
	n, power := int64(math.Ceil(x)), int64(1)
	for n > 100*power {
		power *= 10
	}
	return (n + power - 1) / power * power
}
