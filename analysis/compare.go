package analysis

import (
	"context"
	"slices"
	"sync"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// CompareOptions are the options of [Compare].
type CompareOptions struct {
	Options

	// Vary holds paths as in a sweep. Both sides are given each value, for the difference there.
	Vary []Axis

	// Figure, unless empty, is the [Criterion].
	Figure sim.Figure

	// By holds paths such as "shooter.gun". On both sides the unit is given each option of the group, in the
	// encounters that hold it. With Vary, there may be three paths.
	By []string

	// AsWritten leaves out the breakpoints, and the cells of changed options.
	AsWritten bool
}

// A CompareResult says what an edit changed. Its Origin is that of the base, and
// names an encounter only if one was asked for.
type CompareResult struct {
	Origin
	Partial bool `json:"partial"`
	Criterion

	ChangedHash string `json:"changed_rules_hash"`

	// Before and After say what each side has that the other lacks: its file, variants and settings.
	Before []string `json:"before"`
	After  []string `json:"after"`

	// Changes holds every value that differs, in the order of the changed rules. Reordered are the
	// maps whose keys stand in another order.
	Changes   []Change `json:"changes"`
	Reordered []string `json:"reordered"`

	Encounters []Comparison `json:"encounters"` // as they are written
	Tests      int          `json:"tests"`      // the differences that were judged

	// Cells has the largest change in the figure first. With Axes, it holds each encounter at each of their
	// combinations. Without, it holds each changed option on each unit that has an option of its
	// group, and each encounter that reads a change.
	Axes  []SweepAxis  `json:"axes,omitempty"`
	Cells []Comparison `json:"cells"`

	// Untried counts the cells of changed options that were too many to fight.
	Untried int `json:"untried_cells,omitempty"`

	// NewOptions has each option that only the changed rules have, on the same units as a changed one. Its Base is the
	// encounter as those rules write it.
	NewOptions []Comparison `json:"new_options"`

	// Breakpoints has the largest change first. Unless AllBreakpoints, some attacks were too many to try.
	Breakpoints    []Breakpoint `json:"breakpoints"`
	AllBreakpoints bool         `json:"breakpoints_complete"`

	// Unmatched are the measures that one side lacks, or that are a rate on one side alone.
	Unmatched []sim.Figure `json:"unmatched_measures,omitempty"`

	// Removed and Added are the encounters that only the base has, and only the changed rules.
	Removed []string `json:"removed"`
	Added   []string `json:"added"`

	// Warnings are those that the change adds in every encounter.
	Warnings []sim.Problem `json:"-"`
}

// A Change is a value that differs. Path leads to it, Before and After are as written or nil where it is absent, and
// Used says that some fight that was run could read it. Kind, Name and Key say it in the designer's words.
type Change = inspect.Change

// A Comparison is one encounter before and after a change.
type Comparison struct {
	Encounter  string            `json:"encounter"`
	Values     map[string]string `json:"values"` // by path, in a cell
	Base       Result            `json:"base"`
	Changed    Result            `json:"changed"`
	Difference Difference        `json:"difference"`
	Real       Significance      `json:"real"`

	// Unsure marks a difference that stands out in these fights, but whose sign a rare fight could turn.
	Unsure Significance `json:"unsure"`

	// Affected says that its fights could read some change. If not, they say nothing of what the changes do.
	Affected bool `json:"affected"`

	// Holder is the unit that was given an option, in a cell of a changed or a new one.
	Holder string `json:"-"`
}

// compareBudget is for all encounters together.
var compareBudget = budget{seconds: 6, maySolve: true}

// Compare lists what differs between two scenarios, and fights them on the same seeds, or solves them
// where that is cheaper. If base names no encounter, it compares every one that both
// have. The encounter that changed names is ignored.
func Compare(ctx context.Context, base, changed sim.Scenario, o CompareOptions) (*CompareResult, error) {
	r, groups, err := planComparison(base, changed)
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(r.Figures, o.Figure)
	if err != nil {
		return nil, err
	}
	if r.Changes, r.Reordered, err = inspect.Changes(base, changed); err != nil {
		return nil, err
	}
	if err = r.layOut(groups, o); err != nil {
		return nil, err
	}
	var all []*trial
	for _, g := range groups {
		all = append(all, g.trials()...)
	}
	r.Seed, r.Tests = o.Seed, len(r.Figures.Compared())*len(all)
	// One at a time, since encounters differ in what a fight costs and in whether it can be solved.
	for _, g := range groups {
		group := g.trials()
		if err != nil {
			for _, t := range group {
				t.partial = true
			}
			continue
		}
		each := o.withPortion(float64(len(group)) / float64(len(all)))
		err = measure(ctx, each, group, compareBudget)
		if err == nil {
			err = referChanges(ctx, each, group, r.Tests)
		}
	}
	if err != nil && !(stopped(err) && all[0].begun()) {
		return nil, err
	}
	r.conclude(groups, figure, all)
	if err == nil && !o.AsWritten {
		err = r.findBreakpoints(ctx, groups, o.Options)
	}
	r.Partial = err != nil
	return r, err
}

// conclude fills in the comparisons from their trials, and picks the figure that sorts them.
func (r *CompareResult) conclude(groups []comparedEncounter, asked sim.Figure, all []*trial) {
	var sides [][]Result
	result := func(cell *comparedCell) Comparison {
		c, t := cell.Comparison, cell.trial
		c.Base, c.Changed, c.Difference = t.baseResult(), t.result(), t.difference()
		c.Real, c.Unsure = t.significance(r.Tests)
		c.Affected = c.Affected || c.Real.Any() // as the order of definitions can do
		sides = append(sides, []Result{c.Base, c.Changed})
		return c
	}
	for _, g := range groups {
		own := result(g.own)
		r.Encounters = append(r.Encounters, own)
		isOwn := func(c *comparedCell) bool { return c.trial == g.own.trial }
		for _, cell := range g.cells {
			r.Cells = append(r.Cells, result(cell))
		}
		if r.Axes == nil && own.Affected && !slices.ContainsFunc(g.cells, isOwn) {
			r.Cells = append(r.Cells, own)
		}
		for _, cell := range g.fresh {
			r.NewOptions = append(r.NewOptions, result(cell))
		}
	}
	moves := func(f sim.Figure) bool { return anyMoves(all, f, r.Tests) }
	r.Criterion = criterionOf(r.Figures, asked, moves, sides...)
	lists.SortBy(r.Cells, func(c Comparison) float64 { return -stats.Size(c.Difference.Of(r.Figure)) })
}

// A useWatcher marks the changes that the fights of other studies could read.
type useWatcher struct {
	sync.Mutex
	changes []Change
}

type useWatcherKey struct{}

// WatchUse returns a context in which to run more studies of either version of the rules. Each change
// that their fights could read is then marked as used too.
func (r *CompareResult) WatchUse(ctx context.Context) context.Context {
	return context.WithValue(ctx, useWatcherKey{}, &useWatcher{changes: r.Changes})
}

// noteUse tells any [useWatcher] of a trial that is about to be measured.
func noteUse(ctx context.Context, t *trial) {
	w, watched := ctx.Value(useWatcherKey{}).(*useWatcher)
	if !watched || t.begun() {
		return
	}
	w.Lock()
	defer w.Unlock()
	if slices.ContainsFunc(w.changes, func(c Change) bool { return c.Rule && !c.Used }) {
		_, _ = markUsed(w.changes, t) // if that fails so does the study, which says why
	}
}

// markUsed marks the changes that a trial's fights could read, and reports whether there is any.
func markUsed(changes []Change, t *trial) (some bool, err error) {
	reads, err := readerOf(t)
	if err != nil {
		return false, err
	}
	for i := range changes {
		if c := &changes[i]; !(c.Used && some) && reads(c) {
			c.Used, some = true, true
		}
	}
	return some, nil
}

// readerOf returns a test of whether a trial's fights, or its base's, could read a change.
func readerOf(t *trial) (func(*Change) bool, error) {
	own, err := inspect.Reader(t.scenario)
	if err != nil || t.base == nil {
		return own, err
	}
	base, err := inspect.Reader(*t.base)
	return func(c *Change) bool { return own(c) || base(c) }, err
}

// A Breakpoint is a change in the hits that one unit needs to fell another at full hp, if each is like
// the first. A unit is named with the options that the number depends on: "shooter (rifle)".
type Breakpoint struct {
	Attacker string `json:"attacker"`
	Action   string `json:"action"`
	Target   string `json:"target"`
	From     int    `json:"from"` // 0 if the action does no harm
	To       int    `json:"to"`

	// Varies says that the dice decide the number, and that these are of the median hit.
	Varies bool `json:"varies"`

	Encounters []string          `json:"encounters"`
	Values     map[string]string `json:"values"` // those of the varied paths that it depends on
}

// planComparison checks both sides of every encounter before any is fought.
func planComparison(base, changed sim.Scenario) (*CompareResult, []comparedEncounter, error) {
	changed.Encounter = base.Encounter
	before, err := base.Outline()
	if err != nil {
		return nil, nil, err
	}
	after, err := changed.Outline()
	if err != nil {
		return nil, nil, err
	}
	r := &CompareResult{
		Origin: originOf(before, 0), ChangedHash: after.Hash,
		Before: edits(base, changed), After: edits(changed, base),
		Warnings: lists.Without(after.Warnings, before.Warnings),
	}
	r.Figures.Measures = lists.Filter(after.Figures.Measures, func(m sim.Measure) bool {
		return slices.ContainsFunc(before.Figures.Measures, m.Matches)
	})
	for _, m := range slices.Concat(before.Figures.Measures, after.Figures.Measures) {
		if !slices.ContainsFunc(r.Figures.Measures, m.Matches) && !slices.Contains(r.Unmatched, m.Name) {
			r.Unmatched = append(r.Unmatched, m.Name)
		}
	}
	r.Files = slices.Concat(after.Files, before.Files)
	for _, list := range [][]string{r.Before, r.After} {
		for i := range list {
			list[i] = inspect.Portable(list[i], r.Files)
		}
	}
	if !coversAll(base, before) {
		return r, []comparedEncounter{newComparedEncounter(before.Encounter, base, changed)}, nil
	}

	r.Encounter, r.Added = "", slices.Clone(after.Encounters)
	var groups []comparedEncounter
	for _, name := range before.Encounters {
		same, err := inspect.FindName("encounter", name, after.Encounters)
		if err != nil {
			r.Removed = append(r.Removed, name)
			continue
		}
		r.Added = slices.DeleteFunc(r.Added, func(added string) bool { return added == same })
		changed.Encounter, base.Encounter = name, name
		outline, err := changed.Outline()
		if err != nil {
			return nil, nil, err
		}
		r.Warnings = lists.Filter(r.Warnings, func(w sim.Problem) bool { return slices.Contains(outline.Warnings, w) })
		groups = append(groups, newComparedEncounter(name, base, changed))
	}
	if len(groups) == 0 {
		return nil, nil, refuse("the two games have no encounter of the same name, so there is nothing to compare")
	}
	return r, groups, nil
}

// coversAll reports whether a study of s is about every encounter. With both sides replaced, it is about none of them.
func coversAll(s sim.Scenario, outline *sim.Outline) bool {
	return s.Encounter == "" && len(outline.Encounters) > 0 && (s.Players == "" || s.Monsters == "")
}

// edits lists what s has and other lacks.
func edits(s, other sim.Scenario) []string {
	var list []string
	if files := s.Game.Files(); s.Game != other.Game && len(files) > 0 {
		list = append(list, files[0])
	}
	for _, variant := range lists.Without(s.Variants, other.Variants) {
		list = append(list, "variant "+variant)
	}
	for _, set := range lists.Without(s.Set, other.Set) {
		list = append(list, set.Path+"="+set.Value)
	}
	if s.Players != other.Players && s.Players != "" {
		list = append(list, "players "+s.Players)
	}
	if s.Monsters != other.Monsters && s.Monsters != "" {
		list = append(list, "monsters "+s.Monsters)
	}
	return list
}
