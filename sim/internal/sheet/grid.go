package sheet

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A grid is a sheet's cells, before any has a meaning.
type grid struct {
	file      *diag.File
	book      *Workbook
	tab       tab   // of a workbook
	separator byte  // of a text file
	rows      []row // those that are not empty
	header    row   // once it is found

	// Of a JSON file: whether its entries' keys are the first column, whether any entry is more than one
	// value, and the paths into them, of which not all are columns.
	json, byName, nested bool
	paths                []string
}

type row struct {
	number  int // as a spreadsheet shows it
	cells   []cell
	wrapped []string // in a text file, the lines that begin inside a quoted cell

	// Of a JSON entry.
	start   cell
	misfits []misfit
}

type cell struct {
	text         string // trimmed
	line, column int32
	kind         cellKind
}

// A cellKind is what a workbook or JSON tells of a cell beside its text.
type cellKind uint8

const (
	textCell     cellKind = iota
	numberCell            // needs no reading
	dateCell              // a number that is shown as a date or a time
	uncalculated          // a formula that was saved without its value
	bannerCell            // merged across the start of its row
	listCell              // a JSON list, with an item on each line
	controlCell           // a JSON text with a control character
)

func (g *grid) pos(c cell) diag.Pos { return diag.Pos{File: g.file, Line: c.line, Column: c.column} }

// titleCell returns a column's cell in the header, or the last one if the header stops short.
func (g *grid) titleCell(column int) cell {
	return g.header.cell(min(column, max(len(g.header.cells)-1, 0)))
}

func (g *grid) size() (cells int) {
	for _, r := range g.rows {
		cells += len(r.cells)
	}
	return cells
}

// cell returns an empty cell past the row's end.
func (r row) cell(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// filled counts the cells that have text.
func (r row) filled() (n int) {
	for _, c := range r.cells {
		if c.text != "" {
			n++
		}
	}
	return n
}

// first returns the column of the first cell that has text, or -1.
func (r row) first() int { return slices.IndexFunc(r.cells, func(c cell) bool { return c.text != "" }) }

// last returns the column of the last cell that has text, or -1.
func (r row) last() int {
	i := len(r.cells) - 1
	for i >= 0 && r.cells[i].text == "" {
		i--
	}
	return i
}

// lead returns the first cell that has text, in a row that is not empty.
func (r row) lead() cell { return r.cells[r.first()] }

// label names the cell at a place of the file's text.
func (g *grid) label(line, column int) string {
	after := func(c cell) bool { return int(c.line) > line || int(c.line) == line && int(c.column) > column }
	r := sort.Search(len(g.rows), func(i int) bool { return after(g.rows[i].cells[0]) }) - 1
	if r < 0 {
		return "above the table"
	}
	cells := g.rows[r].cells
	c := sort.Search(len(cells), func(i int) bool { return after(cells[i]) }) - 1
	label := fmt.Sprintf("row %d, column %s", g.rows[r].number, letters(c))
	if title := titleOf(g.header.cell(c)); title != "" && g.rows[r].number > g.header.number {
		label += " (" + title + ")"
	}
	if g.book != nil {
		label = fmt.Sprintf("sheet %q, %s", g.tab.name, label)
	}
	return label
}

// letters names a column, counted from 0, as spreadsheets do.
func letters(column int) string {
	text, _ := excelize.ColumnNumberToName(column + 1) // no grid is too wide for it
	return text
}

// columnName is a column's letters or, in JSON, its path.
func (g *grid) columnName(column int) string {
	if g.json {
		return inYAML(g.header.cell(column).text)
	}
	return letters(column)
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || name.PlainRune(r) < 0 }

func trimmed(text string) string {
	if text != "" && isVisible(text[0]) && isVisible(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, isPadding)
}

// isVisible is a quick test for most of what is not padding.
func isVisible(b byte) bool { return ' ' < b && b < utf8.RuneSelf }

// oneLine returns text with single spaces between its words.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
