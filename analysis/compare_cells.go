package analysis

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/breakpoints"
	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// This file chooses the fights in which a comparison measures a change.

// A comparedCell is a comparison before it is measured.
type comparedCell struct {
	Comparison
	trial    *trial
	settings map[string]string // the values that are no options
	drawn    bool              // the encounter as written can draw these builds too
}

// A comparedEncounter is an encounter as written, its cells, and those of new options.
type comparedEncounter struct {
	own          *comparedCell
	cells, fresh []*comparedCell
}

func newComparedEncounter(name string, base, changed sim.Scenario) comparedEncounter {
	own := &comparedCell{Comparison: Comparison{Encounter: name}, trial: &trial{scenario: changed, base: &base}}
	return comparedEncounter{own: own}
}

func (g comparedEncounter) trials() []*trial {
	trials := []*trial{g.own.trial}
	for _, c := range slices.Concat(g.cells, g.fresh) {
		trials = append(trials, c.trial)
	}
	return lists.Unique(trials)
}

// mostOptionCells bounds the cells that a comparison chooses itself.
const mostOptionCells = 1000

// layOut makes the cells of each encounter, and marks the changes that they read.
func (r *CompareResult) layOut(groups []comparedEncounter, o CompareOptions) (err error) {
	switch {
	case len(o.By)+len(o.Vary) > 0:
		err = r.addAxes(groups, o.By, o.Vary)
	case !o.AsWritten:
		err = r.addOptions(groups)
	}
	if err != nil {
		return err
	}
	for _, g := range groups {
		for _, cell := range slices.Concat([]*comparedCell{g.own}, g.cells, g.fresh) {
			reads, err := markUsed(r.Changes, cell.trial)
			if err != nil {
				return err
			}
			cell.Affected = reads || linesUpOtherwise(cell.trial.scenario, *cell.trial.base)
		}
	}
	return nil
}

// linesUpOtherwise reports whether two scenarios differ in more than their rules.
func linesUpOtherwise(a, b sim.Scenario) bool {
	a.Game, a.Encounter, a.Variants, a.Set = b.Game, b.Encounter, b.Variants, b.Set
	return !reflect.DeepEqual(a, b)
}

// addAxes gives each encounter that holds the units of some paths a cell for each of their options, at each value.
func (r *CompareResult) addAxes(groups []comparedEncounter, by []string, vary []Axis) error {
	if len(by)+len(vary) > mostAxes {
		return refuse("a comparison takes up to three paths, not %d", len(by)+len(vary))
	}
	variations, err := r.variations(groups, vary)
	if err != nil {
		return err
	}
	var absent error
	var split []Axis
	cells := 0
	for i := range groups {
		g := &groups[i]
		axes, after, err := combine(g.own.trial.scenario, by)
		var before []combination
		if err == nil {
			_, before, err = combine(*g.own.trial.base, by)
		}
		if err != nil {
			absent = err
			continue
		}
		split = axes
		g.addCells(before, after, by, variations)
		if cells += len(g.cells); cells > mostSweepPoints {
			return refuse("the comparison has over %d cells, which is the limit; name an encounter, or vary less",
				mostSweepPoints)
		}
	}
	if cells == 0 && absent != nil {
		return absent
	} else if cells == 0 {
		return refuse("the two sides have no option of %s in common", strings.Join(by, " and "))
	}
	for i, axis := range split {
		r.Axes = slices.Insert(r.Axes, i, SweepAxis{Axis: axis, CurrentNumber: math.NaN()})
	}
	return nil
}

// addCells pairs the builds that both sides can have.
func (g *comparedEncounter) addCells(before, after []combination, by []string, variations []variation) {
	bases := map[string]combination{}
	for _, c := range before {
		bases[keyOf(c.values, by)] = c
	}
	for _, build := range after {
		base, common := bases[keyOf(build.values, by)]
		if !common || base.ruledOut || build.ruledOut || len(g.cells) > mostSweepPoints {
			continue
		}
		was := varied(base.scenario, variations)
		for i, now := range varied(build.scenario, variations) {
			cell := &comparedCell{trial: &trial{scenario: now.scenario, base: &was[i].scenario}, settings: now.values}
			cell.Encounter, cell.Values = g.own.Encounter, maps.Clone(now.values)
			maps.Copy(cell.Values, build.values)
			g.cells = append(g.cells, cell)
		}
	}
}

// variations resolves the varied paths, and makes their axes.
func (r *CompareResult) variations(groups []comparedEncounter, vary []Axis) ([]variation, error) {
	base, changed := *groups[0].own.trial.base, groups[0].own.trial.scenario
	outline, err := changed.Outline()
	if err != nil {
		return nil, err
	}
	variations, err := variationsOf(changed, outline, vary, mostSweepPoints/len(groups))
	if err != nil {
		return nil, err
	}
	var encounters []string
	for _, g := range groups {
		encounters = append(encounters, g.own.Encounter)
	}
	for i := range variations {
		v := &variations[i]
		if v.isEncounter() {
			return nil, refuse("a comparison covers every encounter unless one is named, so it cannot vary them")
		}
		before, err := placeIn(base, outline.Encounter, v.Path)
		if !v.choices && err != nil {
			return nil, refuse("%s is only in the changed rules, so both sides cannot be given it; sweep it", v.Path)
		} else if !v.choices && before.Value != v.place.Value {
			return nil, refuse("%s is part of the change, and giving both sides one value would undo that; "+
				"vary another path, or sweep this one", v.Path)
		}
		if !slices.Equal(v.Values, vary[i].Values) { // all, of which the new ones have no before
			v.Values = lists.Filter(v.Values, func(value string) bool {
				return !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Added && c.Name == value })
			})
		}
		r.Axes = append(r.Axes, v.sweepAxis(changed, encounters))
	}
	return variations, nil
}

// An optionCell is a place to try an option that carries a change.
type optionCell struct {
	in     *comparedEncounter
	holder inspect.Holder
	inspect.Carrier
	nth int // among the option's
}

// addOptions gives each option that carries a change to each unit that has an option of its group on both sides.
// Past the limit, each option keeps as many of its first cells as any other.
func (r *CompareResult) addOptions(groups []comparedEncounter) error {
	carriers, err := inspect.Carriers(groups[0].own.trial.scenario, r.Changes)
	if err != nil || carriers == nil {
		return err
	}
	var all []optionCell
	counts := make([]int, len(carriers))
	for i := range groups {
		holders, err := commonHolders(groups[i].own.trial)
		if err != nil {
			return err
		}
		for _, h := range holders {
			for j, c := range carriers {
				if c.Group == h.Group {
					all = append(all, optionCell{&groups[i], h, c, counts[j]})
					counts[j]++
				}
			}
		}
	}
	if len(all) > mostOptionCells {
		lists.SortBy(all, func(c optionCell) float64 { return float64(c.nth) })
		all, r.Untried = all[:mostOptionCells], len(all)-mostOptionCells
	}
	for _, c := range all {
		r.addOption(c)
	}
	return nil
}

// commonHolders are those of both sides of a trial. One always has an option only if it does so on both.
func commonHolders(t *trial) (common []inspect.Holder, err error) {
	before, err := inspect.Holders(*t.base)
	if err != nil {
		return nil, err
	}
	after, err := inspect.Holders(t.scenario)
	for _, h := range after {
		i := slices.IndexFunc(before, func(was inspect.Holder) bool {
			return was.Side == h.Side && inspect.NameKey(was.Name+"."+was.Group) == inspect.NameKey(h.Name+"."+h.Group)
		})
		if i < 0 {
			continue
		}
		if before[i].Always != h.Always {
			h.Always = ""
		}
		if before[i].Unit != before[i].Name {
			h.Unit = before[i].Unit
		}
		common = append(common, h)
	}
	return common, err
}

// addOption makes a cell, unless the unit cannot have the option, or would read none of its changes.
func (r *CompareResult) addOption(c optionCell) {
	own, h := c.in.own.trial, c.holder
	withOption := func(s sim.Scenario) *sim.Scenario {
		s = given(s, h.Unit, h.Group, c.Option)
		if legal, err := inspect.IsLegal(s); err != nil || !legal {
			return nil
		}
		return &s
	}
	isNew := slices.ContainsFunc(c.Changes, func(i int) bool {
		change := r.Changes[i]
		return change.Added && change.Group == c.Group && change.Name == c.Option
	})
	changed, base, list := withOption(own.scenario), &own.scenario, &c.in.fresh
	if !isNew {
		base, list = withOption(*own.base), &c.in.cells
	}
	if changed == nil || base == nil {
		return
	}
	cell := &comparedCell{trial: &trial{scenario: *changed, base: base}, drawn: slices.Contains(h.Options, c.Option)}
	cell.Encounter, cell.Holder = c.in.own.Encounter, h.Unit
	cell.Values = map[string]string{h.Unit + "." + h.Group: c.Option}
	if h.Always == c.Option {
		cell.trial = own
	}
	reads, err := readerOf(cell.trial)
	if err == nil && slices.ContainsFunc(c.Changes, func(i int) bool { return reads(&r.Changes[i]) }) {
		*list = append(*list, cell)
	}
}

// The limits of a search for breakpoints: the cells that are tried, the builds of each side, and the pairs in all.
const (
	mostProbedCells  = 120
	mostProbedBuilds = 200
	mostProbedPairs  = 12_000
)

// findBreakpoints tries the builds of each affected encounter and cell on each other, before and after.
func (r *CompareResult) findBreakpoints(ctx context.Context, groups []comparedEncounter, o Options) error {
	var cells []*comparedCell
	for _, g := range groups {
		if r.Axes == nil {
			cells = append(cells, g.own)
		}
	}
	for _, g := range groups {
		cells = append(cells, g.cells...)
	}
	cells = lists.Filter(cells, func(c *comparedCell) bool { return c.Affected && !c.drawn })
	r.AllBreakpoints = len(cells) <= mostProbedCells
	cells = cells[:min(len(cells), mostProbedCells)]
	names := map[string]bool{} // of the changed units and options
	for _, c := range r.Changes {
		if c.Kind == inspect.UnitChange || c.Kind == inspect.OptionChange {
			names[c.Group+"."+c.Name] = true
		}
	}
	found, whole := make([][]breakpoints.Case, len(cells)), make([]bool, len(cells))
	if err := inParallel(o.cores(), len(cells), func(i int) error {
		probe := breakpoints.Probe{
			Encounter: cells[i].Encounter, Settings: cells[i].settings, Changed: names, Hits: usualHits,
			MostBuilds: mostProbedBuilds, MostPairs: mostProbedPairs / len(cells),
		}
		found[i], whole[i] = probe.Cases(ctx, *cells[i].trial.base, cells[i].trial.scenario)
		return ctx.Err()
	}); err != nil {
		r.AllBreakpoints = false
		return err
	}
	r.AllBreakpoints = r.AllBreakpoints && !slices.Contains(whole, false)
	places := map[string]int{}
	for _, c := range breakpoints.Moved(slices.Concat(found...), func(f breakpoints.Factor, value string) bool {
		return f.Role != breakpoints.Setting && names[f.Name+"."+value]
	}) {
		b := Breakpoint{
			Attacker: c.Label(breakpoints.Attacker), Action: c.Action, Target: c.Label(breakpoints.Target),
			From: c.From, To: c.To, Varies: c.Varies, Values: c.Settings(),
		}
		at, known := places[c.Statement()]
		if !known {
			at, r.Breakpoints = len(r.Breakpoints), append(r.Breakpoints, b)
			places[c.Statement()] = at
		}
		r.Breakpoints[at].Encounters = lists.Unique(append(r.Breakpoints[at].Encounters, c.Encounter))
	}
	return nil
}
