package lower

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// bounded holds a value to a stat's min and max.
func (c *compiler) bounded(stat int, x *ir.Value) *ir.Value {
	for end, has := range [2]bool{c.terms.Stats[stat].HasMin, c.terms.Stats[stat].HasMax} {
		if has {
			bound := c.input(cellKey{"bound", stat, end}, ir.Finite, func(p *plan.Plan) float64 {
				return p.Bounds[stat][end]
			})
			x = c.arith([2]ir.Op{ir.Max, ir.Min}[end], x, bound)
		}
	}
	return x
}

func (c *compiler) spawnBounded(stat int, x *ir.Value) *ir.Value {
	x = c.bounded(stat, x)
	if stat == rules.HP {
		return c.arith(ir.Max, x, ir.I(0))
	}
	return x
}

func (c *compiler) depth(u unit, stat int) *ir.Value {
	if len(c.bySlot[plan.Slot{Role: plan.Base, Index: stat}]) == 0 {
		return ir.I(0)
	}
	of := func(b *plan.Build) float64 { return float64(b.Depths[stat]) }
	domain := ir.Between(0, len(c.terms.Stats))
	return c.load(u, c.column(cellKey{name: "depth", index: stat},
		source{ofBuild: of, domain: domain, structural: true}))
}

func (c *compiler) rollStats(u unit, label, left, count *ir.Value) {
	c.byDepth(u, func(stat int) {
		c.seed(c.streamOf(u), label, firstRollLabel+stat)
		c.rollStat(u, stat, left, count)
	})
}

// byDepth visits each rolled stat after those that it reads. Which those are can differ from build to build.
func (c *compiler) byDepth(u unit, visit func(stat int)) {
	deepest := ir.I(0)
	for stat := range c.terms.Stats {
		deepest = c.Max(deepest, c.depth(u, stat))
	}
	level := func(depth *ir.Value) {
		for stat := range c.terms.Stats {
			c.If(c.Eq(c.depth(u, stat), depth), func() { visit(stat) })
		}
	}
	if deepest.Range.High > 2 {
		c.For(ir.I(1), c.Add(deepest, ir.I(1)), 1, level)
		return
	}
	for depth := range int(deepest.Range.High) {
		level(ir.I(depth + 1))
	}
}

func (c *compiler) rollStat(u unit, stat int, left, count *ir.Value) {
	c.workOut(u, stat, func(s scope) *ir.Value {
		base := c.underQuota(s, stat, left, count)
		if c.equips {
			c.store(u, c.spawnBase(stat), base)
		}
		return c.modified(s, stat, base)
	}, c.setFresh)
}

// workOut sets a stat's spawn value, from a function of its base's scope, and hands it on.
func (c *compiler) workOut(u unit, stat int, value func(scope) *ir.Value, then func(unit, int, *ir.Value)) {
	pieces, version := c.versions(u, plan.Slot{Role: plan.Base, Index: stat})
	c.cases(version, 1+len(pieces), func(i int) {
		if i == 0 {
			return
		}
		s := c.scope(pieces[i-1], u)
		s.spawning, s.guarded = true, true
		c.spend(ir.I(4+c.effort(s.piece.Formula)), s, &s.piece.Formula.Pos)
		x := c.spawnBounded(stat, value(s))
		c.store(u, c.spawnValue(stat), x)
		then(u, stat, x)
	})
}

// ofRolled is a number of a build's that counts only where a stat is rolled.
func (c *compiler) ofRolled(u unit, key cellKey, domain ir.Range, of func(*plan.Build) float64) *ir.Value {
	return c.load(u, c.column(key, source{domain: domain, ofBuild: func(b *plan.Build) float64 {
		if b.Depths[key.index] == 0 {
			return none
		}
		return of(b)
	}}))
}

// modified is (base + flat modifiers) x (1 + percent modifiers).
func (c *compiler) modified(s scope, stat int, base *ir.Value) *ir.Value {
	pos := &s.piece.Formula.Pos
	var sums [2]*ir.Value
	for percent := range sums {
		sums[percent] = c.ofRolled(s.self, cellKey{"modifiers", stat, percent}, ir.Finite, func(b *plan.Build) float64 {
			flat, percents := b.Constants(stat)
			return [2]float64{flat, percents}[percent]
		})
	}
	for _, piece := range c.bySlot[plan.Slot{Role: plan.Modifier, Index: stat}] {
		x := c.Choose(c.hasTrait(s.self, piece), 0,
			func() *ir.Value { return c.spawnRoll(s.in(piece), stat, piece.Modifier.Value) },
			func() *ir.Value { return ir.I(0) })
		sum := &sums[int(truth(piece.Modifier.Percent))]
		*sum = c.finite(s, pos, c.arith(ir.Add, *sum, x))
	}
	flat := c.finite(s, pos, c.arith(ir.Add, base, sums[0]))
	return c.finite(s, pos, c.arith(ir.Mul, flat, c.arith(ir.Add, ir.I(1), sums[1])))
}

// hasTrait tests whether a unit has a trait's piece. Plans that share a program may have the trait without it.
func (c *compiler) hasTrait(u unit, piece *plan.Piece) *ir.Value {
	return c.flag(u, cellKey{name: "has trait", of: piece}, func(b *plan.Build) bool {
		return b.Has(piece.Trait) && b.Piece(piece.Key) != nil
	})
}

func (c *compiler) hasQuota(u unit, stat int) *ir.Value {
	return c.As(ir.Bool, c.load(u, c.column(cellKey{name: "has quota", index: stat}, source{
		domain: ir.Flag, structural: true, traitless: always, ofBuild: func(b *plan.Build) float64 {
			q := b.Kind.Quota(stat)
			return truth(q != nil && q.Share > 0)
		},
	})))
}

// underQuota rolls a stat's base. Giving each unit a quota's value with the chance owed/left
// makes every set of units equally likely.
func (c *compiler) underQuota(s scope, stat int, left, count *ir.Value) *ir.Value {
	of := func(name string, domain ir.Range, part func(*plan.Quota) float64) *ir.Value {
		return c.load(s.self, c.column(cellKey{name: name, index: stat}, source{
			domain: domain, traitless: always, ofBuild: func(b *plan.Build) float64 {
				if q := b.Kind.Quota(stat); q != nil && q.Share > 0 {
					return part(q)
				}
				return none
			},
		}))
	}
	return c.Choose(c.hasQuota(s.self, stat), 0, func() *ir.Value {
		share := of("quota share", ir.Range{High: 1}, func(q *plan.Quota) float64 { return q.Share })
		value := of("quota value", ir.Finite, func(q *plan.Quota) float64 { return q.Value })
		cell := c.declare(cellKey{name: "owed", index: stat}, inState, counts)
		owed := c.Select(c.Eq(left, count), c.count(c.rounded(c.arith(ir.Mul, count, share))), c.get(cell))
		given := c.chance(c.streamOf(s.self), c.Div(owed, c.Max(left, ir.I(1))))
		c.set(cell, c.Max(c.Sub(owed, given), ir.I(0)))
		return c.Choose(given, 0, func() *ir.Value { return value }, func() *ir.Value {
			return c.outsideQuota(s, stat, value, of("quota margin", positive, func(q *plan.Quota) float64 {
				return q.Margin
			}))
		})
	}, func() *ir.Value { return c.spawnRoll(s, stat, s.piece.Formula) })
}

// quotaTries is how often a stat is rolled again before its quota is called impossible.
const quotaTries = 100_000

// outsideQuota rolls until the result is far enough from a quota's value.
func (c *compiler) outsideQuota(s scope, stat int, value, margin *ir.Value) *ir.Value {
	impossible := func() {
		c.fail(c.newSite(Site{
			Where: func(_ *plan.Plan, self *plan.Build, _ float64) diag.Pos { return self.Kind.Quota(stat).Pos },
			Cause: func(p *plan.Plan, self *plan.Build, _, _ float64) error {
				const advice = "widen the roll, or make the share 100%"
				q := self.Kind.Quota(stat)
				return fmt.Errorf("the units outside this quota cannot roll a %s more than %v away from %v; %s",
					p.Game.Stats[stat].Name, q.Margin, q.Value, advice)
			},
		}), s.self, c.nobody())
	}
	if c.Variant.lists() {
		c.mayMerge()
		x := c.Bitcast(ir.Float, c.Host(HostOutside, true, ir.Bits, s.self.at, ir.I(stat)))
		c.If(c.Not(c.isFinite(x)), impossible)
		return c.checked(x, ir.Finite)
	}
	var result *ir.Var
	tries := c.NewVar(ir.I(0), ir.Between(0, quotaTries))
	c.Loop(func(again *ir.Value) {
		c.If(c.Eq(c.Get(tries), ir.I(quotaTries)), impossible)
		c.Set(tries, c.Narrow(c.Add(c.Get(tries), ir.I(1)), tries.Range))
		c.spend(ir.I(c.effort(s.piece.Formula)), s, &s.piece.Formula.Pos)
		x := c.value(s, s.piece.Formula)
		result = c.NewVar(x, ir.Empty)
		c.BranchIf(c.Not(c.greater(c.abs(c.arith(ir.Sub, c.bounded(stat, x), value)), margin)), again)
	})
	if result == nil {
		return ir.I(0)
	}
	return c.Get(result)
}

// IsOutside is the test of outsideQuota, for the host.
func IsOutside(p *plan.Plan, q *plan.Quota, x float64) bool {
	gap := min(max(x, p.Bounds[q.Stat][0]), p.Bounds[q.Stat][1]) - q.Value
	return fold.Greater(max(gap, -gap), q.Margin)
}

// unreadable stands for uses whose formula failed at spawn.
const unreadable = -1

func (c *compiler) usesLeft(action *plan.Piece) *cell {
	domain := ir.Between(unreadable, fold.MaxCount)
	return c.column(cellKey{name: "uses", of: action},
		source{domain: domain, mutable: true, ofBuild: func(b *plan.Build) float64 {
			if index, reached := b.Plan.ActionIndex(action.Index); reached && b.MayUse(index) {
				if uses, constant := b.Uses(index); constant {
					return float64(uses)
				}
			}
			return none
		}})
}

// countUses counts the uses of an action where they are no constant. One that only scripts use may
// be meant for other units, and make no sense for this one, so its failure waits until it is used.
func (c *compiler) countUses(u unit, action *plan.Piece) {
	const constant, own, called = 0, 1, 2
	how := c.load(u, c.column(cellKey{name: "uses are", of: action}, source{
		domain: ir.Between(constant, called), structural: true, ofBuild: func(b *plan.Build) float64 {
			index, reached := b.Plan.ActionIndex(action.Index)
			if !reached || !b.MayUse(index) {
				return constant
			} else if _, settled := b.Uses(index); settled {
				return constant
			}
			return called - truth(b.Chooses(index))
		},
	}))
	uses := func() *ir.Value { return c.count(c.value(c.scope(action, u), action.Action.Uses)) }
	c.cases(how, called+1, func(how int) {
		switch how {
		case own:
			c.store(u, c.usesLeft(action), uses())
		case called:
			c.store(u, c.usesLeft(action), c.attempt(uses, ir.I(unreadable)))
			c.forgive()
		}
	})
}

// sidedStride is the bytes between the two sides' values of a shared stat.
const sidedStride = 8

// sharedField is statField for a shared stat. A unit loads and stores it as it does its own.
func (c *compiler) sharedField(name string, stat int) *cell {
	return c.cell(cellKey{name: name, index: stat}, func() *cell {
		b := newBound()
		if c.Variant.probes() { // whose host writes it
			b = bound{Range: ir.Finite, floats: true}
		}
		return &cell{area: inState, declared: ir.Empty, bounds: []bound{b}, count: 2, stride: sidedStride, sided: true}
	})
}

// locate returns where a unit's field lies, and the parts of the cell that it may be in.
func (c *compiler) locate(u unit, f *cell) (base *ir.Value, parts []int) {
	if f.sided {
		return c.times(c.Not(c.isPlayer(u)), sidedStride), whole
	}
	return u.at, u.ids
}

// wholeSide stands for a side, where only its shared stats are read.
func (c *compiler) wholeSide(side combat.Side) unit { return c.member(side, ir.I(c.Records[side])) }

// rollShared gives the players, or the wave that is to spawn, their shared stats.
func (c *compiler) rollShared(side combat.Side) {
	for stat, def := range c.terms.Stats {
		if def.Shared {
			c.rollSharedStat(side, stat)
			c.startShared(side, stat)
		}
	}
}

func (c *compiler) rollSharedStat(side combat.Side, stat int) {
	def := c.terms.Stats[stat]
	c.charge(ir.I(1 + c.effort(def.Value, def.Start)))
	x := c.bounded(stat, c.value(c.selfless(), def.Value))
	c.store(c.wholeSide(side), c.spawnValue(stat), x)
	if def.Start == nil {
		c.store(c.wholeSide(side), c.stored(stat), x)
	}
}

func (c *compiler) startShared(side combat.Side, stat int) {
	if def := c.terms.Stats[stat]; def.Shared && def.Start != nil {
		c.store(c.wholeSide(side), c.stored(stat), c.bounded(stat, c.value(c.selfless(), def.Start)))
	}
}
