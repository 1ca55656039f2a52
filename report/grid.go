package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// The most of a grid that a terminal shows.
const (
	mostGridRows    = 30
	mostGridColumns = 12
)

// gridOf is a heat map for a terminal. Of a large one, it shows numbers at even distances, and names from both ends.
func gridOf(heat chart.HeatMap, cell func(analysis.Estimate) doc.Cell) doc.TextOnly {
	rows, columns := some(heat.Rows, mostGridRows), some(heat.Columns, mostGridColumns)
	table := &doc.Table{Columns: []string{""}, Terse: true}
	for _, j := range columns {
		table.Columns = append(table.Columns, heat.Columns[j])
	}
	var widest analysis.Estimate
	for _, i := range rows {
		row := []doc.Cell{doc.Text(heat.Rows[i])}
		for _, j := range columns {
			e := heat.Cells[i][j]
			if e.Text != "" {
				row = append(row, doc.Worded(e.Text, e.Value))
			} else {
				row = append(row, cell(e.Estimate))
			}
			if e.Margin() > widest.Margin() {
				widest = e.Estimate
			}
		}
		table.Row(row...)
	}
	grid := doc.TextOnly{table}
	if widest.Margin() > 0 {
		grid = append(grid, doc.Note("The widest margin is that of "+cell(widest).Long()+"."))
	}
	if len(rows)*len(columns) < len(heat.Rows)*len(heat.Columns) {
		grid = append(grid, seeAll(fmt.Sprintf("%d of %s and %d of %s are shown",
			len(rows), doc.Plural(len(heat.Rows), "row"), len(columns), doc.Plural(len(heat.Columns), "column"))))
	}
	return grid
}

func some(values []string, most int) []int {
	if chart.Numeric(values) {
		return evenly(len(values), most)
	}
	return bothEnds(evenly(len(values), len(values)), most/2)
}

// evenly picks about most of n indexes, at even distances, and the last.
func evenly(n, most int) []int {
	var picked []int
	for i := 0; i < n; i += (n + most - 1) / most {
		picked = append(picked, i)
	}
	return slices.Compact(append(picked, n-1))
}

// A layout places the cells of a split with two or three axes: which axis runs down and which across, and the
// order of their values. The third axis makes a map each.
type layout struct {
	split
	down, across  int
	rows, columns []int
}

// layOut keeps the order that was asked for, unless names are too many to take in. Those go down, sorted by a figure.
func (s split) layOut(f figure) layout {
	l := layout{split: s, across: 1}
	many := func(axis int) bool { return len(s.axes[axis].Values) > mostGridColumns && !s.ordered(axis) }
	if many(1) && len(s.axes[1].Values) > len(s.axes[0].Values) {
		l.down, l.across = 1, 0
	}
	order := func(axis int) []int {
		n := len(s.axes[axis].Values)
		sums, counts, order := make([]float64, n), make([]float64, n), evenly(n, n)
		for i, cell := range s.cells {
			if x, at := f.of(cell.Result).Value, i/s.stride(axis)%n; !math.IsNaN(x) {
				sums[at], counts[at] = sums[at]+x, counts[at]+1
			}
		}
		if many(axis) {
			sortDown(order, func(i int) float64 { return sums[i] / counts[i] })
		}
		return order
	}
	l.rows, l.columns = order(l.down), order(l.across)
	return l
}

// sortDown puts the greatest first, and NaN last.
func sortDown[T any](list []T, key func(T) float64) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(digits.Stable(key(b)), digits.Stable(key(a))) })
}

// stride is how far apart two cells lie that are neighbours along an axis.
func (s split) stride(axis int) int {
	stride := 1
	for _, later := range s.axes[axis+1:] {
		stride *= len(later.Values)
	}
	return stride
}

// maps has one heat map for each value of the third axis, or else just one.
func (l layout) maps(f figure) []chart.HeatMap {
	pick := func(axis int, order []int) (values []string) {
		for _, i := range order {
			values = append(values, l.axes[axis].Values[i])
		}
		return values
	}
	labels := l.labels()
	blank := chart.HeatMap{
		Scale: f.axis(), RowLabel: labels[l.down], ColumnLabel: labels[l.across],
		Rows: pick(l.down, l.rows), Columns: pick(l.across, l.columns),
	}
	blank.EvenLine = f == winRate && chart.Numeric(blank.Rows) && chart.Numeric(blank.Columns)
	judged, missed := map[int]bool{}, map[int]bool{}
	for _, goal := range l.goalsOn(f) {
		blank.Goals = append(blank.Goals, chart.Band{Name: goal.Goal, Span: goal.Bounds})
		for _, cell := range goal.Points {
			x := digits.Stable(f.of(l.cells[cell].Result).Value)
			judged[cell], missed[cell] = true, missed[cell] || !(x >= goal.Bounds.Low && x <= goal.Bounds.High)
		}
	}
	maps := slices.Repeat([]chart.HeatMap{blank}, l.stride(1))
	for k := range maps {
		m := &maps[k]
		if len(l.axes) == 3 {
			m.Title = l.setting(2, l.axes[2].Values[k])
		}
		m.Cells = chart.EmptyCells(len(l.rows), len(l.columns))
		for row, i := range l.rows {
			for column, j := range l.columns {
				at, cell := i*l.stride(l.down)+j*l.stride(l.across)+k, &m.Cells[row][column]
				cell.Estimate, cell.Inside = f.of(l.cells[at].Result), judged[at] && !missed[at]
				if l.cells[at].RuledOut {
					cell.Text = "(" + f.cell(cell.Estimate).String() + ")"
				}
			}
		}
	}
	return maps
}

// heat draws a figure over the axes: as a heat map, or for three as a row of small ones.
func (l layout) heat(f figure) chart.HeatMaps {
	subtitle := l.basis.fights()
	if slices.ContainsFunc(l.cells, func(c analysis.Cell) bool { return c.RuledOut }) {
		subtitle += "; builds in brackets are ruled out"
	}
	return chart.HeatMaps{Title: l.title(f), Subtitle: subtitle, Maps: l.maps(f)}
}

// addTable gives a terminal a figure over the axes, and a page its margins. The third axis goes across.
func (l layout) addTable(d *doc.Document, f figure) {
	maps := l.maps(f)
	flat := maps[0]
	if len(l.axes) == 3 {
		flat = chart.HeatMap{Columns: l.axes[2].Values}
		for i, row := range maps[0].Rows {
			for j, column := range maps[0].Columns {
				var cells []chart.Cell
				for _, m := range maps {
					cells = append(cells, m.Cells[i][j])
				}
				flat.Rows, flat.Cells = append(flat.Rows, row+" / "+column), append(flat.Cells, cells)
			}
		}
	}
	table := &doc.Table{Columns: append([]string{""}, flat.Columns...)}
	for i, name := range flat.Rows {
		row := []doc.Cell{doc.Text(name)}
		for _, e := range flat.Cells[i] {
			cell := f.cell(e.Estimate)
			if e.Text != "" {
				cell = doc.Worded("("+cell.Long()+")", e.Value)
			}
			row = append(row, cell)
		}
		table.Row(row...)
	}
	if len(flat.Rows) <= mostGridRows && table.Fits() {
		d.Add(doc.TextOnly{table})
	} else {
		d.Add(gridOf(flat, f.cell))
	}
	d.Fold("The figures, with their margins", table)
}
