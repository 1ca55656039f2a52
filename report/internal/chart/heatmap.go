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

	// Of more cells along a side, every second or third and so on is drawn.
	mostCells = 500

	mostMaps = 24

	namedCell  = 11 // the least that can bear a name
	seamedCell = 16 // the least that is parted from its neighbours
	mapGap     = 16
)

// A grid is a heat map laid out.
type grid struct {
	box
	cell    point
	names   style
	figures style
	texts   [][]string // of all the maps, one under the other; nil if the cells are too small
	abreast int        // maps in a row
}

func (g grid) centre(row, column int) point {
	return point{g.left + float64(g.cell.x*(float64(column)+0.5)), g.top + float64(g.cell.y*(float64(row)+0.5))}
}

// estimates lists the cells' figures.
func (c HeatMap) estimates() (all []analysis.Estimate) {
	for _, row := range c.Cells {
		for _, cell := range row {
			all = append(all, cell.Estimate)
		}
	}
	return all
}

func (c HeatMap) draw(s *sheet) {
	c.Title = ""
	HeatMaps{Maps: []HeatMap{c}}.draw(s)
}

func (c HeatMaps) draw(s *sheet) {
	if len(c.Maps) == 0 || len(c.Maps[0].Rows) == 0 || len(c.Maps[0].Columns) == 0 {
		return
	}
	maps, note := every(c.Maps, (len(c.Maps)-1)/mostMaps+1), ""
	for i := range maps {
		maps[i], note = maps[i].sampled()
	}
	all := maps[0] // with the cells of every map, one under the other
	for _, m := range maps[1:] {
		all.Cells = slices.Concat(all.Cells, m.Cells)
	}
	colours, g := all.colours(), all.newGrid(s, len(maps))
	even, diverging := all.Scale.even()
	crossed, texts, right := false, g.texts, g.right
	for row := range slices.Chunk(maps, g.abreast) {
		at := g.placed(s, row)
		for i, m := range row {
			if texts != nil {
				at.texts, texts = texts[:len(m.Rows)], texts[len(m.Rows):]
			}
			m.paint(s, at, colours)
			crossed = diverging && m.EvenLine && m.traceEven(s, at, even) || crossed
			m.outlineGoals(s, at)
			if i == 0 {
				m.nameRows(s, at)
			}
			m.nameColumns(s, at)
			right = max(right, at.right)
			at.left, at.right = at.right+mapGap, at.right+mapGap+g.right-g.left
		}
	}
	s.caption(all.ColumnLabel, g.left, right)
	s.colourKey(colours, all.Scale.Label, (g.left+right)/2, all.Goals)
	all.goalLegend(s)
	if crossed {
		note = "The dark line is where the figures cross " + all.Scale.Unit.tick(even) + ". " + note
	}
	s.paragraph(strings.TrimSpace(widestInterval(all.Scale.Unit, "cell", all.estimates())+note), smallStyle, 4)
	s.omitted(len(c.Maps)-len(maps), "maps lie between these")
}

// placed writes the titles of a row of maps at the foot of the sheet, and returns the first one's grid under them.
func (g grid) placed(s *sheet, row []HeatMap) grid {
	top, width := s.y, g.right-g.left
	bottom := top
	for i, m := range row {
		if m.Title != "" {
			s.y = top + 4
			s.flow(m.Title, valueStyle, g.left+float64(float64(i)*(width+mapGap))+width/2, middle, width+mapGap-6, 6)
			bottom = max(bottom, s.y+4)
		}
	}
	g.top, g.bottom = math.Ceil(bottom), math.Ceil(bottom)+g.bottom-g.top
	s.y = g.bottom
	return g
}

// paint draws the cells and their figures.
func (c HeatMap) paint(s *sheet, g grid, colours colours) {
	inks := make([][]ink, len(c.Rows))
	for i, row := range c.Cells {
		for _, cell := range row {
			inks[i] = append(inks[i], colours.of(cell.Value))
		}
	}
	s.shapes = append(s.shapes, mosaic{point{g.left, g.top}, g.cell, inks})
	if min(g.cell.x, g.cell.y) >= seamedCell {
		s.seams(g, pen{paperInk, 1.5, false})
	}
	for _, cell := range c.Marked {
		s.border(pen{textInk, 2, false}, g.around(cell[0], cell[1]))
	}
	for i, row := range g.texts {
		for j, text := range row {
			s.text(text, style{g.figures.size, g.figures.bold, inks[i][j].contrasting()}, g.centre(i, j), middle)
		}
	}
}

func (g grid) around(row, column int) box {
	at := g.centre(row, column)
	return box{at.x - g.cell.x/2, at.y - g.cell.y/2, at.x + g.cell.x/2, at.y + g.cell.y/2}
}

// outlineGoals draws round the cells that are inside the goals, on white so that it shows on any colour.
func (c HeatMap) outlineGoals(s *sheet, g grid) {
	inside := func(i, j int) bool {
		return i >= 0 && j >= 0 && i < len(c.Rows) && j < len(c.Columns) && c.Cells[i][j].Inside
	}
	for _, p := range []pen{{whiteInk, 4.5, false}, goalPen} {
		for i, row := range c.Cells {
			for j := range row {
				corners := g.around(i, j).corners()
				for side, next := range [][2]int{{i - 1, j}, {i, j + 1}, {i + 1, j}, {i, j - 1}} {
					if inside(i, j) && !inside(next[0], next[1]) {
						s.trace(p, corners[side], corners[(side+1)%4])
					}
				}
			}
		}
	}
}

// widestInterval words that of some estimates, which have no room for their own.
func widestInterval(u Unit, noun string, all []analysis.Estimate) string {
	var widest analysis.Estimate
	for _, cell := range all {
		if cell.High-cell.Low > widest.High-widest.Low {
			widest = cell
		}
	}
	if widest.Low == widest.High {
		return ""
	}
	return "The widest 95% interval of a " + noun + " is " + u.figure(widest).Interval() + ". "
}

// sampled thins out a grid that has more cells than a picture has room for.
func (c HeatMap) sampled() (HeatMap, string) {
	down, across := (len(c.Rows)-1)/mostCells+1, (len(c.Columns)-1)/mostCells+1
	if down == 1 && across == 1 {
		return c, ""
	}
	c.Rows, c.Columns, c.Cells, c.Marked = every(c.Rows, down), every(c.Columns, across), every(c.Cells, down), nil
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

// newGrid sizes the cells of so many maps: for figures if the sheet can be wide enough, or else for names.
func (c HeatMap) newGrid(s *sheet, maps int) grid {
	g := grid{names: labelStyle, abreast: 1}
	rows, columns := float64(len(c.Rows)), float64(len(c.Columns))
	if rows > 30 || columns > 30 {
		g.names.size = 10
	}
	names := min(g.names.widest(c.Rows), s.width*nameShare)
	if rows > mostWrappedRows {
		names = min(g.names.widest(c.Rows), widestName)
	}
	g.left = s.margin + math.Ceil(names) + 8
	if c.RowLabel != "" {
		g.left += 24
	}
	if maps > 1 {
		g.names.size = min(g.names.size, 12)
		g.abreast = c.abreast(s, g, maps)
	}
	across := func(right float64) float64 {
		return math.Floor((right - g.left - float64(mapGap*float64(g.abreast-1))) / float64(g.abreast) / columns)
	}
	g.cell.x = min(across(s.right()), 200)
	if maps > 1 {
		g.cell.x = max(g.cell.x, min(c.narrowest(g), across(widestSheet-s.margin)))
	}
	g.texts, g.figures = c.figures(&g.cell.x, across(widestSheet-s.margin))
	if g.texts != nil {
		g.cell.y = math.Floor(min(max(320/rows/float64(min(maps, 2)), 24), g.cell.x, 64))
	} else {
		if !Numeric(c.Columns) {
			g.cell.x = max(g.cell.x, namedCell)
		}
		g.cell.x = max(g.cell.x, 2)
		g.cell.y = max(math.Floor(min(460/rows, 40)), 2)
	}
	if !Numeric(c.Rows) || rows <= mostNumberedRows {
		g.cell.y = max(g.cell.y, g.names.size+1)
	}
	for _, name := range c.Rows {
		if lines := len(g.names.fit(name, names, mostNameLines)); lines > 1 && rows <= mostWrappedRows {
			g.cell.y = max(g.cell.y, float64(float64(lines)*g.names.lineHeight())+4)
		}
	}
	g.cell.y = max(g.cell.y, math.Ceil((min(labelStyle.width(c.RowLabel), widestName)-2*rowLabelOverhang)/rows))
	g.right, g.bottom = g.left+float64(columns*g.cell.x), float64(rows*g.cell.y)
	s.width = max(s.width, g.left+float64(float64(g.abreast)*(g.right-g.left+mapGap))-mapGap+s.margin)
	return g
}

// narrowest is the least width of a small map's cell: it holds a figure, and a short name under it.
func (c HeatMap) narrowest(g grid) float64 {
	const shortName, leastMap = 56, 90
	width := 0.0
	c.figures(&width, widestSheet)
	if name := g.names.widest(c.Columns) + 6; name <= shortName {
		width = max(width, name)
	}
	return math.Ceil(max(width, namedCell, leastMap/float64(len(c.Columns))))
}

// abreast is how many maps go in a row. The sheet widens a little for more, unless it is a phone's.
func (c HeatMap) abreast(s *sheet, g grid, maps int) int {
	right := s.right()
	if s.width >= FullWidth {
		right = max(right, 1000-s.margin)
	}
	most := max(int((right-g.left+mapGap)/(float64(c.narrowest(g)*float64(len(c.Columns)))+mapGap)), 1)
	rows := (maps + most - 1) / most
	return (maps + rows - 1) / rows
}

// figures prints the cells as fully as their width allows. It widens them up to widest if it must.
func (c HeatMap) figures(width *float64, widest float64) ([][]string, style) {
	if len(c.Rows) > 60 || len(c.Columns) > 40 {
		return nil, style{}
	}
	usual := c.Scale.Unit.decimals(c.estimates())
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
	texts := make([][]string, len(c.Cells))
	for i, row := range c.Cells {
		for _, cell := range row {
			text := c.Scale.Unit.text(cell.Estimate, decimals)
			switch rate := tight && c.Scale.Unit == Rate && strings.Contains(text, "."); {
			case cell.Text != "":
				text = cell.Text
			case rate && cell.Value < 0.5:
				text = "<1%"
			case rate:
				text = ">99%"
			}
			texts[i] = append(texts[i], text)
		}
	}
	return texts
}

// Numeric reports whether names are a run of numbers, of which some can stand for all.
func Numeric(names []string) bool {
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
	crosses := func(a, b Cell) bool {
		return a.Value < even && b.Value >= even || a.Value >= even && b.Value < even
	}
	for i, row := range c.Cells {
		for j, cell := range row {
			b := g.around(i, j)
			if j+1 < len(row) && crosses(cell, row[j+1]) {
				s.trace(pen{blackInk, 2, false}, point{b.right, b.top - 1}, point{b.right, b.bottom + 1})
				crossed = true
			}
			if i+1 < len(c.Cells) && crosses(cell, c.Cells[i+1][j]) {
				s.trace(pen{blackInk, 2, false}, point{b.left - 1, b.bottom}, point{b.right + 1, b.bottom})
				crossed = true
			}
		}
	}
	return crossed
}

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
