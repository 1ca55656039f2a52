package source

import (
	"slices"
	"strconv"
	"strings"
)

// A change is a value that one tree has and another lacks, or has otherwise.
type change struct {
	path  Path
	value *Node
	site  *Node // the old value, or the map that lacks the key
}

// diff returns the smallest values that differ between two trees.
func diff(before, after *Node, at Path) []change {
	if before == after {
		return nil
	}
	var changes []change
	switch {
	case before.Kind != after.Kind, before.Kind == Scalar &&
		strings.TrimSpace(before.Text) != strings.TrimSpace(after.Text),
		len(before.Items) != len(after.Items), !extends(after, before):
		return []change{{at, after, before}}
	case before.Kind == List:
		for i, item := range before.Items {
			changes = append(changes, diff(item, after.Items[i], at.then(strconv.Itoa(i+1)))...)
		}
	}
	for i, e := range after.Entries {
		if i < len(before.Entries) {
			changes = append(changes, diff(before.Entries[i].Value, e.Value, at.then(e.Name))...)
		} else {
			changes = append(changes, change{at.then(e.Name), e.Value, before})
		}
	}
	return changes
}

// extends reports whether a map begins with the keys of another.
func extends(long, short *Node) bool {
	return len(long.Entries) >= len(short.Entries) &&
		slices.EqualFunc(long.Entries[:len(short.Entries)], short.Entries, func(a, b Entry) bool {
			return a.Key == b.Key
		})
}
