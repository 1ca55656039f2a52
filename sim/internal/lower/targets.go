package lower

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A list is candidates on the stack, between two addresses. Each entry is a unit and its keys.
type list struct {
	c          *compiler
	classes    *classes
	first, end *ir.Value
	stride     int
}

// listSize is the most bytes of a list with so many keys.
func (c *compiler) listSize(keys int) int {
	return strideFor(keys) * (1 + max(c.rosters[combat.Players].atOnce, c.rosters[combat.Monsters].atOnce))
}

// maxRanks is the most keys that some action has.
func (c *compiler) maxRanks() int {
	most := 1
	for _, action := range c.actions {
		most = max(most, len(action.Action.Pick.Ranks))
	}
	return most
}

func strideFor(keys int) int {
	stride := 8
	for stride < 8*(1+keys) {
		stride *= 2
	}
	return stride
}

func (l list) word(entry *ir.Value, i int) *ir.Value { return l.c.Load(stackInt, entry, 8*i, ir.Bits) }

func (l list) unit(entry *ir.Value) unit {
	return unit{l.c.Load(stackInt, entry, 0, addresses), l.classes}
}

// between counts the entries from one to another.
func (l list) between(from, to *ir.Value) *ir.Value {
	shift := 0
	for 1<<shift < l.stride {
		shift++
	}
	return l.c.Narrow(l.c.Shr(l.c.Sub(to, from), shift), ir.Between(0, rules.MaxSideUnits))
}

// list lists a use's candidates above the top of the stack, with so many of their keys.
func (c *compiler) list(x use, keys int) list {
	l := list{
		c: c, classes: c.ofSides(only(x.targetSide())), first: c.registerIn(regTop, addresses), stride: strideFor(keys),
	}
	end, mayFail, late := c.NewVar(l.first, addresses), false, keys > 0 && c.scoresLate(x)
	c.stack += c.listSize(keys)
	c.candidates(x, func(x use, t unit, f *filter) {
		words := []*ir.Value{t.at}
		if keys > 0 && !late {
			scores, fails := c.scores(x, t, f)
			words, mayFail = append(words, scores...), mayFail || fails
		}
		entry := c.Get(end)
		for i, word := range words {
			c.Store(stackInt, entry, 8*i, word)
		}
		c.Set(end, c.Narrow(c.Add(entry, c.times(f.passes, l.stride)), addresses))
	})
	l.end = c.Get(end)
	several := c.Lt(c.Add(l.first, ir.I(l.stride)), l.end)
	if late {
		c.If(several, func() { mayFail = l.score(x) })
	}
	if mayFail {
		c.judgeScores(several)
	}
	return l
}

// score fills in each entry's keys, and reports whether one can fail.
func (l list) score(x use) (mayFail bool) {
	c := l.c
	c.scanning(x.scope, func(s scope) {
		x.scope = s
		c.nesting++
		c.For(l.first, l.end, l.stride, func(entry *ir.Value) {
			c.filtered(ir.B(true), func(f *filter) {
				var keys []*ir.Value
				keys, mayFail = c.scores(x, l.unit(entry), f)
				for i, key := range keys {
					c.Store(stackInt, entry, 8*(1+i), key)
				}
			})
		})
		c.nesting--
	})
	return mayFail
}

// best returns the entry with the lowest keys, or with none the first listed, from one entry on.
func (l list) best(from *ir.Value, ranks int) *ir.Value {
	c := l.c
	return c.Choose(c.Eq(c.Add(from, ir.I(l.stride)), l.end), 0, func() *ir.Value { return from }, func() *ir.Value {
		b := c.newBest(max(ranks, 1))
		c.For(from, l.end, l.stride, func(entry *ir.Value) {
			keys := []*ir.Value{l.word(entry, min(ranks, 1))}
			for i := 1; i < ranks; i++ {
				keys = append(keys, l.word(entry, 1+i))
			}
			c.offer(b, ir.B(true), keys, entry)
		})
		return c.Get(b.at)
	})
}

// draw returns one of the entries from one on, at random. A listed fight may pause in a draw, and would
// then write over a list that is above the top of the stack.
func (l list) draw(by stream, from *ir.Value) *ir.Value {
	c := l.c
	setTop := func(top *ir.Value) {
		if c.Variant == Listed {
			c.setRegister(regTop, top)
		}
	}
	setTop(l.end)
	k := c.below(by, l.between(from, l.end))
	setTop(l.first)
	return c.Add(from, c.times(k, l.stride))
}

// find returns the entry of the unit that is wanted, or 0.
func (l list) find(wanted unit, from, to *ir.Value) *ir.Value {
	c := l.c
	if !wanted.meets(l.classes) {
		return ir.I(0)
	}
	found := c.NewVar(ir.I(0), addresses)
	c.For(from, to, l.stride, func(entry *ir.Value) {
		c.Set(found, c.Select(c.Eq(l.unit(entry).at, wanted.at), entry, c.Get(found)))
	})
	return c.Get(found)
}

// next returns the entry to take next, of those from one on: the wanted one, the best, the first listed or any.
func (c *compiler) next(x use, l list, from *ir.Value) *ir.Value {
	wanted := l.find(x.wanted, from, l.end)
	return c.Choose(c.Ne(wanted, ir.I(0)), 0, func() *ir.Value { return wanted }, func() *ir.Value {
		ranks := len(x.ranks())
		if ranks == 0 && !x.inListedOrder() {
			return l.draw(c.streamOf(x.self), from)
		}
		c.spend(l.between(from, l.end), x.scope, &x.Action.Pos)
		return l.best(from, ranks)
	})
}

// takeOut moves an entry to the front of those that are left, which stay in listed order.
func (l list) takeOut(entry, front *ir.Value) {
	c, at := l.c, l.unit(entry).at
	c.Copy(c.Add(front, ir.I(l.stride)), front, c.Sub(entry, front), stackInt)
	c.Store(stackInt, front, 0, at)
}

// aimAtSeveral lists a use's targets on the stack, or leaves by none.
func (c *compiler) aimAtSeveral(x use, none *ir.Value) list {
	l := c.list(x, len(x.ranks()))
	most := ir.I(math.MaxInt32)
	if x.most != nil {
		most = x.most
	}
	if x.inListedOrder() && x.Action.Move == rules.Stay {
		wanted := l.find(x.wanted, l.first, l.end)
		c.If(c.Ne(wanted, ir.I(0)), func() { l.takeOut(wanted, l.first) })
		l.end = c.Min(l.end, c.Add(l.first, c.times(most, l.stride)))
	} else {
		l = c.pickSeveral(x, l, most)
	}
	c.BranchIf(c.Eq(l.first, l.end), none)
	c.setRegister(regTop, l.end)
	return l
}

// pickSeveral returns the part of the list that it has filled with the targets. Those that a move
// has no step for are dropped.
func (c *compiler) pickSeveral(x use, l list, most *ir.Value) list {
	picked, front := c.NewVar(l.first, addresses), c.NewVar(l.first, addresses)
	step := func(at *ir.Var) { c.Set(at, c.Narrow(c.Add(c.Get(at), ir.I(l.stride)), addresses)) }
	c.While(func() *ir.Value {
		return c.And(c.Lt(c.Get(front), l.end), c.Lt(l.between(l.first, c.Get(picked)), most))
	}, func(*ir.Value) {
		l.takeOut(c.next(x, l, c.Get(front)), c.Get(front))
		t, reachable := l.unit(c.Get(front)), ir.B(true)
		step(front)
		if x.Action.Move != rules.Stay {
			reachable = c.As(ir.Bool, c.route(x.scope, t, ir.I(0)))
		}
		c.If(reachable, func() {
			c.Store(stackInt, c.Get(picked), 0, t.at)
			step(picked)
		})
	})
	l.end = c.Get(picked)
	return l
}

// aimMove searches the routes best first, because a search costs more than all the scores.
func (c *compiler) aimMove(x use, none *ir.Value) (unit, *ir.Value) {
	l := c.list(x, len(x.ranks()))
	front, target, steps := c.NewVar(l.first, addresses), c.NewVar(ir.I(0), addresses), c.NewVar(ir.I(0), allSteps)
	c.Block(func(found *ir.Value) {
		c.Loop(func(again *ir.Value) {
			from := c.Get(front)
			c.BranchIf(c.Eq(from, l.end), none)
			entry := c.next(x, l, from)
			t := l.unit(entry)
			c.Set(target, t.at)
			c.Set(steps, c.route(x.scope, t, c.Ne(from, l.first)))
			c.BranchIf(c.Ne(c.Get(steps), ir.I(0)), found)
			l.takeOut(entry, from)
			c.Set(front, c.Narrow(c.Add(from, ir.I(l.stride)), addresses))
			c.Branch(again)
		})
	})
	return unit{c.Get(target), l.classes}, c.Get(steps)
}
