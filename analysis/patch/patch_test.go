package patch_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/analysis/patch"
	"github.com/oddsmith/oddsmith/sim"
)

// In the range, the gunner lives for three shots, each of which lands half of the time.
const gunRange = `
params: {wind: 0}
stats: {hp: 12, power: 0, aim: 50%, plating: 0, charm: 0}
actions:
  fire: {hit: aim, damage: power - target.plating - wind}
  snipe: {damage: 5}
  howl: {damage: 1}
traits:
  gun: {pistol: {power: +4}, rifle: {power: +6}, scope: {actions: snipe}}
  armor: {shirt: {}, plates: {plating: +1}}
  hat: {cap: {hp: +1}}
units:
  gunner: {hp: 10, gun: pistol, actions: fire}
  brute: {aim: 100%, power: 4, actions: [fire]}
  guard: {like: brute, armor: any}
  Mk. II: {like: brute, hp: 30, tags: metal}
encounters:
  range: {players: gunner, monsters: guard}
  windy: {players: gunner, monsters: "2 brute, guard", params: {wind: 1}}
goals:
  fair: {win: 5%..20%}
`

func game(t testing.TB, replacements ...string) sim.Scenario {
	t.Helper()
	rules := gunRange
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(rules, pair[0]) {
			t.Fatalf("the rules lack %q", pair[0])
		}
		rules = strings.ReplaceAll(rules, pair[0], pair[1])
	}
	g, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: g}
}

func compare(t *testing.T, base, changed sim.Scenario, o analysis.CompareOptions) *analysis.CompareResult {
	t.Helper()
	o.Exact = true
	r, err := analysis.Compare(t.Context(), base, changed, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestChangesAreTheValuesThatDiffer(t *testing.T) {
	for _, c := range []struct {
		edit []string
		want string // ? marks one that is unused
	}{
		{[]string{
			"units:", "# a comment\nunits:", "hp: 10,", "HP: 10.0, about: a note,", "actions: fire", "actions: [fire]",
			"hp: 12,", "hp: {value: 12},", "power: +6", "power: 6", "power - target", "power-target",
			`"2 brute, guard"`, "[{unit: brute, count: 2}, guard]",
		}, ""},
		{[]string{"hp: 12,", "hp: {value: 12, max: 40},"}, "stats.hp.max >40"},
		{[]string{"hp: 30", "hp: 31"}, "?units.Mk. II.hp 30>31"},
		{[]string{"power: 4,", "power: 5,"}, "units.brute.power 4>5 [guard Mk. II]"},
		{[]string{"hp: 10, ", "charm: 2, "}, "?units.gunner.charm >2; units.gunner.hp 10>"},
		{[]string{"{damage: 1}", "{damage: 2}"}, "?actions.howl.damage 1>2"},
		{[]string{"{damage: 5}", "{damage: 6}"}, "actions.snipe.damage 5>6"},
		{[]string{"hp: +1", "hp: +2"}, "?traits.hat.cap.hp +1>+2"},
		{[]string{"shirt: {}", "shirt: {}, sash: {charm: +1}"}, "traits.armor.sash.charm >+1"},
		{[]string{"shirt: {}, ", ""}, "traits.armor.shirt {}>"},
		{[]string{"2 brute", "3 brute"}, "encounters.windy.monsters 2 brute, guard>3 brute, guard"},
		{[]string{`"2 brute, guard"`, "[2 brute, {unit: guard, hp: 3}]"}, "encounters.windy.monsters.2.hp >3"},
		{[]string{"5%..20%", "5%..30%"}, "?goals.fair.win 5%..20%>5%..30%"},
		{[]string{"Mk. II", "Mk. III"}, "?units.Mk. III.like >brute (Mk. II); ?units.Mk. III.hp >30 (Mk. II); " +
			"?units.Mk. III.tags >metal (Mk. II); ?units.Mk. II.like brute> (Mk. III); " +
			"?units.Mk. II.hp 30> (Mk. III); ?units.Mk. II.tags metal> (Mk. III)"},
		{[]string{"hp: 30,", "hp: 30, deck: 2 howl, actions: howl, on_start: draw(2),"},
			"?units.Mk. II.deck >2 howl; ?units.Mk. II.actions >howl; ?units.Mk. II.on_start >draw(2)"},
	} {
		var got []string
		for _, change := range compare(t, game(t), game(t, c.edit...), analysis.CompareOptions{}).Changes {
			line := fmt.Sprintf("%s %s>%s", change.Path, text(change.Before), text(change.After))
			if !change.Used {
				line = "?" + line
			}
			if change.Heirs != nil {
				line += fmt.Sprint(" ", change.Heirs)
			}
			if change.OtherName != "" {
				line += " (" + change.OtherName + ")"
			}
			got = append(got, line)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q gives\n%s\nand not\n%s", c.edit, strings.Join(got, "; "), c.want)
		}
	}
}

func TestAnEncountersOwnParamHidesAChange(t *testing.T) {
	base := game(t)
	base.Encounter = "windy"
	r := compare(t, base, game(t, "{wind: 0}", "{wind: 2}"), analysis.CompareOptions{})
	if r.Changes[0].Used || r.Encounters[0].Affected || len(r.Cells) > 0 {
		t.Errorf("it gives %+v and %+v", r.Changes, r.Cells)
	}
}

func TestAnOptionThatNobodyHasIsMeasured(t *testing.T) {
	base := game(t)
	base.Encounter = "range"
	r := compare(t, base, game(t, "power: +6", "power: +4"), analysis.CompareOptions{})
	// Against a shirt it took 2 hits of 3 shots and takes 3; against plates it took 3, and takes 4.
	if len(r.Cells) != 1 || r.Cells[0].Values["gunner.gun"] != "rifle" || !r.Cells[0].Real.Win ||
		math.Abs(r.Cells[0].Difference.Win.Value-(0.125/2-(0.5+0.125)/2)) > 1e-12 {
		t.Errorf("the cells are %+v", r.Cells)
	}
	const want = "[{gunner (rifle) fire guard (shirt) 2 3 false [range] map[]} " +
		"{gunner (rifle) fire guard (plates) 3 4 false [range] map[]}]"
	if got := fmt.Sprint(r.Breakpoints); got != want || !r.AllBreakpoints {
		t.Errorf("the breakpoints are %s", got)
	}
}

func TestABreakpointNamesOnlyWhatItDependsOn(t *testing.T) {
	base := game(t)
	base.Encounter = "range"
	vary := []analysis.Axis{{Path: "wind", Values: []string{"0", "1"}}}
	o := analysis.CompareOptions{By: []string{"gunner.gun"}, Vary: vary}
	r := compare(t, base, game(t, "hp: 10,", "hp: 12,"), o)
	if len(r.Cells) != 6 || len(r.Breakpoints) != 0 { // blows of 4 and of 3 take as many for 12 hp as for 10
		t.Errorf("there are %d cells, and the breakpoints %v", len(r.Cells), r.Breakpoints)
	}
	r = compare(t, base, game(t, "hp: 10,", "hp: 9,"), o)
	if got := fmt.Sprint(r.Breakpoints); got != "[{guard fire gunner 4 3 false [range] map[wind:1]}]" {
		t.Errorf("the breakpoints are %s", got)
	}
}

func TestANewOptionIsSetAgainstTheEncounterAsWritten(t *testing.T) {
	base := game(t)
	base.Encounter = "range"
	changed := game(t, "gun: {", "gun: {cannon: {power: +13}, ")
	r := compare(t, base, changed, analysis.CompareOptions{})
	if len(r.Cells) != 0 || len(r.NewOptions) != 1 || !r.Changes[0].Used ||
		math.Abs(r.NewOptions[0].Difference.Win.Value-(0.875-0.125/2)) > 1e-12 {
		t.Errorf("it gives %+v and %+v", r.Cells, r.NewOptions)
	}
	for _, o := range []analysis.CompareOptions{
		{By: []string{"gunner.gun"}}, {Vary: []analysis.Axis{{Path: "gunner.gun", Values: []string{"all"}}}},
	} {
		if r := compare(t, base, changed, o); len(r.Cells) != 3 || r.Changes[0].Used {
			t.Errorf("%+v gives %d cells and %+v", o, len(r.Cells), r.Changes)
		}
	}
}

func TestNotesJudgeBothVersionsAndWatchOtherStudies(t *testing.T) {
	base, changed := game(t), game(t, "power: +4", "power: +6", "hp: 30", "hp: 8")
	r, err := patch.Notes(t.Context(), base, changed, patch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !r.GoalsBefore.Passed || r.Goals.Passed || r.Changes[1].Used {
		t.Errorf("it gives %+v, %+v and %+v", r.GoalsBefore, r.Goals, r.Changes)
	}
	var results []any
	for _, s := range []sim.Scenario{base, changed} {
		o := analysis.MatrixOptions{Options: analysis.Options{Exact: true}, Units: []string{"brute", "Mk. II"}}
		matrix, err := analysis.Matrix(r.WatchUse(t.Context()), s, o)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, matrix)
	}
	standings := patch.Differences(results[0], results[1])[0]
	if !r.Changes[1].Used || !standings.Cells[0].Real || math.Abs(standings.Cells[0].Difference.Value) != 1 {
		t.Errorf("the matrix gives %+v and %+v", r.Changes, standings.Cells)
	}
}

func TestDifferencesHoldTheExactOnes(t *testing.T) {
	base, changed := game(t), game(t, "power: +6", "power: +4")
	sweep := func(s sim.Scenario, o analysis.Options) any {
		r, err := analysis.Sweep(t.Context(), s, analysis.SweepOptions{Options: o, Vary: []analysis.Axis{
			{Path: "gunner.gun", Values: []string{"pistol", "rifle"}},
			{Path: "gunner.aim", Values: []string{"30%", "70%"}},
		}})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	exactly, truths := analysis.Options{Exact: true}, map[string]float64{}
	exact := patch.Differences(sweep(base, exactly), sweep(changed, exactly))[0]
	for _, c := range exact.Cells {
		truths[exact.Name(c)] = c.Difference.Value
	}
	var missed, found, wrong int
	for seed := range uint64(50) { // on other seeds, so that no luck cancels
		table := patch.Differences(sweep(base, analysis.Options{Seed: seed, Fights: 500}),
			sweep(changed, analysis.Options{Seed: seed + 50, Fights: 500}))[0]
		for _, c := range table.Cells {
			switch truth := truths[table.Name(c)]; {
			case c.Real && truth == 0:
				wrong++
			case !c.Difference.Holds(truth):
				missed++
			case c.Real:
				found++
			}
		}
	}
	if missed > 10 || wrong > 2 || found < 90 {
		t.Errorf("of 200 cells, %d miss the truth; %d are rightly called real and %d wrongly", missed, found, wrong)
	}
}

// A deck makes an action a card for every unit, so the gunner, who holds no copy, can no longer use it.
func TestTheDeckOfAUnitInNoFightCanBeUsed(t *testing.T) {
	before := []string{
		"actions: fire}", "deck: howl, on_turn_start: draw(1), actions: [snipe, howl]}",
		", scope: {actions: snipe}", "",
		"hp: 30,", "hp: 30, deck: howl, on_start: draw(1), actions: howl,",
	}
	after := append(slices.Clone(before), "hp: 30, deck: howl", "hp: 30, deck: [howl, snipe]")
	changes := compare(t, game(t, before...), game(t, after...), analysis.CompareOptions{}).Changes
	if len(changes) != 1 || !changes[0].Used {
		t.Errorf("the changes are %+v, want one that is used", changes)
	}
}

func TestAUnitOnBothSidesHasBothItsSplitsCompared(t *testing.T) {
	mirror := []string{"players: gunner, monsters: guard", "players: guard, monsters: guard"}
	base, changed := game(t, mirror...), game(t, append(mirror, "plating: +1", "plating: +2")...)
	base.Encounter = "range"
	r, err := patch.Notes(t.Context(), base, changed, patch.Options{Options: analysis.Options{Fights: 50}, Auto: true})
	if err != nil {
		t.Fatal(err)
	}
	var splits []string
	for _, study := range r.Chosen {
		if strings.HasPrefix(study.Title, "By ") {
			splits = append(splits, study.Title)
		}
	}
	want := []string{"By guard's armor, in range", "By monsters guard armor, in range"}
	if !slices.Equal(splits, want) {
		t.Errorf("the splits are %q, want %q", splits, want)
	}
}
