package engine

import (
	"math"
	"math/bits"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Many games change nothing in a fight but hp, uses and the turns of a few
// statuses, and all their blows are tabled. A melee plays such a fight on flat
// arrays and bit masks, without a closure. It makes the same draws as the general
// loop, and so gives the very same fights. drill.go says which games qualify.

type melee struct {
	drills    [][]drill // by the id of a build
	ailments  []ailment
	sameSpawn bool // nothing is drawn at spawn

	fighters     [maxFighters]fighter // as Fight.units
	order        [maxFighters]uint8
	sides        [2]uint64 // the fighters that stand
	inOrder      uint64    // their places in order
	weakest      [2]int8   // the pick of lowest target.hp on each side, or -1 if not known
	toAct        uint64    // the places still to act in this round
	fallenStrike bool
}

type fighter struct {
	values       [4]float64 // hp, max_hp and 1, for a threshold to read
	rng          random.Stream
	drills       []drill
	sure         *drill // its first, if that is atWeakest
	limited      []*drill
	build        *build
	id           uint8 // the build's
	side, place  uint8
	bears, fresh uint8 // sets of ailments
	left         [maxCounters]int32
	uses         [maxCounters]int32
}

// playMelee plays the fight that has spawned, with every unit standing. It changes nothing in the units but their streams.
func (f *Fight) playMelee() {
	m := f.melee
	f.enterMelee()
	for m.sides[players] != 0 && m.sides[monsters] != 0 && f.round < f.maxRounds && f.err == nil {
		f.round++
		f.newRoundOfWork()
		f.spend(int64(1+5*bits.OnesCount64(m.inOrder)), &f.world.Encounter.Pos, nil)
		m.playRound()
	}
	r := &f.Result
	r.Outcome, r.Rounds = outcomeByStanding[bit(m.sides[players] != 0)|bit(m.sides[monsters] != 0)<<1], f.round
	r.Beaten, f.phase = bit(r.Outcome == combat.Win), ended
	split := len(f.sides[players].units)
	for side, fighters := range [2][]fighter{m.fighters[:split], m.fighters[split:len(f.units)]} {
		left, spawn := 0.0, 0.0
		for i := range fighters {
			left, spawn = left+fighters[i].values[hp], spawn+fighters[i].values[1]
		}
		r.HPLeft[side], r.Survivors[side] = share(left, spawn), bits.OnesCount64(m.sides[side])
	}
	f.unspent = m.sameSpawn && f.err == nil
}

// beginAgain is Begin for units that a melee has left as they spawned, and that always spawn alike.
func (f *Fight) beginAgain(seed random.Seed, index int64) {
	f.index, f.key = index, seed.Fight(index)
	f.rng, f.round, f.ordered = f.key.Stream(fightStream), 0, false
	for _, u := range f.units {
		u.rng = f.key.Stream(u.label + actionStream)
	}
	f.Work += spawnWork * int64(len(f.units))
}

func (m *melee) playRound() {
	for m.toAct = m.inOrder; m.toAct != 0; {
		i := m.order[bits.TrailingZeros64(m.toAct)%maxFighters] % maxFighters
		m.toAct &= m.toAct - 1
		u := &m.fighters[i]
		if target := m.weakest[u.side&1^1]; u.sure != nil && u.bears == 0 && target >= 0 {
			m.strike(u, u.sure, uint8(target))
			continue
		}
		if u.bears == 0 || m.suffer(u, i) {
			if d, target := m.choose(u, i); d != nil {
				m.strike(u, d, uint8(target))
			}
		}
		if u.bears != 0 {
			m.countDown(u)
		}
	}
}

func (f *Fight) enterMelee() {
	m := f.melee
	f.lineUp()
	var sides [2]uint64
	var inOrder uint64
	for place, u := range f.order {
		i := uint8(u.index) % maxFighters
		x := &m.fighters[i]
		if x.build != u.build {
			m.recast(x, u.build)
		}
		x.values[hp], x.values[1], x.rng = u.values[hp], u.values[len(f.stats)+hp], u.rng
		x.place, x.bears, m.order[uint(place)%maxFighters] = uint8(place), 0, i
		for _, d := range x.limited {
			x.uses[d.counter%maxCounters] = int32(min(u.values[d.usesSlot], 1<<30))
		}
		sides[x.side&1] |= 1 << i
		inOrder |= 1 << (uint(place) % maxFighters)
	}
	m.sides, m.inOrder, m.weakest = sides, inOrder, [2]int8{-1, -1}
}

func (m *melee) recast(x *fighter, b *build) {
	*x = fighter{values: [4]float64{2: 1}, build: b, id: uint8(b.id), side: uint8(b.side), drills: m.drills[b.id], limited: x.limited[:0]}
	for i := range x.drills {
		if d := &x.drills[i]; d.limited {
			x.limited = append(x.limited, d)
		} else if i == 0 && d.atWeakest {
			x.sure = d
		}
	}
}

// suffer begins the turn of a fighter with ailments, and reports whether it may act.
func (m *melee) suffer(u *fighter, i uint8) (acts bool) {
	acts, u.fresh = true, 0
	for rest := u.bears; rest != 0; rest &= rest - 1 {
		a := &m.ailments[bits.TrailingZeros8(rest)]
		if a.tick != nil {
			if u.values[hp] -= a.tick.dealt(u.rng.Next()); u.values[hp] <= rules.Epsilon {
				m.fall(u, i)
				return m.fallenStrike
			}
			m.weaken(u, i)
		}
		acts = acts && !a.skip
	}
	return acts
}

func (m *melee) countDown(u *fighter) {
	for rest := u.bears &^ u.fresh; rest != 0; rest &= rest - 1 {
		a := bits.TrailingZeros8(rest) % maxCounters
		u.left[a]--
		u.bears &^= uint8(bit(u.left[a] == 0)) << a
	}
}

// weaken notes that fighter i lost hp. The weakest stays so if that is i, or is still well below i.
func (m *melee) weaken(t *fighter, i uint8) {
	const gap = 2 * maxFighters * rules.Epsilon // beyond any run of ties
	if weakest := m.weakest[t.side&1]; weakest != int8(i) && t.values[hp] < m.fighters[uint8(weakest)%maxFighters].values[hp]+gap {
		m.weakest[t.side&1] = -1
	}
}

func (m *melee) fall(t *fighter, i uint8) {
	t.values[hp], t.bears, m.weakest[t.side&1] = 0, 0, -1
	m.sides[t.side&1] &^= 1 << (i % maxFighters)
	m.inOrder &^= 1 << (t.place % maxFighters)
	if m.fallenStrike {
		return
	}
	if m.toAct &= m.inOrder; m.sides[t.side&1] == 0 {
		m.toAct = 0
	}
}

// strike calls nothing, which keeps its values in registers.
func (m *melee) strike(u *fighter, d *drill, target uint8) {
	t := &m.fighters[target%maxFighters]
	table, draw := d.tables[t.id%maxMeleeBuilds], u.rng.Next()
	if amount := table.dealt(draw); d.heals {
		t.values[hp], m.weakest[t.side&1] = max(t.values[hp], min(t.values[hp]+amount, t.values[1])), -1
	} else if t.values[hp] -= amount; t.values[hp] <= rules.Epsilon {
		m.fall(t, target)
		return
	} else {
		m.weaken(t, target)
	}
	if d.applies != 0 && draw>>32 < table.hits {
		m.apply(t, d.applies)
	}
}

// choose returns the first usable drill, or nil, and its target.
func (m *melee) choose(u *fighter, self uint8) (*drill, int8) {
	for i := range u.drills {
		d := &u.drills[i]
		if target := m.weakest[u.side&1^1]; d.atWeakest && target >= 0 {
			return d, target
		}
		if d.limited && u.uses[d.counter%maxCounters] < 1 {
			continue
		}
		if side := u.side&1 ^ 1; d.atWeakest && m.sides[side] != 0 {
			m.weakest[side] = int8(m.lowest(m.sides[side], 1))
			return d, m.weakest[side]
		}
		if target := m.aim(u, self, d); target >= 0 {
			return d, target
		}
	}
	return nil, 0
}

func (m *melee) apply(t *fighter, ailments uint8) {
	t.bears, t.fresh = t.bears|ailments, t.fresh|ailments
	for ; ailments != 0; ailments &= ailments - 1 {
		a := bits.TrailingZeros8(ailments) % maxCounters
		t.left[a] = m.ailments[a].turns
	}
}

// aim returns a drill's target and counts the use, or returns -1.
func (m *melee) aim(u *fighter, self uint8, d *drill) int8 {
	side := (u.side ^ d.across) & 1
	candidates := m.sides[side]
	if d.atSelf {
		candidates &= 1 << (self % maxFighters)
	}
	for i := range d.thresholds {
		candidates = m.sift(&d.thresholds[i], u, candidates)
	}
	if candidates == 0 {
		return -1
	}
	u.uses[d.counter%maxCounters] -= int32(bit(d.limited))
	best := bits.TrailingZeros64(candidates)
	switch rest := candidates & (candidates - 1); {
	case d.sign != 0:
		best = m.lowest(candidates, d.sign)
	case rest != 0 && !d.first:
		for range u.rng.Below(bits.OnesCount64(candidates)) {
			candidates &= candidates - 1
		}
		best = bits.TrailingZeros64(candidates)
	}
	return int8(best)
}

// lowest compares the bits of hp, which are in its order and need no branch.
func (m *melee) lowest(candidates uint64, sign float64) (best int) {
	flip, margin := uint64(int64(math.Float64bits(sign))>>63), float64(sign*rules.Epsilon)
	for bar := ^uint64(0); candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates)
		x := m.fighters[i%maxFighters].values[hp]
		if next := math.Float64bits(x-margin) ^ flip; math.Float64bits(x)^flip < bar {
			best, bar = i, next
		}
	}
	return best
}

// sift returns the candidates that pass a threshold.
func (m *melee) sift(h *threshold, u *fighter, candidates uint64) (passed uint64) {
	// What reads self is the same for every candidate, and reads their 1.
	left, right := h.left, h.right
	if !left.theirs {
		left = term{factor: float64(left.factor * u.values[left.slot&3]), slot: 2}
	}
	if !right.theirs {
		right = term{factor: float64(right.factor * u.values[right.slot&3]), slot: 2}
	}
	for rest := candidates; rest != 0; rest &= rest - 1 {
		t := &m.fighters[bits.TrailingZeros64(rest)%maxFighters]
		gap := float64(left.factor*t.values[left.slot&3]) - float64(right.factor*t.values[right.slot&3])
		passed |= rest & -rest & -uint64(bit(h.low <= gap)&bit(gap <= h.high))
	}
	if !h.inside {
		return candidates &^ passed
	}
	return passed
}

func (f *Fight) allStand() bool {
	return !f.oneSided() && len(f.sides[players].standing)+len(f.sides[monsters].standing) == len(f.units)
}
