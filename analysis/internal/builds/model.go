package builds

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A model is a regression of the figure on the options and on some of their pairs: logistic for a
// rate, and otherwise linear. It is fitted by Newton's method (McCullagh and Nelder, 1989).
//
// Each coefficient has a wide normal prior (after Gelman, Jakulin, Pittau and Su, 2008). That keeps the log odds
// finite where builds always win or always lose, and leaves wide an interval that the fights do not settle.
// Adding a win and a loss to each build would not do: it bends the tails, and the bend looks like synergy.
type model struct {
	*Study
	terms []pair // those in the model

	// The columns are the options, then a constant, then the terms.
	coefficients []float64
	columns      [][]int // by row: those in which it has a 1

	predicted []float64 // by row, on the scale of the regression
	weights   []float64 // by row: its information
	residuals []float64 // by row: its part of the gradient
	root      *mat.TriDense

	// dispersion is how many times the variance of the residuals is what the weights imply.
	dispersion float64
	perRow     float64 // the mean number of fights

	holders map[pair][]int32 // the rows that have each pair
	indexed int              // how many rows that covers
}

// The precisions of the priors: standard deviations of 5 and 3 in log odds. A linear model has
// no infinite coefficients, and needs only enough to tell apart columns that add up alike.
const (
	optionPrecision = 1.0 / 25
	pairPrecision   = 1.0 / 9
	leastPrecision  = 1e-6
)

func newModel(s *Study) *model {
	m := &model{Study: s, coefficients: make([]float64, len(s.groups)+1), holders: map[pair][]int32{}}
	for _, e := range s.rows {
		m.perRow += float64(e.N) / float64(len(s.rows))
	}
	if !s.goal.Rate {
		m.coefficients[len(s.groups)] = s.rows[0].Mean
	}
	m.fit()
	return m
}

func (m *model) precision(column int) float64 {
	switch {
	case !m.goal.Rate:
		return leastPrecision
	case column > len(m.groups):
		return pairPrecision
	case column == len(m.groups):
		return optionPrecision / 100
	}
	return optionPrecision
}

// size is a row's fights. A linear model counts them against the mean, which keeps its matrix well conditioned.
func (m *model) size(e *entry) float64 {
	if m.goal.Rate {
		return float64(e.N)
	}
	return float64(e.N) / m.perRow
}

// figure undoes the link function.
func (m *model) figure(predicted float64) float64 {
	if m.goal.Rate {
		return 1 / (1 + math.Exp(-predicted))
	}
	return predicted
}

func (m *model) fitted(row int) float64 { return m.figure(m.predicted[row]) }

func (m *model) columnsOf(b Build) []int {
	columns := append(slices.Clip(b), len(m.groups))
	for i, p := range m.terms {
		if p.in(b) {
			columns = append(columns, len(m.groups)+1+i)
		}
	}
	return columns
}

// evaluate predicts each row from some coefficients, and returns minus their log posterior.
func (m *model) evaluate(coefficients []float64) (loss float64) {
	for i, e := range m.rows {
		var x float64
		for _, c := range m.columns[i] {
			x += coefficients[c]
		}
		n, fitted := m.size(e), m.figure(x)
		m.predicted[i], m.weights[i], m.residuals[i] = x, n, n*(e.Mean-fitted)
		if m.goal.Rate {
			m.weights[i] *= fitted * (1 - fitted)
			loss += n * (max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) - e.Mean*x)
		} else {
			loss += n * (e.Mean - x) * (e.Mean - x) / 2
		}
	}
	for c, x := range coefficients {
		loss += m.precision(c) * x * x / 2
	}
	return loss
}

// factor is the Cholesky factor of the information matrix, for some weights of the rows.
func (m *model) factor(weights []float64, precision func(column int) float64) *mat.Cholesky {
	size := len(m.coefficients)
	cells := make([]float64, size*size)
	for i, columns := range m.columns {
		for j, a := range columns {
			for _, b := range columns[j:] {
				cells[a*size+b] += weights[i]
			}
		}
	}
	var factor mat.Cholesky
	for more := 1.0; ; more *= 10 { // rounding can undo a prior that is tiny beside the data
		for c := range size {
			cells[c*size+c] += more * precision(c)
		}
		if factor.Factorize(mat.NewSymDense(size, cells)) || more > 1e30 {
			return &factor
		}
	}
}

// rootOf returns R, such that R times its transpose is the inverse of the factored matrix.
func rootOf(factor *mat.Cholesky) *mat.TriDense {
	var root mat.TriDense
	_ = root.InverseTri(factor.RawU()) // it only warns of a poor condition, which columns that add up alike cause
	return &root
}

// fit takes in any new rows and terms, and starts from the coefficients that it has.
func (m *model) fit() {
	rows := len(m.rows)
	m.columns, m.predicted = make([][]int, rows), make([]float64, rows)
	m.weights, m.residuals = make([]float64, rows), make([]float64, rows)
	for i, e := range m.rows {
		m.columns[i] = m.columnsOf(e.build)
	}
	size := len(m.groups) + 1 + len(m.terms)
	m.coefficients = append(m.coefficients, make([]float64, size-len(m.coefficients))...)

	const mostSteps, mostHalvings, longestStep, closeEnough = 100, 30, 4.0, 1e-9
	loss, factor := m.evaluate(m.coefficients), m.factor(m.weights, m.precision)
	for range mostSteps {
		gradient, step := make([]float64, size), make([]float64, size)
		for c, x := range m.coefficients {
			gradient[c] = -m.precision(c) * x
		}
		for i, columns := range m.columns {
			for _, c := range columns {
				gradient[c] += m.residuals[i]
			}
		}
		_ = factor.SolveVecTo(mat.NewVecDense(size, step), mat.NewVecDense(size, gradient)) // as in rootOf
		if !m.goal.Rate {
			floats.Add(m.coefficients, step)
			m.evaluate(m.coefficients)
			break
		}
		if floats.Dot(gradient, step) < closeEnough*(1+loss/1000) {
			break
		}
		from, before := slices.Clone(m.coefficients), loss
		length := min(1, longestStep/floats.Norm(step, math.Inf(1)))
		for range mostHalvings {
			floats.AddScaledTo(m.coefficients, from, length, step)
			loss, length = m.evaluate(m.coefficients), length/2
			if loss <= before {
				break
			}
		}
		factor = m.factor(m.weights, m.precision)
	}
	m.root, m.dispersion = rootOf(factor), 0
	m.dispersion = m.scatter(nil, 0) * m.inflation()
}

// inflation makes up for the residuals of a sample being fitted to.
func (m *model) inflation() float64 {
	if m.Complete {
		return 1
	}
	return float64(len(m.rows)) / float64(max(len(m.rows)-len(m.coefficients), 1))
}

// scatter is the dispersion of some rows, or with nil of all, once their predictions have moved by shift. It is never
// below that of all. Where every build was fought, the only error is that of the fights. In a sample, what the
// model misses is error too, since other builds might have been drawn (quasi-likelihood; Wedderburn, 1974).
func (m *model) scatter(rows []int32, shift float64) float64 {
	var variance, weight float64
	add := func(i int) {
		e := m.rows[i]
		switch left := m.residuals[i] - shift*m.weights[i]; {
		case !m.Complete:
			variance += left * left
		case !m.goal.Rate:
			variance += m.size(e) * m.size(e) * m.variance(e)
		}
		weight += m.weights[i]
	}
	for _, i := range rows {
		add(int(i))
	}
	for i := 0; rows == nil && i < len(m.rows); i++ {
		add(i)
	}
	least := m.dispersion
	if m.goal.Rate {
		least = max(least, 1)
		weight++ // rows that always win have no weight
	}
	return max(variance/weight, least)
}

// quadratic is the variance, at a dispersion of 1, of a weighted sum of coefficients.
func quadratic(root *mat.TriDense, weights []float64) float64 {
	raw := root.RawTriangular()
	sum := make([]float64, raw.N)
	for c, w := range weights {
		if w != 0 {
			floats.AddScaled(sum[c:], w, raw.Data[c*raw.Stride:][c:raw.N])
		}
	}
	return floats.Dot(sum, sum)
}

// around is an estimate on the scale of the regression. Solved builds leave an error only where
// some always win or always lose.
func (m *model) around(value, variance, z float64) stats.Estimate {
	const solvedVariance, priorsPull = 1e-4, 1e-3
	if math.Abs(value) < priorsPull*m.threshold() {
		value = 0
	}
	if m.effort.Exact && m.Complete && variance < solvedVariance {
		variance = 0
	}
	return stats.Around(settled(value), settled(z*math.Sqrt(variance)))
}

// lead is an option's coefficient, minus the mean of some options'. rows are those that have it.
func (m *model) lead(option int, others []int, rows []int32, z float64) stats.Estimate {
	weights := make([]float64, len(m.coefficients))
	weights[option] = 1
	for _, o := range others {
		weights[o] -= 1 / float64(len(others))
	}
	return m.around(floats.Dot(weights, m.coefficients), m.scatter(rows, 0)*quadratic(m.root, weights), z)
}

// onFigure is what a lead is worth to some rows that have it, in the figure's own units.
func (m *model) onFigure(lead stats.Estimate, rows []int32) stats.Estimate {
	worth := func(x float64) (sum float64) {
		for _, i := range rows {
			without := m.predicted[i] - lead.Value
			sum += m.figure(without+x) - m.figure(without)
		}
		return settled(sum / float64(len(rows)))
	}
	return stats.Estimate{Value: worth(lead.Value), Low: worth(lead.Low), High: worth(lead.High)}
}

// trust is the share of the rows' scatter around the model that is not the noise of their fights.
func (m *model) trust() float64 {
	var noise, scatter float64
	for i, e := range m.rows {
		noise, scatter = noise+m.variance(e), scatter+(e.Mean-m.fitted(i))*(e.Mean-m.fitted(i))
	}
	if scatter <= noise {
		return 0
	}
	return 1 - noise/scatter
}
