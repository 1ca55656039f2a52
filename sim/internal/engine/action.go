package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An action is compiled for one build.
type action struct {
	def   *rules.Action
	id    int
	owner *build
	plain option // under its own when alone

	aim      rules.Aim
	move     rules.Move
	ranks    []rank
	first    bool
	reach    value // nil without a board
	touches  bool  // it reaches the enemies next to the unit, and no others
	targets  value // nil for one, or for all
	times    value // nil for once
	limited  bool  // by a cost, uses or a cooldown
	costs    []cost
	uses     int // slots, or 0
	cooldown int
	cooling  value
	called   bool // by some script, so it may be in the middle of itself

	blows   []*blow // by the id of the target's build
	anyBlow *blow   // instead, where builds are too many

	allowance value // its uses at spawn
}

type cost struct {
	stat   int
	amount value
}

func (f *Fight) actionOf(b *build, id int) *action {
	if a := b.actions[id]; a != nil {
		return a
	}
	def := &f.world.Game.Actions[id]
	s := f.scope(b, nil, def)
	a := &action{
		def: def, id: id, owner: b, aim: def.Target, move: def.Move, first: def.Pick.First,
		times: s.formula(def.Times), uses: f.uses[id], cooldown: f.cooldown[id], cooling: s.formula(def.Cooldown),
		called: f.world.Reached.Called[id],
	}
	b.actions[id] = a
	a.plain = option{action: a}
	s.require(&a.plain, def.When)
	if a.aim != rules.AtEnemies && a.aim != rules.AtAllies && a.aim != rules.AtSelf {
		a.targets = s.decisive(s.Expr(def.Targets))
	}
	for _, r := range def.Pick.Ranks {
		folded := s.Expr(r.Value)
		a.ranks, a.plain.work = append(a.ranks, s.rank(folded, r.Highest)), a.plain.work+effort(fold.ReadsOf(folded))
	}
	if f.paired {
		a.blows = make([]*blow, len(f.builds))
	}
	for _, c := range def.Cost {
		a.costs = append(a.costs, cost{c.Stat, s.decisive(s.Expr(c.Amount))})
	}
	a.limited = len(a.costs) > 0 || a.uses != 0 || a.cooldown != 0
	switch {
	case f.board == nil && a.move != rules.Stay:
		a.plain.gate = func(_, _ *unit) bool { return false }
	case f.board == nil || a.aim == rules.AtSelf:
	case def.Range != nil:
		a.reach = s.decisive(s.Expr(def.Range))
	case a.move == rules.Stay:
		a.reach = constant(1)
	}
	if a.reach != nil && (a.aim == rules.AtEnemy || a.aim == rules.AtEnemies) {
		a.touches = def.Range == nil || fold.IsConstant(s.Expr(def.Range), 1)
	}
	return a
}

// affordable reports whether the cost, uses and cooldown allow a use.
func (a *action) affordable(u *unit) bool {
	if a.uses != 0 && u.values[a.uses] < 1 || a.cooldown != 0 && u.values[a.cooldown] != 0 {
		return false
	}
	for _, c := range a.costs {
		if u.values[c.stat] < c.amount(u, nil)-rules.Epsilon {
			return false
		}
	}
	return true
}

// try uses an action if it is usable, on wanted if that is a candidate.
func (f *Fight) try(u *unit, o *option, wanted *unit) bool {
	if o.limited && !o.affordable(u) || o.gate != nil && !o.gate(u, nil) {
		return false
	}
	return f.use(u, o, wanted)
}

// use goes on from try, and reports whether there was a candidate.
func (f *Fight) use(u *unit, o *option, wanted *unit) bool {
	most := 1
	if o.targets != nil {
		most = count(o.targets(u, nil))
	} else if o.aim == rules.AtEnemies || o.aim == rules.AtAllies {
		most = math.MaxInt
	}
	if most != 1 {
		return f.useOnSeveral(u, o, wanted, most)
	}
	t := f.aim(u, o, wanted)
	if t == nil {
		return false
	}
	f.beginUse(u, o, t)
	if o.times == nil {
		if u.able() && o.accepts(t) {
			f.attack(u, t, o.action)
		}
	} else {
		f.attackRepeatedly(u, t, o, true)
	}
	f.endUse(o)
	return true
}

func (f *Fight) useOnSeveral(u *unit, o *option, wanted *unit, most int) bool {
	first := len(f.targets)
	f.aimAtSeveral(u, o, wanted, most)
	last := len(f.targets)
	if last == first {
		return false
	}
	f.beginUse(u, o, f.targets[first])
	for i := first; i < last; i++ {
		f.attackRepeatedly(u, f.targets[i], o, false)
	}
	f.endUse(o)
	f.targets = f.targets[:first]
	return true
}

// accepts reports whether a target is still in the state that the action needs.
func (a *action) accepts(t *unit) bool {
	if a.aim == rules.AtFallen {
		return t.state == combat.Fallen
	}
	return t.state == combat.Standing
}

func (f *Fight) attackRepeatedly(u, t *unit, o *option, retarget bool) {
	times := 1
	if o.times != nil {
		times = count(o.times(u, nil))
	}
	for ; times > 0 && u.able() && f.err == nil; times-- {
		if !o.accepts(t) {
			if !retarget {
				return
			}
			if t = f.aim(u, o, nil); t == nil {
				return
			}
		}
		f.route.known = false // any attack but a use's only one may find the board changed
		f.attack(u, t, o.action)
	}
}

func (f *Fight) beginUse(u *unit, o *option, t *unit) {
	f.stirred = true
	if f.Watch != nil {
		f.tell(Event{Kind: combat.ActionUsed, Name: o.def.Name, Action: o.id, Tactic: o.tactic}, u, t)
	}
	if o.called {
		f.busy = append(f.busy, business{u, o.action, nil})
	}
	if o.limited {
		f.pay(u, o.action)
	}
}

func (f *Fight) endUse(o *option) {
	if o.called {
		f.busy = f.busy[:len(f.busy)-1]
	}
}

func (f *Fight) pay(u *unit, a *action) {
	if a.uses != 0 {
		u.values[a.uses]--
	}
	if a.cooldown != 0 {
		turns := float64(count(a.cooling(u, nil)))
		if u == f.actor {
			turns = -1 - turns
		} else if turns == 0 && f.actor != nil {
			turns, f.reacted = -1, true
		}
		u.values[a.cooldown] = turns
	}
	// Every amount is read before any is paid.
	outer := f.enter(len(a.costs))
	for i, c := range a.costs {
		f.locals[f.base+i] = c.amount(u, nil)
	}
	for i, c := range a.costs {
		f.write(u, u, c.stat, u.values[f.stats[c.stat].stored]-f.locals[f.base+i], combat.CostPaid)
	}
	f.exit(outer)
}

// call is a script's use(action).
func (f *Fight) call(u *unit, id int, wanted *unit) {
	a := u.build.actions[id]
	if u.able() && u.skippedBy() == nil && !f.isBusy(business{u, a, nil}) && f.err == nil {
		if a.uses != 0 && u.values[a.uses] == unreadable {
			u.values[a.uses] = a.allowance(u, nil) // to fail again, now that it matters
		}
		f.try(u, &a.plain, wanted)
	}
}
