package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/classic"
	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// MatchValueOptions are the options of [MatchValue].
type MatchValueOptions struct {
	Options

	// Value is the monsters' edge, from 1 to 9: so many to 1.
	Value float64

	// Tolerance is how far off their true share of the decided fights may be. 0 is 0.02.
	Tolerance float64

	// Wave, from 1, is the only wave to change. 0 is all of them.
	Wave int

	// Classic matches the classic figure of the first wave, to within a tenth of the value,
	// whatever the fights say. It ignores Tolerance and Wave.
	Classic bool
}

// A MatchValueResult holds the parties that meet a value, or else the nearest that were found.
type MatchValueResult struct {
	AnalyzeResult // of the matched parties

	Value     float64
	Target    Target // the value as the players' share
	ByFormula bool   // Reached and Why speak of the classic figure, and not of the fights
	Reached   bool
	Why       Shortfall // empty if it was reached, or if the search was stopped
	Tried     int       // parties

	Drawn    Classic  // of the parties as they were drawn
	Added    int      // monsters; below 0 if some were taken away
	Adjusted []string // the stats that were raised or lowered for some monster

	// Party is the match in the form of [Match]'s. Its Set holds the frozen players,
	// unless the players were given from outside the file.
	Party Party

	// Warnings tell of parties that were passed over because the rules failed in them.
	Warnings []sim.Problem
}

// MatchValue is SCombat's MATCH. It draws both parties as [Analyze] does, and changes the monsters until their
// simulated odds are the value to 1, which it confirms on fresh seeds. First it evens out the numbers, if that is
// towards the value. Then it moves the monsters' stats within their min and max and, if that falls short, their hp.
func MatchValue(ctx context.Context, s sim.Scenario, o MatchValueOptions) (*MatchValueResult, error) {
	if !(o.Value >= 1 && o.Value <= 9) {
		return nil, refuse("the match value must be from 1 to 9, not %v", o.Value)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	search, err := searchFor(Target{Share: 1 / (1 + o.Value), Decided: true, Tolerance: o.Tolerance}, o.Options, s)
	if err != nil {
		return nil, err
	}
	p, err := drawParties(s, o.Seed)
	if err != nil {
		return nil, err
	}
	if err := p.mayMove(nil); err != nil {
		return nil, err
	}
	if o.Classic {
		o.Wave = 1
	}
	if _, err := p.only(o.Wave); err != nil {
		return nil, err
	}
	v := &valueGame{matchGame: matchGame{parties: p, ctx: ctx, options: o.Options}, written: p.written().Mix}
	r := &MatchValueResult{Value: o.Value, Target: search.Target, ByFormula: o.Classic}
	if o.Wave <= 1 {
		v.addReserves(s)
	}
	if r.Drawn, err = v.Odds(classic.Party{Monsters: len(p.drawn.Monsters)}); err != nil {
		return nil, err
	}
	var party match.Party
	if o.Classic {
		party, err = v.byFormula(r)
	} else {
		party, err = v.byFights(r, search)
	}
	if r.Units == nil || err != nil && !stopped(err) {
		return nil, err
	}

	r.Party, r.Warnings = p.report(party, r.Simulated, r.Target), v.faults.warnings("parties")
	r.Partial, r.Added = err != nil, len(party.Mix)-len(v.written)
	r.Party.Reached, r.Party.Roster = r.Reached, fmt.Sprint(len(p.drawn.Monsters)+r.Added, " drawn")
	if s.Players == "" {
		r.Party.Set["encounters."+p.outline.Encounter+".players"] = r.Frozen.Players
	}
	for _, change := range r.Party.Changes {
		r.Adjusted = lists.Unique(append(r.Adjusted, change.Stat))
	}
	return r, err
}

// A valueGame is the drawn parties, with more monsters in reserve. It also implements [classic.Game].
type valueGame struct {
	matchGame
	written match.Mix
}

// addReserves draws monsters from the seed's next fights, until there are as many as players.
func (v *valueGame) addReserves(s sim.Scenario) {
	monsters := v.drawn.Monsters
	for index := int64(1); len(monsters) < len(v.drawn.Players); index++ {
		next, err := edit.Freeze(s, v.options.Seed, index)
		if err != nil || len(next.Monsters) == 0 {
			next.Monsters = v.drawn.Monsters
		}
		monsters = slices.Concat(monsters, next.Monsters)
	}
	v.waves[0] = slotsOf(monsters, 0)
}

// mix has the first so many monsters as the first wave.
func (v *valueGame) mix(monsters int) match.Mix {
	mix := maps.Clone(v.written)
	for kind := range v.waves[0] {
		delete(mix, kind)
		if kind < monsters && v.waves[0][kind].kind != kept {
			mix[kind] = 1
		}
	}
	return mix
}

func (v *valueGame) byFights(r *MatchValueResult, search match.Options) (match.Party, error) {
	monsters, players := len(v.drawn.Monsters), len(v.drawn.Players)
	search.Adjust, search.Parties, search.Ladder = true, 1, []match.Mix{v.written}
	for monsters != players && v.waves[0][0].kind != kept {
		monsters += max(-1, min(players-monsters, 1))
		search.Ladder = append(search.Ladder, v.mix(monsters))
	}
	found, stop := v.find(search)
	if len(found.Shown) == 0 {
		return match.Party{}, stop
	}
	best := found.Shown[0]
	analyzed, err := v.analyze(v.ctx, best.Party, v.options.Seed)
	if analyzed != nil {
		r.AnalyzeResult, r.Reached, r.Why, r.Tried = *analyzed, found.Reached, found.Why, found.Tried
		r.Simulated = v.trials[best.Trial].result()
		r.Simulated.Partial = r.Simulated.Partial || best.Seeds == 0 && !best.Exact
	}
	return best.Party, cmp.Or(err, stop)
}

func (v *valueGame) byFormula(r *MatchValueResult) (match.Party, error) {
	found, err := classic.Find(v, len(v.drawn.Players), len(v.drawn.Monsters), r.Value)
	if err != nil {
		return match.Party{}, err
	}
	party := match.Party{Mix: v.mix(found.Monsters), Steps: found.Steps}
	analyzed, err := v.analyze(v.ctx, party, v.options.Seed)
	if analyzed == nil {
		return party, err
	}
	r.AnalyzeResult, r.Reached, r.Tried = *analyzed, found.Reached, found.Tried
	switch {
	case err != nil:
		return party, err
	case found.Reached:
	case found.Weaker && found.Stronger:
		r.Why = StepsOver
	case found.Weaker:
		r.Why = TooWeak
	default:
		r.Why = TooStrong
	}
	return party, r.fight(v.ctx, v.options)
}

func (v *valueGame) start(p classic.Party) (*sim.Fight, error) {
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	return faceOff(v.build(match.Party{Mix: v.mix(p.Monsters), Steps: p.Steps}).scenario, v.options.Seed)
}

func (v *valueGame) Odds(p classic.Party) (Classic, error) {
	f, err := v.start(p)
	if err != nil {
		return Classic{}, err
	}
	odds, contested, err := Tide(v.ctx, f)
	if err == nil && !contested {
		err = errOneSided
	}
	return odds, err
}

func (v *valueGame) Ratios(p classic.Party, pairings []Pairing) ([]float64, error) {
	f, err := v.start(p)
	if err != nil {
		return nil, err
	}
	ratios := make([]float64, len(pairings))
	for i, p := range pairings {
		m, err := matchupOf(v.ctx, inspect.SpecimenOf(f, p.Player), inspect.SpecimenOf(f, p.Monster), quickProbe, false)
		if err != nil {
			return nil, err
		}
		ratios[i] = m.Ratio.Value
	}
	return ratios, nil
}

func (v *valueGame) Sliders(monsters int) []classic.Slider {
	var sliders []classic.Slider
	moves := v.movesOf(v.mix(monsters))
	for i, a := range v.Adjustments(v.mix(monsters)) {
		sliders = append(sliders, classic.Slider{
			Monster: moves[i].kind, Stat: a.Stat, Down: a.Down, Up: a.Up, Spare: a.Spare,
		})
	}
	return sliders
}
