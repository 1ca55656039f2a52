package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// mostRows is how many named rows a chart draws. Of more bars, it keeps so many at each end.
const mostRows, rowsAtEachEnd = 60, 20

// rows lays out a chart of named rows: names on the left, figures on the right, and a plot between.
type rows struct {
	box
	height float64 // of one
	names  [][]string
}

// newRows places rows at the foot of the sheet, and writes their names.
func (s *sheet) newRows(heading string, names []string, figures, height float64) rows {
	room := min(max(labelStyle.widest(names), min(smallStyle.width(heading), 150)), math.Round(s.width*nameShare))
	r := rows{height: height}
	r.left, r.right = math.Ceil(s.margin+room+10), math.Floor(s.right()-figures-12)
	for _, name := range names {
		lines := labelStyle.fit(name, room, mostNameLines)
		r.names, r.height = append(r.names, lines), max(r.height, float64(len(lines))*labelStyle.lineHeight()+6)
	}
	if heading != "" {
		heading = smallStyle.fit(heading, s.right()-s.margin, 1)[0]
		s.text(heading, smallStyle, point{max(r.left-10, s.margin+smallStyle.width(heading)), s.y + 6}, end)
		s.y += 16
	}
	r.top = s.y
	r.bottom = r.top + float64(r.height*float64(len(names))) + 4
	for i, lines := range r.names {
		s.lines(lines, labelStyle, point{r.left - 10, r.middle(i)}, end)
	}
	s.y = r.bottom
	return r
}

func (r rows) middle(i int) float64 { return r.top + float64(r.height*(float64(i)+0.5)) }

// uprights draws the grid of a level scale down a box.
func (s *sheet) uprights(b box, x scale) {
	for _, tick := range x.ticks {
		s.vertical(gridPen, b, x.at(tick))
	}
}

// origin is the value that bars grow from.
func (u Unit) origin() float64 {
	if u == Ratio {
		return 1
	}
	return 0
}

// bar draws an estimate's bar and interval, centred on a height.
func (s *sheet) bar(x scale, e analysis.Estimate, k ink, y, thickness float64) {
	if math.IsNaN(e.Value) {
		return
	}
	from, to := x.at(x.unit.origin()), x.at(e.Value)
	s.fill(k, box{min(from, to), y - thickness/2, max(from, to), y + thickness/2})
	s.whisker(x, e, y)
}

// shown returns the bars to draw. Where some are left out, the row at gap has no value and says so.
func (c Bars) shown() (bars []Bar, gap int) {
	bars = slices.Clone(c.Bars)
	if c.Sort || len(bars) > mostRows {
		slices.SortStableFunc(bars, func(a, b Bar) int { // NaN comes last
			return cmp.Compare(digits.Stable(b.Value.Value), digits.Stable(a.Value.Value))
		})
	}
	if len(bars) <= mostRows {
		return bars, -1
	}

	// The low end is that of the bars that have a value.
	valued := len(bars)
	for valued > 2*rowsAtEachEnd && math.IsNaN(bars[valued-1].Value.Value) {
		valued--
	}
	between := Bar{Value: analysis.Estimate{Value: math.NaN()}}
	between.Name = digits.Fixed(float64(len(bars)-2*rowsAtEachEnd), 0) + " more, which the tables hold"
	return slices.Concat(bars[:rowsAtEachEnd], []Bar{between}, bars[valued-rowsAtEachEnd:valued]), rowsAtEachEnd
}

func (c Bars) draw(s *sheet) {
	bars, gap := c.shown()
	unit := c.Axis.Unit
	var names []string
	var values []analysis.Estimate
	var keys []key
	var e extent
	for _, b := range bars {
		names, values = append(names, b.Name), append(values, b.Value)
		for _, goal := range b.Goals {
			e.add(unit, goal.Low, goal.High)
			keys = []key{s.swatch("goal", bandInk)}
		}
	}
	figures := unit.texts(values...)
	e.add(unit, unit.origin())
	e.cover(unit, values...)
	s.legend(keys...)
	if unit == Rate {
		e.add(unit, 1)
	}
	height := 34.0
	if len(bars) > 24 {
		height = 20
	} else if len(bars) > 8 {
		height = 24
	}
	r := s.newRows(c.Names, names, valueStyle.widest(figures), height)
	x := fitted(unit, e, r.left, r.right)
	if unit == Rate && e.high == 1 && e.low == 0 && len(x.ticks) > 3 {
		x.ticks = []float64{0, 0.25, 0.5, 0.75, 1}
	}
	s.uprights(r.box, x)
	for i, value := range values {
		k := blueInk
		if value.Value < unit.origin() != c.Axis.Reversed {
			k = orangeInk
		}
		for _, goal := range bars[i].Goals {
			s.fill(bandInk, box{x.at(goal.Low) - 0.5, r.middle(i) - r.height/2, x.at(goal.High) + 0.5,
				r.middle(i) + r.height/2})
		}
		s.bar(x, value, k, r.middle(i), height*2/3)
	}
	if even, ok := c.Axis.even(); ok {
		s.vertical(evenPen, r.box, x.at(even))
	}
	if gap >= 0 {
		figures[gap] = ""
		cut := box{r.left - 2, r.middle(gap) - 6, r.right + 2, r.middle(gap) + 6}
		s.fill(paperInk, cut)
		s.horizontal(rulePen, cut, cut.top)
		s.horizontal(rulePen, cut, cut.bottom)
	}
	for i, figure := range figures {
		s.text(figure, valueStyle, point{s.right(), r.middle(i)}, end)
	}
	s.footAxis(x, c.Axis.Label)
}

func (c Tornado) draw(s *sheet) {
	swings, unit := c.Rows[:min(len(c.Rows), mostRows)], c.Axis.Unit
	inks := [2]ink{blueInk, orangeInk}
	var names []string
	var values []analysis.Estimate
	var used [2]bool
	unclear := ""
	for _, swing := range swings {
		names = append(names, swing.Name)
		for way, value := range swing.ways() {
			if value != nil {
				values, used[way] = append(values, *value), true
				if swing.Unsure[way] {
					unclear = "pale: cannot be told from zero"
				}
			}
		}
	}
	figures := unit.texts(values...)
	var e extent
	e.cover(unit, values...)
	e.mirror(unit)
	var keys []key
	for way, name := range []string{c.UpLabel, c.DownLabel} {
		if used[way] {
			keys = append(keys, s.swatch(name, inks[way]))
		}
	}
	s.legend(append(keys, s.swatch(unclear, blueInk.faded(0.3)))...)

	const thickness = 14
	height := 26.0
	if used[0] && used[1] {
		height = 40
	}
	st := style{12, true, textInk}
	r := s.newRows("", names, st.widest(figures), height)
	x := fitted(unit, e, r.left, r.right)
	s.uprights(r.box, x)
	for i, swing := range swings {
		for way, value := range swing.ways() {
			if value == nil {
				continue
			}
			y, k := r.middle(i), inks[way]
			if swing.Up != nil && swing.Down != nil {
				y += float64((float64(way) - 0.5) * (thickness + 1))
			}
			if swing.Unsure[way] {
				k = k.faded(0.3)
			}
			s.bar(x, *value, k, y, thickness)
			s.text(figures[0], st, point{s.right(), y}, end)
			figures = figures[1:]
		}
	}
	s.vertical(pen{mutedInk, 1, false}, r.box, x.at(unit.origin()))
	s.footAxis(x, c.Axis.Label)
	s.omitted(len(c.Rows)-len(swings), "rows are not drawn")
}

func (w Swing) ways() [2]*analysis.Estimate { return [2]*analysis.Estimate{w.Up, w.Down} }
