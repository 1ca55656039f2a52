package source

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// Limits on a game's files. They only ever rise.
const (
	MaxFileBytes  = 32 << 20  // one file, as saved
	MaxGameBytes  = 64 << 20  // all the files of a game
	MaxFiles      = 1_000     // rules files and sheets
	MaxValues     = 3_500_000 // keys, values and cells in all the files
	MaxDepth      = 100       // maps and lists inside one another
	MaxAliased    = 1_000_000 // keys and values that a file's aliases stand for
	MaxAliasBytes = 16 << 20  // text that a file's aliases stand for
)

// A Tree is a game's files, merged. It is safe for concurrent use.
type Tree struct {
	Root     *Node  // a map, without include and sheets
	Files    []File // the game's own first
	Warnings diag.List

	index  func() index
	fields func() []string
}

// Load reads a rules file with its includes and sheets. With problems, the tree
// is nil unless it is still worth checking for more.
func Load(store Store, file string) (*Tree, diag.List) {
	return newLoader(store).load(file)
}

func newLoader(store Store) *loader {
	return &loader{store: store, room: MaxValues, done: map[string]bool{}, books: map[string]*sheet.Workbook{}}
}

func (l *loader) load(file string) (*Tree, diag.List) {
	l.rules(file, diag.Pos{})
	if l.broken {
		return nil, l.problems
	}
	root := merge(l.layers, nil).Without("include")
	if encounters := root.Get("encounters"); encounters.is(Map) && len(l.layers) > 1 {
		root = root.With("encounters", ordered(encounters, l.encounters))
	}
	root = l.sheets(root)
	if l.broken {
		return nil, l.problems
	}
	return &Tree{
		Root: root, Files: l.files, Warnings: l.warnings,
		index:  sync.OnceValue(func() index { return index{}.add(nil, root) }),
		fields: sync.OnceValue(func() []string { return actionFields(root) }),
	}, l.problems
}

type loader struct {
	store      Store
	files      []File
	bytes      int
	room       int                        // for more values
	open       []string                   // the files whose includes are being read
	done       map[string]bool            // the rules files that were read
	books      map[string]*sheet.Workbook // the workbooks that are open
	entries    []*sheetEntry              // of sheets
	layers     []*Node                    // each file after those that it includes
	encounters []Entry                    // each file's before those of its includes

	problems, warnings diag.List
	broken             bool // something is missing, so that checking would only add noise
}

func (l *loader) fail(pos diag.Pos, format string, args ...any) {
	l.problems.Add(pos, format, args...)
	l.broken = true
}

// read returns a file that is named at a place, or on the command line.
func (l *loader) read(asked string, at diag.Pos) (File, bool) {
	if file, err := Packed(l.files).read(asked, false); err == nil {
		return file, true
	}
	if len(l.files) == MaxFiles || l.bytes > MaxGameBytes || len(l.problems) > diag.MaxProblems {
		if !l.broken {
			l.fail(at, "the game has more than %d files, or too many problems to read on", MaxFiles)
		}
		return File{}, false
	}
	file, err := l.store.read(asked, len(l.files) == 0)
	if err != nil {
		l.fail(at, "cannot read %s: %v", asked, err)
		return file, false
	}
	if l.bytes += len(file.Data); l.bytes > MaxGameBytes {
		l.fail(at, "the game's files hold more than %d MB in all, which is the limit", MaxGameBytes>>20)
		return file, false
	}
	l.files = append(l.files, file)
	return file, true
}

// rules reads a rules file after its includes. A file that two others include
// is read once, or the second would undo what the first had changed in it.
func (l *loader) rules(asked string, at diag.Pos) {
	saved, ok := l.read(asked, at)
	if !ok {
		return
	}
	id := path.Clean(saved.Name)
	if i := slices.Index(l.open, id); i >= 0 {
		l.fail(at, "these files include each other in a circle: %s -> %s", strings.Join(l.open[i:], " -> "), id)
	}
	if l.done[id] {
		return
	}
	l.done[id] = true
	root := l.layer(saved)
	if root == nil {
		l.broken = true
		return
	}
	l.encounters = append(l.encounters, root.Get("encounters").entries()...)
	l.open = append(l.open, id)
	for _, include := range root.Get("include").items() {
		if include.Kind != Scalar {
			l.fail(include.Pos, "include takes the names of files, as in include: [base.yaml]")
			continue
		}
		l.rules(beside(saved.Name, include.Text), include.Pos)
	}
	l.open = l.open[:len(l.open)-1]
	l.layers = append(l.layers, root)
}

// layer parses one rules file into a map, or returns nil.
func (l *loader) layer(saved File) *Node {
	if hasExtension(saved.Name, textSheets, workbooks, otherWorkbooks) {
		l.fail(diag.Pos{File: &diag.File{Name: saved.Name}},
			"this is a sheet, not a rules file; name it in one, as in sheets: [{file: %s, into: units}]",
			path.Base(saved.Name))
		return nil
	}
	file, problems := decode(saved, nil, saveText)
	var root *Node
	if problems == nil {
		root, problems = parse(file, &l.room)
	}
	l.problems = append(l.problems, problems...)
	switch {
	case root == nil || root.Kind == Map:
		return root
	case root.Kind == Empty:
		return &Node{Kind: Map, Pos: root.Pos}
	}
	l.fail(root.Pos, `a rules file is a map of keys such as "stats:", "units:" and "encounters:", `+
		"with a space after each colon")
	return nil
}

// ordered returns a map with its keys in the order in which they first come in order.
func ordered(m *Node, order []Entry) *Node {
	var ranks keyed
	for _, e := range order {
		ranks.addNew(e)
	}
	sorted := m.clone()
	slices.SortStableFunc(sorted.Entries, func(a, b Entry) int { return ranks.find(a.Key) - ranks.find(b.Key) })
	return sorted
}

// merge lays values over one another: maps merge key by key, and otherwise the
// last wins. A key keeps the spelling and the place of its first writing.
func merge(layers []*Node, at []name.Key) *Node {
	if len(layers) == 1 {
		return layers[0]
	}
	isStat := len(at) == 2 && at[0] == "stats" && slices.ContainsFunc(layers, func(n *Node) bool {
		return n.Kind == Map
	})
	var maps []*Node
	for _, n := range layers {
		switch {
		case n.Kind == Map:
			maps = append(maps, n)
		case n.Kind == Scalar && isStat:
			maps = append(maps, longStat(n))
		case n.Kind != Empty: // a heading with nothing under it adds nothing
			maps = nil
		}
	}
	if len(maps) == 0 {
		return layers[len(layers)-1]
	}
	merged := *maps[len(maps)-1]
	var keys keyed
	var values [][]*Node
	for _, m := range maps {
		merged.Flow = merged.Flow || m.Flow
		for _, e := range m.Entries {
			i := keys.addNew(e)
			if i == len(values) {
				values = append(values, nil)
			}
			values[i] = append(values[i], e.Value)
		}
	}
	merged.Entries = keys.entries
	for i, e := range merged.Entries {
		merged.Entries[i].Value = merge(values[i], append(at, e.Key))
	}
	return &merged
}
