package figure_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
	_ "github.com/oddsmith/oddsmith/sim/internal/figure/testdata/lead"
)

// The knight wins with 10, 6 or 2 of 10 hp, or the rat with all of its own:
// 1/2 + 0.6/4 + 0.2/8 + 1/8 = 0.8. With 4 hp the knight has one try, and the winner is never hurt.
const duel = `
stats: {hp: 1}
actions:
  swing: {hit: 50%, damage: 1}
  bite: {damage: 4}
units:
  knight: {hp: 10, actions: [swing]}
  rat: {actions: [bite]}
encounters:
  duel: {players: knight, monsters: rat}
goals:
  right: {lead: 78%..82%}
  wrong: {lead: 84%..90%}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestANewFigureIsOneEntry(t *testing.T) {
	s := sim.Scenario{Game: must(sim.LoadFS(fstest.MapFS{"duel.yaml": {Data: []byte(duel)}}, "duel.yaml"))}
	frail := s
	frail.Set = []sim.Setting{{Path: "knight.hp", Value: "4"}}

	for _, o := range []analysis.Options{{Exact: true}, {Fights: 20_000, Seed: 1}} {
		near := func(what string, got analysis.Estimate, want float64) {
			t.Helper()
			if !(math.Abs(got.Value-want) <= 2*got.Margin()+1e-12) || got.Margin() > 0.01 {
				t.Errorf("%s is %v with %+v, want %v", what, got, o, want)
			}
		}
		run := must(analysis.Run(t.Context(), s, analysis.RunOptions{Options: o}))
		near("the figure", run.Of("lead"), 0.8)
		compared := must(analysis.Compare(t.Context(), s, frail, analysis.CompareOptions{Options: o}))
		near("its change", compared.Encounters[0].Difference.Of("lead"), 0.2)
	}

	goals := must(analysis.Check(t.Context(), s, analysis.CheckOptions{})).Goals
	if goals[0].Verdict != analysis.Pass || goals[1].Verdict != analysis.Fail {
		t.Errorf("the goals are %s and %s, want the first alone to pass", goals[0].Verdict, goals[1].Verdict)
	}

	options := analysis.SweepOptions{Vary: []analysis.Axis{{Path: "knight.hp", Values: []string{"4", "10"}}}}
	options.Exact, options.Figure = true, "lead"
	sweep, folder := report.Sweep(must(analysis.Sweep(t.Context(), s, options))), t.TempDir()
	must(sweep.WriteFolder(t.Context(), report.Folder{Path: folder}))
	var text strings.Builder
	if err := sweep.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, shown := range [][2]string{
		{text.String(), "The winner's hp left runs from 80"},
		{text.String(), "Lead"},
		{string(must(os.ReadFile(filepath.Join(folder, "sweep.csv")))), ",lead,lead_low,lead_high"},
		{string(must(os.ReadFile(filepath.Join(folder, "lead.svg")))), "hp left"},
		{string(must(os.ReadFile(filepath.Join(folder, "result.json")))), `"lead"`},
	} {
		if !strings.Contains(shown[0], shown[1]) {
			t.Errorf("%q is missing from:\n%s", shown[1], shown[0])
		}
	}
}
