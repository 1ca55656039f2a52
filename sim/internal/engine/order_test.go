package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheOrderIsSortedStably(t *testing.T) {
	r, s := rand.New(rand.NewPCG(1, 2)), new(sorter)
	for range 2000 {
		s.listed = s.listed[:0]
		shift := r.IntN(64)
		for unit := range r.Uint32N(90) {
			s.listed = append(s.listed, placing{int64(r.Uint64()) >> shift >> (r.IntN(2) * 40), unit})
		}
		want := slices.Clone(s.listed)
		slices.SortStableFunc(want, func(a, b placing) int { return cmp.Compare(a.key, b.key) })
		if got := s.sort(); !slices.Equal(got, want) {
			t.Fatalf("%v, want %v", got, want)
		}
	}
}
