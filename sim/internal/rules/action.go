package rules

import "github.com/oddsmith/oddsmith/sim/internal/name"

// An Action is something that a unit can do. A formula or script that the file leaves out is nil.
type Action struct {
	Def
	Target              Aim
	Targets             *Expr
	When                *Expr
	Pick                Pick
	Cost                []Cost
	Uses                *Expr
	Cooldown            *Expr
	Timed               bool // Cooldown is in seconds
	Range               *Expr
	Move                Move
	Steps, Within, Area *Expr
	FriendlyFire        bool
	Times               *Expr

	// The locals are Once, then Let, and then those of Do and Miss. Times may read Once too.
	Once, Let    []*Expr
	LocalNames   []name.Key // of Once and Let
	Hit          *Expr
	Damage, Heal *Expr      // damage in parts is their sum, each made by OfType
	Types        []name.Key // of those parts
	Apply        []int      // indexes in Game.Statuses
	Do, Miss     *Script

	Card    bool // some deck of the game holds it, or an add_card names it
	Exhaust bool

	Tags   []name.Key
	Fields map[name.Key]Field
}

// Aim is an action's target key.
type Aim uint8

// The aims.
const (
	AtEnemy Aim = iota
	AtAlly
	AtSelf
	AtFallen
	AtEnemies
	AtAllies
)

// A Pick chooses among candidates: by rank, else the first listed, else at random.
type Pick struct {
	First bool
	Ranks []Rank
}

// A Rank is lowest X or highest X.
type Rank struct {
	Highest bool
	Value   *Expr
}

// A Cost is a stat that a use spends.
type Cost struct {
	Stat   int
	Amount *Expr
}

// Move is the step that an action takes on the board.
type Move uint8

// The moves.
const (
	Stay Move = iota
	Toward
	Away
)

// A Field is a word or, if Word is empty, a number that reads only params.
type Field struct {
	Word  name.Key
	Value *Expr
}

// IsHostile reports whether the candidates are enemies.
func (a Aim) IsHostile() bool { return a == AtEnemy || a == AtEnemies }

// TakesAll reports whether every candidate is a target.
func (a Aim) TakesAll() bool { return a == AtEnemies || a == AtAllies }

// OfType is the damage that an amount of some type does to a unit.
func OfType(amount *Expr, to Who, damageType name.Key) *Expr {
	pos := amount.Pos
	held := &Expr{Op: Max, Args: []*Expr{amount, {Op: Number, Pos: pos}}, Pos: pos}
	return &Expr{Op: Multiply, Args: []*Expr{held, {Op: Takes, Who: to, Word: damageType, Pos: pos}}, Pos: pos}
}
