package opt

import (
	"maps"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// maxPromoted bounds the globals: wazero reloads each of them, on paper, after every call.
const maxPromoted = 96

// A slot is a field at one constant address.
type slot struct {
	field  *ir.Field
	offset int
}

// promote moves fields that are only reached at constant addresses to global variables.
// The entry loads them first and stores them last, so that the memory is whole between calls.
func promote(m *ir.Module) {
	funcs := m.Funcs()
	pinned := pinnedFields(funcs)
	var slots []slot
	vars, written := map[slot]*ir.Var{}, map[slot]bool{}
	for _, fn := range funcs {
		ir.Walk(fn.Body, func(v *ir.Value) {
			s := slot{v.Field, v.Offset}
			if v.Field == nil || pinned[v.Field] || vars[s] == nil && len(slots) == maxPromoted {
				return
			}
			if vars[s] == nil {
				vars[s], slots = &ir.Var{Type: s.field.Type, Range: s.field.Range(), Global: true}, append(slots, s)
			}
			v.Var, v.Field, v.Args = vars[s], nil, v.Args[1:]
			if v.Op == ir.Load {
				v.Op = ir.Get
			} else {
				v.Op, written[s] = ir.Set, true
			}
		})
	}
	var b ir.Builder
	m.Entry.Body = b.Capture(func() {
		for _, s := range slots {
			b.Set(vars[s], b.Load(s.field, ir.I(0), s.offset, s.field.Range()))
		}
		b.Append(ir.Code{List: m.Entry.Body})
		for _, s := range slots {
			if written[s] {
				b.Store(s.field, ir.I(0), s.offset, b.Get(vars[s]))
			}
		}
	}).List
}

// pinnedFields are those that must stay in memory: they are reached at a computed address or as another
// field, or the host may look at them before the entry has ended.
func pinnedFields(funcs []*ir.Func) map[*ir.Field]bool {
	pinned, shared, hosted := map[*ir.Field]bool{}, map[*ir.Field]bool{}, false
	for _, fn := range funcs {
		ir.Walk(fn.Body, func(v *ir.Value) {
			hosted = hosted || v.Op == ir.Host || v.Op == ir.Trap
			for _, f := range v.Fields {
				pinned[f] = true
			}
			switch f := v.Field; {
			case f == nil:
			case f.Overlaps != nil:
				pinned[f], pinned[f.Overlaps] = true, true
			case !v.Args[0].IsConst():
				pinned[f] = true
			case f.Shared && !f.ReadOnly:
				shared[f] = true
			}
		})
	}
	if hosted {
		maps.Copy(pinned, shared)
	}
	return pinned
}
