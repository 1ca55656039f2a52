// Package source reads a game's files into one tree of positioned text: YAML,
// includes and sheets merged, and changes from outside applied. It gives no
// meaning to a value. It may depend on diag and name.
package source

import (
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Kind is the shape of a Node.
type Kind uint8

// The shapes. Empty is a key written with no value.
const (
	Empty Kind = iota
	Scalar
	List
	Map
)

// Style is how a scalar was written, which some slips depend on.
type Style uint8

// The styles.
const (
	Plain   Style = iota
	Quoted        // in quotes, on one line
	Literal       // a | block, which keeps its line breaks
	Folded        // over several lines, which YAML joined into one
	Cell          // a cell of a sheet
)

// A Node is a value. It never changes once made, so trees share their subtrees.
type Node struct {
	Kind    Kind
	Style   Style
	Flow    bool // a map or list in brackets, where a comma ends a value
	Pos     diag.Pos
	Text    string
	Items   []*Node
	Entries []Entry // in written order; no two have the same Key
}

// An Entry is one key of a map.
type Entry struct {
	Name  string // as written
	Key   name.Key
	Pos   diag.Pos
	Value *Node
}

// Get returns the value of a map's key, or nil.
func (n *Node) Get(key name.Key) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Entries {
		if n.Entries[i].Key == key {
			return n.Entries[i].Value
		}
	}
	return nil
}

// PosAt returns the place of the byte at offset in a scalar's Text.
func (n *Node) PosAt(offset int) diag.Pos {
	pos := n.Pos
	pos.Column += int32(len([]rune(n.Text[:min(offset, len(n.Text))])))
	return pos
}
