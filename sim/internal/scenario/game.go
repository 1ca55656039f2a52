package scenario

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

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
	shelf     *engine.Shelf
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
		return nil, Public(found)
	}
	g := &Game{tree: tree, revisions: newRevisions(tree), sides: &recent[*source.Node]{room: recentSides}, shelf: new(engine.Shelf)}
	g.core = sync.OnceValue(tree.Core)
	var err error
	if g.base, err = g.checked(tree.Draft(), append(found, tree.CheckPaths()...)); err != nil {
		return nil, err
	}
	return g, nil
}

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

// fileName returns a file's name as the place that it came from writes it.
func (g *Game) fileName(name string) string {
	if g.onDisk {
		return filepath.FromSlash(name)
	}
	return name
}

// MarshalBinary packs the game's files, compressed, to be read on another machine.
// The same files give the same bytes.
func (g *Game) MarshalBinary() ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for _, f := range g.tree.Files {
		head, err := json.Marshal(packedFile{f.Asked, f.Name, len(f.Data)})
		if err == nil {
			_, err = w.Write(slices.Concat(head, []byte{'\n'}, f.Data))
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}

// A packedFile is the line before each file's bytes in a packed game.
type packedFile struct {
	Asked, Name string
	Size        int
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

func unpack(packed []byte) (source.Packed, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, 2*source.MaxGameBytes))
	if err != nil {
		return nil, err
	}
	var files source.Packed
	for len(files) == 0 || len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{'\n'})
		var f packedFile
		if err := json.Unmarshal(head, &f); err != nil {
			return nil, err
		}
		if f.Size < 0 || f.Size > len(rest) {
			return nil, io.ErrUnexpectedEOF
		}
		files, data = append(files, source.File{Asked: f.Asked, Name: f.Name, Data: rest[:f.Size]}), rest[f.Size:]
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
