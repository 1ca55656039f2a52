package doc

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/plain"
)

// A column is a table's column, printed.
type column struct {
	index           int // in the table
	header          string
	figures         bool
	long            bool // it has texts that need room to wrap
	values, margins []string
}

func (t *Table) cell(row, col int) Cell {
	if col < len(t.Rows[row]) {
		return t.Rows[row][col]
	}
	return Cell{}
}

func (t *Table) headed() bool {
	return slices.ContainsFunc(t.Columns, func(s string) bool { return s != "" })
}

// printed prints the first rows of the table, by column. It leaves out a column that is empty.
func (t *Table) printed(rows int) []column {
	width := len(t.Columns)
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	columns := make([]column, width)
	for j := range columns {
		c := &columns[j]
		c.index = j
		if j < len(t.Columns) {
			c.header = plain.Safe(t.Columns[j])
		}
		usual := t.usualDecimals(j)
		hundredths := t.hasHundredths(j, rows)
		for i := range rows {
			cell := t.cell(i, j)
			c.figures = c.figures || cell.isSet && !cell.isText
			value, margin := plain.Safe(cell.text), ""
			if !cell.isWords() {
				decimals := cell.figure.Among(usual[cell.figure.Kind])
				if t.Terse && cell.figure.Kind == digits.Rate {
					decimals = min(decimals, 1)
				}
				value = cell.figure.Text(decimals)
				if !t.Terse {
					margin = cell.figure.Margin(decimals)
				}
			}
			if _, decimals, _ := strings.Cut(value, "."); hundredths && len(decimals) == 1 && cell.isNumber() {
				value += "0"
			}
			c.long = c.long || plain.Width(value) > narrowestText
			c.values, c.margins = append(c.values, value), append(c.margins, margin)
		}
	}
	return slices.DeleteFunc(columns, func(c column) bool { return widest(c.values) == 0 })
}

// usualDecimals are those that a column's figures of each kind share. Rates must not coarsen the means among them.
func (t *Table) usualDecimals(col int) map[digits.Kind]int {
	figures := map[digits.Kind][]digits.Figure{}
	for i := range t.Rows {
		figure := t.cell(i, col).figure
		figures[figure.Kind] = append(figures[figure.Kind], figure)
	}
	usual := map[digits.Kind]int{}
	for kind, alike := range figures {
		usual[kind] = digits.Usual(alike)
	}
	return usual
}

func (c Cell) isNumber() bool { return !c.isWords() && c.figure.Kind == digits.Number }

// hasHundredths reports whether a known number in a column has two decimals, so that 0.2 should read 0.20.
func (t *Table) hasHundredths(col, rows int) bool {
	for i := range rows {
		if cell := t.cell(i, col); cell.isNumber() {
			if _, decimals, _ := strings.Cut(cell.String(), "."); len(decimals) == 2 {
				return true
			}
		}
	}
	return false
}
