package analysis

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func mustMatchValue(t testing.TB, s sim.Scenario, o MatchValueOptions) *MatchValueResult {
	t.Helper()
	r, err := MatchValue(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const brawlersGame = `
stats:
  hp: {value: 4..12, min: 1, max: 30}
  aim: {value: 50%, min: 5%, max: 95%}
  sloth: {value: 0..1, min: 0, max: 2}
actions: {strike: {hit: aim, damage: d4 + 2 - sloth, pick: lowest target.hp}}
units: {u: {actions: [strike]}}
encounters: {e: {players: 2 u, monsters: u}, day: {players: 2 u, waves: [u, {unit: u, hp: 5, sloth: 1}]}}`

func TestAMatchedValueIsTheExactOdds(t *testing.T) {
	for seed, value := range []float64{1, 2, 3, 5, 9, 2} {
		s := writtenGame(t, brawlersGame)
		if seed == 5 {
			s.Encounter = "day"
		}
		r := mustMatchValue(t, s, MatchValueOptions{Options: Options{Seed: uint64(seed)}, Value: value})
		share, _ := mustRun(t, asFlags(s, r.Party), Options{Exact: true}).Decided()
		if !r.Reached || math.Abs(share.Value-1/(1+value)) > 0.02 || r.Added < 0 || r.Added > 1 {
			t.Errorf("value %v: reached is %v with %v, and %d added", value, r.Reached, share.Value, r.Added)
		}
		if r.Frozen.Players != mustAnalyze(t, s, uint64(seed)).Frozen.Players {
			t.Errorf("value %v: the players changed", value)
		}
	}
}

func TestMatchValueEvensTheNumbersFirst(t *testing.T) {
	for _, c := range []struct {
		players, monsters string
		value             float64
		added             int
		adjusted          []string
	}{
		{"4 u", "u", 1, 3, nil},
		{"4 u", "u", 3, 3, []string{"hp"}}, // never beyond equality
		{"3 u", "5 u", 1, -2, nil},
	} {
		s := writtenGame(t, `
stats: {hp: 30}
actions: {strike: {hit: 50%, damage: d20}}
units: {u: {actions: [strike]}}
fight: {order: shuffle}`)
		s.Players, s.Monsters = c.players, c.monsters
		for _, classic := range []bool{false, true} {
			r := mustMatchValue(t, s, MatchValueOptions{
				Options: Options{Fights: 100}, Value: c.value, Tolerance: 0.05, Classic: classic,
			})
			if !r.Reached || r.Added != c.added || !slices.Equal(r.Adjusted, c.adjusted) {
				t.Errorf("%+v, classic %v: reached %v, added %d, adjusted %v", c, classic, r.Reached, r.Added,
					r.Adjusted)
			}
		}
	}
}

func TestMatchValueOutOfReach(t *testing.T) {
	s := brawl(t, "{unit: u, attack: 3}", "u")
	s.Set = []sim.Setting{{Path: "stats.hp", Value: "{value: 10, min: 1, max: 20}"}}
	for _, classic := range []bool{false, true} {
		r := mustMatchValue(t, s, MatchValueOptions{Value: 5, Classic: classic})
		if r.Reached || r.Why != TooWeak || classic && !alike(float64(r.Classic.Conservative), 1.5) {
			t.Errorf("reached %v (%s) with %v, want 1.5 to 1 for the players", r.Reached, r.Why, r.Classic.Conservative)
		}
	}
}

func TestTheClassicMatchOfSCombatMeetsItsFormula(t *testing.T) {
	for seed, value := range []float64{1, 3, 7} {
		o := MatchValueOptions{Options: Options{Seed: uint64(seed), Fights: 4}, Value: value, Classic: true}
		r := mustMatchValue(t, shippedGame(t, "scombat"), o)
		saved := mustAnalyze(t, r.Frozen, 99).Classic.Conservative
		if !r.Reached || math.Abs(1/saved.Odds()-value) > value/10+1e-9 || r.Added != 0 {
			t.Errorf("value %v: reached %v with %v, and %d added", value, r.Reached, saved, r.Added)
		}
	}
}

// matchSCombat reports whether a value was reached. If so, those odds must hold in so many independent fights.
func matchSCombat(t testing.TB, o MatchValueOptions, fights int64) bool {
	t.Helper()
	s := shippedGame(t, "scombat")
	runner := &countingRunner{}
	o.Runner = runner
	r := mustMatchValue(t, s, o)
	off := offTarget(t, asFlags(s, r.Party), r.Target, fights)
	t.Logf("value %v, seed %d: reached is %v in %d fights; the independent run is %.1f errors outside the tolerance",
		o.Value, o.Seed, r.Reached, runner.fights, off)
	if r.Reached && off > 3 {
		t.Errorf("value %v, seed %d: the odds do not hold", o.Value, o.Seed)
	}
	return r.Reached
}

func TestMatchOfSCombatHoldsOnOtherSeeds(t *testing.T) {
	if !matchSCombat(t, MatchValueOptions{Options: Options{Seed: 7}, Value: 2, Tolerance: 0.06}, 1500) {
		t.Error("it was not reached")
	}
}

func TestFiftyMatchesOfSCombat(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("it takes minutes; set ODDSMITH_LONG_TESTS")
	}
	reached := 0
	for _, value := range []float64{1, 2, 3, 5, 9} {
		for seed := range uint64(10) {
			if matchSCombat(t, MatchValueOptions{Options: Options{Seed: seed + 1}, Value: value}, 10_000) {
				reached++
			}
		}
	}
	t.Logf("%d of 50 were reached", reached)
	if reached < 45 {
		t.Fail()
	}
}

func BenchmarkMatchValue(b *testing.B) {
	for _, value := range []float64{1, 2, 9} {
		b.Run(fmt.Sprint("scombat-", value, "-to-1"), func(b *testing.B) {
			runner := &countingRunner{}
			o := MatchValueOptions{Options: Options{Runner: runner}, Value: value}
			for b.Loop() {
				o.Seed++
				if r := mustMatchValue(b, shippedGame(b, "scombat"), o); !r.Reached {
					b.Logf("seed %d: %s", o.Seed, r.Why)
				}
			}
			b.ReportMetric(float64(runner.fights)/float64(b.N), "fights/op")
		})
	}
}
