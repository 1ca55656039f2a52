package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A Workbook is an open xlsx file.
type Workbook struct {
	name    string
	file    *excelize.File
	tabs    []tab
	shared  []int          // the length of each text that cells may share
	formats map[int]format // by style
}

// A tab is one worksheet.
type tab struct {
	name   string
	part   string // its name in the archive
	xml    []byte
	hidden bool
	whole  func() (*scan, error) // with the cells that have no value, for rewriting it
}

var errDamaged = errors.New("it is damaged, or is not an xlsx workbook; save it again from the spreadsheet")

// guarded turns a panic of the workbook library, which a damaged file can cause, into an error.
func guarded(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

// Open opens the workbook that a file holds.
func Open(file string, data []byte) (b *Workbook, err error) {
	defer guarded(&err)
	b = &Workbook{name: file, formats: map[int]format{}}
	if err := b.checkSize(data); err != nil {
		return nil, err
	}
	// With equal limits, nothing is unpacked to the disk.
	b.file, err = excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxUnzipped, UnzipXMLSizeLimit: MaxUnzipped})
	if err != nil || len(b.file.GetSheetList()) == 0 {
		return nil, errDamaged
	}
	parts := b.worksheets()
	for _, s := range b.file.WorkBook.Sheets.Sheet {
		if part, ok := parts[s.ID]; ok { // else it is a chart
			part.name, part.hidden = s.Name, s.State != "" && s.State != "visible"
			part.whole = sync.OnceValues(func() (*scan, error) { return scanPart(part.xml, math.MaxInt, true) })
			b.tabs = append(b.tabs, part)
		}
	}
	if b.tabs == nil {
		return nil, errDamaged
	}
	return b, nil
}

// checkSize holds to the limits what the library loads whole: the archive, the styles and the shared texts.
func (b *Workbook) checkSize(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errDamaged
	}
	room := uint64(MaxUnzipped)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return errUnzipped
		}
		room -= part.UncompressedSize64
	}
	elements := 0
	for _, part := range archive.File {
		if path.Ext(part.Name) != ".xml" || strings.Contains(part.Name, "worksheets/") {
			continue
		}
		content, _ := fs.ReadFile(archive, part.Name) // the library objects to a fault in a part that it needs
		s, _ := scanPart(content, MaxRows, false)
		b.shared, elements = append(b.shared, s.shared...), elements+s.elements
	}
	if elements > 3*MaxWorkbookCells {
		return errBookCells
	}
	return nil
}

// worksheets returns the part of each worksheet, by the id of its relationship to the workbook.
func (b *Workbook) worksheets() map[string]tab {
	parts := map[string]tab{}
	for key, content := range b.file.Pkg.Range {
		file, _ := key.(string)
		data, _ := content.([]byte)
		var links struct {
			Relationship []struct {
				ID     string `xml:"Id,attr"`
				Type   string `xml:",attr"`
				Target string `xml:",attr"`
			}
		}
		if !strings.HasPrefix(path.Base(file), "workbook") || path.Ext(file) != ".rels" ||
			xml.Unmarshal(data, &links) != nil {
			continue
		}
		for _, link := range links.Relationship {
			target, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
			if !absolute {
				target = path.Join(file, "../..", target)
			}
			if part, ok := b.file.Pkg.Load(target); ok && path.Base(link.Type) == "worksheet" {
				content, _ := part.([]byte)
				parts[link.ID] = tab{part: target, xml: content}
			}
		}
	}
	return parts
}

// grid reads a tab whole or, for a look at its top, only so many rows that are not empty.
func (b *Workbook) grid(t tab, top int) (g *grid, err error) {
	defer guarded(&err)
	if top == MaxRows && filledRows(t.xml) > MaxRows {
		return nil, errRows
	}
	s, err := scanPart(t.xml, top, false)
	if err != nil && (top == MaxRows || !errors.Is(err, errRows)) {
		return nil, err
	}
	rows, err := b.rows(t.name, s.cells)
	if err == nil {
		err = spread(rows, s.merges)
	}
	if err != nil {
		return nil, err
	}
	// The file's text has a line for each row, to show in messages.
	g = &grid{file: &diag.File{Name: b.name}, book: b, tab: t}
	var text strings.Builder
	for r, cells := range rows {
		if next := (row{number: r + 1, cells: cells}); next.first() >= 0 {
			g.rows = append(g.rows, next)
			if !layOut(&text, next) {
				return nil, errUnzipped
			}
		}
		text.WriteByte('\n')
	}
	g.file.Text = text.String()
	return g, nil
}

// rows returns the scanned cells with their values, by row and column.
func (b *Workbook) rows(tab string, cells []savedCell) (rows [][]cell, err error) {
	size := 0
	for _, c := range cells {
		if i, err := strconv.Atoi(strings.TrimSpace(c.value)); c.kind == "s" && err == nil &&
			uint(i) < uint(len(b.shared)) {
			size += b.shared[i]
		}
	}
	if size > MaxUnzipped {
		return nil, errUnzipped
	}
	stream, err := b.file.Rows(tab)
	if err != nil {
		return nil, errDamaged
	}
	defer func() { _ = stream.Close() }()
	var texts []string
	for _, c := range cells {
		for len(rows) < c.row {
			more := stream.Next()
			if texts, err = stream.Columns(); err != nil || !more {
				return nil, errDamaged
			}
			rows = append(rows, nil)
		}
		if c.column > len(texts) {
			continue
		}
		if c.column > MaxColumns {
			return nil, errColumns
		}
		rows[c.row-1] = widened(rows[c.row-1], len(texts))
		rows[c.row-1][c.column-1] = b.cell(c, texts[c.column-1])
	}
	return rows, nil
}

func widened(cells []cell, width int) []cell {
	return append(cells, make([]cell, max(0, width-len(cells)))...)
}

// layOut writes a row as a line, and gives each cell its place in it. It reports whether the text is within bounds,
// which merged cells that share a long one could pass.
func layOut(out *strings.Builder, r row) bool {
	const bar = " | "
	column := 1
	for i, c := range r.cells {
		if i > 0 {
			out.WriteString(bar)
		}
		r.cells[i].line, r.cells[i].column = int32(r.number), int32(column)
		column += utf8.RuneCountInString(c.text) + len(bar)
		out.WriteString(strings.ReplaceAll(c.text, "\n", " "))
		if out.Len() > 2*MaxUnzipped {
			return false
		}
	}
	return true
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// cell returns the value that a spreadsheet shows, with all its digits.
func (b *Workbook) cell(saved savedCell, text string) cell {
	// Some libraries save every formula as 0, and ask the spreadsheet to calculate them.
	calc := b.file.WorkBook.CalcPr
	stale := text == "0" && calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad
	if saved.hasFormula && (stale || !saved.hasValue || text == "" && saved.kind != "str") {
		return cell{text: "=" + strings.TrimPrefix(saved.formula, "="), kind: uncalculated}
	}
	if saved.kind == "b" {
		return cell{text: strconv.FormatBool(saved.value == "1" || saved.value == "true")}
	}
	if saved.kind == "" || saved.kind == "n" {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return b.format(saved.style).show(number)
		}
	}
	return cell{text: trimmed(lineEnds.Replace(text))}
}

// spread gives a merged cell's value to all that it covers, unless it starts its row and runs across, as a
// heading does.
func spread(rows [][]cell, merged []area) error {
	covered := 0
	for _, a := range merged {
		if a.top > len(rows) || a.left > len(rows[a.top-1]) {
			continue
		}
		value := &rows[a.top-1][a.left-1]
		if a.right > a.left && (row{cells: rows[a.top-1]}).first() == a.left-1 {
			if value.kind == textCell {
				value.kind = bannerCell
			}
			continue
		}
		right, bottom := min(a.right, MaxColumns), min(a.bottom, len(rows))
		covered += right * (bottom - a.top + 1)
		if covered > MaxWorkbookCells {
			return errBookCells
		}
		for r, v := a.top-1, *value; r < bottom; r++ {
			rows[r] = widened(rows[r], right)
			for c := a.left - 1; c < right; c++ {
				rows[r][c] = v
			}
		}
	}
	return nil
}
