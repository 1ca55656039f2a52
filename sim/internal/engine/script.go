package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A step is a compiled statement.
type step func(self, target *unit)

func nothing(_, _ *unit) {}

// script compiles a trigger, which has locals of its own.
func (s scope) script(script *rules.Script) step {
	f, run, locals := s.f, s.body(script), script.Locals
	if locals == 0 {
		return run
	}
	return func(u, t *unit) {
		outer := f.enter(locals)
		run(u, t)
		f.exit(outer)
	}
}

// body compiles a script for a caller that makes room for its locals.
func (s scope) body(script *rules.Script) step {
	if script == nil {
		return nil
	}
	f, work := s.f, blockEffort(script.Body)
	steps := s.steps(script.Body)
	if len(steps) == 1 {
		only := steps[0]
		return func(u, t *unit) {
			f.spend(work, &script.Pos, u)
			only(u, t)
		}
	}
	return func(u, t *unit) {
		f.spend(work, &script.Pos, u)
		for _, step := range steps {
			step(u, t)
		}
	}
}

func blockEffort(body []rules.Statement) int64 {
	work := int64(3)
	rules.WalkStatements(body, func(s *rules.Statement) { work += 1 + effort(fold.ReadsOf(s.Value)) })
	return work
}

// blockStrain is how much more than its effort a block of long formulas or powers can
// cost. It counts only toward the round's limit, so that a runaway loop ends as soon as any other.
func blockStrain(body []rules.Statement) int64 {
	const node, power, step = 1, 64, 4
	var strain int64
	rules.WalkStatements(body, func(s *rules.Statement) {
		rules.Walk(s.Value, func(e *rules.Expr) {
			if strain += node; e.Op == rules.Power || e.Op == rules.Log {
				strain += power
			}
		})
	})
	return strain / step
}

func (s scope) steps(body []rules.Statement) []step {
	steps := make([]step, len(body))
	for i := range body {
		steps[i] = s.statement(&body[i])
	}
	return steps
}

func (s scope) block(body []rules.Statement) step {
	switch steps := s.steps(body); len(steps) {
	case 0:
		return nothing
	case 1:
		return steps[0]
	default:
		return func(u, t *unit) {
			for _, step := range steps {
				step(u, t)
			}
		}
	}
}

// whom returns the unit that a statement or formula names.
func (f *Fight) whom(who rules.Who, self, target *unit) *unit {
	switch who {
	case rules.Self:
		return self
	case rules.Target:
		return target
	default:
		return f.attacker
	}
}

// dealerFor is who deals the damage of a script that self runs.
func (f *Fight) dealerFor(self *unit, ofStatus bool) *unit {
	if ofStatus {
		return f.dealer
	}
	return self
}

func (s scope) statement(st *rules.Statement) step {
	f, who, index, ofStatus, action := s.f, st.Who, st.Index, s.ofStatus, s.Action
	switch st.Verb {
	case rules.SetLocal, rules.SetStat, rules.SetAmount:
		return s.assignment(st)
	case rules.Damage:
		amount := s.formula(st.Value)
		if ofStatus {
			if table := s.tabled(st.Value); table != nil { // a melee draws the same
				amount = func(u, _ *unit) float64 { _, x := f.lookUpBlow(table, u); return x }
			}
		}
		return func(u, t *unit) { f.damage(f.whom(who, u, t), f.dealerFor(u, ofStatus), action, amount(u, t)) }
	case rules.Heal:
		amount := s.formula(st.Value)
		return func(u, t *unit) { f.heal(f.whom(who, u, t), u, amount(u, t)) }
	case rules.Revive:
		amount := s.formula(st.Value)
		return func(u, t *unit) { f.revive(f.whom(who, u, t), u, amount(u, t), &st.Pos) }
	case rules.Apply:
		status, turns := f.status(index), s.formula(st.Value)
		if turns == nil {
			return func(u, t *unit) { f.apply(f.whom(who, u, t), u, status, status.turns) }
		}
		return func(u, t *unit) { f.apply(f.whom(who, u, t), u, status, count(turns(u, t))) }
	case rules.Remove:
		return func(u, t *unit) { f.remove(f.whom(who, u, t), index) }
	case rules.Use:
		return func(u, _ *unit) { f.call(u, index, nil) }
	case rules.UseOn:
		return func(u, t *unit) { f.call(u, index, f.whom(who, u, t)) }
	case rules.Cancel:
		return func(_, _ *unit) { f.cancelled = true }
	case rules.Leave:
		return func(u, _ *unit) { f.leave(u) }
	case rules.Branch:
		return s.branch(st)
	case rules.Repeat:
		return s.repeat(st)
	default:
		return s.forEach(st)
	}
}

func (s scope) branch(st *rules.Statement) step {
	folded := s.Expr(st.Value)
	if x, settled := fold.Constant(folded); settled && x != 0 {
		return s.block(st.Body)
	} else if settled {
		return s.block(st.Else)
	}
	condition, then, otherwise := s.test(folded), s.block(st.Body), s.block(st.Else)
	if len(st.Else) == 0 {
		otherwise = nil
	}
	return func(u, t *unit) {
		if condition(u, t) {
			then(u, t)
		} else if otherwise != nil {
			otherwise(u, t)
		}
	}
}

func (s scope) repeat(st *rules.Statement) step {
	f, times, body, work := s.f, s.formula(st.Value), s.block(st.Body), blockEffort(st.Body)
	strain := blockStrain(st.Body)
	return func(u, t *unit) {
		for n := count(times(u, t)); n > 0 && f.err == nil; n-- {
			f.roundBegan -= strain
			f.spend(work, &st.Pos, u)
			body(u, t)
		}
	}
}

func (s scope) forEach(st *rules.Statement) step {
	s.Target = nil
	f, which, body, work := s.f, st.Index, s.block(st.Body), blockEffort(st.Body)
	var where test
	if st.Value != nil {
		where = s.test(s.Expr(st.Value))
	}
	return func(u, _ *unit) {
		for _, t := range u.side(which).units {
			if f.spend(work, &st.Pos, u); f.err != nil {
				return
			}
			if t.state == combat.Standing && (where == nil || where(u, t)) {
				body(u, t)
			}
		}
	}
}

func (s scope) assignment(st *rules.Statement) step {
	f, index, x := s.f, st.Index, s.formula(st.Value)
	switch {
	case st.Verb == rules.SetLocal && st.Assign == rules.Becomes:
		return func(u, t *unit) { f.locals[f.base+index] = x(u, t) }
	case st.Verb == rules.SetLocal:
		return func(u, t *unit) { f.locals[f.base+index] = f.combine(st, f.locals[f.base+index], x(u, t), u, t) }
	case st.Verb == rules.SetAmount:
		return func(u, t *unit) { f.amount = f.combine(st, f.amount, x(u, t), u, t) }
	}
	who, stored, ofStatus := st.Who, f.stats[index].stored, s.ofStatus
	general := func(u, t *unit) {
		owner := f.whom(who, u, t)
		f.write(owner, f.dealerFor(u, ofStatus), index, f.combine(st, owner.values[stored], x(u, t), u, t), combat.StatChanged)
	}
	by := s.Expr(st.Value)
	if index == hp || stored != index || !small(by) || by.Op != rules.Number || st.Assign != rules.Gains && st.Assign != rules.Loses {
		return general
	}
	// A counter, as in hits += 1, needs none of that.
	step, bounds := by.Number, shape{1, 0, f.stats[index].min, f.stats[index].max}
	noticed := uint64(bit(f.world.Reached.InFormulas[index]))
	if st.Assign == rules.Loses {
		step = -step
	}
	return func(u, t *unit) {
		if f.Watch != nil {
			general(u, t)
			return
		}
		owner := f.whom(who, u, t)
		owner.values[index] = bounds.of(owner.values[index] + step)
		owner.version += noticed
	}
}

// combine returns what an assignment stores.
func (f *Fight) combine(st *rules.Statement, old, x float64, u, t *unit) float64 {
	switch st.Assign {
	case rules.Becomes:
		return x
	case rules.Gains:
		x = old + x
	case rules.Loses:
		x = old - x
	case rules.Times:
		x = old * x
	case rules.Over:
		if x == 0 {
			return f.failed(st.Pos, u, t, fold.ErrDivision)
		}
		x = old / x
	}
	if !fold.Finite(x) {
		return f.failed(st.Pos, u, t, fold.ErrNotFinite)
	}
	return x
}
