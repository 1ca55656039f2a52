package random

import (
	"math"
	"testing"
)

// Each pair of draws that a fight relies on being independent fills a 16x16 grid evenly.
func TestDrawsAreIndependent(t *testing.T) {
	const fights, draws = 40_000, 16
	var grids [draws][draws][256]float64
	for index := range int64(fights) {
		var nibbles []uint64
		for _, label := range []uint64{0, 2, 6, 1<<32 + 2} {
			s := NewSeed(1).Fight(index).Stream(label)
			for range 2 {
				bits := s.Next()
				nibbles = append(nibbles, bits>>60, bits>>28&15)
			}
		}
		for i, a := range nibbles {
			for j, b := range nibbles[:i] {
				grids[i][j][a*16+b]++
			}
		}
	}
	for i := range draws {
		for j := range i {
			chiSquare := 0.0
			for _, n := range grids[i][j] {
				chiSquare += (n - fights/256.0) * (n - fights/256.0) / (fights / 256.0)
			}
			if math.Abs(chiSquare-255) > 4.5*math.Sqrt(2*255) {
				t.Errorf("draws %d and %d: chi-square %.0f on 255 degrees of freedom", i, j, chiSquare)
			}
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
		got[total] += p.Mass
		if !p.Next() {
			break
		}
	}
	if len(got) != 11 || math.Abs(got[5]-1.0/6) > 1e-15 || math.Abs(got[12]-1.0/36) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

func TestTableGivesEachEntryItsShare(t *testing.T) {
	chances := []float64{0.001, 0.002, 0.3, 0.0005, 0.25, 0.4465}
	table, counts := NewTable(nil, chances), make([]float64, len(chances))
	for i := range uint32(1 << 16) {
		counts[table.Pick(i<<16)]++
	}
	for i, chance := range chances {
		if math.Abs(counts[i]-chance*(1<<16)) > 1 {
			t.Errorf("entry %d: %v of 65536, want %v", i, counts[i], chance*(1<<16))
		}
	}
}
