package opt

import "github.com/oddsmith/oddsmith/sim/internal/ir"

// available holds the values that dominate the place being built: value numbering, scoped by
// the code's structure (Briggs, Cooper and Simpson, "Value Numbering", 1997). What reads
// memory is good until the next write of its field.
type available struct {
	known     map[key]entry
	log       []change
	constants map[uint64]*ir.Value // one for all with the same bits

	writes
}

// A key is equal for equal computations.
type key struct {
	op       ir.Op
	result   ir.Type
	offset   int32
	args     [3]*ir.Value
	field    *ir.Field
	variable *ir.Var
}

type entry struct {
	value *ir.Value
	since int
}

type change struct {
	key    key
	before entry
}

func newAvailable() available {
	return available{known: map[key]entry{}, constants: map[uint64]*ir.Value{}, writes: newWrites()}
}

func (a *available) keyOf(v *ir.Value) key {
	k := key{op: v.Op, offset: int32(v.Offset), field: v.Field, variable: v.Var}
	if v.Op > ir.Load {
		k.result = v.Type
	}
	for i, arg := range v.Args {
		for arg.Op == ir.Narrow {
			arg = arg.Args[0]
		}
		if arg.IsConst() {
			if a.constants[arg.Bits] == nil {
				a.constants[arg.Bits] = arg
			}
			arg = a.constants[arg.Bits]
		}
		k.args[i] = arg
	}
	return k
}

// intern returns an earlier value that equals v, or else v.
func (r *rewriter) intern(v *ir.Value) *ir.Value {
	if v.Op == ir.Narrow {
		return v
	}
	k := r.keyOf(v)
	if e, found := r.known[k]; found && e.since >= r.lastWrite(v) {
		return e.value
	}
	r.remember(k, v)
	return v
}

func (r *rewriter) remember(k key, v *ir.Value) {
	if r.passes.Share {
		r.log = append(r.log, change{k, r.known[k]})
		r.known[k] = entry{v, r.clock}
	}
}

// learn notes that a condition holds, or does not.
func (r *rewriter) learn(condition *ir.Value, holds bool) {
	switch {
	case condition.Op == ir.Not:
		r.learn(condition.Args[0], !holds)
	case condition.Op == ir.And && holds, condition.Op == ir.Or && !holds:
		r.learn(condition.Args[0], holds)
		r.learn(condition.Args[1], holds)
	}
	r.remember(key{args: [3]*ir.Value{condition}}, ir.B(holds))
}

// settled returns a condition's value, if the branches that led here have shown it.
func (r *rewriter) settled(v *ir.Value) *ir.Value {
	if v.Type == ir.Bool {
		if e, found := r.known[key{args: [3]*ir.Value{v}}]; found {
			return e.value
		}
	}
	return v
}

func (a *available) mark() int { return len(a.log) }

func (a *available) undo(mark int) {
	for len(a.log) > mark {
		last := a.log[len(a.log)-1]
		a.log = a.log[:len(a.log)-1]
		if last.before.value == nil {
			delete(a.known, last.key)
		} else {
			a.known[last.key] = last.before
		}
	}
}
