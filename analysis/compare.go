package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// CompareOptions are the options of [Compare].
type CompareOptions struct {
	Options

	// Vary holds up to two paths, as in a sweep. Both sides are given each value, for the difference there.
	Vary []Axis

	// Figure, unless empty, is the [Criterion].
	Figure sim.Figure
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

	Encounters []Comparison `json:"encounters"`
	Tests      int          `json:"tests"` // the differences that were judged

	// Cells holds each encounter at each combination of the Axes, the largest change in the figure first.
	Axes  []SweepAxis  `json:"axes,omitempty"`
	Cells []Comparison `json:"cells,omitempty"`

	// Unmatched are the measures that one side lacks, or that are a rate on one side alone.
	Unmatched []sim.Figure `json:"unmatched_measures,omitempty"`

	// Removed and Added are the encounters that only the base has, and only the changed rules.
	Removed []string `json:"removed"`
	Added   []string `json:"added"`

	// Warnings are those that the change adds in every encounter.
	Warnings []sim.Problem `json:"-"`
}

// A Comparison is one encounter before and after a change.
type Comparison struct {
	Encounter  string            `json:"encounter"`
	Values     map[string]string `json:"values,omitempty"` // by Axis.Path, in a cell
	Base       Result            `json:"base"`
	Changed    Result            `json:"changed"`
	Difference Difference        `json:"difference"`
	Real       Significance      `json:"real"`

	// Unsure marks a difference that stands out in these fights, but whose sign a rare fight could turn.
	Unsure Significance `json:"unsure"`
}

// compareBudget is for all encounters together.
var compareBudget = budget{seconds: 6, maySolve: true}

// Compare fights the base and the changed scenario on the same seeds, or solves them
// where that is cheaper. If base names no encounter, it compares every one that both
// have. The encounter that changed names is ignored.
func Compare(ctx context.Context, base, changed sim.Scenario, o CompareOptions) (*CompareResult, error) {
	r, trials, err := planComparison(base, changed)
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(r.Figures, o.Figure)
	if err != nil {
		return nil, err
	}
	groups, err := r.layOut(trials, o.Vary)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(groups...)
	r.Seed, r.Tests = o.Seed, len(r.Figures.Compared())*len(all)
	// One at a time, since encounters differ in what a fight costs and in whether it can be solved.
	each := o.share(1 / float64(len(groups)))
	for _, group := range groups {
		if err != nil {
			for _, t := range group {
				t.partial = true
			}
			continue
		}
		err = measure(ctx, each, group, compareBudget)
		if err == nil {
			err = referChanges(ctx, each, group, r.Tests)
		}
	}
	if err != nil && !(stopped(err) && trials[0].begun()) {
		return nil, err
	}
	r.Partial = err != nil
	var sides [][]Result
	fill := func(c *Comparison, t *trial) {
		c.Base, c.Changed, c.Difference = t.baseResult(), t.result(), t.difference()
		c.Real, c.Unsure = t.significance(r.Tests)
		sides = append(sides, []Result{c.Base, c.Changed})
	}
	for i, group := range groups {
		fill(&r.Encounters[i], group[0])
		for j, t := range group[1:] {
			fill(&r.Cells[i*(len(group)-1)+j], t)
		}
	}
	moves := func(f sim.Figure) bool { return anyMoves(all, f, r.Tests) }
	r.Criterion = criterionOf(r.Figures, figure, moves, sides...)
	lists.SortBy(r.Cells, func(c Comparison) float64 { return -sizeOf(c.Difference.Of(r.Figure)) })
	return r, err
}

// sizeOf is how far an estimate lies from 0, for sorting. One with no value comes below all.
func sizeOf(e Estimate) float64 {
	if math.IsNaN(e.Value) {
		return -1
	}
	return stats.Rounded(math.Abs(e.Value))
}

// layOut makes the cells. It returns, for each encounter, its own trial and then those of its cells.
func (r *CompareResult) layOut(trials []*trial, vary []Axis) (groups [][]*trial, err error) {
	var variations []variation
	if len(vary) > 0 {
		if variations, err = r.addAxes(trials, vary); err != nil {
			return nil, err
		}
	}
	for i, t := range trials {
		group, bases := []*trial{t}, varied(*t.base, variations)
		for j, c := range varied(t.scenario, variations) {
			if variations != nil {
				group = append(group, &trial{scenario: c.scenario, base: &bases[j].scenario})
				r.Cells = append(r.Cells, Comparison{Encounter: r.Encounters[i].Encounter, Values: c.values})
			}
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func (r *CompareResult) addAxes(trials []*trial, vary []Axis) ([]variation, error) {
	base, changed := *trials[0].base, trials[0].scenario
	if len(vary) > 2 {
		return nil, refuse("a comparison varies one or two paths, not %d", len(vary))
	}
	outline, err := changed.Outline()
	if err != nil {
		return nil, err
	}
	variations, err := variationsOf(changed, outline, vary, mostSweepPoints/len(trials))
	if err != nil {
		return nil, err
	}
	var encounters []string
	for _, c := range r.Encounters {
		encounters = append(encounters, c.Encounter)
	}
	for _, v := range variations {
		if v.isEncounter() {
			return nil, refuse("a comparison covers every encounter unless one is named, so it cannot vary them")
		}
		before, err := placeIn(base, outline.Encounter, v.Path)
		if err == nil && !v.choices && before.Value != v.place.Value {
			return nil, refuse("%s is part of the change, and giving both sides one value would undo that; "+
				"vary another path, or sweep this one", v.Path)
		}
		r.Axes = append(r.Axes, v.sweepAxis(changed, encounters))
	}
	return variations, nil
}

// planComparison checks both sides of every encounter before any is fought.
func planComparison(base, changed sim.Scenario) (*CompareResult, []*trial, error) {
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
		Warnings: addedWarnings(after.Warnings, before.Warnings),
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
		r.Encounters = []Comparison{{Encounter: before.Encounter}}
		return r, []*trial{{scenario: changed, base: &base}}, nil
	}

	r.Encounter, r.Added = "", slices.Clone(after.Encounters)
	var trials []*trial
	for _, name := range before.Encounters {
		same, err := inspect.FindName("encounter", name, after.Encounters)
		if err != nil {
			r.Removed = append(r.Removed, name)
			continue
		}
		r.Added = slices.DeleteFunc(r.Added, func(added string) bool { return added == same })
		t := &trial{scenario: changed, base: new(base)}
		t.scenario.Encounter, t.base.Encounter = name, name
		outline, err := t.scenario.Outline()
		if err != nil {
			return nil, nil, err
		}
		r.Warnings = lists.Filter(r.Warnings, func(w sim.Problem) bool { return slices.Contains(outline.Warnings, w) })
		r.Encounters, trials = append(r.Encounters, Comparison{Encounter: name}), append(trials, t)
	}
	if len(trials) == 0 {
		return nil, nil, refuse("the two games have no encounter of the same name, so there is nothing to compare")
	}
	return r, trials, nil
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
	for _, variant := range s.Variants {
		if !slices.Contains(other.Variants, variant) {
			list = append(list, "variant "+variant)
		}
	}
	for _, set := range s.Set {
		if !slices.Contains(other.Set, set) {
			list = append(list, set.Path+"="+set.Value)
		}
	}
	if s.Players != other.Players && s.Players != "" {
		list = append(list, "players "+s.Players)
	}
	if s.Monsters != other.Monsters && s.Monsters != "" {
		list = append(list, "monsters "+s.Monsters)
	}
	return list
}
