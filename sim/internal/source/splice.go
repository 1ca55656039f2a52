package source

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

var (
	errDamaged = errors.New("the file has characters that would not survive being saved; save it as UTF-8 first")
	errAliased = errors.New("it is part of a value that is shared through an alias (*); give it its own value, or " +
		"save to a new file")
	errShape = errors.New("it is put together from several places; change it by hand, or save to a new file")
)

// A splice replaces the text between two places.
type splice struct {
	from, to cursor
	text     string
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// savedOffset returns where a place is in a text that has the line ends it was saved with.
func savedOffset(saved string, line, column int32) int {
	at := newCursor(saved)
	if line > 1 {
		at.offset = lineEnd.FindAllStringIndex(saved, int(line-1))[line-2][1]
	}
	for range column - 1 {
		at.next()
	}
	return at.offset
}

// apply makes the splice in such a text.
func (s splice) apply(saved string) string {
	if ends := lineEnd.FindAllString(saved, int(s.to.line)); len(ends) > 0 {
		s.text = strings.ReplaceAll(s.text, "\n", ends[len(ends)-1])
	}
	return saved[:savedOffset(saved, s.from.line, s.from.column)] + s.text +
		saved[savedOffset(saved, s.to.line, s.to.column):]
}

// A splicer finds where a value goes in one file's text.
type splicer struct {
	text string
	json bool
}

// plan returns the splice that gives the file the revised value at p.
func (s splicer) plan(y *yaml.Node, p Path, revised *Node) (splice, error) {
	if y == nil {
		return splice{}, errShape
	}
	var key *yaml.Node
	in := inBlock
	for depth := range p {
		if y.Style&yaml.FlowStyle != 0 {
			in = inBrackets
		}
		if s.json && in == inBrackets {
			in = inJSON
		}
		switch {
		case y.Kind == yaml.AliasNode && !p[:depth].hasValueKey():
			return splice{}, errAliased
		case y.Kind == yaml.MappingNode:
			i := ownKey(y, p.key(depth))
			if i < 0 {
				return s.insert(y, newEntry(y, p[:depth+1], revised, in)), nil
			}
			key, y = y.Content[i], y.Content[i+1]
		case y.Kind == yaml.SequenceNode:
			i, _ := strconv.Atoi(p[depth])
			if i < 1 || i > len(y.Content) {
				return splice{}, errShape
			}
			key, y = nil, y.Content[i-1]
		case p.key(depth) == "value" && (y.Alias == nil || y.Alias.Kind == yaml.ScalarNode):
			// The stat is in short form here, and has its bounds in another file.
		default:
			return s.replace(key, y, revised.At(p[:depth]), in), nil
		}
	}
	return s.replace(key, y, revised.At(p), in), nil
}

// newEntry returns the last key of p with its revised value, as it is to be written in the mapping y.
func newEntry(y *yaml.Node, p Path, revised *Node, in setting) string {
	key, value := p[len(p)-1], revised.At(p)
	if in == inJSON {
		return strconv.Quote(key) + ": " + value.line(in)
	}
	entry := Word(key).line(in) + ":"
	if len(p) > 1 || in != inBlock || p.key(0) != "studies" || value.Kind != Map {
		return entry + " " + value.line(in)
	}
	for _, e := range value.Entries { // a line for each study
		entry += newLineIn(y) + "  " + Word(e.Name).line(in) + ": " + e.Value.line(in)
	}
	return entry
}

// ownKey returns the index of a key in a mapping's content, or -1.
func ownKey(y *yaml.Node, key name.Key) int {
	for i := 0; i < len(y.Content); i += 2 {
		if name.Fold(y.Content[i].Value) == key {
			return i
		}
	}
	return -1
}

// replace puts a value in place of y, whose key is nil in a list.
func (s splicer) replace(key, y *yaml.Node, value *Node, in setting) splice {
	from, to := s.start(y), s.end(y)
	quote := from.peek()
	switch {
	case y.Kind == yaml.ScalarNode && value.Kind == Scalar &&
		(quote == '"' || quote == '\'' && !strings.Contains(value.Text, "\n")):
		// The quotes stay, whether straight or curly.
		from.next()
		to.column--
		if quote == '\'' {
			return splice{from, to, strings.ReplaceAll(value.Text, "'", "''")}
		}
		text := strconv.Quote(value.Text)
		return splice{from, to, text[1 : len(text)-1]}
	case key != nil && (isEmpty(y) || len(y.Content) > 0 && y.Style&yaml.FlowStyle == 0):
		if from = s.end(key); isEmpty(y) && to.offset < from.offset {
			to = from
		}
		return splice{from, to, ": " + value.line(in)}
	}
	return splice{from, to, value.line(in)}
}

// newLineIn begins a line at the keys or the dashes of a block.
func newLineIn(y *yaml.Node) string { return "\n" + strings.Repeat(" ", y.Column-1) }

// insert adds an entry at the end of a mapping.
func (s splicer) insert(y *yaml.Node, entry string) splice {
	at := s.start(y)
	if len(y.Content) == 0 {
		at.next()
		return splice{at, at, entry}
	}
	lastKey := y.Content[len(y.Content)-2]
	newLine := "\n" + strings.Repeat(" ", lastKey.Column-1)
	opened := at.line
	at = s.end(y.Content[len(y.Content)-1])
	switch {
	case y.Style&yaml.FlowStyle == 0:
		at.seek(int(at.line), len(s.text)+1)
		return splice{at, at, newLine + entry}
	case int32(lastKey.Line) > opened && (len(y.Content) == 2 || y.Content[len(y.Content)-4].Line < lastKey.Line):
		return splice{at, at, "," + newLine + entry}
	}
	return splice{at, at, ", " + entry}
}

// start returns where a value's text begins, after its anchor.
func (s splicer) start(y *yaml.Node) cursor {
	c := newCursor(s.text)
	c.seek(y.Line, y.Column)
	if !isEmpty(y) {
		c.skipAnchor(y.Anchor)
	}
	return c
}

// end returns the place just after a value's text.
func (s splicer) end(y *yaml.Node) cursor {
	c := s.start(y)
	opening := c.peek()
	switch {
	case isEmpty(y):
	case y.Kind == yaml.AliasNode:
		c.seek(y.Line, y.Column+len([]rune("*"+y.Value)))
	case y.Kind == yaml.ScalarNode:
		c.follow(y.Value, func(int, rune) {})
		for (opening == '"' || opening == '\'') && c.peek() != 0 && c.next() != rune(opening) {
			continue
		}
	case y.Style&yaml.FlowStyle == 0 || opening != '[' && opening != '{':
		return s.end(y.Content[len(y.Content)-1])
	default:
		if len(y.Content) > 0 {
			c = s.end(y.Content[len(y.Content)-1])
		}
		for c.skipBlank(); c.peek() != 0 && !strings.ContainsRune("]}", c.next()); {
			c.skipBlank()
		}
	}
	return c
}
