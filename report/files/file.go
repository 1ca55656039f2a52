package files

import (
	"bytes"
	"context"
	"fmt"
	"os"
)

// A Comment is how a format writes a line that its readers pass over, with %s for the text.
type Comment string

// The formats of single files.
const (
	YAML Comment = "# %s\n"
	XML  Comment = "<!-- %s -->\n"
)

// stamp is the last line of a single file. Its words are part of the format, as they are compared.
func stamp(content []byte) string {
	return "Oddsmith wrote this file, and replaces it only if unedited: " + checksum(content)
}

func stamped(content []byte) bool {
	content = unixLines(content)
	last := bytes.LastIndexByte(bytes.TrimSuffix(content, []byte("\n")), '\n') + 1
	text, line := stamp(content[:last]), string(content[last:])
	return line == fmt.Sprintf(string(YAML), text) || line == fmt.Sprintf(string(XML), text)
}

// isStream reports whether a path is a device or a pipe, or the file that standard output goes to.
// Those are written to, and never replaced.
func (g Guard) isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	stdout, err := os.Stdout.Stat()
	return !info.Mode().IsRegular() || err == nil && os.SameFile(info, stdout) && !g.isInput(path)
}

// place returns where a single file goes, if it may go there.
func (g Guard) place(path string, own func([]byte) bool) (string, error) {
	target, err := realFile(path)
	if err != nil {
		return "", failure(path, err)
	}
	return target, g.permit(path, target, own)
}

// CheckFile finds out whether [Guard.WriteFile] could write to path. It creates the file's folder.
func (g Guard) CheckFile(path string) error {
	if g.isStream(path) {
		return nil
	}
	target, err := g.place(path, stamped)
	if err != nil {
		return err
	}
	return failure(path, try(target))
}

// WriteFile writes lines of text, and then their checksum as a comment. It follows a link.
func (g Guard) WriteFile(ctx context.Context, f File, comment Comment) error {
	content := fmt.Appendf(bytes.Clone(f.Content), string(comment), stamp(unixLines(f.Content)))
	if g.isStream(f.Path) {
		return failure(f.Path, appendTo(f.Path, content))
	}
	target, err := g.place(f.Path, stamped)
	if err != nil {
		return err
	}
	return failure(f.Path, commit(ctx, []File{{target, content}}))
}

func appendTo(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(content)
	return err
}

// Create writes files that are the user's own from then on, so they get no checksum and replace nothing.
func (g Guard) Create(ctx context.Context, files []File) error {
	placed := make([]File, len(files))
	for i, f := range files {
		target, err := g.place(f.Path, nil)
		if err != nil {
			return err
		}
		placed[i] = File{target, f.Content}
	}
	return failure(files[0].Path, commit(ctx, placed))
}

// Discard removes a file that the caller itself has written.
func Discard(path string) error { return os.Remove(path) }

// Move gives another name to a file that the caller itself has written.
func Move(from, to string) error { return os.Rename(from, to) }
