package source

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Word returns a scalar that stands in no file.
func Word(text string) *Node { return &Node{Kind: Scalar, Text: text} }

// WithFirst returns a root whose first encounter is this one, in place of any of that name.
func WithFirst(root *Node, written string, encounter *Node) *Node {
	first := (*Node)(nil).With(written, encounter)
	first.Entries = append(first.Entries, root.Get("encounters").Without(name.Fold(written)).entries()...)
	return root.With("encounters", first)
}

// Overlay returns a rules file that includes the tree's own file by the given
// name and then says what revised says, with the same first few encounters. It
// returns nil where revised lacks a key, since a later file cannot take one away.
func (t *Tree) Overlay(include string, revised *Node, few int) []byte {
	overlay, base := (*Node)(nil).With("include", &Node{Kind: List, Items: []*Node{Word(include)}}), t.Root
	for _, e := range slices.Backward(revised.Get("encounters").Entries[:few]) {
		overlay, base = WithFirst(overlay, e.Name, e.Value), WithFirst(base, e.Name, e.Value)
	}
	// With those encounters in both trees, what differs is the rest.
	for _, c := range diff(base, revised, nil) {
		overlay = overlaid(overlay, revised, c.path)
	}
	text := Format(overlay)
	layer, err := Text("", string(text))
	if err != nil {
		return nil
	}
	merged := merge([]*Node{t.Root, layer.Without("include")}, nil)
	merged = merged.With("encounters", ordered(merged.Get("encounters"), revised.Get("encounters").Entries))
	if Hash(merged) != Hash(revised) {
		return nil
	}
	return text
}

// overlaid returns overlay with revised's value at p. A list is taken whole, since lists do not merge.
func overlaid(overlay, revised *Node, p Path) *Node {
	if len(p) == 0 || revised.Kind != Map {
		return revised
	}
	return overlay.With(p[0], overlaid(overlay.Get(p.key(0)), revised.Get(p.key(0)), p[1:]))
}

// Copy returns one rules file that holds all that root says.
func Copy(root *Node) []byte { return Format(signedCells(root, root, nil)) }

// signedCells gives a + to the percent modifiers that came from a sheet, which need none there.
func signedCells(root, n *Node, at Path) *Node {
	switch {
	case n.Style == Cell && strings.HasSuffix(n.Text, "%") && unsignedNumber.MatchString(n.Text) &&
		isModifier(root, at):
		return Word("+" + n.Text)
	case n.Kind != Map || len(at) > 0 && at.key(0) != "traits" && at.key(0) != "statuses":
		return n
	}
	signed := n.clone()
	for i, e := range n.Entries {
		signed.Entries[i].Value = signedCells(root, e.Value, at.then(e.Name))
	}
	return signed
}
