// Package claims holds what a goal asks of some cells, for the check that judges it and the search that aims at it.
//
// A cell is an encounter, or one choice of options in it. The package knows no game, and may depend on stats.
package claims

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Claim is one thing that a goal asks: that a figure lies within a band.
type Claim struct {
	Cells  []int // the figure is their mean
	Spread bool  // or else the best of them less the worst
	Before []int // unless nil, the figure over these is taken away, as for one that must rise
	Band   stats.Span
}

// All lists every cell that the claim rests on.
func (c Claim) All() []int { return append(slices.Clip(c.Cells), c.Before...) }

// Span is where the claim's figure lies, given where it does in each cell.
func (c Claim) Span(of func(cell int) stats.Span) stats.Span {
	now := c.spanIn(c.Cells, of)
	if c.Before == nil {
		return now
	}
	before := c.spanIn(c.Before, of)
	return stats.Span{Low: now.Low - before.High, High: now.High - before.Low}
}

// Value is the claim's figure, given that of each cell.
func (c Claim) Value(of func(cell int) float64) float64 {
	return c.Span(func(cell int) stats.Span {
		x := of(cell)
		return stats.Span{Low: x, High: x}
	}).Low
}

func (c Claim) spanIn(cells []int, of func(cell int) stats.Span) stats.Span {
	var mean stats.Span
	best, worst := stats.Span{Low: math.Inf(-1), High: math.Inf(-1)}, stats.Span{Low: math.Inf(1), High: math.Inf(1)}
	for _, cell := range cells {
		s, n := of(cell), float64(len(cells))
		mean = stats.Span{Low: mean.Low + s.Low/n, High: mean.High + s.High/n}
		best = stats.Span{Low: max(best.Low, s.Low), High: max(best.High, s.High)}
		worst = stats.Span{Low: min(worst.Low, s.Low), High: min(worst.High, s.High)}
	}
	switch {
	case !c.Spread:
		return mean
	case len(cells) == 1:
		return stats.Span{}
	}
	return stats.Span{Low: max(best.Low-worst.High, 0), High: best.High - worst.Low}
}
