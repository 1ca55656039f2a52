package fold

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Sketch returns a build whose stats are not worked out. It answers tests, and what its options require.
func (w *World) Sketch(unit *rules.Unit, monster bool, options []rules.Option) *Build {
	return &Build{Unit: unit, Monster: monster, Options: options, world: w}
}

// Meets evaluates an option's requires, which may be nil. One that has no value is not met.
func (b *Build) Meets(requires *rules.Expr) bool {
	if requires == nil {
		return true
	}
	switch requires.Op { //nolint:exhaustive // the usual forms are spared the folding, which allocates
	case rules.Is, rules.HasOption:
		return b.Is(requires)
	case rules.Not:
		return !b.Meets(requires.Args[0])
	case rules.And:
		return b.Meets(requires.Args[0]) && b.Meets(requires.Args[1])
	case rules.Or:
		return b.Meets(requires.Args[0]) || b.Meets(requires.Args[1])
	}
	x, settled := Constant(b.AtSpawn().Expr(requires))
	return settled && x != 0
}

// Unmet returns the first of the build's options whose requires does not hold, or nil if the build is legal.
func (b *Build) Unmet() *rules.Trait { return b.UnmetAmong(b.Options) }

// UnmetAmong is Unmet for some of its options.
func (b *Build) UnmetAmong(options []rules.Option) *rules.Trait {
	i := slices.IndexFunc(options, func(o rules.Option) bool { return !b.Meets(b.world.Trait(o).Requires) })
	if i < 0 || b.Unit.Waived {
		return nil
	}
	return b.world.Trait(options[i])
}
