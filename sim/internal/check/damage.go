package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// This file reads damage of a type, and what guards a unit against damage and statuses.

// A damageType is where a rule deals a type of damage, or has it under takes.
type damageType struct {
	source.Entry
	isDealt bool
}

func (c *checker) damage(a *rules.Action, n *source.Node, s scope) {
	if n.Kind != source.Map {
		a.Damage = c.untypedDamage(n, s)
		return
	}
	a.Damage = invalid()
	switch {
	case len(n.Entries) == 0:
		c.fail(n.Pos, "this damage has no parts; write a formula, or one for each type, as in {piercing: d8, fire: d6}")
	case n.Get("min") != nil || n.Get("max") != nil:
		c.fail(n.Pos, "the keys of damage are its types, and their amounts add up; write a range as 3..8")
		return
	case n.Get("type") != nil:
		c.fail(n.Pos, "the keys of damage are its types; write {%s: 2d6}", cmp.Or(n.Get("type").Text, "fire"))
		return
	}
	for i, e := range c.entries(n, "damage") {
		part := rules.OfType(c.amount(c.formula(e.Value, s), rules.HP), rules.Target, c.dealt(e))
		if i > 0 {
			part = &rules.Expr{Op: rules.Add, Args: []*rules.Expr{a.Damage, part}, Pos: part.Pos}
		}
		a.Damage, a.Types = part, append(a.Types, e.Key)
		c.note(rules.NamesAction, e.Key)
	}
}

var amountAndType = regexp.MustCompile(`^(.*[0-9)!]) +(\pL{3,})$`)

func (c *checker) untypedDamage(n *source.Node, s scope) *rules.Expr {
	if m := amountAndType.FindStringSubmatch(n.Text); m != nil && c.symbol(name.Fold(m[2])).Kind == rules.Undefined {
		_, whole := syntax.Formula(n.Text)
		if _, amount := syntax.Formula(m[1]); whole != nil && amount == nil {
			c.fail(n.Pos, "a type of damage comes before its amount; write damage: {%s: %s}", m[2], m[1])
			c.unread = true
			return invalid()
		}
	}
	return c.amount(c.formula(n, s), rules.HP)
}

// dealt notes a type that a rule deals, and returns it.
func (c *checker) dealt(e source.Entry) name.Key {
	c.note(rules.NamesDamage, e.Key)
	c.pending.types = append(c.pending.types, damageType{e, true})
	return e.Key
}

// typeDamage gives a damage statement its type.
func (r reader) typeDamage(e *syntax.Expr, out *rules.Statement) {
	if e.Bare() == "" {
		r.refuse(e.At, "expected a type of damage, which is one word; write damage(target, 3, fire)")
		return
	}
	out.Word = r.dealt(keyed(e.Name.Text, r.at(e.At)))
	out.Value = rules.OfType(out.Value, out.Who, out.Word)
}

// defense reads immune or takes, and reports whether the key is one of them.
func (c *checker) defense(d *rules.Defenses, e source.Entry) bool {
	switch e.Key {
	case "immune":
		d.Immune = []name.Key{}
		for _, p := range c.phrases(e.Value, "a status, or a tag of statuses") {
			if c.isStatus(p.Key()) || p.Key() != "none" {
				d.Immune, c.pending.immunities = append(d.Immune, p.Key()), append(c.pending.immunities, p)
			}
		}
	case "takes":
		d.Takes = c.takes(e.Value)
	default:
		return false
	}
	return true
}

func (c *checker) takes(n *source.Node) map[name.Key]*rules.Expr {
	takes := map[name.Key]*rules.Expr{}
	if n.Kind == source.List || n.Kind == source.Scalar {
		c.fail(n.Pos, "takes says what each type of damage is multiplied by; write takes: {fire: 200%%, poison: 0}")
		return takes
	}
	for _, e := range c.entries(n, "takes") {
		factor := c.constant(e.Value, "takes")
		takes[e.Key] = factor
		c.pending.types = append(c.pending.types, damageType{e, false})
		switch text := strings.TrimSpace(e.Value.Text); {
		case factor.Op == rules.Number && factor.Number >= -1 && factor.Number != 0 &&
			(text[0] == '+' || text[0] == '-'):
			c.fail(e.Value.Pos, "takes multiplies the damage, so it has no sign; write %s for %s",
				written(1+factor.Number, true), signed(factor.Number))
		default:
			c.pending.factors = append(c.pending.factors, factor)
			c.atLeast(factor, 0, "takes multiplies the damage, so it is 0 or more")
		}
	}
	return takes
}

// checkTypes refuses two types that are a typing mistake apart, and warns of one that nothing deals.
func (c *checker) checkTypes() {
	var types []damageType // each once, and the dealt ones first, since their spelling is the likelier
	seen, taken := map[name.Key]bool{}, map[name.Key]bool{}
	for _, isDealt := range []bool{true, false} {
		for _, t := range c.pending.types {
			taken[t.Key] = taken[t.Key] || !t.isDealt
			if t.isDealt == isDealt && !seen[t.Key] {
				seen[t.Key], types = true, append(types, t)
			}
		}
	}
	for i, t := range types {
		if !c.spend(t.Pos, nodeCost*i) {
			return
		}
		switch near := slices.IndexFunc(types[:i], func(u damageType) bool { return name.OneSlip(t.Key, u.Key) }); {
		case near >= 0:
			c.fail(t.Pos, "the damage types %q and %q (at %s) differ by one letter; spell them alike, or rename "+
				"one if they are two types", t.Name, types[near].Name, types[near].Pos)
		case t.isDealt && !taken[t.Key] && c.symbol(t.Key).Kind == rules.AGroup:
			c.fail(t.Pos, "a type is one fixed word, so it cannot follow the unit's %s; multiply the damage by a "+
				"table, as in effect[%[1]s, target.%[1]s]", t.Name)
		case c.hasRole(t.Key, rules.NamesDamage):
		case among([]string{"all", "any", "default", "damage"}, t.Key):
			c.warn(t.Pos, "nothing deals damage of the type %s; to scale all damage, "+
				"write on_damage: amount *= 50%%", t.Name)
		case c.isStatus(t.Key):
			c.warn(t.Pos, "nothing deals damage of the type %s; to keep that status off, write immune: [%[1]s]", t.Name)
		default:
			c.warn(t.Pos, "nothing deals damage of the type %s; an action does with damage: {%[1]s: ...}", t.Name)
		}
	}
}

func (c *checker) checkImmunities() {
	known := map[name.Key]bool{}
	for _, s := range c.game.Statuses {
		known[s.Key] = true
		for _, tag := range s.Tags {
			known[tag] = true
		}
	}
	for _, p := range c.pending.immunities {
		switch word := p.Key(); {
		case known[word] || c.hadRole(word, rules.NamesImmunity):
			c.note(rules.NamesImmunity, word)
		case c.hasRole(word, rules.NamesDamage):
			c.fail(p.pos(), "immune names statuses, and %s is a type of damage; write takes: {%[1]s: 0}", p.Text)
		default:
			c.unknown(p.pos(), "status, or tag of a status,", p.Text, keysOf(known))
		}
	}
}
