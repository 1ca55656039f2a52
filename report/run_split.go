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
)

// A split is the cells of a run, one for each combination of its axes.
type split struct {
	figures sim.Figures
	axes    []analysis.Axis
	cells   []analysis.Cell
	analysis.Ranking
}

func (s split) paths() (paths []string) {
	for _, axis := range s.axes {
		paths = append(paths, axis.Path)
	}
	return paths
}

func (s split) values(cell analysis.Cell) (values []string) {
	for _, axis := range s.axes {
		values = append(values, cell.Values[axis.Path])
	}
	return values
}

func (s split) name(cell int) string { return joined(" / ", s.values(s.cells[cell])...) }

func (s split) title(f figure) string { return f.title() + " by " + doc.And(s.paths()) }

func (s split) results() (results []analysis.Result) {
	for _, cell := range s.cells {
		results = append(results, cell.Result)
	}
	return results
}

// addCSV writes a row for each cell.
func (s split) addCSV(d *doc.Document, name string) {
	csv := d.CSV(name, withMeasures(s.figures, append(resultColumns(s.paths()...), "ruled_out"))...)
	for _, cell := range s.cells {
		csv.Row(s.values(cell), resultFields(cell.Result), cell.RuledOut, measureFields(s.figures, cell.Result))
	}
}

// add shows the cells: a list for one path, and a grid for two.
func (s split) add(d *doc.Document) {
	s.addCSV(d, "by")
	judged := figureOf(s.figures, s.Figure)
	all, narrow := s.list()
	if len(s.axes) == 1 {
		d.Add(doc.TextOnly{narrow}, doc.PageOnly{all})
	} else {
		s.addGrid(d, judged, "heat-map", false)
		d.Add(doc.PageOnly{doc.Folded{Summary: "Every combination", Blocks: []doc.Block{all}}})
	}
	d.Note("%s.", fightsOf(s.results()...))
	s.noteRuledOut(d)
	noteFew(d, measuresOf(s.figures), s.results()...)
	if sentences := joined(" ", stuckText(s.Criterion), s.extremes()); sentences != "" {
		d.Say("%s", sentences)
	}
	const mostBars = 60 // past this only the heat map can be read
	if len(s.axes) == 1 || len(s.cells) <= mostBars {
		for _, f := range figuresOf(s.figures, s.Figure, sim.FigureWin) {
			d.Chart(f.file(), s.bars(f))
		}
	}
}

// list returns the cells with every measure, and with as many as a terminal has room for.
func (s split) list() (all, narrow *doc.Table) {
	always := figuresOf(s.figures, sim.FigureWin, sim.FigureRounds, sim.FigureHPLeft, s.Figure)[1:]
	figures := withOthers(s.figures, always)
	list := &doc.Table{Columns: append(s.paths(), "Win", "Odds")}
	for _, f := range figures {
		list.Columns = append(list.Columns, f.label())
	}
	for _, cell := range s.cells {
		var row []doc.Cell
		for _, value := range s.values(cell) {
			row = append(row, doc.Text(value))
		}
		row = append(row, doc.Rate(winRate.of(cell.Result)), oddsOf(cell.Result))
		for _, f := range figures {
			row = append(row, f.cell(f.of(cell.Result)))
		}
		if cell.RuledOut {
			row = append(row, doc.Text("ruled out"))
		}
		list.Row(row...)
	}
	return list, fitting(list, len(list.Columns)-len(figures)+len(always), len(list.Columns))
}

func (s split) bars(f figure) chart.Bars {
	bars := chart.Bars{Title: s.title(f), Names: joined(" / ", s.paths()...), Axis: f.axis()}
	bars.Subtitle = chartBasis("lines", s.results()...)
	for i, cell := range s.cells {
		bar := chart.Bar{Name: s.name(i), Value: f.of(cell.Result)}
		if cell.RuledOut {
			bar.Name += " (ruled out)"
		}
		bars.Bars = append(bars.Bars, bar)
	}
	return bars
}

// addGrid shows a figure over two axes, as a table and as a heat map.
func (s split) addGrid(d *doc.Document, f figure, file string, evenLine bool) {
	rows, columns := s.axes[0], s.axes[1]
	table := &doc.Table{Columns: append([]string{""}, columns.Values...)}
	heat := chart.HeatMap{
		Title: s.title(f), Subtitle: fightsOf(s.results()...), Scale: f.axis(), EvenLine: evenLine,
		RowLabel: rows.Path, Rows: rows.Values, ColumnLabel: columns.Path, Columns: columns.Values,
	}
	if slices.ContainsFunc(s.cells, func(c analysis.Cell) bool { return c.RuledOut }) {
		heat.Subtitle += "; builds in brackets are ruled out"
	}
	for i, name := range rows.Values {
		row, texts := []doc.Cell{doc.Text(name)}, make([]string, len(columns.Values))
		var estimates []analysis.Estimate
		for j, cell := range s.cells[i*len(texts):][:len(texts)] {
			e := f.of(cell.Result)
			row, estimates = append(row, f.cell(e)), append(estimates, e)
			if cell.RuledOut {
				texts[j] = "(" + f.cell(e).String() + ")"
				row[j+1] = doc.Worded("("+f.cell(e).Long()+")", e.Value)
			}
		}
		table.Row(row...)
		heat.Cells, heat.Texts = append(heat.Cells, estimates), append(heat.Texts, texts)
	}
	if len(rows.Values) <= mostGridRows && table.Fits() {
		d.Add(table)
	} else {
		d.Add(gridOf(heat, f.cell))
	}
	d.Chart(file, heat)
}

func (s split) noteRuledOut(d *doc.Document) {
	var names []string
	for i, cell := range s.cells {
		if cell.RuledOut {
			names = append(names, s.name(i))
		}
	}
	if names != nil {
		d.Note("Ruled out, as one option chooses or requires another, and so in brackets and not judged: %s.",
			someOf(names, 4))
	}
}

// extremes names the best and the worst, with those that the fights cannot tell from them.
func (s split) extremes() string {
	f := figureOf(s.figures, s.Figure)
	counted := slices.DeleteFunc(slices.Clone(s.cells), func(c analysis.Cell) bool {
		return c.RuledOut || math.IsNaN(f.of(c.Result).Value)
	})
	exact := !slices.ContainsFunc(counted, func(c analysis.Cell) bool { return !c.Exact })
	switch {
	case len(counted) < 2:
		return ""
	case s.Highest == nil && exact:
		return fmt.Sprintf("%s is the same for each.", capitalized(f.brief()))
	case s.Highest == nil:
		return fmt.Sprintf("These fights show no clear difference in %s.", f.brief())
	}
	named := func(cells []int) string {
		value := strings.NewReplacer(" (", ", ", ")", "").Replace(f.value(f.of(s.cells[cells[0]].Result)))
		text := fmt.Sprintf("%s (%s)", s.name(cells[0]), value)
		rivals := doc.Plural(len(cells)-1, "other")
		if len(cells) == 2 {
			rivals = s.name(cells[1])
		}
		switch {
		case len(cells) == 1:
			return text
		case exact:
			return text + ", level with " + rivals
		}
		return text + ", which these fights cannot tell from " + rivals
	}
	switch {
	case s.Favours > 0:
		return fmt.Sprintf("Best for the players: %s. Worst: %s.", named(s.Highest), named(s.Lowest))
	case s.Favours < 0:
		return fmt.Sprintf("Best for the players: %s. Worst: %s.", named(s.Lowest), named(s.Highest))
	}
	return fmt.Sprintf("Highest: %s. Lowest: %s.", named(s.Highest), named(s.Lowest))
}
