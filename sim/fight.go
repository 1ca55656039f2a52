package sim

import (
	"context"
	"iter"
)

// A Fight is one fight, taken a step at a time. It is not safe for concurrent use.
type Fight struct{}

// Start spawns the fight that a [Job] with this seed has at this index. No trigger has run yet.
func (s Scenario) Start(seed uint64, index int64) (*Fight, error) { return nil, errPending }

// Step plays on by the file's tactics, and returns what happened, which may be
// nothing. A step is the on_start triggers, the start or end of a round or of a
// turn, or one action.
func (f *Fight) Step() ([]Event, error) { return nil, errPending }

// Ending says how the fight ended, once it has.
func (f *Fight) Ending() (end Ending, over bool) { return Ending{}, false }

// Round is the number of rounds begun.
func (f *Fight) Round() int { return 0 }

// Units returns every unit spawned so far, as it is now, players first. A unit keeps its index.
func (f *Fight) Units() []Unit { return nil }

// Board returns the board as it is now, or nil if the fight has none.
func (f *Fight) Board() *Board { return nil }

// An Ending sums up one fight.
type Ending struct {
	Index     int64
	Outcome   Outcome
	Rounds    int
	HPLeft    [2]float64 // by Side
	Survivors [2]int
}

// Endings fights the scenario from index 0 on, until the loop stops, a rule fails or ctx ends.
func (s Scenario) Endings(ctx context.Context, seed uint64) iter.Seq2[Ending, error] { return nil }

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
