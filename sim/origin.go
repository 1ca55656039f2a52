package sim

import "github.com/oddsmith/oddsmith/sim/internal/combat"

// A Term is a formula that goes into a stat.
type Term struct {
	Kind TermKind `json:"kind"`
	From string   `json:"from,omitempty"` // the unit or the trait that holds it
	Text string   `json:"text"`           // as written
}

// TermKind says where a Term stands in the rules.
type TermKind string

// The kinds of term.
const (
	TermDefault TermKind = "default"
	TermUnit    TermKind = "unit"
	TermMember  TermKind = "member"
	TermQuota   TermKind = "quota"
	TermTrait   TermKind = "trait"
	TermStart   TermKind = "start"
)

// A Bar keeps a unit from ever taking an action.
type Bar = combat.Bar

// The bars.
const (
	BarBoard  = combat.BarBoard  // it is a move, and there is no board
	BarUses   = combat.BarUses   // it has no uses
	BarCost   = combat.BarCost   // the unit can never pay
	BarWhen   = combat.BarWhen   // its when holds for no unit of the encounter
	BarIf     = combat.BarIf     // nor does its tactic's if
	BarShadow = combat.BarShadow // an earlier tactic is always usable
	BarDeck   = combat.BarDeck   // it is a card, of which no such unit can have a copy
	BarWeight = combat.BarWeight // its tactic gives it a weight of 0
)
