package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A value is a compiled formula, and a test one that is only asked whether it is true.
type (
	value func(self, target *unit) float64
	test  func(self, target *unit) bool
)

// A scope compiles formulas and scripts for one place in the rules.
type scope struct {
	fold.Scope
	f          *Fight
	owner      *build // self's, if known
	ofStatus   bool   // a status's trigger, whose damage is dealt by the unit that applied it
	remembered bool   // within a formula whose value is remembered
}

func (f *Fight) scope(self, target *build, action *rules.Action) scope {
	s := scope{Scope: fold.Scope{World: f.world, Action: action}, f: f, owner: self}
	if self != nil {
		s.Self = self.Build
	}
	if target != nil {
		s.Target = target.Build
	}
	return s
}

// effort is the work of evaluating some formulas once.
func effort(r fold.Reads) int64 { return int64(min(r.Size, 6)/3 + r.Size/32) }

func constant(x float64) value { return func(_, _ *unit) float64 { return x } }

// failed is fail for a formula.
func (f *Fight) failed(pos diag.Pos, u, t *unit, cause error) float64 {
	f.fail(pos, u, t, "%v", cause)
	return 0
}

// formula folds and compiles a whole formula. A nil one stays nil.
func (s scope) formula(e *rules.Expr) value { return s.checked(s.Expr(e)) }

// checked compiles a whole formula that is already folded, and refuses a result that overflowed.
func (s scope) checked(e *rules.Expr) value {
	if e == nil {
		return nil
	}
	f, x := s.f, s.value(e)
	if !mayOverflow(e) {
		return x
	}
	return func(u, t *unit) float64 {
		if x := x(u, t); fold.Finite(x) {
			return x
		}
		return f.failed(e.Pos, u, t, fold.ErrNotFinite)
	}
}

// mayOverflow is false where every operand of the arithmetic that gives the
// result is small: a die, a test or a modest number.
func mayOverflow(e *rules.Expr) bool {
	switch {
	case e.Op == rules.Add || e.Op == rules.Subtract:
		return !small(e.Args[0]) && !small(e.Args[1]) || mayOverflow(e.Args[0]) || mayOverflow(e.Args[1])
	case e.Op == rules.Divide && e.Args[1].Op == rules.Number && e.Args[1].Number >= 1:
	case e.Op == rules.Multiply || e.Op == rules.Divide || e.Op == rules.Sum || e.Op == rules.Named:
		return true
	case fold.IsCondition(e) || e.Op == rules.Count || e.Op == rules.Clamp && small(e.Args[1]) && small(e.Args[2]):
		return false
	}
	for _, arg := range e.Args {
		if mayOverflow(arg) {
			return true
		}
	}
	return false
}

func small(e *rules.Expr) bool {
	return e.Op == rules.Number && -1e100 < e.Number && e.Number < 1e100 || rules.Dice <= e.Op && e.Op <= rules.Chance
}

// decisive is checked for a formula that decides whether a unit acts.
func (s scope) decisive(e *rules.Expr) value {
	s.noteRolls(e)
	return s.checked(e)
}

// noteRolls rules out skipping idle rounds if luck could end one.
func (s scope) noteRolls(e *rules.Expr) {
	if fold.ReadsOf(e).Rolls {
		s.owner.restless = true
	}
}

// slot returns where a node lies in a unit's values, if it is just a stat of who.
func (s scope) slot(e *rules.Expr, who rules.Who) (int, bool) {
	if e.Op == rules.SpawnValue {
		return len(s.f.stats) + e.Index, e.Who == who
	}
	return e.Index, e.Op == rules.StatValue && e.Who == who
}

// value compiles a node of a folded formula.
func (s scope) value(e *rules.Expr) value {
	f, index := s.f, e.Index
	switch e.Op {
	case rules.Number:
		return constant(e.Number)
	case rules.StatValue, rules.SpawnValue:
		return s.stat(e)
	case rules.Local:
		return func(_, _ *unit) float64 { return f.locals[f.base+index] }
	case rules.Amount:
		return func(_, _ *unit) float64 { return f.amount }
	case rules.RoundNumber:
		return func(_, _ *unit) float64 { return float64(f.round) }
	case rules.Distance:
		return s.distance()
	case rules.ActionField:
		return func(_, _ *unit) float64 { return f.world.FieldKey(f.action, e).Number }
	case rules.Named, rules.Swapped, rules.Remembered:
		return s.named(e)
	case rules.Lookup:
		return s.lookup(e)
	case rules.Dice, rules.KeepHighest, rules.KeepLowest, rules.Between, rules.OneOf:
		return s.roll(e)
	case rules.Count, rules.Sum, rules.Highest, rules.Lowest:
		return s.group(e)
	case rules.If:
		condition, then, otherwise := s.test(e.Args[0]), s.value(e.Args[1]), s.value(e.Args[2])
		return func(u, t *unit) float64 {
			if condition(u, t) {
				return then(u, t)
			}
			return otherwise(u, t)
		}
	default:
	}
	if fold.IsCondition(e) {
		holds := s.test(e)
		return func(u, t *unit) float64 { return fold.Truth(holds(u, t)) }
	}
	if quick := s.arithmetic(e); quick != nil {
		return quick
	}
	return s.function(e)
}

func (s scope) values(args []*rules.Expr) []value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = s.value(arg)
	}
	return values
}

func (s scope) stat(e *rules.Expr) value {
	f := s.f
	slot, _ := s.slot(e, e.Who)
	switch e.Who {
	case rules.Self:
		return func(u, _ *unit) float64 { return u.values[slot] }
	case rules.Target:
		return func(_, t *unit) float64 { return t.values[slot] }
	default:
		return func(_, _ *unit) float64 { return f.attacker.values[slot] }
	}
}

func (s scope) distance() value {
	if s.f.board == nil {
		return func(u, t *unit) float64 { return fold.Truth(u != t) }
	}
	return func(u, t *unit) float64 { return float64(u.square.Distance(t.square)) }
}

// function is the general path for all that fold.Apply defines. A formula never
// runs within itself, so each node can own its buffer.
func (s scope) function(e *rules.Expr) value {
	f, args, buffer := s.f, s.values(e.Args), make([]float64, len(e.Args))
	return func(u, t *unit) float64 {
		for i, arg := range args {
			if local := e.Args[i]; local.Op == rules.Local {
				buffer[i] = f.locals[f.base+local.Index]
			} else {
				buffer[i] = arg(u, t)
			}
		}
		x, err := fold.Apply(e.Op, buffer)
		if err != nil {
			return f.failed(e.Pos, u, t, err)
		}
		return x
	}
}
