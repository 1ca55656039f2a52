package lower

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A table becomes an array with an axis for each key. An axis has a place for each key that the
// table has at that level, one for any other, and one for a unit with several options.
// The host serves the rest: an entry that is missing, keys that are far apart, a huge table.

const maxTableCells = 1 << 16

func (c *compiler) lookUp(s scope, e *rules.Expr) *ir.Value {
	table := c.piece(plan.Table, e.Index)
	keys := make([]*ir.Value, len(e.Args)) // as the host takes them
	index, cells := ir.I(0), 1
	for level, arg := range e.Args {
		axis := table.Keys[level]
		var place *ir.Value
		keys[level], place = c.keyOnAxis(s, arg, axisKey{table, level, arg.Op, arg.Index, arg.Word}, axis)
		cells *= len(axis) + 2
		if place == nil || cells > maxTableCells {
			index = nil
		} else if index != nil {
			index = c.Add(c.times(index, len(axis)+2), place)
		}
	}
	byHost := func() *ir.Value {
		site := c.site(s, &e.Pos, nil)
		c.Sites[len(c.Sites)-1].Lookup = e
		c.setFloats(regOperands, keys...)
		return c.hostNumber(s, &e.Pos, c.Host(HostLookup, false, ir.Bits, site))
	}
	if index == nil {
		return byHost()
	}
	entry := func(p *plan.Plan, i int) float64 { return tableEntry(p, table, len(e.Args), i) }
	missing := func(p *plan.Plan, i int) float64 { return truth(math.IsNaN(entry(p, i))) }
	c.If(c.As(ir.Bool, c.tableCell(cellKey{"missing", 0, tableUse{table: table, cells: cells}}, index, ir.Flag,
		missing)), func() {
		byHost() // which fails, and says why
	})
	return c.tableCell(cellKey{"entry", 0, tableUse{table: table, cells: cells}}, index, ir.Finite, entry)
}

type axisKey struct {
	table *plan.Piece
	level int
	op    rules.Op
	group int
	word  any
}

type tableUse struct {
	table *plan.Piece
	cells int
	span  ir.Range
}

// tableCell reads a table's array, of which only the part that the index can reach is kept.
func (c *compiler) tableCell(
	key cellKey, index *ir.Value, domain ir.Range, of func(*plan.Plan, int) float64,
) *ir.Value {
	use := key.of.(tableUse)
	use.span = index.Range.Meet(ir.Between(0, use.cells-1))
	first, count := int(use.span.Low), int(use.span.High-use.span.Low)+1
	key.of = use
	array := c.inputs(key, count, source{domain: domain, ofPlan: func(p *plan.Plan) []float64 {
		if p.Pieces[use.table.Key] == nil {
			return nil
		}
		all := make([]float64, count)
		for i := range all {
			all[i] = of(p, first+i)
		}
		return all
	}})
	return c.indexed(array, c.Sub(index, ir.I(first)))
}

// tableEntry returns the entry at an index of the array, or NaN.
func tableEntry(p *plan.Plan, table *plan.Piece, levels, index int) float64 {
	keys := make([]rules.TableKey, levels)
	for level := levels - 1; level >= 0; level-- {
		axis := table.Keys[level]
		place := index % (len(axis) + 2)
		index /= len(axis) + 2
		switch {
		case place < len(axis):
			keys[level] = axis[place]
		case place == len(axis):
			keys[level].Word = " " // no name is this
		default:
			return none
		}
	}
	entry := fold.Find(&p.Game.Tables[table.Index], keys)
	if x, err := p.Value(entry, none); err == nil {
		return x
	}
	return none
}

func placeOn(axis []rules.TableKey, key rules.TableKey) float64 {
	place := slices.IndexFunc(axis, func(k rules.TableKey) bool {
		return k.Word == key.Word && fold.Equal(key.Number, k.Number)
	})
	if place < 0 {
		place = len(axis)
	}
	return float64(place)
}

// keyOnAxis returns a key as the host takes it, and its place on an axis, or nil.
func (c *compiler) keyOnAxis(s scope, e *rules.Expr, key axisKey, axis []rules.TableKey) (forHost, place *ir.Value) {
	places := ir.Between(0, len(axis)+1)
	if e.Op == rules.ActionField {
		of := func(p *plan.Plan, a *rules.Action) float64 { return placeOn(axis, p.FieldKey(a, e)) }
		return s.action, c.As(ir.Int, c.ofAction(s, "axis", key, places, of))
	}
	if e.Op == rules.OptionOf {
		u := s.who(e.Who)
		return u.at, c.load(u, c.column(cellKey{name: "axis", of: key},
			source{domain: places, structural: true, ofBuild: func(b *plan.Build) float64 {
				option, err := b.OptionKey(e.Index)
				if err != nil {
					return places.High
				}
				return placeOn(axis, option)
			}}))
	}
	x := c.value(s, e)
	numbers := slices.IndexFunc(append(slices.Clip(axis), rules.TableKey{Word: " "}), func(k rules.TableKey) bool {
		return k.Word != ""
	})
	if numbers == 0 {
		return x, ir.I(len(axis))
	}
	span := ir.Range{Low: axis[0].Number, High: axis[numbers-1].Number, Whole: true}
	for i, k := range axis[:numbers] {
		if k.Number != math.Floor(span.Low)+float64(i) || span.Size() > ir.MaxInt {
			return x, nil
		}
	}
	n, ok := c.wholeWithin(x, span)
	n = c.As(ir.Int, c.clamp(n, ir.F(span.Low), ir.F(span.High)))
	return x, c.Select(ok, c.Sub(n, ir.I(int(span.Low))), ir.I(len(axis)))
}
