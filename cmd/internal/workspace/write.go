package workspace

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Save writes a scenario as a rules file whose first encounter has the given name.
func (w *Workspace) Save(ctx context.Context, path string, s sim.Scenario, name, about string) error {
	content, err := s.Saved(path, name, about)
	if err != nil {
		return err
	}
	return w.Guard.WriteFile(ctx, files.File{Path: path, Content: content}, files.YAML)
}

// ErrBuiltIn is the fault of asking to change a game that has no files.
var ErrBuiltIn = errors.New("a built-in game cannot be changed")

// CheckTunable finds out before a search whether [Workspace.WriteTuned] could write its result.
func (w *Workspace) CheckTunable() error {
	s := w.Scenario
	if len(w.Files) == 0 {
		return ErrBuiltIn
	}
	changes := []option.Name{option.Set, option.Variant, option.Players, option.Monsters}
	if i := slices.Index([]bool{len(s.Set) > 0, len(s.Variants) > 0, s.Players != "", s.Monsters != ""}, true); i >= 0 {
		return option.Suggest(refusef("the game's own files would meet their goals only along with your change "+
			"to them; "+
			"leave that out, or save to a new file"), changes[i], option.Save)
	}
	checked := map[string]bool{}
	for _, knob := range w.Outline.Knobs {
		if place, err := inspect.Locate(s, knob.Path); err == nil && !checked[place.File] {
			if err := files.CheckEdit(place.File); err != nil {
				return err
			}
			checked[place.File] = true
		}
	}
	return nil
}

// WriteTuned puts all of the changes in the game's own files, or none, and returns what it did.
// A workbook is first copied, since no diff could show or undo a change to it.
func (w *Workspace) WriteTuned(ctx context.Context, diff []analysis.KnobChange) ([]files.Change, error) {
	// The values meet the goals only along with all the other files as they were.
	if stale := w.Scenario.Game.Stale(); stale != "" && len(diff) > 0 {
		return nil, &files.RefusedError{Path: stale, Reason: files.Changed}
	}
	var set []sim.Setting
	for _, change := range diff {
		set = append(set, sim.Setting{Path: change.Path, Value: change.To})
	}
	edits, err := w.Scenario.Game.Edits(set)
	if problems, refused := errors.AsType[sim.Problems](err); refused {
		last := sim.Problem{Message: "Nothing was written. The changes can go in a new file"}
		return nil, option.Suggest(append(problems, last), option.Save)
	}
	if err != nil {
		return nil, err
	}
	changes := make([]files.Change, len(edits))
	for i, edit := range edits {
		changes[i] = files.Change{Path: edit.File, Before: edit.Before, After: edit.After}
		if edit.Workbook {
			changes[i].Copy = files.CopyName(edit.File)
		}
	}
	if err := files.Edit(ctx, changes); err != nil {
		return nil, err
	}
	return changes, nil
}

//go:embed starter.yaml
var starter []byte

// SchemaFile lies beside a new game, so that an editor needs no network to find it.
const SchemaFile = "oddsmith.schema.json"

// Init writes a new game to path: the starter, or a copy of the built-in game that from names.
func Init(ctx context.Context, path, from string, force bool) error {
	rules, parts, err := Starter(from)
	if err != nil {
		return err
	}
	folder, _ := filepath.Split(path)
	heading := "# yaml-language-server: $schema=" + SchemaFile + "\n"
	all := []files.File{{Path: path, Content: append([]byte(heading), rules...)}}
	for _, part := range parts {
		all = append(all, files.File{Path: folder + filepath.FromSlash(part.Path), Content: part.Content})
	}
	if _, err := os.Lstat(folder + SchemaFile); err != nil || force {
		all = append(all, files.File{Path: folder + SchemaFile, Content: inspect.Schema()})
	}
	return files.Guard{Force: force}.Create(ctx, all)
}

// Starter returns the rules to start from, and the includes and sheets that they need.
func Starter(from string) (rules []byte, parts []files.File, err error) {
	if from == "" {
		return starter, nil, nil
	}
	name, err := inspect.FindName("built-in game", from, BuiltIn())
	if err != nil {
		return nil, nil, err
	}
	game, err := loadBuiltIn(name)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range game.Files() {
		content, err := configs.Files.ReadFile(file)
		if err != nil {
			return nil, nil, err
		}
		parts = append(parts, files.File{Path: file, Content: content})
	}
	return parts[0].Content, parts[1:], nil
}
