package analysis

import (
	"context"
	"math"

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
