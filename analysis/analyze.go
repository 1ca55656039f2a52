package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// An AnalyzeResult says who has the edge between two drawn parties: by the classic
// quick figure, and by fighting those very parties.
type AnalyzeResult struct {
	Origin

	// Frozen is the scenario with both parties as they were drawn. Only their places
	// on a board are still left to chance, and the stats that Loose names.
	Frozen sim.Scenario
	Loose  []string // stats that a trait's modifier rolls

	Stats []sim.Stat // what Unit.Stats holds
	Units []sim.Unit // after on_start, players first
	Waves int        // of the encounter; only the first is drawn

	// Ratios has every standing player against every standing monster, by player.
	// Where those are more than 40,000 it has only the pairings, and AllRatios is false.
	Ratios    []PairRatio
	AllRatios bool

	Classic   Classic
	Simulated Result
	Partial   bool
}

// A PairRatio is the matchup of a player against a monster, by their indexes in the result's Units.
type PairRatio struct {
	Player, Monster int
	Matchup
}

const mostRatios = 40_000

// analyzeBudget keeps the answer quick enough to ask again and again.
var analyzeBudget = budget{seconds: 2, most: 100_000}

// AnalyzeOptions are the options of [Analyze].
type AnalyzeOptions struct{ Options }

// Analyze draws both parties once, as in the first fight of the seed, and compares them.
func Analyze(ctx context.Context, s sim.Scenario, o AnalyzeOptions) (*AnalyzeResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	sides, err := edit.Freeze(s, o.Seed, 0)
	if err != nil {
		return nil, err
	}
	return analyzeParties(ctx, s, sides, nil, o.Options)
}

// withParties returns the scenario with frozen sides.
func withParties(s sim.Scenario, sides [2][]edit.FrozenUnit) sim.Scenario {
	list := func(side []edit.FrozenUnit) string {
		members := make([]string, len(side))
		for i, u := range side {
			members[i] = u.Member()
		}
		return "[" + strings.Join(members, ", ") + "]"
	}
	s.Players, s.Monsters, s.Give, s.Nudge = list(sides[sim.Players]), list(sides[sim.Monsters]), nil, nil
	return s
}

// faceOff starts a fight and runs its on_start triggers, unless they would end it.
func faceOff(s sim.Scenario, seed uint64) (*sim.Fight, error) {
	f, err := s.Start(seed, 0)
	if err != nil {
		return nil, err
	}
	if _, err = f.Step(); err != nil || contested(f.Units()) {
		return f, err
	}
	return s.Start(seed, 0)
}

func contested(units []sim.Unit) bool {
	return len(standing(units, sim.Players)) > 0 && len(standing(units, sim.Monsters)) > 0
}

// standing lists the indexes of a side's units that stand.
func standing(units []sim.Unit, side sim.Side) []int {
	var found []int
	for i, u := range units {
		if u.Side == side && u.State == sim.Standing {
			found = append(found, i)
		}
	}
	return found
}

var errOneSided = option.Suggest(
	refuse("a side has no unit standing as it was drawn, so there is nobody to compare; try another seed"), option.Seed)

// probeFor shares out a few seconds' paths among so many pairs.
func probeFor(pairs int) inspect.ProbeOptions {
	return inspect.ProbeOptions{Paths: min(max(2_000_000/max(pairs, 1), 500), 50_000)}
}

// analyzeParties takes their classic figure if it is known, so that a search that was stopped has a result.
func analyzeParties(ctx context.Context, s sim.Scenario, sides [2][]edit.FrozenUnit, known *Classic, o Options) (*AnalyzeResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	if len(sides[sim.Players]) == 0 || len(sides[sim.Monsters]) == 0 {
		return nil, errOneSided
	}
	r := &AnalyzeResult{Origin: originOf(outline, o.Seed), Frozen: withParties(s, sides), Stats: outline.Stats, Waves: len(outline.Waves)}
	for _, u := range slices.Concat(sides[:]...) {
		r.Loose = append(r.Loose, u.Loose()...)
	}
	slices.Sort(r.Loose)
	r.Loose = slices.Compact(r.Loose)

	f, err := faceOff(r.Frozen, o.Seed)
	if err != nil {
		return nil, err
	}
	if r.Units = f.Units(); !contested(r.Units) {
		return nil, errOneSided
	}
	if known != nil {
		r.Classic = *known
	} else if r.Classic, _, err = Tide(ctx, f); err != nil {
		return nil, err
	}
	fights := &trial{scenario: r.Frozen}
	if err = r.findRatios(ctx, f); err == nil {
		err = measure(ctx, o, []*trial{fights}, analyzeBudget)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	r.Simulated, r.Partial = fights.result(), err != nil
	return r, err
}

func (r *AnalyzeResult) findRatios(ctx context.Context, f *sim.Fight) (err error) {
	players, monsters := standing(r.Units, sim.Players), standing(r.Units, sim.Monsters)
	var pairs []PairRatio
	if r.AllRatios = len(players)*len(monsters) <= mostRatios; r.AllRatios {
		for _, player := range players {
			for _, monster := range monsters {
				pairs = append(pairs, PairRatio{Player: player, Monster: monster})
			}
		}
	} else {
		for _, p := range r.Classic.Pairings {
			pairs = append(pairs, PairRatio{Player: p.Player, Monster: p.Monster})
		}
	}
	probe := probeFor(len(pairs))
	for _, p := range pairs {
		if p.Matchup, err = matchupOf(ctx, inspect.SpecimenOf(f, p.Player), inspect.SpecimenOf(f, p.Monster), probe, true); err != nil {
			r.AllRatios = false
			return err
		}
		r.Ratios = append(r.Ratios, p)
	}
	return nil
}
