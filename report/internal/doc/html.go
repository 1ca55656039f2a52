package doc

import (
	"errors"
	"io"
)

// WriteHTML writes the document as one page.
func (d *Document) WriteHTML(w io.Writer) error { return errors.New("pending") }
