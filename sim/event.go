package sim

import "github.com/oddsmith/oddsmith/sim/internal/combat"

// An Event is one thing that happened in a fight. Unit and Other are indexes in
// [Fight.Units], or -1.
type Event struct {
	Kind        EventKind
	Unit, Other int
	Name        string
	Amount      float64
	Value       float64
	Square      Square
	Time        float64 // since the fight began, as formulas read it
	Group       string  // of an option
	InSeconds   bool    // the Value of a StatusApplied is seconds, and not turns
}

// EventKind says what an Event tells, and so which of its fields are set.
type EventKind = combat.EventKind

// The kinds of event.
const (
	WaveBegan       = combat.WaveBegan       // Value is the wave, from 1; only where there are several
	RoundBegan      = combat.RoundBegan      // Value is the round
	RoundEnded      = combat.RoundEnded      // Value is the round; the fight goes on
	TurnBegan       = combat.TurnBegan       // Unit
	TurnSkipped     = combat.TurnSkipped     // Unit is held by the status Name
	ActionUsed      = combat.ActionUsed      // Unit uses the action Name; Other is its first target
	AttackHit       = combat.AttackHit       // Unit hits Other with Name; the effects follow
	AttackMissed    = combat.AttackMissed    // Unit misses Other with Name
	AttackCancelled = combat.AttackCancelled // Other's on_attacked ended Unit's attack with Name
	Damaged         = combat.Damaged         // Unit takes Amount from Other, by Name if any, and has Value hp
	Healed          = combat.Healed          // Unit gains Amount from Other, and has Value hp
	StatChanged     = combat.StatChanged     // Unit's stat Name moves by Amount, to Value
	CostPaid        = combat.CostPaid        // Unit pays Amount of the stat Name, and has Value
	StatusApplied   = combat.StatusApplied   // Unit gets Name from Other for Value turns (0: no limit); Amount is stacks
	StatusEnded     = combat.StatusEnded     // Unit loses the status Name
	UnitMoved       = combat.UnitMoved       // Unit steps to Square by the action Name; Other is its target
	UnitFell        = combat.UnitFell        // Unit falls to Other
	UnitRevived     = combat.UnitRevived     // Unit is raised by Other, with Value hp
	UnitLeft        = combat.UnitLeft        // Unit leaves the fight

	UnitSummoned    = combat.UnitSummoned    // Unit joins the fight at Square, called by Other
	FallenTurnBegan = combat.FallenTurnBegan // Unit's on_fallen_turn runs
	UseCancelled    = combat.UseCancelled    // Unit's on_use ended its use of Name on Other
	DamageTyped     = combat.DamageTyped     // the damage just told has a part of type Name, which Unit takes times Value
	StatusResisted  = combat.StatusResisted  // Unit is immune to the status Name, from Other
	StatusTicked    = combat.StatusTicked    // the on_tick of Unit's status Name runs
	StacksLost      = combat.StacksLost      // Unit loses Amount stacks of the status Name, and has Value
	ObjectiveMet    = combat.ObjectiveMet    // win_if or lose_if holds; Value is the Side that it beats

	CardDrawn        = combat.CardDrawn        // Unit draws the card Name
	CardDiscarded    = combat.CardDiscarded    // Unit discards Amount copies of it, unplayed
	CardExhausted    = combat.CardExhausted    // Unit has played it, and it is out of play
	CardAdded        = combat.CardAdded        // Other puts a new copy on Unit's discards
	DiscardsShuffled = combat.DiscardsShuffled // Unit's discards, of Amount cards, become its draw pile

	OptionEquipped = combat.OptionEquipped // Unit equips the option Name, or none; its stats' changes follow
	OptionDeclined = combat.OptionDeclined // Unit draws the option Name, which is no better than what it has
)
