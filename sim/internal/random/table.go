package random

import "math"

// A Table turns 32 random bits into one of its values, by the inverse of their cumulative
// distribution, with a guide table (Chen and Asau, 1974). Larger bits never give an earlier
// value, which keeps paired runs close.
type Table struct {
	Values, Chances []float64
	Last            []uint32       // the largest bits that give each
	Guide           [Guides]uint32 // the first entry for each value of the top bits, which mostly is the one
}

// The size of a guide.
const (
	GuideBits = 7
	Guides    = 1 << GuideBits
)

// NewTable takes a chance for each value. They are above 0 and add up to 1.
func NewTable(values, chances []float64) *Table {
	t := &Table{Values: values, Chances: chances, Last: make([]uint32, len(chances))}
	total := 0.0
	for i, chance := range chances {
		total += chance
		t.Last[i] = uint32(max(math.Round(min(total, 1)*(1<<32)), 1) - 1)
	}
	t.Last[len(chances)-1] = math.MaxUint32
	i := uint32(0)
	for top := range t.Guide {
		for t.Last[i] < uint32(top)<<(32-GuideBits) {
			i++
		}
		t.Guide[top] = i
	}
	return t
}

// Pick returns the index of the value that bits select.
func (t *Table) Pick(bits uint32) int {
	i := t.Guide[bits>>(32-GuideBits)]
	for t.Last[i] < bits {
		i++
	}
	return int(i)
}
