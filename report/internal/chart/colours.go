package chart

import (
	"math"
	"slices"
	"strings"
)

// colours give each value of a scale an ink, from a part of a ramp.
type colours struct {
	scale
	ramp        ramp
	first, last float64 // the shares of the ramp at the scale's ends
}

var (
	missingInk = rgb(0xb4bac3)
	goalPen    = pen{greenInk, 2.5, false}
)

func (c colours) of(x float64) ink {
	if math.IsNaN(x) {
		return missingInk
	}
	return c.along(c.share(x))
}

func (c colours) along(share float64) ink {
	return c.ramp.at(c.first + float64(share*(c.last-c.first)))
}

// colours span the data, but no less than two usual intervals, or noise would look like a pattern. Even is always
// the neutral colour. Ratios past 10 to 1 share the ends, or they would wash out the rest.
func (c HeatMap) colours() colours {
	unit := c.Scale.Unit
	var e extent
	var values, widths []float64
	for _, cell := range c.estimates() {
		if unit == Ratio {
			cell.Value = min(max(cell.Value, 0.1), 10)
		}
		e.add(unit, cell.Value)
		if width := cell.High - cell.Low; !math.IsNaN(cell.Value+width) && !math.IsInf(width, 0) {
			values, widths = append(values, cell.Value), append(widths, width)
		}
	}
	if lack := 2*median(widths) - (e.high - e.low); lack > 0 && unit == Rate {
		e.add(unit, max(e.low-lack/2, 0), min(e.high+lack/2, 1))
	} else if lack > 0 && unit != Ratio {
		e.add(unit, max(e.low-lack/2, min(e.low, 0)), e.high+lack/2)
	}
	even, diverging := c.Scale.even()
	switch {
	case !diverging && skewed(unit, e, values):
		return colours{logScale(e, 5), newRamp(false), 0, 1}
	case !diverging:
		return colours{newScale(unit, e, 5), newRamp(false), 0, 1}
	case unit != Rate:
		e.mirror(unit)
		return colours{newScale(unit, e, 4), newRamp(true), 0, 1}
	}
	const tint = 0.06 // so that the cell nearest to even still shows its side
	sc := newScale(unit, e, 5)
	reach := 2 * max(sc.high-even, even-sc.low)
	switch {
	case sc.low > even:
		return colours{sc, newRamp(true), 0.5 + tint, 1}
	case sc.high < even:
		return colours{sc, newRamp(true), 0, 0.5 - tint}
	}
	return colours{sc, newRamp(true), 0.5 + (sc.low-even)/reach, 0.5 + (sc.high-even)/reach}
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// colourKey draws the colour scale, centred on a place if it can be, with the goals' bands over it.
func (s *sheet) colourKey(c colours, caption string, centre float64, goals []Band) {
	const pieces, piece = 40, 7
	const half = pieces * piece / 2
	c.from = math.Round(min(max(centre, s.margin+half+14), s.right()-half-14)) - half
	c.to = c.from + 2*half
	s.y = math.Ceil(s.y) + 16
	inks := make([]ink, pieces)
	for i := range inks {
		inks[i] = c.along(float64(i) / (pieces - 1))
	}
	s.shapes = append(s.shapes, mosaic{point{c.from, s.y}, point{piece, 10}, [][]ink{inks}})
	for _, goal := range goals {
		if goal.High >= c.low && goal.Low <= c.high {
			s.border(goalPen, box{c.at(goal.Low), s.y - 2, c.at(goal.High), s.y + 11})
		}
	}
	s.y += 10
	s.footAxis(c.scale, "")
	s.y -= 3
	s.caption(c.labelled(caption), c.from, c.to)
	s.y += 4
}

// goalLegend says what the outline means, and what the goals want.
func (c HeatMap) goalLegend(s *sheet) {
	if len(c.Goals) == 0 {
		return
	}
	var goals []string
	for _, goal := range c.Goals {
		bounds := slices.Compact([]string{c.Scale.Unit.tick(goal.Low), c.Scale.Unit.tick(goal.High)})
		goals = append(goals, goal.Name+" ("+strings.Join(bounds, " to ")+")")
	}
	lead := "inside the goal "
	if !slices.ContainsFunc(slices.Concat(c.Cells...), func(cell Cell) bool { return cell.Inside }) {
		lead = "no cell is inside the goal "
	}
	s.y += 4
	s.legend(key{lead + strings.Join(goals, ", "), func(at point) {
		s.border(goalPen, box{at.x - 6, at.y - 5, at.x + 6, at.y + 5})
	}})
	s.y -= 6
}
