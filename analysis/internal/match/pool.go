package match

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// A Pool is every mix of from Least to Most monsters, of the kinds from 0 to Kinds-1.
type Pool struct {
	Kinds, Least, Most int
	Usual              int  // the number of monsters to try first
	Unique             bool // no kind comes twice
}

// Parties is the number of mixes in the pool.
func (p *Pool) Parties() (parties float64) {
	ofSize := 1.0 // the combinations of so many monsters
	for size := 0; size <= p.Most && !math.IsInf(ofSize, 0); size++ {
		if size >= p.Least {
			parties += ofSize
		}
		choices := p.Kinds + size
		if p.Unique {
			choices = max(p.Kinds-size, 0)
		}
		ofSize = ofSize * float64(choices) / float64(size+1)
	}
	if math.IsInf(ofSize, 0) {
		return ofSize
	}
	return parties
}

// mostOfAKind is how many monsters of one kind a mix may have.
func (p *Pool) mostOfAKind() int {
	if p.Unique {
		return min(p.Most, 1)
	}
	return p.Most
}

func (p *Pool) holds(m Mix) bool {
	size := m.size()
	return p.Least <= size && size <= p.Most && (!p.Unique || size == len(m))
}

// mixes lists the pool, but for each mix that skip takes, and those that it then would grow into.
func (p *Pool) mixes(skip func(Mix) bool) iter.Seq[Mix] {
	return func(yield func(Mix) bool) {
		mix := Mix{}
		var extend func(from, size int) bool
		extend = func(from, size int) bool {
			going := size < p.Least || yield(maps.Clone(mix))
			// Without the last test, a large Least would lead down many ways that end in no mix.
			for kind := from; going && size < p.Most && kind < p.Kinds &&
				size+(p.Kinds-kind)*p.mostOfAKind() >= p.Least; kind++ {
				for count := 1; going && count <= p.mostOfAKind() && size+count <= p.Most; count++ {
					mix[kind] = count
					if skip(mix) {
						break
					}
					going = extend(kind+1, size+count)
				}
				delete(mix, kind)
			}
			return going
		}
		extend(0, 0)
	}
}

// mixOf takes the zeros out of a mix.
func mixOf(m Mix) Mix {
	maps.DeleteFunc(m, func(_, count int) bool { return count <= 0 })
	return m
}

func (m Mix) kinds() []int { return slices.Sorted(maps.Keys(m)) }

func (m Mix) size() (monsters int) {
	for _, count := range m {
		monsters += count
	}
	return monsters
}

// common is the number of monsters that two mixes both have.
func (m Mix) common(other Mix) (monsters int) {
	for kind, count := range m {
		monsters += min(count, other[kind])
	}
	return monsters
}

// Contains reports whether a mix has all the monsters of another.
func (m Mix) Contains(other Mix) bool { return other.common(m) == other.size() }

// resembles reports whether two mixes are one party to a designer. They are if they have the same kinds, or
// differ by one monster or by under a third of them, or if most of their strength comes from the same kinds.
func (m Mix) resembles(other Mix, weight func(kind int) float64) bool {
	common, larger := m.common(other), max(m.size(), other.size())
	if common == 0 {
		return larger == 0
	}
	if common == larger-1 || 3*common > 2*larger || slices.Equal(m.kinds(), other.kinds()) {
		return true
	}
	own, others, shared := m.load(weight), other.load(weight), 0.0
	for _, kind := range m.kinds() {
		shared += float64(weight(kind) * min(float64(m[kind])/own, float64(other[kind])/others))
	}
	return shared > 0.6
}

// load adds up the weights of a mix's monsters.
func (m Mix) load(weight func(kind int) float64) (sum float64) {
	for _, kind := range m.kinds() {
		sum += float64(float64(m[kind]) * weight(kind))
	}
	return sum
}
