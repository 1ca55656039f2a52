package report

import (
	"fmt"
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
	d := newDocument("check", r.Origin, r, basisOf(r.Seed, cellsOf(r.Goals)...))
	d.Partial = r.Partial
	d.Say("%s", tallyOfGoals(r.Goals))
	addGoals(d, r.Figures, nil, r.Goals)
	if anySampled(r.Goals) {
		noteRisk(d, r)
	}
	for _, goal := range r.Goals {
		var names []string
		for _, values := range goal.RuledOut {
			names = append(names, strings.ReplaceAll(optionsOf(goal, values), ", ", " / "))
		}
		if names != nil {
			d.Note("Ruled out, as one option chooses or requires another, and so no part of %s: %s.", goal.Goal,
				someOf(names, 4))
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

func cellsOf(goals []analysis.GoalResult) []analysis.Result {
	var results []analysis.Result
	for _, goal := range goals {
		for _, cell := range goal.Cells {
			results = append(results, cell.Result)
		}
	}
	return results
}

func anySampled(goals []analysis.GoalResult) bool {
	return slices.ContainsFunc(cellsOf(goals), func(r analysis.Result) bool { return !r.Exact })
}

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
	table := d.Table(columns...)
	bands := chart.Goals{
		Title:    "Figures against their goals",
		Subtitle: chartBasis("lines", slices.Concat(cellsOf(before), cellsOf(goals))...),
	}
	for i, goal := range goals {
		for j, f := range goal.Figures {
			row := []doc.Cell{{}, doc.Text(figureName(goal, f)), doc.Text(wanted(figures, f))}
			if j == 0 {
				row[0] = doc.Text(goal.Goal)
			}
			band := chart.Goal{
				Name: goal.Goal + ": " + figureName(goal, f), Low: f.Bounds.Low, High: f.Bounds.High, After: f.Estimate,
			}
			if figureOf(figures, f.Figure).IsShare() {
				band.Unit = chart.Rate
			}
			// A change can add or remove an option, and with it a figure.
			if before != nil {
				was := doc.Cell{}
				same := func(b analysis.GoalFigure) bool { return figureName(goal, b) == figureName(goal, f) }
				if k := slices.IndexFunc(before[i].Figures, same); k >= 0 {
					was, band.Before = found(figures, before[i].Figures[k]), &before[i].Figures[k].Estimate
				}
				row = append(row, was)
			}
			row = append(row, found(figures, f))
			if sampled && f.Exact {
				row = append(row, doc.Worded("exact", math.Inf(1)))
			} else if sampled {
				row = append(row, doc.Count(f.Fights))
			}
			table.Row(append(row, doc.Text(verdictWord(f)))...)
			bands.Rows = append(bands.Rows, band)
		}
	}
	d.Chart("goals", bands)
	if before != nil {
		addGoalsCSV(d, "before", before)
	}
	addGoalsCSV(d, "goals", goals)
}

func addGoalsCSV(d *doc.Document, name string, goals []analysis.GoalResult) {
	csv := d.CSV(name, slices.Concat(
		[]string{"goal", "encounter", "figure", "options", "wanted_low", "wanted_high", "fights", "exact"},
		doc.Estimates("value"), []string{"verdict", "goal_verdict", "approximate", "trend"})...)
	for _, goal := range goals {
		for _, f := range goal.Figures {
			csv.Row(goal.Goal, f.Encounter, string(f.Figure), stepOf(goal, f.Values, f.From),
				f.Bounds.Low, f.Bounds.High, f.Fights, f.Exact, f.Estimate,
				string(f.Verdict), string(goal.Verdict), f.Approximate, f.Trend)
		}
	}
}

// verdictWord makes a failure stand out without colour.
func verdictWord(f analysis.GoalFigure) string {
	word := string(f.Verdict)
	if f.Verdict == analysis.Fail {
		word = "FAIL"
	}
	if f.Approximate {
		word += " (approximate)"
	}
	return word
}

// pathsOf lists what tells a goal's cells apart.
func pathsOf(goal analysis.GoalResult) (paths []string) {
	if len(goal.Encounters) > 1 {
		paths = []string{"encounter"}
	}
	for _, axis := range goal.Over {
		paths = append(paths, axis.Path)
	}
	return append(paths, goal.By...)
}

// optionsOf names a cell of a goal: "keep, level=3, axe".
func optionsOf(goal analysis.GoalResult, values map[string]string) string {
	return stepOf(goal, values, nil)
}

// stepOf is optionsOf for the step from another cell, unless that is nil: "keep, level=2 to 3".
func stepOf(goal analysis.GoalResult, values, from map[string]string) string {
	var options []string
	for _, path := range pathsOf(goal) {
		value := values[path]
		if from != nil && from[path] != value {
			value = from[path] + " to " + value
		}
		if value != "" && slices.ContainsFunc(goal.Over, func(a analysis.Axis) bool { return a.Path == path }) {
			value = path + "=" + value
		}
		options = append(options, value)
	}
	return joined(", ", options...)
}

func figureName(goal analysis.GoalResult, f analysis.GoalFigure) string {
	return joined(", ", string(f.Figure), stepOf(goal, f.Values, f.From))
}

func found(figures sim.Figures, f analysis.GoalFigure) doc.Cell {
	switch {
	case math.IsNaN(f.Value) && (f.Exact || f.Fights > 0):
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
	end := doc.Number
	if figureOf(figures, f.Figure).IsShare() {
		end = doc.Percent
	}
	return strings.Join(slices.Compact([]string{end(f.Bounds.Low).String(), end(f.Bounds.High).String()}), "..")
}

func adviseOnUndecided(d *doc.Document, figures sim.Figures, goals []analysis.GoalResult) {
	for _, goal := range goals {
		i := slices.IndexFunc(goal.Figures, func(f analysis.GoalFigure) bool { return f.Verdict == analysis.Undecided })
		switch {
		case goal.Verdict != analysis.Undecided:
		case goal.Figures[i].Bounds.Low == goal.Figures[i].Bounds.High:
			d.Say("No number of fights can show that %s is exactly %s: give %s a range.",
				goal.Figures[i].Figure, wanted(figures, goal.Figures[i]), goal.Goal)
		default:
			d.Advise(fmt.Sprintf("In %s, %s is not clearly inside or outside its bounds. Allow more fights.",
				doc.Plural(goal.Figures[i].Fights, "fight"), goal.Goal), option.Fights)
		}
	}
}
