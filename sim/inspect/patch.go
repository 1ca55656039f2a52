package inspect

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/patch"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Change is a value that differs between two versions of a game. It has these fields:
//
//	Path           string    // in full
//	Before, After  *string   // as written, or nil where it is absent
//	Used           bool      // some fight that was run could read it
//	Kind           string    // what it is part of: "unit", "option", "action", "param" and so on
//	Name, Group    string    // that definition's name, and an option's group
//	Key            string    // the rest of the path, in words
//	Added, Removed bool      // the whole definition is
//	OtherName      string    // of the one definition with the same values that was then removed or added
//	Heirs          []string  // the definitions that take the value by like
//	Rule           bool      // fights can read such values, unlike those of a goal or a study
type Change = patch.Change

// The kinds of change that are measured apart.
const (
	UnitChange   = patch.Unit
	OptionChange = patch.Option
)

// Changes lists every value that differs between two scenarios' rules, after their variants and settings, and
// the paths of the maps that hold their keys in another order. None is marked as used.
func Changes(before, after sim.Scenario) (changes []Change, reordered []string, err error) {
	was, err := scenario.Scenario(before).Revise()
	if err != nil {
		return nil, nil, err
	}
	now, err := scenario.Scenario(after).Revise()
	if err != nil {
		return nil, nil, err
	}
	changes, reordered = patch.Changes(was.Root, now.Root)
	return changes, reordered, nil
}

// Reader returns a test of whether a fight of a scenario, in either version of the rules, could read a change.
func Reader(s sim.Scenario) (reads func(*Change) bool, err error) {
	st, err := scenario.Scenario(s).LeanStage()
	if err != nil {
		return nil, err
	}
	return patch.NewReader(st.Revision.Root, st.Rules, st.Encounter).Reads, nil
}

// A Holder is a unit on one side of an encounter, and a trait group of which it can have an option.
type Holder struct {
	Unit    string // as a gift takes it: after its side, if it is on both
	Name    string // the unit's own
	Side    sim.Side
	Group   string
	Options []string // that it can draw
	Always  string   // the option that every such unit has, if that is its whole choice
}

// Holders lists those of the scenario's encounter, the players' first.
func Holders(s sim.Scenario) ([]Holder, error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	var sides [2][]*rules.Unit
	for side, members := range [][]rules.Member{st.Encounter.Players, slices.Concat(st.Encounter.Waves...)} {
		for _, m := range members {
			sides[side] = append(sides[side], m.Units...)
		}
	}
	var all []Holder
	for side, units := range sides {
		seen := map[name.Key]bool{}
		for _, u := range units {
			if seen[u.Key] {
				continue
			}
			seen[u.Key] = true
			isOther := func(other *rules.Unit) bool { return other.Key != u.Key }
			isSame := func(other *rules.Unit) bool { return other.Key == u.Key }
			h := Holder{Unit: u.Name, Name: u.Name, Side: sim.Side(side)}
			if slices.ContainsFunc(sides[1-side], isSame) {
				h.Unit = h.Side.String() + "." + u.Name
			}
			all = append(all, holdersOf(st.Rules, h, slices.DeleteFunc(slices.Clone(units), isOther))...)
		}
	}
	return all, nil
}

// holdersOf fills in a holder for each group in which some members of one unit can have an option.
func holdersOf(g *rules.Game, unit Holder, members []*rules.Unit) (all []Holder) {
	for i, group := range g.Groups {
		h, fixed := unit, true
		for _, u := range members {
			traits, _ := check.Traits(g, u)
			for _, t := range traits[i] {
				if !slices.Contains(h.Options, t.Name) {
					h.Options = append(h.Options, t.Name)
				}
			}
			own := u.Choices[i]
			fixed = fixed && len(own) == 1 && !own[0].IsCounted() && own[0].IsSure() && len(traits[i]) == 1
		}
		if h.Group = group.Name; fixed && len(h.Options) == 1 {
			h.Always = h.Options[0]
		}
		if h.Options != nil {
			all = append(all, h)
		}
	}
	return all
}

// A Carrier is a trait option, and the indexes of the Changes that come with it: its own, and those of
// the actions, statuses and the like that it brings into a fight.
type Carrier struct {
	sim.Trait
	Changes []int
}

// Carriers lists the options of a scenario's rules that carry some of the changes, in order.
func Carriers(s sim.Scenario, changes []Change) (all []Carrier, err error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	carried := patch.Carried(st.Revision.Root, st.Rules, changes)
	for i, group := range st.Rules.Groups {
		for j, option := range group.Options {
			if own := carried[rules.Option{Group: i, Index: j}]; own != nil {
				all = append(all, Carrier{sim.Trait{Group: group.Name, Option: option.Name}, own})
			}
		}
	}
	return all, nil
}
