package sim

import (
	"cmp"
	"context"

	"github.com/oddsmith/oddsmith/sim/internal/exact"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Solution is a scenario's exact figures. The mass left out is below 1e-12.
type Solution struct {
	Figures  map[Figure]float64 // the mean of every figure; NaN for a measure that never counts
	Measures []SolvedMeasure    // the game's own figures, in order
	Outcomes [4]float64         // by Outcome
	Rounds   map[int]float64    // the chance of each length
	Waves    []float64          // the chance of beating each wave; nil with only one
	Stranded float64            // the chance that a unit stands idle for want of a route
	States   int
	Work     int64 // as in Tally
}

// SolveOptions bound a call of [Solve].
type SolveOptions struct {
	// MaxWork is the work after which to give up. 0 allows a few seconds, and a minute for best play.
	MaxWork int64
}

// ErrTooLarge is wrapped by the error for a fight that cannot be solved exactly.
var ErrTooLarge = scenario.ErrTooLarge

// Solve finds a scenario's exact figures, on the calling goroutine. Under [SkillBest] they are those of
// a way of playing that wins within 1e-9 as often as any can.
func Solve(ctx context.Context, s Scenario, options SolveOptions) (*Solution, error) {
	e, maxWork, err := scenario.Scenario(s).PlanSolved(ctx.Err, options.MaxWork)
	if err != nil {
		return nil, err
	}
	counter := newExactCounter(e.Game)
	solved, err := exact.Solve(e, maxWork, counter.add)
	if err = cmp.Or(err, counter.fault); err != nil {
		return nil, scenario.Scenario(s).Unsolved(err)
	}
	solution := counter.solution(len(e.Waves))
	solution.States, solution.Work = solved.States, solved.Work
	return solution, nil
}
