package dist

import (
	"math"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func node(op rules.Op, numbers ...int) *rules.Expr {
	e := &rules.Expr{Op: op}
	for _, n := range numbers {
		e.Args = append(e.Args, &rules.Expr{Op: rules.Number, Number: float64(n)})
	}
	return e
}

// byCounting rolls the dice in every way, and sums those that keep picks from the sorted faces.
func byCounting(count, sides int, keep func(faces []int) []int) map[float64]float64 {
	chances, ways := map[float64]float64{}, int(math.Pow(float64(sides), float64(count)))
	for way := range ways {
		faces, total := make([]int, count), 0
		for i := range faces {
			faces[i], way = 1+way%sides, way/sides
		}
		slices.Sort(faces)
		for _, face := range keep(faces) {
			total += face
		}
		chances[float64(total)] += 1 / float64(ways)
	}
	return chances
}

func TestDiceAgreeWithCountingEveryRoll(t *testing.T) {
	for count := 1; count <= 5; count++ {
		for _, sides := range []int{1, 2, 6} {
			kept := (count + 1) / 2
			for e, keep := range map[*rules.Expr]func([]int) []int{
				node(rules.Dice, count, sides):              func(faces []int) []int { return faces },
				node(rules.KeepLowest, count, sides, kept):  func(faces []int) []int { return faces[:kept] },
				node(rules.KeepHighest, count, sides, kept): func(faces []int) []int { return faces[count-kept:] },
			} {
				ev, want := Evaluator{Budget: 1e6}, byCounting(count, sides, keep)
				got := ev.Of(e)
				if ev.Err != nil || len(got.Values) != len(want) {
					t.Fatalf("op %d of %dd%d: %v (%v), want %v", e.Op, count, sides, got, ev.Err, want)
				}
				for i, x := range got.Values {
					if math.Abs(got.Chances[i]-want[x]) > 1e-12 {
						t.Errorf("op %d of %dd%d gives %v with %v, want %v", e.Op, count, sides, x,
							got.Chances[i], want[x])
					}
				}
			}
		}
	}
}
