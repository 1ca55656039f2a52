package source

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A rank orders the readings of a path. The best rank that has any must have just one.
type rank int

const (
	fullPath    rank = iota
	writtenRule      // a place outside encounters, measures, variants, goals and tune
	lackingRule      // a key that a named definition there lacks so far
	writtenUse       // the same two inside them
	lackingUse
	lackingAdded // a key that the language has gained, so that an older path keeps its meaning
	newPath      // a full path to a key that may or may not be allowed
	noReading
)

// listed is how many readings of an ambiguous path are named.
const listed = 8

const severalPlaces = "the path %q could mean several places; write more of it: %s"

// Resolve returns the one place that a path, or an ending of one, names.
func (d *Draft) Resolve(written string) (Path, error) {
	keys := strings.Split(name.Plain(written), ".")
	if first := name.Fold(keys[0]); (first == "include" || first == "sheets") && d.tree.index()[first] == nil {
		return nil, fmt.Errorf("%s is read with the file, and cannot be changed from outside it", first)
	}
	var found []Path
	if len(keys) <= MaxDepth {
		found = d.readings(keys)
	}
	// An empty key is a mistake unless it belongs to a name that ends in a dot, such as "Jr.".
	if len(keys) > MaxDepth || len(found) == 0 && slices.Contains(keys, "") ||
		len(found) > 0 && slices.Contains(found[0], "") {
		return nil, fmt.Errorf("%q is not a path; write keys joined by dots, as in units.knight.hp", written)
	}
	switch len(found) {
	case 0:
		return nil, errors.New(d.unknown(written, keys))
	case 1:
		return found[0], d.checkPart(found[0])
	}
	var places []string
	for _, p := range found[:min(len(found), listed)] {
		places = append(places, p.String())
	}
	if len(found) > listed {
		places = append(places, "and more")
	}
	return nil, fmt.Errorf(severalPlaces, written, strings.Join(places, ", "))
}

// checkPart refuses a path to a part of a value that has no such parts, since a change would drop the rest of it.
func (d *Draft) checkPart(p Path) error {
	if len(p) < 2 {
		return nil
	}
	holder, key := p[:len(p)-2], p.key(len(p)-2)
	whole := d.Root.At(p[:len(p)-1])
	if whole == nil {
		whole = d.inheritedAt(holder, key)
	}
	isNoAction := func(card Entry) bool { return d.Root.Get("actions").Get(card.Key) == nil }
	switch {
	case whole == nil || whole.Kind == Map || whole.Kind == Empty || whole.Kind == List && isNumber(p[len(p)-1]):
	case key == "damage" && holder.key(0) == "actions" && len(holder) == 2:
		return fmt.Errorf("%s has no types; change the whole of it, as in {%s: 2d6}", p[:len(p)-1], p[len(p)-1])
	case key == "actions" && holder.isKit():
		return fmt.Errorf("%s has no weights; change the whole of it", p[:len(p)-1])
	case p[:len(p)-1].isDeck() && d.hasParts(key) &&
		(whole.Kind == List || slices.ContainsFunc(longDeck(whole).Entries, isNoAction)):
		return fmt.Errorf("to change one card of %s, write that deck as a map, such as {strike: 5, bash: 1}", holder)
	}
	return nil
}

// readings returns the places of the best rank that the keys could mean.
func (d *Draft) readings(keys []string) []Path {
	best := noReading
	var found []Path
	for start := range d.starts(keys) {
		w := start.follow()
		r, p := d.rank(len(start.path), w), w.full()
		if r < best {
			best, found = r, nil
		}
		if r == best && r != noReading && len(found) <= listed &&
			!slices.ContainsFunc(found, func(q Path) bool { return slices.Equal(p, q) }) {
			found = append(found, p)
		}
		if best == fullPath || best == writtenRule && len(found) > listed {
			break
		}
	}
	return found
}

// starts yields a walk from each map that has, or may get, the first of the keys.
func (d *Draft) starts(keys []string) iter.Seq[walk] {
	first := name.Fold(keys[0])
	return func(yield func(walk) bool) {
		if rules.FileKeys.Has(first) && !yield(walk{nil, d.Root, keys}) {
			return
		}
		for _, at := range slices.Concat(d.tree.index()[first], d.added[first]) {
			p := at.path()
			// The index may be older than the draft.
			if n := d.Root.At(p); n != nil && at != nil && !yield(walk{p, n, keys}) {
				return
			}
		}
		if rules.FightKeys.Has(first) {
			yield(walk{Path{"fight"}, d.Root.Get("fight"), keys})
		}
	}
}

// rank rates a walk that began at a depth.
func (d *Draft) rank(began int, w walk) rank {
	p := w.full()
	written := len(w.rest) == 0
	lacking := !written && !longhand(w.node, w.path).is(List) && d.mayLack(p, len(w.path))
	named := began < definitionDepth(p.key(0))
	switch {
	case began == 0 && (written || lacking):
		return fullPath
	case began == 0 && !longhand(w.node, w.path).is(List) && !makesUpDefinition(p, len(w.path)):
		return newPath
	case written && p.isRule():
		return writtenRule
	case written:
		return writtenUse
	case !lacking || !named && p.key(0) != "fight" && began != p.sideDepth()-1:
		return noReading
	case d.isAdded(p):
		return lackingAdded
	case named && p.isRule():
		return lackingRule
	}
	return lackingUse
}

// isAdded reports whether p goes through a key that its definition gained in a later release, and
// that none of the file's own names hides.
func (d *Draft) isAdded(p Path) bool {
	record, depth := rules.Definition(p.key(0))
	return record.Added(p.key(depth)) && !d.defines(record, p.key(depth))
}

// mayLack reports whether p, of which so many keys are written, is a key that its definition could have.
func (d *Draft) mayLack(p Path, written int) bool {
	depth := definitionDepth(p.key(0))
	if depth == 0 || len(p) <= depth || written < depth && p.key(0) != "fight" ||
		!among(p.key(depth), d.keysOf(p.key(0))) {
		return false
	}
	if side := p.sideDepth(); side > 0 && written >= side && written < len(p) {
		// What follows a member is one of its keys, not another member.
		return rules.MemberKeys.Has(p.key(written)) && p.key(written) != "unit" || slices.Contains(p, "quota") ||
			among(p.key(written), d.keysOf("units")) || p[:written].isDeck() || p.key(written-1) == "takes"
	}
	return len(p) == depth+1 || nests(p.key(0), p.key(depth)) || d.Root.Get("traits").Get(p.key(depth)) != nil
}

// makesUpDefinition reports whether p goes through a definition that is not
// there, which is far more often a mistake than a wish for a new one.
func makesUpDefinition(p Path, written int) bool {
	depth := max(definitionDepth(p.key(0)), 2)
	return p.key(0) != "fight" && written < depth && len(p) > depth
}

func (d *Draft) keysOf(section name.Key) []string {
	if section == "actions" {
		return slices.Concat(rules.ActionKeys.Names(), d.tree.fields())
	}
	return keysOf(d.Root, section)
}

// unknown says why keys lead nowhere, and what they may have meant.
func (d *Draft) unknown(written string, keys []string) string {
	message := fmt.Sprintf("unknown path %q", written)
	if meant := d.corrected(keys); meant != nil {
		return fmt.Sprintf("%s; did you mean %q?", message, Path(meant))
	}
	for start := range d.starts(keys) {
		w := start.follow()
		switch n := longhand(w.node, w.path); {
		case len(w.rest) == 0 || len(w.path) == len(start.path):
		case n.is(List):
			return fmt.Sprintf("%s: %s is a list; name an item by its number, from 1 to %d", message, w.path,
				len(n.Items))
		default:
			return fmt.Sprintf("%s: %s has no %q", message, w.path, w.rest[0])
		}
	}
	return fmt.Sprintf("%s: nothing in the rules is called %q", message, keys[0])
}

// corrected returns the keys with their mistakes put right, or nil.
func (d *Draft) corrected(keys []string) []string {
	keys = slices.Clone(keys)
	known := slices.Concat(rules.FileKeys.Names(), rules.FightKeys.Names())
	for key := range maps.Keys(d.tree.index()) {
		known = append(known, string(key))
	}
	if !among(name.Fold(keys[0]), known) {
		var ok bool
		keys[0], ok = name.Nearest(keys[0], known)
		if !ok {
			return nil
		}
	}
	tries := 0
	for start := range d.starts(keys) {
		mended := slices.Clone(keys)
		for w := start.follow(); len(w.rest) > 0; w = w.follow() {
			near, ok := name.Nearest(w.rest[0], d.keysUnder(w))
			if !ok || near == w.rest[0] {
				break
			}
			mended[len(mended)-len(w.rest)] = near
			w.rest = mended[len(mended)-len(w.rest):]
		}
		if len(d.readings(mended)) > 0 {
			return mended
		}
		tries++
		if tries > listed {
			break
		}
	}
	return nil
}

// keysUnder lists the keys that a walk's last value has or could have.
func (d *Draft) keysUnder(w walk) []string {
	keys := longhand(w.node, w.path).names()
	switch side := w.path.sideDepth(); {
	case len(w.path) == definitionDepth(w.path.key(0)):
		return append(keys, d.keysOf(w.path.key(0))...)
	case side > 0 && len(w.path) >= side:
		return slices.Concat(keys, d.keysOf("units"), d.Root.Get("units").names(), []string{"count"})
	}
	return keys
}
