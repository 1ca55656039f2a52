package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// settled reports whether an attack that does no harm now would do none between
// any two units of these builds, at any moment. In doubt it says no.
func (b *bout) settled(attack *Attack) bool {
	def, attacker, target := attack.action.def, b.u.build, b.t.build
	own, theirs := b.scope(attacker, target, def), b.scope(target, attacker, def)
	if !attack.Allowed {
		return !own.varies(attacker, def.When, def.Range)
	}
	if theirs.scriptsVary(attacker, false, target.Triggers(rules.OnAttacked)...) {
		return false
	}
	for id := range b.world.Reached.Statuses {
		if t := &b.world.Game.Statuses[id].Triggers; t[rules.OnAttacked] != nil || t[rules.OnDamage] != nil || t[rules.OnHurt] != nil || t[rules.OnHit] != nil {
			return false
		}
	}
	if attack.Foiled > 1-rules.Epsilon {
		return true
	}
	return len(attack.Applies) == 0 &&
		!own.varies(attacker, slices.Concat(def.Let, []*rules.Expr{def.Hit, def.Damage})...) &&
		!own.scriptsVary(attacker, true, append(attacker.Triggers(rules.OnHit), def.Do, def.Miss)...) &&
		!theirs.scriptsVary(attacker, true, append(target.Triggers(rules.OnDamage), target.Triggers(rules.OnHurt)...)...)
}

// scriptsVary looks at the conditions of scripts and, if amounts is set, at all their other formulas.
func (s scope) scriptsVary(attacker *build, amounts bool, scripts ...*rules.Script) bool {
	varies := false
	eachStatement(scripts, func(st *rules.Statement) {
		switch st.Verb {
		case rules.Use, rules.UseOn, rules.ForEach:
			varies = true
		case rules.Damage, rules.Heal, rules.SetStat:
			varies = varies || amounts && s.varies(attacker, st.Value)
		default:
			varies = varies || s.varies(attacker, st.Value)
		}
	})
	return varies
}

// varies reports whether any of some formulas reads what the builds do not settle. Dice do not count.
func (s scope) varies(attacker *build, formulas ...*rules.Expr) bool {
	varies := false
	for _, e := range formulas {
		rules.Walk(s.Expr(e), func(e *rules.Expr) {
			if e.Who == rules.Attacker { // which folding leaves alone
				own := *e
				own.Who = rules.Self
				e = fold.Scope{World: s.World, Self: attacker.Build}.Expr(&own)
			}
			switch e.Op {
			case rules.StatValue, rules.SpawnValue, rules.Is, rules.Named, rules.RoundNumber, rules.Distance:
				varies = true
			default:
				varies = varies || e.Op.IsGroup() || e.Op == rules.Swapped && !fold.ReadsOf(e.Args...).Fixed()
			}
		})
	}
	return varies
}

// harmsUnprompted reports whether the attacker has a trigger that could hurt an enemy without being provoked.
func (b *bout) harmsUnprompted() bool {
	return slices.ContainsFunc(append(turnEvents[:], rules.OnStart), func(event rules.Event) bool {
		return b.reachesOut(b.u.build.Triggers(event)...)
	})
}

// reachesOut reports whether scripts that are given no enemy could come to one, or leave that to a status.
func (b *bout) reachesOut(scripts ...*rules.Script) bool {
	reaches := false
	eachStatement(scripts, func(st *rules.Statement) {
		reaches = reaches || st.Verb == rules.Apply || st.Verb == rules.ForEach && st.Index == rules.Enemies
	})
	return reaches
}
