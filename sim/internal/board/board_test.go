package board

import (
	"testing"

	"pgregory.net/rapid"
)

// distances relaxes every square until nothing changes: slow, and nothing like the searches.
func distances(b *Board, goal Square) map[Square]int {
	found := map[Square]int{goal: 0}
	for changed := true; changed; {
		changed = false
		for at, d := range found {
			for bit := range 9 {
				next := Square{at.X + bit%3 - 1, at.Y + bit/3 - 1}
				if old, seen := found[next]; b.Free(next) && (!seen || old > d+1) {
					found[next], changed = d+1, true
				}
			}
		}
	}
	return found
}

func TestStepsAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		long, short := rapid.SampledFrom([]int{2, 5, 12, 62, 63, 70}).Draw(t, "long"), rapid.IntRange(1, 7).Draw(t, "short")
		b := New(long, short)
		if rapid.Bool().Draw(t, "upright") {
			b = New(short, long)
		}
		square := rapid.Custom(func(t *rapid.T) Square {
			return Square{rapid.IntRange(0, b.Width-1).Draw(t, "x"), rapid.IntRange(0, b.Height-1).Draw(t, "y")}
		})
		taken := rapid.SliceOfNDistinct(square, 2, max(2, long*short/2), rapid.ID).Draw(t, "taken")
		for _, at := range taken {
			b.Take(at)
		}
		for i := 1; i < min(len(taken), 6); i++ {
			checkSteps(t, b, taken[i-1], taken[i])
		}
		for _, goal := range taken[1:min(len(taken), 6)] {
			checkSteps(t, b, taken[0], goal)
		}
	})
}

func TestAUnitThatIsShutInFloodsOnce(t *testing.T) {
	b, from, first, second := New(100, 2), Square{0, 0}, Square{50, 0}, Square{90, 0}
	for _, at := range []Square{from, first, second, {2, 0}, {2, 1}} {
		b.Take(at)
	}
	_, flood := b.Toward(from, first)
	if steps, work := b.Toward(from, second); steps != 0 || work > flood/10 {
		t.Errorf("the second search finds %b for %d, after %d for the first", steps, work, flood)
	}
	b.Release(Square{2, 1})
	if steps, _ := b.Toward(from, second); steps.Count() != 2 {
		t.Errorf("through the gap, the steps are %b", steps)
	}
}

func checkSteps(t *rapid.T, b *Board, from, goal Square) {
	far := distances(b, goal)
	var toward, away Steps
	best := 1 << 30
	for bit := range 9 {
		at := Square{from.X + bit%3 - 1, from.Y + bit/3 - 1}
		if b.Free(at) && at.Distance(goal) > from.Distance(goal) {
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
	if got, _ := b.Toward(from, goal); got != toward {
		t.Fatalf("toward %v from %v: got %09b, want %09b", goal, from, got, toward)
	}
	if got := b.Away(from, goal); got != away {
		t.Fatalf("away from %v at %v: got %09b, want %09b", goal, from, got, away)
	}
}
