package edit

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Own returns the formula that the member itself gives a stat, in place of its unit's, or "".
func Own(m sim.Member, stat string) string { return formulaOf(memberNode(m).Get(name.Fold(stat))) }

// With returns the member's Text with a formula for a stat, or for "count".
func With(m sim.Member, key, formula string) string {
	return memberNode(m).With(key, source.Word(formula)).String()
}

func memberNode(m sim.Member) *source.Node {
	node, err := source.Text("member", m.Text)
	if err != nil {
		node = source.Word(m.Text) // whoever uses the text is then told what is wrong with it
	}
	return source.Member(node)
}

// BaseFormula returns the formula of a unit's stat before its traits: its own, or that of
// the unit it is like, or the stat's default. It is "" if the game has no such stat.
func BaseFormula(s sim.Scenario, unit, stat string) (string, error) {
	revised, err := scenario.Scenario(s).Revise()
	if err != nil {
		return "", err
	}
	base := source.UnitKey(revised.Root, name.Fold(unit), name.Fold(stat))
	if base == nil {
		base = revised.Root.Get("stats").Get(name.Fold(stat))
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

// Quota returns the formulas of the member's quota for a stat, or "" twice.
func Quota(m sim.Member, stat string) (value, share string) {
	quota := memberNode(m).Get("quota").Get(name.Fold(stat))
	return formulaOf(quota.Get("value")), formulaOf(quota.Get("share"))
}

// WithQuota returns the member's Text with a quota for a stat.
func WithQuota(m sim.Member, stat, value, share string) string {
	node := memberNode(m)
	quota := (&source.Node{Kind: source.Map}).With("value", source.Word(value)).With("share", source.Word(share))
	return node.With("quota", node.Get("quota").With(stat, quota)).String()
}
