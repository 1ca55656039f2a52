package stats

import "math"

// Rate estimates a chance from count successes in n, by Wilson's score interval (1927). Within
// three of either end, where that covers as little as 84%, the inner bound is the Poisson one
// (Brown, Cai and DasGupta, 2001).
func Rate(count, n int64) Estimate {
	if n == 0 {
		return Estimate{High: 1}
	}
	return Estimate{float64(count) / float64(n), rateLow(count, n), 1 - rateLow(n-count, n)}
}

// fewSuccesses[k] is the Poisson mean that gives k or more with a chance of 5%.
var fewSuccesses = [...]float64{0, 0.051293, 0.355362, 0.817691}

func rateLow(count, n int64) float64 {
	low := Share(float64(count)/float64(n), n, Z95).Low
	if count < int64(len(fewSuccesses)) {
		return min(low, fewSuccesses[count]/float64(n))
	}
	return low
}

// Share is Wilson's interval, to z standard errors, for the mean of n values from 0 to 1. No such
// figure varies more than one that is always 0 or 1, so the interval serves for any.
func Share(mean float64, n int64, z float64) Estimate {
	if n == 0 {
		return Estimate{mean, 0, 1}
	}
	pull := z * z / float64(n)
	centre := (mean + pull/2) / (1 + pull)
	margin := math.Sqrt(float64(pull*mean*(1-mean))+pull*pull/4) / (1 + pull)
	return Clamp(Estimate{mean, centre - margin, centre + margin}, 0, 1)
}

// StandardError is that of a rate of count in n. Two successes and two failures are added (Agresti
// and Coull, 1998), which keeps it above 0 at 0% and 100%.
func StandardError(count, n int64) float64 {
	p := float64(count+2) / float64(n+4)
	return math.Sqrt(p * (1 - p) / float64(n+4))
}

// SampleSize is the n at which no [Rate] has a margin above the given one. A rate of 50% needs
// (z / 2 margin)², and one of 0% needs z² / margin.
func SampleSize(margin float64) float64 {
	root := Z95 / 2 / margin
	return max(root*root, Z95*Z95/margin)
}

// RoundUp rounds a sample size up to two significant digits. One that is out of all reach is 1e15.
func RoundUp(size float64) int64 {
	n, unit := int64(math.Ceil(min(size, 1e15))), int64(1)
	for n > 100*unit {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}

// PairedRate estimates the change in a rate, to z standard errors, from n pairs of which gained
// succeeded only after the change and lost only before it. It is Wald's interval after adding one
// pair of each kind (Bonett and Price, 2012), which keeps it honest when few or none disagree.
func PairedRate(gained, lost, n int64, z float64) Estimate {
	if n == 0 {
		return Estimate{Low: -1, High: 1}
	}
	total := float64(n + 2)
	centre := float64(gained-lost) / total
	variance := (float64(gained+lost+2)/total - float64(centre*centre)) / total
	e := Around(centre, float64(z*math.Sqrt(variance)))
	e.Value = float64(gained-lost) / float64(n)
	return Clamp(e, -1, 1)
}
