package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// A frame is the area between two axes.
type frame struct {
	box
	x, y scale
}

func (f frame) at(x, y float64) point { return point{f.x.at(x), f.y.at(y)} }

// newFrame places a frame at the foot of the sheet, with room for the y axis's
// labels, and draws nothing yet. inset is more room on its right.
func (s *sheet) newFrame(x Unit, across extent, y scale, height, inset float64) frame {
	f := frame{y: y}
	f.left = math.Ceil(s.margin + 28 + smallStyle.widest(y.labels()))
	overhang := smallStyle.widest(newScale(x, across, 4).labels())/2 - s.margin + 4
	f.right = s.right() - max(inset, overhang, 4)
	f.x = fitted(x, across, f.left, f.right)
	f.place(s.y+4, height)
	return f
}

func (f *frame) place(top, height float64) {
	f.top, f.bottom = top, top+height
	f.y.from, f.y.to = f.bottom, f.top
}

// trim ends the x axis at the data, and not at the round values beyond it.
func (f *frame) trim(low, high float64) {
	if !(low < high) {
		return
	}
	trimmed := f.x
	trimmed.low, trimmed.high = low, high
	trimmed.ticks = slices.DeleteFunc(slices.Clone(f.x.ticks), func(x float64) bool { return !trimmed.holds(x) })
	if len(trimmed.ticks) >= 2 {
		f.x = trimmed
	}
}

func (s *sheet) frameHeight() float64 { return math.Round(max(200, s.width*0.4)) }

// axes draws a frame's grid and labels, and moves on below them.
func (s *sheet) axes(f frame, xLabel, yLabel string) {
	for _, tick := range f.y.ticks {
		s.horizontal(gridPen, f.box, f.y.at(tick))
	}
	for i, text := range f.y.labels() {
		s.text(text, smallStyle, point{f.left - 7, f.y.at(f.y.ticks[i])}, end)
	}
	st := labelStyle
	yLabel = f.y.labelled(yLabel)
	if st.width(yLabel) > f.bottom-f.top+10 {
		st.size = 11
	}
	lines := st.fit(yLabel, f.bottom-f.top+10, 2)
	for i, line := range lines {
		x := s.margin + 7 + float64((float64(i)-float64(len(lines)-1)/2)*(st.size+1))
		s.upright(line, st, point{x, (f.top + f.bottom) / 2}, middle)
	}
	s.y = f.bottom
	s.footAxis(f.x, xLabel)
}

// footAxis draws a level axis at the foot of the sheet.
func (s *sheet) footAxis(x scale, caption string) {
	y := crisp(s.y)
	s.trace(rulePen, point{x.from, y}, point{x.to, y})
	for _, tick := range x.ticks {
		s.trace(rulePen, point{crisp(x.at(tick)), y}, point{crisp(x.at(tick)), y + 4})
	}
	s.tickLabels(x, s.y+15)
	s.y += 28
	s.caption(caption, x.from, x.to)
}

// tickLabels labels a level scale, but for a tick whose label would touch the last.
func (s *sheet) tickLabels(x scale, y float64) {
	free := 0.0
	for i, text := range x.labels() {
		half := smallStyle.width(text) / 2
		if centre := min(max(x.at(x.ticks[i]), half+1), s.width-half-1); centre-half >= free {
			s.text(text, smallStyle, point{centre, y}, middle)
			free = centre + half + 6
		}
	}
}

// evenLine draws the level at which neither side is favoured.
func (s *sheet) evenLine(f frame, y Axis) {
	if even, ok := y.even(); ok && f.y.holds(even) {
		s.horizontal(evenPen, f.box, f.y.at(even))
	}
}

// markLane is the height kept above a frame for its marks' labels.
const markLane = 20

// mostKeyed is how many marks are explained under a chart.
const mostKeyed = 12

// marks draws a line for each mark, with its label above the frame. Where the
// labels would touch, it numbers them and explains the numbers under the chart.
func (s *sheet) marks(f frame, marks []Mark) {
	marks = slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return !f.x.holds(m.X) })
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.X, b.X) })
	for _, m := range marks {
		x := crisp(f.x.at(m.X))
		s.trace(pen{textInk, 1, true}, point{x, f.top - 4}, point{x, f.bottom})
	}
	marks = slices.DeleteFunc(marks, func(m Mark) bool { return m.Label == "" })
	st, y := style{12, false, textInk}, f.top-14
	centres := make([]float64, len(marks))
	free, crowded := 0.0, false
	for i, m := range marks {
		half := st.width(m.Label) / 2
		centres[i] = min(max(f.x.at(m.X), s.margin+half), s.right()-half)
		crowded = crowded || centres[i]-half < max(free, s.margin)-0.01
		free = centres[i] + half + 10
	}
	if !crowded {
		for i, m := range marks {
			s.text(m.Label, st, point{centres[i], y}, middle)
		}
		return
	}

	badge := func(number int, at point) {
		s.dot(pen{ink: textInk}, at, 8)
		s.text(fmt.Sprint(number), style{10, true, paperInk}, at, middle)
	}
	s.y += 10
	free, keyed := 0, 0
	for _, m := range marks {
		x := f.x.at(m.X)
		if keyed == mostKeyed || max(x, free)-x > 12 {
			continue
		}
		keyed++
		x = min(max(x, free), s.width-9)
		badge(keyed, point{x, y})
		free = x + 17
		if free > s.width-9 {
			free = math.Inf(1)
		}
		badge(keyed, point{s.margin + 8, s.y + st.lineHeight()/2})
		s.flow(m.Label, st, s.margin+22, start, s.right()-s.margin-22, 4)
		s.y += 4
	}
	s.omitted(len(marks)-keyed, "marks have no label here")
}

// omitted owns up to what a chart has no room for.
func (s *sheet) omitted(n int, what string) {
	if n > 0 {
		s.y += 4
		s.paragraph(digits.Fixed(float64(n), 0)+" more "+what+"; the tables hold them all.", smallStyle, 2)
	}
}
