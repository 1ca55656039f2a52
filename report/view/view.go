// Package view lays out documents and single figures for a front end that draws its own page.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package view

import (
	"io"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/replay"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Page is a document's parts.
type Page struct {
	Title, Subtitle string
	Blocks          []Block
	Tables          []File // the tidy ones, as a folder has them
}

// A File is written only when it is asked for.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// A Kind says what a block is, and so which of its fields are set.
type Kind string

// The kinds of block. All but a table and a chart have a Text.
const (
	Heading   Kind = "heading" // with its Depth, from 0
	Paragraph Kind = "paragraph"
	Note      Kind = "note"
	Finding   Kind = "finding" // with its Level
	Lines     Kind = "lines"
	Table     Kind = "table"  // Columns, Rows and CSV
	Chart     Kind = "chart"  // SVG, Dark and PNG; Text is its title
	Folded    Kind = "folded" // Blocks
)

// A Block is a part of a page.
type Block struct {
	Kind    Kind
	Text    string
	Depth   int
	Level   string
	Columns []string
	Rows    [][]Cell
	Blocks  []Block

	CSV, SVG, Dark, PNG File
}

// A Cell is a Text, with the Margin and Interval of a figure that has them, and the Order to sort it by, or NaN.
type Cell = doc.Shown

// Of lays out a document.
func Of(d *doc.Document) Page {
	l := layout{document: d, heading: d.Command}
	p := Page{Title: d.Title, Subtitle: d.Subtitle, Blocks: l.blocks(d.Blocks)}
	var names doc.Slugs
	for _, table := range d.CSVs {
		p.Tables = append(p.Tables, File{names.New(table.Name) + ".csv", table.Write})
	}
	return p
}

type layout struct {
	document *doc.Document
	heading  string // the last, which names a table's file
	names    doc.Slugs
}

func (l *layout) blocks(blocks []doc.Block) (all []Block) {
	for _, block := range l.document.OnPage(blocks) {
		switch b := block.(type) {
		case doc.Heading:
			all, l.heading = append(all, Block{Kind: Heading, Text: b.Text, Depth: b.Depth}), b.Text
		case doc.Paragraph:
			all = append(all, Block{Kind: Paragraph, Text: string(b)})
		case doc.Note:
			all = append(all, Block{Kind: Note, Text: string(b)})
		case doc.Findings:
			for _, found := range b {
				all = append(all, Block{Kind: Finding, Text: found.Text, Level: found.Level.String()})
			}
		case doc.Lines:
			all = append(all, Block{Kind: Lines, Text: strings.Join(b, "\n")})
		case doc.Diff:
			all = append(all, Block{Kind: Lines, Text: strings.Join(b, "\n")})
		case *doc.Table:
			if len(b.Rows) > 0 {
				all = append(all, l.table(b))
			}
		case doc.Figure:
			all = append(all, l.chart(b))
		case doc.Folded:
			all = append(all, Block{Kind: Folded, Text: b.Summary, Blocks: l.blocks(b.Blocks)})
		}
	}
	return all
}

func (l *layout) table(t *doc.Table) Block {
	b := Block{Kind: Table}
	b.Columns, b.Rows = t.Shown()
	b.CSV = File{l.names.New(l.heading) + ".csv", func(w io.Writer) error { return t.CSV().Write(w) }}
	return b
}

func (l *layout) chart(f doc.Figure) Block {
	name := l.names.New(f.Name)
	return Block{
		Kind: Chart, Text: chart.Title(f.Chart),
		SVG:  File{name + ".svg", func(w io.Writer) error { return chart.WriteSVG(w, f.Chart) }},
		Dark: File{name + "-dark.svg", func(w io.Writer) error { return chart.WriteDarkSVG(w, f.Chart) }},
		PNG: File{name + ".png", func(w io.Writer) error {
			_, err := chart.WritePNG(w, f.Chart, nil)
			return err
		}},
	}
}

// CSV writes a table as a document's are written: a text is never taken for a formula, and an
// [analysis.Estimate] fills three columns.
func CSV(w io.Writer, columns []string, rows [][]any) error {
	table := doc.CSV{Columns: columns}
	for _, row := range rows {
		table.Row(row...)
	}
	return table.Write(w)
}

// Figure shows an estimate of a figure.
func Figure(f *inspect.Definition, e analysis.Estimate) Cell {
	return doc.Estimate(e, f.IsShare()).Shown()
}

// Change shows an estimate of a change in a figure.
func Change(f *inspect.Definition, e analysis.Estimate) Cell {
	return doc.Difference(e, f.IsShare()).Shown()
}

// Label names a figure, with its unit: "Time to kill (s)".
func Label(f *inspect.Definition) string {
	if f.Unit == "" {
		return f.Label
	}
	return f.Label + " (" + f.Unit + ")"
}

// Bounds words a goal's: "50% to 85%".
func Bounds(f *inspect.Definition, s analysis.Span) string {
	if f.IsShare() {
		return doc.Percent(s.Low).String() + " to " + doc.Percent(s.High).String()
	}
	return digits.Trimmed(digits.Fixed(s.Low, 9)) + " to " + digits.Trimmed(digits.Fixed(s.High, 9))
}

// Ending says in a sentence how a fight that was found ended.
func Ending(r *analysis.ReplayResult) string { return replay.Ending(r) }

// Fights counts them: "1 fight", "20,000 fights".
func Fights(n int64) string { return doc.Plural(n, "fight") }
