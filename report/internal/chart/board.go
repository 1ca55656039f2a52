package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

var sideInks = [...]ink{sim.Players: rgb(0x2b6fae), sim.Monsters: rgb(0xc2511f)}

// terrainInk is pale, so that a piece stands out on it. The letters tell terrains apart where the inks repeat.
func terrainInk(i int) ink {
	inks := [...]ink{greenInk, rgb(0x56b4e9), rgb(0xe6c700), rgb(0xcc79a7)}
	return inks[i%len(inks)].faded(0.28)
}

// TerrainText words a letter of a map: "F: sheltered, cost 2".
func TerrainText(t sim.Terrain) string {
	switch {
	case t.Status == "":
		return fmt.Sprintf("%s: cost %d", t.Letter, t.Cost)
	case t.Cost == 1:
		return t.Letter + ": " + t.Status
	}
	return fmt.Sprintf("%s: %s, cost %d", t.Letter, t.Status, t.Cost)
}

func (c Board) draw(s *sheet) {
	if c.Board.Width < 1 || c.Board.Height < 1 {
		return
	}
	keys := []key{
		{"players", func(at point) { s.token(sim.Players, at, 6.5) }},
		{"monsters", func(at point) { s.token(sim.Monsters, at, 6.5) }},
	}
	if slices.ContainsFunc(c.Pieces, func(p Piece) bool { return p.Fallen }) {
		keys = append(keys, key{"fallen", func(at point) { s.cross(mutedInk, at, 5) }})
	}
	if len(c.Board.Obstacles) > 0 {
		keys = append(keys, s.swatch("obstacle", ruleInk))
	}
	for i, t := range c.Board.Terrain {
		keys = append(keys, s.swatch(TerrainText(t), terrainInk(i)))
	}
	s.legend(keys...)

	g := c.newGrid(s)
	size := g.cell.x
	for _, square := range c.Board.Obstacles {
		s.fill(ruleInk, g.around(square.Y, square.X))
	}
	for i, t := range c.Board.Terrain {
		for _, square := range t.Squares {
			b := g.around(square.Y, square.X)
			s.fill(terrainInk(i), b)
			if size >= smallestLabelled {
				s.text(t.Letter, style{10, false, mutedInk}, point{b.left + 6, b.top + 7}, middle)
			}
		}
	}
	if size >= 8 {
		s.seams(g, gridPen)
	}
	s.trace(rulePen, append(g.corners(), point{g.left, g.top})...)
	for _, p := range c.Pieces {
		if p.Fallen {
			s.cross(sideInks[p.Side], g.centre(p.Square.Y, p.Square.X), size*0.22)
		}
	}
	for _, p := range c.Pieces {
		if !p.Fallen {
			s.piece(p, g.centre(p.Square.Y, p.Square.X), size)
		}
	}
	s.y = g.bottom + 6
	if size >= smallestLabelled && len(c.Pieces) > 0 {
		s.y += 2
		s.paragraph("The bar under a unit is its hp.", smallStyle, 1)
	}
}

// newGrid sizes the squares, and numbers the columns and rows from 1.
func (c Board) newGrid(s *sheet) grid {
	columns, rows := float64(c.Board.Width), float64(c.Board.Height)
	g := grid{box: box{left: s.margin + 24, top: math.Ceil(s.y) + 14}}
	size := math.Floor(min((s.right()-g.left)/columns, 700/rows, 52))
	if size < smallestLabelled && s.width >= FullWidth {
		size = math.Floor(min(smallestLabelled, (widestBoard-s.margin-g.left)/max(columns, rows)))
	}
	size = max(size, 1)
	g.cell = point{size, size}
	g.right, g.bottom = g.left+float64(columns*size), g.top+float64(rows*size)
	s.width = max(s.width, g.right+s.margin)
	st, step := style{10, false, mutedInk}, stride(22, size)
	for n := step; n <= c.Board.Width; n += step {
		s.text(fmt.Sprint(n), st, point{min(g.centre(0, n-1).x, s.width-10), g.top - 9}, middle)
	}
	for n := step; n <= c.Board.Height; n += step {
		s.text(fmt.Sprint(n), st, point{g.left - 6, g.centre(n-1, 0).y}, end)
	}
	return g
}

const (
	smallestLabelled = 22   // the least square that has room for a unit's label and hp
	widestBoard      = 1060 // how far a sheet may widen for such squares
)

// token tells the sides apart by shape as well as colour.
func (s *sheet) token(side sim.Side, at point, radius float64) {
	if side == sim.Players {
		s.dot(pen{ink: sideInks[side]}, at, radius)
	} else {
		radius *= 0.92
		s.fill(sideInks[side], box{at.x - radius, at.y - radius, at.x + radius, at.y + radius})
	}
}

func (s *sheet) cross(k ink, at point, reach float64) {
	p := pen{k, max(reach/3, 1), false}
	s.trace(p, point{at.x - reach, at.y - reach}, point{at.x + reach, at.y + reach})
	s.trace(p, point{at.x - reach, at.y + reach}, point{at.x + reach, at.y - reach})
}

func (s *sheet) piece(p Piece, at point, size float64) {
	if size < smallestLabelled {
		s.token(p.Side, at, max(size*0.45, 2))
		return
	}
	radius := size * 0.38
	bar := box{at.x - radius, at.y + size*0.35, at.x + radius, at.y + size*0.45}
	at.y -= size * 0.07
	s.token(p.Side, at, radius)
	st := style{math.Floor(size * 0.42), true, whiteInk}
	for st.size > 7 && st.width(p.Label) > 1.75*radius {
		st.size--
	}
	s.text(st.fit(p.Label, 2*radius, 1)[0], st, at, middle)
	s.fill(gridInk, bar)
	if p.Health > 0 {
		bar.right = bar.left + float64(2*radius*min(p.Health, 1))
		s.fill(greenInk, bar)
	}
}
