package probe

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Choice is an action of a build's tactics. Its Bar is empty unless the rules alone show that it is never taken.
type Choice struct {
	Action string
	Bar    combat.Bar
	By     string // the stat that cannot pay, or the action that is always taken first
}

// Choices examines each action of the build's tactics. spreads are its own.
func (e *Entry) Choices(spreads []Spread) []Choice {
	var choices []Choice
	var shadow string
	for _, t := range e.Tactics() {
		always := ""
		for i, id := range t.Actions {
			def := &e.lab.Game.Actions[id]
			c, weight, fixed := e.bar(id, t.If, spreads), 1.0, true
			if t.Weights != nil {
				weight, fixed = fold.Constant(e.Scope(nil, nil).Expr(t.Weights[i]))
			}
			if c.Bar == "" && fixed && weight <= 0 {
				c.Bar = combat.BarWeight
			}
			if c.Bar == "" && shadow != "" {
				c.Bar, c.By = combat.BarShadow, shadow
			}
			if fixed && weight > 0 && !e.lab.Reached.Cards[id] && e.alwaysUsable(def, t.If) {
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
		byTactic := c.Bar == combat.BarIf || c.Bar == combat.BarShadow || c.Bar == combat.BarWeight
		scripted := byTactic && e.lab.Reached.Called[slices.IndexFunc(e.lab.Game.Actions, called)]
		if scripted || e.mayEquip() && c.Bar != combat.BarBoard {
			choices[i] = Choice{Action: c.Action} // a script may still use it, or give the unit another build
		}
	}
	return choices
}

func (e *Entry) mayEquip() bool { return e.lab.Reached.Equips && e.Kind.Class.Side == combat.Players }

func (e *Entry) bar(action int, condition *rules.Expr, spreads []Spread) Choice {
	def := &e.lab.Game.Actions[action]
	s := e.Scope(nil, def)
	// A list of tactics names every card that the unit's traits may bring.
	holds := func(b *plan.Build) bool { return mayHold(b, action) }
	if e.Kind.Listed != nil && !slices.ContainsFunc(e.Kind.Listed, holds) {
		return Choice{def.Name, combat.BarDeck, ""}
	}
	if def.Move != rules.Stay && e.lab.Ground == nil {
		return Choice{def.Name, combat.BarBoard, ""}
	}
	if uses := s.Expr(def.Uses); uses != nil && uses.Op == rules.Number && fold.Count(uses.Number) == 0 {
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
	w, amount := e.lab.World, amount-rules.Epsilon
	switch {
	case w.Reached.Modified[stat]:
		return false
	case w.Reached.Assigned[stat] || e.gainsByCost(stat):
		return stat != rules.HP && e.lab.Bounds[stat][1] < amount
	}
	if start := w.Game.Stats[stat].Start; start != nil {
		x, fixed := fold.Constant(e.AtSpawn().Expr(w.Bounded(stat, start)))
		return fixed && x < amount && (stat != rules.HP || spawn.Samples == 0 && spawn.High < amount)
	}
	return spawn.Samples == 0 && spawn.High < amount
}

// gainsByCost reports whether a cost that may be below 0 can raise one of the unit's stats.
func (e *Entry) gainsByCost(stat int) bool {
	for action := range e.lab.Reached.Actions {
		def := &e.lab.Game.Actions[action]
		s := e.Scope(nil, def)
		if s.Game.Stats[stat].Shared { // any ally may pay it
			s.Self = nil
		} else if !e.MayUse(action) {
			continue
		}
		for _, c := range def.Cost {
			if amount, fixed := fold.Constant(s.Expr(c.Amount)); c.Stat == stat && (!fixed || amount < 0) {
				return true
			}
		}
	}
	return false
}

// failsForAll reports whether a condition is false for every build that the action could be aimed at.
func (e *Entry) failsForAll(def *rules.Action, condition *rules.Expr) bool {
	fails := func(target *plan.Build) bool {
		x, fixed := fold.Constant(e.Scope(target, def).Expr(condition))
		return fixed && x == 0
	}
	if condition == nil || def.Target == rules.AtSelf {
		return condition != nil && fails(e.Build)
	}
	if fails(nil) {
		return true
	}
	hostile := def.Target.IsHostile()
	for _, k := range e.lab.Kinds {
		if (k.Class.Side != e.Kind.Class.Side) == hostile &&
			(k.Listed == nil || slices.ContainsFunc(k.Builds, func(b *plan.Build) bool { return !fails(b) })) {
			return false
		}
	}
	return true
}

func (e *Entry) alwaysUsable(def *rules.Action, condition *rules.Expr) bool {
	s := e.Scope(nil, def)
	holds := func(condition *rules.Expr) bool {
		folded := s.Expr(condition)
		return folded == nil || folded.Op == rules.Number && folded.Number != 0
	}
	hides := false
	for status := range e.lab.Reached.Statuses {
		hides = hides || e.lab.Game.Statuses[status].Hidden && def.Target == rules.AtEnemy
	}
	// With fallen_strike a unit can act when nobody is left to aim at.
	return holds(condition) && holds(def.When) && def.Move == rules.Stay && !e.Plan.Encounter.Fight.FallenStrike &&
		len(def.Cost) == 0 && def.Uses == nil && def.Cooldown == nil && def.Targets == nil &&
		!def.Card && !hides && def.Target != rules.AtFallen && (e.lab.Ground == nil || def.Target == rules.AtSelf)
}
