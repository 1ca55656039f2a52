package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A library that saves a workbook writes all of it anew, and loses what it does not know. So cells are replaced
// in the XML itself, and every other part of the archive is copied as it is.

// MaxFormulas bounds the work of calculating a workbook again.
const MaxFormulas = 20_000

var errFormulas = fmt.Errorf("it has more than %d formulas, which is the limit for calculating it again", MaxFormulas)

// A bookEdit is the changes to one tab's XML.
type bookEdit struct {
	tab
	*scan
	splices []splice
}

// A splice replaces the bytes between two offsets.
type splice struct {
	from, to int
	text     string
}

// InWorkbook returns the workbook that a cell is in, or nil.
func (c *Cell) InWorkbook() *Workbook { return c.r.book }

// format returns the number format of a workbook's cell.
func (c *Cell) format() format {
	s, _ := c.r.tab.whole() // a fault is reported when the workbook is rewritten
	return c.r.book.format(s.find(c).style)
}

// find returns a cell as it is saved. One that is not is given the place where it would be.
func (s *scan) find(wanted *Cell) (c savedCell) {
	row, column := wanted.r.body[wanted.row].number, wanted.column+1
	at, saved := slices.BinarySearchFunc(s.cells, 0, func(c savedCell, _ int) int {
		return cmp.Or(cmp.Compare(c.row, row), cmp.Compare(c.column, column))
	})
	switch {
	case saved:
		return s.cells[at]
	case at < len(s.cells) && s.cells[at].row == row:
		c = savedCell{start: s.cells[at].start, end: s.cells[at].start, prefix: s.cells[at].prefix}
	case at > 0:
		c = savedCell{start: s.cells[at-1].end, end: s.cells[at-1].end, prefix: s.cells[at-1].prefix}
	}
	c.row, c.column = row, column
	return c
}

func (c savedCell) ref() string { return letters(c.column-1) + strconv.Itoa(c.row) }

// Rewritten returns the workbook, which was opened from data, with new texts in some cells. The saved values of
// the formulas that depend on them are brought up to date.
func (b *Workbook) Rewritten(data []byte, cells []*Cell) ([]byte, diag.List) {
	edits := make([]*bookEdit, len(b.tabs))
	for i, t := range b.tabs {
		s, err := t.whole()
		if err != nil {
			return nil, diag.Errorf(cells[0].Pos(), "cannot write %s: in the sheet %q, %v", b.name, t.name, err)
		}
		edits[i] = &bookEdit{tab: t, scan: s}
	}
	slices.SortStableFunc(cells, func(a, b *Cell) int { return a.column - b.column })
	var problems diag.List
	for _, c := range cells {
		e := edits[slices.IndexFunc(edits, func(e *bookEdit) bool { return e.name == c.r.tab.name })]
		if err := e.set(c); err != nil {
			problems.Add(c.Pos(), "%v", err)
		}
	}
	if problems != nil {
		return nil, problems
	}
	changed, err := repacked(data, edits, false)
	if err == nil {
		changed, err = b.recalculated(data, changed, edits)
	}
	if err != nil {
		return nil, diag.Errorf(cells[0].Pos(), "cannot write %s: %v", b.name, err)
	}
	return changed, nil
}

func (e *bookEdit) set(c *Cell) error {
	saved := e.find(c)
	covers := func(a area) bool {
		return a.top <= saved.row && saved.row <= a.bottom && a.left <= saved.column && saved.column <= a.right
	}
	switch {
	case saved.hasFormula || slices.ContainsFunc(e.arrays, covers):
		return fmt.Errorf("cell %s holds a formula, which is never replaced; change it by hand, or save to a new file",
			saved.ref())
	case slices.ContainsFunc(e.merges, func(a area) bool { return covers(a) && a.top < a.bottom }):
		return fmt.Errorf("cell %s is merged with those of other rows; unmerge it, or save to a new file", saved.ref())
	}
	tag := func(name string) string { return strings.TrimPrefix(saved.prefix+":"+name, ":") }
	element := fmt.Sprintf(`<%s r="%s"`, tag("c"), saved.ref())
	if saved.style != 0 {
		element += fmt.Sprintf(` s="%d"`, saved.style)
	}
	if c.number {
		element += fmt.Sprintf(`><%s>%s</%[1]s>`, tag("v"), c.Text)
	} else {
		element += fmt.Sprintf(` t="inlineStr"><%s><%s>%s</%[2]s></%[1]s>`, tag("is"), tag("t"), escaped(c.Text))
	}
	e.splices = append(e.splices, splice{saved.start, saved.end, element + "</" + tag("c") + ">"})
	return nil
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder takes any write
	return out.String()
}

// recalculated returns the changed workbook with its formulas' saved values up to date. Where the library's value
// for the old workbook is not the spreadsheet's, its new one is not trusted, and the cell is left without a value.
func (b *Workbook) recalculated(data, changed []byte, edits []*bookEdit) (_ []byte, err error) {
	defer guarded(&err)
	type formula struct {
		in *bookEdit
		savedCell
	}
	var formulas []formula
	for _, e := range edits {
		for _, c := range e.cells {
			if c.hasFormula && c.hasValue {
				formulas = append(formulas, formula{e, c})
			}
		}
	}
	switch {
	case formulas == nil:
		return changed, nil
	case len(formulas) > MaxFormulas:
		return nil, errFormulas
	}
	after, err := Open(b.name, changed)
	if err != nil {
		return nil, err
	}
	for _, f := range formulas {
		f.in.update(f.savedCell, b, after)
	}
	return repacked(data, edits, true)
}

var (
	savedValue = regexp.MustCompile(`(?s)<((?:\w+:)?v)(?:\s[^>]*)?(?:/>|>.*</(?:\w+:)?v>)`)
	volatile   = regexp.MustCompile(`(?i)\b(?:RAND|RANDBETWEEN|NOW|TODAY)\(`)
)

func (e *bookEdit) update(c savedCell, before, after *Workbook) {
	calculate := func(b *Workbook) (string, error) {
		return b.file.CalcCellValue(e.name, c.ref(), excelize.Options{RawCellValue: true})
	}
	now, err := calculate(after)
	at := savedValue.FindSubmatchIndex(e.xml[c.start:c.end])
	if err == nil && sameValue(now, c.value) || at == nil || volatile.MatchString(c.formula) {
		return
	}
	was, errBefore := calculate(before)
	if was == now && (err == nil) == (errBefore == nil) {
		return
	}
	value := ""
	_, notNumber := strconv.ParseFloat(now, 64)
	if errors.Join(err, errBefore) == nil && sameValue(was, c.value) && (c.kind == "str" || c.kind == "b" ||
		notNumber == nil) {
		value = fmt.Sprintf("<%s>%s</%[1]s>", e.xml[c.start+at[2]:c.start+at[3]], escaped(cmp.Or(truths[now], now)))
	}
	e.splices = append(e.splices, splice{c.start + at[0], c.start + at[1], value})
}

var truths = map[string]string{"TRUE": "1", "FALSE": "0"}

// sameValue reports whether a calculated value is a saved one, but for rounding.
func sameValue(calculated, saved string) bool {
	x, errX := strconv.ParseFloat(calculated, 64)
	y, errY := strconv.ParseFloat(saved, 64)
	return cmp.Or(truths[calculated], calculated) == saved ||
		errX == nil && errY == nil && math.Abs(x-y) <= 1e-12*math.Abs(y)
}

var calculatedBy = regexp.MustCompile(`(<(?:\w+:)?calcPr\b[^>]*\bcalcId=")\d+`)

// repacked returns the archive with the edits made. If it is stale, it is marked as calculated by an older
// program, which makes Excel calculate it again.
func repacked(data []byte, edits []*bookEdit, stale bool) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	packer := zip.NewWriter(&out)
	for _, part := range archive.File {
		var content []byte
		for _, e := range edits {
			if e.splices != nil && strings.EqualFold(e.part, strings.ReplaceAll(part.Name, `\`, "/")) {
				content = e.edited()
			}
		}
		if old, err := fs.ReadFile(archive, part.Name); err == nil && stale && path.Base(part.Name) == "workbook.xml" {
			content = calculatedBy.ReplaceAll(old, []byte("${1}0"))
		}
		if err := repack(packer, part, content); err != nil {
			return nil, err
		}
	}
	err = packer.Close()
	return out.Bytes(), err
}

// repack writes a part with new content, or as it is if that is nil.
func repack(packer *zip.Writer, part *zip.File, content []byte) error {
	if content == nil {
		return packer.Copy(part)
	}
	w, err := packer.CreateHeader(&zip.FileHeader{Name: part.Name, Method: zip.Deflate, Modified: part.Modified})
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

func (e *bookEdit) edited() (content []byte) {
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	done := 0
	for _, s := range e.splices {
		content, done = append(append(content, e.xml[done:s.from]...), s.text...), s.to
	}
	return append(content, e.xml[done:]...)
}
