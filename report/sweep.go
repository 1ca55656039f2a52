package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// Sweep presents the result of [analysis.Sweep].
//
// Its tables are sweep.csv and cliffs.csv.
func Sweep(r *analysis.SweepResult) *Document {
	var paths []string
	for _, axis := range r.Axes {
		paths = append(paths, axis.Path)
	}
	s := sweepView{SweepResult: r, by: " by " + doc.And(paths)}
	for _, point := range r.Points {
		s.results = append(s.results, point.Result)
	}
	d := newDocument("sweep", r.Origin, r, basisOf(r.Seed, s.results...))
	d.Partial = r.Partial
	d.Say("%s", s.summary())

	csv := d.CSV("sweep", resultColumns(paths...)...)
	for _, point := range r.Points {
		csv.Row(s.values(point), resultFields(point.Result))
	}
	if len(r.Axes) == 1 {
		s.addLine(d)
	} else {
		s.addGrids(d)
	}
	s.addCliffs(d)
	return &Document{d}
}

type sweepView struct {
	*analysis.SweepResult
	results []analysis.Result
	by      string // " by player.hp", for titles
}

// A sweptFigure is something that a sweep shows of each point.
type sweptFigure struct {
	file, title string
	axis        chart.Axis
	cell        func(analysis.Estimate) doc.Cell
	read        func(analysis.Result) analysis.Estimate
}

func (f sweptFigure) of(r analysis.Result) analysis.Estimate { return measured(r, f.read(r)) }

var (
	sweptWin = sweptFigure{"win-rate", "Win rate", winAxis, doc.Rate,
		func(r analysis.Result) analysis.Estimate { return r.Outcomes.Win.Estimate }}
	sweptPlayers = sweptFigure{"players-hp-left", "Players' hp left", chart.Axis{Label: "Players' hp left", Unit: chart.Rate, Neutral: true}, doc.Rate,
		func(r analysis.Result) analysis.Estimate { return r.Players.HPLeft }}
	sweptMonsters = sweptFigure{"monsters-hp-left", "Monsters' hp left", chart.Axis{Label: "Monsters' hp left", Unit: chart.Rate, Neutral: true}, doc.Rate,
		func(r analysis.Result) analysis.Estimate { return r.Monsters.HPLeft }}
	sweptRounds = sweptFigure{"rounds", "Rounds", chart.Axis{Label: "Mean rounds"}, doc.Mean,
		func(r analysis.Result) analysis.Estimate { return r.Rounds.Estimate }}
)

func (s sweepView) values(point analysis.Cell) []string {
	var values []string
	for _, axis := range s.Axes {
		values = append(values, point.Values[axis.Path])
	}
	return values
}

// place names a point: "player.hp=20".
func (s sweepView) place(point analysis.Cell) string {
	settings := s.values(point)
	for i, axis := range s.Axes {
		settings[i] = axis.Path + "=" + settings[i]
	}
	return joined(", ", settings...)
}

// stuck counts the points at which the win rate, within a twentieth of a point, is the given one.
func (s sweepView) stuck(at float64) int {
	count := 0
	for _, r := range s.results {
		if math.Abs(sweptWin.of(r).Value-at) < 0.0005 {
			count++
		}
	}
	return count
}

// beyondWinRate lists the figures that still move where the win rate is stuck.
func (s sweepView) beyondWinRate() []sweptFigure {
	var figures []sweptFigure
	if s.stuck(1) > 1 {
		figures = append(figures, sweptPlayers)
	}
	if s.stuck(0) > 1 {
		figures = append(figures, sweptMonsters)
	}
	if figures == nil {
		return nil
	}
	return append(figures, sweptRounds)
}

func (s sweepView) summary() string {
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p analysis.Cell) bool { return math.IsNaN(sweptWin.of(p.Result).Value) })
	worst, best := points[0], points[0]
	for _, p := range points {
		if p.Outcomes.Win.Value <= worst.Outcomes.Win.Value-1e-9 {
			worst = p
		}
		if p.Outcomes.Win.Value >= best.Outcomes.Win.Value+1e-9 {
			best = p
		}
	}
	low, high := worst.Outcomes.Win.Estimate, best.Outcomes.Win.Estimate
	text := fmt.Sprintf("The players' win rate runs from %s at %s to %s at %s.", doc.Rate(low), s.place(worst), doc.Rate(high), s.place(best))
	if high.Low <= low.High+1e-9 {
		text = fmt.Sprintf("The players' win rate stays at about %s throughout.", doc.Rate(high))
	}
	if len(s.Axes) == 1 && s.Axes[0].Numbers != nil {
		text = joined(" ", text, s.crossing(points))
	}
	if s.beyondWinRate() != nil {
		text += fmt.Sprintf(" It is stuck at 0%% or 100%% for %s of the %s, where hp left and rounds tell more.",
			doc.Count(s.stuck(0)+s.stuck(1)), doc.Plural(len(points), "point"))
	}
	return text
}

// crossing says between which values the win rate goes from clearly one side of 50% to clearly the other.
func (s sweepView) crossing(points []analysis.Cell) string {
	points = slices.DeleteFunc(slices.Clone(points), func(p analysis.Cell) bool { return p.Outcomes.Win.Holds(0.5) })
	var places []string
	for i := 1; i < len(points); i++ {
		if (points[i-1].Outcomes.Win.Value > 0.5) != (points[i].Outcomes.Win.Value > 0.5) {
			places = append(places, "between "+s.values(points[i-1])[0]+" and "+s.values(points[i])[0])
		}
	}
	switch {
	case len(places) == 0:
		return ""
	case len(places) > 3:
		return fmt.Sprintf("It passes 50%% %d times.", len(places))
	}
	return "It passes 50% " + joined(", and again ", places...) + "."
}

// mostSweepRows is how many points a terminal lists. Of more, it lists some at even distances.
const mostSweepRows = 60

func (s sweepView) addLine(d *doc.Document) {
	axis, figures := s.Axes[0], []sweptFigure{sweptWin, sweptRounds, sweptPlayers, sweptMonsters}
	columns := []string{axis.Path, "Win", "Rounds", "Players' hp left", "Monsters' hp left", ""}
	all, some := &doc.Table{Columns: columns}, &doc.Table{Columns: columns}
	every := (len(s.Points) + mostSweepRows - 1) / mostSweepRows
	for i, r := range s.results {
		row := []doc.Cell{doc.Text(axis.Values[i])}
		if axis.Numbers != nil {
			row[0] = doc.Worded(axis.Values[i], axis.Numbers[i])
		}
		for _, figure := range figures {
			row = append(row, figure.cell(figure.of(r)))
		}
		var marks []string
		if axis.Values[i] == axis.Current || axis.Numbers != nil && axis.Numbers[i] == axis.CurrentNumber {
			marks = append(marks, "now")
		}
		if slices.ContainsFunc(s.Cliffs, func(c analysis.Cliff) bool { return c.After == i }) {
			marks = append(marks, "cliff")
		}
		row = append(row, doc.Text(joined(", ", marks...)))
		if all.Row(row...); i%every == 0 || i == len(s.results)-1 || marks != nil {
			some.Row(row...)
		}
	}
	for _, figure := range append([]sweptFigure{sweptWin}, s.beyondWinRate()...) {
		d.Chart(figure.file, s.lineChart(figure))
	}
	d.Add(doc.TextOnly{some}, doc.PageOnly{doc.Folded{Summary: "Every point", Blocks: []doc.Block{all}}})
	if len(some.Rows) < len(all.Rows) {
		d.Add(doc.TextOnly{seeAll(fmt.Sprintf("%d of %s are shown", len(some.Rows), doc.Plural(len(all.Rows), "point")))})
	}
}

// lineChart is a curve over numbers, and bars over any other values.
func (s sweepView) lineChart(figure sweptFigure) chart.Chart {
	axis := s.Axes[0]
	if len(axis.Numbers) < 2 {
		bars := chart.Bars{Title: figure.title + s.by, Subtitle: chartBasis("lines", s.results...), Names: axis.Path, Axis: figure.axis}
		for i, r := range s.results {
			bars.Bars = append(bars.Bars, chart.Bar{Name: axis.Values[i], Value: figure.of(r)})
		}
		return bars
	}
	curve := chart.Curve{Title: figure.title + s.by, Subtitle: chartBasis("bands", s.results...), X: chart.Axis{Label: axis.Path}, Y: figure.axis}
	scale := 1.0
	if last := axis.Values[len(axis.Values)-1]; last[len(last)-1] == '%' {
		curve.X.Label, scale = axis.Path+" (%)", 100
	}
	points := make([]chart.Point, len(s.results))
	for i, r := range s.results {
		points[i] = chart.Point{X: scale * axis.Numbers[i], Y: figure.of(r)}
	}
	if points[0].X > points[1].X {
		slices.Reverse(points)
	}
	curve.Series = []chart.Series{{Points: points}}
	if now := scale * axis.CurrentNumber; points[0].X <= now && now <= points[len(points)-1].X {
		curve.Marks = append(curve.Marks, chart.Mark{X: now, Label: "now"})
	}
	if figure.file == sweptWin.file {
		const mostMarks = 5
		for _, c := range s.Cliffs[:min(len(s.Cliffs), mostMarks)] {
			curve.Marks = append(curve.Marks, chart.Mark{X: scale * (axis.Numbers[c.Before] + axis.Numbers[c.After]) / 2, Label: cliffLabel(c)})
		}
	}
	return curve
}

func (s sweepView) addGrids(d *doc.Document) {
	rows, columns := s.Axes[0], s.Axes[1]
	for i, figure := range append([]sweptFigure{sweptWin}, s.beyondWinRate()...) {
		heat := chart.HeatMap{
			Title: figure.title + s.by, Subtitle: fightsOf(s.results...), Scale: figure.axis,
			RowLabel: rows.Path, Rows: rows.Values, ColumnLabel: columns.Path, Columns: columns.Values,
			EvenLine: i == 0 && rows.Numbers != nil && columns.Numbers != nil,
		}
		for row := range slices.Chunk(s.results, len(columns.Values)) {
			var cells []analysis.Estimate
			for _, r := range row {
				cells = append(cells, figure.of(r))
			}
			heat.Cells = append(heat.Cells, cells)
		}
		d.Heading("%s%s (down) and %s (across)", figure.title, " by "+rows.Path, columns.Path)
		d.Add(gridOf(heat, figure.cell))
		d.Chart(figure.file, heat)
	}
}

func (s sweepView) addCliffs(d *doc.Document) {
	csv := d.CSV("cliffs", slices.Concat([]string{"path", "from", "to", "at"}, doc.Estimates("win_change"), []string{"cause"})...)
	if len(s.Cliffs) == 0 {
		return
	}
	d.Heading("Cliffs")
	table := d.Table("Step", "Win, points", "Cause")
	table.TextRows = 8
	for i, c := range s.Cliffs {
		var causes []string
		for _, cause := range c.Causes {
			causes = append(causes, causeText(cause))
		}
		csv.Row(c.Path, c.From, c.To, cliffAt(c), c.Win, joined("; ", causes...))
		if len(causes) > 1 {
			causes = append(causes[:1], "and "+doc.Count(len(causes)-1).String()+" more")
		}
		if i < 200 { // a page has no use for more
			table.Row(doc.Text(joined(" at ", cliffStep(c), cliffAt(c))), doc.Points(c.Win), doc.Text(joined("; ", causes...)))
		}
	}
}

func cliffStep(c analysis.Cliff) string { return c.Path + " " + c.From + " to " + c.To }

func cliffAt(c analysis.Cliff) string {
	for path, value := range c.At { // it has one at most
		return path + "=" + value
	}
	return ""
}

// cliffLabel marks a cliff on a chart: "4 hits become 3".
func cliffLabel(c analysis.Cliff) string {
	if len(c.Causes) == 0 {
		return "cliff"
	}
	return hitsChange(c.Causes[0])
}

func hitsChange(c analysis.CliffCause) string {
	switch {
	case c.From == 0:
		return "harmless becomes " + doc.Plural(c.To, "hit")
	case c.To == 0:
		return doc.Plural(c.From, "hit") + " to harmless"
	case c.From == 1:
		return "1 hit becomes " + doc.Count(c.To).String()
	}
	return doc.Plural(c.From, "hit") + " become " + doc.Count(c.To).String()
}

func causeText(c analysis.CliffCause) string {
	return fmt.Sprintf("%s: %s by %s on %s", hitsChange(c), c.Action, c.Attacker, c.Target)
}
