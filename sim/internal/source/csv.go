package source

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// The cells are split here rather than by encoding/csv, which either refuses
// quoted cells that are padded or, with LazyQuotes, misreads them.

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t -~])"?[,;\t ]*\n`)

// readDelimited splits a text file at the separator that it names, or else at
// the one that gives the best header. It takes the number of its cells from room.
func readDelimited(saved File, rate func([]row) int, room *int) (*grid, diag.List) {
	file, problems := decode(saved.Name, saved.Data)
	if problems != nil {
		return nil, problems
	}
	g := &grid{file: file}
	start := newCursor(file.Text)
	if m := separatorLine.FindStringSubmatch(file.Text); m != nil {
		g.separator = m[1][0]
		start.skipLine()
	} else {
		best := -1
		for _, separator := range []byte(",;\t|") {
			trial := splitter{start, file, separator, MaxValues}
			rows, _ := trial.rows(headerDepth) // a fault shows below, if this is the separator
			if rating := rate(rows); rating > best {
				best, g.separator = rating, separator
			}
		}
	}
	s := splitter{start, file, g.separator, *room}
	g.rows, problems = s.rows(MaxRows + 1)
	if *room = s.room; len(g.rows) > MaxRows {
		problems.Add(g.pos(g.rows[MaxRows].cells[0]), "%s", tooManyRows)
	}
	if problems != nil {
		return nil, problems
	}
	return g, nil
}

type splitter struct {
	cursor
	file      *diag.File
	separator byte
	room      int
}

func (s *splitter) pos() diag.Pos { return diag.Pos{File: s.file, Line: s.line, Column: s.column} }

// rows reads up to so many rows that are not empty.
func (s *splitter) rows(most int) ([]row, diag.List) {
	var rows []row
	var cells []cell
	for number := 1; s.peek() != 0 && len(rows) < most; number++ {
		cells = cells[:0]
		for more := true; more; more = s.next() == rune(s.separator) {
			c, problems := s.cell()
			switch s.room--; {
			case problems != nil:
				return rows, problems
			case s.room < 0:
				return rows, diag.Errorf(s.pos(), "%s", tooManyValues)
			case len(cells) < MaxColumns:
				cells = append(cells, c)
			case c.text != "":
				return rows, diag.Errorf(s.pos(), "%s", tooManyColumns)
			}
		}
		if r := (row{number, cells}); r.filled() > 0 {
			rows, cells = append(rows, r), make([]cell, 0, len(cells))
		}
	}
	return rows, nil
}

// cell reads up to the next separator or line end.
func (s *splitter) cell() (cell, diag.List) {
	s.skipPadding()
	c := cell{line: s.line, column: s.column}
	start := *s
	if s.peek() == '"' {
		text, closed := s.quoted()
		s.skipPadding()
		switch {
		case closed && s.atEnd():
			c.text = trimmed(text)
			return c, nil
		case !closed || s.line != start.line:
			return c, diag.Errorf(start.pos(), `this quote is not closed; write a quote within a cell twice, as in "the ""Red"" one"`)
		}
		// The quotes are around only a part of the cell, and so belong to it.
	}
	for !s.atEnd() {
		s.next()
	}
	c.text = trimmed(s.text[start.offset:s.offset])
	return c, nil
}

func (s *splitter) quoted() (text string, closed bool) {
	s.next()
	start := s.offset
	for s.peek() != 0 {
		if s.next() != '"' {
			continue
		}
		if s.peek() != '"' {
			return strings.ReplaceAll(s.text[start:s.offset-1], `""`, `"`), true
		}
		s.next()
	}
	return "", false
}

func (s *splitter) atEnd() bool { return s.peek() == 0 || s.peek() == '\n' || s.peek() == s.separator }

func (s *splitter) skipPadding() {
	for next := s.cursor; !s.atEnd() && isPadding(next.next()); {
		s.cursor = next
	}
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || name.PlainRune(r) < 0 }

func trimmed(text string) string { return strings.TrimFunc(text, isPadding) }
