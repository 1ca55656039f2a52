package match

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A line is a way through the steps, for t from -1 to 1.
type line struct {
	at    func(t float64) []int
	stops []float64   // the places on it that have been fought, in order
	jump  *stats.Span // two places with no point between them, on either side of the target
}

func newLine(at func(t float64) []int) *line {
	return &line{at: at, stops: []float64{-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1}}
}

// follow narrows each line down to where it crosses the aim, all lines in the same calls. It is the method of false
// position with noisy values: a point is fought only until it is clear on which side it lies, so far ones cost little.
func (a *adjuster) follow(lines ...*line) error {
	for len(lines) > 0 {
		var points []*candidate
		for _, l := range lines {
			for _, t := range l.stops {
				points = append(points, a.point(l.at(t)))
			}
		}
		if err := a.fight(points, 0); err != nil || a.anyWithin(a.reach/3) {
			return err
		}
		var unclear []*candidate
		lines = lists.Filter(lines, func(l *line) bool {
			end, going := a.narrow(l)
			if end != nil {
				unclear = append(unclear, end)
			}
			return going
		})
		// Those with the fewest fights go first, since one of them may end the search.
		lists.SortBy(unclear, func(c *candidate) float64 { return float64(c.Fights) })
		if len(unclear) > 0 {
			if err := a.fight(unclear, min(2*unclear[0].Fights, a.enough)); err != nil {
				return err
			}
		}
	}
	return nil
}

// narrow looks at the two stops on either side of the aim that are nearest to the party as it was. It returns one
// that needs more fights, or else adds a stop between them. It reports false if there is nothing left to do.
func (a *adjuster) narrow(l *line) (unclear *candidate, going bool) {
	at := func(t float64) *candidate { return a.point(l.at(t)) }
	stops := lists.Filter(l.stops, func(t float64) bool { return at(t).fought() })
	var crossings []crossing
	for i := 1; i < len(stops); i++ {
		if share, off, crosses := a.crosses(at(stops[i-1]), at(stops[i])); crosses {
			crossings = append(crossings, crossing{stats.Span{Low: stops[i-1], High: stops[i]}, share, off})
		}
	}
	// Where the rules fail at an end, as when a stat divides, the target may lie just short of it.
	for i := 1; i < len(l.stops) && len(crossings) == 0; i++ {
		if at(l.stops[i-1]).fought() != at(l.stops[i]).fought() && l.split(l.stops[i-1], l.stops[i], 0.5) {
			return nil, true
		}
	}
	lists.SortBy(crossings, func(c crossing) float64 { return c.off + math.Abs(c.Low+c.High) })
	for _, c := range crossings {
		if end := a.unclearOf(at(c.Low), at(c.High), c.off); end != nil {
			return end, true
		}
		if l.split(c.Low, c.High, min(max(c.share, 0.1), 0.9)) { // never so near an end as to creep
			return nil, true
		}
	}
	if len(crossings) > 0 {
		l.jump = &crossings[0].Span
	}
	return nil, false
}

// A crossing is two stops of a line, between which it comes nearer to the goals than at either.
type crossing struct {
	stats.Span
	share, off float64 // how far along that is, and how near, if each figure runs straight
}

func (a *adjuster) crosses(low, high *candidate) (share, off float64, crosses bool) {
	from, to := a.offs(low), a.offs(high)
	if len(from) == 1 {
		return from[0] / (from[0] - to[0]), 0, from[0] > 0 != (to[0] > 0)
	}
	const places = 50
	nearerEnd, between := min(a.size(from), a.size(to)), make([]float64, len(from))
	off = nearerEnd
	for i := 1; i < places; i++ {
		for g := range between {
			between[g] = from[g] + float64(float64(i)/places*(to[g]-from[g]))
		}
		if size := a.size(between); size < off {
			share, off = float64(i)/places, size
		}
	}
	return share, off, off < float64(0.9*nearerEnd)-0.1
}

// unclearOf returns the end of a bracket that may yet lie on the other side of the aim, or nil. The end with far
// fewer fights must be the clearer, or one unlucky sample would hold the bracket in the wrong place.
func (a *adjuster) unclearOf(low, high *candidate, off float64) *candidate {
	if low.Fights > high.Fights {
		low, high = high, low
	}
	for _, end := range []*candidate{low, high} {
		errors := 2.0
		if 4*end.Fights <= high.Fights {
			errors = 3
		}
		var noise float64
		for _, g := range a.goals {
			_, standardError := g.gap(&end.Score)
			noise = max(noise, errors*standardError)
		}
		if !end.has(a.enough) && a.off(end)-off < noise {
			return end
		}
	}
	return nil
}

// add makes a place a stop, and reports whether it is a new one.
func (l *line) add(t float64) bool {
	i, known := slices.BinarySearch(l.stops, t)
	if !known {
		l.stops = slices.Insert(l.stops, i, t)
	}
	return !known
}

// split adds a stop between two places, near a share of the way, whose point is neither end's.
func (l *line) split(from, to, share float64) bool {
	for low, high := l.at(from), l.at(to); to-from > 1e-12; share = 0.5 {
		switch t := from + float64(share*(to-from)); {
		case slices.Equal(l.at(t), low):
			from = t
		case slices.Equal(l.at(t), high):
			to = t
		default:
			return l.add(t)
		}
	}
	return false
}
