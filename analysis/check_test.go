package analysis

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// In coinGame the hero wins with the chance aim, in round 1, unhurt; and else loses.
const coinGame = `
params: {aim: 60%}
stats: {hp: 1, edge: 0%}
actions:
  lunge: {hit: aim + edge, damage: 1}
  crush: {damage: 1}
traits:
  weapon: {stick: {edge: +0%}, spear: {edge: +20%}}
units:
  hero: {weapon: stick, actions: [lunge]}
  brute: {actions: [crush]}
encounters:
  duel: {players: hero, monsters: brute}
  pair: {players: hero, monsters: 2 brute}
`

func mustCheck(t *testing.T, s sim.Scenario, o Options) *CheckResult {
	t.Helper()
	r, err := Check(t.Context(), s, CheckOptions{o})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachFigureIsJudged(t *testing.T) {
	for bounds, want := range map[string]Verdict{
		"win: 55%..65%": Pass, "win: 65%..100%": Fail, "loss: 35%..45%": Pass, "loss: 0%..30%": Fail,
		"draw: 0%..1%": Pass, "timeout: 1%..5%": Fail, "rounds: 0..2": Pass, "rounds: 3..5": Fail,
		"hp_left: 50%..70%": Pass, "hp_left: 70%..100%": Fail, "survivors: 0.5..1": Pass, "survivors: 0..0.5": Fail,
		"win: 55%..65%, rounds: 3..5":        Fail,
		"by: hero.weapon, win: 55%..85%":     Pass,
		"by: hero.weapon, win: 55%..75%":     Fail,
		"by: hero.weapon, spread: 15%..25%":  Pass,
		"by: hero.weapon, spread: 0%..10%":   Fail,
		"by: hero.weapon, spread: 30%..100%": Fail,
	} {
		s := writtenGame(t, coinGame+"goals: {g: {encounter: duel, "+bounds+"}}")
		for _, fights := range []int64{0, 200_000} {
			r := mustCheck(t, s, Options{Fights: fights})
			if goal := r.Goals[0]; goal.Verdict != want || r.Passed != (want == Pass) ||
				goal.Figures[0].Exact != (fights == 0) {
				t.Errorf("%s with at most %d fights: %+v, want %s", bounds, fights, goal.Figures, want)
			}
		}
	}
}

func TestCheckSamplesOnlyAsLongAsNeeded(t *testing.T) {
	r := mustCheck(t, writtenGame(t, coinGame+`
goals:
  easy: {encounter: pair, win: 0%..50%}
  close: {encounter: duel, win: 59%..100%}`), Options{Fights: 1_000_000})
	if easy, near := r.Goals[0].Figures[0].Fights, r.Goals[1].Figures[0].Fights; !r.Passed || easy != 500 ||
		near < 16_000 || near > 256_000 {
		t.Errorf("passed is %v after %d and %d fights", r.Passed, easy, near)
	}
}

// A true rate on the bound is the worst case for a test that stops early.
func TestStoppingEarlyKeepsTheRisk(t *testing.T) {
	s := writtenGame(t, coinGame+"goals: {g: {encounter: duel, win: 60%..100%}}")
	for seed := range uint64(25) {
		if r := mustCheck(t, s, Options{Seed: seed, Fights: 32_000}); r.Goals[0].Verdict != Undecided || r.Passed {
			t.Errorf("seed %d: %+v", seed, r.Goals[0].Figures)
		}
	}
	if !mustCheck(t, s, Options{}).Passed {
		t.Error("an exact figure on its bound should pass")
	}
}

func TestCheckOfOneEncounter(t *testing.T) {
	s := writtenGame(t, coinGame+"goals: {a: {encounter: duel, win: 0%..10%}, b: {encounter: pair, win: 0%..10%}}")
	s.Encounter = "Pair"
	if r := mustCheck(t, s, Options{}); !r.Passed || len(r.Goals) != 1 || r.Goals[0].Goal != "b" {
		t.Errorf("%+v", r)
	}
	if _, err := Check(t.Context(), writtenGame(t, coinGame), CheckOptions{}); err == nil ||
		!strings.Contains(err.Error(), "no goals") {
		t.Errorf("a game without goals gives %v", err)
	}
}

func TestInterruptedCheck(t *testing.T) {
	o := Options{Runner: &countingRunner{stopAt: 3}, Fights: 1e9}
	r, err := Check(t.Context(), writtenGame(t, coinGame+"goals: {g: {encounter: duel, win: 60%..100%}}"),
		CheckOptions{o})
	if !errors.Is(err, context.Canceled) || !r.Partial || r.Passed || math.Abs(r.Goals[0].Figures[0].Value-0.6) > 0.05 {
		t.Errorf("%+v, %v", r, err)
	}
}
