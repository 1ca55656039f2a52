package report

import (
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// unitRows is the most that a terminal shows of a run that is too long for it.
const unitRows = 10

func addUnits(d *doc.Document, r *analysis.RunResult, cut textCut) {
	if r.Detail == nil {
		return
	}
	all := r.Detail.Units
	units := d.CSV("units", "side", "unit", "fights",
		doc.Estimates("count", "falls", "damage_dealt", "damage_taken", "healing_done", "healing_received"))
	actions := d.CSV("actions", "side", "unit", "action", "fights", doc.Estimates("uses", "hit_rate"))
	unitTable := &doc.Table{Columns: []string{"Unit", "Falls", "Deals", "Takes", "Heals", "Regains"}}
	actionTable := &doc.Table{Columns: []string{"Unit", "Action", "Uses", "Hit rate"}}
	both := &doc.Table{Columns: slices.Concat(unitTable.Columns, actionTable.Columns[1:])}
	// Where each heals only itself, one column says it all.
	shared := slices.ContainsFunc(all, func(u analysis.UnitResult) bool { return u.Heals != u.Regains })
	for _, u := range all {
		name := u.Name
		isTwin := func(other analysis.UnitResult) bool { return other.Name == u.Name && other.Side != u.Side }
		if slices.ContainsFunc(all, isTwin) {
			name += " (" + u.Side.String() + ")"
		}
		units.Row(u.Side, u.Name, r.Detail.Fights, u.Count, u.Falls, u.Dealt, u.Taken, u.Heals, u.Regains)
		lead := doc.Cells(name, doc.Rate(u.Falls), doc.Mean(u.Dealt), doc.Mean(u.Taken), "", "")
		if u.Heals.Value > 0 {
			lead[4] = doc.Mean(u.Heals)
		}
		if u.Regains.Value > 0 && shared {
			lead[5] = doc.Mean(u.Regains)
		}
		unitTable.Row(lead)
		if len(u.Actions) == 0 {
			both.Row(lead)
		}
		for _, a := range u.Actions {
			actions.Row(u.Side, u.Name, a.Name, r.Detail.Fights, a.Uses, a.HitRate)
			var hits doc.Cell
			if a.HitRate != nil {
				hits = doc.Rate(*a.HitRate)
			}
			actionTable.Row(name, a.Name, doc.Mean(a.Uses), hits)
			both.Row(lead, a.Name, doc.Mean(a.Uses), hits)
			lead = make([]doc.Cell, len(lead))
		}
	}
	from := only(r.Detail.Fights < r.Fights, ", from the first "+doc.Plural(r.Detail.Fights, "fight"))
	note := doc.Note("Hp and uses are per unit and fight" + from + ".")
	d.Add(doc.PageOnly{unitTable, actionTable, note})
	switch {
	case cut == nothingCut && both.Fits(): // which saves lines, but could not be sorted
		d.Add(doc.TextOnly{both, note})
	case cut == nothingCut:
		d.Add(doc.TextOnly{unitTable, actionTable, note})
	default:
		rows := min(len(all), unitRows-int(max(cut-firstUnitsCut+1, 0)))
		more := only(rows < len(all), " and "+doc.Plural(len(all)-rows, "more unit"))
		d.Add(doc.TextOnly{
			&doc.Table{Columns: unitTable.Columns, Rows: unitTable.Rows[:rows]},
			doc.Note("Hp is per unit and fight" + from + "."),
			doc.Advice{Text: "The files and the JSON also give each action" + more + ".",
				Options: []option.Name{option.Out, option.JSON}, Small: true},
		})
	}
}
