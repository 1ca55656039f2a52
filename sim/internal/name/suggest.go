package name

import (
	"fmt"
	"strings"
)

const (
	mostSlips       = 3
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

// Nearest returns the candidate that is fewest slips of the keys from written,
// if that is few for its length. Ties go to the first in alphabetical order.
func Nearest(written string, candidates []string) (best string, ok bool) {
	key := string(Fold(written))
	if key == "" || len(key) > longestCompared {
		return "", false
	}
	want := []rune(key)
	least := mostSlips + 2
	for _, candidate := range candidates {
		other := string(Fold(candidate))
		if len(other) > longestCompared {
			continue
		}
		runes := []rune(other)
		allowed := min(max(len(want), len(runes), 3)/3, len(want)-1, mostSlips)
		slips := distance(want, runes, allowed)
		if slips > allowed {
			if slips = mostSlips + 1; !abbreviates(key, other) {
				continue
			}
		}
		if slips < least || slips == least && candidate < best {
			best, least, ok = candidate, slips, true
		}
	}
	return best, ok
}

// abbreviates reports whether short is the start or the last word of long.
func abbreviates(short, long string) bool {
	return len(short) >= 3 && (strings.HasPrefix(long, short) || strings.HasSuffix(long, "_"+short))
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b. Any count above limit is returned as limit + 1.
func distance(a, b []rune, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	var rows [3][longestCompared + 1]uint8
	older, last, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		last[j] = uint8(j)
	}
	for i := range a {
		row[0] = uint8(i + 1)
		least := row[0]
		for j := range b {
			d := last[j]
			if a[i] != b[j] {
				d = min(d, last[j+1], row[j]) + 1
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1], least = d, min(least, d)
		}
		if int(least) > limit {
			return limit + 1
		}
		older, last, row = last, row, older
	}
	return min(int(last[len(b)]), limit+1)
}
