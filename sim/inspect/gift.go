package inspect

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// Gifts returns a gift for each option of the group that a path such as "player.weapon"
// or "monsters.orc.weapon" names. It is an error if no such unit takes part.
func Gifts(s sim.Scenario, path string) ([]sim.Gift, error) {
	game, encounter, err := scenario.Scenario(s).ResolveWith(path, "any") // so that the group has all its options
	if err != nil {
		return nil, err
	}
	lineup := check.NewLineup(game, encounter)
	unit, group := lineup.Group(path)
	if group == nil {
		return nil, scenario.Public(lineup.Err())
	}
	var gifts []sim.Gift
	for _, option := range group.Options {
		gifts = append(gifts, sim.Gift{Unit: unit.Name, Group: group.Name, Option: option.Name})
	}
	return gifts, nil
}

// A Subject is the units that a gift or a nudge changes.
type Subject struct {
	Name  string   // as a gift or a nudge takes it: with the side before it, if that was written
	Unit  string   // the named unit
	Side  sim.Side // they are all on this one
	Units []string // the named unit or, where it has no member of its own, those like it
}

// SubjectOf returns what "hero", "players.hero" or "monsters.hero" means in a scenario. It is an
// error if no such unit takes part.
func SubjectOf(s sim.Scenario, written string) (Subject, error) {
	game, encounter, err := scenario.Scenario(s).ResolveWith(written)
	if err != nil {
		return Subject{}, err
	}
	lineup := check.NewLineup(game, encounter)
	found, present := lineup.Subject(written)
	if !present {
		return Subject{}, scenario.Public(lineup.Err())
	}
	subject := Subject{Name: found.Name, Unit: found.Unit.Name, Side: sim.Players}
	if found.Monsters {
		subject.Side = sim.Monsters
	}
	for _, m := range found.Members(encounter) {
		for _, u := range m.Units {
			if found.Has(u) && !slices.Contains(subject.Units, u.Name) {
				subject.Units = append(subject.Units, u.Name)
			}
		}
	}
	return subject, nil
}

// Overriding returns those of a scenario's gifts that its others rule out: a staff, where another
// gift is the class knight, which chooses the axe. Such a build fights, but the game cannot draw it.
func Overriding(s sim.Scenario) ([]sim.Gift, error) {
	gifts := s.Give
	if len(gifts) < 2 {
		return nil, nil
	}
	var options []string
	for _, gift := range gifts {
		options = append(options, gift.Option)
	}
	s.Give = nil
	game, encounter, err := scenario.Scenario(s).ResolveWith(options...)
	if err != nil {
		return nil, err
	}
	lineup := check.NewLineup(game, encounter)
	found := lineup.Overriding(gifts)
	return found, scenario.Public(lineup.Err())
}

// IsLegal reports whether each unit of a scenario, with its gifts, has a build that meets every requires.
func IsLegal(s sim.Scenario) (bool, error) {
	game, encounter, err := scenario.Scenario(s).Resolve()
	if err != nil {
		return false, err
	}
	if !rules.Reach(game, encounter).Constrained {
		return true, nil
	}
	for side, members := range [...][]rules.Member{encounter.Players, slices.Concat(encounter.Waves...)} {
		for _, m := range members {
			for _, u := range m.Units {
				if !plan.IsLegal(game, encounter, u, sim.Side(side)) {
					return false, nil
				}
			}
		}
	}
	return true, nil
}
