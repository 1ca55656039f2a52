package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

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

// criterionOf picks the figure for some groups of results that are compared within each group.
func criterionOf(figures sim.Figures, asked sim.Figure, moves func(sim.Figure) bool, groups ...[]Result) Criterion {
	allAt := func(rate float64, results []Result) bool {
		return !slices.ContainsFunc(results, func(r Result) bool { return r.measured() && !r.StuckAt(rate) })
	}
	free := func(group []Result) bool { return !allAt(0, group) && !allAt(1, group) }
	c := Criterion{Figure: cmp.Or(asked, sim.FigureWin)}
	if asked == "" && !slices.ContainsFunc(groups, free) {
		others := []sim.Figure{sim.FigureHPLeft, sim.FigureRounds}
		if i := slices.IndexFunc(others, moves); i >= 0 {
			c.Figure, c.Stuck = others[i], true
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

// rankCells judges cells by the trials behind them. It leaves out those that are ruled out or were not fought.
func rankCells(ctx context.Context, o Options, asked sim.Figure, cells []Cell, trials []*trial) (Ranking, error) {
	var counted []int
	var results []Result
	for i, cell := range cells {
		if cell.measured() && !cell.RuledOut {
			counted, results = append(counted, i), append(results, cell.Result)
		}
	}
	rankBy := func(f sim.Figure, width func(band) Estimate) Ranking {
		r := Ranking{bands: slices.Repeat([]Estimate{stats.Exactly(math.NaN())}, len(cells))}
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
