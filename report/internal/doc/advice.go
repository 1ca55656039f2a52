package doc

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/option"
)

// Advice is a [Paragraph], or if Small a [Note], that ends by pointing to some of the caller's options.
// It reads well without them, and a front end adds its names for them: "Give more fights (-n)."
type Advice struct {
	Text    string
	Options []option.Name
	Small   bool
}

// Values are options for the user to copy, such as those that give a party.
type Values []option.Value

// A replay is the subtitle of an included document that says how to get its result again.
type replay struct {
	subtitle string
	again    Values
}

func (Advice) block() {}
func (Values) block() {}
func (replay) block() {}

// Advise adds a paragraph that points to options.
func (d *Document) Advise(text string, options ...option.Name) { d.Add(Advice{text, options, false}) }

// Hint adds small print that points to options.
func (d *Document) Hint(text string, options ...option.Name) { d.Add(Advice{text, options, true}) }

// spelled turns a block that speaks of options into plain text, and returns any other as it is.
func spelled(s option.Speller, block Block) Block {
	switch b := block.(type) {
	case Advice:
		if b.Small {
			return Note(option.Advise(s, b.Text, b.Options...))
		}
		return Paragraph(option.Advise(s, b.Text, b.Options...))
	case Values:
		return b.lines(s)
	case replay:
		return Note(b.text(s))
	}
	return block
}

func (v Values) lines(s option.Speller) Lines {
	if s != nil {
		return s.Values(v)
	}
	parts := make([]string, len(v))
	for i, value := range v {
		parts[i] = string(value.Name) + " " + value.Text
	}
	return Lines{strings.Join(parts, "; ")}
}

func (r replay) text(s option.Speller) string {
	if len(r.again) == 0 {
		return r.subtitle
	}
	return r.subtitle + " To see it again: " + strings.Join(r.again.lines(s), " ")
}

func (d *Document) subtitle() string { return replay{d.Subtitle, d.Again}.text(d.Speller) }
