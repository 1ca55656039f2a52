package breakpoints

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Probe tries the builds of one encounter on each other, with rolled stats at their medians.
type Probe struct {
	Encounter string
	Settings  map[string]string // that both sides were given

	// Changed holds each changed unit as ".UNIT", and option as "GROUP.OPTION". Their builds are tried first.
	Changed map[string]bool

	// Hits gives those of an attack that fell a target with so much hp, and whether the dice can change that.
	Hits func(a inspect.Attack, hp float64) (hits int, varies bool)

	MostBuilds, MostPairs int
}

// A twin is one build, before and after.
type twin [2]inspect.Build

// Cases reports too whether it tried every attack. Some pairs meet in no fight, so a rule that fails
// there only costs their cases.
func (p Probe) Cases(ctx context.Context, before, after sim.Scenario) (cases []Case, whole bool) {
	var catalogs [2]*inspect.Catalog
	for i, s := range []sim.Scenario{before, after} {
		var err error
		if catalogs[i], err = inspect.Builds(ctx, s, inspect.CatalogOptions{Most: p.MostBuilds}); err != nil {
			return nil, false
		}
	}
	var pairs [][2]*twin
	twins := twinsOf(catalogs[0].Builds, catalogs[1].Builds)
	for _, attacker := range twins {
		for _, target := range twins {
			if attacker[1].Side != target[1].Side {
				pairs = append(pairs, [2]*twin{attacker, target})
			}
		}
	}
	listed := catalogs[0].Complete && catalogs[1].Complete && len(pairs) <= p.MostPairs
	if len(pairs) > p.MostPairs {
		slices.SortStableFunc(pairs, func(a, b [2]*twin) int { return p.changes(b) - p.changes(a) })
		pairs = pairs[:p.MostPairs]
	}
	whole = listed
	for _, pair := range pairs {
		own, tried := p.try(ctx, pair[0], pair[1])
		for _, c := range own {
			c.Partial = !listed
			cases = append(cases, c)
		}
		whole = whole && tried
	}
	return cases, whole
}

// changes counts the changed units and options of a pair.
func (p Probe) changes(pair [2]*twin) (n int) {
	for _, t := range pair {
		if p.Changed["."+t[1].Unit] {
			n++
		}
		for _, trait := range t[1].Traits {
			if p.Changed[trait.Group+"."+trait.Option] {
				n++
			}
		}
	}
	return n
}

// twinsOf pairs builds that have the same options, or that are each their unit's only one.
func twinsOf(before, after []inspect.Build) (twins []*twin) {
	unit := func(b inspect.Build) string { return inspect.NameKey(b.Side.String() + "." + b.Unit) }
	key := func(b inspect.Build) string { return unit(b) + inspect.NameKey(fmt.Sprint(b.Traits)) }
	earlier, counts := map[string][]inspect.Build{}, map[string]int{}
	for _, b := range before {
		earlier[unit(b)] = append(earlier[unit(b)], b)
	}
	for _, b := range after {
		counts[unit(b)]++
	}
	for _, b := range after {
		own, wanted := earlier[unit(b)], key(b)
		isOnly := len(own) == 1 && counts[unit(b)] == 1
		// Members of one unit can differ in their stats alone, and then pair in order.
		if i := slices.IndexFunc(own, func(was inspect.Build) bool { return isOnly || key(was) == wanted }); i >= 0 {
			twins = append(twins, &twin{own[i], b})
			earlier[unit(b)] = slices.Delete(own, i, i+1)
		}
	}
	return twins
}

// try gives a case for each action that the attacker may use on the target both before and after.
func (p Probe) try(ctx context.Context, attacker, target *twin) (cases []Case, whole bool) {
	var threats [2]inspect.Threat
	for i := range threats {
		var err error
		threats[i], err = attacker[i].Specimen.Against(ctx, target[i].Specimen, inspect.ProbeOptions{Paths: 5000})
		if err != nil {
			return nil, false
		}
	}
	conditions := map[Factor]string{}
	for path, value := range p.Settings {
		conditions[Factor{Setting, path}] = value
	}
	for role, t := range map[Role]*twin{Attacker: attacker, Target: target} {
		for _, trait := range t[1].Traits {
			f, option := Factor{role, trait.Group}, trait.Option
			if !slices.Contains(t[0].Traits, trait) {
				option = "now " + option
			}
			conditions[f] = strings.TrimPrefix(conditions[f]+", "+option, ", ")
		}
	}
	whole = true
	for _, now := range threats[1].Attacks {
		i := slices.IndexFunc(threats[0].Attacks, func(was inspect.Attack) bool {
			return inspect.NameKey(was.Action) == inspect.NameKey(now.Action)
		})
		if i < 0 || !now.Allowed || !threats[0].Attacks[i].Allowed {
			continue
		}
		was := threats[0].Attacks[i]
		if was.Samples+now.Samples > 0 { // the median of a sample can move by luck
			whole = false
			continue
		}
		c := Case{Conditions: conditions}
		c.Blow = Blow{p.Encounter, attacker[1].Unit, now.Action, target[1].Unit, attacker[1].Side == sim.Monsters}
		var varied, varies bool
		c.From, varied = p.Hits(was, threats[0].HP)
		c.To, varies = p.Hits(now, threats[1].HP)
		c.Varies = varied || varies
		cases = append(cases, c)
	}
	return cases, whole
}

// Label names the attacker or the target with its options among the conditions: "shooter (rifle)".
func (c Case) Label(role Role) string {
	unit := c.Attacker
	if role == Target {
		unit = c.Target
	}
	var options []string
	for _, f := range slices.SortedFunc(maps.Keys(c.Conditions), func(a, b Factor) int {
		return cmp.Compare(a.Name, b.Name)
	}) {
		if f.Role == role {
			options = append(options, c.Conditions[f])
		}
	}
	if options == nil {
		return unit
	}
	return unit + " (" + strings.Join(options, ", ") + ")"
}

// Settings are the conditions that are no options, by path.
func (c Case) Settings() map[string]string {
	settings := map[string]string{}
	for f, value := range c.Conditions {
		if f.Role == Setting {
			settings[f.Name] = value
		}
	}
	return settings
}

// Statement is the same for cases that say the same of different encounters.
func (c Case) Statement() string {
	return fmt.Sprintf("%q %q %q %v %v %q",
		c.Label(Attacker), c.Action, c.Label(Target), c.Hits, c.Varies, c.Settings())
}
