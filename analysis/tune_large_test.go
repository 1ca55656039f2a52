package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// campaign is a game of so many zones, each with two monsters of its own and one of the zone before, at three
// levels. Its monsters are made too strong or too weak at random, and it has five values to tune for each zone.
func campaign(seed uint64, zones int) string {
	random := rand.New(rand.NewPCG(seed, 7))
	off := func(x float64) int { return int(x * (0.75 + 0.5*random.Float64())) }
	var weapons, units, encounters strings.Builder
	for zone := range zones {
		size := 1 + 0.15*float64(zone)
		fmt.Fprintf(&weapons, "    blade%d: {attack: +%d}\n", zone, 1+random.IntN(5))
		fmt.Fprintf(&units, "  grunt%d: {like: beast, hp: %d, attack: %d}\n", zone, off(24*size), off(7*size))
		fmt.Fprintf(&units, "  chief%d: {like: beast, hp: %d, attack: %d}\n", zone, off(60*size), off(12*size))
		fmt.Fprintf(&encounters, "  zone%d: {params: {zone: %[1]d}, players: 3 hero, monsters: [2 grunt%[1]d, "+
			"chief%[1]d, grunt%d]}\n", zone, max(zone-1, 0))
	}
	return fmt.Sprintf(`
params: {zone: 0, level: 1}
stats: {hp: 1, attack: 1, aim: 75%%}
actions: {strike: {hit: aim, damage: "round(attack * (70..130) / 100)"}}
traits:
  weapon:
%s
units:
  beast: {actions: [strike]}
  hero: {weapon: any, hp: round((58 + 2 * level) * (1 + 0.15 * zone)), attack: 8 * (1 + 0.19 * zone),
    actions: [strike at lowest target.hp]}
%s
fight: {order: shuffle}
encounters:
%s
measures: {someone_falls: "sum(all players, target.falls) > 0"}
goals:
  steady: {encounter: all, over: {level: 1..3}, win: 55%%..85%%, rounds: 7..10}
  risky: {encounter: all, someone_falls: 50%%..95%%}
  growth: {encounter: zone0, over: {level: "1, 3"}, win: rising}
tune:
  weapon.*.attack: 0..16
  units.*.hp: 10..250
  units.*.attack: 3..45
`, &weapons, &units, &encounters)
}

func tuneCampaign(t testing.TB, rules string, seed uint64) *TuneResult {
	t.Helper()
	r := mustTune(t, writtenGame(t, rules), Options{Seed: seed})
	if !r.Reached {
		t.Fatalf("seed %d: not reached, after %d settings", seed, r.Tried)
	}
	return r
}

func TestLongTuneOfManyValues(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("it takes half a minute; set ODDSMITH_LONG_TESTS")
	}
	r := tuneCampaign(t, campaign(1, 4), 1)
	for _, goal := range mustCheck(t, r.Scenario, Options{Seed: 99, Fights: 20_000}).Goals {
		if goal.Verdict == Fail {
			t.Errorf("%v misses %s", r.Changes, goal.Goal)
		}
	}
}

func TestAStoppedTuneGivesItsBestUnconfirmed(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var first, last TuneProgress
	ctx = WithTuneProgress(ctx, func(p TuneProgress) {
		first, last = cmp.Or(first, p), p
		if p.Met > first.Met+2 {
			stop()
		}
	})
	s := writtenGame(t, strings.Replace(campaign(1, 3), "over: {level: 1..3}, ", "", 1))
	r, err := Tune(ctx, s, TuneOptions{Options{Fights: 200}})
	if !errors.Is(err, context.Canceled) || r.Reached || !r.Unconfirmed || len(r.Changes) == 0 || last.Claims != 10 {
		t.Errorf("%v after %+v: %+v", err, last, r)
	}
}

// The hero fells the ogre with one hit, and misses until it is felled itself, so it wins 1 - (1 - aim)^hp.
func TestTuneMeetsEveryKindOfGoal(t *testing.T) {
	const rules = `
params: {level: 1, gain: 0, base: 50%}
stats: {hp: 1, aim: 100%}
actions: {strike: {hit: aim, damage: 1}}
units:
  hero: {hp: 1 + gain * level, aim: base, actions: [strike]}
  ogre: {actions: [strike]}
encounters: {one: {players: hero, monsters: ogre}, two: {players: hero, monsters: 2 ogre}}
measures: {debt: "sum(players, target.hp) - 3", quick: {value: round == 1, when: won}}
`
	for goals, want := range map[string]string{
		"{over: {level: 0..2}, win: rising}}\ntune: {gain: 0..3}":                               "map[gain:1]",
		"{over: {level: 1..2}, win: 87%..99%}}\ntune: {gain: 0..3, level: 1..9}":                "map[gain:2]",
		"{debt: -2.25..-2.15}}\ntune: {base: 0%..100% step 10%}":                                "map[base:80%]",
		"{quick: 55%..60%}}\ntune: {gain: 0..3, base: 0%..50% step 50%}":                        "map[gain:2]",
		"{skill: best, win: 74%..76%}}\ntune: {gain: 0..3}":                                     "map[gain:1]",
		"{encounter: [two, one], win: rising, loss: 0%..100%}}\ntune: {base: 0%..50% step 50%}": "map[]",
	} {
		r := mustTune(t, writtenGame(t, rules+"goals: {g: "+goals), Options{})
		if got := fmt.Sprint(r.Changes); !r.Reached || got != want {
			t.Errorf("%s: reached is %v with %s", goals, r.Reached, got)
		}
	}
}

func BenchmarkTuneOf60Values(b *testing.B) {
	var seed uint64
	for b.Loop() {
		r := tuneCampaign(b, campaign(seed, 12), seed+1)
		b.ReportMetric(float64(len(r.Changes)), "changes")
		b.ReportMetric(float64(r.Tried), "settings")
		seed++
	}
}
