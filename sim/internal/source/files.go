package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A File is one of a game's files, as it was saved.
type File struct {
	Asked string // the name by which it was asked for
	Name  string // the name that it has, which may differ in letter case
	Data  []byte
}

// A Store holds files by names with slashes.
type Store interface {
	// read returns a file. Only the game's own file may be a pipe or a device.
	read(asked string, own bool) (File, error)
}

// Disk is the computer's own files.
var Disk Store = folders{disk{}}

// In returns the files of fsys.
func In(fsys fs.FS) Store { return folders{fsys} }

// Packed is the files of a game that was loaded before.
type Packed []File

func (p Packed) read(asked string, _ bool) (File, error) {
	for _, f := range p {
		if f.Asked == asked {
			return f, nil
		}
	}
	return File{}, errors.New("it was not packed with the game")
}

// disk opens any path, which os.DirFS does not.
type disk struct{}

func (disk) Open(file string) (fs.File, error)     { return os.Open(filepath.FromSlash(file)) }
func (disk) Stat(file string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(file)) }

type folders struct{ fs.FS }

var errTooLarge = fmt.Errorf("it is larger than %d MB, which is the limit", MaxFileBytes>>20)

func (s folders) read(asked string, own bool) (File, error) {
	file := File{Asked: asked, Name: asked}
	info, err := fs.Stat(s.FS, asked)
	if errors.Is(err, fs.ErrNotExist) {
		if file.Name, err = s.respell(asked); err != nil {
			return file, err
		}
		info, err = fs.Stat(s.FS, file.Name)
	}
	switch {
	case err != nil:
		return file, cause(err)
	case info.IsDir():
		return file, errors.New("it is a folder")
	case !own && !info.Mode().IsRegular():
		return file, errors.New("it is not an ordinary file")
	case info.Size() > MaxFileBytes:
		return file, errTooLarge
	}
	f, err := s.Open(file.Name)
	if err != nil {
		return file, cause(err)
	}
	defer func() { _ = f.Close() }()
	if file.Data, err = io.ReadAll(io.LimitReader(f, MaxFileBytes+1)); len(file.Data) > MaxFileBytes {
		return file, errTooLarge
	}
	return file, cause(err)
}

// respell finds a file whose name differs only in letter case or normal form,
// as it would be found on the Windows or macOS where the game was written.
func (s folders) respell(asked string) (string, error) {
	if _, err := fs.Stat(s.FS, asked); err == nil {
		return asked, nil
	}
	folder, base := path.Dir(asked), path.Base(asked)
	if folder != asked {
		if found, err := s.respell(folder); err == nil {
			folder = found
		}
	}
	entries, _ := fs.ReadDir(s.FS, folder) // a folder that cannot be listed has nothing to offer
	var all, same []string
	for _, e := range entries {
		all = append(all, e.Name())
		if name.Lower(name.Plain(e.Name())) == name.Lower(name.Plain(base)) {
			same = append(same, e.Name())
		}
	}
	if len(same) != 1 {
		return "", errors.New("there is no such file" + name.Suggest(base, all))
	}
	return path.Join(folder, same[0]), nil
}

// cause drops the operation and the path from an error, since the message has its own.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// beside returns the name of a file that another one names.
func beside(from, written string) string {
	written = strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")
	if path.IsAbs(written) || len(written) > 2 && written[1:3] == ":/" {
		return written
	}
	return path.Join(path.Dir(from), written)
}
