package lower

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
)

// facts are what lowering has learnt of the program. They only grow. A round of lowering
// that learns nothing has used them all rightly, and its code is the program: this is
// abstract interpretation over intervals, with widening (Cousot and Cousot, 1977).
type facts struct {
	round   int
	changed bool

	cellByKey map[cellKey]*cell
	bounds    map[any]*bound // of locals and sort keys, by their node
	summaries map[instance]*summary
	sets      map[string]*classes

	bearers, sources []*classes           // by status: who can have it, and who can apply it
	listed           sideSet              // the sides that keep a list of their standing units
	called           map[*plan.Piece]bool // the actions that scripts use
	recursive        bool
	equips           bool
	reacts           bool // a cooldown of 0 can begin in another unit's turn
	stackSize        int
	modifiers        [][]int // by stat: the statuses that modify it
}

func newFacts(s *Shape) facts {
	none := new(classes)
	return facts{
		cellByKey: map[cellKey]*cell{}, bounds: map[any]*bound{}, summaries: map[instance]*summary{},
		called:  map[*plan.Piece]bool{},
		sets:    map[string]*classes{fmt.Sprint(none.ids): none},
		bearers: slices.Repeat([]*classes{none}, len(s.statuses)),
		sources: slices.Repeat([]*classes{none}, len(s.statuses)),
	}
}

// learn makes a fact true.
func (c *compiler) learn(fact *bool) {
	if !*fact {
		*fact, c.changed = true, true
	}
}

// A bound is the range of something that changes.
type bound struct {
	ir.Range
	floats bool // some value came as a Float
	grew   int  // the round in which it first did
}

func newBound() bound { return bound{Range: ir.Empty} }

// hold makes a bound hold a value.
func (c *compiler) hold(b *bound, x *ir.Value) {
	if c.Ended() && !b.IsEmpty() {
		return
	}
	if x.Type == ir.Float && !b.floats {
		b.floats, c.changed = true, true
	}
	if b.Holds(x.Range) {
		return
	}
	was := b.Range
	b.Range, c.changed = was.Union(x.Range), true
	switch {
	case b.grew == 0:
		b.grew = c.round
	case b.grew < c.round && b.floats:
		b.Range = widen(b.Range, was, 4096, 0x1p128)
	case b.grew < c.round:
		b.Range = widen(b.Range, was, 4096, 1<<32).Meet(ir.Bits)
	}
	if !b.floats && b.Size() > ir.MaxInt {
		b.Range = ir.Bits
	}
}

func (c *compiler) typeOf(b *bound) ir.Type {
	if !b.floats || c.WholeNumbers && b.FitsInt() {
		return ir.Int
	}
	return ir.Float
}

func (c *compiler) boundOf(key any) *bound {
	if c.bounds[key] == nil {
		c.bounds[key] = new(newBound())
	}
	return c.bounds[key]
}

// A variable is a number that a script can change.
type variable struct {
	*ir.Var
	bound *bound
}

// newVariable makes a variable that is known, from round to round, by a key.
func (c *compiler) newVariable(key any, x *ir.Value) variable {
	b := c.boundOf(key)
	c.hold(b, x)
	v := variable{&ir.Var{Type: c.typeOf(b), Range: b.Range}, b}
	c.Set(v.Var, x)
	return v
}

func (c *compiler) assign(v variable, x *ir.Value) {
	c.hold(v.bound, x)
	v.Type, v.Range = c.typeOf(v.bound), v.bound.Range
	c.Set(v.Var, x)
}

// A summary is what callers know of a routine.
type summary struct {
	params []bound
	result bound
	felled sideSet
}

func (c *compiler) routine(key instance, params int) *summary {
	if c.summaries[key] == nil {
		c.summaries[key] = &summary{params: slices.Repeat([]bound{newBound()}, params), result: newBound()}
	}
	return c.summaries[key]
}

// classes is a set of classes of unit. Equal sets are one pointer.
type classes struct {
	ids   []int // ascending
	sides sideSet
}

func (c *compiler) setOf(ids ...int) *classes {
	key := fmt.Sprint(ids)
	if c.sets[key] == nil {
		set := &classes{ids: ids}
		for _, id := range ids {
			set.sides |= only(c.classes[id].Side)
		}
		c.sets[key] = set
	}
	return c.sets[key]
}

func (c *compiler) where(ids []int, keep func(id int) bool) *classes {
	return c.setOf(slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return !keep(id) })...)
}

func (c *compiler) ofSides(set sideSet) *classes {
	key := string(rune(set))
	if c.sets[key] == nil {
		var ids []int
		for id, class := range c.classes {
			if set.has(class.Side) {
				ids = append(ids, id)
			}
		}
		c.sets[key] = c.setOf(ids...)
	}
	return c.sets[key]
}

func (s *classes) has(id int) bool {
	_, found := slices.BinarySearch(s.ids, id)
	return found
}

func (s *classes) meets(other *classes) bool { return slices.ContainsFunc(s.ids, other.has) }

func (c *compiler) union(a, b *classes) *classes {
	if a == b || !slices.ContainsFunc(b.ids, func(id int) bool { return !a.has(id) }) {
		return a
	}
	return c.setOf(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.ids, b.ids))))...)
}

// admit makes a set of classes hold another.
func (c *compiler) admit(set **classes, more *classes) {
	if all := c.union(*set, more); all != *set && !c.Ended() {
		*set, c.changed = all, true
	}
}
