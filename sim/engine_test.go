package sim_test

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func TestFinePointsOnPaper(t *testing.T) {
	s := scenarioOf(t, "testdata/cases/fine-points.yaml", "")
	all, err := s.Outline()
	if err != nil {
		t.Fatal(err)
	}
	for _, s.Encounter = range all.Encounters {
		outline, err := s.Outline()
		if err != nil {
			t.Fatal(err)
		}
		claims := regexp.MustCompile(`([a-z_.]+)=([0-9.]+)`).FindAllStringSubmatch(outline.EncounterAbout, -1)
		if len(claims) == 0 {
			t.Errorf("%s states no figure", s.Encounter)
		}
		sampled := sampledFigures(tallyOf(t, sim.Job{Scenario: s, Fights: 5000}))
		solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
		if err != nil && outline.Width == 0 { // a board may be too large
			t.Fatalf("%s: solving gives %v", s.Encounter, err)
		}
		for _, claim := range claims {
			want, _ := strconv.ParseFloat(claim[2], 64)
			if got := sampled[claim[1]]; !(math.Abs(got[0]-want) <= 1e-9+4*got[1]) {
				t.Errorf("%s: sampled %s is %v, want %v", s.Encounter, claim[1], got[0], want)
			}
			if solution != nil && !(math.Abs(exactFigures(solution)[claim[1]]-want) <= 1e-12) {
				t.Errorf("%s: exact %s is %v, want %v", s.Encounter, claim[1], exactFigures(solution)[claim[1]], want)
			}
		}
	}
}

func TestRulesThatFailInAFight(t *testing.T) {
	for _, c := range []struct{ action, member, fight, want string }{
		{action: "damage: 1 / zero", want: "division by zero (a against b, in fight 0)"},
		{action: "do: hp /= zero", want: "division by zero"},
		{action: "damage: sqrt(zero - 1)", want: "not a finite number"},
		{action: "do: 'repeat 20 { hp *= hp }'", want: "not a finite number"},
		{action: "damage: (hp..zero)", want: "cannot roll 10..0"},
		{action: "damage: 'dice(hp / 4, 6)'", want: "cannot roll 2.5 dice of 6 sides"},
		{action: "damage: 'steps[hp]'", want: "steps has no entry for [10]"},
		{action: "do: 'repeat 10^9 { repeat 10^9 { zero += 1 } }'", want: "passed the limit"},
		{action: "uses: 1 / zero", member: "actions: [], on_start: use(act)", want: "division by zero"},
		{member: "count: d2 / 4", want: "must be a whole number"},
		{member: "count: 2, quota: {hp: {value: 10, share: 50%}}", want: "cannot roll a hp"},
		{fight: "order: {delay: zero}", want: "the delay is 0"},
		{fight: "board: {width: 1, height: 1}", want: "2 units do not fit"},
		{fight: "board: {map: PM.}", member: "count: 2", want: "2 players do not fit on this map"},
	} {
		s := scenarioFrom(t, strings.NewReplacer("ACTION", c.action, "MEMBER", c.member, "FIGHT", c.fight).Replace(`
stats: {hp: {value: 10, min: 1, max: 20}, zero: 0}
tables: {steps: [1, 2]}
actions: {act: {ACTION}}
units: {a: {actions: [act]}, b: {}}
encounters: {it: {players: {unit: a, MEMBER}, monsters: b, fight: {FIGHT}}}`))
		_, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: 1}})
		if found, ok := errors.AsType[sim.Problems](err); !ok || found[0].Line == 0 ||
			!strings.Contains(found[0].Message, c.want) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

// Six groups of six options are too many builds to list, so they are drawn one by one.
func TestManyBuilds(t *testing.T) {
	var groups, choices string
	for _, g := range []string{"a", "b", "c", "e", "f", "g"} {
		groups += "  " + g + ": {" +
			strings.ReplaceAll("X0: {}, X1: {}, X2: {}, X3: {}, X4: {}, X5: {power: +1}}\n", "X", g)
		choices += g + ": any, "
	}
	s := scenarioFrom(t, "stats: {hp: 10, power: 0}\nactions: {hit: {damage: power}}\ntraits:\n"+groups+
		"units: {hero: {"+choices+
		"actions: [hit]}, post: {}}\nencounters: {it: {players: hero, monsters: post, fight: {max_rounds: 1}}}")
	if got := sampledFigures(tallyOf(t,
		sim.Job{Scenario: s, Fights: 5000}))["monsters.hp_left"]; !(math.Abs(got[0]-0.9) <= 4*got[1]) {
		t.Errorf("hp left is %v, want 0.9", got)
	}
}

func TestSolveRefusesWhatIsTooLarge(t *testing.T) {
	_, err := sim.Solve(t.Context(), scenarioOf(t, "testdata/bench/party.yaml", ""),
		sim.SolveOptions{MaxWork: 1_000_000})
	if !errors.Is(err, sim.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
