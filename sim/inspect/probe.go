package inspect

import (
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/probe"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Specimen is a copy of a unit at one moment, to be tried against another. Trying
// it runs the rules' own code down every path of chance, triggers included, with the
// two units alone and side by side. It never changes the fight that they came from.
// Specimens of one origin are not safe for concurrent use.
type Specimen struct{ unit *probe.Specimen }

// SpecimenOf copies the unit with that index in [sim.Fight.Units], as it is now.
func SpecimenOf(f *sim.Fight, unit int) Specimen {
	e := state(f).Engine
	return Specimen{state(f).Lab.Specimen(e, e.Units()[unit])}
}

// Average makes up a unit of a side. Each stat is at the middle of its min and max,
// or else at the mean of the side's standing units. Its traits and tactics are those
// of the side's commonest build. It reports false if none of the side stands. With
// rounded, a stat that is whole for all of them is whole for it, as dice need.
func Average(f *sim.Fight, side sim.Side, rounded bool) (Specimen, bool) {
	s := state(f).Lab.Average(state(f).Engine, side, rounded)
	return Specimen{s}, s != nil
}

// ProbeOptions bound the trying of specimens.
type ProbeOptions struct {
	// Paths is the most ways for an attack to go that are listed one by one. Beyond
	// them it is sampled half as many times, always on the same draws. 0 is 50,000.
	Paths int
}

// A Threat is what one unit can do to another.
type Threat struct {
	// Attacks holds each action that is aimed at enemies or hurts the target: those
	// of the tactics in their order, then those that scripts use.
	Attacks []Attack

	HP float64 // the target's

	// PerTurn is the mean damage of the attacker's next turn: its actions by their
	// shares, a turn of the statuses that they apply, and its own turn and round triggers.
	PerTurn         float64
	PerTurnVariance float64 // of that mean, where it was sampled
	Samples         int     // the fewest behind any figure, or 0 if all are exact

	// Delay is the mean time from one of the attacker's turns to the next, on a timeline, and else 0.
	Delay float64

	// Hidden says that the target is hidden, and that the figures hold for when it no longer is.
	Hidden bool

	// Never says that the attacker's own actions and turn triggers can do the target no harm in any fight.
	Never bool

	// Lucky says that an on_start that had yet to run drew at random, so that the figures hold for one of its draws.
	Lucky bool
}

// An Attack is what one attack with an action does to a target. Damage is counted
// with its overkill, after the target's triggers, and with that of any action it uses.
type Attack struct {
	Action   string
	Allowed  bool    // by its when and range, paid for or in hand or not; if not, its figures are 0
	Distance int     // the least at which it is allowed, and at which it was tried
	Times    float64 // the mean number of attacks in a use

	// Share is how many of the attacker's actions its tactics give to this one. If they
	// would do no harm just now, their harmless entries are skipped; failing that, the
	// best attack has them all.
	Share float64

	Hit, Foiled      float64   // the chances of a hit, and of being ended by on_attacked or on_use
	Amounts, Chances []float64 // the damage of a hit, ascending, and the chance of each
	Mean, Variance   float64   // of the damage of an attack, hit or not
	Lingers          float64   // the mean damage of one turn of the statuses that it applies
	Recoil           float64   // the mean hp that the attacker loses by it
	Ticks            float64   // the mean damage a second of those statuses' on_tick
	Applies          []string  // the statuses that it can put on the target
	Resisted         []string  // and those that it would, were the target not immune
	Adds             []string  // the cards that it can give the target
	Types            []DamageType
	Samples          int // 0 if the figures are exact

	// Primed says that it does harm only after the attacker's on_round_start and on_turn_start, and was tried so.
	Primed bool

	// Never says that it does no harm, and that no roll at spawn and nothing that happens in a fight can change that.
	Never bool
}

// Hurts reports whether it does any harm, at once or later.
func (a Attack) Hurts() bool { return a.Mean+a.Lingers+a.Ticks > 0 }

// A DamageType is the Name of a type that an attack deals, and the Factor with which its target takes that.
type DamageType = probe.DamageType

var errStrangers = errors.New("specimens must be of one origin and of opposite sides")

func (s Specimen) effort(ctx context.Context, target Specimen, o ProbeOptions) (probe.Effort, error) {
	if !s.unit.Meets(target.unit) {
		return probe.Effort{}, errStrangers
	}
	if o.Paths <= 0 {
		o.Paths = 50_000
	}
	return probe.Effort{Paths: o.Paths, Halt: ctx.Err}, ctx.Err()
}

// Against tries each of the specimen's actions on a specimen of the other side.
func (s Specimen) Against(ctx context.Context, target Specimen, o ProbeOptions) (Threat, error) {
	effort, err := s.effort(ctx, target, o)
	if err != nil {
		return Threat{}, err
	}
	found, err := s.unit.Against(target.unit, effort)
	if err != nil {
		return Threat{}, scenario.Public(err)
	}
	threat := Threat{
		HP: found.HP, PerTurn: found.PerTurn, PerTurnVariance: found.PerTurnVariance,
		Samples: found.Samples, Never: found.Never, Lucky: found.Lucky, Delay: found.Delay, Hidden: found.Hidden,
	}
	for _, a := range found.Attacks {
		threat.Attacks = append(threat.Attacks, Attack{
			Action: a.Action, Allowed: a.Allowed, Distance: a.Distance, Times: a.Times, Share: a.Share,
			Hit: a.Hit, Foiled: a.Foiled, Amounts: a.Amounts, Chances: a.Chances, Mean: a.Mean, Variance: a.Variance,
			Lingers: a.Lingers, Recoil: a.Recoil, Applies: a.Applies, Samples: a.Samples, Never: a.Never,
			Ticks: a.Ticks, Resisted: a.Resisted, Adds: a.Adds, Types: a.Types, Primed: a.Primed,
		})
	}
	return threat, nil
}

// A Reading is the value of a named formula, or its mean if it rolls.
type Reading struct {
	Defined bool // the rules have a formula of that name
	Value   float64
	Samples int // 0 if the value is exact
}

// Read evaluates the specimen's version of a named formula, with a specimen of the other side as its target.
func (s Specimen) Read(ctx context.Context, formula string, target Specimen, o ProbeOptions) (Reading, error) {
	effort, err := s.effort(ctx, target, o)
	if err != nil {
		return Reading{}, err
	}
	key := name.Fold(formula)
	index := slices.IndexFunc(s.unit.Game().Formulas, func(f rules.Formula) bool {
		return f.Key == key && f.Arguments == nil
	})
	if index < 0 {
		return Reading{}, nil
	}
	value, samples, err := s.unit.Formula(index, target.unit, effort)
	return Reading{true, value, samples}, scenario.Public(err)
}
