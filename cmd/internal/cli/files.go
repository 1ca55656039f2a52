package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/report"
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
	var err error
	c.flags.Visit(func(f *pflag.Flag) {
		if file, ok := f.Value.(outputFile); ok && err == nil {
			err = c.checkFile(f.Name, *file.path)
		}
	})
	if err != nil || c.shared.out == "" {
		return err
	}
	return prepareFolder(c.folder())
}

// prepareFolder tells a bad font, which is bad input, from a bad disk.
func prepareFolder(folder report.Folder) error {
	if err := (report.Folder{Path: folder.Path}).Prepare(); err != nil || folder.Font == "" {
		return err
	}
	if err := folder.Prepare(); err != nil {
		return refusef("%v", err)
	}
	return nil
}

func (c *Call) checkFile(flag, path string) error {
	if info, err := os.Stat(path); err == nil {
		own := slices.ContainsFunc(c.ownFiles(), func(file string) bool {
			other, err := os.Stat(file)
			return err == nil && os.SameFile(info, other)
		})
		switch {
		case own:
			return refusef("--%s would overwrite %s, which is part of the game; name another file", flag, path)
		case info.IsDir():
			return refusef("--%s needs a file, and %s is a folder", flag, path)
		case !info.Mode().IsRegular():
			return nil
		}
	}
	staged, err := stage(resolved(path), []byte("\n"))
	if err != nil {
		return cannotWrite(path, err)
	}
	return os.Remove(staged)
}

// ownFiles lists the loaded game's files on disk. A built-in game has none.
func (c *Call) ownFiles() []string {
	if name, _ := findGame(c.Args[0]); name != "" || c.scenario.Game == nil {
		return nil
	}
	return c.scenario.Game.Files()
}

// save writes a scenario as a rules file whose first encounter has the given name.
func (c *Call) save(path string, s sim.Scenario, name, about string) error {
	content, err := s.Saved(path, name, about)
	if err != nil {
		return err
	}
	if err := writeFile(path, content); err != nil {
		return err
	}
	c.Notef("Saved %s.", path)
	return nil
}

// writeFile replaces a file whole, or not at all. It keeps its permissions, and a link to it.
func writeFile(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A device or a pipe must not be replaced by a file.
		return cannotWrite(path, os.WriteFile(path, content, 0o666))
	}
	target := resolved(path)
	staged, err := stage(target, content)
	if err != nil {
		return cannotWrite(path, err)
	}
	if info, statErr := os.Stat(target); statErr == nil {
		err = os.Chmod(staged, info.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(staged, target)
	}
	if err != nil {
		_ = os.Remove(staged)
	}
	return cannotWrite(path, err)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// stage writes content to a new hidden file beside path, and returns its name.
func stage(path string, content []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".oddsmith-%x", rand.Uint64()))
	return name, create(name, content)
}

// create writes a file that does not exist yet, and leaves none if it fails.
func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	for _, later := range []error{file.Sync(), file.Close()} {
		if err == nil {
			err = later
		}
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}

// cause strips the system call and the path, which may be a staged file's, from an error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
