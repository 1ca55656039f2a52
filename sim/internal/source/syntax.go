package source

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

var (
	unspacedKey    = regexp.MustCompile(`^\s*[\pL_][\pL\pN_ .-]*:[^\s:]`)
	leadingComment = regexp.MustCompile(`(?m)(?:^[ \t]*|^[]}][ \t]*)(//|/\*)`)
	anyComment     = regexp.MustCompile(`(?m)^(?:[^"#\n]|"[^"\n]*")*?(//|/\*)`)
)

const otherComment = "neither JSON nor YAML has this kind of comment; remove it, or start it with #"

// syntaxProblem puts the parser's error in a designer's words.
func syntaxProblem(file *diag.File, err error, start opening) diag.List {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return diag.Errorf(diag.Pos{File: file}, "this is not valid YAML: %v", err)
	}
	place := func(m yaml.Mark) diag.Pos {
		return diag.Pos{File: file, Line: int32(m.Line), Column: int32(start.column(m.Line, m.Column))}
	}
	pos, opened := place(e.Mark), place(cmp.Or(e.ContextMark, e.Mark))
	says := func(text string) bool { return strings.Contains(e.Message, text) }
	inBrackets := strings.Contains(e.ContextMsg, "flow")

	comment := leadingComment
	if inBrackets {
		comment = anyComment
	}
	if at := comment.FindStringSubmatchIndex(file.Text[:file.Offset(e.Mark.Line+1)]); at != nil {
		return diag.Errorf(file.At(at[2]), otherComment)
	}
	line := file.Line(e.Mark.Line)
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if tab := strings.IndexByte(indentation, '\t'); tab >= 0 && !inBrackets &&
		!strings.Contains(e.ContextMsg, "quoted") {
		pos.Column = int32(tab + 1)
		return diag.Errorf(pos, "this line is indented with a tab, which YAML does not allow; indent with spaces")
	}
	for _, n := range []int{int(opened.Line), e.Mark.Line - 1} {
		if key := unspacedKey.FindString(file.Line(n)); key != "" && (says("':'") || says("mapping values")) {
			return diag.Errorf(file.At(file.Offset(n)+strings.IndexByte(key, ':')),
				"a key needs a space after its colon")
		}
	}
	rest := file.Text[pos.Offset():]
	message := "this is not valid YAML: " + e.Message
	switch {
	case strings.HasPrefix(rest, "```"):
		message = "this is a code fence from Markdown; delete the lines that start with ```"
	case says(errTooDeep.Error()):
		message = errTooDeep.Error()
	case says("unknown anchor"), strings.Contains(e.ContextMsg, "alias"):
		pos, message = opened, "YAML reads a value that starts with * as an alias, "+
			"and no anchor (&) above has this name; write the anchor first, or put the value in quotes"
	case says("expected ':'"):
		pos, message = opened, `this line needs a key and a colon, as in "hp: 10"; `+
			"if it goes on from the line above, indent it further"
	case says("mapping values are not allowed"):
		message = "a key cannot start here; line it up with the keys beside it, or put text that has a colon in quotes"
	case says("sequence entries are not allowed"):
		message = "a list cannot start here; start it on a line of its own, " +
			"or write a negative number with no space, as in -1"
	case says("expected key"), says("'-' indicator"), says("<document start>"):
		message = "this does not line up with the lines above it; check its indentation, and that quotes or " +
			"brackets go around the whole value"
	case inBrackets && strings.IndexAny(rest, "[{") == 0:
		message = "inside { } or [ ], YAML ends a value at a bracket; put the whole value in quotes, or add the " +
			"missing comma"
	case says("',' or '}'"), says("',' or ']'"):
		pos, message = opened, fmt.Sprintf("this bracket is not closed, or a comma is missing before line %d, "+
			"column %d", pos.Line, pos.Column)
	case strings.Contains(e.ContextMsg, "quoted") && says("unexpected"):
		pos, message = opened, "this quote is not closed"
	case says("node content"):
		message = "a value is missing here, or a bracket is not closed"
	case says("escape"), says("hexadecimal"):
		message = `in double quotes a backslash starts an escape; use single quotes, or write / in a file's name`
	case says("cannot start any token"), strings.Contains(e.ContextMsg, "block scalar"):
		message = "YAML does not let a value start this way; put the value in quotes"
	case strings.Contains(e.ContextMsg, "tag"):
		pos, message = opened, `YAML reads ! as a tag, which rules files do not have; write "not" for a negation`
	}
	if int(pos.Line) > 1 && file.Offset(int(pos.Line)) == len(file.Text) {
		pos = file.At(len(strings.TrimRight(file.Text, " \n")))
	}
	return diag.Errorf(pos, "%s", message)
}
