package random

import "math"

// A Table turns 32 random bits into a value, by the inverse of its cumulative
// distribution. Larger bits never give an earlier value, which keeps paired runs close.
type Table[T int | uint64] struct {
	guide   [guides]entry[T] // the first entry for each value of the top bits, which mostly is the one
	entries []entry[T]
	chances []float64
}

const (
	guideBits = 6
	guides    = 1 << guideBits
)

type entry[T int | uint64] struct {
	last  uint32 // the largest bits that give it
	next  uint32
	value T
}

// MaxEntries is the most that a Table holds.
const MaxEntries = math.MaxUint16

// NewTable takes a chance for each value. They are above 0 and add up to 1.
func NewTable[T int | uint64](values []T, chances []float64) Table[T] {
	t := Table[T]{chances: chances, entries: make([]entry[T], len(chances))}
	total := 0.0
	for i, chance := range chances {
		total += chance
		t.entries[i] = entry[T]{uint32(max(Threshold(total), 1) - 1), uint32(i + 1), values[i]}
	}
	t.entries[len(chances)-1].last = math.MaxUint32
	i := 0
	for top := range t.guide {
		for t.entries[i].last < uint32(top)<<(32-guideBits) {
			i++
		}
		t.guide[top] = t.entries[i]
	}
	return t
}

// Threshold is how many of the values of 32 random bits make up a chance.
func Threshold(chance float64) uint64 { return uint64(math.Round(min(chance, 1) * (1 << 32))) }

// Pick returns the value that bits select.
func (t *Table[T]) Pick(bits uint32) T {
	e := &t.guide[bits>>(32-guideBits)]
	for e.last < bits {
		e = &t.entries[e.next]
	}
	return e.value
}

// Chances returns each value's chance, in order.
func (t *Table[T]) Chances() []float64 { return t.chances }

// Follow returns the value that the current path takes.
func (t *Table[T]) Follow(p *Paths) T { return t.entries[p.Among(t.chances)].value }
