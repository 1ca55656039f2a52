package rules

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Record is a kind of map in a rules file, such as an action.
type Record struct {
	Name string // as a message names it: "an action"
	Keys []Key

	Triggers []Event      // that are keys too
	Own      []SymbolKind // the kinds of the file's own names that are keys too
	Others   *Shape       // the value of those names, or of an action's fields; nil if there are none
	Required []string     // few are, since an included file may give any key of a definition
}

// A Key is one of the language's own keys.
type Key struct {
	Name  string
	Value *Shape

	// Field points to the *Expr, *Script or bool that holds the value. The checker then reads the
	// key, and Reach follows it, with no code of their own. It is nil for any other key.
	Field any

	Help string
}

// Names lists the record's keys, but for its triggers.
func (r *Record) Names() (names []string) {
	for _, k := range r.Keys {
		names = append(names, k.Name)
	}
	return names
}

// Find returns the key with a name, or nil.
func Find(keys []Key, written name.Key) *Key {
	if i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == string(written) }); i >= 0 {
		return &keys[i]
	}
	return nil
}

// Has reports whether a name is one of the record's keys, but for its triggers.
func (r *Record) Has(written name.Key) bool { return Find(r.Keys, written) != nil }

// firstKeys are those that format 1 was released with. The list is final.
var firstKeys = strings.Fields(`format name about include params stats formulas tables actions traits statuses units
	sheets fight encounters variants goals tune value min max start target targets when pick cost uses cooldown range
	move times let hit damage heal apply do miss like tags turns skip order actions_per_turn fallen_strike max_rounds
	board width height obstacles map share names unit count quota initiative each_round delay players monsters waves`)

// Added reports whether a name is a key that the record gained after format 1 was released. A file's
// own name beats such a key, so that the file keeps its meaning.
func (r *Record) Added(written name.Key) bool {
	return r.Has(written) && !slices.Contains(firstKeys, string(written))
}

// A Shape is what a value may be. Form says which other fields it uses.
type Shape struct {
	Form    Form
	Purpose Purpose
	Place   Place
	Words   []string // or, for any form but Keyword, examples
	Parts   []*Shape
	Record  *Record
}

// Form is the kind of a Shape.
type Form uint8

// The forms, each with the fields that it uses.
const (
	AsText     Form = iota // a name or other text
	AsNote                 // text that changes no result
	AsFormula              // Purpose, Place
	AsScript               //
	AsSwitch               // true or false
	AsKeyword              // one of Words
	AsSection              // one of Words, traits.GROUP or tables.NAME
	AsNumber               // one literal
	AsRange                // 4..8
	AsAnything             //
	AsMap                  // of Parts[0], by the file's own names
	AsList                 // of Parts[0]
	AsEither               // one of Parts
	AsRecord               // Record
)

// Purpose is what a formula's value is taken for. It decides which mistakes the checker looks for.
type Purpose uint8

// The purposes.
const (
	AnyValue Purpose = iota
	WholeCount
	TurnCount
	Condition
	Probability
	HitPoints
)

// Place is what a formula may read. Each place reads all that the one before it does.
type Place uint8

// The places. From InSpawn on, an action's keys read the action too.
const (
	OfParams Place = iota
	OfDice
	InSpawn    // self, tables and named formulas
	InFight    // groups
	WithTarget // the target
	InAttack   // the action's let
)

// Definition returns the record of a section's definitions and the length of their paths, or nil and 0.
func Definition(section name.Key) (*Record, int) {
	key := Find(FileKeys.Keys, section)
	if key == nil {
		return nil, 0
	}
	shape, depth := key.Value, 1
	for ; shape.Form == AsMap; depth++ {
		shape = shape.Parts[0]
	}
	if shape.Form == AsEither && shape.Parts[0].Form == AsFormula { // that is short for its value
		shape = shape.Parts[1]
	}
	if shape.Form != AsRecord {
		return nil, 0
	}
	return shape.Record, depth
}

// Nests reports whether a value can hold keys of its own.
func (s *Shape) Nests() bool {
	return s.Form == AsMap || s.Form == AsRecord || slices.ContainsFunc(s.Parts, (*Shape).Nests)
}

func formula(purpose Purpose, place Place, examples ...string) *Shape {
	return &Shape{Form: AsFormula, Purpose: purpose, Place: place, Words: examples}
}

func keyword(words ...string) *Shape { return &Shape{Form: AsKeyword, Words: words} }
func record(r *Record) *Shape        { return &Shape{Form: AsRecord, Record: r} }
func mapOf(value *Shape) *Shape      { return &Shape{Form: AsMap, Parts: []*Shape{value}} }
func listOf(item *Shape) *Shape      { return &Shape{Form: AsList, Parts: []*Shape{item}} }
func either(parts ...*Shape) *Shape  { return &Shape{Form: AsEither, Parts: parts} }
func oneOrMore(item *Shape) *Shape   { return either(item, listOf(item)) }
