package check

import (
	"reflect"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// Effects tells which places of a file an encounter depends on. A place counts unless it is known not to.
type Effects struct {
	root      *source.Node
	game      *rules.Game
	encounter *rules.Encounter
	reached   *rules.Reached

	// Changing counts a stat's value even where others replace it, since a change to it may reach those too.
	Changing bool
}

// NewEffects follows an encounter of the game that root was checked as.
func NewEffects(root *source.Node, g *rules.Game, enc *rules.Encounter) *Effects {
	return &Effects{root: root, game: g, encounter: enc, reached: rules.Reach(g, enc)}
}

// statAt holds which key of a section's paths can be a stat.
var statAt = map[name.Key]int{"stats": 1, "units": 2, "statuses": 2, "traits": 3}

// Idle says why the value at a full path cannot affect the encounter, or returns "" if it can.
func (f *Effects) Idle(path string) string { return f.IdleAt(strings.Split(path, ".")) }

// IdleAt is Idle for a path's keys, which may hold dots.
func (f *Effects) IdleAt(path source.Path) string {
	var keys [4]name.Key
	for i, key := range path {
		if i < len(keys) {
			keys[i] = name.Fold(key)
		}
	}
	section, definition, key := keys[0], keys[1], keys[2]
	if f.root.Get(section).Get(definition) == nil {
		return "" // a whole section, or a name with a dot in it
	}
	hasPool := slices.ContainsFunc(everyone(f.encounter), func(m rules.Member) bool { return m.From != nil })
	if hasPool && section != "actions" && section != "statuses" && section != "encounters" {
		return "" // it may decide which units the set has
	}
	const unread = "no rule there reads it"
	index := f.game.Index
	symbol := index.Symbols[formulaKey(section, definition)].Index
	if at, found := statAt[section]; found {
		if stat := index.Symbols[keys[at]]; stat.Kind == rules.AStat && !f.reached.Read[stat.Index] {
			return unread
		}
	}
	switch section {
	case "params":
		return unless(f.reached.Params[symbol], unread)
	case "formulas":
		return unless(f.reached.Formulas[symbol], unread)
	case "tables":
		return unless(f.reached.Tables[symbol], unread)
	case "stats":
		return unless(key != "" && key != "value" ||
			f.spawnsFrom(symbol, f.game.Stats[symbol].Default), "every unit there has its own value")
	case "statuses":
		return unless(f.reached.Statuses[index.Statuses[definition]], "nothing there applies that status")
	case "actions":
		return unless(f.usesAction(definition), "no unit there uses that action")
	case "traits":
		option, found := index.Options[symbol][key]
		return unless(!found || f.reached.Traits[&f.game.Groups[symbol].Options[option]],
			"no unit there has that trait")
	case "units":
		return f.idleInUnit(f.game.Units[index.Units[definition]], index.Symbols[key])
	case "encounters":
		return unless(definition == f.encounter.Key, "it belongs to another encounter")
	}
	return ""
}

// formulaKey leaves out the arguments that follow the name of a formula.
func formulaKey(section, definition name.Key) name.Key {
	if formula, _, ok := syntax.Whole(string(definition)).Signature(); ok && section == "formulas" {
		return name.Key(strings.TrimRight(formula.Text, "_"))
	}
	return definition
}

func unless(matters bool, why string) string {
	if matters {
		return ""
	}
	return why
}

func (f *Effects) idleInUnit(unit *rules.Unit, key rules.Symbol) string {
	const replaced = "every such unit there has its own value"
	members, choices := append(everyone(f.encounter), rules.Member{Units: f.reached.Summoned}), unit.Choices[key.Index]
	switch {
	case !hasUnit(members, func(u *rules.Unit) bool { return descends(u, unit) }):
		return "that unit takes no part"
	case key.Kind == rules.AStat:
		return unless(f.spawnsFrom(key.Index, unit.Stats[key.Index]), replaced)
	case key.Kind == rules.AGroup && len(choices) > 0:
		inherits := func(u *rules.Unit) bool {
			return descends(u, unit) && reflect.DeepEqual(u.Choices[key.Index], choices)
		}
		return unless(hasUnit(members, inherits), replaced)
	}
	return ""
}

// spawnsFrom reports whether a formula is some unit's base value of a stat, nudged or not.
func (f *Effects) spawnsFrom(stat int, formula *rules.Expr) (found bool) {
	for u := range f.reached.Units {
		rules.Walk(f.game.Base(u, stat), func(e *rules.Expr) { found = found || e == formula })
	}
	return found || f.Changing
}

// usesAction reports whether an action, or one like it, is in reach.
func (f *Effects) usesAction(key name.Key) bool {
	written, seen := f.root.Get("actions").Entries, map[int]bool{}
	for i := range f.reached.Actions {
		for !seen[i] {
			seen[i] = true
			if written[i].Key == key {
				return true
			}
			if like := written[i].Value.Get("like"); like != nil {
				i = f.game.Index.Actions[name.Fold(like.Text)]
			}
		}
	}
	return false
}
