package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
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
	Cooling         map[int]float64 // the seconds left of each cooldown that is counted in them
	Cards           map[int]Cards
	Summoned        bool
}

// Cards are a unit's copies of one card.
type Cards struct{ Pile, Hand, Discards, Exhausted int }

// A Status is one that a unit bears.
type Status struct {
	*rules.Status
	Rank    int
	Turns   int  // 0 if it lasts until removed
	Fresh   bool // it was applied since the bearer's turn last began
	Source  combat.Side
	Stacks  int
	Seconds float64 // that are left, if it lasts for some
}

// UnitAt copies the record at an address.
func (m *Machine) UnitAt(at int) Unit {
	u := Unit{
		Build: m.BuildAt(at), State: m.StateAt(at), Wave: m.UnitWave.Int(m.Memory, at),
		Statuses: m.StatusesAt(at, nil), Uses: map[int]int{}, Cooldowns: map[int]int{},
		Summoned: m.Summoned.Int(m.Memory, at) != 0,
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
		if left := m.secondsTo(a.ReadyAt, at); left > 0 {
			u.Cooling = with(u.Cooling, a.Rank, left)
		}
		count := func(pile int) int { return a.Cards[pile].Int(m.Memory, at) }
		if cards := (Cards{count(0), count(1), count(2), count(3)}); cards != (Cards{}) {
			u.Cards = with(u.Cards, a.Rank, cards)
		}
	}
	return u
}

func with[V any](m map[int]V, key int, value V) map[int]V {
	if m == nil {
		m = map[int]V{}
	}
	m[key] = value
	return m
}

func (m *Machine) secondsTo(time lower.Place, unit int) float64 {
	if left := time.Get(m.Memory, unit) - m.Clock.Get(m.Memory, 0); left > rules.Epsilon {
		return left
	}
	return 0
}

func (m *Machine) time() float64 {
	return float64(max(m.Round.Int(m.Memory, 0)-m.Begun.Int(m.Memory, 0), 0)) + m.Clock.Get(m.Memory, 0)
}

// StatusesAt appends a unit's statuses.
func (m *Machine) StatusesAt(at int, all []Status) []Status {
	for _, s := range m.Statuses {
		if s.Bearing.Bits(m.Memory, at)&s.Bit != 0 {
			all = append(all, Status{
				m.statusRanked(s.Rank), s.Rank, s.Turns.Int(m.Memory, at),
				s.Fresh.Bits(m.Memory, at)&s.Bit != 0, m.sideOf(s.Source.Int(m.Memory, at)),
				max(s.Stacks.Int(m.Memory, at), 1), m.secondsTo(s.EndsAt, at),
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
		a.ReadyAt.Set(m.Memory, at, u.Cooling[a.Rank])
		cards := u.Cards[a.Rank]
		for pile, copies := range [...]int{cards.Pile, cards.Hand, cards.Discards, cards.Exhausted} {
			a.Cards[pile].SetBits(m.Memory, at, uint64(copies))
		}
	}
	for _, borne := range u.Statuses {
		s := m.Statuses[m.StatusNumber(borne.Rank)]
		s.Bearing.SetBits(m.Memory, at, s.Bearing.Bits(m.Memory, at)|s.Bit)
		s.Turns.SetBits(m.Memory, at, uint64(borne.Turns))
		s.Stacks.SetBits(m.Memory, at, uint64(borne.Stacks))
		s.EndsAt.Set(m.Memory, at, borne.Seconds)
		s.Source.SetBits(m.Memory, at, uint64(m.Records[borne.Source]))
	}
	return at
}
