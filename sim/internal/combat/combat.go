// Package combat has the terms that the engine and its callers share: sides, outcomes, states, kinds of
// event and moves. Package sim gives each its public name, and says there what each constant means.
package combat

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/board"
)

// An Outcome is the end of a fight, from the players' side.
type Outcome uint8

// The outcomes.
const (
	Win Outcome = iota
	Loss
	Draw
	Timeout
)

// String is "win", "loss", "draw" or "timeout".
func (o Outcome) String() string { return [...]string{"win", "loss", "draw", "timeout"}[o] }

// A Side is the players or the monsters.
type Side uint8

// The sides.
const (
	Players Side = iota
	Monsters
)

// String is "players" or "monsters".
func (s Side) String() string { return [...]string{"players", "monsters"}[s] }

// MarshalText writes the side's name, so that JSON holds that and not a number.
func (s Side) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Side) UnmarshalText(text []byte) error {
	for _, side := range []Side{Players, Monsters} {
		if side.String() == string(text) {
			*s = side
			return nil
		}
	}
	return fmt.Errorf("unknown side %q", text)
}

// State says whether a unit is still in the fight.
type State uint8

// The states.
const (
	Standing State = iota
	Fallen
	Left
)

// EventKind says what an Event tells, and so which of its fields are set.
type EventKind uint8

// The kinds of event.
const (
	WaveBegan EventKind = iota
	RoundBegan
	RoundEnded
	TurnBegan
	TurnSkipped
	ActionUsed
	AttackHit
	AttackMissed
	AttackCancelled
	Damaged
	Healed
	StatChanged
	CostPaid
	StatusApplied
	StatusEnded
	UnitMoved
	UnitFell
	UnitRevived
	UnitLeft
	UnitSummoned
	FallenTurnBegan
	UseCancelled
	StatusResisted
	StatusTicked
	StacksLost
	CardDrawn
	CardDiscarded
	CardExhausted
	CardAdded
	DiscardsShuffled
	ObjectiveMet
	OptionEquipped
	OptionDeclined
	TacticsOverruled
	DamageTyped
)

// A Hindrance says why an offer cannot be taken.
type Hindrance uint8

// The hindrances.
const (
	Usable Hindrance = iota
	UsedUp
	Cooling
	TooDear
	Forbidden
	NoTarget
	Faulty
	NotInHand
)

// A Move is what a human does. The zero Move ends the turn.
type Move struct {
	Kind   MoveKind
	Action string
	Target int // in the fight's units, or -1 to let the action pick
	Square board.Square
}

// MoveKind says what a Move does, and so which of its fields count.
type MoveKind uint8

// The kinds of move.
const (
	EndTurn MoveKind = iota
	UseAction
	StepTo
	RemoveObstacle
)

// A Bar keeps a unit from ever taking an action.
type Bar string

// The bars.
const (
	BarBoard  Bar = "board"
	BarUses   Bar = "uses"
	BarCost   Bar = "cost"
	BarWhen   Bar = "when"
	BarIf     Bar = "if"
	BarShadow Bar = "shadowed"
	BarDeck   Bar = "deck"
	BarWeight Bar = "weight"
)

// A Result is the end of a fight. Compiled code writes it, field by field.
type Result struct {
	Outcome   Outcome
	Stranded  uint32 // the millionths of its actions that units lost for want of a route; all or none if it is listed
	Rounds    int
	Beaten    int // waves
	HPLeft    [2]float64
	Survivors [2]int
	Work      int64 // in the steps of engine.Sampler.Work, if it was sampled
}
