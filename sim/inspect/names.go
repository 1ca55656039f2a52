package inspect

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// FindName returns the one of names that written means, matched as the rules match
// names: whatever the letter case, and with spaces, hyphens and underscores alike.
// If there is none, the error reads `unknown KIND "x"; did you mean "y"?`.
func FindName(kind, written string, names []string) (string, error) {
	key := name.Fold(written)
	for _, candidate := range names {
		if name.Fold(candidate) == key {
			return candidate, nil
		}
	}
	return "", sim.Problems{{Message: fmt.Sprintf("unknown %s %q%s", kind, written, name.Suggest(written, names))}}
}

// Gifts returns a gift for each option of the group that a path such as
// "player.weapon" names. It is an error if no such unit takes part.
func Gifts(s sim.Scenario, path string) ([]sim.Gift, error) {
	game, encounter, err := scenario.Scenario(s).Resolve()
	if err != nil {
		return nil, err
	}
	cast := check.NewCast(game, encounter)
	unit, group := cast.Group(path)
	if unit == nil {
		return nil, scenario.Public(cast.Err())
	}
	var gifts []sim.Gift
	for _, option := range group.Options {
		gifts = append(gifts, sim.Gift{Unit: unit.Name, Group: group.Name, Option: option.Name})
	}
	return gifts, nil
}
