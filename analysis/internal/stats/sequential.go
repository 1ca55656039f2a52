package stats

import "math"

// A sequential test looks at a growing sample again and again, and stops once it is settled.
// A 95% interval at every look would sooner or later settle it wrongly. So each look takes an
// interval that is wrong with a chance of at most RiskAt, for any size of sample. Together they
// are a confidence sequence (Darling and Robbins, 1967): all hold at once, but for the whole risk.

// RiskAt is the share of a risk that a look spends, counted from 0. The shares of all looks sum to it.
func RiskAt(look int, risk float64) float64 { return risk / float64((look+1)*(look+2)) }

// RateBounds bounds a chance from count successes in n. Each end is wrong with a chance of at
// most risk, by Chernoff's bound (1952): the span holds each p for which n times the
// Kullback-Leibler divergence of count/n from p is at most log(1/risk).
func RateBounds(count, n int64, risk float64) Span {
	if n == 0 {
		return Span{0, 1}
	}
	return Span{chernoffLow(count, n, risk), 1 - chernoffLow(n-count, n, risk)}
}

func chernoffLow(count, n int64, risk float64) float64 {
	seen, allowed := float64(count)/float64(n), -math.Log(risk)/float64(n)
	low, high := 0.0, seen
	for high-low > 1e-8 { // far above the last bits of Log, which differ between processors
		p := (low + high) / 2
		divergence := float64(seen * math.Log(seen/p))
		if count < n {
			divergence += float64((1 - seen) * math.Log((1-seen)/(1-p)))
		}
		if divergence > allowed {
			low = p
		} else {
			high = p
		}
	}
	return low
}

// Bounds bounds the mean of a figure that lies from 0 to most. Each end is wrong with a chance of
// at most risk, by the empirical Bernstein bound (Maurer and Pontil, 2009, theorem 4).
func (s Sample) Bounds(most, risk float64) Span {
	if s.N < 2 {
		return Span{0, most}
	}
	log := math.Ceil(math.Log(2/risk)*1000) / 1000
	margin := math.Sqrt(2*max(s.Variance, 0)*log/float64(s.N)) + 7*most*log/3/float64(s.N-1)
	return Span{max(s.Mean-margin, 0), min(s.Mean+margin, most)}
}

// A Span is the values from Low to High, both included.
type Span struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Beyond is how far x lies above a span or, negative, below it.
func Beyond(x float64, s Span) float64 {
	if Test(Span{x, x}, s) == Pass {
		return 0
	}
	return x - min(max(x, s.Low), s.High)
}

// A Verdict says whether a figure lies within its bounds.
type Verdict string

// The verdicts.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided"
)

// Test says whether a figure that surely lies in one span lies in the wanted one. A figure that
// equals a bound on paper meets it, and one that is NaN meets none.
func Test(sure, wanted Span) Verdict {
	low, high := wanted.Low-Negligible, wanted.High+Negligible
	switch {
	case sure.Low >= low && sure.High <= high:
		return Pass
	case sure.High < low || sure.Low > high || math.IsNaN(sure.Low):
		return Fail
	}
	return Undecided
}

// Both is the verdict on two things that must both hold.
func Both(a, b Verdict) Verdict {
	if a == Pass || b == Fail {
		return b
	}
	return a
}
