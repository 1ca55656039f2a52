package figure

import "math/bits"

// BatchSize is the most fights of a [Batch].
const BatchSize = 256

// A Batch holds how some fights ended, a column for each fact, so that a figure costs one call for all of them.
type Batch struct {
	Len               int
	Ended             [4]Set // by outcome
	Rounds            [BatchSize]float64
	HPLeft, Survivors [2][BatchSize]float64 // by side
	Scratch           [BatchSize]float64
}

// A Set is some fights of a batch, a bit for each.
type Set [BatchSize / 64]uint64

// Add puts a fight in the set.
func (s *Set) Add(fight uint8) { s[fight/64] |= 1 << (fight % 64) }

// Len counts the fights.
func (s Set) Len() (n int64) {
	for _, word := range s {
		n += int64(bits.OnesCount64(word))
	}
	return n
}

// Column gives a figure's value in each fight of a batch, whatever its kind.
func (d *Definition) Column(b *Batch) []float64 {
	if d.Kind != Condition {
		return d.Values(b)
	}
	set, values := d.Holds(b), b.Scratch[:b.Len]
	for i := range values {
		values[i] = float64(int(set[i/64] >> (i % 64) & 1))
	}
	return values
}
