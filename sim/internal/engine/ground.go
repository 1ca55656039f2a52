package engine

import (
	"errors"
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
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
	from  random.Source
	free  int
	ticks int
}

func (m *Machine) placer(from random.Source) placer {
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
	if p.Variant == lower.Listed { // where drawing again would make paths without end
		p.host.squares = p.Ground.FreeSquares(p.host.squares[:0])
		p.ticks += p.Floor.Size
		return p.host.squares[p.from.Below(len(p.host.squares))]
	}
	for {
		p.ticks += 12
		if at := (square{X: p.from.Below(p.Floor.Width),
			Y: p.from.Below(p.Floor.Height)}); p.Ground.At(at) == board.Free {
			return at
		}
	}
}

// deploy places the wave that has spawned and, with the first, the players and the obstacles.
func (m *Machine) deploy(from random.Source, wave int) (ticks int, err error) {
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
func (m *Machine) enter(from random.Source, unit, near int) (ticks int, err error) {
	p, wanted := m.placer(from), m.Square(unit)
	if near != 0 && p.free > 0 {
		m.host.squares = m.Ground.Nearest(m.host.squares[:0], m.Square(near))
		wanted = m.host.squares[from.Below(len(m.host.squares))]
	}
	err = p.place(unit, wanted)
	return p.ticks, err
}

// searched packs the answer to a search for a route.
func searched(steps board.Steps, stranded bool, work int) uint64 {
	if stranded {
		steps |= lower.Stranded
	}
	return uint64(work*lower.RouteTicks)<<16 | uint64(steps)
}

// redraw makes the board follow from the units, since a listed fight's state holds only them.
func (m *Machine) redraw() {
	copy(m.Ground.Bytes, m.Plan.Ground.Bare.Bytes)
	for _, side := range [2]combat.Side{combat.Players, combat.Monsters} {
		for unit := range m.Side(side, true) {
			if at := m.Square(unit); at != board.Nowhere && m.StateAt(unit) == combat.Standing {
				m.Occupy(unit, at)
			}
		}
	}
}

// CanList reports whether a fight's board, if it has one, can begin in few enough ways to list.
func (e *Encounter) CanList() bool {
	const mostSquares, mostWays = 2500, 100_000
	g := e.Ground
	if g == nil {
		return true
	}
	ways := 1.0
	for side, members := range [2][]*plan.Member{e.Players, e.Waves[0]} {
		for i := 0; len(g.Starts[side]) == 0 && i < len(members); i++ {
			for range members[i].Most {
				ways *= float64(g.Bare.FreeCount())
			}
		}
	}
	return g.Obstacles == 0 && g.Bare.Width*g.Bare.Height <= mostSquares && ways <= mostWays
}

// Distance is that of the rules, between two squares of the fight's board. Without one it is 1.
func (f *Fight) Distance(from, to square) int {
	if f.Ground == nil {
		return 1
	}
	return f.Ground.Bare.Distance(from, to)
}

// A Terrain is one letter of a map.
type Terrain struct {
	Letter  string
	Status  string // empty if it gives none
	Cost    int
	Squares []square
}

// Terrain lists those that the fight's map has. It is nil without a board.
func (f *Fight) Terrain() (all []Terrain) {
	if f.Ground == nil {
		return nil
	}
	for _, def := range f.Ground.Terrain {
		t := Terrain{Letter: string(def.Letter)}
		if def.Status != rules.NoStatus {
			t.Status = f.Game.Statuses[def.Status].Name
		}
		all = append(all, t)
	}
	bare := f.Ground.Bare
	for _, at := range bare.FreeSquares(nil) {
		if all != nil && bare.Tiles[bare.Index(at)].Terrain > 0 {
			t := &all[bare.Tiles[bare.Index(at)].Terrain-1]
			t.Cost, t.Squares = bare.Cost(at), append(t.Squares, at)
		}
	}
	return all
}
