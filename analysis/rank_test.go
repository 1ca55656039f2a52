package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// menagerie has monsters that grow with their level, and are rated so, but for the one called odd.
func menagerie(seed uint64, monsters, heroHP, oddLevel, oddRating int) string {
	random := rand.New(rand.NewPCG(seed, 13))
	var units strings.Builder
	add := func(name string, level, rating int) {
		fmt.Fprintf(&units, "  %s: {rating: %d, hp: %d, power: %d, aim: %d%%, actions: [strike]}\n",
			name, rating, 6+4*level+random.IntN(2), level/2, 54+random.IntN(3))
	}
	for i := range monsters {
		add(fmt.Sprint("m", i), 1+i%10, 1+i%10)
	}
	add("odd", oddLevel, oddRating)
	return fmt.Sprintf("%sunits:\n  hero: {hp: %d, power: 2, actions: [strike]}\n%s"+
		"encounters: {e: {players: hero, monsters: m0}}",
		swordplay, heroHP, &units)
}

func mustRank(t testing.TB, s sim.Scenario, o RankOptions) *RankResult {
	t.Helper()
	r, err := Rank(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLongAMisratedMonsterIsNamedFirst(t *testing.T) {
	for party, hp := range map[string]int{"an even party": 30, "one that beats all": 900, "one that beats none": 1} {
		t.Run(party, func(t *testing.T) {
			inMostSeeds(t, func(seed uint64) string {
				level, rating := 6+int(seed%3), 2
				if seed%2 == 1 {
					level, rating = 1+int(seed%3), 8
				}
				s := writtenGame(t, menagerie(seed, 10+10*int(seed%4), hp, level, rating))
				r := mustRank(t, s, RankOptions{Options: Options{Seed: seed}.withPortion(0.05), By: "rating"})
				odd := r.Units[slices.IndexFunc(r.Units, func(u RankedUnit) bool { return u.Unit == "odd" })]
				if !slices.Equal(r.Outliers, []string{"odd"}) || math.Abs(*odd.Implied-float64(level)) > 1.5 {
					return fmt.Sprintf("the outliers are %v, and level %d implies %v", r.Outliers, level, *odd.Implied)
				}
				return ""
			})
		})
	}
}

// The hero strikes first and does 1 a blow. A monster of n hp so strikes n-1 times.
const gauntlet = `
stats: {hp: 1, power: 1, rating: 0, bulk: 2 * rating}
traits: {rank: {elite: {rating: +100%}}}
actions: {strike: {damage: power}}
units:
  hero: {hp: 10, actions: [strike]}
  rat: {rating: 1, hp: 2, actions: [strike]}
  wolf: {like: rat, rating: 2, hp: 3}
  boar: {like: rat, rating: 3, hp: 4}
  bear: {like: rat, rating: 6, hp: 7}
  toad: {like: rat, rating: 1, hp: 5 + bulk, rank: elite}
  tadpole: {like: toad, rank: none, hp: bulk}
  ogre: {like: rat, rating: 8, hp: 9}
  giant: {like: rat, rating: 12, hp: 20}
encounters: {e: {players: hero, monsters: rat}}
`

func threats(r *RankResult) string {
	var all []string
	for _, u := range r.Units {
		all = append(all, fmt.Sprintf("%s %.1f", u.Unit, u.Threat.Value))
	}
	return strings.Join(all, ", ")
}

func TestThreatsAreWhatPaperGives(t *testing.T) {
	for _, o := range []Options{{Exact: true}, {Fights: 2000}} {
		r := mustRank(t, writtenGame(t, gauntlet), RankOptions{Options: o, By: "rating"})
		want := "giant 0.5, toad -0.2, ogre -0.2, bear -0.4, boar -0.7, wolf -0.8, rat -0.9, tadpole -0.9"
		if threats(r) != want || !slices.Equal(r.Outliers, []string{"toad"}) || *r.Units[1].Implied != 8 {
			t.Errorf("%+v: %s, with the outliers %v", o, threats(r), r.Outliers)
		}
	}
	// Of three rats that fall at a blow, two strike in the first round, and one in the second.
	s := writtenGame(t, gauntlet)
	s.Set = []sim.Setting{{Path: "rat.hp", Value: "1"}}
	r := mustRank(t, s, RankOptions{Options: Options{Exact: true}, From: []string{"rat"}, Count: 3})
	if got := threats(r); got != "rat -0.7" {
		t.Errorf("three rats are %s", got)
	}
}

func TestHarmlessMonstersAreToldApartByTheirRounds(t *testing.T) {
	s := writtenGame(t, gauntlet)
	s.Set = []sim.Setting{{Path: "rat.power", Value: "0"}}
	r := mustRank(t, s, RankOptions{Options: Options{Fights: 2000}, By: "rating"})
	if r.Figure != sim.FigureRounds || !r.Stuck || r.Units[0].Unit != "giant" ||
		!slices.Equal(r.Outliers, []string{"toad"}) {
		t.Errorf("by %+v: %s, with the outliers %v", r.Criterion, threats(r), r.Outliers)
	}
}

func TestReratingChangesOnlyTheLabel(t *testing.T) {
	s, o := writtenGame(t, gauntlet), RankOptions{Options: Options{Fights: 2000}, By: "rating"}
	before := mustRank(t, s, o)
	rerated, warnings, err := Rerated(t.Context(), s, before, Options{})
	if err != nil || warnings != nil {
		t.Fatal(err, warnings)
	}
	after := mustRank(t, rerated, o)
	if threats(after) != threats(before) || after.Outliers != nil {
		t.Errorf("%v gives %s, with the outliers %v", rerated.Set, threats(after), after.Outliers)
	}
	for i, u := range after.Units {
		if want := map[bool]float64{true: 8, false: *before.Units[i].Rating}[u.Unit == "toad"]; *u.Rating != want {
			t.Errorf("%v rates %s %v, not %v", rerated.Set, u.Unit, *u.Rating, want)
		}
	}

	s.Set = []sim.Setting{{Path: "strike.damage", Value: "power + if(rating > 7, 1, 0)"}}
	if _, warnings, _ := Rerated(t.Context(), s, before, Options{}); len(warnings) != 1 {
		t.Errorf("an action that reads the rating gives the warnings %v", warnings)
	}
}

func TestThreatIntervalsHoldTheExactThreat(t *testing.T) {
	s := writtenGame(t, menagerie(1, 10, 30, 1, 1))
	exact, covered := map[string]float64{}, 0
	for _, u := range mustRank(t, s, RankOptions{Options: Options{Exact: true}}).Units {
		exact[u.Unit] = u.Threat.Value
	}
	const seeds = 30
	for seed := range uint64(seeds) {
		for _, u := range mustRank(t, s, RankOptions{Options: Options{Seed: seed, Fights: 300}}).Units {
			if u.Threat.Holds(exact[u.Unit]) {
				covered++
			}
		}
	}
	if share := float64(covered) / float64(seeds*len(exact)); share < 0.93 || share > 0.995 {
		t.Errorf("the intervals hold it %.3f of the time", share)
	}
}

func TestReportRanksBuildsAndRatings(t *testing.T) {
	plant := map[string]string{"g0o1": `, extra: "if(self is g1o2, 2, 0)"`}
	if _, found := findingsOf(t, writtenGame(t, armoury(1, 2, 3, plant)), Options{Fights: 300}); !slices.Contains(found,
		"warning synergy duel [hero g0o1 g1o2]") {
		t.Errorf("the findings are %q", found)
	}
	r, found := findingsOf(t, writtenGame(t, gauntlet), Options{Fights: 500})
	if !slices.Contains(found, "warning misrated e [rating toad]") || r.Builds != nil {
		t.Errorf("the findings are %q", found)
	}
}
