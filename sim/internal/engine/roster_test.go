package engine_test

import (
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func inBothRunners(t *testing.T, game *rules.Game, test func(e *engine.Encounter)) {
	t.Helper()
	for _, options := range []engine.Options{compiled, walked} {
		test(planned(t, game, options))
	}
}

func summoning(t *testing.T, terms string, count float64) *rules.Game {
	t.Helper()
	game := checked(t, `
stats: {hp: 1, power: 0}
actions: {call: {target: self, do: "power += 0"}, bite: {damage: power}}
units: {caller: {actions: [call]}, wolf: {power: 1, actions: [bite]}, post: {hp: 10}}
encounters: {it: {players: caller, monsters: post, fight: {`+terms+`}}}`)
	game.Actions[0].Do.Body = []rules.Statement{
		{Verb: rules.Summon, Word: game.Units[1].Key, Value: &rules.Expr{Op: rules.Number, Number: count}},
	}
	return game
}

// A wolf first bites in the round after it is called, so the bites come to 0, 1, 3, 6 and 10.
func TestARosterCanGrow(t *testing.T) {
	inBothRunners(t, summoning(t, "order: listed", 1), func(e *engine.Encounter) {
		f := begin(t, e, 0)
		for f.Round() < 3 {
			f.Step()
		}
		saved := f.Save()
		for range 2 {
			f.Load(saved)
			if len(f.Units()) != 4 {
				t.Errorf("%d units as round 3 begins", len(f.Units()))
			}
			if err := f.Finish(); err != nil || len(f.Units()) != 7 {
				t.Errorf("%d units at the end (%v)", len(f.Units()), err)
			}
		}
		for _, r := range append(sampleOf(t, e).results, f.Result()) {
			if r.Outcome != combat.Win || r.Rounds != 5 {
				t.Fatalf("%+v, want a win in 5 rounds", r)
			}
		}
	})
}

func TestARosterGrowsUnderEveryOrder(t *testing.T) {
	for _, order := range []string{
		"coin", "shuffle", "{initiative: d6}", "{initiative: d6, each_round: true}", "{delay: 1}",
	} {
		inBothRunners(t, summoning(t, "order: "+order, 2), func(e *engine.Encounter) {
			for _, r := range sampleOf(t, e).results {
				if r.Outcome != combat.Win || r.Rounds != 4 { // 0, 2, 6, 12
					t.Fatalf("%s: %+v, want a win in 4 rounds", order, r)
				}
			}
		})
	}
}

// The first post takes 6 rounds with a stick. With the axe and its 5 hp the second takes 2.
func TestAUnitCanChangeItsBuildBetweenWaves(t *testing.T) {
	game := checked(t, `
stats: {hp: 10, power: 1}
actions: {strike: {damage: power}}
traits: {weapon: {stick: {}, axe: {power: +1, hp: +5, on_hit: "damage(target, 1)"}}}
units: {hero: {weapon: stick, actions: [strike], on_wave_end: "equip(weapon, axe)"}, post: {hp: 6}}
encounters: {it: {players: hero, waves: [post, post]}}`)
	inBothRunners(t, game, func(e *engine.Encounter) {
		f := begin(t, e, 0)
		if err := f.Finish(); err != nil {
			t.Fatal(err)
		}
		if hero := f.Units()[0]; hero.Now[0] != 15 || hero.Now[1] != 2 || hero.Build.Options[0].Index != 1 {
			t.Errorf("the hero ends with %v and %v", hero.Now, hero.Build.Options)
		}
		for _, r := range append(sampleOf(t, e).results, f.Result()) {
			if r.Outcome != combat.Win || r.Rounds != 8 || r.HPLeft[0] != 1 {
				t.Fatalf("%+v, want an unhurt win in 8 rounds", r)
			}
		}
	})
}
