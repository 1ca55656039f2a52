package opt

import (
	"math/big"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// Frames says where a paused program keeps its place.
type Frames struct {
	Word *ir.Field // a shared Int of 8 bytes, for each of these and for the stack
	Mode int       // the address of Running, Pausing or Resuming
	Top  int       // the address of the stack's pointer
}

// What a resumable program is doing. It returns in the mode Pausing, and the host then sets Resuming to go on.
const (
	Running = iota
	Pausing
	Resuming
)

// Resumable replaces each Pause by code that pushes the live variables of every function
// on the stack, and returns. To resume, each function pops its own and skips to where it
// was. All that is left of a paused program is therefore in its memory, and two programs
// that have the same future have the same stack. This is the method of Binaryen's Asyncify.
func Resumable(m *ir.Module, frames Frames) {
	funcs := m.Funcs()
	pauses := map[*ir.Func]bool{}
	for changed := true; changed; {
		changed = false
		for _, fn := range funcs {
			ir.Walk(fn.Body, func(v *ir.Value) {
				if !pauses[fn] && (v.Op == ir.Pause || pauses[v.Func]) {
					pauses[fn], changed = true, true
				}
			})
		}
	}
	for _, fn := range funcs {
		if pauses[fn] {
			t := &transform{
				Frames: frames, pauses: pauses, last: map[*ir.Value]int{},
				homes: map[*ir.Value]*ir.Var{}, numbers: map[*ir.Var]int{}, live: map[*ir.Value]*big.Int{},
				before: map[*ir.Value]*big.Int{},
			}
			t.function(fn)
		}
	}
}

// A transform makes one function resumable. A site is a place in it that can pause; they are numbered from 1.
type transform struct {
	ir.Builder
	Frames
	pauses map[*ir.Func]bool

	sites int
	last  map[*ir.Value]int // the last site in each instruction that has one

	homes   map[*ir.Value]*ir.Var // of the values that are used across a site
	vars    []*ir.Var
	numbers map[*ir.Var]int
	live    map[*ir.Value]*big.Int // sets of vars: after each site, and where each label leads
	before  map[*ir.Value]*big.Int // and before each instruction that has a site, follows one, or is first

	changed bool // some label's set has grown

	resume *ir.Var // the site to skip to, or 0
	exit   *ir.Value
}

func (t *transform) function(fn *ir.Func) {
	t.number(fn.Body)
	body := slices.Clone(fn.Body)
	var result *ir.Var
	atEnd := new(big.Int)
	if fn.Result != nil {
		result = newHome(fn.Result.Type)
		body = append(body, t.Capture(func() { t.Set(result, fn.Result) }).List...)
		atEnd.SetBit(atEnd, t.bit(result), 1)
	}
	t.findHomes(body, fn.Params)
	body = t.useHomes(body)
	for t.changed = true; t.changed; {
		t.changed = false
		t.liveBefore(body, atEnd)
	}
	fn.Body = t.Capture(func() {
		for _, param := range fn.Params {
			if home := t.homes[param]; home != nil {
				t.Set(home, param)
			}
		}
		t.resume = t.NewVar(ir.I(0), ir.Between(0, t.sites))
		t.If(t.Eq(t.word(t.Mode), ir.I(Resuming)), func() { t.pop([]*ir.Var{t.resume}) })
		t.Block(func(exit *ir.Value) {
			t.exit = exit
			t.list(body)
		})
		if result != nil {
			fn.Result = t.Get(result)
		}
	}).List
}

func (t *transform) number(code []*ir.Value) {
	for _, v := range code {
		before := t.sites
		if v.Op == ir.Pause || t.pauses[v.Func] {
			t.sites++
		}
		for _, body := range v.Bodies {
			t.number(body)
		}
		if t.sites > before {
			t.last[v] = t.sites
		}
	}
}

func (t *transform) lastSite(code []*ir.Value) int {
	last := 0
	for _, v := range code {
		last = max(last, t.last[v])
	}
	return last
}

func (t *transform) word(address int) *ir.Value { return t.Load(t.Word, ir.I(0), address, ir.Bits) }

func (t *transform) setWord(address int, x *ir.Value) { t.Store(t.Word, ir.I(0), address, x) }

func (t *transform) pop(vars []*ir.Var) {
	top := t.Sub(t.word(t.Top), ir.I(8*len(vars)))
	t.setWord(t.Top, top)
	for i, v := range vars {
		x := t.Load(t.Word, top, 8*i, ir.Bits)
		if v.Type == ir.Float {
			x = t.Bitcast(ir.Float, x)
		}
		t.Set(v, x)
	}
}

// leave pushes the live variables and the site, and returns.
func (t *transform) leave(site *ir.Value) {
	vars, top := t.liveAfter(site), t.word(t.Top)
	for i, v := range vars {
		t.Store(t.Word, top, 8*i, t.Bitcast(ir.Int, t.Get(v)))
	}
	t.Store(t.Word, top, 8*len(vars), ir.I(t.last[site]))
	t.setWord(t.Top, t.Add(top, ir.I(8*len(vars)+8)))
	t.Branch(t.exit)
}

func (t *transform) arrive(site *ir.Value) {
	t.pop(t.liveAfter(site))
	t.Set(t.resume, ir.I(0))
}

func (t *transform) running() *ir.Value { return t.Eq(t.Get(t.resume), ir.I(0)) }

// list rebuilds code, so that a resuming function passes over all before its site.
func (t *transform) list(code []*ir.Value) {
	for last := t.lastSite(code); len(code) > 0; code = code[1:] {
		run := slices.IndexFunc(code, func(v *ir.Value) bool { return t.last[v] > 0 })
		if run < 0 {
			t.Append(ir.Code{List: code})
			return
		}
		v := code[run]
		t.Fork(t.running(), ir.Code{List: code[:run:run]}, t.Capture(func() { t.pass(code[0], v) }))
		code = code[run:]
		reached := ir.B(true)
		if t.last[v] < last {
			reached = t.Le(t.Get(t.resume), ir.I(t.last[v]))
		}
		t.IfElse(reached, func() { t.statement(v) }, func() { t.pass(v, code[1]) })
	}
}

// pass gives some value to each variable that comes alive between two instructions, for the path that skips
// them. Without it each seems alive from the function's start, and wazero's time grows with the square of that.
func (t *transform) pass(from, to *ir.Value) {
	for _, v := range t.members(new(big.Int).AndNot(t.before[to], t.before[from])) {
		t.Set(v, ir.Constant(v.Type, ir.Encode(v.Type, min(max(0, v.Range.Low), v.Range.High))))
	}
}

func (t *transform) statement(v *ir.Value) {
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = arg
		if !arg.IsConst() {
			args[i] = t.Get(t.homes[arg])
		}
	}
	switch v.Op { //nolint:exhaustive // the rest have bodies
	case ir.Pause:
		t.If(t.running(), func() {
			t.setWord(t.Mode, ir.I(Pausing))
			t.leave(v)
		})
		t.arrive(v)
		t.setWord(t.Mode, ir.I(Running))
	case ir.Call:
		t.If(t.Not(t.running()), func() { t.arrive(v) })
		result := t.Call(v.Func, v.Type, newHome(v.Type).Range, args...)
		t.If(t.Eq(t.word(t.Mode), ir.I(Pausing)), func() { t.leave(v) })
		if home := t.homes[v]; home != nil {
			t.Set(home, result)
		}
	default:
		t.compound(v, args)
	}
}

// compound enters, when resuming, the body that holds the site.
func (t *transform) compound(v *ir.Value, args []*ir.Value) {
	if len(args) > 0 {
		holder := ir.I(len(v.Bodies) - 1)
		for i, body := range slices.Backward(v.Bodies) {
			if last := t.lastSite(body); last > 0 {
				holder = t.Select(t.Le(t.Get(t.resume), ir.I(last)), ir.I(i), holder)
			}
		}
		if v.Op == ir.If {
			holder = t.Eq(holder, ir.I(0))
		}
		args[0] = t.Select(t.running(), args[0], holder)
	}
	for i, body := range v.Bodies {
		v.Bodies[i] = t.Capture(func() { t.list(body) }).List
	}
	v.Args = args
	t.Append(ir.Code{List: []*ir.Value{v}})
}
