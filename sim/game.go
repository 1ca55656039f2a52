package sim

import (
	"errors"
	"io/fs"
)

var errPending = errors.New("pending")

// A Game is a rules file with its includes and sheets, read and checked. It
// never changes, and is safe for concurrent use.
type Game struct{}

// Load reads a rules file. Faults in it come all at once, as [Problems].
func Load(path string) (*Game, error) { return nil, errPending }

// LoadFS is [Load] for a file of fsys.
func LoadFS(fsys fs.FS, name string) (*Game, error) { return nil, errPending }

// Files lists the files that the game was read from, its own first.
func (g *Game) Files() []string { return nil }

// MarshalBinary packs the game's files, compressed, to be read on another machine.
func (g *Game) MarshalBinary() ([]byte, error) { return nil, errPending }

// UnmarshalBinary loads a game that MarshalBinary packed.
func (g *Game) UnmarshalBinary(data []byte) error { return errPending }
