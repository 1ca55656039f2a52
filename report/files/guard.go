// Package files is the one place where Oddsmith writes to disk, and it loses no file.
//
//   - A file that the work has read is never replaced, by whatever name or link. [Edit] alone changes one.
//   - Any other file is replaced only if it is empty, or Oddsmith wrote it and nobody has changed
//     it since, or by force. A checksum tells: in the last line of a single file, and in
//     the [Index] for the files of a folder, as a CSV table has no room for one.
//   - The files of one call appear whole and together, or not at all.
//
// Each way of writing has a check, which finds the same faults before the work is done.
//
// The package serves report and Oddsmith's own front ends, and is not promised. It depends on sim/option.
package files

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/oddsmith/oddsmith/sim/option"
)

// A Guard decides what may be replaced. The zero Guard replaces only Oddsmith's own output.
type Guard struct {
	Inputs []string // the files that were read
	Force  bool     // replace any other file
}

// A Reason is why a file is left alone.
type Reason int

// The reasons. Force overrides Foreign, Exists, and ReadOnly outside [Edit].
const (
	Input    Reason = iota // the work has read it
	Foreign                // it has no checksum of Oddsmith's, or no longer matches it
	Exists                 // a new file was asked for
	ReadOnly               // its permissions forbid writing
	Folder                 // a folder has its name
	Changed                // it was saved again after the work read it
	NoFolder               // a file or a link has the name of a subfolder
)

// A RefusedError says that nothing was written, because of one file.
type RefusedError struct {
	Path   string
	Reason Reason
}

func (e *RefusedError) Error() string {
	return e.Path + [...]string{
		Input:    " is one of the files that were read, and is never replaced; write somewhere else",
		Foreign:  " is not known to be Oddsmith's own output, unedited; write somewhere else, or replace it by force",
		Exists:   " already exists; write somewhere else, or replace it by force",
		ReadOnly: " is read-only",
		Folder:   " is a folder, where a file is to be written",
		Changed:  " has changed since it was read, so nothing was written",
		NoFolder: " is a file or a link, where a folder is to be written",
	}[e.Reason]
}

// permit returns nil if the file at path may be replaced or removed. own says whether some
// content is Oddsmith's, and is nil where only a new file will do. name is the path as the user knows it.
func (g Guard) permit(name, path string, own func(content []byte) bool) error {
	entry, err := os.Lstat(path)
	if err != nil {
		return nil //nolint:nilerr // there is no file, or else writing will fail and say why
	}
	reason := Foreign
	switch {
	case g.isInput(path):
		return &RefusedError{name, Input}
	case entry.IsDir():
		return &RefusedError{name, Folder}
	case g.Force:
		return nil
	case own == nil:
		reason = Exists
	default:
		if content, ok := regularContent(path); !ok || len(content) > 0 && !own(content) {
			break
		}
		if !readOnly(entry) {
			return nil
		}
		reason = ReadOnly
	}
	return option.Suggest(&RefusedError{name, reason}, option.Force)
}

// regularContent reads a file, but not through a link, nor from a pipe that could keep it waiting.
func regularContent(path string) ([]byte, bool) {
	if entry, err := os.Lstat(path); err != nil || !entry.Mode().IsRegular() {
		return nil, false
	}
	content, err := os.ReadFile(path)
	return content, err == nil
}

// isInput compares files and not names, so that no link, letter case or ".." hides one.
func (g Guard) isInput(path string) bool {
	return slices.ContainsFunc(g.Inputs, func(input string) bool { return sameFile(path, input) })
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// readOnly goes by the permissions, which say what the user wants even where the user may override them.
func readOnly(info fs.FileInfo) bool { return info.Mode().Perm()&0o222 == 0 }

// checksum is the first 16 digits of SHA-256.
func checksum(content []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(content)) }

// unixLines undoes what version control does to a text file on Windows, which is no edit.
func unixLines(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
