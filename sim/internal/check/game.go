// Package check gives a tree of positioned text its meaning as a game. It finds
// every fault that can be found without a fight, so that the engine may trust
// what it is given: each name is resolved, each formula reads only what its
// place can see, and nothing depends on itself.
//
// It works in three passes: declare every name, read every definition, and then
// check what needs the whole game. It may depend on syntax, source, rules,
// fold, unitset, figure, steps, diag and name.
package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Game checks a rules file whose includes and sheets are resolved. The error is
// a diag.List of every fault.
func Game(root *source.Node) (game *rules.Game, warnings diag.List, err error) {
	return Changed(root, nil)
}

// Changed is Game for a file that was sound as original, before values were
// changed from outside. What a change merely leaves idle is no fault: a sweep may
// pass through 0, and a variant may replace the only formula that read a field.
// A param or stat that was a percent stays one.
func Changed(root *source.Node, original *rules.Game) (game *rules.Game, warnings diag.List, err error) {
	c := &checker{game: &rules.Game{}, original: original}
	c.read(root)
	c.checkWhole()
	if len(c.errors) > 0 {
		return nil, c.warnings, c.errors
	}
	return c.game, c.warnings, nil
}

type checker struct {
	game     *rules.Game
	original *rules.Game // nil unless the file was changed from outside

	root      *source.Node
	defined   sections
	ownFields map[name.Key]bool // keys of an action that the file's own fields hide

	errors, warnings diag.List
	work             int
	unread           bool // some text could not be parsed, so what it reads is not known

	anyOption map[int][]rules.Alternative // by group
	units     []*rules.Unit               // those of the file, and the members' own copies
	pending   pending
	facts     []facts // by formula
}

// read reads every definition. Only its formulas tell whether a file has action fields that are named
// as keys which were added later, so such a file is read twice.
func (c *checker) read(root *source.Node) {
	fresh := *c
	c.readOnce(root)
	fresh.ownFields = c.hidingFields()
	if fresh.ownFields != nil {
		*c, *c.game = fresh, rules.Game{}
		c.readOnce(root)
	}
}

func (c *checker) readOnce(root *source.Node) {
	c.header(root)
	defined := c.declare(root)
	c.root, c.defined = root, defined

	c.params(defined.params)
	c.stats(defined.stats)
	for i, e := range defined.formulas {
		c.game.Formulas[i].Body = c.formulaBody(e, i)
	}
	c.tables(defined.tables)
	c.actions(defined.actions)
	c.traits(defined.options)
	c.statuses(defined.statuses)
	c.defineUnits(defined.units)
	c.game.Fight = c.fight(root.Get("fight"), rules.Fight{})
	c.encounters(root.Get("encounters"))
	c.measures(defined.measures)
	c.variants(root.Get("variants"))
	c.goals(root.Get("goals"))
	c.knobs(root.Get("tune"))
}

func (c *checker) header(root *source.Node) {
	for _, e := range c.definitions(root, "a rules file") {
		switch e.Key {
		case "format":
			if text, ok := c.text(e.Value, "a number"); ok && text != "1" && text != "1.0" {
				c.fail(e.Value.Pos, "this version of Oddsmith reads format 1, not %q", text)
			}
		case "name":
			c.game.Name = c.prose(e.Value)
		case "about":
			c.game.About = c.prose(e.Value)
		default:
			if !rules.FileKeys.Has(e.Key) {
				c.unknownKey(e, rules.FileKeys)
			}
		}
	}
}

// define returns what every definition has.
func (c *checker) define(e source.Entry) rules.Def {
	return rules.Def{Name: e.Name, Key: e.Key, Pos: e.Pos, About: c.prose(e.Value.Get("about"))}
}

// note records a part that a word plays.
func (c *checker) note(role rules.Roles, words ...name.Key) {
	for _, word := range words {
		c.game.Index.Words[word] |= role
	}
}

// hasRole reports whether a word has one of some roles, or had before the file was changed.
func (c *checker) hasRole(word name.Key, roles rules.Roles) bool {
	return c.game.Index.Words[word]&roles != 0 || c.hadRole(word, roles)
}

func (c *checker) hadRole(word name.Key, roles rules.Roles) bool {
	return c.original != nil && c.original.Index.Words[word]&roles != 0
}

// Limits on a game's rules. They only ever rise.
const (
	MaxChain   = 1_000      // likes, or formulas, each of which leads to the next
	MaxInlined = 100_000    // parts of a formula, with the named formulas in it written out
	MaxParts   = 20_000_000 // steps of checking, which likes multiply

	maxArguments = 100
	maxErrors    = 1_000
	maxHinted    = 200 // a hint searches every name, so only the first problems get one
)

// The costs of what the checker makes, in proportion to its memory.
const (
	nodeCost = 5
	keyCost  = 2
)

func (c *checker) fail(pos diag.Pos, format string, args ...any) {
	if c.stopped() {
		return
	}
	c.errors.Add(pos, format, args...)
	if len(c.errors) == maxErrors {
		c.errors.Add(diag.Pos{}, "checking stopped early, since there are so many problems")
	}
}

func (c *checker) warn(pos diag.Pos, format string, args ...any) {
	if len(c.warnings) < maxErrors {
		c.warnings.Add(pos, format, args...)
	}
}

func (c *checker) stopped() bool { return len(c.errors) > maxErrors || c.work > MaxParts }

// spend counts work, and reports whether checking may go on.
func (c *checker) spend(pos diag.Pos, work int) bool {
	if c.work+work > MaxParts {
		c.fail(pos, "with every like and named formula written out, the rules pass the limit of %d parts", MaxParts)
	}
	c.work += work
	return !c.stopped()
}

// hint suggests the name that was meant. The names are gathered only if they are needed.
func (c *checker) hint(written string, names func() []string) string {
	if len(c.errors) > maxHinted {
		return ""
	}
	return name.Suggest(written, names())
}

// unknown reports a name that is not among those of its kind.
func (c *checker) unknown(pos diag.Pos, kind, written string, names func() []string) {
	c.fail(pos, "unknown %s %q%s", kind, written, c.hint(written, names))
}

func series(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func among(words []string, key name.Key) bool { return slices.Contains(words, string(key)) }

func isIn[K comparable, V any](key K, m map[K]V) bool {
	_, found := m[key]
	return found
}

// keysOf gathers a map's keys, and some more words, for a hint.
func keysOf[V any](m map[name.Key]V, more ...string) func() []string {
	return func() []string {
		names := slices.Clone(more)
		for key := range m {
			names = append(names, string(key))
		}
		return names
	}
}

// spelled is keysOf with each name as its definition writes it, for places outside formulas.
func (c *checker) spelled(index map[name.Key]int, more ...string) func() []string {
	return func() []string {
		names := keysOf(index, more...)()
		for i, key := range names {
			names[i] = cmp.Or(c.game.Index.Spellings[name.Key(key)], key)
		}
		return names
	}
}

// inOrder returns a map's indexes, so that no problem depends on a map's order.
func inOrder[V any](m map[int]V) []int { return slices.Sorted(maps.Keys(m)) }

// set makes the map, if this is its first entry.
func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
