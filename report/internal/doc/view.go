package doc

import (
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/plain"
)

// What follows is for package view, which hands a document to a front end that draws its own page.

// A Shown is a cell as a page shows it.
type Shown struct {
	Text, Margin, Interval string
	Order                  float64 // NaN for words
}

// Shown is the cell on its own.
func (c Cell) Shown() Shown {
	if c.isWords() {
		return c.shownAs(c.text, "")
	}
	return c.shownAs(c.String(), c.figure.Margin(c.figure.Decimals()))
}

func (c Cell) shownAs(text, margin string) Shown {
	s := Shown{Text: text, Margin: margin, Order: math.NaN()}
	if order, ok := c.order(); ok {
		s.Order = order
	}
	if !c.isWords() && c.figure.Low < c.figure.High {
		s.Interval = c.Interval()
	}
	return s
}

// Shown is the table with its columns' figures printed alike, and without those that are empty.
func (t *Table) Shown() (columns []string, rows [][]Shown) {
	rows = make([][]Shown, len(t.Rows))
	for _, c := range t.printed(len(rows)) {
		columns = append(columns, c.header)
		for i := range rows {
			rows[i] = append(rows[i], t.cell(i, c.index).shownAs(c.values[i], c.margins[i]))
		}
	}
	return columns, rows
}

// CSV is the table as it reads, with the ends of each interval in columns of their own.
func (t *Table) CSV() *CSV {
	c, rows := &CSV{}, make([][]any, len(t.Rows))
	for _, printed := range t.printed(len(rows)) {
		estimated := slices.ContainsFunc(t.Rows, func(row []Cell) bool {
			return printed.index < len(row) && row[printed.index].Shown().Interval != ""
		})
		if c.Columns = append(c.Columns, printed.header); estimated {
			c.Columns = append(c.Columns, printed.header+" low", printed.header+" high")
		}
		for i := range rows {
			if rows[i] = append(rows[i], printed.values[i]); estimated {
				low, high, _ := strings.Cut(t.cell(i, printed.index).Shown().Interval, " to ")
				rows[i] = append(rows[i], low, high)
			}
		}
	}
	for _, row := range rows {
		c.Row(row...)
	}
	return c
}

// OnPage returns those of some blocks that a page shows, with their options spelled, and each log as lines.
func (d *Document) OnPage(blocks []Block) (shown []Block) {
	for _, block := range blocks {
		switch b := spelled(d.Speller, block).(type) {
		case TextOnly, Histogram:
		case PageOnly:
			shown = append(shown, d.OnPage(b)...)
		case Log:
			var lines Lines
			for _, passage := range b.folded() {
				lines = append(lines, plain.Safe(passage.Label))
				for _, sentence := range passage.Sentences {
					lines = append(lines, "  "+plain.Safe(sentence))
				}
			}
			shown = append(shown, lines)
		default:
			shown = append(shown, b)
		}
	}
	return shown
}

func (l Level) String() string { return levelNames[l] }
