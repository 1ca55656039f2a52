package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

func (c *checker) traits(options [][]source.Entry) {
	for group, entries := range options {
		for i, option := range entries {
			t := &c.game.Groups[group].Options[i]
			t.Def = c.define(option)
			for _, e := range c.entries(option.Value, "a trait") {
				if symbol := c.symbol(e.Key); symbol.Kind == rules.AStat {
					t.Modifiers = append(t.Modifiers, c.modifier(e, symbol.Index, inStat))
				} else if !c.kitKey(&t.Kit, e, group) && !c.drawKey(t, e) {
					c.unknownProperty(e, rules.TraitKeys)
				}
			}
		}
	}
}

func isWrapper(e *syntax.Expr) bool {
	return e.Kind == syntax.Call && e.Owner.Key == "" && (e.Name.Key == "percent" || e.Name.Key == "flat")
}

func (c *checker) modifier(e source.Entry, stat int, s scope) rules.Modifier {
	m := rules.Modifier{Stat: stat, Value: invalid()}
	c.refuseShared(e, stat)
	if _, ok := c.text(e.Value, "a modifier, such as +2 or +10%"); !ok {
		return m
	}
	p := whole(e.Value)
	r := c.reader(p, s)
	parsed := r.parse(p.Text)
	if parsed == nil {
		return m
	}
	if inner, sign := parsed.Unsigned(); isWrapper(inner) && len(inner.Args) == 1 {
		m.Percent, m.Value = inner.Name.Key == "percent", r.whole(inner.Args[0])
		if sign < 0 {
			m.Value = &rules.Expr{Op: rules.Negate, Args: []*rules.Expr{m.Value}, Pos: m.Value.Pos}
		}
		if m.Percent {
			c.pending.percents = append(c.pending.percents, m.Value)
		} else {
			c.addition(m)
		}
		return m
	}
	m.Value = r.whole(parsed)
	m.Percent = !c.game.Stats[stat].Percent && c.isPercent(m.Value)
	switch {
	case c.game.Stats[stat].Percent:
		c.inUnitsOf(m.Value, stat)
	case !m.Percent:
		c.addition(m)
		c.pending.flats = append(c.pending.flats, m.Value)
	case parsed.Kind == syntax.Number && !parsed.Plus && parsed.Number != 0 && e.Value.Style != source.Cell:
		// A spreadsheet drops the + that is typed in a cell.
		c.fail(m.Value.Pos, "%s could be added to %s, or be what is left of it; write +%[1]s to add it, "+
			"or %[3]s to make it %[1]s of what it was", written(parsed.Number, true), e.Name, signed(parsed.Number-1))
	}
	return m
}

func (c *checker) addition(m rules.Modifier) {
	set(&c.pending.additions, m.Stat, append(c.pending.additions[m.Stat], m.Value))
}

func signed(share float64) string {
	if share >= 0 {
		return "+" + written(share, true)
	}
	return written(share, true)
}
