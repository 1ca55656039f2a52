package sim

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Own returns the formula that the member itself gives a stat, in place of its unit's, or "".
func (m Member) Own(stat string) string { return formulaOf(m.node().Get(name.Fold(stat))) }

// With returns the member's Text with a formula for a stat, or for "count".
func (m Member) With(key, formula string) string {
	return m.node().With(key, source.Word(formula)).String()
}

func (m Member) node() *source.Node {
	node, err := source.Text("member", m.Text)
	if err != nil {
		node = source.Word(m.Text) // whoever uses the text is then told what is wrong with it
	}
	return source.Member(node)
}

// BaseFormula returns the formula of a unit's stat before its traits: its own, or that of
// the unit it is like, or the stat's default. It is "" if the game has no such stat.
func (s Scenario) BaseFormula(unit, stat string) (string, error) {
	revised, err := s.Game.revise(s.Variants, s.Set)
	if err != nil {
		return "", err
	}
	base := source.UnitKey(revised.root, name.Fold(unit), name.Fold(stat))
	if base == nil {
		base = revised.root.Get("stats").Get(name.Fold(stat))
	}
	if base != nil && base.Kind == source.Map {
		base = base.Get("value")
	}
	return formulaOf(base), nil
}

func formulaOf(n *source.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(n.Text), " ")
}
