package chart

import (
	"math"
	"slices"
)

// A Cloud is a scatter chart of named things, on two scales, in which some stand out.
type Cloud struct {
	Title, Subtitle string
	X, Y            Axis
	Dots            []Dot // those first that most need their names shown

	// For the legend: what the plain dots are, the marked ones, and the places that those are led to.
	Plain, Marked, Led string
}

// A Dot is one thing of a [Cloud].
type Dot struct {
	Name string
	Point

	// Belongs, unless nil, marks it, and leads it to the place on the x axis where it would not stand out.
	Belongs *float64
}

// Of more dots than this, only so many of the marked ones are named, and led.
const mostNamedDots = 24

func (c Cloud) draw(s *sheet) {
	dots := slices.DeleteFunc(slices.Clone(c.Dots), func(d Dot) bool { return d.missing() || math.IsInf(d.X, 0) })
	var across, up extent
	marked := 0
	for _, d := range dots {
		across.add(c.X.Unit, d.X)
		up.cover(c.Y.Unit, d.Y)
		if d.Belongs != nil {
			across.add(c.X.Unit, *d.Belongs)
			marked++
		}
	}
	plainPen, markedPen, ringPen := pen{ink: blueInk.faded(0.65)}, pen{ink: orangeInk}, pen{orangeInk, 1.25, false}
	if marked > 0 {
		s.legend(key{c.Plain, func(at point) { s.dot(plainPen, at, 3.5) }},
			key{c.Marked, func(at point) { s.dot(markedPen, at, 4.5) }},
			key{c.Led, func(at point) { s.dot(ringPen, at, 3.5) }})
	}
	f := s.newFrame(c.X.Unit, across, uprightScale(c.Y.Unit, up, 7), math.Round(s.frameHeight()*1.45), 8)
	s.uprights(f.box, f.x)
	s.axes(f, c.X.Label, c.Y.Label)
	s.evenLine(f, c.Y)

	var taken []box
	for _, d := range slices.Backward(dots) {
		at := f.at(d.X, d.Y.Value)
		s.trace(pen{blueInk.faded(0.45), 1, false}, f.at(d.X, d.Y.Low), f.at(d.X, d.Y.High))
		if d.Belongs == nil {
			s.dot(plainPen, at, 3.5)
		}
	}
	named := dots
	if len(dots) > mostNamedDots {
		named = slices.DeleteFunc(slices.Clone(dots), func(d Dot) bool { return d.Belongs == nil })
		for _, d := range named[min(marked, mostNamedDots):] {
			s.dot(markedPen, f.at(d.X, d.Y.Value), 3.5)
		}
		named = named[:min(marked, mostNamedDots)]
	}
	for _, d := range named {
		at := f.at(d.X, d.Y.Value)
		if d.Belongs != nil {
			to := f.at(*d.Belongs, d.Y.Value)
			s.trace(pen{orangeInk.faded(0.5), 1, false}, at, to)
			s.dot(ringPen, to, 3.5)
			s.dot(markedPen, at, 4.5)
		}
		taken = append(taken, box{at.x - 4, at.y - 4, at.x + 4, at.y + 4})
	}
	unnamed := max(marked-mostNamedDots, 0)
	for _, d := range named {
		st, leftFirst := style{11, false, mutedInk}, false
		if d.Belongs != nil {
			st, leftFirst = style{12, true, textInk}, *d.Belongs > d.X
		}
		room, found := s.name(f, d, st, leftFirst, taken)
		if found {
			taken = append(taken, room)
		} else if d.Belongs != nil {
			unnamed++
		}
	}
	s.omitted(unnamed, "of the marked dots went without a name")
}

// name writes a dot's name at the first place around it that is free, and returns the room that it took.
func (s *sheet) name(f frame, d Dot, st style, leftFirst bool, taken []box) (room box, found bool) {
	at, text := f.at(d.X, d.Y.Value), shown(d.Name)
	width, half := st.width(text), st.size/2
	beside, over := []float64{at.x + 8, at.x - 8 - width}, []float64{at.x - width/2, at.x + 2, at.x - 2 - width}
	if leftFirst {
		slices.Reverse(beside)
	}
	lifts := []float64{0, -half - 6, half + 6}
	for row := 2.0; d.Belongs != nil && row <= 6; row++ { // farther off, with a line to it
		lifts = append(lifts, -row*(st.size+1), row*(st.size+1))
	}
	for i, lift := range lifts {
		lefts := over
		if lift == 0 {
			lefts = beside
		}
		for _, left := range lefts {
			room = box{left, at.y + lift - half, left + width, at.y + lift + half}
			crosses := func(b box) bool {
				return room.left < b.right && b.left < room.right && room.top < b.bottom && b.top < room.bottom
			}
			inside := room.left >= f.left && room.right <= s.width && room.top >= f.top-10 && room.bottom <= f.bottom+4
			if inside && !slices.ContainsFunc(taken, crosses) {
				if i > 2 {
					edge := point{min(max(at.x, room.left+4), room.right-4), at.y + lift - math.Copysign(half, lift)}
					s.trace(pen{mutedInk, 0.75, false}, at, edge)
				}
				s.text(text, st, point{left, at.y + lift}, start)
				return room, true
			}
		}
	}
	return box{}, false
}

func (c Cloud) titles() (string, string) { return c.Title, c.Subtitle }

// A Scatter sets two measures of the same things against each other, on one scale: that of Y.
type Scatter struct {
	Title, Subtitle string
	X, Y            Axis
	Points          []Point
	Diagonal        string // names the line x = y
}

func (c Scatter) titles() (string, string) { return c.Title, c.Subtitle }

func (c Scatter) draw(s *sheet) {
	var all extent
	for _, p := range c.Points {
		all.add(c.Y.Unit, p.X)
		all.cover(c.Y.Unit, p.Y)
	}
	diagonalPen := pen{mutedInk, 1.25, true}
	s.legend(key{c.Diagonal, func(at point) {
		s.trace(diagonalPen, point{at.x - 7, at.y + 5}, point{at.x + 7, at.y - 5})
	}})
	f := s.newFrame(c.Y.Unit, all, uprightScale(c.Y.Unit, all, 7), math.Round(s.frameHeight()*1.45), 0)
	f.x.low, f.x.high, f.x.ticks = f.y.low, f.y.high, f.y.ticks
	s.uprights(f.box, f.x)
	s.axes(f, c.X.Label, c.Y.Label)
	s.trace(diagonalPen, f.at(f.x.low, f.y.low), f.at(f.x.high, f.y.high))
	for _, p := range slices.DeleteFunc(slices.Clone(c.Points), Point.missing) {
		s.trace(pen{blueInk.faded(0.45), 1, false}, f.at(p.X, p.Y.Low), f.at(p.X, p.Y.High))
		s.dot(pen{ink: blueInk.faded(0.7)}, f.at(p.X, p.Y.Value), 3.5)
	}
}
