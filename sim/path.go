package sim

import (
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/steps"
)

// A Place is where a path leads.
type Place struct {
	Path    string // in full
	Value   string // as YAML text on one line; empty if the key is not written yet
	File    string // the file that holds it, or would
	InSheet bool
}

// Place resolves a path in the scenario's rules, after its variants and settings.
// The path of a stat that has bounds leads to its value.
func (s Scenario) Place(path string) (Place, error) {
	draft, err := s.Game.draft(s.Variants, s.Set)
	if err != nil {
		return Place{}, err
	}
	place, err := draft.Place(path)
	if err != nil {
		return Place{}, Problems{{Message: err.Error()}}
	}
	return s.Game.place(place), nil
}

// Places lists every value that is written in the scenario's rules and
// encounters, in order. It leaves out about texts, variants, goals and tune.
func (s Scenario) Places() ([]Place, error) {
	draft, err := s.Game.draft(s.Variants, s.Set)
	if err != nil {
		return nil, err
	}
	var places []Place
	for _, place := range draft.Places() {
		places = append(places, s.Game.place(place))
	}
	return places, nil
}

func (g *Game) place(p source.Place) Place {
	place := Place{Path: p.Path.String(), File: g.fileName(p.Site.Pos.File.Name), InSheet: p.Site.Style == source.Cell}
	if p.Value != nil {
		place.Value = p.Value.String()
	}
	return place
}

// ExpandRange expands a range as a designer writes it, "10..30", "0%..50% step 5%",
// "1,2,5" or "sword,axe", to texts that a [Setting] takes. A value in brackets
// stays whole: "(3..8),(4..9)" is two rolls.
func ExpandRange(written string) ([]string, error) {
	values, err := steps.Values(written)
	if err != nil {
		return nil, Problems{{Message: err.Error()}}
	}
	return values, nil
}
