package analysis

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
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
		{"one of two", "goals: {g: {encounter: duel, win: 79%..90%}}\n" +
			"tune: {stick.edge: 0%..10% step 5%, aim: 0%..100% step 5%}", map[string]string{"aim": "80%"}},
		{"both", "goals: {g: {encounter: duel, win: 79%..90%}}\n" +
			"tune: {stick.edge: 0%..10% step 5%, aim: 0%..70% step 5%}",
			map[string]string{"aim": "70%", "stick.edge": "+10%"}},
		{"round", "goals: {g: {encounter: duel, win: 78.5%..90%}}\ntune: {aim: 0%..100%}",
			map[string]string{"aim": "80%"}},
		{"absent", "goals: {g: {encounter: duel, win: 80%..90%}}\ntune: {hero.hp: 1..9}",
			map[string]string{"hero.hp": "2"}},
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

func TestTuneFindsANarrowWindowInAWideRange(t *testing.T) {
	r := mustTune(t, writtenGame(t, `
params: {size: 100}
stats: {hp: 1}
actions: {tap: {damage: 1570..1579}}
units: {a: {actions: [tap]}, b: {hp: size}}
encounters: {e: {players: a, monsters: b, fight: {max_rounds: 1}}}
goals: {fair: {win: 45%..55%}}
tune: {size: 1..3000 step 1}`), Options{})
	if !r.Reached || r.Changes["size"] != "1575" || r.Settings != 3000 {
		t.Errorf("reached is %v with %v, of %v settings", r.Reached, r.Changes, r.Settings)
	}
}

func TestTuneReachesAMemberThatHasItsOwnValue(t *testing.T) {
	// A power of 5 fells the brute half the time. That it is also the unit's own must not hide it.
	r := mustTune(t, writtenGame(t, `
stats: {hp: 1, power: 0}
actions: {swing: {damage: power + d6}}
units: {hero: {power: 5, actions: [swing]}, brute: {hp: 9}}
encounters: {e: {players: {unit: hero, power: 1}, monsters: brute, fight: {max_rounds: 1}}}
goals: {fair: {win: 40%..60%}}
tune: {hero.power: 1..9}`), Options{})
	if !r.Reached || len(r.Diff) != 1 || r.Diff[0].From != "1" || r.Diff[0].To != "5" {
		t.Errorf("reached is %v with %+v", r.Reached, r.Diff)
	}
}

const walkoverGame = `
stats: {hp: 30, atk: 2}
actions: {hit: {hit: 80%, damage: atk + d4}}
traits: {weapon: {starter: {atk: +1}, axe: {atk: +4}, bow: {atk: +2}, stick: {atk: +0}}}
units:
  hero: {weapon: any, actions: [hit]}
  buddy: {weapon: starter, actions: [hit]}
  ogre: {hp: 80, atk: 7, actions: [hit]}
encounters: {boss: {players: [hero, buddy], monsters: ogre}}
goals: {no_best_weapon: {by: hero.weapon, spread: 0%..5%}}
`

func TestTuneTakesAWalkoverOnlyIfNothingElseWillDo(t *testing.T) {
	for ranges, extreme := range map[string]bool{
		"{starter.atk: 0..16, axe.atk: 0..4, bow.atk: 0..4, stick.atk: 0..4}": false,
		"{starter.atk: 0..16}": true,
	} {
		r := mustTune(t, writtenGame(t, walkoverGame+"tune: "+ranges), Options{Fights: 50_000})
		win := mustRun(t, r.Scenario, Options{Seed: 77, Fights: 4000}).Outcomes.Win.Value
		if !r.Reached || len(r.Unbounded) != 1 || win > 0.9 != extreme || win < 0.1 {
			t.Fatalf("%s: reached is %v with %v, which wins %v", ranges, r.Reached, r.Changes, win)
		}
		shown := r.Unbounded[0]
		if shown.Extreme != extreme || r.OnlyExtreme != extreme || len(r.Warnings) > 0 != extreme ||
			math.Abs(shown.Before.Value-0.36) > 0.03 || math.Abs(shown.After.Value-win) > 0.04 {
			t.Errorf("%s: %+v, with the warnings %v", ranges, shown, r.Warnings)
		}
	}
}

func TestTuneSparesAnEncounterThatHasNoGoal(t *testing.T) {
	r := mustTune(t, writtenGame(t, `
stats: {hp: 1, aim: 50%, dodge: 0%}
actions: {lunge: {hit: aim - target.dodge, damage: 1}}
units: {hero: {actions: [lunge]}, ghost: {dodge: 40%}, rat: {dodge: -30%}}
fight: {max_rounds: 1}
encounters: {crypt: {players: hero, monsters: ghost}, cellar: {players: hero, monsters: rat}}
goals: {fair: {encounter: crypt, win: 28%..32%}}
tune: {hero.aim: 0%..100% step 5%, ghost.dodge: 20%..40% step 5%}`), Options{})
	if want := map[string]string{"ghost.dodge": "20%"}; !r.Reached || !maps.Equal(r.Changes, want) {
		t.Errorf("reached is %v with %v; an aim of 70%% would always win the cellar", r.Reached, r.Changes)
	}
}

func TestTuneNamesTheGoalsInConflict(t *testing.T) {
	for goals, want := range map[string][]string{
		"low: {encounter: duel, win: 10%..20%}, quick: {encounter: duel, rounds: 0..2}, high: {encounter: duel, " +
			"win: 70%..80%}": {"low", "high"},
		"high: {encounter: duel, win: 70%..80%}, long: {encounter: duel, rounds: 5..9}": {"long"},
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

// Edges of 3 and 4 both meet the goal. A measure that no goal bounds fails at 4.
func TestTunePassesOverASettingAtWhichAMeasureFails(t *testing.T) {
	t.Parallel()
	r := mustTune(t, writtenGame(t, `
params: {edge: 1}
stats: {hp: 20, atk: 2}
actions: {strike: {damage: d6 + atk}}
units: {hero: {atk: edge, actions: [strike]}, ogre: {atk: 4, actions: [strike]}}
encounters: {cave: {players: hero, monsters: ogre}}
measures: {odd: 1 / (edge - 4 + round - round)}
goals: {fair: {win: 55%..95%}}
tune: {edge: 0..9}
`), Options{Seed: 1})
	if !r.Reached || len(r.Changes) != 1 || r.Changes["edge"] != "3" {
		t.Errorf("reached %v with %+v, want an edge of 3", r.Reached, r.Changes)
	}
}

// One value moves the win rate from 60% to 70%, and another moves nothing.
func TestTuneCallsAGoalUnmovedOnlyIfItsFightsAreAsBefore(t *testing.T) {
	const goals = "goals: {g: {encounter: duel, win: 95%..100%}}\n"
	for ranges, unmoved := range map[string]bool{
		"{aim: 60%..70% step 10%, spear.edge: 0%..40% step 10%}": false,
		"{spear.edge: 0%..40% step 10%}":                         true,
	} {
		for _, fights := range []int64{0, 10_000} {
			r := mustTune(t, writtenGame(t, coinGame+goals+"tune: "+ranges), Options{Fights: fights})
			if r.Reached || r.Unmoved != unmoved {
				t.Errorf("%s with %d fights: reached is %v, and unmoved %v", ranges, fights, r.Reached, r.Unmoved)
			}
		}
	}
}

// Over a dozen values make the search a descent, which fights every cell that it is given.
func TestTunePassesOverAFailingEncounterThatHasNoGoal(t *testing.T) {
	var extras strings.Builder
	for i := range 12 {
		fmt.Fprintf(&extras, "  extra%d: {hp: 1}\n", i)
	}
	r := mustTune(t, writtenGame(t, `
stats: {hp: 1, aim: 60%}
actions: {lunge: {hit: aim, damage: 1}, break: {damage: 1 / (target.hp - 1)}}
units:
  hero: {actions: [lunge]}
  vandal: {actions: [break]}
`+extras.String()+`
fight: {max_rounds: 1}
encounters:
  duel: {players: hero, monsters: extra0}
  broken: {players: vandal, monsters: extra1}
  other: {players: hero, monsters: extra2}
goals: {g: {encounter: duel, win: 70%..90%}}
tune: {hero.aim: 0%..100% step 20%, units.*.hp: 1..2}`), Options{})
	if !r.Reached || r.Changes["hero.aim"] != "80%" || len(r.Unbounded) != 1 || r.Unbounded[0].Encounter != "other" {
		t.Errorf("reached is %v with %v, and the unbounded rates are %+v", r.Reached, r.Changes, r.Unbounded)
	}
}
