package analysis

import (
	"slices"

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
}

// combine gives each unit of paths such as "player.weapon" each option of the group
// in turn. The last path changes fastest. With no paths, the one combination is s.
func combine(s sim.Scenario, paths []string) ([]Axis, []combination, error) {
	var axes []Axis
	var groups [][]sim.Gift
	total := 1
	for _, path := range paths {
		gifts, err := inspect.Gifts(s, path)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(groups, func(g []sim.Gift) bool { return slices.Equal(g, gifts) }) {
			return nil, nil, refuse("cannot split by %s twice", path)
		}
		if total *= len(gifts); total > mostCombinations {
			return nil, nil, refuse("splitting by %s makes %d combinations; the limit is %d", path, total, mostCombinations)
		}
		axis := Axis{Path: path}
		for _, gift := range gifts {
			axis.Values = append(axis.Values, gift.Option)
		}
		axes, groups = append(axes, axis), append(groups, gifts)
	}
	all := make([]combination, total)
	for i := range all {
		c := combination{s, map[string]string{}}
		c.scenario.Give = slices.Clone(s.Give)
		stride := total
		for a, gifts := range groups {
			stride /= len(gifts)
			gift := gifts[i/stride%len(gifts)]
			c.scenario.Give = append(c.scenario.Give, gift)
			c.values[paths[a]] = gift.Option
		}
		all[i] = c
	}
	return axes, all, nil
}
