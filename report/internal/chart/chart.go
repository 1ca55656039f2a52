// Package chart draws charts, described by plain data, as SVG and PNG on
// gonum/plot's canvases. It depends on analysis for the Estimate type, on sim
// for the board, and on its sibling packages.
//
// A chart sizes itself to its data, and takes users' names as they are. A value
// that is NaN is left out.
//
// Each chart lays itself out on a sheet, which vgsvg or vgimg then paints. The axes are not package
// plot's: its ticks label 0 to 27 as 0.00 and 25.00 alone, 1 to 300 as 40, 160 and 280, and odds only
// at powers of ten, and it neither wraps long names nor lays a chart out anew for a phone.
package chart

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

// A Chart is one of the types of this package.
type Chart interface {
	titles() (title, subtitle string)
	draw(s *sheet)
}

// An Axis says what a scale measures.
type Axis struct {
	Label string
	Unit  Unit

	// Neutral is for a figure, such as hp left, whose even value means nothing.
	Neutral bool

	// Reversed is for a change of which less is better for the players.
	Reversed bool
}

// A Unit says how values read, and so how they are scaled and coloured.
type Unit uint8

// The units.
const (
	Amount Unit = iota // a plain number
	Rate               // a fraction, shown in percent; even is 50%
	Points             // a change in a fraction, shown in signed points; even is 0
	Change             // a signed number; even is 0
	Ratio              // on a log scale; even is 1
)

// Bars compares named estimates, one row each, with error bars.
type Bars struct {
	Title, Subtitle string
	Names           string // what the rows are
	Axis            Axis
	Bars            []Bar

	// Sort puts the greatest first. Too many to draw are sorted anyway, and both ends are kept.
	Sort bool
}

// A Bar is one row of [Bars].
type Bar struct {
	Name  string
	Value analysis.Estimate
	Goals []analysis.Span // that it should lie in
}

// A HeatMap colours a grid on a scale that spans its data, and prints the figures where there is room.
// Above even is blue and below it red. An Amount or a Neutral scale is blue throughout.
type HeatMap struct {
	Title, Subtitle       string
	RowLabel, ColumnLabel string
	Rows, Columns         []string
	Cells                 [][]Cell // by row from the top, then column
	Marked                [][2]int // the row and column of each cell that gets a frame
	Scale                 Axis
	EvenLine              bool // trace where the values cross even

	// Goals are shown on the colour key, and an outline goes round the cells that are Inside them.
	Goals []Band
}

// A Cell is one place of a [HeatMap].
type Cell struct {
	analysis.Estimate
	Text   string // unless empty, shown in place of the figure
	Inside bool
}

// EmptyCells is a grid of cells that have no value.
func EmptyCells(rows, columns int) [][]Cell {
	cells := make([][]Cell, rows)
	for i := range cells {
		cells[i] = slices.Repeat([]Cell{{Estimate: analysis.Estimate{Value: math.NaN()}}}, columns)
	}
	return cells
}

// HeatMaps is a row of small heat maps on one scale, each under its own Title.
// They differ only in that, and in their Cells. One map without a Title is drawn as a [HeatMap] is.
type HeatMaps struct {
	Title, Subtitle string
	Maps            []HeatMap
}

// A Distribution shows how often each whole value comes up.
type Distribution struct {
	Title, Subtitle string
	XLabel, YLabel  string
	Shares          map[int]float64 // of the whole, by value
	Marks           []Mark
}

// A Mark is a labelled place on the x axis: a cliff, a median, the present value.
type Mark struct {
	X     float64
	Label string
}

// A Curve shows estimates along an axis, with their interval band.
type Curve struct {
	Title, Subtitle string
	X, Y            Axis
	Points          []Point // in order of X
	Marks           []Mark
	Bands           []Band
	Above, Below    string // what the two sides of even mean, if that needs saying
}

// A Point is an estimate at a place.
type Point struct {
	X float64
	Y analysis.Estimate
}

// A Tornado shows what a step up and a step down do, one row each, in the order given.
type Tornado struct {
	Title, Subtitle    string
	Axis               Axis
	UpLabel, DownLabel string // for the legend
	Rows               []Swing
}

// A Swing is one row of a [Tornado]. Either way may be nil. A bar whose interval holds zero is pale.
type Swing struct {
	Name     string
	Up, Down *analysis.Estimate

	// Unsure marks Up and Down as possibly luck. Among many bars, one may be
	// so though its own interval is clear of zero.
	Unsure [2]bool
}

// Goals shows figures against the bands they should lie in. Rows of one band share a scale.
type Goals struct {
	Title, Subtitle string
	Rows            []Goal
}

// A Goal is one row of [Goals]. Before is nil where nothing changed.
type Goal struct {
	Name      string
	Unit      Unit
	Low, High float64
	Before    *analysis.Estimate
	After     analysis.Estimate
}

// A Board shows the ground of a fight and who is on it.
type Board struct {
	Title, Subtitle string
	Board           sim.Board
	Pieces          []Piece
}

// A Piece is a unit on a [Board].
type Piece struct {
	Label  string // up to three characters
	Side   sim.Side
	Square sim.Square
	Health float64 // a share of its hp
	Fallen bool
}

func (c Bars) titles() (string, string)         { return c.Title, c.Subtitle }
func (c HeatMap) titles() (string, string)      { return c.Title, c.Subtitle }
func (c HeatMaps) titles() (string, string)     { return c.Title, c.Subtitle }
func (c Distribution) titles() (string, string) { return c.Title, c.Subtitle }
func (c Curve) titles() (string, string)        { return c.Title, c.Subtitle }
func (c Tornado) titles() (string, string)      { return c.Title, c.Subtitle }
func (c Goals) titles() (string, string)        { return c.Title, c.Subtitle }
func (c Board) titles() (string, string)        { return c.Title, c.Subtitle }

// Title is a chart's title and subtitle, for a reader who cannot see it.
func Title(c Chart) string {
	title, subtitle := c.titles()
	if subtitle == "" {
		return title
	}
	return title + ". " + subtitle
}
