package source

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Hash returns a digest of what a game says. Encoding, layout, comments, quotes,
// letter case, spacing, about texts and the split into files do not change it.
func Hash(root *Node) string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	digest(w, root, "", 0)
	_ = w.Flush() // a hash takes any write
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

func digest(w *bufio.Writer, n *Node, section name.Key, depth int) {
	write := func(parts ...string) {
		for _, part := range parts {
			_, _ = w.WriteString(part)
		}
	}
	switch n.Kind {
	case Scalar:
		text := essence(n.Text)
		write(strconv.Itoa(len(text)), `"`, text)
	case List:
		write("[")
		for _, item := range n.Items {
			digest(w, item, section, depth+1)
		}
		write("]")
	case Map, Empty:
		entries := n.Entries
		// The order of definitions can matter, but not that of one's keys or of the file's.
		if depth == 0 || depth == definitionDepth(section) {
			entries = slices.Clone(entries)
			slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
		}
		write("{")
		for _, e := range entries {
			if depth == 0 {
				section = e.Key
			}
			if e.Key == "about" && section != "tables" || depth == 0 && e.Key == "format" {
				continue
			}
			write(strconv.Itoa(len(e.Key)), ":", string(e.Key))
			digest(w, e.Value, section, depth+1)
		}
		write("}")
	}
}

// essence folds a text's case, and keeps only the spaces that part two words.
func essence(text string) string {
	isWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	var last, blank rune
	for _, r := range strings.TrimSpace(name.Lower(name.PlainValue(text))) {
		if unicode.IsSpace(r) {
			if blank != '\n' {
				blank = r
			}
			continue
		}
		if blank == '\n' || blank != 0 && isWord(last) && isWord(r) {
			out.WriteRune(blank)
		}
		out.WriteRune(r)
		last, blank = r, 0
	}
	return out.String()
}
