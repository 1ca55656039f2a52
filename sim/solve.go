package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/exact"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/option"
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
var ErrTooLarge = errors.New("too large to solve exactly")

// tooLarge is ErrTooLarge in other words.
type tooLarge string

func (e tooLarge) Error() string { return string(e) }
func (tooLarge) Unwrap() error   { return ErrTooLarge }

// tooLarge finishes a sentence that says what is too large.
func (s Scenario) tooLarge(subject string) error {
	if s.Skill == SkillBest {
		return option.Suggest(tooLarge(subject+" too large to solve for best play; use search, which estimates good play"),
			option.Skill)
	}
	return tooLarge(subject + " " + ErrTooLarge.Error())
}

// Solve finds a scenario's exact figures, on the calling goroutine. Under [SkillBest] they are those of
// a way of playing that wins within 1e-9 as often as any can.
func Solve(ctx context.Context, s Scenario, options SolveOptions) (*Solution, error) {
	e, err := scenario.Scenario(s).Plan(ctx.Err)
	if err != nil {
		return nil, err
	}
	if slices.Contains(e.Encounter.Play.Skills[:], SkillSearch) {
		return nil, tooLarge("a fight in which a side searches cannot be solved exactly")
	}
	if !e.CanList() {
		return nil, s.tooLarge("a fight on a large or random board is")
	}
	if options.MaxWork <= 0 {
		options.MaxWork = 3 * WorkPerSecond
		if s.Skill == SkillBest {
			options.MaxWork = 60 * WorkPerSecond
		}
	}
	counter := newExactCounter(e.Game)
	solved, err := exact.Solve(e, options.MaxWork, counter.add)
	err = cmp.Or(err, counter.fault)
	if errors.Is(err, exact.ErrTooLarge) {
		return nil, s.tooLarge("this fight can go so many ways that it is")
	} else if err != nil {
		return nil, scenario.Public(err)
	}
	solution := counter.solution(len(e.Waves))
	solution.States, solution.Work = solved.States, solved.Work
	return solution, nil
}
