package nash

import (
	"math"
	"math/rand/v2"
	"testing"
)

// In a cycle of three, each row's share is in proportion to the edge between the other two.
func TestAnUnevenCycleWithTwinsAndALoser(t *testing.T) {
	shares, err := Solve(t.Context(), [][]float64{
		{0, .2, -.6, -.6, 1}, {-.2, 0, .4, .4, 1}, {.6, -.4, 0, 0, 1}, {.6, -.4, 0, 0, 1}, {-1, -1, -1, -1, 0},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{2. / 6, 3. / 6, 1. / 12, 1. / 12, 0} {
		if math.Abs(shares[i]-want) > 1e-6 {
			t.Errorf("row %d has %v, want %v", i, shares[i], want)
		}
	}
}

// A mix is an equilibrium just if no unit gains on it. Coarse edges make the ties that trouble the simplex method.
func TestNoRowGainsOnTheNashMix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for game := range 300 {
		n, levels := 2+random.IntN(24), []int{1, 2, 1000}[game%3]
		edges := randomEdges(random, n, levels)
		shares, err := Solve(t.Context(), edges)
		if err != nil {
			t.Fatalf("%v: %v", edges, err)
		}
		var total float64
		for i, row := range edges {
			var gain float64
			for j, share := range shares {
				gain += share * row[j]
			}
			total += shares[i]
			if gain > 1e-5 || shares[i] < 0 {
				t.Fatalf("in %v, row %d gains %v on %v", edges, i, gain, shares)
			}
		}
		if math.Abs(total-1) > 1e-5 {
			t.Fatalf("in %v the shares sum to %v", edges, total)
		}
	}
}

func randomEdges(random *rand.Rand, n, levels int) [][]float64 {
	edges := make([][]float64, n)
	for i := range edges {
		edges[i] = make([]float64, n)
		for j := range i {
			edges[i][j] = float64(random.IntN(2*levels+1)-levels) / float64(levels)
			edges[j][i] = -edges[i][j]
		}
	}
	return edges
}

// About half of the rows of a random game are in its mix, which is the hardest case.
func BenchmarkSolve100(b *testing.B) {
	edges := randomEdges(rand.New(rand.NewPCG(1, 2)), 100, 1000)
	for b.Loop() {
		if _, err := Solve(b.Context(), edges); err != nil {
			b.Fatal(err)
		}
	}
}
