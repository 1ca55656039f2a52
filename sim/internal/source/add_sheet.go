package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// Glance shows a file that could become a sheet of a section, and lists the keys that its columns could be.
func (t *Tree) Glance(saved File, tab, into string) (sheet.Glance, []string, diag.List) {
	var glance sheet.Glance
	section, _, _ := strings.Cut(into, ".")
	e := &sheetEntry{Spec: sheet.Spec{Into: into, Glance: &glance}}
	e.File, e.Tab = sheet.Word{Text: saved.Name}, sheet.Word{Text: tab}
	known := rulesFor(t.Root, name.Fold(section))
	_, problems := newLoader(nil).tableIn(saved, e, known)
	keys := []string{"name"}
	for _, key := range known.Keys {
		if !slices.Contains(keys, key.Name) && key.Holds != sheet.Script {
			keys = append(keys, key.Name)
		}
	}
	return glance, keys, problems
}

// WithSheet returns the tree's files with more stats, and with an entry added to sheets, in whichever file has the
// list that counts. The entry's file is named from the game's folder. It also returns the entry as it is written.
func (t *Tree) WithSheet(entry *Node, stats []string) (files []File, written string, err error) {
	w, holder := t.editor(), t.Files[0].Name
	for _, stat := range stats {
		p := Path{"stats", stat}
		if err := w.write(holder, p, overlaid(nil, t.Root.withAt(p, Word("0")), p)); err != nil {
			return nil, "", err
		}
	}
	w.game.rules(t.Files[0].Asked, diag.Pos{})
	if list := merge(w.game.layers, nil).Get("sheets"); list != nil && list.Kind != Empty {
		holder = list.Pos.File.Name
		folder := path.Dir(holder)
		if strings.HasPrefix(folder, "..") || path.IsAbs(folder) || strings.Contains(folder, ":") {
			return nil, "", fmt.Errorf("the game's sheets are listed in %s, outside its folder; add this one there",
				holder)
		}
		if folder != "." {
			entry = entry.With("file", Word(strings.Repeat("../", 1+strings.Count(folder, "/"))+entry.Get("file").Text))
		}
		// Rows of one section mostly start from one definition.
		for _, other := range list.items() {
			sameSection := diff(other.Get("into"), entry.Get("into"), nil) == nil
			if sameSection && other.Get("like") != nil && entry.Get("like") == nil {
				entry = entry.With("like", other.Get("like"))
			}
		}
	}
	err = w.splice(holder, func(s splicer, y *yaml.Node) (splice, error) { return s.addSheet(y, entry) })
	return w.files, entry.line(inBrackets), err
}

// addSheet returns the splice that makes an entry the last of a file's sheets.
func (s splicer) addSheet(root *yaml.Node, entry *Node) (splice, error) {
	key, item := "sheets", entry.line(inBrackets)
	if s.json {
		key, item = `"sheets"`, entry.line(inJSON)
	}
	if root == nil || root.Kind != yaml.MappingNode {
		return splice{}, errShape
	}
	i := ownKey(root, "sheets")
	switch {
	case i < 0 && root.Style&yaml.FlowStyle != 0:
		return s.insert(root, key+": ["+item+"]"), nil
	case i < 0:
		return s.insert(root, key+":"+newLineIn(root)+"  - "+item), nil
	}
	y := root.Content[i+1]
	from, to := s.start(y), s.end(y)
	old, inBraces := s.text[from.offset:to.offset], y.Style&yaml.FlowStyle != 0
	switch {
	case y.Kind == yaml.AliasNode:
		return splice{}, errAliased
	case len(y.Content) == 0:
		return s.replace(root.Content[i], y, &Node{Kind: List, Items: []*Node{entry}}, inBrackets), nil
	case y.Kind == yaml.SequenceNode && inBraces:
		last := s.end(y.Content[len(y.Content)-1])
		return splice{last, last, ", " + item}, nil
	case inBraces:
		return splice{from, to, "[" + old + ", " + item + "]"}, nil
	}
	newLine := "\n" + strings.Repeat(" ", int(from.column)-1)
	to.seek(int(to.line), len(s.text)+1)
	if y.Kind == yaml.SequenceNode {
		return splice{to, to, newLine + "- " + item}, nil
	}
	indented := strings.ReplaceAll(s.text[from.offset:to.offset], "\n", "\n  ")
	return splice{from, to, "- " + indented + newLine + "- " + item}, nil
}
