package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A tactic is one entry of a build's actions.
type tactic struct {
	def     *rules.Tactic
	gate    test // its if, where that reads neither the target nor the action
	options []option
	touches bool // all of them need an enemy next to the unit
}

// An option is an action with the conditions under which it is taken.
type option struct {
	*action
	tactic    *rules.Tactic // nil for a use by a script or a human
	gate      test          // evaluated once
	filter    test          // evaluated for each candidate
	threshold *threshold    // the filter, if that is all it is
	work      int64         // for each candidate
}

func (f *Fight) compileTactic(b *build, def *rules.Tactic) tactic {
	t, condition := tactic{def: def, touches: true}, def.If
	s := f.scope(b, nil, nil)
	if shared := s.Expr(condition); shared != nil && !fold.ReadsOf(shared).Target && !f.readsAction(shared) {
		s.noteRolls(shared)
		t.gate, condition = s.test(shared), nil
	}
	for _, i := range def.Actions {
		o := f.actionOf(b, i).plain
		o.tactic = def
		f.scope(b, nil, o.def).require(&o, condition)
		t.options, t.touches = append(t.options, o), t.touches && o.touches
	}
	return t
}

func (f *Fight) readsAction(e *rules.Expr) bool {
	found := false
	rules.Walk(e, func(e *rules.Expr) {
		found = found || e.Op == rules.ActionField || e.Op == rules.ActionIs || e.Op == rules.Named && f.world.Reached.FormulasReadAction
	})
	return found
}

// require adds a condition to an option.
func (s scope) require(o *option, condition *rules.Expr) {
	condition = s.Expr(condition)
	if condition == nil || condition.Op == rules.Number && condition.Number != 0 {
		return
	}
	s.noteRolls(condition)
	into := &o.gate
	if reads := fold.ReadsOf(condition); reads.Target {
		into, o.work, o.threshold = &o.filter, o.work+effort(reads), nil
		if o.filter == nil {
			o.threshold = s.threshold(condition)
		}
	}
	if next := s.test(condition); *into == nil {
		*into = next
	} else {
		*into = both(*into, next)
	}
}

// tryAny tries options in a random order, so each usable one is equally likely to be taken.
func (f *Fight) tryAny(u *unit, options []option) bool {
	f.untried = f.untried[:0]
	for i := range options {
		f.untried = append(f.untried, &options[i])
	}
	for rest := f.untried; len(rest) > 0; rest = rest[1:] {
		i := f.below(&u.rng, len(rest))
		rest[0], rest[i] = rest[i], rest[0]
		if f.try(u, rest[0], nil) {
			return true
		}
	}
	return false
}
