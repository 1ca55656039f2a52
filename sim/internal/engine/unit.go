package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

const (
	players = iota
	monsters
)

const hp = rules.HP

// events is a set of rules.Event.
type events uint16

func (s events) has(e rules.Event) bool { return s&(1<<e) != 0 }

type unit struct {
	values  []float64 // see layout
	build   *build
	rng     random.Stream
	state   combat.State
	stood   bool   // when the round began; only kept with fallen_strike
	hooks   events // those that its build or a status waits for
	running events

	allies, enemies *side
	statuses        []held // in the order of their definitions

	member *member
	label  uint64 // of its streams
	index  int    // in Fight.units
	wave   int
	square board.Square
	next   float64 // on a timeline, when it acts, from the start of this round; for initiative, its roll

	adjacent   []*unit // its enemies, as they stood at that many changes of the board
	adjacentAt uint64

	version uint64 // rises with every change that a formula could see
	memory  []memo
}

// A side is the players, or the present wave of monsters.
type side struct {
	units    []*unit
	standing []*unit // in listed order
}

func (u *unit) side(which int) *side {
	if which == rules.Allies {
		return u.allies
	}
	return u.enemies
}

// retire takes a standing unit out of the fight.
func (f *Fight) retire(u *unit, state combat.State) {
	u.state = state
	u.allies.standing, _ = without(u.allies.standing, u)
	if f.fallenAreOut && f.ordered && len(f.order) > 0 {
		var place int
		if f.order, place = without(f.order, u); place < f.taken {
			f.taken--
		}
	}
	if len(u.statuses) > 0 {
		u.statuses = u.statuses[:0]
		f.restate(u)
	}
	if f.board != nil {
		f.vacate(u)
	}
}

// without takes u out of a list that holds it, in one pass from the end, and says where it was.
func without(units []*unit, u *unit) ([]*unit, int) {
	place := len(units) - 1
	for carried := units[place]; carried != u; {
		place--
		units[place], carried = carried, units[place]
	}
	return units[:len(units)-1], place
}

// muster lists a side's standing units anew.
func (s *side) muster() {
	s.standing = s.standing[:0]
	for _, u := range s.units {
		if u.state == combat.Standing {
			s.standing = append(s.standing, u)
		}
	}
}

// able reports whether a unit can go on with its actions.
func (u *unit) able() bool { return u.state == combat.Standing || u.stood && u.state == combat.Fallen }
