package check

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

func (c *checker) statuses(entries []source.Entry) {
	c.game.Statuses = make([]rules.Status, len(entries))
	for i, status := range entries {
		s := &c.game.Statuses[i]
		s.Def = c.define(status)
		for _, e := range c.entries(status.Value, "a status") {
			c.statusKey(s, e)
		}
		c.checkStatus(s)
	}
}

func (c *checker) statusKey(s *rules.Status, e source.Entry) {
	switch symbol := c.symbol(e.Key); {
	case e.Key == "hp":
		c.fail(e.Pos, `a status cannot modify hp; write a trigger, such as on_turn_start: "damage(self, 2)"`)
	case symbol.Kind == rules.AStat:
		m := c.modifier(e, symbol.Index, scope{place: "a status's modifier"})
		s.Modifiers = append(s.Modifiers, m)
		c.pending.constants = append(c.pending.constants, m.Value)
	case e.Key == "tags":
		s.Tags = c.tags(e.Value, rules.NamesUnit)
	case e.Key == "lasts":
		s.Lasts = c.atLeast(c.duration(e), 0, "lasts is 0 seconds or more")
	case e.Key == "every":
		s.Every = c.atLeast(c.duration(e), 2*rules.Epsilon, "every is a time above 0, such as 0.5s")
	case !c.store(s.Keys(), e, nil) && !c.defense(&s.Defenses, e) && !c.trigger(e, &s.Triggers, true):
		c.unknownProperty(e, rules.StatusKeys)
	}
}

// checkStatus refuses keys that need, or rule out, each other.
func (c *checker) checkStatus(s *rules.Status) {
	if s.MaxStacks != nil {
		c.atLeast(s.MaxStacks, 1-rules.Epsilon, "max_stacks is 1 or more")
	}
	switch tick := s.Triggers[rules.OnTick]; {
	case s.Turns != nil && s.Lasts != nil:
		c.fail(s.Pos, "%s has both turns and lasts; keep turns for the bearer's turns, or lasts for seconds", s.Name)
	case tick != nil && s.Every == nil:
		c.fail(tick.Pos, "on_tick runs only at the interval that every gives; add every: 1s on a timeline, "+
			"or write on_turn_start for once a turn%s", c.hiddenNote(rules.StatusKeys, "every"))
	case tick == nil && s.Every != nil && !isInvalid(s.Every):
		c.fail(s.Every.Pos, "every sets only how often on_tick runs, and %s has none; write what is to happen "+
			"at that interval under on_tick", s.Name)
	}
}

// seconds reads a value that may be written as 2s or as seconds(x), and reports whether it is.
func (c *checker) seconds(n *source.Node, s scope) (*rules.Expr, bool) {
	if _, ok := c.text(n, "a number or a formula"); !ok {
		return invalid(), false
	}
	p := whole(n)
	if x, ok := syntax.ParseSeconds(p.Text); ok && c.symbol(p.Key()).Kind == rules.Undefined {
		return &rules.Expr{Number: x, Pos: p.pos()}, true
	}
	r := c.reader(p, s)
	switch e := r.parse(p.Text); {
	case e == nil:
		return invalid(), false
	case e.Kind == syntax.Call && e.Name.Key == "seconds" && e.Owner.Key == "" && len(e.Args) == 1 &&
		!c.takesArguments(e.Name.Key):
		return r.whole(e.Args[0]), true
	default:
		return r.whole(e), false
	}
}

// duration reads a status's key that is always in seconds.
func (c *checker) duration(entry source.Entry) *rules.Expr {
	e, _ := c.seconds(entry.Value, scope{place: string(entry.Key)})
	c.pending.constants = append(c.pending.constants, e)
	return e
}

func (c *checker) cooldown(a *rules.Action, n *source.Node) {
	a.Cooldown, a.Timed = c.seconds(n, scope{place: "cooldown", sees: inFight | seesAction})
	if a.Timed {
		c.atLeast(a.Cooldown, 0, "a cooldown is 0 seconds or more")
	} else {
		c.turns(a.Cooldown, "cooldown")
	}
}

// misplacedSeconds says what to write for a number with a unit of time, where it cannot stand.
func misplacedSeconds(place, number, unit string) string {
	switch {
	case name.Lower(unit) != "s":
		return "a time is written in seconds, as 1.5s"
	case place == "turns":
		return fmt.Sprintf("turns counts the bearer's turns; for seconds on a timeline, write lasts: %ss", number)
	case place == "lasts" || place == "every" || place == "cooldown":
		return fmt.Sprintf("a number with s is the whole value; write seconds(...) around a formula, "+
			"with a plain %s in it", number)
	}
	return fmt.Sprintf("only lasts, every and cooldown take a number with s; write %s, since on a timeline a round "+
		"is a second, and a status that has lasts is applied for seconds", number)
}

// statusHas reports whether a status has one of the language's keys. It can be asked before the statuses are read.
func (c *checker) statusHas(i int, key name.Key) bool {
	return c.defined.statuses[i].Value.Get(key) != nil && c.isKey(rules.StatusKeys, key)
}

// statusCommand reads apply, remove or stack.
func (r reader) statusCommand(e *syntax.Expr, usage string, out *rules.Statement) {
	out.Who, out.Index = r.unit(e.Args[0], usage), r.definition(e.Args[1], "status", r.game.Index.Statuses)
	if len(e.Args) < 3 {
		return
	}
	out.Value = r.whole(e.Args[2])
	switch {
	case !r.isStatus(e.Args[1].Bare()):
	case out.Verb == rules.Stack:
		r.count(out.Value, "the number of stacks")
		r.checkStacks(out.Index, e.Args[1])
	case !r.statusHas(out.Index, "lasts"):
		r.turns(out.Value, "turns")
	}
}

// stacks reads stacks(U, status).
func (r reader) stacks(e *syntax.Expr, usage string) *rules.Expr {
	faults := len(r.errors)
	who, status := r.unit(e.Args[0], usage), r.definition(e.Args[1], "status", r.game.Index.Statuses)
	if len(r.errors) > faults || r.stopped() || !r.canSee(e.At, seesSides) {
		return invalid()
	}
	r.checkStacks(status, e.Args[1])
	return &rules.Expr{Op: rules.Stacks, Who: who, Index: status}
}

// checkStacks refuses to count or give stacks of a status that never has more than one.
func (r reader) checkStacks(status int, written *syntax.Expr) {
	if r.original == nil && !r.statusHas(status, "max_stacks") {
		r.refuse(written.At, "%s has no max_stacks, so it never has more than one stack; give it a key such as "+
			"max_stacks: 5, or max_stacks: 1 if that is meant%s", written.Name.Text,
			r.hiddenNote(rules.StatusKeys, "max_stacks"))
	}
}

// namesStatus reports whether a word is the name of a status, or a tag of one.
func (c *checker) namesStatus(word name.Key) bool {
	return c.isStatus(word) || c.spend(diag.Pos{}, len(c.game.Statuses)) &&
		slices.ContainsFunc(c.game.Statuses, func(s rules.Status) bool { return slices.Contains(s.Tags, word) })
}
