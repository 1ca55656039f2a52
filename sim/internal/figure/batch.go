package figure

import (
	"encoding/binary"
	"math/bits"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
)

// BatchSize is the most fights of a [Batch].
const BatchSize = 256

// A Batch holds how some fights ended, a column for each fact, so that a figure costs one call for all of them.
type Batch struct {
	Len               int
	Ended             [4]Set // by outcome
	Rounds            [BatchSize]float64
	HPLeft, Survivors [2][BatchSize]float64 // by side
	Scratch           [BatchSize]float64

	outcomes [BatchSize]uint8
}

// Put enters how a fight ended.
func (b *Batch) Put(fight uint8, r *combat.Result) {
	b.outcomes[fight], b.Rounds[fight] = uint8(r.Outcome), float64(r.Rounds)
	b.HPLeft[0][fight], b.HPLeft[1][fight] = r.HPLeft[0], r.HPLeft[1]
	b.Survivors[0][fight], b.Survivors[1][fight] = float64(r.Survivors[0]), float64(r.Survivors[1])
}

// Close says that the batch is the first n fights that were put.
func (b *Batch) Close(n int) {
	b.Len, b.Ended = n, [4]Set{}
	for word := range (n + 63) / 64 {
		var low, high uint64 // the two bits of each outcome
		for i := range 8 {
			const ones, gather = 0x0101010101010101, 0x0102040810204080 // the product has a bit of each byte on top
			eight := binary.LittleEndian.Uint64(b.outcomes[64*word+8*i:])
			low, high = low>>8|eight&ones*gather&(0xff<<56), high>>8|eight>>1&ones*gather&(0xff<<56)
		}
		all := ^uint64(0) >> max(64*(word+1)-n, 0)
		b.Ended[0][word], b.Ended[1][word] = all&^high&^low, all&^high&low
		b.Ended[2][word], b.Ended[3][word] = all&high&^low, all&high&low
	}
}

// A Set is some fights of a batch, a bit for each.
type Set [BatchSize / 64]uint64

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
