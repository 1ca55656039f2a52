package source

import (
	"slices"
	"strings"
	"testing"
)

func TestSheetsOfEachKind(t *testing.T) {
	tree := mustLoad(t, `include: data/sheets.yaml
stats: {hp: 1, mana: 0}
formulas: {blow: action.power}
traits: {class: {mage: {weapon: staff}}}
units: {RAT: {hp: 5}}
-- data/sheets.yaml --
sheets:
  - {file: actions.tsv, into: actions}
  - {file: units.csv, into: units, like: base}
  - {file: mana.csv, into: units}
  - {file: weapons.csv, into: traits.weapon}
  - {file: statuses.csv, into: statuses}
-- data/actions.tsv --
Spell	Power	Element	cost.mana	cost.hp	let
bolt	3	fire	2	1	a: d6; b: 2
-- data/units.csv --
name,hp,on_hurt
Rat,1,if action is fire { leave }
-- data/mana.csv --
name,mana
rat,2
-- data/weapons.csv --
Weapon,hp
staff,10%
-- data/statuses.csv --
name,skip,turns
stun,yes,2
`)
	const want = `stats:
  hp: 1
  mana: 0

formulas:
  blow: action.power

traits:
  weapon: {staff: {hp: +10%}}
  class: {mage: {weapon: staff}}

units:
  Rat: {hp: 5, on_hurt: "if action is fire { leave }", like: base, mana: 2}

actions:
  bolt: {power: 3, Element: fire, cost: {mana: 2, hp: 1}, let: {a: d6, b: 2}}

statuses:
  stun: {skip: true, turns: 2}
`
	if got := string(Copy(tree.Root)); got != want || tree.Warnings != nil {
		t.Errorf("got:\n%s%v", got, tree.Warnings)
	}
}

func TestHeadingsThatTheRulesName(t *testing.T) {
	const sheets = `
stats: {hp: 1}
sheets: [{file: u.csv, into: units}, {file: w.csv, into: traits.weapon}, {file: s.csv, into: statuses}]
-- u.csv --
name,hp,like,weapon
Goblin
Goblin Archer,3,Bog Toad,bare hands
Bog Toad
UNDEAD
Wight,9
Average,6
-- w.csv --
name,hp
MELEE
axe,2
Bare Hands
-- s.csv --
name,turns
marked
stun,1
`
	always := []string{"Goblin Archer", "Bog Toad", "Wight", "axe", "Bare Hands", "stun"}
	for rules, want := range map[string]string{
		"about: goblin": "",
		"encounters: {undead: {monsters: 2 goblin archer}}":        "",
		"actions: {a: {tags: [undead], when: target is undead}}":   "",
		"formulas: {average: 1, melee: average + 1, x: melee * 2}": "",
		"encounters: {e: {waves: ['1d4 goblin, average']}}":        "Goblin,Average",
		"units: {undead: {}}":                  "UNDEAD",
		"variants: {v: {wight.weapon: melee}}": "MELEE",
		"tune: {goblin.hp: 1..2}":              "Goblin",
		"actions: {a: {do: 'apply(target, marked)', when: target is goblin}}": "Goblin,marked",
	} {
		root := mustLoad(t, rules+sheets).Root
		all := slices.Concat(root.Get("units").names(), root.Get("traits").Get("weapon").names(),
			root.Get("statuses").names())
		more := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(always, name) })
		if strings.Join(more, ",") != want || len(all)-len(more) != len(always) {
			t.Errorf("%s: got %q, want %q beside %q", rules, all, want, always)
		}
	}
}

// A sheet may take a little more room than is left, since its cells are first counted by their separators.
func TestASheetPastTheLimitOnValues(t *testing.T) {
	l := newLoader(filesOf(map[string]string{
		"game.yaml": "sheets: [{file: a.csv, into: units}, {file: b.csv, into: units}]",
		"a.csv":     "name\n" + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), "\n"),
		"b.csv":     "name\nrat",
	}))
	l.room = 25
	_, problems := l.load("game.yaml")
	wantProblems(t, problems, "game.yaml:1:45: the game's files hold more than")
}

func TestGlance(t *testing.T) {
	const data = `{"shops": [{"price": 1}],
		"beasts": [{"title": "Rat", "life": 4, "armor": 2, "stats": {"power": 3}, "speed": 1, "xp": 5}]}`
	tree := mustLoad(t, "stats: {hp: 1, attack: 0, power: 0, defense: 0, speed: 0}")
	glance, _, problems := tree.Glance(File{Name: "u.json", Data: []byte(data)}, "", "units")
	var keys []string
	for _, column := range glance.Columns {
		keys = append(keys, column.Key)
	}
	if problems != nil || glance.Tab != "beasts" || !slices.Equal(glance.Tabs, []string{"shops", "beasts"}) ||
		!slices.Equal(keys, []string{"name", "hp", "defense", "power", "speed", ""}) {
		t.Errorf("got %+v, %v", glance, problems)
	}
}
