package inspect

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// A Definition describes a figure.
type Definition = figure.Definition

// The kinds of figure.
const (
	Condition = figure.Condition
	Share     = figure.Share
	Count     = figure.Count
	Number    = figure.Number
)

// Bound reads a range as the bounds of a figure, as a goal of the file does.
func Bound(figures sim.Figures, written, text string) (sim.Bound, error) {
	r, fault := syntax.ParseRange(text)
	if fault != nil {
		return sim.Bound{}, sim.Problems{{Message: written + ": " + fault.Message}}
	}
	return boundOf(figures, written, r)
}

// CheckBound is [Bound] for one that a program gives. It returns it with the figure's own spelling.
func CheckBound(figures sim.Figures, b sim.Bound) (sim.Bound, error) {
	if b.Trend != 0 || !(b.Low <= b.High) || math.IsInf(b.High-b.Low, 0) {
		return b, sim.Problems{{Message: string(b.Figure) + " needs a range with two ends, the lower first"}}
	}
	r := syntax.Range{Low: b.Low, High: b.High, Percent: b.Figure == sim.FigureHPLeft} // which may pass 100%
	return boundOf(figures, string(b.Figure), r)
}

func boundOf(figures sim.Figures, written string, r syntax.Range) (sim.Bound, error) {
	var names []string
	for _, d := range figures.All() {
		if d.Goal != "" || d.Own {
			names = append(names, string(d.Name))
		}
	}
	name, err := FindName("figure", written, names)
	if err != nil {
		return sim.Bound{}, err
	}
	if err := check.SoundBound(figures, sim.Figure(name), r); err != nil {
		return sim.Bound{}, sim.Problems{{Message: err.Error()}}
	}
	return sim.Bound{Figure: sim.Figure(name), Low: r.Low, High: r.High}, nil
}

// Limits are the greatest values that a scenario's rules allow in one fight.
type Limits = figure.Limits

// LimitsOf works them out. A scenario with a fault has no bounds.
func LimitsOf(s sim.Scenario) Limits {
	none := [2]float64{math.Inf(1), math.Inf(1)}
	game, encounter, err := scenario.Scenario(s).Resolve()
	if err != nil {
		return Limits{Rounds: math.Inf(1), HPLeft: none, Units: none}
	}
	// limit is a formula's value, or +Inf if it is rolled.
	limit := func(e *rules.Expr, absent float64) float64 {
		if e == nil {
			return absent
		}
		if x, constant := check.Constant(e, encounter); constant {
			return x
		}
		return math.Inf(1)
	}
	limits := Limits{Rounds: limit(encounter.Fight.MaxRounds, rules.DefaultRounds), HPLeft: [2]float64{1, 1}}
	// Healing and reviving stop at the hp of spawn. Only a write, or a start of its own, can pass it.
	if rules.Reach(game, encounter).Assigned[rules.HP] || game.Stats[rules.HP].Start != nil {
		limits.HPLeft = none
	}
	for side, members := range [2][]rules.Member{encounter.Players, slices.Concat(encounter.Waves...)} {
		for _, m := range members {
			limits.Units[side] += limit(m.Count, 1)
		}
	}
	return limits
}
