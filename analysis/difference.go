package analysis

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// ByFigure holds something for each figure that studies compare.
type ByFigure[T any] struct {
	Win       T `json:"win"`
	Rounds    T `json:"rounds"`
	HPLeft    T `json:"hp_left"` // the players', as Survivors is
	Survivors T `json:"survivors"`

	// Measures holds the game's own figures, by name.
	Measures map[sim.Figure]T `json:"measures"`
}

// A Difference is a scenario's figures minus its base's. Both fight on the same
// seeds, so the intervals are narrower than those of two separate runs.
type Difference = ByFigure[Estimate]

// A Significance says which figures of a [Difference] are more than noise. A study allows for
// all the figures that it tests: the chance that it calls any of them real by mistake
// is at most 5%. So a figure can be noise although its own interval leaves out zero.
type Significance ByFigure[bool]

// Of reports whether one figure is real.
func (s Significance) Of(f sim.Figure) bool { return ByFigure[bool](s).Of(f) }

// Any reports whether some figure is real.
func (s Significance) Any() bool {
	return slices.ContainsFunc(slices.AppendSeq(sim.Figures{}.Compared(), maps.Keys(s.Measures)), s.Of)
}

// Of returns what is held for one figure.
func (b ByFigure[T]) Of(f sim.Figure) T {
	if field := b.field(f); field != nil {
		return *field
	}
	return b.Measures[f]
}

func (b *ByFigure[T]) field(f sim.Figure) *T {
	switch f { //nolint:exhaustive // any other figure goes in Measures
	case sim.FigureWin:
		return &b.Win
	case sim.FigureRounds:
		return &b.Rounds
	case sim.FigureHPLeft:
		return &b.HPLeft
	case sim.FigureSurvivors:
		return &b.Survivors
	default:
		return nil
	}
}

// byFigure asks for each figure that studies compare.
func byFigure[T any](figures sim.Figures, of func(sim.Figure) T) (b ByFigure[T]) {
	for _, f := range figures.Compared() {
		if field := b.field(f); field != nil {
			*field = of(f)
		} else {
			b.Measures = withFigure(b.Measures, f, of(f))
		}
	}
	return b
}

// A band is an interval that holds together with a study's others, in two widths.
type band struct {
	// usual takes it that a fight which was never seen is not far from those that were.
	usual Estimate

	// safe allows for any fight that the rules do, such as one in 1,000 that runs to max_rounds.
	// Every conclusion rests on it.
	safe Estimate
}

func known(e Estimate) band { return band{e, e} }

// solvedBand is an exact figure. Its safe width covers the rounding errors in one of that size.
func solvedBand(x, size float64) band {
	if math.Abs(size) < 1000 { // where stats.Negligible does
		return known(stats.Exactly(x))
	}

	return band{stats.Exactly(x), stats.Around(x, 1e-11*math.Abs(size))}
}

// given takes account of the true mean, unless that is NaN: a rare fight can hide no more than the distance to it.
func (b band) given(exact float64) band {
	if !math.IsNaN(exact) {
		b.safe = Estimate{Value: b.usual.Value, Low: min(b.usual.Low, exact), High: max(b.usual.High, exact)}
	}
	return b
}

// bandOf bounds the mean of a sample, whose values lie at most reach from it.
func bandOf(s stats.Sample, reach float64, tests int) band {
	b := known(s.Interval(min(max(1, math.Abs(s.Mean)), max(1, reach)), tests))
	if !math.IsInf(reach, 1) {
		b.safe = s.Interval(max(1, reach), tests)
	}
	return b
}

// band bounds a figure of the trial's own scenario, as one of so many tests. It is NaN for a measure with no value.
func (t *trial) band(f sim.Figure, tests int) band {
	m, d := t.tally.Figures[f], t.figures().Of(f)
	switch {
	case t.solved():
		return solvedBand(exactly(t.solution, f), exactly(t.solution, f))
	case d.Own && m.Count() == 0:
		return known(noValue)
	case d.Kind == inspect.Condition:
		return known(stats.Share(m.Mean(), m.Count(), stats.Z(tests)))
	case d.Own:
		values := unboundedOf(m, talliedMeasure(t.tally, f))
		return band{values.Interval(tests), values.Safe(tests)}.given(exactly(t.reference, f))
	}
	return bandOf(sampleOf(m), t.most(f), tests).given(exactly(t.reference, f))
}

// change bounds a figure of a paired trial minus its base's, as one of so many tests. It is NaN
// for a measure that has no value on one side.
func (t *trial) change(f sim.Figure, tests int) band {
	var m sim.Moments
	if t.tally.Pair != nil {
		m = t.tally.Pair.Differences[f]
	}
	d, exact := t.figures().Of(f), exactly(t.reference, f)-exactly(t.baseReference, f)
	switch {
	case t.solved():
		return solvedBand(exactly(t.solution, f)-exactly(t.baseSolution, f), exactly(t.solution, f))
	case d.Own && (t.neverCounted(f) || t.baseTally().Figures[f].Count() == 0):
		return known(noValue)
	case d.Own && (d.Kind != inspect.Condition || m.Count() < t.tally.Fights):
		return t.measureChange(f, tests).given(exact)
	case d.Kind == inspect.Condition:
		net, disagreed := m.Totals()
		return known(stats.PairedRate((disagreed+net)/2, (disagreed-net)/2, m.Count(), stats.Z(tests)))
	}
	return bandOf(sampleOf(m), t.most(f), tests).given(exact)
}

// measureChange takes a fight that was never seen to change a measure by as much as any that was, or for the safe
// width, by the whole range of its values.
func (t *trial) measureChange(f sim.Figure, tests int) band {
	pair := t.tally.Pair
	own, base, apart := talliedMeasure(t.tally, f), talliedMeasure(pair.Base, f), pair.Measures[f]
	p := stats.Paired{
		A: sampleOf(t.tally.Figures[f]), B: sampleOf(pair.Base.Figures[f]), Differences: sampleOf(pair.Differences[f]),
		OnlyA: sampleOf(apart.OwnOnly), OnlyB: sampleOf(apart.BaseOnly),
	}
	whole := cmp.Or(max(own.Max, base.Max)-min(own.Min, base.Min), math.Abs(own.Max), 1)
	b := band{p.Interval(cmp.Or(apart.Farthest, whole), tests), p.Interval(whole, tests)}
	if own.Condition {
		return known(stats.Clamp(b.safe, -1, 1))
	}
	return b
}

func (t *trial) difference() Difference {
	return byFigure(t.figures(), func(f sim.Figure) Estimate { return t.change(f, 1).usual })
}

// significance tests a paired trial's differences. One is unsure if it stands out from the
// noise of these fights, but a rare fight could turn its sign.
func (t *trial) significance(tests int) (significant, unsure Significance) {
	safe := byFigure(t.figures(), func(f sim.Figure) bool { return stats.Nonzero(t.change(f, tests).safe) })
	usual := byFigure(t.figures(), func(f sim.Figure) bool {
		return !safe.Of(f) && !t.solved() && stats.Nonzero(t.change(f, tests).usual)
	})
	return Significance(safe), Significance(usual)
}

// anyMoves reports whether a figure of some paired trial differs by more than the noise of its fights.
func anyMoves(trials []*trial, f sim.Figure, tests int) bool {
	return slices.ContainsFunc(trials, func(t *trial) bool { return stats.Nonzero(t.change(f, tests).usual) })
}

// referChanges solves, if that is quick, the paired trials in which a rare fight could decide a test.
func referChanges(ctx context.Context, o Options, trials []*trial, tests int) error {
	return refer(ctx, o, lists.Filter(unsolved(trials), func(t *trial) bool {
		return slices.ContainsFunc(t.figures().Compared(), func(f sim.Figure) bool {
			b := t.change(f, tests)
			return stats.Nonzero(b.usual) && (!stats.Nonzero(b.safe) || math.IsInf(t.most(f), 1))
		})
	}))
}

// A Criterion is the figure by which a study sorts and judges what it compares.
//
// Unless one is asked for, it is the win rate. Where that is stuck at 0% or 100%, it is
// the first of hp left and rounds that moves.
type Criterion struct {
	Figure sim.Figure `json:"figure"`

	// Stuck is set if the figure was taken in place of a stuck win rate.
	Stuck bool `json:"win_stuck"`

	// Favours is 1 if more of the figure is better for the players, -1 if less is, and 0 if neither.
	// A short fight is better for players who always win, and a long one for those who never do.
	Favours int `json:"favours"`
}

// stuckWithin is how near 0% or 100% a win rate counts as stuck there.
const stuckWithin = 0.0005

// StuckAt reports whether the win rate is, within a twentieth of a point, the given one.
func (r Result) StuckAt(rate float64) bool {
	return r.measured() && math.Abs(r.Outcomes.Win.Value-rate) < stuckWithin
}

// askedFigure checks the name of a figure to judge by, which may be empty.
func askedFigure(figures sim.Figures, written sim.Figure) (sim.Figure, error) {
	if written == "" {
		return "", nil
	}
	var names []string
	for _, f := range figures.Compared() {
		names = append(names, string(f))
	}
	name, err := inspect.FindName("figure", string(written), names)
	if err != nil {
		return "", refuse("cannot judge by the figure %q; the figures are %s", written, strings.Join(names, ", "))
	}
	return sim.Figure(name), nil
}

// fallbackFigures judge, in this order, where the win rate is stuck.
var fallbackFigures = []sim.Figure{sim.FigureHPLeft, sim.FigureRounds}

// criterionOf picks the figure for some groups of results that are compared within each group.
func criterionOf(figures sim.Figures, asked sim.Figure, moves func(sim.Figure) bool, groups ...[]Result) Criterion {
	allAt := func(rate float64, results []Result) bool {
		return !slices.ContainsFunc(results, func(r Result) bool { return r.measured() && !r.StuckAt(rate) })
	}
	free := func(group []Result) bool { return !allAt(0, group) && !allAt(1, group) }
	c := Criterion{Figure: cmp.Or(asked, sim.FigureWin)}
	if asked == "" && !slices.ContainsFunc(groups, free) {
		if i := slices.IndexFunc(fallbackFigures, moves); i >= 0 {
			c.Figure, c.Stuck = fallbackFigures[i], true
		}
	}
	switch all := slices.Concat(groups...); {
	case c.Figure != sim.FigureRounds:
		c.Favours = figures.Of(c.Figure).Favours
	case allAt(1, all):
		c.Favours = -1
	case allAt(0, all):
		c.Favours = 1
	}
	return c
}

// gain is a change in the figure, as more is better for the players, or else as it is.
func (c Criterion) gain(change Estimate) Estimate {
	if c.Favours < 0 {
		return stats.Minus(Estimate{}, change)
	}
	return change
}

// A Ranking says which cells of a study have the most and the least of its figure.
//
// Highest and Lowest hold indexes of cells: first that with the extreme estimate, then each that
// cannot be told from it, by intervals that hold for all cells at once. So the true extreme is among
// them, 95 times in 100. Both are empty if no two cells clearly differ.
type Ranking struct {
	Criterion
	Highest []int `json:"highest"`
	Lowest  []int `json:"lowest"`

	bands []Estimate // by cell; NaN for one that does not count
}

// rankCells gives the cells that have no result that of their trial, and judges them all. It leaves out those that
// are ruled out or were not fought.
func rankCells(ctx context.Context, o Options, asked sim.Figure, cells []Cell, trials []*trial) (Ranking, error) {
	counted, results := make([]int, 0, len(cells)), make([]Result, 0, len(cells))
	for i, t := range trials {
		cell := &cells[i]
		if !cell.measured() {
			cell.Result = t.result()
		}
		if cell.measured() && !cell.RuledOut {
			counted, results = append(counted, i), append(results, cell.Result)
		}
	}
	rankBy := func(f sim.Figure, width func(band) Estimate) Ranking {
		r := Ranking{bands: slices.Repeat([]Estimate{noValue}, len(cells))}
		for _, i := range counted {
			r.bands[i] = width(trials[i].band(f, len(counted)))
		}
		r.Highest, r.Lowest = stats.Extremes(r.bands)
		return r
	}
	moves := func(f sim.Figure) bool { return rankBy(f, func(b band) Estimate { return b.usual }).Highest != nil }
	var figures sim.Figures
	if len(counted) > 0 {
		figures = trials[counted[0]].figures()
	}
	criterion := criterionOf(figures, asked, moves, results)
	var err error
	if figures.Of(criterion.Figure).Kind != inspect.Condition {
		err = refer(ctx, o, trials)
	}
	r := rankBy(criterion.Figure, func(b band) Estimate { return b.safe })
	r.Criterion = criterion
	return r, err
}
