package doc

import (
	"slices"
	"strings"
)

// Plural counts a noun that takes an s: "1 fight", "20,000 fights".
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n).String() + " " + noun
}

// And joins names as a sentence does: "a, b and c".
func And(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Some names the first few of a long list, and counts the rest.
func Some(names []string, most int) string {
	if len(names) > most+1 {
		names = append(names[:most:most], Count(len(names)-most).String()+" more")
	}
	return And(names)
}

// Joined joins the parts that are not empty.
func Joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}
