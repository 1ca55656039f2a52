package claims

import (
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

func TestSpansAreThoseOnPaper(t *testing.T) {
	cells := []stats.Span{{Low: 1, High: 2}, {Low: 5, High: 8}, {Low: 0, High: 6}}
	for name, c := range map[string]struct {
		Claim
		low, high float64
	}{
		"a mean":              {Claim{Cells: []int{0, 1}}, 3, 5},
		"a spread":            {Claim{Cells: []int{0, 1, 2}, Spread: true}, 3, 8},
		"one that may be nil": {Claim{Cells: []int{0, 2}, Spread: true}, 0, 6},
		"that of one cell":    {Claim{Cells: []int{1}, Spread: true}, 0, 0},
		"a step":              {Claim{Cells: []int{1}, Before: []int{0}}, 3, 7},
	} {
		if got := c.Span(func(cell int) stats.Span { return cells[cell] }); got.Low != c.low || got.High != c.high {
			t.Errorf("%s is %v, want %v to %v", name, got, c.low, c.high)
		}
	}
}
