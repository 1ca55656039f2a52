package opt

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// dropOverwritten removes each store whose place is written again before anything can read it.
func dropOverwritten(m *ir.Module) {
	for _, fn := range m.Funcs() {
		fn.Body, _ = overwriter{}.sweep(fn.Body, nil)
	}
}

// An overwriter holds the stores that are sure to come after each Block.
type overwriter map[*ir.Value][]*ir.Value

// sweep goes backward. It takes the stores that are sure to come after the code, with no
// read between, and returns the same for its start.
func (o overwriter) sweep(code, later []*ir.Value) (_, before []*ir.Value) {
	const remembered = 32 // keeps the work linear
	later = slices.Clone(later)
	for i, v := range slices.Backward(code) {
		switch {
		case v.Op == ir.Store && slices.ContainsFunc(later, samePlace(v)):
			code[i] = nil
		case v.Op == ir.Store:
			later = append(later[max(len(later)-remembered, 0):], v)
		case v.Op == ir.Load:
			later = slices.DeleteFunc(later, func(s *ir.Value) bool {
				return s.Field == v.Field || s.Field.Overlaps == v.Field
			})
		case v.Op == ir.If:
			var otherwise []*ir.Value
			v.Bodies[1], otherwise = o.sweep(v.Bodies[1], later)
			v.Bodies[0], later = o.sweep(v.Bodies[0], later)
			later = slices.DeleteFunc(later, func(s *ir.Value) bool {
				return !slices.ContainsFunc(otherwise, samePlace(s))
			})
		case v.Op == ir.Block:
			o[v] = later
			v.Bodies[0], later = o.sweep(v.Bodies[0], later)
		case v.Op == ir.Branch:
			later = slices.Clone(o[v.Target])
		case !v.Pure() && v.Op != ir.Set:
			for j, body := range v.Bodies {
				v.Bodies[j], _ = o.sweep(body, nil)
			}
			later = nil
		}
	}
	return slices.DeleteFunc(code, func(v *ir.Value) bool { return v == nil }), later
}

func samePlace(a *ir.Value) func(*ir.Value) bool {
	return func(b *ir.Value) bool { return a.Field == b.Field && a.Offset == b.Offset && a.Args[0] == b.Args[0] }
}
