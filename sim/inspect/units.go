package inspect

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/unitset"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Units returns the units of a set such as "undead, beast where rating <= 5", which may be none, and the
// templates that it left out. For monsters, "all" leaves out the players. A fault points to the option.
func Units(s sim.Scenario, from option.Name, set string, monsters bool) (units, templates []string, err error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, nil, err
	}
	g, parsed, err := check.Set(st.Revision.Root, st.Rules, st.Rules, typed(from, set))
	if err != nil {
		return nil, nil, scenario.Public(err)
	}
	found, left, err := parsed.Resolve(g, st.Encounter, monsters)
	return unitNames(found), unitNames(left), scenario.Public(err)
}

func unitNames(units []*rules.Unit) (names []string) {
	for _, u := range units {
		names = append(names, u.Name)
	}
	return names
}

// typed is the text of an option, which is not YAML.
func typed(from option.Name, text string) *source.Node {
	text = strings.Join(strings.Fields(name.Plain(text)), " ")
	file := &diag.File{Name: option.Label(from, ""), Text: text}
	return &source.Node{Kind: source.Scalar, Text: text, Pos: diag.Pos{File: file, Line: 1, Column: 1}}
}

// A UnitFormula is a stat, or a formula or condition as a set has, to be read of units outside any fight.
// It is safe for concurrent use.
type UnitFormula struct {
	game      *rules.Game
	encounter *rules.Encounter
	formula   *rules.Expr
}

// NewUnitFormula checks a text such as "rating" or "price <= 10". A fault points to the option.
func NewUnitFormula(s sim.Scenario, from option.Name, text string) (*UnitFormula, error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	g, formula, err := check.UnitFormula(st.Revision.Root, st.Rules, typed(from, text))
	if err != nil {
		return nil, scenario.Public(err)
	}
	return &UnitFormula{g, st.Encounter, formula}, nil
}

// OfUnit reads a unit as it is defined, with the options that it always has, and each rolled stat at its mean.
// A condition gives 1 or 0.
func (f *UnitFormula) OfUnit(unit string) (float64, error) {
	i, found := f.game.Index.Units[name.Fold(unit)]
	if !found {
		_, err := FindName("unit", unit, unitNames(f.game.Units))
		return 0, err
	}
	return f.of(f.game.Units[i], true, nil)
}

// OfBuild is OfUnit for a unit of the encounter, named as in a [sim.Gift], with its member's own keys.
// The traits replace its options in their groups. A group may come several times, or with "none".
func (f *UnitFormula) OfBuild(unit string, traits []sim.Trait) (float64, error) {
	lineup := check.NewLineup(f.game, f.encounter)
	subject, present := lineup.Subject(unit)
	if !present {
		return 0, scenario.Public(lineup.Err())
	}
	given := map[int][]int{}
	for _, t := range traits {
		group := f.game.Index.Symbols[name.Fold(t.Group)]
		if group.Kind != rules.AGroup {
			return 0, scenario.Public(diag.Errorf(diag.Pos{}, "unknown trait group %q", t.Group))
		}
		index, found := f.game.Index.Options[group.Index][name.Fold(t.Option)]
		if !found && name.Fold(t.Option) != "none" {
			return 0, scenario.Public(diag.Errorf(diag.Pos{}, "unknown %s %q", t.Group, t.Option))
		} else if !found {
			index = rules.None
		}
		given[group.Index] = append(given[group.Index], index)
	}
	var units []*rules.Unit
	for _, m := range subject.Members(f.encounter) {
		units = append(units, m.Units...)
	}
	return f.of(units[slices.IndexFunc(units, subject.Has)], subject.Monsters, given)
}

func (f *UnitFormula) of(u *rules.Unit, monster bool, given map[int][]int) (float64, error) {
	x, err := unitset.NewProfile(f.game, f.encounter, u, monster, unitset.With(f.game, u, given)).Value(f.formula)
	return x, scenario.Public(err)
}
