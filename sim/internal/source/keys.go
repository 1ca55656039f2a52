package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// nestingKeys are the keys of a definition that hold keys of their own.
var nestingKeys = strings.Fields("cost let order board params fight players monsters waves")

var triggerKeys = func() (keys []string) {
	for event := range rules.Events {
		keys = append(keys, event.String())
	}
	return keys
}()

// definitionDepth returns the length of the paths of a section's definitions, or 0.
func definitionDepth(section name.Key) int {
	switch section {
	case "fight":
		return 1
	case "stats", "units", "actions", "statuses", "encounters", "goals":
		return 2
	case "traits":
		return 3
	}
	return 0
}

// keysOf lists the keys that a path or a column may mean in a definition of a section,
// less the fields of actions. Whether one is allowed where it stands is for the checker to say.
func keysOf(root *Node, section name.Key) []string {
	stats := root.Get("stats").names()
	kit := slices.Concat(stats, root.Get("formulas").names(), root.Get("traits").names(), triggerKeys)
	switch section {
	case "fight":
		return slices.Concat(rules.FightKeys, triggerKeys)
	case "stats":
		return rules.StatKeys
	case "units":
		return append(kit, rules.UnitKeys...)
	case "traits":
		return append(kit, rules.TraitKeys...)
	case "statuses":
		return slices.Concat(stats, rules.StatusKeys, triggerKeys)
	case "actions":
		return rules.ActionKeys
	case "encounters":
		return rules.EncounterKeys
	case "goals":
		return rules.GoalKeys
	}
	return nil
}

// among reports whether one of the names has the key.
func among(key name.Key, names []string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return name.Fold(n) == key })
}

var fieldRead = regexp.MustCompile(`\baction\s*\.\s*([\pL\pM\pN_]+)`)

// actionFields lists the fields that an action has, or that a formula reads as action.NAME.
func actionFields(root *Node) []string {
	fields := root.mentions(fieldRead, nil)
	for _, action := range root.Get("actions").entries() {
		fields = append(fields, action.Value.names()...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// mentions appends what the pattern's group matches in the formulas under n.
func (n *Node) mentions(pattern *regexp.Regexp, found []string) []string {
	if text := name.Lower(n.Text); strings.Contains(text, "action") {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
	}
	for _, item := range n.Items {
		found = item.mentions(pattern, found)
	}
	for _, e := range n.Entries {
		if e.Key != "about" {
			found = e.Value.mentions(pattern, found)
		}
	}
	return found
}
