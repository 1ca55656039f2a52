package tune

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// An aim is a claim on some series. It keeps a margin from the ends of the band, since a setting
// near one takes very many fights to confirm.
type aim struct {
	Claim
	goal        int
	now, before []int // series

	// The band, and the margin at each end. They are on the series' scale if it is a single one.
	edges, margins stats.Span
	single         bool
}

// newAim gives a claim its series, which are added to the descent's if new.
func (d *descent) newAim(goal int, c Claim) aim {
	a := aim{Claim: c, goal: goal, single: len(c.Cells) == 1 && c.Before == nil && !c.Spread}
	var size float64
	for _, x := range []float64{c.Band.Low, c.Band.High, d.all[0].trials[c.Cells[0]].Figures[c.Column].Value} {
		if !math.IsInf(x, 0) && !math.IsNaN(x) && size < 1e-6 {
			size = math.Abs(x)
		}
	}
	if c.Share || size < 1e-6 {
		size = 1
	}
	for i, cell := range c.All() {
		at := slices.IndexFunc(d.series, func(s series) bool { return s.cell == cell && s.column == c.Column })
		if at < 0 {
			at, d.series = len(d.series), append(d.series, series{cell, c.Column, c.Share, 0, size / 3})
			if c.Guide == Lean {
				d.series[at].sign = c.Sign
			}
		}
		if i < len(c.Cells) {
			a.now = append(a.now, at)
		} else {
			a.before = append(a.before, at)
		}
	}
	const margin, forTrend = 0.04, 0.02
	by := min((c.Band.High-c.Band.Low)/4, float64(margin*size))
	if c.Before != nil {
		by = float64(forTrend * size)
	}
	band := c.open()
	a.edges, a.margins = band, stats.Span{Low: by, High: by}
	if s := d.series[a.now[0]]; a.single {
		a.edges = stats.Span{Low: s.scaled(band.Low), High: s.scaled(band.High)}
		a.margins = stats.Span{Low: s.scaled(band.Low+by) - a.edges.Low, High: a.edges.High - s.scaled(band.High-by)}
		if math.IsInf(band.Low, 0) {
			a.edges.Low, a.margins.Low = band.Low, 0
		}
		if math.IsInf(band.High, 0) {
			a.edges.High, a.margins.High = band.High, 0
		}
	}
	const least = 0.02 // on the series' scale, for a band of no width
	floor := least
	if !a.single {
		floor = least * size / 3
	}
	a.margins = stats.Span{Low: max(a.margins.Low, floor), High: max(a.margins.High, floor)}
	return a
}

// A point is a value for each series, on both its scales.
type point struct{ scaled, natural []float64 }

// miss is 0 for a point that meets the claim with its margins, times room; a half at the end
// of the band; and beyond that about the distance in margins. It is smooth, so that one knob can trade against another.
func (a *aim) miss(p point, room float64) (miss float64) {
	off := func(x float64) float64 {
		if math.IsNaN(x) {
			return 3
		}
		by := max((a.edges.Low-x)/a.margins.Low, (x-a.edges.High)/a.margins.High)/room + 1
		if by <= 0 {
			return 0
		}
		return by * by / (1 + by)
	}
	if a.single {
		return off(p.scaled[a.now[0]])
	}
	figure, least, most := a.over(a.now, p)
	if a.before != nil {
		earlier, _, _ := a.over(a.before, p)
		return off(figure - earlier)
	}
	if !a.Spread || figure < a.edges.Low+a.margins.Low || off(figure) == 0 {
		return off(figure)
	}
	// Each option counts that is too far from either extreme, or mending one of two outliers would gain nothing.
	for _, s := range a.now {
		miss += off(max(p.natural[s]-least, most-p.natural[s], a.edges.Low+a.margins.Low)) / 2
	}
	return miss
}

// over returns the claim's figure over some series, and the least and the greatest of them.
func (a *aim) over(series []int, p point) (figure, least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, s := range series {
		figure += p.natural[s] / float64(len(series))
		least, most = min(least, p.natural[s]), max(most, p.natural[s])
	}
	if a.Spread {
		figure = most - least
	}
	return figure, least, most
}

// Terms say how a solver trades off.
type terms struct {
	price  float64 // of a change, in misses
	radius float64 // that a knob may turn from the centre, in its spans
	room   float64 // the share of the margins to keep
}

// A solver looks on a surface for the setting with the least miss and price together.
type solver struct {
	*descent
	*surface
	terms
	point
	chosen []int // by knob, in its stops
	misses []float64
}

// solveOn turns the knob that gains most until none gains, as orthogonal matching pursuit picks its terms. Then
// it takes back each change in turn, and keeps that if the other knobs make up for it.
func (d *descent) solveOn(f *surface, t terms) []int {
	s := &solver{descent: d, surface: f, terms: t, point: d.pointOf(f.base), chosen: make([]int, len(d.knobs))}
	for i := range d.aims {
		s.misses = append(s.misses, d.aims[i].miss(s.point, t.room))
	}
	s.improve(4*len(d.knobs), -1)
	for i, k := range d.knobs {
		if f.stops[i][s.chosen[i]] == k.home {
			continue
		}
		before := slices.Clone(s.chosen)
		const repairs = 4
		rise := s.turn(i, slices.Index(f.stops[i], k.home)) + s.improve(repairs, i)
		if rise > -stats.Negligible {
			for j, option := range before {
				s.turn(j, option)
			}
		}
	}
	at := make([]int, len(d.knobs))
	for i, option := range s.chosen {
		at[i] = f.stops[i][option]
	}
	return at
}

func (d *descent) pointOf(scaled []float64) point {
	p := point{slices.Clone(scaled), make([]float64, len(scaled))}
	for i, s := range d.series {
		p.natural[i] = math.NaN()
		if !math.IsNaN(scaled[i]) {
			p.natural[i] = s.natural(scaled[i])
		}
	}
	return p
}

// turn sets a knob, and returns by how much that raises the miss and the price.
func (s *solver) turn(knob, option int) (rise float64) {
	from := s.chosen[knob]
	if from == option {
		return 0
	}
	s.chosen[knob] = option
	for _, e := range s.effects[knob] {
		s.scaled[e.series] += e.by[option] - e.by[from]
		if s.mixed {
			s.natural[e.series] = s.series[e.series].natural(s.scaled[e.series])
		}
	}
	for _, i := range s.aimsOf[knob] {
		miss := s.aims[i].miss(s.point, s.room)
		rise, s.misses[i] = rise+float64(s.weights[s.aims[i].goal]*(miss-s.misses[i])), miss
	}
	k := s.knobs[knob]
	return rise + float64(s.price*(k.cost(s.stops[knob][option])-k.cost(s.stops[knob][from])))
}

// improve makes up to so many of the best turns, of any knob but one, and returns their rise.
func (s *solver) improve(turns, but int) (sum float64) {
	for range turns {
		best, bestKnob, bestOption := -1e-4, -1, 0
		for i, k := range s.knobs {
			from, rise := s.chosen[i], 0.0
			missed := slices.ContainsFunc(s.aimsOf[i], func(a int) bool { return s.misses[a] > 0 })
			if i == but || !missed && (but >= 0 || s.stops[i][from] == k.home) {
				continue
			}
			for option, stop := range s.stops[i] {
				if !s.allows(i, stop) {
					continue
				}
				rise += s.turn(i, option)
				if rise < best {
					best, bestKnob, bestOption = rise, i, option
				}
			}
			s.turn(i, from)
		}
		if bestKnob < 0 {
			break
		}
		sum += s.turn(bestKnob, bestOption)
	}
	return sum
}

func (s *solver) allows(knob, stop int) bool {
	k, from := s.knobs[knob], s.centre.at[knob]
	near := max(stop-from, from-stop) <= 1 || math.Abs(k.stepTo(from, stop).by) <= s.terms.radius
	return stop == k.home || near && !s.failing[[2]int{knob, stop}]
}
