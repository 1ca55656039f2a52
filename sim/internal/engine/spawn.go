package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

const spawnWork = 3

func (f *Fight) spawnWave() {
	f.phase, f.ordered = spawned, false
	f.spawnSide(monsters, f.waves[f.wave])
	if f.board != nil && f.err == nil {
		f.deploy()
	}
}

// respawn is spawnSide and spawnWave for a roster that is already in place.
func (f *Fight) respawn() {
	f.phase, f.ordered = spawned, false
	for which := range f.sides {
		s := &f.sides[which]
		for _, u := range s.units {
			f.spawn(u)
		}
		s.muster()
	}
	if f.board != nil && f.err == nil {
		f.deploy()
	}
}

func (f *Fight) headCount(count float64, m *member) int {
	n, whole := fold.Whole(count)
	if !whole || n < 0 || n > rules.MaxSideUnits {
		f.fail(m.pos, nil, nil, "the count is %v, but must be a whole number from 0 to %d", count, rules.MaxSideUnits)
		return 0
	}
	return n
}

func (f *Fight) spawnSide(which int, members []*member) {
	first, group := len(f.units), which*(f.wave+1)
	for _, m := range members {
		count := m.count
		if m.rolled != nil {
			f.referee.rng = f.rng
			count = f.headCount(m.rolled(&f.referee, nil), m)
			f.rng = f.referee.rng
		}
		if len(f.units)-first+count > rules.MaxSideUnits {
			f.fail(m.pos, nil, nil, "a side can have at most %d units", rules.MaxSideUnits)
			break
		}
		for i := range m.quotas {
			m.quotas[i].begin(count)
		}
		for range count {
			u := f.enlist(which)
			u.member, u.label = m, streamLabel(0, group, u.index-first)
			f.spawn(u)
		}
	}
	f.sides[which].units = f.units[first:]
	f.sides[which].muster()
}

// enlist adds a unit to the fight, reusing one from an earlier fight.
func (f *Fight) enlist(which int) *unit {
	n := len(f.units)
	if n < cap(f.units) && f.units[:n+1][n] != nil {
		f.units = f.units[:n+1]
	} else {
		f.units = append(f.units, &unit{index: n, values: make([]float64, f.slots)})
	}
	u := f.units[n]
	u.allies, u.enemies = &f.sides[which], &f.sides[1-which]
	u.wave = which * f.wave
	return u
}

// become makes a unit a fresh one of a build, but for what is rolled.
func (f *Fight) become(u *unit, b *build) {
	if !b.ready {
		f.prepare(b)
	}
	u.build = b
	copy(u.values, b.values)
	u.refresh()
}

func (u *unit) refresh() {
	u.hooks, u.running, u.stood, u.state, u.statuses = u.build.hooks, 0, false, combat.Standing, u.statuses[:0]
	u.version++
}

func (f *Fight) spawn(u *unit) {
	b := u.member.only
	u.rng = f.key.Stream(u.label + spawnStream)
	if b == nil {
		b = f.drawBuild(u.member, &u.rng)
	}
	if u.build != b {
		f.become(u, b)
	} else {
		for _, slot := range f.changing {
			u.values[slot] = b.values[slot]
		}
		u.refresh()
	}
	if len(b.rolls)+len(b.starts) > 0 {
		f.rollStats(u)
	}
	if u.values[hp] <= rules.Epsilon {
		u.values[hp], u.state = 0, combat.Fallen
	}
	u.rng = f.key.Stream(u.label + actionStream)
	f.Work += spawnWork
}

func (f *Fight) rollStats(u *unit) {
	b := u.build
	for i := range b.rolls {
		r := &b.rolls[i]
		if r.base != nil {
			f.setSpawn(u.values, r.stat, f.underQuota(u, u.member, r))
		} else {
			f.setSpawn(u.values, r.stat, r.value(u, nil))
		}
	}
	for _, s := range b.starts {
		u.values[s.slot] = s.value(u, nil)
	}
	f.spend(int64(2*len(b.rolls)+len(b.starts)), &u.member.pos, u)
}
