package analysis

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An Axis is a path and the values that a study gave it, in order.
type Axis struct {
	Path   string   `json:"path"` // as typed
	Values []string `json:"values"`
}

// mostCombinations bounds the scenarios that one list of paths may ask for.
const mostCombinations = 100_000

// A combination is a scenario with one option of each path's group given.
type combination struct {
	scenario sim.Scenario
	values   map[string]string // by path
	ruledOut bool              // as in Cell
}

// combine gives each unit of paths such as "player.weapon" each option of the group
// in turn. The last path changes fastest. With no paths, the one combination is s.
func combine(s sim.Scenario, paths []string) ([]Axis, []combination, error) {
	var axes []Axis
	var groups [][]sim.Gift
	total, taken := 1, map[[3]string]bool{}
	for _, path := range paths {
		gifts, err := inspect.Gifts(s, path)
		if err != nil {
			return nil, nil, err
		}
		subject, err := inspect.SubjectOf(s, gifts[0].Unit)
		if err != nil {
			return nil, nil, err
		}
		target := [...]string{subject.Side.String(), subject.Unit, gifts[0].Group}
		if taken[target] {
			return nil, nil, refuse("cannot split by %s twice", path)
		}
		taken[target] = true
		total *= len(gifts)
		if total > mostCombinations {
			return nil, nil, refuse("splitting by %s makes %d combinations; the limit is %d",
				path, total, mostCombinations)
		}
		axis := Axis{Path: path}
		for _, gift := range gifts {
			axis.Values = append(axis.Values, gift.Option)
		}
		axes, groups = append(axes, axis), append(groups, gifts)
	}
	all := make([]combination, total)
	for i := range all {
		c := combination{scenario: s, values: map[string]string{}}
		c.scenario.Give = slices.Clone(s.Give)
		stride := total
		for a, gifts := range groups {
			stride /= len(gifts)
			gift := gifts[i/stride%len(gifts)]
			c.scenario.Give = append(c.scenario.Give, gift)
			c.values[paths[a]] = gift.Option
		}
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
		all[i] = c
	}
	if !slices.ContainsFunc(all, func(c combination) bool { return !c.ruledOut }) {
		return nil, nil, refuse("no unit can have any combination of %s: one option rules out the others",
			strings.Join(paths, " and "))
	}
	return axes, all, nil
}
