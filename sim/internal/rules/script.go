package rules

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Script is a list of statements.
type Script struct {
	Body   []Statement
	Locals int // one more than the highest local that it reads or writes
	Pos    diag.Pos
}

// A Statement is one step of a script. Verb says which other fields it uses.
type Statement struct {
	Verb       Verb
	Who        Who
	Index      int
	Assign     Assign
	Value      *Expr
	Body, Else []Statement
	Word       name.Key
	Choice     *Choice
	Pos        diag.Pos
}

// Verb is the kind of a Statement.
type Verb uint8

// The verbs, each with the fields that it uses.
const (
	SetLocal  Verb = iota // Index, Assign, Value; a let too
	SetStat               // Who, Index, Assign, Value
	SetAmount             // Assign, Value
	Damage                // Who, Value; with a type, Word names it, and Value is already OfType
	Heal                  // Who, Value
	Apply                 // Who, Index of the status, Value (turns, seconds if the status has Lasts, or nil)
	Remove                // Who, Index of the status
	Branch                // Value, Body, Else
	Repeat                // Value, Body
	ForEach               // Index is the side, Value (the where, or nil), Body
	Use                   // Index of the action
	UseOn                 // Index of the action, Who
	Revive                // Who, Value
	Cancel
	Leave
	Summon  // Word of the unit, Value (how many, or nil for 1)
	Stack   // Who, Index of the status, Value
	Draw    // Value
	Discard // Value (how many, or nil for the hand)
	AddCard // Who, Index of the action

	Equip // Index of the group, Choice, Value (what must rise, or nil)
)

// Assign is the operator of an assignment.
type Assign uint8

// The operators = += -= *= and /=.
const (
	Becomes Assign = iota
	Gains
	Loses
	Times
	Over
)

// Triggers holds a script, or nil, for each event.
type Triggers [Events]*Script

// An Event is a moment at which triggers run.
type Event uint8

// The events, and their number.
const (
	OnStart Event = iota
	OnRoundStart
	OnRoundEnd
	OnTurnStart
	OnTurnEnd
	OnAttacked
	OnDamage
	OnHurt
	OnHit
	OnKill
	OnDeath
	OnApply
	OnRemove
	OnWaveEnd
	OnTick
	OnUse
	OnWouldHit
	OnAllyDeath
	OnEnemyTurnEnd
	OnEnemyLeave
	OnFallenTurn
	Events
)

// String returns the trigger's key.
func (e Event) String() string { return TriggerKeys[e].Name }
