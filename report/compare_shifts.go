package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// A shift is a figure before and after a change, at one place.
type shift struct {
	at                    []string // a value of each axis
	before, after, change analysis.Estimate
	verdict               string
}

// shifts are those of one figure over some axes, which they need not fill. The largest is first.
type shifts struct {
	figure figure
	cell   func(analysis.Estimate) doc.Cell
	axes   []analysis.SweepAxis
	rows   []shift

	title string
	basis basis
	scale chart.Axis
}

// mostMovers is how many of the largest changes a terminal shows.
const mostMovers = 10

// table lists the largest first, unless all fit the screen in the order of a range.
func (s shifts) table() *doc.Table {
	t, rows := &doc.Table{TextRows: mostMovers}, s.rows
	if s.along() >= 0 && len(rows) <= 2*mostMovers {
		t.TextRows, rows = 0, s.inOrder()
	}
	for _, axis := range s.axes {
		t.Columns = append(t.Columns, capitalized(axis.Label))
	}
	t.Columns = append(t.Columns, s.figure.label()+" before", "After", "Change", "")
	for _, row := range rows {
		var cells []doc.Cell
		for i, value := range row.at {
			if s.axes[i].Numbers != nil {
				cells = append(cells, doc.Worded(value, placeOn(s.axes[i], value)))
			} else {
				cells = append(cells, doc.Text(value))
			}
		}
		t.Row(slices.Concat(cells, []doc.Cell{s.cell(row.before), s.cell(row.after), s.figure.changeCell(row.change),
			doc.Text(row.verdict)})...)
	}
	return t
}

// inOrder returns the rows as the axes list their values.
func (s shifts) inOrder() []shift {
	places := make([]map[string]int, len(s.axes))
	for i, axis := range s.axes {
		places[i] = map[string]int{}
		for j, value := range axis.Values {
			places[i][value] = j
		}
	}
	return slices.SortedStableFunc(slices.Values(s.rows), func(a, b shift) int {
		for i := range places {
			if by := places[i][a.at[i]] - places[i][b.at[i]]; by != 0 {
				return by
			}
		}
		return 0
	})
}

// along is the axis of numbers with the most values, or -1.
func (s shifts) along() int {
	best := -1
	for i, axis := range s.axes {
		if len(axis.Numbers) > 1 && (best < 0 || len(axis.Numbers) > len(s.axes[best].Numbers)) {
			best = i
		}
	}
	return best
}

// valuesAt lists those that the rows have along an axis, in its order.
func (s shifts) valuesAt(axis int) []string {
	has := map[string]bool{}
	for _, row := range s.rows {
		has[row.at[axis]] = true
	}
	return slices.DeleteFunc(slices.Clone(s.axes[axis].Values), func(value string) bool { return !has[value] })
}

// name words where a row is along some axes. A number alone would not say what it counts.
func (s shifts) name(row shift, axes ...int) string {
	var parts []string
	for _, i := range axes {
		if s.axes[i].Numbers != nil {
			parts = append(parts, s.axes[i].Label+" "+row.at[i])
		} else {
			parts = append(parts, row.at[i])
		}
	}
	return strings.Join(parts, " / ")
}

// chart is curves along a range, heat maps where names fill a grid, and else bars.
func (s shifts) chart() chart.Chart {
	along, grid := s.along(), 1
	var free, all []int // the other axes that have several values
	for i := range s.axes {
		all = append(all, i)
		if i != along && len(s.valuesAt(i)) > 1 {
			free, grid = append(free, i), grid*len(s.valuesAt(i))
		}
	}
	switch {
	case along >= 0:
		return s.curves(along, free)
	case len(free) > 1 && len(s.rows) > mostMovers && 3*len(s.rows) > 2*grid:
		return s.heatMaps(free[:len(free)-2], free[len(free)-2], free[len(free)-1])
	case len(free) > 0:
		all = free
	}
	return s.bars(func(row shift) string { return s.name(row, all...) })
}

func (s shifts) bars(name func(shift) string) chart.Bars {
	bars := chart.Bars{Title: s.title, Subtitle: s.basis.caption("lines"), Axis: s.scale, Sort: true}
	for _, row := range s.rows {
		bars.Bars = append(bars.Bars, chart.Bar{Name: name(row), Value: row.change})
	}
	return bars
}

// curves has one for each value of the free axis with the fewest, in a frame for each combination of the others.
func (s shifts) curves(along int, free []int) chart.Chart {
	axis := s.axes[along]
	x, scale := levelAxis(axis)
	within, across := free, []int(nil)
	if len(free) > 1 {
		fewest := slices.MinFunc(free, func(a, b int) int { return len(s.valuesAt(a)) - len(s.valuesAt(b)) })
		if len(s.valuesAt(fewest)) <= chart.MostSeries {
			within = []int{fewest}
			across = slices.DeleteFunc(slices.Clone(free), func(i int) bool { return i == fewest })
		}
	}
	curves := chart.Curves{Title: s.title, Subtitle: s.basis.caption("bands"), X: x, Y: s.scale}
	frames, rows := s.groups(across)
	for _, frame := range frames {
		series := seriesOf(rows[frame], func(row shift) (string, chart.Point) {
			return s.name(row, within...), chart.Point{X: scale * placeOn(axis, row.at[along]), Y: row.change}
		})
		curves.Panels = append(curves.Panels, chart.Panel{Name: frame, Series: series})
	}
	return curves
}

// groups gathers the rows, in order, by their names along some axes.
func (s shifts) groups(axes []int) (names []string, rows map[string][]shift) {
	return grouped(s.inOrder(), func(row shift) (string, shift) { return s.name(row, axes...), row })
}

// heatMaps has one for each combination of the outer axes.
func (s shifts) heatMaps(outer []int, down, across int) chart.Chart {
	rows, columns := s.valuesAt(down), s.valuesAt(across)
	all := chart.HeatMaps{Title: s.title, Subtitle: s.basis.fights()}
	names, groups := s.groups(outer)
	for _, name := range names {
		cells := chart.EmptyCells(len(rows), len(columns))
		for _, row := range groups[name] {
			cells[slices.Index(rows, row.at[down])][slices.Index(columns, row.at[across])].Estimate = row.change
		}
		all.Maps = append(all.Maps, chart.HeatMap{
			Title: name, Rows: rows, Columns: columns, Cells: cells, Scale: s.scale,
			RowLabel: capitalized(s.axes[down].Label), ColumnLabel: capitalized(s.axes[across].Label),
		})
	}
	return all
}

func (c comparison) addCSVs(d *doc.Document) {
	columns := slices.Concat([]string{"figure", "fights", "exact"}, doc.Estimates("base", "changed", "difference"),
		[]string{"real"})
	rows := func(csv *doc.CSV, e analysis.Comparison, values ...string) {
		for _, f := range c.compared() {
			csv.Row(e.Encounter, values, f.Header, e.Changed.Fights, e.Changed.Exact, f.of(e.Base), f.of(e.Changed),
				f.change(e), e.Real.Of(f.Name))
		}
	}
	differences := d.CSV("compare", []string{"encounter"}, columns)
	sides := withMeasures(c.Figures, d.CSV("results", []string{"encounter", "rules"}, resultColumns()))
	for _, e := range c.Encounters {
		sides.Row(e.Encounter, "base", resultFields(e.Base), measureFields(c.Figures, e.Base))
		sides.Row(e.Encounter, "changed", resultFields(e.Changed), measureFields(c.Figures, e.Changed))
		rows(differences, e)
	}
	paths := axes(c.Axes).paths()
	for _, cell := range c.Cells {
		if cell.Holder != "" {
			paths = slices.AppendSeq(paths, maps.Keys(cell.Values))
		}
	}
	if c.Axes == nil {
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	}
	first := []string{"encounter"}
	cells := d.CSV("cells", first, pathColumns(paths, slices.Concat(first, columns)), columns)
	for _, cell := range c.Cells {
		values := make([]string, len(paths))
		for i, path := range paths {
			values[i] = cell.Values[path]
		}
		rows(cells, cell, values...)
	}
}
