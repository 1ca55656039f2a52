package analysis

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/sim"
)

// bestiary is a game of so many units, whose fights have too many states to be worth solving.
func bestiary(b *testing.B, units int) sim.Scenario {
	b.Helper()
	var rules strings.Builder
	rules.WriteString(`
stats: {hp: 1, ac: 10, bonus: 0, plus: 0, speed: 0}
formulas: {weapon_dice: d4}
actions:
  attack:
    let: {roll: d20}
    hit: roll == 20 or roll + bonus >= target.ac
    damage: weapon_dice + if(roll == 20, weapon_dice, 0) + plus
fight: {order: {initiative: d20 + speed}}
units:
`)
	random := rand.New(rand.NewPCG(5, 6))
	for i := range units {
		fmt.Fprintf(&rules, "  beast%d: {hp: %d, ac: %d, bonus: %d, plus: %d, speed: %d, weapon_dice: %dd%d, "+
			"actions: [attack]}\n",
			i, 20+random.IntN(60), 10+random.IntN(9), 2+random.IntN(7), random.IntN(5), random.IntN(5),
			1+random.IntN(3), 4+2*random.IntN(5))
	}
	return writtenGame(b, rules.String())
}

// benchmarkSetup times a study as it runs by default, and beside it with one fight for each
// estimate. The ratio is the share of the time that goes to checking and compiling the rules.
func benchmarkSetup(b *testing.B, study func(Options) (fights int64)) {
	b.Helper()
	var setup, whole time.Duration
	var fights int64
	for b.Loop() {
		start := time.Now()
		study(Options{Fights: 1})
		between := time.Now()
		fights = study(Options{})
		setup, whole = setup+between.Sub(start), whole+time.Since(between)
	}
	b.ReportMetric(whole.Seconds()/float64(b.N), "s/study")
	b.ReportMetric(100*setup.Seconds()/whole.Seconds(), "%setup")
	b.ReportMetric(float64(fights), "fights/estimate")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkSweepOf1000Points(b *testing.B) {
	game, err := sim.Load("../sim/testdata/bench/party.yaml")
	if err != nil {
		b.Fatal(err)
	}
	benchmarkSetup(b, func(o Options) int64 {
		return mustSweep(b, sim.Scenario{Game: game}, o, "orc.hp=1..40", "fighter.ac=1..25").Points[500].Fights
	})
}

// BenchmarkSweepMemory tells what a sweep's result holds from what its game does, with its programs and caches.
func BenchmarkSweepMemory(b *testing.B) {
	live := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only ages what pools hold
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / (1 << 20)
	}
	for _, rows := range []int{10, 100} {
		b.Run(fmt.Sprint("points=", 100*rows), func(b *testing.B) {
			before := live()
			game, err := sim.Load("../sim/testdata/bench/party.yaml")
			if err != nil {
				b.Fatal(err)
			}
			r := mustSweep(b, sim.Scenario{Game: game}, Options{Fights: 200},
				"orc.hp=1..100", fmt.Sprint("fighter.hp=1..", rows))
			both := live()
			runtime.KeepAlive(r)
			kept := live()
			runtime.KeepAlive(game)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(kept-before, "MB-game")
			b.ReportMetric(both-kept, "MB-result")
		})
	}
}

func BenchmarkMatrixOf100Units(b *testing.B) {
	s := bestiary(b, 100)
	benchmarkSetup(b, func(o Options) int64 { return mustMatrix(b, s, o).Fights })
}

func BenchmarkPairingGain(b *testing.B) {
	var gain float64
	for b.Loop() {
		gain = pairingGain(b, 500_000)
	}
	b.ReportMetric(gain, "x-fewer-fights")
}

func BenchmarkReport(b *testing.B) {
	for _, name := range []string{"attack-the-monsters", "marco-and-luis", "scombat"} {
		b.Run(name, func(b *testing.B) {
			s := shippedGame(b, name)
			for b.Loop() {
				if _, err := Report(b.Context(), s, ReportOptions{Options: Options{Seed: 1}}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
