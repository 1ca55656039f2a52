// Package shell writes commands for the user to paste. It depends on no other package of the project.
//
// A word is left bare, or put in double quotes, wherever every shell reads that alike, so most
// printed commands work in any of them. Only the rest is quoted for the user's own shell.
package shell

import (
	"os"
	"regexp"
	"runtime"
	"strings"
)

// A Dialect is a way of quoting.
type Dialect int

// The dialects.
const (
	POSIX      Dialect = iota // sh, bash, zsh and fish
	PowerShell                // from version 7.3 for a word that holds a double quote
	Cmd                       // Windows' command prompt, typed and not in a batch file
)

// Current is the dialect of the shell that started this program. On Windows, Git's bash sets
// MSYSTEM and the command prompt sets PROMPT, and PowerShell sets neither.
func Current() Dialect {
	switch {
	case runtime.GOOS != "windows" || os.Getenv("MSYSTEM") != "":
		return POSIX
	case os.Getenv("PROMPT") != "":
		return Cmd
	}
	return PowerShell
}

var (
	bare        = regexp.MustCompile(`^[\pL\pN_./+-][\pL\pN_./=:%+-]*$`)
	expanded    = regexp.MustCompile("[\"$`\\\\!“”„]|%[\\pL_]\\w*%") // what some shell changes within double quotes
	powerQuote  = regexp.MustCompile(`['‘’‚‛]`)
	beforeQuote = regexp.MustCompile(`(\\*)("|$)`)
	cmdSpecial  = regexp.MustCompile(`["%!^&|<>()]`)
)

// Quote returns a word as the shell must be given it.
func (d Dialect) Quote(word string) string {
	switch {
	case bare.MatchString(word):
		return word
	case !expanded.MatchString(word):
		return `"` + word + `"`
	case d == PowerShell:
		return "'" + powerQuote.ReplaceAllString(word, "$0$0") + "'"
	case d == Cmd:
		// The program splits its own command line, by the rules of CommandLineToArgvW, after the prompt
		// has taken away one caret from before each character.
		quoted := `"` + beforeQuote.ReplaceAllStringFunc(word, func(s string) string {
			return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s)
		}) + `"`
		return cmdSpecial.ReplaceAllString(quoted, "^$0")
	}
	// A backslash too goes outside the quotes, as fish would read it within them.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}

// Join returns a command on one line.
func (d Dialect) Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = d.Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Wrap returns the parts of a command, already quoted, on lines that fit a terminal where they can.
// Windows' shells get one line, as each continues a line in its own way.
func (d Dialect) Wrap(parts []string) []string {
	const width = 72
	var lines []string
	for _, part := range parts {
		switch last := len(lines) - 1; {
		case last < 0:
			lines = append(lines, part)
		case d != POSIX || len(lines[last])+len(part) < width:
			lines[last] += " " + part
		default:
			lines = append(lines[:last], lines[last]+` \`, part)
		}
	}
	return lines
}

// Join is [Dialect.Join] for the user's shell.
func Join(words ...string) string { return Current().Join(words...) }
