package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// formula writes a random formula, and works out its value in plain Go.
func (a author) formula(depth int) (string, float64) {
	if depth == 0 {
		i := a.IntN(8)
		return []string{"x", "y", "target.x", "target.max_y", "2", "0.5", "7", "gap"}[i],
			[]float64{3, -2, 5, 4, 2, 0.5, 7, -2}[i]
	}
	p, x := a.formula(a.IntN(depth))
	q, y := a.formula(a.IntN(depth))
	truth := func(b bool) float64 { return map[bool]float64{true: 1}[b] }
	forms := []struct {
		text  string
		value float64
	}{
		{"(P + Q)", x + y}, {"(P - Q)", x - y}, {"(P * Q)", x * y}, {"(P / 4)", x / 4},
		{"(P / (abs(Q) * 0 + 8))", x / 8}, {"(-P)", -x},
		{"min(P, Q)", min(x, y)}, {"max(P, Q)", max(x, y)}, {"min(max(P, 1), 4)", min(max(x, 1), 4)},
		{"clamp(P, 0, 3)", min(max(x, 0), 3)},
		{"max(P, Q, 1)", max(x, y, 1)}, {"floor(P)", math.Floor(x)}, {"ceil(P)", math.Ceil(x)},
		{"round(P)", math.Round(x)},
		{"mod(P, 3)", x - 3*math.Floor(x/3)}, {"large(2, P, Q, 1)", max(min(x, y), min(max(x, y), 1))},
		{"(P ^ 2)", x * x},
		{"(P < Q)", truth(x < y)}, {"(P <= Q)", truth(x <= y)}, {"(P > Q)", truth(x > y)}, {"(P >= Q)", truth(x >= y)},
		{"(P == Q)", truth(x == y)}, {"(P != Q)", truth(x != y)}, {"(P and Q)", truth(x != 0 && y != 0)},
		{"(P or Q)", truth(x != 0 || y != 0)},
		{"(not P)", truth(x == 0)}, {"if(P, Q, target.gap)", map[bool]float64{true: y, false: 2}[x != 0]},
	}
	form := forms[a.IntN(len(forms))]
	return strings.NewReplacer("P", p, "Q", q).Replace(form.text), form.value
}

// Stats that no rule writes are folded, and the others are read from the state. Both must agree with plain arithmetic.
func TestFormulasAgreeWithArithmetic(t *testing.T) {
	t.Parallel()
	for seed := range 100 {
		text, want := author{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}.formula(5)
		for _, writes := range []string{"", "x += 0;", "x += 0; y += 0;"} {
			game := checked(t, fmt.Sprintf(`
stats: {hp: 1, x: 3, y: -2, result: 0}
formulas: {gap: x - target.x}
actions: {think: {do: "%s result = 0 + %s"}}
units: {a: {actions: [think]}, b: {x: 5, y: 4}}
encounters: {it: {players: a, monsters: b, fight: {max_rounds: 1}}}`, writes, text))
			f := begin(t, planned(t, game, [2]engine.Options{compiled, walked}[min(seed%8, 1)]), 0)
			if err := f.Finish(); err != nil || f.Units()[0].Now[3] != want {
				t.Fatalf("%s is %v (%v) after %q, want %v", text, f.Units()[0].Now[3], err, writes, want)
			}
		}
	}
}
