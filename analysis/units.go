package analysis

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

const everyUnit = "all"

// unitSet reads a list of unit names and "all", which may have been split at every comma: a name
// such as "Angel, Deva" is joined again. Each unit comes once, where it is first named.
//
// "all" leaves out the templates, which are returned so that the study can say so. Where monsters
// are chosen, it also leaves out each unit that a player is or inherits from.
func unitSet(s sim.Scenario, written []string, forMonsters bool) (units, templates []string, err error) {
	roles, err := inspect.Roles(s)
	if err != nil {
		return nil, nil, err
	}
	names := make([]string, len(roles))
	mostParts := 1
	for i, role := range roles {
		names[i], mostParts = role.Name, max(mostParts, 1+strings.Count(role.Name, ","))
	}
	for len(written) > 0 {
		unit, parts, err := longestName(written[:min(len(written), mostParts)], names)
		switch {
		case err == nil:
			units = append(units, unit)
		case !strings.EqualFold(written[0], everyUnit):
			return nil, nil, err
		default:
			for _, role := range roles {
				switch {
				case forMonsters && role.Plays:
				case role.Template:
					templates = append(templates, role.Name)
				default:
					units = append(units, role.Name)
				}
			}
		}
		written = written[parts:]
	}
	templates = lists.Filter(lists.Unique(templates), func(name string) bool { return !slices.Contains(units, name) })
	return lists.Unique(units), templates, nil
}

// longestName finds the unit that the most parts from the first on name together.
func longestName(parts, names []string) (unit string, used int, err error) {
	for used = len(parts); used > 1; used-- {
		for _, comma := range []string{", ", ","} {
			if unit, err := inspect.FindName("unit", strings.Join(parts[:used], comma), names); err == nil {
				return unit, used, nil
			}
		}
	}
	unit, err = inspect.FindName("unit", parts[0], names)
	return unit, 1, err
}
