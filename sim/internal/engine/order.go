package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// turns is whose turn it is, and whose come next.
type turns struct {
	order   []*unit
	taken   int  // how many of order have had their turn this round
	ordered bool // what is drawn once for a wave has been
	now     float64
	stirred bool // something has happened this round

	actor   *unit
	actions int  // left in its turn
	reacted bool // some other unit may have a cooldown that ends with this turn
}

// lineUp sets the order for the round that has begun.
func (f *Fight) lineUp() {
	f.taken = 0
	if f.ordered && f.ordering != rules.Shuffle && !f.eachRound {
		return
	}
	f.ordered = true
	first := players
	if f.ordering == rules.Coin || f.ordering == rules.Timeline {
		first = f.below(&f.rng, 2)
	}
	f.order = f.order[:0]
	for _, which := range [2]int{first, 1 - first} {
		if s := &f.sides[which]; f.fallenAreOut {
			f.order = append(f.order, s.standing...)
		} else {
			f.order = append(f.order, s.units...)
		}
	}
	switch f.ordering {
	case rules.Initiative:
		f.rollInitiative()
	case rules.Timeline:
		for _, u := range f.order {
			u.next = f.delay(u)
		}
	default:
	}
}

// rollInitiative sorts by insertion, which keeps ties in listed order.
func (f *Fight) rollInitiative() {
	order := f.order
	f.Work += int64(3*len(order) + len(order)*len(order)/32)
	whole := len(order) <= fewUnits && !f.options.NoShortcuts
	for _, u := range order {
		u.next = u.build.orderValue(u, nil)
		whole = whole && u.next == float64(int32(u.next))
	}
	if whole {
		rankByCounting(order)
		return
	}
	for i, u := range order {
		for ; i > 0 && order[i-1].next < u.next-rules.Epsilon; i-- {
			order[i] = order[i-1]
		}
		order[i] = u
	}
}

const fewUnits = 16

// rankByCounting sorts whole rolls by counting those above each, with no branch to guess wrong.
func rankByCounting(order []*unit) {
	var units [fewUnits]*unit
	var rolls, places [fewUnits]int
	for i, u := range order {
		roll, place := int(u.next), 0
		for j := range uint(i) % fewUnits {
			overtaken := int(uint64(rolls[j]-roll) >> 63)
			places[j] += overtaken
			place += 1 - overtaken
		}
		units[i%fewUnits], rolls[i%fewUnits], places[i%fewUnits] = u, roll, place
	}
	for i := range order {
		order[places[i%fewUnits]] = units[i%fewUnits]
	}
}

func (f *Fight) delay(u *unit) float64 {
	if u.state != combat.Standing {
		return f.delayOfFallen(u)
	}
	delay := u.build.orderValue(u, nil)
	if delay <= rules.Epsilon {
		f.fail(f.world.Encounter.Fight.OrderValue.Pos, u, nil, "the delay is %v, but must be above 0", delay)
	}
	return delay
}

// delayOfFallen takes a delay that has no value at 0 hp, such as max_hp / hp, for a missed turn.
func (f *Fight) delayOfFallen(u *unit) float64 {
	if delay, ok := f.attempt(u.build.orderValue, u); ok && delay > rules.Epsilon {
		return delay
	}
	return math.Inf(1)
}

// nextActor returns the unit whose turn comes next, or nil at the round's end.
func (f *Fight) nextActor() *unit {
	if f.ordering == rules.Timeline {
		return f.nextInTime()
	}
	for f.taken < len(f.order) {
		rest := f.order[f.taken:]
		if f.ordering == rules.Shuffle {
			i := f.below(&f.rng, len(rest))
			rest[0], rest[i] = rest[i], rest[0]
		}
		if f.taken++; rest[0].able() {
			return rest[0]
		}
	}
	return nil
}

func (f *Fight) nextInTime() *unit {
	for f.err == nil {
		soonest := f.order[0]
		for _, u := range f.order[1:] {
			if u.next < soonest.next-rules.Epsilon {
				soonest = u
			}
		}
		f.spend(int64(1+len(f.order)/4), &f.world.Encounter.Fight.OrderValue.Pos, soonest)
		if soonest.next > 1+rules.Epsilon {
			break
		}
		if f.now = soonest.next; soonest.state == combat.Standing {
			return soonest
		}
		soonest.next = math.Inf(1) // until it is revived
	}
	return nil
}

// dismiss ends a round's turns.
func (f *Fight) dismiss() {
	f.taken = 0
	switch {
	case f.ordering == rules.Shuffle || f.eachRound:
		f.order = f.order[:0]
	case f.ordering == rules.Timeline:
		for _, u := range f.order {
			u.next--
		}
	}
	f.now = 0
}
