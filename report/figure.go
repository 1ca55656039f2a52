package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A figure is an entry of the list of figures, as tables, charts and sentences show it.
type figure struct{ *inspect.Definition }

func figureOf(list sim.Figures, name sim.Figure) figure { return figure{list.Of(name)} }

var (
	builtIn = sim.Figures{}
	winRate = figureOf(builtIn, sim.FigureWin)
	winAxis = winRate.axis()
)

// figuresOf describes each of some figures once.
func figuresOf(list sim.Figures, names ...sim.Figure) (figures []figure) {
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			figures = append(figures, figureOf(list, name))
		}
	}
	return figures
}

// label heads a column or a row: "Time to kill (s)".
func (f figure) label() string { return f.withUnit(f.Label) }

// word is the label inside a sentence.
func (f figure) word() string {
	if f.Own {
		return f.Label
	}
	return strings.ToLower(f.Label)
}

// key names the figure in a goal: as the file does, unless it is a measure with a label.
func (f figure) key() string {
	if f.Own {
		return f.label()
	}
	return string(f.Name)
}

// bounds words a goal's: "55%..65%".
func (f figure) bounds(s analysis.Span) string {
	end := func(x float64) string { return digits.Trimmed(digits.Fixed(x, 9)) }
	if f.IsShare() {
		end = func(x float64) string { return doc.Percent(x).String() }
	}
	return strings.Join(slices.Compact([]string{end(s.Low), end(s.High)}), "..")
}

func (f figure) withUnit(text string) string {
	if f.Unit == "" {
		return text
	}
	return text + " (" + f.Unit + ")"
}

// value words an estimate in a sentence: "4.76 ±0.02 s".
func (f figure) value(e analysis.Estimate) string {
	if math.IsNaN(e.Value) {
		return "without a value"
	}
	return joined(" ", f.cell(e).Long(), f.Unit)
}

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

func (f figure) cell(e analysis.Estimate) doc.Cell { return doc.Estimate(e, f.IsShare()) }

func (f figure) changeCell(e analysis.Estimate) doc.Cell { return doc.Difference(e, f.IsShare()) }

// labelsOf heads the columns of some figures, which cellsOf fills.
func labelsOf(figures []figure) (labels []string) {
	for _, f := range figures {
		labels = append(labels, f.label())
	}
	return labels
}

func cellsOf(figures []figure, r analysis.Result) []doc.Cell {
	cells := make([]doc.Cell, len(figures))
	for i, f := range figures {
		cells[i] = f.cell(f.of(r))
	}
	return cells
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
	if f.IsShare() {
		return text + " points"
	}
	return joined(" ", text, f.Unit)
}

// brief is the figure in a sentence that has already spoken of the players.
func (f figure) brief() string {
	if f == winRate {
		return "the win rate"
	}
	return f.Phrase
}

func (f figure) title() string {
	if f.Own {
		return f.Label
	}
	return capitalized(strings.TrimPrefix(f.brief(), "the "))
}

// file names the figure's chart.
func (f figure) file() string {
	if f == winRate {
		return "win-rate"
	}
	if f.Own {
		return "measure-" + strings.ReplaceAll(f.Header, "_", "-")
	}
	return strings.ReplaceAll(f.Header, "_", "-")
}

// figureFiles are the names of all such charts, with spaces between them.
func figureFiles() string {
	files := []string{"measure-*"}
	for _, f := range builtIn.All() {
		files = append(files, figure{f}.file())
	}
	return strings.Join(files, " ")
}

func (f figure) axis() chart.Axis {
	axis := chart.Axis{Label: f.withUnit(capitalized(strings.TrimPrefix(f.Phrase, "the ")))}
	if f.IsShare() {
		axis.Unit, axis.Neutral = chart.Rate, f.Name != sim.FigureWin
	}
	return axis
}

// changeAxis is for a change in a study's figure.
func changeAxis(list sim.Figures, c analysis.Criterion) chart.Axis {
	return figureOf(list, c.Figure).changeAxis(c.Favours)
}

func (f figure) changeAxis(favours int) chart.Axis {
	axis := chart.Axis{Label: f.withUnit("Change in " + f.Phrase), Unit: chart.Change, Reversed: favours < 0}
	if f.IsShare() {
		axis.Label, axis.Unit = axis.Label+", in points", chart.Points
	}
	return axis
}

// stuckText says why a study is not judged by the win rate, or nothing if it is or was asked not to be.
func stuckText(c analysis.Criterion) string {
	if !c.Stuck {
		return ""
	}
	return fmt.Sprintf("The win rate is stuck at 0%% or 100%%, so this is judged by %s.",
		builtIn.Of(c.Figure).Phrase)
}

// resultColumns are the CSV columns of a Result, which resultFields fills.
func resultColumns() []string {
	columns := []string{"fights", "exact"}
	for _, f := range builtIn.All() {
		columns = append(columns, doc.Estimates(f.Header)...)
	}
	return columns
}

func resultFields(r analysis.Result) []any {
	fields := []any{r.Fights, r.Exact}
	for _, f := range builtIn.All() {
		fields = append(fields, measured(r, r.Of(f.Name)))
	}
	return fields
}
