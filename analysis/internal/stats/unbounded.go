package stats

import (
	"cmp"
	"math"
)

// An Unbounded is a sample of a figure that has no known bounds, and may have a long tail.
type Unbounded struct {
	Sample
	Skewness, Min, Max float64
}

// Interval estimates the mean, as one of so many tests that all hold at once.
//
// It is the score interval, which generalises Wilson's: it holds each mean m that is within t standard errors
// of the sample's, where the variance is the one that the figure would have if its mean were m. Tilting the sample
// exponentially, that grows by the third moment over the second for each unit of m. So the interval reaches
// farther on the side of the tail. Its other end follows only two thirds of the way, since one extreme value
// overstates the skewness. It is also widened for a value that was never seen, as in [Sample.Interval], taken
// to lie one and a half standard deviations off, and it keeps to the sign that every value had.
func (s Unbounded) Interval(tests int) Estimate {
	deviation := math.Sqrt(s.Variance)
	e := s.Sample.Interval(cmp.Or(1.5*deviation, math.Abs(s.Mean), 1), tests)
	z, margin := Z(tests), e.High-e.Value
	shift := z * z * s.Skewness * deviation / float64(2*max(s.N, 1))
	e = Around(s.Mean+shift, math.Sqrt(float64(margin*margin)+float64(shift*shift)))
	e.Value, e.Low, e.High = s.Mean, e.Low-max(shift/3, 0), e.High-min(shift/3, 0)
	return s.signed(e)
}

// Safe is Interval, widened so that a value which was never seen may lie as far off as the whole range that was.
func (s Unbounded) Safe(tests int) Estimate {
	usual, wide := s.Interval(tests), s.Sample.Interval(s.Max-s.Min, tests)
	return s.signed(Estimate{s.Mean, min(usual.Low, wide.Low), max(usual.High, wide.High)})
}

func (s Unbounded) signed(e Estimate) Estimate {
	switch {
	case s.Min >= 0:
		return Clamp(e, 0, math.Inf(1))
	case s.Max < 0:
		return Clamp(e, math.Inf(-1), 0)
	}
	return e
}

// Few reports whether the sample is too small for its mean to be nearly normal, by Cochran's rule as
// Sugden, Smith and Jones (2000) revised it.
func (s Unbounded) Few() bool { return float64(s.N) <= 28+float64(25*s.Skewness*s.Skewness) }

// A Paired is two samples from the same trials, where a trial may count in one of them, in both or in neither.
type Paired struct {
	A, B         Sample
	Differences  Sample // A's value minus B's, where both count
	OnlyA, OnlyB Sample
}

// Interval estimates A's mean minus B's, as [Sample.Interval] does a mean. Each mean is a ratio of totals, so the
// variance is that of the delta method: a trial adds (a - mean A) / N of A, and takes away the same for B. Where
// every trial counts in both, that is the variance of the differences.
func (p Paired) Interval(reach float64, tests int) Estimate {
	if p.OnlyA.N+p.OnlyB.N == 0 {
		return p.Differences.Interval(reach, tests)
	}
	gap, na, nb := p.A.Mean-p.B.Mean, float64(p.A.N), float64(p.B.N)
	allA, allB := p.A.squaresAbout(p.A.Mean), p.B.squaresAbout(p.B.Mean)
	twiceProducts := allA - p.OnlyA.squaresAbout(p.A.Mean) + allB - p.OnlyB.squaresAbout(p.B.Mean) -
		p.Differences.squaresAbout(gap)
	variance := allA/(na*na) + allB/(nb*nb) - twiceProducts/(na*nb)
	n := min(na, nb)
	return Sample{int64(n), gap, variance * n * n / max(n-1, 1)}.Interval(reach, tests)
}

// squaresAbout is the sum of the squared distances from a point.
func (s Sample) squaresAbout(x float64) float64 {
	return float64(float64(max(s.N-1, 0))*s.Variance) + float64(float64(s.N)*(s.Mean-x)*(s.Mean-x))
}
