package check

import (
	"cmp"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

func (c *checker) params(entries []source.Entry) {
	c.game.Params = make([]rules.Param, len(entries))
	c.pending.params = make([][]*rules.Expr, len(entries))
	for i, e := range entries {
		p := &c.game.Params[i]
		p.Def, p.Percent = rules.Def{Name: e.Name, Key: e.Key, Pos: e.Pos}, c.wasPercent(e)
		p.Value = c.paramValue(i, e.Value)
		p.Percent = c.pending.params[i][0].Percent
	}
}

// paramValue reads the file's value of a param, or an encounter's. One that is a percent stays one.
func (c *checker) paramValue(i int, n *source.Node) float64 {
	p, literal := c.game.Params[i], c.literal(n)
	value := &rules.Expr{Number: literal.Value, Percent: literal.Percent, Pos: n.Pos}
	if p.Percent {
		c.refusePoints(term{Expr: value, alone: true}, c.isUsuallySmall(p.Key), p.Name+" is a percent")
		value.Percent = true
	}
	c.pending.params[i] = append(c.pending.params[i], value)
	return value.Number
}

func (c *checker) literal(n *source.Node) syntax.Literal {
	text, ok := c.text(n, "a number")
	value, isLiteral := syntax.ParseLiteral(text)
	if seconds, isTime := syntax.ParseSeconds(text); isTime {
		c.fail(n.Pos, "a param is a plain number; write %s, and seconds(NAME) where it is a cooldown",
			written(seconds, false))
	} else if ok && !isLiteral {
		if _, err := syntax.Formula(text); err != nil && err.At > 0 {
			c.fail(n.PosAt(err.At), "%s", err.Message)
		} else {
			c.fail(n.Pos, "a param is one number, such as 3, 1.5 or 30%%, not %q; anything else belongs under formulas",
				text)
		}
	}
	return value
}

// wasPercent reports whether a param or stat was a percent before the file was changed.
func (c *checker) wasPercent(e source.Entry) bool {
	if c.original == nil {
		return false
	}
	was := c.original.Index.Symbols[e.Key]
	return was.Kind == rules.AParam && c.original.Params[was.Index].Percent ||
		was.Kind == rules.AStat && c.original.Stats[was.Index].Percent
}

func (c *checker) stats(entries []source.Entry) {
	c.game.Stats = make([]rules.Stat, len(entries))
	for i, e := range entries {
		if n := e.Value.Get("shared"); n != nil {
			shared, _ := syntax.ParseLiteral(n.Text)
			c.game.Stats[i].Shared = shared.Value == 1 // another stat may read it as players.NAME
		}
	}
	for i, e := range entries {
		stat := &c.game.Stats[i]
		stat.Def = c.define(e)
		if e.Value.Kind == source.Map {
			c.statInFull(stat, e.Value)
		} else {
			stat.Default = c.formula(e.Value, inStat)
		}
		stat.Percent = c.isPercent(stat.Default) || c.wasPercent(e)
		value := cmp.Or(e.Value.Get("value"), e.Value)
		// A change such as -10% does not turn a stat into a percent, nor does any in one that counts in points.
		if c.original != nil && c.original.Index.Symbols[e.Key].Kind == rules.AStat && !c.wasPercent(e) {
			stat.Percent = stat.Percent && !c.played(e.Key, rules.HoldsPoints) && !strings.ContainsAny(value.Text, "+-")
		}
		c.checkBase(value, i, stat.Default)
		for _, bound := range []*rules.Expr{stat.Min, stat.Max, stat.Start} {
			if bound != nil {
				c.amount(bound, i)
			}
		}
	}
}

func (c *checker) statInFull(stat *rules.Stat, n *source.Node) {
	faults := len(c.errors)
	for _, e := range c.entries(n, "a stat") {
		switch {
		case stat.Shared && e.Key == "value":
			stat.Default = c.formula(e.Value, inSharedStat)
		case stat.Shared && e.Key == "start":
			stat.Start = c.formula(e.Value, inSharedStat)
		case !c.store(stat.Keys(), e, nil):
			c.unknownKey(e, rules.StatKeys)
		case stat.Shared && e.Key == "shared" && stat.Key == "hp":
			c.fail(e.Pos, "hp is never shared, since each unit falls on its own; keep the side's pool in a shared "+
				"stat of another name, and end the fight with lose_if")
		}
	}
	if stat.Default == nil {
		stat.Default = invalid()
		if len(c.errors) == faults {
			c.fail(stat.Pos, "%s has no default; add a key such as value: 0", stat.Name)
		}
	}
}

// isPercent reports whether a formula is a percent literal or a percent param, with or without a sign.
func (c *checker) isPercent(e *rules.Expr) bool {
	if e.Op == rules.Negate {
		e = e.Args[0]
	}
	return e.Percent || e.Op == rules.ParamValue && c.game.Params[e.Index].Percent
}
