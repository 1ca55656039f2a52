package lower

import (
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A use is an option that a unit is about to take.
type use struct {
	option
	scope
	wanted      unit      // taken first, if it is a candidate
	most, reach *ir.Value // nil for one target or all, and for any distance
	inTurn      bool      // it is one of the turn's own actions
	before      *ir.Value // unless nil, the units from this address on came too late to be candidates
	part        part      // in a list of choices
	asIfHeld    bool      // a probe tries a card as if it had been drawn
	unscanned   bool      // picking counts no work, since without hidden units or latecomers it needs no scan
}

func isLimited(a *rules.Action) bool { return len(a.Cost) > 0 || a.Uses != nil || a.Cooldown != nil }

// try uses an action, or leaves by unusable.
func (c *compiler) try(u unit, o option, wanted unit, unusable *ir.Value) {
	x := use{option: o, scope: c.scope(o.Piece, u), wanted: wanted, inTurn: o.tactic != nil}
	c.charge(ir.I(1))
	c.requireMeans(x, func(combat.Hindrance) { c.Branch(unusable) })
	c.BranchIf(c.Not(c.allowed(x)), unusable)
	c.use(c.measured(x), unusable)
}

// requireMeans tests the uses, the cooldown and the cost, and calls hindered where one of them bars the use.
func (c *compiler) requireMeans(x use, hindered func(combat.Hindrance)) {
	bar := func(condition *ir.Value, why combat.Hindrance) { c.If(condition, func() { hindered(why) }) }
	bar(c.banned(x.self, x.Piece), combat.Forbidden)
	if x.Action.Uses != nil {
		bar(c.Lt(c.load(x.self, c.usesLeft(x.Piece)), ir.I(1)), combat.UsedUp)
	}
	if c.isCard(x) {
		bar(c.Eq(c.load(x.self, c.copies(inHand, x.Piece)), ir.I(0)), combat.NotInHand)
	}
	if x.Action.Timed {
		bar(c.greater(c.load(x.self, c.readyAt(x.Piece)), c.get(c.clock())), combat.Cooling)
	} else if x.Action.Cooldown != nil {
		bar(c.Ne(c.load(x.self, c.cooldown(x.Piece)), ir.I(0)), combat.Cooling)
	}
	for _, cost := range x.Action.Cost {
		bar(c.less(c.load(x.self, c.now(cost.Stat)), c.value(x.scope, cost.Amount)), combat.TooDear)
	}
}

// A condition is a when or an if, in its own piece.
type condition struct {
	scope
	*rules.Expr
}

// conditions returns those that read the target, or those that do not.
func (x use) conditions(onTarget bool) []condition {
	var all []condition
	if when := x.Action.When; when != nil && x.Reads[when].Target == onTarget {
		all = append(all, condition{x.scope, when})
	}
	if e, reads := x.tactic.condition(); e != nil && reads.Target == onTarget && (reads.Target || reads.Action) {
		all = append(all, condition{x.in(x.tactic.piece), e})
	}
	return all
}

// allowed tests what does not depend on the target.
func (c *compiler) allowed(x use) *ir.Value {
	holds := ir.B(x.Action.Move == rules.Stay || c.terms.Grid)
	for _, gate := range x.conditions(false) {
		holds = c.Choose(holds, 0, func() *ir.Value {
			c.charge(ir.I(c.effort(gate.Expr)))
			return c.meets(x, gate, x.self)
		}, func() *ir.Value { return ir.B(false) })
	}
	return holds
}

// measured evaluates how many targets a use takes, and how far it reaches.
func (c *compiler) measured(x use) use {
	if takesSeveral(x.Action) {
		x.most = c.count(c.value(x.scope, x.Action.Targets))
	}
	x.reach = c.reach(x.scope)
	c.pace(x.scope, true)
	return x
}

func takesSeveral(a *rules.Action) bool {
	return a.Targets != nil && !a.Target.TakesAll() && a.Target != rules.AtSelf
}

func (c *compiler) hasReach(a *rules.Action) bool {
	return c.terms.Grid && a.Target != rules.AtSelf && (a.Range != nil || a.Move == rules.Stay)
}

func (c *compiler) reach(s scope) *ir.Value {
	switch a := s.piece.Action; {
	case !c.hasReach(a):
		return nil
	case a.Range == nil:
		return ir.I(1)
	default:
		return c.count(c.value(s, a.Range))
	}
}

// use fixes the targets, pays, and gives each its attacks. With no candidate it leaves by unusable.
func (c *compiler) use(x use, unusable *ir.Value) {
	if x.most != nil || x.Action.Target.TakesAll() {
		c.useOnSeveral(x, unusable)
		return
	}
	t, steps := c.aim(x, unusable)
	if x.Action.Area != nil {
		c.useOnArea(x, t)
		return
	}
	c.using(x, t, func(x use) {
		switch a := x.Action; {
		case a.Times != nil:
			c.attackRepeatedly(x, t, ir.B(true))
		case isLimited(a) || a.Damage != nil: // scripts may run before the step
			c.attackOnce(x, t, ir.I(0))
		default:
			c.attackOnce(x, t, c.Select(c.anyHears(rules.OnUse), ir.I(0), steps))
		}
	})
}

func (c *compiler) attackOnce(x use, t unit, steps *ir.Value) {
	ready := ir.B(true)
	costsHP := slices.ContainsFunc(x.Action.Cost, func(cost rules.Cost) bool { return cost.Stat == rules.HP })
	if costsHP || c.hears(x.self, rules.OnUse) {
		ready = c.And(c.able(x.self), c.accepts(x.Action, t))
	}
	c.If(ready, func() { c.attack(x, t, steps) })
}

var errTooDeep = errors.New("too many actions are being used within one another")

func (c *compiler) useOnSeveral(x use, unusable *ir.Value) {
	targets, retarget := c.aimAtSeveral(x, unusable), ir.B(false)
	if x.most != nil {
		retarget = c.Eq(x.most, ir.I(1))
	}
	c.useOnList(x, targets, retarget)
}

// useOnList takes its targets off the top of the stack.
func (c *compiler) useOnList(x use, targets list, retarget *ir.Value) {
	c.failIf(c.Lt(ir.I(c.StackEnd-c.listSize(c.maxRanks())), targets.end), x.scope, &x.Action.Pos, because(errTooDeep))
	c.using(x, targets.unit(targets.first), func(x use) {
		c.For(targets.first, targets.end, targets.stride, func(at *ir.Value) {
			c.bySide(targets.unit(at), func(t unit) { c.attackRepeatedly(x, t, retarget) })
		})
	})
	c.setRegister(regTop, targets.first)
}

// accepts tests whether a target is still in the state that an action needs.
func (c *compiler) accepts(a *rules.Action, t unit) *ir.Value {
	if a.Target == rules.AtFallen {
		return c.is(t, combat.Fallen)
	}
	return c.stands(t)
}

// attackRepeatedly picks another target, with retarget, when one falls.
func (c *compiler) attackRepeatedly(x use, first unit, retarget *ir.Value) {
	a, times := x.Action, ir.I(1)
	if a.Times != nil {
		times = c.count(c.value(x.scope, a.Times))
	}
	if a.Target != rules.AtSelf {
		first.classes = c.ofSides(first.sides)
	}
	held := c.NewVar(first.at, ir.Empty)
	target := func() unit { return first }
	if !retarget.Is(0) && !c.size(first.side()).Is(1) {
		held.Range, target = addresses, func() unit { return unit{c.Get(held), first.classes} }
	}
	c.Block(func(done *ir.Value) {
		c.repeat(times, func() {
			c.BranchIf(c.Not(c.able(x.self)), done)
			c.If(c.Not(c.accepts(a, target())), func() {
				c.BranchIf(c.Not(retarget), done)
				if !c.Ended() {
					again := x
					again.wanted, again.reach, again.inTurn = c.nobody(), c.reach(x.scope), false
					t, _ := c.aim(again, done)
					c.Set(held, t.at)
				}
			})
			if times.Range.High > fewDice {
				c.spend(ir.I(0), x.scope, &a.Pos)
			}
			c.attack(x, target(), ir.I(0))
		})
	})
}

func (c *compiler) busy(piece *plan.Piece, index int) *cell {
	return c.counter(cellKey{"busy", index, piece}, ir.Point(0))
}

// using pays for a use whose first target is t, and then builds its attacks.
func (c *compiler) using(x use, t unit, attacks func(x use)) {
	if c.previewing {
		c.foresee(x, t)
		return
	}
	c.stir()
	if c.grows {
		x.before = c.end(x.targetSide())
	}
	c.tell(event{kind: combat.ActionUsed, unit: x.self, other: t, index: x.blamed, tactic: x.tactic})
	costs := c.costs(x) // as they were tested: with the card in the hand, and none of them paid
	c.whileBusy(x, func() {
		c.whileInPlay(x, func() {
			c.pay(x, costs)
			c.unlessCancelled(x, t, attacks)
		})
	})
}

// unlessCancelled evaluates the once of a use that has been paid for, and runs on_use.
func (c *compiler) unlessCancelled(x use, t unit, attacks func(x use)) {
	x = c.withOnce(x)
	c.IfElse(c.isCancelled(x), func() {
		c.tell(event{kind: combat.UseCancelled, unit: x.self, other: t, index: x.blamed})
	}, func() { attacks(x) })
}

// withOnce makes the action's once its first locals.
func (c *compiler) withOnce(x use) use {
	c.charge(ir.I(c.effort(x.Action.Once...)))
	x.locals = make([]local, len(x.Action.Once))
	for i, e := range x.Action.Once {
		x.locals[i].value = c.value(x.scope, e)
	}
	return x
}

// isCancelled runs on_use, unless the cost has felled the user.
func (c *compiler) isCancelled(x use) *ir.Value {
	if !c.hears(x.self, rules.OnUse) {
		return ir.B(false)
	}
	return c.Choose(c.able(x.self), 0,
		func() *ir.Value { return c.As(ir.Bool, c.fire(rules.OnUse, x.self, seen{action: x.action})) },
		just(ir.B(false)))
}

func (c *compiler) whileBusy(x use, build func()) {
	if !c.called[x.Piece] {
		build()
		return
	}
	c.store(x.self, c.busy(x.Piece, 0), ir.I(1))
	build()
	c.store(x.self, c.busy(x.Piece, 0), ir.I(0))
}

func (c *compiler) costs(x use) []*ir.Value {
	amounts := make([]*ir.Value, len(x.Action.Cost))
	for i, cost := range x.Action.Cost {
		amounts[i] = c.value(x.scope, cost.Amount)
	}
	return amounts
}

func (c *compiler) pay(x use, amounts []*ir.Value) {
	a, u := x.Action, x.self
	if a.Uses != nil {
		c.store(u, c.usesLeft(x.Piece), c.Max(c.Sub(c.load(u, c.usesLeft(x.Piece)), ir.I(1)), ir.I(0)))
	}
	if a.Timed {
		c.store(u, c.readyAt(x.Piece), c.fromNow(c.value(x.scope, a.Cooldown)))
	} else if a.Cooldown != nil {
		c.beginCooldown(x)
	}
	scriptsRan := false
	for i, cost := range a.Cost {
		rest := c.finite(x.scope, &a.Pos, c.arith(ir.Sub, c.load(u, c.stored(cost.Stat)), amounts[i]))
		if rest.Range.Whole && !scriptsRan && c.now(cost.Stat) == c.stored(cost.Stat) && isSteady(cost.Amount) {
			rest = c.arith(ir.Max, rest, ir.I(0)) // as it could pay: saying so keeps the stat's range small
		}
		c.setStat(u, u, cost.Stat, rest, combat.CostPaid)
		scriptsRan = scriptsRan || cost.Stat == rules.HP
	}
}

// isSteady reports whether a cost is the same when it is paid as when it was tested.
func isSteady(e *rules.Expr) bool {
	return e.Op == rules.Number || e.Op == rules.SpawnValue
}

// A cooldown is twice its turns, and 1 more until the end of the turn in which it began.
func (c *compiler) cooldown(action *plan.Piece) *cell {
	return c.counter(cellKey{name: "cooldown", of: action}, ir.Between(0, 2*fold.MaxCount+1))
}

// reacted says that some unit other than the actor has a cooldown that ends with this turn.
func (c *compiler) reacted() *cell { return c.scalar("reacted", inState, ir.Flag) }

func (c *compiler) beginCooldown(x use) {
	turns, actor := c.count(c.value(x.scope, x.Action.Cooldown)), c.get(c.actor())
	fresh := ir.B(true)
	if !x.inTurn {
		own := c.Eq(actor, x.self.at)
		reacts := c.And(c.And(c.Not(own), c.Ne(actor, ir.I(0))), c.Eq(turns, ir.I(0)))
		fresh = c.Or(own, reacts)
		if !reacts.Is(0) {
			c.learn(&c.reacts)
			c.set(c.reacted(), c.Or(c.get(c.reacted()), reacts))
		}
	}
	c.store(x.self, c.cooldown(x.Piece), c.Add(c.Shl(turns, 1), fresh))
}

func coolsByTurns(action *plan.Piece) bool {
	return action.Action.Cooldown != nil && !action.Action.Timed
}

func (c *compiler) hasCooldowns() bool { return slices.ContainsFunc(c.actions, coolsByTurns) }

func (c *compiler) eachCooldown(u unit, next func(now *ir.Value) *ir.Value) {
	for _, action := range c.actions {
		if !coolsByTurns(action) {
			continue
		}
		if now := c.load(u, c.cooldown(action)); !now.Is(0) {
			c.store(u, c.cooldown(action), c.Narrow(next(now), now.Range.Union(ir.Point(0))))
		}
	}
}

// coolOlder counts down the cooldowns that began before a standing unit's turn, and leaves the rest to cool.
func (c *compiler) coolOlder(u unit) {
	c.eachCooldown(u, func(now *ir.Value) *ir.Value {
		c.set(c.eventful(), c.Or(c.get(c.eventful()), c.Ne(now, ir.I(0))))
		older := c.And(c.stands(u), c.Eq(c.And(now, ir.I(1)), ir.I(0)))
		return c.Max(c.Sub(now, c.Shl(c.As(ir.Int, older), 1)), ir.I(0))
	})
}

// cool counts cooldowns down at the end of a turn, if it ran whole, and ends those of 0 that began in it.
func (c *compiler) cool(u unit, whole *ir.Value) {
	c.eachCooldown(u, func(now *ir.Value) *ir.Value {
		c.set(c.eventful(), c.Or(c.get(c.eventful()), c.Ne(now, ir.I(0))))
		fresh := c.And(now, ir.I(1))
		return c.Max(c.Sub(now, c.Select(c.As(ir.Bool, fresh), fresh, c.Shl(c.As(ir.Int, whole), 1))), ir.I(0))
	})
	if !c.reacts {
		return
	}
	c.If(c.As(ir.Bool, c.get(c.reacted())), func() {
		c.set(c.reacted(), ir.I(0))
		c.do(routine{name: "end reactions"}, nil, nil, func([]unit, []*ir.Value) {
			for _, side := range sides {
				c.each(side, 6, func(t unit) {
					c.eachCooldown(t, func(now *ir.Value) *ir.Value { return c.And(now, ir.I(-2)) })
				})
			}
		})
	})
}

// callAction is a script's use(action).
func (c *compiler) callAction(u unit, action *plan.Piece, wanted unit) {
	if !c.called[action] {
		c.called[action], c.changed = true, true
	}
	c.do(routine{name: "use", piece: action}, []unit{u, wanted}, nil, func(us []unit, _ []*ir.Value) {
		u, wanted := us[0], us[1]
		c.Block(func(unusable *ir.Value) {
			busy := c.As(ir.Bool, c.load(u, c.busy(action, 0)))
			c.BranchIf(c.Or(c.Or(c.Not(c.able(u)), c.skips(u)), busy), unusable)
			c.spend(ir.I(2), c.scope(action, u), &action.Action.Pos)
			if uses := action.Action.Uses; uses != nil {
				// to fail again, now that it matters
				c.If(c.Eq(c.load(u, c.usesLeft(action)), ir.I(unreadable)), func() {
					c.store(u, c.usesLeft(action), c.count(c.value(c.scope(action, u), uses)))
				})
			}
			c.try(u, option{Piece: action}, wanted, unusable)
		})
	})
}
