package stats

import "math"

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
