package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is a path and the content to give it.
type File struct {
	Path    string
	Content []byte
}

// commit writes each file beside its place, and renames them all once all are whole.
// Until then, ctx or a fault can stop it with nothing changed.
func commit(ctx context.Context, files []File) error {
	var staged []string
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // it is gone if it was renamed
		}
	}()
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		name, err := stage(f)
		if err != nil {
			return err
		}
		staged = append(staged, name)
	}
	for i, f := range files {
		if err := os.Rename(staged[i], f.Path); err != nil {
			return err
		}
	}
	return nil
}

// stage writes a hidden file beside f's place, with the permissions and owner of the file that is there.
func stage(f File) (name string, err error) {
	name = filepath.Join(filepath.Dir(f.Path), ".oddsmith-"+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	if old, err := os.Lstat(f.Path); err == nil && old.Mode().IsRegular() {
		// Some file systems have neither, and only root can give a file away.
		_ = file.Chmod(old.Mode().Perm())
		_ = file.Chown(owner(old))
	}
	if err := fill(file, f.Content); err != nil {
		_ = os.Remove(name)
		return "", err
	}
	return name, nil
}

// fill makes content all that an open file holds, and closes it.
func fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	if err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// try finds out whether a file could be written beside path.
func try(path string) error {
	name, err := stage(File{path, make([]byte, 1<<16)})
	if err != nil {
		return err
	}
	return os.Remove(name)
}

// realFolder creates a folder, and returns its path without links, to which names can safely be joined.
func realFolder(path string) (string, error) {
	if path == "" {
		return ".", nil
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// realFile creates a file's folder, and returns the place that the path leads to.
func realFile(path string) (string, error) {
	folder, name := filepath.Split(path)
	folder, err := realFolder(folder)
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target, nil
	}
	return path, nil
}

// failure words a fault of the disk for the place that the user named, as a staged file's name
// would mean nothing. It passes any other error through.
func failure(place string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", place, e.Err)
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", place, e.Err)
	}
	return err
}
