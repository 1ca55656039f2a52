package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A bestiary has thousands of paths into its entries, of which few are read. So only those become columns,
// with enough of the others to say what is left out.
const (
	sparePerKey = 8
	mostSpare   = MaxColumns / 2
	longestPath = 1000 // bytes
	mostPaths   = 20_000
)

// A jsonPath is a place in the entries of a JSON sheet.
type jsonPath struct {
	title  string
	column Column
	index  int    // of its column in the grid, or -1
	deeper string // the key that a longer path through it is renamed to, if any

	anyPlace bool // it stands for each item of a list

	top   *jsonPath // its first key
	spare int       // columns under a first key that have no key
	below map[name.Key]*jsonPath
}

// A misfit is a value that an entry has in another shape than a key's column takes, as a number
// where others have an object. The key would keep its default.
type misfit struct {
	at         cell
	title, key string // how to read it
}

// A flattener makes a grid of the entries.
type flattener struct {
	*reader
	row      *row
	cells    int
	anyPlace map[name.Key]*jsonPath // by title
	at       cell                   // the place of the byte at offset, since places come in the order of the text
	done     int32
}

func (r *reader) flatten(table jsonValue) {
	f := flattener{reader: r, anyPlace: map[name.Key]*jsonPath{}, at: cell{line: 1, column: 1}}
	entries, root := table.entries(), &jsonPath{}
	if len(entries) > MaxRows {
		r.problems.Add(r.file.At(int(entries[MaxRows].start)), "%v", errRows)
		return
	}
	r.byName = r.namesByKey(table)
	if r.byName {
		r.header.cells = []cell{f.place(entries[0].keyAt)}
	}
	for i, entry := range entries {
		f.row = &row{number: i + 1, start: f.place(entry.keyAt)}
		if r.byName {
			f.row.cells = []cell{plainCell(cell{text: entry.key, line: f.at.line, column: f.at.column})}
		}
		r.nested = r.nested || entry.isContainer()
		if !entry.isContainer() { // a table of one key
			entry.key, entry.members = "value", nil
			entry.members = []jsonValue{entry}
		}
		for _, m := range entry.members {
			if !r.byName || name.Fold(m.key) != "name" || r.renames["name"] != "" {
				f.add(root, m)
			}
		}
		f.cells += len(f.row.cells)
		if f.cells > r.MaxCells {
			r.fail(f.row.start, "%v", r.errCells())
		}
		if len(r.problems) > diag.MaxProblems || f.cells > r.MaxCells {
			return
		}
		if f.row.first() >= 0 {
			r.rows = append(r.rows, *f.row)
		}
	}
	if r.rows == nil {
		r.problems.Add(r.file.At(int(table.start)), "the sheet's entries have no values")
	}
	r.body, r.file.Label = r.rows, r.entryLabel
}

// namesByKey reports whether the entries are named by their keys in a map, or a table's by their places in
// a list. Those that have a name and are under a number go by the name.
func (r *reader) namesByKey(table jsonValue) bool {
	first := table.entries()[0]
	hasName := slices.ContainsFunc(first.members, func(m jsonValue) bool { return name.Fold(m.key) == "name" })
	switch {
	case slices.ContainsFunc(r.Renames, func(to Rename) bool { return name.Fold(to.Key.Text) == "name" }):
		return false
	case !table.isObject():
		return !first.isObject()
	}
	return !hasName || r.Chart || !isDigits(first.key)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// place returns an empty cell at an offset, which is none before the last one asked for.
func (f *flattener) place(offset int32) cell {
	for _, c := range f.file.Text[min(f.done, offset):offset] {
		f.at.column++
		if c == '\n' {
			f.at = cell{line: f.at.line + 1, column: 1}
		}
	}
	f.done = max(f.done, offset)
	return f.at
}

func (f *flattener) path(parent *jsonPath, key string) *jsonPath {
	folded := name.Fold(key)
	if p := parent.below[folded]; p != nil {
		return p
	}
	p := &jsonPath{title: key, index: -1, top: parent.top}
	if parent.top == nil {
		p.top = p
	} else {
		p.title = parent.title + "." + key
	}
	// Of a list's items, a key that takes one value has that of the first that gives one.
	if starred := f.patternFor(p.title); starred != "" && f.renames[name.Fold(p.title)] == "" {
		if column := f.columnOfKey(f.renames[starred]); !column.isList() {
			p.title, p.anyPlace = string(starred), true
			p = cmp.Or(f.anyPlace[starred], p)
			f.anyPlace[starred] = p
		}
	}
	p.deeper = f.renamedBelow(p.title)
	if !f.ignored(p.title) {
		p.column = f.columnFor(p.title)
	}
	if parent.below == nil {
		parent.below = map[name.Key]*jsonPath{}
	}
	parent.below[folded] = p
	if len(f.paths) < mostPaths {
		f.paths = append(f.paths, p.title)
	}
	return p
}

// add gives the row the cells of a value.
func (f *flattener) add(parent *jsonPath, v jsonValue) {
	if len(parent.title)+len(v.key) > longestPath || len(f.problems) > diag.MaxProblems {
		return
	}
	p := f.path(parent, v.key)
	holds, read := p.column.holds, p.column.Key != ""
	plainList := v.kind == '[' && !slices.ContainsFunc(v.members, jsonValue.isContainer)
	inParts := v.isObject() && p.column.Part == "" && f.keys[p.column.Folded].Nests && holds != Side
	switch {
	case !v.isContainer():
		text, kind := trimmed(lineEnds.Replace(v.text)), textCell
		if v.kind == '0' {
			text, kind = shortest(text), numberCell
		}
		f.put(p, v, text, kind)
		if p.deeper != "" && !read && !isBlank(text) && !f.ignored(p.title) {
			f.row.misfits = append(f.row.misfits, misfit{f.place(v.start), p.title, p.deeper})
		}
		return
	case !read, inParts:
	case plainList && !p.column.isFormula() && holds != Switch:
		var items []string
		for _, m := range v.members {
			items = append(items, oneLine(m.text))
		}
		f.put(p, v, trimmed(strings.Join(items, "\n")), listCell)
	case holds == Side, holds == Waves, holds == Choices && v.isObject() && p.deeper == "" && !hasText(v):
		f.put(p, v, f.file.Text[v.start:v.end], textCell) // JSON is YAML
		return
	case !p.column.isList() && p.column.Folded != "about":
		if leaf, title := firstLeaf(v, p.title, p.column.isFormula()); title != "" {
			at := f.place(v.start)
			at.text = leaf.text
			f.row.misfits = append(f.row.misfits, misfit{at, title, p.column.path()})
		}
	}
	for _, m := range v.members {
		if !read || !plainList || p.deeper != "" && f.renames[name.Fold(p.title+"."+m.key)] != "" {
			f.add(p, m)
		}
	}
}

// hasText reports whether an object holds more than numbers, as the weights of options do not.
func hasText(v jsonValue) bool {
	return slices.ContainsFunc(v.members, func(m jsonValue) bool { return m.kind != '0' })
}

// firstLeaf returns the first value within another, and its path. If it is to be a number, one that is comes first.
func firstLeaf(v jsonValue, title string, number bool) (leaf jsonValue, path string) {
	if !v.isContainer() && !isBlank(v.text) {
		return v, title
	}
	for _, m := range v.members {
		next, at := firstLeaf(m, title+"."+m.key, number)
		if at != "" && (!number || isNumeric(next.text)) {
			return next, at
		}
		if path == "" {
			leaf, path = next, at
		}
	}
	return leaf, path
}

// put fills a path's cell in the row, if the path has a column or earns one.
func (f *flattener) put(p *jsonPath, v jsonValue, text string, kind cellKind) {
	read := p.column.Key != "" || f.Chart || f.meansHP(name.Fold(p.title))
	if p.index < 0 {
		spare := len(f.header.cells) < mostSpare && (p.top.spare < sparePerKey || f.keyAtEnd(p.title) != "")
		if !read && !spare {
			return
		}
		title := f.place(v.keyAt)
		title.text, p.index = p.title, len(f.header.cells)
		if p.index >= MaxColumns {
			f.fail(title, "%v", errColumns)
		}
		f.header.cells = append(f.header.cells, title)
		p.top.spare++
	}
	c := f.place(v.start)
	c.text, c.kind = text, kind
	f.row.cells = widened(f.row.cells, p.index+1)
	switch old := &f.row.cells[p.index]; {
	case p.anyPlace && old.text != "":
	case read && old.line != 0 && !p.anyPlace:
		f.fail(c, "this entry has %q twice; keep one", p.title)
	default:
		*old = plainCell(c)
	}
}

// plainCell marks a cell in which an escape stands for what no text file may hold.
func plainCell(c cell) cell {
	if strings.ContainsFunc(c.text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		c.kind = controlCell
	}
	return c
}

// checkMisfits refuses each shape of value from which a row would get nothing for its key.
func (r *reader) checkMisfits() {
	seen := map[string]bool{}
	for _, x := range r.body {
		for _, m := range x.misfits {
			key, given := r.columnOfKey(m.key), false
			for i, column := range r.columns {
				given = given || column.Folded == key.Folded && column.Part == key.Part && x.cell(i).text != ""
			}
			if key.Folded == "name" && !r.byName { // the first column only stands in for the names
				given = given && r.columnFor(r.titles[r.names]).Folded == "name"
			}
			if given || key.isList() || seen[m.title] || len(r.problems) > diag.MaxProblems {
				continue
			}
			seen[m.title] = true
			ignore := m.title
			if m.at.text != "" {
				ignore, _, _ = strings.Cut(m.title, ".")
			}
			r.fail(m.at, "no column reads %s from a value of this shape; "+
				"write columns: {%s: %[1]s} to read it, or %[3]s", m.key, inYAML(m.title), r.ignoring(ignore))
		}
	}
}

// entryLabel names the entry at a place of the file's text, and the path of a value that starts there.
func (r *reader) entryLabel(line, column int) string {
	at := sort.Search(len(r.rows), func(i int) bool {
		start := r.rows[i].start
		return cmp.Or(cmp.Compare(int(start.line), line), cmp.Compare(int(start.column), column)) > 0
	})
	x := r.rows[max(at-1, 0)]
	label := fmt.Sprintf("entry %d", x.number)
	if named := r.columnOf("name"); named >= 0 && x.cell(named).text != "" {
		label += " (" + oneLine(x.cell(named).text) + ")"
	}
	i := slices.IndexFunc(x.cells, func(c cell) bool { return int(c.line) == line && int(c.column) == column })
	if i >= 0 && r.header.cell(i).text != "" {
		label += ", " + r.header.cell(i).text
	}
	return label
}
