package chart

import (
	"math"
	"slices"
)

var bandInk = greenInk.faded(0.22)

func (c Goals) draw(s *sheet) {
	goals := slices.Clone(c.Rows)
	if most := mostRows / 2; len(goals) > most { // those outside their bands are the news
		outside := slices.DeleteFunc(slices.Clone(goals), Goal.met)
		goals = append(outside, slices.DeleteFunc(goals, func(g Goal) bool { return !g.met() })...)[:most]
	}
	ring := func(at point) {
		s.dot(pen{ink: paperInk}, at, 5)
		s.dot(pen{mutedInk, 1.5, false}, at, 5)
	}
	inside := func(at point) { s.dot(pen{ink: blueInk}, at, 5.5) }
	outside := func(at point) {
		s.trace(pen{ink: orangeInk}, point{at.x - 7, at.y}, point{at.x, at.y - 7}, point{at.x + 7, at.y},
			point{at.x, at.y + 7})
	}
	keys := []key{s.swatch("goal", bandInk), {"inside it", inside}, {"outside it", outside}}
	if slices.ContainsFunc(goals, func(g Goal) bool { return g.Before != nil }) {
		keys = []key{keys[0], {"before", ring}, {"after, inside it", inside}, {"after, outside it", outside}}
	}
	s.legend(keys...)

	var names, afters, befores []string
	for _, g := range goals {
		before := ""
		if g.Before != nil {
			before = "was " + g.Unit.texts(*g.Before)[0]
		}
		names = append(names, g.Name)
		afters, befores = append(afters, g.Unit.texts(g.After)[0]), append(befores, before)
	}
	r := s.newRows("", names, max(valueStyle.widest(afters), smallStyle.widest(befores)), 48)
	for i, g := range goals {
		x, y := g.scale(goals, r.left+8, r.right-8), r.middle(i)
		s.trace(pen{gridInk, 2, false}, point{x.from, y}, point{x.to, y})
		s.fill(bandInk, box{x.at(g.Low) - 0.5, y - 10, x.at(g.High) + 0.5, y + 10})
		s.bandEnds(g, x, y+19)
		if g.Before != nil && !math.IsNaN(g.Before.Value) && !math.IsNaN(g.After.Value) {
			s.trace(evenPen, point{x.at(g.Before.Value), y}, point{x.at(g.After.Value), y})
			s.whisker(x, *g.Before, y)
			ring(point{x.at(g.Before.Value), y})
		}
		symbol := outside
		if g.met() {
			symbol = inside
		}
		if !math.IsNaN(g.After.Value) {
			s.whisker(x, g.After, y)
			symbol(point{x.at(g.After.Value), y})
		}
		s.text(afters[i], valueStyle, point{s.right(), y}, end)
		s.text(befores[i], smallStyle, point{s.right(), y + 15}, end)
	}
	s.y += 6
	if slices.ContainsFunc(goals, func(g Goal) bool { return !g.sameBand(goals[0]) }) {
		s.paragraph("Each band has its own scale.", smallStyle, 1)
	}
	s.omitted(len(c.Rows)-len(goals), "rows are not drawn, and those outside their goals come first")
}

// met takes a band with an infinite end to leave out its other end, as a figure that must rise does 0.
func (g Goal) met() bool {
	slack := 1e-9
	if math.IsInf(g.High-g.Low, 1) {
		slack = -slack
	}
	return g.After.Value >= g.Low-slack && g.After.Value <= g.High+slack
}

func (g Goal) sameBand(other Goal) bool {
	return g.Unit == other.Unit && g.Low == other.Low && g.High == other.High
}

// scale is the whole of 0% to 100% for a rate, unless the goal and its figures would be lost on it.
func (g Goal) scale(all []Goal, from, to float64) scale {
	var e extent
	e.add(g.Unit, g.Low, g.High)
	for _, other := range all {
		if g.sameBand(other) {
			e.cover(g.Unit, other.After)
			if other.Before != nil {
				e.cover(g.Unit, *other.Before)
			}
		}
	}
	if g.Unit == Rate && e.high-e.low >= 0.25 {
		e.add(Rate, 0, 1)
	} else if reach := (e.high - e.low) / 5; g.Unit == Rate {
		e.add(Rate, max(e.low-reach, 0), min(e.high+reach, 1))
	} else {
		e.add(g.Unit, e.low-reach, e.high+reach)
	}
	x := newScale(g.Unit, e, 20)
	x.from, x.to = from, to
	return x
}

// bandEnds labels a goal's bounds, in one label if they are close.
func (s *sheet) bandEnds(g Goal, x scale, y float64) {
	st := style{11, false, mutedInk}
	x.ticks = slices.DeleteFunc(slices.Compact([]float64{g.Low, g.High}), func(bound float64) bool {
		return math.IsInf(bound, 0)
	})
	labels := x.labels()
	if len(labels) == 2 && !x.roomy(st.widest(labels)+6) {
		x.ticks, labels = []float64{(g.Low + g.High) / 2}, []string{labels[0] + " to " + labels[1]}
	}
	for i, text := range labels {
		half := st.width(text) / 2
		s.text(text, st, point{min(max(x.at(x.ticks[i]), x.from-14+half), x.to+16-half), y}, middle)
	}
}
