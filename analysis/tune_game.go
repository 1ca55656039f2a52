package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/analysis/internal/tune"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A tuneGame fights the settings of one search. It implements [tune.Game].
type tuneGame struct {
	ctx     context.Context //nolint:containedctx // it lives for one call
	options Options
	outline *sim.Outline
	*plan   // its cells go on past the goals', to encounters that have no goal

	problem  tune.Problem
	knobs    []knob
	families []string        // of the knobs: their paths, less the names of their definitions
	columns  []sim.Figure    // of a score, after those that every score has
	rates    []UnboundedRate // those of the problem, before any change

	fought map[*tune.Trial]*trial
	checks [tune.Attempts + 1]*CheckResult // the first is of the game as it is
	faults faults
}

func newTuneGame(ctx context.Context, s sim.Scenario, o Options) (*tuneGame, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	p, err := planGoals(s, outline)
	if err != nil {
		return nil, err
	}
	if len(outline.Knobs) == 0 {
		const text = "the game does not say what may change; add ranges, as in\n  tune:\n    %s.hp: 10..30"
		return nil, refuse(text, outline.Units[len(outline.Units)-1])
	}
	g := &tuneGame{ctx: ctx, options: o, outline: outline, plan: p, fought: map[*tune.Trial]*trial{}}
	g.problem = tune.Problem{Cells: len(p.cells), Seed: o.Seed, Sample: o.Fights > 0}
	for _, goal := range p.goals {
		var claims []tune.Claim
		for _, c := range goal.claims {
			claims = append(claims, g.claim(c))
		}
		g.problem.Goals = append(g.problem.Goals, claims)
	}
	for _, written := range outline.Knobs {
		if err := g.addKnob(written); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// guides are the columns that still move where a figure is stuck, with the signs of their effects on it.
var guides = map[sim.Figure]tune.Claim{
	sim.FigureWin:       {Guide: tune.Lean, Sign: 1},
	sim.FigureSpread:    {Guide: tune.Lean, Sign: 1},
	sim.FigureHPLeft:    {Guide: tune.Lean, Sign: 1},
	sim.FigureSurvivors: {Guide: tune.Lean, Sign: 1},
	sim.FigureLoss:      {Guide: tune.Lean, Sign: -1},
	sim.FigureTimeout:   {Guide: tune.Stall, Sign: 1},
}

func (g *tuneGame) claim(c claim) tune.Claim {
	own := guides[c.figure]
	own.Claim, own.Share, own.Most = c.Claim, true, 1
	if c.read() == sim.FigureWin {
		return own
	}
	own.Column = tune.Stall + 1 + indexOrAdd(&g.columns, c.figure)
	switch d := g.outline.Figures.Of(c.figure); {
	case d.Kind == inspect.Number:
		own.Share, own.Least, own.Most = false, math.Inf(-1), math.Inf(1)
	case !d.Own:
		own.Share = d.IsShare()
		for _, cell := range c.All() {
			own.Most = max(own.Most, (&trial{scenario: g.cells[cell].scenario}).most(c.figure))
		}
	}
	return own
}

// indexOrAdd returns the index of an item in a list, at whose end it is put if it is new.
func indexOrAdd[T comparable](list *[]T, item T) int {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return slices.Index(*list, item)
}

// A knob is a tune range of the file's, and where it leads.
type knob struct {
	sim.Knob
	place  inspect.Place
	signed bool // its values are written with their sign
}

func (k knob) text(value float64) string {
	text := edit.Number{Value: value, Percent: k.Percent}.String()
	if k.signed && !strings.HasPrefix(text, "-") {
		return "+" + text
	}
	return text
}

// addKnob finds the number that a range stands at, if that is a number of the range's kind.
func (g *tuneGame) addKnob(written sim.Knob) error {
	place, err := inspect.Locate(g.base, written.Path)
	if err != nil {
		return err
	}
	section, rest, _ := strings.Cut(place.Path, ".")
	dot := strings.LastIndex(rest, ".")
	owner, key := rest[:max(dot, 0)], rest[dot+1:]
	isStat := slices.ContainsFunc(g.outline.Stats, func(s sim.Stat) bool { return sameName(s.Name, key) })
	isModifier := isStat && (strings.EqualFold(section, "traits") || strings.EqualFold(section, "statuses"))

	now, uneven := edit.Formula(place.Value), false
	if isStat && strings.EqualFold(section, "units") {
		now, _ = edit.Base(g.base, owner, key) // it fails only where Locate did
		if own := g.ownValue(owner, key); own != "" {
			now, place.Value, uneven = own, string(own), true
		}
	} else if isModifier && now == "" {
		now = "0"
	}
	n, known := now.Number()
	known = known && (!isModifier || n.Percent == written.Percent || n.Value == 0) // +2 is nowhere among percents
	family := strings.ToLower(section + "." + owner[:max(strings.LastIndex(owner, "."), 0)] + "." + key)
	g.knobs = append(g.knobs, knob{written, place, isModifier || strings.HasPrefix(place.Value, "+")})
	g.problem.Knobs = append(g.problem.Knobs, tune.Knob{
		Low: written.Low, High: written.High, Step: written.Step, Now: n.Value, Known: known, Uneven: uneven,
		Family: indexOrAdd(&g.families, family),
	})
	return nil
}

// ownValue is what a member of a unit, in some encounter that has a goal, gives a stat in place of the unit's.
func (g *tuneGame) ownValue(unit, stat string) edit.Formula {
	for _, cell := range g.cells {
		for _, m := range edit.SideOf(slices.Concat(cell.outline.Players, slices.Concat(cell.outline.Waves...))) {
			if own := m.Own(stat); own != "" && hasName(m.Units, unit) {
				return own
			}
		}
	}
	return ""
}

// findReads tells the search which knobs each cell can depend on.
func (g *tuneGame) findReads() error {
	var paths []string
	for _, k := range g.knobs {
		paths = append(paths, k.place.Path)
	}
	g.problem.Reads = make([][]int, len(g.cells))
	return inParallel(g.options.cores(), len(g.cells), func(i int) (err error) {
		g.problem.Reads[i], err = inspect.Affecting(g.cells[i].scenario, paths)
		return cmp.Or(err, g.ctx.Err())
	})
}

func (g *tuneGame) settings(changes []tune.Change) (set []sim.Setting) {
	for _, c := range changes {
		k := g.knobs[c.Knob]
		set = append(set, sim.Setting{Path: k.Path, Value: k.text(c.Value)})
	}
	return set
}

// changed returns the whole game after some changes.
func (g *tuneGame) changed(changes []tune.Change) sim.Scenario {
	return goalCell{scenario: g.base}.with(g.settings(changes))
}

func (g *tuneGame) Check(changes []tune.Change, attempt int, seconds float64) (Verdict, error) {
	o := g.options.fresh(attempt).withPortion(seconds / checkSeconds)
	r, err := check(g.ctx, g.changed(changes), o, checkRisk/float64(len(g.checks)))
	if r == nil {
		return Undecided, err
	}
	g.checks[attempt] = r
	verdict := Pass
	for _, goal := range r.Goals {
		verdict = stats.Both(verdict, goal.Verdict)
	}
	return verdict, err
}

func (g *tuneGame) Fight(trials []*tune.Trial, n int64) error {
	return g.score(trials, func(some []*trial) error { return sample(g.ctx, g.options, some, n) })
}

func (g *tuneGame) Solve(trials []*tune.Trial, seconds float64) error {
	allowance := func(*trial) int64 { return int64(math.Ceil(seconds * sim.WorkPerSecond)) }
	return g.score(trials, func(some []*trial) error {
		return inParallel(g.options.cores(), len(some), func(i int) error {
			return solve(g.ctx, g.options, some[i:i+1], allowance, false)
		})
	})
}

// score measures trials in one way or another, and tells the search how they stand.
func (g *tuneGame) score(trials []*tune.Trial, by func([]*trial) error) error {
	own := make([]*trial, len(trials))
	for i, t := range trials {
		if g.fought[t] == nil {
			g.fought[t] = &trial{scenario: g.cells[t.Cell].with(g.settings(t.Changes))}
		}
		own[i] = g.fought[t]
	}
	err := g.faults.spare(own, by)
	for i, t := range own {
		r := t.result()
		trials[i].Score = tune.Score{
			Fights: t.tally.Fights, Exact: r.Exact, Failed: g.faults.has(t), Seconds: t.seconds(),
		}
		if trials[i].Failed && len(trials[i].Changes) == 0 {
			return g.faults.of[t] // the game as it is must not fail
		}
		if !t.begun() {
			continue
		}
		players, monsters := r.Players.HPLeft.Value, r.Monsters.HPLeft.Value
		trials[i].Figures = []Estimate{
			tune.Win:   r.Outcomes.Win.Estimate,
			tune.Lean:  stats.Exactly((players - monsters) * (1 + 1/max(r.Rounds.Value, 1)) / 2),
			tune.Stall: stats.Exactly((players + monsters) / 2),
		}
		trials[i].Lead = t.lead(players, monsters)
		for _, figure := range g.columns {
			trials[i].Figures = append(trials[i].Figures, r.Of(figure))
		}
	}
	return err
}

// lead is the difference of the sides' mean hp left, in standard deviations. At most one side
// of a fight has any, as a rule, which gives their covariance.
func (t *trial) lead(players, monsters float64) float64 {
	const least, unknown = 0.05, 0.25
	if t.solved() {
		return (players - monsters) / unknown
	}
	variance := t.tally.Figures[sim.FigureHPLeft].Variance() + t.tally.Figures[sim.FigureMonstersHPLeft].Variance() +
		float64(2*players*monsters)
	return (players - monsters) / max(math.Sqrt(variance), least)
}
