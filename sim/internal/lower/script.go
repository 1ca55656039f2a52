package lower

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// script runs a trigger, a do or a miss. It may be nil.
func (c *compiler) script(s scope, script *rules.Script) {
	if script == nil {
		return
	}
	s.locals = append(slices.Clone(s.locals), make([]local, max(script.Locals-len(s.locals), 0))...)
	c.charge(ir.I(scriptTicks + c.blockEffort(script.Body)))
	c.block(s, script.Body)
}

// blockEffort is the ticks of some statements, each run once.
func (c *compiler) blockEffort(body []rules.Statement) int {
	const powerTicks = 120
	ticks := 0
	rules.WalkStatements(body, func(st *rules.Statement) {
		ticks += 1 + c.effort(st.Value)
		rules.Walk(st.Value, func(e *rules.Expr) {
			ticks += powerTicks * int(truth(e.Op == rules.Power || e.Op == rules.Log || e.Op == rules.Exp))
		})
	})
	return ticks
}

// changes reports whether a script, which may be nil, assigns to a local.
func changes(script *rules.Script, index int) bool {
	return script != nil && assigns(script.Body, index)
}

func assigns(body []rules.Statement, index int) bool {
	found := false
	rules.WalkStatements(body, func(st *rules.Statement) {
		found = found || st.Verb == rules.SetLocal && st.Index == index
	})
	return found
}

// block builds statements. The first to set a local is its let, and it lives to the end of the block.
func (c *compiler) block(s scope, body []rules.Statement) {
	s.locals = slices.Clone(s.locals)
	for i := range body {
		st := &body[i]
		switch {
		case c.Ended():
		case st.Verb != rules.SetLocal || s.locals[st.Index] != local{}:
			c.statement(s, st)
		case assigns(body[i+1:], st.Index):
			s.locals[st.Index].variable = c.newVariable(st, c.value(s, st.Value))
		default:
			s.locals[st.Index].value = c.value(s, st.Value)
		}
	}
}

func (c *compiler) statement(s scope, st *rules.Statement) {
	u := c.holder(s, st.Who)
	switch st.Verb {
	case rules.SetLocal:
		c.assignLocal(s, st, s.locals[st.Index])
	case rules.SetAmount:
		c.assignLocal(s, st, s.amount)
	case rules.SetStat:
		x := c.combine(s, st, c.load(u, c.stored(st.Index)))
		c.setStat(u, s.dealer, st.Index, x, combat.StatChanged)
	case rules.Damage:
		amount := c.value(s, st.Value)
		if s.piece.Role != plan.Action {
			s.action = ir.I(0) // damage from a trigger has none
		}
		s.blamed += c.typeNumber(st.Word) << TypeShift
		c.damage(u, s, amount, false)
	case rules.Heal:
		c.heal(u, s.dealer, c.value(s, st.Value))
	case rules.Revive:
		c.revive(u, s, c.value(s, st.Value), &st.Pos)
	case rules.Apply:
		c.apply(u, s.self, c.StatusNumber(st.Index), c.optional(s, st.Value), ir.I(1))
	case rules.Stack:
		c.addStacks(u, s.self, c.StatusNumber(st.Index), c.value(s, st.Value))
	case rules.Draw:
		c.drawCards(s.self, c.count(c.value(s, st.Value)))
	case rules.Discard:
		c.discard(s.self, c.optional(s, st.Value))
	case rules.AddCard:
		c.addCard(u, s, st)
	case rules.Remove:
		if c.piece(plan.Status, st.Index) != nil { // else nothing applies it
			c.remove(u, c.StatusNumber(st.Index))
		}
	case rules.Use:
		c.callAction(s.self, c.piece(plan.Action, st.Index), c.nobody())
	case rules.UseOn:
		c.callAction(s.self, c.piece(plan.Action, st.Index), u)
	case rules.Cancel:
		if s.cancelled != nil {
			c.Set(s.cancelled, ir.B(true))
		}
	case rules.Leave:
		c.leave(s.self)
	case rules.Branch:
		c.IfElse(c.test(s, st.Value), func() { c.block(s, st.Body) }, func() { c.block(s, st.Else) })
	case rules.Repeat:
		times := c.count(c.value(s, st.Value))
		c.Long = c.Long || times.Range.High > fewUnits
		c.repeat(times, func() {
			c.spend(ir.I(c.loopTicks(st.Body)), s, &st.Pos)
			c.block(s, st.Body)
		})
	case rules.ForEach:
		c.forEach(s, st)
	case rules.Summon:
		count := c.count(cmp.Or(c.optional(s, st.Value), ir.I(1)))
		c.Block(func(full *ir.Value) { c.repeat(count, func() { c.summon(s, st, full) }) })
	case rules.Equip:
		c.equip(s, st)
	}
}

// optional is value for a formula that may be nil, as its value then is.
func (c *compiler) optional(s scope, e *rules.Expr) *ir.Value {
	if e == nil {
		return nil
	}
	return c.value(s, e)
}

// loopTicks is what the limit on a round counts for one pass of a repeat: three steps, and one for each statement.
func (c *compiler) loopTicks(body []rules.Statement) int {
	steps := 3
	rules.WalkStatements(body, func(*rules.Statement) { steps++ })
	return max(steps<<TickShift, c.blockEffort(body))
}

func (c *compiler) forEach(s scope, st *rules.Statement) {
	effort := 2 + c.effort(st.Value) + c.blockEffort(st.Body)
	side, all := sideOf(s.self, st.Index)
	c.spend(c.times(c.size(side), effort), s, &st.Pos)
	each := c.each
	if all {
		each = c.eachEver
	}
	each(side, 8*effort, func(t unit) {
		c.filtered(c.Or(ir.B(all), c.stands(t)), func(f *filter) {
			if st.Value != nil {
				f.require(func() *ir.Value { return c.test(s.at(t), st.Value) })
			}
			f.commit()
			c.block(s.at(t), st.Body)
		})
	})
}

func (c *compiler) assignLocal(s scope, st *rules.Statement, l local) {
	if x := c.combine(s, st, c.valueOf(l)); l.variable.Var != nil {
		c.assign(l.variable, x)
	}
}

// combine returns what an assignment stores.
func (c *compiler) combine(s scope, st *rules.Statement, old *ir.Value) *ir.Value {
	x := c.value(s, st.Value)
	switch st.Assign {
	case rules.Gains:
		x = c.arith(ir.Add, old, x)
	case rules.Loses:
		x = c.arith(ir.Sub, old, x)
	case rules.Times:
		x = c.arith(ir.Mul, old, x)
	case rules.Over:
		return c.divide(s, &st.Pos, old, x)
	case rules.Becomes:
	}
	return c.finite(s, &st.Pos, x)
}
