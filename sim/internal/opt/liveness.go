package opt

import (
	"math/big"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

func newHome(t ir.Type) *ir.Var {
	return &ir.Var{Type: t, Range: [...]ir.Range{ir.Bool: ir.Flag, ir.Int: ir.Bits, ir.Float: ir.Anything}[t]}
}

// findHomes gives a variable to each value that is used outside its own run of instructions between sites.
func (t *transform) findHomes(body, params []*ir.Value) {
	runs, run := map[*ir.Value]int{}, 0
	for _, param := range params {
		runs[param] = -1
	}
	var visit func(code []*ir.Value)
	visit = func(code []*ir.Value) {
		for _, v := range code {
			site := t.last[v] > 0
			if site {
				run++
			}
			for _, arg := range v.Args {
				if !arg.IsConst() && runs[arg] != run && t.homes[arg] == nil {
					t.homes[arg] = newHome(arg.Type)
				}
			}
			runs[v] = run
			for _, body := range v.Bodies {
				if site {
					run++
				}
				visit(body)
			}
			if site {
				run++
			}
		}
	}
	visit(body)
}

// useHomes makes those values go through their variables. A site reads and writes its own.
func (t *transform) useHomes(code []*ir.Value) []*ir.Value {
	return t.Capture(func() {
		for _, v := range code {
			for i, body := range v.Bodies {
				v.Bodies[i] = t.useHomes(body)
			}
			site := t.last[v] > 0
			for i, arg := range v.Args {
				if home := t.homes[arg]; home != nil && !site {
					v.Args[i] = t.Get(home)
				}
			}
			t.Append(ir.Code{List: []*ir.Value{v}})
			if home := t.homes[v]; home != nil && !site {
				t.Emit(ir.Value{Op: ir.Set, Var: home}, v)
			}
		}
	}).List
}

func (t *transform) bit(v *ir.Var) int {
	n, known := t.numbers[v]
	if !known {
		n, t.numbers[v], t.vars = len(t.vars), len(t.vars), append(t.vars, v)
	}
	return n
}

// liveBefore is backward data flow: it returns the variables that are live before some code,
// given those after it, and notes those of its sites and labels.
func (t *transform) liveBefore(code []*ir.Value, after *big.Int) *big.Int {
	live := new(big.Int).Set(after)
	for i, v := range slices.Backward(code) {
		switch v.Op { //nolint:exhaustive // the rest touch no variable
		case ir.Get:
			live.SetBit(live, t.bit(v.Var), 1)
		case ir.Set:
			live.SetBit(live, t.bit(v.Var), 0)
		case ir.Trap:
			live.SetInt64(0)
		case ir.Branch:
			live.Set(t.liveAt(v.Target))
		case ir.Block:
			live = t.liveBefore(v.Bodies[0], t.liveAt(v).Set(live))
		case ir.Loop:
			live = t.liveBefore(v.Bodies[0], live)
			t.changed = t.changed || t.liveAt(v).Cmp(live) != 0
			t.liveAt(v).Set(live)
		case ir.If, ir.Switch:
			merged := new(big.Int)
			for _, body := range v.Bodies {
				merged.Or(merged, t.liveBefore(body, live))
			}
			live = merged
		case ir.Pause, ir.Call:
			if home := t.homes[v]; home != nil && t.last[v] > 0 {
				live.SetBit(live, t.bit(home), 0)
			}
			t.liveAt(v).Set(live)
		}
		for _, arg := range v.Args {
			if home := t.homes[arg]; home != nil && t.last[v] > 0 {
				live.SetBit(live, t.bit(home), 1)
			}
		}
		if i == 0 || t.last[v] > 0 || t.last[code[i-1]] > 0 {
			t.before[v] = new(big.Int).Set(live)
		}
	}
	return live
}

func (t *transform) liveAt(v *ir.Value) *big.Int {
	if t.live[v] == nil {
		t.live[v] = new(big.Int)
	}
	return t.live[v]
}

func (t *transform) liveAfter(site *ir.Value) []*ir.Var { return t.members(t.live[site]) }

func (t *transform) members(set *big.Int) []*ir.Var {
	var vars []*ir.Var
	for i, v := range t.vars {
		if set.Bit(i) == 1 {
			vars = append(vars, v)
		}
	}
	return vars
}
