package analysis

import (
	"strings"
	"testing"
)

func TestSetsOfUnits(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 5}
actions: {strike: {damage: 1}}
units:
  base: {actions: [strike]}
  soldier: {like: base}
  knight: {like: soldier, hp: 9}
  goblin: {like: base, hp: 3}
  boss: {like: goblin}
  Angel: {like: base}
  "Angel, Deva": {like: base}
encounters:
  field: {players: knight, monsters: goblin}
  drill: {players: soldier, monsters: soldier}`)
	for _, c := range []struct {
		written          string
		forMonsters      bool
		units, templates string
	}{
		{"all", false, "soldier|knight|goblin|boss|Angel|Angel, Deva", "base"},
		{"all", true, "goblin|boss|Angel|Angel, Deva", ""},
		{"base,all", false, "base|soldier|knight|goblin|boss|Angel|Angel, Deva", ""},
		{"angel,deva,Goblin,Angel,goblin", true, "Angel, Deva|goblin|Angel", ""},
	} {
		units, templates, err := unitSet(s, strings.Split(c.written, ","), c.forMonsters)
		if err != nil || strings.Join(units, "|") != c.units || strings.Join(templates, "|") != c.templates {
			t.Errorf("%+v gives %q, %q and %v", c, units, templates, err)
		}
	}
	if _, _, err := unitSet(s, []string{"goblin", "Deva"}, false); err == nil ||
		!strings.Contains(err.Error(), `"Deva"`) {
		t.Errorf("half a name gives %v", err)
	}
}
