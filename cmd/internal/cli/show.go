package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"syscall"
	"time"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

// partialGrace is how long an interrupted command may spend on its files.
const partialGrace = 750 * time.Millisecond

// present prints a study's result, even a partial one, and returns the study's
// error or else its own. document is the study's function in package report.
func present[R any](ctx context.Context, c *Call, document func(*R) *report.Document, result *R, studyErr error) error {
	if result == nil || errors.Is(context.Cause(ctx), errStale) {
		return studyErr
	}
	if err := c.show(ctx, document(result), c.folder()); err != nil {
		return err
	}
	return studyErr
}

// folder is where --out says that files go. Its Path is empty without the flag.
func (c *Call) folder() report.Folder { return report.Folder{Path: c.shared.out, Font: c.shared.font} }

// show prints a document as text or JSON, then writes its files if the folder has a path.
func (c *Call) show(ctx context.Context, d *report.Document, folder report.Folder) error {
	write := d.WriteText
	if *c.shared.json {
		write = d.WriteJSON
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	if err := c.print(text.String()); err != nil || folder.Path == "" {
		return err
	}
	if ctx.Err() != nil { // the study was interrupted, and what it finished is worth a moment more
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), partialGrace)
		defer cancel()
	}
	warnings, err := d.WriteFolder(ctx, folder)
	if errors.Is(err, context.DeadlineExceeded) {
		c.Notef("Nothing was written to %s.", folder.Path)
		return context.Canceled
	}
	if err != nil {
		return err
	}
	for _, w := range warnings {
		c.Notef("warning: %s", w)
	}
	c.Notef("Wrote the tables and charts to %s.", folder.Path)
	return nil
}

// print writes to standard output. A reader that has had enough, as head has, is no failure.
func (c *Call) print(text string) error {
	c.progress.stop()
	_, err := io.WriteString(c.Out, text)
	if closedPipe(err) {
		c.unread = true
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot write to standard output: %w", cause(err))
	}
	return nil
}

func closedPipe(err error) bool {
	if errno, ok := errors.AsType[syscall.Errno](err); ok && runtime.GOOS == "windows" {
		const brokenPipe, noData = 109, 232
		return errno == brokenPipe || errno == noData
	}
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe)
}

// printJSON prints the document of a command that measures nothing.
func (c *Call) printJSON(rulesHash string, keys any) error {
	var text bytes.Buffer
	if err := report.WriteJSON(&text, c.command.Name, analysis.Origin{Seed: defaultSeed, RulesHash: rulesHash}, keys); err != nil {
		return err
	}
	return c.print(text.String())
}
