package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// reported stands for a value whose fault is already told, and draws no other.
var reported = &source.Node{}

// text returns a scalar's text. Wanted says what belongs there.
func (c *checker) text(n *source.Node, wanted string) (string, bool) {
	switch {
	case n == reported || !c.spend(n.Pos, 1+len(n.Text)/8):
	case n.Kind == source.Scalar:
		return n.Text, true
	case n.Kind == source.Empty:
		c.fail(n.Pos, "a value is missing here; write %s", wanted)
	case n.Kind == source.List:
		c.fail(n.Pos, "expected %s, but found a list", wanted)
	case !n.Flow && len(n.Entries) == 1 && strings.Contains(n.Entries[0].Name, " "):
		c.fail(n.Pos, "expected %s, but YAML reads a key here, because of the colon", wanted)
	default:
		c.fail(n.Pos, "expected %s, but found a map", wanted)
	}
	return "", false
}

// prose returns text that is only shown, and may be absent.
func (c *checker) prose(n *source.Node) string {
	if n == nil || n.Kind == source.Empty {
		return ""
	}
	text, _ := c.text(n, "text")
	return strings.TrimSpace(text)
}

// keyword returns the index of the word that a scalar is, or 0 after a fault.
func (c *checker) keyword(e source.Entry, words ...string) int {
	text, ok := c.text(e.Value, series(words))
	i := slices.Index(words, string(name.Fold(text)))
	if ok && i < 0 {
		c.fail(e.Value.Pos, "%s is %s, not %q%s", e.Key, series(words), text, name.Suggest(text, words))
	}
	return max(i, 0)
}

func (c *checker) truth(e source.Entry) bool {
	if value, ok := syntax.ParseLiteral(e.Value.Text); ok && (value.Value == 0 || value.Value == 1) {
		return value.Value == 1
	}
	c.keyword(e, "true", "false")
	return false
}

// definitions returns the entries of a map, which may be absent or empty.
func (c *checker) definitions(n *source.Node, owner string) []source.Entry {
	switch {
	case n == nil || n.Kind == source.Empty || !c.spend(n.Pos, len(n.Entries)):
		return nil
	case n.Kind == source.List:
		c.fail(n.Pos, "%s is a map, not a list; write name: value on each line, with no dash before it", owner)
	case n.Kind == source.Scalar:
		c.fail(n.Pos, "%s is a map; write key: value, with a space after the colon", owner)
	}
	return n.Entries
}

// entries is definitions for a map in which every key needs a value. There, a
// bare key is the rest of a value that YAML cut at a comma.
func (c *checker) entries(n *source.Node, owner string) []source.Entry {
	all := c.definitions(n, owner)
	if len(all) == 0 || !n.Flow || !slices.ContainsFunc(all, isBare) {
		return all
	}
	var kept []source.Entry
	for _, e := range all {
		last := len(kept) - 1
		key, _, glued := strings.Cut(e.Name, ":")
		switch {
		case !isBare(e):
			kept = append(kept, e)
		case isCutSignature(e) && (last < 0 || kept[last].Value.Kind != source.Scalar ||
			strings.Count(kept[last].Value.Text, "(") == strings.Count(kept[last].Value.Text, ")")):
			c.fail(e.Pos, "YAML splits this key at its comma, since it stands in brackets; put the key in quotes")
			c.unread = true
			return kept
		case glued:
			c.fail(e.Pos, "YAML needs a space after the colon; write %s", strings.Replace(e.Name, ":", ": ", 1))
			kept = append(kept, source.Entry{Name: key, Key: name.Fold(key), Pos: e.Pos, Value: reported})
		case last >= 0 && kept[last].Value == reported:
		case last >= 0 && kept[last].Value.Kind == source.Scalar && kept[last].Value.Style == source.Plain:
			c.splitAtComma(kept[last].Value, e.Name)
			kept[last].Value = reported
		default:
			kept = append(kept, e)
		}
	}
	return kept
}

// isBare reports whether a key has neither a value nor a colon.
func isBare(e source.Entry) bool {
	if e.Value.Kind != source.Empty || e.Value == reported || e.Pos.File == nil {
		return false
	}
	// YAML places a missing value just after the key, or after its colon.
	end := e.Value.Pos
	return end.Line != e.Pos.Line || int(end.Column-e.Pos.Column) <= len([]rune(e.Name)) || !colonBefore(end)
}

func colonBefore(pos diag.Pos) bool {
	const farthest = 500 // finding a column takes time in proportion to it
	return pos.Column > farthest || strings.HasSuffix(strings.TrimRight(pos.File.Text[:pos.Offset()], " "), ":")
}

func (c *checker) splitAtComma(first *source.Node, rest string) {
	c.unread = true
	_, isNumber := syntax.ParseLiteral(first.Text + rest)
	if isNumber {
		c.fail(first.Pos, "YAML splits %s,%s at the comma; write the number without one, as 1200 or 1.5",
			first.Text, rest)
		return
	}
	c.fail(first.Pos, "YAML splits this value at its comma, since it stands in brackets; put the whole value in quotes")
}

// items returns a list's items, or a lone value as the only one.
func (c *checker) items(n *source.Node) []*source.Node {
	if n.Kind != source.List {
		return []*source.Node{n}
	}
	if n.Flow {
		for i, item := range n.Items[:max(len(n.Items)-1, 0)] {
			if item.Style == source.Plain && strings.Count(item.Text, "(") > strings.Count(item.Text, ")") {
				c.splitAtComma(item, n.Items[i+1].Text)
				return []*source.Node{reported}
			}
		}
	}
	return n.Items
}

// A phrase is a stretch of a scalar.
type phrase struct {
	syntax.Phrase
	node *source.Node
}

func (p phrase) pos() diag.Pos { return p.node.PosAt(p.At) }

func (p phrase) with(part syntax.Phrase) phrase { return phrase{part, p.node} }

func whole(n *source.Node) phrase { return phrase{syntax.Whole(n.Text), n} }

// split cuts a phrase at separators, and refuses an empty part.
func (c *checker) split(p phrase, separators, wanted string) []phrase {
	var parts []phrase
	for _, part := range p.Split(separators) {
		if !c.spend(p.node.Pos, keyCost) {
			break
		}
		if part.Text == "" {
			c.fail(p.with(part).pos(), "a value is missing here; write %s", wanted)
			continue
		}
		parts = append(parts, p.with(part))
	}
	return parts
}

// phrases returns the items of a list, or of text with commas between them.
func (c *checker) phrases(n *source.Node, wanted string) []phrase {
	var all []phrase
	for _, item := range c.items(n) {
		if _, ok := c.text(item, wanted); ok && n.Kind == source.List {
			all = append(all, c.split(whole(item), "", wanted)...)
		} else if ok {
			all = append(all, c.split(whole(item), ",\n", wanted)...)
		}
	}
	return all
}

// find returns the index of the definition that a phrase names.
func (c *checker) find(p phrase, kind string, index map[name.Key]int) (int, bool) {
	i, found := index[p.Key()]
	if !found {
		c.unknown(p.pos(), kind, p.Text, c.spelled(index))
	}
	return i, found
}

func (c *checker) tags(n *source.Node, role rules.Roles) []name.Key {
	var tags []name.Key
	for _, p := range c.phrases(n, "a tag") {
		tags = append(tags, p.Key())
	}
	c.note(role|rules.NamesTag, tags...)
	return tags
}

// placeViews holds what each place of the table of keys can see.
var placeViews = [...]view{
	rules.OfParams: 0, rules.OfDice: seesDice, rules.InSpawn: atSpawn, rules.InFight: inFight,
	rules.WithTarget: inFight | facing, rules.InAttack: inFight | facing,
}

// store reads an entry into the field that the table of keys gives it, and reports whether there is one.
// Lets are those of the action that has the key, or nil for a key of anything else.
func (c *checker) store(keys []rules.Key, e source.Entry, lets *locals) bool {
	key := rules.Find(keys, e.Key)
	if key == nil {
		return false
	}
	switch field := key.Field.(type) {
	case **rules.Expr:
		*field = c.formulaFor(key, e.Value, lets)
	case **rules.Script:
		*field = c.script(e.Value, scope{key.Name, inTactic.sees, lets})
	case *bool:
		*field = c.truth(e)
	default:
		if key.Value.Form != rules.AsNote {
			return false
		}
		c.prose(e.Value)
	}
	return true
}

func (c *checker) formulaFor(key *rules.Key, n *source.Node, lets *locals) *rules.Expr {
	place := key.Value.Place
	s := scope{place: key.Name, sees: placeViews[place]}
	if lets != nil && place >= rules.InSpawn {
		s.sees |= seesAction
	}
	if place == rules.InAttack {
		s.locals = lets
	} else if key.Name == "times" {
		s.locals = lets.onlyOnce()
	}
	e := c.formula(n, s)
	if place == rules.OfParams {
		c.pending.constants = append(c.pending.constants, e)
	}
	switch key.Value.Purpose {
	case rules.AnyValue:
	case rules.WholeCount:
		c.count(e, key.Name)
	case rules.TurnCount:
		c.turns(e, key.Name)
	case rules.Condition:
		c.condition(e)
		c.expect(e, "a "+key.Name, rollsOrReadsTarget)
	case rules.Probability:
		c.pending.chances = append(c.pending.chances, placed{e, key.Name})
	case rules.HitPoints:
		c.amount(e, rules.HP)
	}
	return e
}

// unknownKey reports a key that a record does not take.
func (c *checker) unknownKey(e source.Entry, r *rules.Record) { c.unknownAmong(e, r.Name, r.Names()) }

func (c *checker) unknownAmong(e source.Entry, owner string, keys []string) {
	hint := c.hint(e.Name, func() []string { return keys })
	if hint == "" {
		hint = "; it takes " + series(keys)
	}
	c.fail(e.Pos, "unknown key %q in %s%s", e.Name, owner, hint)
}
