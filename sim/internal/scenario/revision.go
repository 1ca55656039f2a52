package scenario

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Revision is a game's rules after variants and settings. It never changes.
type Revision struct {
	Root     *source.Node
	rules    *rules.Game
	warnings diag.List
	changed  []string // full paths

	hashOnce sync.Once
	digest   string
}

// Hash identifies what the rules say, however their files were saved.
func (r *Revision) Hash() string {
	r.hashOnce.Do(func() { r.digest = source.Hash(r.Root) })
	return r.digest
}

var errNoGame = errors.New("no game is loaded")

// revise returns the rules after the variants and then the settings. Faults in them are [Problems].
func (g *Game) revise(variants []string, set []Setting) (*Revision, error) {
	if g == nil || g.tree == nil {
		return nil, errNoGame
	}
	if len(variants)+len(set) == 0 {
		return g.base, nil
	}
	return g.revisions.get(fmt.Sprintf("%q%q", variants, set), func() (*Revision, error) {
		draft, err := g.draft(variants, set)
		if err != nil {
			return nil, err
		}
		return g.checked(draft, nil)
	})
}

// draft makes the changes, without checking the rules that result.
func (g *Game) draft(variants []string, set []Setting) (*source.Draft, error) {
	if g == nil || g.tree == nil {
		return nil, errNoGame
	}
	draft := g.tree.Draft()
	var found diag.List
	for _, variant := range variants {
		found = append(found, draft.Variant(variant)...)
	}
	for _, s := range set {
		value, err := source.Text(option.Label(option.Set, s.Path), s.Value)
		if list, failed := errors.AsType[diag.List](err); failed {
			found = append(found, list...)
			continue
		}
		found = append(found, draft.Set(s.Path, diag.Pos{}, value)...)
	}
	return draft, Public(found)
}

// checked checks a draft. Its problems come together with those found before.
func (g *Game) checked(draft *source.Draft, found diag.List) (*Revision, error) {
	var original *rules.Game
	if g.base != nil {
		original = g.base.rules
	}
	game, warnings, err := check.Changed(draft.Root, original)
	if list, ok := errors.AsType[diag.List](err); ok || err == nil {
		err = Public(append(found, list...))
	}
	if err != nil {
		return nil, err
	}
	warnings = slices.Concat(g.tree.Warnings, draft.Warnings, warnings)
	return &Revision{Root: draft.Root, rules: game, warnings: warnings, changed: draft.Changed}, nil
}

// newRevisions keeps fewer of a large game's, since each holds all of its checked rules.
func newRevisions(tree *source.Tree) *recent[*Revision] {
	const most, fewest, sourceBytes = 256, 2, 4 << 20
	size := 1
	for _, f := range tree.Files {
		size += len(f.Data)
	}
	return &recent[*Revision]{room: min(most, max(fewest, sourceBytes/size))}
}
