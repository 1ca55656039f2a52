package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// headerDepth is how many rows, not counting empty ones, may stand above the header.
const headerDepth = 200

// A table is a grid on its way to being definitions.
type table struct {
	*loader
	*grid
	spec    sheetSpec
	root    *Node
	keys    map[name.Key]string // that a column may be, as the rules write them
	body    []row
	columns []column
	names   int // the column of the names
	numbers numberStyle
	words   map[name.Key]bool // that "action is" asks about, once needed
}

// A column is what a title stands for.
type column struct {
	key, subkey string // cost and fp for cost.fp; no key for a column that is left out
	folded      name.Key
	holds       content
}

func newTable(l *loader, root *Node, spec sheetSpec) *table {
	t := &table{loader: l, spec: spec, root: root, keys: map[name.Key]string{"name": "name"}}
	keys := keysOf(root, spec.into.key(0))
	if spec.into.key(0) == "actions" {
		keys = slices.Concat(actionFields(root), keys)
	}
	for _, key := range keys {
		t.keys[name.Fold(key)] = key
	}
	return t
}

// titleOf returns a header cell's text on one line, without a # that marks the header.
func titleOf(c cell) string { return strings.Join(strings.Fields(strings.TrimLeft(c.text, "#")), " ") }

// columnFor returns the key that a title stands for, after renaming.
func (t *table) columnFor(title string) column {
	if renamed := t.spec.columns.Get(name.Fold(title)); renamed != nil {
		title = renamed.Text
	}
	if key := t.keys[name.Fold(title)]; key != "" {
		return t.columnOf(key, "")
	}
	key, subkey, _ := strings.Cut(title, ".")
	if key = t.keys[name.Fold(key)]; subkey != "" && among(name.Fold(key), nestingKeys) {
		return t.columnOf(key, strings.TrimSpace(subkey))
	}
	return column{}
}

// score counts the different keys that a row would name as a header.
func (t *table) score(r row) int {
	seen := map[column]bool{}
	for _, c := range r.cells {
		if column := t.columnFor(titleOf(c)); column.key != "" {
			seen[column] = true
		}
	}
	return len(seen)
}

// bestHeader returns the first of the rows that names most keys, or -1. Of two
// that name as many, a comment or a title loses by having fewer cells.
func (t *table) bestHeader(rows []row) (index, rating int) {
	index = -1
	for i, r := range rows[:min(len(rows), headerDepth)] {
		score := t.score(r)
		merit := score*4 + 2*min(r.filled()-1, 1)
		if !strings.HasPrefix(r.cells[0].text, "#") {
			merit++
		}
		// A row of data may hold a word that is a key too, but no header holds a number.
		if score > 0 && merit > rating && (index < 0 || !slices.ContainsFunc(r.cells, isNumberCell)) {
			index, rating = i, merit
		}
	}
	return index, rating
}

func isNumberCell(c cell) bool { return unsignedNumber.MatchString(c.text) }

// rate says how well some rows split: by their header or, with none, by their width.
func (t *table) rate(rows []row) int {
	if _, rating := t.bestHeader(rows); rating > 0 || len(rows) == 0 {
		return rating * MaxColumns
	}
	return rows[len(rows)-1].filled() - 1
}

func (t *table) findHeader() bool {
	at, _ := t.bestHeader(t.rows)
	if at < 0 && t.spec.into.key(0) == "actions" && len(t.rows) > 0 {
		at = max(0, slices.IndexFunc(t.rows, func(r row) bool { return r.filled() > 1 }))
	}
	if at < 0 {
		pos := diag.Pos{File: t.file}
		if len(t.rows) > 0 {
			pos = t.pos(t.rows[0].cells[0])
		}
		t.fail(pos, `the sheet has no header: no row has "name" or a key of %s; rename its columns in the rules, as in columns: {Hit Points: hp}`, t.spec.into)
		return false
	}
	t.header, t.body = t.rows[at], t.rows[at+1:]
	t.file.Label = t.label
	for i := 0; i+1 < at; i++ {
		if t.looksLikeHeader(t.rows[i]) && slices.ContainsFunc(t.rows[i+1].cells, isNumberCell) {
			t.secondHeader(t.header, t.rows[i])
			return false
		}
	}
	// Sorting a table together with its header leaves rows above it.
	if i := slices.IndexFunc(t.rows[:at], t.looksLikeData); i >= 0 {
		t.warnings.Add(t.pos(t.rows[i].cells[0]), "this looks like a row of the table, but stands above the header in row %d, and is left out", t.header.number)
	}
	return true
}

func (t *table) looksLikeData(r row) bool {
	return r.filled() > t.header.filled()/2 && slices.ContainsFunc(r.cells, isNumberCell) && !strings.HasPrefix(r.cells[0].text, "#")
}

func (t *table) looksLikeHeader(r row) bool {
	return !slices.ContainsFunc(r.cells, isNumberCell) && t.score(r) >= max(2, r.filled()-1)
}

func (t *table) secondHeader(r, first row) {
	t.fail(t.pos(r.cells[0]), "this is a second header, unlike the one in row %d; give each table a sheet of its own", first.number)
}

// matchColumns gives each column its key, and reports whether the rows can be read.
func (t *table) matchColumns() bool {
	before := len(t.problems)
	var titles []string
	for _, c := range t.header.cells {
		titles = append(titles, titleOf(c))
	}
	for _, r := range t.body {
		titles = append(titles, make([]string, max(0, len(r.cells)-len(titles)))...)
	}
	t.checkRenames(titles)
	t.columns = make([]column, len(titles))
	ignored := make([]bool, len(titles))
	for i, title := range titles {
		ignored[i] = t.header.cell(i).text == "#" ||
			slices.ContainsFunc(t.spec.ignore, func(n *Node) bool { return name.Fold(n.Text) == name.Fold(title) })
		if !ignored[i] {
			t.columns[i] = t.columnFor(title)
		}
	}
	t.findNames(titles, ignored)
	var unmatched []int
	for i, title := range titles {
		if t.columns[i].key == "" && !ignored[i] && t.holdsWordField(i) {
			t.columns[i] = t.columnOf(title, "")
		}
		if first := slices.Index(t.columns, t.columns[i]); first < i && t.columns[i].key != "" {
			t.fail(t.pos(t.header.cell(i)), "columns %s and %s both give %s; rename or ignore one", letters(first), letters(i), t.columns[i].key)
		} else if t.columns[i].key == "" && !ignored[i] && (title != "" || t.hasValues(i)) {
			unmatched = append(unmatched, i)
		}
	}
	t.warnUnmatched(unmatched, titles)
	return len(t.problems) == before
}

func (t *table) checkRenames(titles []string) {
	known := slices.DeleteFunc(slices.Clone(titles), func(title string) bool { return title == "" })
	for _, e := range t.spec.columns.entries() {
		switch {
		case !among(e.Key, titles):
			t.fail(e.Pos, "%s has no column %q%s", t.file.Name, e.Name, offer(e.Name, known))
		case t.columnFor(e.Name).key != "":
		case t.spec.into.key(0) == "actions" && e.Value.Kind == Scalar:
			t.keys[name.Fold(e.Value.Text)] = e.Value.Text // a field, which the checker holds to being read
		default:
			t.fail(e.Value.Pos, "%q is not a key of %s%s", e.Value.Text, t.spec.into, name.Suggest(e.Value.Text, t.keyNames()))
		}
	}
}

func (t *table) keyNames() []string {
	var names []string
	for _, key := range t.keys {
		names = append(names, key)
	}
	return names
}

// findNames takes the name column, else the first that is in use.
func (t *table) findNames(titles []string, ignored []bool) {
	t.names = slices.IndexFunc(t.columns, func(c column) bool { return c.folded == "name" })
	for i := 0; t.names < 0 && i < len(titles); i++ {
		if !ignored[i] && (titles[i] != "" || t.hasValues(i)) {
			t.names = i
		}
	}
	t.names = max(t.names, 0)
	t.columns[t.names] = t.columnOf("name", "")
}

func (t *table) hasValues(column int) bool {
	return slices.ContainsFunc(t.body, func(r row) bool { return r.cell(column).text != "" && !t.isComment(r) })
}

// holdsWordField reports whether a column of actions has a word that "action is" asks about.
func (t *table) holdsWordField(column int) bool {
	if t.spec.into.key(0) != "actions" || titleOf(t.header.cell(column)) == "" {
		return false
	}
	if t.words == nil {
		t.words = map[name.Key]bool{}
		for _, word := range t.root.mentions(wordRead, nil) {
			t.words[name.Fold(word)] = word != "none"
		}
	}
	return slices.ContainsFunc(t.body, func(r row) bool { return t.words[name.Fold(r.cell(column).text)] })
}

func (t *table) warnUnmatched(columns []int, titles []string) {
	if len(columns) == 0 || t.spec.ignoreRest {
		return
	}
	var list []string
	keys := t.keyNames()
	for _, i := range columns {
		item := fmt.Sprintf("%q", titles[i])
		near, ok := name.Nearest(titles[i], keys)
		ok = ok && (len(titles[i]) > 2 || len(near) > 2) // XP is no slip for mp
		if slices.Contains(rules.ActionsSynonyms, string(name.Fold(titles[i]))) && slices.Contains(keys, "actions") {
			near, ok = "actions", true
		}
		if ok {
			item += fmt.Sprintf(" (did you mean %q?)", near)
		} else if titles[i] == "" {
			item = "the untitled column " + letters(i)
		}
		list = append(list, item)
	}
	t.warnings.Add(t.pos(t.header.cells[min(columns[0], len(t.header.cells)-1)]),
		"columns that match no key of %s are left out: %s; rename them with columns, or write ignore: rest", t.spec.into, strings.Join(list, ", "))
}
