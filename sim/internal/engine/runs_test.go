package engine_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// wantMean samples a game's one measure.
func wantMean(t *testing.T, e *engine.Encounter, batches int, want float64) {
	t.Helper()
	s := e.Sampler()
	defer s.Close()
	n, sum, squares := float64(batches*engine.Batch), 0.0, 0.0
	for batch := range batches {
		if _, err := s.Run(seed, int64(batch*engine.Batch), engine.Batch); err != nil {
			t.Fatal(err)
		}
		for _, x := range s.Measures(engine.Batch) {
			sum, squares = sum+(x-want), squares+(x-want)*(x-want)
		}
	}
	if math.Abs(sum/n) > 4.5*math.Sqrt(squares)/n+1e-9 {
		t.Errorf("the mean is %v, want %v", want+sum/n, want)
	}
}

func wantSolved(t *testing.T, s sim.Scenario, want float64) {
	t.Helper()
	solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := solution.Figures["it"]; math.Abs(got-want) > 1e-9 {
		t.Errorf("the exact mean is %v, want %v", got, want)
	}
}

func TestBuildsRunsAndBoardsOnPaper(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/runs.yaml")
	if err != nil {
		t.Fatal(err)
	}
	game, s := checked(t, string(text)), scenarioOf(t, string(text))
	for i, def := range game.Encounters {
		t.Run(def.Name, func(t *testing.T) {
			var want float64
			if _, err := fmt.Sscan(def.About, &want); err != nil {
				t.Fatal(err)
			}
			one := *game
			one.Encounters, s.Encounter = game.Encounters[i:], def.Name
			wantMean(t, planned(t, &one, walked), 4, want)
			wantSolved(t, s, want)
		})
	}
}

func TestAGiftFillsOnePick(t *testing.T) {
	s := scenarioOf(t, `
stats: {hp: 1, power: 0}
traits: {perk: {a: {power: +1, frequency: 0}, b: {power: +2}, c: {power: +4, frequency: 3}}, role: {old: {perk: 2 any}}}
units: {hero: {role: old}}
fight: {max_rounds: 1}
measures: {it: "sum(players, target.power)"}
encounters: {it: {players: hero, monsters: hero}}`)
	gift := func(option string, only bool) sim.Gift {
		return sim.Gift{Unit: "hero", Group: "perk", Option: option, Only: only}
	}
	for want, gifts := range map[float64][]sim.Gift{
		6:   nil,
		4.5: {gift("a", false)}, // and b in 1 of 4
		3.5: {gift("none", false)},
		3:   {gift("a", false), gift("b", false)},
		1:   {gift("a", true)},
		7:   {gift("a", true), gift("b", true), gift("c", true)},
	} {
		s.Give = gifts
		wantSolved(t, s, want)
	}
}

// gear is a unit with two classes, and slots in which a knight may take 1 of some items, and a mage 2.
func gear(slots, items int, classes string) string {
	var text strings.Builder
	text.WriteString("stats: {hp: 1, power: 0}\ntraits:\n")
	text.WriteString("  class: {knight: {power: +1, frequency: 100}, mage: {}, monk: {}}\n")
	choices := []string{"class: " + classes}
	for slot := range slots {
		fmt.Fprintf(&text, "  slot%d:\n", slot)
		for item := range items {
			requires := slices.Concat([]string{"knight", "mage", "mage"}, slices.Repeat([]string{"none"}, items))[item]
			fmt.Fprintf(&text, "    item%d: {requires: class is %s}\n", item, requires)
		}
		choices = append(choices, fmt.Sprintf("slot%d: any", slot))
	}
	return text.String() + "units: {hero: {" + strings.Join(choices, ", ") + `}, post: {}}
fight: {max_rounds: 1}
measures: {it: "sum(players, target.power)"}
encounters: {it: {players: hero, monsters: post}}`
}

// Each slot doubles the odds of the mage, whose draws are legal twice as often there.
func TestLegalBuildsKeepTheirOddsHoweverRareTheyAre(t *testing.T) {
	t.Parallel()
	wantSolved(t, scenarioOf(t, gear(5, 4, "any")), 100.0/(100+32))
	for _, items := range []int{4, 20} { // at 20, one draw in 10^8 is legal
		wantMean(t, planned(t, checked(t, gear(7, items, "any")), walked), 8, 100.0/(100+128))
	}
	s := planned(t, checked(t, gear(7, 20, "monk")), walked).Sampler()
	defer s.Close()
	if _, err := s.Run(seed, 0, 1); err == nil || !strings.Contains(err.Error(), "hero has no legal build") {
		t.Errorf("a monk can wear nothing, but the error is %v", err)
	}
}

// A unit with too many builds to list equips as any other does.
func TestLootAmongVeryManyBuilds(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("stats: {hp: 9, power: 0}\nactions: {hit: {damage: 1}}\ntraits:\n")
	text.WriteString("  weapon: {a: {power: +1}, b: {power: +3}}\n  perk:\n")
	for i := range 60 {
		fmt.Fprintf(&text, "    p%d: {power: +%d}\n", i, i%2)
	}
	text.WriteString(`units:
  hero: {perk: 10 any, weapon: a, actions: [hit], on_wave_end: "equip(weapon, any, power)"}
  egg: {hp: 1}
measures: {it: "sum(players, target.power)"}
encounters: {it: {players: hero, waves: [egg, egg, egg]}}`)
	wantMean(t, planned(t, checked(t, text.String()), walked), 4, 5+2.5)
}

func TestAHumanWalksToAnySquareThatTheStepsPayFor(t *testing.T) {
	f := begin(t, planned(t, checked(t, `
stats: {hp: 9, stride: 3}
actions: {walk: {move: toward, steps: stride}}
units: {hero: {actions: [walk]}, guard: {on_enemy_leave: "damage(target, 2)"}}
fight: {board: {diagonals: false, terrain: {F: {cost: 2}}, map: ["MP.F.", "##.##"]}}
encounters: {it: {players: hero, monsters: guard}}`), walked), 0)
	for f.Menu() == nil {
		f.Step()
	}
	if got, want := f.Menu().Steps, []sim.Square{{X: 2}, {X: 3}, {X: 2, Y: 1}}; !slices.Equal(got, want) {
		t.Fatalf("the hero can walk to %v, want %v", got, want)
	}
	to := sim.Square{X: 2, Y: 1}
	if played := f.Play(sim.Move{Kind: sim.StepTo, Square: to}); !played || f.Units()[0].Square != to {
		t.Errorf("the hero is at %v, want %v", f.Units()[0].Square, to)
	}
	if hp := f.Units()[0].Now[0]; hp != 7 {
		t.Errorf("the hero has %v hp after one parting blow, want 7", hp)
	}
}

func TestStartersWithLootAndTerrainPlayAlikeAndAllocateNothing(t *testing.T) {
	for _, name := range []string{"roguelike", "tactics"} {
		text, err := os.ReadFile("../../../configs/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		game := checked(t, string(text))
		want := sampleOf(t, planned(t, game, engine.Options{Runner: engine.TreeWalker}))
		e := planned(t, game, walked)
		sampleOf(t, e).want(t, name, want)
		_, told := story(t, e, 2)
		sample{results: told, work: want.work}.want(t, name+", told", want)
		s := planned(t, game, compiled).Sampler()
		allocations := testing.AllocsPerRun(1, func() { // whose first run fills the caches
			if _, err := s.Run(seed, 0, engine.Batch); err != nil {
				t.Fatal(err)
			}
		})
		s.Close()
		if allocations > engine.Batch/16 {
			t.Errorf("%s: %d fights allocate %v times", name, engine.Batch, allocations)
		}
	}
}
