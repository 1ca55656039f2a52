// Package patch gathers the notes of a patch: what changed between two versions of a game, and what that does
// to its fights, its goals and its studies. It depends on package analysis.
package patch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

// Options are the options of [Notes].
type Options struct {
	analysis.Options

	// Auto adds the differences in the studies that [analysis.Report] chooses.
	Auto bool
}

// A Result holds the notes of a patch.
type Result struct {
	*analysis.CompareResult

	// Each version is judged by its own goals. One that has none is nil.
	GoalsBefore *analysis.CheckResult `json:"goals_before"`
	Goals       *analysis.CheckResult `json:"goals"`

	Chosen  []Chosen        `json:"chosen_studies"`
	Skipped []analysis.Skip `json:"skipped"` // what a limit or a failing rule kept out
}

// A Chosen study is one that a report would run of both versions.
type Chosen struct {
	Title       string  `json:"title"`
	Differences []Table `json:"differences"`
}

// The portions of their usual effort that the parts get, so that a page of both versions takes no longer than a
// report of one.
const (
	comparePortion = 0.5
	goalsPortion   = 0.04

	// StudyPortion is that of each version's run of a study.
	StudyPortion = 0.2
)

// Notes compares two versions of a game, as [analysis.Compare] does, and judges the goals of both. To add a
// study of your own, run it on each in the context that WatchUse returns, and take its [Differences].
func Notes(ctx context.Context, base, changed sim.Scenario, o Options) (*Result, error) {
	options := analysis.CompareOptions{Options: o.WithEffort(comparePortion)}
	compared, err := analysis.Compare(ctx, base, changed, options)
	if compared == nil {
		return nil, err
	}
	r := &Result{CompareResult: compared}
	ctx, changed.Encounter = r.WatchUse(ctx), base.Encounter
	if err == nil {
		r.GoalsBefore, err = goalsOf(ctx, base, o.WithEffort(goalsPortion))
		err = r.passOver("the goals from before", err)
	}
	if err == nil {
		r.Goals, err = goalsOf(ctx, changed, o.WithEffort(goalsPortion))
		err = r.passOver("the goals", err)
	}
	if err == nil && o.Auto {
		err = r.passOver("the studies that a report chooses", r.choose(ctx, base, changed, o.WithEffort(StudyPortion)))
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	r.Partial = err != nil
	return r, err
}

// passOver notes a part that a rule fails in, or that is too large, and returns any other error.
func (r *Result) passOver(what string, err error) error {
	if problems, inRules := errors.AsType[sim.Problems](err); inRules {
		r.Skipped = append(r.Skipped, analysis.Skip{What: what, Why: problems[0].Message})
		return nil
	}
	if errors.Is(err, sim.ErrTooLarge) {
		r.Skipped = append(r.Skipped, analysis.Skip{What: what, Why: err.Error()})
		return nil
	}
	return err
}

func goalsOf(ctx context.Context, s sim.Scenario, o analysis.Options) (*analysis.CheckResult, error) {
	outline, err := s.Outline()
	if err != nil || !slices.ContainsFunc(outline.Goals, func(goal sim.Goal) bool {
		return s.Encounter == "" || slices.Contains(goal.Encounters, outline.Encounter)
	}) {
		return nil, err
	}
	return analysis.Check(ctx, s, analysis.CheckOptions{Options: o})
}

// choose studies the encounter of the biggest mover.
func (r *Result) choose(ctx context.Context, base, changed sim.Scenario, o analysis.Options) error {
	if base.Encounter == "" && (base.Players == "" || base.Monsters == "") {
		base.Encounter = slices.Concat(r.Cells, r.Encounters)[0].Encounter
		changed.Encounter = base.Encounter
	}
	after, err := analysis.Report(ctx, changed, analysis.ReportOptions{Options: o})
	if err != nil {
		return err
	}
	before, err := analysis.Report(ctx, base, analysis.ReportOptions{Options: o})
	if err != nil {
		return err
	}
	earlier := map[string]any{}
	eachStudy(before, func(title string, result any) { earlier[title] = result })
	eachStudy(after, func(title string, result any) {
		if tables := Differences(earlier[title], result); tables != nil {
			r.Chosen = append(r.Chosen, Chosen{title, tables})
		}
	})
	return nil
}

// eachStudy visits those of a report, each under a title that tells it from the others.
func eachStudy(r *analysis.ReportResult, visit func(title string, result any)) {
	for _, split := range r.Splits {
		run := &analysis.RunResult{Origin: r.Origin, Axes: []analysis.Axis{split.Axis}, By: split.By}
		run.Ranking = split.Ranking
		visit(fmt.Sprintf("By %s, in %s", split.Axis.Label, split.Encounter), run)
	}
	for _, builds := range r.Builds {
		visit(fmt.Sprintf("Builds of %s, in %s", builds.Unit, builds.Encounter), builds)
	}
	for _, weights := range r.Weights {
		visit(fmt.Sprintf("Weights of %s, in %s", weights.Unit, weights.Encounter), weights)
	}
	for _, sweep := range r.Sweeps {
		visit(fmt.Sprintf("Sweep of %s, in %s", sweep.Axes[0].Label, sweep.Encounter), sweep)
	}
	if r.Ladder != nil {
		visit("How much skill matters, in "+r.Ladder.Encounter, r.Ladder)
	}
	if r.Ratings != nil {
		visit("The monsters' threat, in "+r.Ratings.Encounter, r.Ratings)
	}
	if r.Matrix != nil {
		visit("One on one", r.Matrix)
	}
}
