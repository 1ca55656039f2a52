package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// A Verdict says whether a figure lies within its bounds: "pass", "fail" or "undecided".
type Verdict = stats.Verdict

// The verdicts.
const (
	Pass      = stats.Pass
	Fail      = stats.Fail
	Undecided = stats.Undecided // the fights allowed do not settle it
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

	// Risk bounds the chance that any figure's pass or fail is wrong, but for those that are approximate.
	Risk  float64      `json:"risk"`
	Goals []GoalResult `json:"goals"`
}

// A GoalResult judges one goal. It fails if any of its figures does, and passes if all do.
type GoalResult struct {
	Goal       string       `json:"goal"`
	About      string       `json:"about,omitempty"`
	Skill      sim.Skill    `json:"skill,omitempty"` // the players', if the goal gives it
	Encounter  string       `json:"encounter"`       // the first of Encounters
	Encounters []string     `json:"encounters"`
	Over       []SweepAxis  `json:"over"`
	By         []string     `json:"by"`
	Verdict    Verdict      `json:"verdict"`
	Figures    []GoalFigure `json:"figures"`

	// Cells holds each encounter, with each combination of Over and By. Where there are several
	// encounters, the values name it under "encounter".
	Cells []Cell `json:"cells"`

	// RuledOut are the combinations of By that no unit can have, as in [Cell]. They are not judged.
	RuledOut []map[string]string `json:"ruled_out,omitempty"`
}

// A GoalFigure is one figure that a goal bounds.
type GoalFigure struct {
	Figure    sim.Figure        `json:"figure"`
	Encounter string            `json:"encounter"`
	Values    map[string]string `json:"values"` // its cell's; for a spread, without those of By
	Bounds    Span              `json:"bounds"`

	// Trend is "rising" or "falling" for one step of such a bound. The estimate is then the
	// figure at Values minus that at From, and Bounds has one end at 0 and the other infinite.
	Trend string            `json:"trend,omitempty"`
	From  map[string]string `json:"from,omitempty"`

	Estimate
	Fights int64 `json:"fights"` // for a spread, the fewest of any sampled combination
	Exact  bool  `json:"exact"`

	// Counted is how many of Fights counted towards a measure that has a when.
	Counted *int64 `json:"counted,omitempty"`

	// Sure is the wider interval that the verdict rests on. It allows for stopping
	// early, and for all the other figures.
	Sure    Span    `json:"sure"`
	Verdict Verdict `json:"verdict"`

	// Approximate is set where the rules give the figure no greatest value, so that a fight too rare
	// to be seen could move its mean by any amount. It is judged only at full effort.
	Approximate bool `json:"approximate,omitempty"`
}

const (
	checkRisk    = 1e-3
	checkSeconds = 30 // of counted work on one core

	// Unless the options say otherwise, an approximate figure is judged from fullEffort fights, or from
	// fewestForEffort once its cell has taken its share of effortSeconds.
	fullEffort      = 1_000_000
	fewestForEffort = 8000
	effortSeconds   = 2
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
	c := &checker{plan: p, options: o, trials: p.trials(), looks: make([]int, len(p.cells)), lastFights: -1}
	c.spareMeasures(outline.Figures)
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

	lastFights int64 // those of the last look that the effort allowed, once it was taken; else -1
}

// spareMeasures marks the cells in which no goal bounds a measure. Adding one to a game must not
// take away the exact solution that such a goal may rest on.
func (c *checker) spareMeasures(figures sim.Figures) {
	for _, t := range c.trials {
		t.spareMeasures = len(figures.Measures) > 0
	}
	for _, goal := range c.goals {
		if slices.ContainsFunc(goal.Bounds, func(b sim.Bound) bool { return figures.Of(b.Figure).Own }) {
			for _, cell := range goal.cells {
				c.trials[cell].spareMeasures = false
			}
		}
	}
}

// fightsAt is the fights of a look: 500, 2,000, 8,000, and from there twice as many each time.
func fightsAt(look int) int64 { return 500 << (look + min(look, 2)) }

func (c *checker) settle(ctx context.Context) error {
	o := c.options
	if o.Exact {
		return solveAll(ctx, o, c.trials)
	}
	most := cmp.Or(o.Fights, o.fightsForPrecision())
	seconds, first := cmp.Or(o.portion, 1)*checkSeconds, fightsAt(0)
	if most == 0 {
		piloted, err := pilot(ctx, o, c.trials, pilotFights, seconds*sim.WorkPerSecond)
		if err != nil {
			return err
		}
		first = max(int64(min(float64(first), seconds*sim.WorkPerSecond/workPerFight(c.trials))), piloted)
	}
	var solvedUpTo int64
	open := make([]int, len(c.cells))
	for cell := range open {
		open[cell] = cell
	}
	for look := 0; len(open) > 0; look++ {
		n := min(fightsAt(look), cmp.Or(most, mostFights))
		if look == 0 {
			n = min(n, first)
		}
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
		last := n == most || most == 0 && c.secondsWith(open, fightsAt(look+1)) > seconds
		// Solving may take the work of the fights still to come. Each try is allowed far more than the last.
		const worth = 40
		if o.Fights == 0 && (n >= solvedUpTo || last) {
			solvedUpTo = worth * n
			if err := c.solve(ctx, open, solvedUpTo); err != nil {
				return err
			}
		}
		if last {
			c.lastFights = n
			break
		}
		open = c.open()
	}
	return nil
}

// solve tries the cells of each encounter apart, as one may be small and another large.
func (c *checker) solve(ctx context.Context, cells []int, fights int64) error {
	var encounters []*sim.Outline
	alike := map[*sim.Outline][]*trial{}
	for _, cell := range cells {
		outline := c.cells[cell].outline
		encounters, alike[outline] = append(encounters, outline), append(alike[outline], c.trials[cell])
	}
	encounters = lists.Unique(encounters)
	return inParallel(c.options.cores(), len(encounters), func(i int) error {
		return solveCheaper(ctx, c.options, alike[encounters[i]], fights)
	})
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

// sure is where a claim's figure surely lies.
func (c *checker) sure(claim claim) Span {
	return claim.Span(func(cell int) Span { return c.bounds(cell, claim.read()) })
}

// bounds is where a figure of a cell surely lies.
func (c *checker) bounds(cell int, f sim.Figure) Span {
	t, o := c.trials[cell], c.options
	switch {
	case !t.approximate(f):
		return t.bounds(f, stats.RiskAt(c.looks[cell], c.risk))
	case t.tally.Fights != c.lastFights && !(o.usualEffort() && c.hasFullEffort(t)):
		if t.figures().Of(f).Own {
			return anywhere
		}
		return Span{High: math.Inf(1)}
	case t.neverCounted(f):
		return Span{Low: math.NaN(), High: math.NaN()}
	}
	return t.bounds(f, c.risk)
}

func (c *checker) hasFullEffort(t *trial) bool {
	share := cmp.Or(c.options.portion, 1) * effortSeconds * sim.WorkPerSecond / float64(len(c.trials))
	return t.tally.Fights >= fullEffort || t.tally.Fights >= fewestForEffort && float64(t.tally.Work) >= share
}

// open returns the cells whose fights could still change a goal's verdict.
func (c *checker) open() []int {
	var open []int
	for _, goal := range c.goals {
		var cells []int
		verdict := Pass
		for _, claim := range goal.claims {
			own := stats.Test(c.sure(claim), claim.Band)
			verdict = stats.Both(verdict, own)
			if own == Undecided {
				cells = append(cells, claim.All()...)
			}
		}
		if verdict == Undecided {
			open = append(open, cells...)
		}
	}
	return lists.Filter(lists.Unique(open), func(cell int) bool { return !c.trials[cell].solved() })
}

func (c *checker) results() []GoalResult {
	results := make([]Result, len(c.trials))
	for i, t := range c.trials {
		results[i] = t.result()
	}
	var goals []GoalResult
	for _, goal := range c.goals {
		g := GoalResult{Goal: goal.Name, About: goal.About, Encounter: goal.Encounter, By: goal.By}
		g.Encounters, g.Over, g.Verdict, g.RuledOut = goal.Encounters, goal.over, Pass, goal.ruledOut
		g.Skill = sim.Skill(goal.Skill)
		for i, cell := range goal.cells {
			g.Cells = append(g.Cells, Cell{Values: goal.values[i], Result: results[cell]})
		}
		for _, claim := range goal.claims {
			f := c.figure(claim, results)
			g.Figures, g.Verdict = append(g.Figures, f), stats.Both(g.Verdict, f.Verdict)
		}
		goals = append(goals, g)
	}
	return goals
}

func (c *checker) figure(claim claim, results []Result) GoalFigure {
	of := func(cell int) Estimate { return results[cell].Of(claim.read()) }
	value := claim.Value(func(cell int) float64 { return of(cell).Value })
	interval := claim.Span(func(cell int) Span { return Span{Low: of(cell).Low, High: of(cell).High} })
	f := GoalFigure{
		Figure: claim.figure, Encounter: claim.encounter, Values: claim.values, From: claim.from, Bounds: claim.Band,
		Estimate: Estimate{Value: value, Low: interval.Low, High: interval.High}, Sure: c.sure(claim), Exact: true,
	}
	f.Verdict = stats.Test(f.Sure, claim.Band)
	switch claim.trend {
	case 1:
		f.Trend, f.Bounds.Low = "rising", 0
	case -1:
		f.Trend, f.Bounds.High = "falling", 0
	}
	for _, cell := range claim.All() {
		f.Approximate = f.Approximate || c.trials[cell].approximate(claim.figure)
		r := results[cell]
		if !r.Exact && (f.Exact || r.Fights < f.Fights) {
			f.Exact, f.Fights = false, r.Fights
		}
		m, conditional := r.Measures[claim.figure], c.trials[cell].figures().Of(claim.figure).Conditional
		if !r.Exact && conditional && (f.Counted == nil || m.Fights < *f.Counted) {
			f.Counted = &m.Fights
		}
	}
	if !f.Exact && f.Fights == 0 {
		f.Estimate, f.Verdict = stats.Exactly(math.NaN()), Undecided
	}
	return f
}
