package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An Estimate is a figure's Value, and the Low and High end of its 95% confidence interval. When
// it is exact, all three are equal. Margin() is the distance from the value to the farther end,
// and Holds(x) reports whether x lies in the interval.
type Estimate = stats.Estimate

// A Span is the values from Low to High, both included.
type Span = stats.Span

// A Rate is the share of fights in which something happened. Count is the number
// of those fights, and 0 when the rate is exact.
type Rate struct {
	Count int64 `json:"count"`
	Estimate
}

// A Result sums up the fights of one scenario.
type Result struct {
	// Fights is the number of fights behind the figures: 0 if they are exact, or if
	// the study was stopped before this scenario's first fight.
	Fights  int64 `json:"fights"`
	Exact   bool  `json:"exact"`
	Partial bool  `json:"partial,omitempty"` // stopped before all its fights were done

	Outcomes Outcomes   `json:"outcomes"`
	Rounds   Rounds     `json:"rounds"`
	Players  SideResult `json:"players"`
	Monsters SideResult `json:"monsters"`

	// Measures holds the game's own figures, by name.
	Measures map[sim.Figure]Measured `json:"measures"`

	// Waves is the share of all fights in which the players beat each wave. It is
	// nil with only one.
	Waves []Rate `json:"waves,omitempty"`
}

// Outcomes are the ways that fights end, from the players' side.
type Outcomes struct {
	Win     Rate `json:"win"`
	Loss    Rate `json:"loss"`
	Draw    Rate `json:"draw"`
	Timeout Rate `json:"timeout"`
}

// Of returns the rate of one outcome.
func (o Outcomes) Of(outcome sim.Outcome) Rate {
	return [...]Rate{sim.Win: o.Win, sim.Loss: o.Loss, sim.Draw: o.Draw, sim.Timeout: o.Timeout}[outcome]
}

// Rounds is the mean length of a fight, the shortest and the longest, and the lengths
// within which a tenth, a half and nine tenths of fights end.
type Rounds struct {
	Estimate
	Min int `json:"min"`
	P10 int `json:"p10"`
	P50 int `json:"p50"`
	P90 int `json:"p90"`
	Max int `json:"max"`
}

// A SideResult is what is left of a side, as means over all fights, won or not.
type SideResult struct {
	HPLeft    Estimate `json:"hp_left"` // as a share of its hp at spawn
	Survivors Estimate `json:"survivors"`
}

// field is where a figure has a field of its own, or nil.
func (r *Result) field(f sim.Figure) *Estimate {
	switch f { //nolint:exhaustive // any other figure goes in Measures
	case sim.FigureWin:
		return &r.Outcomes.Win.Estimate
	case sim.FigureLoss:
		return &r.Outcomes.Loss.Estimate
	case sim.FigureDraw:
		return &r.Outcomes.Draw.Estimate
	case sim.FigureTimeout:
		return &r.Outcomes.Timeout.Estimate
	case sim.FigureRounds:
		return &r.Rounds.Estimate
	case sim.FigureHPLeft:
		return &r.Players.HPLeft
	case sim.FigureSurvivors:
		return &r.Players.Survivors
	case sim.FigureMonstersHPLeft:
		return &r.Monsters.HPLeft
	case sim.FigureMonstersSurvivors:
		return &r.Monsters.Survivors
	default:
		return nil
	}
}

// set enters a built-in figure. One with no field of its own is kept as a measure without percentiles.
func (r *Result) set(f sim.Figure, e Estimate) {
	if field := r.field(f); field != nil {
		*field = e
		return
	}
	m := spreadOf(sim.Measure{}, nil, 0, 0)
	m.Estimate, m.Fights = e, r.Fights
	r.Measures = withFigure(r.Measures, f, m)
}

// Of returns any figure. It is NaN for a measure towards which no fight counted.
func (r Result) Of(f sim.Figure) Estimate {
	if m, found := r.Measures[f]; found {
		return m.Estimate
	}
	return *cmp.Or(r.field(f), &noValue)
}

// Decided is the players' share p of the fights that one side won, so the odds
// are p to 1-p. It reports false if there were none.
func (r Result) Decided() (Estimate, bool) {
	win, loss := r.Outcomes.Win, r.Outcomes.Loss
	switch {
	case win.Value+loss.Value == 0:
		return Estimate{}, false
	case r.Exact:
		return stats.Exactly(win.Value / (win.Value + loss.Value)), true
	}
	return stats.Rate(win.Count, win.Count+loss.Count), true
}

// measured reports whether the result rests on anything.
func (r Result) measured() bool { return r.Exact || r.Fights > 0 }

// shareBand bounds, to z standard errors, the mean of a figure from 0 to 1 in a result's fights.
func shareBand(r Result, share, z float64) Estimate {
	if r.Exact {
		return stats.Exactly(share)
	}
	return stats.Share(share, r.Fights, z)
}

var builtIn = sim.Figures{}.All()

// withFigure adds a figure to a map, which may be nil.
func withFigure[T any](figures map[sim.Figure]T, f sim.Figure, value T) map[sim.Figure]T {
	if figures == nil {
		figures = map[sim.Figure]T{}
	}
	figures[f] = value
	return figures
}

// Sampled estimates a scenario's figures from a tally of its fights.
func Sampled(t sim.Tally) Result {
	count := func(o sim.Outcome) Rate { return Rate{Count: t.Outcomes[o]} }
	r := Result{
		Fights:   t.Fights,
		Outcomes: Outcomes{count(sim.Win), count(sim.Loss), count(sim.Draw), count(sim.Timeout)},
		Rounds:   roundsOf(t.Rounds),
	}
	for _, f := range builtIn {
		r.set(f.Name, meanOf(f, t.Figures[f.Name]))
	}
	for _, m := range t.Measures {
		r.Measures = withFigure(r.Measures, m.Name, sampledMeasure(t, m))
	}
	for _, beaten := range t.Waves {
		r.Waves = append(r.Waves, rateOf(beaten, t.Fights))
	}
	return r
}

// solvedResult gives a scenario's exact figures as a Result.
func solvedResult(s *sim.Solution) Result {
	r := Result{Exact: true, Rounds: roundsOf(s.Rounds)}
	for _, f := range builtIn {
		r.set(f.Name, stats.Exactly(s.Figures[f.Name]))
	}
	for _, m := range s.Measures {
		r.Measures = withFigure(r.Measures, m.Name, solvedMeasure(s, m))
	}
	for _, beaten := range s.Waves {
		r.Waves = append(r.Waves, exactRate(beaten))
	}
	return r
}

func sampleOf(m sim.Moments) stats.Sample {
	return stats.Sample{N: m.Count(), Mean: m.Mean(), Variance: m.Variance()}
}

func meanOf(f *inspect.Definition, m sim.Moments) Estimate {
	if f.Kind == inspect.Condition {
		count, _ := m.Totals()
		return stats.Rate(count, m.Count())
	}
	mean, most := sampleOf(m).Positive(), math.Inf(1)
	if f.Kind == inspect.Share && mean.Value <= 1 { // few games let a side end above its spawn hp
		most = 1
	}
	return stats.Clamp(mean, 0, most)
}

func rateOf(count, n int64) Rate { return Rate{count, stats.Rate(count, n)} }

// exactRate keeps a sum of many chances from passing 1 by a rounding error.
func exactRate(p float64) Rate { return Rate{Estimate: stats.Exactly(min(p, 1))} }

// roundsOf gives the quantiles of some lengths, which are weighted by counts or by chances.
func roundsOf[W int64 | float64](weights map[int]W) Rounds {
	q := stats.Quantiles(weights, 0, 0.1, 0.5, 0.9, 1)
	return Rounds{Min: q[0], P10: q[1], P50: q[2], P90: q[3], Max: q[4]}
}

// pooledResult is that of a fight in one of some trials, each as likely.
func pooledResult(trials []*trial) Result {
	if len(trials) == 1 {
		return trials[0].result()
	}
	if trials[0].solved() {
		var solutions []*sim.Solution
		for _, t := range trials {
			solutions = append(solutions, t.solution)
		}
		return solvedResult(mixed(solutions))
	}
	var all sim.Tally
	for _, t := range trials {
		tally := t.tally
		tally.Waves = nil
		all.Merge(tally)
	}
	return Sampled(all)
}

// mixed is the solution of a fight that is one of some, each as likely. It has no waves.
func mixed(solutions []*sim.Solution) *sim.Solution {
	share := 1 / float64(len(solutions))
	all := &sim.Solution{Figures: map[sim.Figure]float64{}, Rounds: map[int]float64{}}
	for _, s := range solutions {
		for f, mean := range s.Figures {
			all.Figures[f] += float64(share * mean)
		}
		for length, chance := range s.Rounds {
			all.Rounds[length] += float64(share * chance)
		}
	}
	for i, m := range solutions[0].Measures {
		m.Values = nil
		var total float64
		for _, s := range solutions {
			if counted := weightOf(s.Measures[i].Values); counted > 0 {
				total += float64(share * counted * s.Figures[m.Name])
			}
			for _, bin := range s.Measures[i].Values {
				bin.Weight *= share
				m.Values = append(m.Values, bin)
			}
		}
		if m.Conditional { // its mean is over the fights that count, of which each solution has its own share
			all.Figures[m.Name] = total / weightOf(m.Values)
		}
		lists.SortBy(m.Values, func(bin sim.Bin) float64 { return bin.Low })
		all.Measures = append(all.Measures, m)
	}
	return all
}

// sampleOf sums up a figure of the trial. It is empty if no fight counted towards the figure.
func (t *trial) sampleOf(f sim.Figure) stats.Sample {
	if !t.solved() {
		return sampleOf(t.tally.Figures[f])
	}
	if x := exactly(t.solution, f); !math.IsNaN(x) {
		return stats.Known(x)
	}
	return stats.Sample{}
}

func otherSide[T any](figures map[sim.Figure]T) map[sim.Figure]T {
	turned := map[sim.Figure]T{}
	maps.Copy(turned, figures)
	for a, b := range map[sim.Figure]sim.Figure{
		sim.FigureWin: sim.FigureLoss, sim.FigureHPLeft: sim.FigureMonstersHPLeft,
		sim.FigureSurvivors: sim.FigureMonstersSurvivors,
	} {
		turned[a], turned[b] = figures[b], figures[a]
	}
	return turned
}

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
