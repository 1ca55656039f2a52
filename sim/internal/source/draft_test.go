package source

import (
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

const pathRules = `
params: {level: 1, rate: 2}
stats: {hp: 10, attack: 1, mana: {value: 5, start: 0}}
tables: {growth: [1, 2, 4], odd: {1.5: 3}}
actions:
  jump: {k: 1, cost: {mana: 1}, damage: action.k + action.bonus}
  hammer: {like: jump}
  fight: {damage: 1}
traits:
  weapon: {Long Sword: {attack: +2}, axe: {}}
units:
  knight: {hp: 20}
  St. George: {hp: 30}
  axe: {}
  goblin: {}
fight: {order: coin}
encounters:
  camp:
    players: [knight, {unit: St. George, count: 2, hp: 25}]
    monsters: 3 goblin, axe
    params: {level: 5}
    fight: {order: {delay: 2}, max_rounds: 9}
  knight: {players: knight, waves: [2 goblin, axe]}
variants:
  mage: {stats.luck: 1, knight.luck: 3, about: lucky}
`

func TestResolve(t *testing.T) {
	draft := mustLoad(t, pathRules).Draft()
	for written, want := range map[string]string{
		"units.knight.hp":            "units.knight.hp",
		"KNIGHT . Hp":                "units.knight.hp",
		"long_sword.attack":          "traits.weapon.Long Sword.attack",
		"level":                      "params.level",
		"order":                      "fight.order",
		"St. George.hp":              "units.St. George.hp",
		"odd.1.5":                    "tables.odd.1.5",
		"growth.3":                   "tables.growth.3",
		"goblin.hp":                  "units.goblin.hp",
		"goblin.weapon":              "units.goblin.weapon",
		"weapon.axe.hp":              "traits.weapon.axe.hp",
		"hammer.k":                   "actions.hammer.k",
		"hammer.bonus":               "actions.hammer.bonus",
		"hammer.cost.hp":             "actions.hammer.cost.hp",
		"fight.damage":               "actions.fight.damage",
		"fight.max_rounds":           "fight.max_rounds",
		"fight.board.width":          "fight.board.width",
		"fallen_strike":              "fight.fallen_strike",
		"hp.min":                     "stats.hp.min",
		"hp.value":                   "stats.hp.value",
		"params.new":                 "params.new",
		"units.orc":                  "units.orc",
		"camp.params.rate":           "encounters.camp.params.rate",
		"knight.params.rate":         "encounters.knight.params.rate",
		"camp.players.2.hp":          "encounters.camp.players.2.hp",
		"camp.players.knight.hp":     "encounters.camp.players.1.hp",
		"camp.monsters.goblin.count": "encounters.camp.monsters.1.count",
		"knight.players.count":       "encounters.knight.players.count",
		"waves.1.count":              "encounters.knight.waves.1.count",

		"hp": `the path "hp" could mean several places; ` +
			`write more of it: stats.hp, units.knight.hp, units.St. George.hp`,
		"axe.hp": `the path "axe.hp" could mean several places; ` +
			`write more of it: traits.weapon.axe.hp, units.axe.hp`,
		"knigt.atack":     `unknown path "knigt.atack"; did you mean "knight.attack"?`,
		"units.gobiln.hp": `unknown path "units.gobiln.hp"; did you mean "units.goblin.hp"?`,
		"levle":           `unknown path "levle"; did you mean "level"?`,
		"hammer.damge":    `unknown path "hammer.damge"; did you mean "hammer.damage"?`,
		"goblin.charm":    `unknown path "goblin.charm": units.goblin has no "charm"`,
		"units.dragon.hp": `unknown path "units.dragon.hp": units has no "dragon"`,
		"dragon.hp":       `unknown path "dragon.hp": nothing in the rules is called "dragon"`,
		"growth.4": `unknown path "growth.4": tables.growth is a list; ` +
			`name an item by its number, from 1 to 3`,
		"camp.monsters.count": `unknown path "camp.monsters.count": encounters.camp.monsters is a list; ` +
			`name an item by its number, from 1 to 2`,
		"sheets.1.file": "sheets is read with the file, and cannot be changed from outside it",
		"knight..hp":    `"knight..hp" is not a path; write keys joined by dots, as in units.knight.hp`,
	} {
		p, err := draft.Resolve(written)
		got := p.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", written, got, want)
		}
	}
}

// changed returns a draft with settings that have "; " between them.
func changed(t *testing.T, tree *Tree, settings string) *Draft {
	t.Helper()
	draft := tree.Draft()
	for setting := range strings.SplitSeq(settings, "; ") {
		path, text, _ := strings.Cut(setting, "=")
		value, err := Text("--set", draft.Signed(path, text))
		if err == nil {
			err = draft.Set(path, diag.Pos{}, value).Err()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return draft
}

func TestSet(t *testing.T) {
	tree := mustLoad(t, pathRules)
	before := tree.Root.String()
	for _, c := range []struct{ settings, at, want string }{
		{"knight.hp=25; knight.attack=2", "units.knight", "{hp: 25, attack: 2}"},
		{"hp.min=1", "stats.hp", "{value: 10, min: 1}"},
		{"stats.mana=9", "stats.mana", "{value: 9, start: 0}"},
		{"growth.2=3", "tables.growth", "[1, 3, 4]"},
		{"hammer.cost.hp=2", "actions.hammer", "{like: jump, cost: {mana: 1, hp: 2}}"},
		{"camp.monsters.goblin.count=5", "encounters.camp.monsters", "[{unit: goblin, count: 5}, axe]"},
		{"level=2", "encounters.camp.params", "{level: 2}"},
		{"rate=3", "encounters.camp.params", "{level: 5}"},
		{"level=2; camp.params.level=7", "encounters.camp.params", "{level: 7}"},
		{"order=shuffle", "encounters.camp.fight", "{order: shuffle, max_rounds: 9}"},
		{"fight.order={initiative: d20}; fight.max_rounds=3", "encounters.camp.fight",
			"{order: {initiative: d20}, max_rounds: 3}"},
		{"fight.order=listed", "encounters.knight", "{players: knight, waves: [2 goblin, axe]}"},
		{"units.orc={hp: 3}; orc.hp=4; orc.attack=1", "units.orc", "{hp: 4, attack: 1}"},

		// A change to a unit reaches its members.
		{"St. George.hp=7", "encounters.camp.players", "[knight, {unit: St. George, count: 2, hp: 7}]"},
		{"St. George={hp: 7, attack: 2}", "encounters.camp.players.2", "{unit: St. George, count: 2, hp: 7}"},
		{"waves.2={unit: axe | goblin, hp: 1}; goblin.hp=2", "encounters.knight.waves.2.hp",
			"if(self is goblin, 2, 1)"},
		{"knight.hp=7", "encounters.camp.players.2.hp", "25"},
		{"waves.2={unit: axe, hp: 1}; units.axe.hp=2", "encounters.knight.waves", "[2 goblin, {unit: axe, hp: 2}]"},

		// A map merges, unless it is another of its kind.
		{"units.knight={attack: 2}", "units.knight", "{hp: 20, attack: 2}"},
		{"jump={cost: {hp: 2}, k: 3}", "actions.jump",
			"{k: 3, cost: {mana: 1, hp: 2}, damage: action.k + action.bonus}"},
		{"stats={mana: 7, hp: {max: 20}}", "stats",
			"{hp: {value: 10, max: 20}, attack: 1, mana: {value: 7, start: 0}}"},
		{"params={rate: 3}", "encounters.camp.params", "{level: 5}"},
		{"params={level: 3}", "encounters.camp.params", "{level: 3}"},
		{"camp.players.2={attack: 2}", "encounters.camp.players.2", "{unit: St. George, count: 2, hp: 25, attack: 2}"},
		{"camp.players.2={unit: axe}", "encounters.camp.players.2", "{unit: axe}"},
		{"camp.fight.order={initiative: d6}", "encounters.camp.fight.order", "{initiative: d6}"},
		{"jump.cost={}", "actions.jump.cost", "{}"},
		{"weapon.axe.hp=20%", "traits.weapon.axe", "{hp: +20%}"},
	} {
		if got := changed(t, tree, c.settings).Root.At(strings.Split(c.at, ".")).String(); got != c.want {
			t.Errorf("%s: %s is %s, want %s", c.settings, c.at, got, c.want)
		}
	}
	if tree.Root.String() != before {
		t.Error("a draft changed its tree")
	}
	if changed(t, tree, "knight.hp=1").Root.Get("actions") != tree.Root.Get("actions") {
		t.Error("a change copied what is not on its path")
	}
}

func TestANewNameThatIsNearlyAnOldOne(t *testing.T) {
	tree := mustLoad(t, pathRules)
	wantProblems(t, changed(t, tree, "params.levl=2").Typos(),
		`params.levl is new, and nothing names it; did you mean "level"?`)
	wantProblems(t, changed(t, tree, "units={knigt: {hp: 2}}").Typos("3 goblin"), `units.knigt is new`)
	for settings, side := range map[string]string{
		"units.knigt={hp: 2}":                        "2 KNIGT, axe",
		"units.knigt={hp: 2}; camp.monsters=2 knigt": "",
		"units.knigt={like: knight}":                 "",
		"units.knight2={hp: 2}":                      "",
		"params.rote=2; knight.hp=rote * 2":          "",
	} {
		if typos := changed(t, tree, settings).Typos(side); typos != nil {
			t.Errorf("%s: %v", settings, typos)
		}
	}
}

func TestAMemberOfSeveralUnitsCannotFollowTheChoiceOfOne(t *testing.T) {
	draft := changed(t, mustLoad(t, pathRules), "camp.monsters={unit: goblin | axe, weapon: none}; goblin.weapon=axe")
	wantProblems(t, draft.Stranded("camp"), "the member at --set:1:1 gives its own weapon to several")
	if draft.Stranded("knight") != nil {
		t.Error("another encounter can still be fought")
	}
}

func TestVariants(t *testing.T) {
	tree := mustLoad(t, pathRules)
	draft := tree.Draft()
	if problems := append(tree.CheckPaths(), draft.Variant("Mage")...); problems != nil {
		t.Fatal(problems)
	}
	if got := strings.Join(draft.Changed, " "); got != "stats.luck units.knight.luck" {
		t.Errorf("changed %s", got)
	}
	wantProblems(t, draft.Variant("mgae"), `unknown variant "mgae"; did you mean "mage"?`)
	wantProblems(t, mustLoad(t, pathRules+`  bad: {knigt.hp: 1, level: }
tune: {levle: 1..3, rate: 1..2, params.rate: 1..3}`).CheckPaths(),
		`game.yaml:26:9: unknown path "knigt.hp"; did you mean "knight.hp"?
game.yaml:26:22: "level" needs a value
game.yaml:27:8: unknown path "levle"
game.yaml:27:33: "params.rate" is the same place as "rate"`)
}

const addedRules = `
stats: {hp: 10, lasts: 0}
formulas: {"blow(base)": base}
actions:
  bite: {damage: {piercing: 3, fire: 2}, cooldown: 8s}
  snap: {like: bite}
  jab: {damage: 1, cooldown: 2}
  burn: {}
statuses: {burn: {every: seconds(1 / 2)}}
traits: {perk: {jab: {}}}
units:
  hero: {deck: "4 bite, jab", takes: {fire: 2}, actions: jab}
  burn: {}
  heir: {like: hero}
  odd: {deck: pack bite}
measures: {hp: round, ttk: {value: time, when: won}}
encounters:
  camp:
    players: {unit: hero, deck: "bite, 2 snap", "blow(x)": x}
    monsters: hero
`

func TestPathsIntoAddedKeys(t *testing.T) {
	tree := mustLoad(t, addedRules)
	for _, c := range []struct{ settings, path, want string }{
		{"bite.damage.fire=5", "actions.bite.damage", "{piercing: 3, fire: 5}"},
		{"snap.damage.fire=5", "actions.snap.damage", "{piercing: 3, fire: 5}"},
		{"bite.cooldown=3", "actions.bite.cooldown", "3s"},
		{"snap={cooldown: 0.5}", "actions.snap.cooldown", "0.5s"},
		{"bite.cooldown=(3)", "actions.bite.cooldown", "(3)"},
		{"jab.cooldown=3", "actions.jab.cooldown", "3"},
		{"burn.every=2", "statuses.burn.every", "2s"},
		{"heir.takes.cold=0", "units.heir.takes", "{fire: 2, cold: 0}"},
		{"camp.monsters.takes.cold=0", "encounters.camp.monsters.takes", "{fire: 2, cold: 0}"},
		{"hero.deck.bite=6", "units.hero.deck", "{bite: 6, jab: 1}"},
		{"hero.deck.bite=6", "encounters.camp.players.deck", "{bite: 6, snap: 2}"},
		{"heir.deck.snap=1", "units.heir.deck", "{bite: 4, jab: 1, snap: 1}"},
		{"formulas.blow=2 * base", "formulas.blow(base)", "2 * base"},
		{"hero.blow=7", "encounters.camp.players.blow(x)", "7"},
		{"ttk=round", "measures.ttk", "{value: round, when: won}"},
		{"measures.hp.when=won", "measures.hp", "{value: round, when: won}"},
		{"hp=3", "stats.hp", "3"},
	} {
		got := changed(t, tree, c.settings).Root.At(strings.Split(c.path, "."))
		if got == nil || got.String() != c.want {
			t.Errorf("%s: %s is %v, want %s", c.settings, c.path, got, c.want)
		}
	}
	for path, want := range map[string]string{
		"jab.damage.fire": "has no types", "units.hero.actions.bite": "has no weights", "odd.deck.bite": "as a map",
	} {
		if _, err := tree.Draft().Resolve(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestOwnNamesKeepTheirPaths(t *testing.T) {
	tree := mustLoad(t, `
stats: {hp: 10, exhaust: 0}
traits: {deck: {red: {}, blue: {}}}
actions: {archer: {}}
units: {archer: {deck: red}}`)
	root := changed(t, tree, "archer.exhaust=2; archer.deck={blue: 1}").Root
	if got, want := root.Get("units").String(), "{archer: {deck: {blue: 1}, exhaust: 2}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
