package source

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// leastSpare is how many definitions must be in no fight for leaving them out to pay.
const leastSpare = 16

// A Core is a tree less the units, actions, statuses and trait options that nothing else in it mentions, such
// as the rows of a bestiary. A change to it costs time and memory in proportion to the rules that are in use.
//
// A name that is missed here is an unknown name to the checker, and the caller can fall back on the whole tree.
// A word that reaches definitions without naming them, as any does, gives no such error: gather must know it.
type Core struct {
	tree        *Tree
	sections    []coreSection
	definitions []coreEntry // of the whole tree, in written order
	names       nameFinder
	kept        map[int]bool // indexes in definitions
}

// A coreSection is a map of definitions that may be spare, and where they lie in Core.definitions.
type coreSection struct {
	path       Path
	start, end int
}

type coreEntry struct {
	Entry
	section int
}

// Core returns nil if few definitions are spare.
func (t *Tree) Core() *Core {
	c := &Core{kept: map[int]bool{}}
	paths := []Path{{"units"}, {"actions"}, {"statuses"}}
	for _, group := range t.Root.Get("traits").names() {
		if isProse(name.Fold(group)) {
			return nil // eachText would pass over its choices
		}
		paths = append(paths, Path{"traits", group})
	}
	var names []string
	for i, p := range paths {
		start := len(names)
		for _, e := range t.Root.At(p).entries() {
			names, c.definitions = append(names, e.Name), append(c.definitions, coreEntry{e, i})
		}
		c.sections = append(c.sections, coreSection{p, start, len(names)})
	}
	c.names = newNameFinder(names)
	rest := t.Root.Without("units").Without("actions").Without("statuses").Without("traits")
	rest.eachText("", func(under name.Key, text string) { c.gather(under, text, c.kept) })
	if len(c.definitions)-len(c.kept) < leastSpare {
		return nil
	}
	root := c.with(t.Root, nil)
	c.tree = &Tree{Root: root, fields: t.fields, index: sync.OnceValue(func() index { return index{}.add(nil, root) })}
	return c
}

// gather adds the definitions that a text under a key mentions, and those that they mention, unless the core has them.
func (c *Core) gather(under name.Key, text string, found map[int]bool) {
	add := func(i int) {
		if !c.kept[i] && !found[i] {
			found[i] = true
			c.definitions[i].Value.eachText("", func(under name.Key, text string) { c.gather(under, text, found) })
		}
	}
	words := splitWords(text)
	c.names.find(words, add)
	if under == "from" || under == "" && slices.Contains(words, "from") { // a set reaches units by their tags
		for i := c.sections[0].start; i < c.sections[0].end; i++ {
			add(i)
		}
	}
	if !slices.Contains(words, "any") {
		return
	}
	inGroup := slices.ContainsFunc(c.sections, func(s coreSection) bool {
		return s.path.key(1) == under && under != ""
	})
	for _, s := range c.sections {
		for i := s.start; i < s.end && s.path.key(0) == "traits" && (!inGroup || s.path.key(1) == under); i++ {
			add(i)
		}
	}
}

// with returns a root whose sections have the core's definitions and some more, in their written order.
func (c *Core) with(root *Node, more []int) *Node {
	entries := make([][]Entry, len(c.sections))
	for _, i := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(more), maps.Keys(c.kept)))) {
		d := c.definitions[i]
		entries[d.section] = append(entries[d.section], d.Entry)
	}
	for i, s := range c.sections {
		if s.start < s.end {
			root = root.withAt(s.path, &Node{Kind: Map, Entries: entries[i]})
		}
	}
	return root
}

// Needs returns the spare definitions that some texts lead to, in order. It may find more than are meant.
func (c *Core) Needs(texts ...string) []int {
	found := map[int]bool{}
	for _, text := range texts {
		c.gather("", text, found)
	}
	return slices.Sorted(maps.Keys(found))
}

// Draft returns the core with some of the spare definitions, and no change yet.
func (c *Core) Draft(spare []int) *Draft {
	d := c.tree.Draft()
	if len(spare) > 0 {
		d.Root = c.with(d.Root, spare)
	}
	for _, i := range spare {
		def := c.definitions[i]
		d.noteAdded(c.sections[def.section].path.then(def.Name), def.Value)
	}
	return d
}

// A nameFinder finds names in any text, by their words alone. Each beginning of a name is a key, with its words
// joined by spaces. The values are the indexes of the names that end there.
type nameFinder map[string][]int

// mostWords of a name are compared, which bounds the work.
const mostWords = 8

func splitWords(text string) []string {
	return strings.FieldsFunc(name.Lower(name.Plain(text)), func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func newNameFinder(names []string) nameFinder {
	v := make(nameFinder, len(names))
	for i, written := range names {
		words := splitWords(written)
		words = words[:min(len(words), mostWords)]
		for n := range words {
			key := strings.Join(words[:n+1], " ")
			ending := v[key]
			if n == len(words)-1 {
				ending = append(ending, i)
			}
			v[key] = ending
		}
	}
	return v
}

// find visits the index of each name whose words stand among some, side by side.
func (v nameFinder) find(words []string, visit func(int)) {
	for from := range words {
		for to := from + 1; to <= len(words); to++ {
			ending, begins := v[strings.Join(words[from:to], " ")]
			if !begins {
				break
			}
			for _, i := range ending {
				visit(i)
			}
		}
	}
}
