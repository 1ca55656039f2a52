package doc

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim/option"
)

const (
	gutter = "  "

	// A column of text is not wrapped to less than this.
	narrowestText = 14
)

// A textColumn is a column laid out for a terminal.
type textColumn struct {
	header  string
	figures bool
	cells   []string
	width   int
}

func widest(texts []string) int {
	width := 0
	for _, text := range texts {
		width = max(width, plain.Width(text))
	}
	return width
}

func padLeft(s string, width int) string {
	return strings.Repeat(" ", max(0, width-plain.Width(s))) + s
}

func padRight(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-plain.Width(s)))
}

func newTextColumn(c column) textColumn {
	s := textColumn{header: c.header, figures: c.figures, cells: c.values}
	if margin := widest(c.margins); margin > 0 {
		// The header stands over the figures, and reaches over their margins only if it must.
		s.header = padRight(s.header, min(plain.Width(s.header), widest(c.values))+1+margin)
		for i, value := range c.values {
			s.cells[i] = value + " " + padRight(c.margins[i], margin)
		}
	}
	s.width = max(widest(s.cells), plain.Width(s.header))
	return s
}

// least is the narrowest that the textColumn can be without breaking a word or a figure.
func (s textColumn) least() int {
	width := widest(strings.Fields(s.header))
	if s.figures {
		return max(width, widest(s.cells))
	}
	width = max(width, min(narrowestText, widest(s.cells)))
	for _, cell := range s.cells {
		width = max(width, widest(plain.Wrap(cell, within(0))))
	}
	return width
}

func span(columns []textColumn) int {
	width := -len(gutter)
	for _, s := range columns {
		width += len(gutter) + s.width
	}
	return width
}

// narrowed wraps headers, and then the widest texts, until the columns fit the screen or can give no more.
func narrowed(columns []textColumn) []textColumn {
	columns = slices.Clone(columns)
	least, unwrapped := make([]int, len(columns)), make([]int, len(columns))
	for j, s := range columns {
		least[j] = s.least()
		unwrapped[j] = max(least[j], widest(s.cells))
	}
	for _, floor := range [][]int{unwrapped, least} {
		for over := span(columns) - screenWidth; over > 0; over-- {
			roomiest := 0
			for j, s := range columns {
				if s.width-floor[j] > columns[roomiest].width-floor[roomiest] {
					roomiest = j
				}
			}
			if columns[roomiest].width <= floor[roomiest] {
				break
			}
			columns[roomiest].width--
		}
	}
	return columns
}

// panels splits a table that is too wide into several, each led by its first column.
func panels(columns []textColumn) [][]textColumn {
	fitted := narrowed(columns)
	if len(columns) < 3 || span(fitted) <= screenWidth {
		return [][]textColumn{fitted}
	}
	for j, s := range columns { // it is split anyway, so its texts may have room again
		if !s.figures {
			fitted[j].width = max(fitted[j].width, min(widest(s.cells), screenWidth/3))
		}
	}
	var list [][]textColumn
	panel := fitted[:2:2]
	for _, s := range fitted[2:] {
		if span(panel)+len(gutter)+s.width > screenWidth {
			list, panel = append(list, panel), fitted[:1:1]
		}
		panel = append(panel, s)
	}
	return append(list, panel)
}

func (t *Table) textColumns(rows int) []textColumn {
	var columns []textColumn
	for _, c := range t.printed(rows) {
		columns = append(columns, newTextColumn(c))
	}
	return columns
}

// Fits reports whether a terminal shows the table in one piece, with no text wrapped.
func (t *Table) Fits() bool { return span(t.textColumns(len(t.Rows))) <= screenWidth }

func (s *screen) table(t *Table) {
	rows := len(t.Rows)
	if t.TextRows > 0 && rows > t.TextRows+1 { // the note would take the place of one row anyway
		rows = t.TextRows
	}
	if rows == 0 {
		return
	}
	if t.BothEnds && rows < len(t.Rows) {
		ends, low := *t, len(t.Rows)-rows/2
		gap := []Cell{Text("… " + Count(len(t.Rows)-rows).String() + " more")}
		ends.Rows, ends.TextRows = slices.Concat(t.Rows[:rows-rows/2], [][]Cell{gap}, t.Rows[low:]), 0
		s.table(&ends)
		const text = "These are both ends; the files and the JSON give all."
		s.line(option.Advise(s.speller, text, option.Out, option.JSON))
		return
	}
	for _, panel := range panels(t.textColumns(rows)) {
		s.gap()
		if t.headed() {
			s.row(panel, true, func(c textColumn) string { return c.header })
		}
		for i := range rows {
			s.row(panel, false, func(c textColumn) string { return c.cells[i] })
		}
	}
	if rest := len(t.Rows) - rows; rest > 0 {
		text := "… and " + Plural(rest, "more row") + ", which the files and the JSON give."
		s.line(option.Advise(s.speller, text, option.Out, option.JSON))
	}
}

// row adds one row, on as many lines as its cells need. A header's lines sink to the bottom.
func (s *screen) row(columns []textColumn, sink bool, text func(textColumn) string) {
	cells := make([][]string, len(columns))
	height := 1
	for j, c := range columns {
		cells[j] = []string{text(c)}
		if plain.Width(text(c)) > c.width {
			cells[j] = plain.Wrap(text(c), within(c.width))
		}
		height = max(height, len(cells[j]))
	}
	for line := range height {
		parts := make([]string, len(columns))
		for j, c := range columns {
			i := line
			if sink {
				i -= height - len(cells[j])
			}
			if i >= 0 && i < len(cells[j]) {
				parts[j] = cells[j][i]
			}
			if c.figures {
				parts[j] = padLeft(parts[j], c.width)
			} else {
				parts[j] = padRight(parts[j], c.width)
			}
		}
		s.line(strings.Join(parts, gutter))
	}
}
