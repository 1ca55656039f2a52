package sim

import (
	"context"
	"iter"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// A Fight is one fight, taken a step at a time. It is not safe for concurrent use.
type Fight struct {
	engine *engine.Fight
	index  int64
	events []Event // since the last step

	position Position
	aims     map[int]int // each unit's latest target
}

// Start spawns the fight that a [Job] with this seed has at this index. No trigger has run yet.
func (s Scenario) Start(seed uint64, index int64) (*Fight, error) {
	e, err := s.compile(nil)
	if err != nil {
		return nil, err
	}
	f := &Fight{engine: e, index: index, position: Position{scenario: s, seed: seed, index: index}, aims: map[int]int{}}
	e.Watch = func(e engine.Event) {
		f.events = append(f.events, Event{EventKind(e.Kind), e.Unit, e.Other, e.Name, e.Amount, e.Value, Square(e.Square)})
		if e.Kind == engine.ActionUsed {
			f.aims[e.Unit] = e.Other
		}
	}
	if e.Begin(random.NewSeed(seed), index); e.Err() != nil {
		return nil, problems(e.Err())
	}
	return f, nil
}

// Step plays on by the file's tactics, and returns what happened, which may be
// nothing. A step is the on_start triggers, the start or end of a round or of a
// turn, or one action.
func (f *Fight) Step() ([]Event, error) {
	f.engine.Step()
	f.position.steps++
	return f.news()
}

func (f *Fight) news() ([]Event, error) {
	events := f.events
	f.events = nil
	return events, problems(f.engine.Err())
}

// Ending says how the fight ended, once it has.
func (f *Fight) Ending() (end Ending, over bool) {
	if !f.engine.Ended() || f.engine.Err() != nil {
		return Ending{}, false
	}
	return ending(f.index, &f.engine.Result), true
}

// Round is the number of rounds begun.
func (f *Fight) Round() int { return f.engine.Round() }

// Units returns every unit spawned so far, as it is now, players first. A unit keeps its index.
func (f *Fight) Units() []Unit {
	units := make([]Unit, f.engine.UnitCount())
	for i := range units {
		units[i] = f.unit(f.engine.Unit(i))
	}
	return units
}

func (f *Fight) unit(v engine.View) Unit {
	b, world := v.Build(), f.engine.World()
	u := Unit{Kind: b.Unit.Name, Name: v.Name(), Wave: v.Wave(), State: State(v.State()), Square: Square(v.Square())}
	if b.Monster {
		u.Side = Monsters
	}
	u.Stats, u.Spawned = v.Stats()
	for _, o := range b.Options {
		u.Traits = append(u.Traits, Trait{world.Game.Groups[o.Group].Name, world.Trait(o).Name})
	}
	for status, turns := range v.Statuses {
		u.Statuses = append(u.Statuses, Status{status.Name, turns})
	}
	return u
}

// Board returns the board as it is now, or nil if the fight has none.
func (f *Fight) Board() *Board {
	width, height, obstacles := f.engine.Board()
	if width == 0 {
		return nil
	}
	b := &Board{Width: width, Height: height}
	for _, at := range obstacles {
		b.Obstacles = append(b.Obstacles, Square(at))
	}
	return b
}

// An Ending sums up one fight.
type Ending struct {
	Index     int64
	Outcome   Outcome
	Rounds    int
	HPLeft    [2]float64 // by Side
	Survivors [2]int
}

// Endings fights the scenario from index 0 on, until the loop stops, a rule fails or ctx ends.
func (s Scenario) Endings(ctx context.Context, seed uint64) iter.Seq2[Ending, error] {
	return func(yield func(Ending, error) bool) {
		f, err := s.compile(ctx.Err)
		for index := int64(0); err == nil; index++ {
			if err = f.Run(random.NewSeed(seed), index); err == nil && index%1024 == 0 {
				err = ctx.Err()
			}
			if err == nil && !yield(ending(index, &f.Result), nil) {
				return
			}
		}
		yield(Ending{}, problems(err))
	}
}

func ending(index int64, r *engine.Result) Ending {
	return Ending{index, Outcome(r.Outcome), r.Rounds, r.HPLeft, r.Survivors}
}

// A Unit is a fighter at one moment.
type Unit struct {
	Kind     string // its unit in the file
	Name     string // drawn from its names, or else Kind; not always unique
	Side     Side
	Wave     int // from 0
	State    State
	Traits   []Trait
	Stats    []float64 // as Outline.Stats, so hp is first
	Spawned  []float64 // the same at spawn
	Statuses []Status
	Square   Square
}

// State says whether a unit is still in the fight.
type State uint8

// The states.
const (
	Standing State = iota
	Fallen
	Left
)

// A Trait is an option that a unit has.
type Trait struct{ Group, Option string }

// A Status is a condition that a unit bears. Turns is 0 if it lasts until removed.
type Status struct {
	Name  string
	Turns int
}

// A Square is a place on the board, from 0, 0 at the top left.
type Square struct{ X, Y int }

// A Board is the ground of a fight.
type Board struct {
	Width, Height int
	Obstacles     []Square
}
