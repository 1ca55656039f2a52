// Package nash finds the Nash equilibrium of a symmetric zero-sum game: the shares in which to
// pick the rows of a table so that no row gains on them. It knows no units and no fights.
package nash

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// slack is the edge over a mix that is put down to rounding.
const slack = 1e-6

// Solve finds an optimal mix for the symmetric zero-sum game in which row i gains edges[i][j],
// from -1 to 1, on column j. Rows that are alike share evenly.
func Solve(ctx context.Context, edges [][]float64) ([]float64, error) {
	// The simplex method cannot be interrupted, so it is left to finish its one program.
	var shares []float64
	done := make(chan error, 1)
	go func() {
		var err error
		shares, err = grow(ctx, edges)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return shares, err
	}
}

// grow is the double oracle method (McMahan, Gordon and Blum, 2003). Few rows of a large game are
// in the mix, and the cost of a linear program grows as the fourth power of its size. So it solves
// among a few, adds those that beat that mix, and repeats.
func grow(ctx context.Context, edges [][]float64) ([]float64, error) {
	n := len(edges)
	twins := make([][]int, n) // under the first of rows that do alike against everyone
	var outside []int
	for i := range n {
		first := slices.IndexFunc(edges, func(row []float64) bool { return slices.Equal(row, edges[i]) })
		twins[first] = append(twins[first], i)
		if first == i {
			outside = append(outside, i)
		}
	}
	shares := slices.Repeat([]float64{1 / float64(n)}, n)
	var inside []int
	for len(outside) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		gains := make([]float64, n)
		for _, i := range outside {
			for j, share := range shares {
				gains[i] += float64(share * edges[i][j])
			}
		}
		slices.SortStableFunc(outside, func(a, b int) int {
			return cmp.Compare(stats.Rounded(gains[b]), stats.Rounded(gains[a]))
		})
		if len(inside) > 0 && gains[outside[0]] <= slack {
			break
		}
		added := 1
		for added < min(len(outside), 1+len(inside)/2) && gains[outside[added]] > slack {
			added++
		}
		inside, outside = append(inside, outside[:added]...), outside[added:]
		mix, err := among(edges, inside)
		if err != nil {
			return nil, fmt.Errorf("finding the Nash mix: %w", err)
		}
		clear(shares)
		for k, i := range inside {
			for _, twin := range twins[i] {
				shares[twin] = mix[k] / float64(len(twins[i]))
			}
		}
	}
	for i, share := range shares {
		shares[i] = math.Round(max(share, 0)*1e7) / 1e7 // the solver's last bits differ between processors
	}
	return shares, nil
}

// among solves the game among some rows, as a linear program (Dantzig, 1951). With 2 added to every
// edge to make it positive, the mix is the y >= 0 with the largest sum for which A y <= 1, scaled to 1.
func among(edges [][]float64, rows []int) ([]float64, error) {
	n := len(rows)
	a := mat.NewDense(n, 2*n, nil)
	costs, bounds, slacks := make([]float64, 2*n), make([]float64, n), make([]int, n)
	for row, i := range rows {
		for column, j := range rows {
			a.Set(row, column, edges[i][j]+2)
		}
		a.Set(row, n+row, 1)
		// Bounds that differ by a hair leave no ties, on which the method could circle.
		hair := 1e-9 * math.Mod(float64(row+1)*math.Phi, 1)
		costs[row], bounds[row], slacks[row] = -1, 1+hair, n+row
	}
	optimum, y, err := lp.Simplex(costs, a, bounds, 1e-10, slacks)
	if err != nil {
		return nil, err
	}
	for i := range y {
		y[i] /= -optimum
	}
	return y[:n], nil
}
