// Package diag holds positions in a designer's files and the messages about them.
// It may depend on name.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// MaxProblems is how many problems are shown at once. The rest are counted.
const MaxProblems = 100

// A File is the decoded text that positions point into. Its lines end in "\n".
type File struct {
	Name string
	Text string

	// Label, if set, names a place as its author knows it: "row 7, column C".
	Label func(line, column int) string

	// Remedy, if set, says how to be rid of all the problems at some of its places, or returns "".
	Remedy func(places map[Pos]bool) string

	once   sync.Once
	starts []int32 // the offset of each line
}

// Offset returns where a line starts in Text, or the end of Text if there is no such line.
func (f *File) Offset(line int) int {
	f.once.Do(func() {
		f.starts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.starts = append(f.starts, int32(i+1))
			}
		}
	})
	if line < 1 || line > len(f.starts) {
		return len(f.Text)
	}
	return int(f.starts[line-1])
}

// Line returns the text of a line, without its end.
func (f *File) Line(line int) string {
	return strings.TrimRight(f.Text[f.Offset(line):max(f.Offset(line), f.Offset(line+1))], "\r\n")
}

// At returns the place of the byte at offset in Text.
func (f *File) At(offset int) Pos {
	f.Offset(1)
	line, _ := slices.BinarySearch(f.starts, int32(offset+1))
	return Pos{f, int32(line), int32(1 + utf8.RuneCountInString(f.Text[f.starts[line-1]:offset]))}
}

// A Pos is a place in a file. Line and Column count from 1, columns in runes.
// The zero Pos is no place, and one with no Line is a whole file.
type Pos struct {
	File         *File
	Line, Column int32
}

// Offset returns the place as an offset in its file's Text.
func (p Pos) Offset() int {
	start, column := p.File.Offset(int(p.Line)), int32(1)
	line := p.File.Line(int(p.Line))
	for i := range line {
		if column >= p.Column {
			return start + i
		}
		column++
	}
	return start + len(line)
}

// String gives the place as game.yaml:12:15.
func (p Pos) String() string {
	if p.File == nil {
		return ""
	}
	return place(p.File.Name, int(p.Line), int(p.Column))
}

// A Problem is one error or warning.
type Problem struct {
	Pos     Pos
	Message string
}

// Flat returns the problem with no reference to its file.
func (p Problem) Flat() Flat {
	f := p.Pos.File
	if f == nil {
		return Flat{Message: p.Message}
	}
	flat := Flat{File: f.Name, Line: int(p.Pos.Line), Column: int(p.Pos.Column), Message: p.Message}
	if flat.Line > 0 {
		flat.Source = f.Line(flat.Line)
		if f.Label != nil {
			flat.Message = f.Label(flat.Line, flat.Column) + ": " + flat.Message
		}
	}
	return flat
}

// A List is every problem found. As an error, it prints each with its line and a caret.
type List []Problem

// Errorf returns a list of one problem.
func Errorf(pos Pos, format string, args ...any) List {
	return List{{pos, fmt.Sprintf(format, args...)}}
}

// Add appends a problem.
func (l *List) Add(pos Pos, format string, args ...any) {
	*l = append(*l, Problem{pos, fmt.Sprintf(format, args...)})
}

// Err returns the list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// Tidy returns the problems in the order of their places, each once. Past
// MaxProblems, a last one counts the rest.
func (l List) Tidy() List {
	l = slices.Clone(l)
	order := func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pos.fileName(), b.Pos.fileName()),
			cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(l, order)
	l = slices.CompactFunc(l, func(a, b Problem) bool { return order(a, b) == 0 })
	if more := len(l) - MaxProblems; more > 1 {
		l = append(l[:MaxProblems], Problem{Message: fmt.Sprintf("and %d more problems", more)})
	}
	return l
}

// Remedies returns what the problems' files have to say of them together.
func (l List) Remedies() (remedies []string) {
	places, asked := map[Pos]bool{}, map[*File]bool{}
	for _, p := range l {
		places[p.Pos] = true
	}
	for _, p := range l {
		if f := p.Pos.File; f != nil && f.Remedy != nil && !asked[f] {
			remedies, asked[f] = append(remedies, f.Remedy(places)), true
		}
	}
	return slices.DeleteFunc(remedies, func(remedy string) bool { return remedy == "" })
}

func (p Pos) fileName() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

func (l List) Error() string {
	var lines []string
	for _, p := range l.Tidy() {
		lines = append(lines, p.Flat().String())
	}
	return strings.Join(lines, "\n")
}
