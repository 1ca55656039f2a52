package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Rank presents the result of [analysis.Rank].
//
// Its table is rank.csv.
func Rank(r *analysis.RankResult) *Document {
	var b basis
	for _, u := range r.Units {
		b.add(u.Fights, u.Exact)
	}
	d := newDocument("rank", r.Origin, r, b.subtitle(r.Seed))
	d.Partial = r.Partial

	csv := withMeasures(r.Figures, d.CSV("rank", []string{"place", "unit"}, doc.Estimates("threat"), []string{"rating"},
		doc.Estimates("implied"), []string{"outlier"}, resultColumns()))
	for i, u := range r.Units {
		csv.Row(i+1, u.Unit, u.Threat, u.Rating, u.Implied, finite(u.ImpliedLow), finite(u.ImpliedHigh),
			slices.Contains(r.Outliers, u.Unit), resultFields(u.Result), measureFields(r.Figures, u.Result))
	}
	d.Say("%s", rankScope(r))
	noteTemplates(d, r.Templates)
	if r.By != "" {
		addOutliers(d, r)
		d.Chart("ratings", ratingCloud(r, b.caption("lines")))
	}
	addRanks(d, r, b.caption("lines"))
	return &Document{d}
}

// finite leaves out an end of an interval that has none.
func finite(x *float64) *float64 {
	if x != nil && math.IsInf(*x, 0) {
		return nil
	}
	return x
}

func rankScope(r *analysis.RankResult) string {
	text := fmt.Sprintf("The players meet each of %s, %s at a time.", doc.Plural(len(r.Units), "unit"),
		doc.Count(r.Count))
	f := figureOf(r.Figures, r.Figure)
	switch {
	case r.Stuck:
		text += " Every threat is the same, so they are judged by " + f.Phrase + "."
	case r.Favours == 0:
		text += " Nothing shows whether more is more dangerous or less, so " + f.Phrase + " is ranked from the highest."
	case r.Inferred:
		text += fmt.Sprintf(" For %s, %s counts as more dangerous, since it goes with a greater threat.", f.Phrase,
			moreIf(r.Favours < 0))
	}
	return text
}

// dangerOf is the figure by which a unit was judged.
func dangerOf(r *analysis.RankResult, u analysis.RankedUnit) analysis.Estimate {
	if r.ByThreat {
		return u.Threat
	}
	return figureOf(r.Figures, r.Figure).of(u.Result)
}

func dangerAxis(r *analysis.RankResult) chart.Axis {
	if r.ByThreat {
		return chart.Axis{Label: "Threat: the monsters' hp left minus the players', in points", Unit: chart.Points}
	}
	return figureOf(r.Figures, r.Figure).axis()
}

func rankedUnit(r *analysis.RankResult, name string) analysis.RankedUnit {
	return r.Units[slices.IndexFunc(r.Units, func(u analysis.RankedUnit) bool { return u.Unit == name })]
}

// ratingCell shows a rating as a designer writes it: 0.125, and 3.3 with no zero after it.
func ratingCell(x float64) doc.Cell {
	if x == math.Trunc(x) {
		return doc.Number(x)
	}
	return doc.Worded(strconv.FormatFloat(math.Round(1000*x)/1000, 'f', -1, 64), x)
}

// impliedRange words the interval of an implied rating.
func impliedRange(u analysis.RankedUnit) string {
	low, high := doc.Number(math.Floor(10**u.ImpliedLow+1e-6)/10), doc.Number(math.Ceil(10**u.ImpliedHigh-1e-6)/10)
	switch noLow, noHigh := finite(u.ImpliedLow) == nil, finite(u.ImpliedHigh) == nil; {
	case noLow && noHigh:
		return "any"
	case noLow:
		return "up to " + high.String()
	case noHigh:
		return low.String() + " or more"
	case low == high:
		return low.String()
	}
	return low.String() + " to " + high.String()
}

func addOutliers(d *doc.Document, r *analysis.RankResult) {
	switch {
	case r.Unjudged != "":
		d.Find(doc.Info, "No %s is implied, as %s.", r.By, r.Unjudged)
		return
	case r.Partial:
		return
	case len(r.Outliers) == 0:
		d.Find(doc.Good, "No unit's %s is clearly off by at least 1 and 25%%.", r.By)
		return
	}
	d.Heading("Mis-rated, the most first")
	table := d.Table("Unit", capitalized(r.By), "Implied", "Interval", "")
	table.TextRows = 20
	for _, name := range r.Outliers {
		u, remark := rankedUnit(r, name), "weaker than rated"
		if *u.Implied > *u.Rating {
			remark = "stronger than rated"
		}
		table.Row(doc.Text(name), ratingCell(*u.Rating), ratingCell(*u.Implied), doc.Text(impliedRange(u)),
			doc.Text(remark))
	}
	d.Hint(fmt.Sprintf("The implied %s is that of units that are as dangerous to these players. A unit is "+
		"listed if its own is clearly off by at least 1 and 25%%. A rules file can be saved with them all mended.",
		r.By), option.Save)
}

func ratingCloud(r *analysis.RankResult, basis string) chart.Cloud {
	cloud := chart.Cloud{
		Title: "How dangerous each unit is, against its " + r.By, Subtitle: basis,
		X: chart.Axis{Label: capitalized(r.By)}, Y: dangerAxis(r),
		Plain: "in line", Marked: "mis-rated", Led: "its implied " + r.By,
	}
	add := func(u analysis.RankedUnit, belongs *float64) {
		cloud.Dots = append(cloud.Dots,
			chart.Dot{Name: u.Unit, Point: chart.Point{X: *u.Rating, Y: dangerOf(r, u)}, Belongs: belongs})
	}
	for _, name := range r.Outliers {
		u := rankedUnit(r, name)
		add(u, u.Implied)
	}
	for _, u := range r.Units {
		if !slices.Contains(r.Outliers, u.Unit) {
			add(u, nil)
		}
	}
	return cloud
}

func addRanks(d *doc.Document, r *analysis.RankResult, basis string) {
	const chartEnds, textEnds = 25, 12
	d.Heading("The most dangerous first")
	bars := chart.Bars{Title: "How dangerous each unit is", Subtitle: basis, Axis: dangerAxis(r)}
	bars.Axis.Reversed = r.ByThreat
	if len(r.Units) > 2*chartEnds {
		bars.Title += fmt.Sprintf(": the %d at each end, of %d", chartEnds, len(r.Units))
	}
	for _, u := range bothEnds(r.Units, chartEnds) {
		bars.Bars = append(bars.Bars, chart.Bar{Name: u.Unit, Value: dangerOf(r, u)})
	}
	d.Chart("rank", bars)

	second := figureOf(r.Figures, sim.FigureRounds)
	if !r.ByThreat && r.Figure != sim.FigureWin {
		second = figureOf(r.Figures, r.Figure)
	}
	columns := []string{"", "Unit", "Threat", "Players win", second.label(), capitalized(r.By), "Implied"}
	var rows [][]doc.Cell
	for i, u := range r.Units {
		row := slices.Concat([]doc.Cell{doc.Count(i + 1), doc.Text(u.Unit), doc.Points(u.Threat)},
			cellsOf([]figure{winRate, second}, u.Result))
		for _, rating := range []*float64{u.Rating, u.Implied} {
			if rating != nil {
				row = append(row, ratingCell(*rating))
			}
		}
		rows = append(rows, row)
	}
	d.Add(doc.PageOnly{&doc.Table{Columns: columns, Rows: rows}},
		doc.TextOnly{&doc.Table{Columns: columns, Rows: bothEnds(rows, textEnds)}})
	if len(rows) > 2*textEnds {
		d.Add(doc.TextOnly{seeAll(fmt.Sprintf("These are the %d at each end, of %d", textEnds, len(rows)))})
	}
	d.Note("Threat is the monsters' hp left minus the players', in points: -100 if the players win unhurt, and +100 " +
		"if they lose without landing a blow.")
	adviseOnCrushed(d, r)
}

// adviseOnCrushed says how to part the units that fall before they do any harm.
func adviseOnCrushed(d *doc.Document, r *analysis.RankResult) {
	const unhurt, atOnce = -0.999, 1.05
	crushed := 0
	for _, u := range r.Units {
		if u.Threat.Value < unhurt && u.Rounds.Value < atOnce {
			crushed++
		}
	}
	if crushed > 1 {
		d.Hint(fmt.Sprintf("%s fall in the first round and hardly scratch the players, so their order says little. "+
			"More of each at a time tells them apart.", doc.Plural(crushed, "unit")), option.Count)
	}
}
