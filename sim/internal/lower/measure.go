package lower

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// total is one of a unit's totals. It is kept only once some formula reads it.
func (c *compiler) totalCell(which int) *cell {
	r := positive
	if which == rules.Kills || which == rules.Falls {
		r = counts
	}
	return c.declare(cellKey{name: "total", index: which}, inRecord, r)
}

// credit adds to a total. The unit may be nobody.
func (c *compiler) credit(u unit, which int, amount func() *ir.Value) {
	if f := c.totalCell(which); f.needed && len(u.ids) > 0 {
		sum := c.Add(c.load(u, f), c.As(f.Type, amount()))
		c.store(u, f, c.Narrow(c.Min(sum, ir.Constant(f.Type, ir.Encode(f.Type, f.declared.High))), f.declared))
	}
}

func just(x *ir.Value) func() *ir.Value { return func() *ir.Value { return x } }

// selfless is the scope of measures, objectives and shared stats.
func (c *compiler) selfless() scope { return c.termsScope(c.nobody()) }

// measure writes the measures of the fight that has ended, each NaN where its when fails.
func (c *compiler) measure(fight, outcome *ir.Value) {
	s, measures := c.selfless(), c.terms.Measures
	s.outcome, s.locals = outcome, make([]local, len(measures))
	for i, m := range measures {
		row := c.times(fight, 8*len(measures))
		c.charge(ir.I(1 + c.effort(m.Value, m.When)))
		put := func(x *ir.Value) { c.Store(sharedInt, row, c.Layout.Measures+8*i, x) }
		counted := ir.B(true)
		if m.When != nil {
			counted = c.test(s, m.When)
		}
		c.IfElse(counted, func() {
			s.locals[i].value = c.value(s, m.Value)
			put(c.Bitcast(ir.Int, c.Add(c.As(ir.Float, s.locals[i].value), ir.F(0))))
		}, func() { put(bits(math.Float64bits(math.NaN()))) })
	}
}

// measureListed pauses a listed fight before its measures, since only the host knows the round.
func (c *compiler) measureListed(outcome func() *ir.Value) {
	c.If(c.Ne(c.register(regMeasuring), ir.I(0)), func() {
		c.setFloats(regAnswer, outcome())
		c.pause(Ended)
		c.set(c.roundCell(), c.registerIn(regRounds, c.roundCell().declared))
		c.measure(ir.I(0), outcome())
	})
}

func (c *compiler) hasObjectives() bool { return c.terms.WinIf != nil || c.terms.LoseIf != nil }

func (c *compiler) beatenCell(side combat.Side) *cell { return c.sideCell("beaten", side, ir.Flag) }

// isBeaten tells how a side was last judged.
func (c *compiler) isBeaten(side combat.Side) *ir.Value {
	if c.hasObjectives() {
		return c.As(ir.Bool, c.get(c.beatenCell(side)))
	}
	return c.Eq(c.get(c.standing(side)), ir.I(0))
}

// judgeObjectives notes which sides are beaten, and tests whether one is.
func (c *compiler) judgeObjectives() *ir.Value {
	return c.As(ir.Bool, c.call(routine{name: "objectives"}, nil, nil, func([]unit, []*ir.Value) *ir.Value {
		decided := ir.B(false)
		for side, objective := range [2]*rules.Expr{combat.Players: c.terms.LoseIf, combat.Monsters: c.terms.WinIf} {
			side := combat.Side(side)
			beaten := c.Eq(c.get(c.standing(side)), ir.I(0))
			if objective != nil {
				beaten = c.Choose(beaten, -1, just(ir.B(true)), func() *ir.Value {
					c.charge(ir.I(1 + c.effort(objective)))
					holds := c.test(c.selfless(), objective)
					c.If(holds, func() { c.tell(event{kind: combat.ObjectiveMet, value: ir.I(int(side))}) })
					return holds
				})
			}
			c.set(c.beatenCell(side), beaten)
			decided = c.Or(decided, beaten)
		}
		return decided
	}))
}
