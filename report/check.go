package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Check presents the result of [analysis.Check]. Its table is goals.csv.
func Check(r *analysis.CheckResult) *Document {
	d := newDocument("check", r.Origin, r, goalsBasis(r.Goals...).subtitle(r.Seed))
	d.Partial = r.Partial
	d.Say("%s", tallyOfGoals(r.Goals))
	addGoals(d, r.Figures, nil, r.Goals)
	if anySampled(r.Goals) {
		noteRisk(d, r)
	}
	for _, goal := range r.Goals {
		if slices.ContainsFunc(goal.Figures, hasNoValue) {
			d.Note("In %s, a measure has no value, as its when never held. That meets no goal.", goal.Goal)
		}
	}
	for _, goal := range r.Goals {
		var names []string
		for _, values := range goal.RuledOut {
			names = append(names, strings.ReplaceAll(optionsOf(goal, values), ", ", " / "))
		}
		if names != nil {
			d.Note("Ruled out, as one option chooses or requires another, and so no part of %s: %s.", goal.Goal,
				doc.Some(names, 4))
		}
	}
	if !r.Partial {
		adviseOnUndecided(d, r.Figures, r.Goals)
	}
	return &Document{d}
}

func noteRisk(d *doc.Document, r *analysis.CheckResult) {
	for _, goal := range r.Goals {
		if slices.ContainsFunc(goal.Figures, func(f analysis.GoalFigure) bool { return f.Approximate }) {
			d.Note(`"Approximate" marks a figure that the rules do not bound, so that a fight too rare to be among `+
				"these could change its verdict. The chance that any other is wrong is below %s.", doc.Percent(r.Risk))
			return
		}
	}
	d.Note("The chance that any pass or fail is wrong is below %s.", doc.Percent(r.Risk))
}

func goalsBasis(goals ...analysis.GoalResult) (b basis) {
	for _, goal := range goals {
		for _, cell := range goal.Cells {
			b.add(cell.Fights, cell.Exact)
		}
	}
	return b
}

func anySampled(goals []analysis.GoalResult) bool { return goalsBasis(goals...).sampled > 0 }

// tallyOfGoals says how the goals stand, in a sentence or two.
func tallyOfGoals(goals []analysis.GoalResult) string {
	names := map[analysis.Verdict][]string{}
	for _, goal := range goals {
		names[goal.Verdict] = append(names[goal.Verdict], goal.Goal)
	}
	passed := len(names[analysis.Pass])
	switch {
	case passed == 1 && len(goals) == 1:
		return "The goal is met."
	case passed == len(goals):
		return "Every goal is met."
	}
	text := fmt.Sprintf("%d of %s met.", passed, doc.Plural(len(goals), "goal"))
	if failed := names[analysis.Fail]; len(failed) > 0 {
		text += " Missed: " + doc.And(failed) + "."
	}
	if undecided := names[analysis.Undecided]; len(undecided) > 0 {
		text += " Undecided: " + doc.And(undecided) + "."
	}
	return text
}

// GoalLine says in a line why a goal has its verdict, by the first figure that shares it. It is not promised.
func GoalLine(figures sim.Figures, goal analysis.GoalResult) string {
	alike := slices.DeleteFunc(slices.Clone(goal.Figures), func(f analysis.GoalFigure) bool {
		return f.Verdict != goal.Verdict
	})
	if len(alike) == 0 {
		return ""
	}
	f := alike[0]
	line := fmt.Sprintf("%s: %s %s, wanted %s%s", figureName(figures, goal, f), found(figures, f).Long(), inFights(f),
		wanted(figures, f), only(f.Approximate, " (approximate)"))
	if len(alike) > 1 {
		line += fmt.Sprintf("; and %d more of %d", len(alike)-1, len(goal.Figures))
	}
	return line
}

func inFights(f analysis.GoalFigure) string {
	if f.Exact {
		return "exactly"
	}
	return "in " + doc.Plural(f.Fights, "fight")
}

// addGoals shows each figure of each goal, beside what it was unless before is nil.
func addGoals(d *doc.Document, figures sim.Figures, before, goals []analysis.GoalResult) {
	columns := []string{"Goal", "Figure", "Wanted", "Found", "Verdict"}
	if before != nil {
		columns = []string{"Goal", "Figure", "Wanted", "Before", "After", "Verdict"}
	}
	sampled := before == nil && anySampled(goals)
	if sampled {
		columns = slices.Insert(columns, len(columns)-1, "Fights")
	}
	table, short := &doc.Table{Columns: columns}, &doc.Table{Columns: columns}
	bands := chart.Goals{Title: "Figures against their goals"}
	bands.Subtitle = goalsBasis(slices.Concat(before, goals)...).caption("lines")
	for i, goal := range goals {
		earlier := map[string]*analysis.GoalFigure{} // a change can add or remove an option, and with it a figure
		for j := 0; before != nil && j < len(before[i].Figures); j++ {
			earlier[figureName(figures, goal, before[i].Figures[j])] = &before[i].Figures[j]
		}
		var rows [][]doc.Cell
		for _, f := range goal.Figures {
			name := figureName(figures, goal, f)
			row := []doc.Cell{doc.Text(""), doc.Text(name), doc.Text(wanted(figures, f))}
			band := chart.Goal{
				Name: goalWithSkill(goal) + ": " + name, Unit: goalUnit(figures, f),
				Low: f.Bounds.Low, High: f.Bounds.High, After: f.Estimate,
			}
			if was := earlier[name]; was != nil {
				row, band.Before = append(row, found(figures, *was)), &was.Estimate
			} else if before != nil {
				row = append(row, doc.Cell{})
			}
			row = append(row, found(figures, f))
			if sampled {
				row = append(row, fightsCell(*cmp.Or(f.Counted, &f.Fights), f.Exact))
			}
			rows, bands.Rows = append(rows, append(row, doc.Text(verdictWord(f)))), append(bands.Rows, band)
		}
		addGoalRows(table, goal, rows)
		addGoalRows(short, goal, shortened(figures, goal, rows))
	}
	d.Add(doc.TextOnly{short}, doc.PageOnly{table})
	if len(short.Rows) < len(table.Rows) {
		d.Add(doc.TextOnly{seeAll("Of a bound with many cells, only some are listed")})
	}
	d.Chart("goals", bands)
	for _, goal := range goals {
		addGoalCurves(d, figures, goal)
	}
	if before != nil {
		addGoalsCSV(d, "before", before)
	}
	addGoalsCSV(d, "goals", goals)
}

func addGoalRows(table *doc.Table, goal analysis.GoalResult, rows [][]doc.Cell) {
	table.Row(slices.Concat([]doc.Cell{doc.Text(goalWithSkill(goal))}, rows[0][1:])...)
	table.Rows = append(table.Rows, rows[1:]...)
}

// shortened counts, and does not list, most cells of a bound that has many.
func shortened(figures sim.Figures, goal analysis.GoalResult, rows [][]doc.Cell) (short [][]doc.Cell) {
	const mostListed, mostOfAVerdict = 12, 8
	for first := 0; first < len(rows); {
		bound, last := goal.Figures[first], first
		for last < len(rows) && goal.Figures[last].Figure == bound.Figure {
			last++
		}
		listed, left := map[analysis.Verdict]int{}, map[analysis.Verdict]int{}
		for i, f := range goal.Figures[first:last] {
			if last-first > mostListed && (f.Verdict == analysis.Pass || listed[f.Verdict] == mostOfAVerdict) {
				left[f.Verdict]++
			} else {
				listed[f.Verdict]++
				short = append(short, rows[first+i])
			}
		}
		for _, verdict := range []analysis.Verdict{analysis.Fail, analysis.Undecided, analysis.Pass} {
			if left[verdict] == 0 {
				continue
			}
			count := doc.Count(left[verdict]).String() + " more"
			if left[verdict] == last-first {
				count = "all " + doc.Count(left[verdict]).String()
			}
			row := make([]doc.Cell, len(rows[first]))
			row[1], row[2] = doc.Text(goalKey(figures, bound.Figure)+", "+count), rows[first][2]
			bound.Verdict = verdict
			row[len(row)-1] = doc.Text(verdictWord(bound))
			short = append(short, row)
		}
		first = last
	}
	return short
}

func fightsCell(fights int64, exact bool) doc.Cell {
	if exact {
		return doc.Worded("exact", math.Inf(1))
	}
	return doc.Count(fights)
}

func goalUnit(figures sim.Figures, f analysis.GoalFigure) chart.Unit {
	if f.Trend != "" {
		return changeAxis(figures, analysis.Criterion{Figure: f.Figure}).Unit
	}
	return figureOf(figures, f.Figure).axis().Unit
}

// addGoalCurves draws each figure of a goal that is over a range of numbers.
func addGoalCurves(d *doc.Document, figures sim.Figures, goal analysis.GoalResult) {
	along := slices.IndexFunc(goal.Over, func(axis analysis.SweepAxis) bool { return len(axis.Numbers) > 1 })
	if along < 0 {
		return
	}
	axis := goal.Over[along]
	x, scale := levelAxis(axis)
	for i, bound := range goal.Figures {
		if bound.Figure == sim.FigureSpread || i > 0 && goal.Figures[i-1].Figure == bound.Figure {
			continue
		}
		f := figureOf(figures, bound.Figure)
		series := seriesOf(goal.Cells, func(cell analysis.Cell) (string, chart.Point) {
			others := maps.Clone(cell.Values)
			delete(others, axis.Path)
			place := scale * placeOn(axis, cell.Values[axis.Path])
			return optionsOf(goal, others), chart.Point{X: place, Y: f.of(cell.Result)}
		})
		if bound.Trend == "" {
			from, to := scale*slices.Min(axis.Numbers), scale*slices.Max(axis.Numbers)
			for i := range series {
				series[i].Bands = []chart.Band{{Name: goal.Goal, From: from, To: to, Span: bound.Bounds}}
			}
		}
		d.Chart("goal-"+goal.Goal+"-"+f.file(), chart.Curves{
			Title:    goal.Goal + ": " + f.title() + " by " + labelOf(axis.Axis),
			Subtitle: goalsBasis(goal).caption("bands"),
			X:        x, Y: f.axis(), Panels: []chart.Panel{{Series: series}},
		})
	}
}

func addGoalsCSV(d *doc.Document, name string, goals []analysis.GoalResult) {
	csv := d.CSV(name,
		[]string{"goal", "encounter", "figure", "options", "wanted_low", "wanted_high", "fights", "exact"},
		doc.Estimates("value"), []string{"verdict", "goal_verdict", "approximate", "trend"})
	for _, goal := range goals {
		for _, f := range goal.Figures {
			csv.Row(goal.Goal, f.Encounter, f.Figure, stepOf(goal, f.Values, f.From, pathOf), f.Bounds.Low,
				f.Bounds.High, f.Fights, f.Exact, f.Estimate, f.Verdict, goal.Verdict, f.Approximate, f.Trend)
		}
	}
}

// verdictWord makes a failure stand out without colour.
func verdictWord(f analysis.GoalFigure) string {
	word := string(f.Verdict)
	if f.Verdict == analysis.Fail {
		word = "FAIL"
	}
	return word + only(f.Approximate, " (approximate)")
}

// pathsOf lists what tells a goal's cells apart.
func pathsOf(goal analysis.GoalResult) (paths []string) {
	if len(goal.Encounters) > 1 {
		paths = []string{"encounter"}
	}
	return slices.Concat(paths, axes(goal.Over).paths(), goal.By)
}

// optionsOf names a cell of a goal: "keep, level=3, axe".
func optionsOf(goal analysis.GoalResult, values map[string]string) string {
	return stepOf(goal, values, nil, labelOf)
}

func pathOf(axis analysis.Axis) string { return axis.Path }

// stepOf is optionsOf for the step from another cell, unless that is nil: "keep, level=2 to 3".
func stepOf(goal analysis.GoalResult, values, from map[string]string, name func(analysis.Axis) string) string {
	var options []string
	for _, path := range pathsOf(goal) {
		value := values[path]
		if from != nil && from[path] != value {
			value = from[path] + " to " + value
		}
		for _, axis := range goal.Over {
			if value != "" && axis.Path == path && (axis.Numbers != nil || len(goal.Over)+len(goal.By) > 1) {
				value = name(axis.Axis) + "=" + value
			}
		}
		options = append(options, value)
	}
	return joined(", ", options...)
}

// goalKey names the figure of a bound.
func goalKey(figures sim.Figures, name sim.Figure) string {
	if name == sim.FigureSpread {
		return string(name)
	}
	return figureOf(figures, name).key()
}

func figureName(figures sim.Figures, goal analysis.GoalResult, f analysis.GoalFigure) string {
	return joined(", ", goalKey(figures, f.Figure), stepOf(goal, f.Values, f.From, labelOf))
}

func hasNoValue(f analysis.GoalFigure) bool { return math.IsNaN(f.Value) && (f.Exact || f.Fights > 0) }

func found(figures sim.Figures, f analysis.GoalFigure) doc.Cell {
	switch {
	case hasNoValue(f):
		return doc.Worded("no value", f.Value)
	case f.Trend != "":
		return figureOf(figures, f.Figure).changeCell(f.Estimate)
	}
	return figureOf(figures, f.Figure).cell(f.Estimate)
}

func wanted(figures sim.Figures, f analysis.GoalFigure) string {
	if f.Trend != "" {
		return f.Trend
	}
	return figureOf(figures, f.Figure).bounds(f.Bounds)
}

func adviseOnUndecided(d *doc.Document, figures sim.Figures, goals []analysis.GoalResult) {
	for _, goal := range goals {
		if goal.Verdict != analysis.Undecided {
			continue
		}
		i := slices.IndexFunc(goal.Figures, func(f analysis.GoalFigure) bool { return f.Verdict == analysis.Undecided })
		switch f := goal.Figures[i]; {
		case f.Trend != "":
			d.Advise(fmt.Sprintf("In %s, a step of %s cannot be told from level. Widen it, or allow more fights.",
				doc.Plural(f.Fights, "fight"), goal.Goal), option.Fights)
		case f.Bounds.Low == f.Bounds.High:
			d.Say("No number of fights can show that %s is exactly %s: give %s a range.",
				f.Figure, wanted(figures, f), goal.Goal)
		default:
			d.Advise(fmt.Sprintf("In %s, %s is not clearly inside or outside its bounds. Allow more fights.",
				doc.Plural(f.Fights, "fight"), goal.Goal), option.Fights)
		}
	}
}
