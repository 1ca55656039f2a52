package random

import (
	"math"
	"math/rand/v2"
	"sort"
	"testing"
)

// Each pair of draws that a fight relies on being independent fills a 16x16 grid evenly.
func TestDrawsAreIndependent(t *testing.T) {
	const fights, draws = 40_000, 16
	var grids [draws][draws][256]float64
	for index := range int64(fights) {
		var nibbles []uint64
		for _, label := range []uint64{0, 1, 2, 1<<24 + 2} {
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

// The streams of neighbouring units start in arithmetic progression, which three draws together would show.
func TestNeighbouringStreamsAreIndependentInThrees(t *testing.T) {
	const fights, cells = 100_000, 512
	for _, step := range []uint64{1, 1<<24 + 1} {
		var grids [3][cells]float64
		for index := range int64(fights) {
			key := NewSeed(1).Fight(index)
			a, b, c := key.Stream(step), key.Stream(2*step), key.Stream(3*step)
			for draw := range grids {
				grids[draw][a.Next()>>61<<6|b.Next()>>61<<3|c.Next()>>61]++
			}
		}
		for draw, grid := range grids {
			chiSquare := 0.0
			for _, n := range grid {
				chiSquare += (n*cells - fights) * (n*cells - fights) / (cells * fights)
			}
			if math.Abs(chiSquare-(cells-1)) > 4.5*math.Sqrt(2*(cells-1)) {
				t.Errorf("step %d, draw %d: chi-square %.0f on %d degrees of freedom", step, draw, chiSquare, cells-1)
			}
		}
	}
}

func TestTableGivesEachEntryItsShare(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 3, 7, 64, 65, 256, 257, 1000} {
		for _, skew := range []float64{0, 1, 30} {
			chances, total := make([]float64, n), 0.0
			for i := range chances {
				chances[i] = math.Pow(r.Float64(), skew)
				total += chances[i]
			}
			for i := range chances {
				chances[i] /= total
			}
			table, counts := NewTable(nil, chances), make([]float64, n)
			size := 1 << 32 / len(table.Cells)
			for first := 0; first < 1<<32; first += size { // each cell changes its value at most once
				last := table.Pick(uint32(first + size - 1))
				change := sort.Search(size, func(i int) bool { return table.Pick(uint32(first+i)) == last })
				counts[table.Pick(uint32(first))] += float64(change)
				counts[last] += float64(size - change)
			}
			for i, chance := range chances {
				if math.Abs(counts[i]-chance*(1<<32)) > 1.01 {
					t.Fatalf("entry %d of %d: %v of 2^32, want %v", i, n, counts[i], chance*(1<<32))
				}
			}
		}
	}
}
