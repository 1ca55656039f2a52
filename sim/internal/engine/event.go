package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An Event is one thing that happened. Package sim says what each kind tells.
type Event struct {
	Kind          combat.EventKind
	Unit, Other   int
	Name          string
	Amount, Value float64
	Square        board.Square

	Lost   float64       // the hp that Unit lost, without overkill
	Action int           // for a use or an attack
	Tactic *rules.Tactic // for a use that a tactic chose
}

// tell is only for when Watch is set.
func (f *Fight) tell(e Event, u, other *unit) {
	e.Unit, e.Other = -1, -1
	if u != nil {
		e.Unit = u.index
	}
	if other != nil {
		e.Other = other.index
	}
	f.Watch(e)
}
