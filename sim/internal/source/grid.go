package source

import (
	"bytes"
	"fmt"
	"path"
	"sort"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A grid is a sheet's cells, before any has a meaning.
type grid struct {
	file      *diag.File
	tab       string // of a workbook
	separator byte   // of a text file
	rows      []row  // those that are not empty
	header    row    // once it is found
}

type row struct {
	number int // as a spreadsheet shows it
	cells  []cell
}

type cell struct {
	text         string // trimmed
	line, column int32
	exact        bool   // a workbook's own number, which needs no reading
	fault        string // why it has no value to take
}

func (g *grid) pos(c cell) diag.Pos { return diag.Pos{File: g.file, Line: c.line, Column: c.column} }

// cell returns an empty cell past the row's end.
func (r row) cell(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// filled counts the cells that have text.
func (r row) filled() int {
	n := 0
	for _, c := range r.cells {
		if c.text != "" || c.fault != "" {
			n++
		}
	}
	return n
}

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
	if g.tab != "" {
		label = fmt.Sprintf("sheet %q, %s", g.tab, label)
	}
	return label
}

// letters names a column, counted from 0, as spreadsheets do.
func letters(column int) string {
	const alphabet = 26
	last := string(rune('A' + column%alphabet))
	if column < alphabet {
		return last
	}
	return letters(column/alphabet-1) + last
}

// A format is a way of saving a sheet.
type format int

const (
	notSheet format = iota
	delimited
	workbook
	otherWorkbook
)

func formatOf(file string) format {
	switch strings.ToLower(path.Ext(file)) {
	case ".csv", ".tsv", ".tab":
		return delimited
	case ".xlsx", ".xlsm":
		return workbook
	case ".xls", ".xlsb", ".ods", ".numbers":
		return otherWorkbook
	}
	return notSheet
}

// contentFormat trusts a file's first bytes over its name.
func contentFormat(f File) format {
	switch {
	case formatOf(f.Name) == otherWorkbook, bytes.HasPrefix(f.Data, []byte("\xd0\xcf\x11\xe0")):
		return otherWorkbook
	case bytes.HasPrefix(f.Data, []byte("PK\x03\x04")):
		return workbook
	}
	return delimited
}

var (
	tooManyRows    = fmt.Sprintf("the sheet has more than %d rows, which is the limit", MaxRows)
	tooManyColumns = fmt.Sprintf("the sheet has more than %d columns, which is the limit", MaxColumns)
)
