package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func both(first, second test) test {
	return func(u, t *unit) bool { return first(u, t) && second(u, t) }
}

// test compiles a folded node as a condition.
func (s scope) test(e *rules.Expr) test {
	f := s.f
	switch e.Op {
	case rules.And:
		return both(s.test(e.Args[0]), s.test(e.Args[1]))
	case rules.Or:
		first, second := s.test(e.Args[0]), s.test(e.Args[1])
		return func(u, t *unit) bool { return first(u, t) || second(u, t) }
	case rules.Not:
		holds := s.test(e.Args[0])
		return func(u, t *unit) bool { return !holds(u, t) }
	case rules.If:
		condition, then, otherwise := s.test(e.Args[0]), s.test(e.Args[1]), s.test(e.Args[2])
		return func(u, t *unit) bool {
			if condition(u, t) {
				return then(u, t)
			}
			return otherwise(u, t)
		}
	case rules.Chance:
		if p, settled := fold.Constant(e.Args[0]); settled {
			return func(u, _ *unit) bool { return f.chance(f.stream(u), p) }
		}
		p := s.value(e.Args[0])
		return func(u, t *unit) bool { return f.chance(f.stream(u), f.finite(p(u, t), e, u, t)) }
	case rules.Equal, rules.NotEqual, rules.Less, rules.LessOrEqual, rules.Greater, rules.GreaterOrEqual:
		return s.comparison(e)
	case rules.Is, rules.HasOption:
		return s.is(e)
	case rules.ActionIs:
		return s.actionIs(e)
	default:
		x := s.checked(e)
		return func(u, t *unit) bool { return x(u, t) != 0 }
	}
}

func (f *Fight) finite(x float64, e *rules.Expr, u, t *unit) float64 {
	if fold.Finite(x) {
		return x
	}
	return f.failed(e.Pos, u, t, fold.ErrNotFinite)
}

// comparison asks whether the gap between the two sides lies in a range, so one
// closure serves all six operators.
func (s scope) comparison(e *rules.Expr) test {
	low, high := -math.MaxFloat64, math.MaxFloat64
	if e.Op != rules.LessOrEqual && e.Op != rules.Greater {
		low = -rules.Epsilon
	}
	if e.Op != rules.GreaterOrEqual && e.Op != rules.Less {
		high = rules.Epsilon
	}
	inside := e.Op == rules.Equal || e.Op == rules.LessOrEqual || e.Op == rules.GreaterOrEqual
	f := s.f
	holds := func(gap float64, u, t *unit) bool {
		if low <= gap && gap <= high {
			return inside
		}
		if !fold.Finite(gap) {
			f.failed(e.Pos, u, t, fold.ErrNotFinite)
		}
		return !inside
	}
	right, rightIsTerm := s.term(e.Args[1])
	if left, ok := s.term(e.Args[0]); ok && rightIsTerm {
		return func(u, t *unit) bool { return holds(left.read(u, t)-right.read(u, t), u, t) }
	}
	x := s.value(e.Args[0])
	if rightIsTerm {
		return func(u, t *unit) bool { return holds(x(u, t)-right.read(u, t), u, t) }
	}
	y := s.value(e.Args[1])
	return func(u, t *unit) bool { return holds(x(u, t)-y(u, t), u, t) }
}

// A question is a test of a build. Each build remembers its answers by the question's number.
type question struct {
	op    rules.Op
	group int
	word  name.Key
}

type answer uint8

const (
	unasked answer = iota
	no
	yes
)

func (b *build) is(e *rules.Expr, number int) bool {
	if number >= len(b.answers) || b.answers[number] == unasked {
		b.answers = append(b.answers, make([]answer, max(0, number+1-len(b.answers)))...)
		if b.answers[number] = no; b.Is(e) {
			b.answers[number] = yes
		}
	}
	return b.answers[number] == yes
}

func (s scope) is(e *rules.Expr) test {
	f, who := s.f, e.Who
	if e.Op == rules.Is && e.Word == "self" {
		return func(u, t *unit) bool { return f.whom(who, u, t) == u }
	}
	number := numberOf(f.questions, question{e.Op, e.Index, e.Word})
	var statuses []int
	if e.Op == rules.Is {
		statuses = f.world.StatusesCalled(e.Word)
	}
	return func(u, t *unit) bool {
		asked := f.whom(who, u, t)
		for i := range asked.statuses {
			if slices.Contains(statuses, asked.statuses[i].id) {
				return true
			}
		}
		return asked.build.is(e, number)
	}
}

// numberOf numbers keys from 0, in the order they come.
func numberOf[K comparable](numbers map[K]int, key K) int {
	number, known := numbers[key]
	if !known {
		number = len(numbers)
		numbers[key] = number
	}
	return number
}

func (s scope) actionIs(e *rules.Expr) test {
	var matching []*rules.Action
	if fold.ActionIs(nil, e.Word) {
		matching = append(matching, nil)
	}
	for i := range s.Reached.Actions {
		if a := &s.Game.Actions[i]; fold.ActionIs(a, e.Word) {
			matching = append(matching, a)
		}
	}
	f := s.f
	return func(_, _ *unit) bool { return slices.Contains(matching, f.action) }
}
