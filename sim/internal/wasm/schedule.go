package wasm

import "github.com/oddsmith/oddsmith/sim/internal/ir"

// A place says where a value is emitted.
type place struct {
	uses   int
	user   *ir.Value // the last one
	list   int       // a number for the list that holds it
	effect int       // how many effects come before it there, or before the statement that it is emitted in
	inline bool      // it is emitted where it is used, and needs no local
	local  int
	reach  int // as an address, the greatest offset that is used with it

	forward *ir.Value // as a label, the one that is reached from it with nothing done
}

// isTest reports whether a value is emitted anew at each use. wazero joins a test to the branch or
// select that follows it, and otherwise keeps its result in a register.
func isTest(v *ir.Value) bool {
	return v.Op == ir.Eq || v.Op == ir.Lt || v.Op == ir.Below || v.Op == ir.Not
}

// plain looks through what needs no code.
func plain(v *ir.Value) *ir.Value {
	for v.Op == ir.Narrow {
		v = v.Args[0]
	}
	return v
}

func (e *emitter) at(v *ir.Value) *place {
	p := e.places[v]
	if p == nil {
		p = new(place)
		e.places[v] = p
	}
	return p
}

// use notes that user reads v. times is 2 where it reads it more than once.
func (e *emitter) use(v, user *ir.Value, times int) {
	v = plain(v)
	switch {
	case v.IsConst():
	case isTest(v):
		for _, arg := range v.Args {
			e.use(arg, user, times)
		}
	default:
		p := e.at(v)
		p.uses, p.user = p.uses+times, user
	}
}

// schedule decides which values go straight onto the stack: those with one use, in their own
// list. What reads memory or a variable may not pass an effect on its way.
func (e *emitter) schedule(list []*ir.Value) {
	e.lists++
	id, effects := e.lists, 0
	for _, v := range list {
		p := e.at(v)
		p.list, p.effect = id, effects
		if !v.Pure() {
			effects++
		}
	}
	for i := len(list) - 1; i >= 0; i-- { // so that a value's users come before it
		v := list[i]
		for _, body := range v.Bodies {
			e.schedule(body)
		}
		p := e.at(v)
		if v.Pure() && p.uses == 0 {
			continue
		}
		if user := e.places[p.user]; v.Pure() && p.uses == 1 && user != nil && user.list == id {
			p.inline = user.effect == p.effect || v.Op > ir.Load
			if p.inline {
				p.effect = user.effect
			}
		}
		e.useArgs(v)
	}
}

func (e *emitter) useArgs(v *ir.Value) {
	for i, arg := range v.Args {
		times := 1
		if i == 0 && (v.Op == ir.Load || v.Op == ir.Store) {
			p := e.at(baseOf(v))
			p.reach, times = max(p.reach, v.Offset+v.Field.Width-1), 2
		} else if (v.Op == ir.Min || v.Op == ir.Max) && v.Type == ir.Int {
			times = 2
		}
		e.use(arg, v, times)
	}
}

// origin stands for the base of every constant address.
var origin = ir.I(0)

func baseOf(access *ir.Value) *ir.Value {
	if base := plain(access.Args[0]); !base.IsConst() {
		return base
	}
	return origin
}
