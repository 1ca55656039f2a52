package analysis

import (
	"slices"
	"testing"
)

func TestNoCliffIsGentlerThanAnUnmarkedStep(t *testing.T) {
	for _, c := range []struct {
		wins []float64
		want []int
	}{
		{[]float64{.1, .1, .3, .3, .3, .33, .33, .33}, []int{1, 4}},
		{[]float64{.1, .1, .3, .3, .3, .33, .33, .33, .37, .42, .48, .53, .57}, []int{1}},
	} {
		x, line := make([]float64, len(c.wins)), make([]Result, len(c.wins))
		for i, win := range c.wins {
			x[i], line[i].Exact = float64(i), true
			line[i].Outcomes.Win.Estimate = Estimate{Value: win, Low: win, High: win}
		}
		if got := jumps(x, line, 3); !slices.Equal(got, c.want) {
			t.Errorf("%v has cliffs after the points %v, want %v", c.wins, got, c.want)
		}
	}
}
