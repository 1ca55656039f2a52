package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/classic"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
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

// ratioFormula is the formula with which a rules file gives its own attack ratio.
const ratioFormula = "attack_ratio"

// A Matchup is one unit against one opponent, the two alone and as they are now.
type Matchup struct {
	// Ratio is the unit's attack ratio: the file's attack_ratio formula if it has one,
	// and else the turns that the opponent needs to fell it over the turns that it needs, or
	// on a timeline the times. The opponent's is 1/Ratio.
	// It is 0 if only the opponent can do harm,
	// infinite if only the unit can, and 1 if neither. Its ends differ only if Sampled.
	Ratio Estimate

	Formula bool // Ratio is the file's
	Sampled bool // Ratio rests on samples, because an attack goes too many ways to list

	Deals, Takes Offense
}

// Reversed is the same matchup as the opponent sees it.
func (m Matchup) Reversed() Matchup {
	m.Ratio = Estimate{Value: 1 / m.Ratio.Value, Low: 1 / m.Ratio.High, High: 1 / m.Ratio.Low}
	m.Deals, m.Takes = m.Takes, m.Deals
	return m
}

// An Offense is what one unit does to another in a turn, and with its main attack.
type Offense struct {
	PerTurn Estimate `json:"damage_per_turn"` // 0 if it cannot hurt
	Action  string   `json:"action"`          // the attack that does most of that; empty if there is none
	Hit     Estimate `json:"hit_chance"`
	Delay   float64  `json:"delay,omitempty"` // from one turn to the next, on a timeline

	// Greatest is the most that a hit does. Sure is the least above 0, and SureChance
	// how likely a hit is to do that or more: "7 at 100%", or "1 at 21%".
	Greatest   float64 `json:"greatest_damage"`
	Sure       float64 `json:"sure_damage"`
	SureChance float64 `json:"sure_chance"`

	Samples int `json:"samples"` // behind these figures; 0 if they are exact
}

// Hurts reports whether the unit does any harm.
func (o Offense) Hurts() bool { return o.PerTurn.Value > 0 }

// AttackRatio sets two units of a fight against each other, by their indexes in
// [sim.Fight.Units]. They must be of opposite sides. It does not change the fight.
func AttackRatio(ctx context.Context, f *sim.Fight, unit, opponent int) (Matchup, error) {
	units := f.Units()
	if min(unit, opponent) < 0 || max(unit, opponent) >= len(units) || units[unit].Side == units[opponent].Side {
		return Matchup{}, refuse("an attack ratio needs a player and a monster of the fight, not units %d and %d",
			unit, opponent)
	}
	if units[unit].Side == sim.Players {
		return matchupOf(ctx, inspect.SpecimenOf(f, unit), inspect.SpecimenOf(f, opponent), quickProbe, true)
	}
	m, err := matchupOf(ctx, inspect.SpecimenOf(f, opponent), inspect.SpecimenOf(f, unit), quickProbe, true)
	return m.Reversed(), err
}

// quickProbe is for figures that are worked out again and again.
var quickProbe = inspect.ProbeOptions{Paths: 10_000}

// matchupOf always asks the player's side, so that the two directions are reciprocals
// whatever a file's formula says. Without whole, it finds only what Ratio needs.
func matchupOf(
	ctx context.Context, player, monster inspect.Specimen, o inspect.ProbeOptions, whole bool,
) (Matchup, error) {
	m, err := readRatio(ctx, player, monster, o)
	if err != nil || m.Formula && !whole {
		return m, err
	}
	deals, err := player.Against(ctx, monster, o)
	if err != nil {
		return m, err
	}
	takes, err := monster.Against(ctx, player, o)
	if err != nil {
		return m, err
	}
	m.Deals, m.Takes = offenseOf(deals), offenseOf(takes)
	if m.Formula {
		return m, nil
	}
	ratio := func(dealt, taken float64) float64 {
		mine, theirs := dealt*takes.HP*cmp.Or(takes.Delay, 1), taken*deals.HP*cmp.Or(deals.Delay, 1)
		if mine != theirs {
			return mine / theirs
		}
		return 1
	}
	dealt, taken := m.Deals.PerTurn, m.Takes.PerTurn
	m.Ratio = Estimate{
		Value: ratio(dealt.Value, taken.Value), Low: ratio(dealt.Low, taken.High), High: ratio(dealt.High, taken.Low),
	}
	m.Sampled = deals.Samples+takes.Samples > 0
	return m, nil
}

func readRatio(ctx context.Context, player, monster inspect.Specimen, o inspect.ProbeOptions) (Matchup, error) {
	r, err := player.Read(ctx, ratioFormula, monster, o)
	if err != nil && !stopped(err) {
		// A formula that divides by the opponent's strength fails where that is 0.
		if back, failed := monster.Read(ctx, ratioFormula, player, o); failed == nil && back.Value == 0 {
			r, err = inspect.Reading{Defined: true, Value: math.Inf(1), Samples: back.Samples}, nil
		}
	}
	if err == nil && r.Value < 0 {
		err = refuse("the formula %s gives %.4g, but a ratio cannot be below 0", ratioFormula, r.Value)
	}
	return Matchup{Ratio: stats.Exactly(math.Abs(r.Value)), Formula: r.Defined, Sampled: r.Samples > 0}, err
}

func offenseOf(t inspect.Threat) Offense {
	o := Offense{PerTurn: stats.Exactly(t.PerTurn), Samples: t.Samples, Delay: t.Delay}
	if t.Samples > 0 {
		variance := t.PerTurnVariance * float64(t.Samples)
		o.PerTurn = stats.Sample{N: int64(t.Samples), Mean: t.PerTurn, Variance: variance}.Positive()
	}
	most := 0.0
	for _, a := range t.Attacks {
		part := a.Share * (float64(a.Times*a.Mean) + a.Lingers + a.Ticks)
		if part <= most {
			continue
		}
		most, o.Action, o.Hit = part, a.Action, chanceOf(a.Hit, a.Samples)
		o.Greatest, o.Sure, o.SureChance = 0, 0, 0
		for i, x := range a.Amounts {
			if x > stats.Negligible && o.Sure == 0 {
				o.Sure, o.SureChance = x, 1
				if i > 0 {
					o.SureChance -= a.Chances[0]
				}
			}
			o.Greatest = x
		}
	}
	return o
}

// chanceOf is a probe's chance, which is exact unless it has samples.
func chanceOf(p float64, samples int) Estimate {
	if samples == 0 {
		return stats.Exactly(p)
	}
	return rateOf(int64(math.Round(p*float64(samples))), int64(samples)).Estimate
}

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
