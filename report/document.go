package report

import (
	"io"

	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// A Document presents one result. It never changes, and is safe for concurrent use.
// Its JSON keys and CSV columns are stable; its wording and looks are not.
type Document struct{ body *doc.Document }

// WriteText writes the document for a terminal, within 80 columns where it can.
func (d *Document) WriteText(w io.Writer) error { return d.body.WriteText(w) }

// WriteJSON writes the result as one JSON object. A figure that is not finite is null.
func (d *Document) WriteJSON(w io.Writer) error { return d.body.WriteJSON(w) }

// WriteHTML writes the document as one page, with its charts, that needs no other file and no network.
func (d *Document) WriteHTML(w io.Writer) error { return d.body.WriteHTML(w) }
