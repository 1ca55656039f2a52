package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Change is new content for a file that the user asked to have changed.
type Change struct {
	Path          string
	Before, After []byte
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
