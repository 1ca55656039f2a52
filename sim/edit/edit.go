// Package edit changes formulas, members and sides as typed values, and fixes the draws of a fight as members
// that can be saved. It alone turns them into the text that a [sim.Scenario] takes, with the rules' own parser
// and writer.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package edit

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// WithWaves returns the scenario with other monsters in its encounter, which has that name.
func WithWaves(s sim.Scenario, encounter string, waves ...Side) sim.Scenario {
	if len(waves) == 1 {
		s.Monsters = waves[0].String()
		return s
	}
	list := &source.Node{Kind: source.List}
	for _, wave := range waves {
		list.Items = append(list.Items, wave.list())
	}
	s.Set = append(slices.Clip(s.Set), sim.Setting{Path: "encounters." + encounter + ".waves", Value: list.String()})
	return s
}

// WithoutObjectives returns the scenario as a fight to the last unit, with no win_if or lose_if, and
// reports whether it had any. They speak of the encounter's own sides, which a study may replace.
func WithoutObjectives(s sim.Scenario) (sim.Scenario, bool) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil || st.Encounter.Fight.WinIf == nil && st.Encounter.Fight.LoseIf == nil {
		return s, false // whatever fights it reports the fault
	}
	s.Set = append(slices.Clip(s.Set),
		sim.Setting{Path: "fight.win_if", Value: "none"}, sim.Setting{Path: "fight.lose_if", Value: "none"})
	return s, true
}

// Write returns the game with values written in its files, and the files that changed. It stores nothing.
//
// With everywhere, the edits are those of Game.Edits. Otherwise each value replaces just the one at its path,
// as when a cell is typed in, and an empty one removes it.
func Write(g *sim.Game, set []sim.Setting, everywhere bool) (*sim.Game, []sim.Edit, error) {
	return scenario.Written(g, set, everywhere)
}

// An Entry is a scenario to save as an encounter.
type Entry struct {
	Scenario    sim.Scenario
	Name, About string
}

// Saved is [sim.Scenario.Saved] for a file with the rules of s, whose first encounters are the entries.
// Each may differ from s only within its own encounter.
func Saved(s sim.Scenario, path string, entries []Entry) ([]byte, error) {
	own := make([]scenario.Entry, len(entries))
	for i, e := range entries {
		own[i] = scenario.Entry{Scenario: scenario.Scenario(e.Scenario), Name: e.Name, About: e.About}
	}
	return scenario.Scenario(s).SavedWith(path, own...)
}

// Base returns the formula of a unit's stat before its traits: its own, or that of
// the unit it is like, or the stat's default. It is "" if the game has no such stat.
func Base(s sim.Scenario, unit, stat string) (Formula, error) {
	revised, err := scenario.Scenario(s).Revise()
	if err != nil {
		return "", err
	}
	base := source.UnitKey(revised.Root, name.Fold(unit), name.Fold(stat))
	if base == nil {
		base = revised.Root.Get("stats").Get(name.Fold(stat))
	}
	if base != nil && base.Kind == source.Map {
		base = base.Get("value")
	}
	return formulaOf(base), nil
}

// Follows reports whether a setting of another unit's stat would change this unit's:
// they are the same, or this one is like the other and has no nearer value.
func Follows(s sim.Scenario, unit, other, stat string) bool {
	revised, err := scenario.Scenario(s).Revise()
	if err != nil {
		return false
	}
	for key := name.Fold(unit); key != name.Fold(other); { // the checker allows no circle of likes
		own := revised.Root.Get("units").Get(key)
		if own.Get("like") == nil || own.Get(name.Fold(stat)) != nil {
			return false
		}
		key = name.Fold(own.Get("like").Text)
	}
	return true
}
