package sim_test

import (
	"fmt"
	"math"
	"strings"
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

func TestGivenSidesAreSolvedWithAndWithoutMeasures(t *testing.T) {
	t.Parallel()
	for _, first := range []bool{false, true} {
		s := scenarioFrom(t, `
stats: {hp: 1, aim: {value: 100%, start: 25%}}
actions: {strike: {hit: aim, damage: 1}}
units: {hero: {actions: [strike]}, rat: {}}
fight: {max_rounds: 1}
measures: {score: 7 * won}`)
		s.Players, s.Monsters = "hero", "rat"
		for _, s.Unmeasured = range []bool{first, !first} {
			solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
			if err != nil {
				t.Fatal(err)
			}
			win, score := solution.Outcomes[sim.Win], solution.Figures["score"]
			if win != 0.25 || !s.Unmeasured && math.Abs(score-7*0.25) > 1e-12 {
				t.Errorf("unmeasured %v (the first was %v): win %v, score %v", s.Unmeasured, first, win, score)
			}
		}
	}
}

func TestAWhenThatRollsForSomeUnitsIsRolledOnceInAnyProgram(t *testing.T) {
	t.Parallel()
	const units = 12
	var text strings.Builder
	text.WriteString(`
stats: {hp: 1}
formulas: {ready: hp > 0}
actions: {strike: {when: ready, damage: 1}}
fight: {max_rounds: 1}
units:
  rat: {}
`)
	for i := range units { // each has code of its own, so that they come to share a program
		fmt.Fprintf(&text, "  u%d: {actions: [strike], on_start: hp = 1%s}\n", i, strings.Repeat(" * hp", i))
		fmt.Fprintf(&text, "  shy%d: {like: u%d, ready: chance(50%%)}\n", i, i)
	}
	s := atSkill(scenarioFrom(t, text.String()), sim.SkillRandom)
	s.Monsters = "rat"
	for i := range units {
		s.Players = fmt.Sprint("shy", i)
		wantShare(t, "the win rate of "+s.Players, winsOf(t, s, 1000), 1000, 0.5)
		s.Players = fmt.Sprint("u", i)
		wantShare(t, "the win rate of "+s.Players, winsOf(t, s, 1000), 1000, 1)
	}
}

// toldWins counts the wins among some fights that are told.
func toldWins(t *testing.T, s sim.Scenario, fights int64) (wins int64) {
	t.Helper()
	for index := range fights {
		f, err := s.Start(1, index)
		for over := false; err == nil && !over; {
			var end sim.Ending
			_, err = f.Step()
			if end, over = f.Ending(); over && end.Outcome == sim.Win {
				wins++
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return wins
}

// wantEveryFightWon wants a scenario solved as a sure win, and so many of its told fights all won.
func wantEveryFightWon(t *testing.T, s sim.Scenario, fights int64) {
	t.Helper()
	if solved, told := solvedWin(t, s), toldWins(t, s, fights); solved != 1 || told != fights {
		t.Errorf("best play wins %v, and %d of %d told fights", solved, told, fights)
	}
}

func TestAToldFightFollowsBestPlayWhateverOtherFormulasRead(t *testing.T) {
	t.Parallel()
	// Only two charges and then the blast can win, which a search never finds. The dragon is not in the fight.
	s := atSkill(scenarioFrom(t, `
stats: {hp: 1, power: 0}
formulas: {fury: round}
actions:
  rest: {target: self, heal: 1}
  charge: {target: self, do: power += 1}
  blast: {damage: power >= 2}
  breath: {damage: fury}
units: {hero: {actions: [rest, charge, blast]}, wall: {}, dragon: {actions: [breath]}}
fight: {max_rounds: 3}
encounters: {siege: {players: hero, monsters: wall}}`), sim.SkillBest)
	wantEveryFightWon(t, s, 5)
}

func TestAToldFightFollowsBestPlayByWhoAppliedAStatus(t *testing.T) {
	t.Parallel()
	// Either witch may be the last to hex the hero, and the hex kills him unless she falls in his one turn.
	s := atSkill(scenarioFrom(t, `
stats: {hp: 1}
statuses: {hexed: {on_turn_end: "if source is standing { hp = 0 }"}}
actions: {strike: {damage: 1}}
units:
  hero: {actions: [strike]}
  witch: {on_start: "if chance(50%) { for enemies { apply(target, hexed) } }"}
fight: {max_rounds: 2}
encounters: {coven: {players: hero, monsters: 2 witch}}`), sim.SkillBest)
	wantEveryFightWon(t, s, 30)
}

func TestAToldFightFollowsBestPlayByAUnitsTotals(t *testing.T) {
	t.Parallel()
	// The hero is healed again, so only its damage_taken says which action will work.
	s := atSkill(scenarioFrom(t, `
stats: {hp: 10}
actions:
  ice: {damage: damage_taken == 1}
  fire: {damage: damage_taken == 2}
units:
  hero: {actions: [ice, fire], on_start: "damage(self, d2); heal(self, 2)"}
  rat: {hp: 1}
fight: {max_rounds: 1}
encounters: {cellar: {players: hero, monsters: rat}}`), sim.SkillBest)
	wantEveryFightWon(t, s, 30)
}

func TestAToldFightFollowsBestPlayByWhenAStatusTicks(t *testing.T) {
	t.Parallel()
	// The hex ticks at 1.25 or at 1.75 seconds, and kills the hero unless he has said which at 1.
	s := atSkill(scenarioFrom(t, `
stats: {hp: 1, guess: 0}
statuses: {hexed: {every: 1s, on_tick: "if (time < 1.5) != (guess == 1) { hp = 0 }"}}
actions:
  early: {target: self, do: guess = 1}
  late: {target: self, do: guess = 2}
  hex: {target: enemy, apply: hexed}
units:
  hero: {actions: [early, late]}
  witch: {actions: [hex]}
fight:
  order: {first: "if(self is hero, 1, d2 / 2 - 0.25)", delay: 5 - time}
  max_rounds: 2
  at_max_rounds: win
encounters: {hut: {players: hero, monsters: witch}}`), sim.SkillBest)
	wantEveryFightWon(t, s, 30)
}

func TestAToldFightFollowsBestPlayPastATotalThatAParamTurnsOff(t *testing.T) {
	t.Parallel()
	// Only three charges and then the blast can win, which a search never finds.
	s := atSkill(scenarioFrom(t, `
stats: {hp: 1, power: 0}
params: {rage: 0}
actions:
  rest: {target: self, heal: 1}
  charge: {target: self, do: power += 1}
  blast: {damage: power >= 3}
  bite: {damage: "if(rage, damage_dealt, 1)"}
units: {hero: {hp: 40, actions: [rest, charge, blast]}, rat: {actions: [bite]}}
fight: {max_rounds: 4}
encounters: {cellar: {players: hero, monsters: rat}}`), sim.SkillBest)
	wantEveryFightWon(t, s, 5)
}
