package digits

import (
	"maps"
	"slices"
)

// A Bin is a run of whole values, both ends included, and their share of a distribution.
type Bin struct {
	First, Last int
	Share       float64
}

// Label is the bin's values: "4", or "10-14".
func (b Bin) Label() string {
	if b.First == b.Last {
		return Fixed(float64(b.First), 0)
	}
	return Fixed(float64(b.First), 0) + "-" + Fixed(float64(b.Last), 0)
}

// Bins groups a distribution into at most so many bins of one round width. The
// values at either end that hold no more than tail together, and would squeeze
// the rest, are set apart as below and above.
func Bins(shares map[int]float64, most int, tail float64) (below Bin, bins []Bin, above Bin) {
	values := slices.DeleteFunc(slices.Sorted(maps.Keys(shares)), func(v int) bool { return !(shares[v] > 0) })
	if len(values) == 0 {
		return Bin{}, nil, Bin{}
	}
	least, greatest := values[0], values[len(values)-1]
	first, last := least, greatest
	if greatest-least >= most {
		for i, sum := 0, shares[least]; sum <= tail && i+1 < len(values); sum += shares[first] {
			i++
			first = values[i]
		}
		for i, sum := len(values)-1, shares[greatest]; sum <= tail && last > first; sum += shares[last] {
			i--
			last = values[i]
		}
	}

	width, start := 1, first
	for step := 0; (last-start)/width >= most; step++ {
		if step%3 == 1 {
			width = width * 5 / 2
		} else {
			width *= 2
		}
		start = first - ((first-1)%width+width)%width // 1-5, 6-10
	}
	for from := start; from <= last; from += width {
		bins = append(bins, Bin{from, from + width - 1, 0})
	}
	below, above = Bin{least, start - 1, 0}, Bin{bins[len(bins)-1].Last + 1, greatest, 0}
	for _, v := range values {
		switch {
		case v <= below.Last:
			below.Share += shares[v]
		case v >= above.First:
			above.Share += shares[v]
		default:
			bins[(v-start)/width].Share += shares[v]
		}
	}
	return below, bins, above
}
