package tune

import (
	"math"
	"math/bits"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A proposal is a setting that has not been fought, and what the model makes of it.
type proposal struct {
	at    []int
	score float64
}

const (
	proposalsPerRound = 16
	mostKnown         = 300 // settings in the model, whose fitting takes the cube of this
	mostListed        = 3000
)

// propose returns settings that cost less than bound, and that the model expects to come near some goals.
func (t *tuner) propose(goals []int, bound float64) [][]int {
	nearest := t.nearest(goals)
	recent := t.fought()
	recent = recent[max(len(recent)-mostKnown/3, 0):]
	known := lists.Unique(slices.Concat(t.fought()[:1], recent, nearest))
	m := t.fitModel(known[:min(len(known), mostKnown)])

	if t.Settings() <= mostListed {
		return best(t.listed(m, goals, bound), 2*proposalsPerRound)
	}
	const walks = 8
	var points [][]int
	for walk := range walks {
		// Each walk has its own start, and its own idea of which goals matter and what a change costs.
		start := nearest[t.random.IntN(min(len(nearest), 1+walk*walk))].at
		if walk%4 == 3 {
			start = t.home()
			for range t.knobs {
				start = t.mutated(start, bound)
			}
		}
		weights := make([]float64, len(t.Goals))
		for _, goal := range goals {
			weights[goal] = 0.5 + t.random.Float64()
		}
		price := 0.01 * t.random.Float64()
		found := t.walk(start, bound, func(at []int) float64 {
			figures, score := m.guess(at), float64(price*t.costOf(at))
			for _, goal := range goals {
				score += float64(weights[goal] * t.miss(goal, figures))
			}
			return score
		})
		found = lists.Filter(found, func(p proposal) bool {
			return !slices.ContainsFunc(points, func(at []int) bool { return slices.Equal(at, p.at) })
		})
		points = append(points, best(found, proposalsPerRound/walks)...)
	}
	return points
}

func best(proposals []proposal, n int) [][]int {
	lists.SortBy(proposals, func(p proposal) float64 { return p.score })
	var points [][]int
	for _, p := range proposals[:min(len(proposals), n)] {
		points = append(points, p.at)
	}
	return points
}

// listed scores every setting that is left, so that a small space is searched to the end.
func (t *tuner) listed(m *model, goals []int, bound float64) []proposal {
	var proposals []proposal
	for number := range int(t.Settings()) {
		at := make([]int, len(t.knobs))
		for i, k := range t.knobs {
			at[i], number = number%k.stops, number/k.stops
		}
		if cost := t.costOf(at); cost < bound-stats.Negligible && t.byKey[keyOf(at)] == nil {
			figures, score := m.guess(at), float64(0.005*cost)
			for _, goal := range goals {
				score += t.miss(goal, figures)
			}
			proposals = append(proposals, proposal{at, score})
		}
	}
	return proposals
}

// walk goes downhill on a score, and at first a little uphill too, as simulated annealing does.
// It returns the new settings that it saw.
func (t *tuner) walk(at []int, bound float64, score func([]int) float64) []proposal {
	steps := 100 + 40*min(len(t.knobs), 20)
	var proposals []proposal
	scores := map[string]float64{}
	here := math.Inf(1)
	for step := range steps {
		next := t.mutated(at, bound)
		if t.random.IntN(2) == 0 {
			next = t.mutated(next, bound)
		}
		key := keyOf(next)
		there, scored := scores[key]
		if !scored {
			there = score(next)
			scores[key] = there
			if t.byKey[key] == nil {
				proposals = append(proposals, proposal{next, there})
			}
		}
		const heat = 0.04
		if there < here+float64(heat*t.random.Float64()*float64(steps-step)/float64(steps)) {
			at, here = next, there
		}
	}
	return proposals
}

// mutated turns one knob at random, and then turns others back until the cost is below bound.
func (t *tuner) mutated(at []int, bound float64) []int {
	i := t.random.IntN(len(t.knobs))
	k := t.knobs[i]
	to := k.home
	switch t.random.IntN(5) {
	case 0, 1:
		reach := 1 + t.random.IntN(1+k.stops/10>>t.random.IntN(1+bits.Len(uint(k.stops/1000))*2)) // at every scale
		to = min(max(at[i]+reach*(2*t.random.IntN(2)-1), 0), k.stops-1)
	case 2, 3:
		to = t.random.IntN(k.stops)
	}
	at = turned(at, i, to)
	for t.costOf(at) >= bound-stats.Negligible {
		j := t.random.IntN(len(t.knobs))
		if home := t.knobs[j].home; t.random.IntN(2) == 0 {
			at[j] = home
		} else {
			at[j] = home + (at[j]-home)/2
		}
	}
	return at
}
