package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

func (c *checker) defineUnits(entries []source.Entry) {
	c.game.Units = make([]*rules.Unit, len(entries))
	c.lineage(entries, "unit", c.game.Index.Units, func(i, parent int) {
		unit := &rules.Unit{}
		for _, e := range c.entries(entries[i].Value, "a unit") {
			if e.Key != "like" {
				c.unitKey(unit, e)
			}
		}
		if parent != noParent {
			unit = c.derive(c.game.Units[parent], unit)
			unit.Like = c.game.Units[parent]
		}
		unit.Def = c.define(entries[i])
		c.game.Units[i] = unit
	})
	c.units = slices.Clone(c.game.Units)
}

func (c *checker) unitKey(u *rules.Unit, e source.Entry) {
	switch symbol := c.symbol(e.Key); {
	case symbol.Kind == rules.AStat:
		c.refuseShared(e, symbol.Index)
		base := c.formula(e.Value, inStat)
		set(&u.Stats, symbol.Index, base)
		c.checkBase(e.Value, symbol.Index, base)
	case e.Key == "names":
		u.Names = c.displayNames(e.Value)
	case !c.kitKey(&u.Kit, e, len(c.game.Groups)):
		c.unknownProperty(e, rules.UnitKeys)
	}
}

func (c *checker) displayNames(n *source.Node) []string {
	names := []string{}
	for _, p := range c.phrases(n, "a name") {
		names = append(names, p.Text)
	}
	return names
}

// kitKey reads a key that units and traits share, and reports whether it is one.
// Choices are open in the first so many groups.
func (c *checker) kitKey(k *rules.Kit, e source.Entry, groups int) bool {
	switch symbol := c.symbol(c.redefined(e).Key); {
	case symbol.Kind == rules.AFormula:
		if k.Formulas[symbol.Index] != nil {
			c.fail(e.Pos, "%s is redefined twice here; keep one", c.game.Formulas[symbol.Index].Name)
		}
		body := c.formulaBody(e, symbol.Index)
		set(&k.Formulas, symbol.Index, body)
		c.pending.versions = append(c.pending.versions, version{symbol.Index, body})
	case symbol.Kind == rules.AGroup && symbol.Index >= groups:
		c.fail(e.Pos, "a trait chooses only in groups declared above its own; move %s above %s", e.Name,
			c.game.Groups[groups].Name)
	case symbol.Kind == rules.AGroup:
		set(&k.Choices, symbol.Index, c.choices(e.Value, symbol.Index))
	case e.Key == "actions":
		k.Tactics = c.tactics(e.Value)
	case e.Key == "tags":
		k.Tags = c.tags(e.Value, rules.NamesUnit)
	case e.Key == "deck":
		k.Deck = c.deck(e.Value)
	case e.Key == "about":
		c.prose(e.Value)
	default:
		return c.defense(&k.Defenses, e) || c.trigger(e, &k.Triggers, false)
	}
	return true
}

// otherWords holds keys, each with a value and with what other games call it.
var otherWords = [][3]string{
	{"takes", "{fire: 50%}", "resist resists resistant resistance resistances"},
	{"takes", "{fire: 200%}", "weak weakness weaknesses vulnerable vulnerability vulnerabilities"},
	{"immune", "[poisoned]", "immunity immunities"},
	{"deck", "5 strike, bash", "cards"},
	{"max_stacks", "5", "stacks stack stacking stackable"},
	{"turns", "3 (on a timeline, lasts: 3s)", "duration rounds seconds"},
	{"every", "0.5s", "interval tick period"},
}

// inOtherWords returns the key of a record that a word may stand for, with a value, or "".
func inOtherWords(r *rules.Record, word name.Key) string {
	for _, row := range otherWords {
		if r.Has(name.Key(row[0])) && among(strings.Fields(row[2]), word) {
			return row[0] + ": " + row[1]
		}
	}
	return ""
}

// unknownProperty reports a key of a unit, trait or status that is neither the language's nor the file's.
func (c *checker) unknownProperty(e source.Entry, r *rules.Record) {
	owner, keys := r.Name, r.Names()
	names := c.namesOf(keys, r.Own...)
	switch kind := c.symbol(e.Key).Kind; {
	case kind != rules.Undefined:
		c.fail(e.Pos, "%s is a %s, which %s cannot change; make it a stat", e.Name, kind, owner)
	case c.isSpawnValue(e.Key):
		c.fail(e.Pos, "%s is the value of %s at spawn; write %[2]s", e.Name, e.Key[len("max_"):])
	case e.Key == "name" && among(keys, "names"):
		c.fail(e.Pos, "a unit is named by its key; write names: [...] for the names that a fight shows")
	case among(rules.ActionsSynonyms, e.Key) && among(keys, "actions"):
		c.fail(e.Pos, `unknown key %q in %s; did you mean "actions"?`, e.Name, owner)
	case inOtherWords(r, e.Key) != "":
		c.fail(e.Pos, "unknown key %q in %s; write %s, or add it under stats if it is a stat", e.Name, owner,
			inOtherWords(r, e.Key))
	case strings.Contains(e.Name, "(") && slices.Contains(r.Own, rules.AFormula):
		c.unknownRedefinition(e)
	case among(reserved, e.Key) && e.Key != "action":
		c.fail(e.Pos, "%s has no key %q", owner, e.Name)
	default:
		meant, found := c.nearest(e.Name, names)
		what := c.symbol(name.Key(meant)).Kind.String()
		if !found {
			c.fail(e.Pos, "unknown key %q in %s; if it is a stat, add it under stats first", e.Name, owner)
			return
		} else if among(keys, name.Key(meant)) {
			what = "key"
		}
		c.unknown(e.Pos, what, e.Name, names)
	}
}

// derive returns a unit with another's own keys in place of its keys. Tags add up.
func (c *checker) derive(base, own *rules.Unit) *rules.Unit {
	u := *base
	if !c.spend(base.Pos, nodeCost) {
		return &u
	}
	u.Stats = overlay(c, base, base.Stats, own.Stats)
	u.Formulas = overlay(c, base, base.Formulas, own.Formulas)
	u.Choices = overlay(c, base, base.Choices, own.Choices)
	if own.Tactics != nil {
		u.Tactics = own.Tactics
	}
	if own.Deck != nil {
		u.Deck = own.Deck
	}
	if own.Immune != nil {
		u.Immune = own.Immune
	}
	if own.Takes != nil {
		u.Takes = own.Takes
	}
	if own.Names != nil {
		u.Names = own.Names
	}
	if own.Tags != nil && c.spend(base.Pos, len(base.Tags)+len(own.Tags)) {
		u.Tags = slices.Concat(base.Tags, own.Tags)
	}
	for event, script := range own.Triggers {
		if script != nil {
			u.Triggers[event] = script
		}
	}
	return &u
}

func overlay[V any](c *checker, of *rules.Unit, base, own map[int]V) map[int]V {
	if len(base) == 0 {
		return own
	}
	if !c.spend(of.Pos, keyCost*(len(base)+len(own))) || len(own) == 0 {
		return base
	}
	merged := maps.Clone(base)
	maps.Copy(merged, own)
	return merged
}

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
		flat := m.Value
		c.withFacts(func() { c.checkFlat(flat) })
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
