package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Compare presents the result of [analysis.Compare].
//
// Its tables are compare.csv, with the differences, and results.csv.
func Compare(r *analysis.CompareResult) *Document {
	var results []analysis.Result
	for _, c := range r.Encounters {
		results = append(results, c.Changed)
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
	sides := d.CSV("results", resultColumns("encounter", "rules")...)
	judged := figureOf(r.Figures, r.Figure)
	bars := chart.Bars{Title: "What the change does to " + judged.brief(), Names: "Encounter"}
	bars.Subtitle, bars.Axis = chartBasis("lines", results...), changeAxis(r.Figures, r.Criterion)
	unsure := false
	for _, c := range r.Encounters {
		sides.Row(c.Encounter, "base", resultFields(c.Base))
		sides.Row(c.Encounter, "changed", resultFields(c.Changed))
		for _, f := range figuresOf(r.Figures, r.Figures.Compared()...) {
			before, after, change := f.of(c.Base), f.of(c.Changed), measured(c.Changed, c.Difference.Of(f.Name))
			table.Row(doc.Text(c.Encounter), doc.Text(f.Label), f.cell(before), f.cell(after), f.changeCell(change),
				doc.Text(significanceWord(c, f.Name)))
			differences.Row(c.Encounter, f.Header, c.Changed.Fights, c.Changed.Exact, before, after, change,
				c.Real.Of(f.Name))
			unsure = unsure || c.Unsure.Of(f.Name)
		}
		bars.Bars = append(bars.Bars, chart.Bar{
			Name: c.Encounter, Value: measured(c.Changed, c.Difference.Of(r.Figure)),
		})
	}
	d.Chart("compare", bars)
	d.Add(table)
	note := "Changes in win rate and in the players' hp left are in points."
	if slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		note += fmt.Sprintf(` "Real" allows for all %d tests; "noise" means that these fights cannot tell the change `+
			"from none.", r.Tests)
	}
	d.Note("%s", note)
	if unsure {
		hintAtUnsure(d)
	}
	if len(r.Removed) > 0 {
		d.Say("Only before, and so not compared: %s.", doc.And(r.Removed))
	}
	if len(r.Added) > 0 {
		d.Say("Only after, and so not compared: %s.", doc.And(r.Added))
	}
	return &Document{d}
}

func hintAtUnsure(d *doc.Document) {
	d.Hint(`"Unsure" means that the change shows in these fights, but a fight too rare to be among them, such as `+
		"one that runs to max_rounds, could turn its sign. More fights settle it.", option.Fights)
}

func significanceWord(c analysis.Comparison, f sim.Figure) string {
	switch {
	case c.Changed.Fights == 0 && !c.Changed.Exact:
		return "not fought"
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
	judged, exact := figureOf(r.Figures, r.Figure), true
	var moved, others []string
	for _, c := range r.Encounters {
		exact = exact && c.Changed.Exact
		if c.Real.Of(r.Figure) {
			moved = append(moved, joined(" in ", judged.moved(c.Difference.Of(r.Figure)), c.Encounter))
		}
	}
	for _, f := range figuresOf(r.Figures, r.Figures.Compared()...) {
		if slices.ContainsFunc(r.Encounters, func(c analysis.Comparison) bool { return c.Real.Of(f.Name) }) {
			others = append(others, strings.ToLower(f.Label))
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
	case len(others) > 0:
		return fmt.Sprintf("No change in %s shows, but there is one in %s.", judged.brief(), doc.And(others))
	case exact:
		return "The figures below stay exactly the same."
	}
	return "These fights show no sure difference."
}
