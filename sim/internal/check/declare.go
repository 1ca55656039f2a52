package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// reserved is fixed for good. A word that is added to the language later must be
// looked for after the file's own names, and never listed here.
var reserved = strings.Fields(`and or not is if else let for where repeat cancel leave true false
	self target attacker action amount round distance enemies allies players monsters none any
	like about actions tags names unit count quota turns skip`)

// sections holds the entries of each kind of definition, by their index in the game.
type sections struct {
	params, stats, formulas, tables, actions, statuses, units, measures []source.Entry
	options                                                             [][]source.Entry
}

// declare gives every definition its index, so that any may name any other.
func (c *checker) declare(root *source.Node) sections {
	g := c.game
	g.Index = rules.Index{
		Symbols: map[name.Key]rules.Symbol{}, Words: map[name.Key]rules.Roles{}, Spellings: map[name.Key]string{},
	}
	var s sections
	s.stats = c.symbols(c.hpFirst(root), rules.AStat)
	s.params = c.symbols(c.entries(root.Get("params"), "params"), rules.AParam)
	s.formulas = c.symbols(c.signatures(root.Get("formulas")), rules.AFormula)
	s.tables = c.symbols(c.entries(root.Get("tables"), "tables"), rules.ATable)
	groups := c.symbols(c.definitions(root.Get("traits"), "traits"), rules.AGroup)
	for _, e := range slices.Concat(s.stats, s.params, s.formulas, s.tables, groups) {
		if why := c.taken(e.Key); why != "" {
			c.fail(e.Pos, "%q %s; choose another name", e.Name, why)
		}
	}

	g.Formulas = make([]rules.Formula, len(s.formulas))
	for i, e := range s.formulas {
		g.Formulas[i] = c.declareFormula(e)
	}
	for _, e := range groups {
		s.options = append(s.options, c.declareGroup(e))
	}
	s.actions = c.definitions(root.Get("actions"), "actions")
	s.statuses = c.definitions(root.Get("statuses"), "statuses")
	s.units = c.definitions(root.Get("units"), "units")
	s.measures = c.entries(root.Get("measures"), "measures")
	for i, e := range s.measures {
		set(&c.pending.measures, e.Key, i)
	}
	g.Index.Actions = c.index(s.actions, rules.NamesAction)
	g.Index.Statuses = c.index(s.statuses, rules.NamesUnit)
	g.Index.Units = c.index(s.units, rules.NamesUnit)
	return s
}

// hpFirst returns the stats, with hp at its fixed index.
func (c *checker) hpFirst(root *source.Node) []source.Entry {
	section := root.Get("stats")
	stats := c.entries(section, "stats")
	i := slices.IndexFunc(stats, func(e source.Entry) bool { return e.Key == "hp" })
	if i >= 0 {
		return slices.Concat(stats[i:i+1], stats[:i], stats[i+1:])
	}
	if units := root.Get("units"); section == nil && units != nil {
		c.fail(units.Pos, "units need stats, with hp among them; add a line such as stats: {hp: 10}")
	} else if section != nil && (section.Kind == source.Map || section.Kind == source.Empty) {
		c.fail(section.Pos, "hp must be among the stats, since a unit falls when it reaches 0; add hp: 10")
	}
	return slices.Concat([]source.Entry{{Name: "hp", Key: "hp", Value: reported}}, stats)
}

// symbols enters definitions in the namespace of formulas, and returns those whose name was free.
func (c *checker) symbols(entries []source.Entry, kind rules.SymbolKind) []source.Entry {
	var entered []source.Entry
	for _, e := range entries {
		if other := c.symbol(e.Key).Kind; other != rules.Undefined {
			c.fail(e.Pos, "%q is already a %s; a %s needs a name of its own", e.Name, other, kind)
			continue
		}
		c.game.Index.Symbols[e.Key] = rules.Symbol{Kind: kind, Index: len(entered)}
		entered = append(entered, e)
	}
	return entered
}

func (c *checker) symbol(key name.Key) rules.Symbol { return c.game.Index.Symbols[key] }

func (c *checker) isUnit(key name.Key) bool   { return isIn(key, c.game.Index.Units) }
func (c *checker) isAction(key name.Key) bool { return isIn(key, c.game.Index.Actions) }
func (c *checker) isStatus(key name.Key) bool { return isIn(key, c.game.Index.Statuses) }

// spawnValue returns the stat that a name such as max_hp speaks of.
func (c *checker) spawnValue(key name.Key) (int, bool) {
	rest, found := strings.CutPrefix(string(key), "max_")
	stat := c.symbol(name.Key(rest))
	return stat.Index, found && stat.Kind == rules.AStat
}

func (c *checker) isSpawnValue(key name.Key) bool {
	_, found := c.spawnValue(key)
	return found
}

// taken says why a name is not free for a formula to use, or returns "".
func (c *checker) taken(key name.Key) string {
	_, isNumber := syntax.ParseLiteral(string(key))
	switch {
	case among(reserved, key):
		return "is a word of the language"
	case isNumber:
		return "reads as a number"
	case syntax.IsDice(key):
		return "reads as dice"
	case c.isSpawnValue(key):
		return "already means the value of " + string(key[len("max_"):]) + " at spawn"
	case strings.HasPrefix(string(key), "on_"):
		return "starts with on_, which is kept for triggers"
	}
	return ""
}

func (c *checker) declareGroup(group source.Entry) []source.Entry {
	var options []source.Entry
	for _, e := range c.definitions(group.Value, "a trait group") {
		if e.Key == "any" || e.Key == "none" && len(c.blank(e.Value).Entries) > 0 {
			c.fail(e.Pos, "%q has a meaning of its own in a choice; give this option another name", e.Name)
		}
		if e.Key != "about" {
			options = append(options, e)
		}
	}
	if len(options) == 0 && group.Value.Kind != source.List && group.Value.Kind != source.Scalar {
		c.warn(group.Pos, "the trait group %s has no options", group.Name)
	}
	c.game.Groups = append(c.game.Groups, rules.Group{Def: c.define(group), Options: make([]rules.Trait, len(options))})
	c.game.Index.Options = append(c.game.Index.Options, c.index(options, rules.NamesUnit|rules.NamesOption))
	return options
}

func (c *checker) index(entries []source.Entry, role rules.Roles) map[name.Key]int {
	index := make(map[name.Key]int, len(entries))
	for i, e := range entries {
		index[e.Key] = i
		c.note(role, e.Key)
		if e.Name != string(e.Key) {
			c.game.Index.Spellings[e.Key] = e.Name
		}
	}
	return index
}

// namesOf gathers the names of some kinds of symbol, and some more words, for a hint.
func (c *checker) namesOf(more []string, kinds ...rules.SymbolKind) func() []string {
	return func() []string {
		names := slices.Clone(more)
		for key, symbol := range c.game.Index.Symbols {
			if slices.Contains(kinds, symbol.Kind) {
				names = append(names, string(key))
			}
		}
		return names
	}
}

// lookUp returns the index of a definition that must be of one kind.
func (c *checker) lookUp(e source.Entry, kind rules.SymbolKind) (int, bool) {
	symbol := c.symbol(e.Key)
	if symbol.Kind == rules.Undefined {
		c.unknown(e.Pos, kind.String(), e.Name, c.namesOf(nil, kind))
	} else if symbol.Kind != kind {
		c.fail(e.Pos, "%q is a %s, and only a %s belongs here", e.Name, symbol.Kind, kind)
	}
	return symbol.Index, symbol.Kind == kind
}

// noParent is the parent of a definition that is like no other.
const noParent = -1

// lineage visits definitions so that each comes after the one that it is like.
func (c *checker) lineage(entries []source.Entry, kind string, index map[name.Key]int, visit func(i, parent int)) {
	parents := make([]int, len(entries))
	for i, e := range entries {
		parents[i] = c.parent(e.Value.Get("like"), kind, index)
	}
	const climbing = -1
	depths := make([]int, len(entries)) // 0 until visited
	var chain []int
	for i := range entries {
		chain = chain[:0]
		top := i
		for ; top != noParent && depths[top] == 0; top = parents[top] {
			depths[top], chain = climbing, append(chain, top)
		}
		if top != noParent && depths[top] == climbing {
			c.likeCycle(entries, chain[slices.Index(chain, top):])
			parents[chain[len(chain)-1]] = noParent
		}
		for _, j := range slices.Backward(chain) {
			depths[j] = 1
			if parents[j] != noParent {
				depths[j] += depths[parents[j]]
			}
			if depths[j] > MaxChain+1 {
				c.fail(entries[j].Pos, "%s is at the end of a chain of more than %d likes, which is the limit",
					entries[j].Name, MaxChain)
				depths[j], parents[j] = 1, noParent
			}
			visit(j, parents[j])
		}
	}
}

func (c *checker) parent(like *source.Node, kind string, index map[name.Key]int) int {
	if like == nil {
		return noParent
	}
	if _, ok := c.text(like, "the name of one "+kind); ok {
		if i, found := c.find(whole(like), kind, index); found {
			return i
		}
	}
	return noParent
}

func (c *checker) likeCycle(entries []source.Entry, cycle []int) {
	var names []string
	for _, i := range cycle {
		names = append(names, entries[i].Name)
	}
	c.fail(entries[cycle[0]].Value.Get("like").Pos, "like goes in a circle: %s is like %s; remove one of them",
		names[0], strings.Join(append(names[1:], names[0]), ", which is like "))
}
