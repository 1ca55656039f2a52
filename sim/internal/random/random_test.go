package random

import (
	"math"
	"testing"
)

func TestStreamIsSplitmix64(t *testing.T) {
	s := Stream{1234567} // the generator's widely published first outputs for this state
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := s.Next(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func TestNeighbouringSeedsShareNoFights(t *testing.T) {
	seen := map[Key]bool{}
	for seed := range uint64(50) {
		for index := range int64(200) {
			seen[NewSeed(seed).Fight(index)] = true
		}
	}
	if len(seen) != 50*200 {
		t.Errorf("%d different fights of %d", len(seen), 50*200)
	}
}

func TestPathsVisitEveryOutcomeOnce(t *testing.T) {
	// A d6 that is rolled again, and added, on a 6.
	got := map[int]float64{}
	var p Paths
	for p.Begin(); ; {
		total := 1 + p.Below(6)
		if total == 6 {
			total += 1 + p.Below(6)
		}
		if got[total] += p.Mass; !p.Next() {
			break
		}
	}
	if len(got) != 11 || math.Abs(got[5]-1.0/6) > 1e-15 || math.Abs(got[12]-1.0/36) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

func TestTableGivesEachEntryItsShare(t *testing.T) {
	chances := Totals{}.Of(3, 6)
	if math.Abs(chances[10-3]-27.0/216) > 1e-15 {
		t.Fatalf("3d6 is 10 with the chance %v", chances[10-3])
	}
	table, counts := NewTable([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, chances), make([]float64, len(chances))
	for i := range uint32(1 << 16) {
		counts[table.Pick(i<<16)]++
	}
	for i, chance := range chances {
		if math.Abs(counts[i]-chance*(1<<16)) > 1 {
			t.Errorf("entry %d: %v of 65536, want %v", i, counts[i], chance*(1<<16))
		}
	}
}
