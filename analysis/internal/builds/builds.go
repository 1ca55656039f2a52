// Package builds finds the best and the worst of many builds, what each option is worth, and which pairs
// work too well together. A build is a set of options: the traits of a unit, or the units of a team.
//
// A study has three steps.
//
//  1. [Survey] gives every build, or a uniform sample of them, the same number of fights. Each has fights
//     of its own, so their errors cancel in a mean over builds. What an option is worth comes from these
//     alone, and so does not depend on which builds are dropped later.
//  2. A regression on the options and their pairs finds synergies and traps.
//  3. The builds that may be the best or the worst race on shared seeds. Where they are too many to list,
//     the entrants come from climbing the regression, and then from the leaders' neighbours.
//
// The winners of a race are flattered by it, so the caller measures them again on fresh seeds.
//
// The package knows no game. It may depend on stats and lists.
package builds

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Build is the numbers of its options, ascending.
type Build = []int

func keyOf(b Build) string {
	var key []byte
	for _, option := range b {
		key = binary.AppendUvarint(key, uint64(option))
	}
	return string(key)
}

// A Space is the legal builds.
type Space interface {
	// Groups gives the group of each option. An option can only take the place of one of its group.
	Groups() []int

	// List returns every build, or nil if there are more than most.
	List(most int) []Build

	// Draw returns up to n builds, each drawn on its own and all as likely.
	Draw(ctx context.Context, random *rand.Rand, n int) []Build

	Allows(Build) bool
}

// A Task asks for the fights of a build with indexes from First on.
type Task struct {
	Build         Build
	First, Fights int64
}

// A Reading sums up each figure that a study might be judged by, in an order of the caller's.
type Reading []stats.Sample

// An Arena returns a reading for each task. With an error, it returns those of the first tasks that it finished.
type Arena func(context.Context, []Task) ([]Reading, error)

// An Effort is how much a study may do.
type Effort struct {
	Fights int64 // in the survey. The later steps together take about twice as many
	Most   int64 // fights of one build in the survey. A race may give it ten times as many

	Listed  int // the most builds that are all fought
	Sampled int // how many are drawn, where there are more

	// Exact says that the arena solves each build, and gives [stats.Known] samples.
	Exact bool

	Seed uint64
}

// A Goal says what makes a build good.
type Goal struct {
	Figure int  // its place in a reading
	Rate   bool // it is 0 or 1 in each fight
	Less   bool // less of it is better

	// Tie is the place of a figure from -1 to 1, of which more is better. It orders
	// builds that are as good as equal, such as those that always win.
	Tie int

	Top int // how many builds to find at each end
}

// Findings are what a study concludes.
type Findings struct {
	Best, Worst []Build // the most extreme first

	Effects []Effect // by option, but for those that no build has or every build has
	Pairs   []Pair   // the greatest synergy first
	Tested  int      // how many pairs the intervals of Pairs allow for

	// Threshold is what the whole interval of a synergy must pass to be real.
	Threshold float64

	// Spread is the figure of each surveyed build, ascending, without the scatter that few fights add.
	Spread []float64

	// Good is the figure from which a build is good: one of the best tenth, or close to the best.
	Good float64
}

// An entry is a build and all that was seen of it, turned so that more is better.
type entry struct {
	build Build
	stats.Sample
	tie    stats.Sample
	shared int64 // its fights on the shared seeds
}

// A Study is a survey, and what follows from it.
type Study struct {
	// Builds were surveyed with Each fights apiece, which gave Readings.
	Builds   []Build
	Readings []Reading
	Each     int64

	Complete bool // Builds holds every legal build

	space   Space
	groups  []int
	members [][]int // the options of each group
	arena   Arena
	effort  Effort
	random  *rand.Rand
	unused  int64 // the first index of a fight that no build has had, after the shared ones

	goal    Goal
	rows    []*entry // the surveyed builds that have the figure, and then those that follow up a pair
	entries map[string]*entry
	scale   float64 // the standard deviation of the builds' true figures
	noise   float64 // the variance of one fight, as a mean over builds
}

// Survey fights every build, or a sample. If the arena fails, it returns the error with a study of
// the builds that were finished, which are a uniform sample too.
func Survey(ctx context.Context, space Space, arena Arena, effort Effort) (*Study, error) {
	s := &Study{
		space: space, groups: space.Groups(), arena: arena, effort: effort,
		random: rand.New(rand.NewPCG(effort.Seed, 0)), unused: raceFactor * effort.Most,
	}
	s.members = make([][]int, slices.Max(s.groups)+1)
	for option, group := range s.groups {
		s.members[group] = append(s.members[group], option)
	}
	all := slices.Clone(space.List(effort.Listed))
	listed := all != nil
	if listed {
		s.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	} else {
		all = space.Draw(ctx, s.random, effort.Sampled)
	}
	if err := ctx.Err(); err != nil {
		return s, err
	}
	const fewest = 4
	s.Each = min(max(effort.Fights/int64(max(len(all), 1)), fewest), effort.Most)
	var err error
	s.Readings, err = arena(ctx, s.ownTasks(all, s.Each))
	s.Builds, s.Complete = all[:len(s.Readings)], listed && err == nil
	return s, err
}

// ownTasks gives each build fights that no other has had.
func (s *Study) ownTasks(builds []Build, fights int64) []Task {
	tasks := make([]Task, len(builds))
	for i, b := range builds {
		tasks[i] = Task{b, s.unused, fights}
		s.unused += fights
	}
	return tasks
}

// Conclude takes the study to its end. If the arena fails, it returns the error with what was
// found until then. The findings are nil if no surveyed build has the figure.
func (s *Study) Conclude(ctx context.Context, goal Goal) (*Findings, error) {
	s.choose(goal)
	if len(s.rows) == 0 {
		return nil, ctx.Err()
	}
	f := &Findings{Effects: s.effects(), Threshold: s.threshold()}
	m := newModel(s)
	s.compareRivals(m, f.Effects)
	m.choosePairs(ctx)
	spread := s.spread(m)
	for _, x := range spread {
		f.Spread = append(f.Spread, s.turned(x))
	}
	slices.Sort(f.Spread)

	err := m.followUp(ctx)
	f.Pairs, f.Tested = m.pairs(ctx)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return f, err
	}
	for _, row := range s.rows {
		s.entries[keyOf(row.build)] = new(*row) // a race must not change the rows of the regression
	}
	g := newGuide(m)
	best, err := s.search(ctx, g, 1, s.effort.Fights)
	if err != nil {
		return f, err
	}
	worst, err := s.search(ctx, g, -1, s.effort.Fights/4)
	if err != nil {
		return f, err
	}
	f.Best, f.Worst = s.top(best), s.top(worst)
	good := min(spread[len(spread)*9/10], best[0].Mean-s.near())
	f.Good = s.turned(good)
	return f, s.findNeverGood(ctx, g, good, f.Effects)
}

// choose makes the rows of a goal's figure.
func (s *Study) choose(goal Goal) {
	s.goal, s.entries = goal, map[string]*entry{}
	s.addRows(s.Builds, s.Readings)
	s.measureScatter()
}

func (s *Study) addRows(builds []Build, readings []Reading) {
	for i, r := range readings {
		e := &entry{build: builds[i]}
		s.add(e, r)
		if e.N > 0 {
			s.rows = append(s.rows, e)
		}
	}
}

func (s *Study) top(ranked []*entry) []Build {
	var builds []Build
	for _, e := range ranked[:min(len(ranked), s.goal.Top)] {
		builds = append(builds, e.build)
	}
	return builds
}

// turned gives a figure so that more is better, or turns it back.
func (s *Study) turned(x float64) float64 {
	switch {
	case !s.goal.Less:
		return x
	case s.goal.Rate:
		return 1 - x
	}
	return -x
}

// change turns a change of the figure back.
func (s *Study) change(e stats.Estimate) stats.Estimate {
	if s.goal.Less {
		return stats.Minus(stats.Estimate{}, e)
	}
	return e
}

func (s *Study) add(e *entry, r Reading) {
	more := r[s.goal.Figure]
	more.Mean = s.turned(more.Mean)
	e.Sample, e.tie = pooled(e.Sample, more), pooled(e.tie, r[s.goal.Tie])
}

// fight adds the fights of a task to each entry.
func (s *Study) fight(ctx context.Context, entries []*entry, tasks []Task) error {
	readings, err := s.arena(ctx, tasks)
	for i, r := range readings {
		s.add(entries[i], r)
	}
	return err
}

// pooled joins two samples (Chan, Golub and LeVeque, 1979).
func pooled(a, b stats.Sample) stats.Sample {
	switch {
	case a.N == 0:
		return b
	case b.N == 0:
		return a
	}
	na, nb, gap := float64(a.N), float64(b.N), b.Mean-a.Mean
	squares := float64(a.Variance*(na-1)) + float64(b.Variance*(nb-1)) + gap*gap*na*nb/(na+nb)
	return stats.Sample{N: a.N + b.N, Mean: a.Mean + gap*nb/(na+nb), Variance: squares / (na + nb - 1)}
}

// variance is that of an entry's mean. Two fights' worth of the other builds' variance is mixed
// in, so that a few equal values claim no certainty (moderated as in Smyth, 2004).
func (s *Study) variance(e *entry) float64 {
	n := float64(max(e.N, 1))
	return (float64(e.Variance*(n-1)) + float64(2*s.noise)) / (n + 1) / n
}

// bounds is an entry's figure, to z standard errors.
func (s *Study) bounds(e *entry, z float64) stats.Estimate {
	switch {
	case s.effort.Exact:
		return stats.Exactly(e.Mean)
	case s.goal.Rate:
		return stats.Share(e.Mean, e.N, z)
	}
	return stats.Around(e.Mean, z*math.Sqrt(s.variance(e)))
}

// settled cuts a figure to fewer digits than processors agree on, since their exp and their matrix products differ.
func settled(x float64) float64 {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	const digits = 20 // binary
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.Round(math.Ldexp(fraction, digits)), exponent-digits)
}
