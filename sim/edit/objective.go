package edit

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// WithoutObjectives returns the scenario as a fight to the last unit, with no win_if or lose_if, and
// reports whether it had any. They speak of the encounter's own sides, which a study may replace.
func WithoutObjectives(s sim.Scenario) (sim.Scenario, bool) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil || st.Encounter.Fight.WinIf == nil && st.Encounter.Fight.LoseIf == nil {
		return s, false // whatever fights it reports the fault
	}
	s.Set = append(slices.Clip(s.Set),
		sim.Setting{Path: "fight.win_if", Value: "none"}, sim.Setting{Path: "fight.lose_if", Value: "none"})
	return s, true
}
