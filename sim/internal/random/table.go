package random

import "math"

// A Table turns 32 random bits into an index, by the inverse of its cumulative
// distribution. Larger bits never give a smaller index, which keeps paired runs close.
type Table struct {
	Chances []float64
	last    []uint32    // the largest bits that give each index
	guide   [256]uint16 // where to start looking, by the top eight bits
}

// MaxEntries is the most that a Table holds.
const MaxEntries = math.MaxUint16

// NewTable takes chances that are above 0 and add up to 1.
func NewTable(chances []float64) Table {
	t := Table{Chances: chances, last: make([]uint32, len(chances))}
	total := 0.0
	for i, chance := range chances {
		total += chance
		t.last[i] = uint32(max(Threshold(total), 1) - 1)
	}
	t.last[len(chances)-1] = math.MaxUint32
	i := 0
	for top := range t.guide {
		for t.last[i] < uint32(top)<<24 {
			i++
		}
		t.guide[top] = uint16(i)
	}
	return t
}

// Threshold is how many of the values of 32 random bits make up a chance.
func Threshold(chance float64) uint64 { return uint64(math.Round(min(chance, 1) * (1 << 32))) }

// Index returns the entry that bits select.
func (t *Table) Index(bits uint32) int {
	i := int(t.guide[bits>>24])
	for t.last[i] < bits {
		i++
	}
	return i
}
