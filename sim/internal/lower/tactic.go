package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func (e *entry) tactic() *rules.Tactic { return &e.piece.Tactics[e.index] }

// pick returns the use's way of picking targets, which is its tactic's if that has one, and the scope of its ranks.
func (x use) pick() (*rules.Pick, scope) {
	if x.tactic != nil && x.tactic.tactic().Pick != nil {
		return x.tactic.tactic().Pick, x.in(x.tactic.piece)
	}
	return &x.Action.Pick, x.scope
}

// picksAction reports whether the tactic's pick reads the action, and so chooses that too.
func (e *entry) picksAction() bool {
	t := e.tactic()
	return len(t.Actions) > 1 && t.Pick != nil && len(t.Pick.Ranks) > 0 && e.piece.Reads[t.Pick.Ranks[0].Value].Action
}

// PicksAction is the same for the tactic with a number.
func (s *Shape) PicksAction(tactic int) bool { return s.entries[tactic].picksAction() }

// tryByWeight draws actions by their weights, without replacement, until one is usable. The first usable one
// is then drawn by its weight among the usable.
func (c *compiler) tryByWeight(u unit, e *entry, unusable *ir.Value) {
	const mostWeight = 0x1p128 // so that their sum is finite
	formulas := e.tactic().Weights
	c.charge(ir.I(c.effort(formulas...)))
	weights := make([]*ir.Var, len(formulas))
	for i, formula := range formulas {
		weight := c.clamp(c.value(c.scope(e.piece, u), formula), ir.I(0), ir.F(mostWeight))
		weights[i] = c.NewVar(c.As(ir.Float, weight), ir.Point(0))
	}
	c.Block(func(used *ir.Value) {
		c.Loop(func(again *ir.Value) {
			left, sum := make([]*ir.Value, len(weights)), ir.F(0)
			for i, weight := range weights {
				left[i] = c.Get(weight)
				sum = c.Add(sum, left[i])
			}
			c.BranchIf(c.Le(sum, ir.F(0)), unusable)
			c.charge(ir.I(len(weights)))
			c.cases(c.byWeight(c.streamOf(u), left), len(weights), func(i int) {
				c.Block(func(failed *ir.Value) {
					c.try(u, c.optionOf(e, i), c.nobody(), failed)
					c.Branch(used)
				})
				c.Set(weights[i], ir.F(0))
			})
			c.Branch(again)
		})
	})
}

// tryBest takes the best of every usable action with each of its candidates. Ties go to the first of each.
func (c *compiler) tryBest(u unit, e *entry, unusable *ir.Value) {
	n, rank := len(e.tactic().Actions), e.tactic().Pick.Ranks[0]
	b, action := c.newBest(1), c.NewVar(ir.I(0), ir.Between(0, n-1))
	uses, most, reach := make([]use, n), make([]*ir.Var, n), make([]*ir.Var, n)
	for i := range uses {
		o := c.optionOf(e, i)
		uses[i] = use{option: o, scope: c.scope(o.Piece, u), wanted: c.nobody(), inTurn: true}
		most[i], reach[i] = c.NewVar(ir.I(0), counts), c.NewVar(ir.I(0), counts)
		c.Block(func(barred *ir.Value) {
			c.charge(ir.I(1))
			c.requireMeans(uses[i], func(combat.Hindrance) { c.Branch(barred) })
			c.BranchIf(c.Not(c.allowed(uses[i])), barred)
			x, before := c.measured(uses[i]), c.Get(b.keys[0])
			if x.most != nil {
				c.BranchIf(c.Eq(x.most, ir.I(0)), barred)
				c.Set(most[i], x.most)
			}
			if x.reach != nil {
				c.Set(reach[i], x.reach)
			}
			c.offerCandidates(x, rank, b)
			c.Set(action, c.Select(c.Lt(c.Get(b.keys[0]), before), ir.I(i), c.Get(action)))
		})
	}
	c.BranchIf(c.Eq(c.Get(b.at), ir.I(0)), unusable)
	c.cases(c.Get(action), n, func(i int) {
		x := uses[i]
		if !x.Action.Target.TakesAll() {
			x.wanted = c.member(x.targetSide(), c.Get(b.at))
		}
		if takesSeveral(x.Action) {
			x.most = c.Get(most[i])
		}
		if c.hasReach(x.Action) {
			x.reach = c.Get(reach[i])
		}
		c.use(x, unusable)
	})
}

func (c *compiler) offerCandidates(x use, rank rules.Rank, b best) {
	c.candidates(x, func(x use, t unit, f *filter) {
		if x.Action.Move != rules.Stay {
			f.commit()
			f.require(func() *ir.Value { return c.route(x.scope, t, ir.I(0)) })
		}
		key := f.compute(func() *ir.Value { return c.rankKey(x, t, rank) })
		c.offer(b, f.passes, []*ir.Value{key}, t.at)
	})
}
