package lower

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Site is a place where a rule can fail.
type Site struct {
	// Where finds it in the plan that was being run. self is the failure's, and may be nil.
	Where func(p *plan.Plan, self *plan.Build, x float64) diag.Pos

	// Cause words the failure. It is nil where the host found the cause.
	Cause cause

	Lookup *rules.Expr      // for HostLookup
	Equip  *rules.Statement // for HostEquip
	NoRoom bool             // no rule is at fault: the plan's room for summons has run out
}

type cause func(p *plan.Plan, self *plan.Build, x, y float64) error

func because(err error) cause {
	return func(*plan.Plan, *plan.Build, float64, float64) error { return err }
}

// site notes a place in the piece that is being lowered. The plan being run has its own piece of that form.
func (c *compiler) site(s scope, pos *diag.Pos, why cause) *ir.Value {
	piece := s.piece
	return c.newSite(Site{Cause: why, Where: func(p *plan.Plan, self *plan.Build, _ float64) diag.Pos {
		own := p.Pieces[piece.Key]
		if self != nil {
			own = self.Piece(piece.Key)
		}
		if i := slices.Index(piece.Places, pos); own != nil && i >= 0 {
			return *own.Places[i]
		}
		return p.Encounter.Pos
	}})
}

func (c *compiler) newSite(site Site) *ir.Value {
	c.Sites = append(c.Sites, site)
	return ir.I(len(c.Sites))
}

// failIf stops the fight on a condition, blaming a place in the rules. Its cause gets the numbers.
func (c *compiler) failIf(condition *ir.Value, s scope, pos *diag.Pos, why cause, numbers ...*ir.Value) {
	c.If(condition, func() { c.fail(c.site(s, pos, why), s.self, s.other(c), numbers...) })
}

func (c *compiler) fail(site *ir.Value, self, target unit, numbers ...*ir.Value) {
	c.setRegister(regSite, site)
	c.setRegister(regSelf, self.at)
	c.setRegister(regTarget, target.at)
	c.setFloats(regX, numbers...)
	if c.onFail == nil {
		c.Trap()
	} else {
		c.Branch(c.onFail)
	}
}

// attempt evaluates what may never be needed. If that fails, it gives otherwise, and the failure is
// only noted: the caller then forgives it, or traps.
func (c *compiler) attempt(value func() *ir.Value, otherwise *ir.Value) *ir.Value {
	var result *ir.Var
	var sure *ir.Value
	outer, sites := c.onFail, len(c.Sites)+len(c.bodies)
	c.Block(func(done *ir.Value) {
		var arms []ir.Arm
		c.Block(func(failed *ir.Value) {
			c.onFail = failed
			arms = []ir.Arm{c.Arm(value), {Value: otherwise}}
			c.onFail = outer
			if sites == len(c.Sites)+len(c.bodies) && !branchesTo(arms[0].List, failed) {
				c.Append(arms[0].Code)
				sure = arms[0].Value
				return
			}
			result = c.Join(arms)
			c.Append(arms[0].Code)
			c.Branch(done)
		})
		if sure == nil {
			c.Append(arms[1].Code)
		}
	})
	if sure != nil {
		return sure
	}
	return c.Get(result)
}

func branchesTo(code []*ir.Value, label *ir.Value) bool {
	found := false
	ir.Walk(code, func(v *ir.Value) { found = found || v.Target == label })
	return found
}

// failed tests for a failure that has been noted.
func (c *compiler) failed() *ir.Value { return c.Ne(c.register(regSite), ir.I(0)) }

func (c *compiler) forgive() { c.setRegister(regSite, ir.I(0)) }

// Work is counted in ticks of about a nanosecond. The tallies count it in steps.
const (
	TickShift = 3

	// RoundWork is the most steps that one spawn or one round may take.
	RoundWork = 100_000_000

	// PollTicks is the work between two returns to Go, which cannot interrupt compiled code.
	PollTicks = 2_000_000
)

func (c *compiler) ticks() *cell      { return c.scalar("ticks", apart, ir.Bits) }
func (c *compiler) roundBegan() *cell { return c.scalar("round began", apart, ir.Bits) }
func (c *compiler) alarm() *cell      { return c.scalar("alarm", apart, ir.Bits) }

func (c *compiler) charge(ticks *ir.Value) {
	if !ticks.Is(0) {
		c.set(c.ticks(), c.Add(c.get(c.ticks()), ticks))
	}
}

// spend is charge in a place that can be reached without bound.
func (c *compiler) spend(ticks *ir.Value, s scope, pos *diag.Pos) {
	c.charge(ticks)
	c.poll(s.self, func() *ir.Value { return c.site(s, pos, nil) })
}

// poll asks the host, now and then, whether the fight has run away or is no longer wanted.
func (c *compiler) poll(self unit, site func() *ir.Value) {
	c.If(c.Lt(c.get(c.alarm()), c.get(c.ticks())), func() {
		alarm := c.Host(HostPoll, false, ir.Bits, c.get(c.ticks()), c.get(c.roundBegan()))
		c.set(c.alarm(), alarm)
		onFail := c.onFail
		c.onFail = nil
		c.If(c.Lt(alarm, ir.I(0)), func() { c.fail(site(), self, c.nobody()) })
		c.onFail = onFail
	})
}

// unitSite is for a loop of turns or actions, which blames the unit or else the encounter.
func (c *compiler) unitSite() *ir.Value {
	return c.newSite(Site{Where: func(p *plan.Plan, self *plan.Build, _ float64) diag.Pos {
		if self != nil {
			return self.Unit.Pos
		}
		return p.Encounter.Pos
	}})
}

func (c *compiler) newRoundOfWork() { c.set(c.roundBegan(), c.get(c.ticks())) }

// nodes is the size of some formulas, any of which may be nil.
func (c *compiler) nodes(formulas ...*rules.Expr) int {
	size := 0
	for _, e := range formulas {
		size += plan.Size(e, func(formula int) int { return c.terms.Sizes[formula] })
	}
	return size
}

// effort is the ticks that they take.
func (c *compiler) effort(formulas ...*rules.Expr) int { return c.nodes(formulas...) / 3 }
