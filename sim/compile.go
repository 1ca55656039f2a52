package sim

import "github.com/oddsmith/oddsmith/sim/internal/engine"

// compile readies the scenario for one goroutine to fight. halt, unless nil, can stop a fight.
func (s Scenario) compile(halt func() error) (*engine.Fight, error) {
	game, encounter, err := s.resolve()
	if err != nil {
		return nil, err
	}
	f, err := engine.New(game, encounter, engine.Options{Shelf: s.Game.shelf})
	f.Halt = halt
	return f, problems(err)
}
