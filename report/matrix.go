package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// Matrix presents the result of [analysis.Matrix].
//
// Its tables are matrix.csv, with a row for each pair, and standings.csv.
func Matrix(r *analysis.MatrixResult) *Document {
	results := slices.Concat(r.Cells...)
	d := newDocument("matrix", r.Origin, r, basisOf(r.Seed, results...))
	d.Title = joined(": ", r.Game, doc.Plural(len(r.Units), "unit")+", one on one")
	d.Partial = r.Partial
	csv := d.CSV("matrix", resultColumns("player", "monster")...)
	for i, row := range r.Cells {
		for j, cell := range row {
			csv.Row(r.Units[i], r.Units[j], resultFields(cell))
		}
	}

	heat := matrixHeat(r)
	heat.Subtitle = fightsOf(results...)
	d.Chart("matrix", heat)
	if len(r.Units) <= mostGridColumns || r.Standings == nil {
		d.Add(doc.TextOnly{doc.Paragraph("The win rate of each row's unit, as the players, against each column's:")}, gridOf(heat, doc.Rate))
	}
	if r.Standings == nil {
		return &Document{d}
	}
	addStandings(d, r)
	d.Say("%s", firstMoveText(r.FirstMove))
	d.Say("%s", dominanceText(r))
	addCycles(d, r)
	if r.Nash != nil {
		d.Say("%s", nashText(r))
	}
	return &Document{d}
}

// matrixHeat puts the strongest units first, which is what makes a large map readable.
func matrixHeat(r *analysis.MatrixResult) chart.HeatMap {
	units := slices.Clone(r.Units)
	for i, standing := range r.Standings {
		units[i] = standing.Unit
	}
	order := make([]int, len(units))
	for i, unit := range units {
		order[i] = slices.Index(r.Units, unit)
	}
	heat := chart.HeatMap{
		Title: "Who beats whom", Scale: chart.Axis{Label: "Win rate of the row's unit", Unit: chart.Rate},
		RowLabel: "As the players", Rows: units, ColumnLabel: "As the monsters", Columns: units,
	}
	for _, i := range order {
		var row []analysis.Estimate
		for _, j := range order {
			row = append(row, measured(r.Cells[i][j], r.Win[i][j]))
		}
		heat.Cells = append(heat.Cells, row)
	}
	return heat
}

func addStandings(d *doc.Document, r *analysis.MatrixResult) {
	table := d.Table("Unit", "Score", "Beats", "Loses to", "Nash mix", "Dominated by")
	table.TextRows = 25
	csv := d.CSV("standings", slices.Concat([]string{"unit"}, doc.Estimates("score"), []string{"beats", "loses_to", "nash", "dominated_by"})...)
	for _, s := range r.Standings {
		share, known := r.Nash[s.Unit]
		if !known {
			share = math.NaN()
		}
		table.Row(doc.Text(s.Unit), doc.Rate(s.Score), doc.Count(s.Beats), doc.Count(s.LosesTo), nashShare(r, share), doc.Text(s.DominatedBy))
		csv.Row(s.Unit, s.Score, s.Beats, s.LosesTo, share, s.DominatedBy)
	}
	d.Note("A score is the share of fights won against the others, in both seats; a draw or timeout is half a win.")
}

// nashShare is in whole percents if it rests on sampling.
func nashShare(r *analysis.MatrixResult, share float64) doc.Cell {
	if !r.Exact && share >= 0.005 && share < 0.995 {
		share = math.Round(100*share) / 100
	}
	return doc.Percent(share)
}

func firstMoveText(edge analysis.Estimate) string {
	if edge.Low <= 1e-9 && edge.High >= -1e-9 {
		return fmt.Sprintf("First move: no advantage shows. When a unit meets itself, the players' seat scores %s.", doc.Rate(aboveHalf(edge)).Long())
	}
	return fmt.Sprintf("First move: the players' seat is worth %s points. When a unit meets itself, that seat scores %s.", doc.Points(edge).Long(), doc.Rate(aboveHalf(edge)))
}

func aboveHalf(e analysis.Estimate) analysis.Estimate {
	return analysis.Estimate{Value: 0.5 + e.Value, Low: 0.5 + e.Low, High: 0.5 + e.High}
}

func dominanceText(r *analysis.MatrixResult) string {
	if len(r.Dominated) == 0 {
		return "Dominated: none."
	}
	var weakestFirst []string
	var leeway float64
	for _, s := range slices.Backward(r.Standings) {
		if s.DominatedBy != "" {
			weakestFirst, leeway = append(weakestFirst, s.Unit), max(leeway, s.Leeway)
		}
	}
	text := fmt.Sprintf("Dominated: %s. Some other unit does at least as well against everyone", someOf(weakestFirst, 6))
	if leeway > 0 {
		return fmt.Sprintf("%s, unless by an edge of under %s, which these fights would not show.", text, doc.Percent(math.Ceil(leeway*1000)/1000))
	}
	return text + "."
}

func cycleText(cycle []string) string {
	return joined(" beats ", cycle...) + " beats " + cycle[0]
}

func addCycles(d *doc.Document, r *analysis.MatrixResult) {
	const mostShown = 5
	switch {
	case len(r.Cycles) == 0:
		d.Say("Counter cycles: none shows.")
		return
	case len(r.Cycles) == 1:
		d.Say("Counter cycle: %s.", cycleText(r.Cycles[0]))
		return
	case r.Triangles > mostShown:
		d.Say("Counter cycles: %s of three units. The clearest:", doc.Count(r.Triangles))
	default:
		d.Say("Counter cycles, the clearest first:")
	}
	table := d.Table("")
	for _, cycle := range r.Cycles[:min(len(r.Cycles), mostShown)] {
		table.Row(doc.Text(cycleText(cycle)))
	}
}

func nashText(r *analysis.MatrixResult) string {
	picked := slices.DeleteFunc(slices.Clone(r.Units), func(unit string) bool { return r.Nash[unit] == 0 })
	slices.SortStableFunc(picked, func(a, b string) int { return cmp.Compare(r.Nash[b], r.Nash[a]) })
	for i, unit := range picked {
		picked[i] = fmt.Sprintf("%s %s", unit, nashShare(r, r.Nash[unit]))
	}
	text := "Nash mix: " + someOf(picked, 8) + ". Whoever picks units in these shares cannot be outscored"
	if r.Exact || r.NashRisk <= 0.5 {
		return text + "."
	}
	return fmt.Sprintf("%s in these fights; allowing for noise, no unit scores over %s against them.", text, doc.Percent(math.Ceil(r.NashRisk*1000)/1000))
}
