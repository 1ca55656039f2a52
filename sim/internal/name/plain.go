package name

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain undoes what word processors and input methods do to typed text: their
// spaces, dashes, quotes and signs become the keyboard's, and invisible marks go.
func Plain(text string) string {
	if isASCII(text) {
		return text
	}
	return strings.Map(PlainRune, text)
}

var signs = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "…", "..")

// PlainValue is [Plain] for a formula, which also spells out the signs that take two keys.
func PlainValue(text string) string {
	if isASCII(text) {
		return text
	}
	return signs.Replace(Plain(text))
}

// PlainRune is Plain for one rune. It returns -1 for an invisible mark.
func PlainRune(r rune) rune {
	const fullWidth = '！' - '!'
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '−' || unicode.Is(unicode.Pd, r) && r != '〜':
		return '-'
	case '！' <= r && r <= '～':
		return r - fullWidth
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	switch r {
	case '\u00ad', '\u200b', '\u2060', '\ufeff':
		return -1
	case '×', '✕', '∗':
		return '*'
	case '÷', '⁄', '∕':
		return '/'
	case '〜':
		return '~'
	case '‘', '’', '‚':
		return '\''
	case '“', '”', '„':
		return '"'
	}
	return r
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
