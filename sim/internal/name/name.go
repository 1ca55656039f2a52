// Package name says when two names are the same, and which one a typing mistake meant.
// It depends on no other package of the project.
package name

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Key is a name with its letter case, normal form, spaces and hyphens folded away.
type Key string

// Fold returns the key of a name as a designer wrote it.
func Fold(written string) Key {
	plain := true
	for i := range len(written) {
		c := written[i]
		plain = plain && (c == '_' || 'a' <= c && c <= 'z' || '0' <= c && c <= '9')
	}
	if plain {
		return Key(written)
	}
	return Key(strings.Map(func(r rune) rune {
		if r == '-' || unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, Lower(strings.TrimSpace(Plain(written)))))
}

// Lower returns text with its letter case and normal form folded away.
func Lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(text)))
}
