package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// bestiary has a unit of each rating, whose danger levels off at both ends. Its true strength
// strays from its rating by so large a share, and its danger is measured to a margin.
func bestiary(random *rand.Rand, ratings []float64, stray, margin float64) []Unit {
	var units []Unit
	for _, rating := range ratings {
		units = append(units, Unit{rating, danger(random, rating*(1+stray*random.NormFloat64()), margin)})
	}
	return units
}

func danger(random *rand.Rand, strength, margin float64) stats.Estimate {
	return stats.Around(math.Tanh(2*math.Log(strength/6))+margin/3*random.NormFloat64(), margin)
}

func outliers(t *testing.T, units []Unit) (found []int, verdicts []Verdict) {
	t.Helper()
	verdicts, err := Judge(t.Context(), units)
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range verdicts {
		if v.Off > 0 {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return int(1000 * (verdicts[b].Off - verdicts[a].Off)) })
	return found, verdicts
}

var layouts = map[string][]float64{
	"one of each":   {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
	"doubling":      {1, 2, 4, 8, 16, 32, 64},
	"three tiers":   slices.Repeat([]float64{2, 6, 12}, 4),
	"many of each":  slices.Repeat([]float64{0.25, 0.5, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24, 30}, 8),
	"all too weak":  slices.Repeat([]float64{0.01, 0.02, 0.05}, 5),
	"all too great": slices.Repeat([]float64{100, 200, 400, 800}, 5),
}

func TestWellRatedUnitsAreNoOutliers(t *testing.T) {
	for name, ratings := range layouts {
		for seed := range uint64(20) {
			if found, verdicts := outliers(t, bestiary(rand.New(rand.NewPCG(seed, 1)), ratings, 0.04,
				0.01)); found != nil {
				t.Errorf("%s, seed %d: rating %v is called %+v", name, seed, ratings[found[0]], verdicts[found[0]])
			}
		}
	}
}

func TestTheMisratedUnitAloneIsNamed(t *testing.T) {
	for _, c := range []struct {
		layout           string
		rating, strength float64
	}{
		{"one of each", 2, 6.5}, {"one of each", 9, 3}, {"one of each", 3, 20}, {"one of each", 8, 0.5},
		{"doubling", 2, 10}, {"three tiers", 2, 6}, {"three tiers", 12, 6}, {"many of each", 3, 8},
		{"many of each", 10, 2}, {"many of each", 1, 100},
	} {
		for seed := range uint64(20) {
			random := rand.New(rand.NewPCG(seed, 2))
			units := append(bestiary(random, layouts[c.layout], 0.04, 0.01),
				Unit{c.rating, danger(random, c.strength, 0.01)})
			found, verdicts := outliers(t, units)
			planted := len(units) - 1
			if !slices.Equal(found, []int{planted}) {
				t.Fatalf("%+v, seed %d: the outliers are %v, not %d: %+v", c, seed, found, planted, verdicts)
			}
			if implied := verdicts[planted].Implied; c.strength < implied.Low-1 || c.strength > implied.High+1 {
				t.Errorf("%+v, seed %d: it implies %+v", c, seed, implied)
			}
		}
	}
}

func TestNoiseIsNoOutlier(t *testing.T) {
	units := bestiary(rand.New(rand.NewPCG(3, 3)), layouts["many of each"], 0, 1.5)
	if found, _ := outliers(t, units); found != nil {
		t.Errorf("dangers that are only noise gave the outliers %v", found)
	}
}

func TestEqualDangersImplyEveryRatingAmongThem(t *testing.T) {
	units := []Unit{{1, stats.Exactly(0)}, {5, stats.Exactly(1)}, {10, stats.Exactly(1)}, {20, stats.Exactly(1)}}
	if found, _ := outliers(t, units); found != nil {
		t.Errorf("units that cannot be told apart gave the outliers %v", found)
	}
}
