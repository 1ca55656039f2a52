package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Revision is a game's rules after variants and settings. It never changes.
type Revision struct {
	Root     *source.Node
	rules    *rules.Game
	draft    *source.Draft
	Warnings diag.List

	Hash func() string // identifies what the rules say, however their files were saved
}

// Knobs returns the ranges under tune, with one for each name that a wildcard stands for.
func (r *Revision) Knobs() ([]rules.Knob, error) {
	paths, problems := r.draft.Tuned()
	var knobs []rules.Knob
	for _, k := range r.rules.Knobs {
		for _, k.Path = range paths[k.Path] {
			knobs = append(knobs, k)
		}
	}
	return knobs, Public(problems)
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
	return g.revised(fmt.Sprintf("%q%q", variants, set), g.tree.Draft, variants, set)
}

// reviseCore is revise for the game's core, with the definitions that the settings or the other texts mention.
func (g *Game) reviseCore(core *source.Core, variants []string, set []Setting, texts []string) (*Revision, error) {
	for _, s := range set {
		texts = append(texts, s.Path, s.Value)
	}
	spare := core.Needs(texts...)
	start := func() *source.Draft { return core.Draft(spare) }
	return g.revised(fmt.Sprintf("%q%q%d", variants, set, spare), start, variants, set)
}

func (g *Game) revised(key string, start func() *source.Draft, variants []string, set []Setting) (*Revision, error) {
	return g.revisions.get(key, func() (*Revision, error) {
		draft := start()
		if err := change(draft, variants, set); err != nil {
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
	return draft, change(draft, variants, set)
}

func change(draft *source.Draft, variants []string, set []Setting) error {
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
	return Public(found)
}

// checked checks a draft. Its problems come together with those found before.
func (g *Game) checked(draft *source.Draft, found diag.List) (*Revision, error) {
	var original *rules.Game
	if g.base != nil {
		original = g.base.rules
	}
	game, warnings, err := check.Changed(draft.Root, original)
	if list, ok := errors.AsType[diag.List](err); ok || err == nil {
		err = refusal(append(found, list...))
	}
	if err != nil {
		return nil, err
	}
	warnings = slices.Concat(g.tree.Warnings, draft.Warnings, warnings)
	hash := sync.OnceValue(func() string { return source.Hash(draft.Root) })
	return &Revision{Root: draft.Root, rules: game, draft: draft, Warnings: warnings, Hash: hash}, nil
}

// newRevisions keeps fewer of a large game's, since each holds all of its checked rules.
func newRevisions(tree *source.Tree) *recent[*Revision] {
	const most, fewest, sourceBytes = 256, 2, 4 << 20
	size := 1
	for _, f := range tree.Files {
		size += len(f.Data)
	}
	return newRecent[*Revision](min(most, max(fewest, sourceBytes/size)))
}

// keepPercents writes each changed param or stat that was a percent as one. A change
// to 0.3 leaves it a percent, but in a file of its own only the sign says so.
func (g *Game) keepPercents(root *source.Node) *source.Node {
	keep := func(section string, def rules.Def) {
		all := root.Get(name.Key(section))
		whole := all.Get(def.Key)
		value := cmp.Or(whole.Get("value"), whole)
		if value == nil {
			return
		}
		number, isNumber := syntax.ParseLiteral(value.Text)
		if !isNumber || number.Percent {
			return
		}
		changed := source.Word(fmt.Sprintf("%.15g%%", number.Value*100))
		if value != whole {
			changed = whole.With("value", changed)
		}
		root = root.With(section, all.With(def.Name, changed))
	}
	for _, p := range g.base.rules.Params {
		if p.Percent {
			keep("params", p.Def)
		}
	}
	for _, s := range g.base.rules.Stats {
		if s.Percent {
			keep("stats", s.Def)
		}
	}
	return root
}
