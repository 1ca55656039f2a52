package draft

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/textfile"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A disk is a game's folder as it was last seen. Names have slashes, and start from the folder unless absolute.
type disk struct {
	folder string
	seen   map[string]sighting // each file that a game has asked for
	named  map[string]bool     // what the game on disk leads to, which may lie outside the folder
}

// A sighting is a file's content, which is nil if there was none to read, and what shows that it was saved again.
type sighting struct {
	content        []byte
	size, modified int64
}

func (d *disk) path(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.folder, name)
}

// inside reports whether a name, which need not exist, stays within the folder when its links are followed.
func (d *disk) inside(name string) bool {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return false
	}
	root, err := os.OpenRoot(d.folder)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(filepath.FromSlash(name))
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

func (d *disk) permits(name string) bool { return d.named[name] || d.inside(name) }

// look returns a file as it is now, and reads it only if it differs from what was known.
func (d *disk) look(name string, known sighting) sighting {
	info, err := os.Stat(d.path(name))
	if err != nil || !info.Mode().IsRegular() || info.Size() > inspect.MaxFileBytes {
		return sighting{}
	}
	now := sighting{known.content, info.Size(), info.ModTime().UnixNano()}
	if now.size != known.size || now.modified != known.modified || known.content == nil {
		if now.content, err = os.ReadFile(d.path(name)); err != nil {
			return sighting{}
		}
	}
	return now
}

// content returns a file as it was last seen, or nil.
func (d *disk) content(name string) []byte {
	if _, known := d.seen[name]; !known {
		d.seen[name] = d.look(name, sighting{})
	}
	return d.seen[name].content
}

// changed looks at each file again, and names those that differ. Unless thorough, it trusts sizes and times.
func (d *disk) changed(thorough bool) (names []string) {
	for name, old := range d.seen {
		known := old
		if thorough {
			known = sighting{}
		}
		now := d.look(name, known)
		if textfile.Same(old.content, now.content) {
			now.content = old.content
		} else {
			names = append(names, name)
		}
		d.seen[name] = now
	}
	return names
}

// An overlay is the disk with some files in place of its own, for one load of a game.
type overlay struct {
	disk  *disk
	files map[string][]byte

	// trusted is for the game on disk. Text that came from the page may name only what that game does, and
	// what is in the folder.
	trusted bool

	read    []string
	refused string // a file outside the folder that it was asked for
}

var errOutside = errors.New("it is outside the workbench's folder; move it there, or name it with another editor")

// find returns a file's content, or else nil if the real disk is to say what is there.
func (o *overlay) find(name string) ([]byte, error) {
	if content := o.files[name]; content != nil {
		return content, nil
	}
	if o.trusted {
		o.disk.named[name] = true
	} else if !o.disk.permits(name) {
		o.refused = name
		return nil, errOutside
	}
	return o.disk.content(name), nil
}

func memoryFile(name string, content []byte) (fs.File, error) {
	return fstest.MapFS{path.Base(name): {Data: content}}.Open(path.Base(name))
}

func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	content, err := o.find(name)
	if err != nil {
		return nil, err
	}
	if content == nil {
		return os.Stat(o.disk.path(name))
	}
	file, err := memoryFile(name, content)
	if err != nil {
		return nil, err
	}
	return file.Stat()
}

func (o *overlay) Open(name string) (fs.File, error) {
	content, err := o.find(name)
	if err != nil {
		return nil, err
	}
	if content == nil { // a folder to list, or a file that cannot be read
		return os.Open(o.disk.path(name))
	}
	o.read = append(o.read, name)
	return memoryFile(name, content)
}
