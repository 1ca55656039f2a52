package report

import (
	"io"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Document presents one result. It never changes, and is safe for concurrent use.
// Its JSON keys and CSV columns are stable; its wording and looks are not.
type Document struct{ body *doc.Document }

// A FrontEnd is what the program that shows a document adds to it. It is not promised.
type FrontEnd struct {
	Speller  option.Speller // names the options that advice points to
	Warnings []sim.Problem  // all that the user was warned of, for the JSON
}

// For returns the document as a front end shows it.
func (d *Document) For(f FrontEnd) *Document {
	body := *d.body
	body.Speller, body.Warnings = f.Speller, f.Warnings
	return &Document{&body}
}

// WriteText writes the document for a terminal, within 80 columns where it can.
func (d *Document) WriteText(w io.Writer) error { return d.body.WriteText(w) }

// WriteJSON writes the result as one JSON object. A figure that is not finite is null.
func (d *Document) WriteJSON(w io.Writer) error { return d.body.WriteJSON(w) }

// WriteHTML writes the document as one page, with its charts, that needs no other file and no network.
func (d *Document) WriteHTML(w io.Writer) error { return d.body.WriteHTML(w) }

// View lays the document out for a front end that draws its own page. It is not promised.
func (d *Document) View() view.Page { return view.Of(d.body) }

// WriteJSON writes a program's own result as [Document.WriteJSON] writes a study's: the keys
// that every document has, then those of result, which must encode as a JSON object.
func WriteJSON(w io.Writer, command string, o analysis.Origin, result any) error {
	return newDocument(command, o, result, "").WriteJSON(w)
}
