package analysis

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddsmith/oddsmith/sim"
)

// An Estimate is a figure with its 95% interval. When it is exact, all three are equal.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Margin is the distance from the value to the farther end of the interval.
func (e Estimate) Margin() float64 { return max(e.Value-e.Low, e.High-e.Value) }

// Holds reports whether x lies in the interval.
func (e Estimate) Holds(x float64) bool { return e.Low <= x && x <= e.High }

// A Rate is the share of fights in which something happened. Count is the number
// of those fights, and 0 when the rate is exact.
type Rate struct {
	Count int64 `json:"count"`
	Estimate
}

// z95 is the point of the normal distribution with 2.5% above it.
const z95 = 1.959963984540054

func exactly(x float64) Estimate { return Estimate{x, x, x} }

func around(value, margin float64) Estimate {
	value, margin = float64(value), float64(margin) // keeps arm64 from fusing them with the caller's product
	return Estimate{value, value - margin, value + margin}
}

// within cuts the interval to what the figure can be.
func (e Estimate) within(low, high float64) Estimate {
	return Estimate{e.Value, min(max(e.Low, low), e.Value), max(min(e.High, high), e.Value)}
}

// rateOf estimates a chance from count successes in n, by Wilson's score interval.
func rateOf(count, n int64) Rate {
	if n == 0 {
		return Rate{Estimate: Estimate{High: 1}}
	}
	return Rate{count, Estimate{float64(count) / float64(n), wilsonLow(count, n), 1 - wilsonLow(n-count, n)}}
}

// fewSuccesses[k] is the Poisson mean that gives k or more with a chance of 5%.
// Wilson's bound is too near the count for these, and covers as little as 84%.
var fewSuccesses = [...]float64{0, 0.051293, 0.355362, 0.817691}

func wilsonLow(count, n int64) float64 {
	k, total := float64(count), float64(n)
	const zz = z95 * z95
	spread := float64(z95 * math.Sqrt(k*(total-k)/total+zz/4))
	low := (k + zz/2 - spread) / (total + zz)
	if count < int64(len(fewSuccesses)) {
		return min(max(low, 0), fewSuccesses[count]/total)
	}
	return low
}

// meanOf estimates the mean of a figure that is never negative.
func meanOf(m sim.Moments) Estimate { return positiveMean(m.Mean(), m.Variance(), m.Count()) }

func positiveMean(mean, variance float64, n int64) Estimate {
	return around(mean, meanMargin(variance, n, max(1, mean))).within(0, math.Inf(1))
}

// meanMargin is Student's margin, widened for the kind of fight that n fights can
// miss altogether: one with a chance of up to z²/n, taken to differ by scale. So
// identical samples never claim an exact mean, and the widening fades as n grows.
func meanMargin(variance float64, n int64, scale float64) float64 {
	total := float64(max(n, 1))
	t := student95(n - 1)
	unseen := z95 * z95 * scale / total
	return math.Sqrt(t*t*max(variance, 0)/total + float64(unseen*unseen))
}

// student95 is the point of Student's distribution with 2.5% above it.
func student95(freedom int64) float64 {
	nu := float64(max(freedom, 1))
	if nu >= 200 { // the series in 1/nu is good to four decimals from here
		return z95 + (z95*z95*z95+z95)/4/nu
	}
	// Rounded, because the quantile's last bits differ between processors.
	return math.Round(distuv.StudentsT{Sigma: 1, Nu: nu}.Quantile(0.975)*1e4) / 1e4
}

// ratioOf estimates a ratio of totals by the delta method: its error is that of
// the mean of top - ratio*bottom, over the mean of bottom. It reports false if no
// fight added to the bottom.
func ratioOf(r sim.RatioMoments) (Estimate, bool) {
	bottom := r.Bottom.Mean()
	if bottom == 0 {
		return Estimate{}, false
	}
	ratio := r.Top.Mean() / bottom
	twiceCovariance := r.Sum.Variance() - r.Top.Variance() - r.Bottom.Variance()
	variance := r.Top.Variance() - float64(ratio*twiceCovariance) + float64(ratio*ratio*r.Bottom.Variance())
	margin := meanMargin(variance, r.Bottom.Count(), max(1, ratio)*max(1, bottom)) / bottom
	return around(ratio, margin).within(0, math.Inf(1)), true
}
