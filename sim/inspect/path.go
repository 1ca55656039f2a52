package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Place is where a path leads.
type Place struct {
	Path    string // in full
	Value   string // as YAML text on one line; empty if the key is not written yet
	File    string // the file that holds it, or would
	InSheet bool
}

// Locate resolves a path in the scenario's rules, after its variants and settings.
// The path of a stat that has bounds leads to its value.
func Locate(s sim.Scenario, path string) (Place, error) {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil {
		return Place{}, err
	}
	place, err := draft.Place(path)
	if err != nil {
		return Place{}, sim.Problems{{Message: err.Error()}}
	}
	return placeOf(s, place), nil
}

// Label words a path for a title, in the designer's own names: "knight's hp" for units.knight.hp, and "monster"
// for encounters.duel.monsters.1.unit. A path that leads nowhere stays as it is.
func Label(s sim.Scenario, path string) string {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil {
		return path
	}
	place, err := draft.Place(path)
	if err != nil {
		return path
	}
	keys := []string(place.Path)
	if strings.EqualFold(keys[0], "encounters") && len(keys) > 2 {
		if label := memberLabel(draft, keys); label != "" {
			return label
		}
		keys = keys[2:]
	}
	switch section := strings.ToLower(keys[0]); {
	case section == "traits" && len(keys) > 3:
		return Owned(keys[2], strings.Join(keys[3:], " "))
	case slices.Contains([]string{"units", "actions", "statuses"}, section) && len(keys) > 2:
		return Owned(keys[1], strings.Join(keys[2:], " "))
	case section == "stats" && len(keys) == 3 && strings.EqualFold(keys[2], "value"):
		return keys[1]
	case slices.Contains([]string{"params", "formulas", "fight", "stats"}, section) && len(keys) > 1:
		keys = keys[1:]
	}
	return strings.Join(keys, " ")
}

// memberLabel words a path into the sides of an encounter, and is empty for any other.
func memberLabel(draft *source.Draft, keys []string) string {
	side, wave, depth := strings.ToLower(keys[2]), "", 3
	if side == "waves" && len(keys) > 3 {
		side, wave, depth = "monsters", " in wave "+keys[3], 4
	}
	if side != "players" && side != "monsters" {
		return ""
	}
	if len(keys) == depth {
		return side + wave
	}
	value := func(keys ...string) string {
		if place, err := draft.Place(strings.Join(keys, ".")); err == nil && place.Value != nil {
			return place.Value.String()
		}
		return ""
	}
	member := strings.TrimSuffix(side, "s")
	if _, err := strconv.Atoi(keys[depth]); err == nil {
		if value(append(keys[:depth:depth], "2")...) != "" {
			member += " " + keys[depth]
		}
		depth++
	}
	rest := strings.Join(keys[depth:], " ")
	if rest == "" || strings.EqualFold(rest, "unit") {
		return member + wave
	}
	return Owned(cmp.Or(value(append(keys[:depth:depth], "unit")...), member), rest) + wave
}

// Owned words a key of something: "knight's hp".
func Owned(owner, key string) string {
	if strings.HasSuffix(owner, "s") && !strings.HasSuffix(owner, "ss") {
		return owner + "' " + key
	}
	return owner + "'s " + key
}

// Places lists every value that is written in the scenario's rules and
// encounters, in order. It leaves out about texts, variants, goals and tune.
func Places(s sim.Scenario) ([]Place, error) {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil {
		return nil, err
	}
	var places []Place
	for _, place := range draft.Places() {
		places = append(places, placeOf(s, place))
	}
	return places, nil
}

func placeOf(s sim.Scenario, p source.Place) Place {
	file := scenario.Scenario(s).FileName(p.Site.Pos.File.Name)
	place := Place{Path: p.Path.String(), File: file, InSheet: p.Site.Style == source.Cell}
	if p.Value != nil {
		place.Value = p.Value.String()
	}
	return place
}

// Affecting returns the indexes of those full paths whose values can affect the scenario's encounter.
func Affecting(s sim.Scenario, paths []string) (indexes []int, err error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	effects := check.NewEffects(st.Revision.Root, st.Rules, st.Encounter)
	effects.Changing = true
	// Any value may decide who is in a set.
	fromSet := slices.ContainsFunc(slices.Concat(st.Encounter.Players, slices.Concat(st.Encounter.Waves...)),
		func(m rules.Member) bool { return m.From != nil })
	for i, path := range paths {
		if fromSet || effects.Idle(path) == "" {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}
