package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// SweepOptions are the options of [Sweep].
type SweepOptions struct {
	Options

	// Vary holds up to three paths, each with the values to give it, as [sim.ExpandRange]
	// returns them. There may be up to 50,000 combinations. The paths "encounter" and "variant" take names, unless
	// a param or stat is called so, and a variant may be "none". For those, for a unit's trait
	// group and for a member's unit, the one value "all" is every name.
	Vary []Axis

	// Figure, unless empty, is the [Criterion].
	Figure sim.Figure
}

// A SweepResult says how the odds move with up to three values.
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

	// Goals are the bounds that the game's goals set on some of the Points.
	Goals []SweepGoal `json:"goals"`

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

// A SweepGoal is one bound of a goal, and the points of a sweep that it is about: those of its encounters, at
// the values that it is over. A goal by options is shown, though it bounds each option and not their mix.
type SweepGoal struct {
	Goal   string     `json:"goal"`
	Figure sim.Figure `json:"figure"`
	Bounds Span       `json:"bounds"`
	Points []int      `json:"points"`

	// Verdicts says for each of Points where its 95% interval lies. To judge a goal, use [Check].
	Verdicts []Verdict `json:"verdicts"`
}

const mostSweepPoints = 50_000

var sweepBudget = budget{seconds: 6, maySolve: true}

// Sweep measures a scenario at each value of one path, or each combination of several,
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
	variations, trials, err := r.layOut(s, outline, o.Vary)
	if err != nil {
		return nil, err
	}
	r.ruleOut(s)
	if err := r.warn(outline, trials[0].scenario, trials[len(trials)-1].scenario); err != nil {
		return nil, err
	}

	b, mayRank := sweepBudget, append([]sim.Figure{cmp.Or(figure, sim.FigureWin)}, fallbackFigures...)
	b.settle = func(i int) {
		r.Points[i].Result = trials[i].result()
		trials[i].keepOnly(mayRank...)
	}
	err = measure(ctx, o.Options, trials, b)
	if err != nil && !(stopped(err) && slices.ContainsFunc(trials, (*trial).begun)) {
		return nil, err
	}
	var ranking error
	r.Ranking, ranking = rankCells(ctx, o.Options, figure, r.Points, trials)
	r.Cliffs, r.Crossings = r.findCliffs(), r.findCrossings()
	r.Goals = goalsOn(r.Points, s, outline, variations)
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

// layOut makes the axes and the points, and a trial for each point.
func (r *SweepResult) layOut(s sim.Scenario, outline *sim.Outline, vary []Axis) ([]variation, []*trial, error) {
	if len(vary) < 1 || len(vary) > mostAxes {
		return nil, nil, refuse("a sweep varies one, two or three paths, not %d", len(vary))
	}
	variations, err := variationsOf(s, outline, vary, mostSweepPoints)
	if err != nil {
		return nil, nil, err
	}
	var encounters []string
	if i := slices.IndexFunc(variations, variation.isEncounter); i >= 0 {
		encounters, r.Encounter = variations[i].Values, ""
	}
	for _, v := range variations {
		r.Axes = append(r.Axes, v.sweepAxis(s, encounters))
	}
	var trials []*trial
	r.Points, trials = cellsOf(varied(s, variations))
	return variations, trials, nil
}

// sweepAxis has a present value only if some encounters, or else the scenario's own, agree on it.
func (v variation) sweepAxis(s sim.Scenario, encounters []string) SweepAxis {
	axis := SweepAxis{Axis: v.Axis, Current: v.place.Value, CurrentNumber: math.NaN()}
	if v.choices {
		return axis
	}
	for i, encounter := range encounters {
		place, _ := placeIn(s, encounter, v.Path) // it has been found once
		if i > 0 && place.Value != axis.Current {
			axis.Current = ""
			break
		}
		axis.Current = place.Value
	}
	axis.Numbers, axis.CurrentNumber = orderedNumbers(v.Values), numberIn(axis.Current)
	return axis
}

// warn checks the first point and the last, and takes the warnings that the last adds: the first
// often repeats the rules' own value.
func (r *SweepResult) warn(outline *sim.Outline, first, last sim.Scenario) error {
	before, err := first.Outline()
	if err != nil {
		return err
	}
	after, err := last.Outline()
	if err != nil {
		return err
	}
	r.Warnings = lists.Without(after.Warnings, outline.Warnings)
	if first.Encounter != last.Encounter { // a value need not matter in every encounter
		r.Warnings = lists.Without(r.Warnings, lists.Without(after.Idle, before.Idle))
	}
	return nil
}

// goalsAbout returns the goals that speak of a scenario's fights: of the game's own parties, at its skill.
func goalsAbout(s sim.Scenario, outline *sim.Outline) []sim.Goal {
	return lists.Filter(outline.Goals, func(goal sim.Goal) bool {
		return s.Players+s.Monsters == "" &&
			(goal.Skill == "" || sim.Skill(goal.Skill) == cmp.Or(s.Skill, sim.SkillTactics))
	})
}

// goalsOn returns the bounds that the game's goals set on some cells, which differ in what was swept.
func goalsOn(cells []Cell, s sim.Scenario, outline *sim.Outline, swept []variation) (goals []SweepGoal) {
	for _, goal := range goalsAbout(s, outline) {
		points := pointsOf(goal, cells, s, outline, swept)
		for _, bound := range goal.Bounds {
			if points == nil || bound.Trend != 0 || bound.Figure == sim.FigureSpread {
				continue
			}
			g := SweepGoal{Goal: goal.Name, Figure: bound.Figure, Points: points}
			g.Bounds = Span{Low: bound.Low, High: bound.High}
			for _, point := range points {
				e, verdict := cells[point].Of(bound.Figure), Undecided
				if cells[point].measured() {
					verdict = stats.Test(Span{Low: e.Low, High: e.High}, g.Bounds)
				}
				g.Verdicts = append(g.Verdicts, verdict)
			}
			goals = append(goals, g)
		}
	}
	return goals
}

// pointsOf lists the points that a goal is about. A path that it is over and the sweep is not has its present value.
func pointsOf(goal sim.Goal, cells []Cell, s sim.Scenario, outline *sim.Outline, swept []variation) (points []int) {
	over, err := variationsOf(s, outline, axesOf(goal.Over), mostSweepPoints)
	if err != nil {
		return nil // the fault is for check to tell
	}
	covers := make([]func(Cell) bool, len(over))
	for i, v := range over {
		has := v.covers()
		covers[i] = func(Cell) bool { return has(v.place.Value) }
		if a := slices.IndexFunc(swept, v.samePlace); a >= 0 {
			covers[i] = func(point Cell) bool { return has(point.Values[swept[a].Path]) }
		}
	}
	for i, point := range cells {
		encounter := outline.Encounter
		if a := slices.IndexFunc(swept, variation.isEncounter); a >= 0 {
			encounter = point.Values[swept[a].Path]
		}
		if slices.Contains(goal.Encounters, encounter) && !point.RuledOut &&
			!slices.ContainsFunc(covers, func(has func(Cell) bool) bool { return !has(point) }) {
			points = append(points, i)
		}
	}
	return points
}

// covers returns a test of whether a value is one of the variation's, or lies between two numbers of them.
func (v variation) covers() func(value string) bool {
	numbers := orderedNumbers(v.Values)
	if numbers == nil || v.choices {
		return func(value string) bool { return hasName(v.Values, value) }
	}
	low, high := slices.Min(numbers), slices.Max(numbers)
	return func(value string) bool { return low <= numberIn(value) && numberIn(value) <= high }
}

// ruleOut marks the builds that no unit can have, in a sweep of several trait groups.
func (r *SweepResult) ruleOut(s sim.Scenario) {
	var paths []string
	for _, axis := range r.Axes {
		if len(r.Axes) == 1 || axis.Numbers != nil {
			continue
		}
		if _, notGroup := inspect.Gifts(s, axis.Path); notGroup == nil {
			paths = append(paths, axis.Path)
		}
	}
	if len(paths) < 2 {
		return
	}
	_, builds, _ := combine(s, paths) // with none, no point is marked
	ruledOut := map[string]bool{}
	for _, build := range builds {
		ruledOut[keyOf(build.values, paths)] = build.ruledOut
	}
	for i, point := range r.Points {
		r.Points[i].RuledOut = ruledOut[keyOf(point.Values, paths)]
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
	stride := 1
	for _, later := range r.Axes[axis+1:] {
		stride *= len(later.Values)
	}
	return stride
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
