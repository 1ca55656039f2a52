package analysis

import (
	"context"

	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// An AnalyzeResult says who has the edge between two drawn parties: by fighting
// those very parties, and by the classic quick figure.
type AnalyzeResult struct {
	Origin

	// Frozen is the scenario with both parties as they were drawn. Only their places on
	// a board are still left to chance, the stats that Loose names, and any later waves.
	Frozen   sim.Scenario
	Monsters string   // the first wave, as Scenario.Monsters takes it
	Loose    []string // stats that a trait's modifier rolls

	Stats []sim.Stat // what Unit.Stats holds
	Units []sim.Unit // after on_start, players first
	Waves int        // Simulated is over all of them, and the rest over the first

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
	p, err := drawParties(s, o.Seed)
	if err != nil {
		return nil, err
	}
	r, err := p.analyze(ctx, p.written(), o.Seed)
	if err == nil {
		err = r.fight(ctx, o.Options)
	}
	if r == nil || err != nil && !stopped(err) {
		return nil, err
	}
	r.Partial = err != nil
	return r, err
}

// drawParties draws the players and the first wave. Later waves stay as they are written.
func drawParties(s sim.Scenario, seed uint64) (*parties, error) {
	p, err := newParties(s)
	if err != nil {
		return nil, err
	}
	drawn, err := edit.Freeze(s, seed, 0)
	switch {
	case err != nil:
		return nil, err
	case len(drawn.Players) == 0 || len(drawn.Monsters) == 0:
		return nil, errOneSided
	case len(p.waves) == 1:
		p.base.Give = nil
	case len(s.Nudge) > 0:
		return nil, refuse("the parties of an encounter with waves cannot be drawn with nudges; use settings")
	}
	p.base.Players, p.base.Nudge, p.drawn = drawn.Players.String(), nil, &drawn
	p.waves[0] = slotsOf(drawn.Monsters, 0)
	return p, nil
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

// analyze finds all but the simulated figures of some drawn parties.
// If ctx has ended it still finds the classic ones, so that a search that was stopped has a result.
func (p *parties) analyze(ctx context.Context, party match.Party, seed uint64) (*AnalyzeResult, error) {
	built := p.build(party)
	r := &AnalyzeResult{
		Origin: originOf(p.outline, seed), Frozen: built.scenario, Monsters: built.waves[0].String(),
		Loose: p.drawn.Loose, Stats: p.outline.Stats, Waves: len(p.waves),
	}
	f, err := faceOff(r.Frozen, seed)
	if err != nil {
		return nil, err
	}
	r.Units = f.Units()
	if !contested(r.Units) {
		return nil, errOneSided
	}
	if r.Classic, _, err = Tide(context.WithoutCancel(ctx), f); err != nil {
		return nil, err
	}
	return r, r.findRatios(ctx, f)
}

func (r *AnalyzeResult) fight(ctx context.Context, o Options) error {
	fights := &trial{scenario: r.Frozen}
	err := measure(ctx, o, []*trial{fights}, analyzeBudget)
	r.Simulated = fights.result()
	return err
}

// Odds are the simulated odds among the fights that one side won. They are NaN if there were none.
func (r *AnalyzeResult) Odds() Edge {
	wins, losses := r.Simulated.Outcomes.Win.Value, r.Simulated.Outcomes.Loss.Value
	if wins < losses {
		return Edge(-losses / wins)
	}
	return Edge(wins / losses)
}

func (r *AnalyzeResult) findRatios(ctx context.Context, f *sim.Fight) (err error) {
	players, monsters := standing(r.Units, sim.Players), standing(r.Units, sim.Monsters)
	var pairs []PairRatio
	r.AllRatios = len(players)*len(monsters) <= mostRatios
	if r.AllRatios {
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
		player, monster := inspect.SpecimenOf(f, p.Player), inspect.SpecimenOf(f, p.Monster)
		if p.Matchup, err = matchupOf(ctx, player, monster, probe, true); err != nil {
			r.AllRatios = false
			return err
		}
		r.Ratios = append(r.Ratios, p)
	}
	return nil
}
