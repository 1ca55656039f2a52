package board

// search is the working space of breadthFirst.
type search struct {
	seen  []uint64 // the latest search that reached each square
	turn  uint64
	queue []int

	// After a search that fails, the squares that it saw cannot be reached from
	// its start. Until the board changes, others from there go on in the same turn,
	// so a unit that is shut in costs one flood, and not one for each enemy.
	failed bool
	from   Square
}

// breadthFirst is Toward for a board of any size. It spreads from the goal, ring
// by ring, until a ring touches from.
func (b *Board) breadthFirst(from, goal Square) (steps Steps, work int) {
	s := &b.search
	if s.seen == nil {
		s.seen = make([]uint64, len(b.free))
	}
	if !s.failed || s.from != from {
		s.turn++
	}
	stride := b.Width + 2
	around := [9]int{-stride - 1, -stride, -stride + 1, -1, 0, 1, stride - 1, stride, stride + 1}
	queue := s.queue[:0]
	queue = append(queue, b.index(goal))
	s.seen[queue[0]] = s.turn
	head := 0
	for head < len(queue) && steps == 0 {
		for ringEnd := len(queue); head < ringEnd; head++ {
			for _, d := range &around {
				if at := queue[head] + d; b.free[at] && s.seen[at] != s.turn {
					s.seen[at] = s.turn
					queue = append(queue, at)
				}
			}
		}
		for bit, d := range &around {
			if s.seen[b.index(from)+d] == s.turn {
				steps |= 1 << bit
			}
		}
	}
	s.queue, s.failed, s.from = queue, steps == 0, from
	return steps &^ centre, 2 * head
}
