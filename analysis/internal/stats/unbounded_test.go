package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func sampleOfValues(values []float64) Sample {
	if len(values) < 2 {
		return Sample{N: int64(len(values)), Mean: append(values, 0)[0]}
	}
	mean, variance := stat.MeanVariance(values, nil)
	return Sample{int64(len(values)), mean, variance}
}

func unboundedOf(values []float64) Unbounded {
	s := Unbounded{Sample: sampleOfValues(values), Min: slices.Min(values), Max: slices.Max(values)}
	if s.Variance > 0 {
		var third float64
		for _, x := range values {
			third += (x - s.Mean) * (x - s.Mean) * (x - s.Mean)
		}
		n := float64(s.N)
		s.Skewness = third / n / math.Pow(s.Variance*(n-1)/n, 1.5)
	}
	return s
}

func TestIntervalsOfLongTailsCoverAndAreNarrow(t *testing.T) {
	jackpot := func(chance float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 {
			if r.Float64() < chance {
				return 1000
			}
			return 0
		}
	}
	for _, c := range []struct {
		name            string
		draw            func(*rand.Rand) float64
		mean, deviation float64
		sizes           []int
	}{
		{"normal", func(r *rand.Rand) float64 { return 1e6 + r.NormFloat64() }, 1e6, 1, []int{5, 30, 100, 1000}},
		{"exponential", (*rand.Rand).ExpFloat64, 1, 1, []int{10, 30, 100, 1000}},
		{"a left tail", func(r *rand.Rand) float64 { return 1 - r.ExpFloat64() }, 0, 1, []int{30, 1000}},
		{
			"lognormal", func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64()) },
			math.Sqrt(math.E), math.Sqrt(math.E * (math.E - 1)), []int{30, 100, 1000},
		},
		{"a jackpot", jackpot(0.01), 10, 1000 * math.Sqrt(0.01*0.99), []int{1000}},
		{"a rare jackpot", jackpot(0.005), 5, 1000 * math.Sqrt(0.005*0.995), []int{1000}},
	} {
		random := rand.New(rand.NewPCG(5, 6))
		for _, n := range c.sizes {
			const runs = 2000
			var held, width float64
			values := make([]float64, n)
			for range runs {
				for i := range values {
					values[i] = c.draw(random)
				}
				e := unboundedOf(values).Interval(1)
				width += (e.High - e.Low) / runs / (2 * Z95 * c.deviation / math.Sqrt(float64(n)))
				if e.Holds(c.mean) {
					held += 1. / runs
				}
			}
			t.Logf("%s of %d: held %.3f, width %.3f", c.name, n, held, width)
			if held < 0.93 || n == 1000 && width > 1.2 {
				t.Errorf("%s of %d: %.1f%% held, at %.2f times the least width", c.name, n, 100*held, width)
			}
		}
	}
}

func TestPairedMeansOfSomeTrialsCoverAndAreNarrow(t *testing.T) {
	// A counts x > 0.3 and B counts x > 0.5, for one uniform x, with noise of their own: 0.65 - 0.75.
	random := rand.New(rand.NewPCG(7, 8))
	const runs = 2000
	var held, margin float64
	var gaps []float64
	for range runs {
		var a, b, differences, onlyA []float64
		for range 300 {
			x := random.Float64()
			own, base := x+random.NormFloat64()/10, x+random.NormFloat64()/10
			switch {
			case x > 0.5:
				a, b, differences = append(a, own), append(b, base), append(differences, own-base)
			case x > 0.3:
				a, onlyA = append(a, own), append(onlyA, own)
			}
		}
		p := Paired{sampleOfValues(a), sampleOfValues(b), sampleOfValues(differences), sampleOfValues(onlyA), Sample{}}
		e := p.Interval(0, 1)
		gaps, margin = append(gaps, e.Value), margin+e.Margin()/runs
		if e.Holds(-0.1) {
			held += 1. / runs
		}
	}
	if least := Z95 * stat.StdDev(gaps, nil); held < 0.935 || margin > 1.1*least {
		t.Errorf("%.1f%% held, with a margin of %v where %v would do", 100*held, margin, least)
	}
}

func TestHistogramOnPaper(t *testing.T) {
	for _, c := range []struct {
		name       string
		bins, want []Bin
	}{
		{"one value", []Bin{{2.5, 2.5, 7, false}}, []Bin{{2.5, 2.5, 1, false}}},
		{
			"whole numbers", []Bin{{-1, -1, 1, false}, {1, 1, 3, false}},
			[]Bin{{-1, -1, 0.25, false}, {0, 0, 0, false}, {1, 1, 0.75, false}},
		},
		{
			"a far tail", []Bin{{0, 0, 500, false}, {1, 1, 499, false}, {1e6, 1e6, 1, false}},
			[]Bin{{0, 0, 0.5, false}, {1, 1, 0.499, false}, {2, 1e6, 0.001, true}},
		},
	} {
		if got := Histogram(c.bins); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
	even := Histogram([]Bin{{0.05, 0.95, 1, false}, {0.95, 4.55, 4, false}})
	for _, bar := range even[1 : len(even)-1] {
		if math.Abs(bar.High-bar.Low-0.1) > 1e-12 || math.Abs(bar.Weight-0.1/4.5) > 1e-12 {
			t.Errorf("an even spread over 4.5 has the bar %v", bar)
		}
	}
}
