package source

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A mark says that a scalar's Text, from offset on, stands rune for rune at this line and column.
type mark struct{ offset, line, column int32 }

// markEvery bounds the text that PosAt counts through, in bytes.
const markEvery = 128

// PosAt returns the place of the byte at offset in a scalar's Text.
func (n *Node) PosAt(offset int) diag.Pos {
	offset = max(0, min(offset, len(n.Text)))
	pos, from := n.Pos, 0
	switch {
	case n.Style == Cell:
		return pos
	case n.marks != nil:
		marks := *n.marks
		if i := sort.Search(len(marks), func(i int) bool { return int(marks[i].offset) > offset }); i > 0 {
			pos.Line, pos.Column, from = marks[i-1].line, marks[i-1].column, int(marks[i-1].offset)
		}
	case n.Style == Quoted:
		pos.Column++
	}
	pos.Column += int32(utf8.RuneCountInString(n.Text[from:offset]))
	return pos
}

// A cursor is a place in a text, both as an offset and as a line and column.
type cursor struct {
	text         string
	offset       int
	line, column int32
}

func newCursor(text string) cursor { return cursor{text: text, line: 1, column: 1} }

func (c *cursor) rest() string { return c.text[c.offset:] }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.offset == len(c.text) {
		return 0
	}
	return c.text[c.offset]
}

func (c *cursor) next() rune {
	r, size := utf8.DecodeRuneInString(c.rest())
	c.offset += size
	c.column++
	if r == '\n' {
		c.line, c.column = c.line+1, 1
	}
	return r
}

// seek moves to a place. Moving forward costs only the distance.
func (c *cursor) seek(line, column int) {
	if int32(line) < c.line || int32(line) == c.line && int32(column) < c.column {
		*c = newCursor(c.text)
	}
	for c.line < int32(line) && c.peek() != 0 {
		c.skipLine()
	}
	for c.column < int32(column) && c.peek() != 0 && c.peek() != '\n' {
		c.next()
	}
}

func (c *cursor) skipLine() {
	end := strings.IndexByte(c.rest(), '\n')
	if end < 0 {
		c.offset = len(c.text)
		return
	}
	c.offset, c.line, c.column = c.offset+end+1, c.line+1, 1
}

// skipBlank moves past spaces, line ends and comments.
func (c *cursor) skipBlank() {
	for {
		switch {
		case c.peek() == '#':
			c.skipLine()
		case isBlank(rune(c.peek())):
			c.next()
		default:
			return
		}
	}
}

// skipAnchor moves from the start of a value to its text.
func (c *cursor) skipAnchor(anchor string) {
	if anchor != "" && c.peek() == '&' {
		for range "&" + anchor {
			c.next()
		}
		c.skipBlank()
	}
}

func isBlank(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }

// follow moves through the written form of a scalar, which YAML read as value,
// calling found with the place of each rune that is not blank. It reports whether
// YAML joined two lines into one. The cursor ends after the last such rune.
func (c *cursor) follow(value string, found func(offset int, r rune)) (joined bool) {
	opening := c.peek()
	switch opening {
	case '|', '>':
		c.skipLine()
	case '"', '\'':
		c.next()
	}
	line, broken := int32(0), false
	for i, r := range value {
		if isBlank(r) {
			broken = broken || r == '\n'
			continue
		}
		for isBlank(rune(c.peek())) || opening == '"' && blankEscape(c.rest()) {
			c.skipRune(opening)
		}
		joined = joined || line != 0 && c.line != line && !broken
		line, broken = c.line, false
		found(i, r)
		c.skipRune(opening)
	}
	return joined
}

func blankEscape(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte("nt \n", text[1]) >= 0
}

// skipRune moves past one rune of a scalar, however it is escaped.
func (c *cursor) skipRune(quote byte) {
	extra := 0
	switch r := c.next(); {
	case r == '\'' && quote == '\'':
		extra = 1
	case r == '\\' && quote == '"':
		switch c.next() {
		case 'x':
			extra = 2
		case 'u':
			extra = 4
		case 'U':
			extra = 8
		}
	}
	for range extra {
		c.next()
	}
}

// marks returns the places of name.PlainValue(value), for the scalar at the cursor.
func (c cursor) marks(value string) (marks []mark, joined bool) {
	var expected mark
	shift := 0 // how much longer the plain text is than value, so far
	last := 0
	joined = c.follow(value, func(offset int, r rune) {
		here := mark{int32(offset + shift), c.line, c.column}
		gap := int32(offset - last)
		if len(marks) == 0 || here != (mark{expected.offset + gap, expected.line, expected.column + gap}) ||
			here.offset-marks[len(marks)-1].offset > markEvery {
			marks = append(marks, here)
		}
		size := utf8.RuneLen(r)
		last, expected = offset+size, mark{here.offset + int32(size), c.line, c.column + 1}
		if r >= utf8.RuneSelf {
			shift += len(name.PlainValue(string(r))) - size
		}
	})
	return marks, joined
}
