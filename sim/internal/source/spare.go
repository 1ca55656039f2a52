package source

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// leastSpare is how many units must be in no fight for leaving them out to pay.
const leastSpare = 16

// A Core is a tree less the units that nothing else in it mentions, such as the rows of a bestiary.
// A change to it costs time and memory in proportion to the rules that are in use.
type Core struct {
	tree  *Tree
	units []Entry // of the whole tree
	names nameFinder
	kept  map[int]bool // indexes in units
}

// Core returns nil if few units are spare.
func (t *Tree) Core() *Core {
	units := t.Root.Get("units")
	if len(units.entries()) < leastSpare {
		return nil
	}
	c := &Core{units: units.Entries, names: newNameFinder(units.names()), kept: map[int]bool{}}
	t.Root.Without("units").visitText(true, func(text string) { c.gather(text, c.kept) })
	if len(c.units)-len(c.kept) < leastSpare {
		return nil
	}
	root := c.with(t.Root, slices.Collect(maps.Keys(c.kept)))
	c.tree = &Tree{Root: root, fields: t.fields, index: sync.OnceValue(func() index { return index{}.add(nil, root) })}
	return c
}

// gather adds the units that a text mentions, and those that they mention, unless the core has them.
func (c *Core) gather(text string, found map[int]bool) {
	c.names.find(text, func(i int) {
		if !c.kept[i] && !found[i] {
			found[i] = true
			c.units[i].Value.visitText(false, func(text string) { c.gather(text, found) })
		}
	})
}

// with returns a root that has just these units, in their written order.
func (c *Core) with(root *Node, units []int) *Node {
	section := &Node{Kind: Map, Pos: root.Get("units").Pos}
	for _, i := range slices.Sorted(slices.Values(units)) {
		section.Entries = append(section.Entries, c.units[i])
	}
	return root.With("units", section)
}

// Needs returns the spare units that some texts lead to, in order. It may find more than are meant.
func (c *Core) Needs(texts ...string) []int {
	found := map[int]bool{}
	for _, text := range texts {
		c.gather(text, found)
	}
	return slices.Sorted(maps.Keys(found))
}

// Draft returns the core with some of the spare units, and no change yet.
func (c *Core) Draft(spare []int) *Draft {
	d := c.tree.Draft()
	if len(spare) > 0 {
		d.Root = c.with(d.Root, slices.AppendSeq(slices.Clone(spare), maps.Keys(c.kept)))
	}
	for _, i := range spare {
		d.noteAdded(Path{"units", c.units[i].Name}, c.units[i].Value)
	}
	return d
}

// visitText visits the scalars under n, and its keys if asked, but for notes.
func (n *Node) visitText(keys bool, visit func(string)) {
	visit(n.Text)
	for _, item := range n.Items {
		item.visitText(keys, visit)
	}
	for _, e := range n.Entries {
		if keys {
			visit(e.Name)
		}
		if e.Key != "about" {
			e.Value.visitText(keys, visit)
		}
	}
}

// A nameFinder finds names in any text, by their words alone.
type nameFinder struct {
	// Each beginning of a name is a key, with its words joined by spaces. The values are those that end there.
	names map[string][]int
}

// mostWords of a name are compared, which bounds the work.
const mostWords = 8

func splitWords(text string) []string {
	return strings.FieldsFunc(name.Lower(name.Plain(text)), func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func newNameFinder(names []string) nameFinder {
	v := nameFinder{make(map[string][]int, len(names))}
	for i, written := range names {
		words := splitWords(written)
		words = words[:min(len(words), mostWords)]
		for n := range words {
			key := strings.Join(words[:n+1], " ")
			ending := v.names[key]
			if n == len(words)-1 {
				ending = append(ending, i)
			}
			v.names[key] = ending
		}
	}
	return v
}

// find visits the index of each name whose words stand in a text, side by side.
func (v nameFinder) find(text string, visit func(int)) {
	words := splitWords(text)
	for from := range words {
		for to := from + 1; to <= len(words); to++ {
			ending, begins := v.names[strings.Join(words[from:to], " ")]
			if !begins {
				break
			}
			for _, i := range ending {
				visit(i)
			}
		}
	}
}
