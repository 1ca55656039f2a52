package workspace

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
)

// The hero strikes first and the brute never misses, so the players win with the chance aim.
const duel = `params: {aim: 60%}
stats: {hp: 1}
actions: {lunge: {hit: aim, damage: 1}, crush: {damage: 1}}
units: {hero: {actions: [lunge]}, brute: {actions: [crush]}, "=1+1": {hp: 2}, "E=mc2": {hp: 3}}
encounters: {duel: {players: hero, monsters: brute}}
`

func open(t *testing.T, r Request) (*Workspace, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("game.yaml", []byte(duel), 0o666); err != nil {
		t.Fatal(err)
	}
	r.Game = "game.yaml"
	return Open(t.Context(), r)
}

func TestAFrontEndNeedsNoFlags(t *testing.T) {
	w, err := open(t, Request{Set: []string{"aim=25%"}, Options: analysis.Options{Exact: true}, Force: true})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Run(t.Context(), w.Scenario, analysis.RunOptions{Options: w.Options})
	if err != nil || math.Abs(r.Outcomes.Win.Value-0.25) > 1e-9 {
		t.Fatalf("got %+v, %v", r, err)
	}
	if err := w.Save(t.Context(), "saved.yaml", w.Scenario, "duel", ""); err != nil {
		t.Fatal(err)
	}
	if _, err := w.LoadOther("saved.yaml"); err != nil {
		t.Fatal(err)
	}
	err = w.Save(t.Context(), "saved.yaml", w.Scenario, "duel", "")
	if refused, ok := errors.AsType[*files.RefusedError](err); !ok || refused.Reason != files.Input {
		t.Errorf("saving over a second game gave %v", err)
	}
}

func TestAFaultyChangeLeavesTheFilesToWatch(t *testing.T) {
	w, err := open(t, Request{Encounter: "none"})
	if err == nil || !slices.Equal(w.Suspects(err), []string{"game.yaml"}) {
		t.Errorf("got %v, watching %q", err, w.Suspects(err))
	}
}

func TestSplit(t *testing.T) {
	w, err := open(t, Request{})
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]sim.Setting{
		" hero.hp = 5 ":          {Path: "hero.hp", Value: "5"},
		"lunge.hit=d6 == 6":      {Path: "lunge.hit", Value: "d6 == 6"},
		"=1+1.hp=5":              {Path: "=1+1.hp", Value: "5"},
		"units.e=MC2.hp=d2 >= 1": {Path: "units.e=MC2.hp", Value: "d2 >= 1"},
		"duel.monsters=E=mc2":    {Path: "duel.monsters", Value: "E=mc2"},
	} {
		if got := w.Split(written); got != want {
			t.Errorf("%q is %+v, want %+v", written, got, want)
		}
	}
}

func TestNothingIsWrittenIfAnyFileWasSavedMeanwhile(t *testing.T) {
	t.Chdir(t.TempDir())
	const sheet = "name,hp\nrat,1\n"
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("rats.csv", sheet)
	write("game.yaml", duel+"sheets: [{file: rats.csv, into: units}]")
	w, err := Open(t.Context(), Request{Game: "game.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	write("game.yaml", duel)
	_, err = w.WriteTuned(t.Context(), []analysis.KnobChange{{Path: "rat.hp", To: "2"}})
	refused, _ := errors.AsType[*files.RefusedError](err)
	if now, _ := os.ReadFile("rats.csv"); refused == nil || refused.Path != "game.yaml" || string(now) != sheet {
		t.Errorf("got %v, and the sheet is %q", err, now)
	}
}
