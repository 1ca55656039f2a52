// Package plain makes users' text safe to show, and measures it in terminal
// columns. It depends on no other package of the project.
package plain

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// Safe returns text that can only be shown. A tab or line break becomes a space;
// what would steer a terminal, reorder a line or break XML is spelled out, as \x1b.
func Safe(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case !steers(r):
			b.WriteRune(r)
		case r == '\t' || r == '\n' || r == '\r':
			b.WriteByte(' ')
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069 || r == 0xFFFE ||
		r == 0xFFFF
}

// Width is the number of terminal columns that safe text takes.
func Width(s string) int { return displaywidth.String(s) }

// Wrap breaks text at spaces, into lines that fit. A word that is too long gets a line of its own.
func Wrap(s string, fits func(line string) bool) []string {
	var lines []string
	line := ""
	for _, word := range words(s, fits) {
		switch {
		case line == "":
			line = word
		case fits(line + " " + word):
			line += " " + word
		default:
			lines, line = append(lines, line), word
		}
	}
	return append(lines, line)
}

// words splits at spaces, but keeps "3.1 : 1", "75.7% ±0.1" and "(6 hp left)" whole.
func words(s string, fits func(string) bool) []string {
	var list []string
	for word := range strings.SplitSeq(s, " ") {
		last := len(list) - 1
		switch {
		case word == "":
		case last >= 0 && (word == ":" || strings.HasPrefix(word, "±") || strings.HasSuffix(list[last], " :")),
			last >= 0 && list[last][0] == '(' && !strings.Contains(list[last], ")") && len(list[last])+len(word) < 20 &&
				fits(list[last]+" "+word):
			list[last] += " " + word
		default:
			list = append(list, word)
		}
	}
	return list
}

// Shorten cuts the middle out of text until it fits, as names often differ only in their ends.
func Shorten(s string, fits func(string) bool) string {
	if fits(s) {
		return s
	}
	var glyphs []string
	for g := displaywidth.StringGraphemes(s); g.Next(); {
		glyphs = append(glyphs, g.Value())
	}
	for keep := min(len(glyphs)-1, 200); keep > 0; keep-- {
		tail := keep / 3
		first, last := strings.Join(glyphs[:keep-tail], ""), strings.Join(glyphs[len(glyphs)-tail:], "")
		if cut := strings.TrimSpace(first) + "…" + strings.TrimSpace(last); fits(cut) {
			return cut
		}
	}
	return "…"
}

// Break cuts a word into pieces that fit, after an underscore or a hyphen where one is near the end of a piece.
func Break(word string, fits func(string) bool) (pieces []string) {
	piece := ""
	for g := displaywidth.StringGraphemes(word); g.Next(); {
		if piece != "" && !fits(piece+g.Value()) {
			end := strings.LastIndexAny(piece, "_-") + 1
			if end <= len(piece)/2 {
				end = len(piece)
			}
			pieces, piece = append(pieces, piece[:end]), piece[end:]
		}
		piece += g.Value()
	}
	return append(pieces, piece)
}
