package analysis

import (
	"context"
	"math"
	"slices"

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

	// Measures holds the figures that have no field above.
	Measures map[sim.Figure]T `json:"measures,omitempty"`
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
func (s Significance) Any() bool { return slices.ContainsFunc(inspect.Compared(), s.Of) }

// Of returns what is held for one figure.
func (b ByFigure[T]) Of(f sim.Figure) T { return fetch(b.field(f), b.Measures, f) }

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
func byFigure[T any](of func(sim.Figure) T) (b ByFigure[T]) {
	for _, f := range inspect.Compared() {
		store(b.field(f), &b.Measures, f, of(f))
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

// bandOf bounds the mean of a sample, whose values lie at most reach from it. exact is the true
// mean, or NaN. Where it is known, a rare fight can hide no more than the distance to it.
func bandOf(s stats.Sample, reach, exact float64, tests int) band {
	b := known(s.Interval(min(max(1, math.Abs(s.Mean)), max(1, reach)), tests))
	switch {
	case !math.IsNaN(exact):
		b.safe.Low, b.safe.High = min(b.safe.Low, exact), max(b.safe.High, exact)
	case !math.IsInf(reach, 1):
		b.safe = s.Interval(max(1, reach), tests)
	}
	return b
}

// band bounds a figure of the trial's own scenario, as one of so many tests.
func (t *trial) band(f sim.Figure, tests int) band {
	m := t.tally.Figures[f]
	switch {
	case t.solved():
		return known(stats.Exactly(t.solution.Figures[f]))
	case inspect.Figure(f).Kind == inspect.Condition:
		return known(stats.Share(m.Mean(), m.Count(), stats.Z(tests)))
	case t.reference != nil:
		return bandOf(sampleOf(m), t.most(f), t.reference.Figures[f], tests)
	}
	return bandOf(sampleOf(m), t.most(f), math.NaN(), tests)
}

// change bounds a figure of a paired trial minus its base's, as one of so many tests.
func (t *trial) change(f sim.Figure, tests int) band {
	var m sim.Moments
	if t.tally.Pair != nil {
		m = t.tally.Pair.Differences[f]
	}
	switch {
	case t.solved():
		return known(stats.Exactly(t.solution.Figures[f] - t.baseSolution.Figures[f]))
	case inspect.Figure(f).Kind == inspect.Condition:
		net, disagreed := m.Totals()
		return known(stats.PairedRate((disagreed+net)/2, (disagreed-net)/2, m.Count(), stats.Z(tests)))
	case t.reference != nil:
		return bandOf(sampleOf(m), t.most(f), t.reference.Figures[f]-t.baseReference.Figures[f], tests)
	}
	return bandOf(sampleOf(m), t.most(f), math.NaN(), tests)
}

func (t *trial) difference() Difference {
	return byFigure(func(f sim.Figure) Estimate { return t.change(f, 1).usual })
}

// significance tests a paired trial's differences. One is unsure if it stands out from the
// noise of these fights, but a rare fight could turn its sign.
func (t *trial) significance(tests int) (significant, unsure Significance) {
	safe := byFigure(func(f sim.Figure) bool { return stats.Nonzero(t.change(f, tests).safe) })
	usual := byFigure(func(f sim.Figure) bool { return !safe.Of(f) && stats.Nonzero(t.change(f, tests).usual) })
	return Significance(safe), Significance(usual)
}

// anyMoves reports whether a figure of some paired trial differs by more than the noise of its fights.
func anyMoves(trials []*trial, f sim.Figure, tests int) bool {
	return slices.ContainsFunc(trials, func(t *trial) bool { return stats.Nonzero(t.change(f, tests).usual) })
}

// referChanges solves, if that is quick, the paired trials in which a rare fight could decide a test.
func referChanges(ctx context.Context, o Options, trials []*trial, tests int) error {
	return refer(ctx, o, lists.Filter(unsolved(trials), func(t *trial) bool {
		return slices.ContainsFunc(inspect.Compared(), func(f sim.Figure) bool {
			b := t.change(f, tests)
			return stats.Nonzero(b.usual) && (!stats.Nonzero(b.safe) || math.IsInf(t.most(f), 1))
		})
	}))
}
