package source

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

var tooManyValues = fmt.Sprintf("the game's files hold more than %d keys and values, which is the limit", MaxValues)

// countValues counts a text's keys and values by their separators, since the parser
// cannot be stopped once it runs. It returns the offset at which room ran out, or -1.
func countValues(text string, room *int) int {
	inValue := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '#' && (i == 0 || isBlank(rune(text[i-1]))) && !inValue:
			// A quoted text may hide its end on such a line, so only a line without quotes is skipped.
			if end := strings.IndexAny(text[i:], "\n\"'"); end > 0 {
				i += end - 1
			}
		case c == '\n':
			inValue = false
		case c == ' ' || c == ']' || c == '}':
		case c == ',' || c == ':' || c == '[' || c == '{' || (c == '-' || c == '?') && !inValue:
			if !inValue {
				*room--
			}
			inValue = false
		case !inValue:
			inValue = true
			*room--
		}
		if *room < 0 {
			return i
		}
	}
	return -1
}

// nesting stops the parser at MaxDepth.
type nesting struct{}

var errTooDeep = fmt.Errorf("maps and lists are nested more than %d deep, which is the limit", MaxDepth)

func (nesting) CheckDepth(depth int, _ *yaml.DepthContext) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	return nil
}

func (nesting) CheckAlias(int, int) error { return nil }

// compose runs the YAML parser on text, the straightened text of file. The node is nil if it is empty.
func compose(file *diag.File, text string) (*yaml.Node, diag.List) {
	input, start := withOpening(text)
	loader, err := yaml.NewLoader(input, yaml.WithPlugin(nesting{}))
	var found *yaml.Node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 || isEmpty(document.Content[0]) {
			continue
		}
		if found != nil {
			return nil, diag.Errorf(diag.Pos{File: file, Line: int32(document.Line), Column: 1},
				"a second YAML document starts here; remove the ---, or move the rest to a file and include it")
		}
		found = document.Content[0]
		start.restore(found)
	}
	if !errors.Is(err, io.EOF) {
		return nil, syntaxProblem(file, err, start)
	}
	return found, nil
}

func isEmpty(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 }

// An opening is the line of a bracket that opens the whole file, as in JSON, or 0.
// The parser would hold all that the bracket holds in case it is a key, at ten
// times the memory, so it is given a document mark before it, after which no key can come.
type opening int

const documentMark = "--- "

// withOpening returns text as the parser is to read it.
func withOpening(text string) (io.Reader, opening) {
	c := newCursor(text)
	if c.skipBlank(); c.peek() != '{' && c.peek() != '[' {
		return strings.NewReader(text), 0
	}
	start := strings.LastIndexByte(text[:c.offset], '\n') + 1
	return strings.NewReader(text[:start] + documentMark + text[start:]), opening(c.line)
}

// column returns the file's own column for one of the parser's.
func (o opening) column(line, column int) int {
	if line == int(o) {
		return max(1, column-len(documentMark))
	}
	return column
}

// restore gives the file's own columns to the values on the opening line.
func (o opening) restore(y *yaml.Node) {
	if y.Line == int(o) {
		y.Column = o.column(y.Line, y.Column)
		for _, child := range y.Content {
			o.restore(child)
		}
	}
}
