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
			return func(u, _ *unit) bool { return f.chance(&u.rng, p) }
		}
		chance := s.checked(e.Args[0])
		return func(u, t *unit) bool {
			p := chance(u, t)
			if f.paths != nil {
				return f.paths.Chance(p)
			}
			return u.rng.Share() < p
		}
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

// A relation is a comparison, as a range in which the gap between its two sides lies, or does not.
type relation struct {
	low, high float64
	inside    bool
}

func relationOf(op rules.Op) relation {
	r := relation{math.Inf(-1), math.Inf(1), op == rules.Equal || op == rules.LessOrEqual || op == rules.GreaterOrEqual}
	if op != rules.LessOrEqual && op != rules.Greater {
		r.low = -rules.Epsilon
	}
	if op != rules.GreaterOrEqual && op != rules.Less {
		r.high = rules.Epsilon
	}
	return r
}

func (r *relation) holds(gap float64) bool { return (r.low <= gap && gap <= r.high) == r.inside }

// A threshold compares two terms, as in target.hp < 50% * target.max_hp. It needs no closure.
type threshold struct {
	left, right term
	relation
}

func (s scope) threshold(e *rules.Expr) *threshold {
	if e.Op < rules.Equal || e.Op > rules.GreaterOrEqual {
		return nil
	}
	left, leftIsTerm := s.term(e.Args[0])
	right, rightIsTerm := s.term(e.Args[1])
	if !leftIsTerm || !rightIsTerm {
		return nil
	}
	return &threshold{left, right, relationOf(e.Op)}
}

// sift appends the candidates that pass. into may be all[:0].
func (h *threshold) sift(into []*unit, u *unit, all []*unit) []*unit {
	for _, t := range all {
		if h.holds(h.left.read(u, t) - h.right.read(u, t)) {
			into = append(into, t)
		}
	}
	return into
}

func (s scope) comparison(e *rules.Expr) test {
	if h := s.threshold(e); h != nil {
		return func(u, t *unit) bool { return h.holds(h.left.read(u, t) - h.right.read(u, t)) }
	}
	f, r, x := s.f, relationOf(e.Op), s.value(e.Args[0])
	k, settled := fold.Constant(e.Args[1])
	if settled && !mayOverflow(e.Args[0]) {
		return func(u, t *unit) bool { return r.holds(x(u, t) - k) }
	}
	if !settled {
		left, right := x, s.value(e.Args[1])
		x, k = func(u, t *unit) float64 { return left(u, t) - right(u, t) }, 0
	}
	return func(u, t *unit) bool {
		gap := x(u, t) - k
		if !fold.Finite(gap) {
			f.failed(e.Pos, u, t, fold.ErrNotFinite)
		}
		return r.holds(gap)
	}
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
