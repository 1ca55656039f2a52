package report

import (
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Tune presents the result of [analysis.Tune]. Its tables are changes.csv, goals.csv and before.csv.
func Tune(r *analysis.TuneResult) *Document {
	d := newDocument("tune", r.Origin, r, goalsBasis(slices.Concat(r.Before, r.Goals)...).subtitle(r.Seed))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)
	addTuneVerdict(d, r)

	var diff doc.Diff
	csv := d.CSV("changes", []string{"path", "place", "from", "to"})
	for _, change := range r.Diff {
		if change.From != "" {
			diff = append(diff, "- "+change.Place+": "+change.From)
		}
		diff = append(diff, "+ "+change.Place+": "+change.To)
		csv.Row(change.Path, change.Place, change.From, change.To)
	}
	if len(diff) == 0 {
		addGoals(d, r.Figures, nil, r.Goals)
	} else {
		d.Add(diff)
		addGoals(d, r.Figures, r.Before, r.Goals)
	}
	addUnbounded(d, r)
	switch {
	case r.Partial && !r.Reached:
		d.Note("The search was stopped after %s, and nothing here is confirmed.", doc.Plural(r.Tried, "setting"))
	case r.Tried > 0:
		fresh := only(anySampled(r.Goals), "; these figures are from fresh fights")
		d.Note("The search tried %s of %s settings%s.", doc.Count(r.Tried), doc.Number(r.Settings), fresh)
	}
	if !r.Reached && !r.Partial {
		adviseOnUndecided(d, r.Figures, r.Goals)
	}
	return &Document{d}
}

func addTuneVerdict(d *doc.Document, r *analysis.TuneResult) {
	switch {
	case r.Reached && len(r.Diff) == 0:
		d.Say("Every goal is met already, so nothing needs to change.")
		return
	case r.Reached:
		d.Say("Reached: with %s, every goal is met.", doc.Plural(len(r.Diff), "change"))
		return
	case r.Partial:
		d.Say("Not reached yet.")
		if len(r.Diff) > 0 {
			d.Say("The best so far, unconfirmed:")
		}
		return
	case len(r.Conflict) == 0:
		d.Advise("Not reached. The fights allowed neither confirm a setting nor rule out all that were tried: "+
			"widen a goal, or allow more fights.", option.Fights)
	default:
		d.Say("Not reached. %s", conflictText(r))
	}
	if len(r.Diff) > 0 {
		d.Say("The best attempt:")
	} else {
		d.Say("The search found no change that comes nearer than the game as it is.")
	}
}

// conflictText says that the ranges fall short only if every setting in them was tried.
func conflictText(r *analysis.TuneResult) string {
	goals, complete := doc.And(r.Conflict), float64(r.Tried) >= r.Settings
	if len(r.Conflict) == 1 && len(r.Goals) > 1 && !r.Unmoved {
		goals += ", even alone"
	}
	switch {
	case r.Unmoved:
		return "Every change that was tried leaves the fights of " + goals + " the same, and short of it. " +
			"Give tune values that those fights depend on."
	case len(r.Conflict) > 1 && complete:
		return "The goals " + goals + " are in conflict: no setting in the tune ranges meets them together. " +
			"Widen one, or try other ranges or finer steps."
	case len(r.Conflict) > 1:
		return "The goals " + goals + " may be in conflict: no setting that was tried meets them together. " +
			"Widen one, or try other ranges."
	case complete:
		return "No setting in the tune ranges meets " + goals + ". Widen the goal, or try other ranges or finer steps."
	}
	return "No setting that was tried meets " + goals + ", though another may. Widen the goal, or try other ranges."
}

// addUnbounded shows the win rates that no goal bounds: those of encounters with goals, and any that became extreme.
func addUnbounded(d *doc.Document, r *analysis.TuneResult) {
	table := &doc.Table{Columns: []string{"Win rate that no goal bounds", "Before", "After", "Fights"}}
	for _, rate := range r.Unbounded {
		hasGoal := slices.ContainsFunc(r.Goals, func(g analysis.GoalResult) bool {
			return slices.Contains(g.Encounters, rate.Encounter)
		})
		if hasGoal || rate.Extreme {
			table.Row(doc.Text(rate.Encounter), doc.Rate(rate.Before), doc.Rate(rate.After),
				fightsCell(rate.Fights, rate.Fights == 0))
		}
	}
	if len(table.Rows) > 0 {
		d.Add(table)
	}
	if r.OnlyExtreme {
		d.Say("The search found no setting that meets the goals and keeps such rates from 10%% to 90%%.")
	}
}
