// Package random is where chance comes from: seeded streams for sampling, and Paths for
// visiting every outcome in turn. Compiled code does the same arithmetic, on the same bytes.
// The package depends on no other of the project.
package random

// A Stream is a linear congruential generator whose output goes through one xorshift and one
// multiplication, after O'Neill's PCG. It needs no 128-bit product, which WebAssembly lacks.
// It holds the state of its next draw, so that no draw waits for the step.
type Stream uint64

// A Seed is a run's seed, mixed so that neighbouring seeds share no fights.
type Seed uint64

// A Key stands for one fight of one seed.
type Key uint64

// The generator's multiplier is from Steele and Vigna, "Computationally easy, spectrally good multipliers
// for congruential pseudorandom number generators" (2021). Keys are mixed by splitmix64.
const (
	Multiplier = 0xd1342543de82ef95
	Increment  = 0x2545f491
	MixFirst   = 0xbf58476d1ce4e5b9
	MixSecond  = 0x94d049bb133111eb
	FightStep  = 0x9e3779b97f4a7c15
	LabelStep  = 0xda942042e4dd58b6 // even, so that each label multiplies a key by an odd number
)

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * MixFirst
	z = (z ^ z>>27) * MixSecond
	return z ^ z>>31
}

// NewSeed mixes the seed that a user gave.
func NewSeed(seed uint64) Seed { return Seed(mix(seed + FightStep)) }

// Fight returns the key of the fight with that index.
func (s Seed) Fight(index int64) Key { return Key(mix(uint64(s) + uint64(index)*FightStep)) }

// Stream returns the fight's stream with that label. Labelled streams keep a
// change to one unit from shifting the draws of another.
func (k Key) Stream(label uint64) Stream { return NewStream(uint64(k) * (label*LabelStep + 1)) }

// NewStream starts one from some random bits.
func NewStream(bits uint64) Stream { return Stream(bits*Multiplier + Increment) }

// Next returns 64 random bits.
func (s *Stream) Next() uint64 {
	z := uint64(*s^*s>>32) * MixFirst
	*s = *s*Multiplier + Increment
	return z ^ z>>32
}

// MaxNarrow is the largest n for which 32 random bits draw from 0 to n-1 evenly enough.
const MaxNarrow = 1 << 12

// Below returns a whole number from 0 to n-1, for n under 2^31.
func (s *Stream) Below(n int) int {
	bits := s.Next()
	scaled := bits >> 32 * uint64(n)
	if n > MaxNarrow {
		scaled += bits & (1<<32 - 1) * uint64(n) >> 32
	}
	return int(scaled >> 32)
}

// Among implements [Source].
func (s *Stream) Among(t *Table) int { return t.Pick(uint32(s.Next() >> 32)) }

// Chance implements [Source].
func (s *Stream) Chance(p float64) bool { return s.fraction() < p }

// Weighted implements [Source].
func (s *Stream) Weighted(chances []float64) int {
	left := s.fraction()
	for i, chance := range chances {
		left -= chance
		if left < 0 {
			return i
		}
	}
	return len(chances) - 1
}

// fraction is at least 0, and below 1.
func (s *Stream) fraction() float64 { return float64(float64(s.Next()>>11) * 0x1p-53) }

// A Source is a Stream or Paths.
type Source interface {
	Below(n int) int

	// Among draws the index of one of a table's entries.
	Among(t *Table) int

	// Weighted draws an index of chances, which are above 0 and add up to 1.
	Weighted(chances []float64) int

	// Chance is true with a probability.
	Chance(p float64) bool
}
