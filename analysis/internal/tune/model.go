package tune

import (
	"math"
	"slices"
)

// A model guesses the figures of settings that have not been fought, from those
// that have. It is the mean of a Gaussian process in which each knob's effect is a
// random walk from its home, as suits a staircase, and effects multiply to interact
// (Rasmussen and Williams, Gaussian Processes for Machine Learning, algorithm 2.1).
//
// It does its own algebra, because gonum's fuses multiplications on some processors,
// and the search must take the same path on all.
type model struct {
	knobs   []*knob
	known   []*setting
	prior   []float64   // the figures that it falls back on
	weights [][]float64 // by known setting, then figure

	factorsOf map[[2]int][]float64 // by knob and stop
	scratch   []float64
}

// covariances returns those of a setting with the first n that are known.
func (m *model) covariances(at []int, n int) []float64 {
	all := m.scratch[:n]
	for j := range all {
		all[j] = 1
	}
	for i, k := range m.knobs {
		if at[i] != k.home {
			for j, factor := range m.factors(i, at[i])[:n] {
				all[j] *= factor
			}
		}
	}
	return all
}

// factors returns what a knob away from its home multiplies the covariance with each known setting by.
func (m *model) factors(knob, stop int) []float64 {
	if known := m.factorsOf[[2]int{knob, stop}]; known != nil {
		return known
	}
	const roughness = 0.05
	k, factors := m.knobs[knob], slices.Repeat([]float64{1}, len(m.known))
	for j, s := range m.known {
		switch other := s.at[knob]; {
		case other == stop:
			factors[j] += k.offset(stop) + roughness/math.Sqrt(float64(k.stops))
		case other != k.home && other < k.home == (stop < k.home):
			factors[j] += min(k.offset(stop), k.offset(other))
		}
	}
	m.factorsOf[[2]int{knob, stop}] = factors
	return factors
}

func (t *tuner) fitModel(known []*setting) *model {
	m := &model{knobs: t.knobs, known: known, prior: known[0].figures}
	m.factorsOf, m.scratch = map[[2]int][]float64{}, make([]float64, len(known))
	m.weights = solve(len(known), func(i int) (covariances []float64, noise float64, values []float64) {
		values = slices.Clone(known[i].figures)
		addScaled(values, -1, m.prior)
		// The variance of a setting's figures, where that of a knob's whole effect is 1.
		noise = 2e-4 + 2/float64(fewestFights(known[i].trials[:t.Cells]))
		return m.covariances(known[i].at, i+1), noise, values
	})
	return m
}

// solve returns the weights of n observations in a Gaussian process, by Cholesky's factor. Each gives its
// covariances with those before it and itself, its noise, and its values, which solve may change.
func solve(n int, observe func(i int) (covariances []float64, noise float64, values []float64)) [][]float64 {
	factor, weights := make([][]float64, n), make([][]float64, n)
	for i := range n {
		covariances, noise, values := observe(i)
		row := make([]float64, i+1)
		factor[i] = row
		for j, sum := range covariances {
			for k, x := range factor[j][:j] {
				sum -= float64(x * row[k])
			}
			if j < i {
				row[j] = sum / factor[j][j]
				addScaled(values, -row[j], weights[j])
			} else {
				row[j] = math.Sqrt(max(sum, 0) + noise)
			}
		}
		weights[i] = divided(values, row[i])
	}
	for i := n - 1; i >= 0; i-- {
		divided(weights[i], factor[i][i])
		for j := range i {
			addScaled(weights[j], -factor[i][j], weights[i])
		}
	}
	return weights
}

func (m *model) guess(at []int) []float64 {
	figures := append([]float64(nil), m.prior...)
	for i, covariance := range m.covariances(at, len(m.known)) {
		addScaled(figures, covariance, m.weights[i])
	}
	return figures
}

func addScaled(to []float64, scale float64, x []float64) {
	x = x[:len(to)]
	for i := range to {
		to[i] += float64(scale * x[i])
	}
}

func divided(x []float64, by float64) []float64 {
	for i := range x {
		x[i] /= by
	}
	return x
}
