package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
	"github.com/oddsmith/oddsmith/sim/internal/unitset"
)

var ofOneUnit = scope{place: "a formula of one unit", sees: seesSelf}

// Set reads a set of units that is given from outside, for a game as [Sides] takes it.
// It returns the game that the set refers to.
func Set(root *source.Node, g, original *rules.Game, written *source.Node) (*rules.Game, *unitset.Set, error) {
	var s *unitset.Set
	c := &checker{game: g, original: original}
	if _, _, hasCondition := whole(written).Cut("where"); hasCondition {
		c.checkAgain(root, func() { s = c.set(written) })
	} else {
		s = c.set(written)
	}
	return c.game, s, c.errors.Err()
}

// UnitFormula is [Set] for a formula such as a set's condition.
func UnitFormula(root *source.Node, original *rules.Game, written *source.Node) (*rules.Game, *rules.Expr, error) {
	var e *rules.Expr
	c := &checker{original: original}
	c.checkAgain(root, func() { e = c.formula(written, ofOneUnit) })
	return c.game, e, c.errors.Err()
}

// UnitCondition is [UnitFormula] for one that must be a condition.
func UnitCondition(root *source.Node, original *rules.Game, written *source.Node) (*rules.Game, *rules.Expr, error) {
	var e *rules.Expr
	c := &checker{original: original}
	c.checkAgain(root, func() {
		e = c.formula(written, ofOneUnit)
		c.condition(e)
	})
	return c.game, e, c.errors.Err()
}

// checkAgain checks a sound game together with something more, which may read any of it.
func (c *checker) checkAgain(root *source.Node, readMore func()) {
	c.game = &rules.Game{}
	c.read(root)
	readMore()
	c.pending.turns = nil // a search may scale a stat that is read as turns, which then rounds down
	c.checkWhole()
}

// set reads "unit, tag, option, all where CONDITION", or a list of those. The units must have been read.
// It can be resolved once the whole game is known to be sound.
func (c *checker) set(n *source.Node) *unitset.Set {
	const wanted = "units, tags or options, such as undead, beast where rating <= 5"
	s := &unitset.Set{}
	if n.Kind == source.List && len(n.Items) == 0 {
		c.fail(n.Pos, "this set is empty; write %s", wanted)
	}
	for _, item := range c.items(n) {
		if _, ok := c.text(item, wanted); !ok {
			continue
		}
		if s.Where != nil {
			c.fail(item.Pos, "the condition holds for the whole set; write it last")
		}
		names, condition, hasCondition := c.cutCondition(whole(item))
		if hasCondition {
			s.Where = c.formulaIn(condition, ofOneUnit)
			c.condition(s.Where)
		}
		if hasCondition && names.Text == "" && s.Terms == nil {
			s.Terms = []unitset.Term{{Pos: item.Pos}}
		} else if !hasCondition || names.Text != "" {
			s.Terms = append(s.Terms, c.setTerms(c.split(names, ",\n", wanted))...)
		}
	}
	return s
}

// cutCondition cuts at the first "where" that is no part of a unit's name.
func (c *checker) cutCondition(p phrase) (names, condition phrase, found bool) {
	masked := p.Phrase
	for _, part := range p.Split(",\n") {
		if from := part.At - p.At; c.isUnit(part.Key()) {
			masked.Text = masked.Text[:from] + strings.Repeat("_", len(part.Text)) + masked.Text[from+len(part.Text):]
		}
	}
	before, after, found := masked.Cut("where")
	unmasked := func(part syntax.Phrase) phrase {
		return p.with(syntax.Phrase{Text: p.Text[part.At-p.At:][:len(part.Text)], At: part.At})
	}
	if !found {
		return p, phrase{}, false
	}
	return unmasked(before), unmasked(after), true
}

// mostCommas in a unit's name are looked for.
const mostCommas = 4

// setTerms joins again the parts of a name such as "Angel, Deva".
func (c *checker) setTerms(parts []phrase) (terms []unitset.Term) {
	for len(parts) > 0 {
		term := unitset.Term{Pos: parts[0].pos()}
		var used int
		term.Unit, used = c.longestUnit(parts[:min(len(parts), mostCommas+1)])
		switch key := parts[0].Key(); {
		case term.Unit != nil, key == "all":
		case c.hasRole(key, rules.NamesOption), c.hasRole(key, rules.NamesTag) && c.hasRole(key, rules.NamesUnit):
			term.Word = key
		default:
			c.unknownInSet(parts[0])
		}
		terms, parts = append(terms, term), parts[used:]
	}
	return terms
}

func (c *checker) longestUnit(parts []phrase) (unit *rules.Unit, used int) {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = p.Text
	}
	for used := len(parts); used > 0; used-- {
		for _, comma := range []string{", ", ","} {
			if i, found := c.game.Index.Units[name.Fold(strings.Join(texts[:used], comma))]; found {
				return c.game.Units[i], used
			}
		}
	}
	return nil, 1
}

func (c *checker) unknownInSet(p phrase) {
	words := slices.Concat(c.wordsWith(rules.NamesTag, 0), c.wordsWith(rules.NamesOption, 0))
	kind, names := "unit", c.spelled(c.game.Index.Units, append(words, "all")...)
	if meant, found := c.nearest(p.Text, names); len(words) > 0 && !(found && c.isUnit(name.Fold(meant))) {
		kind = "unit, tag or option"
	}
	if strings.ContainsAny(p.Text, "<>=") {
		c.fail(p.pos(), "a condition follows the word where, as in all where rating <= 5")
		return
	}
	c.unknown(p.pos(), kind, p.Text, names)
}

// A pool is the set that a member draws from, and the member's own keys.
type pool struct {
	set  *unitset.Set
	own  *rules.Unit // nil if it has none
	game *rules.Game
	pos  diag.Pos
}

func (c *checker) pool(from *source.Node, m rules.Member, own *rules.Unit) pool {
	if m.Units != nil {
		c.fail(from.Pos, "a member has either unit or from; leave one out")
	}
	if own != nil {
		c.units = append(c.units, own)
	}
	return pool{c.set(from), own, c.game, from.Pos}
}

// Units implements [rules.Pool].
func (p pool) Units(enc *rules.Encounter, monsters bool) ([]*rules.Unit, error) {
	units, templates, err := p.set.Resolve(p.game, enc, monsters)
	if err == nil && len(units) == 0 {
		advice := "widen it"
		if len(templates) > 0 && p.set.Where == nil {
			advice = templates[0].Name + " is only a template, since others are like it and it sets no hp"
		}
		err = diag.Errorf(p.pos, "this set has no unit to draw; %s", advice)
	}
	for i := 0; p.own != nil && i < len(units); i++ {
		units[i] = (&checker{game: p.game}).derive(units[i], p.own)
	}
	return units, err
}

// Condition implements [rules.Pool].
func (p pool) Condition() *rules.Expr { return p.set.Where }

// checkUnique refuses a unit that is named twice, which would not make it likelier.
func (c *checker) checkUnique(m rules.Member) {
	seen := map[*rules.Unit]bool{}
	for _, u := range m.Units {
		if seen[u] {
			c.fail(m.Pos, "%s is named twice, but with unique no unit is drawn twice; name it once", u.Name)
		}
		seen[u] = true
	}
}

// fillPools gives the members of the file's encounters the units of their sets.
func (c *checker) fillPools() {
	c.units = nil
	for _, enc := range c.game.Encounters {
		c.fill(enc)
	}
	if c.units != nil {
		c.checkSpawns()
	}
}

// fill does so for one encounter, whose sides it replaces by copies.
func (c *checker) fill(enc *rules.Encounter) {
	replaceSides(enc, func(side []rules.Member, monsters bool) []rules.Member {
		if !slices.ContainsFunc(side, func(m rules.Member) bool { return m.From != nil }) {
			return side
		}
		side = slices.Clone(side)
		for i, m := range side {
			if m.From == nil || !c.spend(m.Pos, len(c.game.Units)) {
				continue
			}
			units, err := m.From.Units(enc, monsters)
			faults, _ := errors.AsType[diag.List](err)
			side[i].Units, c.units, c.errors = units, append(c.units, units...), append(c.errors, faults...)
		}
		return side
	})
}

// Fill gives each member that draws from a set its units, once the encounter has sides from outside.
func (l *Lineup) Fill() { l.fill(l.encounter) }
