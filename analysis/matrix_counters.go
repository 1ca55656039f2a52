package analysis

import (
	"cmp"
	"slices"
)

// beats reports whether a score is above a half by more than noise.
func beats(score Estimate) bool { return score.Low > 0.5+negligible }

// mostExcess is by how much a unit may seem to do better against someone, if noise
// can explain it, and still be dominated. Sampling can never show two scores equal.
const mostExcess = 0.02

// dominates compares two units' scores against everyone: those whose intervals all hold
// at once, and the plain ones. leeway is the most by which the weak may be the better.
func dominates(sureStrong, sureWeak, strong, weak []Estimate) (leeway float64, ok bool) {
	for k := range strong {
		excess := weak[k].minus(strong[k])
		if excess.Low > negligible || excess.Value > mostExcess {
			return 0, false
		}
		if excess.High > negligible {
			leeway = max(leeway, excess.High)
		}
		ok = ok || sureWeak[k].minus(sureStrong[k]).High < -negligible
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
		return ranked(weakest)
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
