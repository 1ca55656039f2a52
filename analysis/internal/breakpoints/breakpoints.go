// Package breakpoints finds the hits that many builds need to fell each other, before and after a change, and
// the few statements that cover them all. It may depend on sim and inspect.
package breakpoints

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Role is what a condition is about.
type Role uint8

// The roles.
const (
	Setting Role = iota // a value that both sides were given
	Target              // one of its trait groups
	Attacker
)

// A Factor is something that the hits may depend on.
type Factor struct {
	Role Role
	Name string
}

// Hits are those to fell a target before and after. 0 is for an action that does no harm.
type Hits struct {
	From, To int
}

// A Blow is an action of one unit on another, in an encounter.
type Blow struct {
	Encounter, Attacker, Action, Target string
	ByMonsters                          bool
}

// A Case is a blow under some conditions.
type Case struct {
	Blow
	Hits
	Conditions map[Factor]string

	Varies  bool // with the dice, so that Hits are those of the median hit
	Partial bool // other builds of the two units were not tried
}

// Size ranks a change in hits: by its ratio, with a blow that starts or stops doing harm above all.
func (h Hits) Size() float64 {
	if h.From == 0 || h.To == 0 {
		return math.Inf(1)
	}
	return float64(max(h.From, h.To)) / float64(min(h.From, h.To))
}

// Moved returns the cases whose hits differ, the largest change first. Each has only the conditions that tell it from
// the other cases of its blow, and those that the change is to: if the target's gun never matters, one case
// stands for all its guns.
func Moved(cases []Case, changed func(f Factor, value string) bool) (moved []Case) {
	var blows []Blow
	byBlow := map[Blow][]Case{}
	for _, c := range cases {
		if byBlow[c.Blow] == nil {
			blows = append(blows, c.Blow)
		}
		byBlow[c.Blow] = append(byBlow[c.Blow], c)
	}
	for _, blow := range blows {
		own, places := byBlow[blow], map[string]int{}
		if !slices.ContainsFunc(own, func(c Case) bool { return c.From != c.To }) {
			continue
		}
		factors := telling(own, changed)
		for _, c := range own {
			key := fmt.Sprint(c.under(factors), c.Hits)
			if at, known := places[key]; known {
				moved[at].Varies = moved[at].Varies || c.Varies
			} else if c.From != c.To {
				c.Conditions = c.keeping(factors)
				places[key], moved = len(moved), append(moved, c)
			}
		}
	}
	slices.SortStableFunc(moved, func(a, b Case) int { return cmp.Compare(b.Size(), a.Size()) })
	return moved
}

// telling drops one factor after another, for as long as the rest still decide the hits. Where two
// go together, as a class does with its weapon, it keeps the one that was changed.
func telling(cases []Case, changed func(Factor, string) bool) []Factor {
	values := map[Factor]map[string]bool{}
	for _, c := range cases {
		for f, value := range c.Conditions {
			if values[f] == nil {
				values[f] = map[string]bool{}
			}
			values[f][value] = true
		}
	}
	rank := func(f Factor) int {
		for value := range values[f] {
			if changed(f, value) {
				return 1
			}
		}
		return 0
	}
	factors := slices.SortedFunc(maps.Keys(values), func(a, b Factor) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Name, b.Name))
	})
	if slices.ContainsFunc(cases, func(c Case) bool { return c.Partial }) {
		return factors
	}
	for _, f := range slices.Clone(factors) {
		rest := slices.DeleteFunc(slices.Clone(factors), func(other Factor) bool { return other == f })
		namesTheChange := f.Role == Attacker && len(values[f]) == 1 && rank(f) == 1
		if !namesTheChange && ambiguous(rest, cases) == ambiguous(factors, cases) {
			factors = rest
		}
	}
	return factors
}

// ambiguous counts the cases that agree in some factors with one whose hits go otherwise. Even all
// factors can leave some, as members of one unit may differ in their stats alone.
func ambiguous(factors []Factor, cases []Case) (n int) {
	alike := map[string][]Hits{}
	for _, c := range cases {
		key, hits := c.under(factors), c.Hits
		if hits.From == hits.To {
			hits = Hits{}
		}
		alike[key] = append(alike[key], hits)
	}
	for _, all := range alike {
		if slices.ContainsFunc(all, func(h Hits) bool { return h != all[0] }) {
			n += len(all)
		}
	}
	return n
}

// keeping returns the conditions of some factors. To lack an option of such a group is a condition too.
func (c Case) keeping(factors []Factor) map[Factor]string {
	kept := map[Factor]string{}
	for _, f := range factors {
		kept[f] = cmp.Or(c.Conditions[f], "no "+f.Name)
	}
	return kept
}

func (c Case) under(factors []Factor) string {
	var key strings.Builder
	for _, f := range factors {
		fmt.Fprintf(&key, "%q", c.Conditions[f])
	}
	return key.String()
}
