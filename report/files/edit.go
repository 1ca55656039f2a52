package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Change is new content for a file that the user asked to have changed.
type Change struct {
	Path          string
	Before, After []byte
	Copy          string // unless empty, a new file to keep Before in
}

// CopyName returns the first of NAME.bak.EXT, NAME.bak2.EXT and so on that no file has.
func CopyName(path string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + ".bak"
	for n, name := 2, stem+extension; ; n, name = n+1, stem+strconv.Itoa(n)+extension {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// keepCopy writes a change's copy, with the permissions of its file, and never over another.
func keepCopy(c Change) error {
	info, err := os.Stat(c.Path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.Copy, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	if err := fill(file, c.Before); err != nil {
		return errors.Join(err, os.Remove(c.Copy))
	}
	return nil
}

// CheckEdit finds out whether [Edit] could change a file.
func CheckEdit(path string) error {
	if info, err := os.Stat(path); err == nil && readOnly(info) {
		return &RefusedError{path, ReadOnly}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return &RefusedError{path, ReadOnly}
	}
	if err != nil {
		return failure(path, err)
	}
	defer file.Close()
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return failure(path, err)
	}
	return failure(path, try(target))
}

// Edit makes all of the changes or none. Each file keeps its owner, permissions and links.
func Edit(ctx context.Context, changes []Change) error {
	for _, c := range changes {
		if now, err := os.ReadFile(c.Path); err != nil || !bytes.Equal(now, c.Before) {
			return &RefusedError{c.Path, Changed}
		}
		if err := CheckEdit(c.Path); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, c := range changes {
		if c.Copy == "" {
			continue
		}
		if err := keepCopy(c); err != nil {
			dropCopies(changes[:i])
			return failure(c.Copy, err)
		}
	}
	err := rewriteAll(changes)
	if err != nil {
		dropCopies(changes)
	}
	return err
}

// dropCopies removes the copies of the files that are as they were.
func dropCopies(changes []Change) {
	for _, c := range changes {
		if now, _ := os.ReadFile(c.Path); c.Copy != "" && bytes.Equal(now, c.Before) {
			_ = os.Remove(c.Copy) // a spare copy does no harm
		}
	}
}

// rewriteAll puts back the files that it has changed if one fails.
func rewriteAll(changes []Change) error {
	for i, c := range changes {
		err := failure(c.Path, rewrite(c.Path, c.After))
		if err == nil {
			continue
		}
		for _, done := range changes[:i] {
			if undoing := failure(done.Path, rewrite(done.Path, done.Before)); undoing != nil {
				err = errors.Join(err, fmt.Errorf("%s keeps its new values: %w", done.Path, undoing))
			}
		}
		return err
	}
	return nil
}

// rewrite renames a new file over the old one where that loses nothing. Otherwise it writes into
// the old one, as editors do, while the staged copy stands by in case that is cut short.
func rewrite(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	staged, err := stage(File{path, content})
	if err != nil {
		return err
	}
	old, oldErr := os.Stat(path)
	fresh, freshErr := os.Stat(staged)
	if oldErr == nil && freshErr == nil && replaceable(old, fresh) {
		defer os.Remove(staged)
		return os.Rename(staged, path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		if err := fill(file, content); err != nil {
			return fmt.Errorf("%s may be damaged, and its new content is in %s: %s", path, staged, err.Error())
		}
	}
	return errors.Join(err, os.Remove(staged))
}
