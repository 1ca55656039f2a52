package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// clashGame is a game in which the players' unit wins with the chance that a table gives.
func clashGame(t testing.TB, names []string, chance func(i, j int) float64) sim.Scenario {
	t.Helper()
	var rules strings.Builder
	rules.WriteString("stats: {hp: 1, id: 0}\nactions:\n  clash:\n    hit: odds[id, target.id]\n    damage: 1\n" +
		"    miss: hp = 0\ntables:\n  odds:\n")
	for i := range names {
		var row []string
		for j := range names {
			row = append(row, fmt.Sprint(chance(i, j)))
		}
		fmt.Fprintf(&rules, "    - [%s]\n", strings.Join(row, ", "))
	}
	rules.WriteString("units:\n")
	for i, name := range names {
		fmt.Fprintf(&rules, "  %s: {id: %d, actions: [clash]}\n", name, i+1)
	}
	return writtenGame(t, rules.String())
}

func tabled(t testing.TB, names string, chances ...[]float64) sim.Scenario {
	t.Helper()
	return clashGame(t, strings.Fields(names), func(i, j int) float64 { return chances[i][j] })
}

func mustMatrix(t testing.TB, s sim.Scenario, o Options, units ...string) *MatrixResult {
	t.Helper()
	r, err := Matrix(t.Context(), s, MatrixOptions{o, units})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRockPaperScissors(t *testing.T) {
	// The pebble is a weaker rock, and the players' seat is worth 5 points to everyone.
	s := tabled(t, "rock paper scissors pebble",
		[]float64{.55, .25, .85, .65}, []float64{.85, .55, .25, .85}, []float64{.25, .85, .55, .35},
		[]float64{.45, .25, .75, .55})
	for _, o := range []Options{{}, {Fights: 20_000}} {
		r := mustMatrix(t, s, o)
		for unit, want := range map[string]float64{"rock": 1. / 3, "paper": 1. / 3, "scissors": 1. / 3, "pebble": 0} {
			if math.Abs(r.Nash[unit]-want) > r.NashRisk-0.5+1e-6 {
				t.Errorf("%d fights: the mix is %v, with a risk of %v", o.Fights, r.Nash, r.NashRisk)
			}
		}
		if math.Abs(r.FirstMove.Value-0.05) > 2*r.FirstMove.Margin()+1e-12 || r.Exact != (o.Fights == 0) ||
			r.NashRisk > 0.52 {
			t.Errorf("%d fights: the first move is worth %v, exact is %v and the risk %v", o.Fights, r.FirstMove,
				r.Exact, r.NashRisk)
		}
		pebble := r.Standings[slices.IndexFunc(r.Standings, func(s Standing) bool { return s.Unit == "pebble" })]
		if !slices.Equal(r.Dominated, []string{"pebble"}) || pebble.DominatedBy != "rock" || pebble.Beats != 1 ||
			pebble.LosesTo != 2 {
			t.Errorf("%d fights: %v are dominated, and the pebble is %+v", o.Fights, r.Dominated, pebble)
		}
		if want := [][]string{{"rock", "scissors", "paper"},
			{"paper", "pebble", "scissors"}}; !reflect.DeepEqual(r.Cycles, want) || r.Triangles != 2 {
			t.Errorf("%d fights: the cycles are %v", o.Fights, r.Cycles)
		}
	}
}

// In a cycle of three, each unit's share is in proportion to the edge between the other two.
func TestUnevenCycleAndTwins(t *testing.T) {
	r := mustMatrix(t, tabled(t, "a b c twin",
		[]float64{.5, .6, .2, .2}, []float64{.4, .5, .7, .7}, []float64{.8, .3, .5, .5}, []float64{.8, .3, .5, .5}),
		Options{})
	for unit, want := range map[string]float64{"a": 2. / 6, "b": 3. / 6, "c": 1. / 12, "twin": 1. / 12} {
		if math.Abs(r.Nash[unit]-want) > 1e-6 || len(r.Dominated) > 0 {
			t.Errorf("the mix is %v, and %v are dominated", r.Nash, r.Dominated)
		}
	}
}

func TestACycleOfFour(t *testing.T) {
	s := clashGame(t, []string{"a", "b", "c", "d"}, func(i, j int) float64 {
		return []float64{.5, 1, .5, 0}[(j-i+4)%4]
	})
	if r := mustMatrix(t, s, Options{}); !reflect.DeepEqual(r.Cycles, [][]string{{"a", "b", "c", "d"}}) ||
		r.Triangles != 0 {
		t.Errorf("the cycles are %v", r.Cycles)
	}
}

// The units are all but even, and few fights make many of them look better than others.
func TestNoiseMakesNoCountersAndNoDominance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := clashGame(t, strings.Fields("a b c d e f g h"), func(int, int) float64 {
		return 0.49 + float64(random.IntN(21))/1000
	})
	for seed := range uint64(20) {
		r := mustMatrix(t, s, Options{Seed: seed, Fights: 100})
		if len(r.Cycles)+len(r.Dominated) > 0 || r.Standings[0].Beats > 0 {
			t.Errorf("seed %d finds the cycles %v, and %v dominated", seed, r.Cycles, r.Dominated)
		}
	}
}
