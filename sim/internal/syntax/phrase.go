package syntax

import (
	"iter"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Phrase is a stretch of a text. Outside formulas a name is a whole phrase, so
// it may hold spaces, hyphens and any other sign.
type Phrase struct {
	Text string
	At   int
}

// Whole returns a text as a phrase.
func Whole(text string) Phrase { return Phrase{Text: text}.part(0, len(text)) }

// Key folds the phrase as a name.
func (p Phrase) Key() name.Key { return name.Fold(p.Text) }

const blanks = " \t\r\n"

func (p Phrase) part(from, to int) Phrase {
	text := strings.TrimLeft(p.Text[from:to], blanks)
	return Phrase{strings.TrimRight(text, blanks), p.At + to - len(text)}
}

// Split cuts a phrase at each of the separators that stands outside brackets.
func (p Phrase) Split(separators string) []Phrase {
	var parts []Phrase
	start, depth := 0, 0
	for i := range len(p.Text) {
		switch c := p.Text[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth <= 0 && strings.IndexByte(separators, c) >= 0:
			parts, start = append(parts, p.part(start, i)), i+1
		}
	}
	return append(parts, p.part(start, len(p.Text)))
}

// Cut splits a phrase around the first place where a keyword stands as a word of its own.
func (p Phrase) Cut(keyword string) (before, after Phrase, found bool) {
	for before, after := range p.Cuts(keyword) {
		return before, after, true
	}
	return p, Phrase{}, false
}

// longestCount bounds the words that are tried as the count of a member.
const longestCount = 20

// Counted splits "3 cave troll" into its count, which may be empty, and a name
// that known accepts. If there is none, it guesses by the first character.
func (p Phrase) Counted(known func(name.Key) bool) (count, unit Phrase) {
	if known(p.Key()) {
		return Phrase{}, p
	}
	count, unit = Phrase{}, p
	for i, tried := 0, 0; i < len(p.Text) && tried < longestCount; i++ {
		if p.Text[i] != ' ' {
			continue
		}
		before, after := p.part(0, i), p.part(i, len(p.Text))
		if known(after.Key()) && !(IsPhrase(before.Text) && strings.Contains(before.Text, " ")) {
			return before.withoutTimes(), after
		}
		tried++
		if tried == 1 && isDigit(p.Text, 0) {
			count, unit = before.withoutTimes(), after
		}
	}
	return count, unit
}

// withoutTimes drops the x of "3x" and "3 x".
func (p Phrase) withoutTimes() Phrase {
	if rest := strings.TrimRight(p.Text, "xX* "); isDigit(rest, max(len(rest)-1, 0)) && isDigit(rest, 0) {
		p.Text = rest
	}
	return p
}

// Signature splits "save(bonus, dc)" into a name and its arguments, and reports whether it has that form.
func (p Phrase) Signature() (formula Phrase, arguments []Phrase, ok bool) {
	open := strings.IndexByte(p.Text, '(')
	if open <= 0 || !strings.HasSuffix(p.Text, ")") {
		return p, nil, false
	}
	if inside := p.part(open+1, len(p.Text)-1); inside.Text != "" {
		arguments = inside.Split(",")
	}
	return p.part(0, open), arguments, true
}

// Cuts yields the phrase split around each place where a keyword stands as a word of its own.
func (p Phrase) Cuts(keyword string) iter.Seq2[Phrase, Phrase] {
	return func(yield func(before, after Phrase) bool) {
		for i := 0; i+len(keyword) <= len(p.Text); i++ {
			rest := p.Text[i+len(keyword):]
			if (i == 0 || strings.IndexByte(blanks, p.Text[i-1]) >= 0) &&
				strings.EqualFold(p.Text[i:i+len(keyword)], keyword) &&
				(rest == "" || strings.IndexByte(blanks+"(", rest[0]) >= 0) &&
				!yield(p.part(0, i), p.part(i+len(keyword), len(p.Text))) {
				return
			}
		}
	}
}
