package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
)

// rulesFor returns what a sheet for a section must know of the game.
func rulesFor(root *Node, section name.Key) sheet.Rules {
	words := sync.OnceValue(func() map[name.Key]name.Key { return wordsFor(root, section) })
	known := sheet.Rules{Fields: section == "actions", Word: func(word name.Key) (name.Key, bool) {
		key, ok := words()[word]
		return key, ok
	}}
	known.ActionTitles = rules.ActionsSynonyms
	record, _ := rules.Definition(section)
	keys := keysOf(root, section)
	var read []string
	if known.Fields {
		keys, read = slices.Concat(actionFields(root), keys), root.fieldsRead(nil)
	}
	for _, key := range keys {
		folded := name.Fold(key)
		k := sheet.Key{Name: key, Holds: contentOf(root, section, folded), Nests: nests(section, folded)}
		switch {
		case !record.Added(folded):
		case known.Fields && among(folded, read): // the file's own field beats the key
			k.Holds, k.Nests = sheet.Formula, false
		default:
			k.Added = !among(folded, keys[:len(keys)-len(record.Keys)])
		}
		known.Keys = append(known.Keys, k)
	}
	if section == "encounters" {
		known.Keys = slices.Concat(encounterParts(root), known.Keys)
	}
	return known
}

// encounterParts returns the keys that a sheet of encounters has beyond an encounter's own.
func encounterParts(root *Node) []sheet.Key {
	keys := []sheet.Key{{Name: "like", Holds: sheet.Name}}
	for _, key := range rules.FightKeys.Keys {
		if key.Value.Form == rules.AsFormula {
			keys = append(keys, sheet.Key{Name: key.Name, Under: "fight"})
		}
	}
	for _, param := range root.Get("params").names() {
		keys = append(keys, sheet.Key{Name: param, Holds: sheet.Number, Under: "params"})
	}
	return keys
}

// contents holds what the cells for a key of the language hold, by its form, and then the keys that differ.
var (
	contents = map[rules.Form]sheet.Content{
		rules.AsNote: sheet.Prose, rules.AsSwitch: sheet.Switch, rules.AsScript: sheet.Script, rules.AsMap: sheet.Map,
		rules.AsText: sheet.Name, rules.AsKeyword: sheet.Name, rules.AsEither: sheet.Words,
		rules.AsFormula: sheet.Number,
	}
	ownContents = map[name.Key]sheet.Content{
		"apply": sheet.Name, "actions": sheet.Choices, "pick": sheet.Choices,
		"players": sheet.Side, "monsters": sheet.Side, "waves": sheet.Waves,
		"requires": sheet.Formula, "when": sheet.Formula, "damage": sheet.Number,
	}
)

// contentOf says what the cells for a key hold. The game's own names beat the language's.
func contentOf(root *Node, section, key name.Key) sheet.Content {
	defines := func(in name.Key) bool {
		return section != "actions" && section != "encounters" && root.Get(in).Get(key) != nil
	}
	switch {
	case key == "name" && !defines("stats") && !defines("formulas") && !defines("traits"):
		return sheet.Prose
	case defines("stats"):
		return sheet.Number
	case defines("formulas"):
		return sheet.Formula
	case strings.HasPrefix(string(key), "on_"):
		return sheet.Script
	case defines("traits"):
		return sheet.Choices
	}
	own, differs := ownContents[key]
	switch k := declared(section, key); {
	case k == nil:
		return sheet.Formula // an action's field
	case k.Value.Form == rules.AsRecord:
		return sheet.Map
	case !differs:
		return contents[k.Value.Form]
	}
	return own
}

var wordTested = regexp.MustCompile(`(\w+)\s+is\s+(?:not\s+)?([\pL\pM\pN_]+)`)

// wordsFor returns the game's names, each with the key of a section's definitions that takes it, or "".
func wordsFor(root *Node, section name.Key) map[name.Key]name.Key {
	words := map[name.Key]name.Key{}
	takenBy := map[name.Key]name.Key{"actions": "actions", "statuses": "apply"}
	takenBy[section], takenBy["params"] = "like", "params"
	if section == "encounters" {
		takenBy["units"] = "monsters"
	}
	for _, status := range root.Get("statuses").entries() {
		for _, tag := range status.Value.Get("tags").items() {
			words[name.Fold(tag.Text)] = ""
		}
	}
	for _, in := range definers {
		for _, e := range root.Get(in).entries() {
			words[e.Key] = takenBy[in]
		}
	}
	for _, group := range root.Get("traits").entries() {
		for _, option := range group.Value.Entries {
			words[option.Key] = group.Key
		}
	}
	root.eachText("", func(_ name.Key, text string) {
		if !strings.Contains(text, " ") {
			return
		}
		for _, m := range wordTested.FindAllStringSubmatch(name.Lower(text), -1) {
			_, defined := words[name.Key(m[2])]
			if m[1] == "action" && section == "actions" || m[1] != "action" && section != "actions" && !defined {
				words[name.Key(m[2])] = "tags"
			}
		}
	})
	delete(words, "none")
	return words
}

// eachText visits the keys and scalars under n that are not only shown. Each comes with the key that it is under.
func (n *Node) eachText(under name.Key, visit func(under name.Key, text string)) {
	if n.Kind == Scalar {
		visit(under, n.Text)
	}
	for _, item := range n.Items {
		item.eachText(under, visit)
	}
	for _, e := range n.Entries {
		if !isProse(e.Key) {
			visit(under, e.Name)
			e.Value.eachText(e.Key[strings.LastIndexByte(string(e.Key), '.')+1:], visit)
		}
	}
}

var (
	identifier = regexp.MustCompile(`[\pL\pM\pN_]+\(?`)
	aroundName = regexp.MustCompile(`(?i)^\s*\d\S*\s+(?:[x*]\s+)?|\s(?:if|at)\s.*`) // a count, or a tactic's condition
)

// namedIn returns a test of whether the rules name a definition of the map at p. They do by having it there, under
// a key that takes one, in a path, or in a formula where the word means nothing else: the tag undead does not name
// a heading UNDEAD.
func namedIn(root *Node, p Path) func(name.Key) bool {
	places := map[name.Key][]name.Key{
		"units":      {"like", "players", "monsters", "waves", "unit"},
		"actions":    {"like", "actions"},
		"encounters": {"encounter"},
		"statuses":   {"apply"},
		"traits":     {p.key(1)},
	}[p.key(0)]
	named, inFormula, other := map[name.Key]bool{}, map[name.Key]bool{}, map[name.Key]bool{}
	for _, e := range root.At(p).entries() {
		named[e.Key] = true
	}
	root.eachText("", func(under name.Key, text string) {
		switch {
		case slices.Contains(places, under):
			for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '|' }) {
				named[name.Fold(item)], named[name.Fold(aroundName.ReplaceAllString(item, ""))] = true, true
			}
			named[name.Fold(text)] = true
		case under == "tags", under == "", under == "encounters", slices.Contains(definers, under),
			root.Get("traits").Get(under) != nil:
			other[name.Fold(text)] = true
		case strings.ContainsAny(text, " (.") && under != "players" && under != "monsters" && under != "waves":
			for _, word := range slices.Concat(identifier.FindAllString(text, -1), strings.Split(text, ".")) {
				inFormula[name.Fold(word)] = true
			}
		}
	})
	return func(key name.Key) bool { return named[key] || inFormula[key] && !other[key] }
}

// definers are the sections whose keys are names.
var definers = []name.Key{"params", "stats", "formulas", "tables", "statuses", "units", "traits", "actions"}
