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

// otherGame is the value of a flag that names a second game, which is loaded with the first.
type otherGame struct {
	pflag.Value
	name *string
	game **sim.Game
}

func gameValue(to **sim.Game) pflag.Value {
	var name string
	return otherGame{textValue(&name), &name, to}
}

// guardInputs loads any second game, and notes every file that the command reads.
func (c *Call) guardInputs() (err error) {
	c.guard = files.Guard{Inputs: c.ownFiles(), Force: c.shared.force}
	c.flags.Visit(func(f *pflag.Flag) {
		other, isGame := f.Value.(otherGame)
		if kind, _ := pflag.UnquoteUsage(f); !isGame && kind == "FILE" {
			c.guard.Inputs = append(c.guard.Inputs, f.Value.String())
		}
		if isGame && err == nil {
			*other.game, err = loadGame(*other.name)
			c.guard.Inputs = append(c.guard.Inputs, filesOf(*other.name, *other.game)...)
		}
	})
	c.guard.Inputs = append(c.guard.Inputs, c.shared.font)
	return err
}

// checkOutputs tries every place that the command line asks to have written.
func (c *Call) checkOutputs() error {
	folder := c.folder()
	names := folder.Names(c.command.Name)
	if folder.Path != "" {
		if err := c.guard.CheckFolder(folder.Path, names); err != nil {
			return err
		}
		if err := folder.Prepare(); err != nil { // only its font is left to be at fault
			return refusef("%v", err)
		}
	}
	var err error
	c.flags.Visit(func(f *pflag.Flag) {
		file, ok := f.Value.(outputFile)
		switch {
		case !ok || err != nil:
		case folder.Path != "" && files.InFolder(*file.path, folder.Path, names):
			err = refusef("--%s %s is also one of the files of --out; name another", f.Name, *file.path)
		default:
			err = c.guard.CheckFile(*file.path)
		}
	})
	return err
}

// folder is where the command's tables and charts go. Its Path is empty if it writes none.
func (c *Call) folder() report.Folder {
	folder := c.command.Folder
	if c.shared.out != "" {
		folder.Path = c.shared.out
	}
	folder.Font, folder.Force, folder.Inputs = c.shared.font, c.guard.Force, c.guard.Inputs
	return folder
}

func (c *Call) ownFiles() []string { return filesOf(c.Args[0], c.scenario.Game) }

// filesOf lists a loaded game's files on disk. A built-in game has none.
func filesOf(name string, game *sim.Game) []string {
	if builtIn, _ := findGame(name); builtIn != "" || game == nil {
		return nil
	}
	return game.Files()
}

// save writes a scenario as a rules file whose first encounter has the given name.
func (c *Call) save(ctx context.Context, path string, s sim.Scenario, name, about string) error {
	content, err := s.Saved(path, name, about)
	if err == nil {
		err = c.write(ctx, path, content, files.YAML)
	}
	if err == nil {
		c.Notef("Saved %s.", path)
	}
	return err
}

// write writes the file of a flag that has an [outputValue].
func (c *Call) write(ctx context.Context, path string, content []byte, comment files.Comment) error {
	return c.unwritten(path, c.guard.WriteFile(ctx, files.File{Path: path, Content: content}, comment))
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
