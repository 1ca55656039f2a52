package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// takeTurns is Step for the rest of a round, without stopping between steps.
func (f *Fight) takeTurns() {
	for !f.decided {
		u := f.nextActor()
		if u == nil {
			f.endRound()
			return
		}
		f.beginTurn(u)
		for !f.decided && f.mayAct(u) {
			f.act(u)
		}
		if !f.decided {
			f.endTurn(u)
		}
	}
}

func (f *Fight) beginTurn(u *unit) {
	f.phase, f.actor, f.actions = inTurn, u, 1
	f.spend(3, &u.build.Unit.Pos, u)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.TurnBegan}, u, nil)
	}
	for i := range u.statuses {
		u.statuses[i].fresh = false
	}
	if u.hooks.has(rules.OnTurnStart) && u.state == combat.Standing {
		f.fire(rules.OnTurnStart, u, nil)
		f.judge()
	}
	if u.build.actionsPerTurn != nil && u.able() && !f.decided {
		f.actions = count(u.build.actionsPerTurn(u, nil))
	}
	if f.Watch != nil && u.able() && !f.decided {
		if s := u.skippedBy(); s != nil {
			f.tell(Event{Kind: combat.TurnSkipped, Name: s.def.Name}, u, nil)
		}
	}
}

// count rounds down, to a number that an int holds.
func count(x float64) int { return int(fold.Floor(min(max(x, 0), 1<<30))) }

func (f *Fight) mayAct(u *unit) bool {
	return f.actions > 0 && u.able() && (len(u.statuses) == 0 || u.skippedBy() == nil)
}

// act takes the unit's first usable tactic. With none, its turn is over.
func (f *Fight) act(u *unit) {
	f.actions--
	tactics := u.build.tactics
	f.spend(int64(3+len(tactics)), &u.build.Unit.Pos, u)
	for i := range tactics {
		t := &tactics[i]
		if t.touches && len(f.adjacentEnemies(u)) == 0 || t.gate != nil && !t.gate(u, nil) {
			continue
		}
		if len(t.options) == 1 && f.try(u, &t.options[0], nil) || len(t.options) > 1 && f.tryAny(u, t.options) {
			f.judge()
			return
		}
	}
	f.actions = 0
}

func (f *Fight) endTurn(u *unit) {
	if u.hooks.has(rules.OnTurnEnd) && u.state == combat.Standing {
		f.fire(rules.OnTurnEnd, u, nil)
		f.judge()
	}
	whole := u.state == combat.Standing && !f.decided
	if len(f.cooldowns) > 0 {
		f.cool(u, whole)
	}
	f.phase, f.actor, f.actions = betweenTurns, nil, 0
	if len(u.statuses) > 0 && whole {
		f.countDown(u)
		f.judge()
	}
	if f.ordering == rules.Timeline && !f.decided {
		u.next += f.delay(u)
	}
}

// cool counts cooldowns down at the end of a turn, unless it was cut short. One
// that began in this very turn is held as -1 minus its turns, and starts counting after it.
func (f *Fight) cool(u *unit, whole bool) {
	for _, slot := range f.cooldowns {
		if turns := u.values[slot]; turns < 0 {
			u.values[slot] = -1 - turns
		} else if turns > 0 && whole {
			u.values[slot], f.stirred = turns-1, true
		}
	}
	if f.reacted {
		f.coolReactions()
	}
}

// coolReactions ends the cooldowns of 0 that began in another unit's turn.
func (f *Fight) coolReactions() {
	f.reacted = false
	for _, u := range f.units {
		for _, slot := range f.cooldowns {
			u.values[slot] = max(u.values[slot], 0)
		}
	}
}
