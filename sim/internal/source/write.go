package source

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A setting is where a value is written, which decides what needs quotes.
type setting int

const (
	inFile setting = iota // with as many lines as it needs
	inBlock
	inBrackets
	inJSON
)

// String returns the value as YAML on one line.
func (n *Node) String() string { return n.line(inBlock) }

func (n *Node) line(in setting) string {
	if n.Kind == Empty || n.Kind == Scalar && in != inJSON && isSimple(n.Text) {
		return n.Text
	}
	// The encoder must see what the value is written in.
	y := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{n.encoded(in, 0)}}
	if in != inBlock {
		y.Style = yaml.FlowStyle
		text := dump(y)
		return string(text[len("[") : len(text)-len("]\n")])
	}
	return string(bytes.TrimSuffix(dump(y)[len("- "):], []byte("\n")))
}

// isSimple spares most values the encoder, which is slow to set up.
func isSimple(text string) bool {
	const wordLike = "0123456789+abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return text != "" && text != "null" && strings.IndexByte(wordLike, text[0]) >= 0 && !strings.HasSuffix(text, " ") &&
		strings.Trim(text, wordLike+" _.-*/%()") == ""
}

// Format returns a map as a rules file, with an empty line above each section.
func Format(root *Node) (text []byte) {
	for i, e := range root.Entries {
		if i > 0 && e.Value.Kind == Map {
			text = append(text, '\n')
		}
		text = append(text, dump((&Node{Kind: Map, Entries: root.Entries[i : i+1]}).encoded(inFile, 0))...)
	}
	return text
}

func dump(y *yaml.Node) []byte {
	text, err := yaml.Dump(y, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1),
		yaml.WithQuotePreference(yaml.QuoteDouble))
	if err != nil {
		panic(err) // any tree of decoded text can be written
	}
	return text
}

// encoded returns the value for the encoder. In a file, the maps and lists within a section go on one line if short.
func (n *Node) encoded(in setting, depth int) *yaml.Node {
	const lineWidth = 90
	y := &yaml.Node{Kind: map[Kind]yaml.Kind{List: yaml.SequenceNode, Map: yaml.MappingNode}[n.Kind]}
	switch {
	case n.Kind == Empty && in == inFile:
		return &yaml.Node{Kind: yaml.ScalarNode}
	case n.Kind == Empty:
		return &yaml.Node{Kind: yaml.MappingNode} // brackets cannot hold nothing
	case n.Kind == Scalar:
		return scalar(n.Text, in)
	case in != inFile || (depth > 1 || n.Kind == List) && roomAfter(n, lineWidth-2*depth) >= 0:
		y.Style, in = yaml.FlowStyle, max(in, inBrackets)
	}
	for _, item := range n.Items {
		y.Content = append(y.Content, item.encoded(in, depth+1))
	}
	for _, e := range n.Entries {
		key := scalar(e.Name, max(in, inBlock))
		if in == inJSON {
			key.Style = yaml.DoubleQuotedStyle
		}
		y.Content = append(y.Content, key, e.Value.encoded(in, depth+1))
	}
	return y
}

// misread matches what our own reading would change without quotes: no value, a merge, a comment, a dash or a
// space that a word processor made, and its quotes.
var misread = regexp.MustCompile(`^(?:null|~|<<|)$|^(?:/|[^\pL\pN!-~])|[\n"‘’‚“”„]`)

// scalar leaves quotes to the encoder, but for JSON and for what would be misread.
func scalar(text string, in setting) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(text, "?")}
	switch {
	case in == inFile && isScript(text):
		y.Value, y.Style = strings.TrimSpace(text)+"\n", yaml.LiteralStyle
	case misread.MatchString(text),
		in == inJSON && json.Unmarshal([]byte(text), new(float64)) != nil && text != "true" && text != "false":
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}

// isScript reports whether a value is lines of text that a | block would keep as they are.
func isScript(text string) bool {
	return strings.Contains(strings.TrimSpace(text), "\n") && !needsStraightening(text)
}

// roomAfter returns about how much of a line is left after n, or a negative number.
func roomAfter(n *Node, room int) int {
	if isScript(n.Text) || n.Kind == Empty {
		return -1
	}
	room -= len(n.Text) + len(", ")
	for i := 0; i < len(n.Items) && room >= 0; i++ {
		room = roomAfter(n.Items[i], room)
	}
	for i := 0; i < len(n.Entries) && room >= 0; i++ {
		room = roomAfter(n.Entries[i].Value, room-len(n.Entries[i].Name)-len(": "))
	}
	return room
}
