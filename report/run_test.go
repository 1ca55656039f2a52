package report

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim"
)

// oneSwing gives the hero one swing before each monster kills him, so he wins as often as he hits.
const oneSwing = `
stats: {hp: 1, aim: 0%, dodge: 0%}
actions: {swing: {hit: aim - target.dodge, damage: 1}}
traits:
  weapon: {club: {aim: +0%}, sword: {aim: +25%}}
  size: {small: {dodge: +50%}, large: {dodge: +0%}}
units:
  hero: {aim: 75%, weapon: club, actions: [swing]}
  troll: {aim: 100%, size: large, actions: [swing]}
  straw: {}
encounters:
  bridge: {players: hero, monsters: troll}
  bridges: {players: hero, waves: [troll, troll]}
  stare: {players: straw, monsters: straw, fight: {max_rounds: 50}}
  drill: {players: hero, monsters: straw}
`

func runOf(t *testing.T, s sim.Scenario, o analysis.Options, by ...string) *Document {
	t.Helper()
	r, err := analysis.Run(t.Context(), s, analysis.RunOptions{Options: o, By: by})
	if err != nil {
		t.Fatal(err)
	}
	return Run(r)
}

func TestRunSaysWhatPaperGives(t *testing.T) {
	s := scenarioOf(t, oneSwing)
	exact := analysis.Options{Exact: true}
	wantSaid(t, runOf(t, s, exact), "Solved exactly", "win 75.00% of fights: odds of 3.0 : 1 in their favour",
		"Every fight lasts 1 round.")
	wantSaid(t, runOf(t, s, exact, "hero.weapon"), "club 75.00% 3.0 : 1", "sword 100% 1 : 0",
		"Best for the players: sword (100%). Worst: club (75.00%).")
	wantSaid(t, runOf(t, s, exact, "hero.weapon", "troll.size"), "small large club 25.00% 75.00% sword 50.00% 100%")
	s.Encounter = "bridges"
	wantSaid(t, runOf(t, s, exact), "Survived 75.00% 56.25%")
	s.Encounter = "stare"
	wantSaid(t, runOf(t, s, exact), "Neither side can win.")
	s.Encounter = "drill"
	// Wilson's bound for 1,000 of 1,000 is 1000 / (1000 + 1.96²) = 99.617%.
	wantSaid(t, runOf(t, s, analysis.Options{Fights: 1000}), "1,000 fights", "won every fight", "99.6% to 100%")
}

func TestRunFitsOneScreen(t *testing.T) {
	for _, c := range []struct {
		file, encounter string
		by              []string
	}{
		{"attack-the-monsters.yaml", "", nil},
		{"attack-the-monsters.yaml", "", []string{"player.weapon"}},
		{"attack-the-monsters.yaml", "", []string{"player.weapon", "monster.type"}},
		{"marco-and-luis.yaml", "mob", nil},
	} {
		game, err := sim.LoadFS(configs.Files, c.file)
		if err != nil {
			t.Fatal(err)
		}
		s := sim.Scenario{Game: game, Encounter: c.encounter}
		text := output(t, runOf(t, s, analysis.Options{Fights: 20_000}, c.by...).WriteText)
		for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
			if i >= 24 || plain.Width(line) > 80 {
				t.Fatalf("line %d is off a screen of 80 by 24:\n%s", i+1, text)
			}
		}
	}
}

// firstJobOnly is interrupted after its first job.
type firstJobOnly struct{}

func (firstJobOnly) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	tallies, err := sim.Pool{}.Run(ctx, jobs[:1])
	if err != nil {
		return nil, err
	}
	return tallies, context.Canceled
}

func TestAPartialRunShowsNoFigureThatItLacks(t *testing.T) {
	r, _ := analysis.Run(t.Context(), scenarioOf(t, oneSwing), analysis.RunOptions{
		Options: analysis.Options{Runner: firstJobOnly{}, Fights: 100}, By: []string{"hero.weapon"},
	})
	d := Run(r)
	wantSaid(t, d, "Partial result", "club - - - - sword - - - -")
	if table := output(t, d.body.CSVs[0].Write); !strings.Contains(table, "\nclub,0,false,,,") {
		t.Errorf("by.csv holds\n%s", table)
	}
	if !strings.Contains(output(t, d.WriteJSON), `"partial": true`) ||
		!strings.Contains(output(t, d.WriteHTML), "Partial result") {
		t.Error("the JSON or the page is not marked as partial")
	}
}

func TestAPathNeverTakesTheColumnOfAFigure(t *testing.T) {
	const rules = `
params: {loss: 1, base: 1, encounter: 1}
stats: {hp: 1, aim: 100%}
actions: {swing: {hit: aim, damage: 1}}
units: {hero: {aim: 25% * loss * base * encounter, actions: [swing]}, troll: {actions: [swing]}}
encounters: {e: {players: hero, monsters: troll}}`
	firstRow := func(d *Document, name string) map[string]string {
		table := d.body.CSVs[slices.IndexFunc(d.body.CSVs, func(c *doc.CSV) bool { return c.Name == name })]
		lines, row := strings.Split(output(t, table.Write), "\n"), map[string]string{}
		for i, field := range strings.Split(lines[1], ",") {
			row[table.Columns[i]] = field
		}
		return row
	}
	exact, values := analysis.Options{Exact: true}, []string{"3", "4"}

	sweep, err := analysis.Sweep(t.Context(), scenarioOf(t, rules), analysis.SweepOptions{
		Options: exact, Vary: []analysis.Axis{{Path: "loss", Values: values}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if row := firstRow(Sweep(sweep), "sweep"); row["path_loss"] != "3" || row["loss"] != "0.25" {
		t.Errorf("sweep.csv has %v", row)
	}

	tougher := scenarioOf(t, strings.Replace(rules, "troll: {", "troll: {hp: 2, ", 1))
	compared, err := analysis.Compare(t.Context(), scenarioOf(t, rules), tougher, analysis.CompareOptions{
		Options: exact,
		Vary:    []analysis.Axis{{Path: "base", Values: values}, {Path: "encounter", Values: []string{"1"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	row := firstRow(Compare(compared), "cells")
	if row["path_base"] != "4" || row["base"] != "1" || row["path_encounter"] != "1" || row["encounter"] != "e" {
		t.Errorf("cells.csv has %v", row)
	}
}

func TestAGoalsBoundsAreShownAsWritten(t *testing.T) {
	// Every fight lasts one round, which rounded bounds would seem to allow.
	s := scenarioOf(t, oneSwing+"goals: {long: {encounter: bridge, rounds: 1.001..1.004}}")
	r, err := analysis.Check(t.Context(), s, analysis.CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantSaid(t, Check(r), "rounds 1.001..1.004 1.00 FAIL")
}
