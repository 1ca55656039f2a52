package doc

import (
	"slices"

	"github.com/oddsmith/oddsmith/report/internal/chart"
)

// A Block is a part of a document that stands on its own lines.
type Block interface{ block() }

// A Heading starts a section. Depth 0 is the first level below the title.
type Heading struct {
	Text  string
	Depth int
}

// A Paragraph is plain sentences.
type Paragraph string

// A Note is small print about the block before it.
type Note string

// Findings are conclusions, shown in the order given.
type Findings []Finding

// A Finding is a conclusion in a plain sentence.
type Finding struct {
	Level Level
	Text  string
}

// A Level says how much a finding should worry the designer.
type Level uint8

// The levels, worst first.
const (
	Bad Level = iota
	Warning
	Info
	Good
)

// A Log tells what happened, in order.
type Log []Passage

// A Passage is the sentences of a [Log] that stand under one label, such as a round.
type Passage struct {
	Label     string
	Sentences []string
}

// Lines keep their breaks and indents: a command to copy.
type Lines []string

// A Diff is Lines of which those that start with "+" or "-" are coloured on a page.
type Diff []string

// A Table is for people to read. Columns of text are set left, and figures right.
type Table struct {
	Columns []string // no header is shown if all are empty
	Rows    [][]Cell

	// TextRows, unless 0, is how many rows a terminal shows. It says how many are left out.
	TextRows int

	// BothEnds takes those rows from the top and the bottom, for a table that is sorted.
	BothEnds bool

	// Terse leaves out each figure's margin, and a rate's second decimal, for a grid.
	// State the widest margin in a note.
	Terse bool
}

// Row appends a row. Cells that it lacks are empty.
func (t *Table) Row(cells ...Cell) { t.Rows = append(t.Rows, slices.Clone(cells)) }

// A Histogram is a small distribution drawn in characters, right under the block
// before it. Only a terminal shows it: add a [chart.Distribution] for the other forms.
type Histogram struct {
	Label  string          // what is counted: "Rounds"
	Shares map[int]float64 // of the whole, by value
}

// A Figure is a chart. A terminal leaves it out.
type Figure struct {
	Name  string // of its files; it has none if this is empty
	Chart chart.Chart

	Folder  string // unless empty, the subfolder of its files
	PNGOnly bool
}

// PageOnly holds blocks that a terminal leaves out.
type PageOnly []Block

// TextOnly holds blocks that only a terminal shows.
type TextOnly []Block

// Folded holds blocks that a page shows on a click, and a terminal at once.
type Folded struct {
	Summary string
	Blocks  []Block
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Note) block()      {}
func (Findings) block()  {}
func (Log) block()       {}
func (Lines) block()     {}
func (Diff) block()      {}
func (*Table) block()    {}
func (Histogram) block() {}
func (Figure) block()    {}
func (PageOnly) block()  {}
func (TextOnly) block()  {}
func (Folded) block()    {}

// folded shortens each run of passages that say the same, as a stalemate has a thousand.
func (l Log) folded() Log {
	var short Log
	for i := 0; i < len(l); {
		end := i + 1
		for end < len(l) && slices.Equal(l[end].Sentences, l[i].Sentences) {
			end++
		}
		p := l[i]
		if end-i > 1 {
			p.Label += " to " + l[end-1].Label + ", each"
		}
		if len(p.Sentences) == 0 {
			p.Sentences = []string{"Nothing happens."}
		}
		short, i = append(short, p), end
	}
	return short
}
