package inspect

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// FindName returns the one of names that written means, matched as the rules match
// names: whatever the letter case, and with spaces, hyphens and underscores alike.
// If there is none, the error reads `unknown KIND "x"; did you mean "y"?`.
func FindName(kind, written string, names []string) (string, error) {
	key := name.Fold(written)
	for _, candidate := range names {
		if name.Fold(candidate) == key {
			return candidate, nil
		}
	}
	return "", sim.Problems{{Message: fmt.Sprintf("unknown %s %q%s", kind, written, name.Suggest(written, names))}}
}

// NearestName returns the one of names that written is, or is most likely a slip for.
func NearestName(written string, names []string) (string, bool) { return name.Nearest(written, names) }

// Portable returns text in which no file of a game has its full path, which may hold the user's name.
// Such a file is named from the folder of the first, and one outside that folder as .../NAME.
func Portable(text string, files []string) string {
	for _, file := range files {
		if !filepath.IsAbs(file) {
			continue
		}
		folder, _ := filepath.Abs(filepath.Dir(files[0])) // without it, Rel fails
		short, err := filepath.Rel(folder, file)
		if err != nil || !filepath.IsLocal(short) {
			short = ".../" + filepath.Base(file)
		}
		short = filepath.ToSlash(short)
		text = strings.NewReplacer(file, short, filepath.ToSlash(file), short).Replace(text)
	}
	return text
}

// NameKey is the same for all ways to write one name.
func NameKey(written string) string { return string(name.Fold(written)) }
