package source

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// Edited returns the tree's files, changed as little as they can be to say what revised says. A key
// for which a sheet's row has no cell goes in the game's own file.
func (t *Tree) Edited(revised *Node) ([]File, diag.List) {
	edited, problems := t.Rewritten(revised)
	if problems != nil {
		return nil, problems
	}
	return edited.Files, nil
}

// Rewritten is [Tree.Edited] that returns the tree of those files.
func (t *Tree) Rewritten(revised *Node) (*Tree, diag.List) {
	w, changes := t.editor(), diff(t.Root, revised, nil)
	w.revised = revised
	var problems diag.List
	for _, c := range changes {
		var err error
		at := c.site.Pos
		if c.site.Style != Cell {
			err = w.write(at.File.Name, c.path, revised)
		} else if cell, depth := w.cellFor(c.path); cell != nil {
			at, err = cell.Pos(), w.setCell(cell, depth, c)
		} else {
			err = w.write(t.Files[0].Name, c.path, overlaid(nil, revised, c.path))
		}
		if err != nil {
			problems.Add(at, "cannot write %s: %v", c.path, err)
		}
	}
	if problems == nil {
		problems = w.writeCells()
	}
	if problems != nil || changes == nil {
		return t, problems
	}
	return w.verify(changes)
}

// An editor makes changes to a copy of a game's files.
type editor struct {
	files   []File
	game    *loader       // for reading the unchanged files again, since a Tree keeps no layers or sheets
	cells   []*sheet.Cell // those that are to change
	revised *Node         // with each changed value as its cell will be read
}

func (t *Tree) editor() *editor {
	return &editor{files: slices.Clone(t.Files), game: newLoader(Packed(t.Files))}
}

// file returns the file that has a name, or else the game's own.
func (w *editor) file(name string) File {
	return w.files[max(0, slices.IndexFunc(w.files, func(f File) bool { return f.Name == name }))]
}

// replace gives a file new content, under each name by which it was asked for.
func (w *editor) replace(file File, data []byte) {
	for i := range w.files {
		if w.files[i].Name == file.Name {
			w.files[i].Data = data
		}
	}
}

// reload reads the edited files back. The verb says what was done to them.
func (w *editor) reload(verb string, first change) (*Tree, diag.List) {
	reloaded, problems := Load(Packed(w.files), w.files[0].Asked)
	if problems != nil {
		return nil, diag.Errorf(first.site.Pos, "cannot %s %s without breaking the file (%s); change it by hand",
			verb, first.path, problems[0].Message)
	}
	return reloaded, nil
}

// verify objects unless the edited files say just what was meant.
func (w *editor) verify(changes []change) (*Tree, diag.List) {
	reloaded, problems := w.reload("write", changes[0])
	if problems != nil {
		return nil, problems
	}
	for _, wrong := range diff(withSortedKeys(reloaded.Root, nil), withSortedKeys(w.revised, nil), nil) {
		switch {
		case slices.ContainsFunc(changes, func(c change) bool { return slices.Equal(c.path, wrong.path) }):
			problems.Add(wrong.site.Pos,
				"cannot write %s, since it is also written elsewhere; change it by hand, or save to a new file",
				wrong.path)
		case wrong.site.Style == Cell:
			problems.Add(wrong.site.Pos, "writing this would also change %s, which depends on a changed cell; "+
				"give that its own value, or save to a new file", wrong.path)
		default:
			problems.Add(wrong.site.Pos,
				"writing this would also change %s, which shares it through an anchor (&); give that its own value, "+
					"or save to a new file", wrong.path)
		}
	}
	return reloaded, problems
}

// withSortedKeys returns a tree in which the keys of each definition and table are in alphabetical
// order. A sheet gives them in the order of its columns, wherever a change would put a new one.
func withSortedKeys(n *Node, at Path) *Node {
	if n.Kind != Map {
		return n
	}
	sorted := n.clone()
	for i, e := range sorted.Entries {
		sorted.Entries[i].Value = withSortedKeys(e.Value, at.then(e.Name))
	}
	if len(at) == 0 || len(at) >= max(definitionDepth(at.key(0)), 2) {
		slices.SortFunc(sorted.Entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
	}
	return sorted
}

// write gives a rules file revised's value at a path.
func (w *editor) write(file string, p Path, revised *Node) error {
	return w.splice(file, func(s splicer, y *yaml.Node) (splice, error) { return s.plan(y, p, revised) })
}

// splice makes one splice in a rules file.
func (w *editor) splice(name string, plan func(splicer, *yaml.Node) (splice, error)) error {
	saved := w.file(name)
	original, err := unicodeText(saved.Data, nil)
	if err != nil || !bytes.Equal(encodeLike(saved.Data, original), saved.Data) {
		return errDamaged
	}
	file, problems := decode(saved, nil, saveText)
	if problems != nil {
		return problems
	}
	s := splicer{text: straighten(file.Text), json: hasExtension(saved.Name, jsonFiles)}
	document, problems := compose(file, s.text)
	if problems != nil {
		return problems
	}
	splice, err := plan(s, document)
	if err != nil {
		return err
	}
	w.replace(saved, encodeLike(saved.Data, splice.apply(original)))
	return nil
}

var unsignedNumber = regexp.MustCompile(`^[\d.]+\s*%?$`)

// Signed returns the text of a new value for a path, with a + where the file
// would have one: in place of a +, and on a stat's modifier unless that is written without.
func (d *Draft) Signed(written, value string) string {
	p, err := d.Resolve(written)
	if err != nil || !unsignedNumber.MatchString(value) {
		return value
	}
	old := d.Root.At(d.valueOf(p))
	if old != nil && strings.HasPrefix(old.Text, "+") ||
		isModifier(d.Root, p) && (old == nil || !unsignedNumber.MatchString(old.Text) || strings.Contains(value, "%")) {
		return "+" + value
	}
	return value
}

// isModifier reports whether a path leads to a stat in a trait or a status.
func isModifier(root *Node, p Path) bool {
	section := p.key(0)
	return (section == "traits" || section == "statuses") && len(p) == definitionDepth(section)+1 &&
		root.Get("stats").Get(name.Fold(p[len(p)-1])) != nil
}
