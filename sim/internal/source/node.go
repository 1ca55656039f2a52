// Package source reads a game's files into one tree of positioned text: YAML,
// includes and sheets merged, and changes from outside applied. It gives no
// meaning to a value. It may depend on diag, name, rules and sheet.
package source

import (
	"slices"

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

// Style is how a scalar was written, which some checks depend on.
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

	marks *[]mark // nil if Text is short and stands in the file as it is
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
	if i := n.find(key); i >= 0 {
		return n.Entries[i].Value
	}
	return nil
}

// find returns the index of a map's key, or -1.
func (n *Node) find(key name.Key) int {
	if n != nil {
		for i := range n.Entries {
			if n.Entries[i].Key == key {
				return i
			}
		}
	}
	return -1
}

func (n *Node) is(kind Kind) bool { return n != nil && n.Kind == kind }

// entries is Entries for a node that may be nil.
func (n *Node) entries() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// names returns a map's keys as written.
func (n *Node) names() []string {
	var names []string
	for _, e := range n.entries() {
		names = append(names, e.Name)
	}
	return names
}

// items returns a list's items, or a lone value as the only one.
func (n *Node) items() []*Node {
	switch {
	case n == nil || n.Kind == Empty:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// clone returns a copy whose items and entries may be changed.
func (n *Node) clone() *Node {
	c := *n
	c.Items, c.Entries = slices.Clone(n.Items), slices.Clone(n.Entries)
	return &c
}

// With returns a copy of a map in which the key has the value. A key that the map
// has keeps its spelling and its place in the order. Any other node counts as an empty map.
func (n *Node) With(written string, value *Node) *Node {
	changed := Node{Kind: Map, Pos: value.Pos}
	if n.is(Map) {
		changed = *n
	}
	key := name.Fold(written)
	changed.Entries = append(make([]Entry, 0, len(changed.Entries)+1), changed.Entries...)
	if i := changed.find(key); i >= 0 {
		changed.Entries[i].Value = value
	} else {
		changed.Entries = append(changed.Entries, Entry{written, key, value.Pos, value})
	}
	return &changed
}

// Without returns a map less a key.
func (n *Node) Without(key name.Key) *Node {
	i := n.find(key)
	if i < 0 {
		return n
	}
	changed := *n
	changed.Entries = slices.Concat(n.Entries[:i], n.Entries[i+1:])
	return &changed
}
