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

// uprights draws the grid of a level scale across the rows.
func (s *sheet) uprights(r rows, x scale) {
	for _, tick := range x.ticks {
		s.trace(gridPen, point{crisp(x.at(tick)), r.top}, point{crisp(x.at(tick)), r.bottom})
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
	if e.Low != e.High {
		s.whisker(x.at(e.Low), x.at(e.High), y)
	}
}

// shown returns the bars to draw, with their goals. Where some are left out, a row without a value says so.
func (c Bars) shown() (bars []Bar, goals [][]analysis.Span, gap int) {
	order := make([]int, len(c.Bars))
	for i := range order {
		order[i] = i
	}
	if c.Sort || len(order) > mostRows {
		slices.SortStableFunc(order, func(a, b int) int { // NaN comes last
			return cmp.Compare(digits.Stable(c.Bars[b].Value.Value), digits.Stable(c.Bars[a].Value.Value))
		})
	}
	for _, i := range order {
		bars, goals = append(bars, c.Bars[i]), append(goals, c.Goals[i])
	}
	if len(bars) <= mostRows {
		return bars, goals, -1
	}
	// The low end is that of the bars that have a value.
	valued := len(bars)
	for valued > 2*rowsAtEachEnd && math.IsNaN(bars[valued-1].Value.Value) {
		valued--
	}
	low := valued - rowsAtEachEnd
	between := Bar{Value: analysis.Estimate{Value: math.NaN()}}
	between.Name = digits.Fixed(float64(len(bars)-2*rowsAtEachEnd), 0) + " more, which the tables hold"
	return slices.Concat(bars[:rowsAtEachEnd], []Bar{between}, bars[low:valued]),
		slices.Concat(goals[:rowsAtEachEnd], [][]analysis.Span{nil}, goals[low:valued]), rowsAtEachEnd
}

func (c Bars) draw(s *sheet) {
	bars, goals, gap := c.shown()
	unit := c.Axis.Unit
	var names, figures []string
	var values []analysis.Estimate
	for _, b := range bars {
		names, values = append(names, b.Name), append(values, b.Value)
	}
	decimals := unit.decimals(values)
	for _, value := range values {
		figures = append(figures, unit.text(value, decimals))
	}
	var e extent
	e.add(unit, unit.origin())
	e.cover(unit, values...)
	var keys []key
	for i := range bars {
		for _, goal := range goals[i] {
			e.add(unit, goal.Low, goal.High)
			keys = []key{s.swatch("goal", bandInk)}
		}
	}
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
	s.uprights(r, x)
	for i, value := range values {
		k := blueInk
		if value.Value < unit.origin() != c.Axis.Reversed {
			k = orangeInk
		}
		for _, goal := range goals[i] {
			s.fill(bandInk, box{x.at(goal.Low) - 0.5, r.middle(i) - r.height/2, x.at(goal.High) + 0.5,
				r.middle(i) + r.height/2})
		}
		s.bar(x, value, k, r.middle(i), height*2/3)
	}
	if even, ok := c.Axis.even(); ok {
		s.trace(evenPen, point{crisp(x.at(even)), r.top}, point{crisp(x.at(even)), r.bottom})
	}
	if gap >= 0 {
		figures[gap] = ""
		s.fill(paperInk, box{r.left - 2, r.middle(gap) - 6, r.right + 2, r.middle(gap) + 6})
		for _, y := range []float64{r.middle(gap) - 6, r.middle(gap) + 6} {
			s.trace(rulePen, point{r.left - 2, crisp(y)}, point{r.right + 2, crisp(y)})
		}
	}
	for i, figure := range figures {
		s.text(figure, valueStyle, point{s.right(), r.middle(i)}, end)
	}
	s.footAxis(x, c.Axis.Label)
}

func (c Tornado) draw(s *sheet) {
	swings, unit := c.Rows[:min(len(c.Rows), mostRows)], c.Axis.Unit
	inks := [2]ink{blueInk, orangeInk}
	var names, figures []string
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
	decimals := unit.decimals(values)
	var e extent
	for _, value := range values {
		e.cover(unit, value)
		figures = append(figures, unit.text(value, decimals))
	}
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
	s.uprights(r, x)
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
			s.text(unit.text(*value, decimals), st, point{s.right(), y}, end)
		}
	}
	zero := crisp(x.at(unit.origin()))
	s.trace(pen{mutedInk, 1, false}, point{zero, r.top}, point{zero, r.bottom})
	s.footAxis(x, c.Axis.Label)
	s.omitted(len(c.Rows)-len(swings), "rows are not drawn")
}

func (w Swing) ways() [2]*analysis.Estimate { return [2]*analysis.Estimate{w.Up, w.Down} }
