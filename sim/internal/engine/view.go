package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A View shows a unit of the current fight.
type View struct {
	f *Fight
	u *unit
}

// UnitCount is the number of units spawned so far. The players come first.
func (f *Fight) UnitCount() int { return len(f.units) }

// Unit shows the unit with that index.
func (f *Fight) Unit(index int) View { return View{f, f.units[index]} }

// Build is the unit's definition, side and traits.
func (v View) Build() *fold.Build { return v.u.build.Build }

// State says whether it stands.
func (v View) State() combat.State { return v.u.state }

// Wave is the one it came with, from 0.
func (v View) Wave() int { return v.u.wave }

// Square is where it is, or last was.
func (v View) Square() board.Square { return v.u.square }

// Stats returns a copy of its stats as they read now, and as they spawned.
func (v View) Stats() (now, spawned []float64) {
	n := len(v.f.stats)
	return slices.Clone(v.u.values[:n]), slices.Clone(v.u.values[n : 2*n])
}

// Statuses yields each status with its turns left, or 0 if it lasts until removed.
func (v View) Statuses(yield func(*rules.Status, int) bool) {
	for _, h := range v.u.statuses {
		if !yield(h.def, max(h.left, 0)) {
			return
		}
	}
}

// Name is drawn from a stream of its own, so names never change a fight.
func (v View) Name() string {
	def := v.u.build.Unit
	if len(def.Names) == 0 {
		return def.Name
	}
	rng := v.f.key.Stream(streamLabel(nameStream, v.u.build.side, v.u.index))
	return def.Names[rng.Below(len(def.Names))]
}

// Board returns the board's size and obstacles, or zeros if there is none.
func (f *Fight) Board() (width, height int, obstacles []board.Square) {
	if f.board == nil {
		return 0, 0, nil
	}
	held := map[board.Square]bool{}
	for _, u := range f.units {
		held[u.square] = held[u.square] || u.state == combat.Standing
	}
	for y := range f.board.Height {
		for x := range f.board.Width {
			if at := (board.Square{X: x, Y: y}); !f.board.Free(at) && !held[at] {
				obstacles = append(obstacles, at)
			}
		}
	}
	return f.board.Width, f.board.Height, obstacles
}
