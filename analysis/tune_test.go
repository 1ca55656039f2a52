package analysis

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func mustTune(t testing.TB, s sim.Scenario, o Options) *TuneResult {
	t.Helper()
	r, err := Tune(t.Context(), s, TuneOptions{o})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTuneAttackTheMonsters(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	if mustCheck(t, s, Options{}).Passed {
		t.Fatal("it passes as shipped")
	}
	r := mustTune(t, s, Options{Seed: 1})
	if !r.Reached || len(r.Changes) > 5 {
		t.Fatalf("reached is %v with %v", r.Reached, r.Changes)
	}
	for path, value := range r.Changes {
		s.Set = append(s.Set, sim.Setting{Path: path, Value: value})
	}
	if !mustCheck(t, s, Options{Exact: true}).Passed {
		t.Errorf("%v does not meet the goals exactly", r.Changes)
	}
}

func TestTuneMakesTheLeastChange(t *testing.T) {
	for _, c := range []struct {
		name, rules string
		want        map[string]string
	}{
		{"none", "goals: {g: {encounter: duel, win: 50%..70%}}\ntune: {aim: 0%..100%}", map[string]string{}},
		{"one of two", "goals: {g: {encounter: duel, win: 79%..90%}}\ntune: {stick.edge: 0%..10% step 5%, aim: 0%..100% step 5%}", map[string]string{"aim": "80%"}},
		{"both", "goals: {g: {encounter: duel, win: 79%..90%}}\ntune: {stick.edge: 0%..10% step 5%, aim: 0%..70% step 5%}", map[string]string{"aim": "70%", "stick.edge": "+10%"}},
		{"round", "goals: {g: {encounter: duel, win: 78.5%..90%}}\ntune: {aim: 0%..100%}", map[string]string{"aim": "80%"}},
		{"absent", "goals: {g: {encounter: duel, win: 80%..90%}}\ntune: {hero.hp: 1..9}", map[string]string{"hero.hp": "2"}},
	} {
		if r := mustTune(t, writtenGame(t, coinGame+c.rules), Options{}); !r.Reached || !maps.Equal(r.Changes, c.want) {
			t.Errorf("%s: reached is %v with %v, want %v", c.name, r.Reached, r.Changes, c.want)
		}
	}
}

// No one value, over all its range, wins a single fight: only hp left shows the way.
func TestTuneCrossesAFlat(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1, power: 1, guard: 0, luck: 0}
actions: {hit: {damage: power + d4 - target.guard}}
units:
  hero: {hp: 20, power: 1, actions: [hit]}
  giant: {hp: 400, power: 20, actions: [hit]}
encounters: {duel: {players: hero, monsters: giant}}
goals: {fair: {encounter: duel, win: 40%..60%}}
tune: {hero.luck: 0..50, hero.hp: 20..120, hero.power: 1..20, hero.guard: 0..15, giant.hp: 300..500}`)
	r := mustTune(t, s, Options{Fights: 100_000})
	if _, idle := r.Changes["hero.luck"]; !r.Reached || idle {
		t.Fatalf("reached is %v with %v", r.Reached, r.Changes)
	}
	if win := mustRun(t, r.Scenario, Options{Seed: 77, Fights: 20_000}).Outcomes.Win; win.High < 0.4 || win.Low > 0.6 {
		t.Errorf("%v wins %v", r.Changes, win)
	}
}

func TestTuneNamesTheGoalsInConflict(t *testing.T) {
	for goals, want := range map[string][]string{
		"low: {encounter: duel, win: 10%..20%}, quick: {encounter: duel, rounds: 0..2}, high: {encounter: duel, win: 70%..80%}": {"low", "high"},
		"high: {encounter: duel, win: 70%..80%}, long: {encounter: duel, rounds: 5..9}":                                         {"long"},
	} {
		r := mustTune(t, writtenGame(t, coinGame+"goals: {"+goals+"}\ntune: {aim: 0%..100% step 5%}"), Options{})
		if r.Reached || !slices.Equal(r.Conflict, want) || r.Tried != 21 {
			t.Errorf("%s: reached is %v after %d settings, and the conflict %v", goals, r.Reached, r.Tried, r.Conflict)
		}
	}
}

func TestTunePassesOverValuesThatBreakTheRules(t *testing.T) {
	r := mustTune(t, writtenGame(t, `
params: {armor: 4}
stats: {hp: 1}
actions: {lunge: {hit: 1 / armor, damage: 1}, crush: {damage: 1}}
units: {hero: {actions: [lunge]}, brute: {actions: [crush]}}
encounters: {duel: {players: hero, monsters: brute}}
goals: {g: {encounter: duel, win: 45%..55%}}
tune: {armor: 0..6}`), Options{})
	if !r.Reached || r.Changes["armor"] != "2" || len(r.Warnings) != 1 {
		t.Errorf("%+v", r)
	}
}

func TestInterruptedTuneClaimsNothing(t *testing.T) {
	for calls := 1; calls < 6; calls++ {
		o := Options{Runner: &countingRunner{stopAt: calls + 1}, Fights: 1e6}
		r, err := Tune(t.Context(), shippedGame(t, "attack-the-monsters"), TuneOptions{o})
		if !errors.Is(err, context.Canceled) || !r.Partial || r.Reached {
			t.Errorf("after %d calls: %+v, %v", calls, r, err)
		}
	}
}

func BenchmarkTune(b *testing.B) {
	for _, game := range []string{"attack-the-monsters", "marco-and-luis"} {
		b.Run(game, func(b *testing.B) {
			var seed uint64
			for b.Loop() {
				seed++
				r := mustTune(b, shippedGame(b, game), Options{Seed: seed})
				if !r.Reached {
					b.Fatalf("seed %d: not reached", seed)
				}
				b.ReportMetric(float64(len(r.Changes)), "changes")
				b.ReportMetric(float64(r.Tried), "settings")
			}
		})
	}
}

func ExampleTune() {
	game, err := sim.Load("../configs/attack-the-monsters.yaml")
	if err != nil {
		panic(err)
	}
	// Only the sword may change, which is not enough.
	s := sim.Scenario{Game: game, Set: []sim.Setting{{Path: "tune", Value: "{sword.attack: 1..3}"}}}
	r, err := Tune(context.Background(), s, TuneOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Reached, r.Conflict)
	// Output: false [no_free_wins]
}

// With so few fights, a true 50% cannot be shown to lie within a band of two points.
func TestTuneCallsNoUndecidedGoalsAConflict(t *testing.T) {
	s := writtenGame(t, coinGame+"goals: {g: {encounter: duel, win: 49%..51%}}\ntune: {aim: 0%..100% step 50%}")
	for seed := range uint64(10) {
		r := mustTune(t, s, Options{Seed: seed, Fights: 300})
		if undecided := r.Goals[0].Verdict == Undecided; r.Reached || undecided && len(r.Conflict) > 0 {
			t.Errorf("seed %d: %s, with the conflict %v", seed, r.Goals[0].Verdict, r.Conflict)
		}
	}
}
