package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// Weights presents the result of [analysis.Weights].
//
// Its tables are stats.csv and traits.csv.
func Weights(r *analysis.WeightsResult) *Document {
	results := []analysis.Result{r.Base}
	var unsure bool
	note := func(w *analysis.Weight) {
		if w != nil {
			results = append(results, analysis.Result{Fights: w.Fights, Exact: w.Exact})
			unsure = unsure || w.Unsure.Of(r.Figure)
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
		text += fmt.Sprintf(" Each hp of %s, on average over %s either way, is worth %s points of that.",
			r.Unit, doc.Number(r.HPSpan), doc.Points(*r.PerHP).Long())
	}
	judged := figureOf(r.Figures, r.Figure)
	if judged.Own {
		text += fmt.Sprintf(" %s is %s.", capitalized(judged.Phrase), judged.value(judged.of(r.Base)))
	}
	d.Say("%s", joined(" ", text, stuckText(r.Criterion)))
	addStatWeights(d, r, chartBasis("lines", results...))
	addTraitWeights(d, r, chartBasis("lines", results...))
	units := "Win and the players' hp left change in points."
	if judged.Own && judged.IsShare() {
		units = "Rates change in points."
	}
	if r.PerHP != nil && r.Figure == sim.FigureWin {
		units += fmt.Sprintf(` "In hp" is the hp of %s that would move the win rate as far, up to all its hp.`, r.Unit)
	}
	d.Note("%s", units)
	if unsure {
		hintAtUnsure(d)
	}
	if slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		d.Note("Telling a weight from zero allows for all %s, so it takes more than its ±.",
			doc.Plural(r.Tests, "test"))
	}
	noteFew(d, []figure{judged}, r.Base)
	for _, skip := range r.Skipped {
		d.Note("Left out: %s, as %s.", skip.What, skip.Why)
	}
	return &Document{d}
}

// beforeWorth is how many figures come, in a CSV file, before the columns hp and real, which are the win rate's.
const beforeWorth = 3

func weightColumns(first ...string) []string {
	var changes, tests []string
	for _, f := range figuresOf(builtIn, builtIn.Compared()...) {
		changes, tests = append(changes, f.Header), append(tests, f.Header+"_real")
	}
	return slices.Concat(first, []string{"fights", "exact"}, doc.Estimates(changes[:beforeWorth]...),
		doc.Estimates("hp"), []string{"real"}, doc.Estimates(changes[beforeWorth:]...), tests)
}

func weightFields(w analysis.Weight) []any {
	var changes, tests []any
	for _, f := range builtIn.Compared() {
		changes, tests = append(changes, w.Of(f)), append(tests, w.Real.Of(f))
	}
	return slices.Concat([]any{w.Fights, w.Exact},
		slices.Insert[[]any, any](changes, beforeWorth, w.HP, w.Real.Win), tests)
}

func withMeasureWeights(r *analysis.WeightsResult, columns []string) []string {
	return withOwnColumns(r.Figures, columns, "", "_low", "_high", "_real")
}

func measureWeights(r *analysis.WeightsResult, w analysis.Weight) (fields []any) {
	for _, m := range r.Figures.Measures {
		fields = append(fields, w.Of(m.Name), w.Real.Of(m.Name))
	}
	return fields
}

// weightFigures are the study's figure, and one more that shows what it misses.
func weightFigures(r *analysis.WeightsResult) []figure {
	return figuresOf(r.Figures, r.Figure, sim.FigureWin, sim.FigureHPLeft)[:2]
}

func weightTable(d *doc.Document, r *analysis.WeightsResult, first ...string) *doc.Table {
	figures := weightFigures(r)
	return d.Table(append(first, figures[0].label(), "In hp", figures[1].label(), "")...)
}

func weightCells(r *analysis.WeightsResult, w analysis.Weight) []doc.Cell {
	var inHP doc.Cell
	if r.PerHP != nil && r.Figure == sim.FigureWin {
		inHP = doc.Worded("-", math.NaN())
		if w.Real.Win && w.HP != nil {
			inHP = doc.Change(*w.HP)
		}
	}
	figures, remark := weightFigures(r), ""
	switch {
	case w.Real.Of(r.Figure):
	case math.IsNaN(w.Of(r.Figure).Value):
		remark = "no value"
	case w.Exact && r.Figure == sim.FigureWin:
		remark = "no effect on wins"
	case w.Exact:
		remark = "no effect on " + figures[0].word()
	case w.Unsure.Of(r.Figure):
		remark = "unsure"
	default:
		remark = "cannot be told from zero"
	}
	change := func(f figure) doc.Cell { return f.changeCell(w.Of(f.Name)) }
	return []doc.Cell{change(figures[0]), inHP, change(figures[1]), doc.Text(remark)}
}

func stepText(w analysis.StatWeight) string {
	if w.Percent {
		return doc.Percent(w.Step).String()
	}
	return strconv.FormatFloat(w.Step, 'f', -1, 64)
}

func addStatWeights(d *doc.Document, r *analysis.WeightsResult, basis string) {
	csv := d.CSV("stats", withMeasureWeights(r, weightColumns("unit", "stat", "step"))...)
	if len(r.Stats) == 0 {
		return
	}
	d.Heading("One step of each stat of %s", r.Unit)
	tornado := chart.Tornado{
		Title: "What one step of each stat of " + r.Unit + " is worth", Subtitle: basis,
		Axis: changeAxis(r.Figures, r.Criterion), UpLabel: "one step up", DownLabel: "one step down",
	}
	for _, stat := range r.Stats {
		swing := chart.Swing{Name: stat.Stat + " ±" + stepText(stat)}
		if w := stat.Weight; w != nil {
			swing.Up, swing.Unsure[0] = new(w.Of(r.Figure)), !w.Real.Of(r.Figure)
		}
		if w := stat.Down; w != nil {
			swing.Down, swing.Unsure[1] = new(w.Of(r.Figure)), !w.Real.Of(r.Figure)
		}
		tornado.Rows = append(tornado.Rows, swing)
	}
	d.Chart("tornado", tornado)
	table := weightTable(d, r, "Stat", "Step")
	for _, stat := range r.Stats {
		row := func(w *analysis.Weight, sign string, step float64) {
			if w != nil {
				lead := []doc.Cell{doc.Text(stat.Stat), doc.Worded(sign+stepText(stat), step)}
				table.Row(append(lead, weightCells(r, *w)...)...)
				csv.Row(r.Unit, stat.Stat, step, weightFields(*w), measureWeights(r, *w))
			}
		}
		row(stat.Weight, "+", stat.Step)
		row(stat.Down, "-", -stat.Step)
	}
}

func addTraitWeights(d *doc.Document, r *analysis.WeightsResult, basis string) {
	csv := d.CSV("traits", withMeasureWeights(r, append(weightColumns("unit", "group", "trait"), "against"))...)
	if len(r.Traits) == 0 {
		return
	}
	title, against := "against none of its group", func(analysis.TraitWeight) string { return "" }
	if slices.ContainsFunc(r.Traits, func(t analysis.TraitWeight) bool { return t.Against != "none" }) {
		title, against = "against another of its group", func(t analysis.TraitWeight) string { return t.Against }
	}
	d.Heading("Each trait of %s, %s", r.Unit, title)
	bars := chart.Bars{Title: "What each trait of " + r.Unit + " is worth, " + title, Subtitle: basis}
	bars.Axis = changeAxis(r.Figures, r.Criterion)
	for _, trait := range r.Traits {
		name := joined(", against ", trait.Group+": "+trait.Trait, against(trait))
		bars.Bars = append(bars.Bars, chart.Bar{Name: name, Value: trait.Of(r.Figure)})
	}
	d.Chart("traits", bars)
	table := weightTable(d, r, "Group", "Trait", "Against")
	for _, trait := range r.Traits {
		lead := []doc.Cell{doc.Text(trait.Group), doc.Text(trait.Trait), doc.Text(against(trait))}
		table.Row(append(lead, weightCells(r, trait.Weight)...)...)
		csv.Row(r.Unit, trait.Group, trait.Trait, weightFields(trait.Weight), trait.Against,
			measureWeights(r, trait.Weight))
	}
}
