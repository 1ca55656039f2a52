package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Choice is an action of a build's tactics. Its Bar is empty unless the rules alone show that it is never taken.
type Choice struct {
	Action string
	Bar    combat.Bar
	By     string // the stat that cannot pay, or the action that is always taken first
}

// Choices judges each action of the build's tactics. spreads are its own.
func (e *Entry) Choices(spreads []Spread) []Choice {
	var choices []Choice
	var shadow string
	for _, t := range e.Tactics() {
		always := ""
		for _, id := range t.Actions {
			def := &e.f.world.Game.Actions[id]
			c := e.judge(def, t.If, spreads)
			if c.Bar == "" && shadow != "" {
				c.Bar, c.By = combat.BarShadow, shadow
			}
			if e.alwaysUsable(def, t.If) {
				always = def.Name
			}
			if at := slices.IndexFunc(choices, func(other Choice) bool { return other.Action == c.Action }); at < 0 {
				choices = append(choices, c)
			} else if c.Bar == "" {
				choices[at] = c
			}
		}
		if shadow == "" {
			shadow = always
		}
	}
	for i, c := range choices {
		called := func(a rules.Action) bool { return a.Name == c.Action }
		if (c.Bar == combat.BarIf || c.Bar == combat.BarShadow) && e.f.world.Reached.Called[slices.IndexFunc(e.f.world.Game.Actions, called)] {
			choices[i] = Choice{Action: c.Action} // a script may still use it
		}
	}
	return choices
}

func (e *Entry) judge(def *rules.Action, condition *rules.Expr, spreads []Spread) Choice {
	s := e.f.scope(e.build, nil, def)
	if def.Move != rules.Stay && e.f.board == nil {
		return Choice{def.Name, combat.BarBoard, ""}
	}
	if uses := s.Expr(def.Uses); uses != nil && uses.Op == rules.Number && count(uses.Number) == 0 {
		return Choice{def.Name, combat.BarUses, ""}
	}
	for _, c := range def.Cost {
		if amount, fixed := fold.Constant(s.Expr(c.Amount)); fixed && e.neverHas(c.Stat, amount, spreads[c.Stat]) {
			return Choice{def.Name, combat.BarCost, s.Game.Stats[c.Stat].Name}
		}
	}
	switch {
	case e.failsForAll(def, def.When):
		return Choice{def.Name, combat.BarWhen, ""}
	case e.failsForAll(def, condition):
		return Choice{def.Name, combat.BarIf, ""}
	}
	return Choice{Action: def.Name}
}

// neverHas reports whether a stat begins below an amount, and cannot rise to it.
func (e *Entry) neverHas(stat int, amount float64, spawn Spread) bool {
	w, amount := e.f.world, amount-rules.Epsilon
	switch {
	case w.Reached.Modified[stat]:
		return false
	case w.Reached.Assigned[stat]:
		return stat != hp && e.f.stats[stat].max < amount
	}
	if start := w.Game.Stats[stat].Start; start != nil {
		x, fixed := fold.Constant(e.AtSpawn().Expr(w.Bounded(stat, start)))
		return fixed && x < amount && (stat != hp || spawn.Samples == 0 && spawn.High < amount)
	}
	return spawn.Samples == 0 && spawn.High < amount
}

// failsForAll reports whether a condition is false for every build that the action could be aimed at.
func (e *Entry) failsForAll(def *rules.Action, condition *rules.Expr) bool {
	fails := func(target *build) bool {
		x, fixed := fold.Constant(e.f.scope(e.build, target, def).Expr(condition))
		return fixed && x == 0
	}
	if condition == nil || def.Target == rules.AtSelf {
		return condition != nil && fails(e.build)
	}
	if fails(nil) {
		return true
	}
	hostile := def.Target == rules.AtEnemy || def.Target == rules.AtEnemies
	for _, k := range e.f.kinds {
		if (k.side != e.build.side) == hostile && (k.listed == nil || slices.ContainsFunc(k.listed, func(b *build) bool { return !fails(b) })) {
			return false
		}
	}
	return true
}

func (e *Entry) alwaysUsable(def *rules.Action, condition *rules.Expr) bool {
	s := e.f.scope(e.build, nil, def)
	holds := func(condition *rules.Expr) bool {
		folded := s.Expr(condition)
		return folded == nil || folded.Op == rules.Number && folded.Number != 0
	}
	// With fallen_strike a unit can act when nobody is left to aim at.
	return holds(condition) && holds(def.When) && def.Move == rules.Stay && !e.f.fallenStrike &&
		len(def.Cost) == 0 && def.Uses == nil && def.Cooldown == nil && def.Targets == nil &&
		def.Target != rules.AtFallen && (e.f.board == nil || def.Target == rules.AtSelf)
}
