package engine

import "github.com/oddsmith/oddsmith/sim/internal/rules"

// Most turns of most games are one tabled blow at one enemy, with nothing to run
// before it or to count down after. Step spends a dozen calls on such a turn.
// playRounds does that much in line, with the same draws, and leaves all else to
// the functions that Step calls.

// A routine is what playRounds needs to know of a build.
type routine struct {
	bare    bool     // without a status, its turn is one action and nothing else
	strike  *option  // its first tactic that is always usable on any one enemy, or nil
	earlier []tactic // those before that
}

func (f *Fight) routineOf(b *build) routine {
	r := routine{bare: b.hooks&(1<<rules.OnTurnStart|1<<rules.OnTurnEnd) == 0 && b.actionsPerTurn == nil &&
		len(f.cooldowns) == 0 && f.ordering != rules.Timeline}
	for i, t := range b.tactics {
		o := &t.options[0]
		if t.gate == nil && len(t.options) == 1 && o.aim == rules.AtEnemy && o.gate == nil && o.filter == nil &&
			!o.limited && !o.called && o.times == nil && o.targets == nil && f.board == nil && f.paired {
			r.strike, r.earlier = o, b.tactics[:i]
			break
		}
	}
	return r
}

// playRounds goes on from between two turns, while nobody watches, until the wave is decided or a round ends that needs Step.
func (f *Fight) playRounds() {
	for !f.decided {
		var u *unit
		if taken := f.taken; uint(taken) < uint(len(f.order)) && f.steady {
			u, f.taken = f.order[taken], taken+1
		} else if f.steady && f.turnOver() {
			continue
		} else if u = f.nextActor(); u == nil {
			f.endRound()
			return
		}
		r := &u.build.routine
		bare := r.bare && len(u.statuses) == 0
		if !bare {
			f.beginTurn(u)
		}
		for bare || !f.decided && f.mayAct(u) {
			if o := r.strike; o == nil || len(u.enemies.standing) == 0 {
				f.act(u)
			} else if f.actions--; len(r.earlier) == 0 || !f.followFirst(u, r.earlier) {
				t := u.enemies.weakest
				if t == nil || !o.picksWeakest {
					t = f.pickEnemy(u, o)
				}
				f.Work += 2
				f.stirred = true
				const seen = 1<<rules.OnAttacked | 1<<rules.OnDamage | 1<<rules.OnHurt
				b := o.blows[t.build.id]
				if b == nil {
					b = f.blow(o.action, t.build)
				}
				if !b.plain || t.hooks&seen|u.hooks&(1<<rules.OnHit) != 0 {
					f.attack(u, t, o.action)
					f.judge()
				} else {
					bits := u.rng.Next()
					if fell := t.lose(b.table.dealt(bits)); fell || b.more && bits>>32 < b.table.hits {
						f.afterPlainHit(u, t, o.action, b, bits)
					}
				}
			}
			if bare {
				break
			}
			f.spend(1, &u.build.Unit.Pos, u)
		}
		if (!bare || len(u.statuses) > 0) && !f.decided {
			f.endTurn(u)
		}
	}
}

func (f *Fight) pickEnemy(u *unit, o *option) *unit {
	f.Work += o.work * int64(len(u.enemies.standing))
	if o.picksWeakest {
		u.enemies.weakest = lowest(u.enemies.standing, hp, 1)
		return u.enemies.weakest
	}
	return f.pick(u, o, u.enemies.standing)
}

func (f *Fight) afterPlainHit(u, t *unit, a *action, b *blow, bits uint64) {
	if t.values[hp] == 0 {
		f.die(t, u)
	}
	if b.more {
		f.otherEffects(u, t, a, b, 0)
	}
	if u.hooks.has(rules.OnHit) { // from a status that this very hit brought
		f.fireSeeing(rules.OnHit, u, t, sight{action: a.def, amount: b.table.dealt(bits)})
	}
	f.judge()
}

// turnOver is endRound and beginRound where they have nothing to do but count, and reports whether that was so.
func (f *Fight) turnOver() bool {
	if f.hooks&(1<<rules.OnRoundStart|1<<rules.OnRoundEnd) != 0 || !f.stirred || f.round == f.maxRounds {
		return false
	}
	f.round++
	f.taken, f.stirred = 0, f.restless
	f.newRoundOfWork()
	f.spend(roundWork, &f.world.Encounter.Pos, nil)
	return true
}

// tickOf returns the damage of a status whose on_turn_start does nothing but hurt its bearer, or nil.
func (s scope) tickOf(def *rules.Status) value {
	script := def.Triggers[rules.OnTurnStart]
	if script == nil || len(script.Body) != 1 || script.Body[0].Verb != rules.Damage || script.Body[0].Who != rules.Self {
		return nil
	}
	return s.formula(script.Body[0].Value)
}

// tick is fire for on_turn_start where that is just one such status, and reports whether it was.
func (f *Fight) tick(u *unit) bool {
	if len(u.statuses) != 1 || f.Watch != nil || f.options.NoShortcuts {
		return false
	}
	h := &u.statuses[0]
	if h.tick == nil || u.build.hooks.has(rules.OnTurnStart) || u.hooks&(1<<rules.OnDamage|1<<rules.OnHurt) != 0 {
		return false
	}
	f.stirred = true
	if u.lose(max(h.tick(u, nil), 0)) {
		f.die(u, h.source)
	}
	return true
}
