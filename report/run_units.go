package report

import (
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// unitRows keeps a run on one screen.
const unitRows = 10

func addUnits(d *doc.Document, r *analysis.RunResult) {
	if r.Detail == nil {
		return
	}
	units := d.CSV("units", slices.Concat([]string{"side", "unit", "fights"}, doc.Estimates("count", "falls", "damage_dealt", "damage_taken"))...)
	actions := d.CSV("actions", slices.Concat([]string{"side", "unit", "action", "fights"}, doc.Estimates("uses", "hit_rate"))...)
	unitTable := &doc.Table{Columns: []string{"Unit", "Side", "Falls", "Damage dealt", "Damage taken"}, TextRows: unitRows}
	actionTable := &doc.Table{Columns: []string{"Unit", "Action", "Uses", "Hit rate"}, TextRows: unitRows}
	for _, u := range r.Detail.Units {
		units.Row(u.Side, u.Name, r.Detail.Fights, u.Count, u.Falls, u.Dealt, u.Taken)
		unitTable.Row(doc.Text(u.Name), doc.Text(u.Side), doc.Rate(u.Falls), doc.Mean(u.Dealt), doc.Mean(u.Taken))
		name := u.Name
		if slices.ContainsFunc(r.Detail.Units, func(other analysis.UnitResult) bool { return other.Name == u.Name && other.Side != u.Side }) {
			name += " (" + u.Side + ")"
		}
		for _, a := range u.Actions {
			actions.Row(u.Side, u.Name, a.Name, r.Detail.Fights, a.Uses, a.HitRate)
			var hits doc.Cell
			if a.HitRate != nil {
				hits = doc.Rate(*a.HitRate)
			}
			actionTable.Row(doc.Text(name), doc.Text(a.Name), doc.Mean(a.Uses), hits)
		}
	}
	d.Add(unitTable, actionTable)
	if r.Detail.Fights < r.Fights {
		d.Note("For one unit in one fight, from the first %s.", doc.Plural(r.Detail.Fights, "fight"))
	} else {
		d.Note("For one unit in one fight.")
	}
}
