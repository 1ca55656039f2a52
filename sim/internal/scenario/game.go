package scenario

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Game is a rules file with its includes and sheets, read and checked. It
// never changes, and is safe for concurrent use.
type Game struct {
	tree      *source.Tree
	core      func() *source.Core
	onDisk    bool
	base      *Revision
	revisions *recent[*Revision]
	sides     *recent[*source.Node]
	programs  *engine.Programs
	policy    *atomic.Pointer[solvedPolicy]
}

// Load reads a rules file. Faults in it come all at once, as [Problems].
func Load(path string) (*Game, error) {
	g, err := load(source.Disk, filepath.ToSlash(path))
	if err != nil {
		return nil, err
	}
	g.onDisk = true
	return g, nil
}

// LoadFS is [Load] for a file of fsys.
func LoadFS(fsys fs.FS, name string) (*Game, error) { return load(source.In(fsys), name) }

func load(store source.Store, name string) (*Game, error) {
	tree, found := source.Load(store, name)
	if tree == nil {
		return nil, refusal(found)
	}
	return gameOf(tree, found)
}

// gameOf checks a tree. Its problems come together with those found in reading it.
func gameOf(tree *source.Tree, found diag.List) (*Game, error) {
	g := &Game{tree: tree, revisions: newRevisions(tree), sides: newRecent[*source.Node](recentSides)}
	g.core = sync.OnceValue(tree.Core)
	var err error
	if g.base, err = g.checked(tree.Draft(), append(found, tree.CheckPaths()...)); err != nil {
		return nil, err
	}
	g.programs, g.policy = engine.NewPrograms(g.base.rules), new(atomic.Pointer[solvedPolicy])
	return g, nil
}

// Programs returns what has been compiled for a game.
func Programs(g *Game) *engine.Programs { return g.programs }

// Files lists the files that the game was read from, its own first.
func (g *Game) Files() []string {
	var names []string
	for _, f := range g.tree.Files {
		if name := g.fileName(f.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Stale returns the first of the game's files that is no longer on the disk as it was read, or "".
func (g *Game) Stale() string {
	for _, f := range g.tree.Files {
		name := g.fileName(f.Name)
		if info, err := os.Stat(name); !g.onDisk || err == nil && !info.Mode().IsRegular() {
			continue // a pipe cannot be read again
		}
		if now, err := os.ReadFile(name); err != nil || !bytes.Equal(now, f.Data) {
			return name
		}
	}
	return ""
}

// fileName returns a file's name as the place that it came from writes it.
func (g *Game) fileName(name string) string {
	if g.onDisk {
		return filepath.FromSlash(name)
	}
	return name
}

// MarshalBinary packs the game's files as a zip archive, to be read on another machine.
// The same files give the same bytes.
func (g *Game) MarshalBinary() ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range g.tree.Files {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: f.Name, Comment: f.Asked, Method: zip.Deflate})
		if err == nil {
			_, err = w.Write(f.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// UnmarshalBinary loads a game that MarshalBinary packed. It reads no file.
func (g *Game) UnmarshalBinary(data []byte) error {
	files, err := unpack(data)
	if err != nil {
		return fmt.Errorf("not a packed game: %w", err)
	}
	loaded, err := load(files, files[0].Asked)
	if err != nil {
		return err
	}
	*g = *loaded
	return nil
}

func unpack(packed []byte) (files source.Packed, err error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // the names are never opened
		return nil, err
	}
	room := uint64(source.MaxGameBytes)
	for _, f := range archive.File {
		if f.UncompressedSize64 > room { // reading fails past the stated size
			return nil, errors.New("its files are too large")
		}
		room -= f.UncompressedSize64
		r, err := f.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(r)
		if err != nil {
			return nil, err
		}
		files = append(files, source.File{Asked: f.Comment, Name: f.Name, Data: data})
	}
	if files == nil {
		return nil, errors.New("it has no files")
	}
	return files, nil
}

// DiskFiles is [Game.Files] for a game that was read from disk, and none for any other.
func DiskFiles(g *Game) []string {
	if !g.onDisk {
		return nil
	}
	return g.Files()
}
