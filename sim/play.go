package sim

import (
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Choice is what a human may do with a player's next action. The rules bind:
// when, cost, uses, cooldown and range. A tactic's if does not.
type Choice struct {
	Unit    int     // in [Fight.Units]
	Actions int     // left in its turn, this one included
	Offers  []Offer // each action that its tactics name, in their order

	// Steps are the free squares that it can walk to, if it can use an action that moves. A step
	// uses that action, a free one before one with a cost, but goes where the human says.
	Steps []Square
}

// An Offer is an action of a [Choice].
type Offer struct {
	Action    string
	Hindrance Hindrance
	Targets   []int // the candidates, in [Fight.Units]; empty unless it is Usable
	Most      int   // how many of them one use takes; the human names the first
	Moves     bool  // it is a step toward its target, or away
	Costs     []Cost
	Uses      int // left, or -1 if they have no limit
	Cooldown  int // the turns for which it is still unusable, this one included

	Seconds      float64 // for which it is still unusable, if its cooldown is counted in them
	Steps        int     // that a move may spend
	Area         int     // the units of the target's side within this distance of it are targets too
	FriendlyFire bool    // and so are those of the other side
}

// A Cost is an amount of the stat with that index in [Outline.Stats].
type Cost struct {
	Stat   int
	Amount float64
}

// A Hindrance says why an offer cannot be taken.
type Hindrance = combat.Hindrance

// The hindrances.
const (
	Usable    = combat.Usable
	UsedUp    = combat.UsedUp    // it has no uses left
	Cooling   = combat.Cooling   // its cooldown is running
	TooDear   = combat.TooDear   // the unit cannot pay its cost
	Forbidden = combat.Forbidden // its when is false, whatever the target
	NoTarget  = combat.NoTarget  // no candidate is in range and passes its when
	Faulty    = combat.Faulty    // one of its formulas fails here
	NotInHand = combat.NotInHand // it is a card, and the unit holds none
)

// A Move is what a human does: a Kind, with an Action, a Target and a Square as the kind needs. The target
// is an index in [Fight.Units], or -1 to let the action pick. The zero Move ends the turn.
type Move = combat.Move

// MoveKind says what a Move does, and so which of its fields count.
type MoveKind = combat.MoveKind

// The kinds of move.
const (
	EndTurn        = combat.EndTurn        // give up the actions that are left
	UseAction      = combat.UseAction      // Action, on Target
	StepTo         = combat.StepTo         // Square, one of [Choice.Steps]
	RemoveObstacle = combat.RemoveObstacle // from Square; it takes no action, and needs no Choice
)

// ErrIllegalMove is the error for a move that the present position does not allow.
var ErrIllegalMove = errors.New("the rules do not allow that move now")

// Choice reports whether the next step is a player's action, which [Fight.Play] may
// then take in place of [Fight.Step]. Asking changes nothing. A when that rolls is
// rolled once for the action: every call gives the same answer, and Play holds to it.
func (f *Fight) Choice() (Choice, bool) {
	found := f.state().Engine.Menu()
	if found == nil {
		return Choice{}, false
	}
	c := Choice{Unit: found.Unit, Actions: found.Actions, Steps: found.Steps}
	for _, o := range found.Offers {
		offer := Offer{
			Action: o.Def.Name, Hindrance: o.Hindrance, Targets: o.Targets, Most: min(o.Most, len(o.Targets)),
			Moves: o.Def.Move != rules.Stay, Uses: o.Uses, Cooldown: o.Cooldown,
			Seconds: o.Seconds, Steps: o.Steps, Area: o.Area, FriendlyFire: o.Def.FriendlyFire,
		}
		for i, amount := range o.Costs {
			offer.Costs = append(offer.Costs, Cost{o.Def.Cost[i].Stat, amount})
		}
		c.Offers = append(c.Offers, offer)
	}
	return c, true
}

// Play makes a human's move, and returns what happened. After [ErrIllegalMove] the fight is as it was.
func (f *Fight) Play(m Move) ([]Event, error) {
	if !f.state().Engine.Play(m) {
		return nil, ErrIllegalMove
	}
	at := &f.state().Position
	at.Moves = append(at.Moves, scenario.PlayedMove{After: at.Steps, Move: m})
	return f.news()
}

// A Position is a fight at one moment, held as the steps and moves that led there.
// It never changes, and is safe for concurrent use.
type Position struct{ at scenario.Position }

// Position returns the present position.
func (f *Fight) Position() Position {
	at := f.state().Position
	at.Moves = slices.Clip(at.Moves)
	return Position{at}
}

// Resume returns a new fight at the position, with the same draws to come.
func (p Position) Resume(ctx context.Context) (*Fight, error) {
	f, err := Scenario(p.at.Scenario).Start(p.at.Seed, p.at.Index)
	for moves := p.at.Moves; err == nil && (len(moves) > 0 || f.state().Position.Steps < p.at.Steps); {
		if err = ctx.Err(); err != nil {
			break
		}
		if len(moves) > 0 && moves[0].After == f.state().Position.Steps {
			_, err = f.Play(moves[0].Move)
			moves = moves[1:]
		} else {
			_, err = f.Step()
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// RolloutOptions are the options of [Position.Rollouts].
type RolloutOptions struct {
	// Seed should not be the fight's own, whose draws would then come again.
	Seed uint64

	// Fights is the most fights for each move. Work, unless 0, ends them
	// sooner: once that much has been counted in all.
	Fights, Work int64

	// Moves, unless empty, are moves of the position's [Choice], each to be made first.
	Moves []Move
}

// A Rollout tallies the endings of one position.
type Rollout struct {
	Tally

	// Toll is the share of the monsters that fell, less the share of the players.
	Toll Moments
}

// bytesPerWork is how much of a fight is copied in one step of work.
const bytesPerWork = 64

// Rollouts has the file's tactics finish the fight again and again, on new draws. It
// returns one rollout, or one for each move, all on the same draws and of the same
// number of fights. If ctx ends, it returns what was finished, with ctx's error.
func (p Position) Rollouts(ctx context.Context, o RolloutOptions) ([]Rollout, error) {
	twin, err := p.Resume(ctx)
	if err != nil {
		return nil, err
	}
	f := twin.state().Engine
	f.Watch, f.Halt = nil, ctx.Err
	choice := f.Menu()
	if slices.ContainsFunc(o.Moves, func(m Move) bool { return !choice.Allows(m) }) {
		return nil, ErrIllegalMove
	}
	n := max(len(o.Moves), 1)
	counters, tolls := make([]counter, n), make([]sums, n)
	for i := range counters {
		counters[i].waves = len(f.Waves)
	}
	results, toll, work := make([]engine.Result, n), make([]float64, n), make([]int64, n)
	saved, seed, spent := f.Save(), random.NewSeed(o.Seed), int64(0)
	for index := int64(0); index < o.Fights && err == nil && (o.Work == 0 || spent < o.Work); index++ {
		for i := 0; i < n && err == nil; i++ {
			f.Load(saved)
			f.Branch(seed, index)
			before := f.Work() - int64(saved.Size()/bytesPerWork)
			if len(o.Moves) > 0 {
				f.Take(choice, o.Moves[i])
			}
			err = scenario.Public(f.Finish())
			if err == nil {
				err = ctx.Err()
			}
			results[i], toll[i], work[i] = f.Result(), f.Toll(), f.Work()-before
			spent += work[i]
		}
		for i := 0; i < n && err == nil; i++ {
			counters[i].add(index, results[i:i+1])
			counters[i].work += work[i]
			tolls[i].add(toll[i])
		}
	}
	rollouts := make([]Rollout, n)
	for i := range rollouts {
		tally := counters[i].tally()
		rollouts[i] = Rollout{tally, tolls[i].moments(tally.Fights)}
	}
	return rollouts, err
}
