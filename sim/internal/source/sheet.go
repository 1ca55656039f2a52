package source

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A sheetSpec is one entry of sheets.
type sheetSpec struct {
	file, tab, like *Node
	columns         *Node
	ignore          []*Node
	ignoreRest      bool
	decimal         rune // the decimal mark, or 0 if the cells must show it
	into            Path // the map that takes the rows
}

var sheetKeys = strings.Fields("file sheet into like columns ignore decimal about")

// offer is name.Suggest, but lists the candidates if none is close and they are few.
func offer(written string, candidates []string) string {
	const few = 20
	hint := name.Suggest(written, candidates)
	if hint == "" && len(candidates) > 0 && len(candidates) <= few {
		return "; choose from " + strings.Join(candidates, ", ")
	}
	return hint
}

// sheets returns root with the rows of its sheets in place of the sheets key.
func (l *loader) sheets(root *Node) *Node {
	entries := root.Get("sheets").items()
	root = root.Without("sheets")
	if len(entries) > MaxFiles {
		l.fail(entries[MaxFiles].Pos, "the game has more than %d sheets, which is the limit", MaxFiles)
		return root
	}
	var specs []sheetSpec
	written := root
	for _, entry := range entries {
		if spec, ok := l.sheetSpec(entry); ok {
			specs = append(specs, spec)
			root = withSection(root, spec.into, entry.Pos)
		}
	}
	l.books = map[string]*book{}
	// Actions come last, since their columns are the fields that the other sheets read.
	for _, actions := range []bool{false, true} {
		var sections []*section
		for _, spec := range specs {
			if (spec.into.key(0) == "actions") != actions {
				continue
			}
			i := slices.IndexFunc(sections, func(s *section) bool { return name.Fold(s.path.String()) == name.Fold(spec.into.String()) })
			if i < 0 {
				i, sections = len(sections), append(sections, &section{path: spec.into})
			}
			l.sheet(root, spec, sections[i])
		}
		for _, s := range sections {
			root = s.under(root, s.path)
		}
	}
	return placeGroups(root, written.Get("traits"))
}

func (l *loader) sheetSpec(entry *Node) (spec sheetSpec, ok bool) {
	before := len(l.problems)
	for _, e := range entry.Entries {
		switch {
		case !among(e.Key, sheetKeys):
			l.fail(e.Pos, "unknown key %q in a sheet%s", e.Name, offer(e.Name, sheetKeys))
		case e.Key == "columns" && e.Value.Kind != Map:
			l.fail(e.Value.Pos, "columns takes titles and their keys, as in columns: {Hit Points: hp}")
		case e.Key != "columns" && e.Key != "ignore" && e.Value.Kind != Scalar:
			l.fail(e.Pos, "%s takes one value", e.Name)
		}
	}
	spec = sheetSpec{file: entry.Get("file"), tab: entry.Get("sheet"), like: entry.Get("like"), columns: entry.Get("columns")}
	into, ignore := entry.Get("into"), entry.Get("ignore")
	if len(l.problems) == before && (spec.file == nil || into == nil) {
		l.fail(entry.Pos, "a sheet needs file and into, as in {file: bestiary.csv, into: units}")
	}
	if len(l.problems) > before {
		return spec, false
	}
	spec.into = walk{rest: strings.SplitN(into.Text, ".", 2)}.full()
	if section := spec.into.key(0); !among(section, []string{"units", "actions", "statuses", "traits"}) ||
		len(spec.into) != definitionDepth(section)-1 || slices.Contains(spec.into, "") {
		l.fail(into.Pos, "into takes units, actions, statuses or traits.GROUP, not %q", into.Text)
	}
	if spec.ignoreRest = ignore.is(Scalar) && name.Fold(ignore.Text) == "rest"; !spec.ignoreRest {
		spec.ignore = ignore.items()
	}
	if decimal := entry.Get("decimal"); decimal != nil {
		if spec.decimal = map[name.Key]rune{"comma": ',', "point": '.'}[name.Fold(decimal.Text)]; spec.decimal == 0 {
			l.fail(decimal.Pos, "decimal takes comma or point")
		}
	}
	return spec, len(l.problems) == before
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

// sheet reads one sheet's rows into a section.
func (l *loader) sheet(root *Node, spec sheetSpec, into *section) {
	saved, ok := l.read(beside(spec.file.Pos.File.Name, spec.file.Text), spec.file.Pos)
	if !ok || l.room < 0 {
		return
	}
	t := newTable(l, root, spec)
	switch contentFormat(saved) {
	case workbook:
		t.grid = t.readWorkbook(saved)
	case otherWorkbook:
		l.fail(spec.file.Pos, "cannot read %s: save it as .xlsx, without a password, or as .csv", saved.Name)
	default:
		var problems diag.List
		t.grid, problems = readDelimited(saved, t.rate, &l.room)
		l.problems = append(l.problems, problems...)
	}
	if t.grid == nil {
		l.broken = true
		return
	}
	if t.findHeader() && t.matchColumns() {
		t.readRows(into)
	}
}

// A section is the rows that sheets give to one map of definitions.
type section struct {
	path Path
	rows keyed
}

// under returns n with the rows under the definitions that it has at p.
func (s *section) under(n *Node, p Path) *Node {
	switch {
	case n.Kind != Map: // for the checker to report
		return n
	case len(p) > 0:
		return n.With(p[0], s.under(n.Get(p.key(0)), p[1:]))
	}
	return merge([]*Node{{Kind: Map, Entries: s.rows.entries}, n}, nil)
}

// placeGroups moves each group that only sheets have from the end of traits to
// just above the first group that chooses in it, since choices only look up.
func placeGroups(root, written *Node) *Node {
	traits := root.Get("traits")
	if len(traits.entries()) == len(written.entries()) {
		return root
	}
	placed := *traits
	placed.Entries = slices.Clone(traits.Entries)
	for i := len(written.entries()); i < len(placed.Entries); i++ {
		group := placed.Entries[i]
		first := slices.IndexFunc(placed.Entries[:i], func(other Entry) bool {
			return slices.ContainsFunc(other.Value.Entries, func(option Entry) bool { return option.Value.Get(group.Key) != nil })
		})
		if first >= 0 {
			placed.Entries = slices.Insert(slices.Delete(placed.Entries, i, i+1), first, group)
		}
	}
	return root.With("traits", &placed)
}
