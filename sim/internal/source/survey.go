package source

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	errUnzipped  = fmt.Errorf("unpacked, it is larger than %d MB, which is the limit; save the sheet as CSV", MaxUnzipped>>20)
	errBookCells = fmt.Errorf("it spans more than %d cells, which is the limit; delete far-off cells, or save the sheet as CSV", MaxWorkbookCells)
	errMerges    = fmt.Errorf("it has more than %d merged ranges, which is the limit", MaxMerges)
)

// survey looks through a workbook before the library does, which would make
// room for every cell up to the farthest, and which reads a formula that has no
// saved value as an empty cell. It returns the cells of such formulas.
func survey(data []byte) (unworked map[string]bool, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamagedBook
	}
	room := uint64(MaxUnzipped)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, errUnzipped
		}
		room -= part.UncompressedSize64
	}
	s := surveyor{unworked: map[string]bool{}, zeros: map[string]bool{}, uses: map[string]int{}}
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			return nil, errDamagedBook
		}
		if err := s.part(content, strings.Contains(part.Name, "worksheets/")); err != nil {
			return nil, err
		}
	}
	unpacked := 0
	for index, uses := range s.uses {
		if i, err := strconv.Atoi(strings.TrimSpace(index)); err == nil && 0 <= i && i < len(s.shared) {
			unpacked += uses * s.shared[i]
		}
	}
	if unpacked > MaxUnzipped {
		return nil, errUnzipped
	}
	// Some libraries save every formula as 0, and ask the spreadsheet to work them out.
	if s.recalculate && !s.worked {
		maps.Copy(s.unworked, s.zeros)
	}
	return s.unworked, nil
}

type surveyor struct {
	elements, cells, merges int
	width                   int // of the row so far
	unworked, zeros         map[string]bool
	worked, recalculate     bool
	shared                  []int          // the length of each text that cells may share
	uses                    map[string]int // of each, by its index

	cell struct {
		ref, value      string
		kind            string
		formula, valued bool
	}
}

func (s *surveyor) part(content io.Reader, isSheet bool) error {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	inValue, inShared := false, false
	for {
		token, err := decoder.RawToken()
		switch t := token.(type) {
		case nil:
			// The library would take the rows before a fault for the whole sheet.
			if isSheet && err != io.EOF { //nolint:errorlint // the decoder returns io.EOF itself
				return errDamagedBook
			}
			return nil
		case xml.StartElement:
			inValue, inShared = t.Name.Local == "v", inShared || t.Name.Local == "si"
			if err := s.element(t); err != nil {
				return err
			}
		case xml.CharData:
			if inValue {
				s.cell.value = string(t)
			} else if inShared {
				s.shared[len(s.shared)-1] += len(t)
			}
		case xml.EndElement:
			inValue, inShared = false, inShared && t.Name.Local != "si"
			if t.Name.Local == "c" {
				s.endCell()
			}
		}
	}
}

func (s *surveyor) element(e xml.StartElement) error {
	attribute := func(key string) string {
		if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == key }); i >= 0 {
			return e.Attr[i].Value
		}
		return ""
	}
	s.elements++
	switch e.Name.Local {
	case "row":
		s.width = 0
		s.cells++
	case "c":
		s.cell.ref, s.cell.kind = attribute("r"), attribute("t")
		s.cell.value, s.cell.formula, s.cell.valued = "", false, false
		a, _ := areaOf(s.cell.ref) // a cell without a reference is the next one
		width := max(a.right, s.width+1)
		s.cells, s.width = s.cells+width-s.width, width
	case "si":
		s.shared = append(s.shared, 0)
	case "f":
		s.cell.formula = true
	case "v":
		s.cell.valued = true
	case "mergeCell":
		a, _ := areaOf(attribute("ref"))
		s.cells += a.right * (a.bottom - a.top + 1)
		s.merges++
	case "calcPr":
		s.recalculate = attribute("fullCalcOnLoad") != ""
	}
	switch {
	case s.cells > MaxWorkbookCells || s.elements > 3*MaxWorkbookCells:
		return errBookCells
	case s.merges > MaxMerges:
		return errMerges
	}
	return nil
}

func (s *surveyor) endCell() {
	switch c := s.cell; {
	case c.kind == "s":
		s.uses[c.value]++
	case !c.formula:
	case !c.valued || c.value == "" && c.kind != "str":
		s.unworked[c.ref] = true
	case c.value == "0":
		s.zeros[c.ref] = true
	default:
		s.worked = true
	}
}
