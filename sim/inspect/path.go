package inspect

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Place is where a path leads.
type Place struct {
	Path    string // in full
	Value   string // as YAML text on one line; empty if the key is not written yet
	File    string // the file that holds it, or would
	InSheet bool
}

// Locate resolves a path in the scenario's rules, after its variants and settings.
// The path of a stat that has bounds leads to its value.
func Locate(s sim.Scenario, path string) (Place, error) {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil {
		return Place{}, err
	}
	place, err := draft.Place(path)
	if err != nil {
		return Place{}, sim.Problems{{Message: err.Error()}}
	}
	return placeOf(s, place), nil
}

// Places lists every value that is written in the scenario's rules and
// encounters, in order. It leaves out about texts, variants, goals and tune.
func Places(s sim.Scenario) ([]Place, error) {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil {
		return nil, err
	}
	var places []Place
	for _, place := range draft.Places() {
		places = append(places, placeOf(s, place))
	}
	return places, nil
}

func placeOf(s sim.Scenario, p source.Place) Place {
	file := scenario.Scenario(s).FileName(p.Site.Pos.File.Name)
	place := Place{Path: p.Path.String(), File: file, InSheet: p.Site.Style == source.Cell}
	if p.Value != nil {
		place.Value = p.Value.String()
	}
	return place
}

// Affecting returns the indexes of those full paths whose values can affect the scenario's encounter.
func Affecting(s sim.Scenario, paths []string) (indexes []int, err error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	effects := check.NewEffects(st.Revision.Root, st.Rules, st.Encounter)
	effects.Changing = true
	// Any value may decide who is in a set.
	fromSet := slices.ContainsFunc(slices.Concat(st.Encounter.Players, slices.Concat(st.Encounter.Waves...)),
		func(m rules.Member) bool { return m.From != nil })
	for i, path := range paths {
		if fromSet || effects.Idle(path) == "" {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}
