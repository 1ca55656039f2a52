package sim_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

var starters = []string{"autobattler", "d20", "deckbuilder", "jrpg", "roguelike", "shooter", "tactics", "wargame"}

func TestStartersMeetASecondImplementation(t *testing.T) { testStarters(t, 150) }

func TestLongStartersMeetASecondImplementation(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1 to run this")
	}
	testStarters(t, 40_000)
}

// testStarters holds each row to its tolerance plus the width of our own 95% interval.
func testStarters(t *testing.T, fights int64) {
	t.Helper()
	encounters := map[string]map[string][2]float64{}
	for _, e := range expectations(t, "testdata/starters.csv") {
		encounter, _, _ := strings.Cut(e.name, "  ") // no row has options
		if encounters[encounter] == nil {
			encounters[encounter] = sampledFigures(tallyOf(t, sim.Job{Scenario: e.scenario, Seed: 1, Fights: fights}))
		}
		got, measured := encounters[encounter][e.figure]
		width := 2 * 1.96 * got[1]
		if width == 0 { // nothing varied, so the rule of three gives the interval
			width = 3 / float64(fights)
		}
		if !measured || !(math.Abs(got[0]-e.value) <= e.tolerance+width) {
			t.Errorf("%s: %d fights give %v, want %v within %.3g", e.name, fights, got[0], e.value, e.tolerance+width)
		}
	}
}

// BenchmarkStarter takes one fight of a starter's first encounter as its operation, on one worker.
func BenchmarkStarter(b *testing.B) {
	for _, name := range starters {
		b.Run(name, func(b *testing.B) {
			benchmarkFights(b, scenarioOf(b, "../configs/"+name+".yaml", ""))
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "fights/s")
		})
	}
}
