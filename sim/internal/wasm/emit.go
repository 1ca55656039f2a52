package wasm

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// An emitter writes one function.
type emitter struct {
	code
	module *encoder

	places map[*ir.Value]*place
	lists  int
	params int
	locals []ir.Type
	vars   map[*ir.Var]int
	labels []*ir.Value // the open blocks; nil for one that nothing branches to

	checked   []checked
	forgotten int // of those
}

func (m *encoder) function(fn *ir.Func) code {
	e := &emitter{module: m, places: map[*ir.Value]*place{}, vars: map[*ir.Var]int{}, params: len(fn.Params)}
	for i, param := range fn.Params {
		e.at(param).local = i + 1
	}
	if fn.Result != nil {
		e.use(fn.Result, nil, 2)
	}
	e.schedule(fn.Body)
	e.statements(fn.Body)
	if fn.Result != nil {
		e.value(fn.Result)
	}
	var body code
	body.index(len(e.locals))
	for _, t := range e.locals {
		body.op(1, valueTypes[t])
	}
	return append(append(body, e.code...), opEnd)
}

func (e *emitter) newLocal(t ir.Type) int {
	e.locals = append(e.locals, t)
	return e.params + len(e.locals) - 1
}

// variable emits a get or a set, given as the operation on a local and on a global.
func (e *emitter) variable(v *ir.Var, onLocal, onGlobal byte) {
	if v.Global {
		e.with(onGlobal, e.module.global(v))
		return
	}
	if _, known := e.vars[v]; !known {
		e.vars[v] = e.newLocal(v.Type)
	}
	e.with(onLocal, e.vars[v])
}

// value pushes a value.
func (e *emitter) value(v *ir.Value) {
	v = plain(v)
	switch {
	case v.IsConst():
		e.constant(v.Type, v.Bits)
	case isTest(v) || e.at(v).inline:
		e.compute(v)
	default:
		e.with(opLocalGet, e.at(v).local-1)
	}
}

func (e *emitter) values(all []*ir.Value) {
	for _, v := range all {
		e.value(v)
	}
}

func (e *emitter) compute(v *ir.Value) {
	switch v.Op { //nolint:exhaustive // the rest are plain operators
	case ir.Get:
		e.variable(v.Var, opLocalGet, opGlobalGet)
	case ir.Load:
		e.with(opLocalGet, e.check(baseOf(v)))
		e.access(v, intLoads[v.Field.Width], floatLoad)
	case ir.Eq, ir.Lt, ir.Below:
		e.test(v.Op, v.Args[0], v.Args[1], false)
	case ir.Not:
		if x := plain(v.Args[0]); isTest(x) && x.Args[0].Type == ir.Int {
			e.test(x.Op, x.Args[0], x.Args[1], true)
		} else {
			e.value(x)
			e.op(opI32Eqz)
		}
	case ir.Min, ir.Max:
		e.extreme(v)
	case ir.Select:
		e.choose(v)
	case ir.Convert, ir.Bitcast:
		e.convert(v)
	case ir.Call:
		e.values(v.Args)
		e.with(opCall, e.module.funcs[v.Func])
	case ir.Host:
		e.constant(ir.Int, uint64(v.Offset))
		e.values(v.Args)
		e.with(opCall, 0)
	default:
		e.values(v.Args)
		e.op(operators[v.Op][v.Args[0].Type])
	}
}

func (e *emitter) access(v *ir.Value, ofInt, ofFloat byte) {
	if v.Field.Type == ir.Float {
		ofInt = ofFloat
	}
	e.op(ofInt, 0)
	e.index(v.Offset)
}

// test puts a constant on the right, where it needs no register. Of floats it asks "greater",
// which amd64 answers with one flag.
func (e *emitter) test(op ir.Op, x, y *ir.Value, negated bool) {
	form := 0
	if negated {
		form = 1
	}
	if x.IsConst() || x.Type == ir.Float {
		x, y, form = y, x, form+2
	}
	e.value(x)
	e.value(y)
	switch {
	case x.Type != ir.Float:
		e.op(intTests[op][form])
	case op == ir.Eq:
		e.op(floatEqual)
	default:
		e.op(floatGreater)
	}
}

// extreme takes a Min or Max without a branch. For floats, only the vector instructions have none.
func (e *emitter) extreme(v *ir.Value) {
	x, y := v.Args[0], v.Args[1]
	if v.Type == ir.Float {
		for _, arg := range v.Args {
			e.value(arg)
			e.with(opVector, vectorSplat)
		}
		e.with(opVector, map[ir.Op]int{ir.Min: vectorMin, ir.Max: vectorMax}[v.Op])
		e.with(opVector, vectorLane)
		e.op(0)
		return
	}
	e.values(v.Args)
	e.test(ir.Lt, x, y, v.Op == ir.Max)
	e.op(opSelect)
}

// choose selects floats by their bits, since wazero would branch.
func (e *emitter) choose(v *ir.Value) {
	for _, arg := range v.Args[1:] {
		if v.Type == ir.Float {
			e.bits(plain(arg))
		} else {
			e.value(arg)
		}
	}
	e.value(v.Args[0])
	e.op(opSelect)
	if v.Type == ir.Float {
		e.op(opBitsFloat)
	}
}

func (e *emitter) bits(v *ir.Value) {
	if v.IsConst() {
		e.constant(ir.Int, v.Bits)
		return
	}
	e.value(v)
	e.op(opFloatBits)
}

func (e *emitter) convert(v *ir.Value) {
	from := v.Args[0].Type
	e.value(v.Args[0])
	switch {
	case from == ir.Bool:
		e.op(opExtend)
	case v.Op == ir.Bitcast && from == ir.Int:
		e.op(opBitsFloat)
	case v.Op == ir.Bitcast:
		e.op(opFloatBits)
	case from == ir.Int:
		e.op(opIntToFloat)
	default:
		e.constant(ir.Float, math.Float64bits(ir.Rounder))
		e.op(opF64Add, opFloatBits)
		e.constant(ir.Int, math.Float64bits(ir.Rounder))
		e.op(opI64Sub)
	}
}

func (e *emitter) statements(list []*ir.Value) {
	for i, v := range list {
		if len(v.Bodies) > 0 {
			e.checkAhead(list[i:])
		}
		switch p := e.at(v); {
		case v.Type == ir.Void:
			e.statement(v)
		case v.Pure() && (p.inline || p.uses == 0):
		case p.uses == 0:
			e.compute(v)
			e.op(opDrop)
		default:
			e.compute(v)
			p.local = e.newLocal(v.Type) + 1
			e.with(opLocalSet, p.local-1)
		}
	}
}

func (e *emitter) statement(v *ir.Value) {
	switch v.Op { //nolint:exhaustive // the rest have results, or are gone before this
	case ir.Set:
		e.value(v.Args[0])
		e.variable(v.Var, opLocalSet, opGlobalSet)
	case ir.Store:
		e.with(opLocalGet, e.check(baseOf(v)))
		e.value(v.Args[1])
		e.access(v, intStores[v.Field.Width], floatStore)
	case ir.Copy:
		for _, arg := range v.Args {
			e.address(arg)
		}
		e.op(memoryCopy...)
	case ir.Call:
		e.compute(v)
	case ir.Trap:
		e.op(opUnreachable)
	case ir.Branch:
		e.branch(v.Target)
	case ir.If:
		e.value(v.Args[0])
		e.open(opIf, nil)
		e.nested(v.Bodies[0], false)
		if len(v.Bodies[1]) > 0 {
			e.op(opElse)
			e.nested(v.Bodies[1], false)
		}
		e.end()
	case ir.Block:
		e.open(opBlock, v)
		e.nested(v.Bodies[0], false)
		e.end()
	case ir.Loop:
		e.open(opLoop, v)
		e.nested(v.Bodies[0], true)
		e.end()
		e.forget()
	case ir.Switch:
		e.table(v)
	default:
		panic("wasm: an operation that cannot be emitted")
	}
}

func (e *emitter) open(op byte, label *ir.Value) {
	e.op(op, noResult)
	e.labels = append(e.labels, label)
}

func (e *emitter) end() {
	e.op(opEnd)
	e.labels = e.labels[:len(e.labels)-1]
}

func (e *emitter) branch(to *ir.Value) {
	depth := 0
	for e.labels[len(e.labels)-1-depth] != to {
		depth++
	}
	e.with(opBr, depth)
}

// table opens a block for each case, so that a br_table out of it lands on that case.
func (e *emitter) table(v *ir.Value) {
	e.open(opBlock, v)
	for range v.Bodies {
		e.open(opBlock, nil)
	}
	e.address(v.Args[0])
	e.with(opBrTable, len(v.Bodies)-1)
	for i := range v.Bodies {
		e.index(i)
	}
	for _, body := range v.Bodies {
		e.end()
		e.nested(body, true)
		e.branch(v)
	}
	e.end()
	e.forget()
}
