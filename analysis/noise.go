package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// negligible is the difference below which two exact figures count as equal.
const negligible = 1e-9

// A Significance says which figures of a [Difference] are more than noise. A study allows for
// all the figures that it tests: the chance that it calls any of them real by mistake
// is at most 5%. So a figure can be noise although its own interval leaves out zero.
type Significance struct {
	Win    bool `json:"win"`
	Rounds bool `json:"rounds"`
	HPLeft bool `json:"hp_left"`
}

// Any reports whether some figure is real.
func (r Significance) Any() bool { return r.Win || r.Rounds || r.HPLeft }

// zAmong is the number of standard errors at which so many intervals all hold at
// once, 95 times in 100, however they depend on each other (Bonferroni's bound).
func zAmong(tests int) float64 {
	return fourDecimals(distuv.UnitNormal.Quantile(1 - 0.025/float64(max(tests, 1))))
}

// fourDecimals rounds a quantile, whose last bits differ between processors.
func fourDecimals(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// real judges a paired trial's differences, as some of so many tests.
func (t *trial) real(tests int) Significance {
	d := t.difference()
	if t.solved() {
		differs := func(e Estimate) bool { return math.Abs(e.Value) > negligible }
		return Significance{differs(d.Win), differs(d.Rounds), differs(d.HPLeft)}
	}
	pair := t.tally.Pair
	if pair == nil || t.tally.Fights < 2 {
		return Significance{}
	}
	freedom := min(t.tally.Fights-1, 1000) // more would change little, and errs on the safe side
	student := distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(1 - 0.025/float64(tests))
	widening := fourDecimals(student) / student95(freedom)
	differs := func(e Estimate) bool { return math.Abs(e.Value) > e.Margin()*widening }
	win := pairedRate(pair.Gained, pair.Lost, t.tally.Fights, zAmong(tests))
	return Significance{!win.Holds(0), differs(d.Rounds), differs(d.HPLeft)}
}

// shareBand is Wilson's interval, to z standard errors, for the mean of a figure from
// 0 to 1 in a result's fights. No such figure varies more than a win or loss does.
func shareBand(r Result, share, z float64) Estimate {
	switch {
	case r.Exact:
		return exactly(share)
	case r.Fights == 0:
		return Estimate{share, 0, 1}
	}
	pull := z * z / float64(r.Fights)
	centre := (share + pull/2) / (1 + pull)
	margin := math.Sqrt(float64(pull*share*(1-share))+pull*pull/4) / (1 + pull)
	return Estimate{share, centre - margin, centre + margin}.within(0, 1)
}

// minus is the difference of two estimates, with an interval that holds however they depend on each other.
func (e Estimate) minus(other Estimate) Estimate {
	return Estimate{e.Value - other.Value, e.Low - other.High, e.High - other.Low}
}

// averaged is the mean of some estimates, with an interval that holds however they depend on each other.
func averaged(estimates ...Estimate) Estimate {
	var sum Estimate
	for _, e := range estimates {
		sum = Estimate{sum.Value + e.Value, sum.Low + e.Low, sum.High + e.High}
	}
	n := float64(len(estimates))
	return Estimate{sum.Value / n, sum.Low / n, sum.High / n}
}

// clear reports whether the whole interval lies on one side of zero.
func (e Estimate) clear() bool { return e.Low > negligible || e.High < -negligible }

// measured reports whether the result rests on anything.
func (r Result) measured() bool { return r.Exact || r.Fights > 0 }

// over divides by an estimate whose interval leaves out zero, with an interval that
// holds however the two depend on each other.
func (e Estimate) over(by Estimate) Estimate {
	ends := []float64{e.Low / by.Low, e.Low / by.High, e.High / by.Low, e.High / by.High}
	return Estimate{e.Value / by.Value, slices.Min(ends), slices.Max(ends)}
}

// ranked rounds a figure for sorting, so that rounding errors break no tie.
func ranked(x float64) float64 { return math.Round(x / negligible) }
