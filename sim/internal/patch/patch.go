// Package patch says what differs between two versions of a game, and which of those changes an
// encounter can read. It may depend on check, source, rules, syntax and name.
package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Change is a value that differs. Package inspect says what the fields mean.
type Change struct {
	Path   string  `json:"path"`
	Before *string `json:"before"`
	After  *string `json:"after"`
	Used   bool    `json:"used"`

	Kind  Kind   `json:"kind"`
	Name  string `json:"name"`
	Group string `json:"group,omitempty"`
	Key   string `json:"key"`

	Added     bool     `json:"added,omitempty"`
	Removed   bool     `json:"removed,omitempty"`
	OtherName string   `json:"other_name,omitempty"`
	Heirs     []string `json:"inherited_by,omitempty"`

	Rule bool `json:"rule"`

	source.Difference `json:"-"`
}

// A Kind is the designer's word for what a change is part of.
type Kind string

// The kinds that are treated apart.
const (
	Unit   Kind = "unit"
	Option Kind = "option"
)

// kinds holds each section's. A fight reads only those that are rules.
var kinds = map[name.Key]struct {
	kind Kind
	rule bool
}{
	"params": {"param", true}, "stats": {"stat", true}, "formulas": {"formula", true}, "tables": {"table", true},
	"actions": {"action", true}, "traits": {Option, true}, "statuses": {"status", true}, "units": {Unit, true},
	"fight": {"fight", true}, "encounters": {"encounter", true}, "measures": {"measure", true},
	"variants": {"variant", false}, "goals": {"goal", false}, "studies": {"study", false}, "tune": {"tune", false},
}

// Changes lists what differs between two games, and the paths of the maps whose keys are in another order.
func Changes(before, after *source.Node) (changes []Change, reordered []string) {
	values, moved := source.Differences(before, after)
	for _, d := range values {
		changes = append(changes, describe(d, before, after))
	}
	for _, p := range moved {
		reordered = append(reordered, p.String())
	}
	pairRenamed(changes)
	return changes, reordered
}

// definition is the part of a change's path that names a unit, an option or the like.
func (c *Change) definition() source.Path {
	depth := 2
	switch c.Kind {
	case Option:
		depth = 3
	case "fight", "game":
		depth = 1
	case Unit:
	}
	return c.Difference.Path[:min(depth, len(c.Difference.Path))]
}

// key is the first key of the path within the definition, or "".
func (c *Change) key() name.Key {
	if rest := c.Difference.Path[len(c.definition()):]; len(rest) > 0 {
		return name.Fold(rest[0])
	}
	return ""
}

func describe(d source.Difference, before, after *source.Node) Change {
	section := kinds[name.Fold(d.Path[0])]
	c := Change{
		Path: d.Path.String(), Before: textOf(d.Before), After: textOf(d.After),
		Kind: cmp.Or(section.kind, "game"), Rule: section.rule, Difference: d,
	}
	def := c.definition()
	c.Name = def[len(def)-1]
	if len(def) > 1 {
		c.Added, c.Removed = before.At(def) == nil, after.At(def) == nil
	}
	if c.Kind == Option {
		c.Group = def[1]
	}
	root := after
	if d.After == nil {
		root = before
	}
	words := slices.Clone(d.Path)
	for i := len(def); c.Kind == "encounter" && i < len(words); i++ {
		if unit := source.Member(root.At(d.Path[:i+1])).Get("unit"); unit != nil && i+1 < len(words) {
			words[i] = unit.Text // in place of the member's side or number
		}
	}
	c.Key = strings.Join(words[len(def):], " ")
	if c.Kind == "measure" && (c.key() == "label" || c.key() == "unit") {
		c.Rule = false
	}
	if (c.Kind == Unit || c.Kind == "action") && !c.Added && !c.Removed {
		c.Heirs = heirs(after.At(def[:1]), name.Fold(c.Name), c.key())
	}
	return c
}

func textOf(n *source.Node) *string {
	switch {
	case n == nil:
		return nil
	case n.Kind == source.Scalar:
		return new(strings.TrimSpace(n.Text))
	}
	return new(cmp.Or(n.String(), "{}"))
}

// heirs names the definitions of a section that take a key from another, by like.
func heirs(section *source.Node, from, key name.Key) (names []string) {
	for _, e := range section.Entries {
		// Tags add up, and a like is inherited with all that it brings.
		for def := e.Value; def.Get("like") != nil && (def.Get(key) == nil || key == "tags" || key == "like"); {
			parent := name.Fold(def.Get("like").Text)
			if parent == from {
				names = append(names, e.Name)
				break
			}
			def = section.Get(parent)
		}
	}
	return names
}

// pairRenamed finds each definition that was removed while just one with the same values was added.
func pairRenamed(changes []Change) {
	type definition struct {
		kind        Kind
		group, name string
		added       bool
	}
	of := func(c Change) definition { return definition{c.Kind, c.Group, c.Name, c.Added} }
	values := map[definition][]string{}
	for _, c := range changes {
		if c.Added || c.Removed {
			values[of(c)] = append(values[of(c)], c.Key+": "+*cmp.Or(c.Before, c.After))
		}
	}
	alike, content := map[definition][]string{}, map[definition]definition{}
	for d, list := range values {
		slices.Sort(list)
		content[d] = definition{d.kind, d.group, strings.Join(list, "\n"), d.added}
		alike[content[d]] = append(alike[content[d]], d.name)
	}
	for i, c := range changes {
		own := content[of(c)]
		other := own
		other.added = !own.added
		if len(alike[own]) == 1 && len(alike[other]) == 1 {
			changes[i].OtherName = alike[other][0]
		}
	}
}
