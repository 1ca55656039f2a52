package analysis

import (
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// faults are the trials of a search that cannot be fought, such as a party that
// does not fit the board or a value that a rule divides by. One of them must not
// end a search that the designer never aimed at it.
type faults struct {
	of    map[*trial]error
	first error
}

// spare does some work on the trials that have no fault. If the rules fail, it
// finds the trials to blame, notes them, and does the work for the others.
func (f *faults) spare(trials []*trial, work func([]*trial) error) error {
	trials = slices.DeleteFunc(slices.Clone(trials), f.has)
	if len(trials) == 0 {
		return nil
	}
	err := work(trials)
	if _, inRules := errors.AsType[sim.Problems](err); !inRules {
		return err
	}
	if len(trials) == 1 {
		if f.first == nil {
			f.of, f.first = map[*trial]error{}, err
		}
		f.of[trials[0]] = err
		return nil
	}
	half := len(trials) / 2
	if err := f.spare(trials[:half], work); err != nil {
		return err
	}
	return f.spare(trials[half:], work)
}

func (f *faults) has(t *trial) bool { return f.of[t] != nil }

// warnings tell of the first fault, as the reason why some of what was tried was passed over.
func (f *faults) warnings(what string) []sim.Problem {
	problems, _ := errors.AsType[sim.Problems](f.first)
	if len(problems) == 0 {
		return nil
	}
	first := problems[0]
	first.Message = "some " + what + " could not be fought and were passed over: " + first.Message
	return []sim.Problem{first}
}
