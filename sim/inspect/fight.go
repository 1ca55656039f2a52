package inspect

import (
	"context"
	"iter"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

func state(f *sim.Fight) *scenario.FightState { return (*scenario.Fight)(f).State() }

// Endings fights the scenario from index 0 on, until the loop stops, a rule fails or ctx ends.
func Endings(ctx context.Context, s sim.Scenario, seed uint64) iter.Seq2[sim.Ending, error] {
	return func(yield func(sim.Ending, error) bool) {
		f, err := scenario.Scenario(s).Compile(ctx.Err)
		for index := int64(0); err == nil; index++ {
			if err = f.Run(random.NewSeed(seed), index); err == nil && index%1024 == 0 {
				err = ctx.Err()
			}
			r := &f.Result
			end := sim.Ending{Index: index, Outcome: r.Outcome, Rounds: r.Rounds, HPLeft: r.HPLeft, Survivors: r.Survivors}
			if err == nil && !yield(end, nil) {
				return
			}
		}
		yield(sim.Ending{}, scenario.Public(err))
	}
}

// Pursuers lists the standing enemies whose latest action was aimed at a unit, and
// that can have it in range within so many turns.
func Pursuers(f *sim.Fight, unit, turns int) []int {
	var found []int
	e := state(f).Engine
	side := e.Unit(unit).Build().Monster
	for i := range e.UnitCount() {
		v := e.Unit(i)
		if target, acted := state(f).Aims[i]; acted && target == unit && v.State() == sim.Standing &&
			v.Build().Monster != side && e.Reaches(i, unit, turns) {
			found = append(found, i)
		}
	}
	return found
}
