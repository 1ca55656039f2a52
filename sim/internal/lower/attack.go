package lower

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// attack makes one attack. steps are those of a move, or 0 if they must be searched for.
func (c *compiler) attack(of use, t unit, steps *ir.Value) {
	action, numbers := of.Piece, []*ir.Value{steps}
	for _, once := range of.locals {
		numbers = append(numbers, once.value)
	}
	c.do(routine{name: "attack", piece: action}, []unit{of.self, t}, numbers, func(us []unit, x []*ir.Value) {
		s := c.scope(action, us[0]).at(us[1])
		for _, once := range x[1:] {
			s.locals = append(s.locals, local{value: once})
		}
		c.charge(ir.I(attackTicks))
		c.Block(func(done *ir.Value) {
			c.provoke(rules.OnAttacked, s, done, done)
			if c.missesAreBlank(s) {
				hit, amount := c.lookUpAttack(s, c.tableOf(s))
				c.damage(s.target, s, c.Select(hit, amount, ir.I(0)), true)
				return
			}
			c.Block(func(missed *ir.Value) {
				amount := c.rollAttack(&s, missed, done)
				c.hit(s, amount, x[0], done)
				c.Branch(done)
			})
			c.tellAttack(combat.AttackMissed, s)
			c.script(s, action.Action.Miss)
		})
	})
}

// isHostile reports whether an attack is on an enemy, and no move.
func isHostile(s scope) bool {
	a := s.piece.Action
	if a.FriendlyFire {
		return s.self.side() != s.target.side()
	}
	return a.Target.IsHostile() && a.Move == rules.Stay
}

// stepsFirst reports whether an action is a move whose effects all come after its steps.
func stepsFirst(a *rules.Action) bool {
	return a.Move != rules.Stay && (a.Steps != nil || a.Damage == nil)
}

// provoke runs the target's on_attacked or on_would_hit. It leaves by ended if that fells either unit,
// and else by cancelled if it cancels.
func (c *compiler) provoke(e rules.Event, s scope, cancelled, ended *ir.Value) {
	if !isHostile(s) || !c.hears(s.target, e) {
		return
	}
	sees, state := seen{other: s.self, action: s.action}, c.load(s.self, c.state())
	for i := 0; e == rules.OnWouldHit && i < len(c.attackValues); i++ {
		sees.attack = append(sees.attack, c.attackValue(s, c.attackValues[i]))
	}
	cancels := c.As(ir.Bool, c.fire(e, s.target, sees))
	felled := c.Or(c.Not(c.stands(s.target)), c.Ne(state, c.load(s.self, c.state())))
	c.If(c.Or(felled, c.And(cancels, ir.B(cancelled == ended))), func() {
		c.tellAttack(combat.AttackCancelled, s)
		c.Branch(ended)
	})
	if cancelled != ended {
		c.BranchIf(cancels, cancelled)
	}
}

// attackValue is the attack's once or let of a name, or else the action's field.
func (c *compiler) attackValue(s scope, word name.Key) *ir.Value {
	if i := slices.Index(s.piece.Action.LocalNames, word); i >= 0 && i < len(s.locals) {
		return c.valueOf(s.locals[i])
	}
	return c.value(s, &rules.Expr{Op: rules.ActionField, Word: word})
}

func (c *compiler) tellAttack(kind combat.EventKind, s scope) {
	c.tell(event{kind: kind, unit: s.self, other: s.target, index: s.blamed})
}

// missesAreBlank reports whether a miss is the same as a hit for no damage, which needs no branch to guess wrong.
func (c *compiler) missesAreBlank(s scope) bool {
	a := s.piece.Action
	hears := c.hears(s.self, rules.OnHit) || c.hears(s.target, rules.OnDamage) ||
		c.hears(s.target, rules.OnHurt) || c.hears(s.target, rules.OnDeath) || c.hears(s.target, rules.OnWouldHit)
	justDamages := a.Damage != nil && c.afterDamage(s, nil, nil) == nil && a.Miss == nil && a.Target != rules.AtFallen
	return c.Variant == Plain && c.coverage(s.piece).Low == alwaysTabled && justDamages && !hears
}

// How many of an action's attacks have a table.
const (
	neverTabled = iota
	partlyTabled
	alwaysTabled
)

func (c *compiler) coverage(action *plan.Piece) ir.Range {
	if !plan.MayBeTabled(action.Action) {
		return ir.Point(neverTabled)
	}
	domain := ir.Between(neverTabled, alwaysTabled)
	return c.rangeOf(cellKey{name: "tabled", of: action},
		source{domain: domain, structural: true, ofPlan: func(p *plan.Plan) []float64 {
			switch t, tabled := p.Tabled[action.Index]; {
			case p.Pieces[action.Key] == nil:
				return nil
			case p.Untried:
				return []float64{neverTabled, alwaysTabled}
			case tabled:
				return []float64{partlyTabled + truth(t.Always)}
			default:
				return []float64{neverTabled}
			}
		}})
}

// The tables of a plan are found in a matrix, with a row for each build and a column for each pair of a
// target's build and a tabled action. Row and column 0 are empty.

func (c *compiler) tableRow() *cell {
	return c.pointer(cellKey{name: "table row"}, inRecord, (*Binding).tableRow)
}
func (c *compiler) tableColumn() *cell {
	return c.pointer(cellKey{name: "table column"}, inRecord, (*Binding).tableColumn)
}

func (c *compiler) tableOf(s scope) table {
	rank := s.piece.Index
	place := c.get(c.pointer(cellKey{name: "table place", index: rank}, inData, func(b *Binding, _ *plan.Build) int {
		return b.tablePlace(rank)
	}))
	return c.tableAt(c.Add(c.Add(c.load(s.self, c.tableRow()), place), c.load(s.target, c.tableColumn())), 0)
}

// amounts is the range of the amounts in an action's tables.
func (c *compiler) amounts(action *plan.Piece) *cell {
	return c.inputs(cellKey{name: "amounts", of: action}, 1,
		source{domain: positive, ofPlan: func(p *plan.Plan) (all []float64) {
			if p.Untried {
				return []float64{0, 1}
			}
			for _, attack := range p.Attacks {
				if attack.Action == action.Index {
					all = append(all, attack.Amounts.Values...)
				}
			}
			return all
		}})
}

// lookUpAttack settles an attack with one draw: the low half the hit, the high half the amount. Keeping
// them apart means that a changed chance to hit leaves the other blows of a paired fight alone.
func (c *compiler) lookUpAttack(s scope, t table) (hit, amount *ir.Value) {
	high, low := c.draw(c.streamOf(s.self), ir.B(true))
	field, within := c.amountField(s.piece)
	entry, amount := c.pick(t, high, field, within)
	return c.Lt(c.Shr(low, 1), c.Load(dataHalf, entry, entryHits, dataHalf.Range())), amount
}

func (c *compiler) amountField(action *plan.Piece) (*ir.Field, ir.Range) {
	f := c.amounts(action)
	c.amountTypes[action.Index] = f.Type
	return [...]*ir.Field{ir.Int: dataInt, ir.Float: dataFloat}[f.Type], f.rangeFor(whole)
}

// rollAttack evaluates let and hit, and runs on_would_hit, and may leave by missed or by ended. It returns
// the damage, or else the heal, if that may be tabled.
func (c *compiler) rollAttack(s *scope, missed, ended *ir.Value) *ir.Value {
	a, coverage, once := s.piece.Action, c.coverage(s.piece), *s
	byDice := func() *ir.Value {
		c.charge(ir.I(c.effort(a.Let...) + c.effort(a.Hit, a.Damage, a.Heal)))
		c.evaluateLets(s)
		if a.Hit != nil {
			c.BranchIf(c.Not(c.hits(*s, a.Hit)), missed)
		}
		c.provoke(rules.OnWouldHit, *s, missed, ended)
		switch {
		case a.Damage != nil && !stepsFirst(a):
			return c.value(*s, a.Damage)
		case a.Heal != nil && plan.MayBeTabled(a):
			return c.value(*s, a.Heal)
		default:
			return ir.I(0)
		}
	}
	if coverage.High == neverTabled {
		return byDice()
	}
	table := c.tableOf(*s)
	return c.Choose(c.Or(ir.B(coverage.Low == alwaysTabled), c.Ne(table.entries, ir.I(0))), 0, func() *ir.Value {
		if c.Variant.lists() {
			c.BranchIf(c.Not(c.chance(stream{}, c.Load(dataFloat, table.entries, entryHit, ir.Range{High: 1}))), missed)
			c.provoke(rules.OnWouldHit, once, missed, ended)
			field, within := c.amountField(s.piece)
			return c.among(table, stream{}, field, within)
		}
		hit, amount := c.lookUpAttack(*s, table)
		c.BranchIf(c.Not(hit), missed)
		c.provoke(rules.OnWouldHit, once, missed, ended)
		return amount
	}, byDice)
}

// evaluateLets makes the action's lets its next locals. Its scripts may change them.
func (c *compiler) evaluateLets(s *scope) {
	a := s.piece.Action
	s.locals = append(slices.Clone(s.locals), make([]local, len(a.Let))...)
	for n, let := range a.Let {
		i := len(a.Once) + n
		s.locals[i].value = c.value(*s, let)
		if a.Miss != nil || changes(a.Do, i) { // the miss is not within this code's reach
			s.locals[i] = local{variable: c.newVariable(let, s.locals[i].value)}
		}
	}
}

// hit is what a hit does to the target, in order. It leaves by ended if a mover falls on its way.
func (c *compiler) hit(s scope, amount, steps, ended *ir.Value) {
	a, dealt := s.piece.Action, ir.I(0)
	if a.Move == rules.Stay {
		c.tellAttack(combat.AttackHit, s)
	}
	if stepsFirst(a) && c.terms.Grid {
		c.move(s, steps)
		c.BranchIf(c.Not(c.stands(s.self)), ended)
		amount = c.optional(s, a.Damage)
	}
	if a.Damage != nil {
		dealt = c.damage(s.target, s, amount, a.Target != rules.AtFallen && !c.Variant.probes() && !stepsFirst(a))
	}
	for _, effect := range c.afterDamage(s, amount, steps) {
		effect()
	}
	if isHostile(s) {
		c.fire(rules.OnHit, s.self, seen{other: s.target, action: s.action, amount: dealt})
	}
}

// afterDamage lists the other effects of a hit. With none, an attack may skip [compiler.hit]: see missesAreBlank.
func (c *compiler) afterDamage(s scope, amount, steps *ir.Value) (effects []func()) {
	a := s.piece.Action
	if a.Move != rules.Stay && !stepsFirst(a) && c.terms.Grid {
		effects = append(effects, func() { c.move(s, steps) })
	}
	if a.Heal != nil {
		effects = append(effects, func() {
			if !plan.MayBeTabled(a) {
				amount = c.value(s, a.Heal)
			}
			c.heal(s.target, s.self, amount)
		})
	}
	for _, status := range a.Apply {
		effects = append(effects, func() { c.apply(s.target, s.self, c.StatusNumber(status), nil, ir.I(1)) })
	}
	if a.Do != nil {
		effects = append(effects, func() { c.script(s, a.Do) })
	}
	return effects
}
