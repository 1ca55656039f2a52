package source

import (
	"regexp"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// readRows adds a definition for each row below the header.
func (t *table) readRows(into *section) {
	t.numbers = t.numberStyle()
	titled := len(t.header.cells)
	for titled > 0 && t.header.cells[titled-1].text == "" {
		titled--
	}
	for _, r := range t.body {
		switch {
		case len(t.problems) > diag.MaxProblems:
			return
		case t.isComment(r), t.repeatsHeader(r):
		case t.looksLikeHeader(r) && name.Fold(titleOf(r.cell(t.names))) == name.Fold(titleOf(t.header.cell(t.names))):
			t.secondHeader(r, t.header)
			return
		case t.separator == 0 || t.fits(r, titled):
			t.readRow(r, into)
		}
	}
}

// isComment reports whether a row starts with a # that is not part of a value, as in #12 or #REF!.
func (t *table) isComment(r row) bool {
	first := r.cells[0].text
	return strings.HasPrefix(first, "#") && !spreadsheetError.MatchString(first) &&
		(t.names <= 0 || r.cell(t.names).text == "" || strings.HasPrefix(first, "# "))
}

func (t *table) repeatsHeader(r row) bool {
	for i := range max(len(r.cells), len(t.header.cells)) {
		if !strings.EqualFold(r.cell(i).text, t.header.cell(i).text) {
			return false
		}
	}
	return true
}

var (
	thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}$`)
	hundreds  = regexp.MustCompile(`^0\d\d$|^\d00$`)
)

// fits reports whether a row of a text file ends where the titles do. One that
// runs on most likely has a separator inside a cell, which shifts all after it.
func (t *table) fits(r row, titled int) bool {
	for _, c := range r.cells[min(titled, len(r.cells)):] {
		if c.text != "" && (t.separator == ',' || len(r.cells) > len(t.header.cells)) {
			t.fail(t.pos(c), "this row has more cells than the header has titles; put a cell that holds %q in quotes, or give this column a title", t.separator)
			return false
		}
	}
	for i := 1; t.separator == ',' && len(r.cells) > len(t.header.cells) && i < len(r.cells); i++ {
		if left, right := r.cells[i-1], r.cells[i]; thousands.MatchString(left.text) && hundreds.MatchString(right.text) {
			t.warnings.Add(t.pos(left), "this row is longer than the header, and %s,%s is read as two cells; if it is one number, write %[1]s%[2]s", left.text, right.text)
		}
	}
	return true
}

func (t *table) readRow(r row, into *section) {
	nameCell := r.cell(t.names)
	definition := &Node{Kind: Map, Style: Cell, Pos: t.pos(nameCell), Entries: make([]Entry, 0, r.filled())}
	for i, c := range r.cells {
		if column := t.columns[i]; i != t.names && column.key != "" {
			t.put(definition, column, t.value(c, column))
		}
	}
	written := strings.Join(strings.Fields(nameCell.text), " ")
	key := name.Fold(written)
	switch {
	case spreadsheetError.MatchString(written) || nameCell.fault != "":
		t.value(nameCell, t.columns[t.names])
		return
	case strings.Trim(string(key), "_=`*") == "": // nothing, or a ruled line
		if len(definition.Entries) > 0 {
			t.fail(definition.Entries[0].Pos, "this row has no name in column %s", letters(t.names))
		}
		return
	case r.number == t.body[len(t.body)-1].number && (key == "total" || key == "totals" || key == "grand_total"):
		t.warnings.Add(definition.Pos, "%q is taken to sum up the table, and is left out; start it with # to say so, or move it up if it is a definition", written)
		return
	case r.filled() == 1 && t.header.filled() > 1 && t.root.at(t.spec.into).Get(key) == nil:
		t.warnings.Add(definition.Pos, "%q has no values, and is read as a definition; if it is a heading or a note, start it with #", written)
	case key == "total" || key == "sum" || key == "average":
		t.warnings.Add(definition.Pos, "%q is read as a definition; if it sums up the others, start it with #", written)
	}
	t.define(Entry{written, key, definition.Pos, definition}, into)
}

// put adds a cell's value, if it has one, to a definition that is being made.
func (t *table) put(definition *Node, c column, value *Node) {
	if value == nil {
		return
	}
	i := definition.find(c.folded)
	if c.subkey != "" {
		if i >= 0 && definition.Entries[i].Value.Kind == Map {
			definition.Entries[i].Value = definition.Entries[i].Value.With(c.subkey, value)
			return
		}
		value = (&Node{Kind: Map, Style: Cell, Pos: value.Pos}).With(c.subkey, value)
	}
	if i >= 0 {
		t.fail(value.Pos, "this row gives %s twice", c.key)
		return
	}
	definition.Entries = append(definition.Entries, Entry{c.key, c.folded, value.Pos, value})
}

// define adds a row to a section. Several sheets may each give some keys of one definition.
func (t *table) define(e Entry, into *section) {
	i := into.rows.find(e.Key)
	if i >= 0 {
		other := into.rows.entries[i]
		if other.Value.Pos.File == t.file {
			t.fail(e.Pos, "%q is also the name of the row at %s; give each row a name of its own", e.Name, other.Value.Pos)
			return
		}
		for _, own := range e.Value.Entries {
			if first := other.Value.Get(own.Key); first != nil && first.Style == Cell && len(diff(first, own.Value, nil)) > 0 {
				t.fail(own.Pos, "%q already has its %s from %s; keep one", e.Name, own.Name, first.Pos)
			}
		}
		e = Entry{other.Name, e.Key, other.Pos, merge([]*Node{other.Value, e.Value}, nil)}
	}
	if like := t.spec.like; like != nil && e.Value.Get("like") == nil && name.Fold(like.Text) != e.Key {
		e.Value.Entries = append(e.Value.Entries, Entry{"like", "like", like.Pos, like})
	}
	if i >= 0 {
		into.rows.entries[i] = e
	} else {
		into.rows.add(e)
	}
}
