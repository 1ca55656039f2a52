package source

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A setting is where a value is written, which decides what needs quotes.
type setting int

const (
	inBlock setting = iota
	inBrackets
	inJSON
)

// lineWidth is the longest that a map or list may be to be written on one line.
const lineWidth = 100

// String returns the value as YAML on one line.
func (n *Node) String() string { return n.line(inBlock) }

func (n *Node) line(in setting) string {
	inner := max(in, inBrackets)
	var parts []string
	switch n.Kind {
	case Scalar:
		return quoted(n.Text, in)
	case List:
		for _, item := range n.Items {
			parts = append(parts, item.line(inner))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		for _, e := range n.Entries {
			parts = append(parts, keyText(e.Name, inner)+": "+e.Value.line(inner))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case Empty:
	}
	return ""
}

func keyText(key string, in setting) string {
	if in == inJSON {
		return strconv.Quote(key)
	}
	return quoted(key, in)
}

var plainStart = regexp.MustCompile(`^(?:[\pL\pN(+_]|[-.][\pL\pN(])`)

// quoted returns text as a scalar, in quotes only if YAML would read it otherwise without.
func quoted(text string, in setting) string {
	plain := plainStart.MatchString(text) && text == strings.TrimSpace(text) &&
		!strings.Contains(text, " #") && !strings.ContainsAny(text, ":\"‘’‚“”„") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	switch in {
	case inBrackets:
		plain = plain && !strings.ContainsAny(text, ",[]{}?")
	case inJSON:
		plain = json.Unmarshal([]byte(text), new(float64)) == nil && text != "null" || text == "true" || text == "false"
	case inBlock:
	}
	if plain {
		return text
	}
	return strconv.Quote(text)
}

// Format returns a map as a rules file.
func Format(root *Node) []byte {
	var out strings.Builder
	for i, e := range root.Entries {
		if i > 0 && e.Value.Kind == Map {
			out.WriteByte('\n')
		}
		writeEntry(&out, "", keyText(e.Name, inBlock)+":", e.Value)
	}
	return []byte(out.String())
}

// writeEntry writes a value after its key or its dash.
func writeEntry(out *strings.Builder, indent, head string, n *Node) {
	out.WriteString(indent + head)
	inner := indent + "  "
	if isScript(n) {
		out.WriteString(" |\n")
		for line := range strings.Lines(strings.TrimSpace(n.Text)) {
			out.WriteString(strings.TrimRight(inner+line, " \n") + "\n")
		}
		return
	}
	if n.Kind < List || len(n.Items)+len(n.Entries) == 0 || (indent != "" || n.Kind == List) && fitsLine(n, lineWidth-len(indent+head)) >= 0 {
		out.WriteString(strings.TrimRight(" "+n.String(), " ") + "\n")
		return
	}
	out.WriteByte('\n')
	for _, item := range n.Items {
		writeEntry(out, inner, "-", item)
	}
	for _, e := range n.Entries {
		writeEntry(out, inner, keyText(e.Name, inBlock)+":", e.Value)
	}
}

// isScript reports whether a value is lines of text that a | block would keep as they are.
func isScript(n *Node) bool {
	text := strings.TrimSpace(n.Text)
	return strings.Contains(text, "\n") && !strings.Contains(text, " \n") && !needsStraightening(text)
}

// fitsLine returns about how much room is left after n, or a negative number.
func fitsLine(n *Node, room int) int {
	if isScript(n) || n.Kind == Empty {
		return -1
	}
	room -= len(n.Text) + len(", ")
	for i := 0; i < len(n.Items) && room >= 0; i++ {
		room = fitsLine(n.Items[i], room)
	}
	for i := 0; i < len(n.Entries) && room >= 0; i++ {
		room = fitsLine(n.Entries[i].Value, room-len(n.Entries[i].Name)-len(": "))
	}
	return room
}
