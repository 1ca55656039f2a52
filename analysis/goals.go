package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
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
			key := fmt.Sprintf("%q%q", goal.Encounter, c.scenario.Give)
			if _, known := cells[key]; !known {
				cells[key], p.cells = len(p.cells), append(p.cells, goalCell{c.scenario, outlines[goal.Encounter]})
			}
			planned.cells, planned.values = append(planned.cells, cells[key]), append(planned.values, c.values)
		}
		p.goals = append(p.goals, planned)
	}
	switch {
	case len(outline.Goals) == 0:
		return nil, refuse("the game has no goals; add some, as in\n  goals:\n    fair: {encounter: %s, win: 55%%..65%%}", outline.Encounter)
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
		band := Span{bound.Low, bound.High}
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
	best, worst := Span{math.Inf(-1), math.Inf(-1)}, Span{math.Inf(1), math.Inf(1)}
	for _, cell := range c.cells {
		win := of(cell, sim.FigureWin)
		best = Span{max(best.Low, win.Low), max(best.High, win.High)}
		worst = Span{min(worst.Low, win.Low), min(worst.High, win.High)}
	}
	return Span{max(best.Low-worst.High, 0), best.High - worst.Low}
}

var outcomeOf = map[sim.Figure]sim.Outcome{
	sim.FigureWin: sim.Win, sim.FigureLoss: sim.Loss, sim.FigureDraw: sim.Draw, sim.FigureTimeout: sim.Timeout,
}

// figure returns any figure that a goal can bound but the spread.
func (r Result) figure(f sim.Figure) Estimate {
	switch f { //nolint:exhaustive // the rest are outcomes
	case sim.FigureRounds:
		return r.Rounds.Estimate
	case sim.FigureHPLeft:
		return r.Players.HPLeft
	case sim.FigureSurvivors:
		return r.Players.Survivors
	}
	return r.Outcomes.Of(outcomeOf[f]).Estimate
}

// sure bounds a figure of a trial of the cell, each end at the given risk.
func (cell goalCell) sure(t *trial, f sim.Figure, risk float64) Span {
	if t.solved() {
		value := t.result().figure(f).Value
		return Span{value, value}
	}
	n := t.tally.Fights
	if outcome, isRate := outcomeOf[f]; isRate {
		return sureRate(t.tally.Outcomes[outcome], n, risk)
	}
	if f == sim.FigureRounds {
		rounds, variance := roundsOf(t.tally.Rounds)
		return sureMean(rounds.Value, variance*float64(n)/float64(max(n-1, 1)), n, float64(cell.outline.MaxRounds), risk)
	}
	m, most, known := t.tally.HPLeft[sim.Players], 1.0, true
	if f == sim.FigureSurvivors {
		players, fixed := headCount(cell.outline.Players)
		m, most, known = t.tally.Survivors[sim.Players], float64(players), fixed
	}
	// The rules give no greatest value for a rolled count, or for hp that has been seen above its start.
	if meanSquare := m.Variance()*float64(n-1)/float64(max(n, 1)) + float64(m.Mean()*m.Mean()); !known || meanSquare > float64(m.Mean()*most)+1e-4 {
		const deviations = 10
		most = max(most, float64(2*m.Mean())+float64(deviations*math.Sqrt(m.Variance())))
	}
	return sureMean(m.Mean(), m.Variance(), n, most, risk)
}
