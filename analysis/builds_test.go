package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddsmith/oddsmith/sim"
)

// seedsFor is how many seeds a statistical test tries: all with ODDSMITH_LONG_TESTS=1, and otherwise a few.
func seedsFor(all, few uint64) uint64 {
	if os.Getenv("ODDSMITH_LONG_TESTS") != "" {
		return all
	}
	return few
}

// inMostSeeds fails if more than one seed in 20 has a fault.
func inMostSeeds(t *testing.T, fault func(seed uint64) string) {
	t.Helper()
	var faults []string
	seeds := seedsFor(20, 1)
	for seed := range seeds {
		if found := fault(seed); found != "" {
			faults = append(faults, fmt.Sprintf("seed %d: %s", seed, found))
		}
	}
	if uint64(len(faults)) > seeds/20 {
		t.Error(strings.Join(faults, "\n"))
	}
}

// hasty is a fifth of the usual effort, which makes a test both quicker and harder.
func hasty(seed uint64) RankingOptions {
	return RankingOptions{Options: Options{Seed: seed}.withPortion(0.2)}
}

func ofEffort(o Options) BuildsOptions {
	return BuildsOptions{RankingOptions: RankingOptions{Options: o}}
}

const swordplay = `
stats: {hp: 1, aim: 55%, power: 0, guard: 0%, rating: 0}
formulas: {extra: 0}
actions:
  strike: {hit: aim - target.guard, damage: d4 + power + extra}
fight: {order: coin}
`

// armoury is a duel whose hero takes one option from each of some groups. Option g1o2 is the third of the second
// group. Each has a small boon at random, and plant adds keys to some.
func armoury(seed uint64, groups, size int, plant map[string]string) string {
	random := rand.New(rand.NewPCG(seed, 11))
	var traits, choices strings.Builder
	for g := range groups {
		fmt.Fprintf(&traits, "  g%d:\n", g)
		fmt.Fprintf(&choices, "g%d: any, ", g)
		for o := range size {
			name := fmt.Sprintf("g%do%d", g, o)
			boon := fmt.Sprintf([]string{"hp: +%d", "aim: +%d%%", "guard: +%d%%"}[random.IntN(3)], 1+random.IntN(3))
			fmt.Fprintf(&traits, "    %s: {%s%s}\n", name, boon, plant[name])
		}
	}
	return fmt.Sprintf(`%straits:
%sunits:
  hero: {hp: 12, %sactions: [strike]}
  orc: {hp: %d, actions: [strike]}
encounters: {duel: {players: hero, monsters: orc}}`, swordplay, &traits, &choices, 12+groups)
}

func mustBuilds(t testing.TB, s sim.Scenario, o BuildsOptions) *BuildsResult {
	t.Helper()
	r, err := Builds(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// solvedArmoury gives the exact win rate of each build, by its options' names. It does not use the study.
func solvedArmoury(t *testing.T, s sim.Scenario, groups, size int) map[string]float64 {
	t.Helper()
	wins := map[string]float64{}
	for _, picks := range combin.Cartesian(slices.Repeat([]int{size}, groups)) {
		var names []string
		s.Give = nil
		for g, o := range picks {
			names = append(names, fmt.Sprintf("g%do%d", g, o))
			s.Give = append(s.Give, sim.Gift{Unit: "hero", Group: fmt.Sprint("g", g), Option: names[g]})
		}
		solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
		if err != nil {
			t.Fatal(err)
		}
		wins[strings.Join(names, " ")] = solution.Outcomes[sim.Win]
	}
	return wins
}

// greatestSynergy is the largest difference of differences in mean log odds, over all pairs.
func greatestSynergy(wins map[string]float64) (greatest float64) {
	for both := range wins {
		for _, pair := range combin.Combinations(len(strings.Fields(both)), 2) {
			var sums, counts [2][2]float64
			for build, p := range wins {
				has := func(i int) int { return strings.Count(build, strings.Fields(both)[pair[i]]) }
				sums[has(0)][has(1)] += math.Log(p / (1 - p))
				counts[has(0)][has(1)]++
			}
			mean := func(a, b int) float64 { return sums[a][b] / counts[a][b] }
			greatest = max(greatest, mean(1, 1)-mean(1, 0)-mean(0, 1)+mean(0, 0))
		}
	}
	return greatest
}

func TestLongAPlantedSynergyAndTrapAreNamedFirst(t *testing.T) {
	inMostSeeds(t, func(seed uint64) string {
		a, b, trap := fmt.Sprint("g0o", seed%5), fmt.Sprint("g2o", seed%3), fmt.Sprint("g1o", seed%4)
		s := writtenGame(t, armoury(seed, 3+int(seed%2), 5, map[string]string{
			a: fmt.Sprintf(`, extra: "if(self is %s, 1, 0)"`, b), trap: ", power: +1, on_turn_end: hp -= 2",
		}))
		r := mustBuilds(t, s, BuildsOptions{RankingOptions: hasty(seed)})
		if p := r.Pairs[0]; p.Options != [2]string{a, b} || !p.Real || r.Pairs[1].Real || len(r.Traps) == 0 ||
			r.Traps[0].Option != trap || r.Options[len(r.Options)-1].Option != trap {
			return fmt.Sprintf("the pairs begin %+v, and the traps are %+v", r.Pairs[:2], r.Traps)
		}
		return ""
	})
}

func TestLongASynergyIsFoundAmongABillionBuilds(t *testing.T) {
	if seedsFor(1, 0) == 0 {
		t.Skip("set ODDSMITH_LONG_TESTS=1 to run this")
	}
	for seed := range uint64(3) {
		a, b := fmt.Sprint("g3o", seed%10), fmt.Sprint("g7o", seed%7)
		s := writtenGame(t, armoury(seed, 9, 10, map[string]string{a: fmt.Sprintf(`, extra: "if(self is %s, 1, 0)"`,
			b)}))
		o := hasty(seed)
		o.portion = 0.02
		r := mustBuilds(t, s, BuildsOptions{RankingOptions: o})
		if p := r.Pairs[0]; r.Count != 1e9 || r.Complete || p.Options != [2]string{a, b} || !p.Real ||
			!slices.Contains(r.Best[0].Names, a) || !slices.Contains(r.Best[0].Names, b) {
			t.Errorf("seed %d: of %v, the first pair is %+v, and the best %v", seed, r.Count, p, r.Best[0].Names)
		}
	}
}

// Each game has a pair whose synergy is just short of the threshold, which is the hardest case.
func TestLongNoPairIsRealWhereNonePassesTheThreshold(t *testing.T) {
	runsOfEach := seedsFor(10, 2)
	runs, wrong := seedsFor(100, runsOfEach), uint64(0)
	for game := range runs / runsOfEach {
		var s sim.Scenario
		planted := func(chance float64) (greatest float64) {
			extra := fmt.Sprintf(`, extra: "if(self is g1o2 and chance(%.3f), 1, 0)"`, chance)
			s = writtenGame(t, armoury(game, 3, 3, map[string]string{"g0o1": extra}))
			return greatestSynergy(solvedArmoury(t, s, 3, 3))
		}
		// The synergy grows about in step with the chance.
		chance := 0.25
		for range 2 {
			chance *= 0.28 / planted(chance)
		}
		if greatest := planted(chance); greatest < 0.25 || greatest >= 0.3 {
			t.Fatalf("game %d has a synergy of %v", game, greatest)
		}
		for run := range runsOfEach {
			r := mustBuilds(t, s, ofEffort(Options{Seed: game*runsOfEach + run, Fights: 4000}))
			if slices.ContainsFunc(r.Pairs, func(p Synergy) bool { return p.Real }) {
				wrong++
			}
		}
	}
	t.Logf("%d of %d runs call a pair real", wrong, runs)
	if wrong > runs/10 {
		t.Fail()
	}
}

func TestLongTheBestIsWithinAPointOfTheTrueBest(t *testing.T) {
	var covered uint64
	seeds := seedsFor(20, 1)
	for seed := range seeds {
		size := int(seedsFor(5, 3))
		s := writtenGame(t, armoury(seed, 3, size, nil))
		wins, best := solvedArmoury(t, s, 3, size), 0.0
		for _, win := range wins {
			best = max(best, win)
		}
		found := mustBuilds(t, s, BuildsOptions{RankingOptions: hasty(seed)}).Best[0]
		truth := wins[strings.Join(found.Names, " ")]
		if truth < best-0.01 {
			t.Errorf("seed %d: the best wins %v, and the one reported %v", seed, best, truth)
		}
		if found.Score.Holds(truth) {
			covered++
		}
	}
	if covered+3 < seeds {
		t.Errorf("only %d of %d intervals hold the true win rate of the reported best", covered, seeds)
	}
}

// tavern is a game of so many heroes, of whom two hit harder beside each other.
func tavern(seed uint64, heroes int, partners [2]int) string {
	random := rand.New(rand.NewPCG(seed, 12))
	var units strings.Builder
	for i := range heroes {
		fmt.Fprintf(&units, "  h%d: {tags: [hero], hp: %d, aim: %d%%, actions: [strike]", i, 8+random.IntN(6),
			45+random.IntN(20))
		if i == partners[0] {
			fmt.Fprintf(&units, `, extra: "2 * count(allies where target is h%d)"`, partners[1])
		}
		units.WriteString("}\n")
	}
	return fmt.Sprintf("%sunits:\n%s  orc: {hp: 11, actions: [strike]}\n"+
		"encounters: {e: {players: 3 h0, monsters: 3 orc}}",
		swordplay, &units)
}

func TestLongPlantedPartnersAreNamedFirst(t *testing.T) {
	inMostSeeds(t, func(seed uint64) string {
		o := TeamsOptions{RankingOptions: hasty(seed), From: []string{"hero"}, Mirror: seed%2 == 1}
		heroes, partners := 9, [2]int{int(seed % 4), 7}
		if seed%4 == 2 { // too many to fight them all
			heroes = 30
		}
		r, err := Teams(t.Context(), writtenGame(t, tavern(seed, heroes, partners)), o)
		if err != nil {
			return err.Error()
		}
		if p := r.Pairs[0]; p.Options != [2]string{fmt.Sprint("h", partners[0]), "h7"} || !p.Real || r.Pairs[1].Real {
			return fmt.Sprintf("the pairs begin %+v", r.Pairs[:2])
		}
		return ""
	})
}

// One blow decides, and the hero strikes first, so a build wins as often as it hits.
const oneBlow = `
stats: {hp: 1, aim: 10%, price: 0}
params: {wind: 0%}
traits:
  class: {knight: {aim: +20%}, mage: {}}
  weapon:
    club: {price: +1}
    lance: {requires: class is knight, aim: +30%, price: +5}
    wand: {aim: +10%, price: +2, frequency: 0}
  charm: {lucky: {aim: +4%}, plain: {}}
actions:
  strike: {hit: aim - wind, damage: 1}
  crush: {damage: 1}
units:
  hero: {class: any, weapon: any, actions: [strike]}
  orc: {actions: [crush]}
encounters:
  calm: {players: hero, monsters: orc}
  gale: {players: hero, monsters: orc, params: {wind: 10%}}
  empty: {players: orc, monsters: orc}
  ambush: {players: orc, monsters: hero, fight: {order: coin}}
measures:
  fails: lost
  quick: {value: "highest(players, target.aim)", when: won}
`

func exactBuilds(t *testing.T, encounter string, o BuildsOptions) *BuildsResult {
	t.Helper()
	s := writtenGame(t, oneBlow)
	s.Encounter, o.Exact = encounter, true
	return mustBuilds(t, s, o)
}

func scores(list []RankedBuild) (all []string) {
	for _, b := range list {
		all = append(all, fmt.Sprintf("%s %.2f", strings.Join(b.Names, "+"), b.Score.Value))
	}
	return all
}

func TestBuildsGiveWhatPaperGives(t *testing.T) {
	for name, c := range map[string]struct {
		encounter string
		options   BuildsOptions
		want      string
	}{
		"all": {
			"calm", BuildsOptions{},
			"knight+lance 0.60, knight+wand 0.40, knight+club 0.30, mage+wand 0.20, mage+club 0.10",
		},
		"fixed": {
			"calm", BuildsOptions{Fix: []sim.Trait{{Group: "class", Option: "mage"}}},
			"mage+wand 0.20, mage+club 0.10",
		},
		"where":     {"calm", BuildsOptions{Where: "price <= 1"}, "knight+club 0.30, mage+club 0.10"},
		"one group": {"calm", BuildsOptions{Groups: []string{"weapon"}}, "lance 0.60, wand 0.30, club 0.20"},
		"no choice": {
			"calm", BuildsOptions{Groups: []string{"charm"}, Fix: []sim.Trait{{Group: "weapon", Option: "lance"}}},
			"lucky 0.64, plain 0.60",
		},
		"a monster": {
			"ambush", BuildsOptions{Where: "class is knight"},
			"knight+lance 0.70, knight+wand 0.80, knight+club 0.85",
		},
		"less is better": {
			"calm", BuildsOptions{RankingOptions: RankingOptions{Figure: "fails", Top: 2}},
			"knight+lance 0.40, knight+wand 0.60",
		},
		"several encounters": {
			"", BuildsOptions{RankingOptions: RankingOptions{Encounters: []string{"calm", "gale", "empty"}, Top: 1}},
			"knight+lance 0.55",
		},
	} {
		if got := strings.Join(scores(exactBuilds(t, c.encounter, c.options).Best), ", "); got != c.want {
			t.Errorf("%s: the best are %s, not %s", name, got, c.want)
		}
	}
}

func TestEffectsAreOverTheLegalBuilds(t *testing.T) {
	r := exactBuilds(t, "calm", BuildsOptions{})
	// The weapons' means are 0.6, 0.3 and 0.2, and the classes' 1.3/3 and 0.15.
	want := map[string]float64{"lance": 0.7 / 3, "wand": -0.2 / 3, "club": -0.5 / 3, "knight": 0.85 / 6,
		"mage": -0.85 / 6}
	for _, o := range r.Options {
		if math.Abs(o.Effect.Value-want[o.Option]) > 1e-9 || o.Effect.Margin() != 0 {
			t.Errorf("%s is worth %+v, not %v", o.Option, o.Effect, want[o.Option])
		}
	}
	if r.Count != 5 || !r.Complete || !r.Tied || len(r.Options) != len(want) {
		t.Errorf("%+v", r)
	}
}

func TestEachBuildShowsItsWorstEncounter(t *testing.T) {
	o := BuildsOptions{Unit: "hero"}
	o.Encounters, o.Fights = []string{"empty", "calm", "gale"}, 3000
	r := mustBuilds(t, writtenGame(t, oneBlow), o)
	if best := r.Best[0]; !slices.Equal(r.Absent, []string{"empty"}) || best.Worst.Encounter != "gale" ||
		math.Abs(best.Worst.Score.Value-0.5) > 0.04 || math.Abs(best.Score.Value-0.55) > 0.03 || best.Fights != 6000 {
		t.Errorf("without %v, the best is %+v", r.Absent, best)
	}
	// The mage's club never wins in the gale, so it has no mean over both.
	o.Figure = "quick"
	r = mustBuilds(t, writtenGame(t, oneBlow), o)
	if got := scores(r.Worst[:1]); got[0] != "mage+wand 0.20" {
		t.Errorf("the lowest is %v", got)
	}
}

func TestBuildsThatAlwaysWinAreJudgedByWhatMoves(t *testing.T) {
	s := writtenGame(t, armoury(1, 2, 3, map[string]string{"g1o1": ", power: +2"}))
	for figure, set := range map[sim.Figure]sim.Setting{
		"hp_left": {Path: "hero.hp", Value: "90"}, "rounds": {Path: "orc.aim", Value: "0%"},
	} {
		s.Set = []sim.Setting{set}
		r := mustBuilds(t, s, ofEffort(Options{Fights: 300}))
		if r.Figure != figure || !r.Stuck || r.Best[0].Names[1] != "g1o1" || r.Options[0].Option != "g1o1" {
			t.Errorf("with %v, the best by %+v is %v", set, r.Criterion, r.Best[0].Names)
		}
	}
}

// Whoever is the players strikes first and wins, but for the giant, whom one blow does not fell.
func TestAMirrorTakesBothSeats(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1}
actions: {crush: {damage: 1}}
units: {imp: {actions: [crush]}, elf: {actions: [crush]}, giant: {hp: 3, actions: [crush]}}`)
	for _, o := range []Options{{Exact: true}, {Fights: 2000}} {
		r, err := Teams(t.Context(), s, TeamsOptions{RankingOptions: RankingOptions{Options: o}, Size: 1, Mirror: true})
		if err != nil {
			t.Fatal(err)
		}
		if best, worst := r.Best[0], r.Worst[0]; best.Units[0] != "giant" || math.Abs(best.Score.Value-5.0/6) > 0.02 ||
			math.Abs(worst.Outcomes.Loss.Value-2.0/3) > 0.02 || math.Abs(worst.Players.Survivors.Value-1.0/3) > 0.02 {
			t.Errorf("%+v: the best is %+v, and the worst %+v", o, best, worst)
		}
	}
}

func TestBuildsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	s := writtenGame(t, armoury(3, 3, 3, nil))
	on := func(workers int) *BuildsResult {
		return mustBuilds(t, s, ofEffort(Options{Workers: workers, Fights: 200}))
	}
	if one, three := on(1), on(3); !reflect.DeepEqual(one, three) {
		t.Errorf("%+v\nis not\n%+v", one, three)
	}
}

// stopsAt is a Runner that ends a context at its so manyth call.
type stopsAt struct {
	left *int
	stop func()
}

func (r stopsAt) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	if *r.left--; *r.left == 0 {
		r.stop()
	}
	return sim.Pool{}.Run(ctx, jobs)
}

func TestStoppedBuildsNameNoUnconfirmedBest(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o := ofEffort(Options{Fights: 100, Runner: stopsAt{new(3), stop}})
	r, err := Builds(ctx, writtenGame(t, armoury(3, 3, 3, nil)), o)
	if !errors.Is(err, context.Canceled) || r == nil || !r.Partial || r.Best != nil || len(r.Options) != 9 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestAFailingRuleNamesItsBuild(t *testing.T) {
	s := writtenGame(t, armoury(3, 2, 3, map[string]string{"g0o2": `, extra: "1 / if(self is g1o1, power, 1)"`}))
	_, err := Builds(t.Context(), s, ofEffort(Options{Fights: 10}))
	if err == nil || !strings.Contains(err.Error(), "with g0o2, g1o1") {
		t.Error(err)
	}
}

// The stick wins 60% of duels and the spear 80%, and neither beats a pair.
func TestAnEncounterThatIsNamedTwiceCountsOnce(t *testing.T) {
	o := BuildsOptions{RankingOptions: RankingOptions{Encounters: []string{"duel", "Duel", "pair"}}, Unit: "hero"}
	o.Exact, o.Groups = true, []string{"weapon"}
	best := mustBuilds(t, writtenGame(t, coinGame), o).Best[0]
	if math.Abs(best.Score.Value-0.4) > 1e-9 || len(best.Encounters) != 2 || best.Worst.Encounter != "pair" {
		t.Errorf("%+v", best)
	}
}

func TestATeamIsAsLargeAsThePlayersWhoFight(t *testing.T) {
	s := writtenGame(t, strings.Replace(coinGame, "players: hero", "players: [hero, {unit: brute, count: 0}]", 1))
	r, err := Teams(t.Context(), s, TeamsOptions{RankingOptions: RankingOptions{Options: Options{Exact: true}}})
	if err != nil || r.Size != 1 {
		t.Errorf("%+v, %v", r, err)
	}
}

// A friend stands in the hero's way.
func TestBuildsWarnOfUnitsThatHaveNoRoute(t *testing.T) {
	ctx, warnings := WatchFights(t.Context())
	_, err := Builds(ctx, writtenGame(t, `
stats: {hp: 10}
actions: {walk: {move: toward, steps: 3}}
traits: {armour: {cloth: {hp: +1}, mail: {hp: +2}}}
units: {hero: {armour: any, actions: [walk]}, friend: {}, rat: {}}
fight: {max_rounds: 3, board: {map: P..P..M}}
encounters: {lane: {players: [hero, friend], monsters: rat}}`), ofEffort(Options{Fights: 50}))
	if err != nil || len(warnings()) != 1 {
		t.Errorf("the warnings are %v, and the error %v", warnings(), err)
	}
}
