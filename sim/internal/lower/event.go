package lower

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

// An event is one thing that happens. Package sim says what each kind tells.
type event struct {
	kind        combat.EventKind
	unit, other unit

	// The host names it by index, or by named where that is not nil: a stat's index, a status's rank,
	// or 1 + an action's rank. For damage it may also be 0, for nothing, or -1 - a status's rank.
	// A script's damage adds its typeNumber, shifted by TypeShift.
	index int
	named *ir.Value

	amount, value, lost *ir.Value
	tactic              *entry // that chose the action
}

// TypeShift is where the index of a Damaged event has 1 + its place in Program.Types, or 0 for an action's own damage.
const TypeShift = 32

// typeNumber takes the type of a script's damage, which may be empty.
func (c *compiler) typeNumber(damageType name.Key) int {
	if !slices.Contains(c.Types, damageType) {
		c.Types = append(c.Types, damageType)
	}
	return 1 + slices.Index(c.Types, damageType)
}

func (c *compiler) tell(e event) {
	switch {
	case c.Variant == Counted:
		c.tally(e)
	case c.Variant.tells():
		zero := ir.I(0)
		c.If(c.Ne(c.register(regListening), zero), func() {
			c.setFloats(regOperands, cmp.Or(e.amount, zero), cmp.Or(e.value, zero), cmp.Or(e.lost, zero))
			c.Host(HostEvent, c.Variant.probes(), ir.Bits,
				ir.I(int(e.kind)), cmp.Or(e.unit.at, zero), cmp.Or(e.other.at, zero), cmp.Or(e.named, ir.I(e.index)))
		})
	}
}

// Each kind of unit has a row of counts, which the host clears after each fight.
const (
	CountDealt = 0 // a Float, as is the next
	CountTaken = 8

	// For each action, from ActionCounts on.
	CountUses    = 0
	CountAttacks = 8
	CountHits    = 16
)

// ActionCounts is where a row counts the action of a rank.
func (s *Shape) ActionCounts(rank int) int { return 16 + 24*s.Action(rank) }

// TacticMark is where it has a byte that says whether the tactic with a number was ever taken.
func (s *Shape) TacticMark(tactic int) int { return 16 + 24*len(s.actions) + tactic }

// CountsSize is the size of a row.
func (s *Shape) CountsSize() int { return align(s.TacticMark(len(s.entries))) }

func (c *compiler) tally(e event) {
	row := func(u unit) *ir.Value {
		return c.load(u, c.pointer(cellKey{name: "counts"}, inRecord, func(b *Binding, build *plan.Build) int {
			return b.Counts + build.Kind.Index*b.CountsSize()
		}))
	}
	add := func(u unit, field *ir.Field, offset int, x *ir.Value) {
		at := row(u)
		c.Store(field, at, offset, c.Add(c.Load(field, at, offset, field.Range()), x))
	}
	ofAction := func(count int) { add(e.unit, sharedInt, c.ActionCounts(e.index-1)+count, ir.I(1)) }
	switch e.kind { //nolint:exhaustive // the rest are not counted
	case combat.ActionUsed:
		ofAction(CountUses)
		if e.tactic != nil {
			c.Store(sharedByte, row(e.unit), c.TacticMark(c.Tactic(e.tactic.piece.Key)+e.tactic.index), ir.I(1))
		}
	case combat.AttackHit:
		ofAction(CountHits)
		ofAction(CountAttacks)
	case combat.AttackMissed, combat.AttackCancelled:
		ofAction(CountAttacks)
	case combat.Damaged, combat.StatChanged:
		add(e.unit, sharedFloat, CountTaken, e.lost)
		add(e.other, sharedFloat, CountDealt, c.Select(c.same(e.unit, e.other), ir.I(0), e.lost))
	}
}
