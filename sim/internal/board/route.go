package board

import (
	"bytes"
	"slices"
)

// A Walk asks for the next step of a move.
type Walk struct {
	From, Goal Square
	Budget     int  // what the step may cost
	Within     int  // it heads for the squares at this distance from Goal, which may be 0
	Queues     bool // where units block every route, it takes the one that it would take without them
	Onward     bool // it goes on from a step of the last call, whose search may then serve again
}

// Route returns the first steps of the cheapest routes that are free and can be paid, and the work
// that it took. It reports a walk that is not yet there and has no route that it can begin,
// unless it only waits in a queue.
func (b *Board) Route(w Walk) (steps Steps, stranded bool, work int) {
	if b.Distance(w.From, w.Goal) <= w.Within {
		return 0, false, 1
	}
	var through Cell // the units that do not block
	if b.Tiles == nil && !b.Orthogonal && w.Within == 1 {
		steps, work = b.Toward(w.From, w.Goal, false)
	} else {
		steps = b.cheapest(&b.routes[0], w, through, &work)
	}
	if steps == 0 && w.Queues {
		through = Player | Monster
		steps = b.cheapest(&b.routes[1], w, through, &work)
	} else {
		b.routes[1].steps = 0 // so that the work never depends on an earlier move
	}
	steps = b.Affordable(steps, w.From, w.Budget)
	return steps & b.Around(w.From), steps == 0, work
}

// Affordable keeps the steps from a square that cost at most a budget.
func (b *Board) Affordable(steps Steps, from Square, budget int) Steps {
	for rest := steps; rest != 0; rest &= rest - 1 {
		if b.Cost(rest.From(from, 0)) > budget {
			steps &^= rest & -rest
		}
	}
	return steps
}

// A field holds, for the squares that a search has seen, the cost of the cheapest route from there to its goal.
type field struct {
	costs  []int64
	marks  []uint32 // those equal to search have a cost
	search uint32
	heap   []uint64 // of an estimate and a square

	// What it was searched for, and found.
	goal   Square
	within int
	from   Square
	steps  Steps
	cells  []byte
}

// indexBits hold the index of any square.
const indexBits = 19

func (f *field) begin(squares int) {
	f.search++
	if len(f.marks) != squares || f.search == 0 {
		f.costs, f.marks, f.search = make([]int64, squares), make([]uint32, squares), 1
	}
	f.heap = f.heap[:0]
}

// reach notes a route from a square, and reports whether it is the cheapest so far.
func (f *field) reach(index int, cost int64) bool {
	better := f.marks[index] != f.search || cost < f.costs[index]
	if better {
		f.marks[index], f.costs[index] = f.search, cost
	}
	return better
}

// push and pop are those of container/heap, whose interface would allocate.
func (f *field) push(estimate int64, index int) {
	entry, i := uint64(estimate)<<indexBits|uint64(index), len(f.heap)
	f.heap = append(f.heap, entry)
	for ; i > 0 && f.heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		f.heap[i] = f.heap[(i-1)/2]
	}
	f.heap[i] = entry
}

func (f *field) pop() (estimate int64, index int) {
	top, n, i := f.heap[0], len(f.heap)-1, 0
	last := f.heap[n]
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && f.heap[child+1] < f.heap[child] {
			child++
		}
		if last <= f.heap[child] {
			break
		}
		f.heap[i] = f.heap[child]
	}
	f.heap[i], f.heap = last, f.heap[:n]
	return int64(top >> indexBits), int(top & (1<<indexBits - 1))
}

// cheapest returns the first steps of the cheapest routes, on which some units do not count.
func (b *Board) cheapest(f *field, w Walk, through Cell, work *int) Steps {
	cells := b.cells()
	*work += 8 + len(cells)/64
	if !w.Onward || !b.stillHolds(f, w) {
		*work += b.survey(f, w, through)
		f.goal, f.within, f.cells = w.Goal, w.Within, append(f.cells[:0], cells...)
	}
	best := int64(-1)
	f.from, f.steps = w.From, 0
	for rest := b.neighbours(); rest != 0; rest &= rest - 1 {
		next := rest.From(w.From, 0)
		if i := b.Index(next); f.marks[i] == f.search {
			switch cost := f.costs[i] + int64(b.Cost(next)); {
			case best < 0 || cost < best:
				best, f.steps = cost, rest&-rest
			case cost == best:
				f.steps |= rest & -rest
			}
		}
	}
	return f.steps
}

// stillHolds reports whether all that has changed since a search is one of the steps that it found.
// It has seen every square of the cheapest routes from there too.
func (b *Board) stillHolds(f *field, w Walk) bool {
	if f.goal != w.Goal || f.within != w.Within || !f.steps.Has(f.from, w.From) {
		return false
	}
	from, to := b.Index(f.from), b.Index(w.From)
	f.cells[from], f.cells[to] = f.cells[to], f.cells[from]
	return bytes.Equal(f.cells, b.cells())
}

// survey is A* (Hart, Nilsson and Raphael, 1968), from the goal back to the walker. It goes on
// until no route can tie with the cheapest, and returns its work.
func (b *Board) survey(f *field, w Walk, through Cell) (work int) {
	cells, start := b.cells(), b.Index(w.From)
	f.begin(len(cells))
	if through == 0 && b.Around(w.From) == 0 {
		return 0
	}
	b.eachAt(w.Goal, w.Within, func(at Square) {
		if i := b.Index(at); cells[i]&^through == Free && f.reach(i, 0) {
			f.push(int64(b.Distance(at, w.From)), i)
		}
		work++
	})
	for len(f.heap) > 0 {
		estimate, i := f.pop()
		at := b.square(i)
		if f.marks[start] == f.search && estimate > f.costs[start] {
			break
		}
		work += 12
		if i == start || estimate > f.costs[i]+int64(b.Distance(at, w.From)) { // a cheaper route has come since
			continue
		}
		cost := f.costs[i] + int64(b.Cost(at))
		for _, step := range b.directions() {
			next := i + step.Y*b.Stride + step.X
			if (cells[next]&^through == Free || next == start) && f.reach(next, cost) {
				f.push(cost+int64(b.Distance(Square{at.X + step.X, at.Y + step.Y}, w.From)), next)
			}
		}
	}
	return work
}

// directions lists those along rows and columns first.
var directions = [...]Square{{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}

func (b *Board) directions() []Square { return directions[:b.neighbours().Count()] }

// Reachable lists, row by row, the squares that a unit can walk to for a budget.
func (b *Board) Reachable(from Square, budget int) (found []Square) {
	var f field
	f.begin(len(b.cells()))
	f.reach(b.Index(from), 0)
	f.push(0, b.Index(from))
	for len(f.heap) > 0 {
		cost, i := f.pop()
		at := b.square(i)
		if cost > f.costs[i] {
			continue
		}
		if at != from {
			found = append(found, at)
		}
		for rest := b.Affordable(b.Around(at), at, budget-int(cost)); rest != 0; rest &= rest - 1 {
			next := rest.From(at, 0)
			if further := cost + int64(b.Cost(next)); f.reach(b.Index(next), further) {
				f.push(further, b.Index(next))
			}
		}
	}
	slices.SortFunc(found, func(s, t Square) int { return b.Index(s) - b.Index(t) })
	return found
}
