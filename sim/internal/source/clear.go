package source

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// Cleared returns the tree of the files with the keys at some paths taken out of them. A value that such a key
// hid, in an include or a sheet, then shows.
func (t *Tree) Cleared(paths []string) (*Tree, diag.List) {
	files, draft := slices.Clone(t.Files), t.Draft()
	sheets := cellEditor{loader: newLoader(Packed(t.Files)), cells: map[*sheetEntry][]*sheet.Cell{}}
	var changes []change
	for _, written := range paths {
		p, err := draft.Resolve(written)
		if err != nil {
			return nil, diag.Errorf(diag.Pos{}, "%v", err)
		}
		old := t.Root.at(p)
		switch {
		case old == nil:
			continue
		case old.Style == Cell:
			err = sheets.blank(files[0].Asked, p)
		default:
			file := files[max(0, slices.IndexFunc(files, func(f File) bool { return f.Name == old.Pos.File.Name }))]
			file.Data, err = spliced(file, func(s splicer, y *yaml.Node) (splice, error) { return s.removal(y, p) })
			replaceData(files, file.Name, file.Data)
		}
		if err != nil {
			return nil, diag.Errorf(old.Pos, "cannot clear %s: %v", p, err)
		}
		changes = append(changes, change{path: p, site: old})
	}
	if problems := sheets.write(files); problems != nil || changes == nil {
		return t, problems
	}
	reloaded, problems := Load(Packed(files), files[0].Asked)
	if problems != nil {
		return nil, diag.Errorf(changes[0].site.Pos, "cannot clear %s without breaking the file (%s); change it by hand",
			changes[0].path, problems[0].Message)
	}
	rest := func(root *Node) *Node {
		for _, c := range changes {
			if holder := c.path[:len(c.path)-1]; root.at(holder).is(Map) {
				root = draft.replaced(root, holder, 0, root.at(holder).Without(c.path.key(len(holder))))
			}
		}
		return withSortedKeys(root, nil)
	}
	for _, wrong := range diff(rest(reloaded.Root), rest(t.Root), nil) {
		problems.Add(wrong.site.Pos, "clearing %s would also change %s; change it by hand", changes[0].path, wrong.path)
	}
	return reloaded, problems
}

// blank empties the cell that gives the value at a path.
func (w *cellEditor) blank(game string, p Path) error {
	if w.entries == nil {
		_, _ = w.load(game) // these files have loaded before
	}
	cell, in, depth := w.locate(p)
	if cell == nil || depth < len(p) {
		return errShape
	}
	cell.Text, w.cells[in] = "", append(w.cells[in], cell)
	return nil
}

var errElsewhere = errors.New("it comes from another place, through an alias (*) or a merge (<<); change it there")

// removal returns the splice that takes the key at p out of its mapping. Comments stay.
func (s splicer) removal(y *yaml.Node, p Path) (splice, error) {
	i := -1
	for depth := range p {
		if depth > 0 {
			y = y.Content[i+1]
		}
		if y == nil || y.Kind != yaml.MappingNode {
			return splice{}, errElsewhere
		}
		if i = ownKey(y, p.key(depth)); i < 0 {
			return splice{}, errElsewhere
		}
	}
	from, to := s.start(y.Content[i]), s.end(y.Content[i+1])
	skip := func(characters string) {
		for to.peek() != 0 && strings.IndexByte(characters, to.peek()) >= 0 {
			to.next()
		}
	}
	inBraces, isLast := y.Style&yaml.FlowStyle != 0, i+2 == len(y.Content)
	switch {
	case !inBraces && len(y.Content) == 2:
		return splice{from, to, "{}"}, nil
	case !inBraces:
		if skip(" \t"); to.peek() != '#' {
			from.seek(int(from.line), 1)
			to.skipLine()
		}
	case isLast && i > 0 && !strings.Contains(s.text[s.end(y.Content[i-1]).offset:from.offset], "#"):
		from = s.end(y.Content[i-1])
	default:
		skip(" \t,\n")
	}
	return splice{from, to, ""}, nil
}
