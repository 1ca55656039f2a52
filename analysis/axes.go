package analysis

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An Axis is a path and the values that a study gave it, in order.
type Axis struct {
	Path   string   `json:"path"` // as typed
	Values []string `json:"values"`

	// Label is the path in the designer's words, for a title: "knight's hp". A study sets it.
	Label string `json:"label"`
}

func (a *Axis) labelByPath() { a.Label = strings.ReplaceAll(a.Path, ".", " ") }

// mostAxes is how many paths a picture can show: down, across, and a row of small charts.
const mostAxes = 3

// tellApart falls back on the paths of axes whose labels are the same.
func tellApart(all []variation) {
	bearers := map[string]int{}
	for _, v := range all {
		bearers[v.Label]++
	}
	for i, v := range all {
		if bearers[v.Label] > 1 {
			all[i].labelByPath()
		}
	}
}

// mostCombinations bounds the scenarios that one list of paths may ask for.
const mostCombinations = 100_000

// A combination is a scenario that was given one value of each of some paths.
type combination struct {
	scenario sim.Scenario
	values   map[string]string // by path
	ruledOut bool              // as in Cell
}

// keyOf is the same for all ways to write the values of some paths.
func keyOf(values map[string]string, paths []string) (key string) {
	for _, path := range paths {
		key += inspect.NameKey(values[path]) + "\n"
	}
	return key
}

// cellsOf returns a cell that has no result yet, and a trial, for each combination.
func cellsOf(all []combination) (cells []Cell, trials []*trial) {
	cells = slices.Grow(cells, len(all))
	for _, c := range all {
		cells = append(cells, Cell{Values: c.values, RuledOut: c.ruledOut})
		trials = append(trials, &trial{scenario: c.scenario})
	}
	return cells, trials
}

// combine gives each unit of paths such as "player.weapon" each option of the group
// in turn. The last path changes fastest. With no paths, the one combination is s.
func combine(s sim.Scenario, paths []string) (axes []Axis, all []combination, err error) {
	var groups []variation
	total := 1
	for _, path := range paths {
		v, err := groupVariation(s, path)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(groups, v.samePlace) {
			return nil, nil, refuse("cannot split by %s twice", path)
		}
		total *= len(v.Values)
		if total > mostCombinations {
			return nil, nil, refuse("splitting by %s makes %d combinations; the limit is %d",
				path, total, mostCombinations)
		}
		groups = append(groups, v)
	}
	tellApart(groups)
	for _, v := range groups {
		axes = append(axes, v.Axis)
	}
	all = varied(s, groups)
	for i := range all {
		c := &all[i]
		overriding, err := inspect.Overriding(c.scenario)
		if err != nil {
			return nil, nil, err
		}
		legal, err := inspect.IsLegal(c.scenario)
		if err != nil {
			return nil, nil, err
		}
		for j := len(s.Give); j < len(c.scenario.Give); j++ {
			c.scenario.Give[j].Waive = !legal
		}
		c.ruledOut = len(overriding) > 0 || !legal && len(paths) > 0
	}
	if !slices.ContainsFunc(all, func(c combination) bool { return !c.ruledOut }) {
		return nil, nil, refuse("no unit can have any combination of %s: one option rules out the others",
			strings.Join(paths, " and "))
	}
	return axes, all, nil
}

// groupVariation gives the unit of a path such as "player.weapon" an option of the group.
func groupVariation(s sim.Scenario, path string) (v variation, err error) {
	gifts, err := inspect.Gifts(s, path)
	if err != nil {
		return v, err
	}
	unit, group := gifts[0].Unit, gifts[0].Group
	subject, err := inspect.SubjectOf(s, unit)
	v.Axis = Axis{Path: path, Label: inspect.Owned(subject.Unit, group)}
	for _, gift := range gifts {
		v.Values = append(v.Values, gift.Option)
	}
	v.place.Path = subject.Side.String() + "." + subject.Unit + "." + group
	v.apply = func(s *sim.Scenario, option string) { *s = given(*s, unit, group, option) }
	return v, err
}

// given returns a scenario in which a unit has an option of a group.
func given(s sim.Scenario, unit, group, option string) sim.Scenario {
	s.Give = append(slices.Clip(s.Give), sim.Gift{Unit: unit, Group: group, Option: option})
	return s
}

// The paths of a sweep that lead to no value of the rules, and the value that stands for every one.
const (
	encounterPath = "encounter"
	variantPath   = "variant"
	everyValue    = "all"
)

// A variation is an axis of a study, with the word all spelled out, and the way to give a scenario one of its values.
type variation struct {
	Axis
	place   inspect.Place // its Value is the present one
	choices bool          // its values are names of encounters or variants, even if they look like numbers
	apply   func(s *sim.Scenario, value string)
}

func (v variation) isEncounter() bool { return v.choices && v.place.Path == encounterPath }

func (v variation) samePlace(other variation) bool { return other.place.Path == v.place.Path }

func axesOf(ranges []sim.Range) (axes []Axis) {
	for _, r := range ranges {
		axes = append(axes, Axis{Path: r.Path, Values: r.Values})
	}
	return axes
}

// variationsOf resolves some axes, of which no two may lead to one place, and that make at most so many combinations.
func variationsOf(s sim.Scenario, outline *sim.Outline, axes []Axis, most int) ([]variation, error) {
	var all []variation
	points := 1
	for _, axis := range axes {
		if len(axis.Values) == 0 {
			return nil, refuse("%s has no values to sweep", axis.Path)
		}
		v, err := variationOf(s, outline, axis)
		if err != nil {
			return nil, err
		}
		points *= len(v.Values)
		if points > most {
			return nil, refuse("the sweep has %d points, and the limit is %d; use a larger step or a narrower range",
				points, most)
		}
		if slices.ContainsFunc(all, v.samePlace) {
			return nil, refuse("cannot vary %s twice", v.place.Path)
		}
		all = append(all, v)
	}
	tellApart(all)
	return all, nil
}

func variationOf(s sim.Scenario, outline *sim.Outline, axis Axis) (v variation, err error) {
	is := func(name string) bool { return sameName(name, axis.Path) }
	own := slices.ContainsFunc(outline.Params, func(p sim.Param) bool { return is(p.Name) }) ||
		slices.ContainsFunc(outline.Stats, func(s sim.Stat) bool { return is(s.Name) })
	v.Axis = axis
	switch {
	case !own && is(encounterPath):
		v.place.Path, v.Label, v.choices = encounterPath, encounterPath, true
		v.apply = func(s *sim.Scenario, value string) { s.Encounter = value }
		v.Values, err = namesAmong(encounterPath, axis.Values, outline.Encounters)
		return v, err
	case !own && is(variantPath):
		names := outline.Variants
		if !hasName(names, none) {
			names, v.place.Value = append([]string{none}, names...), none
		}
		v.place.Path, v.Label, v.choices = variantPath, variantPath, true
		v.apply = func(s *sim.Scenario, value string) {
			if slices.Contains(outline.Variants, value) && !hasName(s.Variants, value) {
				s.Variants = append(slices.Clip(s.Variants), value)
			}
		}
		v.Values, err = namesAmong(variantPath, axis.Values, names)
		return v, err
	}
	v.apply = func(s *sim.Scenario, value string) {
		s.Set = append(slices.Clip(s.Set), sim.Setting{Path: axis.Path, Value: value})
	}
	v.Label = inspect.Label(s, axis.Path)
	v.place, err = placeIn(s, outline.Encounter, axis.Path)
	if err != nil || len(axis.Values) > 1 || !sameName(everyValue, axis.Values[0]) {
		return v, err
	}
	if member := memberUnit.FindStringSubmatch(v.place.Path); member != nil {
		v.Values, _, err = unitSet(s, axis.Values, !strings.EqualFold(member[1], "players"))
		return v, err
	}
	for _, group := range outline.Groups {
		if strings.HasSuffix(v.place.Path, "."+group.Name) && strings.Count(v.place.Path, ".") > 1 {
			v.Values, err = namesAmong("option", axis.Values, group.Options)
		}
	}
	return v, err
}

// memberUnit matches the full path of a member's unit, or of a whole side, and captures the side.
var memberUnit = regexp.MustCompile(`(?i)^encounters\..*\.(players|monsters|waves\.\d+)(\.\d+)?(\.unit)?$`)

// sameName reports whether two names are one to the rules, which heed no letter case or kind of space.
func sameName(a, b string) bool { return inspect.NameKey(a) == inspect.NameKey(b) }

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return sameName(other, name) })
}

// namesAmong finds the names that some values mean. The one value all is every name, unless it is itself one.
func namesAmong(kind string, values, names []string) ([]string, error) {
	if len(values) == 1 && sameName(everyValue, values[0]) && !hasName(names, everyValue) {
		if len(names) == 0 {
			return nil, refuse("the game has no %s to vary", kind)
		}
		return names, nil
	}
	found := make([]string, len(values))
	for i, value := range values {
		if !hasName(names, value) {
			value = strings.Trim(value, `"'`) // which keep a name with a comma whole
		}
		name, err := inspect.FindName(kind, value, names)
		if err != nil {
			return nil, err
		}
		found[i] = name
	}
	if len(lists.Unique(found)) < len(found) {
		return nil, refuse("%q names one %s twice", strings.Join(values, ","), kind)
	}
	return found, nil
}

// varied gives a scenario each combination of some variations' values. The last changes fastest.
// With none, the one combination is s.
func varied(s sim.Scenario, variations []variation) []combination {
	all := []combination{{scenario: s, values: map[string]string{}}}
	for _, v := range variations {
		longer := make([]combination, 0, len(all)*len(v.Values))
		for _, c := range all {
			for _, value := range v.Values {
				next := combination{scenario: c.scenario, values: maps.Clone(c.values)}
				v.apply(&next.scenario, value)
				next.values[v.Path], longer = value, append(longer, next)
			}
		}
		all = longer
	}
	return all
}
