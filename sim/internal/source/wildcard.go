package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

const wildcard = "*"

// A tuned is a place that a path under tune names.
type tuned struct {
	entry     Entry
	path      string // as written, with a name for each wildcard
	wildcards int
	place     name.Key // the full path of its value
}

// Tuned returns the paths that each key under tune stands for: itself, or one for each name that its wildcards find.
// Of two keys that name one place, the one with fewer wildcards has it.
func (d *Draft) Tuned() (paths map[string][]string, problems diag.List) {
	owners := map[name.Key]tuned{}
	var all []tuned
	for _, e := range d.Root.Get("tune").entries() {
		if e.Key == "about" || len(problems) > diag.MaxProblems {
			continue
		}
		found, err := d.expand(e)
		if err != nil {
			problems.Add(e.Pos, "%v", err)
		}
		for _, t := range found {
			p, err := d.Resolve(t.path)
			if err != nil {
				problems.Add(e.Pos, "%v", err)
				continue
			}
			t.place = name.Fold(d.valueOf(p).String())
			all = append(all, t)
			if other, taken := owners[t.place]; !taken || t.wildcards < other.wildcards {
				owners[t.place] = t
			}
		}
	}
	paths = map[string][]string{}
	for _, t := range all {
		switch owner := owners[t.place]; {
		case owner.entry.Key == t.entry.Key:
			paths[t.entry.Name] = append(paths[t.entry.Name], t.path)
		case t.wildcards == 0:
			problems.Add(t.entry.Pos, "%q is the same place as %q on line %d; keep one",
				t.entry.Name, owner.entry.Name, owner.entry.Pos.Line)
		case t.wildcards == owner.wildcards:
			problems.Add(t.entry.Pos, "%q and %q on line %d both name %s; give that path a range of its own",
				t.entry.Name, owner.entry.Name, owner.entry.Pos.Line, t.path)
		}
	}
	return paths, problems
}

// expand returns the paths of one key under tune. A * is a name where the file has one.
func (d *Draft) expand(e Entry) ([]tuned, error) {
	keys := Path(strings.Split(name.Plain(e.Name), ".")).trimmed()
	p, err := d.Resolve(e.Name)
	switch {
	case err != nil && strings.Contains(e.Name, wildcard) && !slices.Contains(keys, wildcard):
		return nil, fmt.Errorf("%w; a * stands for a whole name, as in weapon.*.attack", err)
	case !slices.Contains(keys, wildcard), len(keys) > MaxDepth, err == nil && d.Root.At(p) != nil:
		return []tuned{{entry: e, path: e.Name}}, nil
	}
	matches, err := d.match(e.Name, keys)
	found := make([]tuned, len(matches))
	for i, m := range matches {
		found[i] = tuned{entry: e, path: Path(m.keys).String(), wildcards: strings.Count(e.Name, wildcard)}
		if p, err := d.Resolve(found[i].path); err != nil || !slices.Equal(p, m.place) {
			found[i].path = m.place.String()
		}
	}
	return found, err
}

// A match is a place that some keys lead to, and those keys with a name for each wildcard.
type match struct {
	place Path
	keys  []string
}

// match returns the places that keys with wildcards lead to. As with any path, they must start in just one map.
func (d *Draft) match(written string, keys []string) ([]match, error) {
	starts := slices.Collect(d.starts(keys))
	if keys[0] == wildcard {
		starts = d.definitionMaps(keys)
	}
	var found []match
	var readings []string
	best := noReading
	for _, start := range starts {
		matches, r := start.matches(nil), writtenUse
		switch {
		case len(start.path) == 0:
			r = fullPath
		case start.path.isRule():
			r = writtenRule
		}
		if matches != nil && r < best {
			best, found, readings = r, matches, nil
		}
		if reading := start.full().String(); matches != nil && r == best && !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	switch len(readings) {
	case 0:
		return nil, d.unmatched(written, keys, starts)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf(severalPlaces, written, strings.Join(readings[:min(len(readings), listed)], ", "))
}

// definitionMaps returns a walk from each map of definitions, for keys that begin with a wildcard.
func (d *Draft) definitionMaps(keys []string) (starts []walk) {
	for _, section := range d.Root.Entries {
		switch at := (Path{section.Name}); {
		case section.Key == "traits":
			for _, group := range section.Value.Entries {
				starts = append(starts, walk{at.then(group.Name), group.Value, keys})
			}
		case at.isRule() || section.Key == "encounters":
			starts = append(starts, walk{at, section.Value, keys})
		}
	}
	return starts
}

// matches returns the written values that the rest of a walk leads to, after some keys. A wildcard
// at the end finds only numbers, since a definition's other keys are no values to tune.
func (w walk) matches(taken []string) (found []match) {
	at := slices.Index(w.rest, wildcard)
	if at < 0 {
		if end := w.follow(); len(end.rest) == 0 && end.node.Kind != Empty {
			return []match{{end.path, slices.Concat(taken, w.rest)}}
		}
		return nil
	}
	before := walk{w.path, w.node, w.rest[:at]}.follow()
	if len(before.rest) > 0 {
		return nil
	}
	n := longhand(before.node, before.path)
	for _, key := range n.childKeys() {
		child, _ := n.child(key)
		next := walk{before.path.then(key), child, w.rest[at+1:]}
		if name.Fold(key) != "about" && (len(next.rest) > 0 || holdsNumber(child, next.path)) {
			found = append(found, next.matches(slices.Concat(taken, w.rest[:at], []string{key}))...)
		}
	}
	return found
}

func holdsNumber(n *Node, at Path) bool {
	if at.hasValueKey() {
		n = longhand(n, at).Get("value")
	}
	return n.is(Scalar) && unsignedNumber.MatchString(strings.TrimSuffix(strings.TrimLeft(n.Text, "+-"), "s"))
}

// childKeys returns a map's keys, or the numbers of a list's items.
func (n *Node) childKeys() []string {
	keys := n.names()
	for i := 0; n.is(List) && i < len(n.Items); i++ {
		keys = append(keys, strconv.Itoa(i+1))
	}
	return keys
}

// unmatched says why keys with wildcards lead nowhere.
func (d *Draft) unmatched(written string, keys []string, starts []walk) error {
	last, first := len(keys)-1, slices.Index(keys, wildcard)
	if first > 0 && len(d.readings(keys[:first])) == 0 {
		return errors.New(d.unknown(Path(keys[:first]).String(), keys[:first]))
	}
	if keys[last] == wildcard {
		return fmt.Errorf("%q finds no number; name the key after the *, as in weapon.*.attack", written)
	}
	var there []string
	for _, start := range starts {
		start.rest = append(slices.Clone(keys[:last]), wildcard)
		for _, m := range start.matches(nil) {
			there = append(there, m.keys[last])
		}
	}
	return fmt.Errorf("%q finds nothing: a * stands for each name that has %s written, and none has%s",
		written, keys[last], name.Suggest(keys[last], slices.Compact(slices.Sorted(slices.Values(there)))))
}
