package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (c *compiler) hp(u unit) *ir.Value { return c.load(u, c.stored(rules.HP)) }

// isSpent tests whether hp counts as 0. Its rounding error is in proportion to what the unit began with.
func (c *compiler) isSpent(u unit, hp *ir.Value) *ir.Value {
	if hp.Range.Whole {
		return c.arith(ir.Lt, hp, ir.I(1))
	}
	return c.Le(hp, c.tolerance(c.load(u, c.spawnValue(rules.HP))))
}

// setHP returns the hp that it stored.
func (c *compiler) setHP(u unit, hp *ir.Value) *ir.Value {
	if hp.Range.Whole {
		hp = c.arith(ir.Max, hp, ir.I(0))
	} else {
		hp = c.Narrow(c.Select(c.isSpent(u, hp), ir.F(0), hp), positive)
	}
	c.store(u, c.stored(rules.HP), hp)
	return hp
}

func (c *compiler) isZero(x *ir.Value) *ir.Value { return c.Not(c.arith(ir.Lt, ir.I(0), x)) }

// damage has the dealer of a scope deal an amount, and returns it with any
// overkill. stands says that the target is known to.
func (c *compiler) damage(t unit, s scope, amount *ir.Value, stands bool) *ir.Value {
	blamed, hears := ir.I(0), c.hears(t, rules.OnDamage) || c.hears(t, rules.OnHurt)
	if c.Variant.tells() {
		blamed = ir.I(s.blamed)
	}
	action := ir.I(0)
	if hears {
		action = s.action
	}
	r, numbers := routine{name: "damage", index: int(truth(stands))}, []*ir.Value{
		c.arith(ir.Max, amount, ir.I(0)), action, blamed,
	}
	return c.call(r, []unit{t, s.dealer}, numbers, func(us []unit, x []*ir.Value) *ir.Value {
		t, blow := us[0], seen{other: us[1], action: x[1], amount: x[0]}
		return c.whileStanding(t, stands, func() *ir.Value {
			if !c.hears(t, rules.OnDamage) {
				return c.hurt(t, blow, x[2])
			}
			blow.amount = c.arith(ir.Max, c.fire(rules.OnDamage, t, blow), ir.I(0))
			return c.whileStanding(t, false, func() *ir.Value { return c.hurt(t, blow, x[2]) })
		})
	})
}

func (c *compiler) whileStanding(u unit, known bool, value func() *ir.Value) *ir.Value {
	if known {
		return value()
	}
	return c.Choose(c.stands(u), 0, value, func() *ir.Value { return ir.I(0) })
}

func (c *compiler) hurt(t unit, blow seen, blamed *ir.Value) *ir.Value {
	before := c.hp(t)
	left := c.arith(ir.Sub, before, blow.amount)
	lost := func() *ir.Value { return c.arith(ir.Min, before, blow.amount) }
	c.credit(t, rules.DamageTaken, lost)
	c.credit(blow.other, rules.DamageDealt, lost)
	if !c.hears(t, rules.OnHurt) && c.Variant == Plain {
		// Nothing can see the unit between the blow and its death, so one test serves for both.
		c.IfElse(c.isSpent(t, left), func() {
			c.store(t, c.stored(rules.HP), ir.I(0))
			if c.hears(t, rules.OnDeath) {
				c.dieIfSpent(t, blow.other)
			} else {
				c.fall(t, blow.other)
			}
		}, func() { c.store(t, c.stored(rules.HP), c.checked(left, positive)) })
		return blow.amount
	}
	after := c.setHP(t, left)
	c.tell(event{
		kind: combat.Damaged, unit: t, other: blow.other, named: blamed,
		amount: blow.amount, value: after, lost: c.arith(ir.Sub, before, after),
	})
	if c.hears(t, rules.OnHurt) {
		c.If(c.greater(blow.amount, ir.I(0)), func() { c.fire(rules.OnHurt, t, blow) })
	}
	c.dieIfSpent(t, blow.other)
	return blow.amount
}

// dieIfSpent runs on_death for a unit at 0 hp. Unless that raises its hp, it falls.
func (c *compiler) dieIfSpent(u, dealer unit) {
	c.If(c.isZero(c.hp(u)), func() {
		c.do(routine{name: "die"}, []unit{u, dealer}, nil, func(us []unit, _ []*ir.Value) {
			u, dealer := us[0], us[1]
			c.Block(func(spared *ir.Value) {
				c.BranchIf(c.Or(c.Not(c.stands(u)), c.As(ir.Bool, c.load(u, c.running(rules.OnDeath)))), spared)
				if c.hears(u, rules.OnDeath) {
					c.fire(rules.OnDeath, u, seen{other: dealer})
					c.BranchIf(c.Not(c.And(c.isZero(c.hp(u)), c.stands(u))), spared)
				}
				c.fall(u, dealer)
			})
		})
	})
}

func (c *compiler) fall(u, dealer unit) {
	c.retire(u, combat.Fallen)
	c.tell(event{kind: combat.UnitFell, unit: u, other: dealer})
	c.credit(u, rules.Falls, just(ir.I(1)))
	c.credit(dealer, rules.Kills, just(ir.I(1)))
	c.fire(rules.OnKill, dealer, seen{other: u})
	c.bySide(u, func(u unit) {
		c.eachHearing(rules.OnAllyDeath, u.side(), c.end(u.side()), func(ally unit) {
			c.If(c.Not(c.same(ally, u)), func() { c.fire(rules.OnAllyDeath, ally, seen{other: u}) })
		})
	})
}

// takes is the product of a unit's factors on a type of damage: its build's, and each of its statuses' once.
func (c *compiler) takes(s scope, e *rules.Expr) *ir.Value {
	u := s.who(e.Who)
	product := c.load(u, c.column(cellKey{name: "takes", of: e.Word},
		source{domain: positive, ofBuild: func(b *plan.Build) float64 { return b.Takes(e.Word) }}))
	hasFactor := func(status int) bool { return c.statuses[status].Status.Takes[e.Word] != nil }
	for _, status := range c.bearable(u, hasFactor) {
		piece := c.statuses[status]
		factor := c.arith(ir.Max, c.value(c.scope(piece, u), piece.Status.Takes[e.Word]), ir.I(0))
		product = c.finite(s, &e.Pos, c.arith(ir.Mul, product, c.either(c.bears(u, status), factor, ir.I(1))))
	}
	return product
}

// retire takes a standing unit out of the fight.
func (c *compiler) retire(u unit, state combat.State) {
	c.do(routine{name: "retire", index: int(state)}, []unit{u}, nil, func(us []unit, _ []*ir.Value) {
		u := us[0]
		c.setUnitState(u, state)
		c.charge(ir.I(8))
		c.bySide(u, c.strikeOff)
		c.clearStatuses(u)
		c.vacate(u)
	})
}

func (c *compiler) heal(t, healer unit, amount *ir.Value) {
	c.If(c.stands(t), func() {
		before := c.hp(t)
		raised := c.arith(ir.Min, c.arith(ir.Add, before, amount), c.load(t, c.spawnValue(rules.HP)))
		after := c.setHP(t, c.arith(ir.Max, before, raised))
		gained := c.arith(ir.Max, c.arith(ir.Sub, after, before), ir.I(0))
		c.credit(healer, rules.HealingDone, just(gained))
		c.tell(event{kind: combat.Healed, unit: t, other: healer, amount: gained, value: after})
	})
}

// setStat stores a stat, within its bounds, and tells of it as kind.
func (c *compiler) setStat(u, dealer unit, stat int, x *ir.Value, kind combat.EventKind) {
	before := c.load(u, c.now(stat))
	if stat == rules.HP {
		c.If(c.stands(u), func() { c.setHP(u, x) })
	} else {
		c.store(u, c.stored(stat), c.bounded(stat, x))
		c.restate(u, stat)
	}
	if c.Variant.tells() || c.Variant == Counted && stat == rules.HP && kind != combat.CostPaid {
		after := c.load(u, c.now(stat))
		e := event{
			kind: kind, unit: u, other: dealer, index: stat, amount: c.arith(ir.Sub, after, before), value: after,
		}
		if kind == combat.CostPaid {
			e.amount = c.negate(e.amount)
		} else if stat == rules.HP {
			e.lost = c.arith(ir.Max, c.negate(e.amount), ir.I(0))
		}
		c.If(c.Not(c.arith(ir.Eq, after, before)), func() { c.tell(e) })
	}
	if stat == rules.HP {
		c.dieIfSpent(u, dealer)
	}
}

func (c *compiler) revive(u unit, s scope, amount *ir.Value, pos *diag.Pos) {
	amount = c.arith(ir.Min, amount, c.load(u, c.spawnValue(rules.HP)))
	c.bySide(u, func(u unit) {
		present := c.Le(c.first(u.side()), u.at) // and not of a wave that is past
		if u.side() == combat.Players || c.waves().Is(1) {
			present = ir.B(true)
		}
		c.If(c.And(c.And(c.is(u, combat.Fallen), c.Not(c.isSpent(u, amount))), present), func() {
			c.setUnitState(u, combat.Standing)
			c.store(u, c.stored(rules.HP), c.checked(amount, positive))
			c.charge(c.size(u.side()))
			c.muster(u.side())
			c.enter(u, c.nobody(), s, pos)
			c.rejoinTimeline(u)
			c.tell(event{kind: combat.UnitRevived, unit: u, other: s.self, value: amount})
			c.arrive(u)
		})
	})
}

func (c *compiler) leave(u unit) {
	c.If(c.stands(u), func() {
		c.retire(u, combat.Left)
		c.tell(event{kind: combat.UnitLeft, unit: u})
	})
}
