package analysis

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

var fullTargets = flag.Bool("full-targets", false, "match the random targets to 2 points, in larger pools, and against longer runs")

func mustMatch(t testing.TB, s sim.Scenario, o MatchOptions) *MatchResult {
	t.Helper()
	r, err := Match(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// rough is a quick search for a win rate.
func rough(win float64) MatchOptions {
	return MatchOptions{Options: Options{}.share(0.002), Target: Target{Share: win, Tolerance: 0.05}}
}

// asFlags rebuilds a party from what its JSON says.
func asFlags(s sim.Scenario, p Party) sim.Scenario {
	s.Monsters = p.Monsters
	for path, value := range p.Set {
		s.Set = append(slices.Clip(s.Set), sim.Setting{Path: path, Value: value})
	}
	return s
}

// holds fights each match again, on other seeds, and allows that run four standard errors.
func holds(t *testing.T, s sim.Scenario, r *MatchResult, fights int64) {
	t.Helper()
	for _, p := range r.Matches {
		again := trialsOf(asFlags(s, p))
		mustMeasure(t, Options{Seed: 987, Fights: fights}, budget{}, again...)
		if gap, sigma, _ := r.Target.gap(again[0]); !p.Reached || math.Abs(gap) > r.Target.Tolerance+4*sigma {
			t.Errorf("%s %v is %.3f from %+v; reached is %v", p.Monsters, p.Set, gap, r.Target, p.Reached)
		}
	}
}

// benchParty is the benchmark's party with more monsters to choose from.
func benchParty(t testing.TB, more int) (sim.Scenario, []string) {
	t.Helper()
	rules, err := os.ReadFile("../sim/testdata/bench/party.yaml")
	if err != nil {
		t.Fatal(err)
	}
	pool, units := []string{"orc", "spider"}, ""
	random := rand.New(rand.NewPCG(5, 5))
	for i := range more {
		level := 1 + random.IntN(10)
		pool = append(pool, fmt.Sprint("beast_", i))
		units += fmt.Sprintf("  beast_%d: {hp: %d, ac: %d, bonus: %d, weapon_dice: %dd%d, plus: %d, speed: %d, actions: [%s]}\n",
			i, level*(4+random.IntN(10)), 10+random.IntN(8), 2+random.IntN(6), 1+level/4, 4+2*random.IntN(4),
			random.IntN(5), random.IntN(5), []string{"attack", "attack", "sting"}[random.IntN(3)])
	}
	return writtenGame(t, strings.Replace(string(rules), "\nunits:\n", "\nunits:\n"+units, 1)), pool
}

// everyParty lists the parties of up to so many of the units.
func everyParty(units []string, size int) []string {
	if len(units) == 0 {
		return []string{""}
	}
	parties := everyParty(units[1:], size)
	for count := 1; count <= size; count++ {
		for _, rest := range everyParty(units[1:], size-count) {
			parties = append(parties, strings.TrimSuffix(fmt.Sprintf("%d %s, %s", count, units[0], rest), ", "))
		}
	}
	return parties
}

func TestRandomTargetsAgainstBruteForce(t *testing.T) {
	tolerance, fights, size, portion := 0.05, int64(1500), 4, 0.001
	third, pool := writtenGame(t, skirmishGame), []string{"rat", "wolf", "slime"}
	if *fullTargets {
		tolerance, fights, size, portion = 0.02, 30_000, 6, 1
		third, pool = benchParty(t, 2)
	}
	duel := shippedGame(t, "attack-the-monsters")
	var duels []sim.Scenario
	for hp := 1; hp <= 80; hp++ {
		duels = append(duels, asFlags(duel, Party{Set: map[string]string{"monster.hp": fmt.Sprint(hp)}}))
	}
	random := rand.New(rand.NewPCG(50, 3))
	for _, game := range []struct {
		scenario sim.Scenario
		options  MatchOptions
		all      []sim.Scenario
	}{
		{third, MatchOptions{From: pool, MaxSize: size}, nil},
		{shippedGame(t, "marco-and-luis"), MatchOptions{From: []string{"goomba", "spiny", "boo"}, MaxSize: size}, nil},
		{duel, MatchOptions{Adjust: []string{"hp"}}, duels},
	} {
		for _, monsters := range everyParty(game.options.From, game.options.MaxSize)[1:] {
			game.all = append(game.all, asFlags(game.scenario, Party{Monsters: monsters}))
		}
		brute := trialsOf(game.all...)
		mustMeasure(t, Options{Seed: 123, Fights: fights}, budget{}, brute...)
		reached := 0
		for seed := range uint64(17) {
			o := game.options
			o.Options = Options{Seed: seed}.share(portion)
			o.Target = Target{0.05 + 0.9*random.Float64(), seed%2 == 1, tolerance}
			r := mustMatch(t, game.scenario, o)
			if r.Reached {
				reached++
				holds(t, game.scenario, r, fights)
				continue
			}
			for _, b := range brute {
				if gap, sigma, _ := o.Target.gap(b); math.Abs(gap)+3*sigma < tolerance {
					t.Errorf("%+v was missed (%s), but %s %v is %.3f from it", o.Target, r.Why, b.scenario.Monsters, b.scenario.Set, gap)
				}
			}
		}
		if t.Logf("%d of 17 reached among %d parties", reached, len(brute)); reached < 5 {
			t.Error("too few targets were reached to tell anything")
		}
	}
}

func TestMatchKeepsAndBounds(t *testing.T) {
	s, pool := benchParty(t, 20)
	o := rough(0.6)
	o.From, o.Keep, o.MinSize, o.MaxSize = pool[1:], "2 orc", 4, 6
	r := mustMatch(t, s, o)
	if holds(t, s, r, 2000); len(r.Matches) < mostMatches-1 || len(r.Matches) > mostMatches { // confirming may drop one
		t.Errorf("%d matches", len(r.Matches))
	}
	for i, p := range r.Matches {
		outline, err := p.Scenario.Outline()
		if err != nil {
			t.Fatal(err)
		}
		if size, _ := headCount(outline.Waves[0]); size < 4 || size > 6 || !strings.HasPrefix(p.Monsters, "2 orc, ") {
			t.Errorf("a party is %s", p.Monsters)
		}
		if i > 0 && math.Abs(p.Share.Value-0.6) < math.Abs(r.Matches[i-1].Share.Value-0.6) {
			t.Errorf("match %d is nearer than the one before", i)
		}
	}
}

func TestMatchIsTheSameOnAnyWorkers(t *testing.T) {
	s, o := writtenGame(t, skirmishGame), rough(0.3)
	o.From, o.Adjust, o.MaxSize = []string{"rat", "wolf"}, []string{"hp", "power"}, 3
	r := mustMatch(t, s, o)
	o.Workers = 1
	if again := mustMatch(t, s, o); !reflect.DeepEqual(r, again) {
		t.Errorf("%+v, then %+v", r, again)
	}
}

const skirmishGame = `
params: {level: 2}
stats:
  hp: 10
  power: {value: 2, min: 1, max: 6}
  pace: {value: 10, min: 2, max: 40}
actions: {hit: {hit: 70%, damage: power + d6}}
units:
  knight: {hp: 40, actions: [hit]}
  squire: {like: knight, power: 1}
  rat: {hp: 2d4 + 2, actions: [hit]}
  wolf: {like: rat, hp: 8 * level}
  slime: {like: rat, hp: 5..15}
  "Señor Ogro": {like: rat, hp: 60}
fight: {order: {delay: pace / 10}}
encounters: {duel: {players: knight, monsters: rat}, cave: {players: knight, waves: [rat, [squire, rat]]}}
`

func TestAdjustedMatchesReproduceAndLeaveThePlayersAlone(t *testing.T) {
	for _, c := range []struct{ encounter, players, monsters, stats string }{
		{"duel", "", "knight", "hp"},
		{"duel", "squire", "knight", "hp"},
		{"duel", "", "2 rat", "hp"},
		{"duel", "", "5 rat", "hp,power,pace"},
		{"duel", "", "wolf, slime", "hp"},
		{"duel", "", "2 wolf | slime", "hp,power"},
		{"duel", "", "[{unit: rat, count: 2, hp: 9}, Señor Ogro]", "hp"},
		{"duel", "", "Señor Ogro", "pace,power"},
		{"cave", "squire", "", "hp"},
	} {
		s := writtenGame(t, skirmishGame)
		s.Encounter, s.Players, s.Monsters = c.encounter, c.players, c.monsters
		o := rough(0.7)
		o.Adjust = strings.Split(c.stats, ",")
		r := mustMatch(t, s, o)
		holds(t, s, r, 4000)
		var players [2]sim.Unit
		for i, s := range []sim.Scenario{s, asFlags(s, r.Matches[0])} {
			fight, err := s.Start(1, 0)
			if err != nil {
				t.Fatal(err)
			}
			players[i] = fight.Units()[0]
		}
		if !slices.Equal(players[0].Spawned, players[1].Spawned) {
			t.Errorf("%+v: %v changes the player", c, r.Matches[0].Set)
		}
	}
}

func TestFormulasAreMovedAsADesignerWould(t *testing.T) {
	s := writtenGame(t, skirmishGame)
	outline, err := s.Outline()
	if err != nil {
		t.Fatal(err)
	}
	m := newMatcher(t.Context(), s, outline, MatchOptions{})
	for _, c := range []struct {
		stat  int
		from  string
		steps int
		want  string
	}{
		{0, "12", -3, "9"}, {0, "2.5", 2, "2.7"}, {0, "5..15", 4, "9..19"}, {0, "5..15", -8, "1..7"}, {0, "5..15", -14, "1"},
		{0, "2d4 + 2", 3, "2d4 + 5"}, {0, "2d4 + 2", -2, "2d4"}, {0, "2d4 + 2", -5, "max(1, 2d4 - 3)"},
		{0, "8 * level", -4, "8 * level - 4"}, {0, "level..9", 1, "(level..9) + 1"}, {1, "1..6", 2, "3..6"},
	} {
		l := &lever{stat: outline.Stats[c.stat], from: c.from}
		rat := copies("rat", 1)
		rat.Text = edit.With(rat.Member, l.stat.Name, c.from)
		if !m.shape(l, rat) || l.text(c.steps) != c.want {
			t.Errorf("%s moved by %d is %s, want %s", c.from, c.steps, l.text(c.steps), c.want)
		}
	}
}

func TestMatchEvensOutTheNumbers(t *testing.T) {
	for monsters, want := range map[string]string{"rat": "3 rat", "7 knight": "3 knight"} {
		s := writtenGame(t, skirmishGame)
		s.Players, s.Monsters = "3 knight", monsters
		r := mustMatch(t, s, rough(0.7))
		if holds(t, s, r, 4000); r.Matches[0].Roster != want || !slices.Equal(r.Adjusted, []string{"power", "pace"}) {
			t.Errorf("%s becomes %s, by %v", monsters, r.Matches[0].Roster, r.Adjusted)
		}
	}
}

func TestACertainLossTakesNoMoreThanItNeeds(t *testing.T) {
	o := rough(0)
	o.Adjust = []string{"hp"}
	r := mustMatch(t, writtenGame(t, skirmishGame), o)
	if p := r.Matches[0]; !r.Reached || p.Outcomes.Win.Count == 0 {
		t.Errorf("reached is %v with %v, and %d wins", r.Reached, p.Set, p.Outcomes.Win.Count)
	}
}

// One brute gives 60%, and two give 0%.
func TestTargetsOutOfReach(t *testing.T) {
	for _, c := range []struct {
		win         float64
		least, most int
		why         Shortfall
		nearest     []string
	}{
		{0.4, 1, 5, StepsOver, []string{"brute", "2 brute"}},
		{0.9, 1, 5, TooStrong, []string{"brute"}},
		{0.2, 1, 1, TooWeak, []string{"brute"}},
	} {
		o := rough(c.win)
		o.MinSize, o.MaxSize = c.least, c.most
		r := mustMatch(t, writtenGame(t, coinGame), o)
		var nearest []string
		for _, p := range r.Matches {
			nearest = append(nearest, p.Monsters)
		}
		if r.Reached || r.Why != c.why || !slices.Equal(nearest, c.nearest) {
			t.Errorf("%v: reached is %v, for %q, with %q", c.win, r.Reached, r.Why, nearest)
		}
	}
}

func TestAHairOutsideTheToleranceIsNeverReached(t *testing.T) {
	s := writtenGame(t, coinGame)
	for seed := range uint64(6) {
		o := rough(0.6505)
		o.Seed, o.Fights, o.MaxSize = seed, 1, 1 // a count of fights keeps it from solving
		if r := mustMatch(t, s, o); r.Reached {
			t.Errorf("seed %d: %+v", seed, r.Matches[0].Share)
		}
	}
	o := rough(0.6495)
	if o.MaxSize = 1; !mustMatch(t, s, o).Reached {
		t.Error("a hair inside should be settled by solving")
	}
}

func TestInterruptedMatchClaimsNothing(t *testing.T) {
	s, pool := benchParty(t, 2)
	for calls := range 6 {
		options := Options{Runner: &countingRunner{stopAt: calls + 1}}
		r, err := Match(t.Context(), s, MatchOptions{Options: options, Target: Target{Share: 0.5}, From: pool})
		if !errors.Is(err, context.Canceled) || (r == nil) != (calls == 0) || r != nil && (r.Reached || !r.Partial) {
			t.Errorf("after %d calls: %+v, %v", calls, r, err)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	bench := func(name string, s sim.Scenario, o MatchOptions) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				o.Seed++
				r := mustMatch(b, s, o)
				if !r.Reached {
					b.Logf("seed %d: %s", o.Seed, r.Why)
					r.Matches = nil
				}
				b.ReportMetric(float64(len(r.Matches)), "matches")
				b.ReportMetric(float64(r.Tried), "parties")
			}
		})
	}
	for _, size := range []int{4, 300} {
		s, pool := benchParty(b, size-2)
		for _, percent := range []float64{35, 50, 65, 80} {
			bench(fmt.Sprint("pool-of-", size, "-to-", percent), s, MatchOptions{Target: Target{Share: percent / 100}, From: pool})
		}
	}
	bench("scombat-1-to-3", shippedGame(b, "scombat"), MatchOptions{Target: Target{Share: 0.25, Decided: true}})
}
