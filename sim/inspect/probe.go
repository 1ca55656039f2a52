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
type Threat = probe.Threat

// An Attack is what one of its actions does.
type Attack = probe.Attack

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
	threat, err := s.unit.Against(target.unit, effort)
	return threat, scenario.Public(err)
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
