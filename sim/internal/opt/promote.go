package opt

import "github.com/oddsmith/oddsmith/sim/internal/ir"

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
	pinned := map[*ir.Field]bool{}
	for _, fn := range funcs {
		ir.Walk(fn.Body, func(v *ir.Value) {
			for _, f := range v.Fields {
				pinned[f] = true
			}
			if f := v.Field; f != nil && (f.Shared && !f.ReadOnly || !v.Args[0].IsConst()) {
				pinned[f] = true
			}
		})
	}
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
