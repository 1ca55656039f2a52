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
	Bytes []byte
	search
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
func (b *Board) At(s Square) Cell { return b.Bytes[b.Cells+(s.Y+1)*b.Stride+s.X+1] }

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

// Around returns the free neighbours of a square.
func (b *Board) Around(s Square) Steps { return b.rows().window(point{s.Y + 1, s.X + 1}) &^ centre }

// Away returns the free neighbours of from that are farther from threat. They are all equally far.
func (b *Board) Away(from, threat Square) Steps {
	var steps Steps
	now := from.Distance(threat)
	for rest := b.Around(from); rest != 0; rest &= rest - 1 {
		if rest.From(from, 0).Distance(threat) > now {
			steps |= rest & -rest
		}
	}
	return steps
}

// Nearest appends the free squares that are nearest to a square.
func (b *Board) Nearest(found []Square, to Square) []Square {
	for ring := 0; len(found) == 0 && ring <= max(b.Width, b.Height); ring++ {
		for y := max(to.Y-ring, 0); y <= min(to.Y+ring, b.Height-1); y++ {
			for x := max(to.X-ring, 0); x <= min(to.X+ring, b.Width-1); x++ {
				if at := (Square{x, y}); at.Distance(to) == ring && b.At(at) == Free {
					found = append(found, at)
				}
			}
		}
	}
	return found
}
