package tune

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddsmith/oddsmith/analysis/internal/claims"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// coins is a game in which each cell's win rate is a known function of the knobs, and a fight is the toss of a coin.
type coins struct {
	Problem
	win  func(cell int, values []float64) float64 // NaN if the rules fail
	cost float64                                  // of a fight, in seconds

	seconds       float64
	calls, stopAt int
}

var errStopped = errors.New("stopped")

func (g *coins) values(changes []Change) (values []float64) {
	for _, k := range g.Knobs {
		values = append(values, k.Now)
	}
	for _, c := range changes {
		values[c.Knob] = c.Value
	}
	return values
}

func (g *coins) Fight(trials []*Trial, n int64) error {
	g.calls++
	if g.calls == g.stopAt {
		return errStopped
	}
	for _, t := range trials {
		p, more := g.win(t.Cell, g.values(t.Changes)), n-t.Fights
		t.Failed = math.IsNaN(p)
		if t.Failed || more <= 0 {
			continue
		}
		stream := fnv.New64()
		fmt.Fprint(stream, p, t.Fights)
		wins := p * float64(more)
		if p > 0 && p < 1 {
			wins = distuv.Binomial{N: float64(more), P: p, Src: rand.NewPCG(g.Seed, stream.Sum64())}.Rand()
		}
		if t.Figures != nil {
			wins += t.Figures[Win].Value * float64(t.Fights)
		}
		t.Figures = []stats.Estimate{stats.Rate(int64(math.Round(wins)), n), stats.Exactly(p - 0.5), {}}
		t.Lead = math.Log((p+1e-12)/(1-p+1e-12)) / 2
		t.Fights, t.Seconds, g.seconds = n, g.cost*float64(n), g.seconds+g.cost*float64(more)
	}
	return nil
}

func (g *coins) Solve([]*Trial, float64) error { return nil }

func (g *coins) meets(values []float64, goals ...int) bool {
	for _, goal := range goals {
		for _, c := range g.Goals[goal] {
			if win := g.win(c.Cells[0], values); math.IsNaN(win) || stats.Beyond(win, c.Band) != 0 {
				return false
			}
		}
	}
	return true
}

// Check knows the truth, if its seconds buy enough fights to.
func (g *coins) Check(changes []Change, _ int, seconds float64) (stats.Verdict, error) {
	if seconds/g.cost < 1000 {
		g.seconds += seconds
		return stats.Undecided, nil
	}
	for goal := range g.Goals {
		if !g.meets(g.values(changes), goal) {
			return stats.Fail, nil
		}
	}
	return stats.Pass, nil
}

func wins(cell int, low, high float64) []Claim {
	claim := claims.Claim{Cells: []int{cell}, Band: stats.Span{Low: low, High: high}}
	return []Claim{{Claim: claim, Share: true, Most: 1, Guide: Lean, Sign: 1}}
}

func whole(low, high, now float64) Knob {
	return Knob{Low: low, High: high, Step: 1, Now: now, Known: true}
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func find(t *testing.T, g *coins) Result {
	t.Helper()
	g.Cells, g.cost = max(g.Cells, 1), max(g.cost, 1e-6)
	if g.Reads == nil {
		var all []int
		for knob := range g.Knobs {
			all = append(all, knob)
		}
		g.Reads = slices.Repeat([][]int{all}, g.Cells+len(g.Unbounded))
	}
	r, err := Find(g, g.Problem)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestStopsOfAKnob(t *testing.T) {
	for _, c := range []struct {
		knob   Knob
		home   int
		values []float64 // but for home's
	}{
		{whole(1, 3, 2), 1, []float64{1, 3}},
		{whole(1, 3, 2.5), 2, []float64{1, 2, 3}},
		{whole(1, 3, 9), 3, []float64{1, 2, 3}},
		{whole(1, 3, -9), 0, []float64{1, 2, 3}},
		{Knob{Low: 1, High: 3, Step: 1, Now: 2, Known: true, Uneven: true}, 1, []float64{1, 2, 3}},
		{Knob{Low: 0, High: 1.2, Step: 0.5}, 0, []float64{0, 0.5, 1}},
	} {
		k := newKnob(c.knob)
		var values []float64
		for stop := range k.stops {
			if stop != k.home {
				values = append(values, k.value(stop))
			}
		}
		if k.home != c.home || !slices.Equal(values, c.values) {
			t.Errorf("%+v: home is %d, and the others %v", c.knob, k.home, values)
		}
	}
}

func TestEveryVerdictHoldsAgainstBruteForce(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		var effects [2][3]float64
		for cell := range effects {
			effects[cell] = [3]float64{random.NormFloat64(), random.NormFloat64() / 2, random.NormFloat64() / 2}
		}
		g := &coins{win: func(cell int, v []float64) float64 {
			return logistic(effects[cell][0] + effects[cell][1]*v[0] + effects[cell][2]*v[1])
		}}
		g.Problem = Problem{Knobs: []Knob{whole(-3, 3, 0), whole(-3, 3, 0)}, Cells: 2, Seed: seed}
		for cell := range 2 {
			low := 0.75 * random.Float64()
			g.Goals = append(g.Goals, wins(cell, low, low+0.25))
		}
		if g.meets([]float64{0, 0}, 0, 1) {
			continue
		}
		r := find(t, g)
		for x := range 49 {
			v := []float64{float64(x/7 - 3), float64(x%7 - 3)}
			clear := !slices.ContainsFunc([]int{0, 1}, func(cell int) bool {
				return math.Abs(g.win(cell, v)-g.Goals[cell][0].Band.Low-0.125) > 0.115
			})
			if len(r.Conflict) > 0 && g.meets(v, r.Conflict...) ||
				clear && (!r.Reached || len(r.Changes) == 2 && v[0]*v[1] == 0) {
				t.Errorf("seed %d: %+v, though %v meets the goals", seed, r, v)
			}
		}
		counts[fmt.Sprint(r.Reached, len(r.Conflict))]++
	}
	if counts["true 0"] < 10 || counts["false 1"]+counts["false 2"] < 5 {
		t.Errorf("too few of some verdict to tell anything: %v", counts)
	}
}

func TestAnyOneValueOfAWideRangeIsFound(t *testing.T) {
	for _, c := range [][2]float64{{3000, 1575}, {1e8, 31_415_926}} {
		g := &coins{win: func(_ int, v []float64) float64 { return min(max(0.5-(v[0]-c[1])/10, 0), 1) }}
		g.Knobs, g.Goals = []Knob{whole(1, c[0], 100), whole(0, 50, 3)}, [][]Claim{wins(0, 0.45, 0.55)}
		if r := find(t, g); !r.Reached || !slices.Equal(r.Changes, []Change{{0, c[1]}}) {
			t.Errorf("of %v: %+v", c[0], r)
		}
	}
}

func TestARoundNumberIsWorthAFewSteps(t *testing.T) {
	g := &coins{win: func(_ int, v []float64) float64 { return v[0] / 100_000 }}
	g.Knobs, g.Goals = []Knob{whole(0, 100_000, 10_000)}, [][]Claim{wins(0, 0.583, 0.7)}
	if r := find(t, g); !slices.Equal(r.Changes, []Change{{0, 60_000}}) {
		t.Errorf("%+v", r)
	}
}

func TestAnExtremeRateIsTheLastResort(t *testing.T) {
	// The first knob mends the goal alone, and wrecks a cell that has none. The other two do it together.
	win := func(cell int, v []float64) float64 {
		return []float64{0.2 + 0.1*v[0] + 0.05*v[1] + 0.05*v[2], 0.5 + 0.45*min(v[0], 1)}[cell]
	}
	for most, changes := range map[float64]int{3: 2, 1: 1} {
		g := &coins{win: win}
		g.Knobs, g.Goals = []Knob{whole(0, 3, 0), whole(0, most, 0), whole(0, most, 0)}, [][]Claim{wins(0, 0.48, 0.6)}
		g.Unbounded = []Rate{{[]int{1}, 0.5}}
		if r := find(t, g); !r.Reached || len(r.Changes) != changes || r.Extreme != (changes == 1) {
			t.Errorf("with the others up to %v: %+v", most, r)
		}
	}
}

func TestKnobsThatDoNothingAreToldFromRangesThatFallShort(t *testing.T) {
	for effect, unmoved := range map[float64]bool{0: true, 0.01: false} {
		// The game as it is never wins: unlike fights, tosses differ with the calls that they are split into.
		g := &coins{win: func(_ int, v []float64) float64 { return effect * v[0] }}
		g.Knobs, g.Goals = []Knob{whole(0, 9, 0)}, [][]Claim{wins(0, 0.5, 0.6)}
		if r := find(t, g); r.Unmoved != unmoved || len(r.Conflict) != 1 || r.Tried != 10 {
			t.Errorf("where a step is worth %v: %+v", effect, r)
		}
	}
}

func TestSlowFightsGetTheBestAttemptWithinTheBudget(t *testing.T) {
	for _, cost := range []float64{0.02, 0.3} {
		g := &coins{cost: cost, win: func(_ int, v []float64) float64 { return logistic((100-v[0])/20 + v[1]/2 - 1) }}
		g.Knobs, g.Goals = []Knob{whole(45, 135, 108), whole(1, 6, 2)}, [][]Claim{wins(0, 0.75, 0.85)}
		r := find(t, g)
		off := math.Abs(g.win(0, g.values(r.Changes)) - 0.8)
		near := off < 0.2 || cost > 0.1 // four fights a setting tell too little to ask for that
		if g.seconds > 36 || r.Reached || r.Conflict != nil || !near {
			t.Errorf("at %v s a fight: %.0f s, %.2f off, %+v", cost, g.seconds, off, r)
		}
	}
}

func TestAStoppedSearchClaimsNothing(t *testing.T) {
	for stopAt := 1; stopAt < 8; stopAt++ {
		g := &coins{cost: 1e-6, stopAt: stopAt, win: func(_ int, v []float64) float64 { return v[0] / 100 }}
		g.Problem = Problem{Knobs: []Knob{whole(0, 100, 10)}, Goals: [][]Claim{wins(0, 0.71, 0.74)}, Cells: 1}
		g.Reads = [][]int{{0}}
		if r, err := Find(g, g.Problem); !errors.Is(err, errStopped) || r.Reached || r.Conflict != nil {
			t.Errorf("at call %d: %+v, %v", stopAt, r, err)
		}
	}
}
