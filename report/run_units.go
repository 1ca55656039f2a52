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
	units := d.CSV("units", slices.Concat([]string{"side", "unit", "fights"},
		doc.Estimates("count", "falls", "damage_dealt", "damage_taken", "healing_done", "healing_received"))...)
	actions := d.CSV("actions",
		slices.Concat([]string{"side", "unit", "action", "fights"}, doc.Estimates("uses", "hit_rate"))...)
	unitTable := &doc.Table{Columns: []string{"Unit", "Falls", "Deals", "Takes", "Heals", "Regains"}}
	actionTable := &doc.Table{Columns: []string{"Unit", "Action", "Uses", "Hit rate"}}
	both := &doc.Table{Columns: slices.Concat(unitTable.Columns, actionTable.Columns[1:])}
	// Where each heals only itself, one column says it all.
	shared := slices.ContainsFunc(all, func(u analysis.UnitResult) bool { return u.Heals != u.Regains })
	for _, u := range all {
		name := u.Name
		if slices.ContainsFunc(all, func(other analysis.UnitResult) bool { return other.Name == name && other.Side != u.Side }) {
			name += " (" + u.Side.String() + ")"
		}
		units.Row(u.Side.String(), u.Name, r.Detail.Fights, u.Count, u.Falls, u.Dealt, u.Taken, u.Heals, u.Regains)
		lead := []doc.Cell{doc.Text(name), doc.Rate(u.Falls), doc.Mean(u.Dealt), doc.Mean(u.Taken), {}, {}}
		if u.Heals.Value > 0 {
			lead[4] = doc.Mean(u.Heals)
		}
		if u.Regains.Value > 0 && shared {
			lead[5] = doc.Mean(u.Regains)
		}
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
	d.Add(doc.PageOnly{unitTable, actionTable})
	note := "Hp and uses are per unit and fight"
	from := only(r.Detail.Fights < r.Fights, ", from the first "+doc.Plural(r.Detail.Fights, "fight"))
	d.Add(doc.PageOnly{doc.Note(note + from + ".")})
	switch {
	case cut == nothingCut && both.Fits(): // which saves lines, but could not be sorted
		d.Add(doc.TextOnly{both, doc.Note(note + from + ".")})
	case cut == nothingCut:
		d.Add(doc.TextOnly{unitTable, actionTable, doc.Note(note + from + ".")})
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
