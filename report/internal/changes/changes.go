// Package changes words the values that a patch changes, and the breakpoints that it moves.
// It depends on analysis for their types, and on doc.
package changes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// The rows that a terminal shows.
const (
	mostChanges     = 20
	mostBreakpoints = 8
)

// A line is a changed value, or a whole definition that was added, removed or renamed.
type line struct {
	analysis.Change
	what, before, after string
}

func linesOf(changes []analysis.Change) (lines []line) {
	places, values := map[[3]string]int{}, map[int][]string{}
	for _, c := range changes {
		if !c.Added && !c.Removed {
			lines = append(lines, line{c, nameOf(c), oneLine(c.Before), oneLine(c.After)})
			continue
		}
		definition := [3]string{string(c.Kind), c.Group, c.Name}
		if c.Removed {
			definition[2] = cmp.Or(c.OtherName, c.Name)
		}
		at, known := places[definition]
		if !known {
			at, lines = len(lines), append(lines, line{Change: c})
			places[definition] = at
		}
		lines[at].Used = lines[at].Used || c.Used
		values[at] = append(values[at], doc.Joined(": ", c.Key, oneLine(cmp.Or(c.Before, c.After))))
	}
	for at, all := range values {
		l := &lines[at]
		switch kind := cmp.Or(l.Group, string(l.Kind)); {
		case l.OtherName != "" && l.Added:
			l.what, l.before, l.after = "renamed "+kind, l.OtherName, l.Name
		case l.OtherName != "":
			l.what, l.before, l.after = "renamed "+kind, l.Name, l.OtherName
		case l.Added:
			l.what, l.before, l.after = "new "+kind+" "+l.Name, absent, strings.Join(all, ", ")
		default:
			l.what, l.before, l.after = "removed "+kind+" "+l.Name, strings.Join(all, ", "), absent
		}
	}
	return lines
}

const absent = "-"

func oneLine(value *string) string {
	if value == nil {
		return absent
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(*value, "\n", "; ")), " ")
}

// nameOf words a change's path: "carbine's bullet".
func nameOf(c analysis.Change) string {
	switch {
	case c.Kind == "game":
		return "the game's " + c.Name
	case !c.Rule:
		return doc.Joined(": ", string(c.Kind)+" "+c.Name, c.Key)
	case c.Kind == "encounter":
		return c.Key + " in " + c.Name
	case c.Kind == "fight":
		return cmp.Or(c.Key, c.Name)
	case c.Key == "" || c.Kind == "table" || c.Kind == "stat" || c.Kind == "measure":
		return doc.Joined(" ", c.Name, strings.TrimPrefix(c.Key, "value"))
	}
	return inspect.Owned(c.Name, c.Key)
}

// phrase names a line within a sentence.
func (l line) phrase() string {
	if l.OtherName != "" {
		return l.before + " renamed to " + l.after
	}
	return l.what
}

// Name says in a few words what some rules were changed in, for a title: "carbine's bullet from 21 to 19", or
// "changes to carbine and scout rifle". It leaves out those that no fight read, and is empty if that is all.
func Name(changes []analysis.Change) string {
	lines := slices.DeleteFunc(linesOf(changes), func(l line) bool { return !l.Used })
	var phrases, names []string
	for _, l := range lines {
		phrase := l.phrase()
		if short := plain.Width(l.before+l.after) <= 24; short && !l.Added && !l.Removed && l.After != nil {
			if l.before != absent {
				phrase += " from " + l.before
			}
			phrase += " to " + l.after
		} else if !l.Added && !l.Removed {
			phrase = "a change to " + phrase
		}
		phrases = append(phrases, phrase)
		if !slices.Contains(names, l.Name) {
			names = append(names, l.Name)
		}
	}
	if len(lines) <= 2 {
		return doc.And(phrases)
	}
	return "changes to " + doc.Some(names, 3)
}

// Unused names the changes to rules that no fight read, or is empty.
func Unused(changes []analysis.Change) string {
	var names []string
	for _, l := range linesOf(changes) {
		if l.Rule && !l.Used {
			names = append(names, l.phrase())
		}
	}
	return doc.Some(names, 6)
}

// Add lists the changes, with changes.csv.
func Add(d *doc.Document, r *analysis.CompareResult) {
	csv := d.CSV("changes", []string{"path", "before", "after", "used"})
	for _, c := range r.Changes {
		csv.Row(c.Path, *cmp.Or(c.Before, new("")), *cmp.Or(c.After, new("")), c.Used)
	}
	if len(r.Changes) > 0 {
		d.Heading("What changed")
		table := d.Table("Value", "Before", "After", "")
		table.TextRows = mostChanges
		for _, l := range linesOf(r.Changes) {
			var remarks []string
			if l.Rule && !l.Used {
				remarks = append(remarks, "not measured")
			}
			if l.Heirs != nil {
				remarks = append(remarks, "also for "+doc.Some(l.Heirs, 3))
			}
			table.Row(doc.Text(l.what), doc.Text(l.before), doc.Text(l.after), doc.Text(strings.Join(remarks, "; ")))
		}
	}
	if len(r.Reordered) > 0 {
		d.Note("The order differs within %s. That can change the dice, and what comes first.", doc.Some(r.Reordered, 4))
	}
}

// Advise points to the way to measure the changes that no fight read.
func Advise(d *doc.Document, changes []analysis.Change) {
	if slices.ContainsFunc(changes, func(c analysis.Change) bool {
		return !c.Used && !c.Added && !c.Removed && (c.Kind == inspect.UnitChange || c.Kind == inspect.OptionChange)
	}) {
		d.Hint("To measure a unit or an option that is in no fight, put it on a side.", option.Players, option.Monsters)
	}
}

// Sentence words a breakpoint: "shooter (rifle) now needs 4 hits of fire, not 3, to fell rival (plates)".
func Sentence(r *analysis.CompareResult, b analysis.Breakpoint) string {
	needs := "now needs"
	if b.Varies {
		needs = "now usually needs"
	}
	text := fmt.Sprintf("%s %s %s of %s, not %d, to fell %s", b.Attacker, needs, doc.Plural(b.To, "hit"), b.Action,
		b.From, b.Target)
	switch {
	case b.To == 0:
		text = fmt.Sprintf("%s no longer harms %s with %s", b.Attacker, b.Target, b.Action)
	case b.From == 0:
		text = fmt.Sprintf("%s now harms %s with %s, and needs %s", b.Attacker, b.Target, b.Action,
			doc.Plural(b.To, "hit"))
	}
	if where := whereOf(r, b); where != "" {
		text += " (" + where + ")"
	}
	return text
}

// whereOf names the encounters of a breakpoint, if there are several to tell apart, and its values.
func whereOf(r *analysis.CompareResult, b analysis.Breakpoint) string {
	var parts []string
	if len(r.Encounters) > 1 {
		parts = append(parts, doc.Some(b.Encounters, 2))
	}
	for _, axis := range r.Axes {
		if value, depends := b.Values[axis.Path]; depends {
			parts = append(parts, axis.Label+" "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// AddBreakpoints lists them, with breakpoints.csv.
func AddBreakpoints(d *doc.Document, r *analysis.CompareResult) {
	csv := d.CSV("breakpoints",
		[]string{"attacker", "action", "target", "from", "to", "varies", "encounters", "values"})
	if len(r.Breakpoints) == 0 {
		return
	}
	d.Heading("Breakpoints")
	table := d.Table("Attacker", "Action", "Target", "Hits before", "After", "Where")
	table.TextRows = mostBreakpoints
	note := "The hits that fell a target at full hp, if each is like the first."
	if slices.ContainsFunc(r.Breakpoints, func(b analysis.Breakpoint) bool { return b.Varies }) {
		note += " ~ marks those of the median hit, where the dice decide."
	}
	if !r.AllBreakpoints {
		note += " Not every attack could be tried, so there may be more."
	}
	for _, b := range r.Breakpoints {
		table.Row(doc.Text(b.Attacker), doc.Text(b.Action), doc.Text(b.Target), hitsCell(b.From, b.Varies),
			hitsCell(b.To, b.Varies), doc.Text(whereOf(r, b)))
		var values []string
		for _, axis := range r.Axes {
			if value, depends := b.Values[axis.Path]; depends {
				values = append(values, axis.Path+"="+value)
			}
		}
		csv.Row(b.Attacker, b.Action, b.Target, b.From, b.To, b.Varies, strings.Join(b.Encounters, "; "),
			strings.Join(values, "; "))
	}
	d.Note("%s", note)
}

func hitsCell(hits int, varies bool) doc.Cell {
	switch {
	case hits == 0:
		return doc.Worded("no harm", math.Inf(1))
	case varies:
		return doc.Worded("~"+doc.Count(hits).String(), float64(hits))
	}
	return doc.Count(hits)
}
