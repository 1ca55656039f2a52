package analysis

import "math"

// A Span is the values from Low to High, both included.
type Span struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// slack lets a figure that equals a bound on paper meet it, as in the rules' own comparisons.
const slack = 1e-9

func (s Span) inside(band Span) bool { return s.Low >= band.Low-slack && s.High <= band.High+slack }

func (s Span) outside(band Span) bool { return s.High < band.Low-slack || s.Low > band.High+slack }

// beyond is how far x lies above the span or, negative, below it.
func (s Span) beyond(x float64) float64 {
	if (Span{x, x}).inside(s) {
		return 0
	}
	return x - min(max(x, s.Low), s.High)
}

// riskAt is the share of a risk that is spent on a look at the fights, counted from 0.
// The shares of all looks sum to the risk, so a study may stop at whichever it likes.
func riskAt(look int, risk float64) float64 { return risk / float64((look+1)*(look+2)) }

// sureRate bounds a chance from count successes in n. Each end is wrong with a
// chance of at most risk, for any n, by Chernoff's bound: the span holds each p
// for which n times the divergence of count/n from p is at most log(1/risk).
func sureRate(count, n int64, risk float64) Span {
	if n == 0 {
		return Span{0, 1}
	}
	return Span{sureLow(count, n, risk), 1 - sureLow(n-count, n, risk)}
}

func sureLow(count, n int64, risk float64) float64 {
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

// sureMean bounds the mean of a figure from 0 to most. Each end is wrong with a
// chance of at most risk, by Maurer and Pontil's empirical Bernstein bound.
func sureMean(mean, variance float64, n int64, most, risk float64) Span {
	if n < 2 {
		return Span{0, most}
	}
	log := math.Ceil(math.Log(2/risk)*1000) / 1000 // rounded, to be the same on every processor
	margin := math.Sqrt(2*max(variance, 0)*log/float64(n)) + 7*most*log/3/float64(n-1)
	return Span{max(mean-margin, 0), min(mean+margin, most)}
}
