package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

// mix finds the Nash mix, and how far noise may have misled it.
func (r *MatrixResult) mix(ctx context.Context) error {
	edges := make([][]float64, len(r.Units))
	for i, row := range r.Score {
		for _, score := range row {
			edges[i] = append(edges[i], ranked(2*score.Value-1)*negligible)
		}
	}
	// The simplex method cannot be interrupted, so Ctrl-C leaves it to finish its one program.
	var shares []float64
	done := make(chan error, 1)
	go func() {
		var err error
		shares, err = nash(ctx, edges)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return err
		}
	}
	r.Nash = map[string]float64{}
	for i, row := range r.sureScores() {
		r.Nash[r.Units[i]] = shares[i]
		var best float64
		for j, score := range row {
			best += float64(shares[j] * score.High)
		}
		r.NashRisk = max(r.NashRisk, math.Round(best*1e6)/1e6)
	}
	return nil
}

// nashSlack is the edge over a mix that is put down to rounding.
const nashSlack = 1e-6

// nash solves the symmetric zero-sum game in which row i gains edges[i][j] on column j.
//
// Few units of a large roster are in the mix, and the cost of a linear program grows as the
// fourth power of its size. So it solves among a few, adds those that beat that mix, and repeats.
func nash(ctx context.Context, edges [][]float64) ([]float64, error) {
	n := len(edges)
	twins := make([][]int, n) // under the first of units that do alike against everyone
	var outside []int
	for i := range n {
		first := slices.IndexFunc(edges, func(row []float64) bool { return slices.Equal(row, edges[i]) })
		if twins[first] = append(twins[first], i); first == i {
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
		slices.SortStableFunc(outside, func(a, b int) int { return cmp.Compare(ranked(gains[b]), ranked(gains[a])) })
		if len(inside) > 0 && gains[outside[0]] <= nashSlack {
			break
		}
		added := 1
		for added < min(len(outside), 1+len(inside)/2) && gains[outside[added]] > nashSlack {
			added++
		}
		inside, outside = append(inside, outside[:added]...), outside[added:]
		among, err := nashAmong(edges, inside)
		if err != nil {
			return nil, fmt.Errorf("finding the Nash mix: %w", err)
		}
		clear(shares)
		for k, i := range inside {
			for _, twin := range twins[i] {
				shares[twin] = among[k] / float64(len(twins[i]))
			}
		}
	}
	for i, share := range shares {
		shares[i] = math.Round(max(share, 0)*1e7) / 1e7 // the solver's last bits differ between processors
	}
	return shares, nil
}

// nashAmong solves the game among some units. With 2 added to every edge to make it
// positive, the mix is the y >= 0 with the largest sum for which A y <= 1, scaled to 1.
func nashAmong(edges [][]float64, units []int) ([]float64, error) {
	n := len(units)
	a := mat.NewDense(n, 2*n, nil)
	costs, bounds, slacks := make([]float64, 2*n), make([]float64, n), make([]int, n)
	for row, i := range units {
		for column, j := range units {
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
