package tune

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A series is one figure of one cell, on a scale on which knobs act about linearly and add up.
type series struct {
	cell, column int
	share        bool
	sign         float64 // of the players' lead on it, or 0
	scale        float64 // for one that is no share, how much of it is 1
}

// probit is nearly the normal quantile of a share, from -5.2 to 5.2: Tukey's lambda distribution at 1/8 (Hastings,
// Mosteller, Tukey and Winsor, 1947). Square roots round alike on every processor, and logarithms do not.
func probit(p float64) float64 {
	root := func(x float64) float64 { return math.Sqrt(math.Sqrt(math.Sqrt(min(max(x, 0), 1)))) }
	return float64(mostProbit * (root(p) - root(1-p)))
}

const mostProbit = 5.2

// shares holds the inverse of probit, at even steps.
var shares = func() (table [257]float64) {
	for i := range table {
		for step := 0.5; step > 1e-9; step /= 2 {
			if probit(table[i]+step) <= mostProbit*(float64(i)/128-1) {
				table[i] += step
			}
		}
	}
	return table
}()

func (s series) scaled(x float64) float64 {
	if s.share {
		return probit(x)
	}
	return x / s.scale
}

// natural undoes scaled. A share goes on a little past its ends, so that there is still a way back.
func (s series) natural(y float64) float64 {
	if !s.share {
		return float64(y * s.scale)
	}
	const slope, from = 0.01, 2.5
	at := float64(min(max(y/mostProbit+1, 0), 1.999) * 128)
	low := shares[int(at)]
	beyond := y - min(max(y, -from), from)
	return low + float64((at-math.Floor(at))*(shares[int(at)+1]-low)) + float64(slope*beyond)
}

// read returns the series' value in a trial, and its variance. Where all fights went one way, the lead says how far.
func (s series) read(t *Trial) (y, variance float64) {
	e := t.Figures[s.column]
	y = s.scaled(e.Value)
	margin := min(y-s.scaled(e.Low), s.scaled(e.High)-y) / stats.Z95
	if !s.share {
		return y, min(float64(margin*margin), 1)
	}
	least := 0.5 / float64(t.Fights+1)
	if t.Exact {
		least = 1e-4
	}
	if e.Value < least || e.Value > 1-least {
		y = probit(min(max(e.Value, least), 1-least))
		if lead := float64(s.sign * t.Lead); lead*y > 0 {
			y = math.Copysign(min(max(math.Abs(lead), math.Abs(y)), 12), y)
		}
		return y, 0.1
	}
	return y, float64(margin * margin)
}

// A surface says how the series change as the knobs turn from the descent's centre. For each series it is the
// mean of a Gaussian process in which the knobs' effects add up, each a slope and a random walk, and knobs
// of a family share a part of their slope. What does not add up counts as noise, which grows with the distance.
type surface struct {
	base    []float64  // by series, at the centre
	stops   [][]int    // by knob, those that it is worth trying
	effects [][]effect // by knob, one for each series that it moves
}

type effect struct {
	series int
	by     []float64 // for each of the knob's stops
}

// A datum is a trial's value, and the distance of each knob that its cell reads from the centre.
type datum struct {
	y, variance float64
	away        []step
	families    []float64 // the sum of those distances, by family
	distance    float64   // squared
}

// A step is how far a knob is from the centre, and whether it has come to (1) or left (-1) a home that is no number.
type step struct{ by, jump float64 }

func (k *knob) stepTo(from, to int) step {
	s := step{by: (k.position(to) - k.position(from)) / k.span}
	if !k.Known && from != to && (from == k.home || to == k.home) {
		s.jump = map[bool]float64{true: 1, false: -1}[to == k.home]
	}
	return s
}

const (
	familyWeight = 0.5
	mostData     = 120
)

func (a step) covariance(b step) float64 {
	const roughness, jump = 0.03, 0.02
	sum := float64(a.by*b.by) + float64(jump*a.jump*b.jump)
	if a.by*b.by > 0 {
		sum += float64(roughness * min(math.Abs(a.by), math.Abs(b.by)))
	}
	return sum
}

func (a *datum) covariance(b *datum) (sum float64) {
	for i, s := range a.away {
		if s != (step{}) {
			sum += s.covariance(b.away[i])
		}
	}
	for i, by := range a.families {
		sum += float64(familyWeight * by * b.families[i])
	}
	return sum
}

// fitSurface fits every series around the centre.
func (d *descent) fitSurface() *surface {
	f := &surface{effects: make([][]effect, len(d.knobs))}
	for i, k := range d.knobs {
		f.stops = append(f.stops, k.around(d.centre.at[i]))
	}
	for i, s := range d.series {
		data := d.dataFor(s)
		if data == nil {
			f.base = append(f.base, math.NaN())
			continue
		}
		base, weights := fitSeries(data)
		f.base = append(f.base, base)
		for j, index := range d.Reads[s.cell] {
			k, by := d.knobs[index], make([]float64, len(f.stops[index]))
			var shared float64
			for n, x := range data {
				shared += float64(familyWeight * weights[n] * x.families[k.Family])
			}
			for o, stop := range f.stops[index] {
				to := k.stepTo(d.centre.at[index], stop)
				by[o] = float64(shared * to.by)
				for n, x := range data {
					if x.away[j] != (step{}) {
						by[o] += float64(weights[n] * to.covariance(x.away[j]))
					}
				}
			}
			f.effects[index] = append(f.effects[index], effect{i, by})
		}
	}
	return f
}

// dataFor returns the trials of a series that are nearest to the centre, the nearest first.
func (d *descent) dataFor(s series) (data []*datum) {
	for _, t := range d.byCell[s.cell] {
		if t.Failed || t.Figures == nil || math.IsNaN(t.Figures[s.column].Value) {
			continue
		}
		x := &datum{families: make([]float64, d.families)}
		x.y, x.variance = s.read(t)
		for _, i := range d.Reads[s.cell] {
			to := d.knobs[i].stepTo(d.centre.at[i], t.users[0].at[i])
			x.away, x.distance = append(x.away, to), x.distance+float64(to.by*to.by)+math.Abs(to.jump)/50
			x.families[d.knobs[i].Family] += to.by
		}
		data = append(data, x)
	}
	lists.SortBy(data, func(x *datum) float64 { return x.distance })
	return data[:min(len(data), mostData)]
}

// fitSeries returns a series' value at the centre, and the weight of each datum. The variance of the
// slopes is estimated from the data, by the method of moments.
func fitSeries(data []*datum) (base float64, weights []float64) {
	const leastNoise, bend, level = 1e-4, 0.15, 4.0
	near := data[0].y
	var moved, reach float64
	for _, x := range data {
		moved += float64((x.y-near)*(x.y-near)) - x.variance/2
		reach += x.covariance(x)
	}
	slopes := max(moved/(reach+1e-9), 1e-3)
	row := make([]float64, len(data))
	solved := solve(len(data), func(i int) (covariances []float64, noise float64, values []float64) {
		x := data[i]
		for j, other := range data[:i+1] {
			row[j] = level + float64(slopes*x.covariance(other))
		}
		far := float64(slopes * x.distance)
		beyond := max(math.Abs(x.y)-2.5, 0) // where a share is a poor guide
		noise = leastNoise + x.variance + float64(bend*far*(x.distance+0.05)) + float64(0.1*beyond*beyond)
		return row[:i+1], noise, []float64{x.y - near}
	})
	base = near
	for _, w := range solved {
		base, weights = base+float64(level*w[0]), append(weights, float64(slopes*w[0]))
	}
	return base, weights
}

// around returns a stop, and then some others at every distance from it: round ones where there are many.
func (k *knob) around(stop int) []int {
	stops := []int{stop, k.home}
	for by := 1.0; by < float64(2*k.stops); by = max(by+1, float64(by*1.35)) {
		for _, to := range []int{stop - int(by), stop + int(by)} {
			to = min(max(to, 0), k.stops-1)
			near := lists.Filter(append(k.rounder(to), to), func(other int) bool {
				return other >= 0 && other < k.stops && math.Abs(float64(other-to)) <= by/6
			})
			lists.SortBy(near, k.cost)
			stops = append(stops, near[0])
		}
	}
	return slices.Clip(lists.Unique(stops))
}
