// Package lower is the one definition of a turn: it turns the rules of an encounter into a
// program over a flat block of state. Its files follow the order of play in docs/rules.md.
//
// A program is made for a [Shape], and runs any plan that fits it. Every number that it takes from
// a plan has an assumed range: one that is a single value is folded in, and the rest are data.
// What a fight can change has a range too, found by lowering again until none grows.
//
// Every program that a plan fits, in any [Variant] that samples and with any [Passes], makes
// the same draws and counts the same work. So draws and work follow from the forms of the
// rules and the state of the fight, never from what happens to be folded.
//
// The package may depend on plan and what that does, and on ir and opt.
package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

// A Variant says what a draw, a choice and an event become.
type Variant uint8

// The variants.
const (
	Plain   Variant = iota // plays batches of fights
	Counted                // and counts what each kind of unit does
	Told                   // pauses after each step, tells events, and takes a human's moves
	Listed                 // takes its draws from random.Paths, and pauses where paths may merge

	// These two play no fight, but try one rule at a time on units that the host sets up.
	ProbeListed
	ProbeSampled

	Variants
)

func (v Variant) lists() bool  { return v == Listed || v == ProbeListed }
func (v Variant) probes() bool { return v == ProbeListed || v == ProbeSampled }
func (v Variant) tells() bool  { return v == Told || v.probes() }
func (v Variant) pauses() bool { return v == Told || v == Listed }

// Passes says what is done for speed alone.
type Passes struct {
	opt.Passes
	Unroll       bool // scans and sorts of a fixed roster are written out
	WholeNumbers bool // numbers that are proved whole and small are integers
}

// AllPasses is every pass.
var AllPasses = Passes{
	opt.Passes{Inline: true, Share: true, Thread: true, Prune: true, Hoist: true, Promote: true}, true, true,
}

// A Program is a module, and what the host must know to run it. It never changes.
type Program struct {
	*Shape
	*Layout
	Variant Variant
	Module  *ir.Module
	Sites   []Site
	Rolls   []Roll
	Types   []name.Key // of the damage that scripts deal
	Long    bool       // its rules or its roster can make one call run for long

	cells       []*cell
	amountTypes map[int]ir.Type // of the tables of each action
}

// A compiler lowers one program. Its facts last through all its rounds of lowering.
type compiler struct {
	ir.Builder
	*Program
	Passes
	facts

	bodies   map[instance]*ir.Func
	variants map[routine]int
	open     map[instance]bool // the routines being lowered
	onFail   *ir.Value         // where a failure goes; nil is to the host
	felled   sideSet           // the sides that the code since the last judgement can take a unit from
	nesting  int               // of scans
	stack    int               // the bytes that the lists of targets can take together

	previewing bool // the tactics choose, and nothing is used
}

// Lower makes the program of a shape.
func Lower(shape *Shape, variant Variant, passes Passes) *Program {
	if variant != Plain && variant != Counted { // these run too briefly to repay the longer compile
		passes.Unroll, passes.Hoist, passes.Promote = false, false, false
	}
	c := &compiler{Program: &Program{Shape: shape, Layout: new(Layout), Variant: variant}, Passes: passes}
	c.facts, c.amountTypes = newFacts(shape), map[int]ir.Type{}
	for c.layOut(); ; c.layOut() {
		c.Discard()
		c.round, c.changed = c.round+1, false
		c.bodies, c.variants, c.open = map[instance]*ir.Func{}, map[routine]int{}, map[instance]bool{}
		c.Sites, c.Rolls, c.Types, c.stack, c.Long = nil, nil, nil, 0, shape.isCrowded()
		c.Module = &ir.Module{Entry: &ir.Func{Name: "entry", Body: c.Capture(c.entry).List}, Size: c.DataEnd}
		c.reserveStack()
		if !c.changed {
			break
		}
	}
	promotion := opt.Passes{Promote: passes.Promote} // comes last, since a pause too must leave the memory whole
	passes.Promote = false
	opt.Optimize(c.Module, passes.Passes)
	if c.pauses() {
		opt.Resumable(c.Module, c.frames())
	}
	opt.Optimize(c.Module, promotion)
	return c.Program
}

func (c *compiler) entry() {
	c.showState()
	switch c.Variant {
	case Plain, Counted:
		if c.Decides() {
			c.nextFight()
		} else {
			c.batch()
		}
	case Listed:
		c.nextFight()
	case Told:
		c.IfElse(c.Eq(c.register(regEntry), ir.I(int(EntryFight))), c.nextFight, c.inquiry)
	case ProbeListed, ProbeSampled, Variants:
		c.inquiry()
	}
}

// A routine names code that is lowered once for all who call it. The inliner may undo that.
type routine struct {
	name  string
	piece *plan.Piece
	index int
}

// An instance is a routine for certain classes of units.
type instance struct {
	routine
	units [3]*classes
	soft  bool

	previewing bool
}

// maxVariants bounds the instances of a routine that are made for particular classes.
const maxVariants = 6

type routineBody func(units []unit, numbers []*ir.Value) *ir.Value

// call calls a routine, and returns its result, if it has one.
func (c *compiler) call(r routine, units []unit, numbers []*ir.Value, body routineBody) *ir.Value {
	if c.Ended() {
		return ir.I(0)
	}
	key := instance{routine: r, soft: c.onFail != nil, previewing: c.previewing}
	for i, u := range units {
		key.units[i] = u.classes
	}
	if c.bodies[key] == nil && c.variants[r] >= maxVariants {
		for i, u := range units {
			key.units[i] = c.ofSides(u.sides)
		}
	}
	known := c.routine(key, len(numbers))
	args := make([]*ir.Value, 0, len(units)+len(numbers))
	for _, u := range units {
		args = append(args, u.at)
	}
	for i, x := range numbers {
		c.hold(&known.params[i], x)
		args = append(args, c.As(c.typeOf(&known.params[i]), x))
	}
	if c.open[key] {
		c.learn(&c.recursive)
	}
	if c.bodies[key] == nil {
		c.define(key, known, len(units), body)
	}
	c.felled |= known.felled
	result := ir.I(0)
	if known.result.IsEmpty() {
		c.Call(c.bodies[key], ir.Void, ir.Empty, args...)
	} else {
		result = c.Call(c.bodies[key], c.typeOf(&known.result), known.result.Range, args...)
	}
	if key.soft {
		c.BranchIf(c.failed(), c.onFail)
	}
	return result
}

func (c *compiler) define(key instance, known *summary, units int, body routineBody) {
	fn := &ir.Func{Name: key.name}
	c.bodies[key], c.open[key] = fn, true
	c.variants[key.routine]++
	var us []unit
	var xs []*ir.Value
	for _, classes := range key.units[:units] {
		fn.Params = append(fn.Params, &ir.Value{Op: ir.Param, Type: ir.Int, Range: addresses})
		us = append(us, unit{fn.Params[len(us)], classes})
	}
	for i := range known.params {
		param := &ir.Value{Op: ir.Param, Type: c.typeOf(&known.params[i]), Range: known.params[i].Range}
		fn.Params = append(fn.Params, param)
		if param.Range.IsPoint() {
			param = ir.Constant(param.Type, ir.Encode(param.Type, param.Range.Low))
		}
		xs = append(xs, param)
	}
	onFail, felled, nesting := c.onFail, c.felled, c.nesting
	c.felled, c.nesting = 0, 0
	fn.Body = c.Capture(func() { fn.Result = c.returned(key, known, func() *ir.Value { return body(us, xs) }) }).List
	if c.felled&^known.felled != 0 {
		known.felled, c.changed = known.felled|c.felled, true
	}
	c.onFail, c.felled, c.nesting, c.open[key] = onFail, felled, nesting, false
}

// returned lowers a routine's body. One that may fail softly returns 0 when it does.
func (c *compiler) returned(key instance, known *summary, body func() *ir.Value) *ir.Value {
	var result *ir.Value
	if key.soft {
		result = c.attempt(body, ir.I(0))
	} else {
		result = body()
	}
	if result == nil {
		return nil
	}
	c.hold(&known.result, result)
	if c.Ended() {
		return ir.Constant(c.typeOf(&known.result), 0)
	}
	return c.As(c.typeOf(&known.result), result)
}

// do is call for a routine without a result.
func (c *compiler) do(r routine, units []unit, numbers []*ir.Value, body func(units []unit, numbers []*ir.Value)) {
	c.call(r, units, numbers, func(units []unit, numbers []*ir.Value) *ir.Value {
		body(units, numbers)
		return nil
	})
}

// cases builds a case for each index from 0 to n-1. A few are told apart faster by tests than by a table.
func (c *compiler) cases(index *ir.Value, n int, build func(i int)) {
	const fewCases = 4
	var split func(low, high int)
	split = func(low, high int) {
		if middle := (low + high) / 2; middle == low {
			build(low)
		} else {
			c.IfElse(c.Lt(index, ir.I(middle)), func() { split(low, middle) }, func() { split(middle, high) })
		}
	}
	low, high := int(max(index.Range.Low, 0)), int(min(index.Range.High+1, float64(n)))
	if high-low > fewCases {
		c.Switch(c.Sub(index, ir.I(low)), high-low, func(i int) { build(low + i) })
	} else if low < high {
		split(low, high)
	}
}

// casesOf is cases for a value.
func (c *compiler) casesOf(index *ir.Value, n int, build func(i int) *ir.Value) *ir.Value {
	if index.IsConst() && index.Number() < float64(n) {
		return build(int(index.Number()))
	}
	arms := make([]ir.Arm, n)
	for i := range arms {
		arms[i].Ended = true
		if index.Range.Holds(ir.Point(float64(i))) {
			arms[i] = c.Arm(func() *ir.Value { return build(i) })
		}
	}
	result := c.Join(arms)
	c.cases(index, n, func(i int) { c.Append(arms[i].Code) })
	return c.Get(result)
}

// A sideSet has a bit for each side.
type sideSet uint8

const bothSides sideSet = 3

func only(side combat.Side) sideSet { return 1 << side }

func (s sideSet) has(side combat.Side) bool { return s&only(side) != 0 }

var sides = [...]combat.Side{combat.Players, combat.Monsters}
