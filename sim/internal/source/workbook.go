package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A book is an open xlsx file.
type book struct {
	*excelize.File
	unworked map[string]bool // the cells whose formula has no saved value
	shows    map[int]display // by style
}

// A display is what a number format makes of a number.
type display int

const (
	asNumber    display = iota
	asPercent           // 0.3 as 30%
	withPercent         // 30 as 30%
	asDateAndTime
)

// guarded turns a panic of the workbook library, which a damaged file can cause, into an error.
func guarded(err *error) {
	if recover() != nil {
		*err = errDamagedBook
	}
}

var errDamagedBook = errors.New("it is damaged, or is not an xlsx workbook; save it again from the spreadsheet")

func openBook(data []byte) (b *book, err error) {
	defer guarded(&err)
	b = &book{shows: map[int]display{}}
	if b.unworked, err = survey(data); err != nil {
		return nil, err
	}
	// With equal limits, nothing is unpacked to the disk.
	b.File, err = excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxUnzipped, UnzipXMLSizeLimit: MaxUnzipped})
	if err != nil || len(b.GetSheetList()) == 0 {
		return nil, errDamagedBook
	}
	return b, nil
}

// tabs lists the workbook's sheets, those that are not hidden first, and counts those.
func (b *book) tabs() (tabs []string, visible int) {
	for _, tab := range b.GetSheetList() {
		if shown, _ := b.GetSheetVisible(tab); shown {
			tabs = slices.Insert(tabs, visible, tab)
			visible++
		} else {
			tabs = append(tabs, tab)
		}
	}
	return tabs, visible
}

// grid reads one sheet. Its file's text has a line for each row, to show in messages.
func (b *book) grid(file, tab string) (g *grid, err error) {
	defer guarded(&err)
	texts, err := b.GetRows(tab)
	if err != nil {
		return nil, errDamagedBook
	}
	merged, err := b.merges(tab)
	if err != nil {
		return nil, errDamagedBook
	}
	rows := make([][]cell, len(texts))
	for r := range texts {
		for c, text := range texts[r] {
			rows[r] = append(rows[r], b.cell(tab, letters(c)+strconv.Itoa(r+1), text))
		}
	}
	spread(rows, merged)
	g = &grid{file: &diag.File{Name: file}, tab: tab}
	var text strings.Builder
	for r, cells := range rows {
		size := text.Len()
		for _, c := range cells {
			size += len(c.text)
		}
		switch {
		case len(cells) > MaxColumns:
			return nil, errors.New(tooManyColumns)
		case size > MaxUnzipped: // merged cells share one text
			return nil, errUnzipped
		}
		if next := (row{r + 1, cells}); next.filled() > 0 {
			g.rows = append(g.rows, next)
			layOut(&text, next)
		}
		text.WriteByte('\n')
	}
	if len(g.rows) > MaxRows {
		return nil, errors.New(tooManyRows)
	}
	g.file.Text = text.String()
	return g, nil
}

// layOut writes a row as a line, and gives each cell its place in it.
func layOut(out *strings.Builder, r row) {
	const between = " | "
	column := 1
	for i, c := range r.cells {
		if i > 0 {
			out.WriteString(between)
		}
		r.cells[i].line, r.cells[i].column = int32(r.number), int32(column)
		column += utf8.RuneCountInString(c.text) + len(between)
		out.WriteString(strings.ReplaceAll(c.text, "\n", " "))
	}
}

// cell returns the value that a spreadsheet shows, with all its digits.
func (b *book) cell(tab, ref, raw string) cell {
	c := cell{text: trimmed(lineEnds.Replace(raw))}
	if b.unworked[ref] && (raw == "" || raw == "0") {
		if formula, _ := b.GetCellFormula(tab, ref); formula != "" {
			c.text = "=" + strings.TrimPrefix(formula, "=")
			c.fault = "this formula was saved without its value; open the workbook in a spreadsheet, recalculate and save it"
			return c
		}
	}
	number, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return c
	}
	switch kind, _ := b.GetCellType(tab, ref); kind {
	case excelize.CellTypeBool:
		c.text = strconv.FormatBool(number != 0)
	case excelize.CellTypeUnset, excelize.CellTypeNumber:
		c.text, c.exact = shownDigits(number), true
		switch b.display(tab, ref) {
		case asPercent:
			c.text = shownDigits(number*100) + "%"
		case withPercent:
			c.text += "%"
		case asDateAndTime:
			if date, err := excelize.ExcelDateToTime(number, false); err == nil {
				c.text = date.Format("2006-01-02")
			}
			c.fault = madeDate(c.text)
		case asNumber:
		}
	default:
	}
	return c
}

// shownDigits rounds to the 15 digits of a spreadsheet, which hides the rest as noise.
func shownDigits(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// formatText matches the parts of a number format that only print something, or choose a colour.
var formatText = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)

func (b *book) display(tab, ref string) display {
	id, _ := b.GetCellStyle(tab, ref) // 0, the plain style, on an error
	shows, known := b.shows[id]
	if known {
		return shows
	}
	if style, err := b.GetStyle(id); err == nil {
		shows = displayOf(style)
	}
	b.shows[id] = shows
	return shows
}

func displayOf(style *excelize.Style) display {
	if style.CustomNumFmt != nil {
		switch code := strings.ToLower(formatText.ReplaceAllString(*style.CustomNumFmt, "")); {
		case strings.Contains(code, "%"):
			return asPercent
		case strings.ContainsAny(code, "ymdhs"):
			return asDateAndTime
		case strings.Contains(*style.CustomNumFmt, "%"):
			return withPercent
		}
		return asNumber
	}
	// The numbers of the built-in formats are those of ECMA-376.
	switch id := style.NumFmt; {
	case id == 9, id == 10, id == 67, id == 68:
		return asPercent
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return asDateAndTime
	}
	return asNumber
}

// An area is some cells, counted from 1.
type area struct{ left, top, right, bottom int }

func areaOf(ref string) (a area, err error) {
	first, last, _ := strings.Cut(ref, ":")
	if a.left, a.top, err = excelize.CellNameToCoordinates(first); err == nil {
		a.right, a.bottom, err = excelize.CellNameToCoordinates(cmp.Or(last, first))
	}
	return area{min(a.left, a.right), min(a.top, a.bottom), max(a.left, a.right), max(a.top, a.bottom)}, err
}

// merges returns a sheet's merged ranges, and takes them away, since each slows every look at a cell.
func (b *book) merges(tab string) ([]area, error) {
	ranges, err := b.GetMergeCells(tab, true)
	if err != nil || len(ranges) == 0 {
		return nil, err
	}
	areas := make([]area, len(ranges))
	for i, r := range ranges {
		if areas[i], err = areaOf(r[0]); err != nil {
			return nil, err
		}
	}
	return areas, b.UnmergeCell(tab, "A1", fmt.Sprintf("%s%d", letters(excelize.MaxColumns-1), excelize.TotalRows))
}

// spread gives a merged cell's value to all that it covers, unless it is a
// heading that starts its row and runs across the table.
func spread(rows [][]cell, merged []area) {
	for _, a := range merged {
		if a.top > len(rows) || a.left > len(rows[a.top-1]) {
			continue
		}
		value := rows[a.top-1][a.left-1]
		if a.right > a.left && (row{cells: rows[a.top-1][:a.left-1]}).filled() == 0 {
			continue
		}
		for r := a.top - 1; r < min(a.bottom, len(rows)); r++ {
			rows[r] = append(rows[r], make([]cell, max(0, a.right-len(rows[r])))...)
			for c := a.left - 1; c < a.right; c++ {
				rows[r][c] = value
			}
		}
	}
}
