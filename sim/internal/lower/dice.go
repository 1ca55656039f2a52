package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (c *compiler) roll(s scope, e *rules.Expr) *ir.Value {
	from := c.streamOf(s.self)
	switch e.Op { //nolint:exhaustive // the rest are dice
	case rules.Chance:
		return c.chance(from, c.value(s, e.Args[0]))
	case rules.OneOf:
		index := c.below(from, ir.I(len(e.Args)))
		return c.casesOf(index, len(e.Args), func(i int) *ir.Value { return c.value(s, e.Args[i]) })
	case rules.Total:
		return c.total(s, e)
	case rules.Reroll:
		return c.reroll(s, e)
	case rules.Between:
		return c.between(s, e, c.values(s, e.Args))
	default:
		return c.dice(s, e, c.values(s, e.Args))
	}
}

func (c *compiler) between(s scope, e *rules.Expr, x []*ir.Value) *ir.Value {
	exact, sizes := ir.Between(-1<<53, 1<<53), ir.Between(0, rules.MaxSides-1)
	low, lowOK := c.wholeWithin(x[0], exact)
	high, highOK := c.wholeWithin(x[1], exact)
	gap, gapOK := c.wholeWithin(c.arith(ir.Sub, high, low), sizes)
	c.failIf(c.Not(c.And(c.And(lowOK, highOK), gapOK)), s, &e.Pos,
		func(_ *plan.Plan, _ *plan.Build, x, y float64) error {
			return dist.BadRange(x, y)
		}, x...)
	above := c.below(c.streamOf(s.self), c.Add(c.As(ir.Int, c.checked(gap, sizes)), ir.I(1)))
	within := exact.Meet(ir.Range{Low: low.Range.Low, High: high.Range.High, Whole: true})
	return c.checked(c.arith(ir.Add, c.checked(low, exact), above), within)
}

// fewDice is the most dice that are written out, and whose work is not worth counting.
const fewDice = 8

func (c *compiler) dice(s scope, e *rules.Expr, x []*ir.Value) *ir.Value {
	count, countOK := c.wholeWithin(x[0], ir.Between(0, rules.MaxDice))
	sides, sidesOK := c.wholeWithin(x[1], ir.Between(-1<<53, rules.MaxSides))
	sidesOK = c.And(sidesOK, c.Or(c.arith(ir.Lt, ir.I(0), sides), c.arith(ir.Eq, count, ir.I(0))))
	c.failIf(c.Not(c.And(countOK, sidesOK)), s, &e.Pos, func(_ *plan.Plan, _ *plan.Build, x, y float64) error {
		return dist.BadDice(x, y)
	}, x[0], x[1])
	count = c.As(ir.Int, c.checked(count, ir.Between(0, rules.MaxDice)))
	sides = c.As(ir.Int, c.checked(c.arith(ir.Max, sides, ir.I(1)), ir.Between(1, rules.MaxSides)))
	c.If(c.Lt(ir.I(fewDice), count), func() { c.spend(c.times(count, 4), s, &e.Pos) })
	if e.Op == rules.Explode {
		return c.explode(s, e, count, sides)
	}
	kept := count
	if e.Op != rules.Dice {
		kept = c.Min(count, c.count(x[2]))
	}
	result := ir.Range{Low: kept.Range.Low, High: kept.Range.High * sides.Range.High, Whole: true}
	from := c.streamOf(s.self)
	if c.Variant.lists() {
		return c.Choose(c.And(c.Eq(count, ir.I(1)), c.Eq(kept, count)), 0,
			func() *ir.Value { return c.Add(c.below(from, sides), ir.I(1)) },
			func() *ir.Value { return c.Narrow(c.hostRoll(s, withLeaves(e, len(x)), nil, x), result) })
	}
	// All of them, the best, or all but the worst need no sorting.
	simple := c.Or(c.Eq(kept, ir.I(1)), c.Le(c.Sub(count, ir.I(1)), kept))
	return c.Narrow(c.Choose(simple, 0, func() *ir.Value {
		sum, best, worst := c.rollEach(from, count, sides, e.Op)
		if e.Op == rules.Dice {
			return sum
		}
		return c.Select(c.Eq(kept, count), sum, c.Select(c.Eq(kept, ir.I(1)), best, c.Sub(sum, worst)))
	}, func() *ir.Value {
		signed := count
		if e.Op == rules.KeepLowest {
			signed = c.Sub(ir.I(0), count)
		}
		c.charge(c.Add(c.times(count, 16), ir.I(60)))
		return c.Host(HostKeep, false, ir.Between(0, rules.MaxDice*rules.MaxSides), c.newStream(from), signed,
			sides, kept)
	}), result)
}

// rollEach rolls dice, and returns their sum, and the best and the worst to keep.
func (c *compiler) rollEach(from stream, count, sides *ir.Value, op rules.Op) (sum, best, worst *ir.Value) {
	faces := ir.Range{High: sides.Range.High, Whole: true}
	sums := sumOf(count.Range.High, faces)
	total, high, low := c.NewVar(count, sums), c.NewVar(ir.I(0), faces), c.NewVar(sides, faces)
	held := stream{local: c.NewVar(c.stateOf(from), ir.Bits)}
	die := func(*ir.Value) {
		face := c.below(held, sides)
		c.Set(total, c.Narrow(c.Add(c.Get(total), face), sums))
		if op != rules.Dice {
			c.Set(high, c.Max(c.Get(high), face))
			c.Set(low, c.Min(c.Get(low), face))
		}
	}
	if c.Unroll && count.IsConst() && count.Number() <= fewDice {
		for range count.Bits {
			die(nil)
		}
	} else {
		c.For(ir.I(0), count, 1, die)
	}
	c.setState(from, c.Get(held.local))
	best, worst = c.Add(c.Get(high), ir.I(1)), c.Add(c.Get(low), ir.I(1))
	if op == rules.KeepLowest {
		best, worst = worst, best
	}
	return c.Get(total), best, worst
}

// explode rolls each die again, and adds that, for as long as it shows its highest face.
func (c *compiler) explode(s scope, e *rules.Expr, count, sides *ir.Value) *ir.Value {
	sums := ir.Range{High: count.Range.High * sides.Range.High * (1 + rules.Explosions), Whole: true}
	if c.Variant.lists() {
		return c.Narrow(c.hostRoll(s, withLeaves(e, 2), nil, []*ir.Value{count, sides}), sums)
	}
	sum := c.NewVar(ir.I(0), sums)
	c.repeat(count, func() {
		c.Block(func(stands *ir.Value) {
			c.repeat(ir.I(1+rules.Explosions), func() {
				face := c.Add(c.below(c.streamOf(s.self), sides), ir.I(1))
				c.Set(sum, c.Narrow(c.Add(c.Get(sum), face), sums))
				c.BranchIf(c.Ne(face, sides), stands)
				c.charge(ir.I(4))
			})
		})
	})
	return c.Get(sum)
}

// reroll is a loop, so that its formula is written once.
func (c *compiler) reroll(s scope, e *rules.Expr) *ir.Value {
	var result *ir.Var
	first := c.NewVar(ir.B(true), ir.Flag)
	c.Loop(func(again *ir.Value) {
		x := c.value(s, e.Args[0])
		result = c.NewVar(x, ir.Empty)
		c.If(c.Get(first), func() {
			c.Set(first, ir.B(false))
			c.If(c.Not(c.greater(x, c.value(s, e.Args[1]))), func() {
				c.spend(ir.I(2+c.effort(e.Args[0])), s, &e.Pos)
				c.Branch(again)
			})
		})
	})
	if result == nil {
		return ir.I(0)
	}
	return c.Get(result)
}

func (c *compiler) total(s scope, e *rules.Expr) *ir.Value {
	n := c.count(c.value(s, e.Args[0]))
	c.Long = c.Long || n.Range.High > rules.MaxDice
	total, values := c.NewVar(ir.F(0), ir.Anything), ir.Empty
	c.repeat(n, func() {
		c.spend(ir.I(2+c.effort(e.Args[1])), s, &e.Pos)
		x := c.value(s, e.Args[1])
		values = x.Range
		c.Set(total, c.Add(c.Get(total), x))
	})
	return c.finite(s, &e.Pos, c.Narrow(c.Get(total), sumOf(n.Range.High, values)))
}

// repeat counts down, so that nothing but what is left tells two paused loops apart.
func (c *compiler) repeat(n *ir.Value, body func()) {
	if n.Is(1) {
		body()
		return
	}
	c.If(c.Lt(ir.I(0), n), func() {
		left := c.NewVar(n, ir.Point(0))
		c.Loop(func(again *ir.Value) {
			c.Set(left, c.Narrow(c.Sub(c.Get(left), ir.I(1)), counts))
			body()
			c.BranchIf(c.Lt(ir.I(0), c.Get(left)), again)
		})
	})
}

// A Roll is arithmetic on dice, whose distribution the host works out and takes a path through.
// Its Local nodes are the operands.
type Roll struct {
	Formula  *rules.Expr
	Operands int
	Sites    map[*rules.Expr]int // of each of its other nodes
}

// isPlain reports whether a node needs all of its arguments, and nothing else but chance.
func isPlain(e *rules.Expr) bool {
	return e.Op.IsArithmetic() || e.Op.Rolls() && e.Op != rules.OneOf && e.Op != rules.Reroll && e.Op != rules.Total
}

// plainRolls counts the rolls that plain nodes lead to, and the nodes under them all.
func plainRolls(e *rules.Expr) (rolls, leaves int) {
	if !isPlain(e) {
		return 0, 1
	}
	for _, arg := range e.Args {
		r, l := plainRolls(arg)
		rolls, leaves = rolls+r, leaves+l
	}
	rolls += int(truth(e.Op.Rolls()))
	if rolls == 0 {
		return 0, 1
	}
	return rolls, leaves
}

// rollsTogether reports whether listing a node's values beats listing each of its rolls in turn.
func rollsTogether(e *rules.Expr) bool {
	rolls, leaves := plainRolls(e)
	return rolls > 1 && leaves <= MaxOperands
}

func (c *compiler) listRoll(s scope, e *rules.Expr) *ir.Value {
	var leaves []*ir.Value
	origins := map[*rules.Expr]*rules.Expr{}
	var build func(e *rules.Expr) *rules.Expr
	build = func(e *rules.Expr) *rules.Expr {
		if rolls, _ := plainRolls(e); rolls == 0 {
			leaves = append(leaves, c.value(s, e))
			return &rules.Expr{Op: rules.Local, Index: len(leaves) - 1}
		}
		node := &rules.Expr{Op: e.Op}
		for _, arg := range e.Args {
			node.Args = append(node.Args, build(arg))
		}
		origins[node] = e
		return node
	}
	root := build(e)
	return c.hostRoll(s, root, origins, leaves)
}

// withLeaves returns a node like e whose arguments are operands. Only its dice are known to be good.
func withLeaves(e *rules.Expr, n int) *rules.Expr {
	node := &rules.Expr{Op: e.Op}
	for i := range n {
		node.Args = append(node.Args, &rules.Expr{Op: rules.Local, Index: i})
	}
	return node
}

func (c *compiler) hostRoll(
	s scope, root *rules.Expr, origins map[*rules.Expr]*rules.Expr, leaves []*ir.Value,
) *ir.Value {
	roll := Roll{root, len(leaves), map[*rules.Expr]int{}}
	rules.Walk(root, func(node *rules.Expr) {
		if origin := origins[node]; origin != nil {
			roll.Sites[node] = int(c.site(s, &origin.Pos, nil).Bits)
		}
	})
	c.Rolls = append(c.Rolls, roll)
	c.mayMerge()
	c.setFloats(regOperands, leaves...)
	x := c.Bitcast(ir.Float, c.Host(HostRoll, true, ir.Bits, ir.I(len(c.Rolls)-1)))
	c.If(c.Not(c.isFinite(x)), func() { c.fail(c.register(regSite), s.self, s.other(c)) })
	return c.checked(x, ir.Finite)
}
