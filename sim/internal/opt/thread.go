package opt

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// An exit is a test that branches away, with all that it needs to be computed. While it is known not to
// hold, it moves to the end of each path through the statement before it. There it folds away, but for the
// paths that change what it reads. This is jump threading, on structured code.
type exit struct {
	scope
	code []*ir.Value
}

// leadingExits returns the exits with which some code begins.
func leadingExits(code []*ir.Value) []*ir.Value {
	const longest = 10
	end := 0
	for i, v := range code[:min(len(code), longest)] {
		isOutside := func(x *ir.Value) bool { return !x.IsConst() && !slices.Contains(code[:i], x) }
		if slices.ContainsFunc(v.Args, isOutside) {
			break
		}
		if v.Op == ir.If && len(v.Bodies[0]) == 1 && len(v.Bodies[1]) == 0 && v.Bodies[0][0].Op == ir.Branch {
			end = i + 1
		} else if !v.Pure() {
			break
		}
	}
	return code[:end]
}

// threads reports whether an exit is worth moving into the statement that is next built.
func (r *rewriter) threads(e exit, into *ir.Value) bool {
	if len(e.code) == 0 || !r.passes.Thread || into.Op != ir.If && into.Op != ir.Block && !r.inlined[into.Func] {
		return false
	}
	r.values(e)
	return !slices.ContainsFunc(e.code, func(v *ir.Value) bool {
		return v.Op == ir.If && !r.settled(e.value(v.Args[0])).Is(0)
	})
}

// values builds an exit without its tests.
func (r *rewriter) values(e exit) {
	for _, v := range e.code {
		if v.Pure() {
			r.statement(e.scope, v, exit{})
		}
	}
}

// list builds some code, and then an exit.
func (r *rewriter) list(s scope, code []*ir.Value, after exit) {
	if n := len(code); n > 0 && code[n-1].Op == ir.Branch {
		label := s.values[code[n-1].Target]
		r.list(s, code[:n-1], r.exits[label])
		r.Branch(label)
		return
	}
	last := len(code) - 1
	for last >= 0 && code[last].Pure() {
		last--
	}
	for i := 0; i < len(code) && !r.Ended(); i++ {
		v := code[i]
		switch {
		case v.Pure():
			r.statement(s, v, exit{})
		case i == last && r.threads(after, v):
			r.statement(s, v, after)
			after = exit{}
		default:
			next := exit{s, leadingExits(code[i+1:])}
			if !r.threads(next, v) {
				next.code = nil
			}
			r.statement(s, v, next)
			r.values(next) // what follows may use them
			i += len(next.code)
		}
	}
	if len(after.code) > 0 {
		r.list(after.scope, after.code, exit{})
	}
}
