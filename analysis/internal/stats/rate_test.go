package stats

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

func TestRateIsWilsons(t *testing.T) {
	// Worked on paper, with z² = 3.8415.
	for _, c := range []struct {
		count, n  int64
		low, high float64
	}{
		{757402, 1_000_000, 0.75656, 0.75824},
		{50, 100, 0.40383, 0.59617},
		{0, 100, 0, 0.03699},
		{100, 100, 0.96301, 1},
		{1, 100, -math.Log(0.95) / 100, 0.05449},
		{0, 0, 0, 1},
	} {
		if r := Rate(c.count, c.n); math.Abs(r.Low-c.low) > 1e-5 || math.Abs(r.High-c.high) > 1e-5 {
			t.Errorf("%d of %d is %v, want %v to %v", c.count, c.n, r, c.low, c.high)
		}
	}
}

func TestIntervalsHoldTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(1, 1e12).Draw(t, "n")
		count := rapid.Int64Range(0, n).Draw(t, "count")
		if r := Rate(count, n); !r.Holds(r.Value) || r.Low < 0 || r.High > 1 || r.Low == r.High {
			t.Errorf("the rate is %v", r)
		}
		lost := rapid.Int64Range(0, n-count).Draw(t, "lost")
		if d := PairedRate(count, lost, n, Z95); !d.Holds(d.Value) || d.Low < -1 || d.High > 1 || d.Low == d.High {
			t.Errorf("the difference is %v", d)
		}
	})
}

// chance is that of a binomial count for which a test holds.
func chance(n int64, p float64, holds func(count int64) bool) (sum float64) {
	for count := range n + 1 {
		if holds(count) {
			sum += distuv.Binomial{N: float64(n), P: p}.Prob(float64(count))
		}
	}
	return sum
}

// twoValued is a sample of n values, of which count are size and the rest 0.
func twoValued(count, n int64, size float64) Sample {
	share := float64(count) / float64(n)
	return Sample{n, size * share, size * size * share * (1 - share) * float64(n) / float64(n-1)}
}

func TestTrueCoverageOfRatesAndMeans(t *testing.T) {
	for _, n := range []int64{10, 100, 1000} {
		var sum, points float64
		for p := 0.00005; p <= 0.5; p *= 1.1 {
			rate := chance(n, p, func(count int64) bool { return Rate(count, n).Holds(p) })
			// A figure that is 0 or 1, as the survivors of a duel are, is the hardest case for a mean.
			mean := chance(n, p, func(count int64) bool { return twoValued(count, n, 1).Positive().Holds(p) })
			if rate < 0.92 || mean < 0.92 {
				t.Errorf("with %d values at %.5f, the rate's interval holds %.3f and the mean's %.3f", n, p, rate, mean)
			}
			if p*float64(n) > 10 {
				sum, points = sum+rate, points+1
			}
		}
		if points > 0 && math.Abs(sum/points-0.95) > 0.005 {
			t.Errorf("with %d values, rates are held %.4f of the time", n, sum/points)
		}
	}
}

func TestTrueCoverageOfPairedRates(t *testing.T) {
	const n = 200
	for _, gain := range []float64{0.001, 0.01, 0.05, 0.3} {
		for _, loss := range []float64{0.0001, 0.01, 0.2} {
			var held float64
			for gained := range int64(n) {
				holds := func(lost int64) bool { return PairedRate(gained, lost, n, Z95).Holds(gain - loss) }
				held += distuv.Binomial{N: n, P: gain}.Prob(float64(gained)) * chance(n-gained, loss/(1-gain), holds)
			}
			if held < 0.94 || gain+loss > 0.2 && held > 0.96 {
				t.Errorf("gaining %v and losing %v, the interval holds %.3f of the time", gain, loss, held)
			}
		}
	}
}

func TestSampleSizeMeetsItsMargin(t *testing.T) {
	for _, margin := range []float64{0.4, 0.1, 0.02} {
		n := int64(math.Ceil(SampleSize(margin)))
		for count := range n + 1 {
			if r := Rate(count, n); r.Margin() > 1.02*margin {
				t.Errorf("%d of %d is %v, wider than %v", count, n, r, margin)
			}
		}
	}
	if got := math.Ceil(SampleSize(0.01)); got != 9604 { // the pollsters' figure
		t.Errorf("a margin of one point takes %v", got)
	}
}

func TestStandardError(t *testing.T) {
	if even, none := StandardError(48, 96), StandardError(0, 96); even != 0.05 || math.Abs(none-0.014) > 1e-12 {
		t.Errorf("got %v and %v, want 0.05 and 0.014", even, none)
	}
}
