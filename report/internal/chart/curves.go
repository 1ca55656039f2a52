package chart

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
)

// Curves shows several curves on one scale: in one frame if they are few and have the same bands,
// and else in a small frame each.
type Curves struct {
	Title, Subtitle string
	X, Y            Axis
	Series          []Series
}

// A Series is one curve of [Curves].
type Series struct {
	Name   string
	Points []Point // in order of X
	Bands  []Band
}

// A Band is where a goal wants a curve to lie, between two places along it.
type Band struct {
	Name     string
	From, To float64
	analysis.Span
}

func (c Curves) titles() (string, string) { return c.Title, c.Subtitle }

// seriesInks stay apart for colour-blind readers, after Okabe and Ito. Green is the bands'.
var seriesInks = []ink{blueInk, orangeInk, rgb(0xcc79a7), rgb(0xe6b400), rgb(0x7a7f88), rgb(0x56c4e9)}

const mostPanels = 48

func (c Curves) draw(s *sheet) {
	series := c.Series[:min(len(c.Series), mostPanels)]
	var across, up extent
	var bands []Band
	together := len(series) <= len(seriesInks)
	for _, own := range series {
		for _, p := range own.Points {
			across.add(c.X.Unit, p.X)
			up.cover(c.Y.Unit, p.Y)
		}
		bands, together = append(bands, own.Bands...), together && slices.Equal(own.Bands, series[0].Bands)
	}
	up.frame(c.Y.Unit, bands)
	if !together {
		c.panels(s, series, across, up, bands)
		s.omitted(len(c.Series)-len(series), "curves are not drawn")
		return
	}
	var keys []key
	for i, own := range series {
		keys = append(keys, key{own.Name, func(at point) {
			s.trace(pen{seriesInks[i], 2, false}, point{at.x - 7, at.y}, point{at.x + 7, at.y})
			s.dot(pen{ink: seriesInks[i]}, at, 3)
		}})
	}
	s.legend(append(keys, s.bandKeys(bands)...)...)
	f := s.newFrame(c.X.Unit, across, uprightScale(c.Y.Unit, up), s.frameHeight(), 0)
	f.trim(across.low, across.high)
	s.axes(f, c.X.Label, c.Y.Label)
	s.bands(f, bands[:len(bands)/max(len(series), 1)])
	s.evenLine(f, c.Y)
	for i, own := range series {
		for _, run := range runs(own.Points) {
			s.curve(f, run, seriesInks[i], len(own.Points) <= mostDots)
		}
	}
}

// panels draws each series in a frame of its own, in rows.
func (c Curves) panels(s *sheet, series []Series, across, up extent, bands []Band) {
	const gap, height = 24, 120
	if len(bands) > 0 {
		s.legend(s.swatch("goal", bandInk))
	}
	s.paragraph(c.Y.Label, labelStyle, 2)
	s.y += 6
	y := newScale(c.Y.Unit, up, 4)
	left := math.Ceil(s.margin + 8 + smallStyle.widest(y.labels()))
	columns := max(min(int((s.right()-left)/200), len(series)), 1)
	if len(series) == 4 {
		columns = min(columns, 2)
	}
	width := math.Floor((s.right() - left - 8 - float64(gap*float64(columns-1))) / float64(columns))
	for row := range slices.Chunk(series, columns) {
		top := s.y + 24
		for i, own := range row {
			f := frame{y: y}
			f.left = left + float64(float64(i)*(width+gap))
			f.right = f.left + width
			f.x = fitted(c.X.Unit, across, f.left, f.right)
			f.place(top, height)
			f.trim(across.low, across.high)
			s.text(valueStyle.fit(own.Name, width, 1)[0], valueStyle, point{f.left, top - 14}, start)
			for j, text := range y.labels() {
				level := crisp(f.y.at(y.ticks[j]))
				s.trace(gridPen, point{f.left, level}, point{f.right, level})
				if i == 0 {
					s.text(text, smallStyle, point{f.left - 7, level}, end)
				}
			}
			s.y = f.bottom
			s.footAxis(f.x, "")
			s.bands(f, own.Bands)
			s.evenLine(f, c.Y)
			for _, run := range runs(own.Points) {
				s.curve(f, run, blueInk, len(own.Points) <= mostDots/2)
			}
		}
	}
	s.caption(c.X.Label, left, s.right())
}

// bandKeys name the goals that some bands belong to.
func (s *sheet) bandKeys(bands []Band) []key {
	if len(bands) == 0 {
		return nil
	}
	if slices.ContainsFunc(bands, func(b Band) bool { return b.Name != bands[0].Name }) {
		return []key{s.swatch("goals", bandInk)}
	}
	return []key{s.swatch("goal: "+bands[0].Name, bandInk)}
}

func (s *sheet) bands(f frame, bands []Band) {
	for _, b := range bands {
		left, right := f.x.at(b.From), f.x.at(b.To)
		reach := max(4-(right-left)/2, 0) // so that the band of one point shows
		s.fill(bandInk, box{left - reach, f.y.at(b.High) - 0.5, right + reach, f.y.at(b.Low) + 0.5})
	}
}
