package source

import (
	"bytes"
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
	files := slices.Clone(t.Files)
	var problems diag.List
	changes := diff(t.Root, revised, nil)
	sheets := cellEditor{loader: newLoader(Packed(t.Files)), revised: revised, cells: map[*sheetEntry][]*sheet.Cell{}}
	if slices.ContainsFunc(changes, func(c change) bool { return c.site.Style == Cell }) {
		_, _ = sheets.load(files[0].Asked) // these files have loaded before
	}
	for _, c := range changes {
		file, from := files[0], revised
		if c.site.Style == Cell {
			inCell, found := sheets.set(c)
			problems = append(problems, found...)
			if inCell {
				continue
			}
			from = overlaid(nil, revised, c.path)
		} else if i := slices.IndexFunc(files, func(f File) bool { return f.Name == c.site.Pos.File.Name }); i >= 0 {
			file = files[i]
		}
		data, err := edit(file, c.path, from)
		if err != nil {
			problems.Add(c.site.Pos, "cannot write %s: %v", c.path, err)
			continue
		}
		replaceData(files, file.Name, data)
	}
	if problems == nil {
		problems = sheets.write(files)
	}
	if problems != nil || changes == nil {
		return t, problems
	}
	return verify(files, sheets.revised, changes)
}

// replaceData gives a file new content, under each name by which it was asked for.
func replaceData(files []File, name string, data []byte) {
	for i := range files {
		if files[i].Name == name {
			files[i].Data = data
		}
	}
}

// verify reads edited files back, and objects unless they say just what was meant.
func verify(files []File, revised *Node, changes []change) (*Tree, diag.List) {
	first := changes[0]
	reloaded, problems := Load(Packed(files), files[0].Asked)
	if problems != nil {
		return nil, diag.Errorf(first.site.Pos, "cannot write %s without breaking the file (%s); change it by hand",
			first.path, problems[0].Message)
	}
	for _, wrong := range diff(withSortedKeys(reloaded.Root, nil), withSortedKeys(revised, nil), nil) {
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

// edit returns a file with revised's value at a path written in.
func edit(saved File, p Path, revised *Node) ([]byte, error) {
	return spliced(saved, func(s splicer, document *yaml.Node) (splice, error) {
		s.revised = revised
		return s.plan(document, p)
	})
}

// spliced returns a rules file with one splice made.
func spliced(saved File, plan func(splicer, *yaml.Node) (splice, error)) ([]byte, error) {
	original, err := unicodeText(saved.Data, nil)
	if err != nil || !bytes.Equal(encodeLike(saved.Data, original), saved.Data) {
		return nil, errDamaged
	}
	file, problems := decode(saved, nil, saveText)
	if problems != nil {
		return nil, problems
	}
	s := splicer{text: straighten(file.Text), json: strings.HasSuffix(strings.ToLower(saved.Name), ".json")}
	document, problems := compose(file, s.text)
	if problems != nil {
		return nil, problems
	}
	splice, err := plan(s, document)
	if err != nil {
		return nil, err
	}
	return encodeLike(saved.Data, splice.apply(original)), nil
}

var unsignedNumber = regexp.MustCompile(`^[\d.]+\s*%?$`)

// Signed returns the text of a new value for a path, with a + where the file
// would have one: in place of a +, and on a stat's modifier unless that is written without.
func (d *Draft) Signed(written, value string) string {
	p, err := d.Resolve(written)
	if err != nil || !unsignedNumber.MatchString(value) {
		return value
	}
	old := d.Root.at(d.valueOf(p))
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
