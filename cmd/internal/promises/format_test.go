package promises

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

// fixture is the path of a file as format 1 had it. Those files are never edited or written anew.
func fixture(name string) string { return filepath.Join("testdata", "format1", name) }

// A record is what a fixture's encounter gave when it was frozen.
type record struct {
	File, Encounter, Variant string
	Fights                   int64 // behind the figures; 0 if they are exact
	Win, Rounds              analysis.Estimate
}

func (r record) String() string {
	return strings.TrimSpace(r.File + " " + r.Encounter + " " + r.Variant)
}

func (r record) scenario(t *testing.T) sim.Scenario {
	t.Helper()
	game, err := sim.Load(fixture(r.File))
	must(t, err)
	return sim.Scenario{Game: game, Encounter: r.Encounter, Variants: strings.Fields(r.Variant)}
}

func records(t *testing.T) (all []record) {
	t.Helper()
	must(t, json.Unmarshal([]byte(read(t, fixture("figures.json"))), &all))
	return all
}

func TestFormat1FilesGiveTheirFigures(t *testing.T) {
	t.Parallel()
	all := records(t)
	files, err := filepath.Glob(fixture("*.yaml"))
	must(t, err)
	for _, file := range files {
		if !slices.ContainsFunc(all, func(r record) bool { return r.File == filepath.Base(file) }) {
			t.Errorf("%s has no figures", file)
		}
	}
	for _, then := range all {
		options := analysis.Options{Seed: 2, Exact: then.Fights == 0, Fights: then.Fights / 50}
		now, err := analysis.Run(t.Context(), then.scenario(t), analysis.RunOptions{Options: options})
		if err != nil {
			t.Errorf("%s: %v", then, err)
		} else if win := now.Outcomes.Win.Estimate; !agree(win, then.Win) || !agree(now.Rounds.Estimate, then.Rounds) {
			t.Errorf("%s: win %v and rounds %v were %v and %v", then, win, now.Rounds.Estimate, then.Win, then.Rounds)
		}
	}
}

// agree allows 4.5 standard errors, so that other draws pass and other rules do not.
func agree(a, b analysis.Estimate) bool {
	return math.Abs(a.Value-b.Value) <= 4.5/1.96*math.Hypot(a.Margin(), b.Margin())+1e-8
}

func TestASeedGivesTheSameFightsWithinAnEngine(t *testing.T) {
	t.Parallel()
	var present []string
	for _, r := range records(t) {
		s := r.scenario(t)
		tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{
			{Scenario: s, Seed: 1, Fights: 50},
			{Scenario: s, Seed: math.MaxUint64, First: 1 << 40, Fights: 10},
		})
		must(t, err)
		tally := tallies[0]
		tally.Merge(tallies[1])
		digest := sha256.Sum256(fmt.Appendf(nil, "%v %.9f %.9f", tally.Rounds, tally.Figures[sim.FigureHPLeft].Mean(),
			tally.Figures[sim.FigureMonstersHPLeft].Mean()))
		present = append(present, fmt.Sprintf("%s: %v %x", r, tally.Outcomes, digest[:8]))
	}
	keep(t, fmt.Sprint("engine-", sim.Engine), present,
		"If the draws are meant to change, raise sim.Engine and run: make promises.")
}
