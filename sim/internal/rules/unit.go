package rules

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Kit is what units and traits both hold.
type Kit struct {
	Formulas map[int]*Expr    // redefinitions, by index in Game.Formulas
	Choices  map[int][]Choice // by index in Game.Groups; every choice of the list applies
	Tactics  []Tactic
	Tags     []name.Key
	Triggers Triggers
	Deck     []Card
	Defenses
}

// Defenses are what units, traits and statuses all hold.
type Defenses struct {
	Immune []name.Key         // statuses, and their tags
	Takes  map[name.Key]*Expr // by type of damage; each reads only params
}

// A Card is some copies of an action in a deck.
type Card struct {
	Action int
	Count  *Expr // reads only params; nil is 1
}

// A Unit is a kind of fighter.
type Unit struct {
	Def
	Kit
	Stats map[int]*Expr // base values, by index in Game.Stats; the rest take their default
	Names []string
	Like  *Unit // already applied; kept so that a change to a unit reaches those like it

	// A study sets these on its own copy.
	Given  map[int][]int // by group: options, or None, that fill the picks of its first counted choice
	Waived bool          // its options need not meet their requires
}

// A Group is a set of trait options.
type Group struct {
	Def
	Options []Trait
}

// A Trait is one option of a group.
type Trait struct {
	Def
	Kit
	Modifiers []Modifier
	Requires  *Expr // reads only params and tests of self; nil if absent
	Frequency *Expr // reads only params, tables and the wave; nil is 1
}

// An Option is one trait, by its indexes in the game.
type Option struct{ Group, Index int }

// A Modifier adds to a stat, or to the percents that multiply it.
type Modifier struct {
	Stat    int
	Percent bool
	Value   *Expr
}

// A Choice draws one of its alternatives, or several different ones.
type Choice struct {
	Among []Alternative
	Any   bool  // they are the whole group, and their weights are the frequencies
	Picks *Expr // reads only params; nil unless a count is written
}

// Just returns the choice of one option, or of None.
func Just(option int) Choice { return Choice{Among: []Alternative{{Option: option}}} }

// IsCounted reports whether the choice is written with a count, as 2 any is.
func (c Choice) IsCounted() bool { return c.Picks != nil }

// IsSure reports whether the choice takes all its alternatives in every draw.
func (c Choice) IsSure() bool {
	if c.Picks == nil {
		return len(c.Among) == 1
	}
	return c.Picks.Op == Number && c.Picks.Number == float64(len(c.Among))
}

// An Alternative is an option and how likely it is.
type Alternative struct {
	Option int   // index in Group.Options, or None
	Weight *Expr // reads only params; nil is 1
}

// None is the option of a unit that draws nothing.
const None = -1

// A Status is a passing condition.
type Status struct {
	Def
	Modifiers []Modifier // read only params
	Tags      []name.Key
	Triggers  Triggers
	Defenses
	Skip, Hidden bool

	// These read only params. Without Turns or Lasts it stays until it is removed.
	Turns, MaxStacks *Expr
	Lasts, Every     *Expr // in seconds
}

// A Tactic is one entry of an actions list.
type Tactic struct {
	Actions []int   // indexes in Game.Actions; a usable one is drawn
	Weights []*Expr // one for each action, or nil. They read neither the target nor the action
	Pick    *Pick   // in place of the actions' own, with one rank at most; nil if absent
	If      *Expr   // nil if absent
	Text    string
	Pos     diag.Pos
}
