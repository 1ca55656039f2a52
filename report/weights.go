package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// Weights presents the result of [analysis.Weights].
//
// Its tables are stats.csv and traits.csv.
func Weights(r *analysis.WeightsResult) *Document {
	b := basisOf(r.Base)
	var unsure bool
	note := func(w *analysis.Weight) {
		if w != nil {
			b.add(w.Fights, w.Exact)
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
	d := newDocument("weights", r.Origin, r, b.subtitle(r.Seed))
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
	stats, traits := statRows(d, r), traitRows(d, r)
	d.Say("%s", joined(" ", stuckText(r.Criterion), largestWeights(r, stats, "stats"),
		largestWeights(r, traits, "traits")))
	d.Note("%s", text)
	addStatWeights(d, r, stats, b.caption("lines"))
	addTraitWeights(d, r, traits, b.caption("lines"))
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
	if b.sampled > 0 {
		d.Note("Telling a weight from zero allows for all %s, so it takes more than its ±.",
			doc.Plural(r.Tests, "test"))
	}
	noteFew(d, []figure{judged}, &r.Base)
	noteSkips(d, r.Skipped)
	return &Document{d}
}

// noteSkips says what a study left out, in one line for each reason.
func noteSkips(d *doc.Document, skips []analysis.Skip) {
	reasons, left := grouped(skips, func(s analysis.Skip) (string, string) { return s.Why, s.What })
	for _, why := range reasons {
		d.Note("Left out: %s, as %s.", doc.And(left[why]), why)
	}
}

// beforeWorth is how many figures come, in a CSV file, before the columns hp and real, which are the win rate's.
const beforeWorth = 3

func weightColumns() []string {
	var changes, tests []string
	for _, f := range figuresOf(builtIn, builtIn.Compared()...) {
		changes, tests = append(changes, f.Header), append(tests, f.Header+"_real")
	}
	return slices.Concat([]string{"fights", "exact"}, doc.Estimates(changes[:beforeWorth]...),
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

// weightsCSV adds a file whose last columns measureWeights fills.
func weightsCSV(d *doc.Document, r *analysis.WeightsResult, name string, columns ...[]string) *doc.CSV {
	return withOwnColumns(r.Figures, d.CSV(name, columns...), "", "_low", "_high", "_real")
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

// A weightRow is one step of a stat, or one trait.
type weightRow struct {
	analysis.Weight
	subject string // the stat, or the trait with its group
	short   string // the same, without a group
	name    string // in a sentence: "attack +1"
	lead    []doc.Cell
}

func statRows(d *doc.Document, r *analysis.WeightsResult) (rows []weightRow) {
	csv := weightsCSV(d, r, "stats", []string{"unit", "stat", "step"}, weightColumns())
	for _, stat := range r.Stats {
		for i, w := range []*analysis.Weight{stat.Weight, stat.Down} {
			if step, text := []float64{stat.Step, -stat.Step}[i], []string{"+", "-"}[i]+stepText(stat); w != nil {
				lead := []doc.Cell{doc.Text(stat.Stat), doc.Worded(text, step)}
				rows = append(rows, weightRow{*w, stat.Stat, stat.Stat, stat.Stat + " " + text, lead})
				csv.Row(r.Unit, stat.Stat, step, weightFields(*w), measureWeights(r, *w))
			}
		}
	}
	return rows
}

// againstOthers reports whether some trait could not be weighed against having none.
func againstOthers(r *analysis.WeightsResult) bool {
	return slices.ContainsFunc(r.Traits, func(t analysis.TraitWeight) bool { return t.Against != "none" })
}

func traitRows(d *doc.Document, r *analysis.WeightsResult) (rows []weightRow) {
	csv := weightsCSV(d, r, "traits", []string{"unit", "group", "trait"}, weightColumns(), []string{"against"})
	for _, t := range r.Traits {
		against := only(againstOthers(r), t.Against)
		lead := []doc.Cell{doc.Text(t.Group), doc.Text(t.Trait), doc.Text(against)}
		name := joined(" against ", t.Trait, against)
		rows = append(rows, weightRow{t.Weight, t.Group + ": " + name, t.Trait, name, lead})
		csv.Row(r.Unit, t.Group, t.Trait, weightFields(t.Weight), t.Against, measureWeights(r, t.Weight))
	}
	return rows
}

// largestWeights gives a few of the largest with their margins, and so claims no order among them.
func largestWeights(r *analysis.WeightsResult, rows []weightRow, kind string) string {
	const most = 3
	f := figureOf(r.Figures, r.Figure)
	_, largest := leading(r, rows, most)
	var named []string
	for _, w := range largest {
		named = append(named, fmt.Sprintf("%s (%s)", w.name, f.changeCell(w.Of(r.Figure)).Long()))
	}
	unit := cmp.Or(only(f.IsShare(), "points"), f.Unit)
	switch {
	case len(rows) == 0:
		return ""
	case named == nil:
		return fmt.Sprintf("None of the %s of %s clearly moves %s.", kind, r.Unit, f.brief())
	}
	return fmt.Sprintf("The %s of %s that matter include %s%s.", kind, r.Unit, doc.And(named),
		", in "+only(unit != "", unit+" of ")+strings.TrimPrefix(f.brief(), "the "))
}

// mostWeights is how many stats, and how many traits, get rows of their own.
const mostWeights = 8

// leading returns the stats or traits that matter, those with the largest real effects, and that row of each.
func leading(r *analysis.WeightsResult, rows []weightRow, most int) (subjects []string, largest []weightRow) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(w weightRow) bool { return !w.Real.Of(r.Figure) })
	sortDown(rows, func(w weightRow) float64 { return math.Abs(w.Of(r.Figure).Value) })
	for _, w := range rows {
		if len(subjects) < most && !slices.Contains(subjects, w.subject) {
			subjects, largest = append(subjects, w.subject), append(largest, w)
		}
	}
	return subjects, largest
}

// addWeightTable lists the rows that matter, and folds the others into a line for each reason.
func addWeightTable(d *doc.Document, r *analysis.WeightsResult, rows []weightRow, first ...string) {
	figures := weightFigures(r)
	shown, _ := leading(r, rows, mostWeights)
	all := &doc.Table{Columns: append(first, figures[0].label(), "In hp", figures[1].label(), "")}
	top := &doc.Table{Columns: all.Columns}
	var smaller, unsure, idle []weightRow
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b weightRow) int { // those that are not shown come last
		return cmp.Compare(uint(slices.Index(shown, a.subject)), uint(slices.Index(shown, b.subject)))
	})
	for _, w := range rows {
		all.Row(slices.Concat(w.lead, weightCells(r, w.Weight))...)
		either := func(test func(weightRow) bool) bool {
			return slices.ContainsFunc(rows, func(o weightRow) bool { return o.subject == w.subject && test(o) })
		}
		switch {
		case slices.Contains(shown, w.subject):
			top.Row(all.Rows[len(all.Rows)-1]...)
		case either(func(w weightRow) bool { return w.Real.Of(r.Figure) }):
			smaller = append(smaller, w)
		case either(func(w weightRow) bool { return w.Unsure.Of(r.Figure) || math.IsNaN(w.Of(r.Figure).Value) }):
			unsure = append(unsure, w)
		default:
			idle = append(idle, w)
		}
	}
	d.Add(top)
	noEffect := "No clear effect on "
	if !slices.ContainsFunc(idle, func(w weightRow) bool { return !w.Exact }) {
		noEffect = "No effect on "
	}
	foldWeights(d, figures[0], "Smaller, but real", smaller)
	foldWeights(d, figures[0], "Unsure", unsure)
	foldWeights(d, figures[0], noEffect+figures[0].brief(), idle)
	if len(top.Rows) < len(all.Rows) {
		d.Fold("All "+doc.Plural(len(all.Rows), "row"), all)
	}
}

// foldWeights names some stats or traits in a line, with the most that their intervals allow.
func foldWeights(d *doc.Document, f figure, lead string, rows []weightRow) {
	var subjects []string
	var reach float64
	for _, w := range rows {
		subjects = append(subjects, w.short)
		reach = max(reach, -w.Of(f.Name).Low, w.Of(f.Name).High)
	}
	if reach > 1e-9 && !math.IsInf(reach, 0) { // rounded up, to two digits
		step := math.Pow10(int(math.Floor(digits.Stable(math.Log10(reach)))) - 1)
		reach = math.Ceil(digits.Stable(reach/step)) * step
		if f.IsShare() {
			lead += fmt.Sprintf(" (within %s points)", doc.Number(100*reach))
		} else {
			lead += fmt.Sprintf(" (within %s)", joined(" ", doc.Number(reach).String(), f.Unit))
		}
	}
	if subjects != nil {
		d.Note("%s: %s.", lead, doc.Some(slices.Compact(subjects), 12))
	}
}

// chartedWeights says which stats or traits a chart draws, and adds to its subtitle how many it leaves out.
// Where none matters it draws the first few, to show how little they do.
func chartedWeights(r *analysis.WeightsResult, rows []weightRow, basis string) (subjects []string, subtitle string) {
	const most = 20
	var all []string
	for _, w := range rows {
		all = append(all, w.subject)
	}
	all = slices.Compact(all)
	subjects, _ = leading(r, rows, most)
	if subjects == nil {
		subjects = all[:min(len(all), mostWeights)]
	}
	rest := len(all) - len(subjects)
	return subjects, basis + only(rest > 0, fmt.Sprintf(". Not drawn: %d more, with little or no clear effect", rest))
}

func addStatWeights(d *doc.Document, r *analysis.WeightsResult, rows []weightRow, basis string) {
	if len(rows) == 0 {
		return
	}
	d.Heading("One step of each stat of %s", r.Unit)
	charted, subtitle := chartedWeights(r, rows, basis)
	tornado := chart.Tornado{
		Title: "What one step of each stat of " + r.Unit + " is worth", Subtitle: subtitle,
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
		if slices.Contains(charted, stat.Stat) {
			tornado.Rows = append(tornado.Rows, swing)
		}
	}
	d.Chart("tornado", tornado)
	addWeightTable(d, r, rows, "Stat", "Step")
}

func addTraitWeights(d *doc.Document, r *analysis.WeightsResult, rows []weightRow, basis string) {
	if len(rows) == 0 {
		return
	}
	title := "against none of its group"
	if againstOthers(r) {
		title = "against another of its group"
	}
	d.Heading("Each trait of %s, %s", r.Unit, title)
	charted, subtitle := chartedWeights(r, rows, basis)
	bars := chart.Bars{Title: "What each trait of " + r.Unit + " is worth, " + title, Subtitle: subtitle}
	bars.Axis = changeAxis(r.Figures, r.Criterion)
	for _, w := range rows {
		if slices.Contains(charted, w.subject) {
			bars.Bars = append(bars.Bars, chart.Bar{Name: w.subject, Value: w.Of(r.Figure)})
		}
	}
	d.Chart("traits", bars)
	addWeightTable(d, r, rows, "Group", "Trait", "Against")
}
