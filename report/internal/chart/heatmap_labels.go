package chart

import (
	"math"
	"slices"
)

// stride is how many cells of a size to step between labels that need some room.
func stride(need, cell float64) int { return int(max(roundStep(need/cell, false), 1)) }

// Names are wrapped, and cut only past these.
const (
	nameShare     = 0.45 // of the sheet's width, which holds forty letters on one line
	mostNameLines = 6
	widestName    = 480 // on one line

	mostWrappedRows  = 60  // of more rows, each name has one line
	mostNumberedRows = 120 // of more rows that are numbers, some stand for all
)

// rowLabelOverhang is how far the rows' label may reach past each end of the grid.
const rowLabelOverhang = 8

func (c HeatMap) nameRows(s *sheet, g grid) {
	room := g.left - 8 - s.margin
	if c.RowLabel != "" {
		room -= 24
		text := labelStyle.fit(c.RowLabel, g.bottom-g.top+2*rowLabelOverhang, 1)[0]
		s.upright(text, labelStyle, point{s.margin + 7, (g.top + g.bottom) / 2}, middle)
	}
	lines := min(max(int(g.cell.y/g.names.lineHeight()), 1), mostNameLines)
	step := 1
	if g.cell.y <= g.names.size {
		step = stride(g.names.size+6, g.cell.y)
	}
	for i := 0; i < len(c.Rows); i += step {
		s.lines(g.names.fit(c.Rows[i], room, lines), g.names, point{g.left - 8, g.centre(i, 0).y}, end)
	}
}

// nameColumns sets the names level if they fit whole, and else upright.
func (c HeatMap) nameColumns(s *sheet, g grid) {
	st, top := g.names, g.bottom+6
	step, room := 1, g.cell.x-4
	if Numeric(c.Columns) {
		step = stride(st.widest(c.Columns)+8, g.cell.x)
		room = math.Inf(1)
	}
	if !slices.ContainsFunc(c.Columns, func(name string) bool { return !st.holds(name, room, 4) }) {
		bottom := s.y
		for j := 0; j < len(c.Columns); j += step {
			s.y = top
			half := min(st.width(c.Columns[j]), room) / 2
			s.flow(c.Columns[j], st, min(g.centre(0, j).x, s.width-half-1), middle, room, 4)
			bottom = max(bottom, s.y+6)
		}
		s.y = bottom
		return
	}
	// Wide cells take a name in several upright lines, which keeps the chart short.
	lines := min(max(int((g.cell.x-4)/st.lineHeight()), 1), 3)
	room = min(st.widest(c.Columns), widestName)
	for short := 110.0; short < room; short += 20 {
		overflows := func(name string) bool { return len(st.fit(name, short, lines+1)) > lines }
		if !slices.ContainsFunc(c.Columns, overflows) {
			room = short
		}
	}
	for j, name := range c.Columns {
		parts := st.fit(name, room, lines)
		for i, part := range parts {
			x := g.centre(0, j).x + float64((float64(i)-float64(len(parts)-1)/2)*st.lineHeight())
			s.upright(part, st, point{x, top}, end)
		}
	}
	s.y = max(s.y, top+room+8)
}
