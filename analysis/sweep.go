package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// SweepOptions are the options of [Sweep].
type SweepOptions struct {
	Options

	// Vary holds one or two paths, each with the values to give it, as [sim.ExpandRange]
	// returns them. There may be up to 50,000 combinations.
	Vary []Axis

	// Figure, unless empty, is the [Criterion].
	Figure sim.Figure
}

// A SweepResult says how the odds move with one or two values.
type SweepResult struct {
	Origin
	Partial bool `json:"partial"`

	Axes    []SweepAxis `json:"axes"`
	Points  []Cell      `json:"points"` // each combination; the last axis changes fastest
	Cliffs  []Cliff     `json:"cliffs"` // of the win rate, the highest first
	Ranking             // of Points

	// Crossings are pairs of Points between which the win rate goes from clearly one side of 50% to
	// clearly the other, in a sweep of one path over numbers.
	Crossings [][2]int `json:"crossings"`

	// Warnings are those that varying the paths adds to the scenario's own.
	Warnings []sim.Problem `json:"-"`
}

// A SweepAxis is a path that was varied.
type SweepAxis struct {
	Axis
	Current string `json:"current"` // its value in the rules; empty if they do not write it

	// Numbers are the values, with a percent as a fraction. It is nil unless all are
	// numbers, in rising or falling order.
	Numbers []float64 `json:"-"`
	// CurrentNumber is Current in the same way, or NaN.
	CurrentNumber float64 `json:"-"`
}

const mostSweepPoints = 50_000

var sweepBudget = budget{seconds: 6, maySolve: true}

// Sweep measures a scenario at each value of one path, or each combination of two,
// on the same seeds. It solves exactly where that is cheaper.
func Sweep(ctx context.Context, s sim.Scenario, o SweepOptions) (*SweepResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(outline.Figures, o.Figure)
	if err != nil {
		return nil, err
	}
	r := &SweepResult{Origin: originOf(outline, o.Seed)}
	if r.Axes, err = sweepAxes(s, outline.Encounter, o.Vary); err != nil {
		return nil, err
	}
	trials := r.layOut(s)
	r.ruleOut(s)
	// The last point is tried too, since the first often repeats the rules' own value.
	for _, t := range []*trial{trials[0], trials[len(trials)-1]} {
		varied, err := t.scenario.Outline()
		if err != nil {
			return nil, err
		}
		r.Warnings = addedWarnings(varied.Warnings, outline.Warnings)
	}

	err = measure(ctx, o.Options, trials, sweepBudget)
	if err != nil && !(stopped(err) && slices.ContainsFunc(trials, (*trial).begun)) {
		return nil, err
	}
	for i, t := range trials {
		r.Points[i].Result = t.result()
	}
	r.Cliffs, r.Crossings = r.findCliffs(), r.findCrossings()
	var ranking error
	r.Ranking, ranking = rankCells(ctx, o.Options, figure, r.Points, trials)
	err = cmp.Or(err, ranking)
	if err == nil {
		if err = nameCauses(ctx, r.Cliffs, trials, o.Options); err != nil && !stopped(err) {
			return nil, err
		}
	}
	r.Partial = err != nil
	return r, err
}

// placeIn is Place with the value that an encounter fights by: its own params and fight beat the file's.
func placeIn(s sim.Scenario, encounter, path string) (inspect.Place, error) {
	place, err := inspect.Locate(s, path)
	section, _, _ := strings.Cut(strings.ToLower(place.Path), ".")
	if section == "params" || section == "fight" {
		own, unknown := inspect.Locate(s, "encounters."+encounter+"."+place.Path)
		if unknown == nil && own.Value != "" {
			place.Value = own.Value
		}
	}
	return place, err
}

func sweepAxes(s sim.Scenario, encounter string, vary []Axis) ([]SweepAxis, error) {
	if len(vary) < 1 || len(vary) > 2 {
		return nil, refuse("a sweep varies one or two paths, not %d", len(vary))
	}
	var axes []SweepAxis
	var first inspect.Place
	points := 1
	for i, axis := range vary {
		if len(axis.Values) == 0 {
			return nil, refuse("%s has no values to sweep", axis.Path)
		}
		points *= len(axis.Values)
		if points > mostSweepPoints {
			return nil, refuse("the sweep has %d points, and the limit is %d; use a larger step or a narrower range",
				points, mostSweepPoints)
		}
		place, err := placeIn(s, encounter, axis.Path)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			first = place
		} else if place.Path == first.Path {
			return nil, refuse("cannot vary %s twice", place.Path)
		}
		axes = append(axes, SweepAxis{axis, place.Value, orderedNumbers(axis.Values), numberIn(place.Value)})
	}
	return axes, nil
}

// layOut makes the points, and a trial for each.
func (r *SweepResult) layOut(s sim.Scenario) []*trial {
	total := len(r.Axes[0].Values) * r.stride(0)
	r.Points = make([]Cell, total)
	trials := make([]*trial, total)
	for i := range trials {
		t := &trial{scenario: s}
		t.scenario.Set = slices.Clone(s.Set)
		r.Points[i].Values = map[string]string{}
		for a, axis := range r.Axes {
			value := axis.Values[i/r.stride(a)%len(axis.Values)]
			t.scenario.Set = append(t.scenario.Set, sim.Setting{Path: axis.Path, Value: value})
			r.Points[i].Values[axis.Path] = value
		}
		trials[i] = t
	}
	return trials
}

// ruleOut marks the builds that no unit can have, in a sweep of two trait groups.
func (r *SweepResult) ruleOut(s sim.Scenario) {
	if len(r.Axes) != 2 {
		return
	}
	first, second := r.Axes[0].Path, r.Axes[1].Path
	axes, builds, notGroups := combine(s, []string{first, second})
	if notGroups != nil {
		return
	}
	for i, point := range r.Points {
		a, _ := inspect.FindName("option", point.Values[first], axes[0].Values)
		b, _ := inspect.FindName("option", point.Values[second], axes[1].Values)
		r.Points[i].RuledOut = slices.ContainsFunc(builds, func(c combination) bool {
			return c.ruledOut && c.values[first] == a && c.values[second] == b
		})
	}
}

func (r *SweepResult) findCrossings() (crossings [][2]int) {
	if len(r.Axes) > 1 || r.Axes[0].Numbers == nil {
		return nil
	}
	z, last, wasAbove := stats.Z(len(r.Points)), -1, false
	for i, point := range r.Points {
		lead := stats.Minus(shareBand(point.Result, point.Outcomes.Win.Value, z), stats.Exactly(0.5))
		if !stats.Nonzero(lead) {
			continue
		}
		if last >= 0 && wasAbove != (lead.Value > 0) {
			crossings = append(crossings, [2]int{last, i})
		}
		last, wasAbove = i, lead.Value > 0
	}
	return crossings
}

// stride is how far apart in Points two neighbours along an axis lie.
func (r *SweepResult) stride(axis int) int {
	if axis == len(r.Axes)-1 {
		return 1
	}
	return len(r.Axes[1].Values)
}

// numberIn reads a plain number or percent, and gives NaN for any other text.
func numberIn(text string) float64 {
	if n, ok := edit.Formula(text).Number(); ok {
		return n.Value
	}
	return math.NaN()
}

func orderedNumbers(values []string) []float64 {
	numbers := make([]float64, len(values))
	for i, value := range values {
		numbers[i] = numberIn(value)
		if math.IsNaN(numbers[i]) || i > 0 && !((numbers[i]-numbers[i-1])*(numbers[1]-numbers[0]) > 0) {
			return nil
		}
	}
	return numbers
}

// addedWarnings returns the warnings that are not among the known.
func addedWarnings(warnings, known []sim.Problem) []sim.Problem {
	return slices.DeleteFunc(slices.Clone(warnings), func(w sim.Problem) bool { return slices.Contains(known, w) })
}
