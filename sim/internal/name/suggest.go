package name

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

const (
	mostEdits       = 3
	longestCompared = 200 // bytes; it bounds the work of one comparison
)

// Suggest returns `; did you mean "x"?` for the candidate that written most
// likely meant, or "" if none is close.
func Suggest(written string, candidates []string) string {
	best, ok := Nearest(written, candidates)
	if !ok {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// Offer is [Suggest], but lists the candidates if none is close and they are few.
func Offer(written string, candidates []string) string {
	const few = 20
	hint := Suggest(written, candidates)
	if hint == "" && len(candidates) > 0 && len(candidates) <= few {
		return "; choose from " + strings.Join(candidates, ", ")
	}
	return hint
}

// Nearest returns the candidate that is fewest typing mistakes from written, if that is few for
// its length, or else one that written abbreviates. Ties go to the first in alphabetical order.
func Nearest(written string, candidates []string) (best string, ok bool) {
	key := Fold(written)
	least := mostEdits + 2
	for _, candidate := range candidates {
		other := Fold(candidate)
		edits, near := typos(string(key), string(other))
		if !near && abbreviates(string(key), string(other)) {
			edits, near = mostEdits+1, true
		}
		if near && (edits < least || edits == least && candidate < best) {
			best, least, ok = candidate, edits, true
		}
	}
	return best, ok
}

// Mistyped reports whether written is a few typing mistakes from meant. Numbered names, as orc2, are not.
func Mistyped(written, meant Key) bool {
	const digits = "0123456789_"
	_, near := typos(string(written), string(meant))
	return near && strings.TrimRight(string(written), digits) != strings.TrimRight(string(meant), digits)
}

// OneSlip reports whether two names differ by one letter, or by a swap of two. Numbered names do not, nor
// very short ones, nor those in scripts where a sign is a word or a syllable.
func OneSlip(a, b Key) bool {
	const firstIdeograph = 0x2e80
	if max(utf8.RuneCountInString(string(a)), utf8.RuneCountInString(string(b))) < 3 ||
		strings.ContainsFunc(string(a+b), func(r rune) bool { return r >= firstIdeograph }) {
		return false
	}
	edits, _ := typos(string(a), string(b))
	return edits == 1 && Mistyped(a, b)
}

// abbreviates reports whether short is the start or the last word of long.
func abbreviates(short, long string) bool {
	return len(short) >= 3 && (strings.HasPrefix(long, short) || strings.HasSuffix(long, "_"+short))
}

// typos counts the insertions, deletions, changes and swaps of neighbours between two names (their
// optimal string alignment distance), and reports whether that is few: up to one in three letters.
func typos(written, meant string) (edits int, few bool) {
	if written == "" || max(len(written), len(meant)) > longestCompared {
		return 0, false
	}
	// A first word that both have, as the on_ of triggers, does not make them more alike.
	if first, rest, _ := strings.Cut(written, "_"); len(rest) > 1 && strings.HasPrefix(meant, first+"_") {
		written, meant = rest, meant[len(first)+1:]
	}
	a, b := utf8.RuneCountInString(written), utf8.RuneCountInString(meant)
	allowed := min(max(a, b, 3)/3, a-1, mostEdits)
	if meant != "" && written[0] != meant[0] {
		allowed = min(allowed, 1) // the first letter is seldom among several mistakes
	}
	if max(a-b, b-a) > allowed {
		return 0, false
	}
	edits = edlib.OSADamerauLevenshteinDistance(written, meant)
	return edits, edits <= allowed
}
