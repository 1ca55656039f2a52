package analysis

import (
	"context"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/analysis/internal/tune"
	"github.com/oddsmith/oddsmith/sim"
)

// TuneOptions are the options of [Tune]. Fights and Precision bound the checks
// before and after the change, as they do for [Check].
type TuneOptions struct {
	Options
}

// TuneProgress is how a search stands: it has Tried so many settings, and the best
// of them seems to have Met so many of the goals' Claims, which are their bounded figures.
type TuneProgress = tune.Progress

type tuneProgressKey struct{}

// WithTuneProgress returns a context under which [Tune] tells hear, now and then, how its search stands.
func WithTuneProgress(ctx context.Context, hear func(TuneProgress)) context.Context {
	return context.WithValue(ctx, tuneProgressKey{}, hear)
}

// A TuneResult holds the least change found that meets the goals, or else the best attempt.
type TuneResult struct {
	Origin
	Reached bool `json:"reached"`
	Partial bool `json:"partial,omitempty"`

	// Unconfirmed says that the search was stopped, and that Changes and Goals are its best so far by its own fights.
	Unconfirmed bool `json:"unconfirmed"`

	Changes map[string]string `json:"changes"` // as a Setting takes them; none if the goals were met already
	Diff    []KnobChange      `json:"diff"`    // the same, in the order of the file's ranges

	// Scenario is the tuned one: the given scenario with Changes after its own settings.
	Scenario sim.Scenario `json:"-"`

	// Before and Goals judge the game without and with the changes, on fights that the search did not see.
	Before []GoalResult `json:"before"`
	Goals  []GoalResult `json:"goals"`

	// Unbounded, if changes reached the goals, holds the win rates that no goal bounds.
	// OnlyExtreme says that no setting tried met the goals without pushing one to an extreme.
	Unbounded   []UnboundedRate `json:"unbounded"`
	OnlyExtreme bool            `json:"only_extreme"`

	// Conflict, if the goals were not reached, names some that every setting tried was shown not to meet together.
	// One name is a goal that none met even alone. It is empty if some setting could not be ruled out.
	// Unmoved says that it is one goal, to which every change gave the same fights.
	Conflict []string `json:"conflict"`
	Unmoved  bool     `json:"unmoved"`

	Tried    int     `json:"tried"`    // settings that the search fought
	Settings float64 `json:"settings"` // that the ranges allow

	// Warnings tell of settings that were passed over because the rules failed in them, and of extreme win rates.
	Warnings []sim.Problem `json:"-"`
}

// A KnobChange is a new value for one of the file's tune ranges.
type KnobChange struct {
	Path    string `json:"path"`  // as the range writes it
	Place   string `json:"place"` // in full
	From    string `json:"from"`  // empty if the key is not written yet
	To      string `json:"to"`
	File    string `json:"-"`
	InSheet bool   `json:"in_sheet"`
}

// An UnboundedRate is the players' win rate in an encounter for which no goal
// bounds it. Where a goal is by options, it is the mean over those.
type UnboundedRate struct {
	Encounter string   `json:"encounter"`
	Before    Estimate `json:"before"`
	After     Estimate `json:"after"`
	Fights    int64    `json:"fights"`  // the fewest behind either; 0 if both are exact
	Extreme   bool     `json:"extreme"` // the changes push it above 90% or below 10%
}

// Tune looks within the game's tune ranges for few and small changes that
// meet its goals, which it takes as [Check] does. It changes no file.
func Tune(ctx context.Context, s sim.Scenario, o TuneOptions) (*TuneResult, error) {
	g, err := newTuneGame(ctx, s, o.Options)
	if err != nil {
		return nil, err
	}
	const beforeSeconds = 6
	_, err = g.Check(nil, 0, beforeSeconds)
	before := g.checks[0]
	if before == nil {
		return nil, err
	}
	r := &TuneResult{
		Origin: before.Origin, Reached: before.Passed, Scenario: s, Before: before.Goals, Goals: before.Goals,
		Changes: map[string]string{}, Settings: g.problem.Settings(),
	}
	r.Seed = o.Seed
	if err == nil && !r.Reached {
		err = g.tune(r)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	r.Unconfirmed = err != nil && !r.Reached
	r.Partial, r.Warnings = err != nil, append(g.faults.warnings("settings"), r.Warnings...)
	return r, err
}

// tune searches, and fills in r with what fresh fights bear out.
func (g *tuneGame) tune(r *TuneResult) error {
	if err := g.findUnbounded(); err != nil {
		return err
	}
	if err := g.findReads(); err != nil {
		return err
	}
	g.problem.Progress, _ = g.ctx.Value(tuneProgressKey{}).(func(TuneProgress))
	found, err := tune.Find(g, g.problem)
	r.Reached, r.Tried, r.Unmoved, r.OnlyExtreme = found.Reached, found.Tried, found.Unmoved, found.Extreme
	for _, goal := range found.Conflict {
		r.Conflict = append(r.Conflict, g.goals[goal].Name)
	}
	r.Scenario = g.changed(found.Changes)
	for _, c := range found.Changes {
		k := g.knobs[c.Knob]
		r.Changes[k.Path] = k.text(c.Value)
		r.Diff = append(r.Diff, KnobChange{
			k.Path, k.place.Path, k.place.Value, k.text(c.Value), k.place.File, k.place.InSheet,
		})
	}
	if found.Attempt > 0 {
		r.Goals = g.checks[found.Attempt].Goals
	} else if found.Trials != nil {
		unconfirmed := &checker{plan: g.plan, looks: make([]int, len(found.Trials)), risk: checkRisk / float64(r.Tried)}
		for _, t := range found.Trials {
			unconfirmed.trials = append(unconfirmed.trials, g.fought[t])
		}
		r.Goals = unconfirmed.results()
	}
	if err != nil || !r.Reached {
		return err
	}
	return g.showUnbounded(r, found.Changes)
}

// rateBudget is for the win rates that no goal bounds, each time that they are measured.
var rateBudget = budget{seconds: 0.5, most: 10_000, maySolve: true}

// findUnbounded gives the problem the encounters whose win rate no goal bounds. Those without any goal are
// included where the whole game is tuned, unless they are many, or far slower than those that have goals.
func (g *tuneGame) findUnbounded() error {
	const mostOthers, slower = 12, 10
	whole := g.base.Encounter == "" && g.base.Players == "" && g.base.Monsters == ""
	trials, others := g.trials(), map[string]*trial{}
	for _, encounter := range g.outline.Encounters {
		if cells, _ := g.cellsIn(encounter); cells == nil && whole && len(others) < mostOthers {
			t := &trial{scenario: g.base}
			t.scenario.Encounter = encounter
			trials, others[encounter] = append(trials, t), t
		}
	}
	var faulty faults // an encounter that fails as it is, and has no goal, is no business of tune's
	if len(others) > 0 {
		err := faulty.spare(trials, func(some []*trial) error { return sample(g.ctx, g.options, some, 2) })
		if err != nil {
			return err
		}
	}
	limit := slower * workPerFight(trials[:g.problem.Cells])
	for _, encounter := range g.outline.Encounters {
		cells, bounded := g.cellsIn(encounter)
		if t := others[encounter]; t != nil && !faulty.has(t) && t.workPerFight() <= limit {
			cells, g.cells = []int{len(g.cells)}, append(g.cells, goalCell{scenario: t.scenario})
		}
		if cells != nil && !bounded {
			g.rates = append(g.rates, UnboundedRate{Encounter: encounter})
			g.problem.Unbounded = append(g.problem.Unbounded, tune.Rate{Cells: cells})
		}
	}
	for i := range g.rates {
		before, fights, err := g.measureRate(i, nil)
		if err != nil {
			return err
		}
		g.rates[i].Before, g.rates[i].Fights, g.problem.Unbounded[i].Before = before, fights, before.Value
	}
	return nil
}

// cellsIn returns the cells of a goal in an encounter, the fewest of any, and whether a goal bounds its win rate.
func (g *tuneGame) cellsIn(encounter string) (cells []int, bounded bool) {
	for _, goal := range g.goals {
		own := lists.Filter(goal.cells, func(cell int) bool { return g.cells[cell].outline.Encounter == encounter })
		if len(own) > 0 && (cells == nil || len(own) < len(cells)) {
			cells = own
		}
		bounded = bounded || len(own) > 0 && slices.ContainsFunc(goal.Bounds, func(b sim.Bound) bool {
			return b.Trend == 0 && (b.Figure == sim.FigureWin || b.Figure == sim.FigureLoss)
		})
	}
	return cells, bounded
}

// measureRate gives an unbounded rate after some changes, and the fights behind it.
func (g *tuneGame) measureRate(rate int, changes []tune.Change) (win Estimate, fights int64, err error) {
	var trials []*trial
	for _, cell := range g.problem.Unbounded[rate].Cells {
		trials = append(trials, &trial{scenario: g.cells[cell].with(g.settings(changes))})
	}
	o := Options{Runner: g.options.Runner, Workers: g.options.Workers, Seed: g.options.fresh(tune.Attempts + 1).Seed}
	b := rateBudget
	b.maySolve = g.options.Fights == 0
	err = measure(g.ctx, o.withPortion(1/float64(len(g.rates))), trials, b)
	var wins []Estimate
	for _, t := range trials {
		wins, fights = append(wins, t.result().Outcomes.Win.Estimate), max(fights, t.result().Fights)
	}
	return stats.Average(wins...), fights, err
}

func (g *tuneGame) showUnbounded(r *TuneResult, changes []tune.Change) error {
	for i, shown := range g.rates {
		after, fights, err := g.measureRate(i, changes)
		if err != nil {
			return err
		}
		shown.After = after
		if shown.Fights == 0 || fights > 0 && fights < shown.Fights {
			shown.Fights = fights
		}
		shown.Extreme = stats.Beyond(after.Value, g.problem.Unbounded[i].Allowed()) != 0
		r.Unbounded = append(r.Unbounded, shown)
		if shown.Extreme {
			r.Warnings = append(r.Warnings, sim.Problem{Message: fmt.Sprintf(
				"the changes take the players' win rate in %s from %.0f%% to %.0f%%; if that matters, add a goal on it",
				shown.Encounter, 100*shown.Before.Value, 100*shown.After.Value)})
		}
	}
	return nil
}
