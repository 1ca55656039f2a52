package sim

import (
	"fmt"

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
	return "", Problems{{Message: fmt.Sprintf("unknown %s %q%s", kind, written, name.Suggest(written, names))}}
}
