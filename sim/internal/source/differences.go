package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Difference is a value that two games write differently. Before or After is nil where it is absent.
type Difference struct {
	Path          Path
	Before, After *Node
}

// Differences lists the smallest values that differ between two games, in the later one's order, and the maps
// whose common keys stand in another order. What [Hash] ignores is no difference, nor is a short form of a value.
func Differences(before, after *Node) (values []Difference, reordered []Path) {
	var d differ
	d.visit(nil, before, after)
	return d.values, d.reordered
}

type differ struct {
	values    []Difference
	reordered []Path
}

func (d *differ) visit(at Path, before, after *Node) {
	if before == after {
		return
	}
	if before != nil && after != nil && (before.Kind != Scalar || after.Kind != Scalar) {
		before, after = inOneForm(at, before, after)
	}
	isMap := func(n *Node) bool { return n == nil || n.Kind == Map || n.Kind == Empty }
	isList := func(n *Node) bool { return n == nil || n.Kind == List }
	switch hasKeys := len(before.entries())+len(after.entries()) > 0; {
	case isMap(before) && isMap(after) && (hasKeys || len(at) < 2 || before != nil && after != nil):
		d.visitKeys(at, before, after)
	case isList(before) && isList(after) && hasPlaces(at, before, after):
		for i := range max(len(before.items()), len(after.items())) {
			place := strconv.Itoa(i + 1)
			was, _ := before.child(place)
			now, _ := after.child(place)
			d.visit(at.then(place), was, now)
		}
	case before == nil || after == nil || plainText(before) != plainText(after):
		d.values = append(d.values, Difference{at, before, after})
	}
}

func (d *differ) visitKeys(at Path, before, after *Node) {
	places, found := map[name.Key]int{}, len(d.values)
	for i, e := range before.entries() {
		places[e.Key] = i
	}
	visit := func(e Entry, was, now *Node) {
		if isComment := e.Key == "about" && at.key(0) != "tables"; !isComment && (len(at) > 0 || e.Key != "format") {
			d.visit(at.then(e.Name), was, now)
		}
	}
	var order []int
	for _, e := range after.entries() {
		var was *Node
		if i, kept := places[e.Key]; kept {
			was, order = before.Entries[i].Value, append(order, i)
			delete(places, e.Key)
		}
		visit(e, was, e.Value)
	}
	for _, e := range before.entries() {
		if _, dropped := places[e.Key]; dropped {
			visit(e, e.Value, nil)
		}
	}
	isDefinition := len(at) == definitionDepth(at.key(0))
	if isDefinition && len(at) > 1 && len(d.values) == found && (before == nil || after == nil) {
		d.values = append(d.values, Difference{at, before, after}) // it has only an about
	}
	if len(at) > 0 && !isDefinition && at.isRule() && !slices.IsSorted(order) {
		d.reordered = append(d.reordered, at)
	}
}

// inOneForm spells out the short forms of two values, unless they are sides with different numbers of members.
func inOneForm(at Path, before, after *Node) (*Node, *Node) {
	was, now := longhand(before, at), longhand(after, at)
	if len(at) == 0 || len(at) != at.sideDepth() {
		return was, now
	}
	switch {
	case len(was.items()) != len(now.items()):
		return before, after
	case now.Kind == List:
		return &Node{Kind: List, Items: was.items()}, now
	case len(was.items()) == 1:
		return longhand(was.items()[0], at), now
	}
	return before, after
}

// hasPlaces reports whether each item of two lists is a value of its own. Tactics and tags are one value.
func hasPlaces(at Path, before, after *Node) bool {
	if at.key(0) == "tables" || at.sideDepth() > len(at) {
		return true
	}
	return len(at) == at.sideDepth() && len(before.items()) == len(after.items())
}

// plainText is the same for all ways to write one value: 1.50 and +1.5, or [a, b] and "a, b".
func plainText(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, plainText(item))
	}
	for _, e := range n.Entries {
		parts = append(parts, "{"+string(e.Key)+":"+plainText(e.Value)+"}")
	}
	text := essence(n.Text)
	number, isPercent := strings.CutSuffix(text, "%")
	if x, err := strconv.ParseFloat(number, 64); err == nil && strings.Trim(number, "+-.0123456789") == "" {
		text = strconv.FormatFloat(x, 'g', -1, 64)
		if isPercent {
			text += "%"
		}
	}
	return cmp.Or(text, strings.Join(parts, ","))
}
