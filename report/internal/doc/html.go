package doc

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

var (
	//go:embed page.css
	pageStyle string

	//go:embed page.js
	pageScript string
)

var levelNames = [...]string{Bad: "problem", Warning: "warning", Info: "remark", Good: "fine"}

// A page is HTML being written.
type page struct {
	strings.Builder
	speller  option.Speller
	anchors  Slugs
	sections []string // a link to each
	opening  int      // the length of what goes before the links: all that comes before the first section
}

// markup is HTML that printf does not escape.
type markup string

// printf writes markup. Every argument of type string is users' text, and is escaped.
func (p *page) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(plain.Safe(text))
		}
	}
	fmt.Fprintf(p, format, args...)
}

// WriteHTML writes the document as one page. Its policy bars the browser from
// every request, and from any script but the one that sorts tables.
func (d *Document) WriteHTML(w io.Writer) error {
	var body, p page
	body.speller = d.Speller
	body.blocks(d.Blocks)

	title := d.Title
	if title == "" {
		title = "Oddsmith " + d.Command
	}
	// A browser hashes the script with its line ends made plain, whatever the checkout has.
	script := strings.ReplaceAll(pageScript, "\r", "")
	hash := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
		base64.StdEncoding.EncodeToString(hash[:]) + "'"
	p.printf(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="%s">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s</style>
<header>
<p class="brand">Oddsmith %s</p>
<h1>%[2]s</h1>
`, markup(policy), title, markup(strings.ReplaceAll(pageStyle, "\r", "")), d.Command)
	if d.Subtitle != "" {
		p.printf("<p class=\"note\">%s</p>\n", d.subtitle())
	}
	if d.Partial {
		p.printf("<p class=\"partial\">%s</p>\n", partialNotice)
	}
	p.printf("</header>\n<main>\n%s", markup(body.String()[:body.opening]))
	if len(body.sections) > 2 {
		p.printf("<nav>%s</nav>\n", markup(strings.Join(body.sections, " ")))
	}
	p.printf("%s</main>\n", markup(body.String()[body.opening:]))
	p.printf("<footer>Seed %d · engine %d · rules %s</footer>\n", d.Seed, sim.Engine, d.RulesHash)
	p.printf("<script>%s</script>\n</html>\n", markup(script))
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) blocks(blocks []Block) {
	for _, block := range blocks {
		switch b := spelled(p.speller, block).(type) {
		case Heading:
			p.heading(b)
		case Paragraph:
			p.printf("<p>%s</p>\n", string(b))
		case Note:
			p.printf("<p class=\"note\">%s</p>\n", string(b))
		case Findings:
			p.printf("<ul class=\"findings\">\n")
			for _, found := range b {
				p.printf("<li class=\"%s\"><b role=\"img\" aria-label=\"%[1]s\">%s</b><span>%s</span></li>\n",
					levelNames[found.Level], strings.TrimSpace(levelMarks[found.Level]), found.Text)
			}
			p.printf("</ul>\n")
		case Log:
			p.log(b)
		case Lines:
			p.verbatim(b, nil)
		case Diff:
			p.verbatim(b, map[string]markup{"+": "ins", "-": "del"})
		case *Table:
			p.table(b)
		case Figure:
			p.figure(b.Chart)
		case PageOnly:
			p.blocks(b)
		case Folded:
			p.printf("<details><summary>%s</summary>\n", b.Summary)
			sections, opening := p.sections, p.opening
			p.blocks(b.Blocks)
			p.sections, p.opening = sections, opening
			p.printf("</details>\n")
		}
	}
}

func (p *page) heading(h Heading) {
	anchor := p.anchors.New(h.Text)
	if p.sections == nil && h.Depth == 0 {
		p.opening = p.Len()
	}
	p.printf("<h%d id=\"%s\">%s</h%[1]d>\n", min(h.Depth+2, 6), anchor, h.Text)
	if h.Depth == 0 {
		var link page
		link.printf(`<a href="#%s">%s</a>`, anchor, h.Text)
		p.sections = append(p.sections, link.String())
	}
}

func (p *page) log(l Log) {
	p.printf("<dl class=\"log\" tabindex=\"0\">\n")
	for _, passage := range l.folded() {
		p.printf("<dt>%s</dt>", passage.Label)
		for _, sentence := range passage.Sentences {
			p.printf("<dd>%s</dd>\n", sentence)
		}
	}
	p.printf("</dl>\n")
}

// verbatim puts a line in the element that its first character has in elements, if any.
func (p *page) verbatim(lines []string, elements map[string]markup) {
	p.printf("<pre>")
	for _, line := range lines {
		if element := elements[line[:min(len(line), 1)]]; element != "" {
			p.printf("<%s>%s</%[1]s>\n", element, line)
		} else {
			p.printf("%s\n", line)
		}
	}
	p.printf("</pre>\n")
}

// figure adds a chart, and beside it one laid out for a phone, where the data
// allows. One that cannot be made narrow scrolls, as shrinking would blur its text.
func (p *page) figure(c chart.Chart) {
	full, width := chart.Inline(c, chart.FullWidth)
	narrow, narrowWidth := "", width
	if width == chart.FullWidth {
		narrow, narrowWidth = chart.Inline(c, chart.PhoneWidth)
	}
	const largestTwice = 80_000
	if narrowWidth > chart.PhoneWidth*6/5 || len(full) > largestTwice {
		p.printf("<figure class=\"scroll\" tabindex=\"0\"><div "+
			"style=\"max-width:%dpx;min-width:%dpx\">%s</div></figure>\n", width, width*7/10, markup(full))
		return
	}
	p.printf("<figure><div class=\"full\">%s</div><div class=\"narrow\">%s</div></figure>\n", markup(full),
		markup(narrow))
}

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
