package edit_test

import (
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

func TestMemberKeys(t *testing.T) {
	for text, want := range map[string]string{
		"ogre":                    `{unit: ogre, hp: "max(1, d6 - 2)"}`,
		"2d4 goblin | wolf":       `{unit: goblin | wolf, count: 2d4, hp: "max(1, d6 - 2)"}`,
		"{unit: ogre, HP: 40}":    `{unit: ogre, HP: "max(1, d6 - 2)"}`,
		"{unit: ogre, count: 3 }": `{unit: ogre, count: 3, hp: "max(1, d6 - 2)"}`,
	} {
		got := edit.With(sim.Member{Text: text}, "hp", "max(1, d6 - 2)")
		if own := edit.Own(sim.Member{Text: got}, "hp"); got != want || own != "max(1, d6 - 2)" {
			t.Errorf("%s becomes %s, whose hp is %q", text, got, own)
		}
	}
}

func TestBaseFollowsLikeAndDefaults(t *testing.T) {
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(`
stats: {hp: 1, luck: {value: 1..9, max: 9}, pace: 3}
units: {rat: {hp: 2d4 + 2}, Giant Rat: {like: rat}}`)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s := sim.Scenario{Game: game, Set: []sim.Setting{{Path: "rat.pace", Value: "5"}}}
	for stat, want := range map[string]string{"hp": "2d4 + 2", "luck": "1..9", "pace": "5", "wit": ""} {
		if got, err := edit.BaseFormula(s, "giant_rat", stat); err != nil || got != want {
			t.Errorf("%s is %q (%v), want %q", stat, got, err, want)
		}
	}
}
