package report

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// The most of a grid that a terminal shows.
const (
	mostGridRows    = 30
	mostGridColumns = 12
)

// gridOf is a heat map for a terminal. Of a large one, it shows rows and columns at even distances.
func gridOf(heat chart.HeatMap, cell func(analysis.Estimate) doc.Cell) doc.TextOnly {
	rows, columns := evenly(len(heat.Rows), mostGridRows), evenly(len(heat.Columns), mostGridColumns)
	table := &doc.Table{Columns: []string{""}, Terse: true}
	for _, j := range columns {
		table.Columns = append(table.Columns, heat.Columns[j])
	}
	var widest analysis.Estimate
	for _, i := range rows {
		row := []doc.Cell{doc.Text(heat.Rows[i])}
		for _, j := range columns {
			e := heat.Cells[i][j]
			if heat.Texts != nil && heat.Texts[i][j] != "" {
				row = append(row, doc.Worded(heat.Texts[i][j], e.Value))
			} else {
				row = append(row, cell(e))
			}
			if e.Margin() > widest.Margin() {
				widest = e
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

// evenly picks about most of n indexes, at even distances, and the last.
func evenly(n, most int) []int {
	var picked []int
	for i := 0; i < n; i += (n + most - 1) / most {
		picked = append(picked, i)
	}
	return slices.Compact(append(picked, n-1))
}
