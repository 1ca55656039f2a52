// Package lists has the few operations on slices that the standard library lacks.
package lists

import (
	"cmp"
	"slices"
)

// Filter returns the items that keep accepts, in a new slice.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

// Without returns the items that are not among the others, in a new slice.
func Without[T comparable](all, others []T) []T {
	return Filter(all, func(x T) bool { return !slices.Contains(others, x) })
}

// Unique returns the first of each item, in order.
func Unique[T comparable](all []T) []T {
	seen := map[T]bool{}
	return Filter(all, func(x T) bool {
		first := !seen[x]
		seen[x] = true
		return first
	})
}

// SortBy sorts by a key, keeping equals in their order.
func SortBy[T any](items []T, key func(T) float64) {
	type keyed struct {
		item T
		key  float64
	}
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{item, key(item)}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i := range all {
		items[i] = all[i].item
	}
}
