// Package draft holds a game's unsaved changes: in memory as the edited files, and on disk in a folder of their
// own, so that they outlive the program. No file of the game changes until [Draft.Save].
//
// The files of a draft are always what its changes make of the files on disk. So any change is undone by making
// the others again, and a file that was saved elsewhere is merged in the same way.
//
// The package depends on sim, report/files and textfile.
package draft

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/textfile"
	"github.com/oddsmith/oddsmith/sim"
)

// A Draft is one game with its unsaved changes. It is not safe for concurrent use.
type Draft struct {
	File   string // the game's own, in the folder
	Notice string // what the last step did, if that needs saying

	version
	disk   *disk
	saved  *sim.Game // as the disk has it, or nil
	good   *sim.Game // the last that had no fault, or nil
	names  []string  // the files of that one
	store  *store
	atRisk bool // the changes could not be stored
	edits  int  // rises with each change to the files or to the list of changes
}

// A version is some changes, and what they come to. It never changes.
type version struct {
	changes []Change
	base    map[string][]byte // each edited file as the disk had it, or nil
	files   map[string][]byte // and as it is now

	loaded *loaded // nil until it is needed
}

// A loaded is what came of reading a version's files.
type loaded struct {
	game    *sim.Game
	err     error
	read    []string
	refused string
}

// Open reads a game of a folder, with the changes that were left unsaved. The game may have faults, or no file yet.
func Open(folder, file string) *Draft {
	d := &Draft{File: file, store: newStore(folder, file)}
	d.disk = &disk{folder: folder, seen: map[string]sighting{}}
	d.loadSaved()
	d.good = d.saved
	d.restore()
	d.settle()
	if d.Notice == "" && len(d.Changes()) > 0 {
		d.Notice = "The unsaved changes of last time are back."
	}
	return d
}

func (d *Draft) loadSaved() {
	d.disk.named = map[string]bool{}
	onDisk := &overlay{disk: d.disk, trusted: true}
	d.saved, _ = sim.LoadFS(onDisk, d.File) // a draft without changes has the same fault
}

// load reads a version's files, once.
func (d *Draft) load(v *version) *loaded {
	if v.loaded != nil {
		return v.loaded
	}
	if len(v.files) == 0 && d.saved != nil {
		v.loaded = &loaded{game: d.saved, read: d.saved.Files()}
		return v.loaded
	}
	files := &overlay{disk: d.disk, files: v.files}
	game, err := sim.LoadFS(files, d.File)
	v.loaded = &loaded{game, err, files.read, files.refused}
	return v.loaded
}

// become makes a version the draft's, in memory.
func (d *Draft) become(v version) {
	if l := d.load(&v); l.game != nil {
		d.good, d.names = l.game, l.read
	}
	d.version = v
	d.edits++
}

// commit makes a version the draft's, and stores it.
func (d *Draft) commit(v version, notice string) {
	d.become(v)
	d.Notice = notice
	err := d.store.write(v)
	if d.atRisk = err != nil && d.Unsaved(); d.atRisk {
		d.Notice = strings.TrimSpace(notice + " The unsaved changes would not outlive the program: " + err.Error() + ".")
	}
}

// content returns a file of a version, or nil.
func (d *Draft) content(v version, name string) []byte {
	if content, edited := v.files[name]; edited {
		return content
	}
	return d.disk.content(name)
}

// with returns a version in which a file has other content.
func (d *Draft) with(v version, name string, content []byte) version {
	base, edited := v.base[name]
	if !edited {
		base = d.disk.content(name)
	}
	v = v.without(name)
	if !textfile.Same(content, base) {
		v.base[name], v.files[name] = base, content
	}
	return v
}

// without returns a version in which a file is as the disk has it.
func (v version) without(name string) version {
	other := version{changes: v.changes, base: map[string][]byte{}, files: map[string][]byte{}}
	maps.Copy(other.base, v.base)
	maps.Copy(other.files, v.files)
	delete(other.base, name)
	delete(other.files, name)
	return other
}

// Edits rises whenever the draft changes.
func (d *Draft) Edits() int { return d.edits }

// Game returns the game with the changes, or its faults.
func (d *Draft) Game() (*sim.Game, error) { return d.loaded.game, d.loaded.err }

// LastGood is the last game that had no fault, or nil.
func (d *Draft) LastGood() *sim.Game { return d.good }

// Saved is the game as the disk has it, or nil if that has faults.
func (d *Draft) Saved() *sim.Game { return d.saved }

// Original is the game without the designer's changes, or nil if that has faults.
func (d *Draft) Original() *sim.Game {
	v, err := d.replay(slices.DeleteFunc(slices.Clone(d.changes), func(c Change) bool { return !c.Start }))
	if err != nil {
		return nil
	}
	return d.load(&v).game
}

// AtRisk reports whether the changes are in memory alone, as they could not be stored.
func (d *Draft) AtRisk() bool { return d.atRisk }

// Unsaved reports whether [Draft.Save] has anything to write.
func (d *Draft) Unsaved() bool { return len(d.files) > 0 }

// Edited reports whether Save would write a file.
func (d *Draft) Edited(name string) bool { return d.files[name] != nil }

// Files names the game's files, its own first. While it has faults, those that it had before are among them.
func (d *Draft) Files() (names []string) {
	for _, name := range slices.Concat([]string{d.File}, d.names, d.loaded.read, slices.Sorted(maps.Keys(d.files))) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Content returns one of [Draft.Files], with the changes.
func (d *Draft) Content(name string) ([]byte, error) {
	if !slices.Contains(d.Files(), name) {
		return nil, refusef("%q is not one of the game's files", name)
	}
	return d.content(d.version, name), nil
}

// Holds reports whether a file of the folder, be it the game's or not, has just that content.
func (d *Draft) Holds(name string, content []byte) bool {
	return d.disk.permits(name) && textfile.Same(d.content(d.version, name), content)
}

// Exists reports whether the disk or the draft has a file of that name in the folder.
func (d *Draft) Exists(name string) bool { return d.Edited(name) || exists(d.disk.path(name)) }

// ErrStale is the fault of a request that was made for another version of a file.
var ErrStale = errors.New("the file has changed")

// refusef returns the error for a request that cannot be met.
func refusef(format string, args ...any) error {
	return sim.Problems{{Message: fmt.Sprintf(format, args...)}}
}
