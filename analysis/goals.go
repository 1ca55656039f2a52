package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/claims"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A plan is a game's goals, and the scenarios that they are judged on. Goals that
// ask about the same scenario share its fights.
type plan struct {
	goals []plannedGoal
	cells []goalCell

	base     sim.Scenario
	known    map[string]int // cells, by their scenarios
	outlines map[string]*sim.Outline
}

type plannedGoal struct {
	sim.Goal
	over   []SweepAxis
	cells  []int               // in plan.cells, one for each encounter and each combination of Over and By
	values []map[string]string // of each of those
	claims []claim

	ruledOut []map[string]string // the combinations of By that no unit can have, which are left out
}

// A claim is a bound on a cell, or on the spread of several, or on how far either has moved since the step before.
type claim struct {
	claims.Claim
	figure    sim.Figure
	encounter string
	values    map[string]string // for a spread, without those of By
	options   string            // those of By alone, by which a trend finds it in the step before

	trend int
	from  map[string]string // for a trend, the values of the step before
}

// A goalStep is the cells of a goal that differ only in By, as claims that have no bound yet.
type goalStep struct {
	each   []claim
	spread claim
	first  bool // of an encounter's steps over some values, so no trend leads to it
}

type goalCell struct {
	scenario sim.Scenario
	outline  *sim.Outline // of its encounter
	own      int          // how many settings, at the end of the scenario's, are a goal's
}

func (p *plan) outline(encounter string) (outline *sim.Outline, err error) {
	if p.outlines[encounter] == nil {
		s := p.base
		s.Encounter = encounter
		p.outlines[encounter], err = s.Outline()
	}
	return p.outlines[encounter], err
}

// cell returns the index of the cell in which a goal judges a scenario.
func (p *plan) cell(goal sim.Goal, s sim.Scenario) (int, error) {
	if goal.Skill != "" {
		s.Skill = sim.Skill(goal.Skill)
	}
	key := fmt.Sprintf("%#v", s)
	if cell, known := p.known[key]; known {
		return cell, nil
	}
	if len(p.cells) == mostCombinations {
		return 0, refuse("the goals ask about more than %d scenarios, which is the limit", mostCombinations)
	}
	outline, err := p.outline(s.Encounter)
	p.known[key], p.cells = len(p.cells), append(p.cells, goalCell{s, outline, len(s.Set) - len(p.base.Set)})
	return len(p.cells) - 1, err
}

func (p *plan) add(goal sim.Goal) error {
	g := plannedGoal{Goal: goal}
	var steps []goalStep
	for _, encounter := range goal.Encounters {
		s := p.base
		s.Encounter = encounter
		outline, err := p.outline(encounter)
		if err != nil {
			return err
		}
		over, err := variationsOf(s, outline, axesOf(goal.Over), mostSweepPoints)
		if err == nil && steps == nil {
			err = tryValues(s, over)
		}
		if err != nil {
			return refuse("in the goal %s: %s", goal.Name, err)
		}
		g.over = nil
		for _, v := range over {
			g.over = append(g.over, v.sweepAxis(s, nil))
		}
		for i, c := range varied(s, over) {
			if len(goal.Encounters) > 1 {
				c.values[encounterPath] = cmp.Or(c.values[encounterPath], encounter)
			}
			step, err := p.addStep(&g, c)
			if err != nil {
				return err
			}
			step.first = i == 0 && over != nil
			steps = append(steps, step)
		}
	}
	for _, bound := range goal.Bounds {
		g.claims = append(g.claims, claimsOf(bound, steps)...)
	}
	if len(g.claims) == 0 {
		return refuse("the goal %s has only one step, so nothing can rise or fall", goal.Name)
	}
	p.goals = append(p.goals, g)
	return nil
}

// tryValues finds a value that the rules refuse before any fight does. Of numbers in order it tries the two ends.
func tryValues(s sim.Scenario, variations []variation) error {
	for _, v := range variations {
		values := v.Values
		if orderedNumbers(values) != nil {
			values = []string{values[0], values[len(values)-1]}
		}
		for _, value := range values {
			tried := s
			v.apply(&tried, value)
			_, err := tried.Outline()
			if problems, refused := errors.AsType[sim.Problems](err); refused {
				return refuse("%s cannot be %s: %s", v.Path, value, problems[0].Message)
			}
		}
	}
	return nil
}

// addStep gives a goal its cells at one combination of Over.
func (p *plan) addStep(g *plannedGoal, at combination) (goalStep, error) {
	_, combinations, err := combine(at.scenario, g.By)
	if err != nil {
		return goalStep{}, err
	}
	encounter := at.scenario.Encounter
	step := goalStep{spread: claim{Claim: claims.Claim{Spread: true}, encounter: encounter, values: at.values}}
	for _, c := range combinations {
		if c.ruledOut {
			if !slices.ContainsFunc(g.ruledOut, func(v map[string]string) bool { return maps.Equal(v, c.values) }) {
				g.ruledOut = append(g.ruledOut, c.values)
			}
			continue
		}
		cell, err := p.cell(g.Goal, c.scenario)
		if err != nil {
			return goalStep{}, err
		}
		own := claim{encounter: encounter, values: c.values, options: fmt.Sprintf("%q", c.values)}
		own.Cells = []int{cell}
		maps.Copy(own.values, at.values)
		g.cells, g.values = append(g.cells, cell), append(g.values, own.values)
		step.each, step.spread.Cells = append(step.each, own), append(step.spread.Cells, cell)
	}
	return step, nil
}

// within narrows a goal to one of its encounters, unless it sets them against each other.
func within(goal sim.Goal, encounter string) sim.Goal {
	if goal.Over != nil || !slices.ContainsFunc(goal.Bounds, func(b sim.Bound) bool { return b.Trend != 0 }) {
		goal.Encounter, goal.Encounters = encounter, []string{encounter}
	}
	return goal
}

// planGoals takes the goals of the scenario's encounter if it names one, and else all.
func planGoals(s sim.Scenario, outline *sim.Outline) (*plan, error) {
	p := &plan{base: s, known: map[string]int{}, outlines: map[string]*sim.Outline{}}
	for _, goal := range outline.Goals {
		if s.Encounter != "" {
			if !slices.Contains(goal.Encounters, outline.Encounter) {
				continue
			}
			goal = within(goal, outline.Encounter)
		}
		if err := p.add(goal); err != nil {
			return nil, err
		}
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

// with returns the cell's scenario with more settings, which a goal's own still beat.
func (c goalCell) with(set []sim.Setting) sim.Scenario {
	s := c.scenario
	s.Set = slices.Insert(slices.Clone(s.Set), len(s.Set)-c.own, set...)
	return s
}

// trials returns a new trial for each cell.
func (p *plan) trials() []*trial {
	trials := make([]*trial, len(p.cells))
	for i, cell := range p.cells {
		trials[i] = &trial{scenario: cell.scenario}
	}
	return trials
}

// trendBands leave out 0, and all that [stats.Test] takes for it.
var trendBands = map[int]Span{
	1:  {Low: 2 * stats.Negligible, High: math.Inf(1)},
	-1: {Low: math.Inf(-1), High: -2 * stats.Negligible},
}

// claimsOf puts a bound on each step. A trend sets a claim against that with the same options in the step before.
func claimsOf(bound sim.Bound, steps []goalStep) (all []claim) {
	var before map[string]claim
	for _, step := range steps {
		own, now := step.each, map[string]claim{}
		if bound.Figure == sim.FigureSpread {
			own = []claim{step.spread}
		}
		for _, c := range own {
			now[c.options] = c
			c.figure, c.Band = bound.Figure, Span{Low: bound.Low, High: bound.High}
			if bound.Trend != 0 {
				b, found := before[c.options]
				if step.first || !found {
					continue
				}
				c.trend, c.Band, c.Before, c.from = bound.Trend, trendBands[bound.Trend], b.Cells, b.values
			}
			all = append(all, c)
		}
		before = now
	}
	return all
}

// read is the figure that the claim takes from each cell.
func (c claim) read() sim.Figure {
	if c.Spread {
		return sim.FigureWin
	}
	return c.figure
}

// anywhere is the span of a figure of which nothing is known.
var anywhere = Span{Low: math.Inf(-1), High: math.Inf(1)}

// bounds bounds a figure of a trial for a sequential test, each end at the given risk. The bound on a mean needs
// the figure's greatest value. Where the rules give none, it is the approximate one of a single look.
// It is NaN, which meets no goal, for a measure that is known to have no value.
func (t *trial) bounds(f sim.Figure, risk float64) Span {
	m, d, tests := t.tally.Figures[f], t.figures().Of(f), int(math.Ceil(0.025/risk))
	switch {
	case t.solved():
		return Span{Low: exactly(t.solution, f), High: exactly(t.solution, f)}
	case d.Own && (m.Count() == 0 || d.Kind == inspect.Number && (stats.Unbounded{Sample: sampleOf(m)}).Few()):
		return anywhere
	case d.Kind == inspect.Condition:
		count, _ := m.Totals()
		return stats.RateBounds(count, m.Count(), risk)
	case d.Own:
		e := unboundedOf(m, talliedMeasure(t.tally, f)).Safe(tests)
		return Span{Low: e.Low, High: e.High}
	case t.unbounded(f):
		e := sampleOf(m).Interval(max(1, m.Mean()), tests)
		return Span{Low: max(e.Low, 0), High: e.High}
	}
	return sampleOf(m).Bounds(t.most(f), risk)
}

// unbounded reports whether a figure was sampled, and the rules give it no greatest value.
func (t *trial) unbounded(f sim.Figure) bool { return !t.solved() && math.IsInf(t.most(f), 1) }

// approximate reports whether fights that were never seen could overturn any verdict on a figure.
func (t *trial) approximate(f sim.Figure) bool {
	return t.unbounded(f) || !t.solved() && t.tally.Fights > 0 && t.figures().Of(f).Own && t.neverCounted(f)
}
