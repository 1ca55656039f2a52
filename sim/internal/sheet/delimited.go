package sheet

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

const separators = ",;\t|"

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t !#-~])"?[,;\t ]*\n`)

// ReadText reads a CSV file or the like. It is split at the separator that its first line names, or else at the
// one that gives the best header.
func ReadText(file *diag.File, spec Spec, rules Rules) (*Table, diag.List) {
	r := newReader(spec, rules)
	text, separator := file.Text, separators[0]
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		text, separator = strings.Repeat(" ", len(m[0])-1)+text[len(m[0])-1:], m[1][0]
	} else {
		best, top := -1, topOf(text)
		for _, candidate := range []byte(separators) {
			if best >= 0 && strings.IndexByte(top, candidate) < 0 {
				continue
			}
			trial, _ := r.split(file, top, candidate, MaxHeaderRow) // a fault shows below, if this one wins
			if rating := r.rate(trial.rows, candidate); rating > best {
				best, separator = rating, candidate
			}
		}
	}
	g, problems := r.split(file, text, separator, MaxRows+1)
	if len(g.rows) > MaxRows {
		problems = diag.Errorf(g.pos(g.rows[MaxRows].cells[0]), "%v", errRows)
	}
	if problems != nil {
		return nil, problems
	}
	return r.read(g)
}

// topOf returns enough of a text to hold its header.
func topOf(text string) string {
	length, lines := 0, 0
	for line := range strings.Lines(text) {
		length += len(line)
		if strings.ContainsFunc(line, unicode.IsLetter) {
			lines++
		}
		if lines > 2*MaxHeaderRow {
			break
		}
	}
	return text[:length]
}

// rate says how well some rows are split: by their header or, with none, by their width.
// A chart has no known titles, so there each row counts that is split at all, and a comma may be a decimal mark.
func (r *reader) rate(rows []row, separator byte) int {
	if r.Chart {
		split := slices.DeleteFunc(rows, func(x row) bool { return len(x.cells) < 2 })
		return 2*len(split) + min(strings.IndexByte(separators, separator), 1)
	}
	if _, rating := r.bestHeader(rows); rating > 0 || len(rows) == 0 {
		return rating * MaxColumns
	}
	return rows[len(rows)-1].filled() - 1
}

// split reads up to so many rows that are not empty. With a fault, it gives the rows above that too.
func (r *reader) split(file *diag.File, text string, separator byte, most int) (*grid, diag.List) {
	g := &grid{file: file, separator: separator}
	if strings.Count(text, string(separator)) > r.MaxCells {
		return g, diag.Errorf(diag.Pos{File: file}, "%v", r.errCells())
	}
	data, unclosed := tightenQuotes([]byte(text), separator)
	records := csv.NewReader(bytes.NewReader(data))
	records.Comma, records.FieldsPerRecord, records.LazyQuotes, records.ReuseRecord = rune(separator), -1, true, true
	g.rows = make([]row, 0, min(most, strings.Count(text, "\n")+1))
	for wraps := 0; len(g.rows) < most; {
		fields, err := records.Read()
		if err != nil { // the end, since lazy quotes and ragged rows leave no other error
			break
		}
		line, _ := records.FieldPos(0)
		next := row{number: line - wraps, cells: make([]cell, 0, min(len(fields), MaxColumns))}
		at, offset := cell{}, 0
		for i, field := range fields {
			line, column := records.FieldPos(i)
			if int32(line) != at.line {
				at, offset = cell{line: int32(line), column: 1}, file.Offset(line)
			}
			start := file.Offset(line) + column - 1
			start += padding(data[start:], separator)
			at.column, offset = at.column+int32(utf8.RuneCountInString(text[offset:start])), start
			at.text = trimmed(field)
			if at.text != "" && at.text[0] == literalQuote {
				at.text = `"` + at.text[1:]
			}
			if i < MaxColumns {
				next.cells = append(next.cells, at)
			} else if at.text != "" {
				return g, diag.Errorf(g.pos(at), "%v", errColumns)
			}
			if _, more, wrapped := strings.Cut(field, "\n"); wrapped {
				next.wrapped = append(next.wrapped, strings.Split(more, "\n")...)
			}
		}
		wraps += len(next.wrapped)
		if next.first() >= 0 {
			g.rows = append(g.rows, next)
		}
	}
	if unclosed >= 0 && len(g.rows) < most {
		return g, diag.Errorf(file.At(unclosed),
			`this quote is not closed; write a quote within a cell twice, as in "the ""Red"" one"`)
	}
	return g, nil
}

// literalQuote stands for a quote that starts a cell but does not enclose it. Decoded text has no such character.
const literalQuote = '\x01'

// tightenQuotes rewrites, byte for byte, the cells at which csv's LazyQuotes would swallow the rows that follow:
// `"a" ,` and `"Big" Bob`. At a quote that is never closed it cuts the text, and returns that offset; else -1.
func tightenQuotes(data []byte, separator byte) (tight []byte, unclosed int) {
	ends := string([]byte{separator, '\n'})
	for start, last := 0, bytes.LastIndexByte(data, '"'); start <= last; {
		open := start + padding(data[start:], separator)
		end := open
		if data[open] == '"' {
			closing := closingQuote(data, open)
			end = closing + 1 + padding(data[closing+1:], separator)
			switch {
			case closing > open && (end == len(data) || strings.IndexByte(ends, data[end]) >= 0):
				copy(data[start+1:], data[start:open])
				copy(data[closing:], data[closing+1:end])
				data[start], data[end-1] = '"', '"'
			case closing == open || bytes.IndexByte(data[open:closing], '\n') >= 0:
				return data[:open], open
			default:
				data[open], end = literalQuote, open
			}
		}
		length := bytes.IndexAny(data[end:], ends)
		if length < 0 {
			break
		}
		start = end + length + 1
	}
	return data, -1
}

// closingQuote returns the offset of the quote that matches the one at open, or else open.
func closingQuote(data []byte, open int) int {
	for i := open + 1; i < len(data); i++ {
		if data[i] != '"' {
			continue
		}
		if i+1 == len(data) || data[i+1] != '"' {
			return i
		}
		i++
	}
	return open
}

// padding returns the length of the spaces at the start of data, up to the end of the cell.
func padding(data []byte, separator byte) int {
	if len(data) == 0 || isVisible(data[0]) {
		return 0
	}
	within := func(r rune) bool { return r != rune(separator) && r != '\n' && isPadding(r) }
	return len(data) - len(bytes.TrimLeftFunc(data, within))
}
