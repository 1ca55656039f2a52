package source

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A content is what the cells of a column hold.
type content int

const (
	aFormula content = iota
	prose
	aWord
	aScript
	aSwitch
	aMap
	someWords   // with commas, semicolons or bars between them
	someChoices // with commas or semicolons, since a bar is within one
)

func (t *table) columnOf(key, subkey string) column {
	c := column{key: key, subkey: subkey, folded: name.Fold(key)}
	own := c.folded
	switch {
	case subkey != "":
	case t.spec.into.key(0) != "actions" && (t.root.Get("stats").Get(own) != nil || t.root.Get("formulas").Get(own) != nil):
	case own == "about", own == "name":
		c.holds = prose
	case own == "like", own == "apply", own == "target", own == "move":
		c.holds = aWord
	case own == "do", own == "miss", strings.HasPrefix(string(own), "on_"):
		c.holds = aScript
	case own == "skip":
		c.holds = aSwitch
	case own == "cost", own == "let":
		c.holds = aMap
	case own == "tags", own == "names":
		c.holds = someWords
	case own == "actions", own == "pick", t.spec.into.key(0) != "actions" && t.root.Get("traits").Get(own) != nil:
		c.holds = someChoices
	}
	return c
}

var (
	spreadsheetError = regexp.MustCompile(`^#(?:N/A|NV|[\p{Lu}/0¡¿]+[!?]|#+)$|^Err:\d+$`)
	keptAsText       = regexp.MustCompile(`^="(.*)"$|^'([-+=\d(].*)$`)
	switches         = map[name.Key]string{"yes": "true", "y": "true", "x": "true", "1": "true", "no": "false", "n": "false", "0": "false"}
)

// value returns what a cell says, or nil.
func (t *table) value(c cell, in column) *Node {
	n := &Node{Kind: Scalar, Style: Cell, Pos: t.pos(c), Text: plainValue(c.text)}
	switch {
	case c.fault != "" && (in.folded != "about" || c.text == ""):
		t.fail(n.Pos, "%s", c.fault)
		return nil
	case strings.Trim(n.Text, "-") == "" || strings.EqualFold(n.Text, "n/a"):
		return nil
	case n.Text[0] == '#' || n.Text[0] == 'E':
		if spreadsheetError.MatchString(n.Text) && in.folded != "about" {
			t.fail(n.Pos, "the spreadsheet shows %s in place of a value; mend the cell there", n.Text)
			return nil
		}
	case n.Text[0] == '=' || n.Text[0] == '\'':
		n.Text = keptAsText.ReplaceAllString(n.Text, "$1$2")
	}
	if isProse(in.folded) {
		n.Text = c.text
	}
	if in.holds != prose && strings.IndexAny(n.Text, "[{") == 0 {
		return t.yamlValue(n, n.Text)
	}
	switch in.holds {
	case aFormula:
		var err error
		if n.Text, err = t.numbers.formula(n.Text, c.exact); err != nil {
			t.fail(n.Pos, "%v", err)
			return nil
		}
	case aSwitch:
		if word := switches[name.Fold(n.Text)]; word != "" {
			n.Text = word
		}
	case aMap:
		return t.yamlValue(n, "{"+strings.Join(splitOutside(n.Text, ",;\n"), ", ")+"}")
	case someWords:
		if in.folded == "tags" {
			n.Text = strings.TrimSuffix(n.Text, ".") // no formula could name a tag that ends a sentence
		}
		return listOf(n, splitOutside(n.Text, ",;|\n"))
	case someChoices:
		if items := splitOutside(n.Text, ",;\n"); len(items) > 1 || in.folded == "actions" {
			return listOf(n, items)
		}
	case prose, aWord, aScript:
	}
	return n
}

// yamlValue reads a map or a list in a cell.
func (t *table) yamlValue(at *Node, text string) *Node {
	n, problems := parse(&diag.File{Text: text}, &t.room)
	if problems != nil {
		t.fail(at.Pos, "%s", problems[0].Message)
		return nil
	}
	return inCell(n, at.Pos)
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

func listOf(at *Node, items []string) *Node {
	list := &Node{Kind: List, Style: Cell, Pos: at.Pos}
	for _, item := range items {
		list.Items = append(list.Items, &Node{Kind: Scalar, Style: Cell, Pos: at.Pos, Text: item})
	}
	return list
}

// splitOutside cuts text at the separators that are outside brackets, and drops empty parts.
func splitOutside(text, separators string) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text + separators[:1] {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case i == len(text) || depth <= 0 && strings.ContainsRune(separators, r):
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}

func madeDate(text string) string {
	return fmt.Sprintf("%s is a date or a time, which spreadsheets make of a range such as 3-8 or a fraction such as 1/2; write 3..8 or 0.5", text)
}
