package engine_test

import (
	"flag"
	"hash/crc32"
	"math"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

func load(text string) (sim.Scenario, error) {
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
	return sim.Scenario{Game: game}, err
}

func checksum(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 16)
}

// An estimate is a mean and its standard error.
type estimate struct{ mean, error float64 }

func estimateOf(m sim.Moments) estimate {
	return estimate{m.Mean(), math.Sqrt(m.Variance() / float64(m.Count()))}
}

// detailOf returns each side's damage dealt, damage taken, uses and hits per fight. The errors are upper bounds.
func detailOf(d *sim.Detail) []estimate {
	all := make([]estimate, 8)
	add := func(side sim.Side, i int, r sim.RatioMoments) {
		e, sum := estimateOf(r.Top), &all[4*int(side)+i]
		sum.mean, sum.error = sum.mean+e.mean, sum.error+e.error
	}
	for _, u := range d.Units {
		add(u.Side, 0, u.Dealt)
		add(u.Side, 1, u.Taken)
		for _, a := range u.Actions {
			add(u.Side, 2, a.Uses)
			add(u.Side, 3, a.Hits)
		}
	}
	return all
}

func scenarioOf(tb testing.TB, text string) sim.Scenario {
	tb.Helper()
	s, err := load(text)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return s
}

var breadth = flag.Int("breadth", 1, "try so many times more of the written games")

func plans(e *engine.Encounter) []*plan.Plan { return []*plan.Plan{e.Plan} }
