package report

import (
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
)

// Nothing in these games is left to chance.
const (
	siege = `
stats: {hp: 9, saves: 0, oil: {value: 2, shared: true}}
statuses:
  venom: {max_stacks: 5, on_turn_end: "stack(self, venom, -1)"}
  dazed: {turns: 1}
actions:
  torch: {cost: {oil: 1}, pick: first, damage: {fire: 4, blunt: 1}, apply: dazed, do: "stack(target, venom, 3)"}
  call: {target: self, uses: 1, exhaust: true, do: summon(imp)}
  bite: {pick: first, damage: 9, do: "add_card(target, curse)"}
  curse: {}
units:
  witch: {deck: "call, 2 torch", actions: [call, torch], on_turn_start: draw(3), on_turn_end: discard(),
    on_fallen_turn: "saves += 1; revive(self, 2)"}
  imp: {hp: 4, actions: [{bite: 1}], on_use: cancel}
  lord: {hp: 6, takes: {fire: 50%}, immune: [dazed], actions: [bite if round == 1]}
  page: {}
fight: {actions_per_turn: 2 - (self is lord), win_if: count(monsters where target is lord) == 0}
encounters:
  gate: {players: witch, monsters: [lord, page]}
  wait: {players: page, monsters: page, fight: {win_if: round > 9, max_rounds: 3, at_max_rounds: win}}
measures:
  fell: sum(all players, target.falls) > 0
  spare: {value: players.oil, when: lost}`

	clockwork = `
stats: {hp: 5}
statuses: {burning: {lasts: 2.5s, every: 0.5s, on_tick: "damage(self, 1, fire)"}}
actions: {torch: {cooldown: 8s, damage: 1, apply: burning}}
units: {imp: {actions: [torch]}, log: {}}
fight: {order: {delay: 2, first: 0.25}}
encounters: {e: {players: imp, monsters: log}}`
)

func TestFightTellsEachMechanic(t *testing.T) {
	s := scenarioOf(t, siege)
	d := fightOf(t, s, analysis.ReplayOptions{})
	wantSaid(t, d,
		"The players share: oil 2.", "2 torch", "witch summons imp (4 hp). witch's card call is exhausted.",
		"witch spends 1 of the players' oil (1 left) and hits lord with torch for 3 fire and blunt damage "+
			"(takes 50% of fire; 3 hp left). lord is immune to the status dazed. "+
			"lord gets the status venom from witch (now 3 stacks). witch discards torch.",
		"witch is struck down by lord. witch gets the card curse from lord", "lord loses 1 stack of venom (2 left).",
		"While down, witch's saves rises to 1. witch gets up with 2 hp.", "imp tries bite, but it comes to nothing.",
		"witch shuffles 3 discards into a new draw pile.", "The players meet their objective (win_if).",
		"witch wins after 3 rounds, by the objective.", "fell yes spare none")
	json := strings.Join(strings.Fields(output(t, d.WriteJSON)), "")
	for _, want := range []string{
		`"cause":"objective"`, `"measures":{"fell":1,"spare":null}`, `"summoned":true`,
		`"event":"damage_typed","unit":"lord","other":"witch","name":"fire","value":0.5`,
	} {
		if !strings.Contains(json, want) {
			t.Errorf("no %s in %s", want, json)
		}
	}
	s.Encounter = "wait"
	wantSaid(t, fightOf(t, s, analysis.ReplayOptions{}), "page 1 wins after 3 rounds, as time runs out.")
}

func TestFightOnATimelineTellsTimes(t *testing.T) {
	d := fightOf(t, scenarioOf(t, clockwork), analysis.ReplayOptions{})
	wantSaid(t, d,
		"0.25s imp hits log with torch for 1 damage (4 hp left). log gets the status burning from imp for 2.5s.",
		"0.75s log takes 1 fire damage from imp's burning (3 hp left). 1.25s", "imp wins after 2.25s.")
	events := output(t, d.body.CSVs[0].Write)
	if !strings.Contains(events, "\n2,status_ticked,log,,burning,,,,,,1.25") {
		t.Errorf("events.csv holds\n%s", events)
	}
}

func TestExplainDescribesEachMechanic(t *testing.T) {
	for rules, phrases := range map[string][]string{
		siege: {
			"The monsters are also beaten if count(monsters where target is lord) == 0.",
			"oil one value for each side", "stacks up to 5 times", "out of play once used", "does: summon(imp)",
			"spare the mean, as fights end, of players.oil; only over the fights in which lost",
			"A deck of 2 torch and 1 call.", "While fallen, in place of its turn: saves += 1; revive(self, 2).",
			"Players: imp, summoned", "bite 100%", "Takes 50% of fire damage. Immune to dazed.",
		},
		clockwork: {
			"A timeline, with 2 seconds", "after 0.25 seconds", "lasts 2.5 seconds", "ticks every 0.5 seconds",
			"unusable for 8 seconds", "then 2 a second",
		},
	} {
		r, err := analysis.Explain(t.Context(), scenarioOf(t, rules), analysis.ExplainOptions{
			Options: analysis.Options{Fights: 2},
		})
		if err != nil {
			t.Fatal(err)
		}
		wantSaid(t, Explain(r), phrases...)
	}
}

func TestExplainTellsARolledStatFromAFixedOneOfTheSameMean(t *testing.T) {
	const rules = `
stats: {hp: 3}
units: {hero: {}, orc: {}}
encounters: {e: {players: hero, monsters: [orc, {unit: orc, hp: 2d2}]}}`
	r, err := analysis.Explain(t.Context(), scenarioOf(t, rules), analysis.ExplainOptions{
		Options: analysis.Options{Fights: 2},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantSaid(t, Explain(r), "hp 2 to 4, median 3 2d2 (encounter)")
}
