package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A closure call costs more than the arithmetic in it, so one closure does a run
// of operators, and reads constants and stats itself. None changes the order of
// the arithmetic, so each gives what fold.Apply would, to the last bit.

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

// peelTerms splits a sum into its first operand, or nil, and the terms added to that.
func (s scope) peelTerms(e *rules.Expr) (first *rules.Expr, terms []term) {
	if only, ok := s.term(e); ok {
		return nil, []term{only}
	}
	if e.Op != rules.Add && e.Op != rules.Subtract {
		return e, nil
	}
	last, ok := s.term(e.Args[1])
	if !ok {
		return e, nil
	}
	if e.Op == rules.Subtract {
		last.factor = -last.factor
	}
	first, terms = s.peelTerms(e.Args[0])
	return first, append(terms, last)
}

// arithmetic returns a quick closure for a node, or nil if function must serve.
func (s scope) arithmetic(e *rules.Expr) value {
	p, inner := peelShape(e)
	first, terms := s.peelTerms(inner)
	if first == e {
		return s.operator(e)
	}
	var x value
	if first != nil {
		x = s.value(first)
	}
	return func(u, t *unit) (sum float64) {
		if x != nil {
			sum = x(u, t)
		}
		for i := range terms {
			sum += terms[i].read(u, t)
		}
		return p.of(sum)
	}
}

func (s scope) operator(e *rules.Expr) value {
	switch e.Op {
	case rules.Add, rules.Subtract:
		sign := 1 - 2*fold.Truth(e.Op == rules.Subtract) // multiplying by it is exact, fused or not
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

func (s scope) multiply(e *rules.Expr) value {
	for i, arg := range e.Args {
		if factor, ok := s.term(arg); ok {
			x := s.value(e.Args[1-i])
			return func(u, t *unit) float64 { return x(u, t) * factor.read(u, t) }
		}
	}
	x, y := s.value(e.Args[0]), s.value(e.Args[1])
	return func(u, t *unit) float64 { return x(u, t) * y(u, t) }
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
