package rules

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// An Encounter is two sides and the terms of their fight.
type Encounter struct {
	Def
	Params  []float64 // the value of each of Game.Params here
	Fight   Fight     // merged over the file's
	Players []Member
	Waves   [][]Member // a plain monsters key is one wave

	// Shown says that any named formula without arguments may be asked for, besides those that the rules read.
	Shown bool

	Play combat.Play // comes from the scenario, and not from the file
}

// A Member is some units of a side.
type Member struct {
	Units  []*Unit // each of Count draws one. A member's own keys are applied to copies, which keep their Def
	Count  *Expr   // reads only params and dice; nil is 1
	Quotas []Quota
	Unique bool // no unit is drawn twice
	From   Pool // that Units come from; nil if they are named
	Pos    diag.Pos
}

// A Pool is a set of units, which depends on an encounter's params and players.
type Pool interface {
	// Units returns at least one, or a diag.List.
	Units(enc *Encounter, monsters bool) ([]*Unit, error)

	// Condition returns its where, or nil.
	Condition() *Expr
}

// A Quota gives a share of a member's units one base value. Both read only params.
type Quota struct {
	Stat         int
	Value, Share *Expr
}

// A Fight is the file's fight key. A formula that the file leaves out is nil.
type Fight struct {
	Order          Order
	OrderValue     *Expr // the initiative or the delay
	First          *Expr // on a timeline, the time until a unit's first turn of a wave
	EachRound      bool
	ActionsPerTurn *Expr
	FallenStrike   bool
	MaxRounds      *Expr // reads only params
	AtMaxRounds    Ending
	WinIf, LoseIf  *Expr // have no self
	Board          *Board
	Triggers       Triggers
}

// An Ending is what a fight counts as when its rounds run out.
type Ending uint8

// The endings.
const (
	AsTimeout Ending = iota
	AsWin
	AsLoss
	AsDraw
)

// Outcome is that of a fight whose rounds have run out.
func (e Ending) Outcome() combat.Outcome {
	return [...]combat.Outcome{
		AsTimeout: combat.Timeout, AsWin: combat.Win, AsLoss: combat.Loss, AsDraw: combat.Draw,
	}[e]
}

// Order is a way of taking turns.
type Order uint8

// The orders.
const (
	Listed Order = iota
	Coin
	Shuffle
	Initiative
	Timeline
)

// A Board is drawn at random from its sizes, which read only params, or given as a map.
type Board struct {
	Width, Height, Obstacles *Expr    // Obstacles may be nil
	Map                      [][]rune // rows of equal length, of . # P M and the terrains' letters
	Terrain                  []Terrain
	Orthogonal               bool // a square has four neighbours
	Pos                      diag.Pos
}

// A Terrain is a letter of a map.
type Terrain struct {
	Letter rune  // in upper case
	Status int   // index in Game.Statuses, or NoStatus
	Cost   *Expr // reads only params; nil is 1
}

// NoStatus is that of a terrain which gives none.
const NoStatus = -1

// TerrainInUse returns the terrains that the map has.
func (b *Board) TerrainInUse() []Terrain {
	return slices.DeleteFunc(slices.Clone(b.Terrain), func(t Terrain) bool {
		return !slices.ContainsFunc(b.Map, func(row []rune) bool { return slices.Contains(row, t.Letter) })
	})
}
