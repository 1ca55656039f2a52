package inspect

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A UnitRole says what part a unit has in a game.
type UnitRole struct {
	Name string

	// Template is set for a unit that others are like, that has no hp of its own, and that no encounter names.
	Template bool

	// Plays is set for a unit that a player of the scenario is, or inherits from.
	Plays bool
}

// Roles describes each unit of a game.
func Roles(s sim.Scenario) ([]UnitRole, error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	liked, named, plays := map[name.Key]bool{}, map[name.Key]bool{}, map[name.Key]bool{}
	for _, u := range st.Rules.Units {
		if u.Like != nil {
			liked[u.Like.Key] = true
		}
	}
	for _, e := range st.Rules.Encounters {
		for _, u := range unitsOf(e.Players, slices.Concat(e.Waves...)) {
			named[u.Key] = true
		}
	}
	for _, u := range unitsOf(st.Encounter.Players) {
		for ; u != nil; u = u.Like {
			plays[u.Key] = true
		}
	}
	var roles []UnitRole
	for _, u := range st.Rules.Units {
		roles = append(roles, UnitRole{u.Name, liked[u.Key] && u.Stats[rules.HP] == nil && !named[u.Key], plays[u.Key]})
	}
	return roles, nil
}

func unitsOf(sides ...[]rules.Member) (units []*rules.Unit) {
	for _, m := range slices.Concat(sides...) {
		units = append(units, m.Units...)
	}
	return units
}
