package source

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// locate returns the cell that holds the value at a path, or could, and the length of the cell's own path.
func (w *editor) locate(p Path) (found *sheet.Cell, depth int) {
	if w.game.entries == nil {
		_, _ = w.game.load(w.files[0].Asked) // these files have loaded before
	}
	for _, e := range w.game.entries {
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
				found, depth = c, len(own)
			}
		}
	}
	return found, depth
}

// cellFor is locate for a cell that is to change. It returns the same one for each value in it.
func (w *editor) cellFor(p Path) (*sheet.Cell, int) {
	cell, depth := w.locate(p)
	if cell == nil || depth < len(p) && cell.Text == "" {
		return nil, 0
	}
	if i := slices.IndexFunc(w.cells, cell.Same); i >= 0 {
		return w.cells[i], depth
	}
	w.cells = append(w.cells, cell)
	return cell, depth
}

// setCell makes a change in its cell, whose own path has a depth.
func (w *editor) setCell(cell *sheet.Cell, depth int, c change) (err error) {
	value := shortMembers(c.value, c.path)
	if depth == len(c.path) && value.Kind == Scalar && c.path.sideDepth() == 0 {
		value = &Node{Kind: Scalar}
		value.Text, err = cell.Set(spellings(c.value.Text, isModifier(w.revised, c.path))...)
	} else {
		err = w.setPart(cell, c, depth, value)
	}
	w.revised = w.revised.withAt(c.path, value)
	return err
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

// setPart changes one of a cell's several values: in its place if it can be found, or else with all the others.
func (w *editor) setPart(cell *sheet.Cell, c change, depth int, value *Node) error {
	read := func(text string) *Node {
		n, _ := w.game.cell(cell.Read(text))
		return n
	}
	// Short forms are known by their paths from the root.
	root := (*Node)(nil).withAt(c.path[:depth], read(cell.Text))
	want := root.withAt(c.path, value).At(c.path[:depth])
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

// writeCells puts the changed cells in their files.
func (w *editor) writeCells() (problems diag.List) {
	byFile := map[string][]*sheet.Cell{}
	for _, c := range w.cells {
		byFile[c.Pos().File.Name] = append(byFile[c.Pos().File.Name], c)
	}
	for _, e := range w.game.entries {
		saved, _ := Packed(w.files).read(e.File.Text, false) // the game was read from these
		if cells := byFile[saved.Name]; cells != nil {
			data, found := rewritten(saved, e.encoding, cells)
			problems = append(problems, found...)
			w.replace(saved, data)
			delete(byFile, saved.Name)
		}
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
	encoder, _ := encoderOf(data, named)
	for _, p := range patches {
		from, to := encodedOffset(saved.Data, named, text, p.From), encodedOffset(saved.Data, named, text, p.To)
		written, err := encoder.String(p.Text)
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
