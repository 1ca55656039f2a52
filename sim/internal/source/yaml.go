package source

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Text reads YAML that was given in a flag. Its positions are in a file named label.
func Text(label, text string) (*Node, error) {
	file := &diag.File{Name: label, Text: lineEnds.Replace(text)}
	if problems := checkText(file, "type it again"); problems != nil {
		return nil, problems
	}
	room := MaxValues
	node, problems := parse(file, &room)
	if problems != nil {
		return nil, problems
	}
	return node, nil
}

// parse reads a YAML file, and takes the number of its values from room. With
// problems, the node is nil unless the rest of the file is still worth checking.
func parse(file *diag.File, room *int) (*Node, diag.List) {
	text := straighten(file.Text)
	if offset := countValues(text, room); offset >= 0 {
		return nil, diag.Errorf(diag.Pos{File: file, Line: int32(1 + strings.Count(text[:offset], "\n")), Column: 1},
			"%s", tooManyValues)
	}
	document, problems := compose(file, text)
	if problems != nil {
		return nil, problems
	}
	if document == nil {
		return &Node{Pos: diag.Pos{File: file, Line: 1, Column: 1}}, nil
	}
	c := converter{file: file, cursor: newCursor(text), anchors: map[*yaml.Node]anchor{}}
	node := c.node(document, 1, false)
	if c.stopped {
		return nil, c.problems
	}
	return node, c.problems
}

// A converter makes Nodes of the parser's, with the checks that the parser leaves out.
type converter struct {
	file     *diag.File
	cursor   cursor
	anchors  map[*yaml.Node]anchor
	seen     extent // of all that is converted, with aliases written out
	aliased  extent
	deepest  int
	section  name.Key // the key at the top that is being read
	problems diag.List
	stopped  bool
}

type extent struct{ values, bytes int }

// An anchor is a value that aliases may stand for.
type anchor struct {
	node   *Node
	extent extent
	height int
}

func (c *converter) pos(y *yaml.Node) diag.Pos {
	return diag.Pos{File: c.file, Line: int32(y.Line), Column: int32(y.Column)}
}

// stop reports a problem after which the file cannot be read on.
func (c *converter) stop(y *yaml.Node, format string, args ...any) *Node {
	if !c.stopped {
		c.problems.Add(c.pos(y), format, args...)
	}
	c.stopped = true
	return &Node{}
}

func (c *converter) node(y *yaml.Node, depth int, prose bool) *Node {
	switch {
	case c.stopped:
		return &Node{}
	case len(c.problems) > diag.MaxProblems:
		return c.stop(y, "there are too many problems to read on")
	case y.Kind == yaml.AliasNode:
		return c.alias(y, depth)
	case depth > MaxDepth+1:
		return c.stop(y, "%v", errTooDeep)
	case y.Style&yaml.TaggedStyle != 0 || y.Tag == "!":
		c.problems.Add(c.pos(y), `YAML reads %q as a tag, which rules files do not have; `+
			`remove it, or write "not" for a negation`, y.Tag)
	}
	before, deepest := c.seen, c.deepest
	c.seen.values++
	c.seen.bytes += len(y.Value)
	c.deepest = depth
	n := &Node{Pos: c.pos(y), Flow: y.Style&yaml.FlowStyle != 0}
	switch y.Kind {
	case yaml.MappingNode:
		c.mapping(n, y, depth)
	case yaml.SequenceNode:
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, item := range y.Content {
			n.Items[i] = c.node(item, depth+1, prose)
		}
	default:
		c.scalar(n, y, prose)
	}
	if y.Anchor != "" {
		c.anchors[y] = anchor{n, extent{c.seen.values - before.values, c.seen.bytes - before.bytes}, c.deepest - depth}
	}
	c.deepest = max(c.deepest, deepest)
	y.Content = nil // so that a large file is not held twice
	return n
}

func (c *converter) alias(y *yaml.Node, depth int) *Node {
	a, done := c.anchors[y.Alias]
	if !done {
		return c.stop(y, "the alias *%s stands inside the value that it names", y.Value)
	}
	for _, total := range []*extent{&c.seen, &c.aliased} {
		total.values += a.extent.values
		total.bytes += a.extent.bytes
	}
	c.deepest = max(c.deepest, depth+a.height)
	switch {
	case c.aliased.values > MaxAliased:
		return c.stop(y, "aliases stand for more than %d values, which is the limit; use like to share a definition",
			MaxAliased)
	case c.aliased.bytes > MaxAliasBytes:
		return c.stop(y, "aliases stand for more than %d MB of text, which is the limit", MaxAliasBytes>>20)
	case c.deepest > MaxDepth+1:
		return c.stop(y, "%v", errTooDeep)
	}
	return a.node
}

func (c *converter) scalar(n *Node, y *yaml.Node, prose bool) {
	if isEmpty(y) {
		return
	}
	n.Kind, n.Text = Scalar, joinSurrogates(y.Value)
	if !prose {
		n.Text = name.PlainValue(n.Text)
	}
	c.cursor.seek(y.Line, y.Column)
	at := c.cursor
	at.skipAnchor(y.Anchor)
	n.Pos.Line, n.Pos.Column = at.line, at.column
	written := at.rest()
	switch {
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = Literal
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		n.Style, written = Quoted, written[min(1, len(written)):]
	}
	if n.Style != Literal && len(n.Text) <= markEvery && strings.HasPrefix(written, n.Text) {
		return
	}
	marks, joined := at.marks(y.Value)
	n.marks = &marks
	if joined {
		n.Style = Folded
	}
}

func (c *converter) mapping(n *Node, y *yaml.Node, depth int) {
	n.Kind = Map
	own := keyed{entries: make([]Entry, 0, len(y.Content)/2)}
	var inherited []*Node
	inheritAt := 0
	for i := 0; i+1 < len(y.Content); i += 2 {
		k := y.Content[i]
		key := c.key(k, depth+1)
		entry := Entry{Name: strings.TrimSpace(key.Text), Key: name.Fold(key.Text), Pos: c.pos(k)}
		if depth == 1 {
			c.section = entry.Key
		}
		entry.Value = c.node(y.Content[i+1], depth+1, isProse(entry.Key))
		// null is a word like any other, but in JSON and for text that is only shown. There it is no value.
		if v := entry.Value; v.Style == Plain && (v.Text == "null" || v.Text == "~") &&
			(isProse(entry.Key) || n.Flow && k.Style&yaml.DoubleQuotedStyle != 0) {
			if depth == 1 || depth != definitionDepth(c.section) {
				continue
			}
			entry.Value = &Node{Pos: v.Pos} // a definition with no keys
		}
		switch first := own.find(entry.Key); {
		case c.stopped:
			return
		case key.Kind != Scalar || entry.Key == "":
			c.problems.Add(entry.Pos, "a key must be a name; put text that has brackets or a colon in quotes")
		case k.Style == 0 && (strings.HasPrefix(key.Text, "//") || strings.HasPrefix(key.Text, "/*")):
			c.stop(k, otherComment)
		case key.Text == "<<" && key.Style == Plain:
			inherited, inheritAt = append(inherited, entry.Value.items()...), len(own.entries)
			for _, m := range entry.Value.items() {
				if m.Kind != Map {
					c.problems.Add(entry.Pos, "<< takes a map or a list of maps, as in <<: *base")
				}
			}
		case first >= 0:
			c.duplicate(own.entries[first], entry, n.Flow)
		default:
			own.add(entry)
		}
	}
	n.Entries = inherit(&own, inherited, inheritAt)
}

// key is node for a key, of which only the text is kept.
func (c *converter) key(y *yaml.Node, depth int) Node {
	if y.Kind != yaml.ScalarNode || y.Style != 0 || y.Anchor != "" || y.Tag == "!" {
		return *c.node(y, depth, true)
	}
	c.seen.values++
	c.seen.bytes += len(y.Value)
	return Node{Kind: Scalar, Text: y.Value}
}

func (c *converter) duplicate(first, again Entry, flow bool) {
	switch {
	case flow && again.Value.Kind == Empty:
		c.problems.Add(again.Pos, "YAML splits a value in { } at each comma, and reads %q as a key; "+
			"put the whole value in quotes", again.Name)
	case first.Name == again.Name:
		c.problems.Add(again.Pos, "duplicate key %q, first written on line %d; keep one", again.Name, first.Pos.Line)
	default:
		c.problems.Add(again.Pos, "duplicate key %q: it is the same name as %q on line %d; keep one", again.Name,
			first.Name, first.Pos.Line)
	}
}

// inherit returns a map's own entries with those of its << put in at an index.
// Its own keys win, then the earlier map's.
func inherit(own *keyed, maps []*Node, at int) []Entry {
	if len(maps) == 0 {
		return own.entries
	}
	var all keyed
	for _, e := range own.entries[:at] {
		all.add(e)
	}
	for _, m := range maps {
		for _, e := range m.Entries {
			if i := own.find(e.Key); i >= 0 {
				e = own.entries[i]
			}
			all.addNew(e)
		}
	}
	for _, e := range own.entries[at:] {
		all.addNew(e)
	}
	return all.entries
}
