package analysis

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// A Measured sums up one of the game's own measures, over the fights that counted: all, or those in which
// its when held. If none did, it has no value, and all but Fights and Counted are NaN.
type Measured struct {
	Estimate          // the mean, which for a condition is its rate
	Fights   int64    `json:"fights"`  // that counted; 0 if the figures are exact
	Counted  Estimate `json:"counted"` // their share of all fights

	// Few says that too few fights counted, for a measure with so long a tail, to trust the interval.
	Few bool `json:"few,omitempty"`

	Min float64 `json:"min"`
	P10 float64 `json:"p10"`
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	Max float64 `json:"max"`

	Label string `json:"label,omitempty"`
	Unit  string `json:"unit,omitempty"`
}

// noValue is the estimate of a figure for which no fight counted.
var noValue = stats.Exactly(math.NaN())

func sampledMeasure(t sim.Tally, tallied sim.MeasureTally) Measured {
	moments := t.Figures[tallied.Name]
	m := spreadOf(tallied.Measure, tallied.Histogram.Bins(), tallied.Min, tallied.Max)
	m.Fights = moments.Count()
	if tallied.Conditional {
		m.Counted = stats.Rate(m.Fights, t.Fights)
	}
	switch values := unboundedOf(moments, tallied); {
	case m.Fights == 0:
	case tallied.Condition:
		m.Estimate = meanOf(tallied.Definition(), moments)
		m.Few = tallied.Conditional && stats.Unbounded{Sample: values.Sample}.Few()
	default:
		m.Estimate, m.Few = values.Interval(1), values.Few()
	}
	return m
}

func unboundedOf(m sim.Moments, tallied sim.MeasureTally) stats.Unbounded {
	return stats.Unbounded{Sample: sampleOf(m), Skewness: m.Skewness(), Min: tallied.Min, Max: tallied.Max}
}

func solvedMeasure(s *sim.Solution, solved sim.SolvedMeasure) Measured {
	m := spreadOf(solved.Measure, solved.Values, math.Inf(-1), math.Inf(1))
	m.Estimate = stats.Exactly(s.Figures[solved.Name])
	if solved.Conditional {
		m.Counted = exactRate(weightOf(solved.Values)).Estimate
	}
	return m
}

func weightOf(bins []sim.Bin) (total float64) {
	for _, bin := range bins {
		total += bin.Weight
	}
	return total
}

// spreadOf fills in the percentiles, from bins whose values are known to lie from least to most.
func spreadOf(of sim.Measure, bins []sim.Bin, least, most float64) Measured {
	m := Measured{Estimate: noValue, Counted: stats.Exactly(1), Label: of.Label, Unit: of.Unit}
	if len(bins) == 0 {
		m.Min, m.P10, m.P50, m.P90, m.Max = m.Value, m.Value, m.Value, m.Value, m.Value
		return m
	}
	weights := make([]float64, len(bins))
	for i, bin := range bins {
		weights[i] = bin.Weight
	}
	m.Min, m.Max = max(bins[0].Low, least), min(bins[len(bins)-1].High, most)
	at := func(share float64) float64 {
		bin := bins[stats.Quantile(weights, share)]
		return stats.Roundest(max(bin.Low, least), min(bin.High, most))
	}
	m.P10, m.P50, m.P90 = at(0.1), at(0.5), at(0.9)
	return m
}

// talliedMeasure finds a measure in a tally. It is the zero one for any other figure.
func talliedMeasure(t sim.Tally, f sim.Figure) sim.MeasureTally {
	if i := slices.IndexFunc(t.Measures, func(m sim.MeasureTally) bool { return m.Name == f }); i >= 0 {
		return t.Measures[i]
	}
	return sim.MeasureTally{}
}

// A ValueRate is the share of a measure's counted fights whose value is From, up to but not including To.
// Where the two are equal, it is that one value. The last bar includes its To.
type ValueRate struct {
	From  float64  `json:"from"`
	To    float64  `json:"to"`
	Share Estimate `json:"share"`

	// Tail marks a bar at either end that gathers the rarest values, and may be of any width.
	Tail bool `json:"tail,omitempty"`
}

// histograms gives the bars of each measure that is a number and has a value.
func (t *trial) histograms() (all map[sim.Figure][]ValueRate) {
	result := t.result()
	for i, of := range t.figures().Measures {
		m := result.Measures[of.Name]
		if of.Condition || math.IsNaN(m.Value) {
			continue
		}
		var bins []stats.Bin
		for _, bin := range t.bins(i) {
			bins = append(bins, stats.Bin{Low: max(bin.Low, m.Min), High: min(bin.High, m.Max), Weight: bin.Weight})
		}
		counted := Result{Exact: result.Exact, Fights: m.Fights}
		var bars []ValueRate
		for _, bar := range stats.Histogram(bins) {
			bars = append(bars, ValueRate{bar.Low, bar.High, shareBand(counted, bar.Weight, stats.Z95), bar.Tail})
		}
		all = withFigure(all, of.Name, bars)
	}
	return all
}

func (t *trial) bins(measure int) []sim.Bin {
	if t.solved() {
		return t.solution.Measures[measure].Values
	}
	return t.tally.Measures[measure].Histogram.Bins()
}
