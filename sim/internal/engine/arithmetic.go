package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A closure call costs more than the arithmetic in it, so one closure does a run
// of operators, and reads constants and stats itself. A sum or product may be
// taken in another order than written, but in the same one on every machine.

// A term is a constant, or a constant times a stat of self or the target.
type term struct {
	factor float64
	slot   int // -1 for a constant
	theirs bool
}

// split returns a commutative node's constant operand and its other one, if it has a constant.
func split(e *rules.Expr, op rules.Op) (k float64, rest *rules.Expr, ok bool) {
	if e.Op == op {
		for i, arg := range e.Args {
			if arg.Op == rules.Number {
				return arg.Number, e.Args[1-i], true
			}
		}
	}
	return 0, e, false
}

func (s scope) term(e *rules.Expr) (term, bool) {
	if e.Op == rules.Number {
		return term{factor: e.Number, slot: -1}, true
	}
	factor, e, scaled := split(e, rules.Multiply)
	if !scaled {
		factor = 1
	}
	slot, ok := s.slot(e, e.Who)
	return term{factor, slot, e.Who == rules.Target}, ok && e.Who != rules.Attacker
}

func (x *term) read(u, t *unit) float64 {
	if x.slot < 0 {
		return x.factor
	}
	if x.theirs {
		u = t
	}
	return float64(x.factor * u.values[x.slot])
}

// A shape is what is often done to a value last: scale it, shift it and hold it within bounds.
type shape struct{ factor, offset, low, high float64 }

var shapeless = shape{1, 0, math.Inf(-1), math.Inf(1)}

func (p *shape) of(x float64) float64 {
	x = float64(x*p.factor) + p.offset
	if x < p.low {
		x = p.low
	}
	if x > p.high {
		x = p.high
	}
	return x
}

func peelShape(e *rules.Expr) (shape, *rules.Expr) {
	p := shapeless
	if inner, low, high, ok := fold.Bounds(e); ok {
		p.low, p.high, e = low, high, inner
	}
	p.offset, e, _ = split(e, rules.Add)
	if factor, inner, ok := split(e, rules.Multiply); ok {
		p.factor, e = factor, inner
	}
	return p, e
}

// A sum is a constant and up to two stats of each unit, each times a factor.
type sum struct {
	constant float64
	stats    [2]weighted // self's, and the target's
}

type weighted struct {
	count   int
	slots   [2]int
	factors [2]float64 // 0 where there is no stat
}

func (w *weighted) of(u *unit) float64 {
	return float64(w.factors[0]*u.values[w.slots[0]]) + float64(w.factors[1]*u.values[w.slots[1]])
}

// take adds e times sign to the sum, if e is a term and there is room.
func (s scope) take(into *sum, e *rules.Expr, sign float64) bool {
	x, ok := s.term(e)
	w := &into.stats[bit(x.theirs)]
	switch {
	case !ok || x.slot >= 0 && w.count == len(w.slots):
		return false
	case x.slot < 0:
		into.constant += sign * x.factor
	default:
		w.slots[w.count], w.factors[w.count] = x.slot, sign*x.factor
		w.count++
	}
	return true
}

// peelSum takes terms off the end of e, and returns what is left, or nil.
func (s scope) peelSum(e *rules.Expr) (terms sum, rest *rules.Expr) {
	for (e.Op == rules.Add || e.Op == rules.Subtract) && s.take(&terms, e.Args[1], signOf(e.Op)) {
		e = e.Args[0]
	}
	if s.take(&terms, e, 1) {
		return terms, nil
	}
	return terms, e
}

// signOf gives 1 or -1. Multiplying by that is exact, fused or not.
func signOf(op rules.Op) float64 { return 1 - 2*fold.Truth(op == rules.Subtract) }

// arithmetic returns a quick closure for a node, or nil if function must serve.
func (s scope) arithmetic(e *rules.Expr) value {
	p, inner := peelShape(e)
	terms, rest := s.peelSum(inner)
	k, own, theirs := terms.constant, terms.stats[0], terms.stats[1]
	switch {
	case rest == e:
		return s.operator(e)
	case rest == nil && own.count+theirs.count == 0: // constants whose sum overflowed
		return constant(p.of(k))
	case rest == nil && theirs.count == 0:
		return func(u, _ *unit) float64 { return p.of(own.of(u) + k) }
	case rest == nil:
		return func(u, t *unit) float64 { return p.of(own.of(u) + theirs.of(t) + k) }
	}
	x := s.value(rest)
	switch {
	case own.count+theirs.count == 0:
		return func(u, t *unit) float64 { return p.of(x(u, t) + k) }
	case theirs.count == 0:
		return func(u, t *unit) float64 { return p.of(x(u, t) + own.of(u) + k) }
	default:
		return func(u, t *unit) float64 { return p.of(x(u, t) + own.of(u) + theirs.of(t) + k) }
	}
}

func (s scope) operator(e *rules.Expr) value {
	switch e.Op {
	case rules.Add, rules.Subtract:
		sign := signOf(e.Op)
		y := s.value(e.Args[1])
		if left, ok := s.term(e.Args[0]); ok {
			return func(u, t *unit) float64 { return sign*y(u, t) + left.read(u, t) }
		}
		x := s.value(e.Args[0])
		return func(u, t *unit) float64 { return x(u, t) + sign*y(u, t) }
	case rules.Multiply:
		return s.multiply(e)
	case rules.Divide, rules.Mod:
		return s.divide(e)
	case rules.Min, rules.Max:
		if len(e.Args) != 2 {
			return nil
		}
		x, y := s.value(e.Args[0]), s.value(e.Args[1])
		if e.Op == rules.Min {
			return func(u, t *unit) float64 { return min(x(u, t), y(u, t)) }
		}
		return func(u, t *unit) float64 { return max(x(u, t), y(u, t)) }
	case rules.Floor:
		x := s.value(e.Args[0])
		return func(u, t *unit) float64 { return fold.Floor(x(u, t)) }
	default:
		return nil
	}
}

// multiply does a run of factors: up to two terms, and up to two closures.
func (s scope) multiply(e *rules.Expr) value {
	factors := []*rules.Expr{e.Args[0], e.Args[1]}
	for len(factors) < 4 && factors[0].Op == rules.Multiply {
		factors = append(slices.Clone(factors[0].Args), factors[1:]...)
	}
	var terms []term
	var closures []value
	for _, factor := range factors {
		if x, ok := s.term(factor); ok && len(terms) < 2 {
			terms = append(terms, x)
		} else if next := s.value(factor); len(closures) < 2 {
			closures = append(closures, next)
		} else {
			last := closures[1]
			closures[1] = func(u, t *unit) float64 { return last(u, t) * next(u, t) }
		}
	}
	terms = append(terms, term{factor: 1, slot: -1}, term{factor: 1, slot: -1})
	a, b := terms[0], terms[1]
	switch len(closures) {
	case 0:
		return func(u, t *unit) float64 { return a.read(u, t) * b.read(u, t) }
	case 1:
		x := closures[0]
		return func(u, t *unit) float64 { return x(u, t) * a.read(u, t) * b.read(u, t) }
	}
	x, y := closures[0], closures[1]
	if len(terms) == 2 {
		return func(u, t *unit) float64 { return x(u, t) * y(u, t) }
	}
	return func(u, t *unit) float64 { return x(u, t) * y(u, t) * a.read(u, t) * b.read(u, t) }
}

func (s scope) divide(e *rules.Expr) value {
	k, settled := fold.Constant(e.Args[1])
	top, topIsTerm := s.term(e.Args[0])
	switch byConstant := settled && k != 0; {
	case e.Op == rules.Mod && byConstant && topIsTerm:
		return func(u, t *unit) float64 { return fold.Mod(top.read(u, t), k) }
	case e.Op == rules.Mod:
		return nil
	case byConstant && topIsTerm:
		return func(u, t *unit) float64 { return top.read(u, t) / k }
	case byConstant:
		x := s.value(e.Args[0])
		return func(u, t *unit) float64 { return x(u, t) / k }
	}
	f, x, y := s.f, s.value(e.Args[0]), s.value(e.Args[1])
	return func(u, t *unit) float64 {
		top, bottom := x(u, t), y(u, t)
		if bottom == 0 {
			return f.failed(e.Pos, u, t, fold.ErrDivision)
		}
		return top / bottom
	}
}
