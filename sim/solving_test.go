package sim_test

import (
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func TestAnEquipRunsOnAfterItsTraitIsLost(t *testing.T) {
	t.Parallel()
	// Only with the lance does the hero fell the ogre in time, and only a knight may have it.
	s := scenarioFrom(t, `
stats: {hp: 10, attack: 1}
traits:
  class: {squire: {on_wave_end: "equip(class, knight); equip(weapon, lance)"}, knight: {}}
  weapon: {lance: {attack: +9, requires: class is knight}}
actions: {strike: {damage: attack + d2}, bite: {damage: 1}}
units: {hero: {actions: [strike], class: squire}, rat: {hp: 1}, ogre: {hp: 33, actions: [bite]}}
encounters: {e: {players: hero, waves: [rat, ogre]}}`)
	tally := tallyOf(t, sim.Job{Scenario: s, Fights: 100})
	if tally.Outcomes[sim.Win] != 100 || tally.Rounds[1+3] != 100 {
		t.Errorf("outcomes %v and lengths %v, want wins in 4 rounds", tally.Outcomes, tally.Rounds)
	}
}
