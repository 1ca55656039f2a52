package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// straighten returns text as the YAML parser needs it: with the keyboard's
// spaces, list dashes and quotes where a word processor put its own. It changes
// rune for rune, so that lines and columns hold.
func straighten(text string) string {
	text = hideSurrogates(text)
	if strings.Contains(text, "%YAML 1.2") { // the parser knows only 1.1, but every scalar is text here in either
		text = yamlVersion.ReplaceAllString(text, "%YAML 1.1")
	}
	if !needsStraightening(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		if needsStraightening(line) {
			runes := []rune(line)
			straightenSpaces(runes)
			straightenQuotes(runes)
			line = string(runes)
		}
		out.WriteString(line)
	}
	return out.String()
}

var yamlVersion = regexp.MustCompile(`(?m)^%YAML 1\.2`)

// JSON writes an emoji as a pair of escapes that YAML refuses. They pass the
// parser as private characters, this far above.
const surrogateShift = 0x1000

var (
	surrogatePair = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	hiddenPair    = regexp.MustCompile(`[\x{e800}-\x{ebff}][\x{ec00}-\x{efff}]`)
)

func hideSurrogates(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	return surrogatePair.ReplaceAllStringFunc(text, strings.NewReplacer(`\ud`, `\ue`, `\uD`, `\ue`).Replace)
}

func joinSurrogates(value string) string {
	if !needsStraightening(value) {
		return value
	}
	return hiddenPair.ReplaceAllStringFunc(value, func(pair string) string {
		halves := []rune(pair)
		return string(utf16.DecodeRune(halves[0]-surrogateShift, halves[1]-surrogateShift))
	})
}

func needsStraightening(text string) bool {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || c < ' ' && c != '\n' {
			return true
		}
	}
	return false
}

// straightenSpaces leaves only the tabs that indent, whose width cannot be known.
func straightenSpaces(line []rune) {
	first := slices.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) && name.PlainRune(r) >= 0 })
	blank := first < 0 || line[first] == '#'
	for i, r := range line {
		indents := r == '\t' && !blank && i < first
		if r != '\n' && !indents && (unicode.IsSpace(r) || blank && name.PlainRune(r) < 0) {
			line[i] = ' '
		}
	}
	if !blank && first+1 < len(line) && line[first+1] == ' ' && name.PlainRune(line[first]) == '-' {
		line[first] = '-'
	}
}

// straightenQuotes turns curly quotes around a whole key or value into straight
// ones. Those within a text stay.
func straightenQuotes(line []rune) {
	atStart := true
	var unclosed string // quotes that nothing on the rest of the line closes
	for i := 0; i < len(line); i++ {
		r := line[i]
		if r == ' ' || r == '\t' {
			continue
		}
		quote := name.PlainRune(r)
		if atStart && (quote == '"' || quote == '\'') && !strings.ContainsRune(unclosed, r) {
			if end := closingQuote(line, i); end > 0 {
				line[i], line[end], i = quote, quote, end
			} else {
				unclosed += string(r)
			}
		}
		atStart = strings.ContainsRune(":-[{,", r)
	}
}

// closingQuote returns the index of the quote that ends the value opened at start, or 0.
func closingQuote(line []rune, start int) int {
	quote := name.PlainRune(line[start])
	curly := 0
	for i := start + 1; i < len(line); i++ {
		switch r := line[i]; {
		case r == '\\' && quote == '"', r == '\'' && quote == r && i+1 < len(line) && line[i+1] == r:
			i++
		case r == quote && line[start] == quote:
			return i
		case name.PlainRune(r) == quote && curly == 0 && endsValue(line[i+1:]):
			if line[start] != quote {
				return i
			}
			curly = i
		}
	}
	return curly
}

func endsValue(rest []rune) bool {
	i := slices.IndexFunc(rest, func(r rune) bool { return r != ' ' })
	return i < 0 || strings.ContainsRune("\n,]}:#", rest[i])
}

// isProse reports whether a key's value is only shown, and so keeps its typography.
func isProse(key name.Key) bool { return key == "about" || key == "name" || key == "names" }
