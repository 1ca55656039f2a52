package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

// lairGame is small enough to solve, with monsters that last, that hurt, and that do neither.
const lairGame = `
stats: {hp: 1, bite: 1, rating: 1}
actions: {cut: {hit: 75%, damage: 2, pick: first}, gnaw: {hit: 50%, damage: bite, pick: first}}
units:
  hero: {hp: 14, actions: [cut]}
  base: {actions: [gnaw], tags: [vermin]}
  rat: {like: base, hp: 2}
  slug: {like: base, hp: 8, rating: 2}
  wasp: {like: base, hp: 2, bite: 3, rating: 2}
  boar: {hp: 6, bite: 2, rating: 3, actions: [gnaw]}
encounters:
  lair: {players: hero, monsters: rat}
  pit: {players: {unit: hero, hp: 24}, monsters: rat}
measures:
  bloodied: sum(all players, target.damage_taken) >= 7
  wounds: sum(all players, target.damage_taken)
  victory_time: {value: time, when: won}
`

func goal(f sim.Figure, low, high float64) sim.Bound {
	return sim.Bound{Figure: f, Low: low, High: high}
}

func solveWith(t testing.TB, s sim.Scenario) Result {
	t.Helper()
	solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return solvedResult(solution)
}

// meets reports whether an exact result lies inside each goal by so many points. A point of a mean is 1% of it.
func meets(r Result, points float64, goals ...sim.Bound) bool {
	return !slices.ContainsFunc(goals, func(g sim.Bound) bool {
		x := r.Of(g.Figure).Value
		margin := points / 100 * max(x, 1)
		return !(g.Low+margin <= x+1e-9 && x-1e-9 <= g.High-margin)
	})
}

// everyParty solves each party of one to three of the lair's monsters.
func everyParty(t *testing.T, s sim.Scenario) (all []Result) {
	t.Helper()
	units := []string{"rat", "slug", "wasp", "boar"}
	var extend func(party []string, from int)
	extend = func(party []string, from int) {
		for i := from; i < len(units) && len(party) < 3; i++ {
			larger := append(slices.Clip(party), units[i])
			s.Monsters = strings.Join(larger, ", ")
			all = append(all, solveWith(t, s))
			extend(larger, i)
		}
	}
	extend(nil, 0)
	return all
}

func TestPairsOfGoalsAgreeWithBruteForce(t *testing.T) { pairsOfGoals(t, 30) }

func TestLongPairsOfGoalsAgreeWithBruteForce(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1")
	}
	pairsOfGoals(t, 300)
}

// pairsOfGoals sets each goal near a party's true figure, and often so that the party is just inside or just outside.
// The search only samples, and the truth is solved.
func pairsOfGoals(t *testing.T, pairs uint64) {
	t.Helper()
	s := writtenGame(t, lairGame)
	all, reached := everyParty(t, s), 0
	figures := []sim.Figure{"win", "rounds", "hp_left", "bloodied", "wounds", "victory_time"}
	for seed := range pairs {
		random := rand.New(rand.NewPCG(seed, 16))
		o := MatchOptions{Options: Options{Seed: seed, Fights: 1}, From: []string{"all"}, MaxSize: 3}
		near := all[random.IntN(len(all))]
		for _, i := range random.Perm(len(figures))[:2] {
			if random.IntN(4) == 0 {
				near = all[random.IntN(len(all))]
			}
			x := near.Of(figures[i]).Value
			point := max(x, 1) / 100
			low := max(x-point*[]float64{1.1, 3, 8, -1}[random.IntN(4)], 0)
			g := goal(figures[i], low, x+point*(2+6*random.Float64()))
			if x <= 1 {
				g.Low, g.High = min(g.Low, 0.98), min(g.High, 1)
			}
			o.Goals = append(o.Goals, g)
		}
		r := mustMatch(t, s, o)
		if !r.Reached && slices.ContainsFunc(all, func(x Result) bool { return meets(x, 1, o.Goals...) }) {
			t.Errorf("seed %d: %v is called %s, but a party lies a point inside", seed, o.Goals, r.Why)
		}
		for _, p := range r.Matches {
			if p.Reached && !meets(solveWith(t, asFlags(s, p)), 0, o.Goals...) {
				t.Errorf("seed %d: %s is called reached for %v", seed, p.Monsters, o.Goals)
			}
		}
		for _, g := range o.Goals {
			if slices.Contains(r.Unmet, g.Figure) &&
				slices.ContainsFunc(all, func(x Result) bool { return meets(x, 1, g) }) {
				t.Errorf("seed %d: %v is called out of reach", seed, g)
			}
		}
		if r.Reached {
			reached++
		}
	}
	if share := float64(reached) / float64(pairs); share < 0.25 || share > 0.85 {
		t.Errorf("%d of %d were reached, which tells little of one of the two verdicts", reached, pairs)
	}
}

func TestGoalsThatConflictAreNamed(t *testing.T) {
	s := writtenGame(t, lairGame)
	safe, hurt, brief := goal("win", 0.95, 1), goal("wounds", 12, 20), goal("rounds", 1, 12)
	o := MatchOptions{From: []string{"all"}, MaxSize: 3, Goals: []sim.Bound{hurt, brief, safe}}
	r := mustMatch(t, s, o)
	if r.Why != Conflict || !slices.Equal(r.Conflict, []sim.Figure{"win", "wounds"}) || r.Unmet != nil {
		t.Fatalf("%s: %v conflict, and %v are unmet", r.Why, r.Conflict, r.Unmet)
	}
	for _, g := range o.Goals {
		i := slices.IndexFunc(r.Matches, func(p Party) bool { return slices.Contains(p.NearestFor, g.Figure) })
		if i < 0 || r.Matches[i].Reached || !meets(solveWith(t, r.Matches[i].Scenario), 0, g) {
			t.Errorf("for %v, party %d of %+v", g, i, r.Matches)
		}
	}
	o.Goals = []sim.Bound{safe, goal("rounds", 40, 50)}
	r = mustMatch(t, s, o)
	if r.Why != OutOfReach || !slices.Equal(r.Unmet, []sim.Figure{"rounds"}) || r.Conflict != nil {
		t.Errorf("%s: %v conflict, and %v are unmet", r.Why, r.Conflict, r.Unmet)
	}
	o.Workers = 1
	if again := mustMatch(t, s, o); !reflect.DeepEqual(r, again) {
		t.Errorf("%+v, then on one worker %+v", r, again)
	}
}

func TestTwoStatsMeetTwoGoals(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1, power: 10}
actions: {hit: {hit: 70%, damage: power + d10}}
units: {hero: {hp: 200, actions: [hit]}, troll: {hp: 100, actions: [hit]}}
encounters: {e: {players: hero, monsters: troll}}`)
	for _, rounds := range []float64{8, 24} {
		goals := []sim.Bound{goal("win", 0.55, 0.65), goal("rounds", 0.95*rounds, 1.05*rounds)}
		r := mustMatch(t, s, MatchOptions{Goals: goals, Adjust: []string{"hp", "power"}})
		job := sim.Job{Scenario: r.Matches[0].Scenario, Seed: 5, Fights: 50_000}
		tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{job})
		if err != nil || !r.Reached || !meets(Sampled(tallies[0]), -0.7, goals...) {
			t.Errorf("for %v rounds: %s, with %v and %v", rounds, r.Why, r.Matches[0].Set, err)
		}
	}
}

func TestALargePoolGivesPartiesOfDifferentKinds(t *testing.T) {
	s, pool := benchParty(t, 332)
	for _, unique := range []bool{false, true} {
		goals := []sim.Bound{goal("win", 0.8, 0.95), goal("rounds", 6, 9)}
		r := mustMatch(t, s, MatchOptions{From: pool, Goals: goals, Parties: 6, Unique: unique, MinSize: 3})
		holds(t, s, r, 1000)
		if len(r.Matches) != 6 {
			t.Errorf("%d parties", len(r.Matches))
		}
		kinds := map[string]bool{}
		for _, p := range r.Matches {
			outline, err := p.Scenario.Outline()
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			side := edit.SideOf(outline.Waves[0])
			for _, m := range side {
				names = append(names, m.Name())
			}
			if size, _ := side.Count(); size < 3 || unique && size > len(side) || kinds[fmt.Sprint(names)] {
				t.Errorf("unique is %v, and a party is %s", unique, p.Monsters)
			}
			kinds[fmt.Sprint(names)] = true
		}
	}
}

func TestEverySavedPartyFightsAsItWasMatched(t *testing.T) {
	s := writtenGame(t, lairGame)
	o := MatchOptions{
		From: []string{"vermin where rating > 1"}, Adjust: []string{"hp"}, MaxSize: 2, Parties: 2,
		Goals: []sim.Bound{goal("win", 0.5, 0.7)},
	}
	r, err := MatchEach(t.Context(), s, nil, o)
	if err != nil || !r.Reached {
		t.Fatalf("%+v, %v", r, err)
	}
	file, names, err := r.Saved("saved.yaml")
	var parties []Party
	for rank := range 2 {
		for _, one := range r.Encounters {
			parties = append(parties, one.Matches[min(rank, len(one.Matches)):min(rank+1, len(one.Matches))]...)
		}
	}
	if err != nil || len(names) != len(parties) || names[1] != "pit" || names[len(names)-1] != "pit_match_2" {
		t.Fatalf("%q, %v", names, err)
	}
	saved, err := sim.LoadFS(fstest.MapFS{"saved.yaml": {Data: file}}, "saved.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		party := parties[i]
		got := solveWith(t, sim.Scenario{Game: saved, Encounter: name})
		want := solveWith(t, party.Scenario)
		if math.Abs(got.Rounds.Value-want.Rounds.Value) > 1e-9 || !meets(got, 0, o.Goals...) {
			t.Errorf("%s is saved to win %v, and was %s", name, got.Outcomes.Win.Value, party.Monsters)
		}
	}
}

func TestAWaveIsForTheEncountersThatHaveWaves(t *testing.T) {
	const den = "  den: {players: hero, waves: [slug, rat]}\n"
	s := writtenGame(t, strings.Replace(lairGame, "measures:", den+"measures:", 1))
	o := MatchOptions{From: []string{"wasp"}, Wave: 2, MaxSize: 2, Goals: []sim.Bound{goal("win", 0.5, 1)}}
	r, err := MatchEach(t.Context(), s, []string{"lair", "den"}, o)
	if err != nil || !strings.HasSuffix(r.Encounters[0].Matches[0].Monsters, "wasp") ||
		!strings.HasPrefix(r.Encounters[1].Matches[0].Roster, "slug; then") {
		t.Errorf("%+v, %v", r, err)
	}
	if _, err = MatchEach(t.Context(), s, []string{"lair", "pit"}, o); err == nil {
		t.Error("a second wave is taken where no encounter has one")
	}
}

func TestMatchPlaysAtTheScenariosSkill(t *testing.T) {
	// The tactics never smash, which is twice as good. One brute falls to a smash, or to two pokes.
	s := writtenGame(t, `
stats: {hp: 2}
actions: {poke: {hit: 80%, damage: 1, miss: hp = 0}, smash: {like: poke, damage: 2}}
units: {hero: {actions: [poke, smash]}, brute: {}}
encounters: {e: {players: hero, monsters: brute}}`)
	for _, s.Skill = range []sim.Skill{sim.SkillTactics, sim.SkillSearch, sim.SkillBest} {
		r := mustMatch(t, s, MatchOptions{Goals: []sim.Bound{goal("win", 0.36, 0.56)}, MaxSize: 5})
		best := r.Matches[0]
		if !r.Reached || best.Partial || best.Monsters == "2 brute" != (s.Skill == sim.SkillTactics) {
			t.Errorf("at %s: %s, with %s", s.Skill, r.Why, best.Monsters)
		}
		if s.Skill != sim.SkillBest {
			holds(t, s, r, 1000)
		}
	}
}

func TestBadGoalsAreRefused(t *testing.T) {
	for want, o := range map[string]MatchOptions{
		"two goals on win":       {Target: Target{Share: 0.5}, Goals: []sim.Bound{goal("win", 0, 1)}},
		"two goals on rounds":    {Goals: []sim.Bound{goal("rounds", 1, 2), goal("Rounds", 2, 3)}},
		`did you mean "wounds"`:  {Goals: []sim.Bound{goal("wonds", 1, 2)}},
		"the lower first":        {Goals: []sim.Bound{goal("rounds", 5, 3)}},
		"two different ends":     {Goals: []sim.Bound{goal("win", 1, 1)}},
		"is a share":             {Goals: []sim.Bound{goal("bloodied", 20, 60)}},
		"can have only 3":        {From: []string{"vermin"}, Unique: true, MinSize: 4},
		"no unit is in the set":  {From: []string{"all where rating > 9"}},
		"name some to choose":    {Parties: 2},
		"must be from 1 to 50":   {Parties: 51},
		"no unit to choose from": {Keep: "rat", Unique: true},
	} {
		_, err := Match(t.Context(), writtenGame(t, lairGame), o)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %s", o, err, want)
		}
	}
}

func TestMatrixOfOptions(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1, aim: 0%}
actions: {shoot: {hit: aim, damage: 1}}
traits: {gun: {pistol: {aim: +50%}, rifle: {aim: +80%}, cannon: {requires: self is giant}}}
units: {shooter: {gun: pistol, actions: [shoot]}, giant: {}}
encounters: {e: {players: giant, monsters: giant}}`)
	r, err := Matrix(t.Context(), s, MatrixOptions{Options{Exact: true}, []string{"Shooter.Gun"}})
	if err != nil || r.Options != "shooter.gun" || fmt.Sprint(r.Units, r.RuledOut) != "[pistol rifle] [cannon]" {
		t.Fatalf("%+v, %v", r, err)
	}
	for i, own := range []float64{0.5, 0.8} {
		for j, other := range []float64{0.5, 0.8} {
			if want := own / (1 - (1-own)*(1-other)); math.Abs(r.Win[i][j].Value-want) > 1e-9 {
				t.Errorf("%s against %s wins %v, want %v", r.Units[i], r.Units[j], r.Win[i][j].Value, want)
			}
		}
	}
}
