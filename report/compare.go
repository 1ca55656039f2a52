package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Compare presents the result of [analysis.Compare].
//
// Its tables are compare.csv, with the differences, and results.csv, and where paths are varied cells.csv.
func Compare(r *analysis.CompareResult) *Document {
	var results, bases []analysis.Result
	for _, c := range slices.Concat(r.Encounters, r.Cells) {
		results, bases = append(results, c.Changed), append(bases, c.Base)
	}
	d := newDocument("compare", r.Origin, r, basisOf(r.Seed, results...))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)
	d.Add(doc.Lines{
		"Before: " + cmp.Or(joined(", ", r.Before...), "as written"),
		"After:  " + cmp.Or(joined(", ", r.After...), "as written"),
	})
	d.Say("%s", joined(" ", stuckText(r.Criterion), comparisonVerdict(r)))

	table := &doc.Table{Columns: []string{"Encounter", "Figure", "Before", "After", "Change", ""}}
	differences := d.CSV("compare", slices.Concat([]string{"encounter", "figure", "fights", "exact"},
		doc.Estimates("base", "changed", "difference"), []string{"real"})...)
	sides := d.CSV("results", withMeasures(r.Figures, resultColumns("encounter", "rules"))...)
	judged := figureOf(r.Figures, r.Figure)
	bars := chart.Bars{Title: "What the change does to " + judged.brief(), Names: "Encounter"}
	bars.Subtitle, bars.Axis = chartBasis("lines", results...), changeAxis(r.Figures, r.Criterion)
	unsure := false
	for _, c := range r.Encounters {
		sides.Row(c.Encounter, "base", resultFields(c.Base), measureFields(r.Figures, c.Base))
		sides.Row(c.Encounter, "changed", resultFields(c.Changed), measureFields(r.Figures, c.Changed))
		for _, f := range figuresOf(r.Figures, r.Figures.Compared()...) {
			before, after, change := f.of(c.Base), f.of(c.Changed), f.change(c)
			table.Row(doc.Text(c.Encounter), doc.Text(f.label()), f.cell(before), f.cell(after),
				f.changeCell(change), doc.Text(significanceWord(c, f.Name)))
			differences.Row(c.Encounter, f.Header, c.Changed.Fights, c.Changed.Exact, before, after, change,
				c.Real.Of(f.Name))
			unsure = unsure || c.Unsure.Of(f.Name)
		}
		bars.Bars = append(bars.Bars, chart.Bar{Name: c.Encounter, Value: judged.change(c)})
	}
	d.Chart("compare", bars)
	if len(r.Cells) > 0 { // the screen goes to the cells
		d.Add(doc.PageOnly{table})
		unsure = addComparedCells(d, r) || unsure
	} else {
		d.Add(table)
	}
	note := "Changes in win rate and in the players' hp left are in points."
	if slices.ContainsFunc(measuresOf(r.Figures), figure.IsShare) {
		note = "Changes in rates and in the players' hp left are in points."
	}
	if slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		note += fmt.Sprintf(` "Real" allows for all %d tests; "noise" means that these fights cannot tell the change `+
			"from none.", r.Tests)
	}
	d.Note("%s", note)
	if unsure {
		hintAtUnsure(d)
	}
	noteFew(d, measuresOf(r.Figures), slices.Concat(bases, results)...)
	for _, name := range r.Unmatched {
		d.Note("The measure %s is not compared, as one side lacks it or has it as another kind of figure.", name)
	}
	if len(r.Removed) > 0 {
		d.Say("Only before, and so not compared: %s.", doc.And(r.Removed))
	}
	if len(r.Added) > 0 {
		d.Say("Only after, and so not compared: %s.", doc.And(r.Added))
	}
	return &Document{d}
}

// addComparedCells shows the difference at each value of the varied paths, and reports whether any is unsure.
func addComparedCells(d *doc.Document, r *analysis.CompareResult) (unsure bool) {
	judged := figureOf(r.Figures, r.Figure)
	var paths []string
	for _, axis := range r.Axes {
		paths = append(paths, axis.Path)
	}
	table := d.Table(slices.Concat([]string{"Encounter"}, paths,
		[]string{judged.label() + " before", "After", "Change", ""})...)
	table.TextRows = mostSweepRows
	csv := d.CSV("cells", slices.Concat([]string{"encounter"}, paths, []string{"figure", "fights", "exact"},
		doc.Estimates("base", "changed", "difference"), []string{"real"})...)
	var results []analysis.Result
	cells := inOrder(r)
	for _, c := range cells {
		row, values := []doc.Cell{doc.Text(c.Encounter)}, valuesOf(r, c)
		for _, value := range values {
			row = append(row, doc.Text(value))
		}
		table.Row(append(row, judged.cell(judged.of(c.Base)), judged.cell(judged.of(c.Changed)),
			judged.changeCell(judged.change(c)), doc.Text(significanceWord(c, r.Figure)))...)
		for _, f := range figuresOf(r.Figures, r.Figures.Compared()...) {
			csv.Row(c.Encounter, values, f.Header, c.Changed.Fights, c.Changed.Exact, f.of(c.Base), f.of(c.Changed),
				f.change(c), c.Real.Of(f.Name))
		}
		unsure, results = unsure || c.Unsure.Of(r.Figure), append(results, c.Changed)
	}
	d.Chart("curve", cellsChart(r, cells, results))
	return unsure
}

func (f figure) change(c analysis.Comparison) analysis.Estimate {
	return measured(c.Changed, c.Difference.Of(f.Name))
}

func valuesOf(r *analysis.CompareResult, c analysis.Comparison) (values []string) {
	for _, axis := range r.Axes {
		values = append(values, c.Values[axis.Path])
	}
	return values
}

// inOrder returns the cells by encounter, and then as the axes list their values.
func inOrder(r *analysis.CompareResult) []analysis.Comparison {
	cells := make([]analysis.Comparison, len(r.Cells))
	for _, c := range r.Cells {
		at := slices.IndexFunc(r.Encounters, func(own analysis.Comparison) bool { return own.Encounter == c.Encounter })
		for _, axis := range r.Axes {
			at = at*len(axis.Values) + slices.Index(axis.Values, c.Values[axis.Path])
		}
		cells[at] = c
	}
	return cells
}

// cellsChart is a curve along the first path that takes numbers, or else bars.
func cellsChart(r *analysis.CompareResult, cells []analysis.Comparison, results []analysis.Result) chart.Chart {
	f, y := figureOf(r.Figures, r.Figure), changeAxis(r.Figures, r.Criterion)
	along := slices.IndexFunc(r.Axes, func(axis analysis.SweepAxis) bool { return len(axis.Numbers) > 1 })
	title := "What the change does to " + f.brief() + ", by " + r.Axes[max(along, 0)].Path
	if along < 0 {
		bars := chart.Bars{Title: title, Subtitle: chartBasis("lines", results...), Axis: y}
		for _, c := range cells {
			name := joined(" / ", append([]string{c.Encounter}, valuesOf(r, c)...)...)
			bars.Bars = append(bars.Bars, chart.Bar{Name: name, Value: f.change(c)})
		}
		return bars
	}
	axis, lines := r.Axes[along], map[string]int{}
	x, scale := levelAxis(axis)
	curves := chart.Curves{Title: title, Subtitle: chartBasis("bands", results...), X: x, Y: y}
	for _, c := range cells {
		name := joined(" / ", append([]string{c.Encounter}, slices.Delete(valuesOf(r, c), along, along+1)...)...)
		addPoint(&curves, lines, name, chart.Point{X: scale * placeOn(axis, c.Values), Y: f.change(c)})
	}
	return curves
}

func hintAtUnsure(d *doc.Document) {
	d.Hint(`"Unsure" means that the change shows in these fights, but a fight too rare to be among them, such as `+
		"one that runs to max_rounds, could turn its sign. More fights settle it.", option.Fights)
}

func significanceWord(c analysis.Comparison, f sim.Figure) string {
	switch {
	case c.Changed.Fights == 0 && !c.Changed.Exact:
		return "not fought"
	case math.IsNaN(c.Difference.Of(f).Value):
		return "no value"
	case c.Real.Of(f):
		return "real"
	case c.Unsure.Of(f):
		return "unsure"
	case c.Changed.Exact:
		return "same"
	}
	return "noise"
}

func comparisonVerdict(r *analysis.CompareResult) string {
	if r.ChangedHash == r.RulesHash && len(r.Before)+len(r.After) == 0 {
		return "Both sides have the same rules."
	}
	if len(r.Cells) > 0 {
		return cellsVerdict(r)
	}
	judged, exact := figureOf(r.Figures, r.Figure), true
	var moved, others, lacking []string
	for _, c := range r.Encounters {
		exact = exact && c.Changed.Exact
		if judged.Own && math.IsNaN(judged.change(c).Value) {
			lacking = append(lacking, c.Encounter)
		}
		if c.Real.Of(r.Figure) {
			moved = append(moved, joined(" in ", judged.moved(c.Difference.Of(r.Figure)), c.Encounter))
		}
	}
	for _, f := range figuresOf(r.Figures, r.Figures.Compared()...) {
		if slices.ContainsFunc(r.Encounters, func(c analysis.Comparison) bool { return c.Real.Of(f.Name) }) {
			others = append(others, f.word())
		}
	}
	const mostNamed = 4
	switch subject := capitalized(judged.Phrase); {
	case len(moved) > mostNamed:
		return fmt.Sprintf("%s really changes in %d of the %s.",
			subject, len(moved), doc.Plural(len(r.Encounters), "encounter"))
	case len(moved) > 0 && len(moved) < len(r.Encounters):
		return subject + " " + doc.And(moved) + ". Elsewhere no change in it shows."
	case len(moved) > 0:
		return subject + " " + doc.And(moved) + "."
	case len(lacking) > 0:
		return fmt.Sprintf("%s cannot be compared in %s, where a side has no value.",
			subject, someOf(lacking, mostNamed))
	case len(others) > 0:
		return fmt.Sprintf("No change in %s shows, but there is one in %s.", judged.brief(), doc.And(others))
	case exact && !slices.ContainsFunc(r.Encounters, lacksAValue):
		return "The figures below stay exactly the same."
	}
	return "These fights show no sure difference."
}

// lacksAValue reports whether a measure has a value on one side alone.
func lacksAValue(c analysis.Comparison) bool {
	for name := range c.Difference.Measures {
		if math.IsNaN(c.Base.Of(name).Value) != math.IsNaN(c.Changed.Of(name).Value) {
			return true
		}
	}
	return false
}

func cellsVerdict(r *analysis.CompareResult) string {
	judged := figureOf(r.Figures, r.Figure)
	moved := slices.DeleteFunc(slices.Clone(r.Cells), func(c analysis.Comparison) bool { return !c.Real.Of(r.Figure) })
	if len(moved) == 0 {
		return fmt.Sprintf("No change in %s shows at any of these values.", judged.brief())
	}
	settings := valuesOf(r, moved[0])
	for i, axis := range r.Axes {
		settings[i] = axis.Path + "=" + settings[i]
	}
	return fmt.Sprintf("%s really changes in %d of the %s. The largest change seen is in %s at %s, where it %s.",
		capitalized(judged.Phrase), len(moved), doc.Plural(len(r.Cells), "cell"), moved[0].Encounter,
		joined(", ", settings...), judged.moved(judged.change(moved[0])))
}
