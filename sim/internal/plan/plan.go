// Package plan splits an encounter into what its code depends on and what is only data.
//
// The rules in reach become [Piece]s: copies whose numbers are taken out, so that two
// encounters whose pieces have the same forms can run on one program. The rest is the
// roster, the builds that it can spawn, and the tables of their attacks. A Plan never changes.
//
// The package may depend on rules, fold, dist, random, board, combat, diag and name.
package plan

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Plan is one encounter, ready to be bound to a program.
type Plan struct {
	*fold.World
	Pieces map[Key]*Piece

	Players  []*Member
	Waves    [][]*Member
	Reserves map[name.Key][2]*Member // the units that scripts summon, by side
	Spare    int                     // how many of those each side has room for
	Kinds    []*Kind
	Builds   []*Build // of the kinds that are listed

	Attacks []Attack
	Tabled  map[int]Tabled // by the action's rank
	Untried bool           // it stands for other plans, which may have any tables

	Bounds    [][2]float64 // of each stat
	MaxRounds int
	Ground    *Ground // nil without a board

	// Restless says that a round in which nothing happens may be followed by one in which something does.
	Restless bool

	Immunities bool // some unit or trait has one

	ranks
	owned   map[any]*Piece // by the tree that a unit or a trait holds
	reading map[int]Reads  // by named formula, over all its versions
	listed  int            // the most builds of a kind
	err     error
}

// New plans an encounter of a game, which is the loaded one or a change of it. The error is a diag.List.
// tables may be nil, for a plan without any.
func New(loaded, game *rules.Game, encounter *rules.Encounter, tables *Tables) (*Plan, error) {
	p := begin(loaded, game, encounter, maxListed)
	if tables != nil && p.err == nil {
		p.tabulate(tables)
	}
	return p, p.err
}

// Whole plans every unit of a game on both sides, on the terms of an encounter. It is never
// fought: a program that is made for it can run whatever sides a study then fields.
func Whole(game *rules.Game, terms name.Key) (*Plan, error) {
	const fewBuilds = 16
	encounter := &rules.Encounter{Fight: game.Fight}
	for _, param := range game.Params {
		encounter.Params = append(encounter.Params, param.Value)
	}
	if i := slices.IndexFunc(game.Encounters, func(e *rules.Encounter) bool { return e.Key == terms }); i >= 0 {
		*encounter = *game.Encounters[i]
	}
	everyone := []rules.Member{{Units: game.Units}}
	encounter.Players, encounter.Waves = everyone, [][]rules.Member{everyone}
	p := begin(game, game, encounter, fewBuilds)
	p.Untried = true
	return p, p.err
}

func begin(loaded, game *rules.Game, e *rules.Encounter, listed int) *Plan {
	p := &Plan{
		World:  &fold.World{Game: game, Encounter: e, Reached: rules.Reach(game, e)},
		Pieces: map[Key]*Piece{}, owned: map[any]*Piece{}, reading: map[int]Reads{}, listed: listed,
	}
	p.rank(loaded)
	p.MaxRounds = p.wholeSetting(e.Fight.MaxRounds, rules.DefaultRounds, "max_rounds", rules.MaxRounds)
	for _, def := range game.Stats {
		low, high := p.setting(def.Min, -math.MaxFloat64), p.setting(def.Max, math.MaxFloat64)
		if low > high {
			p.fail(def.Min.Pos, "the min of %s, %v, is above its max, %v", def.Name, low, high)
		}
		p.Bounds = append(p.Bounds, [2]float64{low, high})
	}
	p.Restless = p.Reached.ReadsRound || e.Fight.Order == rules.Timeline
	p.layGround(e.Fight.Board)
	p.checkSeconds()
	p.checkKits()
	p.copyRules()
	p.muster()
	return p
}

func (p *Plan) fail(pos diag.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = diag.Errorf(pos, format, args...)
	}
}

// DistributionBudget bounds the work of a distribution that a fight needs, at about a second.
const DistributionBudget = 4_000_000

// evaluate returns the distribution of a formula that reads only params and dice.
func (p *Plan) evaluate(e *rules.Expr) (dist.Dist, error) {
	d, err := p.distribution(fold.Scope{World: p.World}.Expr(e))
	if errors.Is(err, dist.ErrTooWide) {
		err = diag.Errorf(e.Pos, "%v", err)
	}
	return d, err
}

// distribution takes a folded formula. The error is dist.ErrTooWide or a diag.List.
func (p *Plan) distribution(e *rules.Expr) (dist.Dist, error) {
	ev := dist.Evaluator{Budget: DistributionBudget, World: p.World}
	d := ev.Of(e)
	if failure, failed := errors.AsType[dist.Failure](ev.Err); failed {
		return d, diag.Errorf(failure.Node.Pos, "%v", failure)
	}
	return d, ev.Err
}

// Value evaluates a formula that reads only params.
func (p *Plan) Value(e *rules.Expr, absent float64) (float64, error) {
	switch {
	case e == nil:
		return absent, nil
	case e.Op == rules.Number:
		return e.Number, nil
	}
	d, err := p.evaluate(e)
	return d.Values[0], err
}

func (p *Plan) setting(e *rules.Expr, absent float64) float64 {
	x, err := p.Value(e, absent)
	if p.err == nil {
		p.err = err
	}
	return x
}

func (p *Plan) wholeSetting(e *rules.Expr, absent int, what string, high int) int {
	x := p.setting(e, float64(absent))
	n, whole := fold.Whole(x)
	if !whole || n < 1 || n > high {
		p.fail(e.Pos, "%s is %v, but must be a whole number from 1 to %d", what, x, high)
		return 1
	}
	return n
}

// shareSetting evaluates a share, which lies from 0% to 100%.
func (p *Plan) shareSetting(e *rules.Expr, what string) float64 {
	share := p.setting(e, 0)
	if fold.Less(share, 0) || fold.Greater(share, 1) {
		p.fail(e.Pos, "%s is %v, but must be from 0%% to 100%%; write it with a %% sign", what, share)
	}
	return min(max(share, 0), 1)
}

// FallenAreOut reports whether a fallen unit can never act again, and so needs no place in the order.
func (p *Plan) FallenAreOut() bool {
	fight := &p.Encounter.Fight
	return !p.Reached.Revives && !p.Reached.Events[rules.OnFallenTurn] && !fight.FallenStrike &&
		fight.Order != rules.Timeline
}

func sorted(set map[int]bool) []int { return slices.Sorted(maps.Keys(set)) }
