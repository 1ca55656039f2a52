package match

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// coins is a game in which each party has a known win rate, and a fight is the toss of a coin.
type coins struct {
	win         func(Party) float64 // NaN if the rules fail
	adjustments []Adjustment
	cost        float64 // of a fight, in seconds
	seed        uint64
	solvable    bool

	seconds float64
	calls   int
	stopAt  int
}

var errStopped = errors.New("stopped")

func (g *coins) Fight(trials []*Trial, n int64) error {
	g.calls++
	if g.calls == g.stopAt {
		return errStopped
	}
	for _, t := range trials {
		p, more := g.win(t.Party), n-t.Fights
		t.Failed = math.IsNaN(p)
		if t.Failed || t.Exact || more <= 0 {
			continue
		}
		stream := fnv.New64()
		fmt.Fprint(stream, p, t.Seeds, t.Fights) // parties that fight alike get the same tosses
		wins := p * float64(more)
		if p > 0 && p < 1 {
			wins = distuv.Binomial{N: float64(more), P: p, Src: rand.NewPCG(g.seed, stream.Sum64())}.Rand()
		}
		t.Fights, t.Wins, t.Losses = n, t.Wins+wins, t.Losses+float64(more)-wins
		t.PlayersLeft, t.MonstersLeft, t.LeadVariance = 0.45*p, 0.45*(1-p), 0.1
		t.Seconds, g.seconds = g.cost*float64(n), g.seconds+g.cost*float64(more)
	}
	return nil
}

func (g *coins) Solve(trials []*Trial, _ int64) error {
	for _, t := range trials {
		if g.solvable {
			t.Exact, t.Wins, t.Losses = true, g.win(t.Party), 1-g.win(t.Party)
		}
	}
	return nil
}

func (g *coins) Bounds(*Trial, int, float64) stats.Span { panic("it has no other figure") }

func none(Mix) bool { return false }

func (g *coins) Adjustments(Mix) []Adjustment { return slices.Clone(g.adjustments) }

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// byWeight is a pool whose monsters add up, and give even odds at a weight of 10.
func byWeight(weights ...float64) func(Party) float64 {
	return func(p Party) float64 {
		var sum float64
		for kind, weight := range weights {
			sum += weight * float64(p.Mix[kind])
		}
		return logistic(0.6 * (10 - sum))
	}
}

// bySteps is one party, each step of whose stats takes so much from the players' log odds.
func bySteps(start float64, effects ...float64) func(Party) float64 {
	return func(p Party) float64 {
		odds := start
		for i, steps := range p.Steps {
			odds -= effects[i] * float64(steps)
		}
		return logistic(odds)
	}
}

func find(t *testing.T, g *coins, o Options) Result {
	t.Helper()
	if g.cost == 0 {
		g.cost = 1e-6
	}
	if o.Pool == nil && o.Ladder == nil {
		o.Ladder, o.Adjust = []Mix{{0: 1}}, true
	}
	o.Seed = g.seed
	r, err := Find(g, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range r.Shown {
		if gap := g.win(trial.Party) - o.Target.Share; r.Reached && math.Abs(gap) > o.Target.Tolerance {
			t.Errorf("seed %d: %v is called reached, %.3f from %v", g.seed, trial.Party, gap, o.Target.Share)
		}
		if trial.Seeds == 0 {
			t.Errorf("seed %d: %v is shown by the search's own fights", g.seed, trial.Party)
		}
	}
	return r
}

func TestPoolsAreCountedAndListed(t *testing.T) {
	for pool, want := range map[Pool]int{
		{15, 1, 4, 0, false}: 3875, {2, 0, 3, 0, false}: 10, {3, 2, 2, 0, false}: 6, {1, 1, 40, 0, false}: 40,
		{6, 2, 3, 0, true}: 35, {4, 0, 40, 0, true}: 16, {40, 39, 40, 0, true}: 41,
	} {
		listed := map[string]bool{}
		for mix := range pool.mixes(none) {
			listed[fmt.Sprint(mix)] = true
		}
		if pool.Parties() != float64(want) || len(listed) != want {
			t.Errorf("%+v has %v parties and lists %d, want %d", pool, pool.Parties(), len(listed), want)
		}
	}
}

func TestEveryVerdictOnAPoolHoldsAgainstBruteForce(t *testing.T) {
	reached := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := &coins{seed: seed, win: byWeight(1+4*random.Float64(), 2+4*random.Float64(), 3+9*random.Float64())}
		pool := &Pool{Kinds: 3, Least: 1, Most: 1 + random.IntN(4)}
		target := Target{Share: 0.03 + 0.94*random.Float64(), Decided: seed%2 == 0, Tolerance: 0.02}
		r := find(t, g, Options{Target: target, Pool: pool})
		if r.Reached {
			reached++
			continue
		}
		nearest, weak, strong := 1.0, false, false
		for mix := range pool.mixes(none) {
			gap := g.win(Party{Mix: mix}) - target.Share
			nearest, weak, strong = min(nearest, math.Abs(gap)), weak || gap > 0, strong || gap < 0
		}
		want := map[[2]bool]Shortfall{{true, false}: TooWeak, {false, true}: TooStrong, {true, true}: StepsOver}
		switch {
		case r.Why == Borderline && math.Abs(nearest-target.Tolerance) < 0.005:
		case !r.Complete || nearest < target.Tolerance || r.Why != want[[2]bool{weak, strong}]:
			t.Errorf("seed %d: %+v, but the nearest is %.3f off; weak %v, strong %v", seed, r, nearest, weak, strong)
		}
	}
	if reached < 15 || reached > 50 {
		t.Errorf("%d of 60 were reached, which tells little of one of the two verdicts", reached)
	}
}

func TestMonstersThatOnlyWorkTogetherAreFound(t *testing.T) {
	for _, most := range []int{4, 12} {
		g := &coins{win: func(p Party) float64 {
			if p.Mix[3] > 0 && p.Mix[7] > 0 && p.Mix[11] > 0 {
				return []float64{0.6, 0.27, 0.1}[min(p.Mix[3], 3)-1]
			}
			return 1
		}}
		r := find(t, g, Options{
			Target: Target{Share: 0.27, Tolerance: 0.02}, Pool: &Pool{Kinds: 15, Least: 1, Most: most},
		})
		if !r.Reached {
			t.Errorf("of up to %d monsters: %+v", most, r)
		}
	}
}

func TestMatchesDifferFromEachOther(t *testing.T) {
	g := &coins{win: byWeight(0.5, 0.9, 1.3, 2, 2.4, 3.1, 4.7, 5)}
	r := find(t, g, Options{Target: Target{Share: 0.5, Tolerance: 0.02}, Pool: &Pool{Kinds: 8, Least: 1, Most: 40}})
	if len(r.Shown) < 3 || r.Complete {
		t.Fatalf("%+v", r)
	}
	for i, a := range r.Shown {
		for _, b := range r.Shown[:i] {
			if a.Mix.common(b.Mix) >= max(a.Mix.size(), b.Mix.size(), 2)-1 ||
				slices.Equal(a.Mix.kinds(), b.Mix.kinds()) {
				t.Errorf("%v is like %v", a.Mix, b.Mix)
			}
		}
	}
}

// Six monsters have a fine stat, a coarse one, one of which less is better, and one that does nothing.
func TestTheScaleReachesAnyOddsInFewFights(t *testing.T) {
	var fights []float64
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 2))
		g := &coins{seed: seed, cost: 1.5e-4}
		var effects []float64
		for stat, kind := range []struct {
			steps  int
			effect float64
		}{{98, 0.02}, {3, 0.6}, {19, -0.06}, {9, 0}} {
			for range 6 {
				down := random.IntN(kind.steps + 1)
				g.adjustments = append(g.adjustments, Adjustment{Stat: stat, Down: down, Up: kind.steps - down})
				effects = append(effects, kind.effect*(0.5+random.Float64()))
			}
		}
		g.win = bySteps(2*random.NormFloat64(), effects...)
		target := Target{Share: 1 / (1 + []float64{1, 2, 3, 5, 9}[seed%5]), Decided: true, Tolerance: 0.02}
		if find(t, g, Options{Target: target}).Reached {
			fights = append(fights, g.seconds/g.cost)
		}
	}
	slices.Sort(fights)
	t.Logf("%d reached; fights: median %.0f, ninth decile %.0f, most %.0f",
		len(fights), fights[len(fights)/2], fights[len(fights)*9/10], fights[len(fights)-1])
	if len(fights) < 97 || fights[len(fights)/2] > 50_000 {
		t.Error("too few were reached, or with too many fights")
	}
}

func TestTwoCoarseStatsAreCombined(t *testing.T) {
	// Only 3 steps of one and -2 of the other give log odds of 0.
	g := &coins{win: bySteps(1.1, 1.3, 1.4), adjustments: []Adjustment{{0, 4, 4, 0, false}, {1, 4, 4, 0, false}}}
	r := find(t, g, Options{Target: Target{Share: 0.5, Tolerance: 0.02}})
	if !r.Reached || !slices.Equal(r.Shown[0].Steps, []int{3, -2}) {
		t.Errorf("%+v: %+v", r, r.Shown[0])
	}
}

func TestASpareStatMovesOnlyIfTheOthersFallShort(t *testing.T) {
	for effect, moves := range map[float64]bool{0: true, 0.1: true, 1: false} {
		g := &coins{win: bySteps(2, effect, 0.05)}
		g.adjustments = []Adjustment{{Stat: 0, Up: 3}, {Stat: 1, Down: 9, Up: 1000, Size: 10, Spare: true}}
		r := find(t, g, Options{Target: Target{Share: 0.5, Tolerance: 0.02}})
		if !r.Reached || r.Shown[0].Steps[1] != 0 != moves {
			t.Errorf("where a step of the other is worth %v: %+v", effect, r.Shown[0])
		}
	}
}

func TestTheNearestOfManyMissesIsShown(t *testing.T) {
	for seed := range uint64(10) {
		g := &coins{
			seed: seed, win: bySteps(3, 0.06, 0.06, 0.06), adjustments: slices.Repeat([]Adjustment{{Up: 10}}, 3),
		}
		r := find(t, g, Options{Target: Target{Share: 0.3, Tolerance: 0.02}})
		if win := g.win(r.Shown[0].Party); r.Why != TooWeak || win > logistic(1.2)+0.035 {
			t.Errorf("seed %d: %s, with %v, which gives %.3f", seed, r.Why, r.Shown[0].Steps, win)
		}
	}
}

func TestTheLadderIsClimbedOnlyTowardsTheTarget(t *testing.T) {
	ladder := []Mix{{0: 2}, {0: 3}, {0: 4}, {0: 5}}
	for share, want := range map[float64]int{logistic(1.2): 4, 0.2: 5, 0.999: 2} {
		g := &coins{win: byWeight(2)}
		r := find(t, g, Options{Target: Target{Share: share, Tolerance: 0.01}, Ladder: ladder})
		if got := r.Shown[0].Mix[0]; got != want || want == 2 && r.Tried != 1 {
			t.Errorf("for %v: %d monsters of %d tried, want %d", share, got, r.Tried, want)
		}
	}
}

func TestAHairOutsideTheToleranceIsNeverReached(t *testing.T) {
	o := Options{Target: Target{Share: 0.6505, Tolerance: 0.05}, Ladder: []Mix{{0: 1}}}
	for seed := range uint64(200) {
		if r := find(t, &coins{seed: seed, win: func(Party) float64 { return 0.6 }}, o); r.Reached {
			t.Errorf("seed %d: %+v", seed, r.Shown[0])
		}
	}
	o.Target.Share = 0.6495
	if !find(t, &coins{solvable: true, win: func(Party) float64 { return 0.6 }}, o).Reached {
		t.Error("a hair inside should be settled by solving")
	}
}

func TestSlowFightsGetAWiderAnswerWithinTheBudget(t *testing.T) {
	weights := make([]float64, 300)
	for i := range weights {
		weights[i] = 0.1 + float64(i)/600
	}
	target := Target{Share: 0.8, Tolerance: 0.02}
	for _, cost := range []float64{0.005, 0.05, 0.3} {
		for name, o := range map[string]Options{
			"pool":  {Target: target, Pool: &Pool{Kinds: 300, Least: 1, Most: 80, Usual: 20}},
			"stats": {Target: target},
		} {
			g := &coins{cost: cost, win: byWeight(weights...), adjustments: []Adjustment{{Down: 99, Up: 99}}}
			if o.Pool == nil {
				g.win = bySteps(-1, 0.07)
			}
			r := find(t, g, o)
			off := math.Abs(g.win(r.Shown[0].Party) - 0.8)
			if g.seconds > 1.15*totalSeconds || !r.Reached && r.Why != Borderline || cost < 0.1 && off > 0.15 {
				t.Errorf("%s, at %v s a fight: %.0f s, %.2f off, %+v", name, cost, g.seconds, off, r)
			}
		}
	}
}

func TestPartiesThatFailArePassedOver(t *testing.T) {
	g := &coins{adjustments: []Adjustment{{Down: 100, Up: 100}}, win: func(p Party) float64 {
		if len(p.Steps) > 0 && p.Steps[0] > 90 {
			return math.NaN()
		}
		return bySteps(8.7, 0.1)(p)
	}}
	if r := find(t, g, Options{Target: Target{Share: 0.5, Tolerance: 0.02}}); !r.Reached {
		t.Errorf("%+v", r)
	}
}

func TestAStoppedSearchClaimsNothing(t *testing.T) {
	for stopAt := 1; stopAt < 8; stopAt++ {
		g := &coins{cost: 1e-6, win: byWeight(1, 2.3, 3.1), stopAt: stopAt}
		r, err := Find(g, Options{
			Target: Target{Share: 0.5, Tolerance: 0.02}, Pool: &Pool{Kinds: 3, Least: 1, Most: 40},
		})
		if !errors.Is(err, errStopped) || r.Reached || r.Why != "" || (len(r.Shown) == 0) != (stopAt == 1) {
			t.Errorf("at call %d: %+v, %v", stopAt, r, err)
		}
	}
}

func TestRateBoundsTakeNoMoreRiskThanTheyAreGiven(t *testing.T) {
	for _, n := range []int64{1, 7, 60, 2000} {
		for count := int64(0); count <= n; count += 1 + n/40 {
			bounds := rateBounds(count, n, risk)
			tail := func(p float64, k int64) float64 { return distuv.Binomial{N: float64(n), P: p}.CDF(float64(k)) }
			if count < n && tail(bounds.High, count) > risk*1.001 ||
				count > 0 && 1-tail(bounds.Low, count-1) > risk*1.001 {
				t.Errorf("%d of %d gives %v", count, n, bounds)
			}
		}
	}
	own, plain := rateBounds(1000, 2000, risk), stats.RateBounds(1000, 2000, risk)
	if own.High-0.5 > 0.87*(plain.High-0.5) {
		t.Errorf("%v is hardly narrower than %v", own, plain)
	}
}

func TestAllTestsTogetherTakeARiskOfOnePercent(t *testing.T) {
	var sum float64
	for candidate := range 100_000 {
		sum += riskOf(candidate)
	}
	if sum > 0.01 || riskOf(0) > risk {
		t.Errorf("they take %v, and the first %v", sum, riskOf(0))
	}
}

func TestPartiesDifferInKindAndNotByAMinion(t *testing.T) {
	const imp, rat, boss, dragon = 0, 1, 2, 3
	weight := func(kind int) float64 { return []float64{0.05, 0.05, 0.7, 0.7}[kind] }
	for _, c := range []struct {
		a, b  Mix
		alike bool
	}{
		{Mix{boss: 1, imp: 1}, Mix{boss: 1, rat: 1}, true},
		{Mix{boss: 1, imp: 4}, Mix{boss: 1, rat: 5}, true},
		{Mix{imp: 9}, Mix{imp: 20}, true},
		{Mix{boss: 1}, Mix{dragon: 1}, false},
		{Mix{boss: 1, imp: 4}, Mix{imp: 20}, false},
		{Mix{boss: 1, imp: 2}, Mix{dragon: 1, imp: 1, rat: 1}, false},
	} {
		if c.a.resembles(c.b, weight) != c.alike || c.b.resembles(c.a, weight) != c.alike {
			t.Errorf("%+v", c)
		}
	}
}

// Two of the first kind rout the players. With three of the last, they fight each other.
func TestARoutIsNoReasonToPassOverAPartyWhereMoreMonstersDoHarm(t *testing.T) {
	for _, harm := range []bool{false, true} {
		g := &coins{win: func(p Party) float64 {
			switch {
			case harm && p.Mix[0] == 3 && p.Mix[1] == 7:
				return 0.5
			case p.Mix[0] < 2 || harm && p.Mix[1] >= 3:
				return 1
			}
			return 0
		}}
		r := find(t, g, Options{Target: Target{Share: 0.5, Tolerance: 0.02}, Pool: &Pool{Kinds: 2, Least: 1, Most: 40}})
		if r.Reached != harm || !harm && (r.Tried > 200 || r.Complete) {
			t.Errorf("harm is %v: %+v", harm, r)
		}
	}
}
