package report

import (
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

func fightOf(t *testing.T, s sim.Scenario, o analysis.ReplayOptions) *Document {
	t.Helper()
	r, err := analysis.Replay(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return Replay(r)
}

func TestFightTellsEveryBlow(t *testing.T) {
	d := fightOf(t, scenarioOf(t, `
stats: {hp: 3, attack: 1}
actions: {bite: {damage: attack}}
units:
  hero: {hp: 9, attack: 2, actions: [bite]}
  rat: {actions: [bite]}
encounters:
  cellar: {players: hero, waves: [rat, rat]}
`), analysis.ReplayOptions{Name: "Ada"})
	wantSaid(t, d,
		"seed 0; index 0", "hp attack Ada players hero 9 2",
		"Round 1 Ada hits rat 1 with bite for 2 damage (1 hp left). rat 1 hits Ada with bite for 1 damage (8 hp left).",
		"Round 2 Ada hits rat 1 with bite for 2 damage (0 hp left). rat 1 is killed by Ada.",
		"Wave 2 of 2", "Round 3 Ada hits rat 2", "Dead rat 1, rat 2", "Standing Ada (7 of 9 hp)",
		"Ada wins after 4 rounds.")
	if events := output(t, d.body.CSVs[0].Write); !strings.Contains(events, "\n3,damaged,Ada,rat 2,bite,1,7,") {
		t.Errorf("events.csv holds\n%s", events)
	}
}

func TestAStalemateIsToldInBrief(t *testing.T) {
	s := scenarioOf(t, oneSwing)
	s.Encounter = "stare"
	wantSaid(t, fightOf(t, s, analysis.ReplayOptions{}), "Nothing happens.", "neither side has won after 50 rounds")
	wantSaid(t, fightOf(t, s, analysis.ReplayOptions{Find: analysis.FindWin, Fights: 20}),
		"There is no win in the first 20 fights")
}
