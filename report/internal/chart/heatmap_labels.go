package chart

import (
	"math"
	"slices"
	"strings"
)

// stride is how many cells of a size to step between labels that need some room.
func stride(need, cell float64) int { return int(max(roundStep(need/cell, false), 1)) }

// rowLabelOverhang is how far the rows' label may reach past each end of the grid.
const rowLabelOverhang = 8

func (c HeatMap) nameRows(s *sheet, g grid) {
	room := g.left - 8 - s.margin
	if c.RowLabel != "" {
		room -= 24
		text := labelStyle.fit(c.RowLabel, g.bottom-g.top+2*rowLabelOverhang, 1)[0]
		s.upright(text, labelStyle, point{s.margin + 7, (g.top + g.bottom) / 2}, middle)
	}
	need := g.names.size + 1
	if numeric(c.Rows) {
		need += 5
	}
	lines := min(max(int(g.cell.y/g.names.lineHeight()), 1), 3)
	for i := 0; i < len(c.Rows); i += stride(need, g.cell.y) {
		s.lines(g.names.fit(c.Rows[i], room, lines), g.names, point{g.left - 8, g.centre(i, 0).y}, end)
	}
}

// nameColumns sets the names level if they fit whole, and else upright.
func (c HeatMap) nameColumns(s *sheet, g grid) {
	st, top := g.names, g.bottom+6
	step, room := 1, g.cell.x-4
	if numeric(c.Columns) {
		step = stride(st.widest(c.Columns)+8, g.cell.x)
		room = math.Inf(1)
	}
	cut := func(name string) bool {
		return strings.Count(strings.Join(st.fit(name, room, 3), ""), "…") > strings.Count(name, "…")
	}
	if g.cell.x >= 85 || !slices.ContainsFunc(c.Columns, cut) {
		bottom := top
		for j := 0; j < len(c.Columns); j += step {
			s.y = top
			half := min(st.width(c.Columns[j]), room) / 2
			s.flow(c.Columns[j], st, min(g.centre(0, j).x, s.width-half-1), middle, room, 3)
			bottom = max(bottom, s.y)
		}
		s.y = bottom + 6
		return
	}
	room = min(st.widest(c.Columns), 150)
	for j := 0; j < len(c.Columns); j += stride(st.size+1, g.cell.x) {
		s.upright(st.fit(c.Columns[j], room, 1)[0], st, point{g.centre(0, j).x, top}, end)
	}
	s.y = top + room + 8
}

// colourKey draws the colour scale, centred on a place if it can be.
func (s *sheet) colourKey(colours scale, r ramp, caption string, centre float64) {
	const pieces, piece = 40, 7
	const half = pieces * piece / 2
	colours.from = math.Round(min(max(centre, s.margin+half+14), s.right()-half-14)) - half
	colours.to = colours.from + 2*half
	s.y = math.Ceil(s.y) + 16
	inks := make([]ink, pieces)
	for i := range inks {
		inks[i] = r.at(float64(i) / (pieces - 1))
	}
	s.shapes = append(s.shapes, mosaic{point{colours.from, s.y}, point{piece, 10}, [][]ink{inks}})
	s.y += 10
	s.footAxis(colours, "")
	s.y -= 3
	s.caption(caption, colours.from, colours.to)
	s.y += 4
}
