// Package unitset finds the units that a set such as "undead, beast where rating <= 5" means, and reads
// a unit's stats outside any fight. It may depend on rules, fold, dist, diag and name.
package unitset

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Set is some units, tags and options, and a condition on them.
type Set struct {
	Terms []Term
	Where *rules.Expr // nil if absent
}

// A Term is one Unit, or all that have a Word as a tag or an option, or with neither every unit.
type Term struct {
	Unit *rules.Unit
	Word name.Key
	Pos  diag.Pos
}

// Templates returns the units that others are like, that set no hp, and that no encounter names.
func Templates(g *rules.Game) map[name.Key]bool {
	templates := map[name.Key]bool{}
	for _, u := range g.Units {
		if u.Like != nil && u.Like.Stats[rules.HP] == nil {
			templates[u.Like.Key] = true
		}
	}
	for _, e := range g.Encounters {
		for _, m := range slices.Concat(e.Players, slices.Concat(e.Waves...)) {
			for _, u := range m.Units {
				delete(templates, u.Key)
			}
		}
	}
	return templates
}

// playing returns the units that a player is, or inherits from.
func playing(enc *rules.Encounter) map[name.Key]bool {
	plays := map[name.Key]bool{}
	for _, m := range enc.Players {
		for _, u := range m.Units {
			for ; u != nil && !plays[u.Key]; u = u.Like {
				plays[u.Key] = true
			}
		}
	}
	return plays
}

// Resolve returns the set's units, each where it is first named, and the templates that were left out of
// it. For monsters, "all" also leaves out the encounter's players. The set may be empty. The error is a diag.List.
func (s *Set) Resolve(g *rules.Game, enc *rules.Encounter, monsters bool) (units, templates []*rules.Unit, err error) {
	isTemplate, plays := Templates(g), playing(enc)
	named := map[*rules.Unit]bool{}
	for _, t := range s.Terms {
		named[t.Unit] = true
	}
	seen := map[*rules.Unit]bool{}
	for _, t := range s.Terms {
		found, err := t.units(g)
		if err != nil {
			return nil, nil, err
		}
		for _, u := range found {
			switch {
			case seen[u], t.Unit == nil && t.Word == "" && monsters && plays[u.Key]:
				continue
			case isTemplate[u.Key] && !named[u]:
				templates = append(templates, u)
			default:
				units = append(units, u)
			}
			seen[u] = true
		}
	}
	units, err = s.passing(g, enc, units, monsters)
	return units, templates, err
}

func (t Term) units(g *rules.Game) ([]*rules.Unit, error) {
	switch {
	case t.Unit != nil:
		return []*rules.Unit{t.Unit}, nil
	case t.Word == "":
		return g.Units, nil
	}
	world, test := fold.World{Game: g}, &rules.Expr{Op: rules.Is, Word: t.Word}
	found := slices.DeleteFunc(slices.Clone(g.Units), func(u *rules.Unit) bool {
		return !world.Sketch(u, false, Always(g, u)).Is(test)
	})
	if len(found) == 0 {
		return nil, diag.Errorf(t.Pos, "no unit always has %s, as a tag or an option", t.Word)
	}
	return found, nil
}

func (s *Set) passing(g *rules.Game, enc *rules.Encounter, units []*rules.Unit, monsters bool) ([]*rules.Unit, error) {
	if s.Where == nil {
		return units, nil
	}
	var passed []*rules.Unit
	for _, u := range units {
		holds, err := NewProfile(g, enc, u, monsters, Always(g, u)).Value(s.Where)
		if err != nil {
			return nil, err
		}
		if holds != 0 {
			passed = append(passed, u)
		}
	}
	return passed, nil
}
