package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An Event is one thing that happened. Package sim says what each kind tells.
// A Machine gives its units as addresses, or 0, and a Fight as indexes, or -1.
type Event struct {
	Kind          combat.EventKind
	Unit, Other   int
	Name          string
	Amount, Value float64
	Square        board.Square
	Time          float64 // since the fight began
	InSeconds     bool

	Group  string        // of an option
	Lost   float64       // the hp that Unit lost, without overkill
	Action *rules.Action // for a use or an attack
}

// tell passes an event to Watch. After damage come its types.
func (m *Machine) tell(kind combat.EventKind, unit, other, index int) {
	if kind != combat.Damaged {
		m.Watch(m.event(kind, unit, other, index))
		return
	}
	blamed := int(int32(index))
	e := m.event(kind, unit, other, blamed)
	var types []name.Key
	if number := (index - blamed) >> lower.TypeShift; number > 0 {
		types = m.Types[number-1 : number]
	} else if e.Action != nil {
		types = e.Action.Types
	}
	m.Watch(e)
	for _, damageType := range types {
		if damageType != "" {
			m.Watch(Event{
				Kind: combat.DamageTyped, Unit: unit, Other: other, Name: string(damageType),
				Value: m.takes(unit, damageType), Time: e.Time,
			})
		}
	}
}

func (m *Machine) event(kind combat.EventKind, unit, other, index int) Event {
	e := Event{
		Kind: kind, Unit: unit, Other: other, Amount: m.Operands[0] + 0, Value: m.Operands[1] + 0, Lost: m.Operands[2],
		Time: m.time(),
	}
	switch kind {
	case combat.ActionUsed, combat.AttackHit, combat.AttackMissed, combat.AttackCancelled, combat.UnitMoved,
		combat.Damaged, combat.UseCancelled,
		combat.CardDrawn, combat.CardDiscarded, combat.CardExhausted, combat.CardAdded:
		if index > 0 {
			e.Action = m.actionRanked(index - 1)
			e.Name = e.Action.Name
		} else if index < 0 {
			e.Name = m.statusRanked(-1 - index).Name
		}
	case combat.TurnSkipped, combat.StatusApplied, combat.StatusEnded,
		combat.StatusResisted, combat.StatusTicked, combat.StacksLost:
		status := m.statusRanked(index)
		e.Name, e.InSeconds = status.Name, kind == combat.StatusApplied && status.Lasts != nil && e.Value > 0
	case combat.OptionEquipped, combat.OptionDeclined:
		e.Group, e.Name = m.optionName(index)
	case combat.StatChanged, combat.CostPaid:
		e.Name = m.Plan.Game.Stats[index].Name
	case combat.WaveBegan, combat.RoundBegan, combat.RoundEnded, combat.TurnBegan, combat.Healed,
		combat.UnitFell, combat.UnitRevived, combat.UnitLeft,
		combat.UnitSummoned, combat.FallenTurnBegan, combat.DiscardsShuffled, combat.ObjectiveMet,
		combat.TacticsOverruled, combat.DamageTyped:
	}
	if m.X.Exists() && (kind == combat.UnitMoved || kind == combat.UnitRevived || kind == combat.UnitSummoned) {
		e.Square = m.Square(unit)
	}
	return e
}

// takes is the factor on a type of damage to a unit, as it is now.
func (m *Machine) takes(unit int, damageType name.Key) float64 {
	factor := m.BuildAt(unit).Takes(damageType)
	for _, s := range m.StatusesAt(unit, nil) {
		if own := s.Takes[damageType]; own != nil {
			factor *= max(fold.Scope{World: m.Plan.World}.Expr(own).Number, 0)
		}
	}
	return factor
}
