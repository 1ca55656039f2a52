package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// The exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitMissed      = 1 // a goal missed or undecided, or a target out of reach
	exitBadInput    = 2
	exitFailed      = 3 // outside the input: the disk, the cluster
	exitInterrupted = 130
)

// exitWith is the error of a command that has already said all there is to say.
type exitWith int

func (e exitWith) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// errMissed ends a command whose printed result is a missed goal or target.
var errMissed error = exitWith(exitMissed)

// usageError is a fault of the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// Usagef returns the error for a fault of the command line. It exits with 2, and points to the help.
func Usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// refusef returns the error for bad input that the help would not mend. It exits with 2.
func refusef(format string, args ...any) error {
	return sim.Problems{{Message: fmt.Sprintf(format, args...)}}
}

// finish prints an action's error and returns the exit code. [sim.Problems] and
// usage errors are bad input; an error of no known kind is a failure outside it.
func (c *Call) finish(err error) int {
	if err == nil {
		return exitDone
	}
	if code, ok := errors.AsType[exitWith](err); ok {
		return int(code)
	}
	if errors.Is(err, context.Canceled) {
		c.Notef("%s: interrupted", c.program.Name)
		return exitInterrupted
	}
	lead, text, code := c.program.Name+": ", err.Error(), exitBadInput
	advice, advised := errors.AsType[*option.Error](err)
	if advised {
		text = option.Advise(flagSpeller{}, text, advice.Options...)
	}
	_, misused := errors.AsType[usageError](err)
	_, refused := errors.AsType[*files.RefusedError](err)
	problems, inRules := errors.AsType[sim.Problems](err)
	switch {
	case misused:
		text += fmt.Sprintf("\nSee \"%s --help\".", strings.TrimSpace(c.program.Name+" "+c.command.Name))
	case inRules:
		for _, p := range problems {
			text = strings.ReplaceAll(text, p.File, c.placeName(p.File))
		}
		if len(problems) > 0 && problems[0].File != "" {
			lead = "" // the line starts with the place, for editors to jump to
		}
	case errors.Is(err, sim.ErrTooLarge):
		if !advised {
			text += "\nSample it instead: run the command without --exact, and with --precision 0.1% for a close answer."
		}
	case !refused:
		code = exitFailed
	}
	c.Notef("%s%s", lead, text)
	return code
}
