package builds

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A grid is a space of one option from each of some groups of one size. Option 10*g+i would be i of group g,
// with a size of 10.
type grid struct {
	groups, size int
	legal        func(Build) bool // nil allows all
}

func (g grid) Groups() (groups []int) {
	for o := range g.groups * g.size {
		groups = append(groups, o/g.size)
	}
	return groups
}

func (g grid) Allows(b Build) bool { return g.legal == nil || g.legal(b) }

func (g grid) List(most int) []Build {
	if math.Pow(float64(g.size), float64(g.groups)) > float64(most) {
		return nil
	}
	all := combin.Cartesian(slices.Repeat([]int{g.size}, g.groups))
	for _, b := range all {
		for i := range b {
			b[i] += i * g.size
		}
	}
	return lists.Filter(all, g.Allows)
}

func (g grid) Draw(_ context.Context, random *rand.Rand, n int) (drawn []Build) {
	for len(drawn) < n {
		b := make(Build, g.groups)
		for i := range b {
			b[i] = i*g.size + random.IntN(g.size)
		}
		if g.Allows(b) {
			drawn = append(drawn, b)
		}
	}
	return drawn
}

// A truth gives each build's log odds of winning.
type truth struct {
	base  float64
	worth []float64
	bonus map[pair]float64
}

func randomTruth(seed uint64, options int, spread float64) truth {
	t, random := truth{bonus: map[pair]float64{}}, rand.New(rand.NewPCG(seed, 7))
	for range options {
		t.worth = append(t.worth, spread*(2*random.Float64()-1))
	}
	return t
}

func (t truth) win(b Build) float64 {
	x := t.base
	for _, o := range b {
		x += t.worth[o]
	}
	for p, bonus := range t.bonus {
		if p.in(b) {
			x += bonus
		}
	}
	return 1 / (1 + math.Exp(-x))
}

func (t truth) arena(seed uint64) Arena {
	source := rand.NewPCG(seed, 9)
	return func(_ context.Context, tasks []Task) (readings []Reading, _ error) {
		for _, task := range tasks {
			n := float64(task.Fights)
			p := distuv.Binomial{N: n, P: t.win(task.Build), Src: source}.Rand() / n
			readings = append(readings, Reading{{N: task.Fights, Mean: p, Variance: p * (1 - p) * n / max(n-1, 1)},
				{N: 1}})
		}
		return readings, nil
	}
}

var winning = Goal{Rate: true, Tie: 1, Top: 5}

func study(t *testing.T, space Space, arena Arena, goal Goal, seed uint64) *Findings {
	t.Helper()
	s, err := Survey(t.Context(), space, arena, Effort{Fights: 200_000, Most: 10_000, Listed: 1000, Sampled: 2000,
		Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	f, err := s.Conclude(t.Context(), goal)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func realPairs(f *Findings) (found []pair) {
	for _, p := range f.Pairs {
		if p.Real {
			found = append(found, p.Options)
		}
	}
	return found
}

func traps(f *Findings) (found []int) {
	for _, e := range f.Effects {
		if e.Trap != nil {
			found = append(found, e.Option)
		}
	}
	return found
}

func TestAPlantedPairAloneIsReal(t *testing.T) {
	for name, c := range map[string]struct {
		space   Space
		planted pair
		bonus   float64
		seeds   uint64
	}{
		"two by two":      {grid{2, 2, nil}, pair{1, 2}, 1.5, 10},
		"three by three":  {grid{2, 3, nil}, pair{1, 5}, 3, 10},
		"always wins":     {grid{3, 4, nil}, pair{1, 9}, 15, 10},
		"some hundreds":   {grid{4, 5, nil}, pair{6, 17}, 0.8, 5},
		"a billion":       {grid{9, 10, nil}, pair{13, 77}, 1, 1},
		"teams":           {Teams{9, 3}, pair{2, 7}, 1, 10},
		"teams of a pool": {Teams{40, 3}, pair{11, 30}, 1, 2},
	} {
		for seed := range c.seeds {
			game := randomTruth(seed, len(c.space.Groups()), 0.4)
			game.bonus[c.planted] = c.bonus
			f := study(t, c.space, game.arena(seed), winning, seed)
			if first := f.Pairs[0]; first.Options != c.planted || !slices.Equal(realPairs(f), []pair{c.planted}) {
				t.Errorf("%s, seed %d: the first pair is %+v, and the real ones are %v", name, seed, first,
					realPairs(f))
			} else if c.bonus < 10 && !first.Synergy.Holds(c.bonus) {
				t.Errorf("%s, seed %d: a synergy of %v is given as %+v", name, seed, c.bonus, first.Synergy)
			}
		}
	}
}

func TestOptionsThatAddUpHaveNoSynergyHoweverLopsidedTheOdds(t *testing.T) {
	for _, base := range []float64{-12, -6, 0, 9} {
		for seed := range uint64(10) {
			game := randomTruth(seed, 12, 4)
			game.base = base
			if f := study(t, grid{3, 4, nil}, game.arena(seed), winning, seed); realPairs(f) != nil {
				t.Errorf("base %v, seed %d: %+v", base, seed, f.Pairs[0])
			}
		}
	}
}

// Option 4 has a term with three of the four of the other group, which leaves no column for the last.
func TestEveryPairOfAnOptionWithManyTermsIsListed(t *testing.T) {
	game := truth{worth: make([]float64, 12), bonus: map[pair]float64{{0, 4}: 2, {1, 4}: -0.7, {2, 4}: -1.5}}
	if f := study(t, grid{3, 4, nil}, game.arena(1), winning, 1); len(f.Pairs) != 48 ||
		f.Pairs[0].Options != (pair{0, 4}) {
		t.Errorf("%d pairs, from %+v", len(f.Pairs), f.Pairs[0])
	}
}

func TestATrapIsFoundWhereEveryBuildSeldomWins(t *testing.T) {
	game := truth{base: -4.5, worth: []float64{0, 0, 0, 0, -2, 0}}
	if found := traps(study(t, grid{2, 3, nil}, game.arena(1), winning, 1)); !slices.Equal(found, []int{4}) {
		t.Errorf("the traps are %v", found)
	}
}

// Option 4 is a weapon like any other, but only class 0 can have it, which is by far the best.
func TestARequirementIsNeitherSynergyNorWorth(t *testing.T) {
	space := grid{3, 4, func(b Build) bool { return b[1] != 4 || b[0] == 0 }}
	game := truth{worth: []float64{2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1}}
	f := study(t, space, game.arena(1), winning, 1)
	if lance := f.Effects[4]; lance.Effect.Low < 0.15 || lance.Swap.Low > 0.002 || lance.Swap.High < -0.002 {
		t.Errorf("the weapon is worth %+v, and in place of another %+v", lance.Effect, lance.Swap)
	}
	if slices.ContainsFunc(f.Pairs, func(p Pair) bool { return p.Options == pair{0, 4} }) || realPairs(f) != nil {
		t.Errorf("the pairs are %+v", f.Pairs)
	}
	if found := traps(f); !slices.Equal(found, []int{11}) {
		t.Errorf("the traps are %v; the classes are only beaten by one, and the weapons by none", found)
	}
}

func TestEffectsCoverTheTruth(t *testing.T) {
	for name, space := range map[string]Space{"all fought": Teams{8, 3}, "sampled": Teams{21, 3}} {
		all := space.List(math.MaxInt)
		game := randomTruth(1, len(space.Groups()), 1)
		game.bonus[pair{0, 1}] = 2
		var means []float64
		var centre float64
		for o := range game.worth {
			with := lists.Filter(all, func(b Build) bool { return slices.Contains(b, o) })
			var mean float64
			for _, b := range with {
				mean += game.win(b) / float64(len(with))
			}
			means, centre = append(means, mean), centre+mean/float64(len(game.worth))
		}
		var covered, tried float64
		for seed := range uint64(100) {
			s, _ := Survey(t.Context(), space, game.arena(seed),
				Effort{Fights: 20_000, Most: 1000, Listed: 100, Sampled: 500, Seed: seed})
			s.choose(winning)
			for _, e := range s.effects() {
				if tried++; e.Effect.Holds(means[e.Option] - centre) {
					covered++
				}
			}
		}
		if share := covered / tried; share < 0.93 || share > 0.98 {
			t.Errorf("%s: the intervals hold the truth %.3f of the time", name, share)
		}
	}
}

func TestTheBestAndWorstAreFound(t *testing.T) {
	for _, space := range []grid{{4, 5, nil}, {5, 7, nil}} {
		all := space.List(math.MaxInt)
		for seed := range uint64(4) {
			game := randomTruth(seed, len(space.Groups()), 0.3)
			game.bonus[pair{0, space.size}], game.bonus[pair{1, 3 * space.size}] = 0.6, -0.6
			lists.SortBy(all, game.win)
			f := study(t, space, game.arena(seed), winning, seed)
			if short := game.win(all[len(all)-1]) - game.win(f.Best[0]); short > 0.01 {
				t.Errorf("%v, seed %d: the best is %.3f short", space, seed, short)
			}
			if over := game.win(f.Worst[0]) - game.win(all[0]); over > 0.02 {
				t.Errorf("%v, seed %d: the worst is %.3f over", space, seed, over)
			}
			for _, e := range f.Effects {
				good := func(b Build) bool { return slices.Contains(b, e.Option) && game.win(b) >= f.Good }
				if e.NeverGood && slices.ContainsFunc(all, good) {
					t.Errorf("%v, seed %d: option %d is in a good build", space, seed, e.Option)
				}
			}
		}
	}
}

func TestATrapIsNeverGood(t *testing.T) {
	for _, space := range []grid{{3, 5, nil}, {6, 5, nil}} {
		game := randomTruth(1, len(space.Groups()), 0.1)
		game.worth[7] = -1.5
		f := study(t, space, game.arena(1), winning, 1)
		if e := f.Effects[7]; !slices.Equal(traps(f), []int{7}) || !e.NeverGood || e.Trap.Change.High > -0.25 {
			t.Errorf("%v: the traps are %v, and the planted one is %+v", space, traps(f), e)
		}
	}
}

func TestLessOfANumberCanBeBetter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	seconds := func(_ context.Context, tasks []Task) (readings []Reading, _ error) {
		for _, task := range tasks {
			b := task.Build
			mean := 1000 + float64(b[0]+b[1]) + 3*random.NormFloat64()/math.Sqrt(float64(task.Fights))
			if (pair{2, 5}).in(b) {
				mean -= 6
			}
			readings = append(readings, Reading{{N: task.Fights, Mean: mean, Variance: 9}, {N: 1}})
		}
		return readings, nil
	}
	f := study(t, grid{2, 4, nil}, seconds, Goal{Less: true, Tie: 1, Top: 1}, 1)
	if !slices.Equal(f.Best[0], Build{2, 5}) || !slices.Equal(f.Worst[0], Build{3, 7}) ||
		!slices.Equal(realPairs(f), []pair{{2, 5}}) || !f.Pairs[0].Synergy.Holds(6) || f.Effects[0].Effect.High > 0 {
		t.Errorf("%+v", f)
	}
}

func TestSolvedBuildsGiveExactFindings(t *testing.T) {
	game := randomTruth(1, 9, 1)
	game.bonus[pair{0, 8}] = 1
	solve := func(_ context.Context, tasks []Task) (readings []Reading, _ error) {
		for _, task := range tasks {
			readings = append(readings, Reading{stats.Known(game.win(task.Build)), stats.Known(0)})
		}
		return readings, nil
	}
	s, _ := Survey(t.Context(), grid{3, 3, nil}, solve, Effort{Most: 1, Listed: 100, Exact: true})
	f, err := s.Conclude(t.Context(), winning)
	if synergy := f.Pairs[0].Synergy; err != nil || synergy.Margin() != 0 || math.Abs(synergy.Value-1) > 1e-4 ||
		f.Effects[0].Effect != stats.Exactly(f.Effects[0].Effect.Value) {
		t.Errorf("%+v, %v", f, err)
	}
}

func TestAnInterruptedSurveyIsASample(t *testing.T) {
	game := randomTruth(1, 15, 1)
	ctx, cancel := context.WithCancel(t.Context())
	half := func(ctx context.Context, tasks []Task) ([]Reading, error) {
		cancel()
		readings, _ := game.arena(1)(ctx, tasks[:len(tasks)/2])
		return readings, ctx.Err()
	}
	s, _ := Survey(ctx, grid{3, 5, nil}, half, Effort{Fights: 10_000, Most: 100, Listed: 200})
	f, err := s.Conclude(ctx, winning)
	if s.Complete || len(s.Builds) != 62 || !errors.Is(err, context.Canceled) || len(f.Effects) != 15 || f.Best != nil {
		t.Errorf("%d builds gave %+v, %v", len(s.Builds), f, err)
	}
}
