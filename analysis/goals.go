package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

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
	over   []SweepAxis
	cells  []int               // in plan.cells, one for each encounter and each combination of Over and By
	values []map[string]string // of each of those
	groups []goalGroup

	ruledOut []map[string]string // the combinations of By that no unit can have, which are left out
}

// A goalGroup is the cells of a goal that differ only in By.
type goalGroup struct {
	encounter   string
	values      map[string]string // of Over, and the encounter if there are several
	first, last int               // in plannedGoal.cells; last is past the end
	previous    int               // the group that a trend comes from, or -1
}

type goalCell struct {
	scenario sim.Scenario
	outline  *sim.Outline // of its encounter
	own      int          // how many settings, at the end of the scenario's, are a goal's
}

// A planner makes a plan.
type planner struct {
	*plan
	scenario sim.Scenario
	known    map[string]int // cells, by their scenarios
	outlines map[string]*sim.Outline
}

func (p *planner) outline(encounter string) (outline *sim.Outline, err error) {
	if p.outlines[encounter] == nil {
		s := p.scenario
		s.Encounter = encounter
		p.outlines[encounter], err = s.Outline()
	}
	return p.outlines[encounter], err
}

// cell returns the index of the cell in which a goal judges a scenario.
func (p *planner) cell(goal sim.Goal, s sim.Scenario) (int, error) {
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
	p.known[key], p.cells = len(p.cells), append(p.cells, goalCell{s, outline, len(s.Set) - len(p.scenario.Set)})
	return len(p.cells) - 1, err
}

func (p *planner) add(goal sim.Goal) error {
	g := plannedGoal{Goal: goal}
	for _, encounter := range goal.Encounters {
		s := p.scenario
		s.Encounter = encounter
		outline, err := p.outline(encounter)
		if err != nil {
			return err
		}
		over, err := variationsOf(s, outline, axesOf(goal.Over), mostSweepPoints)
		if err == nil && g.groups == nil {
			err = tryValues(s, over)
		}
		if err != nil {
			return refuse("in the goal %s: %s", goal.Name, err)
		}
		g.over = nil
		for _, v := range over {
			g.over = append(g.over, v.sweepAxis(s, nil))
		}
		for step, c := range varied(s, over) {
			group := goalGroup{encounter: c.scenario.Encounter, values: c.values, previous: len(g.groups) - 1}
			if step == 0 && over != nil {
				group.previous = -1
			}
			if len(goal.Encounters) > 1 {
				group.values[encounterPath] = cmp.Or(group.values[encounterPath], encounter)
			}
			if err := p.addGroup(&g, group, c.scenario); err != nil {
				return err
			}
		}
	}
	if len(g.claims()) == 0 {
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

func (p *planner) addGroup(g *plannedGoal, group goalGroup, s sim.Scenario) error {
	_, combinations, err := combine(s, g.By)
	if err != nil {
		return err
	}
	group.first = len(g.cells)
	for _, c := range combinations {
		if c.ruledOut {
			if !slices.ContainsFunc(g.ruledOut, func(v map[string]string) bool { return maps.Equal(v, c.values) }) {
				g.ruledOut = append(g.ruledOut, c.values)
			}
			continue
		}
		cell, err := p.cell(g.Goal, c.scenario)
		if err != nil {
			return err
		}
		maps.Copy(c.values, group.values)
		g.cells, g.values = append(g.cells, cell), append(g.values, c.values)
	}
	group.last = len(g.cells)
	g.groups = append(g.groups, group)
	return nil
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
	p := &planner{plan: &plan{}, scenario: s, known: map[string]int{}, outlines: map[string]*sim.Outline{}}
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
	return p.plan, nil
}

// with returns the cell's scenario with more settings, which a goal's own still beat.
func (c goalCell) with(set []sim.Setting) sim.Scenario {
	s := c.scenario
	s.Set = slices.Insert(slices.Clone(s.Set), len(s.Set)-c.own, set...)
	return s
}

// trials returns a trial for each cell, with more settings.
func (p *plan) trials(set []sim.Setting) []*trial {
	trials := make([]*trial, len(p.cells))
	for i, cell := range p.cells {
		trials[i] = &trial{scenario: cell.with(set)}
	}
	return trials
}

// A claim is one thing that a goal asks: a bound on a cell, or on the spread of several, or
// on how far either has moved since the step before.
type claim struct {
	figure    sim.Figure
	band      Span
	cells     []int
	encounter string
	values    map[string]string // for a spread, without those of By

	trend  int
	before []int             // for a trend, the cells of the step before
	from   map[string]string // and their values
}

// all lists every cell that the claim rests on.
func (c claim) all() []int { return slices.Concat(c.before, c.cells) }

// trendBands leave out 0, and all that [stats.Test] takes for it.
var trendBands = map[int]Span{
	1:  {Low: 2 * stats.Negligible, High: math.Inf(1)},
	-1: {Low: math.Inf(-1), High: -2 * stats.Negligible},
}

func (g plannedGoal) claims() []claim {
	var claims []claim
	for _, bound := range g.Bounds {
		for _, group := range g.groups {
			own := g.claimsOn(bound, group)
			switch {
			case bound.Trend == 0:
				claims = append(claims, own...)
			case group.previous >= 0:
				claims = append(claims, g.stepsTo(own, g.claimsOn(bound, g.groups[group.previous]), bound.Trend)...)
			}
		}
	}
	return claims
}

func (g plannedGoal) claimsOn(bound sim.Bound, group goalGroup) (claims []claim) {
	c := claim{figure: bound.Figure, band: Span{Low: bound.Low, High: bound.High}, encounter: group.encounter}
	if bound.Figure == sim.FigureSpread {
		c.cells, c.values = g.cells[group.first:group.last], group.values
		return []claim{c}
	}
	for i := group.first; i < group.last; i++ {
		c.cells, c.values = g.cells[i:i+1], g.values[i]
		claims = append(claims, c)
	}
	return claims
}

// stepsTo sets each claim against the one of the step before that has the same options.
func (g plannedGoal) stepsTo(claims, before []claim, trend int) (steps []claim) {
	options := func(c claim) (key string) {
		for _, path := range g.By {
			key += strconv.Quote(c.values[path])
		}
		return key
	}
	earlier := map[string]claim{}
	for _, c := range before {
		earlier[options(c)] = c
	}
	for _, c := range claims {
		if b, found := earlier[options(c)]; found {
			c.trend, c.band, c.before, c.from = trend, trendBands[trend], b.cells, b.values
			steps = append(steps, c)
		}
	}
	return steps
}

// span is where the claim's figure lies, given where each figure of each cell does.
func (c claim) span(of func(cell int, figure sim.Figure) Span) Span {
	now := c.spanIn(c.cells, of)
	if c.before == nil {
		return now
	}
	before := c.spanIn(c.before, of)
	return Span{Low: now.Low - before.High, High: now.High - before.Low}
}

func (c claim) spanIn(cells []int, of func(cell int, figure sim.Figure) Span) Span {
	if c.figure != sim.FigureSpread {
		return of(cells[0], c.figure)
	}
	if len(cells) == 1 {
		return Span{}
	}
	best, worst := Span{Low: math.Inf(-1), High: math.Inf(-1)}, Span{Low: math.Inf(1), High: math.Inf(1)}
	for _, cell := range cells {
		win := of(cell, sim.FigureWin)
		best = Span{Low: max(best.Low, win.Low), High: max(best.High, win.High)}
		worst = Span{Low: min(worst.Low, win.Low), High: min(worst.High, win.High)}
	}
	return Span{Low: max(best.Low-worst.High, 0), High: best.High - worst.Low}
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
