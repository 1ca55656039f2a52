// Package option lets a library point to one of its caller's choices without knowing how
// the user makes it: by a flag, a field of a form, or Go code. A message is a whole sentence
// without the option, and the front end adds its own name for it.
//
// The package serves Oddsmith's own front ends, and is not promised. It depends on no other.
package option

import "strings"

// A Name is one choice of a caller's: a field of a scenario, or of a study's options.
type Name string

// The choices that messages point to.
const (
	Set      Name = "set"
	Variant  Name = "variant"
	Players  Name = "players"
	Monsters Name = "monsters"

	Skill        Name = "skill"
	MonsterSkill Name = "monster-skill"
	Rollouts     Name = "rollouts"

	Seed      Name = "seed"
	Fights    Name = "fights"
	Precision Name = "precision"
	Exact     Name = "exact"

	Index  Name = "index"
	Find   Name = "find"
	By     Name = "by"
	Vary   Name = "vary"
	Figure Name = "figure"
	Unit   Name = "unit"
	Units  Name = "units"
	Step   Name = "step"

	Groups Name = "groups"
	Fix    Name = "fix"
	Where  Name = "where"
	Top    Name = "top"
	Count  Name = "count"

	Tolerance Name = "tolerance"
	Goal      Name = "goal"
	From      Name = "from"
	Keep      Name = "keep"
	Size      Name = "size"
	Adjust    Name = "adjust"
	Wave      Name = "wave"
	Classic   Name = "classic"

	JSON  Name = "json"
	Out   Name = "out"
	Font  Name = "font"
	Save  Name = "save"
	Force Name = "force"
)

// A Value is an option with what to give it.
type Value struct {
	Name Name
	Text string
}

// An Error is a fault that giving or changing some options would mend.
type Error struct {
	Err     error
	Options []Name
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Suggest returns err as an [*Error], or nil if it is nil. Its message should end with the advice.
func Suggest(err error, options ...Name) error {
	if err == nil {
		return nil
	}
	return &Error{err, options}
}

// Label stands where a file's name would, in a problem with text that the caller gave:
// <players>, or with a path <set knight.hp>.
func Label(name Name, path string) string {
	return "<" + strings.TrimSpace(string(name)+" "+path) + ">"
}

// Labelled undoes [Label]. It reports false for the name of a file.
func Labelled(file string) (name Name, path string, ok bool) {
	inner, opened := strings.CutPrefix(file, "<")
	inner, closed := strings.CutSuffix(inner, ">")
	first, path, _ := strings.Cut(inner, " ")
	return Name(first), path, opened && closed
}

// A Speller writes options as the user of one front end gives them.
type Speller interface {
	// Name is what the user calls an option.
	Name(Name) string

	// Values are lines that the user can copy to give the options those values.
	Values([]Value) []string
}

// Advise adds to a sentence the names of the options that it points to. With no speller it adds none.
func Advise(s Speller, sentence string, options ...Name) string {
	if s == nil || len(options) == 0 {
		return sentence
	}
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = s.Name(o)
	}
	text := strings.TrimSuffix(sentence, ".")
	return text + " (" + strings.Join(names, ", ") + ")" + sentence[len(text):]
}
