package random

import (
	"math"
	"math/bits"
	"slices"
)

// A Table turns 32 random bits into one of its values, by Walker's alias method (1977): equal cells, each
// shared by two values. Partners are neighbours where they can be, and the cells are in order, so larger bits
// seldom give an earlier value. That keeps paired runs close.
type Table struct {
	Values, Chances []float64
	Cells           []Cell // a power of two
}

// A Cell gives the entry Low for bits up to Last, and High above.
type Cell struct{ Last, Low, High uint32 }

const (
	wholeMass     = 1 << 32
	cellsPerValue = 4
	manyCells     = 256
)

// NewTable takes a chance for each value. They are above 0 and add up to 1.
func NewTable(values, chances []float64) *Table {
	n := len(chances)
	cells := 1 << bits.Len(uint(max(n, min(cellsPerValue*(n-1), manyCells))-1))
	t, size, rest := &Table{Values: values, Chances: chances}, wholeMass/int64(cells), masses(chances)
	add := func(low, high int, lowMass int64) {
		t.Cells = append(t.Cells, Cell{uint32(lowMass - 1), uint32(low), uint32(high)})
		rest[low], rest[high] = rest[low]-lowMass, rest[high]-(size-lowMass)
	}
	for len(t.Cells) < cells {
		small := slices.IndexFunc(rest, func(mass int64) bool { return 0 < mass && mass < size })
		if small < 0 {
			large := slices.IndexFunc(rest, func(mass int64) bool { return mass > 0 })
			add(large, large, 0)
		} else if other := nearest(rest, small, size-rest[small]); other > small {
			add(small, other, rest[small])
		} else {
			add(other, small, size-rest[small])
		}
	}
	slices.SortStableFunc(t.Cells, func(a, b Cell) int { return int(a.Low+a.High) - int(b.Low+b.High) })
	for i := range t.Cells {
		t.Cells[i].Last += uint32(int64(i) * size)
	}
	return t
}

// masses rounds chances to whole numbers that add up to wholeMass.
func masses(chances []float64) []int64 {
	all, total, before := make([]int64, len(chances)), 0.0, int64(0)
	for i, chance := range chances {
		total += chance
		sum := int64(math.Round(min(total, 1) * wholeMass))
		all[i], before = sum-before, sum
	}
	all[len(all)-1] += wholeMass - before
	return all
}

// nearest returns the closest other entry with some mass left. There is one, since the entries that
// are left never outnumber the cells that are by more than one.
func nearest(rest []int64, to int, mass int64) int {
	for step := 1; ; step++ {
		for _, i := range [2]int{to + step, to - step} {
			if i >= 0 && i < len(rest) && rest[i] >= mass {
				return i
			}
		}
	}
}

// Pick returns the index of the value that bits select.
func (t *Table) Pick(bits uint32) int {
	cell := t.Cells[uint64(bits)*uint64(len(t.Cells))>>32]
	if bits <= cell.Last {
		return int(cell.Low)
	}
	return int(cell.High)
}
