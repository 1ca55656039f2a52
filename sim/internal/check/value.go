package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// This file reads the named values but for formulas: params, stats and tables.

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
			stat.Percent = stat.Percent && !c.hadRole(e.Key, rules.HoldsPoints) &&
				!strings.ContainsAny(value.Text, "+-")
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
	faults, keys := len(c.errors), stat.Keys()
	for _, e := range c.entries(n, "a stat") {
		switch {
		case stat.Shared && e.Key == "value":
			stat.Default = c.formula(e.Value, inSharedStat)
		case stat.Shared && e.Key == "start":
			stat.Start = c.formula(e.Value, inSharedStat)
		case !c.store(keys, e, nil):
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

const mostKeys = 2

// A tableUse is how a table is written and used, level by level.
type tableUse struct {
	depth        int
	values       []*rules.Expr
	holdsPercent bool
	levels       [mostKeys]level
}

type level struct {
	words                 []source.Entry // its keys that are not numbers
	groups                map[int]bool   // those that it is looked up by
	byField, byArithmetic bool
}

func (c *checker) tables(entries []source.Entry) {
	c.game.Tables = make([]rules.Table, len(entries))
	c.pending.tables = make([]tableUse, len(entries))
	for i, e := range entries {
		if e.Value.Kind != source.List && e.Value.Kind != source.Map && e.Value != reported {
			c.fail(e.Value.Pos, "a table is a list, such as [1, 3, 7], or a map; one number belongs under params")
			e.Value = reported
		}
		c.game.Tables[i] = rules.Table{
			Def: c.define(e), Root: c.cell(e.Value.Without("about"), &c.pending.tables[i], 0),
		}
	}
}

func (c *checker) cell(n *source.Node, t *tableUse, depth int) *rules.Cell {
	switch {
	case n.Kind != source.List && n.Kind != source.Map:
		value := c.constant(n, "a table's entry")
		t.values, t.holdsPercent = append(t.values, value), t.holdsPercent || c.isPercent(value)
		return &rules.Cell{Value: value}
	case depth == mostKeys:
		c.fail(n.Pos, "a table has one key or two, so a number belongs here")
		return &rules.Cell{Value: invalid()}
	}
	t.depth = max(t.depth, depth+1)
	cell := &rules.Cell{Entries: map[rules.TableKey]*rules.Cell{}}
	if n.Kind == source.List {
		for i, item := range c.items(n) {
			cell.Entries[rules.TableKey{Number: float64(i + 1)}] = c.cell(item, t, depth+1)
		}
		return cell
	}
	for _, e := range c.entries(n, "a table") {
		below := c.cell(e.Value, t, depth+1)
		number, isNumber := syntax.ParseLiteral(name.Plain(e.Name))
		switch key := (rules.TableKey{Number: number.Value}); {
		case e.Key == "default":
			cell.Default = below
		case !isNumber:
			cell.Entries[rules.TableKey{Word: e.Key}] = below
			t.levels[depth].words = append(t.levels[depth].words, e)
			c.note(rules.KeysTable, e.Key)
		case cell.Entries[key] != nil:
			c.fail(e.Pos, "duplicate key: %s is the same number as an earlier one; keep one", e.Name)
		default:
			cell.Entries[key] = below
			if c.hasRole(e.Key, rules.NamesOption) { // options may be called 1, 2 and 3
				cell.Entries[rules.TableKey{Word: e.Key}] = below
			}
		}
	}
	return cell
}

func (r reader) lookup(e *syntax.Expr) *rules.Expr {
	table := r.symbol(e.Name.Key)
	if table.Kind != rules.ATable {
		r.unknown(r.at(e.At), "table", e.Name.Text, r.namesOf(nil, rules.ATable))
		return invalid()
	}
	if !r.canSee(e.At, seesTables) {
		return invalid()
	}
	out := &rules.Expr{Op: rules.Lookup, Index: table.Index}
	for _, key := range e.Args {
		out.Args = append(out.Args, r.key(key))
	}
	r.pending.lookups = append(r.pending.lookups, out)
	return out
}

func (r reader) key(e *syntax.Expr) *rules.Expr {
	out := invalid()
	switch group := r.symbol(e.Name.Key); {
	case e.Kind == syntax.Name && e.Owner.Key == "action":
		out = r.field(e, true)
	case e.Kind != syntax.Name || group.Kind != rules.AGroup || r.locals.has(e.Bare()):
		return r.expr(e)
	default:
		if who, ok := r.owner(e); ok {
			out = &rules.Expr{Op: rules.OptionOf, Who: who, Index: group.Index}
		}
	}
	out.Pos = r.at(e.At)
	return out
}

func (c *checker) checkTables() {
	for _, e := range c.pending.lookups {
		t := &c.pending.tables[e.Index]
		if len(e.Args) != t.depth {
			if t.depth > 0 {
				c.fail(e.Pos, "%s takes %s", c.game.Tables[e.Index].Name,
					[...]string{1: "one key", 2: "two keys, as in effect[a, b]"}[t.depth])
			}
			continue
		}
		for i, key := range e.Args {
			t.levels[i].usedBy(key)
		}
	}
	for i := range c.pending.tables {
		for _, l := range c.pending.tables[i].levels {
			c.checkKeys(l)
		}
	}
}

func (l *level) usedBy(key *rules.Expr) {
	switch {
	case key.Op == rules.OptionOf:
		set(&l.groups, key.Index, true)
	case key.Op == rules.ActionField || isInvalid(key):
		l.byField = true
	default:
		l.byArithmetic = true
	}
}

// checkKeys refuses a word that no lookup can give, since a default would hide the mistake.
// A chart may have rows for elements that no action has yet, so there only a near miss counts.
func (c *checker) checkKeys(l level) {
	groups := inOrder(l.groups)
	for _, e := range l.words {
		isOption := slices.ContainsFunc(groups, func(g int) bool { return isIn(e.Key, c.game.Index.Options[g]) })
		switch {
		case !c.spend(e.Pos, len(groups)):
			return
		case isOption || e.Key == "none" || c.hadRole(e.Key, rules.KeysTable):
		case l.byField:
			c.checkFieldKey(e)
		case len(groups) > 0:
			c.unknown(e.Pos, c.game.Groups[groups[0]].Name, e.Name,
				c.spelled(c.game.Index.Options[groups[0]], "default"))
		case l.byArithmetic:
			c.fail(e.Pos, "this table is looked up by number, so the key %q is never found; write one number, or "+
				"default", e.Name)
		}
	}
}

func (c *checker) checkFieldKey(e source.Entry) {
	if c.hasRole(e.Key, rules.HeldByField|rules.NamesOption) {
		return
	}
	unkeyed := func() []string {
		c.spend(e.Pos, len(c.game.Index.Words))
		return append(c.wordsWith(rules.HeldByField, rules.KeysTable), "default")
	}
	if meant, found := c.nearest(e.Name, unkeyed); found {
		c.fail(e.Pos, "no action has the word %q, and the table has no key %q; spell the two alike", e.Name, meant)
	}
}

// wordsWith returns the words that have one of some roles, and none of some others.
func (c *checker) wordsWith(roles, without rules.Roles) []string {
	var words []string
	for word, r := range c.game.Index.Words {
		if r&roles != 0 && r&without == 0 {
			words = append(words, string(word))
		}
	}
	return words
}
