package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

func oneBlow(t *testing.T, hp, action string) sim.Scenario {
	t.Helper()
	return scenarioOf(t, fmt.Sprintf(`
stats: {hp: %s}
actions: {blow: {%s}}
units: {a: {actions: [blow]}, b: {}}
encounters: {e: {players: a, monsters: b, fight: {max_rounds: 1}}}`, hp, action))
}

func TestEqualStatesMergeWithinAnAction(t *testing.T) {
	for _, c := range []struct {
		action string
		left   float64 // of 100 hp
	}{
		{"times: 36, hit: 4/9, damage: 1", 0.84},
		{`do: "repeat 36 { if chance(4/9) { damage(target, 1) } }"`, 0.84},
		{`damage: "total(40, d6 >= 4)"`, 0.8},
		{"hit: (1..20000) > (1..20000), damage: 100", 1 - 19999.0/40000},
	} {
		solution, err := sim.Solve(t.Context(), oneBlow(t, "100", c.action), sim.SolveOptions{})
		if err != nil {
			t.Errorf("%s: %v", c.action, err)
		} else if got := solution.Figures[sim.FigureMonstersHPLeft]; math.Abs(got-c.left) > 1e-9 {
			t.Errorf("%s leaves %v, want %v", c.action, got, c.left)
		}
	}
}

// Each formula is worked out once as a constant, and once from the target's hp in the fight.
func TestRoundingAllowsForTheSizeOfANumber(t *testing.T) {
	for _, formula := range []string{
		"floor(X * 5 * (1 - 80%))", "2 * X - ceil(X * 10 * (1.1 - 1))", "round((X - 0.5) * 5 * (1 - 80%))",
	} {
		for _, x := range []string{"16000000", "target.hp"} {
			text := strings.ReplaceAll(formula, "X", x)
			s := oneBlow(t, "16000000", "damage: "+text)
			tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: 1}})
			if err != nil || tallies[0].Outcomes[sim.Win] != 1 {
				t.Errorf("%s is less than 16,000,000 (%v)", text, err)
			}
		}
	}
}

func workOf(t *testing.T, s sim.Scenario) float64 {
	t.Helper()
	tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: 50}})
	if err != nil {
		t.Fatal(err)
	}
	return float64(tallies[0].Work)
}

// BenchmarkCliffs shows the same in time.
func TestWorkHasNoCliffs(t *testing.T) {
	for _, c := range cliffs(t) {
		if ratio := workOf(t, c.large) / workOf(t, c.small); ratio > c.most {
			t.Errorf("%s takes %.1f times the work", c.name, ratio)
		}
	}
}

type cliff struct {
	name         string
	small, large sim.Scenario
	most         float64
}

func cliffs(tb testing.TB) []cliff {
	tb.Helper()
	game := func(units int, fight string) sim.Scenario {
		return scenarioOf(tb, fmt.Sprintf(`
stats: {hp: 30}
actions: {strike: {hit: 75%%, damage: d6 + 3}, walk: {move: toward, pick: lowest distance}}
units: {u: {actions: [strike, walk]}}
encounters: {e: {players: %d u, monsters: %[1]d u, fight: {%s}}}`, units, fight))
	}
	board := func(size int) sim.Scenario {
		return game(4, fmt.Sprintf("order: shuffle, board: {width: %d, height: %[1]d, obstacles: 10%%}", size))
	}
	all := []cliff{{"board-63-to-62", board(62), board(63), 2}}
	for name, order := range map[string]string{
		"listed": "listed", "initiative": "{initiative: d20}", "timeline": "{delay: 1}",
	} {
		all = append(all, cliff{name + "-2000-to-200", game(200, "order: "+order), game(2000, "order: "+order), 15})
	}
	return all
}

func BenchmarkCliffs(b *testing.B) {
	for _, c := range cliffs(b) {
		b.Run(c.name, func(b *testing.B) {
			seconds := func(s sim.Scenario) float64 {
				job, pool := []sim.Job{{Scenario: s, Fights: 1000}}, sim.Pool{Workers: 1}
				_, err := pool.Run(b.Context(), job) // compiles it
				start := time.Now()
				_, again := pool.Run(b.Context(), job)
				if err := errors.Join(err, again); err != nil {
					b.Fatal(err)
				}
				return time.Since(start).Seconds()
			}
			b.ReportMetric(seconds(c.large)/seconds(c.small), "time-ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func TestAStudyCompilesAFewProgramsForAllItsPoints(t *testing.T) {
	t.Parallel()
	base := scenarioOf(t, written(4))
	var jobs []sim.Job
	for i := range 200 {
		swept, fielded := base, base
		swept.Set = []sim.Setting{
			{Path: "a.hp", Value: strconv.Itoa(1 + i)}, {Path: "bonus", Value: strconv.Itoa(1 + i%3)},
		}
		fielded.Monsters = fmt.Sprintf("%d b, %d c", 1+i%14, 1+i/14)
		jobs = append(jobs, sim.Job{Scenario: swept, Fights: 2}, sim.Job{Scenario: fielded, Fights: 2})
	}
	if _, err := (sim.Pool{}).Run(t.Context(), jobs); err != nil {
		t.Fatal(err)
	}
	if n := scenario.Programs(base.Game).Compiled(); n > 20 {
		t.Errorf("%d programs for %d points", n, len(jobs))
	}
}

// Compiled code cannot be interrupted, so it must ask.
func TestAFightThatRunsLongAsksWhetherToStop(t *testing.T) {
	for _, action := range []string{
		`do: "repeat 10^7 { hp += 1 }"`, "times: 10^7, damage: 0", `damage: "total(10^7, d6)"`,
	} {
		asked := 0
		e, err := scenario.Scenario(oneBlow(t, "5", action)).Plan(func() error {
			if asked++; asked == 3 {
				return context.Canceled
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := e.Sampler().Run(seed, 0, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gives %v, having asked %d times", action, err, asked)
		}
	}
}

func TestRunawayRulesStopAndAreNamed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ rules, want string }{
		{"units: {a: {on_start: summon(a)}, b: {}}", "3:23: this summon would give a side more than 2000 units"},
		{
			"units: {a: {actions: [hit]}, b: {on_death: 'summon(b, 2)'}}\nactions: {hit: {damage: 1}}",
			"3:45: this summon would give a side more than 2000 units",
		},
		{
			"actions: {copy: {target: self, do: 'add_card(self, copy); draw(1)'}}\nfight: {actions_per_turn: 9999}\n" +
				"units: {a: {deck: copy, actions: [copy], on_start: draw(1)}, b: {}}",
			"3:37: this would give a unit more than 4000 cards",
		},
		{
			"statuses: {s: {every: 0.0001s, on_tick: 'heal(self, 1)'}}\nfight: {order: {delay: 1}}\n" +
				"units: {a: {on_start: 'apply(self, s)'}, b: {}}",
			"3:23: every is 0.0001 seconds, but must be at least 0.001",
		},
		{
			"statuses: {s: {lasts: 2s}}\nunits: {a: {on_start: 'apply(self, s)'}, b: {}}",
			"3:23: lasts of s is in seconds, but this fight has no timeline",
		},
	} {
		s := scenarioOf(t, "stats: {hp: 1}\nencounters: {e: {players: a, monsters: b}}\n"+c.rules)
		_, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: 1}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// The first fights fit the room that a plan begins with, and later ones of the same batch do not.
func TestAFightThatOutgrowsItsRoomIsPlayedAgain(t *testing.T) {
	t.Parallel()
	game := checked(t, `
stats: {hp: 1, brood: "if(chance(10%), d100, 1)"}
units: {a: {on_start: "summon(b, brood)"}, b: {}}
encounters: {e: {players: a, monsters: b, fight: {order: {initiative: d20}, max_rounds: 2}}}
measures: {missing: "1 + sum(all players where target is a, target.brood) - count(players)", units: count(players)}`)
	roomy := planned(t, game, walked)
	roomy.Plan = roomy.Roomier(100)
	got := sampleOf(t, planned(t, game, walked))
	got.want(t, "with little room", sampleOf(t, roomy))
	if got.measures[1] != 2 || slices.Max(got.measures) < 42 {
		t.Fatalf("the fights do not begin small and grow twice: %v", got.measures)
	}
	for i := 0; i < len(got.measures); i += 2 {
		if got.measures[i] != 0 {
			t.Errorf("fight %d lacks %v units", i/2, got.measures[i])
		}
	}
}
