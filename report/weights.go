package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// Weights presents the result of [analysis.Weights].
//
// Its tables are stats.csv and traits.csv.
func Weights(r *analysis.WeightsResult) *Document {
	results := []analysis.Result{r.Base}
	note := func(w *analysis.Weight) {
		if w != nil {
			results = append(results, analysis.Result{Fights: w.Fights, Exact: w.Exact})
		}
	}
	for _, stat := range r.Stats {
		note(stat.Weight)
		note(stat.Down)
	}
	for _, trait := range r.Traits {
		note(&trait.Weight)
	}
	d := newDocument("weights", r.Origin, r, basisOf(r.Seed, results...))
	d.Partial = r.Partial
	text := fmt.Sprintf("As written, the players win %s of fights.", doc.Rate(r.Base.Outcomes.Win.Estimate).Long())
	if r.PerHP != nil {
		text += fmt.Sprintf(" Each hp of %s, on average over %s either way, is worth %s points of that.", r.Unit, doc.Number(r.HPSpan), doc.Points(*r.PerHP).Long())
	}
	d.Say("%s", text)
	addStatWeights(d, r, chartBasis("lines", results...))
	addTraitWeights(d, r, chartBasis("lines", results...))
	d.Note("Win and the players' hp left change in points. \"In hp\" is the hp of %s that would move the win rate as far, up to all its hp.", r.Unit)
	if slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		d.Note("Telling a weight from zero allows for all %s, so it takes more than its ±.", doc.Plural(r.Tests, "test"))
	}
	for _, skip := range r.Skipped {
		d.Note("Left out: %s, as %s.", skip.What, skip.Why)
	}
	return &Document{d}
}

func weightColumns(first ...string) []string {
	return slices.Concat(first, []string{"fights", "exact"}, doc.Estimates("win", "rounds", "players_hp_left", "hp"), []string{"real"})
}

func weightFields(w analysis.Weight) []any {
	return []any{w.Fights, w.Exact, w.Win, w.Rounds, w.HPLeft, w.HP, w.Real.Win}
}

func weightTable(d *doc.Document, first ...string) *doc.Table {
	return d.Table(append(first, "Win", "In hp", "Hp left", "")...)
}

func mayBeLuck(w analysis.Weight) bool { return !w.Real.Win && !w.Exact }

func weightCells(w analysis.Weight) []doc.Cell {
	inHP, remark := doc.Worded("-", math.NaN()), ""
	switch {
	case w.Real.Win && w.HP != nil:
		inHP = doc.Change(*w.HP)
	case w.Real.Win:
	case w.Exact:
		remark = "no effect on wins"
	default:
		remark = "cannot be told from zero"
	}
	return []doc.Cell{doc.Points(w.Win), inHP, doc.Points(w.HPLeft), doc.Text(remark)}
}

func stepText(w analysis.StatWeight) string {
	if w.Percent {
		return doc.Percent(w.Step).String()
	}
	return strconv.FormatFloat(w.Step, 'f', -1, 64)
}

func addStatWeights(d *doc.Document, r *analysis.WeightsResult, basis string) {
	csv := d.CSV("stats", weightColumns("unit", "stat", "step")...)
	if len(r.Stats) == 0 {
		return
	}
	d.Heading("One step of each stat of %s", r.Unit)
	tornado := chart.Tornado{
		Title: "What one step of each stat of " + r.Unit + " is worth", Subtitle: basis,
		Axis: winChangeAxis, UpLabel: "one step up", DownLabel: "one step down",
	}
	for _, stat := range r.Stats {
		swing := chart.Swing{Name: stat.Stat + " ±" + stepText(stat)}
		if stat.Weight != nil {
			swing.Up, swing.Unsure[0] = &stat.Win, mayBeLuck(*stat.Weight)
		}
		if stat.Down != nil {
			swing.Down, swing.Unsure[1] = &stat.Down.Win, mayBeLuck(*stat.Down)
		}
		tornado.Rows = append(tornado.Rows, swing)
	}
	d.Chart("tornado", tornado)
	table := weightTable(d, "Stat", "Step")
	for _, stat := range r.Stats {
		row := func(w *analysis.Weight, sign string, step float64) {
			if w != nil {
				table.Row(append([]doc.Cell{doc.Text(stat.Stat), doc.Worded(sign+stepText(stat), step)}, weightCells(*w)...)...)
				csv.Row(r.Unit, stat.Stat, step, weightFields(*w))
			}
		}
		row(stat.Weight, "+", stat.Step)
		row(stat.Down, "-", -stat.Step)
	}
}

func addTraitWeights(d *doc.Document, r *analysis.WeightsResult, basis string) {
	csv := d.CSV("traits", weightColumns("unit", "group", "trait")...)
	if len(r.Traits) == 0 {
		return
	}
	d.Heading("Each trait of %s, against none of its group", r.Unit)
	bars := chart.Bars{Title: "What each trait of " + r.Unit + " is worth, against none", Subtitle: basis, Axis: winChangeAxis}
	for _, trait := range r.Traits {
		bars.Bars = append(bars.Bars, chart.Bar{Name: trait.Group + ": " + trait.Trait, Value: trait.Win})
	}
	d.Chart("traits", bars)
	table := weightTable(d, "Group", "Trait")
	for _, trait := range r.Traits {
		table.Row(append([]doc.Cell{doc.Text(trait.Group), doc.Text(trait.Trait)}, weightCells(trait.Weight)...)...)
		csv.Row(r.Unit, trait.Group, trait.Trait, weightFields(trait.Weight))
	}
}
