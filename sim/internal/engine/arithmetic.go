package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A closure call costs more than the arithmetic in it, so the commonest
// operators read a constant or a stat themselves.

// A term is a constant, or a constant times a stat of self or the target.
type term struct {
	factor float64
	slot   int // -1 for a constant
	theirs bool
}

func (s scope) term(e *rules.Expr) (term, bool) {
	factor := 1.0
	if e.Op == rules.Multiply && e.Args[0].Op == rules.Number {
		factor, e = e.Args[0].Number, e.Args[1]
	} else if e.Op == rules.Multiply && e.Args[1].Op == rules.Number {
		factor, e = e.Args[1].Number, e.Args[0]
	} else if e.Op == rules.Number {
		return term{factor: e.Number, slot: -1}, true
	}
	slot, ok := s.slot(e, e.Who)
	return term{factor, slot, e.Who == rules.Target}, ok && e.Who != rules.Attacker
}

func (x term) read(u, t *unit) float64 {
	if x.slot < 0 {
		return x.factor
	}
	if x.theirs {
		u = t
	}
	return float64(x.factor * u.values[x.slot])
}

// arithmetic returns a quick closure for a node, or nil if function must serve.
func (s scope) arithmetic(e *rules.Expr) value {
	switch e.Op {
	case rules.Add:
		return s.add(e.Args[0], e.Args[1], 1)
	case rules.Subtract:
		return s.add(e.Args[0], e.Args[1], -1)
	case rules.Multiply:
		return s.multiply(e.Args[0], e.Args[1])
	case rules.Divide, rules.Mod:
		return s.divide(e)
	case rules.Min, rules.Max, rules.Clamp:
		return s.bound(e)
	case rules.Floor:
		x := s.value(e.Args[0])
		return func(u, t *unit) float64 { return fold.Floor(x(u, t)) }
	default:
		return nil
	}
}

// add takes a sign of 1 or -1. Multiplying by it is exact, fused or not.
func (s scope) add(left, right *rules.Expr, sign float64) value {
	if k, settled := fold.Constant(left); settled {
		y := s.value(right)
		return func(u, t *unit) float64 { return k + sign*y(u, t) }
	}
	own, isOwn := s.slot(right, rules.Self)
	theirs, isTheirs := s.slot(right, rules.Target)
	first, firstIsOwn := s.slot(left, rules.Self)
	switch {
	case firstIsOwn && isOwn:
		return func(u, _ *unit) float64 { return u.values[first] + sign*u.values[own] }
	case firstIsOwn && isTheirs:
		return func(u, t *unit) float64 { return u.values[first] + sign*t.values[theirs] }
	}
	x := s.value(left)
	switch k, settled := fold.Constant(right); {
	case settled:
		k *= sign
		return func(u, t *unit) float64 { return x(u, t) + k }
	case isOwn:
		return func(u, t *unit) float64 { return x(u, t) + sign*u.values[own] }
	case isTheirs:
		return func(u, t *unit) float64 { return x(u, t) + sign*t.values[theirs] }
	default:
		y := s.value(right)
		return func(u, t *unit) float64 { return x(u, t) + sign*y(u, t) }
	}
}

// isLeaf reports whether a node is a constant or a stat, which can be read before or after anything else.
func isLeaf(e *rules.Expr) bool {
	return e.Op == rules.Number || e.Op == rules.StatValue || e.Op == rules.SpawnValue
}

func (s scope) multiply(left, right *rules.Expr) value {
	if left.Op == rules.Number || isLeaf(left) && !isLeaf(right) {
		left, right = right, left
	}
	k, settled := fold.Constant(right)
	if slot, ok := s.slot(left, rules.Self); ok && settled {
		return func(u, _ *unit) float64 { return u.values[slot] * k }
	}
	if slot, ok := s.slot(left, rules.Target); ok && settled {
		return func(_, t *unit) float64 { return t.values[slot] * k }
	}
	x := s.value(left)
	if settled {
		return func(u, t *unit) float64 { return x(u, t) * k }
	}
	if slot, ok := s.slot(right, rules.Self); ok {
		return func(u, t *unit) float64 { return x(u, t) * u.values[slot] }
	}
	y := s.value(right)
	return func(u, t *unit) float64 { return x(u, t) * y(u, t) }
}

func (s scope) divide(e *rules.Expr) value {
	k, settled := fold.Constant(e.Args[1])
	if e.Op == rules.Mod && (!settled || k == 0) {
		return nil
	}
	f, x := s.f, s.value(e.Args[0])
	switch {
	case e.Op == rules.Mod:
		return func(u, t *unit) float64 { return fold.Mod(x(u, t), k) }
	case settled && k != 0:
		return func(u, t *unit) float64 { return x(u, t) / k }
	}
	y := s.value(e.Args[1])
	return func(u, t *unit) float64 {
		top, bottom := x(u, t), y(u, t)
		if bottom == 0 {
			return f.failed(e.Pos, u, t, fold.ErrDivision)
		}
		return top / bottom
	}
}

// bound serves min, max and clamp of one value between constants.
func (s scope) bound(e *rules.Expr) value {
	inner, low, high, ok := fold.Bounds(e)
	if !ok {
		return nil
	}
	x := s.value(inner)
	return func(u, t *unit) float64 {
		x := x(u, t)
		if x < low {
			x = low
		}
		if x > high {
			x = high
		}
		return x
	}
}
