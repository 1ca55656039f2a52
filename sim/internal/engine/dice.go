package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// roll compiles dice, a range or one_of.
func (s scope) roll(e *rules.Expr) value {
	f, args := s.f, s.values(e.Args)
	if e.Op == rules.OneOf {
		return func(u, t *unit) float64 { return args[f.below(&u.rng, len(args))](u, t) }
	}
	if quick := s.fixedRoll(e); quick != nil {
		return quick
	}
	if e.Op == rules.Between {
		return func(u, t *unit) float64 { return f.between(e, args[0](u, t), args[1](u, t), u, t) }
	}
	return func(u, t *unit) float64 {
		x, y := args[0](u, t), args[1](u, t)
		count, sides, ok := diceOf(x, y)
		if !ok {
			f.fail(e.Pos, u, t, "cannot roll %v dice of %v sides: it takes from 0 to %d dice, of 1 to %d sides, in whole numbers",
				x, y, rules.MaxDice, rules.MaxSides)
			return 0
		}
		f.spend(int64(count/2), &e.Pos, u)
		if e.Op == rules.Dice {
			return float64(f.dice(&u.rng, count, sides))
		}
		f.Work += int64(4 * count)
		return float64(f.keep(&u.rng, count, sides, min(count, int(args[2](u, t))), e.Op == rules.KeepHighest))
	}
}

func diceOf(x, y float64) (count, sides int, ok bool) {
	count, wholeCount := fold.Whole(x)
	sides, wholeSides := fold.Whole(y)
	return count, sides, wholeCount && wholeSides && 0 <= count && count <= rules.MaxDice && (1 <= sides || count == 0) && sides <= rules.MaxSides
}

func rangeOf(x, y float64) (low, size int, ok bool) {
	low, wholeLow := fold.Whole(x)
	high, wholeHigh := fold.Whole(y)
	return low, high - low + 1, wholeLow && wholeHigh && low <= high && high-low < rules.MaxSides
}

func (f *Fight) between(e *rules.Expr, x, y float64, u, t *unit) float64 {
	low, size, ok := rangeOf(x, y)
	if !ok {
		f.fail(e.Pos, u, t, "cannot roll %v..%v: a range needs whole ends, the lower first, less than %d apart", x, y, rules.MaxSides)
		return 0
	}
	return float64(low + f.below(&u.rng, size))
}

// fewDice is the most dice whose work is not worth counting.
const fewDice = 8

// fixedRoll skips the checks for a roll whose numbers are known to be good.
func (s scope) fixedRoll(e *rules.Expr) value {
	f := s.f
	x, settledX := fold.Constant(e.Args[0])
	y, settledY := fold.Constant(e.Args[1])
	if !settledX || !settledY {
		return nil
	}
	if low, size, ok := rangeOf(x, y); ok && (e.Op == rules.Between || e.Op == rules.Dice && x == 1) {
		return func(u, _ *unit) float64 {
			if f.paths != nil {
				return float64(low + f.paths.Below(size))
			}
			return float64(low + u.rng.Below(size))
		}
	}
	if count, sides, ok := diceOf(x, y); ok && e.Op == rules.Dice && count <= fewDice {
		return func(u, _ *unit) float64 { return float64(f.dice(&u.rng, count, sides)) }
	}
	return nil
}
