package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/search"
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
	r, err := p.roller(ctx, o)
	if err != nil {
		return nil, err
	}
	err = r.rollAll()
	return r.rollouts(), err
}

// A Searched position has a rollout for each move. Best is the index of the one that [SkillSearch] takes, and Usual
// that of the tactics' own, which wins ties. Where they toss for it, Usual is one that they may make.
type Searched struct {
	Rollouts    []Rollout
	Best, Usual int
}

// Search is Rollouts, followed by a search with as many for each move. That reuses them, and adds fights to the
// moves which look best. The moves must include that of the tactics.
func (p Position) Search(ctx context.Context, o RolloutOptions) (*Searched, error) {
	r, err := p.roller(ctx, o)
	if err != nil {
		return nil, err
	}
	usual := r.usualMove()
	if usual < 0 {
		return nil, ErrIllegalMove
	}
	if err := r.rollAll(); err != nil {
		return nil, err
	}
	move := func(option int) int { return (usual + option) % len(o.Moves) }
	best, err := new(search.Search).Choose(len(o.Moves), len(r.won[0]), func(option, dice int) (bool, error) {
		i := move(option)
		if dice == len(r.won[i]) {
			ending, err := r.roll(i, int64(dice))
			if err != nil {
				return false, err
			}
			r.add(i, ending)
		}
		return r.won[i][dice], nil
	})
	if err != nil {
		return nil, err
	}
	return &Searched{r.rollouts(), move(best.Option), usual}, nil
}

// A roller plays on from one position, and tallies each move's endings.
type roller struct {
	RolloutOptions
	fight *engine.Fight
	menu  *engine.Menu
	saved *engine.Snapshot

	counters []counter
	tolls    []sums
	won      [][]bool // by move and index
}

type rolledEnding struct {
	result engine.Result
	toll   float64
	work   int64
}

func (p Position) roller(ctx context.Context, o RolloutOptions) (*roller, error) {
	twin, err := p.Resume(ctx)
	if err != nil {
		return nil, err
	}
	f, n := twin.state().Engine, max(len(o.Moves), 1)
	f.Watch, f.Halt = nil, ctx.Err
	r := &roller{o, f, f.Menu(), f.Save(), make([]counter, n), make([]sums, n), make([][]bool, n)}
	if slices.ContainsFunc(o.Moves, func(m Move) bool { return !r.menu.Allows(m) }) {
		return nil, ErrIllegalMove
	}
	for i := range r.counters {
		r.counters[i].waves = len(f.Waves)
	}
	return r, nil
}

// branch returns to the position, with the draws of another fight.
func (r *roller) branch(index int64) {
	r.fight.Load(r.saved)
	r.fight.Branch(random.NewSeed(r.Seed), index)
}

func (r *roller) roll(move int, index int64) (rolledEnding, error) {
	f := r.fight
	r.branch(index)
	before := f.Work() - int64(r.saved.Size()/bytesPerWork)
	if len(r.Moves) > 0 {
		f.Take(r.menu, r.Moves[move])
	}
	err := cmp.Or(scenario.Public(f.Finish()), f.Halt())
	return rolledEnding{f.Result(), f.Toll(), f.Work() - before}, err
}

func (r *roller) add(move int, e rolledEnding) {
	r.counters[move].add(int64(len(r.won[move])), []engine.Result{e.result})
	r.counters[move].work += e.work
	r.tolls[move].add(e.toll)
	r.won[move] = append(r.won[move], e.result.Outcome == Win)
}

// rollAll gives every move the same fights, as many as the options allow.
func (r *roller) rollAll() (err error) {
	endings := make([]rolledEnding, len(r.counters))
	for index, spent := int64(0), int64(0); index < r.Fights && (r.Work == 0 || spent < r.Work); index++ {
		for i := range endings {
			if endings[i], err = r.roll(i, index); err != nil {
				return err
			}
		}
		for i, e := range endings {
			r.add(i, e)
			spent += e.work
		}
	}
	return nil
}

func (r *roller) rollouts() []Rollout {
	rollouts := make([]Rollout, len(r.counters))
	for i := range rollouts {
		tally := r.counters[i].tally()
		rollouts[i] = Rollout{tally, r.tolls[i].moments(tally.Fights)}
	}
	return rollouts
}

// usualMove watches the tactics choose on new draws. If they use an action that the menu does not offer, as
// a when that rolls may have it, it is ending the turn. It is -1 if that is not among the moves either.
func (r *roller) usualMove() int {
	if r.menu == nil {
		return -1
	}
	var used *engine.Event
	r.branch(0)
	r.fight.Watch = func(e engine.Event) {
		if used == nil && e.Kind == ActionUsed && e.Unit == r.menu.Unit {
			used = &e
		}
	}
	r.fight.Step()
	r.fight.Watch = nil
	if i := slices.IndexFunc(r.Moves, func(m Move) bool {
		return used != nil && m.Action == used.Name && (m.Target == used.Other || m.Target < 0)
	}); i >= 0 {
		return i
	}
	return slices.IndexFunc(r.Moves, func(m Move) bool { return m.Kind == EndTurn })
}
