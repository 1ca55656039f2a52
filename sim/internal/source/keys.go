package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// The language's own keys. They serve to tell which key a path or a column may
// mean; whether a key is allowed where it stands is for the checker to say.
var (
	topKeys     = strings.Fields("format name about params stats formulas tables actions traits statuses units fight encounters variants goals tune")
	triggerKeys = strings.Fields(`on_start on_round_start on_round_end on_turn_start on_turn_end on_attacked on_damage
		on_hurt on_hit on_kill on_death on_wave_end`)
	statKeys      = strings.Fields("about value min max start")
	traitKeys     = strings.Fields("about actions tags")
	unitKeys      = strings.Fields("about actions tags names like")
	statusKeys    = strings.Fields("about tags skip turns on_apply on_remove")
	actionKeys    = strings.Fields("about target targets when pick cost uses cooldown range move times let hit damage heal apply do miss like tags")
	fightKeys     = strings.Fields("about order actions_per_turn fallen_strike max_rounds board")
	encounterKeys = strings.Fields("about players monsters waves params fight")
	goalKeys      = strings.Fields("about encounter by win loss draw timeout rounds hp_left survivors spread")

	// nestingKeys are the keys of a definition that hold keys of their own.
	nestingKeys = strings.Fields("cost let order board params fight players monsters waves")
)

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

// keysOf lists the keys that a definition of a section may have, less the fields of actions.
func keysOf(root *Node, section name.Key) []string {
	stats := root.Get("stats").names()
	kit := slices.Concat(stats, root.Get("formulas").names(), root.Get("traits").names(), triggerKeys)
	switch section {
	case "fight":
		return slices.Concat(fightKeys, triggerKeys)
	case "stats":
		return statKeys
	case "units":
		return append(kit, unitKeys...)
	case "traits":
		return append(kit, traitKeys...)
	case "statuses":
		return slices.Concat(stats, statusKeys, triggerKeys)
	case "actions":
		return actionKeys
	case "encounters":
		return encounterKeys
	case "goals":
		return goalKeys
	}
	return nil
}

// among reports whether one of the names has the key.
func among(key name.Key, names []string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return name.Fold(n) == key })
}

var (
	fieldRead = regexp.MustCompile(`\baction\s*\.\s*([\pL\pM\pN_]+)`)
	wordRead  = regexp.MustCompile(`\baction\s+is\s+(?:not\s+)?([\pL\pM\pN_]+)`)
)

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
