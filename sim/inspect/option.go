package inspect

import (
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// BlankOptions returns the options that are the same as none: they hold
// nothing, and no rule of the encounter asks for them.
func BlankOptions(s sim.Scenario) (map[sim.Trait]bool, error) {
	whole, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	blank, reached := map[sim.Trait]bool{}, rules.Reach(whole.Rules, whole.Encounter)
	for i, group := range whole.Rules.Groups {
		for _, t := range group.Options {
			holds := len(t.Modifiers) + len(t.Formulas) + len(t.Choices) + len(t.Tactics) + len(t.Tags) +
				len(t.Deck) + len(t.Immune) + len(t.Takes)
			if holds == 0 && t.Requires == nil && t.Triggers == (rules.Triggers{}) &&
				!reached.Groups[i] && !reached.Words[t.Key] {
				blank[sim.Trait{Group: group.Name, Option: t.Name}] = true
			}
		}
	}
	return blank, nil
}
