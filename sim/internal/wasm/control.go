package wasm

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// statements emits a list, and then a branch to next, unless that is nil. wazero does not shorten a jump to a
// jump, so each arm of a last If or Block goes straight to where its list does.
func (e *emitter) statements(list []*ir.Value, next *ir.Value) {
	if n := len(list); n > 0 && list[n-1].Op == ir.Branch {
		list, next = list[:n-1], list[n-1].Target
	}
	for i, v := range list {
		if len(v.Bodies) > 0 {
			e.checkAhead(list[i:])
		}
		switch p := e.at(v); {
		case v.Op == ir.If:
			if e.fork(v, list[i+1:], next) {
				return
			}
		case v.Op == ir.Block:
			if e.joined(opBlock, v, list[i+1:], next, func() { e.nested(v.Bodies[0], false, v) }) {
				return
			}
		case v.Type == ir.Void:
			e.statement(v)
		case v.Pure() && (p.inline || p.uses == 0):
		case p.uses == 0:
			e.compute(v)
			e.op(opDrop)
		default:
			e.compute(v)
			p.local = e.newLocal(v.Type) + 1
			e.with(opLocalSet, p.local-1)
		}
	}
	if next != nil {
		e.branch(next)
	}
}

// joined emits a block whose paths meet at its end or, if nothing is to be done there, at next.
// It reports the latter, after which its list needs no branch.
func (e *emitter) joined(op byte, v *ir.Value, rest []*ir.Value, next *ir.Value, paths func()) (last bool) {
	e.open(op, v)
	// A loop is repeated from one place, since wazero moves registers on each way back.
	if last = len(rest) == 0 && next != nil && next.Op != ir.Loop; last {
		e.at(v).forward = next
	}
	paths()
	e.end()
	if last {
		e.op(opUnreachable)
	} else {
		e.renew()
	}
	return last
}

func (e *emitter) statement(v *ir.Value) {
	switch v.Op { //nolint:exhaustive // the rest have results, or are gone before this
	case ir.Set:
		e.value(v.Args[0])
		e.variable(v.Var, opLocalSet, opGlobalSet)
	case ir.Store:
		e.with(opLocalGet, e.check(baseOf(v)))
		e.value(v.Args[1])
		e.access(v, intStores[v.Field.Width], floatStore)
	case ir.Copy:
		for _, arg := range v.Args {
			e.address(arg)
		}
		e.op(memoryCopy...)
	case ir.Call:
		e.compute(v)
	case ir.Trap:
		e.op(opUnreachable)
	case ir.Branch:
		e.branch(v.Target)
	case ir.Loop:
		e.open(opLoop, v)
		e.nested(v.Bodies[0], true, nil)
		e.end()
		e.forget()
	case ir.Switch:
		e.table(v)
	default:
		panic("wasm: an operation that cannot be emitted")
	}
}

// fork always writes an else, without which wazero forgets the bounds that it has checked. If one arm is
// cold, the rest of the list joins the other as the first arm, which is the one that takes no jump.
func (e *emitter) fork(v *ir.Value, rest []*ir.Value, next *ir.Value) (last bool) {
	arms, negated := [2][]*ir.Value(v.Bodies), false
	if len(arms[0]) == 0 {
		arms, negated = [2][]*ir.Value{arms[1], nil}, true
	}
	if e.isCold(arms[0], len(arms[1]) == 0) {
		arms, negated = [2][]*ir.Value{arms[1], arms[0]}, !negated
	}
	e.condition(v.Args[0], negated)
	if !e.isCold(arms[1], len(arms[0]) == 0) {
		return e.joined(opIf, v, rest, next, func() { e.arms(arms, v) })
	}
	e.open(opIf, v)
	e.arms([2][]*ir.Value{slices.Concat(arms[0], rest), arms[1]}, next)
	e.end()
	if next != nil {
		e.op(opUnreachable)
	} else {
		e.renew()
	}
	return true
}

func (e *emitter) arms(arms [2][]*ir.Value, next *ir.Value) {
	e.nested(arms[0], false, next)
	e.op(opElse)
	e.nested(arms[1], false, next)
}

// isCold reports whether an arm traps or leaves a loop or, being alone, only branches away.
func (e *emitter) isCold(arm []*ir.Value, alone bool) bool {
	if len(arm) == 0 {
		return false
	}
	last := arm[len(arm)-1]
	if last.Op != ir.Branch {
		return last.Op == ir.Trap
	}
	return alone && len(arm) == 1 || slices.ContainsFunc(e.labels[slices.Index(e.labels, last.Target)+1:],
		func(label *ir.Value) bool { return label != nil && label.Op == ir.Loop })
}

func (e *emitter) open(op byte, label *ir.Value) {
	e.op(op, noResult)
	e.labels = append(e.labels, label)
}

func (e *emitter) end() {
	e.op(opEnd)
	e.labels = e.labels[:len(e.labels)-1]
}

func (e *emitter) branch(to *ir.Value) {
	for e.at(to).forward != nil {
		to = e.at(to).forward
	}
	depth := 0
	for e.labels[len(e.labels)-1-depth] != to {
		depth++
	}
	e.with(opBr, depth)
}

// table opens a block for each case, so that a br_table out of it lands on that case.
func (e *emitter) table(v *ir.Value) {
	e.open(opBlock, v)
	for range v.Bodies {
		e.open(opBlock, nil)
	}
	e.address(v.Args[0])
	e.with(opBrTable, len(v.Bodies)-1)
	for i := range v.Bodies {
		e.index(i)
	}
	for _, body := range v.Bodies {
		e.end()
		e.nested(body, true, v)
	}
	e.end()
	e.forget()
}
