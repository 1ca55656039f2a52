package tune

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

// planted is a game of 60 knobs and 36 cells, each of which reads so many knobs, and whose goals
// are met by changing a quarter of the knobs. Knobs multiply, and pairs of them interact.
func planted(seed uint64, read int) *coins {
	const knobs, cells = 60, 36
	random := rand.New(rand.NewPCG(seed, 3))
	g := &coins{cost: 5e-6, Problem: Problem{Cells: cells, Seed: seed}}
	answer := make([]float64, knobs)
	for i := range answer {
		now := float64(10 + random.IntN(90))
		g.Knobs, answer[i] = append(g.Knobs, whole(1, 300, now)), now
		if i%4 == 0 {
			answer[i] = math.Round(now * (0.6 + 0.9*random.Float64()))
		}
	}
	slopes := make([][]float64, cells)
	for cell := range cells {
		g.Reads, g.Goals = append(g.Reads, random.Perm(knobs)[:read]), append(g.Goals, wins(cell, 0.55, 0.75))
		for range read {
			slopes[cell] = append(slopes[cell], 12*random.NormFloat64()/math.Sqrt(float64(read)))
		}
	}
	g.win = func(cell int, values []float64) float64 {
		x, last := 0.6, 0.0
		for j, i := range g.Reads[cell] {
			by := slopes[cell][j] * math.Log(values[i]/answer[i])
			x, last = x+by+0.1*by*last, by
		}
		return logistic(x)
	}
	return g
}

func TestADescentFindsPlantedChanges(t *testing.T) {
	for seed := range uint64(3) {
		if r := find(t, planted(seed, 5)); !r.Reached || len(r.Changes) > 15 {
			t.Errorf("seed %d: reached is %v with %d changes", seed, r.Reached, len(r.Changes))
		}
	}
}

func TestLongDescentWhereEveryCellReadsManyKnobs(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("it takes half a minute; set ODDSMITH_LONG_TESTS")
	}
	for seed := range uint64(2) {
		for _, read := range []int{20, 60} {
			if r := find(t, planted(seed, read)); !r.Reached {
				t.Errorf("seed %d, reading %d: not reached after %d settings", seed, read, r.Tried)
			}
		}
	}
}

func TestADescentSaysWhatIsOutOfReach(t *testing.T) {
	g := planted(0, 5)
	g.Goals[1] = wins(0, 0.1, 0.2)
	if r := find(t, g); r.Reached || len(r.Changes) == 0 || g.seconds > 60 {
		t.Errorf("after %.0f s: %+v", g.seconds, r)
	}
}

func TestProbitIsNearlyTheNormalQuantile(t *testing.T) {
	share := series{share: true}
	for p, z := range map[float64]float64{0.5: 0, 0.8413: 1, 0.0228: -2, 0.99: 2.326} {
		if y := probit(p); math.Abs(y-z) > 0.06 || math.Abs(share.natural(y)-p) > 1e-3 {
			t.Errorf("%v gives %v, and then %v", p, y, share.natural(y))
		}
	}
}
