package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// levelAxis is a chart's axis for a path that takes numbers, and what those are multiplied by on it.
func levelAxis(axis analysis.SweepAxis) (chart.Axis, float64) {
	if strings.HasSuffix(axis.Values[len(axis.Values)-1], "%") {
		return chart.Axis{Label: labelOf(axis.Axis) + " (%)"}, 100
	}
	return chart.Axis{Label: labelOf(axis.Axis)}, 1
}

func byPlace(a, b chart.Point) int { return cmp.Compare(a.X, b.X) }

// placeOn is the number that a value has on an axis.
func placeOn(axis analysis.SweepAxis, value string) float64 {
	return axis.Numbers[slices.Index(axis.Values, value)]
}

// seriesOf makes a curve for each name that point gives to some items.
func seriesOf[T any](items []T, point func(T) (string, chart.Point)) (series []chart.Series) {
	names, points := grouped(items, point)
	for _, name := range names {
		slices.SortFunc(points[name], byPlace)
		series = append(series, chart.Series{Name: name, Points: points[name]})
	}
	return series
}

// A sweepLine is the points of a sweep along one axis, at one value of each of the others.
type sweepLine struct {
	name   string
	axis   analysis.SweepAxis
	points []int
}

// lines come in the order of their first points, so the last of the other axes changes fastest.
func (s sweepView) lines(along int) (lines []sweepLine) {
	axis, stride := s.axes[along], s.stride(along)
	for first, cell := range s.cells {
		if first/stride%len(axis.Values) != 0 {
			continue
		}
		line := sweepLine{name: joined(" / ", slices.Delete(s.values(cell.Values), along, along+1)...), axis: axis}
		for j := range axis.Values {
			line.points = append(line.points, first+j*stride)
		}
		lines = append(lines, line)
	}
	return lines
}

// along is the axis that lines follow: the only one, or of the first two the only one that takes numbers, or else
// the third if only that does. Failing those, it is -1.
func (s sweepView) along() int {
	numbers := func(axis int) bool { return axis < len(s.axes) && len(s.axes[axis].Numbers) > 1 }
	switch {
	case len(s.axes) == 1 || numbers(0) && !numbers(1):
		return 0
	case numbers(1) && !numbers(0):
		return 1
	case numbers(2) && !numbers(0):
		return 2
	}
	return -1
}

// verdicts gives a goal's at each point of the line, or none where it is not about that point.
func (l sweepLine) verdicts(goal analysis.SweepGoal) []analysis.Verdict {
	verdicts := make([]analysis.Verdict, len(l.points))
	for i, point := range l.points {
		if at, found := slices.BinarySearch(goal.Points, point); found {
			verdicts[i] = goal.Verdicts[at]
		}
	}
	return verdicts
}

// stretches returns the first and the last index of each run of verdicts that pass a test.
func stretches(verdicts []analysis.Verdict, test func(analysis.Verdict) bool) (runs [][2]int) {
	for i, verdict := range verdicts {
		switch last := len(runs) - 1; {
		case !test(verdict):
		case last >= 0 && runs[last][1] == i-1:
			runs[last][1] = i
		default:
			runs = append(runs, [2]int{i, i})
		}
	}
	return runs
}

func isJudged(v analysis.Verdict) bool { return v != "" }

func (s sweepView) series(f figure, line sweepLine) chart.Series {
	_, scale := levelAxis(line.axis)
	series, places := chart.Series{Name: line.name}, line.axis.Numbers
	for i, point := range line.points {
		series.Points = append(series.Points, chart.Point{X: scale * places[i], Y: f.of(s.cells[point].Result)})
	}
	slices.SortFunc(series.Points, byPlace)
	for _, goal := range s.goalsOn(f) {
		for _, run := range stretches(line.verdicts(goal), isJudged) {
			from, to := scale*places[run[0]], scale*places[run[1]]
			series.Bands = append(series.Bands,
				chart.Band{Name: goal.Goal, From: min(from, to), To: max(from, to), Span: goal.Bounds})
		}
	}
	return series
}

// gridCharts draws a heat map, and a curve for each name of one axis along the numbers of the other.
// The one that is easier to read comes first.
func (s sweepView) gridCharts(l layout, f figure) []doc.Block {
	heat, along := doc.Figure{Name: f.file(), Chart: l.heat(f)}, s.along()
	if along != 0 && along != 1 {
		return []doc.Block{heat}
	}
	x, _ := levelAxis(s.axes[along])
	names := s.axes[1-along].Values
	panels := make([]chart.Panel, s.stride(1))
	for i, line := range s.lines(along) {
		panel := &panels[i%len(panels)]
		line.name = names[i/len(panels)]
		panel.Series = append(panel.Series, s.series(f, line))
	}
	if len(s.axes) == 3 {
		for k, value := range s.axes[2].Values {
			panels[k].Name = s.setting(2, value)
		}
	}
	curves := doc.Figure{Name: "curve-" + f.file(), Chart: chart.Curves{
		Title: s.title(f), Subtitle: s.basis.caption("bands"), X: x, Y: f.axis(), Panels: panels,
	}}
	switch {
	case len(names) <= chart.MostSeries:
		return []doc.Block{curves, heat}
	case len(s.axes) == 3:
		return []doc.Block{heat}
	}
	return []doc.Block{heat, curves}
}

// addGoals says where each line lies within the bounds of the goals that are about it.
func (s sweepView) addGoals(d *doc.Document) {
	along := s.along()
	if along < 0 || len(s.r.Goals) == 0 {
		return
	}
	other := joined(" / ", slices.Delete(s.labels(), along, along+1)...)
	table := &doc.Table{TextRows: 10}
	table.Columns = []string{"Goal", "Figure", "Wanted", other, "Inside at " + s.labels()[along], "Too close to tell"}
	for _, goal := range s.r.Goals {
		f := figureOf(s.figures, goal.Figure)
		for _, line := range s.lines(along) {
			if verdicts := line.verdicts(goal); slices.ContainsFunc(verdicts, isJudged) {
				table.Row(doc.Text(goal.Goal), doc.Text(f.key()), doc.Text(f.bounds(goal.Bounds)), doc.Text(line.name),
					doc.Text(cmp.Or(line.where(verdicts, analysis.Pass), "none")),
					doc.Text(line.where(verdicts, analysis.Undecided)))
			}
		}
	}
	d.Add(doc.TextOnly{doc.Heading{Text: "Against the goals"}, table})
	d.Fold("Against the goals", table)
}

// where lists the values at which a line has one verdict: "3 to 6, 9".
func (l sweepLine) where(verdicts []analysis.Verdict, wanted analysis.Verdict) string {
	var places []string
	for _, run := range stretches(verdicts, func(v analysis.Verdict) bool { return v == wanted }) {
		values := l.axis.Values[run[0] : run[1]+1]
		if l.axis.Numbers != nil && len(values) > 2 {
			values = []string{values[0] + " to " + values[len(values)-1]}
		}
		places = append(places, values...)
	}
	const most = 8
	if len(places) > most {
		return doc.Some(places, most-1)
	}
	return joined(", ", places...)
}
