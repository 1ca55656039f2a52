package chart

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
)

// Sizes are in CSS pixels, from the top left.
const (
	// FullWidth is what a chart takes, unless its data needs more.
	FullWidth = 720

	// PhoneWidth is the least at which a chart is laid out.
	PhoneWidth = 360
)

// A sheet is a chart laid out: shapes, in the order in which they are painted.
type sheet struct {
	width, margin float64
	y             float64 // where the next part goes; in the end, the height
	shapes        []shape
}

// A shape is an outline, a dot, a label or a mosaic.
type shape interface{ paint(p *painter) }

type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) corners() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

// A pen draws lines. One of no width fills instead.
type pen struct {
	ink    ink
	width  float64
	dashed bool
}

var (
	gridPen    = pen{gridInk, 1, false}
	rulePen    = pen{ruleInk, 1, false}
	evenPen    = pen{mutedInk, 1, true}
	whiskerPen = pen{textInk, 1.25, false}
)

// An outline is lines or polygons of one pen.
type outline struct {
	pen   pen
	paths [][]point
}

type dot struct {
	pen    pen
	centre point
	radius float64
}

// An anchor is the share of a label's width that lies before its place.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// A label is one line of text, centred across its direction on a point.
type label struct {
	text    string
	style   style
	at      point
	anchor  anchor
	upright bool // it reads upwards
}

// baselineDrop is how far below its middle a line of text rests, in ems.
const baselineDrop = 0.35

// A mosaic is a grid of coloured cells.
type mosaic struct {
	corner, cell point
	inks         [][]ink // by row
}

// layOut draws a chart for a width. A chart may widen its sheet.
func layOut(c Chart, width float64) *sheet {
	s := &sheet{width: width, margin: 20}
	if width < FullWidth {
		s.margin = 6
	}
	s.y = s.margin
	title, subtitle := c.titles()
	s.paragraph(title, titleStyle, 8)
	s.y += 3
	s.paragraph(subtitle, style{13, false, mutedInk}, 6)
	s.y += 14
	c.draw(s)
	s.y = math.Ceil(s.y + s.margin - 4)
	return s
}

func (s *sheet) right() float64 { return s.width - s.margin }

// trace adds a path, to the last outline if that has the same pen.
func (s *sheet) trace(p pen, path ...point) {
	if len(path) < 2 {
		return
	}
	if n := len(s.shapes); n > 0 {
		if last, ok := s.shapes[n-1].(*outline); ok && last.pen == p {
			last.paths = append(last.paths, path)
			return
		}
	}
	s.shapes = append(s.shapes, &outline{p, [][]point{path}})
}

func (s *sheet) fill(k ink, b box) { s.trace(pen{ink: k}, b.corners()...) }

// border draws round a box, and on past its start, so that every corner is joined.
func (s *sheet) border(p pen, b box) { s.trace(p, append(b.corners(), b.corners()[:2]...)...) }

// horizontal draws a thin line across a box, and vertical one down it.
func (s *sheet) horizontal(p pen, b box, y float64) {
	s.trace(p, point{b.left, crisp(y)}, point{b.right, crisp(y)})
}
func (s *sheet) vertical(p pen, b box, x float64) {
	s.trace(p, point{crisp(x), b.top}, point{crisp(x), b.bottom})
}

func (s *sheet) dot(p pen, centre point, radius float64) {
	s.shapes = append(s.shapes, dot{p, centre, radius})
}

func (s *sheet) text(text string, st style, at point, a anchor) {
	if text != "" {
		s.shapes = append(s.shapes, label{shown(text), st, at, a, false})
	}
}

func (s *sheet) upright(text string, st style, at point, a anchor) {
	if text != "" {
		s.shapes = append(s.shapes, label{shown(text), st, at, a, true})
	}
}

// lines centres several lines on a height.
func (s *sheet) lines(lines []string, st style, at point, a anchor) {
	for i, line := range lines {
		s.text(line, st, point{at.x, at.y + float64((float64(i)-float64(len(lines)-1)/2)*st.lineHeight())}, a)
	}
}

// paragraph adds text across the sheet, in at most so many lines.
func (s *sheet) paragraph(text string, st style, most int) {
	s.flow(text, st, s.margin, start, s.right()-s.margin, most)
}

// caption adds an axis's label, centred under a span if it fits there.
func (s *sheet) caption(text string, left, right float64) {
	width := min(labelStyle.width(text), s.right()-s.margin)
	centre := min(max((left+right)/2, s.margin+width/2), s.right()-width/2)
	s.flow(text, labelStyle, centre, middle, width, 4)
}

func (s *sheet) flow(text string, st style, x float64, a anchor, width float64, most int) {
	if text == "" {
		return
	}
	for _, line := range st.fit(text, width, most) {
		s.text(line, st, point{x, s.y + st.lineHeight()/2}, a)
		s.y += st.lineHeight()
	}
}

// whisker draws an estimate's interval with caps, unless it is exact.
func (s *sheet) whisker(x scale, e analysis.Estimate, y float64) {
	if e.Low == e.High {
		return
	}
	low, high := x.at(e.Low), x.at(e.High)
	s.trace(whiskerPen, point{low, y}, point{high, y})
	s.trace(whiskerPen, point{low, y - 4}, point{low, y + 4})
	s.trace(whiskerPen, point{high, y - 4}, point{high, y + 4})
}

// A key is an entry of a legend. symbol draws its sign around a point.
type key struct {
	name   string
	symbol func(at point)
}

func (s *sheet) swatch(name string, k ink) key {
	return key{name, func(at point) { s.fill(k, box{at.x - 6, at.y - 6, at.x + 6, at.y + 6}) }}
}

// legend adds the keys that have names, in rows.
func (s *sheet) legend(keys ...key) {
	keys = slices.DeleteFunc(keys, func(k key) bool { return k.name == "" })
	if len(keys) == 0 {
		return
	}
	const symbol, gap, row = 20, 18, 20
	x := s.margin
	for _, k := range keys {
		lines := labelStyle.fit(k.name, s.right()-s.margin-symbol, mostNameLines)
		width := symbol + labelStyle.widest(lines)
		if x > s.margin && (x+width > s.right() || len(lines) > 1) {
			x, s.y = s.margin, s.y+row
		}
		k.symbol(point{x + 7, s.y + 7})
		for i, line := range lines {
			s.y += float64(float64(min(i, 1)) * labelStyle.lineHeight())
			s.text(line, labelStyle, point{x + symbol, s.y + 7}, start)
		}
		x += width + gap
	}
	s.y += row + 8
}
