package analysis

// A Verdict says whether a figure lies within its bounds.
type Verdict string

// The verdicts.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided" // too near a bound for the fights allowed
)

// verdictOf judges a figure that surely lies in a span.
func verdictOf(sure, band Span) Verdict {
	switch {
	case sure.inside(band):
		return Pass
	case sure.outside(band):
		return Fail
	}
	return Undecided
}

// and is the verdict on two things that must both hold.
func (v Verdict) and(other Verdict) Verdict {
	if v == Pass || other == Fail {
		return other
	}
	return v
}
