package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Path is the keys that lead from the root to a value, as the file writes
// them. The key of a list's item is its number, from 1.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// key returns the path's key at an index, or "".
func (p Path) key(i int) name.Key {
	if i < 0 || i >= len(p) {
		return ""
	}
	return name.Fold(p[i])
}

func (p Path) then(keys ...string) Path { return slices.Concat(p, keys) }

// trimmed takes the spaces from around each of p's keys, in place.
func (p Path) trimmed() Path {
	for i := range p {
		p[i] = strings.TrimSpace(p[i])
	}
	return p
}

// hasValueKey reports whether p is a stat or a measure, which may be written as its value alone.
func (p Path) hasValueKey() bool {
	return len(p) == 2 && (p.key(0) == "stats" || p.key(0) == "measures")
}

// isKit reports whether p is a unit, a trait or a member.
func (p Path) isKit() bool {
	if side := p.sideDepth(); side > 0 {
		return len(p) == side || len(p) == side+1 && isNumber(p[side])
	}
	return (p.key(0) == "units" || p.key(0) == "traits") && len(p) == definitionDepth(p.key(0))
}

func (p Path) isDeck() bool { return p.key(len(p)-1) == "deck" && p[:len(p)-1].isKit() }

// sideDepth returns the length of the part of p that names a side or a wave, or 0.
func (p Path) sideDepth() int {
	switch {
	case p.key(0) != "encounters":
		return 0
	case p.key(2) == "waves":
		return 4
	case p.key(2) == "players", p.key(2) == "monsters":
		return 3
	}
	return 0
}

// isRule reports whether a path lies outside the parts of a file that only put rules to use.
func (p Path) isRule() bool {
	return !slices.Contains([]name.Key{"encounters", "measures", "variants", "goals", "tune", "studies"}, p.key(0))
}

// child returns a map's value or a list's item, and its key as written. It is nil if absent.
func (n *Node) child(key string) (*Node, string) {
	if n.is(List) {
		if i, err := strconv.Atoi(strings.TrimSpace(key)); err == nil && 1 <= i && i <= len(n.Items) {
			return n.Items[i-1], strconv.Itoa(i)
		}
	} else if i := n.find(name.Fold(key)); i >= 0 {
		return n.Entries[i].Value, n.Entries[i].Name
	}
	return nil, key
}

// At returns the value at a full path from the root n, or nil.
func (n *Node) At(p Path) *Node {
	for i, key := range p {
		n, _ = longhand(n, p[:i]).child(key)
	}
	return n
}

// withAt returns a copy of the root n with a value at a path.
func (n *Node) withAt(p Path, value *Node) *Node { return new(Draft).replaced(n, p, 0, value) }

// longhand spells out a short form, so that a path can reach into it: a stat
// that is only its default, or members or cards that are text.
func longhand(n *Node, at Path) *Node {
	if !n.is(Scalar) {
		return n
	}
	side := at.sideDepth()
	switch {
	case at.hasValueKey():
		return longStat(n)
	case at.isDeck():
		return longDeck(n)
	case side > 0 && len(at) == side && strings.Contains(n.Text, ","):
		list := &Node{Kind: List, Pos: n.Pos}
		offset := 0
		for member := range strings.SplitSeq(n.Text, ",") {
			list.Items = append(list.Items, n.part(offset, offset+len(member)))
			offset += len(member) + 1
		}
		return list
	case side > 0 && at.isKit():
		return longMember(n)
	}
	return n
}

func longStat(value *Node) *Node { return (*Node)(nil).With("value", value) }

var memberCount = regexp.MustCompile(`^\s*(\d+(?:[dD]\d+|\.\.\d+)?)\s*[xX*]?\s+(\S)`)

func longMember(text *Node) *Node {
	var member *Node
	match := memberCount.FindStringSubmatchIndex(text.Text)
	if match == nil {
		return member.With("unit", text)
	}
	return member.With("unit", text.part(match[4], len(text.Text))).With("count", text.part(match[2], match[3]))
}

// longDeck returns the copies of each card. It takes a count that is no plain number for part of the card's name.
func longDeck(text *Node) *Node {
	deck, offset := &Node{Kind: Map, Pos: text.Pos}, 0
	for item := range strings.SplitSeq(strings.ReplaceAll(text.Text, "\n", ","), ",") {
		card := longMember(text.part(offset, offset+len(item)))
		offset += len(item) + 1
		written, copies := card.Get("unit"), card.Get("count")
		if copies == nil {
			copies = &Node{Kind: Scalar, Pos: written.Pos, Text: "1"}
		}
		if more := deck.Get(name.Fold(written.Text)); more != nil {
			copies = &Node{Kind: Scalar, Pos: more.Pos, Text: more.Text + " + " + copies.Text}
		}
		if written.Text != "" && name.Fold(written.Text) != "none" {
			deck = deck.With(written.Text, copies)
		}
	}
	return deck
}

// formulaName returns the key of a map that is a formula with arguments, given its name alone, or else "".
func (n *Node) formulaName(key name.Key) string {
	for _, e := range n.entries() {
		if formula, _, found := strings.Cut(e.Name, "("); found && name.Fold(formula) == key {
			return e.Name
		}
	}
	return ""
}

// part returns some of a scalar's text, trimmed, as a scalar of its own.
func (n *Node) part(from, to int) *Node {
	text := strings.TrimLeft(n.Text[from:to], " \n")
	return &Node{Kind: Scalar, Pos: n.PosAt(to - len(text)), Text: strings.TrimSpace(text)}
}

func isNumber(key string) bool {
	_, err := strconv.Atoi(key)
	return err == nil
}

// A walk is how far some keys lead.
type walk struct {
	path Path     // of the last value that is written
	node *Node    // that value
	rest []string // the keys that are not
}

func (w walk) full() Path { return w.path.then(w.rest...).trimmed() }

// follow goes on for as long as the keys are written.
func (w walk) follow() walk {
	for len(w.rest) > 0 {
		next, ok := w.step()
		if !ok {
			break
		}
		w = next
	}
	return w
}

func (w walk) step() (walk, bool) {
	n := longhand(w.node, w.path)
	// A key may hold dots, so the longest run of keys that is one comes first.
	for count := len(w.rest); count > 0; count-- {
		if child, key := n.child(strings.Join(w.rest[:count], ".")); child != nil {
			return walk{w.path.then(key), child, w.rest[count:]}, true
		}
	}
	if w.path.isKit() || len(w.path) == 1 && w.path.key(0) == "formulas" {
		if child, key := n.child(n.formulaName(name.Fold(w.rest[0]))); child != nil {
			return walk{w.path.then(key), child, w.rest[1:]}, true
		}
	}
	if len(w.path) != w.path.sideDepth() {
		return w, false
	}
	// A member goes by its unit's name too, if no other of its side has it.
	var found []walk
	for i, member := range n.items() {
		at := w.path
		if n.Kind == List {
			at = at.then(strconv.Itoa(i + 1))
		}
		unit := longhand(member, at).Get("unit")
		if w.rest[0] == strconv.Itoa(i+1) || unit != nil && name.Fold(unit.Text) == name.Fold(w.rest[0]) {
			found = append(found, walk{at, member, w.rest[1:]})
		}
	}
	if len(found) != 1 {
		return w, false
	}
	return found[0], true
}

// A trail is a path that shares its beginning with others.
type trail struct {
	up  *trail
	key string
}

func (t *trail) path() Path {
	var p Path
	for ; t != nil; t = t.up {
		p = append(p, t.key)
	}
	slices.Reverse(p)
	return p
}

// holdsPaths reports whether the keys at t are themselves paths, which must not find themselves.
func (t *trail) holdsPaths() bool {
	isTop := func(t *trail, key name.Key) bool { return t != nil && t.up == nil && name.Fold(t.key) == key }
	return t != nil && (isTop(t, "tune") || isTop(t, "studies") || isTop(t.up, "variants") ||
		t.up != nil && isTop(t.up.up, "goals") && name.Fold(t.key) == "over")
}

// An index gives the maps that have a key. A key with dots is under its first part, and a formula under its name too.
type index map[name.Key][]*trail

// add takes in the keys under a value, and returns the index.
func (x index) add(at *trail, n *Node) index {
	if at.holdsPaths() {
		return x
	}
	for _, e := range n.Entries {
		x.addKey(at, e.Name)
		if e.Value.Kind >= List {
			x.add(&trail{at, e.Name}, e.Value)
		}
	}
	for i, item := range n.Items {
		if item.Kind >= List {
			x.add(&trail{at, strconv.Itoa(i + 1)}, item)
		}
	}
	return x
}

func (x index) addKey(at *trail, written string) {
	first, _, _ := strings.Cut(written, ".")
	key := name.Fold(first)
	x[key] = append(x[key], at)
	if formula, _, found := strings.Cut(first, "("); found {
		x[name.Fold(formula)] = append(x[name.Fold(formula)], at)
	}
}
