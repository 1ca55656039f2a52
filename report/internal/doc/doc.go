// Package doc is the model of a report, and writes it as text, JSON, CSV and
// HTML. It depends on analysis for the Estimate type, and on its sibling packages.
//
// To present a new study, add report/STUDY.go with one function that builds a
// Document, as report/run.go does. report/result.go has what studies share.
//
//	func Sweep(r *analysis.SweepResult) *Document {
//		d := newDocument("sweep", r.Origin, r, basisOf(results...).subtitle(r.Seed)) // r is also the JSON
//		d.Partial = r.Partial
//		d.Say("The players win %s of the fights.", doc.Rate(win).Long())
//		t := d.Table("Value", "Win", "Rounds")
//		t.Row(doc.Text("20"), doc.Rate(win), doc.Mean(rounds))
//		c := d.CSV("sweep", []string{"value", "fights"}, doc.Estimates("win"))
//		c.Row("20", fights, win) // an Estimate fills three columns
//		d.Chart("sweep", chart.Curve{...})
//		return &Document{d}
//	}
//
// Pass users' names as they are: each writer makes them safe for its own form.
// Name no flag: see [Advice] and [Values].
// List each table and chart in report/folder.go.
// Never format a figure by hand: a [Cell] knows how many digits it can bear.
package doc

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Document is everything that one command has to say.
type Document struct {
	Command   string
	Title     string
	Subtitle  string // what was fought: "1,000,000 fights, seed 1"
	Again     Values // the options that give this one fight again, shown after the subtitle
	Seed      uint64
	RulesHash string
	Partial   bool // the work was interrupted; every form says so

	// JSON encodes as an object, whose keys follow those of the envelope: format,
	// command, seed, engine, rules_hash, partial and warnings. It may repeat them. NaN and
	// infinities become null, and nil lists and maps empty ones.
	JSON any

	Warnings []sim.Problem  // about the rules, for the JSON
	Cautions []string       // about the figures, which the JSON lists after Warnings
	Inputs   []string       // the files that were read
	Speller  option.Speller // the front end's names for options, or nil

	Blocks []Block
	CSVs   []*CSV
}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Heading starts a section.
func (d *Document) Heading(format string, args ...any) {
	d.Add(Heading{Text: fmt.Sprintf(format, args...)})
}

// Say adds a paragraph.
func (d *Document) Say(format string, args ...any) { d.Add(Paragraph(fmt.Sprintf(format, args...))) }

// Note adds small print about the block before it.
func (d *Document) Note(format string, args ...any) { d.Add(Note(fmt.Sprintf(format, args...))) }

// Caution adds a note that the JSON has too, as a warning.
func (d *Document) Caution(text string) {
	d.Cautions = append(d.Cautions, text)
	d.Add(Note(text))
}

// Find adds a finding, to the list before it if there is one.
func (d *Document) Find(level Level, format string, args ...any) {
	found := Finding{level, fmt.Sprintf(format, args...)}
	if last := len(d.Blocks) - 1; last >= 0 {
		if list, ok := d.Blocks[last].(Findings); ok {
			d.Blocks[last] = append(list, found)
			return
		}
	}
	d.Add(Findings{found})
}

// Table adds a table, to be filled by the caller.
func (d *Document) Table(columns ...string) *Table {
	t := &Table{Columns: columns}
	d.Add(t)
	return t
}

// Fold adds blocks that a page shows on a click, and a terminal not at all.
func (d *Document) Fold(summary string, blocks ...Block) {
	if len(blocks) > 0 {
		d.Add(PageOnly{Folded{summary, blocks}})
	}
}

// Chart adds a chart, which a folder holds as NAME.svg and NAME.png.
func (d *Document) Chart(name string, c chart.Chart) { d.Add(Figure{Name: name, Chart: c}) }

// CSV adds the file NAME.csv, to be filled by the caller. Its columns are those of the lists, in turn.
func (d *Document) CSV(name string, columns ...[]string) *CSV {
	c := &CSV{Name: name, Columns: slices.Concat(columns...)}
	d.CSVs = append(d.CSVs, c)
	return c
}

// Include adds another document as a section. Its charts and CSV files get the
// prefix before their names, its headings go one level down, and its JSON is left out.
func (d *Document) Include(heading, prefix string, other *Document) {
	d.Add(Heading{Text: heading})
	if other.Subtitle != "" {
		d.Add(replay{other.Subtitle, other.Again})
	}
	d.Add(rebuilt(other.Blocks, false, func(block Block, _ bool) Block {
		switch b := block.(type) {
		case Heading:
			return Heading{b.Text, b.Depth + 1}
		case Figure:
			if b.Name != "" {
				b.Name = prefix + b.Name
			}
			return b
		}
		return block
	})...)
	for _, c := range other.CSVs {
		d.CSVs = append(d.CSVs, &CSV{Name: prefix + c.Name, Folder: c.Folder, Columns: c.Columns, rows: c.rows})
	}
	d.Partial = d.Partial || other.Partial
}

// Filed returns the document with only its main files, in a subfolder: the tables that have rows, and the charts
// that a page shows without a click.
func (d *Document) Filed(folder string, pngOnly bool) *Document {
	filed := *d
	filed.Blocks = rebuilt(d.Blocks, false, func(block Block, folded bool) Block {
		if b, ok := block.(Figure); ok && folded {
			return Figure{Chart: b.Chart}
		} else if ok {
			return Figure{b.Name, b.Chart, folder, pngOnly}
		}
		return block
	})
	filed.CSVs = nil
	for _, c := range d.CSVs {
		if len(c.rows) > 0 {
			filed.CSVs = append(filed.CSVs, &CSV{c.Name, folder, c.Columns, c.rows})
		}
	}
	return &filed
}

// Behind returns the document as one line that a page opens on a click. It has no files.
func (d *Document) Behind(summary string) *Document {
	folded := &Document{Partial: d.Partial}
	folded.Add(Folded{summary, append([]Block{replay{d.Subtitle, d.Again}}, d.Blocks...)})
	return folded.Filed("", false)
}

// rebuilt copies some blocks, and passes each one that holds no others through change.
func rebuilt(blocks []Block, folded bool, change func(block Block, folded bool) Block) []Block {
	copied := make([]Block, len(blocks))
	for i, block := range blocks {
		switch b := block.(type) {
		case PageOnly:
			copied[i] = PageOnly(rebuilt(b, folded, change))
		case TextOnly:
			copied[i] = TextOnly(rebuilt(b, folded, change))
		case Folded:
			copied[i] = Folded{b.Summary, rebuilt(b.Blocks, true, change)}
		default:
			copied[i] = change(block, folded)
		}
	}
	return copied
}

// Figures lists the document's charts, in order.
func (d *Document) Figures() []Figure { return figures(nil, d.Blocks) }

func figures(list []Figure, blocks []Block) []Figure {
	for _, block := range blocks {
		switch b := block.(type) {
		case Figure:
			list = append(list, b)
		case PageOnly:
			list = figures(list, b)
		case Folded:
			list = figures(list, b.Blocks)
		}
	}
	return list
}

// Answer returns the sentences with which the document opens, up to its first table or heading.
func (d *Document) Answer() (answer []Block) {
	for _, block := range d.Blocks {
		switch block.(type) {
		case Paragraph, Findings, Advice, Note:
			answer = append(answer, block)
		case Figure, PageOnly:
		default:
			if answer != nil {
				return answer
			}
		}
	}
	return answer
}
