package doc

import (
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// A Cell is a text or a figure, for a table or, through %s, a sentence. The zero Cell is empty.
type Cell struct {
	text   string        // unless empty, shown in place of figure
	figure digits.Figure // also the order of sorting
	isText bool
	isSet  bool
}

func figureCell(kind digits.Kind, e analysis.Estimate) Cell {
	return Cell{figure: digits.Figure{Kind: kind, Value: e.Value, Low: e.Low, High: e.High}, isSet: true}
}

func known(x float64) analysis.Estimate { return analysis.Estimate{Value: x, Low: x, High: x} }

// Text is words.
func Text(s string) Cell { return Cell{text: s, isText: true, isSet: s != ""} }

// Texts is a [Text] of each.
func Texts(texts []string) []Cell {
	cells := make([]Cell, len(texts))
	for i, s := range texts {
		cells[i] = Text(s)
	}
	return cells
}

// Worded is words that stand among figures, and sort as the given one: "cannot hurt", "1 at 21%".
func Worded(s string, order float64) Cell {
	return Cell{text: s, figure: digits.Figure{Value: order}, isSet: s != ""}
}

// Count is a whole number: "1,000,000".
func Count[N int | int64](n N) Cell { return Number(float64(n)) }

// Number is a known figure, to two decimals at most where they tell it from zero: "3", "4.25".
func Number(x float64) Cell { return figureCell(digits.Number, known(x)) }

// Percent is a known share, without needless zeros: 0.3 is "30%".
func Percent(x float64) Cell { return figureCell(digits.Percent, known(x)) }

// Rate is an estimated share: "75.7%". It is 0% or 100% only if the value is.
func Rate(e analysis.Estimate) Cell { return figureCell(digits.Rate, e) }

// Points is an estimated change in a share, in percentage points: 0.021 is "+2.1".
func Points(e analysis.Estimate) Cell { return figureCell(digits.Points, e) }

// Mean is an estimated amount: "4.76".
func Mean(e analysis.Estimate) Cell { return figureCell(digits.Mean, e) }

// Change is an estimated change in an amount: "-0.31".
func Change(e analysis.Estimate) Cell { return figureCell(digits.Change, e) }

// Known is a [Percent] for a share, and else a [Number].
func Known(x float64, share bool) Cell {
	if share {
		return Percent(x)
	}
	return Number(x)
}

// Estimate is a [Rate] for a share, and else a [Mean].
func Estimate(e analysis.Estimate, share bool) Cell {
	if share {
		return Rate(e)
	}
	return Mean(e)
}

// Difference is [Points] for a change in a share, and else a [Change].
func Difference(e analysis.Estimate, share bool) Cell {
	if share {
		return Points(e)
	}
	return Change(e)
}

// Odds shows the players' share of the decided fights as players to monsters:
// 0.756 is "3.1 : 1", 0.25 is "1 : 3.0", and 1 is "1 : 0".
func Odds(share analysis.Estimate) Cell { return figureCell(digits.Odds, share) }

// String is the figure alone: "75.7%".
func (c Cell) String() string {
	if c.isWords() {
		return c.text
	}
	return c.figure.Text(c.figure.Decimals())
}

// Long is the figure with its margin, if it has one: "75.7% ±0.1", or "0% (≤0.04%)".
func (c Cell) Long() string {
	if c.isWords() {
		return c.text
	}
	switch margin := c.figure.Margin(c.figure.Decimals()); {
	case margin == "":
		return c.String()
	case strings.HasPrefix(margin, "±"):
		return c.String() + " " + margin
	case c.figure.Kind == digits.Rate:
		return c.String() + " (" + margin + "%)"
	default:
		return c.String() + " (" + margin + ")"
	}
}

// Interval is the figure's 95% interval, "75.6% to 75.9%", or the figure if it is exact.
func (c Cell) Interval() string {
	if c.isWords() {
		return c.text
	}
	return c.figure.Interval()
}

func (c Cell) isWords() bool { return c.text != "" || !c.isSet }

// order is what a page sorts the cell by, if it has a figure.
func (c Cell) order() (float64, bool) {
	finite := min(max(c.figure.Value, -math.MaxFloat64), math.MaxFloat64)
	return digits.Stable(finite), c.isSet && !c.isText && !math.IsNaN(finite)
}
