package sim

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// drawnValues are measures of every awkward kind.
var drawnValues = map[string]func(*rand.Rand) float64{
	"few whole numbers": func(r *rand.Rand) float64 { return float64(r.IntN(7) - 3) },
	"a long tail":       func(r *rand.Rand) float64 { return math.Exp(3 * r.NormFloat64()) },
	"both signs":        func(r *rand.Rand) float64 { return r.NormFloat64() },
	"tiny":              func(r *rand.Rand) float64 { return 1e-40 * r.Float64() },
	"huge":              func(r *rand.Rand) float64 { return 1e99 * r.Float64() },
	"far from zero":     func(r *rand.Rand) float64 { return 1e15 + float64(r.IntN(6)) },
	"every size":        func(r *rand.Rand) float64 { return math.Ldexp(r.Float64()-0.5, r.IntN(600)-300) },
}

func drawValues(draw func(*rand.Rand) float64, n int) []float64 {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range values {
		values[i] = draw(random)
	}
	return values
}

func tallyOfValues(values []float64) Tally {
	c := counter{waves: 1}
	c.expect([]Measure{{Name: "x"}})
	c.addMeasures(values)
	return c.tally()
}

func TestMeasuresAreSummedWithoutRounding(t *testing.T) {
	const n = 3000
	for name, draw := range drawnValues {
		values := drawValues(draw, n)
		sum, squares := new(big.Float).SetPrec(4000), new(big.Float).SetPrec(4000)
		for _, x := range values {
			sum.Add(sum, big.NewFloat(x))
		}
		mean := new(big.Float).Quo(sum, big.NewFloat(n))
		centred := make([]float64, n)
		for i, x := range values {
			off := new(big.Float).Sub(big.NewFloat(x), mean)
			centred[i], _ = off.Float64()
			squares.Add(squares, off.Mul(off, off))
		}
		wantMean, _ := mean.Float64()
		wantVariance, _ := squares.Quo(squares, big.NewFloat(n-1)).Float64()
		wantSkewness := stat.Moment(3, centred, nil) / math.Pow(stat.Moment(2, centred, nil), 1.5)

		tally := tallyOfValues(append(slices.Clone(values), math.NaN()))
		m, ends := tally.Figures["x"], tally.Measures[0]
		if m.Count() != n || m.Mean() != wantMean || m.Variance() != wantVariance ||
			math.Abs(m.Skewness()-wantSkewness) > 1e-9 ||
			ends.Min != slices.Min(values) || ends.Max != slices.Max(values) {
			t.Errorf("%s: %d values, mean %v, variance %v, skewness %v, from %v to %v; want %v, %v, %v",
				name, m.Count(), m.Mean(), m.Variance(), m.Skewness(), ends.Min, ends.Max,
				wantMean, wantVariance, wantSkewness)
		}
	}
}

func TestAHistogramHoldsEveryValueInItsBin(t *testing.T) {
	for name, draw := range drawnValues {
		values := drawValues(draw, 10_000)
		bins := tallyOfValues(values).Measures[0].Histogram.Bins()
		slices.Sort(values)
		distinct := len(slices.Compact(slices.Clone(values)))
		if len(bins) > mostBins || len(bins) < min(distinct, mostBins/2) {
			t.Errorf("%s: %d bins for %d values", name, len(bins), distinct)
		}
		for _, bin := range bins {
			own := values[:int(bin.Weight)]
			if own[0] < bin.Low || own[len(own)-1] > bin.High {
				t.Fatalf("%s: the bin %v holds %v to %v", name, bin, own[0], own[len(own)-1])
			}
			values = values[len(own):]
		}
		if len(values) > 0 {
			t.Errorf("%s: %d values are in no bin", name, len(values))
		}
	}
}

func TestMeasuresMergeInAnyOrderToTheSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, draw := range drawnValues {
		values := drawValues(draw, 9000)
		want, _ := json.Marshal(tallyOfValues(values))
		for _, size := range []int{300, 2048, 2049, 5000} {
			parts := append(slices.Collect(slices.Chunk(values, size)), nil)
			var merged Tally
			for _, i := range random.Perm(len(parts)) {
				var travelled Tally
				text, _ := json.Marshal(tallyOfValues(parts[i]))
				if err := json.Unmarshal(text, &travelled); err != nil {
					t.Fatal(err)
				}
				merged.Merge(travelled)
			}
			if got, _ := json.Marshal(merged); string(got) != string(want) {
				t.Errorf("%s, in parts of %d:\n%.300s\nwant\n%.300s", name, size, got, want)
			}
		}
	}
}

func BenchmarkCountingAMeasure(b *testing.B) {
	for _, name := range []string{"few whole numbers", "a long tail"} {
		values := drawValues(drawnValues[name], 1<<16)
		b.Run(name, func(b *testing.B) {
			var c measureCounter
			for b.Loop() {
				c.add(values, 1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(values)), "ns/fight")
		})
	}
}
