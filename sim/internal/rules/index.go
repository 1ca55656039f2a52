package rules

import "github.com/oddsmith/oddsmith/sim/internal/name"

// An Index finds a game's definitions by name, so that sides and changes from
// outside can be checked without the rest of the file.
type Index struct {
	Symbols                  map[name.Key]Symbol
	Units, Actions, Statuses map[name.Key]int
	Options                  []map[name.Key]int // by group
	Words                    map[name.Key]Roles
	Spellings                map[name.Key]string // of units, actions, statuses and options, where that is not the key

	// Tangled holds the stats and formulas that some mix of units and traits would put in a cycle.
	Tangled map[Symbol]bool
}

// A Symbol is what a name in a formula stands for.
type Symbol struct {
	Kind  SymbolKind
	Index int
}

// SymbolKind says which of a game's lists a Symbol is in.
type SymbolKind uint8

// The kinds. The zero Symbol is no definition.
const (
	Undefined SymbolKind = iota
	AParam
	AStat
	AFormula
	ATable
	AGroup
)

// String returns the designer's word for the kind.
func (k SymbolKind) String() string {
	return [...]string{"name", "param", "stat", "formula", "table", "trait group"}[k]
}

// Roles is the set of parts that a word plays.
type Roles uint32

// The parts.
const (
	NamesUnit   Roles = 1 << iota // "target is WORD" can be true
	NamesAction                   // "action is WORD" can be true
	NamesOption
	NamesTag
	NamesField  // some action has a field of this name
	HeldByField // some action's field holds this word
	KeysTable
	NamesLocal // some action has a once or a let of this name
	NamesCard
	NamesSummon   // a unit that some script summons
	NamesTrigger  // that the file has
	NamesImmunity // a status, or a tag of one, that stands under immune
	NamesDamage   // a type that some rule deals

	// What the checker learned of the file itself, which a change from outside does not undo.
	Tested       // it follows "is"
	HoldsPoints  // a stat that counts in points, not in shares of one
	ReadAsShare  // a stat that is no percent, but is read as a probability or a share
	ReadAsChance // a name that is read as a probability
	ReadInFight  // a stat that is read after spawn
)
