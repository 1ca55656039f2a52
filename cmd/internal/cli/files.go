package cli

import (
	"context"
	"errors"
	"io/fs"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
)

// outputFile is the value of a flag that names a file to write, such as --save. It
// is tried before the command starts, so that a fault does not cost a long study.
type outputFile struct {
	pflag.Value
	path *string
}

func outputValue(to *string) pflag.Value { return outputFile{textValue(to), to} }

// checkOutputs tries every place that the command line asks to have written.
func (c *Call) checkOutputs() error {
	guard := &c.work.Guard
	guard.Inputs = append(guard.Inputs, c.shared.font)
	c.flags.Visit(func(f *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(f); kind == "FILE" && f.Value.Type() == "string" { // a program's own
			guard.Inputs = append(guard.Inputs, f.Value.String())
		}
	})
	folder := c.folder()
	names := folder.Names(c.command.Name)
	if folder.Path != "" {
		if err := guard.CheckFolder(folder.Path, names); err != nil {
			return err
		}
		if err := folder.Prepare(); err != nil { // only its font is left to be at fault
			return refusef("%v", err)
		}
	}
	return c.given(func(f *pflag.Flag) error {
		file, ok := f.Value.(outputFile)
		switch {
		case !ok:
			return nil
		case folder.Path != "" && files.InFolder(*file.path, folder.Path, names):
			return refusef("--%s %s is also one of the files of --out; name another", f.Name, *file.path)
		}
		return guard.CheckFile(*file.path)
	})
}

// folder is where the command's tables and charts go. Its Path is empty if it writes none.
func (c *Call) folder() report.Folder {
	folder := c.command.Folder
	if c.shared.out != "" {
		folder.Path = c.shared.out
	}
	folder.Font, folder.Force, folder.Inputs = c.shared.font, c.work.Guard.Force, c.work.Guard.Inputs
	return folder
}

// save writes a scenario as a rules file whose first encounter has the given name.
func (c *Call) save(ctx context.Context, path string, s sim.Scenario, name, about string) error {
	if err := c.work.Save(ctx, path, s, name, about); err != nil {
		return c.unwritten(path, err)
	}
	c.Notef("Saved %s.", path)
	return nil
}

// write writes the file of a flag that has an [outputValue].
func (c *Call) write(ctx context.Context, path string, content []byte, comment files.Comment) error {
	return c.unwritten(path, c.work.Guard.WriteFile(ctx, files.File{Path: path, Content: content}, comment))
}

// unwritten tells the user if it was an interruption that kept a place from being written.
func (c *Call) unwritten(place string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		c.Notef("Nothing was written to %s.", place)
		return context.Canceled
	}
	return err
}

// cause strips the system call and the path from an error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
