package source

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWildcardsUnderTune(t *testing.T) {
	const game = `params: {level: 1, luck: 5%}
stats: {hp: {value: 9, max: 99}, attack: 1}
tables: {growth: [1, 2], effect: {fire: {ice: 2, fire: 1}}}
traits:
  weapon: {sword: {attack: +1}, staff: {hp: +2}, St. George: {attack: 1d4}}
  ring: {sword: {hp: +1}, "*": {attack: +3}, band: {attack: +1}}
units:
  hero: {weapon: sword, hp: 5, like: ogre}
  ogre: {hp: 2d6}
  imp: {}
tune: `
	for tune, want := range map[string]string{
		`{weapon.*.attack: 1}`:                         "weapon.St. George.attack weapon.sword.attack",
		`{Weapon.*.Attack: 1, weapon.sword.attack: 2}`: "Weapon.St. George.Attack weapon.sword.attack",
		`{units.*.hp: 1}`:                              "units.hero.hp units.ogre.hp",
		`{traits.*.*.hp: 1, weapon.*.hp: 2}`:           "traits.ring.sword.hp weapon.staff.hp",
		`{params.*: 1, growth.*: 1, effect.*.ice: 1}`:  "effect.fire.ice growth.1 growth.2 params.level params.luck",
		`{stats.*: 1, hero.*: 1}`:                      "hero.hp stats.attack stats.hp",
		`{ring.*.attack: 1}`:                           "ring.*.attack",
		`{"*.max": 1}`:                                 "hp.max",
		`{"*.hp": 1}`:                                  "several places; write more of it: traits.weapon.*.hp,",
		`{wepon.*.attack: 1}`:                          `did you mean "weapon"?`,
		`{weapon.*.atack: 1}`:                          `and none has; did you mean "attack"?`,
		`{weapon.*: 1}`:                                "finds no number",
		`{weapon.sw*.attack: 1}`:                       "a * stands for a whole name",
		`{weapon.*.hp: 1, traits.*.staff.hp: 2}`:       "both name traits.weapon.staff.hp",
	} {
		tree, problems := Load(In(fstest.MapFS{"g.yaml": {Data: []byte(game + tune)}}), "g.yaml")
		if problems != nil {
			t.Fatal(problems)
		}
		paths, problems := tree.Draft().Tuned()
		got := strings.Join(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(paths))...))), " ")
		if problems == nil && got != want || problems != nil && !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: got %q and %v, want %q", tune, got, problems, want)
		}
	}
}
