package report

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Tune presents the result of [analysis.Tune]. Its tables are changes.csv, goals.csv and before.csv.
func Tune(r *analysis.TuneResult) *Document {
	d := newDocument("tune", r.Origin, r, basisOf(r.Seed, slices.Concat(cellsOf(r.Before), cellsOf(r.Goals))...))
	d.Partial = r.Partial
	if !r.Reached && !r.Partial && len(r.Conflict) == 0 {
		d.Advise(tuneVerdict(r), option.Fights)
	} else {
		d.Say("%s", tuneVerdict(r))
	}

	var diff doc.Diff
	csv := d.CSV("changes", "path", "place", "from", "to")
	for _, change := range r.Diff {
		if change.From != "" {
			diff = append(diff, "- "+change.Place+": "+change.From)
		}
		diff = append(diff, "+ "+change.Place+": "+change.To)
		csv.Row(change.Path, change.Place, change.From, change.To)
	}
	if len(diff) == 0 {
		addGoals(d, nil, r.Goals)
	} else {
		d.Add(diff)
		addGoals(d, r.Before, r.Goals)
	}
	switch {
	case r.Partial && !r.Reached:
		d.Note("The search was stopped after %s, and nothing here is confirmed.", doc.Plural(r.Tried, "setting"))
	case r.Tried > 0:
		fresh := ""
		if anySampled(r.Goals) {
			fresh = "; these figures are from fresh fights"
		}
		d.Note("The search tried %s of %s settings%s.", doc.Count(r.Tried), doc.Number(r.Settings), fresh)
	}
	if !r.Reached && !r.Partial {
		adviseOnUndecided(d, r.Goals)
	}
	return &Document{d}
}

func tuneVerdict(r *analysis.TuneResult) string {
	switch {
	case r.Reached && len(r.Diff) == 0:
		return "Every goal is met already, so nothing needs to change."
	case r.Reached:
		return fmt.Sprintf("Reached: with %s, every goal is met.", doc.Plural(len(r.Diff), "change"))
	}
	text := "Not reached."
	switch {
	case len(r.Conflict) == 0 && !r.Partial:
		text += " These fights can neither confirm nor rule out the goals: widen a goal, or allow more fights."
	case len(r.Conflict) == 1:
		text += fmt.Sprintf(" No setting that was tried meets %s, even alone: widen the tune ranges, or the goal.", r.Conflict[0])
	case len(r.Conflict) > 1:
		text += fmt.Sprintf(" The goals %s are in conflict: no setting that was tried meets them together. Widen one, or the tune ranges.", doc.And(r.Conflict))
	}
	if len(r.Diff) == 0 {
		return text + " No change came nearer than the game as it is."
	}
	return text + " The best attempt:"
}
