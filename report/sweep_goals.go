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
		return chart.Axis{Label: axis.Path + " (%)"}, 100
	}
	return chart.Axis{Label: axis.Path}, 1
}

func byPlace(a, b chart.Point) int { return cmp.Compare(a.X, b.X) }

// placeOn is the number that a cell has on an axis.
func placeOn(axis analysis.SweepAxis, values map[string]string) float64 {
	return axis.Numbers[slices.Index(axis.Values, values[axis.Path])]
}

// addPoint puts a point in its place on the curve of some name. lines holds the curves' indexes, by name.
func addPoint(curves *chart.Curves, lines map[string]int, name string, p chart.Point) {
	if _, known := lines[name]; !known {
		lines[name], curves.Series = len(curves.Series), append(curves.Series, chart.Series{Name: name})
	}
	points := &curves.Series[lines[name]].Points
	at, _ := slices.BinarySearchFunc(*points, p, byPlace)
	*points = slices.Insert(*points, at, p)
}

// A sweepLine is the points of a sweep along one axis, at one value of the other if there is one.
type sweepLine struct {
	name   string
	axis   analysis.SweepAxis
	points []int
}

func (s sweepView) lines(along int) []sweepLine {
	axis, names := s.r.Axes[along], []string{""}
	if len(s.r.Axes) == 2 {
		names = s.r.Axes[1-along].Values
	}
	lines := make([]sweepLine, len(names))
	for i, name := range names {
		lines[i] = sweepLine{name: name, axis: axis}
		for j := range axis.Values {
			lines[i].points = append(lines[i].points, [...]int{j*len(names) + i, i*len(axis.Values) + j}[along])
		}
	}
	return lines
}

// along is the axis that curves follow: the only one, or of two the only one that takes numbers. Else it is -1.
func (s sweepView) along() int {
	numbers := func(axis int) bool { return len(s.r.Axes[axis].Numbers) > 1 }
	switch {
	case len(s.r.Axes) == 1 || numbers(0) && !numbers(1):
		return 0
	case numbers(1) && !numbers(0):
		return 1
	}
	return -1
}

func (s sweepView) goalsOn(f figure) []analysis.SweepGoal {
	return slices.DeleteFunc(slices.Clone(s.r.Goals), func(g analysis.SweepGoal) bool { return g.Figure != f.Name })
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

// addCurves draws a curve for each name of one axis, along the numbers of the other.
func (s sweepView) addCurves(d *doc.Document, f figure) {
	along := s.along()
	if along < 0 {
		return
	}
	curves := chart.Curves{Title: s.title(f), Subtitle: chartBasis("bands", s.results()...), Y: f.axis()}
	curves.X, _ = levelAxis(s.r.Axes[along])
	for _, line := range s.lines(along) {
		curves.Series = append(curves.Series, s.series(f, line))
	}
	d.Chart("curve-"+f.file(), curves)
}

// addGoals says where each line lies within the bounds of the goals that are about it.
func (s sweepView) addGoals(d *doc.Document) {
	along := s.along()
	if along < 0 || len(s.r.Goals) == 0 {
		return
	}
	other := ""
	if len(s.r.Axes) == 2 {
		other = s.r.Axes[1-along].Path
	}
	d.Heading("Against the goals")
	table := d.Table("Goal", "Figure", "Wanted", other, "Inside at "+s.r.Axes[along].Path, "Too close to tell")
	table.TextRows = 30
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
		return someOf(places, most-1)
	}
	return joined(", ", places...)
}
