package source

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// A cellEditor gathers the changes to a game's sheets.
type cellEditor struct {
	*loader       // that has read the game again, since a Tree keeps no sheets
	revised *Node // with each changed value as its cell will be read
	cells   map[*sheetEntry][]*sheet.Cell
}

// locate returns the cell that holds the value at a path, or could, and the length of the cell's own path.
func (w *cellEditor) locate(p Path) (found *sheet.Cell, in *sheetEntry, depth int) {
	for _, e := range w.entries {
		row := len(e.into)
		if len(p) <= row || name.Fold(p[:row].String()) != name.Fold(e.Into) {
			continue
		}
		for _, keys := range []int{2, 1, 0} {
			if len(p) <= row+keys || (keys == 0) != e.table.OneKey {
				continue
			}
			own := p[:row+1+keys]
			c := e.table.Cell(p.key(row), own.key(row+1), own.key(row+2))
			if c != nil && (found == nil || found.Text == "" && c.Text != "") {
				found, in, depth = c, e, len(own)
			}
		}
	}
	return found, in, depth
}

// set makes a change in its cell, and reports whether it has one.
func (w *cellEditor) set(c change) (bool, diag.List) {
	cell, in, depth := w.locate(c.path)
	if cell == nil || depth < len(c.path) && cell.Text == "" {
		return false, nil
	}
	if i := slices.IndexFunc(w.cells[in], cell.Same); i >= 0 {
		cell = w.cells[in][i]
	} else {
		w.cells[in] = append(w.cells[in], cell)
	}
	var err error
	value := shortMembers(c.value, c.path)
	if depth == len(c.path) && value.Kind == Scalar && c.path.sideDepth() == 0 {
		value = &Node{Kind: Scalar}
		value.Text, err = cell.Set(spellings(c.value.Text, isModifier(w.revised, c.path))...)
	} else {
		err = w.setPart(cell, c, depth, value)
	}
	if err != nil {
		return true, diag.Errorf(cell.Pos(), "cannot write %s: %v", c.path, err)
	}
	w.revised = new(Draft).replaced(w.revised, c.path, 0, value)
	return true, nil
}

// spellings returns a value and, for a number, the same with or without a percent sign. In a modifier the two differ.
func spellings(text string, modifier bool) []string {
	digits, percent := strings.CutSuffix(text, "%")
	n, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || modifier:
		return []string{text}
	case percent:
		return []string{text, strconv.FormatFloat(n/100, 'g', 15, 64)}
	}
	return []string{text, strconv.FormatFloat(n*100, 'g', 15, 64) + "%"}
}

// shortMembers writes the members at a path that have only a unit and a count as a cell does: 3 goblin, ogre.
func shortMembers(n *Node, at Path) *Node {
	if side := at.sideDepth(); side == 0 || len(at) < side || len(at) > side+1 {
		return n
	}
	var texts []string
	for _, member := range n.items() {
		unit, count := member.Get("unit"), member.Get("count")
		switch {
		case member.Kind == Scalar:
			texts = append(texts, member.Text)
		case len(member.Entries) == 2 && unit != nil && count != nil:
			texts = append(texts, count.Text+" "+unit.Text)
		default:
			return n
		}
	}
	return Word(strings.Join(texts, ", "))
}

// setPart changes a value within a cell that holds several: in its place if it can be found, or else with all the others.
func (w *cellEditor) setPart(cell *sheet.Cell, c change, depth int, value *Node) error {
	read := func(text string) *Node {
		n, _ := w.cell(cell.Read(text))
		return n
	}
	// The paths of a Draft start at the root.
	root := new(Draft).replaced(nil, c.path[:depth], 0, read(cell.Text))
	want := new(Draft).replaced(root, c.path, 0, value).at(c.path[:depth])
	var texts []string
	for at := range len(cell.Text) {
		if rest, found := strings.CutPrefix(cell.Text[at:], c.site.Text); found && c.site.Kind == Scalar {
			texts = append(texts, cell.Text[:at]+cmp.Or(value.Text, value.line(inJSON))+rest)
		}
	}
	for _, text := range append(texts, cmp.Or(want.Text, want.line(inJSON))) {
		if got := read(text); got != nil && diff(got, want, nil) == nil {
			cell.Text = text
			return nil
		}
	}
	return errShape
}

// write puts the changed cells in the files.
func (w *cellEditor) write(files []File) (problems diag.List) {
	done := map[string]bool{}
	for _, first := range w.entries {
		saved, _ := Packed(files).read(first.File.Text, false) // the game was read from these
		var cells []*sheet.Cell
		for _, e := range w.entries {
			if other, _ := Packed(files).read(e.File.Text, false); other.Name == saved.Name {
				cells = append(cells, w.cells[e]...)
			}
		}
		if cells == nil || done[saved.Name] {
			continue
		}
		done[saved.Name] = true
		data, found := rewritten(saved, first.encoding, cells)
		problems = append(problems, found...)
		replaceData(files, saved.Name, data)
	}
	return problems
}

func rewritten(saved File, named encoding.Encoding, cells []*sheet.Cell) ([]byte, diag.List) {
	if book := cells[0].InWorkbook(); book != nil {
		return book.Rewritten(saved.Data, cells)
	}
	patches, problems := sheet.Patches(cells)
	data := saved.Data
	text, _ := unicodeText(data, named) // it was read before
	for _, p := range patches {
		from, to := encodedOffset(saved.Data, named, text, p.From), encodedOffset(saved.Data, named, text, p.To)
		written, err := encodingOf(saved.Data, named).NewEncoder().String(p.Text)
		if err != nil {
			problems.Add(p.From, "cannot write %q in this file's encoding", p.Text)
		}
		data = slices.Concat(data[:from], []byte(written), data[to:])
	}
	return data, problems
}

// encodedOffset returns where a place is in a saved file, given all its text. The bytes around a change are
// never encoded again, since some encodings have two ways to write a character.
func encodedOffset(data []byte, named encoding.Encoding, text string, p diag.Pos) int {
	room := make([]byte, savedOffset(text, p.Line, p.Column))
	_, taken, err := decoder(named).Transform(room, data, true)
	if err != nil && !errors.Is(err, transform.ErrShortDst) {
		return len(data)
	}
	return taken
}

// encodingOf returns the encoding of a saved file, less its byte order mark.
func encodingOf(data []byte, named encoding.Encoding) encoding.Encoding {
	switch start := string(data[:min(len(data), 3)]); {
	case strings.HasPrefix(start, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(start, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case named == nil || start == "\xef\xbb\xbf":
		return unicode.UTF8
	}
	return named
}

// withSortedKeys returns a tree in which the keys of each definition and table are in alphabetical
// order. A sheet gives them in the order of its columns, wherever a change would put a new one.
func withSortedKeys(n *Node, at Path) *Node {
	if n.Kind != Map {
		return n
	}
	sorted := *n
	sorted.Entries = slices.Clone(n.Entries)
	for i, e := range sorted.Entries {
		sorted.Entries[i].Value = withSortedKeys(e.Value, at.then(e.Name))
	}
	if len(at) == 0 || len(at) >= max(definitionDepth(at.key(0)), 2) {
		slices.SortFunc(sorted.Entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
	}
	return &sorted
}
