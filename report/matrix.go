package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Matrix presents the result of [analysis.Matrix].
//
// Its tables are matrix.csv, with a row for each pair, and standings.csv.
func Matrix(r *analysis.MatrixResult) *Document {
	var b basis
	var fought [][2]int // a survey leaves some pairs out
	for i, row := range r.Cells {
		for j, cell := range row {
			if r.Opponents == 0 || cell.Fights > 0 {
				fought = append(fought, [2]int{i, j})
				b.add(cell.Fights, cell.Exact)
			}
		}
	}
	d := newDocument("matrix", r.Origin, r, b.subtitle(r.Seed))
	d.Title = joined(": ", r.Game, doc.Plural(len(r.Units), entrant(r))+ofOptions(r)+", one on one")
	d.Partial = r.Partial
	csv := d.CSV("matrix", []string{"player", "monster"}, resultColumns())
	for _, pair := range fought {
		csv.Row(r.Units[pair[0]], r.Units[pair[1]], resultFields(r.Cells[pair[0]][pair[1]]))
	}

	if r.Standings != nil {
		d.Say("%s", extremesOf(r))
		d.Chart("tiers", tierList(r, b.fights()))
	}
	noteTemplates(d, r.Templates)
	if r.WithoutObjectives {
		d.Note("Each fight goes on until one falls: win_if and lose_if are set aside.")
	}
	if len(r.RuledOut) > 0 {
		d.Note("Left out, since the unit does not meet what they require: %s.", doc.Some(r.RuledOut, 6))
	}
	if r.Opponents > 0 {
		addSurvey(d, r)
		return &Document{d}
	}

	heat := matrixHeat(r)
	heat.Subtitle = b.fights()
	d.Chart("matrix", ranked(heat))
	if len(r.Units) <= mostGridColumns || r.Standings == nil {
		text := "The win rate of each row's " + entrant(r) + ", as the players, against each column's:"
		d.Add(doc.TextOnly{doc.Paragraph(text)}, gridOf(heat, doc.Rate))
	}
	if r.Standings == nil {
		return &Document{d}
	}
	addStandings(d, r)
	d.Say("%s", dominanceText(r))
	addCycles(d, r)
	if r.Nash != nil {
		d.Say("%s", nashText(r))
	}
	return &Document{d}
}

// extremesOf names the highest score and the lowest, each with those whose intervals reach its own.
func extremesOf(r *analysis.MatrixResult) string {
	named := func(end analysis.Standing) (text string, rivals int) {
		var near []string
		for _, s := range r.Standings {
			if s.Unit != end.Unit && overlap(s.Score, end.Score) {
				near = append(near, s.Unit)
			}
		}
		text = end.Unit + ", at " + doc.Rate(end.Score).Long()
		if near != nil && r.Exact {
			text += ", level with " + doc.Some(near, 1)
		} else if near != nil {
			text += ", which these fights cannot tell from " + doc.Some(near, 1)
		}
		return text, len(near)
	}
	best, rivals := named(r.Standings[0])
	worst, _ := named(r.Standings[len(r.Standings)-1])
	if rivals == len(r.Standings)-1 {
		return "No " + entrant(r) + " scores clearly above another."
	}
	return "Highest score: " + best + ". Lowest: " + worst + "."
}

// tierList groups the scores into five fixed bands, so that the lists of two patches can be compared.
func tierList(r *analysis.MatrixResult, basis string) chart.Tiers {
	list := chart.Tiers{Title: "Tier list" + ofOptions(r)}
	list.Subtitle = "By the share of fights won against the others, in both seats. " + basis
	bounds := []float64{1, 0.7, 0.55, 0.45, 0.3, 0}
	for i, name := range []string{"S", "A", "B", "C", "D"} {
		list.Tiers = append(list.Tiers, chart.Tier{Name: name, Span: analysis.Span{Low: bounds[i+1], High: bounds[i]}})
	}
	for _, s := range r.Standings {
		i := slices.IndexFunc(list.Tiers, func(t chart.Tier) bool { return s.Score.Value >= t.Low-1e-9 })
		if i >= 0 {
			list.Tiers[i].Entries = append(list.Tiers[i].Entries, chart.Bar{Name: s.Unit, Value: s.Score})
		}
	}
	return list
}

// ofOptions words UNIT.GROUP, " of knight's weapon", and is empty in a matrix of units.
func ofOptions(r *analysis.MatrixResult) string {
	at := strings.LastIndex(r.Options, ".")
	return only(r.Options != "", " of "+inspect.Owned(r.Options[:max(at, 0)], r.Options[at+1:]))
}

// ranked numbers the rows of a map whose columns are too many to name, and lets those go by the numbers.
func ranked(heat chart.HeatMap) chart.HeatMap {
	const mostNamed, longName = 40, 20
	long := slices.ContainsFunc(heat.Rows, func(name string) bool { return len(name) > longName })
	if len(heat.Rows) <= mostGridColumns || len(heat.Rows) <= mostNamed && !long {
		return heat
	}
	heat.Rows, heat.Columns = slices.Clone(heat.Rows), make([]string, len(heat.Rows))
	for i, name := range heat.Rows {
		heat.Columns[i] = strconv.Itoa(i + 1)
		heat.Rows[i] = name + " · " + heat.Columns[i]
	}
	heat.ColumnLabel += ", by the number of its row"
	return heat
}

// entrant is what a row stands for.
func entrant(r *analysis.MatrixResult) string {
	if r.Options != "" {
		return "option"
	}
	return "unit"
}

// addSurvey shows what follows from fights that were too few to settle any pair.
func addSurvey(d *doc.Document, r *analysis.MatrixResult) {
	d.Advise(fmt.Sprintf("These fights are too long to settle each pair, so only the scores follow. Each unit met %s. "+
		"To see who beats whom, name fewer units or give more fights.", doc.Plural(r.Opponents, "other")),
		option.Units, option.Fights)
	bars := chart.Bars{Title: "Score of each unit", Axis: chart.Axis{Label: "Score", Unit: chart.Rate}}
	bars.Subtitle = doc.Plural(2*r.Fights*int64(r.Opponents), "fight") + " each; lines show 95% intervals"
	for _, s := range r.Standings {
		bars.Bars = append(bars.Bars, chart.Bar{Name: s.Unit, Value: s.Score})
	}
	d.Chart("matrix", bars)
	addStandings(d, r)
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
		Title: "Who beats whom", Scale: chart.Axis{Label: "Win rate of the row's " + entrant(r), Unit: chart.Rate},
		RowLabel: "As the players", Rows: units, ColumnLabel: "As the monsters", Columns: units,
	}
	for _, i := range order {
		var row []chart.Cell
		for _, j := range order {
			row = append(row, chart.Cell{Estimate: measured(r.Cells[i][j], r.Win[i][j])})
		}
		heat.Cells = append(heat.Cells, row)
	}
	return heat
}

func addStandings(d *doc.Document, r *analysis.MatrixResult) {
	table := d.Table(capitalized(entrant(r)), "Score", "Beats", "Loses to", "Nash mix", "Dominated by")
	table.TextRows, table.BothEnds = 24, true
	csv := d.CSV("standings", []string{"unit"}, doc.Estimates("score"),
		[]string{"beats", "loses_to", "nash", "dominated_by"})
	for _, s := range r.Standings {
		share, known := r.Nash[s.Unit]
		if !known {
			share = math.NaN()
		}
		var settled []doc.Cell
		if r.Opponents == 0 {
			settled = []doc.Cell{doc.Count(s.Beats), doc.Count(s.LosesTo), nashShare(r, share), doc.Text(s.DominatedBy)}
		}
		table.Row(slices.Concat([]doc.Cell{doc.Text(s.Unit), doc.Rate(s.Score)}, settled)...)
		csv.Row(s.Unit, s.Score, s.Beats, s.LosesTo, share, s.DominatedBy)
	}
	d.Note("A score is the share of fights won against the others, in both seats; a draw or timeout is half a win.")
	d.Say("%s", firstMoveText(r.FirstMove, entrant(r)))
}

// nashShare is in whole percents if it rests on sampling.
func nashShare(r *analysis.MatrixResult, share float64) doc.Cell {
	if !r.Exact && share >= 0.005 && share < 0.995 {
		share = math.Round(100*share) / 100
	}
	return doc.Percent(share)
}

func firstMoveText(edge analysis.Estimate, entrant string) string {
	worth := "no advantage shows"
	if edge.Low > 1e-9 || edge.High < -1e-9 {
		worth = "the players' seat is worth " + doc.Points(edge).Long() + " points"
	}
	return fmt.Sprintf("First move: %s. Between different %ss, that seat scores %s on average.",
		worth, entrant, doc.Rate(aboveHalf(edge)).Long())
}

func aboveHalf(e analysis.Estimate) analysis.Estimate {
	return analysis.Estimate{Value: 0.5 + e.Value, Low: 0.5 + e.Low, High: 0.5 + e.High}
}

func dominanceText(r *analysis.MatrixResult) string {
	if len(r.Dominated) == 0 {
		return "Dominated: none shows."
	}
	var weakestFirst []string
	var leeway float64
	for _, s := range slices.Backward(r.Standings) {
		if s.DominatedBy != "" {
			weakestFirst, leeway = append(weakestFirst, s.Unit), max(leeway, s.Leeway)
		}
	}
	return fmt.Sprintf("Dominated: %s. Some other %s does at least as well against everyone%s.",
		doc.Some(weakestFirst, 6), entrant(r), leewayClause(leeway))
}

func leewayClause(leeway float64) string {
	if leeway == 0 {
		return ""
	}
	return fmt.Sprintf(", unless by an edge of under %s, which these fights would not show",
		doc.Percent(math.Ceil(leeway*1000)/1000))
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
		d.Say("Counter cycles: %s of three %ss show. The clearest:", doc.Count(r.Triangles), entrant(r))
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
	text := "Nash mix: " + doc.Some(picked, 8) + ". Whoever picks " + entrant(r) +
		"s in these shares cannot be outscored"
	if r.Exact || r.NashRisk <= 0.5 {
		return text + "."
	}
	return fmt.Sprintf("%s in these fights; allowing for noise, no %s scores over %s against them.", text, entrant(r),
		doc.Percent(math.Ceil(r.NashRisk*1000)/1000))
}
