package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A figure is an entry of the list of figures, as tables, charts and sentences show it.
type figure struct{ *inspect.Definition }

func figureOf(name sim.Figure) figure { return figure{inspect.Figure(name)} }

var (
	winRate = figureOf(sim.FigureWin)
	winAxis = winRate.axis()
)

// figuresOf describes each of some figures once.
func figuresOf(names ...sim.Figure) (figures []figure) {
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			figures = append(figures, figureOf(name))
		}
	}
	return figures
}

func (f figure) isShare() bool { return f.Kind != inspect.Count }

// of is the figure of a result, or missing.
func (f figure) of(r analysis.Result) analysis.Estimate { return measured(r, r.Of(f.Name)) }

// measured is a figure of r, or else NaN, which every form shows as missing, if
// the study was stopped before r's first fight.
func measured(r analysis.Result, e analysis.Estimate) analysis.Estimate {
	if r.Fights == 0 && !r.Exact {
		return analysis.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	}
	return e
}

func (f figure) cell(e analysis.Estimate) doc.Cell {
	if f.isShare() {
		return doc.Rate(e)
	}
	return doc.Mean(e)
}

func (f figure) changeCell(e analysis.Estimate) doc.Cell {
	if f.isShare() {
		return doc.Points(e)
	}
	return doc.Change(e)
}

// moved words a change: "rises by 2.1 ±0.2 points".
func (f figure) moved(e analysis.Estimate) string {
	verb := "rises"
	if e.Value < 0 {
		verb, e = "falls", analysis.Estimate{Value: -e.Value, Low: -e.High, High: -e.Low}
	}
	return verb + " by " + f.amount(e)
}

// amount words the size of a rise: "2.1 ±0.2 points".
func (f figure) amount(e analysis.Estimate) string {
	text := strings.TrimPrefix(f.changeCell(e).Long(), "+")
	if f.isShare() {
		return text + " points"
	}
	return text
}

// brief is the figure in a sentence that has already spoken of the players.
func (f figure) brief() string {
	if f == winRate {
		return "the win rate"
	}
	return f.Phrase
}

func (f figure) title() string { return capitalized(strings.TrimPrefix(f.brief(), "the ")) }

// file names the figure's chart.
func (f figure) file() string {
	if f == winRate {
		return "win-rate"
	}
	return strings.ReplaceAll(f.Header, "_", "-")
}

// figureFiles are the names of all such charts, with spaces between them.
func figureFiles() string {
	var files []string
	for _, f := range inspect.Figures() {
		files = append(files, figureOf(f.Name).file())
	}
	return strings.Join(files, " ")
}

func (f figure) axis() chart.Axis {
	axis := chart.Axis{Label: capitalized(strings.TrimPrefix(f.Phrase, "the "))}
	if f.isShare() {
		axis.Unit, axis.Neutral = chart.Rate, f.Name != sim.FigureWin
	}
	return axis
}

// changeAxis is for a change in a study's figure.
func changeAxis(c analysis.Criterion) chart.Axis {
	f := figureOf(c.Figure)
	axis := chart.Axis{Label: "Change in " + f.Phrase, Unit: chart.Change, Reversed: c.Favours < 0}
	if f.isShare() {
		axis.Label, axis.Unit = axis.Label+", in points", chart.Points
	}
	return axis
}

// stuckText says why a study is not judged by the win rate, or nothing if it is or was asked not to be.
func stuckText(c analysis.Criterion) string {
	if !c.Stuck {
		return ""
	}
	return fmt.Sprintf("The win rate is stuck at 0%% or 100%%, so this is judged by %s.", figureOf(c.Figure).Phrase)
}

// resultColumns are the given CSV columns, then those of a Result, which resultFields fills.
func resultColumns(first ...string) []string {
	columns := slices.Concat(first, []string{"fights", "exact"})
	for _, f := range inspect.Figures() {
		columns = append(columns, doc.Estimates(f.Header)...)
	}
	return columns
}

func resultFields(r analysis.Result) []any {
	fields := []any{r.Fights, r.Exact}
	for _, f := range inspect.Figures() {
		fields = append(fields, measured(r, r.Of(f.Name)))
	}
	return fields
}
