package scenario

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// Compile readies the scenario for one goroutine to fight. halt, unless nil, can stop a fight.
func (s Scenario) Compile(halt func() error) (*engine.Fight, error) {
	game, encounter, err := s.Resolve()
	if err != nil {
		return nil, err
	}
	f, err := engine.New(game, encounter, engine.Options{Shelf: s.Game.shelf})
	f.Halt = halt
	return f, Public(err)
}

// A Fight is what a sim.Fight is made of. Converting one to the other opens it.
type Fight struct{ state FightState }

// State returns what the fight holds.
func (f *Fight) State() *FightState { return &f.state }

// A FightState is a fight that is taken a step at a time.
type FightState struct {
	Engine   *engine.Fight
	Events   []engine.Event // since the last step
	Aims     map[int]int    // each unit's latest target
	Position Position
}

// A Position is the steps and moves that led to a moment of a fight.
type Position struct {
	Scenario Scenario
	Seed     uint64
	Index    int64
	Steps    int
	Moves    []PlayedMove
}

// A PlayedMove is a human's move, and the number of steps before it.
type PlayedMove struct {
	After int
	combat.Move
}
