package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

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

// changeEncounters replaces each encounter by what change makes of it.
func (d *Draft) changeEncounters(change func(Entry) *Node) {
	encounters := d.Root.Get("encounters")
	if !encounters.is(Map) {
		return
	}
	changed := encounters.clone()
	for i, e := range changed.Entries {
		changed.Entries[i].Value = change(e)
	}
	d.Root = d.Root.With("encounters", changed)
}

// reachMembers gives the new value at p, in units.UNIT.KEY, to each member of that unit that has its own.
func (d *Draft) reachMembers(p Path, pos diag.Pos) {
	if key := p.key(2); key == "tags" || key == "about" || key == "like" {
		return // a member adds to these, or has none
	}
	d.changeEncounters(func(e Entry) *Node {
		for _, side := range []name.Key{"players", "monsters", "waves"} {
			if members := e.Value.Get(side); members != nil && members.Kind != Scalar {
				e.Value = e.Value.With(string(side), d.reached(members, e.Key, p, pos))
			}
		}
		return e.Value
	})
}

var formulaWord = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// reached returns a member, or a list of them, after the change at p.
func (d *Draft) reached(n *Node, encounter name.Key, p Path, pos diag.Pos) *Node {
	if n.Kind == List {
		list := n.clone()
		for i, item := range n.Items {
			list.Items[i] = d.reached(item, encounter, p, pos)
		}
		return list
	}
	unit, key, value := p.key(1), p.key(2), d.Root.At(p[:3])
	own, written := n.child(p[2])
	if formula, _, _ := strings.Cut(p[2], "("); own == nil {
		own, written = n.child(cmp.Or(n.formulaName(name.Fold(formula)), formula))
	}
	if own == nil || n.Get("unit") == nil {
		return n
	}
	if parts := longhand(own, p[:3]); len(p) == 4 && parts.is(Map) && d.hasParts(key) {
		value = parts.With(p[3], d.Root.At(p)) // the member keeps its other cards or types
	}
	units := strings.Split(n.Get("unit").Text, "|")
	isFormula := d.Root.Get("stats").Get(key) != nil || d.Root.Get("formulas").Get(key) != nil
	switch {
	case !among(unit, units):
		return n
	case len(units) == 1:
		return n.With(written, value)
	case isFormula && own.Kind == Scalar && formulaWord.MatchString(string(unit)):
		// The member's other units keep its value.
		text := fmt.Sprintf("if(self is %s, %s, %s)", unit, value.Text, own.Text)
		return n.With(p[2], &Node{Kind: Scalar, Pos: own.Pos, Text: text})
	}
	d.stranded[encounter] = diag.Errorf(pos, "the member at %s gives its own %s to several units, so it cannot "+
		"follow %s alone; change the member's, or write a member for each unit", n.Pos, p[2], p[1])
	return n
}

// Stranded returns a problem if a change to a unit could not reach one of its members in an encounter.
func (d *Draft) Stranded(encounter name.Key) diag.List { return d.stranded[encounter] }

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
