package sim

import (
	"maps"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A MeasureTally describes the values that a measure took, in the fights that counted. Their sums
// are in Tally.Figures.
type MeasureTally struct {
	Measure
	Min, Max  float64 // 0 if none counted
	Histogram Histogram
}

// A MeasurePair says how a measure differs from the base's, beside Pair.Differences, which
// covers the fights that counted on both sides.
type MeasurePair struct {
	Farthest          float64 // the largest of those differences, either way
	OwnOnly, BaseOnly Moments // of the fights that counted on one side alone
}

// A SolvedMeasure gives the chance of each value of a measure, from the lowest. They sum to the chance that
// a fight counts.
type SolvedMeasure struct {
	Measure
	Values []Bin
}

func mergedMeasures(a, b []MeasureTally) []MeasureTally {
	if len(b) == 0 {
		return a
	}
	sum := slices.Clone(b)
	for i, own := range a {
		switch m := &sum[i]; {
		case m.Histogram == Histogram{}:
			*m = own
		case own.Histogram != Histogram{}:
			m.Min, m.Max, m.Histogram = min(m.Min, own.Min), max(m.Max, own.Max), m.Histogram.plus(own.Histogram)
		}
	}
	return sum
}

func (p *MeasurePair) merge(other MeasurePair) {
	p.Farthest = max(p.Farthest, other.Farthest)
	p.OwnOnly.merge(other.OwnOnly)
	p.BaseOnly.merge(other.BaseOnly)
}

// largestMeasure keeps a measure's cube, and so its skewness, within a float64.
const largestMeasure = 1e100

// tallyable fails if a value is too large, and then counts the fights before that one. values holds
// each fight's measures in turn.
func tallyable(game *rules.Game, values []float64) (fights int, err error) {
	i := slices.IndexFunc(values, func(x float64) bool { return math.Abs(x) > largestMeasure })
	if i < 0 {
		return 0, nil
	}
	m := &game.Measures[i%len(game.Measures)]
	return i / len(game.Measures), diag.Errorf(m.Pos, "the measure %s came to %.3g in a fight, which is too large "+
		"to tally; the limit is %g either way, so divide it by a constant", m.Name, values[i], largestMeasure)
}

// A measureCounter is one worker's running tally of a measure. While its bins hold one value each,
// a fight is only counted in its bin, and the sums are taken from the bins later.
type measureCounter struct {
	Measure
	bins binCounter
	sums exactSums

	// Most measures take few values. They wait here, by a hash of their bits, which costs no hard branch.
	recent [1 << recentBits]keyCount
}

const recentBits = 7

// add takes every stride-th value. NaN is a fight that does not count.
func (c *measureCounter) add(values []float64, stride int) {
	for i := 0; i < len(values); i += stride {
		key := math.Float64bits(values[i])
		run := &c.recent[hashOf(key)>>(64-recentBits)]
		if run.key != key {
			c.take(*run)
			*run = keyCount{key: key}
		}
		run.count++
	}
}

func (c *measureCounter) take(run keyCount) {
	x := math.Float64frombits(run.key)
	if run.count == 0 || math.IsNaN(x) {
		return
	}
	if c.bins.table == nil {
		c.bins.rebuild()
	}
	if c.bins.dropped > 0 {
		c.sums.add(x, run.count)
	}
	if c.bins.add(keyOf(x)>>(c.bins.dropped&63), run.count) {
		if c.bins.bins > mostBins {
			c.sumBins(&c.sums)
		}
		c.bins.rebuild()
	}
}

func (c *measureCounter) sumBins(s *exactSums) {
	if c.bins.dropped > 0 {
		return
	}
	for _, bin := range c.bins.table {
		if bin.count > 0 {
			s.add(valueOf(bin.key), bin.count)
		}
	}
}

func (c *measureCounter) tally() (MeasureTally, Moments) {
	for _, run := range c.recent {
		c.take(run)
	}
	clear(c.recent[:])
	s := c.sums // empty unless the bins are wide, and then sumBins leaves it alone
	c.sumBins(&s)
	return MeasureTally{c.Measure, s.min, s.max, c.bins.histogram()}, s.moments()
}

// A differenceCounter tallies how a measure differs from the base's of the same name.
type differenceCounter struct {
	own, base               int // its place among each side's measures
	both, ownOnly, baseOnly exactSums
}

func (c *differenceCounter) add(own, base float64) {
	switch counts, baseCounts := !math.IsNaN(own), !math.IsNaN(base); {
	case counts && baseCounts:
		c.both.add(own-base, 1)
	case counts:
		c.ownOnly.add(own, 1)
	case baseCounts:
		c.baseOnly.add(base, 1)
	}
}

func (c *differenceCounter) pair() MeasurePair {
	return MeasurePair{max(c.both.max, -c.both.min), c.ownOnly.moments(), c.baseOnly.moments()}
}

// exactSums sums floats, their squares and their cubes with no rounding at all, whatever their size. Each sign
// and exponent has sums of its own, of whole mantissas (Neal's large superaccumulator, 2015).
type exactSums struct {
	count    uint64
	min, max float64
	place    *[1 << 12]uint16 // in powers, from 1, by the top bits of a float
	powers   []powerSums
}

type powerSums struct {
	top     uint64
	sum     [2]uint64 // the low word first
	squares [3]uint64
	cubes   [4]uint64
}

func (s *exactSums) add(x float64, times uint64) {
	if s.count == 0 || x < s.min {
		s.min = x + 0 // never -0
	}
	if s.count == 0 || x > s.max {
		s.max = x + 0
	}
	s.count += times
	top := math.Float64bits(x) >> 52
	if top&0x7ff == 0 { // 0, or under 1e-307
		return
	}
	if s.place == nil {
		s.place = new([1 << 12]uint16)
	}
	if s.place[top] == 0 {
		s.powers = append(s.powers, powerSums{top: top})
		s.place[top] = uint16(len(s.powers))
	}
	p, mantissa := &s.powers[s.place[top]-1], math.Float64bits(x)&(1<<52-1)|1<<52
	term := [4]uint64{times}
	for _, sum := range [...][]uint64{p.sum[:], p.squares[:], p.cubes[:]} {
		var over, carry uint64
		for i := range sum { // term *= mantissa; sum += term
			high, low := bits.Mul64(term[i], mantissa)
			low, spill := bits.Add64(low, over, 0)
			term[i], over = low, high+spill
			sum[i], carry = bits.Add64(sum[i], low, carry)
		}
	}
}

func (s *exactSums) moments() Moments {
	all := Moments{count: int64(s.count)}
	for _, p := range s.powers {
		unit, exponent := big.NewInt(scale), int(p.top&0x7ff)-1075
		unit.Lsh(unit, uint(max(exponent, 0)))
		if p.top>>11 != 0 {
			unit.Neg(unit)
		}
		times := func(words []uint64, power int64) *big.Int {
			n := new(big.Int)
			for _, word := range slices.Backward(words) {
				n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(word))
			}
			return n.Mul(n, new(big.Int).Exp(unit, big.NewInt(power), nil))
		}
		all.merge(Moments{
			sum: times(p.sum[:], 1), squares: times(p.squares[:], 2), cubes: times(p.cubes[:], 3),
			places: max(-exponent, 0),
		})
	}
	return all
}

// solvedMeasure takes the chance of each value, out of a total. It also returns the mean, or NaN if no fight counts.
func solvedMeasure(m Measure, chances map[float64]float64, total float64) (SolvedMeasure, float64) {
	solved := SolvedMeasure{Measure: m}
	var sum, counted float64
	for _, x := range slices.Sorted(maps.Keys(chances)) {
		solved.Values = append(solved.Values, Bin{x, x, chances[x] / total})
		sum, counted = sum+float64(x*chances[x]), counted+chances[x]
	}
	if len(chances) == 1 {
		return solved, solved.Values[0].Low
	}
	return solved, sum / counted
}
