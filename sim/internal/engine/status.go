package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A status is compiled once, for any bearer.
type status struct {
	def       *rules.Status
	id        int
	turns     int // or forever
	modifiers []modifier
	triggers  [rules.Events]step
	hooks     events
}

const forever = -1

type modifier struct {
	stat          int
	flat, percent float64
}

// held is a status on a unit.
type held struct {
	*status
	source *unit
	left   int
	fresh  bool // applied since the bearer's turn last began
}

func (f *Fight) status(id int) *status {
	if s := f.statuses[id]; s != nil {
		return s
	}
	def := &f.world.Game.Statuses[id]
	s := &status{def: def, id: id, turns: forever}
	f.statuses[id] = s
	if def.Turns != nil {
		s.turns = count(f.setting(def.Turns, 0))
	}
	for _, m := range def.Modifiers {
		if x := f.setting(m.Value, 0); m.Percent {
			s.modifiers = append(s.modifiers, modifier{stat: m.Stat, percent: x})
		} else {
			s.modifiers = append(s.modifiers, modifier{stat: m.Stat, flat: x})
		}
	}
	in := f.scope(nil, nil, nil)
	in.ofStatus = true
	for event, script := range def.Triggers {
		if script != nil {
			s.triggers[event] = in.script(script)
			s.hooks |= 1 << event
		}
	}
	f.hooks |= s.hooks
	return s
}

// place returns where a status is, or would go, among the unit's.
func (u *unit) place(id int) (int, bool) {
	for i := range u.statuses {
		if u.statuses[i].id >= id {
			return i, u.statuses[i].id == id
		}
	}
	return len(u.statuses), false
}

func (u *unit) skippedBy() *status {
	for i := range u.statuses {
		if u.statuses[i].def.Skip {
			return u.statuses[i].status
		}
	}
	return nil
}

// restate works out what follows from a unit's statuses: its hooks, and how its stats read.
func (f *Fight) restate(u *unit) {
	u.version++
	u.hooks = u.build.hooks
	for i := range u.statuses {
		u.hooks |= u.statuses[i].hooks
	}
	for _, stat := range f.modified {
		flat, percent := 0.0, 0.0
		for i := range u.statuses {
			for _, m := range u.statuses[i].modifiers {
				if m.stat == stat {
					flat, percent = flat+m.flat, percent+m.percent
				}
			}
		}
		u.values[stat] = (u.values[f.stats[stat].stored] + flat) * (1 + percent)
	}
}

// apply does nothing for no turns.
func (f *Fight) apply(u, source *unit, s *status, turns int) {
	if u.state != combat.Standing || turns == 0 {
		return
	}
	h := held{status: s, source: source, left: turns, fresh: true}
	if i, has := u.place(s.id); has {
		u.statuses[i] = h
	} else {
		u.statuses = append(u.statuses, h)
		for j := len(u.statuses) - 1; j > i; j-- {
			u.statuses[j], u.statuses[j-1] = u.statuses[j-1], h
		}
		f.restate(u)
	}
	if f.Watch != nil {
		f.tell(Event{Kind: combat.StatusApplied, Name: s.def.Name, Value: float64(max(turns, 0))}, u, source)
	}
	if s.hooks.has(rules.OnApply) {
		f.fireOwn(rules.OnApply, u, h)
	}
}

func (f *Fight) remove(u *unit, id int) {
	i, has := u.place(id)
	if !has {
		return
	}
	h := u.statuses[i]
	u.statuses = append(u.statuses[:i], u.statuses[i+1:]...)
	f.restate(u)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.StatusEnded, Name: h.def.Name}, u, nil)
	}
	if h.hooks.has(rules.OnRemove) {
		f.fireOwn(rules.OnRemove, u, h)
	}
}

// countDown finds each next status anew, because on_remove may change the list.
func (f *Fight) countDown(u *unit) {
	for i := 0; i < len(u.statuses); {
		h := &u.statuses[i]
		i++
		if h.fresh || h.left == forever {
			continue
		}
		f.stirred = true
		if h.left--; h.left == 0 {
			id := h.id
			f.remove(u, id)
			i, _ = u.place(id + 1)
		}
	}
}
