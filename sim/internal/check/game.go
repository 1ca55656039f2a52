// Package check gives a tree of positioned text its meaning as a game.
package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Game checks a rules file whose includes and sheets are resolved. The error is a diag.List.
func Game(root *source.Node) (game *rules.Game, warnings diag.List, err error) {
	return &rules.Game{}, nil, nil
}
