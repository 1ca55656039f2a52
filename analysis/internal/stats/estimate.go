// Package stats turns counts into confidence intervals and tests. It knows no game, and
// depends on no other package of the project.
//
// Every result is the same on every processor: products are rounded before they are added,
// as float64(x*y) + z, since arm64 would fuse the two, and quantiles and logarithms are cut
// to fewer digits than processors agree on.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// An Estimate is a figure with its 95% confidence interval. When it is exact, all three are equal.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Negligible is the difference below which two exact figures are equal, as in the rules' own comparisons.
const Negligible = 1e-9

// Rounded counts a figure in steps of [Negligible], for sorting, so that rounding errors break no tie.
func Rounded(x float64) float64 { return math.Round(x / Negligible) }

// Size is how far an estimate lies from 0, for sorting. One with no value comes below all.
func Size(e Estimate) float64 {
	if math.IsNaN(e.Value) {
		return -1
	}
	return Rounded(math.Abs(e.Value))
}

// Exactly is a figure that is known.
func Exactly(x float64) Estimate { return Estimate{x, x, x} }

// Around is a figure with the same margin on each side.
func Around(value, margin float64) Estimate {
	value, margin = float64(value), float64(margin) // keeps arm64 from fusing them with the caller's product
	return Estimate{value, value - margin, value + margin}
}

// Margin is the distance from the value to the farther end of the interval.
func (e Estimate) Margin() float64 { return max(e.Value-e.Low, e.High-e.Value) }

// Holds reports whether x lies in the interval.
func (e Estimate) Holds(x float64) bool { return e.Low <= x && x <= e.High }

// Clamp cuts an interval to what its figure can be. The value stays inside it.
func Clamp(e Estimate, low, high float64) Estimate {
	return Estimate{e.Value, min(max(e.Low, low), e.Value), max(min(e.High, high), e.Value)}
}

// Stretch turns a 95% interval into one of z standard errors, by the normal approximation.
func Stretch(e Estimate, z float64) Estimate {
	by := z / Z95
	return Estimate{e.Value, e.Value - float64(by*(e.Value-e.Low)), e.Value + float64(by*(e.High-e.Value))}
}

// Nonzero reports whether the whole interval lies on one side of zero.
func Nonzero(e Estimate) bool { return e.Low > Negligible || e.High < -Negligible }

// Minus is a - b. Like [Quotient] and [Average], it is interval arithmetic (Moore, 1966): the
// result holds whenever its parts all do, however they depend on each other.
func Minus(a, b Estimate) Estimate {
	return Estimate{a.Value - b.Value, a.Low - b.High, a.High - b.Low}
}

// Quotient is a / b, for a b whose interval leaves out zero.
func Quotient(a, b Estimate) Estimate {
	ends := []float64{a.Low / b.Low, a.Low / b.High, a.High / b.Low, a.High / b.High}
	return Estimate{a.Value / b.Value, slices.Min(ends), slices.Max(ends)}
}

// Average is the mean of some estimates.
func Average(estimates ...Estimate) Estimate {
	var sum Estimate
	for _, e := range estimates {
		sum = Estimate{sum.Value + e.Value, sum.Low + e.Low, sum.High + e.High}
	}
	n := float64(len(estimates))
	return Estimate{sum.Value / n, sum.Low / n, sum.High / n}
}

// Extremes finds the highest and the lowest of some estimates whose intervals all hold at once. Each
// list starts with the extreme value, and goes on with those that cannot be told from it, so it holds
// the true extreme (Gupta's subset selection, 1965). Both are nil if those two cannot be told apart.
// An estimate that is NaN is left out.
func Extremes(estimates []Estimate) (highest, lowest []int) {
	var order []int
	for i, e := range estimates {
		if !math.IsNaN(e.Value) {
			order = append(order, i)
		}
	}
	near := func(sign float64) []int {
		slices.SortFunc(order, func(a, b int) int {
			return cmp.Or(cmp.Compare(Rounded(sign*estimates[b].Value), Rounded(sign*estimates[a].Value)), a-b)
		})
		apart := func(i int) bool { return Nonzero(Minus(estimates[order[0]], estimates[i])) }
		return slices.DeleteFunc(slices.Clone(order), apart)
	}
	highest, lowest = near(1), near(-1)
	if len(order) == 0 || slices.Contains(highest, lowest[0]) {
		return nil, nil
	}
	return highest, lowest
}
