package sim

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Quota returns the formulas of the member's quota for a stat, or "" twice.
func (m Member) Quota(stat string) (value, share string) {
	quota := m.node().Get("quota").Get(name.Fold(stat))
	return formulaOf(quota.Get("value")), formulaOf(quota.Get("share"))
}

// WithQuota returns the member's Text with a quota for a stat.
func (m Member) WithQuota(stat, value, share string) string {
	node := m.node()
	quota := (&source.Node{Kind: source.Map}).With("value", source.Word(value)).With("share", source.Word(share))
	return node.With("quota", node.Get("quota").With(stat, quota)).String()
}
