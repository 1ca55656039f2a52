package diag

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	shownRunes   = 120 // of a source line
	messageRunes = 2000
	indent       = "    "
	ellipsis     = "..."
)

// Flat is a problem as plain values. File is empty if it has no place.
type Flat struct {
	File         string
	Line, Column int
	Message      string
	Source       string
}

// String gives the place and the message, then the line and a caret.
func (p Flat) String() string {
	text := harmless(shorten(p.Message))
	if p.File != "" {
		text = harmless(place(p.File, p.Line, p.Column)) + ": " + text
	}
	if strings.TrimSpace(p.Source) == "" {
		return text
	}
	before, after := window(p.Source, p.Column)
	before, after = strings.ReplaceAll(before, "\n", " "), strings.ReplaceAll(after, "\n", " ")
	text += "\n" + indent + harmless(before+after)
	if p.Column > 0 {
		text += "\n" + indent + strings.Repeat(" ", cells(harmless(before))) + "^"
	}
	return text
}

func place(file string, line, column int) string {
	switch {
	case line == 0:
		return file
	case column == 0:
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d:%d", file, line, column)
}

// shorten cuts the middle out of a message that quotes an enormous text.
func shorten(message string) string {
	if len(message) <= messageRunes {
		return message
	}
	runes := []rune(message)
	if len(runes) <= messageRunes {
		return message
	}
	return string(runes[:messageRunes/2]) + ellipsis + string(runes[len(runes)-messageRunes/2:])
}

// window returns the part of a line to show, split at the column.
func window(line string, column int) (before, after string) {
	at := max(column-1, 0)
	first := 0
	if at > shownRunes*3/4 {
		first = at - shownRunes/2
	}
	start, split, end, n := len(line), len(line), len(line), 0
	for i := range line {
		if n == first {
			start = i
		}
		if n == at {
			split = i
		}
		if n == first+shownRunes {
			end = i
			break
		}
		n++
	}
	before, after = line[start:split], line[split:end]
	if start > 0 {
		before = ellipsis + before
	}
	if end < len(line) {
		after += ellipsis
	}
	return before, after
}

// harmless replaces what a terminal would obey rather than show. A tab becomes
// spaces, so that the caret does not depend on tab stops.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", indent))
}

// cells returns the width of text on a terminal.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
