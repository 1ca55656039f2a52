package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (u *unit) setHP(x float64) {
	if x <= rules.Epsilon {
		x = 0
	}
	u.values[hp] = x
	u.version++
}

// damage returns the amount dealt, with any overkill. The action is nil for damage from a trigger.
func (f *Fight) damage(t, dealer *unit, action *rules.Action, amount float64) float64 {
	if t.state != combat.Standing {
		return 0
	}
	if amount < 0 {
		amount = 0
	}
	if t.hooks.has(rules.OnDamage) {
		amount = max(f.fireSeeing(rules.OnDamage, t, dealer, sight{attacker: dealer, action: action, amount: amount}).amount, 0)
		if t.state != combat.Standing {
			return 0
		}
	}
	before := t.values[hp]
	t.setHP(before - amount)
	if f.Watch != nil {
		f.tellDamage(t, dealer, action, amount, before)
	}
	if t.hooks.has(rules.OnHurt) && amount > rules.Epsilon {
		f.fireSeeing(rules.OnHurt, t, dealer, sight{attacker: dealer, action: action, amount: amount})
	}
	if t.values[hp] == 0 {
		f.die(t, dealer)
	}
	return amount
}

func (f *Fight) tellDamage(t, dealer *unit, action *rules.Action, amount, before float64) {
	e := Event{Kind: combat.Damaged, Amount: amount, Value: t.values[hp], Lost: before - t.values[hp]}
	if action != nil {
		e.Name = action.Name
	} else if f.cause != nil {
		e.Name = f.cause.def.Name
	}
	f.tell(e, t, dealer)
}

// die is for a unit at 0 hp.
func (f *Fight) die(u, dealer *unit) {
	if u.state != combat.Standing || u.running.has(rules.OnDeath) {
		return
	}
	if u.hooks.has(rules.OnDeath) {
		if f.fireSeeing(rules.OnDeath, u, dealer, sight{attacker: dealer}); u.values[hp] > 0 || u.state != combat.Standing {
			return
		}
	}
	f.retire(u, combat.Fallen)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.UnitFell}, u, dealer)
	}
	if dealer.hooks.has(rules.OnKill) {
		f.fireSeeing(rules.OnKill, dealer, u, sight{})
	}
}

func (f *Fight) heal(t, healer *unit, amount float64) {
	if t.state != combat.Standing {
		return
	}
	before := t.values[hp]
	t.setHP(max(before, min(before+amount, t.values[len(f.stats)+hp])))
	if f.Watch != nil {
		f.tell(Event{Kind: combat.Healed, Amount: t.values[hp] - before, Value: t.values[hp]}, t, healer)
	}
}

// write stores a stat, within its bounds, and tells of it as kind.
func (f *Fight) write(u, dealer *unit, stat int, x float64, kind combat.EventKind) {
	before := u.values[stat]
	switch s := &f.stats[stat]; {
	case stat != hp:
		u.values[s.stored] = min(max(x, s.min), s.max)
		u.version++
		if s.stored != stat {
			f.restate(u)
		}
	case u.state == combat.Standing:
		u.setHP(x)
	}
	if f.Watch != nil && u.values[stat] != before {
		e := Event{Kind: kind, Name: f.world.Game.Stats[stat].Name, Amount: u.values[stat] - before, Value: u.values[stat]}
		if kind == combat.CostPaid {
			e.Amount = -e.Amount
		} else if stat == hp {
			e.Lost = max(-e.Amount, 0)
		}
		f.tell(e, u, dealer)
	}
	if stat == hp && u.values[hp] == 0 {
		f.die(u, dealer)
	}
}

func (f *Fight) revive(u, by *unit, amount float64, pos *diag.Pos) {
	amount = min(amount, u.values[len(f.stats)+hp])
	if u.state != combat.Fallen || amount <= rules.Epsilon || u.build.side == monsters && u.wave != f.wave {
		return
	}
	u.state = combat.Standing
	u.setHP(amount)
	u.allies.muster()
	if f.board != nil {
		f.place(u, u.square, pos)
	}
	if f.ordering == rules.Timeline && f.ordered && math.IsInf(u.next, 1) { // until ordered, next is an earlier fight's
		u.next = f.now + f.delay(u)
	}
	if f.Watch != nil {
		f.tell(Event{Kind: combat.UnitRevived, Value: amount, Square: u.square}, u, by)
	}
}

func (f *Fight) leave(u *unit) {
	if u.state != combat.Standing {
		return
	}
	f.retire(u, combat.Left)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.UnitLeft}, u, nil)
	}
}
