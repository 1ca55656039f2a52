package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// remedy says how to use a sheet as it is, although the cells at some places are refused, or returns "". A table
// from elsewhere has columns that only share a title with a key, and a few rows that are unlike the rest.
func (r *reader) remedy(places map[diag.Pos]bool) string {
	const manyCells, fewRows, rowsForEach = 3, 8, 10
	var titles, names []string
	for i, title := range r.titles {
		var refused []string
		unreadable := false // such a cell's own message says what to write
		for _, x := range r.body {
			if c := x.cell(i); i != r.names && r.columns[i].Key != "" && !isBlank(c.text) && places[r.pos(c)] {
				refused = append(refused, r.nameOf(x))
				unreadable = unreadable || !r.isMissing(c, &r.columns[i]) && r.value(c, i).Form == Fault
			}
		}
		if len(refused) >= manyCells && !r.isRenamed(title) && !unreadable {
			titles = append(titles, title)
		} else {
			names = append(names, refused...)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	var lines []string
	if titles != nil {
		if r.IgnoreRest {
			titles = append(titles, "rest")
		}
		lines = append(lines, "ignore: "+extended(r.Ignore, titles))
	}
	if names != nil && len(names) <= fewRows && rowsForEach*len(names) <= len(r.body) {
		lines = append(lines, "skip: "+extended(r.Skip, names))
	}
	if lines == nil {
		return ""
	}
	return fmt.Sprintf("To leave out what is refused in %s, give the sheet %s. "+
		"A value in the rules also beats its cell.", r.file.Name, strings.Join(lines, " and "))
}

// extended writes a list of the rules with more items.
func extended(written []Word, more []string) string {
	var items []string
	for _, w := range written {
		if !slices.ContainsFunc(more, func(text string) bool { return name.Fold(text) == name.Fold(w.Text) }) {
			items = append(items, inYAML(w.Text))
		}
	}
	for _, text := range more {
		items = append(items, inYAML(text))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
