package sheet

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// excelize tells a cell's style, type and formula only after making room for every cell up to the farthest, and
// gives a cell of the plain style that of its column. So a scan of the XML gathers those and checks the limits,
// and the library streams the values.

var (
	errUnzipped = fmt.Errorf("unpacked, it is larger than %d MB, which is the limit; save the sheet as CSV",
		MaxUnzipped>>20)
	errBookCells = fmt.Errorf("it spans more than %d cells, which is the limit; "+
		"delete far-off cells, or save it as CSV",
		MaxWorkbookCells)
	errMerges = fmt.Errorf("it has more than %d merged ranges, which is the limit", MaxMerges)
)

// A scan is what one part of a workbook holds.
type scan struct {
	cells    []savedCell // those with a value or a formula, in order
	merges   []area
	arrays   []area // that one formula fills
	shared   []int  // the length of each text that cells may share
	elements int
}

// A savedCell is a cell as the XML has it. Rows and columns count from 1.
type savedCell struct {
	row, column, style   int
	kind, value, formula string
	hasValue, hasFormula bool
	prefix               string // of its namespace
	start, end           int    // its element's offsets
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

func attribute(e xml.StartElement, key string) string {
	for _, a := range e.Attr {
		if a.Name.Local == key {
			return a.Value
		}
	}
	return ""
}

// filledRows counts the rows that have a value, in the usual spelling of the XML. It is far quicker than a scan.
func filledRows(part []byte) (rows int) {
	for row := range bytes.SplitSeq(part, []byte("</row>")) {
		if bytes.Contains(row, []byte("<v>")) || bytes.Contains(row, []byte("<is>")) {
			rows++
		}
	}
	return rows
}

// scanPart looks through one part, as far as so many rows that are not empty. It stops at the first limit.
// It keeps the cells that have only a style if blanks is set.
func scanPart(part []byte, mostRows int, blanks bool) (*scan, error) {
	decoder := xml.NewDecoder(bytes.NewReader(part))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	s := &scan{}
	var c, last savedCell
	var within string
	rows, spanned := 0, 0
	for {
		offset := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err == io.EOF { //nolint:errorlint // the decoder returns io.EOF itself
			return s, nil
		}
		switch t := token.(type) {
		case xml.StartElement:
			within, err = t.Name.Local, s.start(t, &c)
			if within == "c" {
				c.prefix, c.start = t.Name.Space, offset
			}
		case xml.CharData:
			switch {
			case within == "v":
				c.value = string(t)
			case within == "f":
				c.formula = string(t)
			case len(s.shared) > 0:
				s.shared[len(s.shared)-1] += len(t)
			}
		case xml.EndElement:
			within = ""
			if t.Name.Local != "c" || !c.hasValue && !c.hasFormula && !blanks {
				continue
			}
			c.end = int(decoder.InputOffset())
			if c.row != last.row {
				rows, last.column = rows+1, 0
			}
			if rows > mostRows {
				return s, errRows
			}
			s.cells, spanned, last = append(s.cells, c), spanned+max(1, c.column-last.column), c
		}
		switch {
		case err != nil: // the library would take the rows before a fault for the whole sheet
			return s, errDamaged
		case spanned > MaxWorkbookCells && !blanks:
			return s, errBookCells
		case len(s.merges) > MaxMerges:
			return s, errMerges
		}
	}
}

// start takes in an element, of which c is the latest cell. A row or a cell without a reference is the next one.
func (s *scan) start(e xml.StartElement, c *savedCell) (err error) {
	s.elements++
	switch e.Name.Local {
	case "row":
		*c = savedCell{row: c.row + 1}
		if ref := attribute(e, "r"); ref != "" {
			before := c.row
			if c.row, err = strconv.Atoi(ref); c.row < before || c.row > excelize.TotalRows {
				return errDamaged
			}
		}
	case "c":
		*c = savedCell{row: c.row, column: c.column + 1, kind: attribute(e, "t")}
		if style := attribute(e, "s"); style != "" {
			c.style, _ = strconv.Atoi(style) // else the plain style
		}
		if ref := attribute(e, "r"); ref != "" {
			c.column, _, err = excelize.CellNameToCoordinates(ref)
		}
	case "v", "is":
		c.hasValue = true
	case "f":
		c.hasFormula = true
		if a, err := areaOf(attribute(e, "ref")); err == nil && attribute(e, "t") != "shared" {
			s.arrays = append(s.arrays, a)
		}
	case "si":
		s.shared = append(s.shared, 0)
	case "mergeCell":
		var a area
		a, err = areaOf(attribute(e, "ref"))
		s.merges = append(s.merges, a)
	}
	return err
}
