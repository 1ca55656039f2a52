package rules

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
)

// A Goal bounds figures of some encounters.
type Goal struct {
	Def
	Encounters []string // as their definitions write them
	Over       []Range
	By         []string // each UNIT.GROUP
	Skill      string
	Bounds     []Bound
}

// A Range is a path, as written, and the values that a goal gives it.
type Range struct {
	Path   string
	Pos    diag.Pos
	Values []string
}

// A Bound holds one figure between two values, both included, or else has it rise (1) or fall (-1).
type Bound struct {
	Figure    figure.Name
	Low, High float64
	Trend     int
}

// Figures lists the game's figures.
func (g *Game) Figures() (list figure.List) {
	for _, m := range g.Measures {
		list.Measures = append(list.Measures, figure.Measure{
			Name: figure.Name(m.Name), Label: m.Label, Unit: m.Unit, Condition: m.Condition, Conditional: m.When != nil,
		})
	}
	return list
}
