package sim_test

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// An expectation is a row of expected.csv: a figure that was found without this program.
type expectation struct {
	name, figure     string
	scenario         sim.Scenario
	value, tolerance float64
	sampled          bool // the source is itself a sample
}

const cases = "testdata/cases/expected.csv"

func expectations(t *testing.T, file string) []expectation {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var all []expectation
	for _, row := range rows[1:] {
		e := expectation{
			name:   strings.Join([]string{filepath.Base(row[0]), row[1], row[2], row[3]}, " "),
			figure: strings.TrimPrefix(row[3], "measures."),
		}
		e.scenario = scenarioOf(t, filepath.Join(filepath.Dir(file), row[0]), row[1])
		for words := strings.Fields(row[2]); len(words) > 0; words = words[2:] {
			if path, value, isSetting := strings.Cut(words[1], "="); isSetting {
				e.scenario.Set = append(e.scenario.Set, sim.Setting{Path: path, Value: value})
			} else {
				e.scenario.Variants = append(e.scenario.Variants, words[1])
			}
		}
		value, badValue := strconv.ParseFloat(row[4], 64)
		tolerance, badTolerance := strconv.ParseFloat(row[5], 64)
		if err := errors.Join(badValue, badTolerance); err != nil {
			t.Fatal(err)
		}
		e.value, e.tolerance, e.sampled = value, tolerance, strings.Contains(row[6], "fights") &&
			!strings.HasPrefix(row[6], "dynamic")
		all = append(all, e)
	}
	return all
}

func scenarioOf(tb testing.TB, file, encounter string) sim.Scenario {
	tb.Helper()
	game, err := sim.Load(file)
	if err != nil {
		tb.Fatal(err)
	}
	return sim.Scenario{Game: game, Encounter: encounter}
}

func tallyOf(tb testing.TB, job sim.Job) sim.Tally {
	tb.Helper()
	tallies, err := sim.Pool{}.Run(tb.Context(), []sim.Job{job})
	if err != nil {
		tb.Fatal(err)
	}
	return tallies[0]
}

// sampledFigures returns each figure's mean and its standard error.
func sampledFigures(t sim.Tally) map[string][2]float64 {
	figures := map[string][2]float64{}
	for figure, m := range t.Figures {
		figures[caseName(figure)] = [2]float64{m.Mean(), math.Sqrt(m.Variance() / float64(m.Count()))}
	}
	return figures
}

func exactFigures(s *sim.Solution) map[string]float64 {
	figures := map[string]float64{}
	for figure, mean := range s.Figures {
		figures[caseName(figure)] = mean
	}
	return figures
}

// caseName is what the cases call a figure: win, players.hp_left.
func caseName(figure sim.Figure) string {
	header := sim.Figures{}.Of(figure).Header
	return strings.NewReplacer("players_", "players.", "monsters_", "monsters.").Replace(header)
}

func TestSamplingMeetsExpectedValues(t *testing.T) {
	for _, e := range expectations(t, cases) {
		t.Run(e.name, func(t *testing.T) {
			pilot := tallyOf(t, sim.Job{Scenario: e.scenario, Seed: 1, Fights: 200})
			fights := int64(200)
			if figure := sampledFigures(pilot)[e.figure]; figure[1] > 0 {
				fights = min(200_000, sim.WorkPerSecond/10*pilot.Fights/pilot.Work)
			}
			got := sampledFigures(tallyOf(t, sim.Job{Scenario: e.scenario, Seed: 1, Fights: fights}))[e.figure]
			if allowed := e.tolerance + 4*got[1]; !(math.Abs(got[0]-e.value) <= allowed) {
				t.Errorf("%d fights give %v, want %v within %.3g", fights, got[0], e.value, allowed)
			}
		})
	}
}

func TestSolveMeetsExpectedValues(t *testing.T) {
	for _, e := range expectations(t, cases) {
		if e.sampled {
			continue
		}
		t.Run(e.name, func(t *testing.T) {
			solution, err := sim.Solve(t.Context(), e.scenario, sim.SolveOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if got := exactFigures(solution)[e.figure]; !(math.Abs(got-e.value) <= e.tolerance) {
				t.Errorf("got %.12g, want %v within %v", got, e.value, e.tolerance)
			}
		})
	}
}
