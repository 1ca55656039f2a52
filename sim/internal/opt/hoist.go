package opt

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// hoist moves look-ups in read-only data out of the loops that do not change them, which spares their bounds
// checks. It takes only those whose address is a sum, of what the loop is given and what it reads at
// constant addresses, since no test within it can be what makes those safe.
func hoist(m *ir.Module) {
	for _, fn := range m.Funcs() {
		fn.Body = hoistFrom(fn.Body)
	}
}

func hoistFrom(code []*ir.Value) []*ir.Value {
	for i := 0; i < len(code); i++ { // the list grows
		v := code[i]
		if v.Op == ir.Loop {
			moved := invariants(v)
			code, i = slices.Insert(code, i, moved...), i+len(moved)
		}
		for j, body := range v.Bodies {
			v.Bodies[j] = hoistFrom(body)
		}
	}
	return code
}

// invariants takes a loop's look-ups out of it, with all that they need.
func invariants(loop *ir.Value) (moved []*ir.Value) {
	const maxMoved = 24 // more would only be spilled
	writes, inside := newWrites(), map[*ir.Value]bool{}
	ir.Walk(loop.Bodies[0], func(v *ir.Value) {
		if !v.Pure() {
			writes.wrote(v)
		}
		inside[v] = true
	})
	fixed := map[*ir.Value]bool{}
	varies := func(v *ir.Value) bool { return inside[v] && !fixed[v] }
	var move func(v *ir.Value)
	move = func(v *ir.Value) {
		if inside[v] {
			inside[v] = false
			for _, arg := range v.Args {
				move(arg)
			}
			moved = append(moved, v)
		}
	}
	ir.Walk(loop.Bodies[0], func(v *ir.Value) {
		switch {
		case slices.ContainsFunc(v.Args, varies):
		case v.Op == ir.Load && v.Args[0].IsConst():
			fixed[v] = writes.lastWrite(v) == 0
		case v.Op == ir.Load && v.Field.ReadOnly && len(moved) < maxMoved:
			move(v)
		default:
			fixed[v] = v.Op == ir.Add
		}
	})
	if len(moved) > 0 {
		remove(loop, inside)
	}
	return moved
}

func remove(from *ir.Value, stays map[*ir.Value]bool) {
	for i, body := range from.Bodies {
		from.Bodies[i] = slices.DeleteFunc(body, func(v *ir.Value) bool { return !stays[v] })
		for _, v := range from.Bodies[i] {
			remove(v, stays)
		}
	}
}
