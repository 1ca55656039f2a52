package board

import "encoding/binary"

// lines is a set of squares as bits, by rows or by columns.
type lines struct {
	bytes  []byte
	length int // of a line, a multiple of 8
}

// A point is a square in lines, with the border counted.
type point struct{ line, bit int }

func (b *Board) rows() lines    { return lines{b.Bytes[b.Rows:], b.RowBytes} }
func (b *Board) columns() lines { return lines{b.Bytes[b.Columns:], b.ColumnBytes} }

func (l lines) word(at int) uint64 { return binary.LittleEndian.Uint64(l.bytes[at:]) }

// window cuts out the 3x3 around a point.
func (l lines) window(p point) Steps {
	at, shift := (p.line-1)*l.length+(p.bit-1)>>3, (p.bit-1)&7
	three := func(at int) Steps { return Steps(binary.LittleEndian.Uint16(l.bytes[at:]) >> shift & 7) }
	return three(at) | three(at+l.length)<<3 | three(at+2*l.length)<<6
}

// transposed turns steps by columns into steps by rows.
func (s Steps) transposed() Steps {
	return s&0o421 | s&0o042<<2 | s&0o210>>2 | s&0o004<<4 | s&0o100>>4
}

// search is the working space of Toward.
type search struct {
	seen []byte // all zero between searches

	// A search that fails has seen only squares that cannot be reached. They are kept, by rows,
	// so that a unit that is shut in costs one flood, and not one for each enemy.
	unreachable []byte
}

// Toward returns the first steps of the shortest routes to a square next to goal, none if from is
// already next to it, and the steps that it took. again says that the last call failed,
// from the same square, and that the board has not changed since.
func (b *Board) Toward(from, goal Square, again bool) (steps Steps, work int) {
	if !again {
		b.unreachable = b.unreachable[:0]
	}
	distance := from.Distance(goal)
	free, start, end := b.rows(), point{goal.Y + 1, goal.X + 1}, point{from.Y + 1, from.X + 1}
	entries := b.Around(goal)
	if len(b.unreachable) > 0 {
		entries &^= lines{b.unreachable, b.RowBytes}.window(start)
	}
	if distance <= 1 || entries == 0 || b.Around(from) == 0 {
		return 0, 10
	}
	byColumns := distance != max(from.Y-goal.Y, goal.Y-from.Y)
	if byColumns {
		free, start, end = b.columns(), point{start.bit, start.line}, point{end.bit, end.line}
	}
	slacks := []int{0, 3, 24}
	if distance <= maxSweep {
		steps, work, slacks = sweep(free, start, end), 10+distance, slacks[1:]
	}
	for i := 0; steps == 0 && i < len(slacks); i++ {
		steps = b.flood(free, start, end, slacks[i], &work)
	}
	switch {
	case steps == 0:
		return b.flood(b.rows(), point{goal.Y + 1, goal.X + 1}, point{from.Y + 1, from.X + 1}, noLimit, &work), work
	case byColumns:
		return steps.transposed(), work
	default:
		return steps, work
	}
}

const (
	maxSweep = 54      // the distance whose straight routes all fit a word, cut out at any byte
	noLimit  = 1 << 30 // on a route's slack
	maxWords = 8       // in a line
)

// sweep finds the routes that lose no step to an obstacle, as most do. Each step of such a
// route gains a line, so one word holds the whole front.
func sweep(free lines, start, end point) Steps {
	first := max((start.bit+end.bit)/2-maxSweep/2-1, 0) >> 3
	step, side := free.length, 0
	if start.line > end.line {
		step, side = -step, 2
	}
	front := uint64(1) << ((start.bit - 8*first) & 63)
	for at := start.line*free.length + first + step; at != end.line*free.length+first; at += step {
		front = (front | front<<1 | front>>1) & free.word(at)
	}
	return Steps(front>>((end.bit-1-8*first)&63)&7) << (3 * side)
}

// flood is a breadth-first search, a ring at a time, for routes that lose at most slack steps.
// Those never lag more than slack lines behind a straight one, so only that band is searched.
func (b *Board) flood(free lines, start, end point, slack int, work *int) (steps Steps) {
	if b.seen == nil {
		b.seen = make([]byte, b.Size-b.Rows)
	}
	seen, last := lines{b.seen, free.length}, b.Height
	if &free.bytes[0] != &b.Bytes[b.Rows] {
		last = b.Width
	}
	seen.bytes[start.line*seen.length+start.bit>>3] = 1 << (start.bit & 7)
	low, high := start.line, start.line // the lines that grew in the last ring
	top, bottom := low, high
	distance := max(end.line-start.line, start.line-end.line, end.bit-start.bit, start.bit-end.bit)
	for ring := 1; steps == 0 && low <= high && ring < distance+slack; ring++ {
		low, high = max(low-1, 1), min(high+1, last)
		if end.line > start.line {
			low = max(low, start.line+ring-slack)
		} else {
			high = min(high, start.line-ring+slack)
		}
		top, bottom = min(top, low), max(bottom, high)
		*work += 4 + (high-low+1)*(2+free.length/4)
		low, high = grow(seen, free, low, high)
		if ring >= distance-1 {
			steps = seen.window(end) &^ centre
		}
	}
	if steps == 0 && slack == noLimit {
		b.unreachable = append(b.unreachable, make([]byte, b.Columns-b.Rows+2-len(b.unreachable))...)
		for i := top * seen.length; i < (bottom+1)*seen.length; i++ {
			b.unreachable[i] |= seen.bytes[i]
		}
	}
	clear(seen.bytes[top*seen.length : (bottom+1)*seen.length])
	return steps
}

// grow adds the free neighbours of what is seen, on the lines from low to high, and returns those that changed.
func grow(seen, free lines, low, high int) (first, last int) {
	var above, near [maxWords + 1]uint64 // above is as it was before this ring
	words := free.length / 8
	for w := range words {
		above[w] = seen.word((low-1)*free.length + 8*w)
	}
	first, last = high+1, low-1
	for line := low; line <= high; line++ {
		at := line * free.length
		for w := range words {
			here := seen.word(at + 8*w)
			near[w], above[w] = above[w]|here|seen.word(at+free.length+8*w), here
		}
		var carry, grown uint64
		for w := range words {
			next := (near[w]|near[w]<<1|near[w]>>1|carry|near[w+1]<<63)&free.word(at+8*w) | above[w]
			binary.LittleEndian.PutUint64(seen.bytes[at+8*w:], next)
			carry, grown = near[w]>>63, grown|(next^above[w])
		}
		if grown != 0 {
			first, last = min(first, line), line
		}
	}
	return first, last
}
