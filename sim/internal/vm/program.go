package vm

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// A Program is a module in which every value and variable has a numbered slot. It never changes.
type Program struct {
	// Size counts its instructions.
	Size int

	entry     *function
	functions map[*ir.Func]*function
	globals   map[*ir.Var]int
}

type function struct {
	frame  []uint64 // as a call begins: its constants, and zeros
	params []int32
	body   []node
	result int32
}

// A node is an instruction. Reading or writing a local variable is a Narrow from one slot to another.
type node struct {
	op           ir.Op
	from, result ir.Type
	to           int32
	args         [3]int32
	offset       int

	value  *ir.Value
	bodies [][]node // an If's by its condition's bits
	callee *function
	more   []int32 // the arguments of a call
}

// New numbers a module.
func New(m *ir.Module) *Program {
	p := &Program{functions: map[*ir.Func]*function{}, globals: map[*ir.Var]int{}}
	p.entry = p.function(m.Entry)
	return p
}

// A numbering gives out the slots of one function.
type numbering struct {
	*Program
	frame     []uint64
	values    map[*ir.Value]int32
	variables map[*ir.Var]int32
	constants map[uint64]int32
}

func (p *Program) function(fn *ir.Func) *function {
	if known := p.functions[fn]; known != nil {
		return known
	}
	f := new(function)
	p.functions[fn] = f
	n := &numbering{p, []uint64{0}, map[*ir.Value]int32{}, map[*ir.Var]int32{}, map[uint64]int32{}}
	for _, param := range fn.Params {
		f.params = append(f.params, slotOf(n, n.values, param, 0))
	}
	f.body = n.list(fn.Body)
	if fn.Result != nil {
		f.result = n.operand(fn.Result)
	}
	f.frame = n.frame
	return f
}

func slotOf[K comparable](n *numbering, slots map[K]int32, key K, initial uint64) int32 {
	slot, known := slots[key]
	if !known {
		slot, n.frame = int32(len(n.frame)), append(n.frame, initial)
		slots[key] = slot
	}
	return slot
}

func (n *numbering) operand(v *ir.Value) int32 {
	if v.IsConst() {
		return slotOf(n, n.constants, v.Bits, v.Bits)
	}
	slot, computed := n.values[v]
	if !computed {
		panic(fmt.Sprintf("vm: operation %d is used before it is computed", v.Op))
	}
	return slot
}

func (n *numbering) list(code []*ir.Value) []node {
	nodes := make([]node, len(code))
	for i, v := range code {
		nodes[i] = n.node(v)
	}
	n.Size += len(code)
	return nodes
}

func (n *numbering) node(v *ir.Value) node {
	made := node{op: v.Op, result: v.Type, offset: v.Offset, value: v}
	for i, arg := range v.Args {
		if v.Op == ir.Call || v.Op == ir.Host {
			made.more = append(made.more, n.operand(arg))
		} else {
			made.from, made.args[i] = v.Args[0].Type, n.operand(arg)
		}
	}
	if v.Type != ir.Void || v.Op == ir.Call {
		made.to = slotOf(n, n.values, v, 0)
	}
	for _, body := range v.Bodies {
		made.bodies = append(made.bodies, n.list(body))
	}
	switch {
	case v.Op == ir.If:
		slices.Reverse(made.bodies)
	case v.Op == ir.Call:
		made.callee = n.function(v.Func)
	case v.Var != nil && v.Var.Global:
		if _, known := n.globals[v.Var]; !known {
			n.globals[v.Var] = len(n.globals)
		}
		made.offset = n.globals[v.Var]
	case v.Op == ir.Get:
		made.op, made.args[0] = ir.Narrow, slotOf(n, n.variables, v.Var, 0)
	case v.Op == ir.Set:
		made.op, made.to = ir.Narrow, slotOf(n, n.variables, v.Var, 0)
	}
	return made
}
