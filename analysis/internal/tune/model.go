package tune

import "math"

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
}

// noise is the variance of a setting's figures, where that of a knob's whole effect is 1.
func noise(s *setting) float64 { return 2e-4 + 2/float64(fewestFights(s.trials[:len(s.opening)])) }

// covariance is that of two settings.
func (m *model) covariance(a, b []int) float64 {
	const interaction, roughness = 1, 0.05
	product := 1.0
	for i, k := range m.knobs {
		if a[i] == k.home || b[i] == k.home || a[i] < k.home != (b[i] < k.home) {
			continue
		}
		shared := min(k.offset(a[i]), k.offset(b[i]))
		if a[i] == b[i] {
			shared += roughness / math.Sqrt(float64(k.stops))
		}
		product *= 1 + float64(interaction*shared)
	}
	return product
}

func fitModel(knobs []*knob, known []*setting) *model {
	m := &model{knobs: knobs, known: known, prior: known[0].figures}
	// Cholesky's factor of the covariances, and the first of the two substitutions with it.
	factor := make([][]float64, len(known))
	for i, s := range known {
		row := make([]float64, i+1)
		factor[i] = row
		for j := range row {
			sum := m.covariance(s.at, known[j].at)
			for k, x := range factor[j][:j] {
				sum -= float64(x * row[k])
			}
			if j < i {
				row[j] = sum / factor[j][j]
			} else {
				row[j] = math.Sqrt(max(sum, 0) + noise(s))
			}
		}
		weights := make([]float64, len(m.prior))
		addScaled(weights, 1, s.figures)
		addScaled(weights, -1, m.prior)
		for j := range i {
			addScaled(weights, -row[j], m.weights[j])
		}
		m.weights = append(m.weights, divided(weights, row[i]))
	}
	for i := len(known) - 1; i >= 0; i-- {
		divided(m.weights[i], factor[i][i])
		for j := range i {
			addScaled(m.weights[j], -factor[i][j], m.weights[i])
		}
	}
	return m
}

func (m *model) guess(at []int) []float64 {
	figures := append([]float64(nil), m.prior...)
	for i, s := range m.known {
		addScaled(figures, m.covariance(at, s.at), m.weights[i])
	}
	return figures
}

func addScaled(to []float64, scale float64, x []float64) {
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
