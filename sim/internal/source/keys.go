package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// definitionDepth returns the length of the paths of a section's definitions, or 0.
func definitionDepth(section name.Key) int {
	_, depth := rules.Definition(section)
	return depth
}

// declared returns the language's own key of a section's definitions, or nil.
func declared(section, key name.Key) *rules.Key {
	if record, _ := rules.Definition(section); record != nil {
		return rules.Find(record.Keys, key)
	}
	return nil
}

// nests reports whether a key of a section's definitions holds keys of its own.
func nests(section, key name.Key) bool {
	k := declared(section, key)
	return k != nil && k.Value.Nests() && key != "actions" // only an entry of those holds weights
}

var sectionOf = map[rules.SymbolKind]name.Key{rules.AStat: "stats", rules.AFormula: "formulas", rules.AGroup: "traits"}

// keysOf lists the keys that a path or a column may mean in a definition of a section,
// less the fields of actions. Whether one is allowed where it stands is for the checker to say.
func keysOf(root *Node, section name.Key) (keys []string) {
	record, _ := rules.Definition(section)
	if record == nil {
		return nil
	}
	for _, kind := range record.Own {
		for _, own := range root.Get(sectionOf[kind]).names() {
			if formula, _, found := strings.Cut(own, "("); found && kind == rules.AFormula {
				keys = append(keys, strings.TrimSpace(formula))
			}
			keys = append(keys, own)
		}
	}
	for _, event := range record.Triggers {
		keys = append(keys, event.String())
	}
	return append(keys, record.Names()...)
}

// among reports whether one of the names has the key.
func among(key name.Key, names []string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return name.Fold(n) == key })
}

var fieldRead = regexp.MustCompile(`\baction\s*\.\s*([\pL\pM\pN_]+)`)

// actionFields lists the fields that an action has, or that a formula reads as action.NAME.
func actionFields(root *Node) []string {
	fields := root.fieldsRead(nil)
	for _, action := range root.Get("actions").entries() {
		fields = append(fields, action.Value.names()...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// fieldsRead appends each NAME that the formulas under n read as action.NAME.
func (n *Node) fieldsRead(found []string) []string {
	if text := name.Lower(n.Text); strings.Contains(text, "action") {
		for _, match := range fieldRead.FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
	}
	for _, item := range n.Items {
		found = item.fieldsRead(found)
	}
	for _, e := range n.Entries {
		if e.Key != "about" {
			found = e.Value.fieldsRead(found)
		}
	}
	return found
}
