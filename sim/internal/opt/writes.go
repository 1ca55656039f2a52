package opt

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// writes holds when each field and variable was last written, on any path to the place being built.
type writes struct {
	clock int
	last  map[written]int
	noted []write
}

type written struct {
	field    *ir.Field
	variable *ir.Var
}

// What the host may write, and what a call may.
var sharedFields, allFields = written{field: new(ir.Field)}, written{field: new(ir.Field)}

type write struct {
	written
	before int
}

func newWrites() writes { return writes{last: map[written]int{}} }

func (w *writes) note(what written) {
	w.clock++
	w.noted, w.last[what] = append(w.noted, write{what, w.last[what]}), w.clock
}

func (w *writes) assigned(v *ir.Var) { w.note(written{variable: v}) }

// wrote notes the effect of an instruction.
func (w *writes) wrote(v *ir.Value) {
	switch {
	case v.Op == ir.Store:
		w.note(written{field: v.Field})
		if v.Field.Overlaps != nil {
			w.note(written{field: v.Field.Overlaps})
		}
	case v.Op == ir.Call || v.Op == ir.Pause:
		w.note(allFields)
	case v.Writes:
		w.note(sharedFields)
	}
	for _, f := range v.Fields {
		w.note(written{field: f})
	}
}

func (w *writes) lastWrite(v *ir.Value) int {
	switch {
	case v.Op == ir.Get:
		return w.last[written{variable: v.Var}]
	case v.Op != ir.Load || v.Field.ReadOnly:
		return 0
	case v.Field.Shared:
		return max(w.last[written{field: v.Field}], w.last[allFields], w.last[sharedFields])
	default:
		return max(w.last[written{field: v.Field}], w.last[allFields])
	}
}

// apart builds a path that the code next built does not follow, and returns what it wrote.
func (w *writes) apart(build func()) (all []written) {
	mark, began := len(w.noted), w.clock
	build()
	for _, each := range slices.Backward(w.noted[mark:]) {
		if each.before <= began {
			w.last[each.written], all = each.before, append(all, each.written)
		}
	}
	w.noted = w.noted[:mark]
	return all
}

// join notes the writes of a path that has come to the place being built.
func (w *writes) join(all []written) {
	for _, what := range all {
		w.note(what)
	}
}
