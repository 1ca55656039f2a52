package source

import "github.com/oddsmith/oddsmith/sim/internal/name"

// Member returns a member of a side as a map, even if it is written as text.
func Member(n *Node) *Node {
	if n.is(Scalar) {
		return longMember(n)
	}
	return n
}

// UnitKey returns a unit's value for a key, its own or through like, or nil.
func UnitKey(root *Node, unit, key name.Key) *Node {
	units := root.Get("units")
	if own := units.Get(unit).Get(key); own != nil {
		return own
	}
	return inherited(units, units.Get(unit), key)
}
