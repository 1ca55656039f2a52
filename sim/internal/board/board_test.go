package board

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// distances is a plain breadth-first search, with a queue and a map.
func distances(b *Board, goal Square) map[Square]int {
	found := map[Square]int{goal: 0}
	for queue := []Square{goal}; len(queue) > 0; queue = queue[1:] {
		for bit := range 9 {
			next := Square{queue[0].X + bit%3 - 1, queue[0].Y + bit/3 - 1}
			if _, seen := found[next]; b.At(next) == Free && !seen {
				found[next], queue = found[queue[0]]+1, append(queue, next)
			}
		}
	}
	return found
}

// Wide boards have routes that cross from word to word, and dense ones routes that lose many steps.
func TestStepsOnWideAndDenseBoards(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		b := New(50+random.IntN(40), 50+random.IntN(40))
		var taken []Square
		for len(taken) < b.Width*b.Height*(1+i%6)/10 {
			if at := (Square{random.IntN(b.Width), random.IntN(b.Height)}); b.At(at) == Free {
				b.Put(at, Obstacle)
				taken = append(taken, at)
			}
		}
		failed := false
		for _, goal := range taken[1:9] {
			failed = checkSteps(t, b, taken[0], goal, failed)
		}
	}
}

func TestStepsAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		long := rapid.SampledFrom([]int{2, 5, 12, 62, 63, 70, 130}).Draw(t, "long")
		short := rapid.IntRange(1, 7).Draw(t, "short")
		b := New(long, short)
		if rapid.Bool().Draw(t, "upright") {
			b = New(short, long)
		}
		square := rapid.Custom(func(t *rapid.T) Square {
			return Square{rapid.IntRange(0, b.Width-1).Draw(t, "x"), rapid.IntRange(0, b.Height-1).Draw(t, "y")}
		})
		taken := rapid.SliceOfNDistinct(square, 2, max(2, long*short/2), rapid.ID).Draw(t, "taken")
		for _, at := range taken {
			b.Put(at, Obstacle)
		}
		for i := 1; i < min(len(taken), 6); i++ {
			checkSteps(t, b, taken[i-1], taken[i], false)
		}
		failed := false
		for _, goal := range taken[1:min(len(taken), 6)] {
			failed = checkSteps(t, b, taken[0], goal, failed)
		}
	})
}

func TestAUnitThatIsShutInFloodsOnce(t *testing.T) {
	b, from, first, second := New(100, 2), Square{0, 0}, Square{50, 0}, Square{90, 0}
	for _, at := range []Square{from, first, second, {2, 0}, {2, 1}} {
		b.Put(at, Obstacle)
	}
	_, flood := b.Toward(from, first, false)
	if steps, work := b.Toward(from, second, true); steps != 0 || work > flood/10 {
		t.Errorf("the second search finds %b for %d, after %d for the first", steps, work, flood)
	}
	b.Put(Square{2, 1}, Free)
	if steps, _ := b.Toward(from, second, false); steps.Count() != 2 {
		t.Errorf("through the gap, the steps are %b", steps)
	}
}

func checkSteps(t rapid.TB, b *Board, from, goal Square, again bool) (failed bool) {
	far := distances(b, goal)
	var toward, away Steps
	best := 1 << 30
	for bit := range 9 {
		at := Square{from.X + bit%3 - 1, from.Y + bit/3 - 1}
		if b.At(at) == Free && at.Distance(goal) > from.Distance(goal) {
			away |= 1 << bit
		}
		switch d, reached := far[at]; {
		case !reached || from.Distance(goal) == 1:
		case d < best:
			toward, best = 1<<bit, d
		case d == best:
			toward |= 1 << bit
		}
	}
	if got, _ := b.Toward(from, goal, again); got != toward {
		t.Fatalf("toward %v from %v: got %09b, want %09b", goal, from, got, toward)
	}
	if got := b.Away(from, goal); got != away {
		t.Fatalf("away from %v at %v: got %09b, want %09b", goal, from, got, away)
	}
	return toward == 0
}
