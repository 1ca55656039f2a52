package sim_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func atSkill(s sim.Scenario, skill sim.Skill) sim.Scenario {
	s.Skill = skill
	return s
}

func solvedWin(tb testing.TB, s sim.Scenario) float64 {
	tb.Helper()
	solution, err := sim.Solve(tb.Context(), s, sim.SolveOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return solution.Outcomes[sim.Win]
}

func winsOf(t *testing.T, s sim.Scenario, fights int64) int64 {
	t.Helper()
	return tallyOf(t, sim.Job{Scenario: s, Seed: 1, Fights: fights}).Outcomes[sim.Win]
}

// The figures come from a solver that shares no code with this one.
func TestEachSkillGivesTheFiguresOfASeparateSolver(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/skill/expected.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	for _, row := range rows[1:] {
		s := scenarioOf(t, "testdata/skill/"+row[0], "")
		random, _ := strconv.ParseFloat(row[1], 64)
		tactics, _ := strconv.ParseFloat(row[2], 64)
		best, _ := strconv.ParseFloat(row[3], 64)
		wantShare(t, row[0]+" at random", winsOf(t, atSkill(s, sim.SkillRandom), 50_000), 50_000, random)
		if got := solvedWin(t, atSkill(s, sim.SkillBest)); math.Abs(got-best) > 1e-8 {
			t.Errorf("%s: best wins %v, want %v", row[0], got, best)
		}
		const fights = 2000
		closed := (float64(winsOf(t, atSkill(s, sim.SkillSearch), fights))/fights - tactics) / (best - tactics)
		if closed < 0.8 {
			t.Errorf("%s: search closes %.0f%% of the gap from the tactics to best play", row[0], 100*closed)
		}
	}
}

// In each game the player calls a coin that is yet to be tossed. One who saw it would always win.
func TestSearchSeesNoComingDiceOrCards(t *testing.T) {
	t.Parallel()
	const calls = `
stats: {hp: 1, call: 0, coin: 0}
actions:
  heads: {target: self, do: "call = 1; %[1]s"}
  tails: {target: self, do: "call = 2; %[1]s"}
  red: {}
  black: {}
  toss: {do: "%[2]s"}
units:
  caller: {actions: [heads, tails]%[3]s}
  dealer: {actions: [toss]}
  twin: {like: dealer, coin: d2}
encounters:
  bet: {players: caller, %[4]s}
`
	settle := func(coin string) string {
		return "if " + coin + " == highest(players, target.call) { for monsters { damage(target, 1) } } " +
			"else { for players { damage(target, 1) } }"
	}
	for name, parts := range map[string][]any{
		"its own die":  {settle("d2"), "leave", "", "monsters: dealer"},
		"the enemy's":  {"coin = 0", settle("d2"), "", "monsters: dealer"},
		"a later wave": {"coin = 0", "if coin == 0 { leave } else { " + settle("coin") + " }", ", on_wave_end: hp = 1", ""},
		"a summons":    {"coin = 0", "summon(twin); " + settle("highest(allies, target.coin)"), "", "monsters: dealer"},
		"the draw pile": {
			"draw(1); " + settle("1 + in_hand(black)"), "leave", `, deck: "red, black"`, "monsters: dealer",
		},
	} {
		text := fmt.Sprintf(calls, parts...)
		if name == "a later wave" { // the call is made once, in the first wave
			text = strings.ReplaceAll(strings.Replace(text, "caller, }", "caller, waves: [dealer, twin]}", 1),
				"target: self,", "target: self, when: call == 0,")
		}
		const fights = 600
		wantShare(t, name, winsOf(t, atSkill(scenarioFrom(t, text), sim.SkillSearch), fights), fights, 0.5)
	}
}

// The tactics toss a coin between two bets on the next toss. Search sees what they chose, which must tell it nothing.
func TestSearchLearnsNothingFromTheDiceOfTheTactics(t *testing.T) {
	t.Parallel()
	s := scenarioFrom(t, `
stats: {hp: 1}
actions:
  safe: {hit: d2 == 1, damage: 1, miss: "damage(self, 1)"}
  lost: {damage: 0, do: "damage(self, 1)"}
units:
  gambler: {actions: [safe | lost]}
  house: {}
encounters:
  bet: {players: gambler, monsters: house}
`)
	wantShare(t, "wins", winsOf(t, atSkill(s, sim.SkillSearch), 2000), 2000, 0.5)
}

const skillChoices = `
stats: {hp: 1, mana: 0}
actions:
  jab: {hit: 20%, damage: 1}
  bolt: {hit: 60%, damage: 1, cost: {mana: 1}}
  storm: {target: enemies, hit: 10%, damage: 1}
  lucky: {when: chance(25%), damage: 1}
  secret: {damage: 1}
  smite: {damage: 1}
units:
  hero: {actions: [jab]}
  imp: {actions: [smite]}
encounters:
  duel: {players: hero, monsters: imp}
`

// The imp kills on its first turn, so each figure is the chance of the hero's one action.
func TestWhatCountsAsAChoiceOnPaper(t *testing.T) {
	t.Parallel()
	base := scenarioFrom(t, skillChoices)
	for _, c := range []struct {
		name, tactics, mana string
		ban                 string
		random, best        float64
	}{
		{"an if does not bind, and a cost does", "[jab if hp > 5, bolt]", "0", "", 0.2, 0.2},
		{"weights do not bind", "[{jab: 1, bolt: 0}]", "1", "", 0.4, 0.6},
		{"an action that is named twice is one choice", "[jab if hp > 5, storm, jab]", "0", "", 0.15, 0.2},
		{"a when that rolls is rolled once", "[lucky, jab]", "0", "", 0.25*0.6 + 0.75*0.2, 0.25 + 0.75*0.2},
		{"a ban binds", "[bolt, jab]", "1", "bolt", 0.2, 0.2},
	} {
		s := base
		s.Set = []sim.Setting{{Path: "hero.actions", Value: c.tactics}, {Path: "hero.mana", Value: c.mana}}
		if c.ban != "" {
			s.Bans = []sim.Ban{{Unit: "hero", Action: c.ban}}
		}
		for skill, want := range map[sim.Skill]float64{sim.SkillRandom: c.random, sim.SkillBest: c.best} {
			if got := solvedWin(t, atSkill(s, skill)); math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: %s wins %v, want %v", c.name, skill, got, want)
			}
		}
		wantShare(t, c.name, winsOf(t, atSkill(s, sim.SkillSearch), 500), 500, c.best)
	}
}

func TestBestCountsTheRoundsThatAreLeft(t *testing.T) {
	t.Parallel()
	// Chipping is sure, but takes three rounds. With fewer, only a gamble can win.
	base := atSkill(scenarioFrom(t, `
stats: {hp: 1}
actions:
  rest: {target: self, heal: 1}
  chip: {damage: 1}
  gamble: {hit: 30%, damage: 3}
units:
  hero: {actions: [rest, chip, gamble]}
  wall: {hp: 3}
encounters:
  siege: {players: hero, monsters: wall}
`), sim.SkillBest)
	for rounds, want := range map[string]float64{"1": 0.3, "2": 1 - 0.7*0.7, "3": 1, "1000": 1} {
		s := base
		s.Set = []sim.Setting{{Path: "fight.max_rounds", Value: rounds}}
		if got := solvedWin(t, s); math.Abs(got-want) > 1e-12 {
			t.Errorf("with %s rounds best wins %v, want %v", rounds, got, want)
		}
	}
}

func TestBestSolvesAFightWhoseStatesNeverEnd(t *testing.T) {
	t.Parallel()
	// Whoever hits first wins, and a counter keeps every round's states apart: w = 0.5 + 0.5 * 0.5 * w.
	s := scenarioFrom(t, `
stats: {hp: 1, tries: 0}
actions:
  poke: {hit: 10%, damage: 1}
  swing: {hit: 50%, damage: 1}
units:
  hero: {actions: [poke, swing], on_turn_end: tries += 1}
  orc: {actions: [swing]}
fight: {max_rounds: 100000}
encounters:
  duel: {players: hero, monsters: orc}
`)
	solution, err := sim.Solve(t.Context(), atSkill(s, sim.SkillBest), sim.SolveOptions{})
	if err != nil || math.Abs(solution.Outcomes[sim.Win]-2.0/3) > 1e-9 || solution.States > 1000 {
		t.Errorf("got %+v, %v", solution, err)
	}
}

func TestTiesGoToTheTactics(t *testing.T) {
	t.Parallel()
	s := scenarioOf(t, "testdata/skill/party.yaml", "")
	s.Set = []sim.Setting{{Path: "knight.hp", Value: "1000"}}
	want := tallyOf(t, sim.Job{Scenario: s, Fights: 200})
	got := tallyOf(t, sim.Job{Scenario: atSkill(s, sim.SkillSearch), Fights: 200})
	got.Work = want.Work
	if asJSON(t, got) != asJSON(t, want) {
		t.Errorf("in a fight that cannot be lost, search gives\n%s\nand the tactics\n%s", asJSON(t, got), asJSON(t, want))
	}
}

func TestMonstersChooseForThemselves(t *testing.T) {
	t.Parallel()
	s := scenarioFrom(t, skillChoices)
	s.Set = []sim.Setting{{Path: "imp.actions", Value: "[jab, smite]"}, {Path: "fight.max_rounds", Value: "1"}}
	for skill, kills := range map[sim.Skill]float64{sim.SkillTactics: 0.2, sim.SkillRandom: 0.6, sim.SkillSearch: 1} {
		s.MonsterSkill = skill
		wantShare(t, string(skill), tallyOf(t, sim.Job{Scenario: s, Fights: 1000}).Outcomes[sim.Loss], 1000, 0.8*kills)
	}
}

func TestSearchTalliesAlikeOnAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	s := atSkill(scenarioOf(t, "testdata/skill/party.yaml", ""), sim.SkillSearch)
	s.MonsterSkill, s.Rollouts = sim.SkillRandom, 8
	banned := s
	banned.Bans = []sim.Ban{{Unit: "cleric", Action: "mend"}}
	var want string
	for _, workers := range []int{1, 5} {
		tallies, err := sim.Pool{Workers: workers}.Run(t.Context(),
			[]sim.Job{{Scenario: banned, Base: &s, Fights: 300, Detail: 100}})
		if err != nil {
			t.Fatal(err)
		}
		if got := asJSON(t, tallies[0]); want != "" && got != want {
			t.Errorf("%d workers give\n%s\nand one\n%s", workers, got, want)
		}
		want = asJSON(t, tallies[0])
	}
}

func TestSkillsThatCannotBeAreRefused(t *testing.T) {
	t.Parallel()
	base := scenarioFrom(t, skillChoices)
	for want, change := range map[string]func(*sim.Scenario){
		`unknown skill "expert"`:    func(s *sim.Scenario) { s.Skill = "expert" },
		`cannot be "best"`:          func(s *sim.Scenario) { s.MonsterSkill = sim.SkillBest },
		"do not search":             func(s *sim.Scenario) { s.Skill, s.MonsterSkill = sim.SkillBest, sim.SkillSearch },
		"from 1 to 100000 rollouts": func(s *sim.Scenario) { s.Rollouts = -1 },
		`unknown action "kick"`:     func(s *sim.Scenario) { s.Bans = []sim.Ban{{Unit: "hero", Action: "kick"}} },
		"cannot be solved exactly":  func(s *sim.Scenario) { s.Skill = sim.SkillSearch },
	} {
		s := base
		change(&s)
		if _, err := sim.Solve(t.Context(), s, sim.SolveOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFightTooLargeForBestIsRefusedEarly(t *testing.T) {
	t.Parallel()
	// Exploring it to the limit would take over 25,000 polls.
	polls := &countedContext{Context: t.Context()}
	_, err := sim.Solve(polls, atSkill(scenarioOf(t, "testdata/bench/party.yaml", ""), sim.SkillBest), sim.SolveOptions{})
	if !errors.Is(err, sim.ErrTooLarge) || !strings.Contains(err.Error(), "search") || polls.count > 6000 {
		t.Errorf("got %v, after %d polls", err, polls.count)
	}
}

// A countedContext counts how often it is asked whether it has ended. The solver asks after each millisecond of work.
type countedContext struct {
	context.Context
	count int
}

func (c *countedContext) Err() error {
	c.count++
	return c.Context.Err()
}

func longDuel(tb testing.TB) sim.Scenario {
	tb.Helper()
	s := atSkill(scenarioOf(tb, "testdata/skill/duel.yaml", ""), sim.SkillBest)
	s.Set = []sim.Setting{{Path: "hero.hp", Value: "110"}, {Path: "ogre.hp", Value: "190"}}
	return s
}

func TestLongBestSolvesOverAMillionStates(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1 to run this")
	}
	solution, err := sim.Solve(t.Context(), longDuel(t), sim.SolveOptions{})
	if err != nil || solution.States < 1_400_000 {
		t.Fatalf("got %+v, %v", solution, err)
	}
	t.Log(solution.States, "states, in", solution.Work, "steps")
}

func BenchmarkBest(b *testing.B) {
	var states int
	for b.Loop() {
		solution, err := sim.Solve(b.Context(), longDuel(b), sim.SolveOptions{})
		if err != nil {
			b.Fatal(err)
		}
		states = solution.States
	}
	b.ReportMetric(float64(states), "states")
}
