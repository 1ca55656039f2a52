package engine

import (
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// maxTabled is the most ways that an attack's dice can fall and still be listed.
const maxTabled = 5000

// A table is the outcomes of an attack in which only dice remain. One draw
// settles it: the high half the hit, the low half the amount. Keeping them apart
// means that a changed hit chance leaves the other blows of a paired fight alone.
type table struct {
	hits                 uint64 // of the 2^32 values of the high half
	hit                  float64
	random.Table[uint64] // the amounts, ascending, as bits: see dealt
}

// tabulate runs the blow's own closures down every path. It returns nil if they are too many, or one fails.
func (f *Fight) tabulate(b *blow) *table {
	amountOf := b.damage
	if amountOf == nil {
		amountOf = b.heal
	}
	var hit bool
	var amount, hits, misses float64
	masses := map[float64]float64{}
	stranger := new(unit) // the closures read nothing of a unit
	outer := f.enter(len(b.lets))
	defer f.exit(outer)
	// A table outlives this fight, so neither a halt nor the round's work so far may cut it short.
	defer func(halt func() error, dog watchdog) { f.Halt, f.watchdog = halt, dog }(f.Halt, f.watchdog)
	f.Halt = nil
	f.newRoundOfWork()
	complete := f.list(maxTabled, func() {
		if hit = f.roll(b, stranger, stranger); hit && amountOf != nil {
			amount = max(amountOf(stranger, stranger), 0)
		}
	}, func(mass float64) {
		if hit {
			masses[amount] += mass
			hits += mass
		} else {
			misses += mass
		}
	})
	if !complete {
		return nil
	}
	amounts := slices.Sorted(maps.Keys(masses))
	values, chances := make([]uint64, len(amounts)), make([]float64, len(amounts))
	for i, amount := range amounts {
		values[i], chances[i] = math.Float64bits(amount), masses[amount]/hits
	}
	if hits == 0 {
		values, chances = []uint64{0}, []float64{1}
	}
	chance := hits / (hits + misses)
	return &table{random.Threshold(chance), chance, random.NewTable(values, chances)}
}

func (f *Fight) lookUpBlow(t *table, u *unit) (hit bool, amount float64) {
	if f.paths == nil {
		bits := u.rng.Next()
		return bits>>32 < t.hits, math.Float64frombits(t.Pick(uint32(bits)))
	}
	if !f.paths.Chance(t.hit) {
		return false, 0
	}
	return true, math.Float64frombits(t.Follow(f.paths))
}

// dealt is 0 for a miss. On bits, that compiles to a conditional move, where a branch would often be guessed wrong.
func (t *table) dealt(bits uint64) float64 {
	amount := t.Pick(uint32(bits))
	if bits>>32 >= t.hits {
		amount = 0
	}
	return math.Float64frombits(amount)
}
