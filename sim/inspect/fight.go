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

// ExpectRosters says that many parts of the scenario's sides are about to be fought on this machine.
// It changes only the speed, and leaves any fault to those fights.
func ExpectRosters(s sim.Scenario) {
	if e, err := scenario.Scenario(s).Plan(nil); err == nil {
		e.ExpectRosters()
	}
}

// ExpectRange says that a range of scenarios, of which this is one end, is about to be fought on this machine.
// It changes only the speed, and leaves any fault to those fights.
func ExpectRange(end sim.Scenario) {
	if e, err := scenario.Scenario(end).Plan(nil); err == nil {
		e.ExpectRange()
	}
}

// Endings fights the scenario from index 0 on, until the loop stops, a rule fails or ctx ends.
func Endings(ctx context.Context, s sim.Scenario, seed uint64) iter.Seq2[Ending, error] {
	return func(yield func(Ending, error) bool) {
		e, fight, done, err := fightsOf(ctx, s)
		if err != nil {
			yield(Ending{}, err)
			return
		}
		defer done()
		for index := int64(0); err == nil; {
			var results []engine.Result
			var measures []float64
			results, measures, err = fight(random.NewSeed(seed), index)
			each := len(e.Game.Measures)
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

// someFights plays one or more fights from an index on, and returns their results and measures.
type someFights func(seed random.Seed, first int64) ([]engine.Result, []float64, error)

// fightsOf samples a scenario, or tells its fights if they follow best play. done frees what that takes.
func fightsOf(ctx context.Context, s sim.Scenario) (e *engine.Encounter, fight someFights, done func(), err error) {
	if s.Skill != sim.SkillBest {
		e, err = scenario.Scenario(s).Plan(ctx.Err)
		if err != nil {
			return nil, nil, nil, err
		}
		sampler := e.Sampler()
		return e, func(seed random.Seed, first int64) ([]engine.Result, []float64, error) {
			results, err := sampler.Run(seed, first, int(min(1+first/8, engine.Batch)))
			return results, sampler.Measures(len(results)), err
		}, sampler.Close, nil
	}
	e, err = scenario.Scenario(s).PlanTold(ctx.Err)
	if err != nil {
		return nil, nil, nil, err
	}
	viewer, err := e.Viewer()
	return e, func(seed random.Seed, first int64) ([]engine.Result, []float64, error) {
		result, measures, _, err := viewer.Fight(seed, first)
		if err != nil {
			return nil, nil, err
		}
		return []engine.Result{result}, measures, nil
	}, viewer.Release, err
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
