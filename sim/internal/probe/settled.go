package probe

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An inspector asks whether formulas read what two builds do not settle.
type inspector struct {
	fold.Scope
	attacker *fold.Build
}

// settled reports whether an attack that does no harm now would do none between
// any two units of these builds, at any moment. In doubt it says no.
func (b *bout) settled(attack *Attack) bool {
	def, attacker, target := &b.Game.Actions[attack.index], b.u.folded(), b.t.folded()
	own := inspector{fold.Scope{World: b.World, Self: attacker, Target: target, Action: def}, attacker}
	theirs := inspector{fold.Scope{World: b.World, Self: target, Target: attacker, Action: def}, attacker}
	if b.hidden || b.Reached.Equips || def.Area != nil {
		return false
	}
	if !attack.Allowed {
		return !own.varies(def.When, def.Range) && def.Within == nil
	}
	if b.Reached.Events[rules.OnUse] || b.Reached.Events[rules.OnWouldHit] {
		return false
	}
	if theirs.scriptsVary(false, target.Triggers(rules.OnAttacked)...) {
		return false
	}
	for id := range b.Reached.Statuses {
		for _, event := range [...]rules.Event{rules.OnAttacked, rules.OnDamage, rules.OnHurt, rules.OnHit} {
			if b.Game.Statuses[id].Triggers[event] != nil {
				return false
			}
		}
	}
	if attack.Foiled > 1-rules.Epsilon {
		return !attack.fatal // with more hp the attacker might get through
	}
	scripts := append(attacker.Triggers(rules.OnHit), def.Do, def.Miss)
	writesTarget := func(st *rules.Statement) bool { return st.Verb == rules.SetStat && st.Who == rules.Target }
	if def.Target.IsHostile() && anyStatement(scripts, writesTarget) {
		return false
	}
	return !attack.changes && len(attack.Resisted) == 0 &&
		!own.varies(slices.Concat(def.Once, def.Let, []*rules.Expr{def.Hit, def.Damage})...) &&
		!own.scriptsVary(true, scripts...) &&
		!theirs.scriptsVary(true, append(target.Triggers(rules.OnDamage), target.Triggers(rules.OnHurt)...)...)
}

func eachStatement(scripts []*rules.Script, visit func(*rules.Statement)) {
	for _, script := range scripts {
		script.Walk(visit)
	}
}

func anyStatement(scripts []*rules.Script, test func(*rules.Statement) bool) (found bool) {
	eachStatement(scripts, func(st *rules.Statement) { found = found || test(st) })
	return found
}

// scriptsVary looks at the conditions of scripts and, if amounts is set, at all their other formulas.
func (d inspector) scriptsVary(amounts bool, scripts ...*rules.Script) bool {
	return anyStatement(scripts, func(st *rules.Statement) (varies bool) {
		switch st.Verb {
		case rules.Use, rules.UseOn, rules.ForEach, rules.Summon, rules.Equip,
			rules.Stack, rules.Draw, rules.Discard, rules.AddCard:
			varies = true
		case rules.Damage, rules.Heal, rules.SetStat:
			varies = amounts && d.varies(st.Value)
		case rules.SetLocal, rules.SetAmount, rules.Apply, rules.Remove, rules.Branch, rules.Repeat,
			rules.Revive, rules.Cancel, rules.Leave:
			varies = d.varies(st.Value)
		}
		return varies
	})
}

// varies reports whether any of some formulas does. Dice do not count.
func (d inspector) varies(formulas ...*rules.Expr) bool {
	return slices.ContainsFunc(formulas, func(e *rules.Expr) bool { return d.Expr(e).Find(d.readsState) != nil })
}

// readsState reports whether a node of a folded formula reads what a fight can change.
func (d inspector) readsState(e *rules.Expr) bool {
	if e.Who == rules.Attacker { // which folding leaves alone
		own := *e
		own.Who = rules.Self
		return inspector{fold.Scope{World: d.World, Self: d.attacker}, d.attacker}.varies(&own)
	}
	state := []rules.Op{
		rules.StatValue, rules.SpawnValue, rules.Is, rules.Named, rules.RoundNumber, rules.Distance,
		rules.Coordinate, rules.UnitTotal, rules.WaveNumber, rules.Time, rules.Stacks, rules.Takes,
		rules.AttackValue, rules.Hand, rules.InHand, rules.InState,
	}
	return slices.Contains(state, e.Op) || e.Op.IsGroup() || e.Op == rules.Swapped && !fold.ReadsOf(e.Args...).Fixed()
}

// harmsUnprompted reports whether the attacker has a trigger that could hurt an enemy other than one
// who provokes it or whom it hits.
func (b *bout) harmsUnprompted() bool {
	for event := range rules.Events {
		var harms bool
		scripts := b.u.Build.Triggers(event)
		switch event { //nolint:exhaustive // the rest are given no enemy
		case rules.OnEnemyTurnEnd, rules.OnEnemyLeave:
			harms = len(scripts) > 0
		case rules.OnAttacked, rules.OnWouldHit, rules.OnDamage, rules.OnHurt, rules.OnHit, rules.OnKill, rules.OnDeath:
			harms = splashes(scripts...)
		default:
			harms = reachesOut(scripts...)
		}
		if harms {
			return true
		}
	}
	return false
}

// statusesSpread reports whether any status in reach acts beyond its bearer. The attacker may come to bear it,
// or put it on another enemy.
func (b *bout) statusesSpread() bool {
	spreads := func(st *rules.Statement) bool {
		return slices.Contains([]rules.Verb{rules.ForEach, rules.Use, rules.UseOn, rules.Summon, rules.Equip}, st.Verb)
	}
	for id := range b.Reached.Statuses {
		on := b.Game.Statuses[id].Triggers[:]
		if on[rules.OnEnemyTurnEnd] != nil || on[rules.OnEnemyLeave] != nil || anyStatement(on, spreads) {
			return true
		}
	}
	return false
}

// splashes reports whether scripts could come to an enemy that they are not given, or leave that to a summoned unit.
func splashes(scripts ...*rules.Script) bool {
	return anyStatement(scripts, func(st *rules.Statement) bool {
		return st.Verb == rules.ForEach && st.Index&^rules.All != rules.Allies || st.Verb == rules.Summon
	})
}

// reachesOut reports whether they splash, or could leave that to a status or new gear.
func reachesOut(scripts ...*rules.Script) bool {
	return splashes(scripts...) || anyStatement(scripts, func(st *rules.Statement) bool {
		return st.Verb == rules.Apply || st.Verb == rules.Stack || st.Verb == rules.Equip
	})
}
