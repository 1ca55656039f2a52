package engine

import (
	"errors"
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

type square = board.Square

// Square is where a unit is, or last was.
func (m *Machine) Square(unit int) square {
	return square{X: m.X.Int(m.Memory, unit) - 1, Y: m.Y.Int(m.Memory, unit) - 1}
}

func (m *Machine) setSquare(unit int, at square) {
	m.X.SetBits(m.Memory, unit, uint64(at.X+1))
	m.Y.SetBits(m.Memory, unit, uint64(at.Y+1))
}

// Occupy puts a unit on a free square.
func (m *Machine) Occupy(unit int, at square) {
	m.setSquare(unit, at)
	m.Ground.Put(at, [...]board.Cell{board.Player, board.Monster}[m.sideOf(unit)])
}

func (m *Machine) sideOf(unit int) combat.Side {
	if unit < m.Records[combat.Monsters] {
		return combat.Players
	}
	return combat.Monsters
}

// StateAt says whether a unit stands.
func (m *Machine) StateAt(unit int) combat.State {
	return combat.State(m.UnitState.Int(m.Memory, unit))
}

// A placer puts things on the board, and counts its work.
type placer struct {
	*Machine
	from  *random.Stream
	free  int
	ticks int
}

func (m *Machine) placer(from *random.Stream) placer {
	return placer{m, from, m.Ground.FreeCount(), 60 + m.Floor.Size/32}
}

var errNoSquare = errors.New("the board has no free square left for a unit to enter on; enlarge it or use fewer " +
	"obstacles")

// place puts a unit on the wanted square if that is free, else on a random free one.
func (p *placer) place(unit int, wanted square) error {
	if p.Ground.At(wanted) != board.Free {
		if p.free == 0 {
			return errNoSquare
		}
		wanted = p.freeSquare()
	}
	p.free--
	p.Occupy(unit, wanted)
	return nil
}

func (p *placer) freeSquare() square {
	for {
		p.ticks += 12
		if at := (square{X: p.from.Below(p.Floor.Width),
			Y: p.from.Below(p.Floor.Height)}); p.Ground.At(at) == board.Free {
			return at
		}
	}
}

// deploy places the wave that has spawned and, with the first, the players and the obstacles.
func (m *Machine) deploy(from *random.Stream, wave int) (ticks int, err error) {
	ground, first := m.Plan.Ground, combat.Monsters
	if wave == 0 {
		first = combat.Players
		copy(m.Ground.Bytes, ground.Bare.Bytes)
		clear(m.Memory[m.Occupants[0]:m.Occupants[1]])
	}
	p := m.placer(from)
	if wave == 0 {
		err = m.checkRoom(p.free)
	}
	// Those with a start square go first, so that no random one takes it.
	for _, marked := range [2]bool{true, false} {
		for side := first; side <= combat.Monsters; side++ {
			starts, place := ground.Starts[side], 0
			for unit := range m.Side(side, false) {
				if marked && place < len(starts) {
					m.setSquare(unit, starts[place])
				}
				if err == nil && marked == (place < len(starts)) && m.StateAt(unit) == combat.Standing {
					err = p.place(unit, m.Square(unit))
				}
				place++
			}
		}
	}
	for left := min(ground.Obstacles, p.free); wave == 0 && err == nil && left > 0; left-- {
		m.Ground.Put(p.freeSquare(), board.Obstacle)
	}
	return p.ticks, err
}

func (m *Machine) checkRoom(free int) error {
	var units [2]int
	for side := range units {
		units[side] = (m.End[side].Int(m.Memory, 0) - m.Records[side]) / m.RecordSize
	}
	if all := units[0] + units[1]; all > free {
		return fmt.Errorf("%d units do not fit on this board, which has %d free squares; enlarge it or field fewer",
			all, free)
	}
	for side, starts := range m.Plan.Ground.Starts {
		if len(starts) > 0 && units[side] > len(starts) {
			return fmt.Errorf("%d %s do not fit on this map, which has %d start squares for them; mark more with %c",
				units[side], combat.Side(side), len(starts), "PM"[side])
		}
	}
	return nil
}

// enter places a unit that has risen on its old square, or one that is summoned as near to another as it can be.
func (m *Machine) enter(from *random.Stream, unit, near int) (ticks int, err error) {
	p, wanted := m.placer(from), m.Square(unit)
	if near != 0 && p.free > 0 {
		m.host.squares = m.Ground.Nearest(m.host.squares[:0], m.Square(near))
		wanted = m.host.squares[from.Below(len(m.host.squares))]
	}
	err = p.place(unit, wanted)
	return p.ticks, err
}
