package engine

import "github.com/oddsmith/oddsmith/sim/internal/rules"

// Most turns of most games are one tabled blow at one enemy, with nothing to
// check before it or to count down after. These shortcuts play such a turn in one
// call instead of a dozen, with the same draws. They are off while the fight is
// watched or its paths are followed.

// direct returns a tactic's option if it is always usable on any one standing enemy.
func (f *Fight) direct(t *tactic) *option {
	if t.gate != nil || len(t.options) != 1 || f.options.NoShortcuts || !f.paired {
		return nil
	}
	o := &t.options[0]
	if o.aim != rules.AtEnemy || o.gate != nil || o.filter != nil || o.limited || o.called || o.times != nil || o.targets != nil || f.board != nil {
		return nil
	}
	return o
}

// routine returns the direct option that is the whole of a build's turn while it bears no status.
func (f *Fight) routine(b *build) *option {
	const turnHooks = 1<<rules.OnTurnStart | 1<<rules.OnTurnEnd | 1<<rules.OnHit
	if len(b.tactics) == 0 || b.hooks&turnHooks != 0 || b.actionsPerTurn != nil || f.ordering == rules.Timeline || len(f.world.Reached.Called) > 0 {
		return nil
	}
	return b.tactics[0].direct
}

// strike takes a direct option, and reports whether there was an enemy.
func (f *Fight) strike(u *unit, o *option) bool {
	enemies := u.enemies
	if len(enemies.standing) == 0 {
		return false
	}
	f.stirred = true
	f.Work += 2
	t := enemies.weakest
	if t == nil || !o.picksWeakest {
		f.Work += o.work * int64(len(enemies.standing))
		if t = f.pick(u, o, enemies.standing); o.picksWeakest {
			enemies.weakest = t
		}
	}
	const seen = 1<<rules.OnAttacked | 1<<rules.OnDamage | 1<<rules.OnHurt
	b := o.blows[t.build.id]
	if b == nil { // compiled now, so that the work counted is the same each time
		b = f.blow(o.action, t.build)
	}
	if !b.plain || t.hooks&seen|u.hooks&(1<<rules.OnHit) != 0 {
		f.attack(u, t, o.action)
		return true
	}
	bits := u.rng.Next()
	if t.lose(b.table.dealt(bits)); t.values[hp] == 0 {
		f.die(t, u)
	}
	if b.more && bits>>32 < b.table.hits {
		f.otherEffects(u, t, o.action, b, 0)
	}
	return true
}
