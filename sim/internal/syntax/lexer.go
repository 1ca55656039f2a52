package syntax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

type class uint8

const (
	end class = iota
	lineEnd
	word
	number
	dice
	sign
)

type token struct {
	class   class
	Word    // Key is the folded word, or the sign
	value   float64
	percent bool
}

// A lexer holds one token at a time. After a fault it gives only ends, so that every loop stops.
type lexer struct {
	text       string
	offset     int
	token      token
	last       token
	count      int
	linesCount bool // a line's end is a token
	err        *Error
}

func (l *lexer) fail(at int, format string, args ...any) {
	if l.err == nil {
		l.err = &Error{at, fmt.Sprintf(format, args...)}
	}
	l.offset, l.token = len(l.text), token{}
}

// next moves on, and returns the token that it leaves.
func (l *lexer) next() token {
	l.last = l.token
	l.skipBlank()
	start, rest := l.offset, l.text[l.offset:]
	l.token = token{Word: Word{At: start}}
	r, size := utf8.DecodeRuneInString(rest)
	l.count++
	switch {
	case rest == "":
	case l.count > MaxTokens:
		l.fail(start, "this has more than %d names, numbers and signs, which is the limit", MaxTokens)
	case r == '\n':
		l.take(lineEnd, 1)
	case isDigit(rest, 0) || r == '.' && isDigit(rest, 1) && !l.touchesWord():
		l.number(rest)
	case isLetter(r):
		l.word(wordLength(rest))
	case len(rest) > 1 && isPair(rest[:2]):
		l.take(sign, 2)
	default:
		l.take(sign, size)
	}
	return l.last
}

// touchesWord reports whether the next token follows a word with no space, as the dot of an owner does.
func (l *lexer) touchesWord() bool {
	return l.last.class == word && l.last.At+len(l.last.Text) == l.offset
}

func isPair(text string) bool {
	switch text {
	case "==", "!=", "<=", ">=", "..", "+=", "-=", "*=", "/=", "&&", "||", "**", "<>", "=>", "=<", "//":
		return true
	}
	return false
}

func (l *lexer) skipBlank() {
	inComment := false
	for ; l.offset < len(l.text); l.offset++ {
		switch c := l.text[l.offset]; {
		case c == '\n' && l.linesCount:
			return
		case c == '\n' || c == '#':
			inComment = c == '#'
		case c != ' ' && c != '\t' && c != '\r' && !inComment:
			return
		}
	}
}

func (l *lexer) take(c class, size int) {
	text := l.text[l.offset : l.offset+size]
	l.token = token{class: c, Word: Word{text, name.Key(text), l.offset}}
	l.offset += size
}

func (l *lexer) word(size int) {
	l.take(word, size)
	l.token.Key = name.Fold(l.token.Text)
	if IsDice(l.token.Key) {
		l.token.class = dice
	}
}

// number reads a number or, if letters follow its digits, dice or a name such as 2h_sword.
func (l *lexer) number(rest string) {
	size := digits(rest, 0)
	if strings.HasPrefix(rest[size:], ".") && isDigit(rest, size+1) {
		size = digits(rest, size+1)
	}
	mantissa := size
	if size < len(rest) && rest[size]|' ' == 'e' {
		if isDigit(rest, size+1) {
			size = digits(rest, size+1)
		} else if isDigit(rest, size+2) && (rest[size+1] == '-' || rest[size+1] == '+') {
			size = digits(rest, size+2)
		}
	}
	if more := wordLength(rest[size:]); more > 0 {
		l.word(size + more)
		return
	}
	written := strings.ReplaceAll(rest[:size], "_", "")
	after := strings.TrimLeft(rest[size:], " ")
	percent := strings.HasPrefix(after, "%") && mantissa == size
	if percent {
		// Moving the point rounds once, so that 12.3% is the very number 0.123.
		written, size = written+"e-2", len(rest)-len(after)+1
	}
	l.take(number, size)
	value, err := strconv.ParseFloat(written, 64)
	l.token.value, l.token.percent = value, percent
	if err != nil {
		l.fail(l.token.At, "this number is too large")
	}
}

func isDigit(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

// digits returns the end of the digits that start at i.
func digits(text string, i int) int {
	for isDigit(text, i) || i > 0 && isDigit(text, i+1) && text[i] == '_' {
		i++
	}
	return i
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r|' ' && r|' ' <= 'z'
	}
	return r == '·' || r == '・' ||
		unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So, unicode.Sk, unicode.Join_Control)
}

func wordLength(text string) int {
	for i, r := range text {
		if !isLetter(r) && !isDigit(text, i) && (r != '\'' || i == 0) {
			return i
		}
	}
	return len(text)
}

var dicePattern = regexp.MustCompile(`^([0-9]*)d([0-9]+)(?:k([hl])([0-9]*))?$`)

// IsDice reports whether a formula reads a name as dice.
func IsDice(key name.Key) bool {
	d := strings.IndexByte(string(key), 'd')
	return d >= 0 && isDigit(string(key), d+1) && dicePattern.MatchString(string(key))
}

// IsPhrase reports whether a text is only words, joined by single spaces or hyphens, that start with a letter.
func IsPhrase(text string) bool {
	if r, _ := utf8.DecodeRuneInString(text); text == "" || !isLetter(r) {
		return false
	}
	for {
		size := wordLength(text)
		if size == len(text) || size == 0 || text[size] != ' ' && text[size] != '-' {
			return size > 0 && size == len(text)
		}
		text = text[size+1:]
	}
}
