package report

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
	// Stats are those of the fight's [sim.Outline]. They tell which stats read as percents.
	Stats []sim.Stat

	names []string
	taken map[string]bool
}

// Names returns what it calls each of a fight's units. Units of one name are
// numbered, and a unit keeps its name when a later wave joins the list.
func (n *Narrator) Names(units []sim.Unit) []string {
	n.learn(units)
	return slices.Clone(n.names[:len(units)])
}

func (n *Narrator) learn(units []sim.Unit) {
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
	return slices.DeleteFunc(n.sentences(events, units), func(s string) bool { return s == "" })
}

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
		var text string
		switch {
		case e.Kind == sim.AttackHit && i+1 < len(events) && isEffect(events[i+1], e):
			i++
			text = n.blow(e, events[i])
		case e.Kind == sim.UnitMoved:
			steps := 1
			for ; walksOn(events[i+1:], e); steps++ {
				i += 2
			}
			text = n.walk(events[i], steps)
		case e.Kind == sim.StatChanged:
			changes := []string{n.clause(e)}
			for ; len(changes) < 3 && i+1 < len(events) && events[i+1].Kind == sim.StatChanged; i++ {
				changes = append(changes, n.clause(events[i+1]))
			}
			text = doc.And(changes)
		case e.Kind == sim.AttackHit && e.Other >= 0 && units[e.Unit].Side == units[e.Other].Side:
			text = n.use(e)
		default:
			text = n.clause(e)
		}
		if len(costs) > 0 {
			who := n.name(e.Unit) + " "
			text, costs = who+"spends "+doc.And(costs)+" and "+strings.TrimPrefix(text, who), nil
		}
		if text != "" {
			told[at] = plain.Safe(text) + "."
		}
	}
	return told
}

// shows reports whether an event's sentence names the action that was used.
func shows(e, use sim.Event) bool {
	return e.Unit == use.Unit && e.Name == use.Name &&
		slices.Contains([]sim.EventKind{sim.AttackHit, sim.AttackMissed, sim.AttackCancelled, sim.UnitMoved}, e.Kind)
}

// isEffect reports whether an event is the damage or healing of the hit before it.
func isEffect(e, hit sim.Event) bool {
	return e.Unit == hit.Other && e.Other == hit.Unit &&
		(e.Kind == sim.Damaged && e.Name == hit.Name || e.Kind == sim.Healed)
}

// walksOn reports whether the next events are one more step of a walk.
func walksOn(next []sim.Event, step sim.Event) bool {
	return len(next) >= 2 && next[0].Kind == sim.ActionUsed && next[1].Kind == sim.UnitMoved && shows(next[1], step) &&
		next[1].Other == step.Other
}

func (n *Narrator) walk(last sim.Event, steps int) string {
	why := last.Name
	if last.Other >= 0 && last.Other != last.Unit {
		why += ", target " + n.name(last.Other)
	}
	return fmt.Sprintf("%s moves %s to %s (%s)", n.name(last.Unit), doc.Plural(steps, "square"),
		squareName(last.Square), why)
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

func (n *Narrator) blow(hit, effect sim.Event) string {
	amount, hp := doc.Number(effect.Amount), doc.Number(effect.Value)
	switch {
	case effect.Kind == sim.Healed && hit.Unit == hit.Other:
		return fmt.Sprintf("%s, regaining %s hp (now %s)", n.use(hit), amount, hp)
	case effect.Kind == sim.Healed:
		return fmt.Sprintf("%s, restoring %s hp (now %s)", n.use(hit), amount, hp)
	case hit.Unit == hit.Other:
		return fmt.Sprintf("%s, taking %s damage (%s hp left)", n.use(hit), amount, hp)
	case effect.Amount == 0:
		return fmt.Sprintf("%s but does no damage (%s hp left)", n.clause(hit), hp)
	}
	return fmt.Sprintf("%s for %s damage (%s hp left)", n.clause(hit), amount, hp)
}

func (n *Narrator) cost(e sim.Event) string {
	return fmt.Sprintf("%s %s (%s left)", n.stat(e.Name, e.Amount), e.Name, n.stat(e.Name, e.Value))
}

func (n *Narrator) stat(name string, value float64) doc.Cell {
	if slices.ContainsFunc(n.Stats, func(s sim.Stat) bool { return s.Percent && s.Name == name }) {
		return doc.Percent(value)
	}
	return doc.Number(value)
}

// clause tells one event on its own, without the full stop.
func (n *Narrator) clause(e sim.Event) string {
	who, other := n.name(e.Unit), n.name(e.Other)
	amount, value := doc.Number(e.Amount), doc.Number(e.Value)
	switch e.Kind {
	case sim.WaveBegan:
		return fmt.Sprintf("Wave %s arrives", value)
	case sim.RoundBegan:
		return fmt.Sprintf("Round %s", value)
	case sim.TurnSkipped:
		return fmt.Sprintf("%s cannot act (%s)", who, e.Name)
	case sim.ActionUsed:
		return n.use(e)
	case sim.AttackHit:
		return fmt.Sprintf("%s hits %s with %s", who, other, e.Name)
	case sim.AttackMissed:
		if e.Other == e.Unit {
			return fmt.Sprintf("%s tries %s and fails", who, e.Name)
		}
		return fmt.Sprintf("%s misses %s with %s", who, other, e.Name)
	case sim.AttackCancelled:
		return fmt.Sprintf("%s tries %s on %s, but is foiled", who, e.Name, other)
	case sim.Damaged:
		return fmt.Sprintf("%s takes %s damage%s (%s hp left)", who, amount, n.source(e), value)
	case sim.Healed:
		return fmt.Sprintf("%s regains %s hp%s (now %s)", who, amount, n.other("from", e), value)
	case sim.StatChanged:
		way, size := "rises", max(e.Amount, -e.Amount)
		if e.Amount < 0 {
			way = "drops"
		}
		if size != 1 {
			way += " by " + n.stat(e.Name, size).String()
		}
		return fmt.Sprintf("%s's %s %s to %s", who, e.Name, way, n.stat(e.Name, e.Value))
	case sim.CostPaid:
		return who + " spends " + n.cost(e)
	case sim.StatusApplied:
		text := fmt.Sprintf("%s gets the status %s%s", who, e.Name, n.other("from", e))
		if e.Value > 0 {
			text += " for " + doc.Plural(int(e.Value), "turn")
		}
		return text
	case sim.StatusEnded:
		return fmt.Sprintf("%s loses the status %s", who, e.Name)
	case sim.UnitFell:
		return who + " is killed" + n.other("by", e)
	case sim.UnitRevived:
		return fmt.Sprintf("%s is revived%s with %s hp", who, n.other("by", e), value)
	case sim.UnitLeft:
		return who + " leaves the fight"
	case sim.OptionEquipped:
		return fmt.Sprintf("%s equips %s", who, e.Name)
	case sim.OptionDeclined:
		return fmt.Sprintf("%s finds %s, which is no better, and leaves it", who, e.Name)
	case sim.TurnBegan, sim.RoundEnded, sim.UnitMoved: // the first two go without saying, and steps are told together
	}
	return ""
}

// source says where damage came from.
func (n *Narrator) source(e sim.Event) string {
	from := n.other("from", e)
	switch {
	case e.Name == "":
		return from
	case from == "":
		return " from " + e.Name
	}
	return from + "'s " + e.Name
}

// squareName counts columns and rows from 1, as the board's chart does.
func squareName(s sim.Square) string { return fmt.Sprintf("%d,%d", s.X+1, s.Y+1) }
