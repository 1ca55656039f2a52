package check

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// lines writes a format once for each i from 1 to n, with i and i - 1 as its arguments.
func lines(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := func(n int) string {
		return "formulas:\n  f: " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n)
	}
	long := func(n int) string { return "formulas:\n  f: 1" + strings.Repeat("+1", n) }
	likes := func(n int) string { return "units:\n  u0: {}\n" + lines(n, "  u%d: {like: u%d}") }
	upward := func(n int) string { return "formulas:\n  f0: 1\n" + lines(n, "  f%d: f%d") }
	downward := func(n int) string { return "formulas:\n" + lines(n, "  f%[2]d: f%[1]d") + fmt.Sprintf("  f%d: 1", n) }
	doubling := func(n int) string { return "formulas:\n  f0: d6\n" + lines(n, "  f%d: f%d + f%[2]d") }
	heirs := func(n int) string {
		return "units:\n  u: {tags: [" + strings.Repeat("t, ", 10_000) + "]}\n" +
			lines(n, "  u%d: {like: u, tags: [t%d]}")
	}
	for _, c := range []struct {
		game         func(int) string
		within, past int
		message      string
	}{
		{nested, syntax.MaxNesting - 1, syntax.MaxNesting, "nested more than"},
		{long, syntax.MaxTokens/2 - 1, syntax.MaxTokens / 2, "names, numbers and signs"},
		{likes, MaxChain, MaxChain + 1, "chain of more than"},
		{upward, MaxChain - 1, 3 * MaxChain, "each inside the last"},
		{downward, MaxChain - 1, 3 * MaxChain, "each inside the last"},
		{doubling, 14, 200, "more than 100000 parts"},
		{heirs, 10, 2100, "pass the limit"},
	} {
		sound(t, c.game(c.within))
		if _, _, err := Game(withStats(t, c.game(c.past))); err == nil || !strings.Contains(err.Error(), c.message) ||
			!strings.Contains(err.Error(), "game.yaml:") {
			t.Errorf("want %q with a position, got %.300v", c.message, err)
		}
	}
}

func bestiary(n int) string {
	return "stats: {hp: 1, size: 1, attack: size}\ntraits:\n  kind:\n" + lines(n, "    k%d: {attack: +%d}") +
		"actions:\n" + lines(n, "  a%d: {hit: 80%%, damage: 2d6 + %d + attack}") +
		"units:\n  u0: {kind: any}\n" +
		lines(n, "  u%d: {like: u0, hp: 3d8 + %d * size, actions: [a%[1]d if target is k%[1]d]}")
}

func TestWorkGrowsInProportion(t *testing.T) {
	work := func(n int) float64 {
		root := parse(t, bestiary(n))
		return testing.AllocsPerRun(1, func() {
			if _, _, err := Game(root); err != nil {
				t.Fatal(err)
			}
		})
	}
	if small, large := work(200), work(2000); large > 11*small {
		t.Errorf("ten times the units took %.1f times the allocations", large/small)
	}
}

func BenchmarkGame(b *testing.B) {
	games := [][2]string{{"1000 units", bestiary(1000)}, {"10000 units", bestiary(10_000)}}
	for _, game := range []string{"attack-the-monsters", "scombat"} {
		data, err := os.ReadFile("../../../configs/" + game + ".yaml")
		if err != nil {
			b.Fatal(err)
		}
		games = append(games, [2]string{game, string(data)})
	}
	for _, game := range games {
		root := parse(b, game[1])
		b.Run(game[0], func(b *testing.B) {
			for b.Loop() {
				if _, _, err := Game(root); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
