package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/option"
)

// An Edit is the new content of one of a game's files.
type Edit struct {
	File          string
	Before, After []byte
	Workbook      bool
}

// Edits returns those of the game's files that the settings change, with the
// settings written in and every other byte as it was. It writes nothing. A key
// that is absent is inserted, and a param or a key of fight is also changed in
// each encounter that has its own. A value that lives in a sheet is changed in its
// cell. It is an error if that holds a formula, or if an anchor or a formula
// would carry the change to another value.
func (g *Game) Edits(set []Setting) ([]Edit, error) {
	root, err := g.reviseAsWritten(nil, set)
	if err != nil {
		return nil, err
	}
	files, found := g.tree.Edited(root)
	if found != nil {
		return nil, Public(found)
	}
	return g.editsTo(files), nil
}

// Written returns the game with settings written in its files, and those that changed. Package edit explains it.
func Written(g *Game, set []Setting, everywhere bool) (*Game, []Edit, error) {
	var cleared []string
	set = slices.DeleteFunc(slices.Clone(set), func(s Setting) bool {
		if s.Value == "" && !everywhere {
			cleared = append(cleared, s.Path)
		}
		return s.Value == "" && !everywhere
	})
	root, err := g.rootWith(set, everywhere)
	if err != nil {
		return nil, nil, err
	}
	tree, found := g.tree.Rewritten(root)
	if found == nil && cleared != nil {
		tree, found = tree.Cleared(cleared)
	}
	if found != nil {
		return nil, nil, Public(found)
	}
	written, err := gameOf(tree, nil)
	if err != nil {
		return nil, nil, err
	}
	written.onDisk = g.onDisk
	return written, g.editsTo(tree.Files), nil
}

func (g *Game) rootWith(set []Setting, everywhere bool) (*source.Node, error) {
	if everywhere {
		return g.reviseAsWritten(nil, set)
	}
	draft := g.tree.Draft()
	for _, s := range set {
		value, err := source.Text("", draft.Signed(s.Path, s.Value))
		if err != nil || value.Kind == source.Empty { // so it is meant as text, as in a cell of a sheet
			value = source.Word(s.Value)
		}
		if found := draft.Put(s.Path, value); found != nil {
			return nil, Public(found)
		}
	}
	return draft.Root, nil
}

// editsTo lists the game's files that differ from some others of the same names.
func (g *Game) editsTo(files []source.File) (edits []Edit) {
	for i, f := range files {
		edit := Edit{g.fileName(f.Name), slices.Clone(g.tree.Files[i].Data), f.Data, source.IsWorkbook(f.Data)}
		if !bytes.Equal(edit.Before, edit.After) &&
			!slices.ContainsFunc(edits, func(e Edit) bool { return e.File == edit.File }) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// reviseAsWritten is revise with the + and % signs that the file's own values have.
func (g *Game) reviseAsWritten(variants []string, set []Setting) (*source.Node, error) {
	draft, err := g.draft(variants, nil)
	if err != nil {
		return nil, err
	}
	set = slices.Clone(set)
	for i, s := range set {
		set[i].Value = draft.Signed(s.Path, s.Value)
	}
	revised, err := g.revise(variants, set)
	if err != nil {
		return nil, err
	}
	return g.keepPercents(revised.Root), nil
}

// Saved returns a rules file, to be stored at path, whose first encounter is
// the scenario under the given name, in place of any of that name. It includes
// the game, or holds a copy of one that came from [LoadFS] or that loses a key
// by the scenario's changes. A scenario with gifts or nudges cannot be saved.
func (s Scenario) Saved(path, name, about string) ([]byte, error) {
	return s.SavedWith(path, Entry{s, name, about})
}

// An Entry is an encounter to save. Its scenario differs from that of the file only within that encounter.
type Entry struct {
	Scenario    Scenario
	Name, About string
}

// SavedWith is Saved for a file that has this scenario's rules, and whose first encounters are the entries.
func (s Scenario) SavedWith(path string, entries ...Entry) ([]byte, error) {
	root, err := s.Game.reviseAsWritten(s.Variants, s.Set)
	if err != nil {
		return nil, err
	}
	for _, e := range slices.Backward(entries) {
		if len(e.Scenario.Give)+len(e.Scenario.Nudge) > 0 {
			return nil, errors.New("a scenario with gifts or nudges cannot be saved; use settings")
		}
		own, err := s.Game.reviseAsWritten(e.Scenario.Variants, e.Scenario.Set)
		if err != nil {
			return nil, err
		}
		if len(entries) > 1 && source.Hash(own.Without("encounters")) != source.Hash(root.Without("encounters")) {
			return nil, fmt.Errorf("%s changes rules that the other encounters share; save it to a file of its own",
				e.Name)
		}
		encounter, err := e.Scenario.savedEncounter(own.Get("encounters"), e.About)
		if err != nil {
			return nil, err
		}
		root = source.WithFirst(root, e.Name, encounter)
	}
	copied := source.Copy(root)
	// What is saved must load, and this finds an unknown unit in a side.
	saved, err := load(source.Packed{{Asked: "saved", Name: path, Data: copied}}, "saved")
	if err != nil {
		return nil, err
	}
	for _, a := range saved.base.rules.Actions {
		if !a.Card && s.Game.base.rules.Index.Words[a.Key]&rules.NamesCard != 0 {
			return nil, Problems{{Message: fmt.Sprintf("in the saved file %s would be in no deck, and so be no card; "+
				"keep it in one, as 0 %[1]s", a.Name)}}
		}
	}
	include, err := s.Game.includeFrom(path)
	if err != nil {
		return nil, err
	}
	if include != "" {
		if overlay := s.Game.tree.Overlay(include, root, len(entries)); overlay != nil {
			return overlay, nil
		}
	}
	return copied, nil
}

// savedEncounter returns the scenario's encounter with its sides replaced.
func (s Scenario) savedEncounter(encounters *source.Node, about string) (*source.Node, error) {
	encounter := encounters.Get(name.Fold(s.Encounter))
	switch {
	case s.Encounter == "" && encounters != nil && len(encounters.Entries) > 0:
		encounter = encounters.Entries[0].Value
	case s.Encounter != "" && encounter == nil:
		return nil, Problems{{Message: fmt.Sprintf("unknown encounter %q", s.Encounter)}}
	case encounter == nil:
		encounter = &source.Node{Kind: source.Map}
	}
	if s.Monsters != "" {
		encounter = encounter.Without("waves")
	}
	for _, side := range []Setting{{"players", s.Players}, {"monsters", s.Monsters}} {
		if side.Value == "" {
			continue
		}
		members, err := source.Text(option.Label(option.Name(side.Path), ""), side.Value)
		if err != nil {
			return nil, Public(err)
		}
		encounter = encounter.With(side.Path, members)
	}
	if about != "" {
		encounter = encounter.With("about", source.Word(about))
	}
	return encounter, nil
}

// includeFrom returns the name by which a file at path includes the game, or "" if it cannot.
func (g *Game) includeFrom(path string) (string, error) {
	if !g.onDisk {
		return "", nil
	}
	files := g.Files()
	if target, err := os.Stat(path); err == nil {
		for _, file := range files {
			if info, err := os.Stat(file); err == nil && os.SameFile(info, target) {
				return "", Problems{{File: path, Message: "this is one of the game's own files; save to a new one"}}
			}
		}
	}
	if info, err := os.Stat(files[0]); err != nil || !info.Mode().IsRegular() {
		return "", nil //nolint:nilerr // a game that came through a pipe, or is gone, is copied
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	game, err := filepath.Abs(files[0])
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(folder, game); err == nil {
		game = relative
	}
	return filepath.ToSlash(game), nil
}

// TreeOf returns a game's files, merged.
func TreeOf(g *Game) *source.Tree { return g.tree }

// WithSheet returns the files that adding a sheet changes, and its entry. Package edit explains it.
func WithSheet(g *Game, entry *source.Node, stats []string) ([]Edit, string, error) {
	files, written, err := g.tree.WithSheet(entry, stats)
	if err != nil {
		return nil, "", Problems{{Message: "cannot add the sheet: " + err.Error()}}
	}
	return g.editsTo(files), written, nil
}
