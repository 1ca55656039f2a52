package lower

import (
	"math"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// batch plays on to Registers.Fights fights, or until it is time to return to Go. It counts
// each as it ends, since the next may fail.
func (c *compiler) batch() {
	c.set(c.ticks(), ir.I(0))
	c.set(c.alarm(), ir.I(PollTicks))
	// Each key is mixed a fight ahead, while the processor waits to learn how the present one ends.
	next := c.scalar("next key", apart, ir.Bits)
	c.set(next, c.keyAhead(0))
	c.Loop(func(again *ir.Value) {
		key := c.get(next)
		c.set(next, c.keyAhead(1))
		done := c.fight(key)
		// Each fight counts whole steps, so that the total does not depend on the batches.
		steps := c.Shr(c.get(c.ticks()), TickShift)
		c.putResult(done, sharedInt, unsafe.Offsetof(combat.Result{}.Work), c.Sub(steps, c.register(regWork)))
		done = c.Add(done, ir.I(1))
		c.setRegister(regDone, done)
		c.setRegister(regWork, steps)
		c.set(c.ticks(), c.Shl(steps, TickShift))
		c.BranchIf(c.And(c.Lt(done, c.register(regFights)), c.Lt(steps, ir.I(PollTicks>>TickShift))), again)
	})
}

// done counts the fights of the batch that have ended.
func (c *compiler) done() *ir.Value { return c.registerIn(regDone, ir.Between(0, Batch-1)) }

// keyAhead is the key of the next fight from Registers.First, or of one so many after it.
func (c *compiler) keyAhead(fights int) *ir.Value {
	return c.fightKey(c.Add(c.Add(c.register(regFirst), c.done()), ir.I(fights)))
}

func (c *compiler) nextFight() { c.fight(c.keyAhead(0)) }

// fight plays the fight with a key, writes its result, and returns its place in the batch.
func (c *compiler) fight(key *ir.Value) *ir.Value {
	c.set(c.key(), key)
	c.seed(c.fightStream(), ir.I(0), FightLabel)
	c.set(c.roundCell(), ir.I(0))
	c.set(c.wave(), ir.I(0))
	c.set(c.actor(), ir.I(0))
	c.set(c.spawned(), ir.I(0))
	c.set(c.reacted(), ir.I(0))
	c.set(c.stranded(), ir.I(0))
	c.set(c.tries(), ir.I(0))
	c.charge(ir.I(fightTicks))
	c.newRoundOfWork()
	c.set(c.clock(), ir.F(0))
	c.set(c.begun(), ir.I(0))
	for _, side := range sides {
		c.set(c.summons(side), ir.I(0))
		c.rollShared(side)
	}
	c.spawnSide(combat.Players)
	c.Block(func(over *ir.Value) {
		c.Loop(func(nextWave *ir.Value) {
			c.spawnSide(combat.Monsters)
			c.deploy()
			c.step(Spawned)
			c.Block(func(decided *ir.Value) { c.playWave(decided, over) })
			c.step(Going)
			if !c.waves().Is(1) {
				c.endWave(over)
				c.Branch(nextWave)
			}
		})
	})
	place := c.done()
	c.report(place)
	return place
}

func (c *compiler) presentWave() *ir.Value {
	if c.waves().Is(1) {
		return ir.I(0)
	}
	return c.get(c.wave())
}

// playWave leaves by decided when a side is beaten, and by over when the rounds run out.
func (c *compiler) playWave(decided, over *ir.Value) {
	c.If(c.Lt(ir.I(1), c.waves()), func() {
		c.tell(event{kind: combat.WaveBegan, value: c.Add(c.presentWave(), ir.I(1))})
	})
	drawn := c.newOrder()
	ends := c.ends()
	c.arriveAll(ends)
	c.If(c.Eq(c.presentWave(), ir.I(0)), func() { c.fireAll(rules.OnStart, combat.Players, ends) })
	c.fireAll(rules.OnStart, combat.Monsters, ends)
	c.judge(bothSides, decided)
	c.unswitch(drawn, func(order order) {
		c.Loop(func(nextRound *ir.Value) {
			c.beginRound(over)
			ends := c.ends() // a unit that is summoned takes no turn in the present round
			c.judged(decided, func() { c.fireRound(rules.OnRoundStart) })
			order.round(ends, decided)
			c.step(Going)
			c.endRound(order, decided)
			c.Branch(nextRound)
		})
	})
}

func (c *compiler) ends() [2]*ir.Value {
	return [2]*ir.Value{c.end(combat.Players), c.end(combat.Monsters)}
}

func (c *compiler) fireRound(e rules.Event) {
	ends := c.ends()
	for _, side := range sides {
		c.fireAll(e, side, ends)
	}
}

func (c *compiler) maxRounds() *ir.Value {
	of := func(p *plan.Plan) float64 { return float64(p.MaxRounds) }
	return c.input(cellKey{name: "max rounds"}, ir.Between(1, rules.MaxRounds), of)
}

// briefFight is the most turns that a fight may have and not poll between its rounds.
const briefFight = 50_000

func (c *compiler) beginRound(over *ir.Value) {
	round, next := c.get(c.roundCell()), ir.I(1)
	if c.Variant == Listed {
		// The host counts the rounds, so that equal positions in different rounds are one state.
		c.setStood(func(unit) *ir.Value { return ir.B(false) })
		c.pause(NewRound)
		c.BranchIf(c.As(ir.Bool, c.register(regTimeUp)), over)
		round, next = c.get(c.roundCell()), c.holds("reads round", func(p *plan.Plan) bool {
			return p.Reached.ReadsRound
		})
	} else {
		c.step(NewRound)
		c.BranchIf(c.Le(c.maxRounds(), round), over)
	}
	round = c.Add(round, next)
	c.set(c.roundCell(), c.Narrow(round, c.roundCell().declared))
	c.set(c.begun(), ir.I(1))
	c.set(c.eventful(), ir.I(0))
	c.newRoundOfWork()
	c.charge(ir.I(roundTicks))
	if c.maxRounds().Range.High*float64(c.orderRoom()) > briefFight {
		c.poll(c.nobody(), c.unitSite)
	}
	c.tell(event{kind: combat.RoundBegan, value: round})
	c.setStood(c.stands)
}

func (c *compiler) endRound(order order, decided *ir.Value) {
	c.felled = 0
	order.endRound(func() { c.fireRound(rules.OnRoundEnd) })
	if c.terms.FallenStrike {
		c.felled = bothSides
	}
	c.judge(c.felled, decided)
	c.tell(event{kind: combat.RoundEnded, value: c.get(c.roundCell())})
	if c.Variant != Listed {
		c.If(c.Not(c.holds("restless", func(p *plan.Plan) bool { return p.Restless })), func() {
			idle := c.Eq(c.get(c.eventful()), ir.I(0)) // nothing happened, so nothing ever will
			c.If(idle, func() { c.set(c.roundCell(), c.maxRounds()) })
		})
	}
}

// eventful says that something has happened in this round.
func (c *compiler) eventful() *cell { return c.scalar("eventful", c.sampledState(), ir.Flag) }

func (c *compiler) stir() { c.set(c.eventful(), ir.I(1)) }

// judge leaves by decided if a side is beaten. Only those of a set can have lost a unit.
func (c *compiler) judge(of sideSet, decided *ir.Value) {
	if c.hasObjectives() {
		c.BranchIf(c.judgeObjectives(), decided)
		return
	}
	for _, side := range sides {
		if of.has(side) {
			c.BranchIf(c.Eq(c.get(c.standing(side)), ir.I(0)), decided)
		}
	}
}

// judged judges the fight after some code. With fallen_strike that waits for the round's end.
func (c *compiler) judged(decided *ir.Value, build func()) {
	c.felled = 0
	code := c.Capture(build)
	for _, side := range sides {
		if c.felled.has(side) && c.Variant == Plain && !c.terms.FallenStrike {
			c.Assume(c.Ne(c.get(c.standing(side)), ir.I(0)))
		}
	}
	c.Append(code)
	if !c.terms.FallenStrike {
		c.judge(c.felled, decided)
	}
}

func (c *compiler) stood() *cell { return c.field("stood", ir.Flag) }

func (c *compiler) setStood(stood func(u unit) *ir.Value) {
	for i := 0; c.terms.FallenStrike && i < len(sides); i++ {
		c.each(sides[i], 3, func(u unit) { c.store(u, c.stood(), stood(u)) })
	}
}

// able tests whether a unit can go on with its actions.
func (c *compiler) able(u unit) *ir.Value {
	if !c.terms.FallenStrike {
		return c.stands(u)
	}
	return c.Or(c.stands(u), c.And(c.is(u, combat.Fallen), c.As(ir.Bool, c.load(u, c.stood()))))
}

// endWave leaves by over, unless the players have won a wave that is not the last.
func (c *compiler) endWave(over *ir.Value) {
	next := c.Add(c.presentWave(), ir.I(1))
	c.BranchIf(c.Or(c.isBeaten(combat.Players), c.Le(c.waves(), next)), over)
	if actor := c.get(c.actor()); c.hasCooldowns() {
		c.If(c.Ne(actor, ir.I(0)), func() { c.cool(unit{actor, c.ofSides(bothSides)}, ir.B(false)) })
	}
	c.set(c.actor(), ir.I(0))
	if c.hasObjectives() {
		c.each(combat.Monsters, 8, c.leave)
	}
	c.fireAll(rules.OnWaveEnd, combat.Players, c.ends())
	c.each(combat.Players, 8, func(u unit) {
		c.gatherCards(u)
		if c.terms.Order == rules.Timeline { // nothing ticks, ends or cools until the next round begins
			c.passTime(u, c.get(c.clock()))
		}
	})
	c.set(c.clock(), ir.F(0))
	c.set(c.begun(), ir.I(0))
	c.set(c.wave(), c.Narrow(next, c.wave().declared))
	c.rollShared(combat.Monsters)
	c.newRoundOfWork()
}

// outcome is a combat.Outcome, picked from a byte for each way that the two sides can be.
func (c *compiler) outcome() *ir.Value {
	outcomes := int(c.terms.AtMaxRounds.Outcome()) | int(combat.Loss)<<8 | int(combat.Win)<<16 | int(combat.Draw)<<24
	shift := c.Add(c.Shl(c.As(ir.Int, c.isBeaten(combat.Players)), 3),
		c.Shl(c.As(ir.Int, c.isBeaten(combat.Monsters)), 4))
	return c.And(c.Binary(ir.Shr, ir.I(outcomes), shift), ir.I(0xff))
}

// report writes a combat.Result, and the measures.
func (c *compiler) report(i *ir.Value) {
	if len(c.terms.Measures) > 0 && c.Variant == Listed {
		c.measureListed(c.outcome)
	}
	var r combat.Result
	put := func(field *ir.Field, offset uintptr, x *ir.Value) { c.putResult(i, field, offset, x) }
	outcome := c.outcome()
	if c.Variant != Listed {
		c.If(c.Not(c.inRollout()), func() { c.measure(i, outcome) })
	}
	put(sharedByte, unsafe.Offsetof(r.Outcome), outcome)
	if c.terms.Grid {
		put(sharedHalf, unsafe.Offsetof(r.Stranded), c.strandedShare())
	}
	put(sharedInt, unsafe.Offsetof(r.Rounds), c.get(c.roundCell()))
	put(sharedInt, unsafe.Offsetof(r.Beaten), c.Add(c.presentWave(), c.Eq(outcome, ir.I(int(combat.Win)))))
	for _, side := range sides {
		hpLeft, survivors := c.remains(side)
		put(sharedFloat, unsafe.Offsetof(r.HPLeft)+8*uintptr(side), hpLeft)
		put(sharedInt, unsafe.Offsetof(r.Survivors)+8*uintptr(side), survivors)
	}
}

const resultSize = int(unsafe.Sizeof(combat.Result{}))

func (c *compiler) putResult(fight *ir.Value, field *ir.Field, offset uintptr, x *ir.Value) {
	c.Store(field, c.times(fight, resultSize), c.Results+int(offset), x)
}

// remains returns a side's hp as a share of that at spawn, and its survivors, over all its waves.
func (c *compiler) remains(side combat.Side) (hpLeft, survivors *ir.Value) {
	units := c.rosters[side].inAll
	sum := func(f *cell) *ir.Var {
		r := sumOf(float64(units), f.rangeFor(c.ofSides(only(side)).ids))
		if c.WholeNumbers && r.FitsInt() {
			return c.NewVar(ir.I(0), r)
		}
		return c.NewVar(ir.F(0), ir.Anything)
	}
	left, spawn, living := sum(c.stored(rules.HP)), sum(c.spawnValue(rules.HP)), c.NewVar(ir.I(0), ir.Between(0, units))
	add := func(to *ir.Var, x *ir.Value) { c.Set(to, c.Narrow(c.Add(c.Get(to), c.As(to.Type, x)), to.Range)) }
	c.eachEver(side, 6, func(u unit) {
		c.If(c.Eq(c.load(u, c.summoned()), ir.I(0)), func() {
			add(left, c.load(u, c.stored(rules.HP)))
			add(spawn, c.load(u, c.spawnValue(rules.HP)))
			add(living, c.Not(c.is(u, combat.Fallen)))
		})
	})
	whole := c.As(ir.Float, c.Get(spawn))
	return c.Select(c.Lt(ir.F(0), whole), c.Div(c.Get(left), whole), ir.F(0)), c.Get(living)
}

// What the parts of a fight cost, in ticks, beside their formulas and scans.
const (
	fightTicks  = 24
	spawnTicks  = 6
	roundTicks  = 2
	turnTicks   = 4
	orderTicks  = 14 // more for a turn whose unit cannot be foreseen
	attackTicks = 5
	scriptTicks = 3
	stepTicks   = 40
	hostTicks   = 80

	// RouteTicks is the cost of one step of a search for a route.
	RouteTicks = 3
)

// totalCell is one of a unit's totals. It is kept only once some formula reads it.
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
			put(c.Bitcast(ir.Int, c.As(ir.Float, s.locals[i].value)))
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
				beaten = c.Choose(beaten, 0, just(ir.B(true)), func() *ir.Value {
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
