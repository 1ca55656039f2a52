package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

const (
	// RoundWork is the most work that one spawn or one round may take.
	RoundWork = 100_000_000

	pollWork = 500_000 // between two calls of Halt
)

// A watchdog ends a fight that runs away, or that is no longer wanted.
type watchdog struct {
	roundBegan int64 // the work done by then
	alarm      int64 // the work at which to look up
}

func (f *Fight) newRoundOfWork() { f.roundBegan = f.Work }

// spend counts work done by the rule at pos.
func (f *Fight) spend(work int64, pos *diag.Pos, u *unit) {
	if f.Work += work; f.Work > f.alarm {
		f.lookUp(pos, u)
	}
}

func (f *Fight) lookUp(pos *diag.Pos, u *unit) {
	f.alarm = f.Work + pollWork
	if f.Work-f.roundBegan > RoundWork {
		f.fail(*pos, u, nil, "this rule was running when one round passed the limit of %d million steps; look for a loop that is too long", RoundWork/1_000_000)
	}
	if f.Halt != nil && f.err == nil {
		if f.err = f.Halt(); f.err != nil {
			f.decided = true
		}
	}
}

// attempt evaluates a formula whose value may never be needed, and so leaves no failure behind.
func (f *Fight) attempt(x value, u *unit) (result float64, ok bool) {
	if f.err != nil {
		return 0, false
	}
	decided := f.decided
	result = x(u, nil)
	if _, failed := errors.AsType[diag.List](f.err); failed {
		f.err, f.decided = nil, decided
		return 0, false
	}
	return result, true
}

// fail stops the fight. The rule that failed goes on with a harmless value, and
// every loop ends at its next test, so the first failure is the one reported.
func (f *Fight) fail(pos diag.Pos, self, target *unit, format string, args ...any) {
	f.decided = true
	if f.err != nil {
		return
	}
	message := fmt.Sprintf(format, args...)
	var where []string
	if self != nil && self.build != nil {
		where = append(where, self.build.Unit.Name)
		if target != nil && target != self {
			where[0] += " against " + target.build.Unit.Name
		}
	}
	if f.index >= 0 {
		where = append(where, fmt.Sprintf("in fight %d", f.index))
	}
	if len(where) > 0 {
		message += " (" + strings.Join(where, ", ") + ")"
	}
	f.err = diag.List{{Pos: pos, Message: message}}
}
