// Package rules is a game after checking: every name resolved, every like
// applied, every formula a typed tree. Its values never change once made. It may
// depend on diag and name.
package rules

import (
	"cmp"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Def is what every definition has.
type Def struct {
	Name  string // as its definition writes it
	Key   name.Key
	About string
	Pos   diag.Pos
}

// A Game is a whole rules file. Trees refer to definitions by their index here.
type Game struct {
	Name, About string
	Params      []Param
	Stats       []Stat // hp first, then as written
	Formulas    []Formula
	Tables      []Table
	Groups      []Group
	Statuses    []Status
	Actions     []Action
	Units       []*Unit
	Fight       Fight // the file's own, for sides given from outside
	Encounters  []*Encounter
	Measures    []Measure
	Variants    []Def
	Goals       []Goal
	Knobs       []Knob
	Index       Index
}

// Unmeasured returns the game without its measures.
func (g *Game) Unmeasured() *Game {
	plain := *g
	plain.Measures = nil
	return &plain
}

// Base returns a unit's formula for a stat, before any trait changes it.
func (g *Game) Base(u *Unit, stat int) *Expr {
	if own := u.Stats[stat]; own != nil {
		return own
	}
	return g.Stats[stat].Default
}

// HP is the index of hp in Game.Stats.
const HP = 0

// A Param is a named number.
type Param struct {
	Def
	Value   float64
	Percent bool
}

// A Stat is a number that each unit stores.
type Stat struct {
	Def
	Default         *Expr
	Min, Max, Start *Expr // nil if absent
	Percent         bool  // the default is written as a percent
	Shared          bool  // by a whole side. Then Default and Start read only params and dice
}

// A Formula is evaluated at each use.
type Formula struct {
	Def
	Arguments []name.Key
	Body      *Expr
}

// A Measure is a figure of the designer's own, evaluated when a fight has ended. It has no self.
type Measure struct {
	Def
	Value, When *Expr // When may be nil
	Condition   bool  // Value is 1 or 0, and is shown as a rate
	Label, Unit string
}

// A Table is looked up by one key or two.
type Table struct {
	Def
	Root *Cell
}

// A Cell is a table's value, or a level of entries. A list is a level keyed from 1.
type Cell struct {
	Value   *Expr // reads only params; nil for a level
	Entries map[TableKey]*Cell
	Default *Cell // nil if absent
}

// A TableKey is a word or, if Word is empty, a number.
type TableKey struct {
	Word   name.Key
	Number float64
}

// A Knob is a value that tune may change.
type Knob struct {
	Path            string // as written
	Pos             diag.Pos
	Low, High, Step float64
	Percent         bool
}

// Compare puts the numbers first, ascending, and then the words.
func (k TableKey) Compare(other TableKey) int {
	return cmp.Or(cmp.Compare(k.Word, other.Word), cmp.Compare(k.Number, other.Number))
}
