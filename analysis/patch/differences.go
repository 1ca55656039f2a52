package patch

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Quantity says what a [Table] holds of its figure.
type Quantity string

// The quantities.
const (
	Value  Quantity = "value"  // the figure itself
	Effect Quantity = "effect" // what a stat, an option or an edit does to it
	Score  Quantity = "score"  // a unit's share of its one-on-one fights
	Threat Quantity = "threat" // as in [analysis.RankedUnit]
)

// A Table holds one figure of a study, before and after, at each combination of its axes.
type Table struct {
	Figure   sim.Figure           `json:"figure"`
	Quantity Quantity             `json:"quantity"`
	Axes     []analysis.SweepAxis `json:"axes"`
	Cells    []Cell               `json:"cells"` // the largest change first

	// Removed and Added name the cells that only one version has.
	Removed []string `json:"removed"`
	Added   []string `json:"added"`

	Figures sim.Figures `json:"-"`
	Favours int         `json:"-"` // as in [analysis.Criterion]
}

// A Cell is one estimate of a study, before and after.
type Cell struct {
	Values     map[string]string `json:"values"` // by the axes' paths
	Base       analysis.Estimate `json:"base"`
	Changed    analysis.Estimate `json:"changed"`
	Difference analysis.Estimate `json:"difference"`
	Fights     int64             `json:"fights"` // the fewest behind either; 0 if both are exact

	// Real says that the two intervals do not meet, even when they are widened to allow for all the study's cells.
	Real bool `json:"real"`

	few bool // too few fights counted to trust the interval
}

// Differences sets two results of one study side by side: of Run, Sweep, Matrix, Weights, Builds, Teams, Rank,
// Skill, Analyze, Compare or Check. It is nil for any other, and if the two have nothing in common.
//
// The two share their seeds, but their fights were not tallied in pairs. So the margin of a difference is the
// sum of theirs, which holds however the two depend on each other.
func Differences(before, after any) (tables []Table) {
	if reflect.TypeOf(before) != reflect.TypeOf(after) {
		return nil
	}
	figure, tests := criterionOf(after).Figure, 0
	earlier := readings(before, figure)
	for _, t := range readings(after, figure) {
		if i := slices.IndexFunc(earlier, t.isLike); i >= 0 {
			if t.pair(earlier[i]); t.Cells != nil {
				tables, tests = append(tables, t), tests+len(t.Cells)
			}
		}
	}
	z := stats.Z(tests)
	for _, t := range tables {
		for i := range t.Cells {
			c := &t.Cells[i]
			c.Real = !c.few && stats.Nonzero(stats.Minus(stats.Stretch(c.Changed, z), stats.Stretch(c.Base, z)))
		}
		lists.SortBy(t.Cells, func(c Cell) float64 { return -stats.Size(c.Difference) })
	}
	return tables
}

func (t *Table) isLike(other Table) bool {
	return t.Figure == other.Figure && t.Quantity == other.Quantity &&
		t.Figures.Of(t.Figure).Kind == other.Figures.Of(t.Figure).Kind &&
		slices.EqualFunc(t.Axes, other.Axes, func(a, b analysis.SweepAxis) bool { return a.Path == b.Path })
}

// Name is a cell's values, in the order of the axes.
func (t *Table) Name(c Cell) string {
	var values []string
	for _, axis := range t.Axes {
		values = append(values, c.Values[axis.Path])
	}
	return strings.Join(values, " / ")
}

// pair takes the base of each cell from an earlier table, and drops those that it lacks.
func (t *Table) pair(earlier Table) {
	bases := map[string]Cell{}
	for _, c := range earlier.Cells {
		bases[inspect.NameKey(t.Name(c))] = c
	}
	var paired []Cell
	for _, c := range t.Cells {
		key := inspect.NameKey(t.Name(c))
		base, found := bases[key]
		if !found {
			t.Added = append(t.Added, t.Name(c))
			continue
		}
		delete(bases, key)
		c.Base, c.Difference, c.few = base.Changed, stats.Minus(c.Changed, base.Changed), c.few || base.few
		if c.Fights == 0 || base.Fights > 0 && base.Fights < c.Fights {
			c.Fights = base.Fights
		}
		paired = append(paired, c)
	}
	for _, c := range earlier.Cells {
		if _, left := bases[inspect.NameKey(t.Name(c))]; left {
			t.Removed = append(t.Removed, t.Name(c))
		}
	}
	t.Cells = paired
}

// criterionOf is that by which a study is judged. Both versions are read by the later one's.
func criterionOf(result any) analysis.Criterion {
	switch r := result.(type) {
	case *analysis.RunResult:
		return r.Criterion
	case *analysis.SweepResult:
		return r.Criterion
	case *analysis.WeightsResult:
		return r.Criterion
	case *analysis.CompareResult:
		return r.Criterion
	}
	return analysis.Criterion{}
}

// readings are a study's estimates, as tables whose cells have only their Changed.
func readings(result any, figure sim.Figure) []Table {
	switch r := result.(type) {
	case *analysis.RunResult:
		if r.By == nil {
			return everyFigure(r.Figures, r.Result)
		}
		var axes []analysis.SweepAxis
		for _, axis := range r.Axes {
			axes = append(axes, analysis.SweepAxis{Axis: axis})
		}
		return []Table{ofCells(r.Figures, figure, axes, r.By)}
	case *analysis.SweepResult:
		return []Table{ofCells(r.Figures, figure, r.Axes, r.Points)}
	case *analysis.AnalyzeResult:
		return everyFigure(r.Figures, r.Simulated)
	case *analysis.MatrixResult:
		return ofMatrix(r)
	case *analysis.WeightsResult:
		return []Table{ofWeights(r, figure)}
	case *analysis.CheckResult:
		return ofGoals(r)
	case *analysis.BuildsResult:
		t := newTable(r.Figures, r.Figure, Effect, "group", "option")
		for _, o := range r.Options {
			t.add(o.Effect, o.Fights, o.Group, o.Option)
		}
		return []Table{t}
	case *analysis.RankResult:
		t := newTable(r.Figures, sim.FigureHPLeft, Threat, "unit")
		t.Favours = -1
		for _, u := range r.Units {
			t.add(u.Threat, u.Fights, u.Unit)
		}
		return []Table{t}
	case *analysis.SkillResult:
		t := newTable(r.Figures, sim.FigureWin, Value, "skill")
		for _, rung := range r.Ladder {
			t.add(rung.Outcomes.Win.Estimate, rung.Fights, string(rung.Skill))
		}
		return []Table{t}
	case *analysis.CompareResult:
		t := newTable(r.Figures, figure, Effect, "encounter")
		for _, c := range r.Encounters {
			t.add(c.Difference.Of(figure), c.Changed.Fights, c.Encounter)
		}
		return []Table{t}
	}
	return nil
}

// newTable starts one whose axes get their values as cells are added.
func newTable(figures sim.Figures, figure sim.Figure, q Quantity, axes ...string) Table {
	t := Table{Figure: figure, Quantity: q, Figures: figures}
	if slices.ContainsFunc(figures.All(), func(d *inspect.Definition) bool { return d.Name == figure }) {
		t.Favours = figures.Of(figure).Favours
	} else {
		t.Figure = "" // which pairs with no table
	}
	for _, name := range axes {
		t.Axes = append(t.Axes, analysis.SweepAxis{Axis: analysis.Axis{Path: name, Label: name}})
	}
	return t
}

func (t *Table) add(e analysis.Estimate, fights int64, values ...string) {
	c := Cell{Values: map[string]string{}, Changed: e, Fights: fights}
	for i, value := range values {
		axis := &t.Axes[i]
		if c.Values[axis.Path] = value; !slices.Contains(axis.Values, value) {
			axis.Values = append(axis.Values, value)
		}
	}
	t.Cells = append(t.Cells, c)
}

func (t *Table) addResult(values map[string]string, r analysis.Result) {
	if r.Exact || r.Fights > 0 {
		c := Cell{Values: values, Changed: r.Of(t.Figure), Fights: r.Fights, few: r.Measures[t.Figure].Few}
		t.Cells = append(t.Cells, c)
	}
}

func everyFigure(figures sim.Figures, r analysis.Result) (tables []Table) {
	for _, f := range figures.Compared() {
		t := newTable(figures, f, Value)
		t.addResult(nil, r)
		tables = append(tables, t)
	}
	return tables
}

func ofCells(figures sim.Figures, figure sim.Figure, axes []analysis.SweepAxis, cells []analysis.Cell) Table {
	t := newTable(figures, figure, Value)
	t.Axes = axes
	for _, c := range cells {
		if !c.RuledOut {
			t.addResult(c.Values, c.Result)
		}
	}
	return t
}

func ofMatrix(r *analysis.MatrixResult) []Table {
	standings := newTable(r.Figures, sim.FigureWin, Score, "unit")
	for _, s := range r.Standings {
		standings.add(s.Score, r.Fights, s.Unit)
	}
	pairs := newTable(r.Figures, sim.FigureWin, Score, "unit", "opponent")
	for i, row := range r.Score {
		for j, score := range row {
			if i != j {
				pairs.add(score, r.Fights, r.Units[i], r.Units[j])
			}
		}
	}
	pairs.Axes[1].Values = pairs.Axes[0].Values
	return []Table{standings, pairs}
}

func ofWeights(r *analysis.WeightsResult, figure sim.Figure) Table {
	t := newTable(r.Figures, figure, Effect, "stat or option")
	for _, s := range r.Stats {
		if s.Weight != nil {
			t.add(s.Of(figure), s.Fights, s.Stat+" "+stepText(s))
		}
	}
	for _, w := range r.Traits {
		t.add(w.Of(figure), w.Fights, w.Trait+" for "+w.Against)
	}
	return t
}

// stepText is part of a weight's name, since steps of different sizes are not to be compared.
func stepText(s analysis.StatWeight) string {
	if s.Percent {
		return fmt.Sprintf("%+.6g%%", 100*s.Step)
	}
	return fmt.Sprintf("%+.6g", s.Step)
}

// ofGoals has a table for each figure that the goals bound.
func ofGoals(r *analysis.CheckResult) (tables []Table) {
	for _, d := range r.Figures.All() {
		t := newTable(r.Figures, d.Name, Value, "goal")
		for _, goal := range r.Goals {
			for _, f := range goal.Figures {
				if f.Figure != d.Name || f.Trend != "" {
					continue
				}
				name := []string{goal.Goal}
				for _, path := range slices.Sorted(maps.Keys(f.Values)) {
					name = append(name, f.Values[path])
				}
				t.add(f.Estimate, f.Fights, strings.Join(name, ", "))
			}
		}
		tables = append(tables, t)
	}
	return tables
}
