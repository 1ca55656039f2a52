package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// measuresOf describes a game's own figures.
func measuresOf(list sim.Figures) (figures []figure) {
	for _, m := range list.Measures {
		figures = append(figures, figure{m.Definition()})
	}
	return figures
}

// addMeasures shows a run's measures: a rate for a condition, and for a number its mean and its distribution.
func addMeasures(d *doc.Document, r *analysis.RunResult, cut textCut) {
	if len(r.Figures.Measures) == 0 {
		return
	}
	csv := d.CSV("measures", []string{"measure", "label", "unit", "fights", "exact"}, doc.Estimates("value"),
		[]string{"min", "p10", "p50", "p90", "max"}, doc.Estimates("counted"), []string{"few"})
	bars := d.CSV("histograms", []string{"measure", "from", "to", "fights", "exact"}, doc.Estimates("share"))
	table := &doc.Table{Columns: []string{"Measure", "Mean", "Min", "10%", "Median", "90%", "Max"}}
	sketched := &doc.Table{Columns: append(slices.Clone(table.Columns), "")}
	var counted, means []string
	for _, f := range measuresOf(r.Figures) {
		m, found := r.Measures[f.Name]
		if !found {
			continue
		}
		csv.Row(f.Name, f.Label, f.Unit, m.Fights, r.Exact, m.Estimate, m.Min, m.P10, m.P50, m.P90, m.Max, m.Counted,
			m.Few)
		row := []doc.Cell{doc.Text(f.label()), f.cell(m.Estimate)}
		means = append(means, f.Label+" "+f.value(m.Estimate))
		histogram := r.MeasureHistograms[f.Name]
		if histogram != nil {
			row = append(row, brief(m.Min), brief(m.P10), brief(m.P50), brief(m.P90), brief(m.Max))
		}
		table.Row(row...)
		sketched.Row(slices.Concat(row, []doc.Cell{doc.Text(sketch(histogram))})...)
		for _, bar := range histogram {
			bars.Row(f.Name, bar.From, bar.To, m.Fights, r.Exact, bar.Share)
		}
		if f.Conditional && !math.IsNaN(m.Value) && m.Counted.Value < 1 {
			counted = append(counted, f.Label+" is over "+countedText(r.Result, m)+".")
		}
	}
	if !sketched.Fits() {
		sketched = table
	}
	var text doc.Block = sketched
	if cut >= spreadsCut {
		text = doc.Paragraph("Measures: " + joined("; ", means...) + ".")
	}
	d.Add(doc.TextOnly{text}, doc.PageOnly{table})
	if counted != nil {
		d.Note("%s", joined(" ", counted...))
	}
	for _, f := range measuresOf(r.Figures) {
		if bars := r.MeasureHistograms[f.Name]; bars != nil {
			d.Chart(f.file()+"-histogram", histogramOf(f, r.Result, bars))
		}
	}
}

// brief prints one value of a measure to about three digits, or whole.
func brief(x float64) doc.Cell {
	switch size := math.Abs(x); {
	case size >= 100:
		return doc.Worded(digits.Fixed(x, 0), x)
	case size >= 10:
		return doc.Worded(digits.Trimmed(digits.Fixed(x, 1)), x)
	}
	return doc.Worded(doc.Number(x).String(), x)
}

func countedText(r analysis.Result, m analysis.Measured) string {
	if r.Exact {
		return "the " + doc.Rate(m.Counted).String() + " of fights that count"
	}
	return "the " + doc.Plural(m.Fights, "fight") + " that counted"
}

// sketch draws a histogram in a few characters.
func sketch(bars []analysis.ValueRate) string {
	const width = 13
	bars = slices.DeleteFunc(slices.Clone(bars), func(bar analysis.ValueRate) bool { return bar.Tail })
	if len(bars) < 2 {
		return ""
	}
	var shares []float64
	for some := range slices.Chunk(bars, (len(bars)+width-1)/width) {
		var sum float64
		for _, bar := range some {
			sum += bar.Share.Value
		}
		shares = append(shares, sum)
	}
	var text strings.Builder
	for _, share := range shares {
		text.WriteRune([]rune("·▁▂▃▄▅▆▇█")[int(math.Ceil(digits.Stable(share/slices.Max(shares)*8)))])
	}
	return text.String()
}

func histogramOf(f figure, r analysis.Result, bars []analysis.ValueRate) chart.Histogram {
	m := r.Measures[f.Name]
	h := chart.Histogram{Title: f.Label, Subtitle: basisOf(r).fights(), XLabel: f.label(), YLabel: "Share of fights"}
	if m.Counted.Value < 1 {
		h.Subtitle, h.YLabel = h.Subtitle+"; over "+countedText(r, m), "Share of those fights"
	}
	// An axis has no ticks for what is tiny.
	scale, size := 1.0, max(math.Abs(m.Min), math.Abs(m.Max))
	if size > 0 && size < 1e-6 {
		var exponent int
		for size*math.Pow10(exponent) < 1 {
			exponent += 3
		}
		scale, h.XLabel = math.Pow10(exponent), fmt.Sprintf("%s, in units of 1e-%d", h.XLabel, exponent)
	}
	h.Marks = []chart.Mark{{X: scale * m.Value, Label: "mean " + f.value(m.Estimate)}}
	var tails []string
	for _, bar := range bars {
		if bar.Tail {
			tails = append(tails,
				fmt.Sprintf("%s from %s to %s", doc.Percent(bar.Share.Value), brief(bar.From), brief(bar.To)))
			continue
		}
		bar.From, bar.To = scale*bar.From, scale*bar.To
		h.Bars = append(h.Bars, bar)
	}
	if tails != nil {
		h.Note = "Off the chart: " + doc.And(tails) + "."
	}
	return h
}

// noteFew says which of some figures have no value in some results, or rest on too few fights.
func noteFew(d *doc.Document, figures []figure, results ...*analysis.Result) {
	var none, few []string
	where := func(n int) string {
		return only(len(results) != 1, fmt.Sprintf("in %s of %s", doc.Count(n), doc.Plural(len(results), "result")))
	}
	for _, f := range figures {
		var empty int
		var counts []int64
		for _, r := range results {
			switch m, found := r.Measures[f.Name]; {
			case !found || r.Fights == 0 && !r.Exact:
			case math.IsNaN(m.Value):
				empty++
			case m.Few:
				counts = append(counts, m.Fights)
			}
		}
		if empty > 0 {
			none = append(none, joined(" ", f.Label, where(empty)))
		}
		if counts != nil {
			count := doc.Count(slices.Min(counts)).String()
			if slices.Min(counts) < slices.Max(counts) {
				count += " to " + doc.Count(slices.Max(counts)).String()
			}
			few = append(few, f.Label+" ("+joined(", ", count, where(len(counts)))+")")
		}
	}
	if none != nil {
		d.Caution("No fight counted, so there is no value, for " + doc.And(none) + ".")
	}
	if few != nil {
		d.Caution("Too few fights counted to trust the interval of " + doc.And(few) + ".")
	}
}

// fitting is a table for a terminal, with as many of its columns from first up to last as there is room for.
func fitting(table *doc.Table, first, last int) *doc.Table {
	narrow := table
	for keep := last - 1; keep >= first && !narrow.Fits(); keep-- {
		narrow = &doc.Table{Columns: slices.Delete(slices.Clone(table.Columns), keep, last)}
		for _, row := range table.Rows {
			narrow.Row(slices.Concat(row[:keep], row[last:])...)
		}
	}
	return narrow
}

// withOthers adds to some figures the game's measures that are not among them.
func withOthers(list sim.Figures, figures []figure) []figure {
	for _, m := range measuresOf(list) {
		if !slices.ContainsFunc(figures, func(f figure) bool { return f.Name == m.Name }) {
			figures = append(figures, m)
		}
	}
	return figures
}

// withMeasures adds the game's measures after all other columns of a CSV file. measureFields fills them.
func withMeasures(list sim.Figures, csv *doc.CSV) *doc.CSV {
	return withOwnColumns(list, csv, "", "_low", "_high", "_fights", "_min", "_p10", "_p50", "_p90", "_max")
}

// withOwnColumns adds columns for each measure. Those that would repeat a title begin with "measure_".
func withOwnColumns(list sim.Figures, csv *doc.CSV, endings ...string) *doc.CSV {
	for _, m := range list.Measures {
		name := string(m.Name)
		for slices.ContainsFunc(endings, func(end string) bool { return slices.Contains(csv.Columns, name+end) }) {
			name = "measure_" + name
		}
		for _, ending := range endings {
			csv.Columns = append(csv.Columns, name+ending)
		}
	}
	return csv
}

func measureFields(list sim.Figures, r analysis.Result) (fields []any) {
	for _, of := range list.Measures {
		if m, found := r.Measures[of.Name]; found {
			fields = append(fields, m.Estimate, m.Fights, m.Min, m.P10, m.P50, m.P90, m.Max)
		} else {
			fields = append(fields, r.Of(of.Name), 0, nil, nil, nil, nil, nil)
		}
	}
	return fields
}
