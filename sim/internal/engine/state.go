package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Snapshot is a fight between two steps, for the Fight that took it. It leaves
// out the streams, the obstacles and all that cannot bear on the rest of the
// fight, so that equal positions give equal snapshots.
type Snapshot []float64

// FollowPaths makes every draw come from paths, or from the streams again if it is nil.
func (f *Fight) FollowPaths(paths *random.Paths) { f.paths = paths }

// BetweenRounds reports whether the next step begins a round, or times out.
func (f *Fight) BetweenRounds() bool { return f.phase == betweenRounds && !f.decided }

// MaxRounds is the round limit.
func (f *Fight) MaxRounds() int { return f.maxRounds }

// Reseed gives the rest of the fight the draws of another.
func (f *Fight) Reseed(seed random.Seed, index int64) {
	key := seed.Fight(index)
	f.rng = key.Stream(fightStream)
	for i, u := range f.units {
		u.rng = key.Stream(streamLabel(actionStream, 0, i))
	}
}

// pack joins three numbers from 0 to 2^17 - 1 into one, which a float64 holds exactly.
func pack(a, b, c int) float64 { return float64(a | b<<17 | c<<34) }

func unpack(x float64) (a, b, c int) {
	n := int(x)
	return n & (1<<17 - 1), n >> 17 & (1<<17 - 1), n >> 34
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Save appends a snapshot to s. While paths are followed, it omits the round unless a rule reads it.
func (f *Fight) Save(s Snapshot) Snapshot {
	round, actor, actions, now := f.round, 0, 0, 0.0
	if f.paths != nil && !f.world.Reached.ReadsRound {
		round = 0
	}
	if f.phase == inTurn {
		actor, actions, now = f.actor.index, f.actions, f.now
	}
	order, taken := f.order, f.taken
	if !f.ordered {
		order, taken = nil, 0
	}
	s = append(s,
		pack(int(f.phase)|bit(f.decided)<<3|bit(f.ordered)<<4|bit(f.stirred || f.paths != nil)<<5, round, f.wave),
		pack(len(f.sides[players].units), len(f.sides[monsters].units), len(order)),
		pack(taken, 0, 0)+float64(actions<<17), float64(len(f.units)), float64(actor), now)
	for _, u := range order {
		s = append(s, float64(u.index))
	}
	if f.ordering == rules.Shuffle || f.eachRound {
		slices.Sort(s[len(s)-len(order):][:taken])
	}
	if f.ordering == rules.Shuffle {
		slices.Sort(s[len(s)-len(order):][taken:])
	}
	for _, u := range f.units {
		s = f.saveUnit(s, u)
	}
	return s
}

func (f *Fight) saveUnit(s Snapshot, u *unit) Snapshot {
	stood := u.stood && f.phase != betweenRounds
	s = append(s, float64(u.build.id), pack(int(u.state)|bit(stood)<<2, u.wave, len(u.statuses)))
	for _, slot := range u.build.varying {
		s = append(s, u.values[slot])
	}
	for _, h := range u.statuses {
		source := u
		if h.hooks != 0 {
			source = h.source
		}
		s = append(s, pack(h.id, bit(h.fresh && u == f.actor), 0), float64(source.index), float64(h.left))
	}
	if f.ordering == rules.Timeline {
		s = append(s, 0)
		if f.ordered {
			s[len(s)-1] = u.next
		}
	}
	if f.board != nil {
		s = append(s, pack(u.square.X+1, u.square.Y+1, 0))
	}
	return s
}

// Load returns the fight to a snapshot. The obstacles stay as they are.
func (f *Fight) Load(s Snapshot) {
	f.liftUnits()
	flags, round, wave := unpack(s[0])
	playerCount, monsterCount, orderCount := unpack(s[1])
	f.phase, f.decided, f.ordered, f.stirred = phase(flags&7), flags&8 != 0, flags&16 != 0, flags&32 != 0
	f.round, f.wave, f.err, f.unspent = round, wave, nil, false
	f.taken, f.actions, f.now = int(s[2])&(1<<17-1), int(s[2])>>17, s[5]
	f.units, f.actor = f.units[:int(s[3])], nil
	if f.phase == inTurn {
		f.actor = f.units[int(s[4])]
	}
	f.order, f.reacted = f.order[:0], true
	for _, index := range s[6 : 6+orderCount] {
		f.order = append(f.order, f.units[int(index)])
	}
	s = s[6+orderCount:]
	for _, u := range f.units {
		s = f.loadUnit(s, u)
	}
	f.sides[players].units, f.sides[monsters].units = f.units[:playerCount], f.units[len(f.units)-monsterCount:]
	f.sides[players].muster()
	f.sides[monsters].muster()
	f.newRoundOfWork()
}

func (f *Fight) liftUnits() {
	if f.board == nil {
		return
	}
	for _, u := range f.units {
		if u.state == combat.Standing {
			f.vacate(u)
		}
	}
}

func (f *Fight) loadUnit(s Snapshot, u *unit) Snapshot {
	b := f.builds[int(s[0])]
	if u.build != b {
		f.become(u, b)
		u.allies, u.enemies = &f.sides[b.side], &f.sides[1-b.side]
	}
	flags, wave, statuses := unpack(s[1])
	u.state, u.stood, u.wave = combat.State(flags&3), flags&4 != 0, wave
	for i, slot := range b.varying {
		u.values[slot] = s[2+i]
	}
	s = s[2+len(b.varying):]
	u.statuses, u.hooks = u.statuses[:0], b.hooks
	u.version++
	for range statuses {
		id, fresh, _ := unpack(s[0])
		h := held{status: f.statuses[id], source: f.units[int(s[1])], left: int(s[2]), fresh: fresh != 0}
		u.statuses, u.hooks, s = append(u.statuses, h), u.hooks|h.hooks, s[3:]
	}
	if f.ordering == rules.Timeline {
		u.next, s = s[0], s[1:]
	}
	if f.board != nil {
		x, y, _ := unpack(s[0])
		if u.square, s = (board.Square{X: x - 1, Y: y - 1}), s[1:]; u.state == combat.Standing {
			f.occupy(u, u.square)
		}
	}
	return s
}
