package analysis

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestSureRateKeepsItsRisk(t *testing.T) {
	const risk = 0.01
	for _, n := range []int64{1, 10, 500} {
		for _, p := range []float64{0.001, 0.1, 0.5, 0.93} {
			var tooHigh, tooLow float64
			for count := range n + 1 {
				chance := distuv.Binomial{N: float64(n), P: p}.Prob(float64(count))
				if sure := sureRate(count, n, risk); sure.Low > p {
					tooHigh += chance
				} else if sure.High < p {
					tooLow += chance
				}
			}
			if tooHigh > risk || tooLow > risk {
				t.Errorf("%d fights at %v: the ends are wrong with chances %v and %v", n, p, tooHigh, tooLow)
			}
		}
	}
	// With no success the bound is the exact one: (1 - p)^n = risk.
	if got, want := sureRate(0, 500, risk).High, 1-math.Pow(risk, 1.0/500); math.Abs(got-want) > 1e-7 {
		t.Errorf("no success in 500 allows %v, want %v", got, want)
	}
}

func TestLooksShareTheRisk(t *testing.T) {
	var sum float64
	for look := range 10_000 {
		sum += riskAt(look, 0.05)
	}
	if sum > 0.05 || sum < 0.0499 {
		t.Errorf("the looks spend %v of 0.05", sum)
	}
}

// A figure that is 1,000 once in 500 fights, and else 0, defeats Student's interval.
func TestSureMeanAllowsForRareFights(t *testing.T) {
	const n, p, most, risk = 500, 0.002, 1000, 0.01
	var wrong float64
	for count := range 40 {
		share := float64(count) / n
		sure := sureMean(most*share, most*most*share*(1-share)*n/(n-1), n, most, risk)
		if sure.Low > most*p || sure.High < most*p {
			wrong += distuv.Binomial{N: n, P: p}.Prob(float64(count))
		}
	}
	if wrong > risk {
		t.Errorf("the span misses the mean with a chance of %v", wrong)
	}
}
