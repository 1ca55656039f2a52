package edit

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A Scale is the formulas that the base of a stat can be moved to, by whole steps from the one that it has.
// A number moves by its last digit, a roll at both ends, and any other formula by a term at its end.
type Scale struct {
	From     Formula
	Down, Up int     // the steps that it can go each way
	Size     float64 // if the stat has no upper limit, its value in steps; else 0

	low, high      float64 // of the values that From gives
	floor, ceiling float64
	step           float64
	percent        bool
	held           bool // the rules themselves hold the stat to the floor
}

// growth is how many times its size a stat with no max may grow by.
const growth = 100

// NewScale makes the scale of a stat of the outline's. It calls spawn for some values of a formula that is neither
// a number nor a roll. Without a min, a stat goes down to 0, or to twice a negative value, and hp stays above 0.
func NewScale(outline *sim.Outline, stat sim.Stat, from Formula, spawn func() []float64) Scale {
	s := Scale{From: from, floor: stat.Min, ceiling: stat.Max, step: 1, percent: stat.Percent}
	number, isNumber := from.Number()
	low, high, isRoll := from.roll()
	switch {
	case isNumber:
		s.low = min(max(number.Value, stat.Min), stat.Max)
		s.high, s.percent = s.low, s.percent || number.Percent
		for _, x := range []float64{s.low, stat.Min, stat.Max} {
			s.step = min(s.step, Number{x, s.percent}.lastDigit())
		}
		s.step = max(s.step, math.Pow10(int(math.Log10(max(math.Abs(s.low), 1e-9)))-4))
	case isRoll:
		s.low, s.high = low, high
	default:
		s.fit(spawn())
	}

	if stat == outline.HP() {
		s.floor = max(s.floor, min(s.step, s.low))
	} else if math.IsInf(s.floor, 0) {
		s.floor = min(2*s.low, 0)
	}
	if math.IsInf(s.ceiling, 0) && stat.Percent && s.high <= 1 {
		s.ceiling = 1
	}
	const mostSteps = 1e9
	steps := func(distance float64) int { return int(min(max(distance/s.step+1e-9, 0), mostSteps)) }
	s.held, s.Down, s.Up = s.floor == stat.Min, steps(s.high-s.floor), steps(s.ceiling-s.low)
	if math.IsInf(s.ceiling, 0) {
		s.Size = max(math.Abs(s.low+s.high)/2/s.step, 2)
		s.Up = int(min(s.Size*growth, mostSteps))
	}
	return s
}

// fit takes the ends from the values that a formula was seen to give, and picks a step to suit.
func (s *Scale) fit(seen []float64) {
	if len(seen) > 0 {
		s.low, s.high = slices.Min(seen), slices.Max(seen)
	}
	size := max(math.Abs(s.low), math.Abs(s.high))
	fractions := slices.ContainsFunc(seen, func(x float64) bool { return x != math.Round(x) })
	if s.percent || fractions && size < 1 {
		s.step = 0.01
	} else if fractions && size < 10 {
		s.step = 0.1
	}
}

// At returns the formula so many steps up, or down.
func (s Scale) At(steps int) Formula {
	by := float64(float64(steps) * s.step)
	_, isNumber := s.From.Number()
	_, _, isRoll := s.From.roll()
	switch {
	case steps == 0:
		return s.From
	case isNumber:
		return Number{s.low + by, s.percent}.Formula()
	case isRoll:
		moved := func(end float64) float64 { return min(max(end+by, math.Ceil(s.floor)), math.Floor(s.ceiling)) }
		return rollOf(moved(s.low), moved(s.high))
	}
	sum, least := s.From.plus(Number{by, s.percent})
	if s.low == s.high {
		least = s.low + by
	}
	if by < 0 && least < s.floor && !s.held {
		return "max(" + Number{s.floor, s.percent}.Formula() + ", " + sum + ")"
	}
	return sum
}
