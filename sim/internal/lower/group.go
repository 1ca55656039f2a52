package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A scan evaluates formulas that do not roll for each unit of a side. A group within them
// cannot read that unit, so it is evaluated once, and its work is the scan's.
type scan struct {
	before ir.Code
	groups map[*rules.Expr]*sharedGroup
}

type sharedGroup struct {
	value         *ir.Value // if it is evaluated before the scan
	known, result *ir.Var   // if it could fail, and so waits until it is needed
}

// scanning builds a scan in the scope that it gives to build.
func (c *compiler) scanning(s scope, build func(s scope)) {
	s.scan, s.guarded = &scan{groups: map[*rules.Expr]*sharedGroup{}}, false
	body := c.Capture(func() { build(s) })
	c.Append(s.scan.before)
	c.Append(body)
}

// chargeScan counts the work of evaluating so many nodes for each unit of a side.
func (c *compiler) chargeScan(s scope, side combat.Side, near bool, nodes int, site func() *ir.Value) {
	units := c.size(side)
	if near { // most are passed over at a glance
		units = c.Add(c.Shr(units, 3), ir.I(1))
	}
	c.charge(c.Mul(units, ir.I(2+nodes/4)))
	if c.rosters[side].atOnce > fewUnits || c.nesting > 1 {
		c.poll(s.self, site)
	}
}

// sideOf returns the side that a group names, and whether it takes in all who have been on it.
func sideOf(self unit, group int) (side combat.Side, all bool) {
	return [...]combat.Side{
		rules.Enemies: 1 - self.side(), rules.Allies: self.side(),
		rules.Players: combat.Players, rules.Monsters: combat.Monsters,
	}[group%rules.All], group >= rules.All
}

func (c *compiler) group(s scope, e *rules.Expr) *ir.Value {
	evaluate := func() *ir.Value {
		return c.valueBySide(s.self, func(self unit) *ir.Value {
			inner := s
			inner.self = self
			return c.overSide(inner, e)
		})
	}
	if s.scan == nil {
		return evaluate()
	}
	shared := s.scan.groups[e]
	if shared != nil && shared.value != nil {
		return shared.value
	}
	nesting := c.nesting
	c.nesting--
	arm := c.Arm(evaluate)
	c.nesting = nesting
	if shared == nil {
		shared = new(sharedGroup)
		s.scan.groups[e] = shared
		s.scan.before = c.Extend(s.scan.before, func() {
			if !s.guarded && !hasEffect(arm.Code) {
				c.Append(arm.Code)
				shared.value = arm.Value
				return
			}
			shared.known = c.NewVar(ir.B(false), ir.Flag)
			shared.result = c.NewVar(ir.Constant(arm.Value.Type, 0), arm.Value.Range)
		})
	}
	if shared.value != nil {
		return shared.value
	}
	c.If(c.Not(c.Get(shared.known)), func() {
		c.Append(arm.Code)
		c.Set(shared.result, arm.Value)
		c.Set(shared.known, ir.B(true))
	})
	return c.Get(shared.result)
}

func hasEffect(code ir.Code) bool {
	found := code.Ended
	ir.Walk(code.List, func(v *ir.Value) { found = found || ir.Store <= v.Op && v.Op <= ir.Pause })
	return found
}

// overSide is count, sum, highest or lowest.
func (c *compiler) overSide(s scope, e *rules.Expr) *ir.Value {
	side, all := sideOf(s.self, e.Index)
	where := e.Args[0]
	if e.Op == rules.Count && where.Op == rules.Number && !all {
		return c.Select(c.test(s, where), c.get(c.standing(side)), ir.I(0))
	}
	size := c.nodes(e.Args...)
	if s.scan == nil {
		c.chargeScan(s, side, c.terms.Grid && boundOnDistance(where) != nil, size, func() *ir.Value {
			return c.site(s, &e.Pos, nil)
		})
	}
	room, reach := ir.Between(0, c.rosters[side].atOnce), c.nearness(s, where)
	each := func(visit func(unit, *ir.Value)) { c.eachWithin(s.self, reach, side, size, visit) }
	if all {
		room, reach = ir.Between(0, c.rosters[side].inAll), nil
		each = func(visit func(unit, *ir.Value)) { c.eachEver(side, size, func(t unit) { visit(t, ir.B(true)) }) }
	}
	members, total, values := c.NewVar(ir.I(0), room), c.NewVar(ir.F(0), ir.Anything), ir.Empty
	c.If(c.mayBeNear(s.self, side, reach), func() {
		c.scanning(s, func(scanned scope) {
			each(func(t unit, stands *ir.Value) {
				c.filtered(stands, func(f *filter) {
					f.require(func() *ir.Value { return c.test(scanned.at(t), where) })
					if e.Op != rules.Count {
						inner := s.at(t)
						inner.scan = nil // it may roll
						x := f.compute(func() *ir.Value { return c.value(inner, e.Args[1]) })
						values = values.Union(x.Range)
						c.Set(total, c.Select(f.passes, c.gather(e.Op, c.Get(total), c.Get(members), x), c.Get(total)))
					}
					c.Set(members, c.Narrow(c.Add(c.Get(members), f.passes), room))
				})
			})
		})
	})
	if e.Op == rules.Count {
		return c.Get(members)
	}
	values = values.Union(ir.Point(0))
	if e.Op == rules.Sum {
		values = sumOf(room.High, values)
	}
	return c.finite(s, &e.Pos, c.Narrow(c.Get(total), values))
}

// gather adds a member's value to what the members before it came to.
func (c *compiler) gather(op rules.Op, total, members, x *ir.Value) *ir.Value {
	x = c.As(ir.Float, x)
	first := c.Eq(members, ir.I(0))
	switch op { //nolint:exhaustive // the others add
	case rules.Highest:
		return c.Select(first, x, c.Max(total, x))
	case rules.Lowest:
		return c.Select(first, x, c.Min(total, x))
	default:
		return c.Add(total, x)
	}
}

// nearness returns the greatest distance that a where allows, or nil.
func (c *compiler) nearness(s scope, where *rules.Expr) *ir.Value {
	if bound := boundOnDistance(where); bound != nil {
		return c.count(c.value(s, bound))
	}
	return nil
}

// boundOnDistance returns the number by which a where begins by bounding the distance, or nil.
func boundOnDistance(where *rules.Expr) *rules.Expr {
	switch op := where.Op; {
	case op == rules.And:
		return boundOnDistance(where.Args[0])
	case (op == rules.Equal || op == rules.Less || op == rules.LessOrEqual) &&
		where.Args[0].Op == rules.Distance && where.Args[1].Op == rules.Number:
		return where.Args[1]
	default:
		return nil
	}
}

// A filter tests one unit. What is cheap and harmless is computed whether or not the unit
// has passed so far, which spares branches that are hard to guess.
type filter struct {
	c      *compiler
	passes *ir.Value
	skip   *ir.Value

	tests     *ir.Value // passes, without the first
	committed bool
}

func (c *compiler) filtered(passes *ir.Value, build func(f *filter)) {
	c.Block(func(skip *ir.Value) { build(&filter{c, passes, skip, ir.B(true), false}) })
}

// compute returns a value that counts only if the unit passes.
func (f *filter) compute(value func() *ir.Value) *ir.Value {
	if f.passes.Is(0) {
		f.commit()
		return ir.I(0)
	}
	arm := f.c.Arm(value)
	if !arm.Pure() || len(arm.List) > 2*cheap {
		f.commit()
	}
	f.c.Append(arm.Code)
	return arm.Value
}

func (f *filter) require(test func() *ir.Value) {
	holds := f.c.As(ir.Bool, f.compute(test))
	f.passes, f.tests = f.c.And(f.passes, holds), f.c.And(f.tests, holds)
}

// commit goes on only if the unit has passed.
func (f *filter) commit() {
	f.c.BranchIf(f.c.Not(f.passes), f.skip)
	f.passes, f.committed = ir.B(true), true
}
