package doc

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Slugs makes distinct names for files and anchors, safe on every system. The zero Slugs is ready.
type Slugs struct{ taken map[string]bool }

// New keeps the letters, digits and underscores of text, with hyphens for the
// rest, and numbers a name that it has given before.
func (s *Slugs) New(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_'
	})
	const longest = 120 // bytes
	base := strings.Join(words, "-")
	if len(base) > longest { // its end says what it is
		half := longest / 2
		base = strings.ToValidUTF8(base[:half]+"-"+base[len(base)-half:], "")
	}
	if base == "" {
		base = "part"
	}
	if s.taken == nil {
		s.taken = map[string]bool{}
	}
	slug := base
	for n := 2; s.taken[slug]; n++ {
		slug = fmt.Sprint(base, "-", n)
	}
	s.taken[slug] = true
	return slug
}
