// Package opt holds the passes over the IR. Each but [Resumable] leaves a program's
// effects as they were, and can be left out. It may depend on ir.
package opt

import "github.com/oddsmith/oddsmith/sim/internal/ir"

// Passes says which passes run.
type Passes struct {
	Inline  bool // small functions, and those called once, go where they are called
	Share   bool // common subexpressions, loads and tests are computed once
	Thread  bool // with Share, a test is made only on the paths that may have changed its answer
	Prune   bool // what nothing reads is not computed or stored
	Hoist   bool // look-ups leave the loops that do not change them
	Promote bool // what is only reached at constant addresses moves to variables, which need no bounds check
}

// Optimize runs the passes on a module.
func Optimize(m *ir.Module, p Passes) {
	if p.Inline || p.Share {
		rewrite(m, p)
	}
	if p.Prune {
		dropOverwritten(m)
		prune(m)
	}
	if p.Hoist {
		hoist(m)
	}
	if p.Promote {
		promote(m)
	}
}
