// Package board is a grid of free and blocked squares, and the steps that lead across it.
// Its state is bytes that compiled code reads and changes too. It depends on no other package of the project.
package board

import (
	"encoding/binary"
	"math/bits"
)

// A Square is a place on the board, from 0, 0 at the top left.
type Square struct{ X, Y int }

// Nowhere is the square of a unit that has never been on the board.
var Nowhere = Square{-1, -1}

// Distance counts king's moves, ignoring obstacles.
func (s Square) Distance(to Square) int { return max(s.X-to.X, to.X-s.X, s.Y-to.Y, to.Y-s.Y) }

// Steps is a set of a square's neighbours. Bit 3*row + column is that square of the 3x3 around it.
type Steps uint16

const centre Steps = 1 << 4

// Count is the size of the set.
func (s Steps) Count() int { return bits.OnesCount16(uint16(s)) }

// From returns the set's nth square, counting from 0, around from.
func (s Steps) From(from Square, n int) Square {
	for range n {
		s &= s - 1
	}
	bit := bits.TrailingZeros16(uint16(s))
	return Square{from.X + bit%3 - 1, from.Y + bit/3 - 1}
}

// Has reports whether one of the steps from a square leads to another.
func (s Steps) Has(from, to Square) bool {
	return from.Distance(to) == 1 && s>>(3*(to.Y-from.Y+1)+to.X-from.X+1)&1 != 0
}

// A Cell is what a square holds.
type Cell = byte

// The cells. Those of units are bits, so that one mask finds a side in a row of them.
const (
	Free Cell = iota
	Player
	Monster
	_
	Obstacle
)

// A Layout places a board in its bytes. A border of obstacles surrounds it, so square
// x, y is at x+1, y+1 in each of three views: a Cell for each, and a bit for each
// that is free, by rows and by columns, so that a search advances a whole line at once.
type Layout struct {
	Width, Height                 int
	Cells, Rows, Columns          int // where each view begins
	Stride, RowBytes, ColumnBytes int // and the length of its lines
	Size                          int
}

// NewLayout lays a board out.
func NewLayout(width, height int) Layout {
	words := func(bytes int) int { return (bytes + 7) &^ 7 }
	l := Layout{Width: width, Height: height, Stride: width + 2}
	l.RowBytes, l.ColumnBytes = words((width+9)/8), words((height+9)/8)
	l.Cells = words(l.Stride + 1) // so that Nowhere has neighbours too
	l.Rows = l.Cells + words(l.Stride*(height+2)+1)
	l.Columns = l.Rows + l.RowBytes*(height+2)
	l.Size = l.Columns + l.ColumnBytes*(width+2) + 8 // a window may read past the last line
	return l
}

// A Board is a layout's bytes, and the working space of searches.
type Board struct {
	Layout
	Surface
	Bytes []byte
	search
	routes [2]field // around units, and through them
}

// A Surface is what no fight changes of a board.
type Surface struct {
	Orthogonal bool   // a square has four neighbours, and not eight
	Tiles      []Tile // by Index; nil without terrain
}

// A Tile is the terrain of a square.
type Tile struct {
	Terrain uint16 // from 1, or 0 for none
	Extra   uint16 // the steps beyond one that entering it takes
}

// New returns an empty board.
func New(width, height int) *Board {
	b := &Board{Layout: NewLayout(width, height)}
	b.Bytes = make([]byte, b.Size)
	for i := range b.Rows {
		b.Bytes[i] = Obstacle
	}
	for y := range height {
		for x := range width {
			b.Put(Square{x, y}, Free)
		}
	}
	return b
}

// At returns what a square of the board, or of its border, holds.
func (b *Board) At(s Square) Cell { return b.Bytes[b.Cells+b.Index(s)] }

// Index numbers the squares, the border included, row by row.
func (b *Board) Index(s Square) int { return (s.Y+1)*b.Stride + s.X + 1 }

func (b *Board) square(index int) Square { return Square{index%b.Stride - 1, index/b.Stride - 1} }

func (b *Board) cells() []Cell { return b.Bytes[b.Cells:][:b.Stride*(b.Height+2)] }

// Lay gives a square a terrain.
func (b *Board) Lay(s Square, t Tile) {
	if b.Tiles == nil {
		b.Tiles = make([]Tile, len(b.cells()))
	}
	b.Tiles[b.Index(s)] = t
}

// Cost is the steps that entering a square takes.
func (b *Board) Cost(s Square) int {
	if b.Tiles == nil {
		return 1
	}
	return 1 + int(b.Tiles[b.Index(s)].Extra)
}

// Distance counts the steps between two squares, ignoring obstacles and terrain.
func (s Surface) Distance(from, to Square) int {
	if s.Orthogonal {
		return max(from.X-to.X, to.X-from.X) + max(from.Y-to.Y, to.Y-from.Y)
	}
	return from.Distance(to)
}

func (s Surface) neighbours() Steps {
	if s.Orthogonal {
		return 0o252
	}
	return 0o757
}

// Put takes a free square, or frees a taken one.
func (b *Board) Put(s Square, cell Cell) {
	x, y := s.X+1, s.Y+1
	b.Bytes[b.Cells+y*b.Stride+x] = cell
	b.Bytes[b.Rows+y*b.RowBytes+x>>3] ^= 1 << (x & 7)
	b.Bytes[b.Columns+x*b.ColumnBytes+y>>3] ^= 1 << (y & 7)
}

// FreeCount is the number of free squares.
func (b *Board) FreeCount() int {
	count := 0
	for at := b.Rows; at < b.Columns; at += 8 {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(b.Bytes[at:]))
	}
	return count
}

// FreeSquares appends them all, row by row.
func (b *Board) FreeSquares(found []Square) []Square {
	for i, cell := range b.cells() {
		if cell == Free {
			found = append(found, b.square(i))
		}
	}
	return found
}

// Around returns the free neighbours of a square.
func (b *Board) Around(s Square) Steps {
	return b.rows().window(point{s.Y + 1, s.X + 1}) & b.neighbours()
}

// Away returns the free neighbours of from that are farther from threat. They are all equally far.
func (b *Board) Away(from, threat Square) Steps {
	var steps Steps
	now := b.Distance(from, threat)
	for rest := b.Around(from); rest != 0; rest &= rest - 1 {
		if b.Distance(rest.From(from, 0), threat) > now {
			steps |= rest & -rest
		}
	}
	return steps
}

// Nearest appends the free squares that are nearest to a square.
func (b *Board) Nearest(found []Square, to Square) []Square {
	for ring := 0; len(found) == 0 && ring <= b.Width+b.Height; ring++ {
		b.eachAt(to, ring, func(at Square) {
			if b.At(at) == Free {
				found = append(found, at)
			}
		})
	}
	return found
}

// eachAt visits the squares at a distance from one, row by row.
func (b *Board) eachAt(middle Square, distance int, visit func(Square)) {
	for y := max(middle.Y-distance, 0); y <= min(middle.Y+distance, b.Height-1); y++ {
		rows := max(y-middle.Y, middle.Y-y)
		across := distance
		if b.Orthogonal {
			across -= rows
		}
		step := max(2*across, 1)
		if rows == distance {
			step = 1
		}
		for x := middle.X - across; x <= min(middle.X+across, b.Width-1); x += step {
			if x >= 0 {
				visit(Square{x, y})
			}
		}
	}
}
