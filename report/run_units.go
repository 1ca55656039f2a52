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
	units := d.CSV("units", slices.Concat([]string{"side", "unit", "fights"},
		doc.Estimates("count", "falls", "damage_dealt", "damage_taken"))...)
	actions := d.CSV("actions",
		slices.Concat([]string{"side", "unit", "action", "fights"}, doc.Estimates("uses", "hit_rate"))...)
	unitTable := &doc.Table{Columns: []string{"Unit", "Falls", "Damage dealt", "Damage taken"}, TextRows: unitRows}
	actionTable := &doc.Table{Columns: []string{"Unit", "Action", "Uses", "Hit rate"}, TextRows: unitRows}
	both := &doc.Table{
		Columns: []string{"Unit", "Falls", "Deals", "Takes", "Action", "Uses", "Hit rate"}, TextRows: 2 * unitRows,
	}
	for _, u := range r.Detail.Units {
		name := u.Name
		if slices.ContainsFunc(r.Detail.Units,
			func(other analysis.UnitResult) bool { return other.Name == u.Name && other.Side != u.Side }) {
			name += " (" + u.Side.String() + ")"
		}
		units.Row(u.Side.String(), u.Name, r.Detail.Fights, u.Count, u.Falls, u.Dealt, u.Taken)
		lead := []doc.Cell{doc.Text(name), doc.Rate(u.Falls), doc.Mean(u.Dealt), doc.Mean(u.Taken)}
		if unitTable.Row(lead...); len(u.Actions) == 0 {
			both.Row(lead...)
		}
		for _, a := range u.Actions {
			actions.Row(u.Side.String(), u.Name, a.Name, r.Detail.Fights, a.Uses, a.HitRate)
			row := []doc.Cell{doc.Text(a.Name), doc.Mean(a.Uses), {}}
			if a.HitRate != nil {
				row[2] = doc.Rate(*a.HitRate)
			}
			actionTable.Row(append([]doc.Cell{doc.Text(name)}, row...)...)
			both.Row(slices.Concat(lead, row)...)
			lead = make([]doc.Cell, len(lead))
		}
	}
	if both.Fits() { // which saves lines, but could not be sorted
		d.Add(doc.TextOnly{both}, doc.PageOnly{unitTable, actionTable})
	} else {
		d.Add(unitTable, actionTable)
	}
	if r.Detail.Fights < r.Fights {
		d.Note("Damage and uses per unit and fight; all from the first %s.", doc.Plural(r.Detail.Fights, "fight"))
	} else {
		d.Note("Damage and uses are per unit and fight.")
	}
}
