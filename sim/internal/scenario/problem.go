package scenario

import (
	"errors"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A Problem is an error or a warning about the rules. File is empty if it has no place.
type Problem = diag.Flat

// Problems is the error for every fault of the input: in a file, in a
// [Scenario], or in a rule that failed during a fight.
type Problems []Problem

// Error gives each problem as [Problem.String] does.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Public turns a diag.List into Problems, and passes nil and other errors through.
func Public(err error) error {
	list, ok := errors.AsType[diag.List](err)
	switch {
	case !ok:
		return err
	case len(list) == 0:
		return nil
	}
	return Flatten(list)
}

// refusal is Public for the faults of a game's files, after which it says how to leave them out of its sheets.
func refusal(list diag.List) error {
	if len(list) == 0 {
		return nil
	}
	ps := Flatten(list)
	for _, remedy := range list.Remedies() {
		ps = append(ps, Problem{Message: remedy})
	}
	return ps
}

// Flatten returns errors or warnings in the order of their places, each once.
func Flatten(list diag.List) Problems {
	var ps Problems
	for _, p := range list.Tidy() {
		ps = append(ps, p.Flat())
	}
	return ps
}
