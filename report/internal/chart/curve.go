package chart

import (
	"math"
	"slices"
)

// mostDots is how many points are still marked one by one.
const mostDots = 40

func (c Curve) draw(s *sheet) {
	var across, up extent
	for _, p := range c.Points {
		across.add(c.X.Unit, p.X)
		up.cover(c.Y.Unit, p.Y)
	}
	inset := 0.0
	if c.Above != "" || c.Below != "" {
		up.mirror(c.Y.Unit)
		inset = 20
	} else {
		up.frame(c.Y.Unit, c.Bands)
	}
	s.legend(s.bandKeys(c.Bands)...)
	if len(c.Marks) > 0 {
		s.y += markLane
	}
	f := s.newFrame(c.X.Unit, across, uprightScale(c.Y.Unit, up, 7), s.frameHeight(), inset)
	f.trim(across.low, across.high)
	s.axes(f, c.X.Label, c.Y.Label)
	s.bands(f, c.Bands)
	s.evenLine(f, c.Y)
	for i, side := range []string{c.Above, c.Below} {
		quarter := (f.bottom - f.top) / 4
		s.upright(smallStyle.fit(side, 2*quarter-8, 1)[0], smallStyle,
			point{f.right + 14, f.top + float64(float64(1+2*i)*quarter)}, middle)
	}
	s.marks(f, c.Marks)
	for _, run := range runs(c.Points) {
		s.curve(f, run, blueInk, len(c.Points) <= mostDots)
	}
}

// frame widens the extent of a curve's values to take in its bands, and to suit its unit.
func (e *extent) frame(u Unit, bands []Band) {
	for _, band := range bands {
		e.add(u, band.Low, band.High)
	}
	switch {
	case u == Rate && e.high-e.low >= 0.25:
		e.add(Rate, 0, 1)
	case u == Rate && e.some: // ten points at least, or a ripple would look like a cliff
		centre := min(max((e.low+e.high)/2, 0.05), 0.95)
		e.add(Rate, centre-0.05, centre+0.05)
	case u == Points || u == Change:
		e.add(u, 0)
	}
}

// uprightScale is newScale, but puts the whole of 0% to 100% in quarters.
func uprightScale(u Unit, e extent, steps int) scale {
	if u == Rate && e.low == 0 && e.high == 1 {
		steps = 4
	}
	return newScale(u, e, steps)
}

func (p Point) missing() bool { return math.IsNaN(p.X) || math.IsNaN(p.Y.Value) }

// runs splits a curve where points are missing.
func runs(points []Point) [][]Point {
	var all [][]Point
	for len(points) > 0 {
		n := slices.IndexFunc(points, Point.missing)
		if n < 0 {
			return append(all, points)
		}
		if n > 0 {
			all = append(all, points[:n])
		}
		points = points[n+1:]
	}
	return all
}

func (s *sheet) curve(f frame, points []Point, k ink, dotted bool) {
	var line, lows, highs []point
	for _, p := range points {
		line, lows, highs = append(line, f.at(p.X, p.Y.Value)), append(lows, f.at(p.X, p.Y.Low)),
			append(highs, f.at(p.X, p.Y.High))
	}
	if len(points) == 1 {
		s.trace(pen{k.faded(0.3), 8, false}, lows[0], highs[0])
	} else if !slices.Equal(lows, highs) {
		slices.Reverse(lows)
		s.trace(pen{ink: k.faded(0.25)}, append(thinned(highs), thinned(lows)...)...)
	}
	s.trace(pen{k, 2, false}, thinned(line)...)
	if dotted || len(points) == 1 {
		for _, at := range line {
			s.dot(pen{ink: k}, at, 3)
		}
	}
}

// thinned keeps, of the points in each column of pixels, the first, the last and the extremes.
func thinned(line []point) []point {
	var kept []point
	for from := 0; from < len(line); {
		to, top, bottom := from, from, from
		for ; to < len(line) && math.Floor(line[to].x) == math.Floor(line[from].x); to++ {
			if line[to].y < line[top].y {
				top = to
			} else if line[to].y > line[bottom].y {
				bottom = to
			}
		}
		for _, i := range slices.Compact([]int{from, min(top, bottom), max(top, bottom), to - 1}) {
			kept = append(kept, line[i])
		}
		from = to
	}
	return kept
}
