package scenario

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/probe"
)

// Plan readies the scenario for one goroutine to fight. halt, unless nil, can stop a fight.
func (s Scenario) Plan(halt func() error) (*engine.Encounter, error) { return s.plan(halt, false) }

// PlanShown is Plan for units that will be looked at, and asked for any named formula.
func (s Scenario) PlanShown(halt func() error) (*engine.Encounter, error) { return s.plan(halt, true) }

func (s Scenario) plan(halt func() error, shown bool) (*engine.Encounter, error) {
	game, encounter, err := s.Resolve()
	if err != nil {
		return nil, err
	}
	if s.Unmeasured {
		game = game.Unmeasured()
	}
	encounter = new(*encounter)
	encounter.Shown = shown
	encounter.Play, err = s.Play(s.Game.base.rules)
	if err != nil {
		return nil, err
	}
	e, err := s.Game.programs.Plan(game, encounter, s.Players != "" || s.Monsters != "")
	if err != nil {
		return nil, Public(err)
	}
	e.Halt = halt
	return e, nil
}

// A Fight is what a sim.Fight is made of. Converting one to the other opens it.
type Fight struct{ state FightState }

// State returns what the fight holds.
func (f *Fight) State() *FightState { return &f.state }

// A FightState is a fight that is taken a step at a time.
type FightState struct {
	Engine   *engine.Fight
	Lab      *probe.Lab     // where its units are tried
	Events   []engine.Event // since the last step
	Aims     map[int]int    // each unit's latest target
	Position Position

	Objective bool // one has decided the present wave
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
