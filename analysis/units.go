package analysis

import (
	"fmt"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

const everyUnit = "all"

// unitSet reads a set of units, such as "undead, beast where rating <= 5", which may have been split at its
// commas. It returns the templates that were left out, so that the study can say so. An empty set is an error.
func unitSet(s sim.Scenario, written []string, forMonsters bool) (units, templates []string, err error) {
	from := option.Units
	if forMonsters {
		from = option.From
	}
	return unitsFrom(s, from, written, forMonsters)
}

// unitsFrom is unitSet for faults that point to a given option.
func unitsFrom(s sim.Scenario, from option.Name, written []string, forMonsters bool) (units, left []string, err error) {
	set := strings.Join(written, ", ")
	units, left, err = inspect.Units(s, from, set, forMonsters)
	if err == nil && len(units) == 0 && set != everyUnit {
		err = option.Suggest(fmt.Errorf("no unit is in the set %q; widen it", set), from)
	}
	return units, left, err
}
