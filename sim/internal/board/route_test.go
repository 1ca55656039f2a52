package board

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// roughBoard has random terrain, obstacles and units, and a walker and a target among them.
func roughBoard(r *rand.Rand) (b *Board, squares []Square) {
	b = New(2+r.IntN(7), 1+r.IntN(6))
	b.Orthogonal = r.IntN(2) == 0
	squares, hasTerrain := b.FreeSquares(nil), r.IntN(4) > 0
	r.Shuffle(len(squares), func(i, j int) { squares[i], squares[j] = squares[j], squares[i] })
	for i, at := range squares {
		if hasTerrain && r.IntN(3) == 0 {
			b.Lay(at, Tile{Terrain: 1, Extra: uint16(r.IntN(4))})
		}
		if i < 2 || r.IntN(4) == 0 {
			b.Put(at, []Cell{Player, Monster, Obstacle}[r.IntN(3-max(2-i, 0))])
		}
	}
	return b, squares
}

const never = math.MaxInt32

// costsTo relaxes every step until none is cheaper, as Bellman and Ford do.
func costsTo(b *Board, squares []Square, isGoal, isOpen func(Square) bool) map[Square]int {
	costs := map[Square]int{}
	for _, at := range squares {
		costs[at] = never
		if isOpen(at) && isGoal(at) {
			costs[at] = 0
		}
	}
	for changed := true; changed; {
		changed = false
		for _, at := range squares {
			for _, next := range squares {
				if b.Distance(at, next) == 1 && isOpen(next) && costs[next]+b.Cost(next) < costs[at] {
					costs[at], changed = costs[next]+b.Cost(next), true
				}
			}
		}
	}
	return costs
}

func stepsByBruteForce(b *Board, squares []Square, w Walk) (steps []Square) {
	isGoal := func(at Square) bool { return b.Distance(at, w.Goal) <= w.Within }
	isOpen := func(at Square) bool { return b.At(at) == Free }
	costs := costsTo(b, squares, isGoal, isOpen)
	if costs[w.From] == never && w.Queues {
		isOpen = func(at Square) bool { return b.At(at) != Obstacle }
		costs = costsTo(b, squares, isGoal, isOpen)
	}
	for _, next := range squares {
		if !isGoal(w.From) && b.Distance(w.From, next) == 1 && b.At(next) == Free && b.Cost(next) <= w.Budget &&
			costs[next]+b.Cost(next) == costs[w.From] {
			steps = append(steps, next)
		}
	}
	return steps
}

// Each walk goes on to its end, so that searches are reused, and now and then the board changes under it.
func TestEveryStepOfAWalkIsOneOfTheCheapest(t *testing.T) {
	r, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 1500 {
		b, squares := roughBoard(r)
		w := Walk{From: squares[0], Goal: squares[1], Budget: 1 + r.IntN(12), Within: 1 + r.IntN(5)/2}
		for w.Queues = r.IntN(2) == 0; ; w.Onward = true {
			want := stepsByBruteForce(b, squares, w)
			got, _, _ := b.Route(w)
			isMissing := func(to Square) bool { return !got.Has(w.From, to) }
			if got.Count() != len(want) || slices.ContainsFunc(want, isMissing) {
				t.Fatalf("%+v on %v, %+v: the steps are %09b, want %v", w, b.cells(), b.Surface, got, want)
			}
			if got == 0 {
				break
			}
			next := want[r.IntN(len(want))]
			b.Put(next, b.At(w.From))
			b.Put(w.From, Free)
			w.From, w.Budget, taken = next, w.Budget-b.Cost(next), taken+1
			if at := squares[r.IntN(len(squares))]; r.IntN(4) == 0 && b.At(at) == Free {
				b.Put(at, Monster)
			}
		}
	}
	if taken < 1000 {
		t.Errorf("only %d steps were taken", taken)
	}
}

func TestReachableSquaresAreThoseWithinTheBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		b, squares := roughBoard(r)
		from, budget := squares[0], r.IntN(7)
		got := b.Reachable(from, budget)
		for _, to := range squares[1:] {
			costs := costsTo(b, squares, func(at Square) bool { return at == to },
				func(at Square) bool { return b.At(at) == Free })
			if slices.Contains(got, to) != (costs[from] <= budget) {
				t.Fatalf("from %v, %v costs %d, but those within %d are %v", from, to, costs[from], budget, got)
			}
		}
	}
}

func TestNearestSquaresFollowTheBoardsDistance(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		b, squares := roughBoard(r)
		want, least := b.FreeSquares(nil), never
		for _, at := range want {
			least = min(least, b.Distance(at, squares[0]))
		}
		want = slices.DeleteFunc(want, func(at Square) bool { return b.Distance(at, squares[0]) > least })
		if got := b.Nearest(nil, squares[0]); !slices.Equal(got, want) {
			t.Fatalf("nearest to %v are %v, want %v", squares[0], got, want)
		}
	}
}
