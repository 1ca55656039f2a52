package lower

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// seen is what a trigger sees besides self. Any of it may be left out.
type seen struct {
	other          unit // its target or its attacker
	action, amount *ir.Value
	attack         []*ir.Value // see scope
}

func triggerSlot(e rules.Event) plan.Slot { return plan.Slot{Role: plan.Trigger, Index: int(e)} }

func (c *compiler) statusesOn(u unit, e rules.Event) []int {
	return c.bearable(u, func(status int) bool { return c.statuses[status].Status.Triggers[e] != nil })
}

// has tests whether a unit has a trigger that is not a status's.
func (c *compiler) has(u unit, piece *plan.Piece) *ir.Value {
	switch piece.Owner {
	case plan.OfTrait:
		return c.hasTrait(u, piece)
	case plan.OfBuild:
		pieces, version := c.versions(u, piece.Slot)
		return c.Eq(version, ir.I(1+slices.Index(pieces, piece)))
	case plan.OfFight:
	}
	key := piece.Key
	inPlan := func(p *plan.Plan) float64 { return truth(p.Pieces[key] != nil) }
	return c.As(ir.Bool, c.setting(cellKey{name: "in plan", of: piece}, ir.Flag, inPlan))
}

// hears reports whether a unit can have a trigger for an event.
func (c *compiler) hears(u unit, e rules.Event) bool {
	found := len(c.statusesOn(u, e)) > 0
	c.Capture(func() {
		for _, piece := range c.bySlot[triggerSlot(e)] {
			found = found || len(u.ids) > 0 && !c.has(u, piece).Is(0)
		}
	})
	return found
}

// listens tests whether it has one now.
func (c *compiler) listens(u unit, e rules.Event) *ir.Value {
	found := c.bearsOneOf(u, c.statusesOn(u, e))
	for _, piece := range c.bySlot[triggerSlot(e)] {
		found = c.Or(found, c.has(u, piece))
	}
	return found
}

// fireJudged runs an event for a unit that stands, and then judges the fight. Judging objectives is work,
// so whether that happens must not depend on the program.
func (c *compiler) fireJudged(e rules.Event, u unit, sees seen, decided *ir.Value) {
	if c.hears(u, e) {
		c.If(c.And(c.stands(u), c.Or(ir.B(!c.hasObjectives()), c.listens(u, e))), func() {
			c.judged(decided, func() { c.fire(e, u, sees) })
		})
	}
}

// fireAll runs an event for each standing unit of a side, in listed order.
func (c *compiler) fireAll(e rules.Event, side combat.Side, ends [2]*ir.Value) {
	c.eachHearing(e, side, ends[side], func(u unit) { c.fire(e, u, seen{}) })
}

// eachHearing visits those of a side's standing units, up to an end, that can have a trigger for an event.
func (c *compiler) eachHearing(e rules.Event, side combat.Side, end *ir.Value, visit func(u unit)) {
	if c.hears(c.member(side, ir.I(0)), e) {
		c.eachBetween(side, 20, c.first(side), end, func(u unit) {
			if c.hears(u, e) {
				c.If(c.stands(u), func() { visit(u) })
			}
		})
	}
}

// anyHears tests whether the plan has a trigger for an event. Unlike hears, it does not depend on the program.
func (c *compiler) anyHears(e rules.Event) *ir.Value {
	inStatus := func(status *plan.Piece) bool { return status.Status.Triggers[e] != nil }
	if len(c.bySlot[triggerSlot(e)]) == 0 && !slices.ContainsFunc(c.statuses, inStatus) {
		return ir.B(false)
	}
	return c.holds("hears "+e.String(), func(p *plan.Plan) bool { return p.Reached.Events[e] })
}

func mayCancel(e rules.Event) bool {
	return e == rules.OnAttacked || e == rules.OnUse || e == rules.OnWouldHit
}

// running says that one of a unit's triggers for an event is under way, so that the event does not fire on it again.
func (c *compiler) running(e rules.Event) *cell {
	return c.counter(cellKey{name: "running", index: int(e)}, ir.Point(0))
}

// fire runs a unit's triggers for an event: the fight's, its own, its traits' and its statuses'. They stop if it falls
// or leaves, or cancels. It returns the amount after on_damage, and else whether one of them cancelled.
func (c *compiler) fire(e rules.Event, u unit, sees seen) *ir.Value {
	amount := cmp.Or(sees.amount, ir.I(0))
	if !c.hears(u, e) {
		return amount
	}
	if sees.other.at == nil {
		sees.other = c.nobody()
	}
	r, numbers := routine{name: e.String()}, append([]*ir.Value{cmp.Or(sees.action, ir.I(0)), amount}, sees.attack...)
	return c.valueBySide(u, func(u unit) *ir.Value {
		return cmp.Or(c.call(r, []unit{u, sees.other}, numbers, func(us []unit, x []*ir.Value) *ir.Value {
			s := scope{self: us[0], dealer: us[0], action: x[0], amount: local{value: x[1]}, attack: x[2:]}
			if len(us[1].ids) > 0 {
				s.target, s.attacker = us[1], us[1]
			}
			return c.runTriggers(e, s)
		}), ir.I(0))
	})
}

func (c *compiler) runTriggers(e rules.Event, s scope) *ir.Value {
	u := s.self
	if e == rules.OnDamage {
		s.amount = local{variable: c.newVariable(u.classes, s.amount.value)}
	}
	s.cancelled = c.NewVar(ir.B(false), ir.Flag)
	state := c.load(u, c.state())
	c.Block(func(stopped *ir.Value) {
		run := func(has *ir.Value, script *rules.Script, scopeOf func() scope) {
			c.If(c.And(has, c.Eq(c.load(u, c.running(e)), ir.I(0))), func() {
				c.guardedScript(scopeOf(), script, c.running(e))
				ended := c.Ne(state, c.load(u, c.state()))
				if mayCancel(e) {
					ended = c.Or(ended, c.Get(s.cancelled))
				}
				c.BranchIf(ended, stopped)
			})
		}
		pieces := c.bySlot[triggerSlot(e)]
		had := make([]*ir.Value, len(pieces)) // as the event begins, whatever the unit then equips
		for i := 0; e == rules.OnWaveEnd && i < len(pieces); i++ {
			had[i] = c.has(u, pieces[i])
		}
		for i, piece := range pieces {
			run(cmp.Or(had[i], c.has(u, piece)), piece.Script, func() scope { return s.in(piece) })
		}
		words(c.statusesOn(u, e), func(_ int, _ *ir.Value, statuses []int) {
			c.If(c.Or(ir.B(len(statuses) < 3), c.bearsOneOf(u, statuses)), func() {
				for _, status := range statuses {
					script := c.statuses[status].Status.Triggers[e]
					run(c.bears(u, status), script, func() scope {
						return c.ofStatus(s, status, c.sourceOf(u, status, e))
					})
				}
			})
		})
	})
	switch {
	case e == rules.OnDamage:
		return c.valueOf(s.amount)
	case mayCancel(e):
		return c.Get(s.cancelled)
	default:
		return nil
	}
}

// ofStatus is the scope of a status's trigger, whose damage is dealt by the unit that applied it.
func (c *compiler) ofStatus(s scope, status int, source unit) scope {
	s.piece, s.dealer, s.blamed = c.statuses[status], source, -1-c.statuses[status].Index
	return s
}

// fireOwn runs on_apply, on_tick or on_remove, which are separate events for each status.
func (c *compiler) fireOwn(e rules.Event, u, source unit, status int) {
	piece := c.statuses[status]
	if script := piece.Status.Triggers[e]; script != nil {
		busy := c.busy(piece, int(e))
		c.If(c.Eq(c.load(u, busy), ir.I(0)), func() {
			c.bySide(u, func(u unit) { c.guardedScript(c.ofStatus(c.scope(piece, u), status, source), script, busy) })
		})
	}
}

// guardedScript runs a trigger. If that can set off others, a flag of self's is up meanwhile.
func (c *compiler) guardedScript(s scope, script *rules.Script, flag *cell) {
	s.locals = nil
	c.stir()
	if causes(script) == 0 {
		c.script(s, script)
		return
	}
	c.store(s.self, flag, ir.I(1))
	if c.causes > fewCauses {
		c.spend(ir.I(0), s, &script.Pos)
	}
	c.script(s, script)
	c.store(s.self, flag, ir.I(0))
}

// With at most so many statements in all that set off triggers, no chain of
// them can run long. Loops and uses poll anyway.
const fewCauses = 12

// causes counts a script's statements that can set off triggers. It may be nil.
func causes(script *rules.Script) (found int) {
	if script == nil {
		return 0
	}
	rules.WalkStatements(script.Body, func(st *rules.Statement) {
		switch st.Verb {
		case rules.Damage, rules.Apply, rules.Remove, rules.Use, rules.UseOn, rules.Summon, rules.Stack, rules.Revive:
			found++
		case rules.SetStat:
			found += int(truth(st.Index == rules.HP))
		case rules.SetLocal, rules.SetAmount, rules.Heal, rules.Branch, rules.Repeat, rules.ForEach,
			rules.Cancel, rules.Leave, rules.Equip, rules.Draw, rules.Discard, rules.AddCard:
		}
	})
	return found
}
