package check

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// This file holds the rule that a file's own names beat the keys and words that were added to the language later.
// Code that reads a key or a name looks for the file's own first, or asks isKey.

// isKey reports whether a name is a key of a record in this file. An action's fields hide its added
// keys, and the names that a unit, trait or status can set hide theirs.
func (c *checker) isKey(r *rules.Record, key name.Key) bool {
	return r.Has(key) && c.hider(r, key) == ""
}

// hider says which of the file's own names hides a key of a record, or returns "".
func (c *checker) hider(r *rules.Record, key name.Key) string {
	switch kind := c.symbol(key).Kind; {
	case r == rules.ActionKeys && (c.ownFields[key] || c.hadRole(key, rules.NamesField) && r.Added(key)):
		return fmt.Sprintf("field %s, which it reads as action.%[1]s or tests with action is,", key)
	case slices.Contains(r.Own, kind) && r.Added(key):
		return fmt.Sprintf("%s %s", kind, key)
	}
	return ""
}

// hiddenNote returns what a message adds if the file hides a key, or "".
func (c *checker) hiddenNote(r *rules.Record, key name.Key) string {
	if own := c.hider(r, key); own != "" {
		return fmt.Sprintf(" (the file's own %s hides the language's key of that name; rename it to use the key)", own)
	}
	return ""
}

// hidingFields returns the added keys of an action that the file reads as fields, or nil.
func (c *checker) hidingFields() (fields map[name.Key]bool) {
	for _, f := range c.pending.fields {
		if rules.ActionKeys.Added(f.Key) {
			set(&fields, f.Key, true)
		}
	}
	tested := c.pending.actionWords
	for i := 0; len(tested) > 0 && i < len(c.defined.actions); i++ {
		for _, e := range c.defined.actions[i].Value.Entries {
			if tested[name.Fold(e.Value.Text)] && rules.ActionKeys.Added(e.Key) {
				set(&fields, e.Key, true)
			}
		}
	}
	return fields
}

// explainHiddenValue adds to the errors since some count of them, if they are about a name that hides a value.
func (r reader) explainHiddenValue(key name.Key, faults int) {
	if len(r.errors) == faults {
		return
	}
	isValue := isIn(key, builtIns) || isIn(key, unitValues) || key == "source"
	if kind := r.symbol(key).Kind; kind != rules.Undefined && isValue {
		r.errors[faults].Message += fmt.Sprintf(" (the file's own %s %s hides the language's %[2]s; rename it to "+
			"read that)", kind, key)
	}
}

// explainHiddenKeys adds to each error that lies in the value of a hidden key.
func (c *checker) explainHiddenKeys() {
	if len(c.errors) == 0 {
		return
	}
	type line struct {
		file   *diag.File
		number int32
	}
	unexplained := map[line][]*diag.Problem{}
	for i, p := range c.errors[:min(len(c.errors), maxHinted)] {
		at := line{p.Pos.File, p.Pos.Line}
		unexplained[at] = append(unexplained[at], &c.errors[i])
	}
	c.eachHidden(c.root, &rules.Shape{Form: rules.AsRecord, Record: rules.FileKeys}, func(e source.Entry, note string) {
		from, to := e.Pos, lastPos(e.Value)
		if from.File != to.File || from.Line != e.Value.Pos.Line && e.Value.Style == source.Cell {
			from = e.Value.Pos
		}
		for number := from.Line; number <= to.Line; number++ {
			at := line{from.File, number}
			unexplained[at] = slices.DeleteFunc(unexplained[at], func(p *diag.Problem) bool {
				if number == from.Line && p.Pos.Column < from.Column || number == to.Line && p.Pos.Column > to.Column {
					return false
				}
				p.Message += note
				return true
			})
		}
	})
}

// lastPos returns where a value ends.
func lastPos(n *source.Node) diag.Pos {
	switch {
	case len(n.Items) > 0:
		return lastPos(n.Items[len(n.Items)-1])
	case len(n.Entries) > 0:
		return lastPos(n.Entries[len(n.Entries)-1].Value)
	case n.Kind == source.Scalar:
		return n.PosAt(len(n.Text))
	}
	return n.Pos
}

// eachHidden visits the entries, under a value of some shape, whose key the file's own names hide.
func (c *checker) eachHidden(n *source.Node, shape *rules.Shape, visit func(e source.Entry, note string)) {
	switch shape.Form { //nolint:exhaustive // no other form holds keys
	case rules.AsEither:
		for _, part := range shape.Parts {
			c.eachHidden(n, part, visit)
		}
	case rules.AsList:
		for _, item := range n.Items {
			c.eachHidden(item, shape.Parts[0], visit)
		}
	case rules.AsMap:
		for _, e := range n.Entries {
			c.eachHidden(e.Value, shape.Parts[0], visit)
		}
	case rules.AsRecord:
		for _, e := range n.Entries {
			if note := c.hiddenNote(shape.Record, e.Key); note != "" {
				visit(e, note)
			} else if key := rules.Find(shape.Record.Keys, e.Key); key != nil {
				c.eachHidden(e.Value, key.Value, visit)
			}
		}
	default:
	}
}
