package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

const mostKeys = 2

// A chart is how a table is written and used, level by level.
type chart struct {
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
	c.pending.charts = make([]chart, len(entries))
	for i, e := range entries {
		if e.Value.Kind != source.List && e.Value.Kind != source.Map && e.Value != reported {
			c.fail(e.Value.Pos, "a table is a list, such as [1, 3, 7], or a map; one number belongs under params")
			e.Value = reported
		}
		c.game.Tables[i] = rules.Table{
			Def: c.define(e), Root: c.cell(e.Value.Without("about"), &c.pending.charts[i], 0),
		}
	}
}

func (c *checker) cell(n *source.Node, t *chart, depth int) *rules.Cell {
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
			if c.plays(e.Key, rules.NamesOption) { // options may be called 1, 2 and 3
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
	_, isLocal := r.locals.find(e.Bare())
	switch group := r.symbol(e.Name.Key); {
	case e.Kind == syntax.Name && e.Owner.Key == "action":
		out = r.field(e, true)
	case e.Kind != syntax.Name || group.Kind != rules.AGroup || isLocal:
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
		t := &c.pending.charts[e.Index]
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
	for i := range c.pending.charts {
		for _, l := range c.pending.charts[i].levels {
			c.checkKeys(l)
		}
	}
}

func (l *level) usedBy(key *rules.Expr) {
	switch {
	case key.Op == rules.OptionOf:
		if l.groups == nil {
			l.groups = map[int]bool{}
		}
		l.groups[key.Index] = true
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
		isOption := slices.ContainsFunc(groups, func(g int) bool {
			_, found := c.game.Index.Options[g][e.Key]
			return found
		})
		switch {
		case !c.spend(e.Pos, len(groups)):
			return
		case isOption || e.Key == "none" || c.played(e.Key, rules.KeysTable):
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
	if c.plays(e.Key, rules.HeldByField|rules.NamesOption) {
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
