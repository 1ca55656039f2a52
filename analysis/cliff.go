package analysis

import (
	"cmp"
	"math"
	"slices"
)

// A Cliff is a jump of the win rate between two neighbouring values of a sweep.
type Cliff struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`

	// At holds the value of the other path, in a sweep of two.
	At map[string]string `json:"at,omitempty"`

	// Win is the players' win rate at To, minus that at From.
	Win Estimate `json:"win"`

	// Causes are the hits to fell that change there, the likeliest cause first. They
	// are sought for the 30 highest cliffs. A cliff can have other causes.
	Causes []CliffCause `json:"causes"`

	// Before and After are the indexes of the two points.
	Before, After int `json:"-"`
}

const (
	leastCliff = 0.02 // of win rate
	sheerCliff = 0.10 // a cliff whatever lies beside it, between two whole numbers in a row
	cliffSlope = 2.5  // how many times steeper than the ground on both sides
)

// findCliffs looks along every line of points whose values are numbers.
func (r *SweepResult) findCliffs() []Cliff {
	var cliffs []Cliff
	z := zAmong(len(r.Points))
	for a, axis := range r.Axes {
		stride, n := r.stride(a), len(axis.Numbers)
		for start := range r.Points {
			if n < 2 || start/stride%n != 0 {
				continue
			}
			line := make([]Result, n)
			for i := range line {
				line[i] = r.Points[start+i*stride].Result
			}
			for _, i := range jumps(axis.Numbers, line, z) {
				cliff := Cliff{
					Path: axis.Path, From: axis.Values[i], To: axis.Values[i+1],
					Win:    line[i+1].Outcomes.Win.minus(line[i].Outcomes.Win.Estimate),
					Before: start + i*stride, After: start + (i+1)*stride,
				}
				if len(r.Axes) == 2 {
					other := r.Axes[1-a].Path
					cliff.At = map[string]string{other: r.Points[start].Values[other]}
				}
				cliffs = append(cliffs, cliff)
			}
		}
	}
	height := func(c Cliff) float64 { return ranked(math.Abs(c.Win.Value)) }
	slices.SortStableFunc(cliffs, func(a, b Cliff) int { return cmp.Compare(height(b), height(a)) })
	return cliffs
}

// jumps returns each i for which the step from x[i] to x[i+1] is a cliff. Even the
// least that it can be, at z standard errors, must stand out from the steps beside it.
func jumps(x []float64, line []Result, z float64) []int {
	if slices.ContainsFunc(line, func(r Result) bool { return !r.measured() }) {
		return nil
	}
	steps := make([]Estimate, len(x)-1)
	slopes := make([]float64, len(steps))
	for i := range steps {
		band := func(r Result) Estimate { return shareBand(r, r.Outcomes.Win.Value, z) }
		steps[i] = band(line[i+1]).minus(band(line[i]))
		slopes[i] = math.Abs(steps[i].Value / (x[i+1] - x[i]))
	}
	var found []int
	steepest := 0.0 // of the steps that are no cliffs
	for i, step := range steps {
		if !step.clear() {
			continue
		}
		height, width := math.Abs(step.Value), math.Abs(x[i+1]-x[i])
		least := min(math.Abs(step.Low), math.Abs(step.High))
		sheer := height >= sheerCliff && width == 1 && x[i] == math.Trunc(x[i])
		if sheer || height >= leastCliff-negligible && least/width >= cliffSlope*ground(slopes, i) {
			found = append(found, i)
		} else {
			steepest = max(steepest, least/width)
		}
	}
	// Marking a step while a steeper one goes unmarked would point the eye to the wrong place.
	return slices.DeleteFunc(found, func(i int) bool { return slopes[i] < steepest-negligible })
}

// ground is the slope that step i has to stand out from: the gentler of the two steps
// on each side, so that two cliffs in a row both count, and of the sides the steeper.
func ground(slopes []float64, i int) float64 {
	last := len(slopes) - 1
	switch {
	case last == 0:
		return math.Inf(1)
	case i == 0: // with one side only, any curve that levels off would pass for a cliff
		return 2 * slopes[1]
	case i == last:
		return 2 * slopes[last-1]
	}
	return max(slices.Min(slopes[max(i-2, 0):i]), slices.Min(slopes[i+1:min(i+3, last+1)]))
}
