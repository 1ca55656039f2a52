package doc

import (
	"io"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim/option"
)

const (
	screenWidth   = 80
	screenHeight  = 24
	partialNotice = "Partial result: interrupted before the end. It covers only what was finished."
)

var levelMarks = [...]string{Bad: "✗ ", Warning: "! ", Info: "• ", Good: "✓ "}

// A screen collects lines of text.
type screen struct {
	speller option.Speller
	lines   []string
	glued   bool // the next block follows without an empty line
}

// WriteText writes the document for a terminal.
func (d *Document) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(append(d.lines(), ""), "\n"))
	return err
}

// FitsScreen reports whether a terminal of the usual size shows all of the document at once.
func (d *Document) FitsScreen() bool { return len(d.lines()) <= screenHeight }

func (d *Document) lines() []string {
	s := screen{speller: d.Speller}
	s.wrap("", "", d.Title)
	s.wrap("", "", d.subtitle())
	if d.Partial {
		s.wrap("", "", partialNotice)
	}
	s.blocks(d.Blocks)
	return s.lines
}

func (s *screen) line(text string) { s.lines = append(s.lines, strings.TrimRight(text, " ")) }

// gap parts the next block from the last.
func (s *screen) gap() {
	if len(s.lines) > 0 && !s.glued && s.lines[len(s.lines)-1] != "" {
		s.line("")
	}
	s.glued = false
}

func within(width int) func(string) bool {
	return func(line string) bool { return plain.Width(line) <= width }
}

// wrap adds text, with one indent for its first line and one for the rest.
func (s *screen) wrap(first, rest, text string) {
	if text == "" {
		return
	}
	for _, line := range plain.Wrap(plain.Safe(text), within(screenWidth-plain.Width(rest))) {
		s.line(first + line)
		first = rest
	}
}

func (s *screen) blocks(blocks []Block) {
	for _, block := range blocks {
		switch b := spelled(s.speller, block).(type) {
		case Heading:
			s.heading(b)
		case Paragraph:
			s.gap()
			s.wrap("", "", string(b))
		case Note:
			s.glued = false
			s.wrap("", "", string(b))
		case Findings:
			s.gap()
			for _, found := range b {
				s.wrap(levelMarks[found.Level], "  ", found.Text)
			}
		case Log:
			s.log(b)
		case Lines:
			s.verbatim(b)
		case Diff:
			s.verbatim(b)
		case *Table:
			s.table(b)
		case Histogram:
			s.histogram(b)
		case TextOnly:
			s.blocks(b)
		case Folded:
			s.heading(Heading{b.Summary, 1})
			s.blocks(b.Blocks)
		}
	}
}

func (s *screen) heading(h Heading) {
	s.glued = false
	s.gap()
	text := plain.Safe(h.Text)
	if rest := screenWidth - plain.Width(text) - 4; h.Depth == 0 && rest > 0 {
		s.line("── " + text + " " + strings.Repeat("─", rest))
	} else {
		s.wrap("", "", text)
	}
	s.glued = true
}

// verbatim never wraps, as a line may be copied into a shell or a file.
func (s *screen) verbatim(lines []string) {
	s.gap()
	for _, line := range lines {
		s.line(plain.Safe(line))
	}
}

func (s *screen) log(l Log) {
	s.gap()
	for _, p := range l.folded() {
		s.wrap("", "", p.Label)
		for _, sentence := range p.Sentences {
			s.wrap("  ", "    ", sentence)
		}
	}
}
