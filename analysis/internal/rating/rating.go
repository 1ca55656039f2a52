// Package rating finds the rating that each unit's danger implies, and the units whose own is far from it.
//
// Nothing is assumed of how ratings follow danger, but that they rise with it. The curve is an isotonic
// regression of medians (Robertson and Waltman, 1968), which a few wrong ratings do not bend, and each unit
// is read from a curve that was fitted without it. The curve is never extended past the units that there are.
//
// The package knows no game. It may depend on stats and lists.
package rating

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Unit is a rating, and how dangerous its bearer is.
type Unit struct {
	Rating float64
	Danger stats.Estimate // more is more dangerous; the intervals of all units hold at once
}

// A Verdict is what one unit's danger says of its rating.
type Verdict struct {
	// Implied is the rating of units that are as dangerous. Its interval allows for the noise of the fights, for
	// the gap to the next units, and for how their ratings scatter. An end is infinite if no unit lies beyond.
	Implied stats.Estimate

	// Off is by how many margins the rating is wrong, or 0 if it is no outlier.
	Off float64
}

// Margin is the least that a rating must be off by: 1, and 25%.
func Margin(rating float64) float64 { return max(1, math.Abs(rating)/4) }

// Fewest is how many units it takes to tell which of them is out of line.
const Fewest = 4

// Judge gives each unit's verdict. There must be at least [Fewest].
func Judge(ctx context.Context, units []Unit) ([]Verdict, error) {
	j := judge{units: units, residuals: make([]float64, len(units))}
	for i := range units {
		j.order = append(j.order, i)
	}
	lists.SortBy(j.order, func(i int) float64 { return units[i].Rating })
	j.least, j.most = units[j.order[0]].Rating, units[j.order[len(units)-1]].Rating
	lists.SortBy(j.order, func(i int) float64 { return stats.Rounded(units[i].Danger.Value) })
	j.trusted = j.order
	for i, u := range units {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		j.residuals[i] = u.Rating - j.curveWithout(i).read(u).Value
	}

	// An outlier can make its neighbours look wrong, so those most out of order leave the curve first.
	suspects := slices.Clone(j.order)
	lists.SortBy(suspects, func(i int) float64 { return -j.disorder(i) })
	for _, i := range suspects {
		if len(j.trusted) > max(Fewest-1, len(units)/2) && ctx.Err() == nil && j.verdict(i).Off > 0 {
			j.trusted = lists.Filter(j.trusted, func(other int) bool { return other != i })
		}
	}
	verdicts := make([]Verdict, len(units))
	for i := 0; i < len(units) && ctx.Err() == nil; i++ {
		verdicts[i] = j.verdict(i)
	}
	return verdicts, ctx.Err()
}

type judge struct {
	units     []Unit
	order     []int     // from the least dangerous
	trusted   []int     // those of them that make the curve
	residuals []float64 // by unit: its rating, less what all the others imply

	least, most float64 // of the ratings
}

// disorder counts the units that are surely more dangerous with a lower rating, or less with a higher.
// Of two units that are only out of order with each other, the one farther from the curve comes first.
func (j judge) disorder(i int) float64 {
	u, count := j.units[i], 0.0
	for _, other := range j.units {
		if other.Danger.Low > u.Danger.High && other.Rating < u.Rating ||
			other.Danger.High < u.Danger.Low && other.Rating > u.Rating {
			count++
		}
	}
	off := math.Abs(j.residuals[i]) / Margin(u.Rating)
	return count + off/(1+off)
}

func (j judge) verdict(i int) Verdict {
	u := j.units[i]
	implied := j.curveWithout(i).read(u)
	below, above := j.scatter(i)
	implied.Low = max(implied.Low+below, min(implied.Low, j.least))
	implied.High = min(implied.High+above, max(implied.High, j.most))
	implied.Value = written(implied.Value, u.Rating)
	implied = stats.Clamp(implied, math.Inf(-1), math.Inf(1)) // takes in the rounded value

	v, margin := Verdict{Implied: implied}, Margin(u.Rating)-stats.Negligible
	far := math.Abs(implied.Value-u.Rating) >= margin
	if sure := implied.Low-u.Rating >= margin/2 || u.Rating-implied.High >= margin/2; far && sure {
		v.Off = math.Abs(implied.Value-u.Rating) / Margin((implied.Value+u.Rating)/2)
	}
	return v
}

// written rounds a rating as a designer would write it: to a tenth, or below 1 to a hundredth. It leaves the
// unit's own.
func written(x, own float64) float64 {
	switch size := math.Abs(x); {
	case x == own:
		return x
	case size < 1:
		return math.Round(x*100) / 100
	case size < 100:
		return math.Round(x*10) / 10
	}
	return math.Round(x)
}

// scatter gives the quartiles of the residuals of a unit's nearest neighbours in danger. Of so many, the
// quartiles are about a 95% interval for the median (the sign test). With few units it takes what there are.
func (j judge) scatter(i int) (below, above float64) {
	const neighbours = 12
	place := slices.Index(j.order, i)
	first := max(min(place-neighbours/2, len(j.order)-neighbours-1), 0)
	var residuals []float64
	for _, other := range j.order[first:min(first+neighbours+1, len(j.order))] {
		if other != i {
			residuals = append(residuals, j.residuals[other])
		}
	}
	slices.Sort(residuals)
	quarter := len(residuals) / 4
	if len(residuals) < neighbours/2 { // one outlier moves its neighbours' residuals too
		quarter = len(residuals) / 2
	}
	return min(residuals[quarter], 0), max(residuals[len(residuals)-1-quarter], 0)
}

// A step is a stretch of danger over which the curve is level.
type step struct {
	from, to float64
	ratings  []float64 // of its units, ascending
}

func (s step) level() float64 {
	return (s.ratings[(len(s.ratings)-1)/2] + s.ratings[len(s.ratings)/2]) / 2
}

// A curve is its steps, rising.
type curve []step

// curveWithout fits the trusted units but one, by pooling adjacent violators. A step spans the middle half
// of its units, so that its one least typical does not say where it ends.
func (j judge) curveWithout(left int) curve {
	var steps curve
	var dangers []float64
	for _, i := range j.trusted {
		if i == left {
			continue
		}
		next := step{ratings: []float64{j.units[i].Rating}}
		for len(steps) > 0 && steps[len(steps)-1].level() >= next.level() {
			steps, next.ratings = steps[:len(steps)-1], merged(steps[len(steps)-1].ratings, next.ratings)
		}
		steps, dangers = append(steps, next), append(dangers, j.units[i].Danger.Value)
	}
	for i := range steps {
		n := len(steps[i].ratings)
		steps[i].from, steps[i].to, dangers = dangers[n/4], dangers[n-1-n/4], dangers[n:]
	}
	return steps
}

// merged puts the shorter of two ascending lists into the longer.
func merged(a, b []float64) []float64 {
	if len(a) < len(b) {
		a, b = b, a
	}
	for _, x := range b {
		place, _ := slices.BinarySearch(a, x)
		a = slices.Insert(a, place, x)
	}
	return a
}

// at returns the levels on either side of a danger, and how far along the gap between them it lies.
// Past an end, the level beyond is infinite.
func (c curve) at(danger float64) (lower, upper, share float64) {
	i, _ := slices.BinarySearchFunc(c, danger, func(s step, x float64) int { return cmp.Compare(s.to, x) })
	switch {
	case i == len(c):
		return c[i-1].level(), math.Inf(1), 0
	case c[i].from <= danger:
		return c[i].level(), c[i].level(), 0
	case i == 0:
		return math.Inf(-1), c[0].level(), 1
	}
	before := c[i-1]
	return before.level(), c[i].level(), (danger - before.to) / (c[i].from - before.to)
}

// read gives the rating that a unit's danger implies.
//
// In a gap between two steps the curve may take any rising course. If the unit's own rating fits well inside the
// gap, nothing speaks against it. If the units at one end share its rating, its way towards the other end
// counts, give or take a bend as sharp as a square's.
func (c curve) read(u Unit) stats.Estimate {
	margin := Margin(u.Rating) - stats.Negligible
	readAt := func(danger float64) stats.Estimate {
		lower, upper, share := c.at(danger)
		first, last := math.IsInf(lower, 0), math.IsInf(upper, 0)
		switch {
		case u.Rating-lower >= margin && upper-u.Rating >= margin, first && u.Rating <= upper, last &&
			u.Rating >= lower:
			return stats.Estimate{Value: u.Rating, Low: lower, High: upper}
		case first:
			return stats.Estimate{Value: upper, Low: lower, High: upper}
		case last:
			return stats.Estimate{Value: lower, Low: lower, High: upper}
		}
		part := func(share float64) float64 { return lower + float64(share*(upper-lower)) }
		if lower-u.Rating >= margin || u.Rating-upper >= margin {
			return stats.Estimate{Value: part(share), Low: lower, High: upper}
		}
		return stats.Estimate{Value: part(share), Low: part(share * share), High: part(share * (2 - share))}
	}
	// The other units' dangers are about as uncertain as its own.
	danger, noise := u.Danger.Value, float64(2*u.Danger.Margin())+stats.Negligible
	return stats.Estimate{Value: readAt(danger).Value, Low: readAt(danger - noise).Low,
		High: readAt(danger + noise).High}
}

// Falls reports whether ratings plainly go down as danger goes up, as a tier from 1 for the strongest does.
// Plainly is in over two of three pairs of units that surely differ.
func Falls(units []Unit) bool {
	var rising, falling int
	for _, a := range units {
		for _, b := range units {
			switch {
			case a.Danger.Low <= b.Danger.High:
			case a.Rating > b.Rating:
				rising++
			case a.Rating < b.Rating:
				falling++
			}
		}
	}
	return falling > 2*rising+len(units)
}
