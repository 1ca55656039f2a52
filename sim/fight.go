package sim

import (
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/probe"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Fight is one fight, taken a step at a time. It is not safe for concurrent use.
type Fight scenario.Fight

func (f *Fight) state() *scenario.FightState { return (*scenario.Fight)(f).State() }

// Start spawns the fight that a [Job] with this seed has at this index. No trigger has run yet.
func (s Scenario) Start(seed uint64, index int64) (*Fight, error) {
	encounter, err := scenario.Scenario(s).PlanTold(nil)
	if err != nil {
		return nil, err
	}
	e, err := encounter.Begin(random.NewSeed(seed), index)
	if err != nil {
		return nil, scenario.Public(err)
	}
	f := new(Fight)
	state := f.state()
	state.Engine, state.Lab, state.Aims = e, probe.NewLab(encounter), map[int]int{}
	state.Position = scenario.Position{Scenario: scenario.Scenario(s), Seed: seed, Index: index}
	e.Watch = func(e engine.Event) {
		state.Events = append(state.Events, e)
		if e.Kind == ActionUsed {
			state.Aims[e.Unit] = e.Other
		}
		state.Objective = e.Kind == ObjectiveMet || state.Objective && e.Kind != WaveBegan
	}
	return f, nil
}

// Step plays on by the file's tactics, and returns what happened, which may be
// nothing. A step is the on_start triggers, the start or end of a round or of a
// turn, or one action.
func (f *Fight) Step() ([]Event, error) {
	f.state().Engine.Step()
	f.state().Position.Steps++
	return f.news()
}

func (f *Fight) news() ([]Event, error) {
	events := each(f.state().Events, func(e engine.Event) Event {
		return Event{e.Kind, e.Unit, e.Other, e.Name, e.Amount, e.Value, e.Square, e.Time, e.Group, e.InSeconds}
	})
	f.state().Events = nil
	return events, scenario.Public(f.state().Engine.Err())
}

// Ending says how the fight ended, once it has.
func (f *Fight) Ending() (end Ending, over bool) {
	if !f.state().Engine.Ended() || f.state().Engine.Err() != nil {
		return Ending{}, false
	}
	r := f.state().Engine.Result()
	return Ending{f.state().Position.Index, r.Outcome, r.Rounds, r.HPLeft, r.Survivors, int64(r.Stranded)}, true
}

// Round is the number of rounds begun.
func (f *Fight) Round() int { return f.state().Engine.Round() }

// Time is the time since the fight began, as formulas read it: seconds on a timeline, and else the round.
func (f *Fight) Time() float64 { return f.state().Engine.Time() }

// Wave is the present wave, from 0.
func (f *Fight) Wave() int { return f.state().Engine.Wave() }

// Measures are the values of a fight that has ended, as in [Outline.Figures]. One whose when fails is NaN.
func (f *Fight) Measures() []float64 {
	if _, over := f.Ending(); !over {
		return nil
	}
	return f.state().Engine.Measures()
}

// A Cause says what ended a fight.
type Cause string

// The causes.
const (
	NoneStanding Cause = "none_standing" // on one side, or on both
	Objective    Cause = "objective"     // win_if or lose_if
	RoundLimit   Cause = "max_rounds"
)

// Cause says what ended a fight that has ended.
func (f *Fight) Cause() Cause {
	var stands [2]bool
	for _, u := range f.Units() {
		stands[u.Side] = stands[u.Side] || u.State == Standing
	}
	switch {
	case f.state().Objective:
		return Objective
	case stands[Players] && stands[Monsters]:
		return RoundLimit
	}
	return NoneStanding
}

// Units returns every unit spawned so far, as it is now: the players, the first wave, and then
// later waves and summoned units as they came. A unit keeps its index.
func (f *Fight) Units() []Unit {
	var units []Unit
	for i, v := range f.state().Engine.Units() {
		units = append(units, f.unit(i, v))
	}
	return units
}

func (f *Fight) unit(index int, v engine.Unit) Unit {
	b, e := v.Build, f.state().Engine
	u := Unit{
		Kind: b.Unit.Name, Name: e.Name(index, v), Side: b.Kind.Class.Side, Wave: v.Wave, State: v.State,
		Stats: v.Now, Spawned: v.Spawned, Square: v.Square,
		Summoned: v.Summoned, FallenTurns: len(b.Triggers(rules.OnFallenTurn)) > 0,
	}
	for _, o := range b.Options {
		u.Traits = append(u.Traits, Trait{e.Game.Groups[o.Group].Name, e.Trait(o).Name})
	}
	for _, s := range v.Statuses {
		u.Statuses = append(u.Statuses, Status{s.Name, s.Turns, s.Seconds, s.Stacks, s.Hidden})
	}
	for _, rank := range slices.Sorted(maps.Keys(v.Cards)) {
		action, _ := e.ActionIndex(rank)
		c := v.Cards[rank]
		u.Cards = append(u.Cards, Cards{e.Game.Actions[action].Name, c.Pile, c.Hand, c.Discards, c.Exhausted})
	}
	return u
}

// Board returns the board as it is now, or nil if the fight has none.
func (f *Fight) Board() *Board {
	width, height, obstacles := f.state().Engine.Board()
	if width == 0 {
		return nil
	}
	e := f.state().Engine
	return &Board{width, height, obstacles, e.Terrain(), e.Ground.Bare.Orthogonal}
}

// An Ending sums up one fight.
type Ending struct {
	Index     int64
	Outcome   Outcome
	Rounds    int
	HPLeft    [2]float64 // by Side
	Survivors [2]int
	Stranded  int64 // as in Tally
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
	Cards    []Cards

	Summoned    bool
	FallenTurns bool // it has an on_fallen_turn, so that a fall need not be its death
}

// Cards are a unit's copies of one card, by where they lie.
type Cards struct {
	Action                          string
	Pile, Hand, Discards, Exhausted int
}

// HP is the unit's hp now.
func (u Unit) HP() float64 { return u.Stats[0] }

// SpawnedHP is the hp that the unit spawned with.
func (u Unit) SpawnedHP() float64 { return u.Spawned[0] }

// An Outcome is the end of a fight, from the players' side.
type Outcome = combat.Outcome

// The outcomes.
const (
	Win     = combat.Win
	Loss    = combat.Loss
	Draw    = combat.Draw
	Timeout = combat.Timeout
)

// A Side is the players or the monsters.
type Side = combat.Side

// The sides.
const (
	Players  = combat.Players
	Monsters = combat.Monsters
)

// State says whether a unit is still in the fight.
type State = combat.State

// The states.
const (
	Standing = combat.Standing
	Fallen   = combat.Fallen
	Left     = combat.Left
)

// A Trait is an option that a unit has.
type Trait struct{ Group, Option string }

// A Status is a condition that a unit bears. It has Turns or Seconds left, or neither if it lasts until removed.
type Status struct {
	Name    string
	Turns   int
	Seconds float64
	Stacks  int
	Hides   bool
}

// A Square is a place on the board, X and Y, from 0, 0 at the top left.
type Square = board.Square

// A Board is the ground of a fight.
type Board struct {
	Width, Height int
	Obstacles     []Square
	Terrain       []Terrain
	Orthogonal    bool // a square has four neighbours, and not eight
}

// A Terrain is a Letter of the map, on some Squares. Entering one takes Cost steps, and gives the Status, if any.
type Terrain = engine.Terrain

// Distance is that which ranges and areas count, whatever lies between.
func (b *Board) Distance(from, to Square) int {
	if b.Orthogonal {
		return max(from.X-to.X, to.X-from.X) + max(from.Y-to.Y, to.Y-from.Y)
	}
	return from.Distance(to)
}
