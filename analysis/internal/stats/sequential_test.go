package stats

import (
	"math"
	"testing"
)

func TestRateBoundsKeepTheirRisk(t *testing.T) {
	const risk = 0.01
	for _, n := range []int64{1, 10, 500} {
		for _, p := range []float64{0.001, 0.1, 0.5, 0.93} {
			tooHigh := chance(n, p, func(count int64) bool { return RateBounds(count, n, risk).Low > p })
			tooLow := chance(n, p, func(count int64) bool { return RateBounds(count, n, risk).High < p })
			if tooHigh > risk || tooLow > risk {
				t.Errorf("%d values at %v: the ends are wrong with chances %v and %v", n, p, tooHigh, tooLow)
			}
		}
	}
	// With no success the bound is the exact one: (1 - p)^n = risk.
	if got, want := RateBounds(0, 500, risk).High, 1-math.Pow(risk, 1.0/500); math.Abs(got-want) > 1e-7 {
		t.Errorf("no success in 500 allows %v, want %v", got, want)
	}
}

func TestLooksShareTheRisk(t *testing.T) {
	var sum float64
	for look := range 10_000 {
		sum += RiskAt(look, 0.05)
	}
	if sum > 0.05 || sum < 0.0499 {
		t.Errorf("the looks spend %v of 0.05", sum)
	}
}

// A figure that is 1,000 once in 500, and else 0, defeats Student's interval.
func TestMeanBoundsAllowForRareValues(t *testing.T) {
	const n, p, most, risk = 500, 0.002, 1000, 0.01
	wrong := chance(n, p, func(count int64) bool {
		return Beyond(most*p, twoValued(count, n, most).Bounds(most, risk)) != 0
	})
	if wrong > risk {
		t.Errorf("the span misses the mean with a chance of %v", wrong)
	}
}

func TestVerdicts(t *testing.T) {
	wanted := Span{0.3, 0.6}
	for sure, want := range map[Span]Verdict{
		{0.4, 0.5}: Pass, {0.3 - 1e-12, 0.6}: Pass, {0.2, 0.4}: Undecided, {0, 1}: Undecided, {0.61, 0.7}: Fail,
	} {
		if got := Test(sure, wanted); got != want {
			t.Errorf("%v is %s, want %s", sure, got, want)
		}
	}
	if Both(Pass, Undecided) != Undecided || Both(Undecided, Fail) != Fail || Both(Fail, Pass) != Fail {
		t.Error("two verdicts must give the worse")
	}
}
