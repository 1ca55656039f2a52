// Package random is where chance comes from: seeded streams for sampling, and
// Paths for visiting every outcome in turn. It depends on no other package of
// the project.
package random

import "math/bits"

// A Stream is Wang Yi's wyrand generator, which takes one multiplication a draw.
// Its starting states are mixed by splitmix64.
type Stream struct{ state uint64 }

// A Seed is a run's seed, mixed so that neighbouring seeds share no fights.
type Seed uint64

// A Key stands for one fight of one seed.
type Key uint64

const gamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// NewSeed mixes the seed that a user gave.
func NewSeed(seed uint64) Seed { return Seed(mix(seed + gamma)) }

// Fight returns the key of the fight with that index.
func (s Seed) Fight(index int64) Key { return Key(mix(uint64(s) + uint64(index)*0xd1342543de82ef95)) }

// Stream returns the fight's stream with that label. Labelled streams keep a
// change to one unit from shifting the draws of another.
func (k Key) Stream(label uint64) Stream { return Stream{uint64(k) + label*0xda942042e4dd58b5} }

// Next returns 64 random bits.
func (s *Stream) Next() uint64 {
	s.state += 0xa0761d6478bd642f
	high, low := bits.Mul64(s.state, s.state^0xe7037ed1a0b428db)
	return high ^ low
}

// Below returns a whole number from 0 to n-1. Its bias is under n in 2^64.
func (s *Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Next(), uint64(n))
	return int(high)
}

// Share returns a number from 0 up to, but not including, 1.
func (s *Stream) Share() float64 { return float64(int64(s.Next()>>11)) * 0x1p-53 }
