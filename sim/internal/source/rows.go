package source

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// withRows returns root with the rows for one section, under the definitions that it has there.
func (l *loader) withRows(root *Node, section name.Key) *Node {
	done := map[name.Key]bool{}
	for _, first := range l.entries {
		into := name.Fold(first.Into)
		if first.into.key(0) != section || done[into] {
			continue
		}
		done[into] = true
		own := root.At(first.into)
		rows := l.rowsInto(into, keyedOf(own))
		if !own.is(Map) { // for the checker to report
			continue
		}
		all := merge([]*Node{{Kind: Map, Pos: first.File.Pos, Entries: rows.entries}, own}, nil)
		if section == "encounters" {
			all = l.withLikes(ordered(all, slices.Concat(own.Entries, rows.entries)), rows)
		}
		root = root.withAt(first.into, all)
	}
	return root
}

// rowsInto returns the rows of all the sheets that fill one map, which has some definitions of its own.
func (l *loader) rowsInto(into name.Key, own keyed) (rows keyed) {
	for _, e := range l.entries {
		if e.table == nil || name.Fold(e.Into) != into {
			continue
		}
		rows.entries = slices.Grow(rows.entries, len(e.table.Rows))
		for _, row := range e.table.Rows {
			if row.Uncertain() || len(l.problems) > diag.MaxProblems {
				continue
			}
			if value := l.rowValue(e, row, own.get(row.Key)); value != nil {
				l.define(&rows, Entry{row.Name, row.Key, row.Pos, value}, e.like)
			}
		}
	}
	return rows
}

// rowValue returns a row's definition, or a table's entry. It is nil for a table's row that has no value.
func (l *loader) rowValue(e *sheetEntry, row sheet.Row, own *Node) *Node {
	switch {
	case e.Chart && len(row.Values) == 0:
		return nil
	case !e.table.OneKey:
		return l.definition(row, own)
	}
	if own != nil {
		own = (*Node)(nil).With("value", own)
	}
	return l.definition(row, own).Get("value")
}

// withLikes returns the encounters with each row's like replaced by the keys of the one that it names,
// since only a sheet's encounter has that key.
func (l *loader) withLikes(encounters *Node, rows keyed) *Node {
	all, done := keyedOf(encounters), encounters.clone()
	for i, e := range done.Entries {
		like := rows.get(e.Key).Get("like")
		if like == nil {
			continue
		}
		base := all.get(name.Fold(like.Text))
		if !base.is(Map) || base.Get("like") != nil {
			others := slices.DeleteFunc(encounters.names(), func(n string) bool { return n == like.Text })
			l.fail(like.Pos, "like must name an encounter that has no like itself, and %q is none%s", like.Text,
				name.Suggest(like.Text, others))
			break
		}
		if e.Value.Get("monsters") != nil || e.Value.Get("waves") != nil {
			base = base.Without("monsters").Without("waves")
		}
		done.Entries[i].Value = merge([]*Node{base.Without("about"), e.Value.Without("like")}, nil)
	}
	return done
}

// definition returns a row as a map. A cell that cannot be read is no fault where the rules have their own value.
func (l *loader) definition(row sheet.Row, own *Node) *Node {
	n := &Node{Kind: Map, Style: Cell, Pos: row.Pos, Entries: make([]Entry, 0, len(row.Values)+1)}
	for _, v := range row.Values {
		value, fault := l.cell(v)
		if value == nil {
			if over := own.Get(v.Folded); over == nil ||
				over.is(Map) && v.Part != "" && over.Get(name.Fold(v.Part)) == nil {
				l.fail(v.Pos, "%s", fault)
			}
			continue
		}
		switch i := n.find(v.Folded); {
		case i < 0 && v.Part != "":
			value = (&Node{Kind: Map, Style: Cell, Pos: v.Pos}).With(v.Part, value)
			fallthrough
		case i < 0:
			n.Entries = append(n.Entries, Entry{v.Key, v.Folded, v.Pos, value})
		case v.Part != "" && n.Entries[i].Value.is(Map) && n.Entries[i].Value.Get(name.Fold(v.Part)) == nil:
			n.Entries[i].Value = n.Entries[i].Value.With(v.Part, value)
		default:
			l.fail(v.Pos, "this row gives %s twice", v.Key)
		}
	}
	return n
}

// cell returns a cell's value, or why it has none.
func (l *loader) cell(v sheet.Value) (n *Node, fault string) {
	n = &Node{Kind: Scalar, Style: Cell, Pos: v.Pos}
	switch v.Form {
	case sheet.Scalar:
		n.Text = v.Text
	case sheet.List:
		n.Kind = List
		for item := range strings.FieldsFuncSeq(v.Text, func(r rune) bool { return r == '\n' }) {
			// Two columns may give one tag, as a creature's two types do.
			if v.Folded != "tags" || !slices.ContainsFunc(n.Items, func(tag *Node) bool { return tag.Text == item }) {
				n.Items = append(n.Items, &Node{Kind: Scalar, Style: Cell, Pos: v.Pos, Text: item})
			}
		}
	case sheet.YAML:
		parsed, problems := parse(&diag.File{Text: v.Text}, &l.room)
		if problems != nil {
			return nil, problems[0].Message
		}
		n = inCell(parsed, v.Pos)
	case sheet.Fault:
		return nil, v.Text
	}
	return n, ""
}

func inCell(n *Node, pos diag.Pos) *Node {
	moved := &Node{Kind: n.Kind, Style: Cell, Flow: n.Flow, Pos: pos, Text: n.Text}
	for _, item := range n.Items {
		moved.Items = append(moved.Items, inCell(item, pos))
	}
	for _, e := range n.Entries {
		moved.Entries = append(moved.Entries, Entry{e.Name, e.Key, pos, inCell(e.Value, pos)})
	}
	return moved
}

// define adds a row to those of its section. Several sheets may each give some keys of one definition.
func (l *loader) define(rows *keyed, e Entry, like *Node) {
	i := rows.addNew(e)
	if other := rows.entries[i]; other.Value != e.Value {
		if other.Value.Pos.File == e.Pos.File || other.Value.Kind != Map || e.Value.Kind != Map {
			l.fail(e.Pos, "%q is also the name of the row at %s; give each row a name of its own", e.Name,
				other.Pos)
			return
		}
		for _, own := range e.Value.Entries {
			if first := other.Value.Get(own.Key); first != nil && first.Style == Cell &&
				diff(first, own.Value, nil) != nil {
				l.fail(own.Pos, "%q already has its %s from %s; keep one", e.Name, own.Name, first.Pos)
			}
		}
		rows.entries[i].Value = merge([]*Node{other.Value, e.Value}, nil)
	}
	if row := rows.entries[i].Value; like != nil && row.Get("like") == nil && name.Fold(like.Text) != e.Key {
		row.Entries = append(row.Entries, Entry{"like", "like", like.Pos, like})
	}
}

// placeGroups moves each group that only sheets have from the end of traits to
// just above the first group that chooses in it, since choices only look up.
func placeGroups(root, written *Node) *Node {
	traits := root.Get("traits")
	if len(traits.entries()) == len(written.entries()) {
		return root
	}
	placed := traits.clone()
	for i := len(written.entries()); i < len(placed.Entries); i++ {
		group := placed.Entries[i]
		first := slices.IndexFunc(placed.Entries[:i], func(other Entry) bool {
			return slices.ContainsFunc(other.Value.Entries, func(e Entry) bool { return e.Value.Get(group.Key) != nil })
		})
		if first >= 0 {
			placed.Entries = slices.Insert(slices.Delete(placed.Entries, i, i+1), first, group)
		}
	}
	return root.With("traits", placed)
}
