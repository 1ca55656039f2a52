package doc

import (
	"strconv"
)

// mostPageCells keeps a page light enough to open. The CSV files hold every row.
const mostPageCells = 12_000

func (p *page) table(t *Table) {
	if len(t.Rows) == 0 {
		return
	}
	rows := min(len(t.Rows), max(mostPageCells/max(len(t.Rows[0]), 1), 1))
	columns := t.printed(rows)
	var class markup
	if len(columns) > 8 {
		class = " class=wide"
	}
	p.printf(`<div class="scroll" tabindex="0"><table%s>`, class)
	if t.headed() {
		p.printf("<thead><tr>")
		for _, c := range columns {
			p.printf("<th%s>%s", c.class(), c.header)
		}
	}
	p.printf("<tbody>\n")
	margins := make([]int, len(columns))
	for j, c := range columns {
		margins[j] = widest(c.margins)
	}
	for i := range rows {
		p.printf("<tr>")
		for j, c := range columns {
			p.printf("<td%s", c.class())
			if order, ok := t.cell(i, c.index).order(); ok {
				p.printf(" data-v=%s", strconv.FormatFloat(order, 'g', 8, 64))
			}
			p.printf(">%s", c.values[i])
			if margins[j] > 0 { // of one width, so that the figures line up
				p.printf(` <small style="width:%dch">%s</small>`, margins[j], c.margins[i])
			}
		}
		p.printf("\n")
	}
	p.printf("</table></div>\n")
	if rest := len(t.Rows) - rows; rest > 0 {
		p.printf("<p class=\"note\">The CSV files hold %s.</p>\n", Plural(rest, "more row"))
	}
}

func (c column) class() markup {
	if c.figures {
		return " class=n"
	}
	if c.long {
		return " class=long"
	}
	return ""
}
