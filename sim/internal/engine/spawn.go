package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (f *Fight) spawnWave() {
	f.phase, f.ordered = spawned, false
	f.spawnSide(monsters, f.waves[f.wave])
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
			count = f.headCount(m.rolled(nil, nil), m)
		}
		if len(f.units)-first+count > rules.MaxSideUnits {
			f.fail(m.pos, nil, nil, "a side can have at most %d units", rules.MaxSideUnits)
			break
		}
		for i := range m.quotas {
			m.quotas[i].begin(count)
		}
		for range count {
			place := len(f.units) - first
			u := f.enlist(which)
			u.rng = f.key.Stream(streamLabel(spawnStream, group, place))
			f.spawn(u, m)
			u.rng = f.key.Stream(streamLabel(actionStream, group, place))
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

// become gives a unit a build, and that build's fresh values.
func (f *Fight) become(u *unit, b *build) {
	if u.build == b {
		for _, slot := range f.changing {
			u.values[slot] = b.values[slot]
		}
	} else {
		if !b.ready {
			f.prepare(b)
		}
		u.build = b
		copy(u.values, b.values)
	}
	u.hooks, u.running, u.stood, u.statuses = b.hooks, 0, false, u.statuses[:0]
	u.version++
}

func (f *Fight) spawn(u *unit, m *member) {
	b := f.drawBuild(m, &u.rng)
	f.become(u, b)
	for i := range b.rolls {
		r := &b.rolls[i]
		if r.base != nil {
			f.setSpawn(u.values, r.stat, f.underQuota(u, m, r))
		} else {
			f.setSpawn(u.values, r.stat, r.value(u, nil))
		}
	}
	for _, s := range b.starts {
		u.values[s.slot] = s.value(u, nil)
	}
	u.state = Standing
	if u.values[hp] <= rules.Epsilon {
		u.values[hp], u.state = 0, Fallen
	}
	f.spend(int64(4+2*len(b.rolls)), &m.pos, u)
}
