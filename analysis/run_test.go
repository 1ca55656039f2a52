package analysis

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

// shippedGame is the first encounter of a built-in game.
func shippedGame(t testing.TB, name string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(configs.Files, name+".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

// writtenGame is the first encounter of some rules.
func writtenGame(t testing.TB, rules string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func mustRun(t *testing.T, s sim.Scenario, o Options, by ...string) *RunResult {
	t.Helper()
	r, err := Run(t.Context(), s, RunOptions{Options: o, By: by})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The exact figures of Attack the Monsters, by rational arithmetic.
const duelWin, duelRounds = 0.757527968, 4.754990066

func TestIntervalsHoldExactFigures95TimesIn100(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	exact := mustRun(t, s, Options{Exact: true})
	const runs = 500
	held := map[string]int{"win": 0, "rounds": 0, "hp left": 0, "falls": 0}
	for seed := range uint64(runs) {
		r := mustRun(t, s, Options{Seed: seed, Fights: 500, Workers: 1})
		for figure, holds := range map[string]bool{
			"win":     r.Outcomes.Win.Holds(duelWin),
			"rounds":  r.Rounds.Holds(duelRounds),
			"hp left": r.Players.HPLeft.Holds(exact.Players.HPLeft.Value),
			"falls":   r.Detail.Units[0].Falls.Holds(1 - duelWin),
		} {
			if holds {
				held[figure]++
			}
		}
	}
	for figure, times := range held {
		// 475 give or take 5, and the means' intervals are a little wide by design.
		if times < 460 || times > 492 {
			t.Errorf("the interval for %s held the exact figure %d times in %d", figure, times, runs)
		}
	}
}

// An archer shoots until a shot lands, at targets that never answer.
const archery = `
stats: {hp: 1}
actions:
  shoot: {hit: 40%, damage: 1}
  pray: {target: self, heal: 1}
units:
  archer: {actions: [pray if hp < 1, shoot]}
  straw: {}
encounters:
  range: {players: archer, monsters: {unit: straw, count: 1..5}}
  waves: {players: archer, waves: [straw, straw], fight: {max_rounds: 2}}
`

func TestIntervalsOfRatios(t *testing.T) {
	s := writtenGame(t, archery)
	const runs = 300
	hits, uses := 0, 0
	for seed := range uint64(runs) {
		for _, action := range mustRun(t, s, Options{Seed: seed, Fights: 500, Workers: 1}).Detail.Units[0].Actions {
			if action.Name == "shoot" && action.HitRate.Holds(0.4) {
				hits++
			}
			if action.Name == "shoot" && action.Uses.Holds(3/0.4) {
				uses++
			}
		}
	}
	if min(hits, uses) < 274 || max(hits, uses) > 297 {
		t.Errorf("in %d runs, the hit rate was held %d times and the uses %d", runs, hits, uses)
	}
}

func TestExactRun(t *testing.T) {
	r := mustRun(t, shippedGame(t, "attack-the-monsters"), Options{Exact: true}, "player.weapon", "monster.type")
	win := r.Outcomes.Win
	if !r.Exact || r.Fights != 0 || win.Margin() != 0 || math.Abs(win.Value-duelWin) > 1e-9 ||
		math.Abs(r.Rounds.Value-duelRounds) > 1e-9 {
		t.Errorf("got %+v", r.Result)
	}
	if len(r.By) != 9 || r.By[8].Values["player.weapon"] != "knife" || r.By[4].Values["monster.type"] != "humanoid" {
		t.Fatalf("the cells are %+v", r.By)
	}
	for cell, want := range map[int]float64{4: 0.292875, 8: 0.95882285} {
		if got := r.By[cell].Outcomes.Win.Value; math.Abs(got-want) > 1e-9 {
			t.Errorf("%v wins %v, want %v", r.By[cell].Values, got, want)
		}
	}
}

func TestSplittingLeavesTheWholeAsWritten(t *testing.T) {
	s, o := shippedGame(t, "attack-the-monsters"), Options{Fights: 2000}
	if whole, split := mustRun(t, s, o),
		mustRun(t, s, o, "player.weapon"); !reflect.DeepEqual(whole.Result, split.Result) {
		t.Errorf("split, it is %+v, and not %+v", split.Result, whole.Result)
	}
}

func TestWavesHistogramAndWarnings(t *testing.T) {
	s := writtenGame(t, archery)
	s.Encounter = "waves"
	for _, o := range []Options{{Exact: true}, {Fights: 20_000}} {
		r := mustRun(t, s, o)
		// The first wave falls to either of two shots, and the second only if both land.
		for i, want := range []float64{0.64, 0.16} {
			if got := r.Waves[i]; math.Abs(got.Value-want) > 2*got.Margin()+1e-12 {
				t.Errorf("wave %d is beaten at %v, want %v", i+1, got, want)
			}
		}
		if len(r.Histogram) != 1 || r.Histogram[0].Rounds != 2 || math.Abs(r.Histogram[0].Value-1) > 1e-12 {
			t.Errorf("the histogram is %v, want only two rounds", r.Histogram)
		}
		if !o.Exact && (r.Detail.Fights != 1000 || len(r.Warnings) != 1 ||
			!strings.Contains(r.Warnings[0].Message, "pray")) {
			t.Errorf("from %d fights, the warnings are %v", r.Detail.Fights, r.Warnings)
		}
	}
}

func TestUnitsListOnlyActionsThatTheyCanUse(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 20}
actions: {sword: {damage: d6}, pray: {when: round > 90, damage: 1}, tail: {damage: 2d8}}
statuses: {cue: {on_apply: "use(tail); remove(self, cue)"}}
units: {hero: {actions: [pray, sword]}, orc: {actions: [sword]}, dragon: {hp: 99, actions: [sword]}}
fight:
  on_turn_end: "for enemies where target is dragon { apply(target, cue) }"
  on_round_end: "if round > 1 and self is dragon { use(tail) }"
encounters: {duel: {players: hero, monsters: orc}}`)
	// An action of the unit's own stays even if no fight uses it, as pray does.
	want := map[string][]string{"hero": {"pray", "sword"}, "orc": {"sword"}, "dragon": {"sword", "tail"}}
	for _, monsters := range []string{"orc", "orc, dragon"} {
		s.Monsters = monsters
		for _, u := range mustRun(t, s, Options{Fights: 20}).Detail.Units {
			var got []string
			for _, a := range u.Actions {
				got = append(got, a.Name)
			}
			slices.Sort(got)
			if !slices.Equal(got, want[u.Name]) {
				t.Errorf("against %s, %s lists %v, want %v", monsters, u.Name, got, want[u.Name])
			}
		}
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	for want, o := range map[string]RunOptions{
		"not both":         {Options: Options{Fights: 10, Precision: 0.01}},
		"number of fights": {Options: Options{Fights: -1}},
		"precision must":   {Options: Options{Precision: math.NaN()}},
		"two or three":     {By: []string{"a", "b", "c", "d"}},
		"twice":            {By: []string{"player.weapon", "Player.Weapon"}},
		`"weapon"`:         {By: []string{"player.wepon"}},
	} {
		_, err := Run(t.Context(), s, o)
		if _, ok := errors.AsType[sim.Problems](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want a problem with %s", o, err, want)
		}
	}
}

func TestInterruptedRun(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	r, err := Run(t.Context(), s, RunOptions{
		Options: Options{Runner: &countingRunner{stopAt: 3}}, By: []string{"player.weapon"},
	})
	if !errors.Is(err, context.Canceled) || r == nil || !r.Partial || !r.By[2].Partial || r.Fights != pilotFights {
		t.Errorf("stopped after the pilot, got %+v and %v", r, err)
	}
	r, err = Run(t.Context(), s, RunOptions{Options: Options{Runner: &countingRunner{stopAt: 1}}})
	if !errors.Is(err, context.Canceled) || r != nil {
		t.Errorf("stopped at once, got %+v and %v", r, err)
	}
}

// A duel is so cheap that the most fights bind, and not the counted work.
func TestLessEffortTakesFewerFights(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	for want, o := range map[int64]Options{
		100_000: Options{}.WithEffort(0.1), 700: Options{Fights: 700}.WithEffort(0.1),
	} {
		if r, err := Run(t.Context(), s, RunOptions{Options: o}); err != nil || r.Fights != want {
			t.Errorf("%+v gives %v, %v; want %d fights", o, r, err, want)
		}
	}
}

// Builds share the stats that they work out. Each of these differs between two options that do not modify it.
func TestAStatFollowsTheOptionThatItReads(t *testing.T) {
	for hp, strong := range map[string]string{
		"2 * might": "might: +1", `"if(self is strong, 4, 2)"`: "", "2 * tier": "tier: 2",
	} {
		s := writtenGame(t, `
stats: {hp: 1, might: 1}
formulas: {tier: 1}
actions: {blow: {damage: 1}}
traits: {body: {weak: {}, strong: {`+strong+`}}}
units:
  hero: {actions: blow}
  dummy: {body: any, hp: `+hp+`}
encounters: {yard: {players: hero, monsters: dummy}}
`)
		r, err := Run(t.Context(), s, RunOptions{Options: Options{Exact: true}})
		if err != nil || math.Abs(r.Rounds.Value-3) > 1e-9 { // 2 or 4 blows, as likely
			t.Errorf("with hp %s it gives %+v, %v; want 3 rounds", hp, r, err)
		}
	}
}
