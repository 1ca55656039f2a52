package inspect

import (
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
	u := f.game.Units[i]
	x, err := unitset.NewProfile(f.game, f.encounter, u, true, unitset.Always(f.game, u)).Value(f.formula)
	return x, scenario.Public(err)
}
