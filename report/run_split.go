package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// axes are the paths that a study varied.
type axes []analysis.SweepAxis

// plainAxes are axes whose values are taken as names, even where they are numbers.
func plainAxes(list ...analysis.Axis) (all axes) {
	for _, axis := range list {
		all = append(all, analysis.SweepAxis{Axis: axis})
	}
	return all
}

func (a axes) paths() (paths []string) {
	for _, axis := range a {
		paths = append(paths, axis.Path)
	}
	return paths
}

// labelOf is what titles call an axis.
func labelOf(axis analysis.Axis) string { return cmp.Or(axis.Label, axis.Path) }

func (a axes) labels() (labels []string) {
	for _, axis := range a {
		labels = append(labels, labelOf(axis.Axis))
	}
	return labels
}

// values puts a cell's, which go by path, in the order of the axes.
func (a axes) values(byPath map[string]string) (values []string) {
	for _, axis := range a {
		values = append(values, byPath[axis.Path])
	}
	return values
}

// A split is the cells of a run or a sweep, one for each combination of its axes.
type split struct {
	figures sim.Figures
	axes
	cells []analysis.Cell
	analysis.Ranking
	goals []analysis.SweepGoal
	basis basis
}

func newSplit(list sim.Figures, a axes, cells []analysis.Cell, r analysis.Ranking, goals []analysis.SweepGoal) split {
	s := split{figures: list, axes: a, cells: cells, Ranking: r, goals: goals}
	for i := range cells {
		s.basis.add(cells[i].Fights, cells[i].Exact)
	}
	return s
}

// ordered reports whether the order of an axis's values means something.
func (s split) ordered(axis int) bool {
	return chart.Numeric(s.axes[axis].Values) || s.axes[axis].Label == "encounter"
}

// unnamed matches a value that says nothing without its axis: a number, a roll, a switch.
var unnamed = regexp.MustCompile(`(?i)^(\PL|d\d|(true|false|yes|no|none|any)$)`)

// setting words a value of an axis: "range 20", or "axe".
func (s split) setting(axis int, value string) string {
	if unnamed.MatchString(value) {
		return labelOf(s.axes[axis].Axis) + " " + value
	}
	return value
}

func (s split) goalsOn(f figure) []analysis.SweepGoal {
	return slices.DeleteFunc(slices.Clone(s.goals), func(g analysis.SweepGoal) bool { return g.Figure != f.Name })
}

func (s split) name(cell int) string { return joined(" / ", s.values(s.cells[cell].Values)...) }

func (s split) title(f figure) string { return f.title() + " by " + doc.And(s.labels()) }

func (s split) results() []*analysis.Result {
	results := make([]*analysis.Result, len(s.cells))
	for i := range s.cells {
		results[i] = &s.cells[i].Result
	}
	return results
}

// pathColumns are the CSV columns of some paths. One that would repeat the title of another begins with "path_".
func pathColumns(paths, others []string) (columns []string) {
	for _, path := range paths {
		columns = append(columns, only(slices.Contains(others, path), "path_")+path)
	}
	return columns
}

// addCSV writes a row for each cell.
func (s split) addCSV(d *doc.Document, name string) {
	columns := append(resultColumns(), "ruled_out")
	csv := withMeasures(s.figures, d.CSV(name, pathColumns(s.paths(), columns), columns))
	for _, cell := range s.cells {
		csv.Row(s.values(cell.Values), resultFields(cell.Result), cell.RuledOut, measureFields(s.figures, cell.Result))
	}
}

// add shows the best and the worst, and then the cells: a list for one path, and a grid for more.
func (s split) add(d *doc.Document) {
	s.addCSV(d, "by")
	if sentences := joined(" ", stuckText(s.Criterion), s.extremes()); sentences != "" {
		d.Say("%s", sentences)
	}
	judged := figureOf(s.figures, s.Figure)
	d.Add(doc.TextOnly{doc.Heading{Text: s.heading(judged)}})
	all, narrow := s.list()
	var others []doc.Block
	for _, f := range figuresOf(s.figures, s.Figure, sim.FigureWin) {
		others = append(others, doc.Figure{Name: f.file(), Chart: s.bars(f)})
	}
	if len(s.axes) == 1 {
		d.Add(others[0], doc.TextOnly{s.shortened(narrow)})
		d.Fold("The figures, with their margins", append(others[1:], all)...)
	} else {
		l := s.layOut(judged)
		d.Chart("heat-map", l.heat(judged))
		l.addTable(d, judged)
		d.Fold("Every combination", append(others, all)...)
	}
	d.Add(doc.TextOnly{doc.Note(s.basis.fights() + ".")})
	s.noteRuledOut(d)
	noteFew(d, measuresOf(s.figures), s.results()...)
}

// heading stands over the table of a terminal.
func (s split) heading(f figure) string {
	if len(s.axes) == 1 {
		return s.title(f)
	}
	l, labels := s.layOut(f), s.labels()
	down, across := labels[l.down], labels[l.across]
	if len(labels) == 3 {
		down, across = down+" / "+across, labels[2]
	}
	return fmt.Sprintf("%s by %s (down) and %s (across)", f.title(), down, across)
}

// shortened sorts a table that has a row for each of many names, and keeps both ends for a terminal.
func (s split) shortened(table *doc.Table) *doc.Table {
	const most = 12
	if len(s.cells) <= most || s.ordered(0) {
		return table
	}
	f, order := figureOf(s.figures, s.Figure), evenly(len(s.cells), len(s.cells))
	sortDown(order, func(i int) float64 { return f.of(s.cells[i].Result).Value })
	sorted := &doc.Table{Columns: table.Columns, TextRows: 2 * most, BothEnds: true}
	for _, i := range order {
		sorted.Row(table.Rows[i]...)
	}
	return sorted
}

// list returns the cells with every measure, and with as many as a terminal has room for.
func (s split) list() (all, narrow *doc.Table) {
	always := figuresOf(s.figures, sim.FigureWin, sim.FigureRounds, sim.FigureHPLeft, s.Figure)[1:]
	figures := withOthers(s.figures, always)
	list := &doc.Table{Columns: slices.Concat(s.labels(), []string{"Win", "Odds"}, labelsOf(figures))}
	for _, cell := range s.cells {
		var remarks []string
		if cell.RuledOut {
			remarks = []string{"ruled out"}
		}
		r := cell.Result
		list.Row(slices.Concat(doc.Texts(s.values(cell.Values)), []doc.Cell{doc.Rate(winRate.of(r)), oddsOf(r)},
			cellsOf(figures, r), doc.Texts(remarks))...)
	}
	return list, fitting(list, len(list.Columns)-len(figures)+len(always), len(list.Columns))
}

func (s split) bars(f figure) chart.Bars {
	bars := chart.Bars{Title: s.title(f), Names: joined(" / ", s.labels()...), Axis: f.axis()}
	bars.Subtitle, bars.Sort = s.basis.caption("lines"), !s.ordered(0)
	for i, cell := range s.cells {
		name := s.name(i) + only(cell.RuledOut, " (ruled out)")
		bars.Bars = append(bars.Bars, chart.Bar{Name: name, Value: f.of(cell.Result)})
	}
	for _, goal := range s.goalsOn(f) {
		for _, cell := range goal.Points {
			bars.Bars[cell].Goals = append(bars.Bars[cell].Goals, goal.Bounds)
		}
	}
	return bars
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
			doc.Some(names, 4))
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
