package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim"
)

// A Narrator tells the events of one fight in plain sentences, safe for a terminal.
// The zero Narrator is ready. The wording may change between releases.
type Narrator struct {
	// Stats are those of the fight's [sim.Outline]. They tell which stats read as percents, and which are shared.
	Stats []sim.Stat

	// Timeline has it tell times, and Board the square of a summoned unit.
	Timeline, Board bool

	units []sim.Unit
	names []string
	taken map[string]bool
}

// Names returns what it calls each of a fight's units. Units of one name are
// numbered, and a unit keeps its name when later ones join the list.
func (n *Narrator) Names(units []sim.Unit) []string {
	n.learn(units)
	return slices.Clone(n.names[:len(units)])
}

func (n *Narrator) learn(units []sim.Unit) {
	n.units = units
	if len(units) <= len(n.names) {
		return
	}
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	bearers, numbered := map[string]int{}, map[string]int{}
	for _, u := range units {
		bearers[plain.Safe(u.Name)]++
	}
	for i, u := range units {
		base := plain.Safe(u.Name)
		numbered[base]++
		if i < len(n.names) {
			continue
		}
		name := base
		for k := numbered[base]; n.taken[name] || bearers[name] > 1 || name != base && bearers[name] > 0; k++ {
			name = fmt.Sprint(base, " ", k)
		}
		n.names, n.taken[name] = append(n.names, name), true
	}
}

// Tell returns a sentence for each thing that happened in the events of one or
// more steps. units are the fight's units after those steps.
func (n *Narrator) Tell(events []sim.Event, units []sim.Unit) []string {
	var told []string
	last := ""
	for i, sentence := range n.sentences(events, units) {
		if sentence == "" {
			continue
		}
		if now := clock(events[i].Time); n.Timeline && now != last && events[i].Kind != sim.RoundBegan {
			sentence, last = now+": "+sentence, now
		}
		told = append(told, sentence)
	}
	return told
}

// clock words a time on a timeline.
func clock(seconds float64) string { return fmt.Sprintf("%.2fs", seconds) }

// sentences has one for each event. It is empty for an event that another's sentence covers.
func (n *Narrator) sentences(events []sim.Event, units []sim.Unit) []string {
	n.learn(units)
	told := make([]string, len(events))
	var costs []string // of the action that the next event shows
	for i := 0; i < len(events); i++ {
		e, at := events[i], i
		if e.Kind == sim.ActionUsed {
			for ; i+1 < len(events) && events[i+1].Kind == sim.CostPaid && events[i+1].Unit == e.Unit; i++ {
				costs = append(costs, n.cost(events[i+1]))
			}
			if i+1 < len(events) && shows(events[i+1], e) {
				continue
			}
		}
		text, covered := n.sentence(e, events[i+1:])
		if len(costs) > 0 {
			who := n.name(e.Unit) + " "
			text, costs = who+"spends "+doc.And(costs)+" and "+strings.TrimPrefix(text, who), nil
		}
		if text != "" {
			told[at] = plain.Safe(text) + "."
		}
		i += covered
	}
	return told
}

// sentence tells an event together with those of the next that belong to it, and says how many those are.
func (n *Narrator) sentence(e sim.Event, next []sim.Event) (text string, covered int) {
	var first sim.Event
	if len(next) > 0 {
		first = next[0]
	}
	follows := len(next) > 0 && first.Unit == e.Unit
	switch {
	case e.Kind == sim.AttackHit && len(next) > 0 && isEffect(first, e):
		types := leading(next[1:], sim.DamageTyped, first.Unit)
		return n.blow(e, first, types), 1 + len(types)
	case e.Kind == sim.AttackHit && e.Other >= 0 && n.units[e.Unit].Side == n.units[e.Other].Side:
		return n.use(e), 0
	case (e.Kind == sim.Damaged || e.Kind == sim.Healed) && e.Amount == 0 && e.Other == e.Unit && e.Name == "":
		return "", 0 // its own trigger, to no effect
	case e.Kind == sim.Damaged:
		types := leading(next, sim.DamageTyped, e.Unit)
		return n.wound(e, types), len(types)
	case e.Kind == sim.UnitMoved:
		return n.walk(e, next)
	case e.Kind == sim.StatChanged:
		return n.changes(e, next)
	case e.Kind == sim.CardDrawn || e.Kind == sim.CardDiscarded:
		more := leading(next, e.Kind, e.Unit)
		return n.cards(append([]sim.Event{e}, more...)), len(more)
	case e.Kind == sim.StatusTicked && follows && first.Kind == sim.Damaged && first.Name == e.Name:
		return "", 0
	case e.Kind == sim.StatusTicked && follows && first.Kind == sim.Healed:
		first.Name = e.Name
		return n.clause(first), 1
	case e.Kind == sim.FallenTurnBegan && follows && first.Kind == sim.StatChanged:
		text, covered = n.changes(first, next[1:])
		return "While down, " + text, 1 + covered
	}
	return n.clause(e), 0
}

// leading returns the events of one kind and unit with which a list begins.
func leading(events []sim.Event, kind sim.EventKind, unit int) []sim.Event {
	if end := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind != kind || e.Unit != unit }); end >= 0 {
		return events[:end]
	}
	return events
}

// shows reports whether an event's sentence names the action that was used.
func shows(e, use sim.Event) bool {
	naming := []sim.EventKind{sim.AttackHit, sim.AttackMissed, sim.AttackCancelled, sim.UseCancelled, sim.UnitMoved}
	return e.Unit == use.Unit && e.Name == use.Name && slices.Contains(naming, e.Kind)
}

// isEffect reports whether an event is the damage or healing of the hit before it.
func isEffect(e, hit sim.Event) bool {
	return e.Unit == hit.Other && e.Other == hit.Unit &&
		(e.Kind == sim.Damaged && e.Name == hit.Name || e.Kind == sim.Healed)
}

// walk tells a step and those that go on from it, in one use of a move or in several.
func (n *Narrator) walk(step sim.Event, next []sim.Event) (text string, covered int) {
	steps := 1
	for i, e := range next {
		if e.Kind == sim.UnitMoved && shows(e, step) && e.Other == step.Other {
			step, steps, covered = e, steps+1, i+1
		} else if e.Kind != sim.ActionUsed || i > covered {
			break
		}
	}
	why := step.Name
	if step.Other >= 0 && step.Other != step.Unit {
		why += ", target " + n.name(step.Other)
	}
	return fmt.Sprintf("%s moves %s to %s (%s)", n.name(step.Unit), doc.Plural(steps, "square"),
		squareName(step.Square), why), covered
}

// changes tells up to three changes of stats.
func (n *Narrator) changes(e sim.Event, next []sim.Event) (text string, covered int) {
	all := []string{n.clause(e)}
	for ; len(all) < 3 && covered < len(next) && next[covered].Kind == sim.StatChanged; covered++ {
		all = append(all, n.clause(next[covered]))
	}
	return doc.And(all), covered
}

// cards tells some draws, or some discards.
func (n *Narrator) cards(events []sim.Event) string {
	var names []string
	copies := map[string]float64{}
	for _, e := range events {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
		copies[e.Name] += e.Amount
	}
	for i, name := range names {
		if copies[name] > 1 {
			names[i] = fmt.Sprint(doc.Number(copies[name]), " ", name)
		}
	}
	if events[0].Kind == sim.CardDrawn {
		return n.name(events[0].Unit) + " draws " + doc.And(names)
	}
	return n.name(events[0].Unit) + " discards " + doc.And(names)
}

func (n *Narrator) name(unit int) string {
	if unit < 0 || unit >= len(n.names) {
		return "someone"
	}
	return n.names[unit]
}

// other names the event's other unit after a word such as "by", unless that is nobody or the unit itself.
func (n *Narrator) other(word string, e sim.Event) string {
	if e.Other < 0 || e.Other == e.Unit {
		return ""
	}
	return " " + word + " " + n.name(e.Other)
}

func (n *Narrator) use(e sim.Event) string {
	return n.name(e.Unit) + " uses " + e.Name + n.other("on", e)
}

func (n *Narrator) blow(hit, effect sim.Event, types []sim.Event) string {
	amount, hp := doc.Number(effect.Amount), doc.Number(effect.Value)
	damage, left := damageWords(effect, types)
	switch {
	case effect.Kind == sim.Healed && hit.Unit == hit.Other:
		return fmt.Sprintf("%s, regaining %s hp (now %s)", n.use(hit), amount, hp)
	case effect.Kind == sim.Healed:
		return fmt.Sprintf("%s, restoring %s hp (now %s)", n.use(hit), amount, hp)
	case hit.Unit == hit.Other:
		return fmt.Sprintf("%s, taking %s (%s)", n.use(hit), damage, left)
	case effect.Amount == 0:
		return fmt.Sprintf("%s but does no damage (%s)", n.clause(hit), left)
	}
	return fmt.Sprintf("%s for %s (%s)", n.clause(hit), damage, left)
}

// wound tells damage that no hit comes just before.
func (n *Narrator) wound(e sim.Event, types []sim.Event) string {
	damage, left := damageWords(e, types)
	return fmt.Sprintf("%s takes %s%s (%s)", n.name(e.Unit), damage, n.source(e), left)
}

// damageWords gives "9 piercing and fire damage" and "takes 50% of fire; 3 hp left".
func damageWords(e sim.Event, types []sim.Event) (damage, left string) {
	var names, factors []string
	for _, t := range types {
		names = append(names, t.Name)
		if t.Value != 1 {
			factors = append(factors, takesText(t.Name, t.Value))
		}
	}
	return doc.Joined(" ", doc.Number(e.Amount).String(), doc.And(names), "damage"),
		doc.Joined("; ", doc.Joined(", ", factors...), doc.Number(e.Value).String()+" hp left")
}

func takesText(damageType string, factor float64) string {
	if factor == 0 {
		return "immune to " + damageType
	}
	return fmt.Sprintf("takes %s of %s", doc.Percent(factor), damageType)
}

func (n *Narrator) cost(e sim.Event) string {
	stat := e.Name
	if n.statNamed(stat).Shared {
		stat = "of " + n.owner(e) + stat
	}
	return fmt.Sprintf("%s %s (%s left)", n.stat(e.Name, e.Amount), stat, n.stat(e.Name, e.Value))
}

// owner says whose stat an event is about: "Ada's ", or for a shared one "the players' ".
func (n *Narrator) owner(e sim.Event) string {
	if n.statNamed(e.Name).Shared {
		return "the " + n.units[e.Unit].Side.String() + "' "
	}
	return n.name(e.Unit) + "'s "
}

func (n *Narrator) statNamed(name string) sim.Stat {
	if i := slices.IndexFunc(n.Stats, func(s sim.Stat) bool { return s.Name == name }); i >= 0 {
		return n.Stats[i]
	}
	return sim.Stat{}
}

func (n *Narrator) stat(name string, value float64) doc.Cell {
	return doc.Known(value, n.statNamed(name).Percent)
}
