package inspect_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func wardrobe(traits, choices string) (sim.Scenario, error) {
	rules := "stats: {hp: 1, price: 0}\nactions: {hit: {damage: 1}}\ntraits:\n" + traits +
		"units:\n  hero: {" + choices + "actions: [hit]}\n  orc: {}\nencounters: {e: {players: hero, monsters: orc}}"
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	return sim.Scenario{Game: game}, err
}

// randomWardrobe has four groups of three options, with every form of choice, and requires in all directions.
func randomWardrobe(random *rand.Rand) (traits, choices string) {
	option := func(g int) string { return fmt.Sprintf("g%do%d", g, random.IntN(3)) }
	choice := func(g int) string {
		return fmt.Sprintf("g%d: %s, ", g, []string{
			"any", "any", "2 any", option(g), option(g) + " | none", "[any, " + option(g) + " | none]",
			fmt.Sprintf("{g%do0: 1, g%[1]do1: 0, g%[1]do2: 2}", g), fmt.Sprintf("2 of g%do0 | g%[1]do1 | none", g),
		}[random.IntN(8)])
	}
	for g := range 4 {
		traits += fmt.Sprintf("  g%d:\n", g)
		for o := range 3 {
			keys := ""
			if other := random.IntN(4); random.IntN(5) == 0 {
				keys += fmt.Sprintf("requires: %s, ", []string{
					fmt.Sprintf("g%d is %s", other, option(other)), "self is not " + option(other),
					fmt.Sprintf("g%d is none or self is %s", other, option(random.IntN(4))),
				}[random.IntN(3)])
			}
			if g > 0 && random.IntN(4) == 0 {
				keys += choice(random.IntN(g))
			}
			traits += fmt.Sprintf("    g%do%d: {%sprice: +%d}\n", g, o, keys, o)
		}
		if random.IntN(4) > 0 {
			choices += choice(g)
		}
	}
	return traits, choices
}

// described lists the options of each build, without the nones.
func described(l *inspect.LegalBuilds, builds [][]int) (all []string) {
	for _, b := range builds {
		var names []string
		for _, place := range b {
			if o := l.Options[place].Option; o != "none" {
				names = append(names, o)
			}
		}
		all = append(all, strings.Join(names, " "))
	}
	slices.Sort(all)
	return all
}

// The engine finds builds another way: it follows every path of a draw.
func TestLegalBuildsAreThoseThatTheEngineDraws(t *testing.T) {
	compared := 0
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 1))
		s, err := wardrobe(randomWardrobe(random))
		if err != nil {
			continue
		}
		catalog, err := inspect.Builds(t.Context(), s, inspect.CatalogOptions{Most: 2000})
		if err != nil || !catalog.Complete {
			continue
		}
		request := inspect.BuildsRequest{Unit: "hero"}
		legal, err := inspect.LegalBuildsOf(t.Context(), []sim.Scenario{s}, request)
		if err == nil && len(legal.Options) > 0 && seed%2 == 1 { // the others are left to be drawn
			request.Groups = []string{legal.Options[random.IntN(len(legal.Options))].Group}
			legal, err = inspect.LegalBuildsOf(t.Context(), []sim.Scenario{s}, request)
		}
		if err != nil {
			t.Fatal(seed, err)
		}
		var want []string
		for _, b := range catalog.Builds {
			var names []string
			for _, trait := range b.Traits {
				if slices.Contains(legal.Options, trait) {
					names = append(names, trait.Option)
				}
			}
			if b.Side == sim.Players {
				want = append(want, strings.Join(names, " "))
			}
		}
		want = slices.Compact(slices.Sorted(slices.Values(want)))
		all := legal.List(math.MaxInt)
		if got := described(legal, all); !slices.Equal(got, want) || legal.Count != float64(len(want)) {
			t.Fatalf("seed %d: the builds of %v are\n%q, not\n%q", seed, request.Groups, got, want)
		}
		if slices.ContainsFunc(all, func(b []int) bool { return !legal.Allows(b) }) {
			t.Fatalf("seed %d: a listed build is not allowed", seed)
		}
		compared++
	}
	if compared < 40 {
		t.Errorf("only %d games were sound", compared)
	}
}

// Each class has options of its own in every slot, so hardly one combination in a hundred million is legal.
func TestManyBuildsAreCountedAndDrawnEvenly(t *testing.T) {
	traits, choices := "  class: {c0: {}, c1: {}, c2: {}, c3: {}, c4: {}, c5: {}, c6: {}, c7: {}}\n", "class: any, "
	for slot := range 9 {
		traits, choices = traits+fmt.Sprintf("  slot%d:\n", slot), choices+fmt.Sprintf("slot%d: any, ", slot)
		for o := range 8*8 + 1 { // c0 has one more
			traits += fmt.Sprintf("    s%do%d: {requires: class is c%d, price: +%d}\n", slot, o, o%8, o/8%2)
		}
	}
	s, err := wardrobe(traits, choices)
	if err != nil {
		t.Fatal(err)
	}
	legal, err := inspect.LegalBuildsOf(t.Context(), []sim.Scenario{s}, inspect.BuildsRequest{Unit: "hero"})
	first, count := math.Pow(9, 9), math.Pow(9, 9)+7*math.Pow(8, 9)
	if err != nil || legal.Count != count || legal.Tried != 0 || legal.List(math.MaxInt) != nil {
		t.Fatal(legal, err)
	}
	const draws = 4000
	share := 0.0
	for _, b := range legal.Draw(t.Context(), rand.New(rand.NewPCG(1, 1)), draws) {
		if b[0] == 0 {
			share += 1.0 / draws
		}
	}
	if math.Abs(share-first/count) > 0.025 {
		t.Errorf("the first class has %.3f of the draws, and %.3f of the builds", share, first/count)
	}

	// Half the options of c1 cost 1, so by symmetry half its builds cost at most 4 of 9.
	request := inspect.BuildsRequest{Unit: "hero", Fix: []sim.Trait{{Group: "class", Option: "c1"}},
		Where: "price <= 4"}
	legal, err = inspect.LegalBuildsOf(t.Context(), []sim.Scenario{s}, request)
	if err != nil || legal.Tried == 0 || math.Abs(legal.Count/math.Pow(8, 9)-0.5) > 0.015 {
		t.Error(legal.Count, err)
	}
}
