package wasm

import (
	"encoding/binary"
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
	labels []*ir.Value // the open blocks; nil for a case of a Switch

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
	e.statements(fn.Body, nil)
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
	case v.IsConst() && v.Type == ir.Float && v.Bits != 0: // one load, where a constant takes two moves
		e.with(opGlobalGet, e.module.floatConstant(v.Bits))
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
	case ir.Eq, ir.Lt, ir.Below, ir.Not:
		e.truth(v, false)
	case ir.Min, ir.Max:
		e.extreme(v)
	case ir.Select:
		e.choose(v)
		if v.Type == ir.Float {
			e.op(opBitsFloat)
		}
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
		if y := v.Args[len(v.Args)-1]; v.Op == ir.Add && v.Type == ir.Int && y.IsConst() && y.Number() < 0 {
			e.value(v.Args[0]) // wazero would load a negative constant first
			e.constant(ir.Int, -y.Bits)
			e.op(opI64Sub)
			return
		}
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

// truth pushes a Bool, or its negation, as a number to compute with. A flag already is one.
func (e *emitter) truth(v *ir.Value, negated bool) {
	v = plain(v)
	switch {
	case v.Op == ir.Not:
		e.truth(v.Args[0], !negated)
		return
	case v.Op == ir.Eq && v.Args[0].Type == ir.Int && v.Args[1].Is(0) && ir.Flag.Holds(v.Args[0].Range):
		e.address(v.Args[0])
		negated = !negated
	case isTest(v):
		e.condition(v, negated)
		return
	default:
		e.value(v)
	}
	if negated {
		e.constant(ir.Bool, 1)
		e.op(operators[ir.Xor][ir.Bool])
	}
}

// condition pushes a Bool, or its negation, for a branch or a select.
func (e *emitter) condition(v *ir.Value, negated bool) {
	v = plain(v)
	switch {
	case v.Op == ir.Not:
		e.condition(v.Args[0], !negated)
		return
	case isTest(v) && v.Args[0].Type == ir.Int:
		e.test(v.Op, v.Args[0], v.Args[1], negated)
		return
	case v.Op == ir.Lt && negated && ir.Finite.Holds(v.Args[0].Range) && ir.Finite.Holds(v.Args[1].Range):
		e.values(v.Args)
		e.op(floatAtLeast)
		return
	case isTest(v):
		e.test(v.Op, v.Args[0], v.Args[1], false)
	default:
		e.value(v)
	}
	if negated {
		e.op(opI32Eqz)
	}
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
		e.vectorExtreme(v)
		e.with(opVector, vectorLane)
		e.op(0)
		return
	}
	e.values(v.Args)
	e.test(ir.Lt, x, y, v.Op == ir.Max)
	e.op(opSelect)
}

func (e *emitter) vectorExtreme(v *ir.Value) {
	for _, arg := range v.Args {
		arg = plain(arg)
		switch {
		case arg.IsConst():
			e.with(opVector, vectorConstant)
			e.code = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(e.code, arg.Bits), arg.Bits)
		case (arg.Op == ir.Min || arg.Op == ir.Max) && e.at(arg).inline:
			e.vectorExtreme(arg)
		default:
			e.value(arg)
			e.with(opVector, vectorSplat)
		}
	}
	e.with(opVector, map[ir.Op]int{ir.Min: vectorMin, ir.Max: vectorMax}[v.Op])
}

// choose selects floats by their bits, since wazero would branch.
func (e *emitter) choose(v *ir.Value) {
	arms, condition := [2]*ir.Value(v.Args[1:]), plain(v.Args[0])
	if condition.Op == ir.Lt && v.Type != ir.Bool && arms[1].IsConst() && arms[1].Bits == 0 && subtracts(condition) {
		e.values(condition.Args)
		e.op(opI64Sub)
		e.constant(ir.Int, 63)
		e.op(operators[ir.Sar][ir.Int])
		e.bits(plain(arms[0]))
		e.op(operators[ir.And][ir.Int])
		return
	}
	byWord := condition.Op == ir.Eq && condition.Args[1].Is(0) && condition.Args[0].Type == ir.Int &&
		ir.Between(0, math.MaxUint32).Holds(condition.Args[0].Range)
	if byWord { // wazero would also keep the test's result
		arms[0], arms[1] = arms[1], arms[0]
	}
	for _, arg := range arms {
		e.bits(plain(arg))
	}
	if byWord {
		e.address(condition.Args[0])
	} else {
		e.condition(condition, false)
	}
	e.op(opSelect)
}

// subtracts reports whether the sign of a difference can stand for a test.
func subtracts(test *ir.Value) bool {
	return test.Args[0].Type == ir.Int && test.Args[0].Range.FitsInt() && test.Args[1].Range.FitsInt()
}

func (e *emitter) bits(v *ir.Value) {
	switch {
	case v.Type != ir.Float:
		e.value(v)
	case v.IsConst():
		e.constant(ir.Int, v.Bits)
	case v.Op == ir.Select && e.at(v).inline:
		e.choose(v)
	case v.Op == ir.Load && e.at(v).inline:
		e.with(opLocalGet, e.check(baseOf(v)))
		e.access(v, intLoads[8], intLoads[8])
	default:
		e.value(v)
		e.op(opFloatBits)
	}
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
		e.value(ir.F(ir.Rounder))
		e.op(opF64Add, opFloatBits)
		e.constant(ir.Int, math.Float64bits(ir.Rounder))
		e.op(opI64Sub)
	}
}
