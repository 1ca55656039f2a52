// Package fold works out, before any fight, all that the rules already settle:
// params, a build's fixed stats, named formulas, tables and tests. What remains
// is a smaller tree of the same type. Arithmetic that fails is left in place, to
// fail only if a fight reaches it. The package may depend on rules, diag and name.
package fold

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A World is what holds for a whole encounter.
type World struct {
	Game      *rules.Game
	Encounter *rules.Encounter
	Reached   *rules.Reached
}

// A Scope is what is known where a formula is evaluated.
type Scope struct {
	*World
	Self, Target *Build        // nil if unknown
	Action       *rules.Action // nil if unknown

	arguments []*rules.Expr // of the named formula, folded
	spawning  bool          // a stat reads as its spawn value
	asked     *bool         // unless nil, set once a build is asked for more than its named formulas
}

// Number returns a constant as a formula.
func Number(x float64) *rules.Expr { return &rules.Expr{Op: rules.Number, Number: x} }

// Constant returns the value of a folded formula, if it is settled.
func Constant(e *rules.Expr) (float64, bool) { return e.Number, e.Op == rules.Number }

// IsConstant reports whether a folded formula is just x.
func IsConstant(e *rules.Expr, x float64) bool { return e.Op == rules.Number && e.Number == x }

// Expr folds a formula. A nil one stays nil.
func (s Scope) Expr(e *rules.Expr) *rules.Expr {
	if e == nil {
		return nil
	}
	folded := s.node(e)
	if folded != e && folded.Op == rules.Number {
		return &rules.Expr{Op: rules.Number, Number: folded.Number, Pos: e.Pos}
	}
	return folded
}

func (s Scope) node(e *rules.Expr) *rules.Expr {
	switch e.Op { //nolint:exhaustive // the rest read nothing but their arguments
	case rules.Number, rules.Local, rules.Amount, rules.RoundNumber, rules.OptionOf,
		rules.UnitTotal, rules.WaveNumber, rules.Time, rules.MeasureValue, rules.AttackValue, rules.Hand, rules.InHand,
		rules.Won, rules.Lost, rules.InState, rules.Coordinate:
		return e
	case rules.Argument:
		if e.Index < len(s.arguments) && s.arguments[e.Index].Op == rules.Number {
			return s.arguments[e.Index]
		}
		return e
	case rules.Stacks:
		if !s.Reached.Statuses[e.Index] {
			return Number(0)
		}
		return e
	case rules.Takes:
		return s.takes(e)
	case rules.ParamValue:
		return Number(s.Encounter.Params[e.Index])
	case rules.StatValue, rules.SpawnValue:
		return s.stat(e)
	case rules.Named:
		return s.named(e)
	case rules.Distance:
		if s.Encounter.Fight.Board == nil && s.opposed() {
			return Number(1)
		}
		return e
	case rules.ActionField, rules.ActionIs:
		return s.action(e)
	case rules.Is, rules.HasOption:
		return s.is(e)
	case rules.Lookup:
		return s.lookup(e)
	case rules.Count, rules.Sum, rules.Highest, rules.Lowest:
		s.Target = nil
		return s.operands(e)
	default:
		return Simplify(s.operands(e))
	}
}

func (s Scope) operands(e *rules.Expr) *rules.Expr {
	folded := *e
	folded.Args = make([]*rules.Expr, len(e.Args))
	for i, arg := range e.Args {
		folded.Args[i] = s.Expr(arg)
	}
	return &folded
}

func (s Scope) build(who rules.Who) *Build {
	if s.asked != nil {
		*s.asked = true
	}
	return s.owner(who)
}

func (s Scope) owner(who rules.Who) *Build {
	return [rules.TheMonsters + 1]*Build{rules.Self: s.Self, rules.Target: s.Target}[who]
}

// opposed reports whether self and the target are known to be different units.
func (s Scope) opposed() bool { return s.Self != nil && s.Target != nil && s.Self != s.Target }

func (s Scope) stat(e *rules.Expr) *rules.Expr {
	if s.spawning && e.Op == rules.StatValue {
		e = &rules.Expr{Op: rules.SpawnValue, Who: e.Who, Index: e.Index, Pos: e.Pos}
	}
	b := s.build(e.Who)
	if b == nil || e.Op == rules.StatValue && s.Changes(e.Index) {
		return e
	}
	if spawn := b.spawn(e.Index); spawn.Op == rules.Number {
		return spawn
	}
	return e
}

// Changes reports whether a stat can differ from its spawn value.
func (w *World) Changes(stat int) bool {
	return stat == rules.HP || w.Reached.Written[stat] || w.Reached.Modified[stat] || w.Game.Stats[stat].Start != nil
}

func (s Scope) named(e *rules.Expr) *rules.Expr {
	body, call := s.Game.Formulas[e.Index].Body, s.operands(e)
	if b := s.owner(e.Who); b != nil {
		body = b.Formula(e.Index)
	} else if s.Reached.Redefined[e.Index] {
		return call
	}
	s.arguments = call.Args
	body = s.body(e, body)
	if !slices.ContainsFunc(call.Args, func(arg *rules.Expr) bool { return arg.Op != rules.Number }) {
		return body
	}
	return &rules.Expr{Op: rules.Call, Args: append(call.Args, body), Pos: e.Pos}
}

// body folds the body of a named formula, as the unit that e names evaluates it.
func (s Scope) body(e, body *rules.Expr) *rules.Expr {
	if e.Who == rules.Self {
		return s.Expr(body)
	}
	s.Self, s.Target = s.build(e.Who), s.Self
	body = s.Expr(body)
	if ReadsOf(body).Fixed() {
		return body
	}
	return &rules.Expr{Op: rules.Swapped, Who: e.Who, Args: []*rules.Expr{body}, Pos: e.Pos}
}

// takes is settled unless a status can change it.
func (s Scope) takes(e *rules.Expr) *rules.Expr {
	b := s.build(e.Who)
	for status := range s.Reached.Statuses {
		if s.Game.Statuses[status].Takes[e.Word] != nil {
			return e
		}
	}
	if b == nil {
		return e
	}
	return Number(b.Takes(e.Word))
}

func (s Scope) action(e *rules.Expr) *rules.Expr {
	switch {
	case s.Action == nil:
		return e
	case e.Op == rules.ActionIs:
		return Number(Truth(ActionIs(s.Action, e.Word)))
	case s.Action.Fields[e.Word].Value == nil:
		return Number(0)
	default:
		return s.Expr(s.Action.Fields[e.Word].Value)
	}
}

// ActionIs answers "action is word". The action is nil for none.
func ActionIs(a *rules.Action, word name.Key) bool {
	if a == nil {
		return word == "none"
	}
	for _, field := range a.Fields {
		if field.Word == word {
			return true
		}
	}
	return a.Key == word || slices.Contains(a.Tags, word) || slices.Contains(a.Types, word)
}

func (s Scope) is(e *rules.Expr) *rules.Expr {
	b := s.build(e.Who)
	switch {
	case e.Op == rules.Is && e.Word == "self":
		if e.Who == rules.Self || e.Who == rules.Target && s.opposed() {
			return Number(Truth(e.Who == rules.Self))
		}
		return e
	case b == nil:
		return e
	case b.Is(e):
		return Number(1)
	case e.Op == rules.Is && !s.spawning && len(s.StatusesCalled(e.Word)) > 0:
		return e
	default:
		return Number(0)
	}
}

// StatusesCalled returns the statuses in reach that have a word as their name or a tag.
func (w *World) StatusesCalled(word name.Key) []int {
	var found []int
	for i := range w.Reached.Statuses {
		if Names([]name.Key{word}, &w.Game.Statuses[i]) {
			found = append(found, i)
		}
	}
	return found
}

// Names reports whether one of some words is a status's name, or a tag of it.
func Names(words []name.Key, s *rules.Status) bool {
	return slices.ContainsFunc(words, func(word name.Key) bool {
		return s.Key == word || slices.Contains(s.Tags, word)
	})
}
