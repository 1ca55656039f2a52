package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestQuantilesOfTheTables(t *testing.T) {
	for _, c := range []struct {
		freedom int64
		tests   int
		want    float64
	}{
		{1, 1, 12.706}, {4, 1, 2.776}, {30, 1, 2.042}, {199, 1, 1.972}, {200, 1, 1.972}, {1e9, 1, 1.960},
		{10, 5, 3.169}, {200, 50, 3.340}, {1e9, 5, 2.576},
	} {
		if got := student(c.freedom, c.tests); math.Abs(got-c.want) > 0.0006 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestEqualValuesAreNotExact(t *testing.T) {
	few, many := Sample{3, 6, 0}.Positive(), Sample{1_000_000, 6, 0}.Positive()
	if few.Margin() < 1 || many.Margin() == 0 || many.Margin() > 1e-4 {
		t.Errorf("three sixes give %v, and a million %v", few, many)
	}
}

// One value in 1,000 is 1,000, so a third of the samples have none, and Student's interval alone misses.
func TestReachAllowsForUnseenValues(t *testing.T) {
	const n, p, size = 1000, 0.001, 1000
	held := func(reach float64) float64 {
		return chance(n, p, func(count int64) bool {
			return twoValued(count, n, size).Interval(reach, 1).Holds(p * size)
		})
	}
	if short, long := held(1), held(size); short > 0.7 || long < 0.95 {
		t.Errorf("a reach of 1 holds %.3f of the time, and the true reach %.3f", short, long)
	}
}

// Each trial has 1 to 6 attacks, which all hit or all miss, so they are far from independent.
func TestTrueCoverageOfRatios(t *testing.T) {
	const trials, n, want = 1000, 400, 0.3
	random, held := rand.New(rand.NewPCG(1, 2)), 0
	sample := func(values []float64) Sample { return Sample{n, stat.Mean(values, nil), stat.Variance(values, nil)} }
	for range trials {
		hits, attacks, sums := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			attacks[i] = float64(1 + random.IntN(6))
			if random.Float64() < want {
				hits[i] = attacks[i]
			}
			sums[i] = hits[i] + attacks[i]
		}
		if e, ok := Ratio(sample(hits), sample(attacks), sample(sums)); ok && e.Holds(want) {
			held++
		}
	}
	if held < 935 || held > 975 {
		t.Errorf("%d of %d intervals hold the ratio", held, trials)
	}
}

func TestQuantiles(t *testing.T) {
	shares, want := []float64{0, 0.1, 0.5, 0.9, 1}, []int{1, 1, 2, 3, 10}
	counts := Quantiles(map[int]int64{1: 1, 2: 4, 3: 4, 10: 1}, shares...)
	chances := Quantiles(map[int]float64{1: 0.1, 2: 0.4, 3: 0.5, 10: 1e-20}, shares...)
	if !slices.Equal(counts, want) || !slices.Equal(chances, want) {
		t.Errorf("got %v and %v, want %v", counts, chances, want)
	}
}

func TestIntervalArithmetic(t *testing.T) {
	a, b := Estimate{6, 4, 8}, Estimate{-2, -4, -1}
	for _, c := range [][2]Estimate{
		{Minus(a, b), {8, 5, 12}},
		{Quotient(a, b), {-3, -8, -1}},
		{Average(a, b), {2, 0, 3.5}},
		{Stretch(b, 2*Z95), {-2, -6, 0}},
		{Clamp(a, 7, 7.5), {6, 6, 7.5}},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestExtremes(t *testing.T) {
	highest, lowest := Extremes([]Estimate{Around(5, 1), Exactly(math.NaN()), Around(9, 1), Around(8, 1), Around(1, 1)})
	if !slices.Equal(highest, []int{2, 3}) || !slices.Equal(lowest, []int{4}) {
		t.Errorf("got %v and %v", highest, lowest)
	}
	for _, alike := range [][]Estimate{nil, {Around(5, 1), Around(6.9, 1)}, {Exactly(0.1 + 1e-12), Exactly(0.1)}} {
		if highest, lowest := Extremes(alike); highest != nil || lowest != nil {
			t.Errorf("%v give %v and %v", alike, highest, lowest)
		}
	}
}
