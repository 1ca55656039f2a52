package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A plan is a game's goals, and the scenarios that they are judged on. Goals that
// ask about the same scenario share its fights.
type plan struct {
	goals []plannedGoal
	cells []goalCell
}

type plannedGoal struct {
	sim.Goal
	cells  []int               // in plan.cells, one for each combination of By
	values []map[string]string // of each combination

	ruledOut []map[string]string // the combinations that no unit can have, which are left out
}

type goalCell struct {
	scenario sim.Scenario
	outline  *sim.Outline // of its encounter
}

// planGoals takes the goals of the scenario's encounter if it names one, and else all.
func planGoals(s sim.Scenario, outline *sim.Outline) (*plan, error) {
	p := &plan{}
	cells, outlines := map[string]int{}, map[string]*sim.Outline{}
	for _, goal := range outline.Goals {
		if s.Encounter != "" && goal.Encounter != outline.Encounter {
			continue
		}
		own := s
		own.Encounter = goal.Encounter
		_, combinations, err := combine(own, goal.By)
		if err == nil && outlines[goal.Encounter] == nil {
			outlines[goal.Encounter], err = own.Outline()
		}
		if err != nil {
			return nil, err
		}
		planned := plannedGoal{Goal: goal}
		for _, c := range combinations {
			if c.ruledOut {
				planned.ruledOut = append(planned.ruledOut, c.values)
				continue
			}
			key := fmt.Sprintf("%q%#v", goal.Encounter, c.scenario.Give)
			if _, known := cells[key]; !known {
				cells[key], p.cells = len(p.cells), append(p.cells, goalCell{c.scenario, outlines[goal.Encounter]})
			}
			planned.cells, planned.values = append(planned.cells, cells[key]), append(planned.values, c.values)
		}
		p.goals = append(p.goals, planned)
	}
	switch {
	case len(outline.Goals) == 0:
		return nil, refuse("the game has no goals; add some, as in\n  goals:\n"+
			"    fair: {encounter: %s, win: 55%%..65%%}",
			outline.Encounter)
	case len(p.goals) == 0:
		return nil, refuse("no goal is about the encounter %q; leave it out to take every goal", outline.Encounter)
	}
	return p, nil
}

// trials returns a trial for each cell, with more settings.
func (p *plan) trials(set []sim.Setting) []*trial {
	trials := make([]*trial, len(p.cells))
	for i, cell := range p.cells {
		trials[i] = &trial{scenario: cell.scenario}
		trials[i].scenario.Set = slices.Concat(cell.scenario.Set, set)
	}
	return trials
}

// A claim is one thing that a goal asks: a bound on a cell, or on the spread of several.
type claim struct {
	figure sim.Figure
	band   Span
	cells  []int
	values map[string]string // nil for a spread
}

func (g plannedGoal) claims() []claim {
	var claims []claim
	for _, bound := range g.Bounds {
		band := Span{Low: bound.Low, High: bound.High}
		if bound.Figure == sim.FigureSpread {
			claims = append(claims, claim{bound.Figure, band, g.cells, nil})
			continue
		}
		for i := range g.cells {
			claims = append(claims, claim{bound.Figure, band, g.cells[i : i+1], g.values[i]})
		}
	}
	return claims
}

// span is where the claim's figure lies, given where each figure of each cell does.
func (c claim) span(of func(cell int, figure sim.Figure) Span) Span {
	if c.figure != sim.FigureSpread {
		return of(c.cells[0], c.figure)
	}
	if len(c.cells) == 1 {
		return Span{}
	}
	best, worst := Span{Low: math.Inf(-1), High: math.Inf(-1)}, Span{Low: math.Inf(1), High: math.Inf(1)}
	for _, cell := range c.cells {
		win := of(cell, sim.FigureWin)
		best = Span{Low: max(best.Low, win.Low), High: max(best.High, win.High)}
		worst = Span{Low: min(worst.Low, win.Low), High: min(worst.High, win.High)}
	}
	return Span{Low: max(best.Low-worst.High, 0), High: best.High - worst.Low}
}

// bounds bounds a figure of a trial for a sequential test, each end at the given risk. The bound on a mean needs
// the figure's greatest value. Where the rules give none, it is the approximate one of a single look.
func (t *trial) bounds(f sim.Figure, risk float64) Span {
	m := t.tally.Figures[f]
	switch {
	case t.solved():
		return Span{Low: t.solution.Figures[f], High: t.solution.Figures[f]}
	case inspect.Figure(f).Kind == inspect.Condition:
		count, _ := m.Totals()
		return stats.RateBounds(count, m.Count(), risk)
	case t.unbounded(f):
		e := sampleOf(m).Interval(max(1, m.Mean()), int(math.Ceil(0.025/risk)))
		return Span{Low: max(e.Low, 0), High: e.High}
	}
	return sampleOf(m).Bounds(t.most(f), risk)
}

// unbounded reports whether a figure was sampled, and the rules give it no greatest value.
func (t *trial) unbounded(f sim.Figure) bool { return !t.solved() && math.IsInf(t.most(f), 1) }
