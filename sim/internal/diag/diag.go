// Package diag holds positions in a designer's files and the messages about them.
// It may depend on name.
package diag

import "fmt"

// A File is the decoded text that positions point into.
type File struct {
	Name string
	Text string
}

// A Pos is a place in a file. Line and Column count from 1, columns in runes.
// The zero Pos is no place.
type Pos struct {
	File         *File
	Line, Column int32
}

// A Problem is one error or warning.
type Problem struct {
	Pos     Pos
	Message string
}

// A List is every problem found. As an error, it prints each with its line and a caret.
type List []Problem

// Add appends a problem.
func (l *List) Add(pos Pos, format string, args ...any) {
	*l = append(*l, Problem{pos, fmt.Sprintf(format, args...)})
}

func (l List) Error() string { return fmt.Sprint([]Problem(l)) }
