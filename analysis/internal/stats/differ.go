package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Differ reports whether the means of some samples lie farther apart than their noise explains: their variance is
// over three standard errors above that (a one-way analysis of variance, by the normal approximation).
func Differ(samples []Sample) bool {
	var count, mean, squares, noise float64
	for _, s := range samples {
		if s.N > 0 {
			count++
			gap := s.Mean - mean
			mean += gap / count
			squares, noise = squares+float64(gap*(s.Mean-mean)), noise+s.Variance/float64(s.N)
		}
	}
	return count > 1 && squares/(count-1) > noise/count*(1+float64(3*math.Sqrt(2/(count-1))))+Negligible*Negligible
}

// GoesWith is 1 if two figures plainly rise together over some candidates, -1 if one falls as the other
// rises, and otherwise 0. Plainly is a correlation of over 0.3 that passes Student's test.
func GoesWith(a, b []Sample) int {
	var xs, ys []float64
	for i := range a {
		if a[i].N > 0 && b[i].N > 0 {
			xs, ys = append(xs, a[i].Mean), append(ys, b[i].Mean)
		}
	}
	if len(xs) < 3 {
		return 0
	}
	const plain, sure = 0.3, 2.5
	r := stat.Correlation(xs, ys, nil)
	if math.Abs(r) > plain && r*r*float64(len(xs)-2) > sure*sure*(1-float64(r*r)) {
		return int(math.Copysign(1, r))
	}
	return 0
}

// Known is the sample of a figure that is exact. It counts as a million values, for methods that weigh samples.
func Known(x float64) Sample { return Sample{N: 1_000_000, Mean: x} }
