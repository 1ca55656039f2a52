package opt

import "github.com/oddsmith/oddsmith/sim/internal/ir"

// What inlining may add, in instructions.
const (
	tinyFunction = 12   // costs no more than its call
	maxGrowth    = 400  // for all the calls of one function
	maxInlined   = 3000 // a function of this size is compiled better apart
)

// A rewriter builds every function anew, so that whatever inlining and sharing reveal is folded.
type rewriter struct {
	ir.Builder
	available

	passes       Passes
	calls, sizes map[*ir.Func]int
	inlined      map[*ir.Func]bool
	state        map[*ir.Func]progress

	exits map[*ir.Value]exit // that have moved into a Block, and so before each Branch to it
	left  []written          // by the paths that have branched, and may come back at the end of a Block
}

type progress uint8

const (
	waiting progress = iota
	begun
	done
)

// A scope maps the names of one function, or of one inlined call of it, to their new ones.
type scope struct {
	values map[*ir.Value]*ir.Value
	vars   map[*ir.Var]*ir.Var
}

func rewrite(m *ir.Module, p Passes) {
	r := &rewriter{
		available: newAvailable(), passes: p, calls: map[*ir.Func]int{}, sizes: map[*ir.Func]int{},
		inlined: map[*ir.Func]bool{}, state: map[*ir.Func]progress{}, exits: map[*ir.Value]exit{},
	}
	for _, fn := range m.Funcs() {
		ir.Walk(fn.Body, func(v *ir.Value) { r.calls[v.Func]++ })
	}
	if p.Share {
		r.Intern = r.intern
	}
	r.function(m.Entry, p.Inline)
}

// function rewrites a function after those that it calls. One that is reached again while it waits
// for them is recursive, and stays a function.
func (r *rewriter) function(fn *ir.Func, inline bool) {
	r.state[fn], r.inlined[fn] = begun, inline
	ir.Walk(fn.Body, func(v *ir.Value) {
		if v.Op == ir.Call && r.state[v.Func] == waiting {
			r.function(v.Func, inline)
		} else if v.Op == ir.Call && r.state[v.Func] == begun {
			r.inlined[v.Func] = false
		}
	})
	r.sizes[fn] = r.expandedSize(fn)
	if r.inlined[fn] && r.calls[fn] == 1 && r.sizes[fn] <= maxInlined {
		r.state[fn] = done // it is rewritten where it is called
		return
	}
	defer r.undo(0)
	var result *ir.Value
	code := r.Capture(func() { result = r.expand(fn, fn.Params, exit{}) })
	fn.Body, fn.Result = code.List, result
	if result != nil && code.Ended {
		fn.Result = ir.Constant(result.Type, 0)
	}
	size := ir.Size(fn.Body)
	r.sizes[fn] = size
	small := size <= tinyFunction || size*(r.calls[fn]-1) <= maxGrowth && size <= maxInlined
	r.state[fn], r.inlined[fn] = done, r.inlined[fn] && small
}

func (r *rewriter) expandedSize(fn *ir.Func) int {
	size := 0
	ir.Walk(fn.Body, func(v *ir.Value) {
		size++
		if r.inlined[v.Func] {
			size += r.sizes[v.Func]
		}
	})
	return size
}

// expand builds a function's body here, and returns its result.
func (r *rewriter) expand(fn *ir.Func, args []*ir.Value, after exit) *ir.Value {
	s := scope{make(map[*ir.Value]*ir.Value, ir.Size(fn.Body)), map[*ir.Var]*ir.Var{}}
	for i, param := range fn.Params {
		s.values[param] = args[i]
	}
	r.list(s, fn.Body, after)
	switch {
	case fn.Result == nil:
		return nil
	case r.Ended():
		return ir.Constant(fn.Result.Type, 0)
	default:
		return s.value(fn.Result)
	}
}

func (s scope) value(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return v
	}
	return s.values[v]
}

func (s scope) variable(v *ir.Var) *ir.Var {
	if s.vars[v] == nil {
		s.vars[v] = new(*v)
	}
	return s.vars[v]
}

// statement builds one instruction, and an exit that has moved into it.
func (r *rewriter) statement(s scope, v *ir.Value, after exit) {
	if r.Ended() {
		return
	}
	var buffer [8]*ir.Value
	args := buffer[:0]
	for _, arg := range v.Args {
		args = append(args, r.settled(s.value(arg)))
	}
	switch {
	case len(v.Bodies) > 0:
		r.compound(s, v, args, after)
	case v.Pure():
		s.values[v] = r.As(v.Type, r.pure(s, v, args))
	case r.inlined[v.Func]:
		s.values[v] = r.expand(v.Func, args, after)
	default:
		s.values[v] = r.effect(s, v, args)
	}
}

func (r *rewriter) pure(s scope, v *ir.Value, args []*ir.Value) *ir.Value {
	switch v.Op { //nolint:exhaustive // the rest are binary
	case ir.Get:
		return r.Get(s.variable(v.Var))
	case ir.Load:
		return r.Load(v.Field, args[0], v.Offset, v.Range)
	case ir.Not:
		return r.Not(args[0])
	case ir.Abs, ir.Floor, ir.Sqrt:
		return r.Math(v.Op, args[0])
	case ir.Convert:
		return r.As(v.Type, args[0])
	case ir.Bitcast:
		return r.Bitcast(v.Type, args[0])
	case ir.Narrow:
		return r.Narrow(args[0], v.Range)
	case ir.Select:
		return r.Select(args[0], args[1], args[2])
	default:
		return r.Binary(v.Op, args[0], args[1])
	}
}

func (r *rewriter) effect(s scope, v *ir.Value, args []*ir.Value) *ir.Value {
	switch v.Op { //nolint:exhaustive // the rest are emitted as they are
	case ir.Set:
		r.Set(s.variable(v.Var), args[0])
		r.assigned(s.variable(v.Var))
		r.remember(key{op: ir.Get, variable: s.variable(v.Var)}, args[0])
	case ir.Store:
		r.store(v, args[0], args[1])
	case ir.Trap:
		r.Trap()
	default:
		r.wrote(v)
		return r.Emit(*v, args...)
	}
	return nil
}

// store leaves out the writing of what is known to be there.
func (r *rewriter) store(v, base, x *ir.Value) {
	base, offset := ir.Address(base, v.Offset)
	load := &ir.Value{Op: ir.Load, Field: v.Field, Offset: offset, Args: []*ir.Value{base}}
	k := r.keyOf(load)
	if e, found := r.known[k]; found && e.value == x && e.since >= r.lastWrite(load) {
		return
	}
	r.Store(v.Field, base, offset, x)
	r.wrote(v)
	if v.Field.Holds(x.Range) {
		r.remember(k, x)
	}
}

func (r *rewriter) compound(s scope, v *ir.Value, args []*ir.Value, after exit) {
	nested := func(i int) {
		mark := r.mark()
		r.list(s, v.Bodies[i], after)
		r.undo(mark)
	}
	labelled := func(label *ir.Value) {
		s.values[v], r.exits[label] = label, after
		nested(0)
	}
	switch v.Op { //nolint:exhaustive // no others have bodies
	case ir.Block:
		before := len(r.left)
		r.Block(labelled)
		r.join(r.left[before:])
		r.left = r.left[:before]
	case ir.Loop:
		r.willWrite(s, v.Bodies[0], map[*ir.Func]bool{})
		r.Loop(labelled)
	case ir.Switch:
		r.Switch(args[0], len(v.Bodies), nested)
	default:
		r.fork(s, v, args[0], after)
	}
}

// fork rewrites an If. Each branch knows the condition, and so does what follows if the other branch never gets there.
func (r *rewriter) fork(s scope, v, condition *ir.Value, after exit) {
	if v.Assumed && r.passes.Thread && !condition.IsConst() {
		holds := len(v.Bodies[0]) == 0
		r.learn(condition, holds)
		condition = ir.B(holds)
	}
	if condition.IsConst() {
		r.list(s, v.Bodies[1-condition.Bits], after)
		return
	}
	var branches [2]ir.Code
	var wrote [2][]written
	for i := range branches {
		mark := r.mark()
		r.learn(condition, i == 0)
		wrote[i] = r.apart(func() { branches[i] = r.Capture(func() { r.list(s, v.Bodies[i], after) }) })
		r.undo(mark)
	}
	r.Fork(condition, branches[0], branches[1])
	for i, branch := range branches {
		if branch.Ended {
			r.left = append(r.left, wrote[i]...)
		} else {
			r.join(wrote[i])
		}
	}
	if branches[0].Ended != branches[1].Ended {
		r.learn(condition, branches[1].Ended)
	}
}

// willWrite forgets, at the head of a loop, whatever its body may change.
func (r *rewriter) willWrite(s scope, code []*ir.Value, seen map[*ir.Func]bool) {
	ir.Walk(code, func(v *ir.Value) {
		switch {
		case v.Op == ir.Set && s.vars != nil:
			r.assigned(s.variable(v.Var))
		case v.Op != ir.Call || !r.inlined[v.Func]:
			r.wrote(v)
		case !seen[v.Func]:
			seen[v.Func] = true
			r.willWrite(scope{}, v.Func.Body, seen)
		}
	})
}
