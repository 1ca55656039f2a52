package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// ground is the board of a fight.
type ground struct {
	board     *board.Board // nil if there is none
	bare      *board.Board // as each fight begins
	obstacles int          // to be placed at random
	starts    [2][]board.Square
	route     route
	led       *board.Square // where a human takes the next step, if one does
	changes   uint64        // rises whenever a unit takes or leaves a square
}

// A route is the steps that the latest search found.
type route struct {
	steps board.Steps
	known bool
}

var nowhere = board.Square{X: -1, Y: -1}

func (f *Fight) compileBoard(def *rules.Board) {
	switch {
	case def == nil:
		return
	case def.Map == nil:
		width := f.wholeSetting(def.Width, 1, "the board's width", 1, rules.MaxBoardSide)
		height := f.wholeSetting(def.Height, 1, "the board's height", 1, rules.MaxBoardSide)
		f.bare = board.New(width, height)
		f.obstacles = int(fold.Round(float64(float64(width*height) * f.shareSetting(def.Obstacles, "the share of obstacles"))))
	default:
		f.bare = board.New(len(def.Map[0]), len(def.Map))
		for y, row := range def.Map {
			for x, mark := range []byte(row) {
				switch at := (board.Square{X: x, Y: y}); mark {
				case '#':
					f.bare.Take(at)
				case 'P':
					f.starts[players] = append(f.starts[players], at)
				case 'M':
					f.starts[monsters] = append(f.starts[monsters], at)
				}
			}
		}
	}
	f.board = board.New(f.bare.Width, f.bare.Height)
}

// deploy places the wave that has spawned and, with the first, the players and the obstacles.
func (f *Fight) deploy() {
	pos, first := &f.world.Encounter.Fight.Board.Pos, monsters
	if f.wave == 0 {
		first = players
		f.board.Copy(f.bare)
		f.changes++
		f.checkRoom(pos)
	}
	// Those with a start square go first, so that no random one takes it.
	for _, marked := range [2]bool{true, false} {
		for which := first; which <= monsters && f.err == nil; which++ {
			for i, u := range f.sides[which].units {
				if marked != (i < len(f.starts[which])) {
					continue
				}
				if u.square = nowhere; marked {
					u.square = f.starts[which][i]
				}
				if u.state == combat.Standing {
					f.place(u, u.square, pos)
				}
			}
		}
	}
	if f.wave == 0 && f.err == nil {
		for range min(f.obstacles, f.board.FreeCount()) {
			f.board.Take(f.freeSquare())
		}
	}
}

func (f *Fight) checkRoom(pos *diag.Pos) {
	if len(f.units) > f.board.FreeCount() {
		f.fail(*pos, nil, nil, "%d units do not fit on this board, which has %d free squares; enlarge it or field fewer", len(f.units), f.board.FreeCount())
	}
	for which, starts := range f.starts {
		if units := len(f.sides[which].units); len(starts) > 0 && units > len(starts) {
			f.fail(*pos, nil, nil, "%d %s do not fit on this map, which has %d start squares for them; mark more with %c",
				units, [2]string{"players", "monsters"}[which], len(starts), "PM"[which])
		}
	}
}

// place puts a unit on the wanted square if that is free, else on a random free one.
func (f *Fight) place(u *unit, wanted board.Square, pos *diag.Pos) {
	if !f.board.Free(wanted) {
		if f.board.FreeCount() == 0 {
			f.fail(*pos, u, nil, "the board has no free square left for a unit to enter on; enlarge it or use fewer obstacles")
			return
		}
		wanted = f.freeSquare()
	}
	f.occupy(u, wanted)
}

func (f *Fight) freeSquare() board.Square {
	for {
		f.Work++
		if at := (board.Square{X: f.rng.Below(f.board.Width), Y: f.rng.Below(f.board.Height)}); f.board.Free(at) {
			return at
		}
	}
}

func (f *Fight) occupy(u *unit, at board.Square) {
	u.square = at
	f.board.Take(at)
	f.changes++
}

func (f *Fight) vacate(u *unit) {
	if u.square != nowhere {
		f.board.Release(u.square)
		f.changes++
	}
}

// within appends those of units that are no farther than reach from u. into may be units[:0].
func (f *Fight) within(into []*unit, u *unit, units []*unit, reach int) []*unit {
	f.Work += int64(1 + len(units)/8)
	x, y, span := u.square.X-reach, u.square.Y-reach, uint(2*reach)
	for _, t := range units {
		if max(uint(t.square.X-x), uint(t.square.Y-y)) <= span {
			into = append(into, t)
		}
	}
	return into
}

// adjacentEnemies is asked several times for each action, and changes far less often.
func (f *Fight) adjacentEnemies(u *unit) []*unit {
	if u.adjacentAt != f.changes || f.options.NoShortcuts {
		u.adjacent, u.adjacentAt = f.within(u.adjacent[:0], u, u.enemies.standing, 1), f.changes
	}
	return u.adjacent
}

// findRoute reports whether a move has a step for that target, and keeps the steps for it.
func (f *Fight) findRoute(u, t *unit, a *action) bool {
	f.route = route{known: true}
	switch {
	case t == u || t.square == nowhere:
	case a.move == rules.Away:
		f.route.steps = f.board.Away(u.square, t.square)
	default:
		steps, work := f.board.Toward(u.square, t.square)
		f.route.steps = steps
		f.spend(int64(work), &a.def.Pos, u)
	}
	return f.route.steps != 0
}

// step takes one of a move's equally good steps.
func (f *Fight) step(u, t *unit, a *action) {
	if u.state != combat.Standing {
		return
	}
	if f.led != nil {
		f.follow(u, a)
		return
	}
	if !f.route.known || a.limited || a.def.Damage != nil { // scripts may have run since the search
		f.findRoute(u, t, a)
	}
	if steps := f.route.steps; steps != 0 {
		f.walk(u, t, a, steps.From(u.square, f.below(&u.rng, steps.Count())))
	}
}

func (f *Fight) walk(u, t *unit, a *action, to board.Square) {
	f.vacate(u)
	f.occupy(u, to)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.UnitMoved, Name: a.def.Name, Square: to}, u, t)
	}
}
