package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// Curves shows several curves on one scale. Panels with names make a row of small frames, each with at most
// [MostSeries] curves that go by the same names. One panel without a name has any number: in one frame if
// they are few and have the same bands, and else in a small frame each.
type Curves struct {
	Title, Subtitle string
	X, Y            Axis
	Panels          []Panel
}

// A Panel is a group of the curves of [Curves].
type Panel struct {
	Name   string
	Series []Series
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

// MostSeries is how many curves one frame can tell apart.
const MostSeries = 8

// seriesInks stay apart for colour-blind readers, the first six after Okabe and Ito. Green is the bands'.
var seriesInks = [MostSeries]ink{
	blueInk, orangeInk, rgb(0xcc79a7), rgb(0xe6b400), rgb(0x7a7f88), rgb(0x56c4e9), rgb(0x7b52d1), rgb(0x9a6324),
}

const mostPanels = 24

// scales finds what some curves and their bands cover.
func scales(x, y Unit, series []Series, steps int) (across extent, up scale, bands []Band) {
	var e, plain extent
	var values []float64
	for _, own := range series {
		for _, p := range own.Points {
			across.add(x, p.X)
			e.cover(y, p.Y)
			if !p.missing() {
				values = append(values, p.Y.Value)
				plain.add(y, p.Y.Value)
			}
		}
		bands = append(bands, own.Bands...)
	}
	e.frame(y, bands)
	if skewed(y, plain, values) {
		e.low = max(e.low, plain.low/2)
		return across, logScale(e, steps), bands
	}
	return across, uprightScale(y, e, steps), bands
}

func (c Curves) draw(s *sheet) {
	if len(c.Panels) != 1 || c.Panels[0].Name != "" {
		c.drawPanels(s, c.Panels)
		return
	}
	series := c.Panels[0].Series
	if len(series) > MostSeries ||
		slices.ContainsFunc(series, func(own Series) bool { return !slices.Equal(own.Bands, series[0].Bands) }) {
		c.drawApart(s, series)
		return
	}

	across, up, bands := scales(c.X.Unit, c.Y.Unit, series, 7)
	names := 0.0
	for _, own := range series {
		names = max(names, labelStyle.width(own.Name))
	}
	keys, inset := s.seriesKeys(series), 0.0
	if names > 0 && names <= s.width/5 { // a name at the end of its curve saves looking it up
		keys, inset = nil, math.Ceil(names)+leader
	}
	s.legend(append(keys, s.bandKeys(bands)...)...)
	f := s.newFrame(c.X.Unit, across, up, s.frameHeight(), inset)
	f.trim(across.low, across.high)
	s.axes(f, c.X.Label, c.Y.Label)
	s.series(f, c.Y, series, mostDots)
	if inset > 0 {
		s.nameEnds(f, series)
	}
}

func (s *sheet) seriesKeys(series []Series) (keys []key) {
	for i, own := range series {
		keys = append(keys, key{own.Name, func(at point) {
			s.trace(pen{seriesInks[i], 2, false}, point{at.x - 7, at.y}, point{at.x + 7, at.y})
			s.dot(pen{ink: seriesInks[i]}, at, 3)
		}})
	}
	return keys
}

// series draws some curves in a frame, over their bands, and marks each point of one that has at most so many.
func (s *sheet) series(f frame, y Axis, series []Series, dots int) {
	var bands []Band
	for _, own := range series {
		for _, band := range own.Bands {
			if !slices.Contains(bands, band) {
				bands = append(bands, band)
			}
		}
	}
	s.bands(f, bands)
	s.evenLine(f, y)
	for i, own := range series {
		for _, run := range runs(own.Points) {
			s.curve(f, run, seriesInks[i], len(own.Points) <= dots)
		}
	}
}

// leader is the room between a frame and the names at its curves' ends.
const leader = 26

// nameEnds names each curve at the height of its last point, as nearly as the other names allow.
func (s *sheet) nameEnds(f frame, series []Series) {
	type ending struct {
		series   int
		y, named float64
	}
	var ends []ending
	for i, own := range series {
		last := ending{series: i, y: f.bottom}
		for _, p := range own.Points {
			if !p.missing() {
				last.y = f.y.at(p.Y.Value)
			}
		}
		ends = append(ends, last)
	}
	slices.SortStableFunc(ends, func(a, b ending) int { return cmp.Compare(a.y, b.y) })
	step, free := labelStyle.lineHeight(), f.top
	for i := range ends {
		ends[i].named = max(ends[i].y, free)
		free = ends[i].named + step
	}
	free = f.bottom - 2
	for _, e := range slices.Backward(ends) {
		y, k := min(e.named, free), seriesInks[e.series]
		s.trace(pen{k, 1, false}, point{f.right + 5, e.y}, point{f.right + leader - 9, y})
		s.dot(pen{ink: k}, point{f.right + leader - 9, y}, 4)
		s.text(series[e.series].Name, labelStyle, point{f.right + leader, y}, start)
		free = y - step
	}
}

// drawApart draws each curve in a frame of its own. Of too many, it keeps the highest and the lowest.
func (c Curves) drawApart(s *sheet, all []Series) {
	series := slices.Clone(all)
	if len(series) > mostPanels {
		slices.SortStableFunc(series, func(a, b Series) int { return cmp.Compare(b.mean(), a.mean()) })
		series = slices.Delete(series, mostPanels/2, len(series)-mostPanels/2)
	}
	var panels []Panel
	for _, own := range series {
		panels = append(panels, Panel{own.Name, []Series{{Points: own.Points, Bands: own.Bands}}})
	}
	c.drawPanels(s, panels)
	s.omitted(len(all)-len(series), "curves lie between these, the highest and the lowest")
}

func (s Series) mean() float64 {
	var sum, n float64
	for _, p := range s.Points {
		if !p.missing() {
			sum, n = sum+p.Y.Value, n+1
		}
	}
	return digits.Stable(sum / n)
}

func (c Curves) drawPanels(s *sheet, given []Panel) {
	if len(given) == 0 {
		return
	}
	const gap = 24
	panels, height := every(given, (len(given)-1)/mostPanels+1), 120.0
	var all []Series
	for _, panel := range panels {
		all = append(all, panel.Series...)
	}
	if len(panels[0].Series) > 1 {
		height = 220
	}
	across, y, bands := scales(c.X.Unit, c.Y.Unit, all, 4)
	s.legend(append(s.seriesKeys(panels[0].Series), s.bandKeys(bands)...)...)
	s.paragraph(y.labelled(c.Y.Label), labelStyle, 4)
	s.y += 6
	left := math.Ceil(s.margin + 8 + smallStyle.widest(y.labels()))
	columns := max(min(int((s.right()-left)/200), len(panels)), 1)
	if len(panels) == 4 {
		columns = min(columns, 2)
	}
	width := math.Floor((s.right() - left - 8 - float64(gap*float64(columns-1))) / float64(columns))
	for row := range slices.Chunk(panels, columns) {
		heading, top := s.y+2, s.y
		for i, panel := range row {
			s.y = heading
			s.flow(panel.Name, valueStyle, left+float64(float64(i)*(width+gap)), start, width, mostNameLines)
			top = max(top, s.y+8)
		}
		for i, panel := range row {
			f := frame{y: y}
			f.left = left + float64(float64(i)*(width+gap))
			f.right = f.left + width
			f.x = fitted(c.X.Unit, across, f.left, f.right)
			f.place(top, height)
			f.trim(across.low, across.high)
			for j, text := range y.labels() {
				level := crisp(f.y.at(y.ticks[j]))
				s.trace(gridPen, point{f.left, level}, point{f.right, level})
				if i == 0 {
					s.text(text, smallStyle, point{f.left - 7, level}, end)
				}
			}
			s.y = f.bottom
			s.footAxis(f.x, "")
			s.series(f, c.Y, panel.Series, mostDots/2/max(len(panel.Series), 1))
		}
	}
	s.caption(c.X.Label, left, s.right())
	s.omitted(len(given)-len(panels), "frames lie between these")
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
