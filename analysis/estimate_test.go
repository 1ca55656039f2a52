package analysis

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

func TestRateIsWilsons(t *testing.T) {
	// The first is the example in the JSON contract; the rest are worked on paper, with z² = 3.8415.
	for _, c := range []struct {
		count, n  int64
		low, high float64
	}{
		{757402, 1_000_000, 0.75656, 0.75824},
		{50, 100, 0.40383, 0.59617},
		{0, 100, 0, 0.03699},
		{100, 100, 0.96301, 1},
		{0, 0, 0, 1},
	} {
		if r := rateOf(c.count, c.n); math.Abs(r.Low-c.low) > 1e-5 || math.Abs(r.High-c.high) > 1e-5 {
			t.Errorf("%d of %d is %v, want %v to %v", c.count, c.n, r.Estimate, c.low, c.high)
		}
	}
}

func TestIntervalsHoldTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(1, mostFights).Draw(t, "n")
		count := rapid.Int64Range(0, n).Draw(t, "count")
		if r := rateOf(count, n); !r.Holds(r.Value) || r.Low < 0 || r.High > 1 || r.Low == r.High {
			t.Errorf("the rate is %v", r)
		}
		lost := rapid.Int64Range(0, n-count).Draw(t, "lost")
		if d := pairedRate(count, lost, n, z95); !d.Holds(d.Value) || d.Low < -1 || d.High > 1 || d.Low == d.High {
			t.Errorf("the difference is %v", d)
		}
	})
}

// coverage is the chance that the interval made from a binomial count holds want.
func coverage(n int64, p, want float64, interval func(count int64) Estimate) (held float64) {
	for count := range n + 1 {
		if interval(count).Holds(want) {
			held += distuv.Binomial{N: float64(n), P: p}.Prob(float64(count))
		}
	}
	return held
}

func TestTrueCoverageOfRatesAndMeans(t *testing.T) {
	for _, n := range []int64{10, 100, 1000} {
		var sum, points float64
		for p := 0.00005; p <= 0.5; p *= 1.1 {
			rate := coverage(n, p, p, func(count int64) Estimate { return rateOf(count, n).Estimate })
			// A figure that is 0 or 1, as the survivors of a duel are, is the hardest case for a mean.
			mean := coverage(n, p, p, func(count int64) Estimate {
				m := float64(count) / float64(n)
				return positiveMean(m, m*(1-m)*float64(n)/float64(n-1), n)
			})
			if rate < 0.92 || mean < 0.92 {
				t.Errorf("with %d fights at %.5f, the rate's interval holds %.3f of the time and the mean's %.3f", n, p, rate, mean)
			}
			if p*float64(n) > 10 {
				sum, points = sum+rate, points+1
			}
		}
		if points > 0 && math.Abs(sum/points-0.95) > 0.005 {
			t.Errorf("with %d fights, rates are held %.4f of the time", n, sum/points)
		}
	}
}

func TestTrueCoverageOfPairedRates(t *testing.T) {
	const n = 200
	for _, gain := range []float64{0.001, 0.01, 0.05, 0.3} {
		for _, loss := range []float64{0.0001, 0.01, 0.2} {
			var held float64
			for gained := range int64(n) {
				held += distuv.Binomial{N: n, P: gain}.Prob(float64(gained)) *
					coverage(n-gained, loss/(1-gain), gain-loss, func(lost int64) Estimate { return pairedRate(gained, lost, n, z95) })
			}
			if held < 0.94 || gain+loss > 0.2 && held > 0.96 {
				t.Errorf("gaining %v and losing %v, the interval holds %.3f of the time", gain, loss, held)
			}
		}
	}
}

func TestStudentsPoint(t *testing.T) {
	for freedom, want := range map[int64]float64{1: 12.706, 4: 2.776, 30: 2.042, 199: 1.972, 200: 1.972, 1e9: 1.960} {
		if got := student95(freedom); math.Abs(got-want) > 0.0006 {
			t.Errorf("with %d degrees of freedom it is %v, want %v", freedom, got, want)
		}
	}
}

func TestIdenticalSamplesAreNotExact(t *testing.T) {
	few, many := positiveMean(6, 0, 3), positiveMean(6, 0, 1_000_000)
	if few.Margin() < 1 || many.Margin() == 0 || many.Margin() > 1e-4 {
		t.Errorf("three sixes give %v, and a million %v", few, many)
	}
}

func TestPercentilesOfRounds(t *testing.T) {
	counts, variance := roundsOf(map[int]int64{1: 1, 2: 4, 3: 4, 10: 1})
	chances, _ := roundsOf(map[int]float64{1: 0.1, 2: 0.4, 3: 0.4, 10: 0.1})
	for _, r := range []Rounds{counts, chances} {
		if math.Abs(r.Value-3.1) > 1e-12 || r.P10 != 1 || r.P50 != 2 || r.P90 != 3 {
			t.Errorf("got %+v, want a mean of 3.1 and percentiles 1, 2 and 3", r)
		}
	}
	if math.Abs(variance-5.69) > 1e-12 {
		t.Errorf("the variance is %v, want 5.69", variance)
	}
}
