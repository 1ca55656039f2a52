package analysis

import (
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/classic"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

type (
	// An Edge is signed odds: 3 is 3 to 1 for the players, and -3 is 3 to 1 for the monsters.
	Edge = classic.Edge

	// A Classic is the quick figure of SCombat's ANALYZE, from attack ratios alone. It is no chance of winning.
	Classic = classic.Odds

	// A Pairing is a player and a monster that the classic figure pairs, by their indexes in [sim.Fight.Units].
	Pairing = classic.Pairing
)

// Tide is the classic figure for the units of a fight that still stand: the tide of
// battle. It reports false if a side has none. It does not change the fight.
func Tide(ctx context.Context, f *sim.Fight) (odds Classic, contested bool, err error) {
	units := f.Units()
	sides := [2][]int{standing(units, sim.Players), standing(units, sim.Monsters)}
	if len(sides[sim.Players]) == 0 || len(sides[sim.Monsters]) == 0 {
		return Classic{}, false, nil
	}
	// Rules may fail on a stat that no real unit has, as in 1..3.5 or a table's key. Then the
	// average is rounded, and failing that a real opponent stands in.
	var averages [2][3]inspect.Specimen
	for side, standing := range sides {
		averages[side][0], _ = inspect.Average(f, sim.Side(side), false)
		averages[side][1], _ = inspect.Average(f, sim.Side(side), true)
		averages[side][2] = inspect.SpecimenOf(f, standing[0])
	}
	for attempt := range len(averages[0]) {
		specimen := func(side sim.Side, unit int) inspect.Specimen {
			if unit == classic.Average {
				return averages[side][attempt]
			}
			return inspect.SpecimenOf(f, unit)
		}
		var m Matchup
		sampled := false
		err = nil
		odds = classic.Analyze(sides[sim.Players], sides[sim.Monsters], func(player, monster int) float64 {
			if err == nil {
				m, err = matchupOf(ctx, specimen(sim.Players, player), specimen(sim.Monsters, monster),
					quickProbe, false)
				sampled = sampled || m.Sampled
			}
			return m.Ratio.Value
		})
		odds.Sampled = sampled
		if err == nil {
			break
		}
	}
	return odds, err == nil, err
}

// A RoundTide is the tide of battle after a round, or with Round 0 before the first.
type RoundTide struct {
	Round int `json:"round"`
	Classic
}

// noteTide takes the tide of a board fight, if the step that gave these events began it or ended a round.
func (r *ReplayResult) noteTide(ctx context.Context, f *sim.Fight, events []sim.Event) {
	ended := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == sim.RoundEnded })
	if r.Board == nil || ended < 0 && (f.Round() > 0 || len(r.Tides) > 0) {
		return
	}
	round := 0
	if ended >= 0 {
		round = int(events[ended].Value)
	}
	// The tide tries pairs that the fight may never bring together, so a rule that fails there only costs the figure.
	if tide, contested, _ := Tide(ctx, f); contested {
		tide.Pairings = nil
		r.Tides = append(r.Tides, RoundTide{round, tide})
	}
}
