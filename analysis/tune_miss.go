package analysis

import (
	"math"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// Beside the figures that goals bound, the search reads two that still move where a rate is stuck.
const (
	figureLean  sim.Figure = "lean"  // how one-sided and quick the fights are, positive for the players
	figureStall sim.Figure = "stall" // the hp that both sides have left
)

// A gauge measures how far some figures are from meeting the goals.
type gauge struct {
	claims   [][]claim // by goal
	readings []reading
	index    map[reading]int
}

// A reading is one figure of one cell.
type reading struct {
	cell   int
	figure sim.Figure
}

// guideOf is the figure that shows the way when a rate is stuck, and the sign of its effect on it.
func guideOf(f sim.Figure) (guide sim.Figure, sign float64) {
	switch f { //nolint:exhaustive // the rest do not stick, or have no guide
	case sim.FigureWin, sim.FigureHPLeft, sim.FigureSurvivors:
		return figureLean, 1
	case sim.FigureLoss:
		return figureLean, -1
	case sim.FigureTimeout:
		return figureStall, 1
	}
	return f, 0
}

func newGauge(p *plan) *gauge {
	g := &gauge{index: map[reading]int{}}
	for _, goal := range p.goals {
		g.claims = append(g.claims, goal.claims())
		for _, c := range goal.claims() {
			figure := c.figure
			if figure == sim.FigureSpread {
				figure = sim.FigureWin
			}
			guide, _ := guideOf(figure)
			for _, cell := range c.cells {
				g.readings = append(g.readings, reading{cell, figure}, reading{cell, guide})
			}
		}
	}
	g.readings = unique(g.readings)
	for i, r := range g.readings {
		g.index[r] = i
	}
	return g
}

// read takes the readings from the results of the cells.
func (g *gauge) read(results []Result) []float64 {
	figures := make([]float64, len(g.readings))
	for i, at := range g.readings {
		r := results[at.cell]
		players, monsters := r.Players.HPLeft.Value, r.Monsters.HPLeft.Value
		switch at.figure { //nolint:exhaustive // the goals' own figures are the default
		case figureLean:
			figures[i] = (players - monsters) * (1 + 1/max(r.Rounds.Value, 1)) / 2
		case figureStall:
			figures[i] = (players + monsters) / 2
		default:
			figures[i] = r.Of(at.figure).Value
		}
	}
	return figures
}

// miss is 0 for figures that meet a goal with a little to spare, and grows as they are farther off.
func (g *gauge) miss(goal int, figures []float64) float64 {
	at := func(cell int, f sim.Figure) Span {
		x := figures[g.index[reading{cell, f}]]
		return Span{Low: x, High: x}
	}
	var miss float64
	for _, c := range g.claims[goal] {
		scale, top := 1.0, 1.0
		if c.figure == sim.FigureRounds || c.figure == sim.FigureSurvivors {
			scale, top = max(c.band.High, 1), math.Inf(1)
		}
		aim := Span{Low: math.Inf(-1), High: math.Inf(1)}
		spare := min((c.band.High-c.band.Low)/10, scale/200)
		if c.band.Low > 0 {
			aim.Low = c.band.Low + spare
		}
		if c.band.High < top {
			aim.High = c.band.High - spare
		}
		beyond := stats.Beyond(c.span(at).Low, aim) / scale
		if beyond == 0 {
			continue
		}
		miss += math.Abs(beyond)
		// The guide counts in full from a few points off, so that the miss still falls smoothly to 0.
		const weight, near = 0.25, 0.1
		miss += float64(weight * min(math.Abs(beyond)/near, 1) * max(g.pull(c, beyond, at), 0))
	}
	return miss
}

// pull is from 0 to about 1, and more the more the fights lean the way in which a claim is missed.
func (g *gauge) pull(c claim, beyond float64, at func(int, sim.Figure) Span) float64 {
	if c.figure == sim.FigureSpread {
		leans := c.span(func(cell int, _ sim.Figure) Span { return at(cell, figureLean) })
		return (1 + math.Copysign(leans.Low, beyond)) / 2
	}
	guide, sign := guideOf(c.figure)
	return (1 + float64(math.Copysign(1, beyond)*sign*at(c.cells[0], guide).Low)) / 2
}
