package fold

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func TestApply(t *testing.T) {
	tenth := 0.1 // a variable, so that the sums below carry rounding error
	for _, c := range []struct {
		op   rules.Op
		args []float64
		want float64
	}{
		{rules.Ceil, []float64{100 * (1 + tenth)}, 110},
		{rules.Floor, []float64{(0.7 + tenth) * 10}, 8},
		{rules.Round, []float64{2.5}, 3},
		{rules.Round, []float64{-2.5}, -3},
		{rules.Round, []float64{1.005 * 100}, 101},
		{rules.Mod, []float64{-1, 3}, 2},
		{rules.Mod, []float64{1, -3}, -2},
		{rules.Mod, []float64{0.3, tenth}, 0},
		{rules.Equal, []float64{tenth + 0.2, 0.3}, 1},
		{rules.Greater, []float64{tenth + 0.2, 0.3}, 0},
		{rules.Large, []float64{2, 1, 6, 4}, 4},
		{rules.Power, []float64{-2, 3}, -8},
	} {
		if got, err := Apply(c.op, append([]float64(nil), c.args...)); err != nil || got != c.want {
			t.Errorf("op %d of %v: got %v, %v; want %v", c.op, c.args, got, err, c.want)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	for op, args := range map[rules.Op][]float64{
		rules.Divide: {1, 0}, rules.Mod: {1, 0}, rules.Sqrt: {-1}, rules.Log: {0},
		rules.Power: {-8, 0.25}, rules.Multiply: {1e200, 1e200}, rules.Large: {3, 1, 2},
	} {
		if got, err := Apply(op, args); err == nil {
			t.Errorf("op %d of %v gives %v, want an error", op, args, got)
		}
	}
}

func TestSeriesAgreeWithPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Float64Range(1e-6, 1e9).Draw(t, "x"), rapid.Float64Range(-5, 5).Draw(t, "y")
		for _, pair := range [][2]float64{{logarithm(x), math.Log(x)}, {power(x, y), math.Pow(x, y)}} {
			if !(math.Abs(pair[0]-pair[1]) <= 1e-14*math.Abs(pair[1])) {
				t.Fatalf("got %v, want %v", pair[0], pair[1])
			}
		}
	})
}
