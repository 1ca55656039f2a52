package edit

import (
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// Write returns the game with values written in its files, and the files that changed. It stores nothing.
//
// With everywhere, the edits are those of Game.Edits. Otherwise each value replaces just the one at its path,
// as when a cell is typed in, and an empty one removes it.
func Write(g *sim.Game, set []sim.Setting, everywhere bool) (*sim.Game, []sim.Edit, error) {
	return scenario.Written(g, set, everywhere)
}
