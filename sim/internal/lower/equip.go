package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// equip has the host draw an option, and gives self the build that it leads to. If a
// formula must be higher after that and is not, it puts the record back as it was.
func (c *compiler) equip(s scope, st *rules.Statement) {
	u := s.self
	c.If(c.And(c.isPlayer(u), c.stands(u)), func() {
		c.learn(&c.equips)
		unlisted := c.holds("equips unlisted builds", func(p *plan.Plan) bool {
			return slices.ContainsFunc(p.Kinds, func(k *plan.Kind) bool {
				return k.Listed == nil && k.Class.Side == combat.Players
			})
		})
		c.spend(c.Add(ir.I(2*hostTicks), c.times(unlisted, plan.BuildTicks/2)), s, &st.Pos)
		c.mayMerge()
		site := c.site(s, &st.Pos, nil)
		c.Sites[len(c.Sites)-1].Equip = st
		found := c.Host(HostEquip, true, ir.Between(-1, 1<<52), u.at, site, c.newStream(c.streamOf(u)),
			c.presentWave())
		c.If(c.Lt(found, ir.I(0)), func() { c.fail(site, u, c.nobody()) })
		c.If(c.Lt(ir.I(0), found), func() {
			told := event{kind: combat.OptionEquipped, unit: u, named: c.Or(ir.I(st.Index<<32), c.Shr(found, 32))}
			swap := func() { c.rebuild(u, st.Index, c.Narrow(c.And(found, ir.I(math.MaxInt32)), addresses)) }
			before := c.readings(u)
			c.IfElse(c.isBetter(s, st.Value, swap), func() {
				c.tell(told)
				c.tellChanges(u, before)
			}, func() {
				told.kind = combat.OptionDeclined
				c.tell(told)
			})
		})
	})
}

// isBetter makes a change to self, and takes it back unless a formula, which may be nil, has risen.
func (c *compiler) isBetter(s scope, worth *rules.Expr, change func()) *ir.Value {
	if worth == nil {
		change()
		return ir.B(true)
	}
	cells := slices.DeleteFunc(c.recordCells(), func(f *cell) bool { return f == c.unitStream() || f.count > 1 })
	saved := make([]*ir.Value, len(cells))
	for i, f := range cells {
		saved[i] = c.Load(&f.Field, s.self.at, f.offset, f.Range())
	}
	before := c.value(s, worth)
	change()
	better := c.greater(c.value(s, worth), before)
	c.If(c.Not(better), func() {
		for i, f := range cells {
			c.Store(&f.Field, s.self.at, f.offset, saved[i])
		}
	})
	return better
}

// readings returns how each of a unit's stats reads, where events are told.
func (c *compiler) readings(u unit) (stats []*ir.Value) {
	for stat := 0; c.Variant == Told && stat < len(c.terms.Stats); stat++ {
		stats = append(stats, c.load(u, c.now(stat)))
	}
	return stats
}

func (c *compiler) tellChanges(u unit, before []*ir.Value) {
	for stat, after := range c.readings(u) {
		c.If(c.Not(c.arith(ir.Eq, after, before[stat])), func() {
			change := c.arith(ir.Sub, after, before[stat])
			c.tell(event{kind: combat.StatChanged, unit: u, other: u, index: stat, amount: change, value: after})
		})
	}
}

// rebuild gives a unit all that a template fixes, and works its stats out again. Its options in a group are new.
func (c *compiler) rebuild(u unit, group int, template *ir.Value) {
	c.do(routine{name: "rebuild", index: group}, []unit{u}, []*ir.Value{template}, func(us []unit, x []*ir.Value) {
		u, template := us[0], x[0]
		for _, f := range c.recordCells() {
			if f.source != nil && !f.source.mutable {
				c.Store(&f.Field, u.at, f.offset, c.fromTemplate(u, f, template))
			}
		}
		before := make([]*ir.Value, len(c.terms.Stats))
		for stat, def := range c.terms.Stats {
			if def.Shared {
				continue
			}
			spawn := c.spawnValue(stat)
			before[stat] = c.load(u, spawn)
			c.If(c.Eq(c.depth(u, stat), ir.I(0)), func() {
				if spawn.needed {
					c.store(u, spawn, c.Narrow(c.fromTemplate(u, spawn, template), spawn.rangeFor(u.ids)))
				}
			})
		}
		c.byDepth(u, func(stat int) {
			c.workOut(u, stat, func(s scope) *ir.Value {
				s.equipping = 1 + group
				return c.modified(s, stat, c.Choose(c.hasQuota(u, stat), 0,
					func() *ir.Value { return c.load(u, c.spawnBase(stat)) },
					func() *ir.Value { return c.spawnRoll(s, stat, s.piece.Formula) }))
			}, func(unit, int, *ir.Value) {})
		})
		for stat, def := range c.terms.Stats {
			if def.Start == nil && !def.Shared {
				c.moveStat(u, stat, before[stat])
			}
		}
	})
}

// moveStat moves a stored stat by the change in its spawn value.
func (c *compiler) moveStat(u unit, stat int, before *ir.Value) {
	spawn, stored := c.load(u, c.spawnValue(stat)), c.load(u, c.stored(stat))
	written := c.setting(cellKey{name: "written", index: stat}, ir.Flag, func(p *plan.Plan) float64 {
		return truth(stat == rules.HP || p.Reached.Written[stat])
	})
	c.If(c.Not(c.arith(ir.Eq, spawn, before)), func() {
		c.store(u, c.stored(stat), c.Choose(c.As(ir.Bool, written), 0, func() *ir.Value {
			moved := c.arith(ir.Add, spawn, c.arith(ir.Sub, stored, before))
			moved = c.clamp(moved, ir.F(ir.Finite.Low), ir.F(ir.Finite.High))
			if stat == rules.HP {
				return c.arith(ir.Max, moved, c.arith(ir.Min, stored, ir.I(1)))
			}
			return c.bounded(stat, moved)
		}, func() *ir.Value { return spawn }))
		c.restate(u, stat)
	})
}

// spawnBase is the base value that a stat had at spawn.
func (c *compiler) spawnBase(stat int) *cell {
	return c.counter(cellKey{name: "spawn base", index: stat}, ir.Finite)
}

// spawnRoll evaluates a stat's base or one of its modifiers. A unit that may equip remembers its
// rolls, and gets the same again: a sampled one by where its stream stood, and a listed one by their values.
func (c *compiler) spawnRoll(s scope, stat int, e *rules.Expr) *ir.Value {
	if !c.equips || s.self.side() != combat.Players || !c.mayRoll(e) {
		return c.value(s, e)
	}
	key, isNew := cellKey{name: "first roll", index: stat}, false
	if s.piece.Owner == plan.OfTrait {
		key.of, isNew = s.piece, s.equipping == 1+s.piece.Trait.Group
	}
	mark, first := c.declare(key, inRecord, ir.Bits), ir.I(0) // 0 until it has rolled
	if s.equipping != 0 && !isNew {
		first = c.load(s.self, c.need(mark))
	}
	rolled := c.Ne(first, ir.I(0))
	if c.Variant.lists() {
		c.store(s.self, mark, ir.I(1))
		return c.listedSpawnRoll(s, e, rolled)
	}
	stream := c.streamOf(s.self)
	now := c.stateOf(stream)
	first = c.Select(rolled, first, now)
	c.store(s.self, mark, first)
	c.setState(stream, first)
	x := c.value(s, e)
	c.setState(stream, c.Select(rolled, now, c.stateOf(stream)))
	return x
}

// listedSpawnRoll keeps the value of each roll. One whose dice depend on the unit may no
// longer be the same roll, and makes the fight too large to solve.
func (c *compiler) listedSpawnRoll(s scope, e *rules.Expr, rolled *ir.Value) *ir.Value {
	var rolls []*rules.Expr
	var withLocals func(e *rules.Expr) *rules.Expr
	withLocals = func(e *rules.Expr) *rules.Expr {
		if !c.mayRoll(e) {
			return e
		}
		if e.Op.Rolls() || e.Op == rules.Named {
			rolls = append(rolls, e)
			return &rules.Expr{Op: rules.Local, Index: len(rolls) - 1}
		}
		out := new(*e)
		out.Args = slices.Clone(e.Args)
		for i, arg := range e.Args {
			out.Args[i] = withLocals(arg)
		}
		return out
	}
	rest := withLocals(e)
	if slices.ContainsFunc(rolls, readsUnit) {
		c.If(rolled, func() { c.setRegister(regTooWide, ir.I(1)) })
		return c.value(s, e)
	}
	s.locals = make([]local, len(rolls))
	for i, roll := range rolls {
		kept := c.counter(cellKey{name: "kept roll", of: roll}, ir.Finite)
		s.locals[i].value = c.Choose(rolled, 0, func() *ir.Value { return c.load(s.self, kept) },
			func() *ir.Value { return c.value(s, roll) })
		c.store(s.self, kept, s.locals[i].value)
	}
	return c.value(s, rest)
}

// mayRoll reports whether a formula, or any version of one that it names, draws.
func (c *compiler) mayRoll(e *rules.Expr) bool {
	if e.Op == rules.Named {
		versions := c.bySlot[plan.Slot{Role: plan.Formula, Index: e.Index}]
		if slices.ContainsFunc(versions, func(p *plan.Piece) bool { return c.mayRoll(p.Formula) }) {
			return true
		}
	}
	return e.Op.Rolls() || slices.ContainsFunc(e.Args, c.mayRoll)
}

func readsUnit(e *rules.Expr) bool {
	return e.Op == rules.Named || len(e.Args) == 0 && e.Op != rules.Number || slices.ContainsFunc(e.Args, readsUnit)
}
