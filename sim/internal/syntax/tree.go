// Package syntax parses the small languages inside a rules file's values:
// formulas, scripts, picks, tactics, members and ranges. It resolves no name,
// and places are byte offsets in the text. The text has the keyboard's signs
// already, as source leaves it. The package may depend on rules and name.
package syntax

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Limits on one formula or script. They only ever rise.
const (
	MaxNesting = 200     // brackets, signs and blocks inside one another
	MaxTokens  = 100_000 // names, numbers and signs
)

// An Error is the first fault in a text.
type Error struct {
	At      int
	Message string
}

// A Word is a name as it was written.
type Word struct {
	Text string
	Key  name.Key
	At   int
}

// An Expr is a node of a formula. Kind says which other fields it uses.
type Expr struct {
	Kind      Kind
	Op        rules.Op
	Percent   bool // a Number written with %
	Plus      bool // written after a + sign
	Bracketed bool
	All       bool // a side's Name, written after all
	At        int
	Number    float64
	Owner     Word // before the dot of a Name or a Call, if it has one
	Name      Word
	Args      []*Expr
}

// Kind is the form of an Expr.
type Kind uint8

// The forms, each with the fields that it uses.
const (
	Number    Kind = iota // Number, Percent
	Name                  // Owner, Name
	Call                  // Owner, Name, Args
	Lookup                // Name, Args
	Operation             // Op, Args; dice too
	Is                    // Args[0] is the subject, a Name; Name is the word
	Where                 // Args are a side and a condition
)

// Bare returns the key of a name that has no owner, or "" for any other node.
func (e *Expr) Bare() name.Key {
	if e.Kind == Name && e.Owner.Key == "" {
		return e.Name.Key
	}
	return ""
}

// Unsigned returns a node less its minus sign, and 1 or -1.
func (e *Expr) Unsigned() (*Expr, float64) {
	if e.Kind == Operation && e.Op == rules.Negate {
		return e.Args[0], -1
	}
	return e, 1
}

// Has reports whether a node, or one below it, passes a test.
func (e *Expr) Has(test func(*Expr) bool) bool {
	for _, arg := range e.Args {
		if arg.Has(test) {
			return true
		}
	}
	return test(e)
}

// A Statement is one step of a script. Form says which other fields it uses.
type Statement struct {
	Form       Form
	At         int
	Subject    *Expr
	Assign     rules.Assign
	Value      *Expr
	Body, Else []Statement
}

// Form is the kind of a Statement.
type Form uint8

// The forms, each with the fields that it uses.
const (
	Let        Form = iota // Subject, Value
	Assignment             // Subject, Assign, Value
	Command                // Subject is a Call, or a bare Name
	If                     // Value, Body, Else
	Repeat                 // Value, Body
	For                    // Subject is a side, or a Where; Body
)
