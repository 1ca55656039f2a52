package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/option"
)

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
	return MatchOptions{Target: Target{Share: win, Tolerance: 0.05}}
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
func holds(t testing.TB, s sim.Scenario, r *MatchResult, fights int64) {
	t.Helper()
	for _, p := range r.Matches {
		if off := offTarget(t, asFlags(s, p), r.Target, fights); !p.Reached || off > 4 {
			t.Errorf("%s %v is %.1f errors outside %+v; reached is %v", p.Monsters, p.Set, off, r.Target, p.Reached)
		}
	}
}

// offTarget is by how many standard errors an independent run lies outside the tolerance.
func offTarget(t testing.TB, s sim.Scenario, target Target, fights int64) float64 {
	t.Helper()
	tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Seed: 987, Fights: fights}})
	if err != nil {
		t.Fatal(err)
	}
	wins := tallies[0].Outcomes[sim.Win]
	if target.Decided {
		fights = wins + tallies[0].Outcomes[sim.Loss]
	}
	return (math.Abs(float64(wins)/float64(fights)-target.Share) - target.Tolerance) / stats.StandardError(wins, fights)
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
		units += fmt.Sprintf("  beast_%d: {hp: %d, ac: %d, bonus: %d, weapon_dice: %dd%d, plus: %d, speed: %d, "+
			"actions: [%s]}\n",
			i, level*(4+random.IntN(10)), 10+random.IntN(8), 2+random.IntN(6), 1+level/4, 4+2*random.IntN(4),
			random.IntN(5), random.IntN(5), []string{"attack", "attack", "sting"}[random.IntN(3)])
	}
	return writtenGame(t, strings.Replace(string(rules), "\nunits:\n", "\nunits:\n"+units, 1)), pool
}

func TestMatchKeepsAndBounds(t *testing.T) {
	s, pool := benchParty(t, 20)
	o := rough(0.6)
	o.From, o.Keep, o.MinSize, o.MaxSize = pool[1:], "2 orc", 4, 6
	r := mustMatch(t, s, o)
	holds(t, s, r, 2000)
	if len(r.Matches) < 3 || len(r.Matches) > 5 { // confirming may drop some
		t.Errorf("%d matches", len(r.Matches))
	}
	for i, p := range r.Matches {
		outline, err := p.Scenario.Outline()
		if err != nil {
			t.Fatal(err)
		}
		size, _ := edit.SideOf(outline.Waves[0]).Count()
		if size < 4 || size > 6 || !strings.HasPrefix(p.Monsters, "2 orc, ") {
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

func TestOnlyChangedValuesAreSet(t *testing.T) {
	for _, s := range []sim.Scenario{shippedGame(t, "marco-and-luis"), writtenGame(t, skirmishGame)} {
		o := rough(0.5)
		if outline, _ := s.Outline(); outline.Encounter == "duel" {
			s.Monsters, o.Adjust = "rat, slime", []string{"power"}
		}
		r := mustMatch(t, s, o)
		holds(t, s, r, 2000)
		best := r.Matches[0]
		for _, unit := range []string{"goomba", "spiny", "boo", "rat", "slime"} {
			for _, stat := range []string{"hp", "power"} {
				was, _ := edit.Base(s, unit, stat)
				is, _ := edit.Base(best.Scenario, unit, stat)
				shown := slices.Contains(best.Changes, StatChange{unit, stat, string(was), string(is)})
				if _, set := best.Set["units."+unit+"."+stat]; was == is && set || shown != (was != is) {
					t.Errorf("%s.%s goes from %s to %s, by %v, shown as %v", unit, stat, was, is, best.Set,
						best.Changes)
				}
			}
		}
		if best.Outcomes.Timeout.Value > 0.1 {
			t.Errorf("%v makes the fights stall", best.Set)
		}
	}
}

const wavesGame = `
stats: {hp: 10}
actions: {hit: {hit: 60%, damage: d6}}
units: {hero: {hp: 85, actions: [hit]}, orc: {actions: [hit]}, rat: {hp: 3, actions: [hit]}}
encounters: {day: {players: hero, waves: [2 orc, 2 orc, 2 orc]}}`

func TestChoosingAWaveKeepsTheOthers(t *testing.T) {
	s, o := writtenGame(t, wavesGame), rough(0.5)
	o.From = []string{"orc", "rat"}
	for _, o.Wave = range []int{0, 4} {
		_, err := Match(t.Context(), s, o)
		if advice, ok := errors.AsType[*option.Error](err); !ok || advice.Options[0] != option.Wave {
			t.Errorf("wave %d: %v", o.Wave, err)
		}
	}
	o.Wave = 2
	r := mustMatch(t, s, o)
	holds(t, s, r, 4000)
	if waves := strings.Split(r.Matches[0].Roster, "; then "); len(waves) != 3 || waves[0] != "2 orc" ||
		waves[2] != "2 orc" {
		t.Errorf("the waves are %q", waves)
	}
	o.From, o.Adjust = nil, []string{"hp"}
	r = mustMatch(t, s, o)
	holds(t, s, r, 4000)
	middle := regexp.MustCompile(`^\[\[2 orc], \[{.*hp.*}], \[2 orc]]$`)
	if !middle.MatchString(r.Matches[0].Set["encounters.day.waves"]) {
		t.Errorf("the change is %v", r.Matches[0].Set)
	}
}

func TestAllLeavesOutTemplatesAndPlayers(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1}
actions: {lunge: {hit: 80%, damage: 1, miss: hp = 0}}
units:
  fighter: {hp: 1, actions: [lunge]}
  hero: {like: fighter}
  base: {}
  "Angel, Deva": {like: base, hp: 1}
encounters: {e: {players: hero, monsters: {unit: "Angel, Deva"}}}`)
	for _, from := range [][]string{{"all"}, {"Angel", "Deva"}} {
		o := rough(0.512) // 0.8 cubed
		o.From, o.MaxSize = from, 5
		r := mustMatch(t, s, o)
		holds(t, s, r, 2000)
		if r.Matches[0].Roster != "3 Angel, Deva" || r.Tried > 5 ||
			slices.Contains(r.Templates, "base") != (len(from) == 1) {
			t.Errorf("from %q: %s, of %d, without %q", from, r.Matches[0].Roster, r.Tried, r.Templates)
		}
	}
}

func TestAPartyThatOnlyWorksTogetherIsFound(t *testing.T) {
	rules := `
stats: {hp: 3, atk: 1}
actions:
  cut: {hit: 80%, damage: d4}
  bite: {hit: 60%, damage: atk}
  rite:
    hit: 60%
    when: count(allies where target is totem) > 0 and count(allies where target is acolyte) > 0
    damage: 30
encounters: {e: {players: hero, monsters: totem}}
units:
  hero: {hp: 30, actions: [cut]}
  shaman: {actions: [rite]}
  totem: {}
  acolyte: {}
`
	for i := range 8 {
		rules += fmt.Sprintf("  beast%d: {hp: %d, atk: %d, actions: [bite]}\n", i, 2+i%3, 1+i%2)
	}
	r := mustMatch(t, writtenGame(t, rules), MatchOptions{
		Target: Target{Share: 0.27}, From: []string{"all"}, MaxSize: 4,
	})
	if !r.Reached || r.Matches[0].Monsters != "2 shaman, totem, acolyte" {
		t.Errorf("reached is %v (%s) with %s", r.Reached, r.Why, r.Matches[0].Monsters)
	}
}

func TestMatchEvensOutTheNumbers(t *testing.T) {
	for monsters, want := range map[string]string{"rat": "3 rat", "7 knight": "3 knight"} {
		s := writtenGame(t, skirmishGame)
		s.Players, s.Monsters = "3 knight", monsters
		r := mustMatch(t, s, rough(0.7))
		holds(t, s, r, 4000)
		if r.Matches[0].Roster != want || !slices.Equal(r.Adjusted, []string{"power", "pace"}) {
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

func TestAHairInsideTheToleranceIsSettledBySolving(t *testing.T) {
	o := rough(0.6495)
	o.MaxSize = 1
	if r := mustMatch(t, writtenGame(t, coinGame), o); !r.Reached || !r.Matches[0].Exact {
		t.Errorf("%+v", r)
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
			bench(fmt.Sprint("pool-of-", size, "-to-", percent), s, MatchOptions{
				Target: Target{Share: percent / 100}, From: pool,
			})
		}
	}
	s, pool := benchParty(b, 298)
	for name, rounds := range map[string]sim.Bound{
		"two-goals": goal("rounds", 7, 8), "conflict": goal("rounds", 2, 3),
	} {
		bench("pool-of-300-"+name, s, MatchOptions{Goals: []sim.Bound{goal("win", 0.85, 0.95), rounds}, From: pool})
	}
	boss, err := sim.Load("../sim/testdata/bench/boss.yaml")
	if err != nil {
		b.Fatal(err)
	}
	bench("boss", sim.Scenario{Game: boss}, MatchOptions{Target: Target{Share: 0.6}, From: []string{"imp", "boss"}})
	bench("scombat-1-to-3", shippedGame(b, "scombat"), MatchOptions{Target: Target{Share: 0.25, Decided: true}})
}
