package check

import (
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// Sides reads sides that are given from outside, for the game that root was
// checked as. A nil side stays nil. Members that only name units, options and
// numbers take time in proportion to their own text. Any others may change what
// holds for the whole game, so it is checked again, and that game is returned.
func Sides(root *source.Node, g *rules.Game, players, monsters *source.Node) (game *rules.Game, sides [2][]rules.Member, err error) {
	written := [2]*source.Node{players, monsters}
	c := &checker{game: g}
	if !c.isSimple(players) || !c.isSimple(monsters) {
		c = &checker{game: &rules.Game{}, original: g}
		c.read(root)
	}
	for i, n := range written {
		if n != nil {
			sides[i] = c.members(n)
		}
	}
	if c.game != g {
		c.pending.turns = nil // a search may scale a stat that is read as turns, which then rounds down
		c.checkWhole()
	} else if len(c.errors) == 0 {
		c.checkSpawns()
		c.evaluate(c.pending.constants, Open(g))
	}
	return c.game, sides, c.errors.Err()
}

// isSimple reports whether a side only names units and options, and gives numbers that cannot be misread.
func (c *checker) isSimple(n *source.Node) bool {
	return n == nil || !slices.ContainsFunc(n.Items, func(item *source.Node) bool { return !c.isSimple(item) }) &&
		!slices.ContainsFunc(n.Entries, func(e source.Entry) bool { return !c.isSimpleKey(e) })
}

func (c *checker) isSimpleKey(e source.Entry) bool {
	symbol := c.symbol(e.Key)
	if symbol.Kind != rules.AStat {
		return symbol.Kind == rules.AGroup || among([]string{"unit", "count", "names"}, e.Key)
	}
	number, isNumber := syntax.ParseLiteral(e.Value.Text)
	if number.Percent {
		return isNumber && !c.plays(e.Key, rules.HoldsPoints)
	}
	isShare := c.game.Stats[symbol.Index].Percent || c.plays(e.Key, rules.ReadAsShare)
	return isNumber && !(isShare && readsAsPoints(number.Value, true))
}

// MemberTexts returns each member of a sound side as one item of a YAML list in brackets.
func MemberTexts(g *rules.Game, side *source.Node) []string {
	var texts []string
	for _, w := range (&checker{game: g}).writtenMembers(side) {
		item := w.node
		if item.Kind != source.Map {
			item = &source.Node{Kind: source.Scalar, Text: w.Text}
		}
		list := (&source.Node{Kind: source.List, Items: []*source.Node{item}}).String()
		texts = append(texts, list[1:len(list)-1])
	}
	return texts
}

// descends reports whether a unit is another, or is like it.
func descends(u, from *rules.Unit) bool {
	for u != nil && u.Key != from.Key {
		u = u.Like
	}
	return u != nil
}

func everyone(enc *rules.Encounter) []rules.Member {
	return slices.Concat(enc.Players, slices.Concat(enc.Waves...))
}

// takesPart reports whether an encounter has a member of a unit, or of one like it.
func takesPart(enc *rules.Encounter, unit *rules.Unit) bool {
	return slices.ContainsFunc(everyone(enc), func(m rules.Member) bool {
		return slices.ContainsFunc(m.Units, func(u *rules.Unit) bool { return descends(u, unit) })
	})
}

// A Cast changes the members of an encounter, which it owns, without touching their units' definitions.
type Cast struct {
	checker
	encounter *rules.Encounter
}

// NewCast starts on an encounter that is the caller's own copy.
func NewCast(g *rules.Game, enc *rules.Encounter) *Cast { return &Cast{checker{game: g}, enc} }

// Group returns the unit and the trait group that a path such as player.weapon names.
func (c *Cast) Group(path string) (*rules.Unit, *rules.Group) {
	unit, group, ok := c.splitPath(path, diag.Pos{})
	if !ok || !c.present(unit) {
		return nil, nil
	}
	if g := &c.game.Groups[group]; len(g.Options) == 0 {
		c.fail(g.Pos, "the trait group %s has no options", g.Name)
		return nil, nil
	}
	return unit, &c.game.Groups[group]
}

// Give makes an option, or none, the only choice of a unit in a group.
func (c *Cast) Give(unit, group, option string) {
	if g, found := c.lookUp(keyed(group, diag.Pos{}), rules.AGroup); found {
		choices := []rules.Choice{{{Option: c.option(keyed(option, diag.Pos{}), g)}}}
		c.change(unit, func(_ *rules.Member, u *rules.Unit) {
			u.Choices = maps.Clone(u.Choices)
			set(&u.Choices, g, choices)
		})
	}
}

// Nudge adds to a unit's base value of a stat.
func (c *Cast) Nudge(unit, stat string, by float64) {
	i, found := c.lookUp(keyed(stat, diag.Pos{}), rules.AStat)
	if !found {
		return
	}
	nudged := func(e *rules.Expr) *rules.Expr {
		return &rules.Expr{Op: rules.Add, Args: []*rules.Expr{e, {Number: by, Pos: e.Pos}}, Pos: e.Pos}
	}
	c.change(unit, func(m *rules.Member, u *rules.Unit) {
		u.Stats = maps.Clone(u.Stats)
		set(&u.Stats, i, nudged(base(c.game, u, i)))
		// A quota's value is a base value too. It is the whole member's, so it follows the first unit.
		if q := slices.IndexFunc(m.Quotas, func(q rules.Quota) bool { return q.Stat == i }); q >= 0 && u == m.Units[0] {
			m.Quotas = slices.Clone(m.Quotas)
			m.Quotas[q].Value = nudged(m.Quotas[q].Value)
		}
	})
}

func (c *Cast) present(unit *rules.Unit) bool {
	if takesPart(c.encounter, unit) {
		return true
	}
	c.fail(diag.Pos{}, "no %s takes part in this fight%s", unit.Name, name.Suggest(unit.Name, c.unitNames()))
	return false
}

func (c *Cast) unitNames() (names []string) {
	for _, m := range everyone(c.encounter) {
		for _, u := range m.Units {
			names = append(names, u.Name)
		}
	}
	return names
}

// change edits a copy of each member's unit that is the named one, or like it.
func (c *Cast) change(written string, edit func(*rules.Member, *rules.Unit)) {
	unit, found := c.unitCalled(written, diag.Pos{})
	if !found || !c.present(unit) {
		return
	}
	changed := func(side []rules.Member) []rules.Member {
		side = slices.Clone(side)
		for i := range side {
			m := &side[i]
			m.Units = slices.Clone(m.Units)
			for j, u := range m.Units {
				if descends(u, unit) {
					m.Units[j] = new(*u)
					edit(m, m.Units[j])
				}
			}
		}
		return side
	}
	enc := c.encounter
	enc.Players, enc.Waves = changed(enc.Players), slices.Clone(enc.Waves)
	for i, wave := range enc.Waves {
		enc.Waves[i] = changed(wave)
	}
}

// Err returns the faults of the changes, as a diag.List.
func (c *Cast) Err() error {
	if len(c.errors) == 0 && c.game.Index.Tangled != nil {
		for _, m := range everyone(c.encounter) {
			c.units = append(c.units, m.Units...)
		}
		c.checkSpawns()
	}
	return c.errors.Err()
}
