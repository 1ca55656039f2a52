package sim_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

var workloads = []struct{ name, file, encounter string }{
	{"duel", "testdata/bench/duel.yaml", "duel"},
	{"party", "testdata/bench/party.yaml", "cave"},
	{"skirmish", "../configs/scombat.yaml", "skirmish"},
	{"war", "../configs/scombat.yaml", "war"},
	{"marco-and-luis", "../configs/marco-and-luis.yaml", "patrol"},
	{"fallen-strike", "testdata/cases/fallen-strike.yaml", "orcs"},
	{"triggers", "testdata/bench/triggers.yaml", "brawl"},
}

// BenchmarkFight takes one fight as its operation, on one worker.
func BenchmarkFight(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) { benchmarkFights(b, scenarioOf(b, w.file, w.encounter)) })
	}
}

func benchmarkFights(b *testing.B, s sim.Scenario) {
	b.Helper()
	watched := min(int64(b.N), 1000)
	attacks := 0.0
	for _, u := range tallyOf(b, sim.Job{Scenario: s, Fights: watched, Detail: watched}).Detail.Units {
		for _, a := range u.Actions {
			attacks += a.Hits.Bottom.Mean()
		}
	}
	b.ResetTimer()
	tallies, err := sim.Pool{Workers: 1}.Run(b.Context(), []sim.Job{{Scenario: s, Fights: int64(b.N)}})
	if err != nil {
		b.Fatal(err)
	}
	b.StopTimer()
	elapsed := float64(b.Elapsed().Nanoseconds())
	b.ReportMetric(elapsed/float64(b.N)/attacks, "ns/attack")
	b.ReportMetric(elapsed/float64(tallies[0].Work), "ns/work")
	b.ReportMetric(allocationsPerFight(b, s, int64(min(b.N, 2000))), "allocs/fight")
}

// allocationsPerFight leaves out compiling, by counting only after the first fights.
func allocationsPerFight(tb testing.TB, s sim.Scenario, fights int64) float64 {
	tb.Helper()
	var before, after runtime.MemStats
	for end, err := range inspect.Endings(tb.Context(), s, 1) {
		if err != nil {
			tb.Fatal(err)
		}
		if end.Index == fights {
			runtime.ReadMemStats(&before)
		} else if end.Index == 2*fights {
			runtime.ReadMemStats(&after)
			break
		}
	}
	return float64(after.Mallocs-before.Mallocs) / float64(fights)
}

func BenchmarkSolve(b *testing.B) {
	risk := scenarioOf(b, "testdata/cases/risk.yaml", "")
	risk.Set = []sim.Setting{{Path: "attackers", Value: "10"}, {Path: "defenders", Value: "10"}}
	for name, s := range map[string]sim.Scenario{
		"attack-the-monsters": scenarioOf(b, "../configs/attack-the-monsters.yaml", ""),
		"risk-10-against-10":  risk,
		"fallen-strike":       scenarioOf(b, "testdata/cases/fallen-strike.yaml", "orcs"),
	} {
		b.Run(name, func(b *testing.B) {
			var work int64
			for b.Loop() {
				solution, err := sim.Solve(b.Context(), s, sim.SolveOptions{})
				if err != nil {
					b.Fatal(err)
				}
				work += solution.Work
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(work), "ns/work")
		})
	}
}

// BenchmarkMeasures gives the time of boss.yaml's fights with three measures, as a ratio to that with none.
func BenchmarkMeasures(b *testing.B) {
	const fights = 100_000
	plain := scenarioOf(b, "testdata/bench/boss.yaml", "")
	measured := plain
	measured.Set = []sim.Setting{
		{Path: "measures.someone_drops", Value: "sum(all players, target.falls) > 0"},
		{Path: "measures.dps", Value: "sum(all players, target.damage_dealt) / time"},
		{Path: "measures.ttk", Value: "{value: time, when: won}"},
	}
	var times [2]time.Duration
	round := func() {
		for i, s := range []sim.Scenario{plain, measured} {
			start := time.Now()
			if _, err := (sim.Pool{Workers: 1}).Run(b.Context(), []sim.Job{{Scenario: s, Fights: fights}}); err != nil {
				b.Fatal(err)
			}
			times[i] += time.Since(start)
		}
	}
	round() // compiles both
	clear(times[:])
	for b.Loop() {
		round()
	}
	b.ReportMetric(times[1].Seconds()/times[0].Seconds(), "x-without")
}
