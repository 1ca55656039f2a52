package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Draft is a tree with changes from outside. A change copies only the maps on its path.
type Draft struct {
	Root     *Node
	Changed  []string // the full path of each change
	Warnings diag.List

	tree  *Tree
	added index // of the keys that changes brought
}

// Draft returns the tree with no change yet.
func (t *Tree) Draft() *Draft { return &Draft{Root: t.Root, tree: t, added: index{}} }

// Variant makes the changes of one of the file's variants.
func (d *Draft) Variant(written string) diag.List {
	variants := d.Root.Get("variants")
	if variant := variants.Get(name.Fold(written)); variant != nil {
		return d.apply(variant)
	}
	hint := offer(written, variants.names())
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

// Set replaces the value at a path, which is written at pos.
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
	d.warn(p, pos, value)
	d.put(p, value)
	d.Changed = append(d.Changed, p.String())
	if section := p.key(0); section == "params" || section == "fight" {
		d.beatEncounters(p)
	}
	return nil
}

// signedPercent gives a + to a percent modifier that plainly adds: one that replaces a +, or that
// is set from outside the file, where a range such as 0%..50% has no signs.
func (d *Draft) signedPercent(p Path, pos diag.Pos, value *Node) *Node {
	if !strings.HasSuffix(value.Text, "%") || !unsignedNumber.MatchString(value.Text) || !isModifier(d.Root, p) {
		return value
	}
	if old := d.Root.at(p); pos.File != nil && (old == nil || !strings.HasPrefix(old.Text, "+") && old.Style != Cell) {
		return value
	}
	return &Node{Kind: Scalar, Pos: value.Pos, Text: "+" + value.Text}
}

// valueOf leads from a stat that has bounds to its default, so that a new default leaves them alone.
func (d *Draft) valueOf(p Path) Path {
	if p.isStat() && d.Root.at(p).is(Map) {
		return p.then("value")
	}
	return p
}

// warn points out the changes that are allowed, but seldom meant.
func (d *Draft) warn(p Path, pos diag.Pos, value *Node) {
	old := d.Root.at(p)
	depth := definitionDepth(p.key(0))
	if old == nil && len(p) > 1 && len(p) <= max(depth, 2) && depth != 1 {
		if hint := name.Suggest(p[len(p)-1], d.Root.at(p[:len(p)-1]).names()); hint != "" {
			d.Warnings.Add(pos, "%s is new%s", p, hint)
		}
	}
	if !old.is(Map) || value.Kind != Map || len(p) > max(depth, 1) {
		return
	}
	for _, e := range old.Entries {
		if e.Key != "about" && value.Get(e.Key) == nil {
			d.Warnings.Add(pos, "this replaces all of %s, and so drops its %q; to change one key, end the path with that key", p, e.Name)
			return
		}
	}
}

func (d *Draft) put(p Path, value *Node) {
	d.Root = d.replaced(d.Root, p, 0, value)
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
	n = longhand(n, p[:depth])
	child, key := n.child(p[depth])
	if n.is(List) && child != nil {
		list := *n
		list.Items = slices.Clone(n.Items)
		i, _ := strconv.Atoi(key)
		list.Items[i-1] = d.replaced(child, p, depth+1, value)
		return &list
	}
	if child == nil && depth == 2 && len(p) > 3 {
		// A key replaces the whole of the one it would inherit, so a part is changed in a copy of that.
		child = inherited(d.Root.Get(p.key(0)), n, p.key(depth))
	}
	return n.With(key, d.replaced(child, p, depth+1, value))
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

// beatEncounters gives the new value at p to each encounter that has its own there.
func (d *Draft) beatEncounters(p Path) {
	encounters := d.Root.Get("encounters")
	if !encounters.is(Map) {
		return
	}
	changed := *encounters
	changed.Entries = slices.Clone(encounters.Entries)
	for i, e := range changed.Entries {
		changed.Entries[i].Value = beaten(e.Value, d.Root, p)
	}
	d.Root = d.Root.With("encounters", &changed)
}

// beaten returns own, which is merged over general, so that general shows through at p.
func beaten(own, general *Node, p Path) *Node {
	switch {
	case len(p) == 0 || !own.is(Map) && general.is(Map):
		return general
	case own.Get(p.key(0)) == nil || general.Get(p.key(0)) == nil:
		return own
	}
	return own.With(p[0], beaten(own.Get(p.key(0)), general.Get(p.key(0)), p[1:]))
}

// CheckPaths returns the problems of the paths in variants and tune.
func (t *Tree) CheckPaths() (problems diag.List) {
	base := t.Draft()
	resolves := func(e Entry) bool {
		_, err := base.Resolve(e.Name)
		return e.Key == "about" || err == nil && e.Value.Kind != Empty
	}
	for _, variant := range t.Root.Get("variants").entries() {
		// A path may need what an earlier one of its variant adds. Only then is it worth making the changes.
		if len(problems) <= diag.MaxProblems && slices.ContainsFunc(variant.Value.Entries, func(e Entry) bool { return !resolves(e) }) {
			problems = append(problems, t.Draft().apply(variant.Value)...)
		}
	}
	first := map[string]Entry{}
	for _, e := range t.Root.Get("tune").entries() {
		if e.Key == "about" || len(problems) > diag.MaxProblems {
			continue
		}
		p, err := base.Resolve(e.Name)
		if err != nil {
			problems.Add(e.Pos, "%v", err)
			continue
		}
		full := string(name.Fold(base.valueOf(p).String()))
		if other, twice := first[full]; twice {
			problems.Add(e.Pos, "%q is the same place as %q on line %d; keep one", e.Name, other.Name, other.Pos.Line)
		}
		first[full] = e
	}
	return problems
}
