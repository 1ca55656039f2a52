package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// GridOptions are the options of [Grid]. Of the effort, only Fights counts.
type GridOptions struct {
	Options
	Encounters []string   // nil is all
	Vary       Axis       // the columns; with no Path there is one
	Figure     sim.Figure // empty is the win rate

	// Base, unless nil, is other rules, which fight each cell that they have on the same seeds.
	Base *sim.Game

	// Show, unless nil, is given the grid each time that it is sharper. The first may have only one cell.
	Show func(*GridResult)
}

// A GridResult is one figure of some encounters, at each value of a path.
type GridResult struct {
	Figure *inspect.Definition
	Values []string
	Rows   []GridRow

	// Fights is how many each cell has had, and Planned how many it will. That is 0 until it is known.
	Fights, Planned int64

	// Unpaired, unless nil, is the fault for which the base could not be fought.
	Unpaired error
}

// A GridRow is an encounter.
type GridRow struct {
	Encounter string
	Own       string // its own value at the path, if it has one
	Cells     []GridCell
}

// A GridCell is an encounter at one value. Its figures are those of [Sweep] and [Compare] for its seed and count.
type GridCell struct {
	Fights   int64
	Estimate Estimate // NaN until a fight has counted

	Difference Estimate // from the base, or NaN
	Real       bool     // it is more than noise, allowing for all the cells

	Band *GridBand
}

// A GridBand is a goal's bound on the figure in a cell's encounter.
type GridBand struct {
	Goal    string
	Bounds  Span
	Binding bool    // the goal asks for this very cell
	Verdict Verdict // of the cell's 95% interval. To judge a goal, use [Check]
}

const (
	mostGridCells = 2_000

	// GridFights bring any rate to within 3 points.
	GridFights = 1_100
)

// The counted work of a grid's steps, in seconds on one core.
const (
	firstCellWork = 0.02
	firstGridWork = 0.1
	gridStepWork  = 3
	usualGridWork = 8
	mostGridWork  = 60 // for GridFights
)

// Grid fights a rough grid at once and then sharpens it, for a front end that shows each step. It is not promised.
func Grid(ctx context.Context, s sim.Scenario, o GridOptions) (*GridResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	g, err := layOutGrid(s, o)
	if err != nil {
		return nil, err
	}
	err = g.sharpen(ctx)
	if _, inRules := errors.AsType[sim.Problems](err); inRules && o.Base != nil {
		// The fault may be the base's alone, and the figures are still worth having.
		for i, t := range g.trials {
			g.trials[i] = &trial{scenario: t.scenario}
		}
		g.Unpaired, g.Fights, g.Planned = err, 0, 0
		err = g.sharpen(ctx)
	}
	if err != nil {
		return nil, err
	}
	return g.result(), nil
}

// A grid is a result that lacks its figures, and a trial for each cell.
type grid struct {
	GridResult
	options GridOptions
	trials  []*trial
}

func layOutGrid(s sim.Scenario, o GridOptions) (*grid, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(outline.Figures, cmp.Or(o.Figure, sim.FigureWin))
	if err != nil {
		return nil, err
	}
	encounters := outline.Encounters
	if len(o.Encounters) > 0 {
		encounters, err = namesAmong(encounterPath, o.Encounters, encounters)
	} else if len(encounters) == 0 {
		err = refuse("the game has no encounter; add one under encounters")
	}
	if err != nil {
		return nil, err
	}
	g := &grid{options: o, GridResult: GridResult{Figure: outline.Figures.Of(figure), Values: []string{""}}}
	var columns []variation
	if o.Vary.Path != "" {
		if columns, err = variationsOf(s, outline, []Axis{o.Vary}, mostGridCells/len(encounters)); err != nil {
			return nil, err
		}
		if columns[0].isEncounter() {
			return nil, refuse("the rows are the encounters, so the columns need another path")
		}
		g.Values = columns[0].Values
	}
	shared := g.sharedEncounters(s, columns)
	for _, s.Encounter = range encounters {
		row := GridRow{Encounter: s.Encounter}
		if columns != nil {
			row.Own = columns[0].sweepAxis(s, []string{s.Encounter}).Current
		}
		for i, c := range varied(s, columns) {
			t := &trial{scenario: c.scenario}
			if hasName(shared, s.Encounter) {
				t.base = new(c.scenario)
				t.base.Game = o.Base
			}
			g.trials = append(g.trials, t)
			row.Cells = append(row.Cells, GridCell{Band: g.bandAt(s, outline, columns, row.Own, g.Values[i])})
		}
		g.Rows = append(g.Rows, row)
	}
	return g, nil
}

// sharedEncounters names those of the base, if it has the grid's path and figure too.
func (g *grid) sharedEncounters(s sim.Scenario, columns []variation) []string {
	if s.Game = g.options.Base; s.Game == nil {
		return nil
	}
	outline, err := s.Outline()
	if err == nil && columns != nil {
		_, err = variationOf(s, outline, columns[0].Axis)
	}
	if err != nil || !slices.Contains(outline.Figures.Compared(), g.Figure.Name) ||
		outline.Figures.Of(g.Figure.Name).Kind != g.Figure.Kind {
		return nil
	}
	return outline.Encounters
}

// bandAt finds the first goal that asks for a cell, or else the first that bounds the figure in its encounter.
func (g *grid) bandAt(s sim.Scenario, outline *sim.Outline, columns []variation, own, value string) (band *GridBand) {
	same := func(a, b string) bool { return sameName(a, b) || numberIn(a) == numberIn(b) }
	for _, goal := range outline.Goals {
		i := slices.IndexFunc(goal.Bounds, func(b sim.Bound) bool { return b.Figure == g.Figure.Name && b.Trend == 0 })
		skill := cmp.Or(sim.Skill(goal.Skill), sim.SkillTactics)
		if i < 0 || !slices.Contains(goal.Encounters, s.Encounter) || skill != outline.Skill {
			continue
		}
		found := &GridBand{Goal: goal.Name, Bounds: Span{Low: goal.Bounds[i].Low, High: goal.Bounds[i].High}}
		over, err := variationsOf(s, outline, axesOf(goal.Over), mostSweepPoints)
		found.Binding = err == nil && len(goal.By) == 0
		onColumns := false
		for _, v := range over {
			present := v.sweepAxis(s, []string{s.Encounter}).Current
			if columns != nil && v.samePlace(columns[0]) {
				present, onColumns = value, true
			}
			found.Binding = found.Binding &&
				slices.ContainsFunc(v.Values, func(wanted string) bool { return same(wanted, present) })
		}
		if found.Binding = found.Binding && (columns == nil || onColumns || same(own, value)); found.Binding {
			return found
		}
		band = cmp.Or(band, found)
	}
	return band
}

// sharpen fights one cell, and then all of them in steps that grow.
func (g *grid) sharpen(ctx context.Context) error {
	o, first := g.options.Options, g.trials[:1]
	affordable := func(seconds float64, trials []*trial) int64 {
		return int64(min(seconds*sim.WorkPerSecond/workPerFight(trials), mostFights))
	}
	most := cmp.Or(o.Fights, mostFights)
	if err := sample(ctx, o, first, 1); err != nil {
		return err
	}
	if err := sample(ctx, o, first, min(roundDown(affordable(firstCellWork, first)), leastFights, most)); err != nil {
		return err
	}
	for _, t := range g.trials {
		t.guessedWork = first[0].workPerFight()
	}
	n := min(max(roundDown(affordable(firstGridWork, g.trials)), 2), GridFights, most)
	for g.Planned == 0 || g.Fights < g.Planned {
		if g.options.Show != nil {
			g.options.Show(g.result())
		}
		if g.Planned == 0 {
			g.expectRows(ctx)
		}
		if err := sample(ctx, o, g.trials, n); err != nil {
			return err
		}
		if g.Fights = n; g.Planned == 0 {
			enough := min(GridFights, stats.RoundUp(float64(affordable(mostGridWork, g.trials))))
			usual := min(roundDown(affordable(usualGridWork, g.trials)), 1_000_000)
			g.Planned = cmp.Or(o.Fights, max(enough, usual, first[0].tally.Fights, n))
		}
		// Steps are few, since each sets up every cell anew.
		n = min(stats.RoundUp(float64(min(max(5*n, GridFights), n+1+affordable(gridStepWork, g.trials)))), g.Planned)
		if g.Fights < GridFights && 2*n > GridFights {
			n = min(GridFights, g.Planned)
		}
	}
	return nil
}

func (g *grid) result() *GridResult {
	// A grid that is still sharpening is looked at several times, and each look could mistake noise for a change.
	const looks = 8
	tests := len(g.trials)
	if g.Planned == 0 || g.Fights < g.Planned {
		tests *= looks
	}
	r, f := g.GridResult, g.Figure.Name
	r.Rows = slices.Clone(r.Rows)
	for i := range r.Rows {
		r.Rows[i].Cells = slices.Clone(r.Rows[i].Cells)
		for j := range r.Values {
			c, t := &r.Rows[i].Cells[j], g.trials[i*len(r.Values)+j]
			c.Fights, c.Estimate, c.Difference = t.tally.Fights, noValue, noValue
			if t.begun() {
				c.Estimate = t.result().Of(f)
			}
			if t.begun() && t.base != nil {
				c.Difference, c.Real = t.change(f, 1).usual, stats.Nonzero(t.change(f, tests).safe)
			}
			if c.Band != nil {
				c.Band = new(*c.Band)
				c.Band.Verdict = Undecided
				if t.begun() && !t.neverCounted(f) {
					c.Band.Verdict = stats.Test(Span{Low: c.Estimate.Low, High: c.Estimate.High}, c.Band.Bounds)
				}
			}
		}
	}
	return &r
}

// Example is [Replay] for a cell of a grid, without the tide. For a win or a loss it takes a typical one in place of
// the first: of up to 101, that of the median length and, among those as long, of the median hp left.
// It is not promised.
func Example(ctx context.Context, s sim.Scenario, o ReplayOptions) (*ReplayResult, error) {
	o.noTide = true
	first, err := Replay(ctx, s, o)
	if err != nil || !first.Found || first.Condition || first.Find != FindWin && first.Find != FindLoss {
		return first, err
	}
	limit, err := searchLimit(ctx, s, o)
	if err != nil {
		return nil, err
	}
	const enough, shareOfLimit = 101, 20
	var alike []sim.Ending
	for e, err := range inspect.Endings(ctx, s, o.Seed) {
		if err != nil {
			return nil, err
		}
		if e.Outcome == first.Ending.Outcome {
			alike = append(alike, e.Ending)
		}
		if len(alike) == enough || e.Index >= max(limit/shareOfLimit, first.Ending.Index) {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lead := func(e sim.Ending) float64 { return e.HPLeft[sim.Players] - e.HPLeft[sim.Monsters] }
	slices.SortStableFunc(alike, func(a, b sim.Ending) int {
		return cmp.Or(a.Rounds-b.Rounds, cmp.Compare(lead(a), lead(b)))
	})
	rounds := alike[len(alike)/2].Rounds
	alike = slices.DeleteFunc(alike, func(e sim.Ending) bool { return e.Rounds != rounds })
	o.Find, o.Index = "", alike[len(alike)/2].Index
	return Replay(ctx, s, o)
}

// expectRows lets each long row share one program. Many rows are better served by one for any roster.
func (g *grid) expectRows(ctx context.Context) {
	const fewestColumns, mostRows = 4, 8
	if len(g.Values) < fewestColumns || len(g.Rows) > mostRows {
		return
	}
	var ends []sim.Scenario
	for row := range slices.Chunk(g.trials, len(g.Values)) {
		for _, t := range [2]*trial{row[0], row[len(row)-1]} {
			if ends = append(ends, t.scenario); t.base != nil {
				ends = append(ends, *t.base)
			}
		}
	}
	_ = inParallel(g.options.cores(), len(ends), func(i int) error { // the fights will see that ctx has ended
		inspect.ExpectRange(ends[i])
		return ctx.Err()
	})
}
