package analysis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func mustWeigh(t *testing.T, s sim.Scenario, o WeightsOptions) *WeightsResult {
	t.Helper()
	r, err := Weights(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWeightsMatchPaper(t *testing.T) {
	cube := func(p float64) float64 { return p*p*p - .512 }
	stats := map[string][2]float64{"attack": {0, -.512}, "aim": {cube(.81), cube(.79)}, "hp": {0, 0}, "charm": {0, 0}}
	traits := map[string]float64{"axe": .896 - .512, "feather": 0, "anvil": cube(.5)}
	for _, o := range []Options{{}, {Fights: 20_000}} {
		check := func(name string, w Weight, want float64) {
			if math.Abs(w.Win.Value-want) > 2*w.Win.Margin()+1e-12 || w.Real.Win != (want != 0) ||
				w.Fights != o.Fights {
				t.Errorf("%s is worth %+v, want %v", name, w, want)
			}
		}
		r := mustWeigh(t, writtenGame(t, threeBlows), WeightsOptions{Options: o})
		if len(r.Stats) != len(stats) || len(r.Traits) != len(traits) || r.Stats[0].Stat != "attack" ||
			r.Traits[0].Trait != "axe" {
			t.Fatalf("it weighs %+v and %+v", r.Stats, r.Traits)
		}
		for _, w := range r.Stats {
			check(w.Stat+" up", *w.Weight, stats[w.Stat][0])
			check(w.Stat+" down", *w.Down, stats[w.Stat][1])
		}
		for _, w := range r.Traits {
			check(w.Trait, w.Weight, traits[w.Trait])
		}
		// From 8 hp to 12 the hero gains a third blow: 12.8 points for each hp, so the axe is worth 3.
		if axe := r.Traits[0].HP; r.HPSpan != 2 || math.Abs(axe.Value-3) > axe.Margin()+1e-9 {
			t.Errorf("over %v hp each way, the axe is worth %v hp", r.HPSpan, axe)
		}
	}
}

func TestWeightsOfAMonsterWithAChosenStep(t *testing.T) {
	r := mustWeigh(t, writtenGame(t, threeBlows), WeightsOptions{Unit: "OGRE", Steps: []StatStep{{"HP", 4}}})
	hp := r.Stats[0]
	if hp.Stat != "hp" || hp.Step != 4 || math.Abs(hp.Win.Value+.512) > 1e-12 ||
		math.Abs(hp.Down.Win.Value-.384) > 1e-12 {
		t.Errorf("the ogre's weightiest stat is %s, with %v up and %v down", hp.Stat, hp.Win, hp.Down.Win)
	}
}

func TestAStepThatBreaksARuleIsSkipped(t *testing.T) {
	for name, damage := range map[string]string{
		"in every fight": "attack / (charm + 1)",
		"in a rare one":  `"if(chance(0.2%), attack / (charm + 1), attack)"`,
	} {
		s := writtenGame(t, strings.Replace(threeBlows, "damage: attack", "damage: "+damage, 1))
		r := mustWeigh(t, s, WeightsOptions{Options: Options{Fights: 3000}})
		charm := r.Stats[slices.IndexFunc(r.Stats, func(w StatWeight) bool { return w.Stat == "charm" })]
		if len(r.Skipped) != 1 || r.Skipped[0].What != "charm down" || charm.Down != nil || charm.Fights != 3000 {
			t.Errorf("%s: it skips %v, and charm is %+v", name, r.Skipped, charm)
		}
	}
}

func TestUsualSteps(t *testing.T) {
	for value, want := range map[float64]float64{
		0: 1, 7: 1, -3: 1, 999: 1, 1000: 10, 25_000: 100, 26.45: 1, 2.4: 0.1, 0.3: 0.01,
	} {
		if got := usualStep(sim.Stat{}, []float64{value}); got != want {
			t.Errorf("a stat of %v steps by %v, want %v", value, got, want)
		}
	}
}

func TestAnOptionThatIsTheSameAsNoneIsNotWeighed(t *testing.T) {
	r, err := Weights(t.Context(), writtenGame(t, `
stats: {hp: 20, atk: 0}
actions: {hit: {damage: d6 + atk + (self is sly)}}
traits: {feat: {untrained: {}, sly: {}, strong: {atk: +1}}}
units: {hero: {feat: untrained, actions: [hit]}, orc: {actions: [hit]}}
encounters: {e: {players: hero, monsters: orc}}`), WeightsOptions{Options: Options{Fights: 20}})
	if err != nil {
		t.Fatal(err)
	}
	var weighed []string
	for _, w := range r.Traits {
		weighed = append(weighed, w.Trait)
	}
	slices.Sort(weighed)
	if !slices.Equal(weighed, []string{"sly", "strong"}) {
		t.Errorf("weighed %v", weighed)
	}
}
