package sim

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// madeUp returns results whose hp left reaches up to most.
func madeUp(seed uint64, n int, most float64) []engine.Result {
	random := rand.New(rand.NewPCG(seed, 0))
	results := make([]engine.Result, n)
	for i := range results {
		results[i] = engine.Result{
			Outcome: Outcome(random.IntN(4)), Rounds: 1 + random.IntN(12),
			HPLeft:    [2]float64{most * random.Float64() * random.Float64(), random.Float64()},
			Survivors: [2]int{random.IntN(5), random.IntN(9)},
		}
	}
	return results
}

// onPaper reads each figure from a result, without the list.
func onPaper(r engine.Result) map[Figure]float64 {
	return map[Figure]float64{
		Figure(r.Outcome.String()): 1, "rounds": float64(r.Rounds),
		"hp_left": r.HPLeft[0], "survivors": float64(r.Survivors[0]),
		"monsters_hp_left": r.HPLeft[1], "monsters_survivors": float64(r.Survivors[1]),
	}
}

func TestCountersAgreeWithPlainSums(t *testing.T) {
	const n = 700
	near := func(got, want float64) bool { return math.Abs(got-want) <= 1e-8*(1+math.Abs(want)) }
	for _, most := range []float64{1, 3, 1e12} { // in registers; some past them; past a word
		changed, base := madeUp(1, n, most), madeUp(2, n, most)
		var own counter
		var paired pairCounter
		for first := 0; first < n; first += figure.BatchSize {
			last := min(first+figure.BatchSize, n)
			own.add(int64(first), changed[first:last])
			paired.add(int64(first), changed[first:last], base[first:last])
		}
		exact := newExactCounter(&rules.Game{})
		values, differences := map[Figure][]float64{}, map[Figure][]float64{}
		for i, r := range changed {
			exact.add(r, nil, 1./n)
			for _, f := range []Figure{"win", "draw", "rounds", "hp_left", "survivors", "monsters_survivors"} {
				values[f] = append(values[f], onPaper(r)[f])
				differences[f] = append(differences[f], onPaper(r)[f]-onPaper(base[i])[f])
			}
		}
		for f := range values {
			mean, variance := stat.MeanVariance(values[f], nil)
			m, solved := own.tally().Figures[f], exact.solution(1).Figures[f]
			if !near(m.Mean(), mean) || !near(m.Variance(), variance) || !near(solved, mean) {
				t.Errorf("%s up to %v: %v, %v and %v, want %v, %v", f, most, m.Mean(), m.Variance(), solved,
					mean, variance)
			}
			mean, variance = stat.MeanVariance(differences[f], nil)
			m = paired.pair().Differences[f]
			if (Figures{}).Of(f).Compared && (!near(m.Mean(), mean) || !near(m.Variance(), variance)) {
				t.Errorf("%s up to %v differs by %v, %v, want %v, %v", f, most, m.Mean(), m.Variance(), mean, variance)
			}
		}
	}
}

func TestTheLongestFightMergesInAnyOrder(t *testing.T) {
	results := madeUp(3, 200, 1)
	want := Longest{12, int64(slices.IndexFunc(results, func(r engine.Result) bool { return r.Rounds == 12 }))}
	parts := []Tally{{}}
	for first := 0; first < len(results); first += 5 {
		var c counter
		c.add(int64(first), results[first:first+5])
		parts = append(parts, c.tally())
	}
	random := rand.New(rand.NewPCG(4, 5))
	for range 20 {
		var merged Tally
		for _, i := range random.Perm(len(parts)) {
			merged.Merge(parts[i])
		}
		if merged.Longest != want {
			t.Fatalf("the longest is %v, want %v", merged.Longest, want)
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	results := madeUp(6, figure.BatchSize, 1)
	var paired pairCounter
	if n := testing.AllocsPerRun(10, func() { paired.add(0, results, results) }); n != 0 {
		t.Errorf("a batch makes %v allocations", n)
	}
}

func BenchmarkCounting(b *testing.B) {
	results := madeUp(7, figure.BatchSize, 1)
	var c counter
	for b.Loop() {
		c.add(0, results)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(results)), "ns/fight")
}
