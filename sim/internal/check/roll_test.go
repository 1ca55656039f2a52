package check

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A comparison is refused just when listing every roll shows that it has one answer.
func TestComparisonsOfDiceAgainstBruteForce(t *testing.T) {
	signs := map[string]func(a, b int) bool{
		"==": func(a, b int) bool { return a == b }, "!=": func(a, b int) bool { return a != b },
		"<": func(a, b int) bool { return a < b }, "<=": func(a, b int) bool { return a <= b },
		">": func(a, b int) bool { return a > b }, ">=": func(a, b int) bool { return a >= b },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		count, sides, bonus, number := 1+random.IntN(3), 2+random.IntN(4), random.IntN(3), random.IntN(14)
		totals := []int{bonus}
		for range count {
			var next []int
			for _, total := range totals {
				for face := range sides {
					next = append(next, total+face+1)
				}
			}
			totals = next
		}
		for sign, holds := range signs {
			roll := fmt.Sprintf("%dd%d + %d", count, sides, bonus)
			for _, swapped := range []bool{false, true} {
				text, answers := fmt.Sprint(roll, " ", sign, " ", number), map[bool]bool{}
				for _, total := range totals {
					answers[holds(total, number) && !swapped || holds(number, total) && swapped] = true
				}
				if swapped {
					text = fmt.Sprint(number, " ", sign, " ", roll)
				}
				_, _, err := Game(parse(t, "stats: {hp: 1}\nformulas: {f: "+text+"}"))
				want := fmt.Sprint("always ", answers[true])
				if (err == nil) != (len(answers) == 2) || err != nil && !strings.Contains(err.Error(), want) {
					t.Errorf("%s has the answers %v, but gives %v", text, answers, err)
				}
			}
		}
	}
}
