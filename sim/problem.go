package sim

import "strings"

// A Problem is an error or a warning about the rules. File is empty if it has no place.
type Problem struct {
	File         string
	Line, Column int
	Message      string
	Source       string // the text of that line
}

// String gives the place and the message, then the line and a caret.
func (p Problem) String() string { return p.Message }

// Problems is the error for every fault of the input: in a file, in a
// [Scenario], or in a rule that failed during a fight.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
