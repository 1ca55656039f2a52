package stats

import (
	"maps"
	"math"
	"slices"
)

// A Sample sums up N independent values. Variance is the unbiased one, over N - 1.
type Sample struct {
	N              int64
	Mean, Variance float64
}

// Interval estimates the mean, as one of so many tests that all hold at once.
//
// The margin is Student's (1908), widened for a kind of value so rare that N can miss it
// altogether: one with a chance of up to z²/N (Wilson's bound on a count of 0), which lies reach
// away from the mean. So equal values never claim an exact mean, and the widening fades as N grows.
func (s Sample) Interval(reach float64, tests int) Estimate {
	n, t, z := float64(max(s.N, 1)), student(s.N-1, tests), Z(tests)
	unseen := z * z * reach / n
	return Around(s.Mean, math.Sqrt(t*t*max(s.Variance, 0)/n+float64(unseen*unseen)))
}

// Positive estimates the mean of a figure that is never negative. An unseen value is taken to
// differ by the mean itself, or by 1.
func (s Sample) Positive() Estimate { return Clamp(s.Interval(max(1, s.Mean), 1), 0, math.Inf(1)) }

// Ratio estimates the ratio of two totals that are never negative, given the samples of the top,
// the bottom and their sum. By the delta method (Cochran, Sampling Techniques, chapter 6), its error
// is that of the mean of top - ratio*bottom, over the mean of bottom. It reports false if that is 0.
func Ratio(top, bottom, sum Sample) (Estimate, bool) {
	if bottom.Mean == 0 {
		return Estimate{}, false
	}
	ratio := top.Mean / bottom.Mean
	twiceCovariance := sum.Variance - top.Variance - bottom.Variance
	variance := top.Variance - float64(ratio*twiceCovariance) + float64(ratio*ratio*bottom.Variance)
	residual := Sample{N: bottom.N, Variance: variance}.Interval(max(1, ratio)*max(1, bottom.Mean), 1)
	return Clamp(Around(ratio, residual.High/bottom.Mean), 0, math.Inf(1)), true
}

// Quantile returns the first of some weights at which they add up to a share of their total (Hyndman
// and Fan's first definition, 1996). The weights are counts or chances.
func Quantile(weights []float64, share float64) int {
	var total, below float64
	for _, weight := range weights {
		total += weight
	}
	for i, weight := range weights {
		below += weight
		// The slack lets chances that sum to exactly the share on paper reach it.
		if share < 1 && below/total >= share-1e-13 {
			return i
		}
	}
	return len(weights) - 1
}

// Quantiles returns the [Quantile] of some weighted values for each share. With none, all are 0.
func Quantiles[W int64 | float64](weights map[int]W, shares ...float64) []int {
	values := slices.Sorted(maps.Keys(weights))
	ordered := make([]float64, len(values))
	for i, value := range values {
		ordered[i] = float64(weights[value])
	}
	quantiles := make([]int, len(shares))
	for i := 0; i < len(shares) && len(values) > 0; i++ {
		quantiles[i] = values[Quantile(ordered, shares[i])]
	}
	return quantiles
}
