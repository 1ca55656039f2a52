package board

// maxLine is the longest row or column that fits a word with its border.
const maxLine = 62

// lines holds the free squares as bits, so that a search advances a whole row at
// once. Line and bit 0 are the border.
type lines struct{ rows, columns [64]uint64 }

func widen(line uint64) uint64 { return line | line<<1 | line>>1 }

// window cuts the 3x3 around s out of rows.
func window(rows *[64]uint64, s Square) Steps {
	x := s.X & 63
	return Steps(rows[s.Y&63]>>x&7 | rows[(s.Y+1)&63]>>x&7<<3 | rows[(s.Y+2)&63]>>x&7<<6)
}

// straight finds the routes that lose no step to an obstacle, as most do. Each
// step of such a route gains on the longer axis, so one word holds the whole front.
func (l *lines) straight(from, goal Square) Steps {
	if from.Distance(goal) == max(from.Y-goal.Y, goal.Y-from.Y) {
		front, side := sweep(&l.rows, goal.Y, from.Y, goal.X)
		return Steps(front>>(from.X&63)&7) << (3 * side)
	}
	front, side := sweep(&l.columns, goal.X, from.X, goal.Y)
	three := Steps(front >> (from.Y & 63))
	return (three&1 | three&2<<2 | three&4<<4) << side
}

// sweep spreads from a bit of line start to the last line before end. It returns
// the squares reached there, and on which side of end that line is: 0 before, 2 after.
func sweep(free *[64]uint64, start, end, bit int) (front uint64, side int) {
	step := 1
	if start > end {
		step, side = -1, 2
	}
	front = 2 << (bit & 63)
	for line := start + step; line != end; line += step {
		front = widen(front) & free[(line+1)&63]
	}
	return front, side
}

// flood is breadthFirst on rows of bits.
func (l *lines) flood(from, goal Square, height int) (steps Steps, work int) {
	var seen [64]uint64
	top, bottom := goal.Y+1, goal.Y+1
	seen[top&63] = 2 << (goal.X & 63)
	for {
		top, bottom = max(top-1, 1), min(bottom+1, height)
		work += bottom - top + 1
		var above, grown uint64
		here := seen[top&63]
		for y := top; y <= bottom; y++ {
			below := seen[(y+1)&63]
			next := widen(above|here|below)&l.rows[y&63] | here
			seen[y&63] = next
			grown |= next ^ here
			above, here = here, below
		}
		if steps = window(&seen, from) &^ centre; steps != 0 || grown == 0 {
			return steps, work / 4
		}
	}
}
