package engine_test

import (
	"encoding/csv"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// An answer is what engine 1, which shares no code with this one, made of a written game.
type answer struct {
	seed    int
	text    string
	exact   bool
	figures []float64 // as compared, and then as detailOf
}

const answeredFights = 10_000

var compared = []sim.Figure{
	sim.FigureWin, sim.FigureLoss, sim.FigureDraw, sim.FigureTimeout, sim.FigureRounds,
	sim.FigureHPLeft, sim.FigureMonstersHPLeft, sim.FigureSurvivors, sim.FigureMonstersSurvivors,
}

func answers(t *testing.T) []answer {
	t.Helper()
	data, err := os.ReadFile("testdata/answers.csv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(data)))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var all []answer
	for _, row := range rows[1:] {
		a := answer{exact: row[2] == "exact"}
		a.seed, _ = strconv.Atoi(row[0])
		if a.text = written(a.seed); checksum(a.text) != row[1] {
			t.Fatalf("game %d is no longer the one that was answered", a.seed)
		}
		for _, cell := range row[3:] {
			x, _ := strconv.ParseFloat(cell, 64)
			a.figures = append(a.figures, x)
		}
		all = append(all, a)
	}
	return all
}

// With ODDSMITH_LONG_TESTS=1 it tries them all.
func TestWrittenGamesGiveTheRecordedAnswers(t *testing.T) {
	t.Parallel()
	const fights = 2000
	for _, a := range answers(t) {
		if testing.Short() && a.seed > 20 || a.seed > 80 && os.Getenv("ODDSMITH_LONG_TESTS") == "" {
			break
		}
		t.Run(strconv.Itoa(a.seed), func(t *testing.T) {
			t.Parallel()
			s := scenarioOf(t, a.text)
			tallies, err := sim.Pool{Workers: 1}.Run(t.Context(), []sim.Job{
				{Scenario: s, Fights: fights, Detail: fights},
			})
			if err != nil {
				t.Fatalf("%v\n%s", err, a.text)
			}
			var sampled []estimate
			for _, figure := range compared {
				sampled = append(sampled, estimateOf(tallies[0].Figures[figure]))
			}
			for i, got := range append(sampled, detailOf(tallies[0].Detail)...) {
				want := a.figures[i]
				rare := 15 * max(1, want) / fights // what was never seen has no spread
				if !(math.Abs(got.mean-want) <= 4.6*got.error*math.Sqrt(1+float64(fights)/answeredFights)+rare) {
					t.Errorf("sampled figure %d is %v, want %v", i, got, want)
				}
			}
			if a.exact {
				wantSolution(t, s, a.figures)
			}
			if t.Failed() {
				t.Log(a.text)
			}
		})
	}
}

func wantSolution(t *testing.T, s sim.Scenario, want []float64) {
	t.Helper()
	solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, figure := range compared {
		if got := solution.Figures[figure]; !(math.Abs(got-want[i]) <= 1e-9) {
			t.Errorf("exact %s is %v, want %v", figure, got, want[i])
		}
	}
}

func TestTheAnsweredGamesUseEveryKey(t *testing.T) {
	const words = `params stats formulas tables traits statuses like tags names start min max value turns skip
		target targets when pick cost uses cooldown range move times let hit damage heal apply do miss
		on_start on_round_start on_round_end on_turn_start on_turn_end on_attacked on_damage on_hurt on_hit on_kill
		on_death on_apply on_remove on_wave_end order listed coin shuffle initiative each_round delay actions_per_turn
		fallen_strike max_rounds board obstacles map waves count quota share toward away fallen enemies allies
		else repeat for where use revive remove cancel leave chance one_of dice clamp abs floor ceil round sqrt log mod
		large sum highest lowest distance percent flat`
	all, exact := answers(t), 0
	games := map[string]int{}
	for _, a := range all {
		seen := map[string]bool{}
		for _, word := range regexp.MustCompile(`\w+`).FindAllString(a.text, -1) {
			seen[word] = true
		}
		for word := range seen {
			games[word]++
		}
		if a.exact {
			exact++
		}
	}
	for word := range strings.FieldsSeq(words) {
		if games[word] < 5 {
			t.Errorf("%d games use %s", games[word], word)
		}
	}
	if len(all) < 300 || exact < 150 {
		t.Errorf("%d games are answered, %d of them exactly", len(all), exact)
	}
}
