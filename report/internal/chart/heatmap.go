package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
)

const (
	// widestSheet is how far a heat map may widen, to print its figures or name every column.
	widestSheet = 1400

	// mostCells along a side are drawn. Of more, every second or third and so on is.
	mostCells = 300

	namedCell  = 11 // the least that can bear a name
	seamedCell = 16 // the least that is parted from its neighbours
)

// A grid is a heat map laid out.
type grid struct {
	box
	cell    point
	names   style
	figures style
	texts   [][]string // nil if the cells are too small
}

func (g grid) centre(row, column int) point {
	return point{g.left + float64(g.cell.x*(float64(column)+0.5)), g.top + float64(g.cell.y*(float64(row)+0.5))}
}

func (c HeatMap) value(row, column int) analysis.Estimate {
	if row < len(c.Cells) && column < len(c.Cells[row]) {
		return c.Cells[row][column]
	}
	return analysis.Estimate{Value: math.NaN()}
}

func (c HeatMap) draw(s *sheet) {
	if len(c.Rows) == 0 || len(c.Columns) == 0 {
		return
	}
	c, note := c.sampled()
	even, diverging := c.Scale.even()
	colours, shades := c.colourScale(), newRamp(diverging)
	g := c.newGrid(s)
	inks := make([][]ink, len(c.Rows))
	for i := range inks {
		inks[i] = make([]ink, len(c.Columns))
		for j := range inks[i] {
			if value := c.value(i, j).Value; !math.IsNaN(value) {
				inks[i][j] = shades.at(colours.share(value))
			} else {
				inks[i][j] = rgb(0xb4bac3)
			}
		}
	}
	s.shapes = append(s.shapes, mosaic{point{g.left, g.top}, g.cell, inks})
	if min(g.cell.x, g.cell.y) >= seamedCell {
		s.seams(g, pen{paperInk, 1.5, false})
	}
	for _, cell := range c.Marked {
		at := g.centre(cell[0], cell[1])
		corners := box{at.x - g.cell.x/2, at.y - g.cell.y/2, at.x + g.cell.x/2, at.y + g.cell.y/2}.corners()
		s.trace(pen{textInk, 2, false}, append(corners, corners[:2]...)...)
	}
	if diverging && c.EvenLine && c.traceEven(s, g, even) {
		note = "The dark line is where the figures cross " + c.Scale.Unit.tick(even) + ". " + note
	}
	for i, row := range g.texts {
		for j, text := range row {
			s.text(text, style{g.figures.size, g.figures.bold, inks[i][j].contrasting()}, g.centre(i, j), middle)
		}
	}
	c.nameRows(s, g)
	c.nameColumns(s, g)
	s.caption(c.ColumnLabel, g.left, g.right)
	s.colourKey(colours, shades, c.Scale.Label, (g.left+g.right)/2)
	s.paragraph(strings.TrimSpace(c.vaguest()+note), smallStyle, 4)
}

// vaguest gives the widest interval of the cells, which have no room for their own.
func (c HeatMap) vaguest() string {
	var widest analysis.Estimate
	for _, cell := range slices.Concat(c.Cells...) {
		if cell.High-cell.Low > widest.High-widest.Low {
			widest = cell
		}
	}
	if widest.Low == widest.High {
		return ""
	}
	return "The widest 95% interval of a cell is " + c.Scale.Unit.figure(widest).Interval() + ". "
}

// sampled thins out a grid that has more cells than a picture has room for.
func (c HeatMap) sampled() (HeatMap, string) {
	down, across := (len(c.Rows)-1)/mostCells+1, (len(c.Columns)-1)/mostCells+1
	if down == 1 && across == 1 {
		return c, ""
	}
	c.Rows, c.Columns, c.Cells, c.Texts = every(c.Rows, down), every(c.Columns, across), every(c.Cells, down), nil
	c.Marked = nil
	for i, row := range c.Cells {
		c.Cells[i] = every(row, across)
	}
	return c, fmt.Sprintf("One cell in %d is drawn; the tables hold them all.", down*across)
}

func every[T any](items []T, nth int) []T {
	var some []T
	for i := 0; i < len(items); i += nth {
		some = append(some, items[i])
	}
	return some
}

// colourScale is centred on even. Ratios past 10 to 1 share the ends, or they would wash out the rest.
func (c HeatMap) colourScale() scale {
	unit := c.Scale.Unit
	var e extent
	for _, row := range c.Cells {
		for _, cell := range row {
			if unit == Ratio {
				cell.Value = min(max(cell.Value, 0.1), 10)
			}
			e.add(unit, cell.Value)
		}
	}
	if c.Scale.Neutral {
		return newScale(unit, e, 4)
	}
	if unit == Rate {
		e = extent{low: 0, high: 1, some: true}
	}
	e.mirror(unit)
	return newScale(unit, e, 4)
}

// newGrid sizes the cells: for figures if the sheet can be wide enough, or else for names.
func (c HeatMap) newGrid(s *sheet) grid {
	g := grid{names: labelStyle}
	rows, columns := float64(len(c.Rows)), float64(len(c.Columns))
	if max(rows, columns) > 30 {
		g.names.size = 10
	}
	g.left = s.margin + math.Ceil(min(g.names.widest(c.Rows), s.width*0.24)) + 8
	if c.RowLabel != "" {
		g.left += 24
	}
	room := s.right() - g.left
	g.cell.x = math.Floor(min(room/columns, 200))
	g.texts, g.figures = c.figures(&g.cell.x, math.Floor((widestSheet-s.margin-g.left)/columns))
	if g.texts != nil {
		g.cell.y = math.Floor(min(max(320/rows, 26), g.cell.x, 64))
	} else {
		if !numeric(c.Columns) {
			g.cell.x = max(g.cell.x, min(namedCell, math.Floor((widestSheet-s.margin-g.left)/columns)))
		}
		g.cell.x = max(g.cell.x, 2)
		g.cell.y = max(math.Floor(min(460/rows, 40)), 2)
		if !numeric(c.Rows) {
			g.cell.y = max(g.cell.y, min(namedCell, math.Floor(widestSheet/rows)), min(g.cell.x, 20))
		}
	}
	g.cell.y = max(g.cell.y, math.Ceil((min(labelStyle.width(c.RowLabel), 140)-2*rowLabelOverhang)/rows))
	g.top = math.Ceil(s.y)
	g.right, g.bottom = g.left+float64(columns*g.cell.x), g.top+float64(rows*g.cell.y)
	s.width = max(s.width, g.right+s.margin)
	return g
}

// figures prints the cells as fully as their width allows. It widens them up to widest if it must.
func (c HeatMap) figures(width *float64, widest float64) ([][]string, style) {
	if len(c.Rows) > 60 || len(c.Columns) > 40 {
		return nil, style{}
	}
	usual := c.Scale.Unit.decimals(slices.Concat(c.Cells...))
	fewest := usual
	if c.Scale.Unit == Rate {
		fewest = 0
	}
	for i, try := range []struct {
		st       style
		decimals int
	}{{style{size: 15, bold: true}, usual}, {style{size: 12, bold: true}, usual}, {style{size: 11}, fewest}} {
		texts := c.texts(try.decimals, i == 2)
		need := math.Ceil(try.st.widest(slices.Concat(texts...)) + try.st.size - 5)
		if i == 2 {
			need -= 2
		}
		if need <= *width || i == 2 && need <= widest {
			*width = max(*width, need)
			return texts, try.st
		}
	}
	return nil, style{}
}

func (c HeatMap) texts(decimals int, tight bool) [][]string {
	texts := make([][]string, len(c.Rows))
	for i := range texts {
		for j := range c.Columns {
			value := c.value(i, j)
			text := c.Scale.Unit.text(value, decimals)
			switch rate := tight && c.Scale.Unit == Rate && strings.Contains(text, "."); {
			case i < len(c.Texts) && j < len(c.Texts[i]) && c.Texts[i][j] != "":
				text = c.Texts[i][j]
			case rate && value.Value < 0.5:
				text = "<1%"
			case rate:
				text = ">99%"
			}
			texts[i] = append(texts[i], text)
		}
	}
	return texts
}

// numeric reports whether names are a run of numbers, of which some can stand for all.
func numeric(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, err := strconv.ParseFloat(strings.TrimSuffix(name, "%"), 64)
		return err != nil
	})
}

// seams parts a grid's cells.
func (s *sheet) seams(g grid, p pen) {
	for x := g.left; x < g.right+1; x += g.cell.x {
		s.trace(p, point{x, g.top}, point{x, g.bottom})
	}
	for y := g.top; y < g.bottom+1; y += g.cell.y {
		s.trace(p, point{g.left, y}, point{g.right, y})
	}
}

// traceEven draws the edges between cells on opposite sides of even, and reports whether there are any.
func (c HeatMap) traceEven(s *sheet, g grid, even float64) (crossed bool) {
	crosses := func(a, b analysis.Estimate) bool {
		return a.Value < even && b.Value >= even || a.Value >= even && b.Value < even
	}
	for i := range c.Rows {
		for j := range c.Columns {
			centre := g.centre(i, j)
			b := box{centre.x - g.cell.x/2, centre.y - g.cell.y/2, centre.x + g.cell.x/2, centre.y + g.cell.y/2}
			if crosses(c.value(i, j), c.value(i, j+1)) {
				s.trace(pen{blackInk, 2, false}, point{b.right, b.top - 1}, point{b.right, b.bottom + 1})
				crossed = true
			}
			if crosses(c.value(i, j), c.value(i+1, j)) {
				s.trace(pen{blackInk, 2, false}, point{b.left - 1, b.bottom}, point{b.right + 1, b.bottom})
				crossed = true
			}
		}
	}
	return crossed
}
