package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/files"
)

// partialGrace is how long an interrupted command may spend on its files.
const partialGrace = 750 * time.Millisecond

// present prints a study's result, even a partial one, and returns the study's
// error or else its own. document is the study's function in package report.
func present[R any](
	ctx context.Context, c *Call, document func(*R) *report.Document, result *R, studyErr error,
) error {
	if result == nil || errors.Is(context.Cause(ctx), errStale) {
		return studyErr
	}
	if c.outcome != nil {
		c.outcome.Result = result
	}
	if err := c.show(ctx, document(result)); err != nil {
		return err
	}
	return studyErr
}

// show prints a document as text or JSON, and writes its files if it has a folder.
func (c *Call) show(ctx context.Context, d *report.Document) error {
	if c.fought != nil {
		c.warn(c.fought())
	}
	d = d.For(report.FrontEnd{Speller: flagSpeller{}, Warnings: c.warnings})
	if c.outcome != nil {
		c.outcome.Document, c.outcome.Warnings = d, c.warnings
		return nil
	}
	if !c.shared.json {
		if err := c.printFrom(d.WriteText); err != nil {
			return err
		}
		return c.writeFolder(ctx, d)
	}
	// The JSON is printed as the folder has it, with the list of its files.
	err := c.writeFolder(ctx, d)
	if folder := c.folder().Path; folder != "" && err == nil {
		if index, err := os.ReadFile(folder + "/" + files.Index); err == nil {
			return c.print(string(index))
		}
	}
	return cmp.Or(c.printFrom(d.WriteJSON), err)
}

func (c *Call) writeFolder(ctx context.Context, d *report.Document) error {
	folder := c.folder()
	if folder.Path == "" {
		return nil
	}
	if ctx.Err() != nil { // the study was interrupted, and what it finished is worth a moment more
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), partialGrace)
		defer cancel()
	}
	warnings, err := d.WriteFolder(ctx, folder)
	if err != nil {
		return c.unwritten(folder.Path, err)
	}
	for _, w := range warnings {
		c.Notef("warning: %s", w)
	}
	c.Notef("Wrote the tables and charts to %s.", folder.Path)
	return nil
}

func (c *Call) printFrom(write func(io.Writer) error) error {
	var text strings.Builder
	if err := write(&text); err != nil {
		return err
	}
	return c.print(text.String())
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
func (c *Call) printJSON(keys any) error {
	origin := analysis.Origin{Seed: defaultSeed}
	if c.work != nil {
		origin.RulesHash, origin.Files, origin.RuleWarnings = c.work.Outline.Hash, c.work.Files, c.warnings
	}
	return c.printFrom(func(w io.Writer) error { return report.WriteJSON(w, c.command.Name, origin, keys) })
}
