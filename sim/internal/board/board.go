// Package board is a grid of free and blocked squares, and the steps that lead
// across it. It depends on no other package of the project.
package board

import "math/bits"

// A Square is a place on the board, from 0, 0 at the top left.
type Square struct{ X, Y int }

// Distance counts king's moves, ignoring obstacles.
func (s Square) Distance(to Square) int { return max(s.X-to.X, to.X-s.X, s.Y-to.Y, to.Y-s.Y) }

// Steps is a set of a square's neighbours. Bit 3*row + column is that square of the 3x3 around it.
type Steps uint16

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

// A Board knows which squares are free. A border of blocked squares surrounds it.
type Board struct {
	Width, Height int
	free          []bool
	freeCount     int
	lines         *lines // nil if a row or column does not fit a word
	search        search
}

// New returns an empty board.
func New(width, height int) *Board {
	b := &Board{Width: width, Height: height, free: make([]bool, (width+2)*(height+2))}
	if max(width, height) <= maxLine {
		b.lines = new(lines)
	}
	for y := range height {
		for x := range width {
			b.Release(Square{x, y})
		}
	}
	return b
}

// Copy makes b like other, a board of the same size.
func (b *Board) Copy(other *Board) {
	copy(b.free, other.free)
	b.freeCount, b.search.failed = other.freeCount, false
	if b.lines != nil {
		*b.lines = *other.lines
	}
}

func (b *Board) index(s Square) int { return (s.Y+1)*(b.Width+2) + s.X + 1 }

// Free reports whether a square of the board, or of its border, is free.
func (b *Board) Free(s Square) bool { return b.free[b.index(s)] }

// FreeCount is the number of free squares.
func (b *Board) FreeCount() int { return b.freeCount }

// Take blocks a free square.
func (b *Board) Take(s Square) {
	b.freeCount--
	b.flip(s, false)
}

// Release frees a blocked square.
func (b *Board) Release(s Square) {
	b.freeCount++
	b.flip(s, true)
}

func (b *Board) flip(s Square, free bool) {
	b.free[b.index(s)], b.search.failed = free, false
	if l := b.lines; l != nil {
		x, y := (s.X+1)&63, (s.Y+1)&63
		l.rows[y] ^= 1 << x
		l.columns[x] ^= 1 << y
	}
}

// Around returns the free neighbours of a square.
func (b *Board) Around(s Square) Steps {
	if b.lines != nil {
		return window(&b.lines.rows, s) &^ centre
	}
	var steps Steps
	for bit := range 9 {
		if b.Free(Square{s.X + bit%3 - 1, s.Y + bit/3 - 1}) {
			steps |= 1 << bit
		}
	}
	return steps &^ centre
}

const centre Steps = 1 << 4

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

// Toward returns the first steps of the shortest routes to a square next to
// goal, none if from is already next to it, and roughly the nanoseconds spent, in tens.
func (b *Board) Toward(from, goal Square) (steps Steps, work int) {
	switch {
	case from.Distance(goal) <= 1 || b.Around(from) == 0 || b.Around(goal) == 0:
		return 0, 1
	case b.lines == nil:
		return b.breadthFirst(from, goal)
	}
	if steps := b.lines.straight(from, goal); steps != 0 {
		return steps, 3
	}
	return b.lines.flood(from, goal, b.Height)
}
