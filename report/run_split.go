package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

var winAxis = chart.Axis{Label: "Players' win rate", Unit: chart.Rate}

// addSplit shows a run's cells: a list for one path, and a grid for two.
func addSplit(d *doc.Document, r *analysis.RunResult) {
	var paths []string
	for _, axis := range r.Axes {
		paths = append(paths, axis.Path)
	}
	title := "Win rate by " + doc.And(paths)
	list := &doc.Table{Columns: slices.Concat(paths, []string{"Win", "Odds", "Rounds", "Hp left"})}
	csv := d.CSV("by", resultColumns(paths...)...)
	bars := chart.Bars{Title: title, Names: joined(" / ", paths...), Axis: winAxis}
	var results []analysis.Result
	for _, cell := range r.By {
		var values []string
		var row []doc.Cell
		for _, path := range paths {
			values, row = append(values, cell.Values[path]), append(row, doc.Text(cell.Values[path]))
		}
		csv.Row(values, resultFields(cell.Result))
		win := measured(cell.Result, cell.Outcomes.Win.Estimate)
		list.Row(append(row, doc.Rate(win), oddsOf(cell.Result),
			doc.Mean(measured(cell.Result, cell.Rounds.Estimate)), doc.Rate(measured(cell.Result, cell.Players.HPLeft)))...)
		bars.Bars = append(bars.Bars, chart.Bar{Name: joined(" / ", values...), Value: win})
		results = append(results, cell.Result)
	}
	bars.Subtitle = chartBasis("lines", results...)

	d.Heading("%s", title)
	if len(r.Axes) == 1 {
		d.Add(list)
	} else {
		addGrid(d, r, title, bars.Bars, results)
		d.Add(doc.PageOnly{doc.Folded{Summary: "Every combination", Blocks: []doc.Block{list}}})
	}
	d.Note("%s.", fightsOf(results...))
	if sentence := spread(bars.Bars); sentence != "" {
		d.Say("%s", sentence)
	}
	const mostBars = 60 // past this only the heat map can be read
	if len(r.Axes) == 1 || len(bars.Bars) <= mostBars {
		d.Chart("win-rate", bars)
	}
}

func addGrid(d *doc.Document, r *analysis.RunResult, title string, wins []chart.Bar, results []analysis.Result) {
	rows, columns := r.Axes[0], r.Axes[1]
	table := &doc.Table{Columns: append([]string{""}, columns.Values...)}
	heat := chart.HeatMap{
		Title: title, Subtitle: fightsOf(results...), Scale: winAxis,
		RowLabel: rows.Path, Rows: rows.Values, ColumnLabel: columns.Path, Columns: columns.Values,
	}
	for i, name := range rows.Values {
		row := []doc.Cell{doc.Text(name)}
		var cells []analysis.Estimate
		for _, win := range wins[i*len(columns.Values):][:len(columns.Values)] {
			row, cells = append(row, doc.Rate(win.Value)), append(cells, win.Value)
		}
		table.Row(row...)
		heat.Cells = append(heat.Cells, cells)
	}
	if len(rows.Values) <= mostGridRows && table.Fits() {
		d.Add(table)
	} else {
		d.Add(gridOf(heat, doc.Rate))
	}
	d.Chart("heat-map", heat)
}

// spread names the best and the worst, unless chance alone may have made them so.
func spread(wins []chart.Bar) string {
	wins = slices.DeleteFunc(slices.Clone(wins), func(b chart.Bar) bool { return math.IsNaN(b.Value.Value) })
	if len(wins) < 2 {
		return ""
	}
	byValue := func(a, b chart.Bar) int { return cmp.Compare(a.Value.Value, b.Value.Value) }
	best, worst := slices.MaxFunc(wins, byValue), slices.MinFunc(wins, byValue)
	if best.Value.Low <= worst.Value.High+1e-9 {
		return "None is clearly better than another."
	}
	named := func(end chart.Bar) string {
		var rivals []string
		for _, b := range wins {
			if b != end && b.Value.Low <= end.Value.High+1e-9 && b.Value.High >= end.Value.Low-1e-9 {
				rivals = append(rivals, b.Name)
			}
		}
		if len(rivals) > 1 {
			rivals[0] = doc.Plural(len(rivals), "other")
		}
		if len(rivals) > 0 {
			return fmt.Sprintf("%s (%s), about level with %s", end.Name, doc.Rate(end.Value), rivals[0])
		}
		return fmt.Sprintf("%s (%s)", end.Name, doc.Rate(end.Value))
	}
	return fmt.Sprintf("Best for the players: %s. Worst: %s.", named(best), named(worst))
}
