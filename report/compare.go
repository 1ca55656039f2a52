package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

var winChangeAxis = chart.Axis{Label: "Change in the players' win rate, in points", Unit: chart.Points}

// Compare presents the result of [analysis.Compare].
//
// Its tables are compare.csv, with the differences, and results.csv.
func Compare(r *analysis.CompareResult) *Document {
	var results []analysis.Result
	for _, c := range r.Encounters {
		results = append(results, c.Changed)
	}
	d := newDocument("compare", r.Origin, r, basisOf(r.Seed, results...))
	d.Partial = r.Partial
	d.Add(doc.Lines{
		"Before: " + cmp.Or(joined(", ", r.Before...), "as written"),
		"After:  " + cmp.Or(joined(", ", r.After...), "as written"),
	})
	d.Say("%s", comparisonVerdict(r))

	table := &doc.Table{Columns: []string{"Encounter", "Figure", "Before", "After", "Change", ""}}
	differences := d.CSV("compare", slices.Concat([]string{"encounter", "figure", "fights", "exact"}, doc.Estimates("base", "changed", "difference"), []string{"real"})...)
	sides := d.CSV("results", resultColumns("encounter", "rules")...)
	bars := chart.Bars{Title: "What the change does to the win rate", Subtitle: chartBasis("lines", results...), Names: "Encounter", Axis: winChangeAxis}
	for _, c := range r.Encounters {
		sides.Row(c.Encounter, "base", resultFields(c.Base))
		sides.Row(c.Encounter, "changed", resultFields(c.Changed))
		row := func(label, key string, f sweptFigure, show func(analysis.Estimate) doc.Cell, change analysis.Estimate, real bool) {
			change = measured(c.Changed, change)
			table.Row(doc.Text(c.Encounter), doc.Text(label), f.cell(f.of(c.Base)), f.cell(f.of(c.Changed)), show(change), doc.Text(judgement(change, real)))
			differences.Row(c.Encounter, key, c.Changed.Fights, c.Changed.Exact, f.of(c.Base), f.of(c.Changed), change, real)
		}
		row("Win", "win", sweptWin, doc.Points, c.Difference.Win, c.Real.Win)
		row("Rounds", "rounds", sweptRounds, doc.Change, c.Difference.Rounds, c.Real.Rounds)
		row("Hp left", "players_hp_left", sweptPlayers, doc.Points, c.Difference.HPLeft, c.Real.HPLeft)
		bars.Bars = append(bars.Bars, chart.Bar{Name: c.Encounter, Value: measured(c.Changed, c.Difference.Win)})
	}
	d.Chart("compare", bars)
	d.Add(table)
	note := "Changes in win rate and in the players' hp left are in points."
	if slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		note += fmt.Sprintf(" \"Real\" allows for all %d tests; \"noise\" means that these fights cannot tell the change from none.", r.Tests)
	}
	d.Note("%s", note)
	if len(r.Removed) > 0 {
		d.Say("Only before, and so not compared: %s.", doc.And(r.Removed))
	}
	if len(r.Added) > 0 {
		d.Say("Only after, and so not compared: %s.", doc.And(r.Added))
	}
	return &Document{d}
}

// judgement is the word for a difference.
func judgement(change analysis.Estimate, real bool) string {
	switch {
	case math.IsNaN(change.Value):
		return "not fought"
	case real:
		return "real"
	case change.Low == change.High:
		return "same"
	}
	return "noise"
}

func comparisonVerdict(r *analysis.CompareResult) string {
	if r.ChangedHash == r.RulesHash && len(r.Before)+len(r.After) == 0 {
		return "Both sides have the same rules."
	}
	var moved []string
	exact, others := true, false
	for _, c := range r.Encounters {
		exact, others = exact && c.Changed.Exact, others || c.Real.Any()
		if c.Real.Win {
			moved = append(moved, joined(" in ", pointsMoved(c.Difference.Win), c.Encounter))
		}
	}
	const mostNamed = 4
	switch {
	case len(moved) > mostNamed:
		return fmt.Sprintf("The players' win rate really changes in %d of the %s.", len(moved), doc.Plural(len(r.Encounters), "encounter"))
	case len(moved) > 0 && len(moved) < len(r.Encounters):
		return "The players' win rate " + doc.And(moved) + ". Elsewhere no change in it shows."
	case len(moved) > 0:
		return "The players' win rate " + doc.And(moved) + "."
	case others:
		return "No change in the win rate shows, but rounds or hp left do change."
	case exact:
		return "Win rate, rounds and hp left stay exactly the same."
	}
	return "No difference can be told from noise."
}

// pointsMoved words a change in a rate: "rises by 2.1 ±0.2 points".
func pointsMoved(e analysis.Estimate) string {
	verb := "rises"
	if e.Value < 0 {
		verb, e = "falls", analysis.Estimate{Value: -e.Value, Low: -e.High, High: -e.Low}
	}
	return verb + " by " + unsigned(doc.Points(e)) + " points"
}

// unsigned is a positive change without its plus.
func unsigned(change doc.Cell) string { return strings.TrimPrefix(change.Long(), "+") }
