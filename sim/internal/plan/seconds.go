package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A fault is a reason to refuse a plan. Those found in a map are gathered, so that the same one is always told.
type fault struct {
	pos  diag.Pos
	text string
}

func faultAt(pos diag.Pos, format string, args ...any) fault {
	return fault{pos, fmt.Sprintf(format, args...)}
}

func (p *Plan) failFirst(faults []fault) {
	if len(faults) > 0 {
		first := slices.MinFunc(faults, func(a, b fault) int {
			return cmp.Or(cmp.Compare(a.pos.String(), b.pos.String()), cmp.Compare(a.text, b.text))
		})
		p.fail(first.pos, "%s", first.text)
	}
}

// checkSeconds refuses seconds where there is no timeline, and those so short that a fight would never end.
func (p *Plan) checkSeconds() {
	var faults []fault
	needsTimeline := func(e *rules.Expr, key, owner, instead string) {
		if e != nil && p.Encounter.Fight.Order != rules.Timeline {
			const text = "%s of %s is in seconds, but this fight has no timeline; write %s, or order: {delay: 1}"
			faults = append(faults, faultAt(e.Pos, text, key, owner, instead))
		}
	}
	for index := range p.Reached.Actions {
		if a := &p.Game.Actions[index]; a.Timed {
			needsTimeline(a.Cooldown, "the cooldown", a.Name, "a number of turns")
		}
	}
	for index := range p.Reached.Statuses {
		s := &p.Game.Statuses[index]
		needsTimeline(s.Lasts, "lasts", s.Name, "turns")
		needsTimeline(s.Every, "every", s.Name, "on_turn_start")
		const tooShort = "%s is %v seconds, but must be at least %v"
		if x := p.setting(s.Every, 1); fold.Less(x, rules.MinSeconds) {
			faults = append(faults, faultAt(s.Every.Pos, tooShort, "every", x, rules.MinSeconds))
		}
		if x := p.setting(s.Lasts, 1); x != 0 && fold.Less(x, rules.MinSeconds) {
			faults = append(faults, faultAt(s.Lasts.Pos, tooShort, "lasts", x, rules.MinSeconds))
		}
		if x := p.setting(s.MaxStacks, 1); fold.Less(x, 1) {
			faults = append(faults, faultAt(s.MaxStacks.Pos, "max_stacks is %v, but must be at least 1", x))
		}
	}
	p.failFirst(faults)
}
