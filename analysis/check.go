package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// CheckOptions are the options of [Check]. Fights and Precision give the most
// effort behind a figure: one that is settled sooner gets less.
type CheckOptions struct {
	Options
}

// A CheckResult says whether a game meets its goals.
type CheckResult struct {
	Origin
	Passed  bool `json:"passed"` // every goal passes
	Partial bool `json:"partial,omitempty"`

	// Risk bounds the chance that any figure's pass or fail is wrong.
	Risk  float64      `json:"risk"`
	Goals []GoalResult `json:"goals"`
}

// A GoalResult judges one goal. It fails if any of its figures does, and passes if all do.
type GoalResult struct {
	Goal      string       `json:"goal"`
	About     string       `json:"about,omitempty"`
	Encounter string       `json:"encounter"`
	By        []string     `json:"by"`
	Verdict   Verdict      `json:"verdict"`
	Figures   []GoalFigure `json:"figures"`
	Cells     []Cell       `json:"cells"` // each combination of By; one if there is none
}

// A GoalFigure is one figure that a goal bounds.
type GoalFigure struct {
	Figure sim.Figure        `json:"figure"`
	Values map[string]string `json:"values"` // its combination, by path; none for a spread
	Bounds Span              `json:"bounds"`
	Estimate
	Fights int64 `json:"fights"` // for a spread, the fewest of any sampled combination
	Exact  bool  `json:"exact"`

	// Sure is the wider interval that the verdict rests on. It allows for stopping
	// early, and for all the other figures.
	Sure    Span    `json:"sure"`
	Verdict Verdict `json:"verdict"`
}

const (
	checkRisk    = 1e-3
	checkSeconds = 30 // of counted work on one core
)

// Check judges the game's goals: those of the scenario's encounter if it names one,
// and else all. It looks at the fights at set counts, and stops a goal once it is settled.
func Check(ctx context.Context, s sim.Scenario, o CheckOptions) (*CheckResult, error) {
	return check(ctx, s, o.Options, checkRisk)
}

func check(ctx context.Context, s sim.Scenario, o Options, risk float64) (*CheckResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	p, err := planGoals(s, outline)
	if err != nil {
		return nil, err
	}
	c := &checker{plan: p, options: o, trials: p.trials(nil), looks: make([]int, len(p.cells))}
	var ends int
	for _, goal := range p.goals {
		ends += 2 * len(goal.Bounds) * len(goal.cells)
	}
	c.risk = risk / float64(max(ends, 1))

	err = c.settle(ctx)
	if err != nil && !(stopped(err) && slices.ContainsFunc(c.trials, (*trial).begun)) {
		return nil, err
	}
	r := &CheckResult{Origin: originOf(outline, o.Seed), Partial: err != nil, Risk: risk, Goals: c.results()}
	if s.Encounter == "" {
		r.Encounter = ""
	}
	r.Passed = !slices.ContainsFunc(r.Goals, func(g GoalResult) bool { return g.Verdict != Pass })
	return r, err
}

type checker struct {
	*plan
	options Options
	trials  []*trial // by cell
	looks   []int    // the last look at each
	risk    float64  // for one end of one figure, over all its looks
}

// fightsAt is the fights of a look: 500, 2,000, 8,000, and from there twice as many each time.
func fightsAt(look int) int64 { return 500 << (look + min(look, 2)) }

func (c *checker) settle(ctx context.Context) error {
	o := c.options
	if o.Exact {
		return solveAll(ctx, o, c.trials)
	}
	most := cmp.Or(o.Fights, o.fightsForPrecision())
	var solvedUpTo int64
	open := c.open()
	for look := 0; len(open) > 0; look++ {
		n := min(fightsAt(look), cmp.Or(most, mostFights))
		var trials []*trial
		for _, cell := range open {
			trials, c.looks[cell] = append(trials, c.trials[cell]), look
		}
		if err := sample(ctx, o, trials, n); err != nil {
			return err
		}
		if look > 0 { // an exact figure is better than a settled one, if it is cheap
			open = c.open()
		}
		last := n == most || most == 0 && c.secondsWith(open, fightsAt(look+1)) > cmp.Or(o.portion, 1)*checkSeconds
		// Solving may take the work of the fights still to come. Each try is allowed far more than the last.
		const worth = 40
		if o.Fights == 0 && (n >= solvedUpTo || last) {
			solvedUpTo = worth * n
			if err := c.solve(ctx, open, solvedUpTo); err != nil {
				return err
			}
		}
		if open = c.open(); last {
			break
		}
	}
	return nil
}

// solve tries the cells of each encounter apart, as one may be small and another large.
func (c *checker) solve(ctx context.Context, cells []int, fights int64) error {
	for len(cells) > 0 {
		var alike []*trial
		outline := c.cells[cells[0]].outline
		cells = filter(cells, func(cell int) bool {
			if c.cells[cell].outline == outline {
				alike = append(alike, c.trials[cell])
			}
			return c.cells[cell].outline != outline
		})
		if err := solveCheaper(ctx, c.options, alike, fights); err != nil {
			return err
		}
	}
	return nil
}

// secondsWith is the counted work of the check if some cells go on to n fights.
func (c *checker) secondsWith(cells []int, n int64) float64 {
	var work float64
	for _, t := range c.trials {
		work += float64(t.tally.Work)
	}
	for _, cell := range cells {
		t := c.trials[cell]
		work += float64(t.workPerFight() * float64(n-t.tally.Fights))
	}
	return work / sim.WorkPerSecond
}

func (c *checker) sure(cell int, f sim.Figure) Span {
	return c.cells[cell].sure(c.trials[cell], f, riskAt(c.looks[cell], c.risk))
}

// open returns the cells whose fights could still change a goal's verdict.
func (c *checker) open() []int {
	var open []int
	for _, goal := range c.goals {
		var cells []int
		verdict := Pass
		for _, claim := range goal.claims() {
			own := verdictOf(claim.span(c.sure), claim.band)
			if verdict = verdict.and(own); own == Undecided || !c.trials[claim.cells[0]].begun() {
				cells = append(cells, claim.cells...)
			}
		}
		if verdict == Undecided || !c.trials[goal.cells[0]].begun() {
			open = append(open, cells...)
		}
	}
	return filter(unique(open), func(cell int) bool { return !c.trials[cell].solved() })
}

func (c *checker) results() []GoalResult {
	results := make([]Result, len(c.trials))
	for i, t := range c.trials {
		results[i] = t.result()
	}
	var goals []GoalResult
	for _, goal := range c.goals {
		g := GoalResult{Goal: goal.Name, About: goal.About, Encounter: goal.Encounter, By: goal.By, Verdict: Pass}
		for i, cell := range goal.cells {
			g.Cells = append(g.Cells, Cell{goal.values[i], results[cell]})
		}
		for _, claim := range goal.claims() {
			f := c.figure(claim, results)
			g.Figures, g.Verdict = append(g.Figures, f), g.Verdict.and(f.Verdict)
		}
		goals = append(goals, g)
	}
	return goals
}

func (c *checker) figure(claim claim, results []Result) GoalFigure {
	f := GoalFigure{Figure: claim.figure, Values: claim.values, Bounds: claim.band, Exact: true, Sure: claim.span(c.sure)}
	value := claim.span(func(cell int, figure sim.Figure) Span {
		return Span{results[cell].figure(figure).Value, results[cell].figure(figure).Value}
	})
	interval := claim.span(func(cell int, figure sim.Figure) Span {
		return Span{results[cell].figure(figure).Low, results[cell].figure(figure).High}
	})
	f.Estimate, f.Verdict = Estimate{value.Low, interval.Low, interval.High}, verdictOf(f.Sure, claim.band)
	for _, cell := range claim.cells {
		if r := results[cell]; !r.Exact && (f.Exact || r.Fights < f.Fights) {
			f.Exact, f.Fights = false, r.Fights
		}
	}
	if !f.Exact && f.Fights == 0 {
		f.Estimate, f.Verdict = exactly(math.NaN()), Undecided
	}
	return f
}
