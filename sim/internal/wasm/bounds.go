package wasm

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// wazero checks the bounds of every access, unless it has checked a greater offset from the
// same 32-bit value. So each address is first read at the greatest offset that its function
// uses: the read is dropped, the check stays, and no other is needed. wazero forgets what it
// knew at the head of a loop, after one, and in the cases of a switch.

// A checked address is held, as 32 bits, in a local.
type checked struct {
	base  *ir.Value
	local int
}

// check returns the local that holds an address, whose bounds have then been checked.
func (e *emitter) check(base *ir.Value) int {
	for _, c := range e.checked[e.forgotten:] {
		if c.base == base {
			return c.local
		}
	}
	local := e.newLocal(ir.Bool)
	e.address(base)
	e.with(opLocalTee, local)
	e.op(opLoadByte, 0)
	e.index(e.at(base).reach)
	e.op(opDrop)
	e.checked = append(e.checked, checked{base, local})
	return local
}

func (e *emitter) address(v *ir.Value) {
	v = plain(v)
	if v.IsConst() {
		e.constant(ir.Bool, uint64(int32(v.Bits)))
		return
	}
	e.value(v)
	e.op(opWrap)
}

// renew follows a merge. There wazero knows a local's value on its first read only, unless that is written back.
func (e *emitter) renew() {
	for _, c := range e.checked[e.forgotten:] {
		e.with(opLocalGet, c.local)
		e.with(opLocalSet, c.local)
	}
}

func (e *emitter) forget() { e.forgotten = len(e.checked) }

// nested emits code that may not run, or not to its end.
func (e *emitter) nested(list []*ir.Value, afresh bool, next *ir.Value) {
	known, forgotten := len(e.checked), e.forgotten
	if afresh {
		e.forget()
	}
	e.statements(list, next)
	e.checked = e.checked[:known]
	if e.forgotten > forgotten {
		e.forget()
	}
}

// checkAhead checks the addresses that both the first of a list and its rest use, so that
// neither checks them again.
func (e *emitter) checkAhead(list []*ir.Value) {
	const lookAhead = 40 // keeps the work linear
	inside, through := bases(list[:1], nil)
	if !through {
		return
	}
	after, _ := bases(list[1:min(len(list), lookAhead)], nil)
	for _, base := range inside {
		if (base == origin || e.at(base).local > 0) && slices.Contains(after, base) {
			e.check(base)
		}
	}
}

// bases appends the addresses that code uses before any loop or switch, and reports whether it has none.
// It passes over code that ends in a trap.
func bases(list []*ir.Value, found []*ir.Value) (_ []*ir.Value, through bool) {
	if len(list) > 0 && list[len(list)-1].Op == ir.Trap {
		return found, true
	}
	for _, v := range list {
		if v.Op == ir.Loop || v.Op == ir.Switch {
			return found, false
		}
		if (v.Op == ir.Load || v.Op == ir.Store) && !slices.Contains(found, baseOf(v)) {
			found = append(found, baseOf(v))
		}
		for _, body := range v.Bodies {
			found, through = bases(body, found)
			if !through {
				return found, false
			}
		}
	}
	return found, true
}
