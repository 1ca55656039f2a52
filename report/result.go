package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// newDocument starts a study's document. result is its JSON, and basis what its
// figures rest on, as from basisOf. To add a study, see package doc.
func newDocument(command string, o analysis.Origin, result any, basis string) *doc.Document {
	return &doc.Document{
		Command: command, Seed: o.Seed, RulesHash: o.RulesHash, JSON: result,
		Inputs: o.Files, Warnings: o.RuleWarnings,
		Title:    joined(": ", o.Game, o.Encounter),
		Subtitle: joined(". ", skillText(o), basis),
	}
}

func joined(separator string, parts ...string) string { return doc.Joined(separator, parts...) }

// basisOf says what some results rest on, for a subtitle: "Solved exactly", or
// "20,000 fights each, seed 1; ± is the 95% margin of error".
func basisOf(seed uint64, results ...analysis.Result) string {
	if !slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		return fightsOf(results...)
	}
	return fmt.Sprintf("%s, seed %d; ± is the 95%% margin of error", fightsOf(results...), seed)
}

// fightsOf counts the fights behind each of some results: "20,000 fights each", or "Solved exactly".
func fightsOf(results ...analysis.Result) string {
	var counts []int64
	for _, r := range results {
		if !r.Exact {
			counts = append(counts, r.Fights)
		}
	}
	if len(counts) == 0 {
		return "Solved exactly"
	}
	text := doc.Plural(slices.Max(counts), "fight")
	if slices.Min(counts) < slices.Max(counts) {
		text = doc.Count(slices.Min(counts)).String() + " to " + text
	}
	if len(counts) > 1 {
		text += " each"
	}
	if len(counts) < len(results) {
		text += " where not solved exactly"
	}
	return text
}

// chartBasis is the subtitle of a chart of some results. marks names what shows the intervals: "lines".
func chartBasis(marks string, results ...analysis.Result) string {
	if !slices.ContainsFunc(results, func(r analysis.Result) bool { return !r.Exact }) {
		return fightsOf(results...)
	}
	return fightsOf(results...) + "; " + marks + " show 95% intervals"
}

// oddsOf is a result's odds, players to monsters, among the fights that one side won.
func oddsOf(r analysis.Result) doc.Cell {
	share, ok := r.Decided()
	if !ok {
		return doc.Worded("-", math.NaN())
	}
	return doc.Odds(share)
}

// someOf names the first few of a long list, and counts the rest.
func someOf(names []string, most int) string {
	if len(names) > most+1 {
		names = append(names[:most:most], doc.Count(len(names)-most).String()+" more")
	}
	return doc.And(names)
}

// grouped gathers values under their keys, in the order in which the keys first come.
func grouped[T, V any, K comparable](items []T, split func(T) (K, V)) (keys []K, values map[K][]V) {
	values = map[K][]V{}
	for _, item := range items {
		key, value := split(item)
		if values[key] == nil {
			keys = append(keys, key)
		}
		values[key] = append(values[key], value)
	}
	return keys, values
}

// seeAll is the note under what a terminal shows only a part of.
func seeAll(shown string) doc.Advice {
	options := []option.Name{option.Out, option.JSON}
	return doc.Advice{Text: shown + "; the files and the JSON give all.", Options: options, Small: true}
}
