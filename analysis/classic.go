package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/classic"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// ratioFormula is the formula with which a rules file gives its own attack ratio.
const ratioFormula = "attack_ratio"

// A Matchup is one unit against one opponent, the two alone and as they are now.
type Matchup struct {
	// Ratio is the unit's attack ratio: the file's attack_ratio formula if it has one,
	// and else the turns that the opponent needs to fell it over the turns that it
	// needs. The opponent's is 1/Ratio. It is 0 if only the opponent can do harm,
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
		if mine, theirs := dealt*takes.HP, taken*deals.HP; mine != theirs {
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
	o := Offense{PerTurn: stats.Exactly(t.PerTurn), Samples: t.Samples}
	if t.Samples > 0 {
		variance := t.PerTurnVariance * float64(t.Samples)
		o.PerTurn = stats.Sample{N: int64(t.Samples), Mean: t.PerTurn, Variance: variance}.Positive()
	}
	most := 0.0
	for _, a := range t.Attacks {
		part := a.Share * (float64(a.Times*a.Mean) + a.Lingers)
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
