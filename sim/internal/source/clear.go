package source

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// Cleared returns the tree of the files with the keys at some paths taken out of them. A value that such a key
// hid, in an include or a sheet, then shows.
func (t *Tree) Cleared(paths []string) (*Tree, diag.List) {
	w, draft := t.editor(), t.Draft()
	var changes []change
	for _, written := range paths {
		p, err := draft.Resolve(written)
		if err != nil {
			return nil, diag.Errorf(diag.Pos{}, "%v", err)
		}
		old := t.Root.At(p)
		switch {
		case old == nil:
			continue
		case old.Style == Cell:
			err = w.blank(p)
		default:
			err = w.splice(old.Pos.File.Name, func(s splicer, y *yaml.Node) (splice, error) { return s.removal(y, p) })
		}
		if err != nil {
			return nil, diag.Errorf(old.Pos, "cannot clear %s: %v", p, err)
		}
		changes = append(changes, change{path: p, site: old})
	}
	if problems := w.writeCells(); problems != nil || changes == nil {
		return t, problems
	}
	reloaded, problems := w.reload("clear", changes[0])
	if problems != nil {
		return nil, problems
	}
	rest := func(root *Node) *Node {
		for _, c := range changes {
			if holder := c.path[:len(c.path)-1]; root.At(holder).is(Map) {
				root = draft.replaced(root, holder, 0, root.At(holder).Without(c.path.key(len(holder))))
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
func (w *editor) blank(p Path) error {
	cell, depth := w.cellFor(p)
	if cell == nil || depth < len(p) {
		return errShape
	}
	cell.Text = ""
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
