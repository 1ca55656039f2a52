package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Word is one that an editor may offer. Its Kind is "key", "keyword", "function", or that of a definition.
type Word struct{ Text, Kind, About string }

// Words lists the names that a game defines, unless it is nil, and then the words of the language.
func Words(g *sim.Game) []Word {
	l := wordList{seen: map[[2]string]bool{}, records: map[*rules.Record]bool{}}
	if draft, err := (scenario.Scenario{Game: g}).Draft(); err == nil {
		for _, section := range [][2]string{
			{"stats", "stat"}, {"params", "param"}, {"formulas", "formula"}, {"tables", "table"}, {"units", "unit"},
			{"actions", "action"}, {"statuses", "status"}, {"traits", "group"}, {"encounters", "encounter"},
			{"measures", "measure"}, {"variants", "variant"},
		} {
			l.definitions(draft.Root.Get(name.Key(section[0])), section[1])
		}
		for _, group := range entries(draft.Root.Get("traits")) {
			l.definitions(group.Value, "option")
		}
		for _, stat := range entries(draft.Root.Get("stats")) {
			l.add("max_"+string(stat.Key), "stat", "The "+stat.Name+" that the unit spawned with.")
		}
	}
	l.record(rules.FileKeys)
	usages, names := check.Words()
	for _, key := range slices.Sorted(maps.Keys(usages)) {
		l.add(string(key), "function", usages[key])
	}
	for _, key := range slices.Sorted(slices.Values(names)) {
		l.add(string(key), "keyword", "")
	}
	for word := range strings.FieldsSeq("and or not is where for else any all action players monsters allies enemies") {
		l.add(word, "keyword", "")
	}
	return l.words
}

type wordList struct {
	words   []Word
	seen    map[[2]string]bool
	records map[*rules.Record]bool
}

func (l *wordList) add(text, kind, about string) {
	if !l.seen[[2]string{text, kind}] {
		l.seen[[2]string{text, kind}], l.words = true, append(l.words, Word{text, kind, about})
	}
}

func (l *wordList) definitions(section *source.Node, kind string) {
	for _, e := range entries(section) {
		text, _, _ := strings.Cut(e.Name, "(")
		if kind != "formula" {
			text = e.Name
		}
		l.add(text, kind, cmp.Or(e.Value.Get("about"), e.Value).Text)
	}
}

func (l *wordList) record(r *rules.Record) {
	if r == nil || l.records[r] {
		return
	}
	l.records[r] = true
	for _, key := range r.Keys {
		l.add(key.Name, "key", key.Help)
	}
	for _, event := range r.Triggers {
		l.add(rules.TriggerKeys[event].Name, "key", rules.TriggerKeys[event].Help)
	}
	for _, key := range r.Keys {
		l.shape(key.Value, key.Name)
	}
}

func (l *wordList) shape(s *rules.Shape, key string) {
	l.record(s.Record)
	for _, part := range s.Parts {
		l.shape(part, key)
	}
	for i := 0; s.Form == rules.AsKeyword && key != "format" && i < len(s.Words); i++ {
		l.add(s.Words[i], "keyword", "A value of "+key+".")
	}
}
