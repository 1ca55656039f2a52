package source

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// A sheetEntry is one entry of sheets.
type sheetEntry struct {
	sheet.Spec
	into     Path // the map that takes the rows
	like     *Node
	encoding encoding.Encoding // nil for Unicode
	table    *sheet.Table      // once it is read
}

var (
	// sheetSections are in the order of reading. The columns of actions are the fields that the others read.
	sheetSections = []name.Key{"statuses", "traits", "units", "actions", "tables", "encounters"}

	textSheets     = []string{".csv", ".tsv", ".tab"}
	jsonFiles      = []string{".json"}
	workbooks      = []string{".xlsx", ".xlsm"}
	otherWorkbooks = []string{".xls", ".xlsb", ".ods", ".numbers"}
)

func hasExtension(file string, extensions ...[]string) bool {
	return slices.Contains(slices.Concat(extensions...), strings.ToLower(path.Ext(file)))
}

// IsWorkbook reports whether a sheet's file is an archive, as an xlsx workbook is.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// sheets returns root with the rows of its sheets in place of the sheets key.
func (l *loader) sheets(root *Node) *Node {
	list, written := root.Get("sheets").items(), root.Without("sheets")
	if len(list) > MaxFiles {
		l.fail(list[MaxFiles].Pos, "the game has more than %d sheets, which is the limit", MaxFiles)
		return written
	}
	bare := written
	for _, item := range list {
		if e := l.sheetEntry(item); e != nil {
			l.entries, bare = append(l.entries, e), withSection(bare, e.into, item.Pos)
		}
	}
	root = bare
	for _, section := range sheetSections {
		known := sync.OnceValue(func() sheet.Rules { return rulesFor(root, section) })
		for _, e := range l.entries {
			if e.into.key(0) == section {
				e.table = l.table(e, known())
			}
		}
		root = l.withRows(root, section)
	}
	if !l.broken && l.settle(root) {
		root = bare
		for _, section := range sheetSections {
			root = l.withRows(root, section)
		}
	}
	return placeGroups(root, written.Get("traits"))
}

// sheetEntry reads an entry of sheets, or returns nil.
func (l *loader) sheetEntry(n *Node) *sheetEntry {
	before := len(l.problems)
	for _, e := range n.Entries {
		switch {
		case !rules.SheetKeys.Has(e.Key):
			l.fail(e.Pos, "unknown key %q in a sheet%s", e.Name, name.Offer(e.Name, rules.SheetKeys.Names()))
		case e.Key == "columns" && e.Value.Kind != Map:
			l.fail(e.Value.Pos, "columns takes titles and their keys, as in columns: {Life: hp}")
		case e.Key == "ignore" || e.Key == "skip":
			if slices.ContainsFunc(e.Value.items(), func(item *Node) bool { return item.Kind != Scalar }) {
				l.fail(e.Value.Pos, "%s takes a list of names; put one that has a colon or brackets in quotes", e.Name)
			}
		case e.Key != "columns" && e.Value.Kind != Scalar:
			l.fail(e.Pos, "%s takes one value", e.Name)
		}
	}
	into := n.Get("into")
	if len(l.problems) == before && (n.Get("file") == nil || into == nil) {
		l.fail(n.Pos, "a sheet needs file and into, as in {file: bestiary.csv, into: units}")
	}
	if len(l.problems) > before {
		return nil
	}
	e := &sheetEntry{into: Path(strings.SplitN(into.Text, ".", 2)).trimmed(), like: n.Get("like")}
	e.File, e.Tab, e.Into = wordOf(n.Get("file")), wordOf(n.Get("sheet")), e.into.String()
	e.File.Text = beside(e.File.Pos.File.Name, e.File.Text)
	e.Ignore, e.Skip = wordsOf(n.Get("ignore")), wordsOf(n.Get("skip"))
	if ignore := n.Get("ignore"); ignore.is(Scalar) && name.Fold(ignore.Text) == "rest" {
		e.Ignore, e.IgnoreRest = nil, true
	}
	for _, column := range n.Get("columns").entries() {
		title := sheet.Word{Text: column.Name, Pos: column.Pos}
		e.Renames = append(e.Renames, sheet.Rename{Title: title, Key: wordOf(column.Value)})
	}
	if section := e.into.key(0); !slices.Contains(sheetSections, section) ||
		(len(e.into) == 2) != (section == "traits" || section == "tables") || slices.Contains(e.into, "") {
		l.fail(into.Pos, "into takes units, actions, statuses, encounters, traits.GROUP or tables.NAME, not %q",
			into.Text)
	}
	e.Chart = e.into.key(0) == "tables"
	if e.Chart && e.like != nil {
		l.fail(e.like.Pos, "a table has no like; for its empty cells, give it a default under tables")
	}
	if duplicates := n.Get("duplicates"); duplicates != nil {
		e.Duplicates = sheet.Duplicates(name.Fold(duplicates.Text))
		if e.Duplicates != sheet.KeepFirst && e.Duplicates != sheet.KeepLast &&
			(e.Duplicates != sheet.NumberThem || e.Chart) {
			l.fail(duplicates.Pos, "duplicates takes first, last or, but for a table, number")
		}
	}
	if decimal := n.Get("decimal"); decimal != nil {
		e.Decimal = map[name.Key]byte{"comma": ',', "point": '.'}[name.Fold(decimal.Text)]
		if e.Decimal == 0 {
			l.fail(decimal.Pos, "decimal takes comma or point")
		}
	}
	if named := n.Get("encoding"); named != nil {
		var err error
		if e.encoding, err = htmlindex.Get(named.Text); err != nil {
			l.fail(named.Pos, "unknown encoding %q; write a name of the WHATWG list, such as %s",
				named.Text, "windows-1252, windows-1251, shift_jis or gbk")
		}
	}
	if len(l.problems) > before {
		return nil
	}
	return e
}

func wordOf(n *Node) sheet.Word {
	if n == nil {
		return sheet.Word{}
	}
	return sheet.Word{Text: n.Text, Pos: n.Pos}
}

func wordsOf(n *Node) (words []sheet.Word) {
	for _, item := range n.items() {
		words = append(words, wordOf(item))
	}
	return words
}

// withSection returns n with a map at a path, so that a sheet's group is known to the other sheets.
func withSection(n *Node, p Path, pos diag.Pos) *Node {
	if n == nil || n.Kind == Empty {
		n = &Node{Kind: Map, Pos: pos}
	}
	if len(p) == 0 || n.Kind != Map {
		return n
	}
	return n.With(p[0], withSection(n.Get(p.key(0)), p[1:], pos))
}

// table reads an entry's file, or returns nil.
func (l *loader) table(e *sheetEntry, known sheet.Rules) *sheet.Table {
	saved, ok := l.read(e.File.Text, e.File.Pos)
	if l.room < 0 && !l.broken {
		l.fail(e.File.Pos, "%s", tooManyValues)
	}
	if !ok || l.room < 0 {
		return nil
	}
	table, problems := l.tableIn(saved, e, known)
	if table == nil {
		l.problems, l.broken = append(l.problems, problems...), true
		return nil
	}
	l.room -= table.Cells
	return table
}

// tableIn reads a file in its format. It trusts the file's first bytes over its name.
func (l *loader) tableIn(saved File, e *sheetEntry, known sheet.Rules) (*sheet.Table, diag.List) {
	e.MaxCells = l.room
	read, advice := sheet.ReadText, saveSheet
	switch {
	case hasExtension(saved.Name, otherWorkbooks), bytes.HasPrefix(saved.Data, []byte("\xd0\xcf\x11\xe0")):
		return nil, diag.Errorf(e.File.Pos, "cannot read %s: save it as .xlsx, without a password, or as .csv",
			saved.Name)
	case IsWorkbook(saved.Data):
		return l.tableInWorkbook(saved, e, known)
	case hasExtension(saved.Name, jsonFiles):
		read, advice = sheet.ReadJSON, saveJSON
	}
	file, problems := decode(saved, e.encoding, advice)
	if problems != nil {
		return nil, problems
	}
	return read(file, e.Spec, known)
}

func (l *loader) tableInWorkbook(saved File, e *sheetEntry, known sheet.Rules) (*sheet.Table, diag.List) {
	for _, other := range l.entries {
		if other.File.Text == e.File.Text {
			e.OtherTabs = append(e.OtherTabs, other.Tab.Text)
		}
	}
	if l.books[saved.Name] == nil {
		book, err := sheet.Open(saved.Name, saved.Data)
		if err != nil {
			return nil, diag.Errorf(e.File.Pos, "cannot read %s: %v", saved.Name, err)
		}
		l.books[saved.Name] = book
	}
	return l.books[saved.Name].Read(e.Spec, known)
}

// settle decides the rows that may be headings or totals, now that root has all else that could name them. It
// reports whether any became a definition.
func (l *loader) settle(root *Node) (added bool) {
	tests := map[name.Key]func(name.Key) bool{}
	for _, e := range l.entries {
		section := name.Fold(e.Into)
		problems := e.table.Settle(func(row name.Key) bool {
			if tests[section] == nil {
				tests[section] = namedIn(root, e.into)
			}
			added = added || tests[section](row)
			return tests[section](row)
		}, e.into.key(0) == "traits")
		l.problems, l.broken = append(l.problems, problems...), l.broken || problems != nil
		l.warnings = append(l.warnings, e.table.Warnings...)
	}
	return added
}
