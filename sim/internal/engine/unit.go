package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Unit is a copy of a record, in terms that hold for any program.
type Unit struct {
	Build                *plan.Build
	State                combat.State
	Wave                 int
	Square               board.Square
	Spawned, Stored, Now []float64 // by stat
	Statuses             []Status  // in the order of their definitions
	// by an action's rank. A cooldown is twice its turns, and 1 more in the turn that began it
	Uses, Cooldowns map[int]int
}

// A Status is one that a unit bears.
type Status struct {
	*rules.Status
	Rank   int
	Turns  int  // 0 if it lasts until removed
	Fresh  bool // it was applied since the bearer's turn last began
	Source combat.Side
}

// UnitAt copies the record at an address.
func (m *Machine) UnitAt(at int) Unit {
	u := Unit{
		Build: m.BuildAt(at), State: m.StateAt(at), Wave: m.UnitWave.Int(m.Memory, at),
		Statuses: m.StatusesAt(at, nil), Uses: map[int]int{}, Cooldowns: map[int]int{},
	}
	if m.X.Exists() {
		u.Square = m.Square(at)
	}
	for _, stat := range m.Stats {
		u.Spawned = append(u.Spawned, stat.Spawn.Get(m.Memory, at))
		u.Stored, u.Now = append(u.Stored, stat.Stored.Get(m.Memory, at)), append(u.Now, stat.Now.Get(m.Memory, at))
	}
	for _, a := range m.Actions {
		u.Uses[a.Rank], u.Cooldowns[a.Rank] = a.Uses.Int(m.Memory, at), a.Cooldown.Int(m.Memory, at)
	}
	return u
}

// StatusesAt appends a unit's statuses.
func (m *Machine) StatusesAt(at int, all []Status) []Status {
	for _, s := range m.Statuses {
		if s.Bearing.Bits(m.Memory, at)&s.Bit != 0 {
			all = append(all, Status{
				m.statusRanked(s.Rank), s.Rank, s.Turns.Int(m.Memory, at),
				s.Fresh.Bits(m.Memory, at)&s.Bit != 0, m.sideOf(s.Source.Int(m.Memory, at)),
			})
		}
	}
	return all
}

// PutUnit makes a unit its side's first, standing and with no status fresh. What it leaves out is its build's.
func (m *Machine) PutUnit(u Unit) (at int) {
	at = m.Records[u.Build.Kind.Class.Side]
	m.Fill(m.Memory[at:], u.Build)
	for i, x := range u.Spawned {
		m.Stats[i].Spawn.Set(m.Memory, at, x)
		m.Stats[i].Now.Set(m.Memory, at, u.Stored[i])
		m.Stats[i].Stored.Set(m.Memory, at, u.Stored[i])
	}
	for i := 0; u.Uses != nil && i < len(m.Actions); i++ {
		a := m.Actions[i]
		a.Uses.SetBits(m.Memory, at, uint64(u.Uses[a.Rank]))
		a.Cooldown.SetBits(m.Memory, at, uint64(u.Cooldowns[a.Rank]&^1))
	}
	for _, borne := range u.Statuses {
		s := m.Statuses[m.StatusNumber(borne.Rank)]
		s.Bearing.SetBits(m.Memory, at, s.Bearing.Bits(m.Memory, at)|s.Bit)
		s.Turns.SetBits(m.Memory, at, uint64(borne.Turns))
		s.Source.SetBits(m.Memory, at, uint64(m.Records[borne.Source]))
	}
	return at
}

// An Event is one thing that happened. Package sim says what each kind tells.
// A Machine gives its units as addresses, or 0, and a Fight as indexes, or -1.
type Event struct {
	Kind          combat.EventKind
	Unit, Other   int
	Name          string
	Amount, Value float64
	Square        board.Square

	Lost   float64       // the hp that Unit lost, without overkill
	Action *rules.Action // for a use or an attack
}

func (m *Machine) event(kind combat.EventKind, unit, other, index int) Event {
	e := Event{
		Kind: kind, Unit: unit, Other: other, Amount: m.Operands[0] + 0, Value: m.Operands[1] + 0, Lost: m.Operands[2],
	}
	switch kind {
	case combat.ActionUsed, combat.AttackHit, combat.AttackMissed, combat.AttackCancelled, combat.UnitMoved,
		combat.Damaged:
		if index > 0 {
			e.Action = m.actionRanked(index - 1)
			e.Name = e.Action.Name
		} else if index < 0 {
			e.Name = m.statusRanked(-1 - index).Name
		}
	case combat.TurnSkipped, combat.StatusApplied, combat.StatusEnded:
		e.Name = m.statusRanked(index).Name
	case combat.StatChanged, combat.CostPaid:
		e.Name = m.Plan.Game.Stats[index].Name
	case combat.WaveBegan, combat.RoundBegan, combat.RoundEnded, combat.TurnBegan, combat.Healed,
		combat.UnitFell, combat.UnitRevived, combat.UnitLeft:
	}
	if m.X.Exists() && (kind == combat.UnitMoved || kind == combat.UnitRevived) {
		e.Square = m.Square(unit)
	}
	return e
}
