package analysis

import (
	"runtime"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/sim"
)

// benchmarkStudy times a study at its usual effort, from a game that has compiled nothing yet. It also gives
// its fights, and the most memory that the process took.
func benchmarkStudy(b *testing.B, game func() sim.Scenario, study func(sim.Scenario) (fights int64)) {
	b.Helper()
	var took time.Duration
	var fights int64
	for b.Loop() {
		start := time.Now()
		fights = study(game())
		took += time.Since(start)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(took.Seconds()/float64(b.N), "s/study")
	b.ReportMetric(float64(fights), "fights")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkBuildsOfJRPG(b *testing.B) {
	benchmarkStudy(b, func() sim.Scenario { return shippedGame(b, "jrpg") },
		func(s sim.Scenario) int64 { return mustBuilds(b, s, BuildsOptions{Unit: "hero"}).Fights })
}

func BenchmarkBuildsOfAMillion(b *testing.B) {
	benchmarkStudy(b, func() sim.Scenario { return writtenGame(b, armoury(1, 6, 10, nil)) },
		func(s sim.Scenario) int64 { return mustBuilds(b, s, BuildsOptions{}).Fights })
}

func BenchmarkTeamsOf3From150(b *testing.B) {
	for name, mirror := range map[string]bool{"monsters": false, "mirror": true} {
		b.Run(name, func(b *testing.B) {
			game := func() sim.Scenario { return writtenGame(b, tavern(1, 150, [2]int{20, 90})) }
			benchmarkStudy(b, game, func(s sim.Scenario) int64 {
				r, err := Teams(b.Context(), s, TeamsOptions{From: []string{"hero"}, Size: 3, Mirror: mirror})
				if err != nil || r.Pairs[0].Options != [2]string{"h20", "h90"} {
					b.Fatal("the partners were not found: ", err)
				}
				return r.Fights
			})
		})
	}
}

func BenchmarkRankOf350Monsters(b *testing.B) {
	game := func() sim.Scenario { return writtenGame(b, menagerie(1, 349, 30, 7, 2)) }
	benchmarkStudy(b, game, func(s sim.Scenario) int64 {
		r := mustRank(b, s, RankOptions{By: "rating"})
		return r.Units[0].Fights * int64(len(r.Units))
	})
}
