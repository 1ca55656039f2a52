package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A frame is what the running script can see, and the scratch space of a fight.
type frame struct {
	sight
	dealer *unit   // who applied the status whose trigger is running
	cause  *status // that status
	busy   []business

	window
	locals []float64

	targets  []*unit // a stack, for uses within uses
	found    []*unit
	unpicked []*unit
	scores   []float64
	untried  []*option
	rolls    []int
}

// sight is what a trigger sees besides self and the target.
type sight struct {
	attacker  *unit
	action    *rules.Action
	amount    float64
	cancelled bool
}

// business is an action, or a status's own trigger, that a unit is in the middle of.
type business struct {
	unit   *unit
	action *action
	script *rules.Script
}

func (f *Fight) isBusy(b business) bool {
	f.Work += int64(len(f.busy) / 4)
	return slices.Contains(f.busy, b)
}

// A window is the running script's part of the locals.
type window struct{ base, top int }

// enter makes room for a script's locals, and returns what exit takes.
func (f *Fight) enter(locals int) window {
	outer := f.window
	f.window = window{outer.top, outer.top + locals}
	for len(f.locals) < f.top {
		f.locals = append(f.locals, 0)
	}
	return outer
}

func (f *Fight) exit(outer window) { f.window = outer }

// fireSeeing is fire for an event with more to see, and returns that as the scripts left it.
func (f *Fight) fireSeeing(event rules.Event, u, other *unit, seen sight) sight {
	f.sight, seen = seen, f.sight
	f.fire(event, u, other)
	f.sight, seen = seen, f.sight
	return seen
}

// fire runs a unit's triggers for an event. They stop if the unit falls or leaves, or cancels an attack.
func (f *Fight) fire(event rules.Event, u, other *unit) {
	if u.running.has(event) || f.err != nil {
		return
	}
	u.running |= 1 << event
	f.stirred = true
	state, cause := u.state, f.cause
	f.cause = nil
	stopped := func() bool { return u.state != state || event == rules.OnAttacked && f.cancelled }
	for _, script := range u.build.triggers[event] {
		if script(u, other); stopped() {
			break
		}
	}
	for i := 0; i < len(u.statuses) && !stopped(); {
		h := u.statuses[i]
		if i++; h.hooks.has(event) {
			f.runStatus(event, u, other, h)
			i, _ = u.place(h.id + 1)
		}
	}
	f.cause = cause
	u.running &^= 1 << event
}

func (f *Fight) runStatus(event rules.Event, u, other *unit, h held) {
	dealer, cause := f.dealer, f.cause
	f.dealer, f.cause = h.source, h.status
	h.triggers[event](u, other)
	f.dealer, f.cause = dealer, cause
}

// fireOwn runs on_apply or on_remove, which are separate events for each status.
func (f *Fight) fireOwn(event rules.Event, u *unit, h held) {
	if f.err != nil {
		return
	}
	if b := (business{unit: u, script: h.def.Triggers[event]}); !f.isBusy(b) {
		f.busy = append(f.busy, b)
		f.runStatus(event, u, nil, h)
		f.busy = f.busy[:len(f.busy)-1]
	}
}
