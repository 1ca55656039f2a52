package inspect

import (
	"cmp"
	"context"
	"iter"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

func state(f *sim.Fight) *scenario.FightState { return (*scenario.Fight)(f).State() }

// An Ending is a fight's, with the game's measures in order. Those are good until the next is yielded.
type Ending struct {
	sim.Ending
	Measures []float64
}

// Endings fights the scenario from index 0 on, until the loop stops, a rule fails or ctx ends.
func Endings(ctx context.Context, s sim.Scenario, seed uint64) iter.Seq2[Ending, error] {
	return func(yield func(Ending, error) bool) {
		e, err := scenario.Scenario(s).Plan(ctx.Err)
		if err != nil {
			yield(Ending{}, err)
			return
		}
		sampler := e.Sampler()
		defer sampler.Close()
		for index := int64(0); err == nil; {
			var results []engine.Result
			results, err = sampler.Run(random.NewSeed(seed), index, int(min(1+index/8, engine.Batch)))
			measures, each := sampler.Measures(len(results)), len(e.Game.Measures)
			for i, r := range results {
				end := sim.Ending{
					Index: index, Outcome: r.Outcome, Rounds: r.Rounds, HPLeft: r.HPLeft, Survivors: r.Survivors,
					Stranded: int64(r.Stranded),
				}
				if !yield(Ending{end, measures[i*each:][:each]}, nil) {
					return
				}
				index++
			}
			err = cmp.Or(err, ctx.Err())
		}
		yield(Ending{}, scenario.Public(err))
	}
}

// Pursuers lists the standing enemies whose latest action was aimed at a unit, and
// that can have it in range within so many turns.
func Pursuers(f *sim.Fight, unit, turns int) []int {
	var found []int
	e := state(f).Engine
	units := e.Units()
	for i, u := range units {
		if target, acted := state(f).Aims[i]; acted && target == unit && u.State == sim.Standing &&
			u.Build.Monster != units[unit].Build.Monster && e.Reaches(i, unit, turns) {
			found = append(found, i)
		}
	}
	return found
}
