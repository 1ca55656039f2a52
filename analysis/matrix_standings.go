package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/nash"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// seatScore is the players' score in a cell, to z standard errors.
func seatScore(cell Result, z float64) Estimate {
	return shareBand(cell, (1+cell.Outcomes.Win.Value-cell.Outcomes.Loss.Value)/2, z)
}

// scores gives each unit's score against each other over both seats, to z standard errors.
func (r *MatrixResult) scores(z float64) [][]Estimate {
	scores := make([][]Estimate, len(r.Units))
	for i := range scores {
		scores[i] = make([]Estimate, len(r.Units))
		for j := range scores[i] {
			asMonsters := stats.Minus(stats.Exactly(1), seatScore(r.Cells[j][i], z))
			scores[i][j] = stats.Average(seatScore(r.Cells[i][j], z), asMonsters)
		}
		scores[i][i] = stats.Exactly(0.5)
	}
	return scores
}

// jointScores are scores whose intervals all hold at once.
func (r *MatrixResult) jointScores() [][]Estimate {
	n := len(r.Units)
	return r.scores(stats.Z(n * (n - 1)))
}

// conclude draws the conclusions that the cells allow.
func (r *MatrixResult) conclude() {
	r.Score = r.scores(stats.Z95)
	joint := r.jointScores()
	var seats []Estimate
	standings := make([]Standing, len(r.Units))
	order := make([]int, len(r.Units))
	for i, unit := range r.Units {
		order[i] = i
		standings[i] = Standing{Unit: unit, Score: stats.Average(slices.Concat(r.Score[i][:i], r.Score[i][i+1:])...)}
		for j := range r.Units {
			if j != i {
				seats = append(seats, seatScore(r.Cells[i][j], stats.Z95))
			}
			if beats(joint[i][j]) {
				standings[i].Beats++
			} else if beats(joint[j][i]) {
				standings[i].LosesTo++
			}
		}
	}
	r.FirstMove = stats.Minus(stats.Average(seats...), stats.Exactly(0.5))
	lists.SortBy(order, func(i int) float64 { return -stats.Rounded(standings[i].Score.Value) })
	for i := range standings {
		for _, other := range order {
			if leeway, ok := dominates(joint[other], joint[i], r.Score[other], r.Score[i]); ok {
				standings[i].DominatedBy, standings[i].Leeway = r.Units[other], leeway
				r.Dominated = append(r.Dominated, r.Units[i])
				break
			}
		}
	}
	for _, i := range order {
		r.Standings = append(r.Standings, standings[i])
	}
	var cycles [][]int
	cycles, r.Triangles = counterCycles(joint)
	for _, cycle := range cycles {
		var names []string
		for _, i := range cycle {
			names = append(names, r.Units[i])
		}
		r.Cycles = append(r.Cycles, names)
	}
}

// mix finds the Nash mix, and how far noise may have misled it.
func (r *MatrixResult) mix(ctx context.Context) error {
	edges := make([][]float64, len(r.Units))
	for i, row := range r.Score {
		for _, score := range row {
			edges[i] = append(edges[i], stats.Rounded(2*score.Value-1)*stats.Negligible)
		}
	}
	shares, err := nash.Solve(ctx, edges)
	if err != nil {
		return err
	}
	r.Nash = map[string]float64{}
	for i, row := range r.jointScores() {
		r.Nash[r.Units[i]] = shares[i]
		var best float64
		for j, score := range row {
			best += float64(shares[j] * score.High)
		}
		r.NashRisk = max(r.NashRisk, math.Round(best*1e6)/1e6)
	}
	return nil
}

// beats reports whether a score is above a half by more than noise.
func beats(score Estimate) bool { return score.Low > 0.5+stats.Negligible }

// mostExcess is by how much a unit may seem to do better against someone, if noise
// can explain it, and still be dominated. Sampling can never show two scores equal.
const mostExcess = 0.02

// dominates compares two units' scores against everyone: those whose intervals all hold
// at once, and the plain ones. leeway is the most by which the weak may be the better.
func dominates(jointStrong, jointWeak, strong, weak []Estimate) (leeway float64, ok bool) {
	for k := range strong {
		excess := stats.Minus(weak[k], strong[k])
		if excess.Low > stats.Negligible || excess.Value > mostExcess {
			return 0, false
		}
		joint := stats.Minus(jointWeak[k], jointStrong[k])
		if joint.High > stats.Negligible {
			leeway = max(leeway, joint.High)
		}
		ok = ok || joint.High < -stats.Negligible
	}
	return leeway, ok
}

const mostCycles = 20

// counterCycles returns the cycles whose weakest link is strongest, and counts those of
// three. Where even matches leave a unit in none of three, it looks for a longer one.
func counterCycles(scores [][]Estimate) (cycles [][]int, triangles int) {
	victims := make([][]int, len(scores))
	for i, row := range scores {
		for j, score := range row {
			if beats(score) {
				victims[i] = append(victims[i], j)
			}
		}
	}
	strength := func(cycle []int) float64 {
		weakest := 1.0
		for i, unit := range cycle {
			weakest = min(weakest, scores[unit][cycle[(i+1)%len(cycle)]].Value)
		}
		return stats.Rounded(weakest)
	}
	inCycle := make([]bool, len(scores))
	keep := func(cycle ...int) {
		for _, unit := range cycle {
			inCycle[unit] = true
		}
		if len(cycles) < mostCycles || strength(cycle) > strength(cycles[mostCycles-1]) {
			cycles = append(cycles, slices.Clone(cycle))
			slices.SortStableFunc(cycles, func(a, b []int) int { return cmp.Compare(strength(b), strength(a)) })
			cycles = cycles[:min(len(cycles), mostCycles)]
		}
	}
	for a := range scores {
		for _, b := range victims[a] {
			for _, c := range victims[b] {
				if a < b && a < c && beats(scores[c][a]) {
					triangles++
					keep(a, b, c)
				}
			}
		}
	}
	for unit := range scores {
		if inCycle[unit] {
			continue
		}
		if cycle := shortestCycle(victims, unit); cycle != nil {
			keep(cycle...)
		}
	}
	return cycles, triangles
}

// shortestCycle searches breadth first for a way from a unit back to itself.
func shortestCycle(victims [][]int, start int) []int {
	from := slices.Repeat([]int{-1}, len(victims))
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range victims[queue[0]] {
			if next == start {
				var cycle []int
				for unit := queue[0]; unit >= 0; unit = from[unit] {
					cycle = append(cycle, unit)
				}
				slices.Reverse(cycle)
				return cycle
			}
			if from[next] < 0 {
				from[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return nil
}
