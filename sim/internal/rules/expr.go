package rules

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// An Expr is a node of a formula. Op says which other fields it uses.
type Expr struct {
	Op      Op
	Who     Who
	Percent bool // a Number that is written with %
	Index   int
	Number  float64
	Word    name.Key
	Args    []*Expr
	Pos     diag.Pos
}

// Who is a unit that a formula or statement names.
type Who uint8

// The units. A named formula says only Self and Target.
const (
	Self Who = iota
	Target
	Attacker
	Source // in a status's trigger: the unit that last applied it

	// These two have only shared stats, as in players.potions.
	ThePlayers
	TheMonsters
)

// The sides that a group or a for visits, as an Index.
const (
	Enemies = iota
	Allies
	Players
	Monsters

	All // is added to one of them, to take in its fallen, its departed and its earlier waves
)

// A unit's totals, as an Index.
const (
	DamageDealt = iota
	DamageTaken
	HealingDone
	Kills
	Falls
	Totals
)

// What an InState node tests, as its Index.
const (
	IsStanding = iota
	IsFallen
	IsSummoned
	IsHidden
)

// Op is the kind of an Expr.
type Op uint8

// The kinds, each with the fields that it uses.
const (
	Number      Op = iota // Number
	ParamValue            // Index
	StatValue             // Who, Index
	SpawnValue            // Who, Index: max_X
	Named                 // Who, Index, Args: that unit's formula; for another unit, with self as its target
	Argument              // Index, in the Args of the Named node whose body this is
	Local                 // Index
	Amount                //
	RoundNumber           //
	Distance              //
	ActionField           // Word: a number, or as a table's key a word too
	OptionOf              // Who, Index of the group: only as a table's key
	Lookup                // Index of the table; Args are the keys

	UnitTotal    // Who, Index
	Coordinate   // Who, Index: 0 for x, 1 for y
	WaveNumber   // from 1
	Time         //
	MeasureValue // Index of an earlier measure
	Stacks       // Who, Index of the status
	Takes        // Who, Word: the factor on damage of that type
	AttackValue  // Word: in on_would_hit, the attack's once or let, else the action's field, else 0
	Hand         // Who
	InHand       // Who, Index of the action

	Won       //
	Lost      //
	InState   // Who, Index
	Is        // Who, Word: a unit's name, trait, status, tag, players, monsters or self
	HasOption // Who, Index of the group, Word: an option or a tag of one, or none
	ActionIs  // Word: a name, tag, word field's value, or none

	Dice        // count, sides
	KeepHighest // count, sides, kept
	KeepLowest  // count, sides, kept
	Explode     // count, sides
	Between     // low, high
	Chance      // p
	OneOf       // values
	Reroll      // x, k
	Total       // n, x: the sum of n (rounded down; 0 for none) fresh evaluations of x

	Or // two Args, as down to Power
	And
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Add
	Subtract
	Multiply
	Divide
	Power
	Not
	Negate

	If // functions, with their Args as written
	Min
	Max
	Clamp
	Abs
	Floor
	Ceil
	Round
	Sqrt
	Log
	Exp
	Mod
	Large

	Count   // Index is the side; Args are the where (the Number 1 if absent)
	Sum     // and, from here on, the value
	Highest //
	Lowest  //

	// Only folding makes these.
	Call    // the last Arg is a named formula's body, and the others are its arguments
	Swapped // Who; the one Arg is evaluated with that unit as self, and self as its target
)

// Rolls reports whether the node itself draws at random.
func (op Op) Rolls() bool { return Dice <= op && op <= Total }

// IsGroup reports whether the node's Args see each member of a side as the target.
func (op Op) IsGroup() bool { return Count <= op && op <= Lowest }

// IsArithmetic reports whether the node's value follows from those of all its Args, and from nothing else.
func (op Op) IsArithmetic() bool { return Equal <= op && op <= Large && op != If }

// IsComparison reports whether the node compares two numbers.
func (op Op) IsComparison() bool { return Equal <= op && op <= GreaterOrEqual }
