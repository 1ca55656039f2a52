package report

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// newDocument starts a study's document. result is its JSON, and subtitle says what its
// figures rest on, as a basis does. To add a study, see package doc.
func newDocument(command string, o analysis.Origin, result any, subtitle string) *doc.Document {
	return &doc.Document{
		Command: command, Seed: o.Seed, RulesHash: o.RulesHash, JSON: result,
		Inputs: o.Files, Warnings: o.RuleWarnings,
		Title:    joined(": ", o.Game, o.Encounter),
		Subtitle: joined(". ", skillText(o), subtitle),
	}
}

func joined(separator string, parts ...string) string { return doc.Joined(separator, parts...) }

// only is a text where something holds, and otherwise nothing.
func only(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// A basis counts the results that some figures rest on, and the fights behind each. The zero basis is ready.
type basis struct {
	exact, sampled int
	fewest, most   int64
}

func basisOf(results ...analysis.Result) (b basis) {
	for _, r := range results {
		b.add(r.Fights, r.Exact)
	}
	return b
}

func (b *basis) add(fights int64, exact bool) {
	if exact {
		b.exact++
		return
	}
	if b.sampled == 0 {
		b.fewest = fights
	}
	b.sampled++
	b.fewest, b.most = min(b.fewest, fights), max(b.most, fights)
}

// fights is "20,000 fights each", or "Solved exactly".
func (b basis) fights() string {
	if b.sampled == 0 {
		return "Solved exactly"
	}
	return only(b.fewest < b.most, doc.Count(b.fewest).String()+" to ") + doc.Plural(b.most, "fight") +
		only(b.sampled > 1, " each") + only(b.exact > 0, " where not solved exactly")
}

// subtitle is a document's: "20,000 fights each, seed 1; ± is the 95% margin of error".
func (b basis) subtitle(seed uint64) string {
	return b.fights() + only(b.sampled > 0, fmt.Sprintf(", seed %d; ± is the 95%% margin of error", seed))
}

// caption is a chart's subtitle. marks names what shows the intervals: "lines".
func (b basis) caption(marks string) string {
	return b.fights() + only(b.sampled > 0, "; "+marks+" show 95% intervals")
}

// oddsOf is a result's odds, players to monsters, among the fights that one side won.
func oddsOf(r analysis.Result) doc.Cell {
	share, ok := r.Decided()
	if !ok {
		return doc.Worded("-", math.NaN())
	}
	return doc.Odds(share)
}

func noteTemplates(d *doc.Document, names []string) {
	if len(names) > 0 {
		d.Note("Left out as templates, which only serve other units to be like: %s.", doc.Some(names, 6))
	}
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
