package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Draft is a tree with changes from outside. A change copies only the maps on its path.
type Draft struct {
	Root     *Node
	Changed  []string // the full path of each change
	Warnings diag.List

	tree     *Tree
	typos    []typo
	stranded map[name.Key]diag.List // by encounter: members that a change could not reach
	added    index                  // of the keys that changes brought
}

// Draft returns the tree with no change yet.
func (t *Tree) Draft() *Draft {
	return &Draft{Root: t.Root, tree: t, added: index{}, stranded: map[name.Key]diag.List{}}
}

// Variant makes the changes of one of the file's variants.
func (d *Draft) Variant(written string) diag.List {
	variants := d.Root.Get("variants")
	if variant := variants.Get(name.Fold(written)); variant != nil {
		return d.apply(variant)
	}
	hint := name.Offer(written, variants.names())
	if len(variants.entries()) == 0 {
		hint = "; the game has none"
	}
	return diag.Errorf(diag.Pos{}, "unknown variant %q%s", written, hint)
}

func (d *Draft) apply(variant *Node) (problems diag.List) {
	for _, e := range variant.Entries {
		if e.Key != "about" && len(problems) <= diag.MaxProblems {
			problems = append(problems, d.Set(e.Name, e.Pos, e.Value)...)
		}
	}
	return problems
}

// Set changes the value at a path, which is written at pos. A map merges as an include's does, and
// anything else replaces. The change also reaches each encounter and member that has its own value there.
func (d *Draft) Set(written string, pos diag.Pos, value *Node) diag.List {
	p, err := d.Resolve(written)
	switch {
	case err != nil:
		return diag.Errorf(pos, "%v", err)
	case value.Kind == Empty:
		return diag.Errorf(pos, "%q needs a value", written)
	case value.Kind == Scalar:
		p = d.valueOf(p)
		value = d.signedPercent(p, pos, value)
	}
	d.Changed = append(d.Changed, p.String())
	d.eachChange(p, value, func(p Path, value *Node) {
		d.noteNew(p, pos, value)
		d.put(p, d.inSeconds(p, value))
		switch section := p.key(0); {
		case section == "params" || section == "fight":
			d.changeEncounters(func(e Entry) *Node { return beaten(e.Value, d.Root, p) })
		case section == "units" && len(p) > 2:
			d.reachMembers(p, pos)
		}
	})
	return nil
}

// Put replaces the value at a path, and no other. A map does not merge.
func (d *Draft) Put(written string, value *Node) diag.List {
	p, err := d.Resolve(written)
	if err != nil {
		return diag.Errorf(diag.Pos{}, "%v", err)
	}
	if value.Kind == Scalar {
		p = d.valueOf(p)
	}
	d.put(p, d.inSeconds(p, value))
	return nil
}

// eachChange visits the smallest values that a change writes, by going into maps that merge.
func (d *Draft) eachChange(p Path, value *Node, visit func(Path, *Node)) {
	old := d.longhand(d.Root.At(p), p)
	if p.hasValueKey() && value.Kind == Scalar {
		p = d.valueOf(p)
	}
	if !old.is(Map) || len(value.Entries) == 0 || !merges(p, d.Root.At(p), value) {
		visit(p, value)
		return
	}
	for _, e := range value.Entries {
		if below := p.then(e.Name); e.Value.Kind != Empty || d.Root.At(below) == nil {
			d.eachChange(below, e.Value, visit)
		}
	}
}

// merges reports whether a map adds to the old value at a path, rather than being another of its kind.
func merges(p Path, old, value *Node) bool {
	differs := func(key name.Key) bool { return (old.Get(key) == nil) != (value.Get(key) == nil) }
	lacksValue := func(e Entry) bool { return e.Value.Kind == Empty && e.Key != "about" }
	switch last := p.key(len(p) - 1); {
	case len(p) >= definitionDepth(p.key(0)) && slices.ContainsFunc(value.Entries, lacksValue):
		return false // a mistake, such as a value that YAML cut at a comma, which the checker explains in its own map
	case len(p) == 1 && (last == "tune" || last == "goals"):
		return false // these say what a study is to do, so a new list is the whole of it
	case value.Get("unit") != nil && p.sideDepth() > 0:
		return old.Get("unit") != nil && name.Fold(old.Get("unit").Text) == name.Fold(value.Get("unit").Text)
	case value.Get("from") != nil && p.sideDepth() > 0 && p.isKit():
		return old.Get("unit") == nil || old.Get("from") != nil // or else from is one of the file's own names
	case p.key(len(p)-2) != "fight":
		return true
	case last == "order":
		return !differs("delay") || !differs("initiative")
	default:
		sized := slices.ContainsFunc([]name.Key{"map", "width", "height", "obstacles"},
			func(key name.Key) bool { return value.Get(key) != nil })
		return last != "board" || !differs("map") || !sized
	}
}

// signedPercent gives a + to a percent modifier that plainly adds: one that replaces a +, or that
// is set from outside the file, where a range such as 0%..50% has no signs.
func (d *Draft) signedPercent(p Path, pos diag.Pos, value *Node) *Node {
	if !strings.HasSuffix(value.Text, "%") || !unsignedNumber.MatchString(value.Text) || !isModifier(d.Root, p) {
		return value
	}
	if old := d.Root.At(p); pos.File != nil && (old == nil || !strings.HasPrefix(old.Text, "+") && old.Style != Cell) {
		return value
	}
	return &Node{Kind: Scalar, Pos: value.Pos, Text: "+" + value.Text}
}

// inSeconds gives an s to a plain number that replaces a time in seconds, since a range such as 2..8 has none.
func (d *Draft) inSeconds(p Path, value *Node) *Node {
	isTimed := p.key(0) == "actions" && p.key(2) == "cooldown" ||
		p.key(0) == "statuses" && (p.key(2) == "lasts" || p.key(2) == "every")
	if len(p) != 3 || !isTimed || !unsignedNumber.MatchString(value.Text) || strings.HasSuffix(value.Text, "%") {
		return value
	}
	old := cmp.Or(d.Root.At(p), d.inheritedAt(p[:2], p.key(2)))
	if old == nil || !writtenSeconds.MatchString(old.Text) {
		return value
	}
	return &Node{Kind: Scalar, Pos: value.Pos, Text: strings.TrimSpace(value.Text) + "s"}
}

var writtenSeconds = regexp.MustCompile(`(?i)^\s*([\d._]+\s*s|seconds\s*\(.*\))\s*$`)

// valueOf leads from a stat or a measure that has more keys to its value, so that a new one leaves them alone.
func (d *Draft) valueOf(p Path) Path {
	if p.hasValueKey() && d.Root.At(p).is(Map) {
		return p.then("value")
	}
	return p
}

// A typo is a new definition whose name is nearly an old one's.
type typo struct {
	diag.Problem
	name string
}

// noteNew looks at a change that adds a definition, for it may have been meant for one that is there.
func (d *Draft) noteNew(p Path, pos diag.Pos, value *Node) {
	depth := definitionDepth(p.key(0))
	if len(p) < 2 || len(p) > max(depth, 2) || depth == 1 || d.Root.At(p) != nil || value.Get("like") != nil {
		return
	}
	written := p[len(p)-1]
	meant, found := name.Nearest(written, d.Root.At(p[:len(p)-1]).names())
	switch {
	case found && p.isRule() && name.Mistyped(name.Fold(written), name.Fold(meant)):
		message := fmt.Sprintf("%s is new, and nothing names it; did you mean %q? If not, define it in a file", p,
			meant)
		d.typos = append(d.typos, typo{diag.Problem{Pos: pos, Message: message}, written})
	case found:
		d.Warnings.Add(pos, "%s is new; did you mean %q?", p, meant)
	}
}

// Typos returns a problem for each new definition whose name is nearly an
// old one's, unless the rules or one of the texts put it to use.
func (d *Draft) Typos(texts ...string) (problems diag.List) {
	for _, t := range d.typos {
		names, mentions := newNameFinder([]string{t.name}), 0
		use := func(_ name.Key, text string) {
			names.find(splitWords(text), func(int) { mentions++ })
		}
		for _, text := range texts {
			use("", text)
		}
		d.Root.Without("variants").eachText("", use)
		if mentions <= 1 { // its definition is one
			problems = append(problems, t.Problem)
		}
	}
	return problems
}

func (d *Draft) put(p Path, value *Node) {
	d.Root = d.replaced(d.Root, p, 0, value)
	d.noteAdded(p, value)
}

// noteAdded lets later paths find the keys on the way to a value, and in it.
func (d *Draft) noteAdded(p Path, value *Node) {
	var at *trail
	for _, key := range p {
		d.added.addKey(at, key)
		at = &trail{at, key}
	}
	d.added.add(at, value)
}

// replaced returns n, which stands at p[:depth], with the value at p.
func (d *Draft) replaced(n *Node, p Path, depth int, value *Node) *Node {
	if depth == len(p) {
		return value
	}
	n = d.longhand(n, p[:depth])
	child, key := n.child(p[depth])
	if n.is(List) && child != nil {
		list := n.clone()
		i, _ := strconv.Atoi(key)
		list.Items[i-1] = d.replaced(child, p, depth+1, value)
		return list
	}
	if child == nil && len(p) > depth+1 {
		// A key replaces the whole of the one it would inherit, so a part is changed in a copy of that.
		child = d.inheritedAt(p[:depth], p.key(depth))
	}
	return n.With(key, d.replaced(child, p, depth+1, value))
}

// hasParts reports whether a unit's key is the language's deck or takes, and none of the file's own names.
func (d *Draft) hasParts(key name.Key) bool {
	return (key == "deck" || key == "takes") && !d.defines(rules.UnitKeys, key)
}

// defines reports whether a key of a record is one of the file's own names.
func (d *Draft) defines(record *rules.Record, key name.Key) bool {
	has := func(kind rules.SymbolKind) bool { return d.Root.Get(sectionOf[kind]).Get(key) != nil }
	return record == rules.ActionKeys && among(key, d.tree.fields()) || slices.ContainsFunc(record.Own, has)
}

// longhand leaves alone what only looks like a deck.
func (d *Draft) longhand(n *Node, at Path) *Node {
	if at.isDeck() && !d.hasParts("deck") {
		return n
	}
	return longhand(n, at)
}

// inheritedAt returns the value that the definition at p takes through like, or the member there from its unit.
func (d *Draft) inheritedAt(p Path, key name.Key) *Node {
	switch {
	case len(p) == 2:
		return inherited(d.Root.Get(p.key(0)), d.Root.At(p), key)
	case p.sideDepth() > 0 && p.isKit() && d.hasParts(key):
		if unit := Member(d.Root.At(p)).Get("unit"); unit != nil {
			return UnitKey(d.Root, name.Fold(unit.Text), key)
		}
	}
	return nil
}

// inherited returns the value that a definition of a section takes through like, or nil.
func inherited(section, definition *Node, key name.Key) *Node {
	for range section.entries() { // a circle of likes is for the checker to report
		like := definition.Get("like")
		if like == nil {
			break
		}
		definition = section.Get(name.Fold(like.Text))
		if value := definition.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// CheckPaths returns the problems of the paths in variants, goals and tune.
func (t *Tree) CheckPaths() (problems diag.List) {
	base := t.Draft()
	resolves := func(e Entry) bool {
		_, err := base.Resolve(e.Name)
		return e.Key == "about" || err == nil && e.Value.Kind != Empty
	}
	for _, variant := range t.Root.Get("variants").entries() {
		// A path may need what an earlier one of its variant adds. Only then is it worth making the changes.
		if len(problems) <= diag.MaxProblems &&
			slices.ContainsFunc(variant.Value.Entries, func(e Entry) bool { return !resolves(e) }) {
			problems = append(problems, t.Draft().apply(variant.Value)...)
		}
	}
	for _, goal := range t.Root.Get("goals").entries() {
		for _, e := range goal.Value.Get("over").entries() {
			if _, err := base.Resolve(e.Name); err != nil && e.Key != "variant" && e.Key != "encounter" {
				problems.Add(e.Pos, "%v", err)
			}
		}
	}
	_, inTune := base.Tuned()
	return append(problems, inTune...)
}
