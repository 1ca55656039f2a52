package check

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// The later checks run on games that the earlier ones have faulted, and must get through any of them.
func TestGamesWithSwappedWordsNeverPanic(t *testing.T) {
	tries, word := 20, regexp.MustCompile(`[\w%.+-]+`)
	if os.Getenv("ODDSMITH_LONG_TESTS") != "" {
		tries = 300
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, file := range []string{"testdata/mistakes.yaml", "testdata/sound.yaml"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for game := range strings.SplitSeq(regexp.MustCompile(" *##.*").ReplaceAllString(string(data), ""), "\n---\n") {
			words := word.FindAllString(game, -1)
			original, _, _ := Game(withStats(t, game))
			for range tries {
				text := word.ReplaceAllStringFunc(game, func(w string) string {
					if random.IntN(25) == 0 {
						return words[random.IntN(len(words))]
					}
					return w
				})
				if _, err := source.Text("game.yaml", text); err != nil {
					continue
				}
				if changed, _, err := Changed(withStats(t, text), original); (changed == nil) == (err == nil) {
					t.Errorf("a game and an error must exclude each other, in\n%s", text)
				}
			}
		}
	}
}
