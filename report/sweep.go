package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// Sweep presents the result of [analysis.Sweep].
//
// Its tables are sweep.csv and cliffs.csv.
func Sweep(r *analysis.SweepResult) *Document {
	s := sweepView{r, newSplit(r.Figures, r.Axes, r.Points, r.Ranking, r.Goals)}
	d := newDocument("sweep", r.Origin, r, s.basis.subtitle(r.Seed))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)
	d.Say("%s", joined(" ", stuckText(r.Criterion), s.summary(), s.crossings(), s.partlyStuck()))
	s.addCSV(d, "sweep")
	shown := s.charted()
	var others []doc.Block
	if len(r.Axes) == 1 {
		for _, f := range shown {
			others = append(others, doc.Figure{Name: f.file(), Chart: s.lineChart(f)})
		}
		d.Add(others[0])
		s.addLine(d)
		shown, others = measuresOf(r.Figures), others[1:]
	} else {
		l := s.layOut(shown[0])
		d.Add(doc.TextOnly{doc.Heading{Text: s.heading(shown[0])}})
		d.Add(s.gridCharts(l, shown[0])...)
		l.addTable(d, shown[0])
		for _, f := range shown[1:] {
			others = append(others, s.gridCharts(l, f)...)
		}
		s.noteRuledOut(d)
	}
	d.Fold("Other figures", others...)
	noteFew(d, shown, s.results()...)
	s.addGoals(d)
	s.addCliffs(d)
	return &Document{d}
}

type sweepView struct {
	r *analysis.SweepResult
	split
}

// at words a point's figure and its place: "46.2% at player's hp 20", or "31% for axe".
func (s sweepView) at(f figure, point int) string {
	settings, word := s.values(s.cells[point].Values), " at "
	for i, value := range settings {
		settings[i] = s.setting(i, value)
		if !chart.Numeric([]string{value}) {
			word = " for "
		}
	}
	return f.value(f.of(s.cells[point].Result)) + word + joined(", ", settings...)
}

// stuck counts the points at which the win rate is stuck at the given one.
func (s sweepView) stuck(rate float64) (count int) {
	for _, point := range s.cells {
		if point.StuckAt(rate) {
			count++
		}
	}
	return count
}

// charted lists the study's figure, the win rate, and the figures that still move where that is stuck.
// Beside a figure that was asked for, only a win rate that moves is of interest.
func (s sweepView) charted() []figure {
	names := []sim.Figure{s.Figure, sim.FigureWin}
	if s.Figure != sim.FigureWin && !s.Stuck {
		if max(s.stuck(0), s.stuck(1)) == len(s.cells) {
			names = names[:1]
		}
		return figuresOf(s.figures, names...)
	}
	if s.stuck(1) > 1 {
		names = append(names, sim.FigureHPLeft)
	}
	if s.stuck(0) > 1 {
		names = append(names, sim.FigureMonstersHPLeft)
	}
	if len(names) > 2 {
		names = append(names, sim.FigureRounds)
	}
	return figuresOf(s.figures, names...)
}

func (s sweepView) summary() string {
	f := figureOf(s.figures, s.Figure)
	if s.Highest != nil {
		return fmt.Sprintf("%s runs from %s to %s.", capitalized(f.Phrase), s.at(f, s.Lowest[0]), s.at(f, s.Highest[0]))
	}
	first := slices.IndexFunc(s.cells, func(c analysis.Cell) bool {
		return !c.RuledOut && !math.IsNaN(f.of(c.Result).Value)
	})
	if first < 0 {
		return ""
	}
	if s.basis.sampled == 0 {
		return fmt.Sprintf("%s is %s throughout.", capitalized(f.Phrase), f.value(f.of(s.cells[first].Result)))
	}
	return fmt.Sprintf("These fights show no clear change in %s, which is %s.", f.Phrase, s.at(f, first))
}

func (s sweepView) crossings() string {
	var places []string
	for _, ends := range s.r.Crossings {
		places = append(places, "between "+s.name(ends[0])+" and "+s.name(ends[1]))
	}
	subject := "The win rate"
	if s.Figure == sim.FigureWin {
		subject = "It"
	}
	switch {
	case len(places) == 0:
		return ""
	case len(places) > 3:
		return fmt.Sprintf("%s passes 50%% at least %d times.", subject, len(places))
	}
	return subject + " passes 50% " + joined(", and again ", places...) + "."
}

func (s sweepView) partlyStuck() string {
	if s.Figure != sim.FigureWin || len(s.charted()) == 1 || s.Highest == nil {
		return ""
	}
	return fmt.Sprintf("It is stuck at 0%% or 100%% for %s of the %s, so hp left and rounds are charted too.",
		doc.Count(s.stuck(0)+s.stuck(1)), doc.Plural(len(s.cells), "point"))
}

// mostSweepRows is how many points a terminal lists. Of more, it lists some at even distances.
const mostSweepRows = 60

func (s sweepView) addLine(d *doc.Document) {
	axis := s.axes[0]
	always := figuresOf(s.figures,
		sim.FigureWin, sim.FigureRounds, sim.FigureHPLeft, sim.FigureMonstersHPLeft, s.Figure)
	if figureOf(s.figures, s.Figure).Own { // to make room for it
		always = figuresOf(s.figures, s.Figure, sim.FigureWin, sim.FigureRounds, sim.FigureHPLeft)
	}
	figures := withOthers(s.figures, always)
	columns := slices.Concat(s.labels(), labelsOf(figures), []string{""})
	hpLeft := slices.IndexFunc(figures, func(f figure) bool { return f.Name == sim.FigureHPLeft })
	columns[1+hpLeft] = figures[hpLeft].title() // beside the monsters'
	all, some := &doc.Table{Columns: columns}, &doc.Table{Columns: columns}
	every := 1
	if s.ordered(0) {
		every = (len(s.cells) + mostSweepRows - 1) / mostSweepRows
	}
	for i, point := range s.cells {
		value := doc.Text(axis.Values[i])
		if axis.Numbers != nil {
			value = doc.Worded(axis.Values[i], axis.Numbers[i])
		}
		var marks []string
		if axis.Values[i] == axis.Current || axis.Numbers != nil && axis.Numbers[i] == axis.CurrentNumber {
			marks = append(marks, "now")
		}
		if slices.ContainsFunc(s.r.Cliffs, func(c analysis.Cliff) bool { return c.After == i }) {
			marks = append(marks, "cliff")
		}
		all.Row(slices.Concat([]doc.Cell{value}, cellsOf(figures, point.Result),
			[]doc.Cell{doc.Text(joined(", ", marks...))})...)
		if i%every == 0 || i == len(s.cells)-1 || marks != nil {
			some.Rows = append(some.Rows, all.Rows[i])
		}
	}
	d.Add(doc.TextOnly{s.shortened(fitting(some, 1+len(always), 1+len(figures)))})
	d.Fold("Every point", all)
	if len(some.Rows) < len(all.Rows) {
		d.Add(doc.TextOnly{
			seeAll(fmt.Sprintf("%d of %s are shown", len(some.Rows), doc.Plural(len(all.Rows), "point"))),
		})
	}
}

// lineChart is a curve over numbers, and bars over any other values.
func (s sweepView) lineChart(f figure) chart.Chart {
	axis := s.axes[0]
	if len(axis.Numbers) < 2 {
		return s.bars(f)
	}
	x, scale := levelAxis(axis)
	series := s.series(f, s.lines(0)[0])
	points := series.Points
	curve := chart.Curve{Title: s.title(f), Subtitle: s.basis.caption("bands"), X: x, Y: f.axis()}
	curve.Points, curve.Bands = points, series.Bands
	if now := scale * axis.CurrentNumber; points[0].X <= now && now <= points[len(points)-1].X {
		curve.Marks = append(curve.Marks, chart.Mark{X: now, Label: "now"})
	}
	if f == winRate {
		const mostMarks = 5
		for _, c := range s.r.Cliffs[:min(len(s.r.Cliffs), mostMarks)] {
			middle := (axis.Numbers[c.Before] + axis.Numbers[c.After]) / 2
			curve.Marks = append(curve.Marks, chart.Mark{X: scale * middle, Label: cliffLabel(c)})
		}
	}
	return curve
}

func (s sweepView) addCliffs(d *doc.Document) {
	csv := d.CSV("cliffs", []string{"path", "from", "to", "at"}, doc.Estimates("win_change"), []string{"cause"})
	if len(s.r.Cliffs) == 0 {
		return
	}
	d.Heading("Cliffs")
	table := d.Table("Step", "Win, points", "Likely cause")
	table.TextRows = 8
	for i, c := range s.r.Cliffs {
		var causes []string
		for _, cause := range c.Causes {
			causes = append(causes, causeText(cause))
		}
		var at, place []string // the values of the other paths, for a program and in words
		for j, axis := range s.axes {
			if value := c.At[axis.Path]; axis.Path != c.Path {
				at, place = append(at, axis.Path+"="+value), append(place, s.setting(j, value))
			}
		}
		csv.Row(c.Path, c.From, c.To, joined(", ", at...), c.Win, joined("; ", causes...))
		if len(causes) > 1 {
			causes = append(causes[:1], "and "+doc.Count(len(causes)-1).String()+" more")
		}
		if i < 200 { // a page has no use for more
			table.Row(doc.Text(joined(" at ", cliffStep(c), joined(", ", place...))), doc.Points(c.Win),
				doc.Text(joined("; ", causes...)))
		}
	}
}

func cliffStep(c analysis.Cliff) string {
	return cmp.Or(c.Label, c.Path) + " " + c.From + " to " + c.To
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
