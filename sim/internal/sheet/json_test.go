package sheet_test

import (
	"fmt"
	"strings"
	"testing"
)

func inJSON(keys string) game { return game{file: "u.json", keys: keys} }

func TestJSON(t *testing.T) {
	const rat = "{Rat: {hp: 2}}"
	json, rest := inJSON(""), inJSON("ignore: rest")
	checkAll(t, []example{
		{json, `[null, {"name": "Rat", "hp": 2, "attack": null}]`, rat},
		{json, `{"$schema": "x", "_note": 1, "Rat": {"HP": 2e0, "name": "Giant rat"}}`, rat},
		{json, `{"7": {"name": "Rat", "Hit Points": "2 (tiny)"}}`, rat},
		{json, `{"count": 1, "results": [{"name": "Rat", "hp": 2}], "links": [{"url": "x"}]}`, rat},
		{json, `{"monsters": {"Rat": {"hp": 2}}}`, rat},
		{inJSON("sheet: data.new"), `{"data": {"old": [{"name": "X"}], "new": [{"name": "Rat", "hp": 2}]}}`, rat},
		{json, `{"Rat": {}, "Total": {"hp": 1.200}, "# 2": {"hp": true}}`,
			`{Rat: {}, Total: {hp: 1.2}, "# 2": {hp: true}}`},
		{json, `[{"name": "a", "hp": "1/4 (50 XP)", "attack": "3-8", "crit": "12 (15 with a shield)"}]`,
			"{a: {hp: 1/4, attack: 3..8, crit: 12}}"},
		{json, `[{"name": "a", "tags": ["x", "y"], "actions": ["bite", "claw"], "weapon": {"axe": 3, "bow": 1}}]`,
			"{a: {tags: [x, y], actions: [bite, claw], weapon: {axe: 3, bow: 1}}}"},
		{json, `[{"name": "a", "takes": {"fire": "2x", "ice": 0.5}, "tags": []}]`, "{a: {takes: {fire: 2, ice: 0.5}}}"},
		{inJSON("columns: {weak: takes, kind.2: weapon, kind: tags}"),
			`[{"name": "a", "weak": {"fire": 2}, "kind": ["x", "axe"]}]`,
			"{a: {takes: {fire: 2}, tags: [x, axe], weapon: axe}}"},
		{inJSON("columns: {moves.*.id: actions, size: tags, boss: tags}, ignore: moves"),
			`[{"name": "a", "size": "big", "boss": true, "moves": [{"id": "x", "n": 1}, {"id": "y"}]},
			  {"name": "b", "boss": false}]`, "{a: {tags: [big, boss], actions: [x, y]}, b: {}}"},
		{inJSON("columns: {life.1.value: hp, life.1: hp, name.en: name}, ignore: rest"),
			`[{"name": {"en": "a", "fr": "x"}, "life": [{"value": 3}]}, {"name": {"en": "b"}, "life": [4]}]`,
			"{a: {hp: 3}, b: {hp: 4}}"},
		{inJSON("columns: {hp.average: hp}, ignore: rest"),
			`{"a": {"hp": 3}, "b": {"hp": {"average": 4, "roll": "d8"}}}`, "{a: {hp: 3}, b: {hp: 4}}"},
		{rest, `{"Rat": {"hp": 2, "actions": [{"name": "Bite", "attack": 4}], "senses": {"dark": 60}}}`, rat},
		{inJSON("columns: {moves.*.n: hp}, ignore: rest"),
			`{"a": {"moves": [{"n": 1}, {"n": 2}]}, "b": {"moves": [{}, {"n": null}, {"n": 3}, {"n": 4}]}}`,
			"{a: {hp: 1}, b: {hp: 3}}"},
		{inJSON("columns: {moves.*.harm.1.dice: attack}, ignore: rest"),
			`{"a": {"moves": [{}, {"harm": [{}, {"dice": "d4"}]}, {"harm": [{"dice": "d6"}]}]}}`, "{a: {attack: d6}}"},
		{rest, `[{"id": 7, "name": {"en": "Rat"}, "hp": 2}]`, "columns: {name.en: name}"},
		{game{file: "u.json", rules: "actions: {shield: {}}"},
			`{"a": {"hp": "15 (natural attack)", "attack": "16 (shield)", "crit": "2 (hp-attack)"}}`,
			"{a: {hp: 15, attack: 16, crit: 2 (hp-attack)}}"},
		{inJSON("duplicates: number"), `{"a": {"hp": 1}, "a": {"hp": 2}}`, "{a: {hp: 1}, a 2: {hp: 2}}"},

		{json, "[\n {\"name\": \"é\", \"hp\": \"8-3\"}]", "u.json:2:22: entry 1 (é), hp: the range 8-3 is reversed"},
		{json, "[{\"name\": \"a\"},\n]", "u.json:1:15: this is not valid JSON: no comma may follow"},
		{json, "[{\"name\": \"a\"}\n {\"name\": \"b\"}]", "u.json:2:2: this is not valid JSON"},
		{json, "[\n // rats\n]", "u.json:2:2:…no comments"},
		{json, `[{'name': 1}]`, "u.json:1:3:…straight double quotes"},
		{json, `[{"hp": NaN}]`, "u.json:1:…write null"},
		{json, `[{"name": "a"`, "u.json:1:14:…the file ends"},
		{json, "{\"name\": \"a\"}\n{}", "u.json:2:1: a second JSON value"},
		{json, strings.Repeat("[", 200), "nested more than 100 deep"},
		{json, `{"\u001b[0m": {"hp": 1}}`, "u.json:1:2:…control character"},
		{json, " ", "the sheet is empty"},
		{json, "[]", "the sheet has no entries"},
		{json, `{"name": "a", "hp": 1}`, "u.json:1:10: this is not an object"},
		{json, `{"a": [{"hp": 1}], "b": [{"hp": 1}]}`, "could hold the units: a, b; choose one, as in sheet: a"},
		{json, `[{"name": "a", "hp": 1, "HP": 2}]`, `u.json:1:31:…has "hp" twice`},
		{json, `[{"name": "a"}, {"hp": 1}]`, "u.json:1:24: entry 2, hp: this row has no name"},
		{json, `[{"name": "a", "ac": [{"value": 1}], "xp": 5}]`,
			`"ac.1.value", "xp" hold numbers…write columns: {ac.1.value: KEY}…and ignore: rest`},
		{rest, `[{"name": "a", "hp": {"roll": "many", "average": 4}}]`, "columns: {hp.average: hp}…ignore: [hp, rest]"},
		{rest, `[{"name": "a", "stats": {"attack": 4}}]`, "columns: {stats.attack: attack}"},
		{inJSON("columns: {life.1.n: hp}, ignore: rest"), `{"a": {"life": [{"n": 1}]}, "b": {"life": 2}}`,
			"u.json:1:43:…columns: {life: hp}"},
		{inJSON("columns: {life.0.n: hp}"), `{"a": {"life": [{"n": 1}]}}`, "count from 1, as in life.1.n"},
	})
}

// An entry has as many paths as a real bestiary's, and each has some that no other has.
func TestANestedBestiary(t *testing.T) {
	var entries, want []string
	for i := range 350 {
		entries = append(entries, fmt.Sprintf(`{"index": "m%d", "name": "Monster %[1]d", "size": "Large",
			"armor": [{"type": "natural", "value": %d}], "hit_points": %d, "speed": {"walk": "30 ft."}, "xp": null,
			"spells": {"a%[1]d": {"level": 1, "slots": 2}, "b%[1]d": {"level": 2, "slots": [1, 2, 3]}},
			"actions": [{"name": "Bite", "attack_bonus": %[4]d, "damage": [{"dice": "2d6+1"}]}]}`, i, i%9, i+1, i%7))
		want = append(want, fmt.Sprintf("Monster %d: {tags: [Large], Défense: %d, hp: %d, attack: %d}",
			i, i%9, i+1, i%7))
	}
	const keys = "columns: {armor.1.value: défense, actions.1.attack_bonus: attack, size: tags}, ignore: rest"
	checkAll(t, []example{{inJSON(keys), "[" + strings.Join(entries, ",") + "]", "{" + strings.Join(want, ", ") + "}"}})
}

func TestDuplicates(t *testing.T) {
	const rows = "name,hp\nOgre,1\nOgre 2,2\nogre,3\nOgre,4"
	checkAll(t, []example{
		{with("duplicates: first"), rows + "\nOgre,8-3", "{Ogre: {hp: 1}, Ogre 2: {hp: 2}}"},
		{with("duplicates: last"), rows, "{Ogre 2: {hp: 2}, Ogre: {hp: 4}}"},
		{with("duplicates: number"), rows, "{Ogre: {hp: 1}, Ogre 2: {hp: 2}, ogre 3: {hp: 3}, Ogre 4: {hp: 4}}"},
		{with("duplicates: number, skip: [Ogre 3, Ogre 2]"), rows, "{Ogre: {hp: 1}, ogre 2: {hp: 3}}"},
		{plain, rows, "u.csv:4:1:…the row at u.csv:2:1, and 1 more…duplicates: number to keep all (Ogre, Ogre 2)"},
		{with("duplicates: all"), rows, "duplicates takes first, last"},
		{with("duplicates: number, skip: Ogre 9"), rows, `no row "Ogre 9" to skip`},
	})
}

func TestColumnsForNewerKeys(t *testing.T) {
	perks := game{into: "traits.perk", keys: "ignore: rest"}
	checkAll(t, []example{
		{with("columns: {Type 1: tags, Type 2: tags, Legendary: tags, vs fire: takes.fire}"),
			"name,Type 1,Type 2,Legendary,vs fire,tags,hp\na,ice,ice,True,½×,x;y,NA\nb,bug,,False,200%",
			"{a: {tags: [ice, Legendary, x, y], takes: {fire: 1/2}}, b: {tags: [bug], takes: {fire: 200%}}}"},
		{with("columns: {Roll: hp}, ignore: rest"), "name,hp,Roll\na,7,2d6", "{a: {hp: 2d6}}"},
		{game{into: "traits.perk"}, "name,Requires,Frequency\na,weapon is axe or weapon is bow,3",
			"{a: {requires: weapon is axe or weapon is bow, frequency: 3}}"},
		{game{into: "traits.perk", keys: "columns: {Needs: requires, Odds: frequency}"},
			"name,Needs,Odds\na,hard,\"0,5\"",
			"{a: {requires: hard, frequency: 0.5}}"},
		{game{into: "statuses"}, "name,lasts,every,hidden,max stacks\na,4s,\"0,5s\",yes,3",
			"{a: {lasts: 4s, every: 0.5s, hidden: true, max_stacks: 3}}"},
		{game{rules: "statuses: {stun: {tags: magic}}"}, "name,immune,deck\na,\"magic, fear\",\"5 strike, bash\"",
			"{a: {immune: [magic, fear], deck: [5 strike, bash]}}"},
		{game{into: "actions", rules: "formulas: {x: action.once}"}, "name,once,cooldown\na,3,8s",
			"{a: {once: 3, cooldown: 8s}}"},
		{plain, "name,hp,attack,crit\na,900,5\nb,1,200,5\nc,800,7,1", "1,200 could be one number or two cells"},
		{plain, "name,hp,attack\na,900,5\nb,1,200\nc,800,7",
			"{a: {hp: 900, attack: 5}, b: {hp: 1, attack: 200}, c: {hp: 800, attack: 7}}"},
	})
	// Older sheets have such titles over other things.
	for _, e := range []example{
		{perks, "name,hp,Requires\na,1,Level 3", "{a: {hp: 1}}"},
		{perks, "name,hp,Frequency\na,1,common", "{a: {hp: 1}}"},
		{perks, "name,hp,Frequency,Requires\na,1,3,weapon is axe", "{a: {hp: 1}}"},
		{plain, "name,hp,Immune\na,1,fire", "{a: {hp: 1}}"},
		{game{into: "traits.perk"}, "name,hp,attack,crit,défense,Price\na,1,,,,5", "{a: {hp: 1}}"},
	} {
		if warnings := e.check(t); !strings.Contains(warnings, "left out") {
			t.Errorf("%q: warned %q", e.sheet, warnings)
		}
	}
}

func TestCharts(t *testing.T) {
	const effect = "{fire: {fire: 0.5, ice: 2}, ice: {ice: 1/2}}"
	const levels = "{1: 0.5, 2: 300}"
	chart := func(file, keys string) game { return game{file: file, into: "tables.t", keys: keys} }
	csv, json := chart("", ""), chart("u.json", "")
	withParams := game{into: "tables.t", rules: "params: {base: 1, xp: 2}"}
	checkAll(t, []example{
		{csv, "Attacking,fire,ice\nfire,0.5,2\nice,,½", effect},
		{csv, "Type chart\nVersion;3\n\n;;fire;ice\n;fire;0,5x;×2\n# a note\n;ice;-;1/2\n;rock", effect},
		{csv, "Level,XP\n1,0.5\n2,300", levels},
		{csv, "1;0,5\n2;300", levels},
		{csv, "rating,xp\n1/8,25\n½,100\ndefault,0", "{0.125: 25, 0.5: 100, default: 0}"},
		{csv, "level,1,2\na,3,4", "{a: {1: 3, 2: 4}}"},
		{csv, "xp;level\n2.700;4\n1.000.000;5", "{2700: 4, 1000000: 5}"},
		{csv, "xp;level\n0.5;4\n1.125;5", "{0.5: 4, 1.125: 5}"},
		{csv, "xp;0,5;2.700\na;1;2", "{a: {0.5: 1, 2700: 2}}"},
		{chart("", "decimal: comma"), "xp;level\n300;2\n2.700;4", "{300: 2, 2700: 4}"},
		{json, `[{"xp": 1.125, "level": 2}]`, "{1.125: 2}"},
		{csv, "xp;level\n300;2\n2.700;4", "u.csv:3:1:…2.700 could be 2700 or 2.7"},
		{csv, "xp;300;2.700\na;1;2", "u.csv:1:8:…2.700 could be 2700 or 2.7"},
		{csv, "a;b;n\nx;2.700;1\nx;3;2\ny;3;3\ny;4;4\nz;3;5\nz;4;6", "u.csv:2:3:…2.700 could be 2700 or 2.7"},
		{chart("", "columns: {Level: name, XP: value}, ignore: rest"), "HP,Level,XP\n7,1,0.5\n8,2,300", levels},
		{chart("", "ignore: Notes, skip: 3, duplicates: last"), "Level,Notes,XP\n1,x,0.5\n2,,9\n2,,300\n3,,x", levels},
		{game{into: "tables.t", rules: "tables: {t: {2: 300, default: 1}}"}, "1,0.5\n2,8-3",
			"{1: 0.5, 2: 300, default: 1}"},
		{json, `{"fire": {"fire": 0.5, "ice": 2}, "ice": {"ice": "1/2"}}`, effect},
		{json, `[{"type": "fire", "fire": 0.5, "ice": 2}, {"type": "ice", "fire": null, "ice": "1/2"}]`, effect},
		{json, `{"fire": {"ice": 2}}`, "{fire: {ice: 2}}"},
		{json, `[0.5, 300]`, levels},
		{json, `{"1": 0.5, "2": 300}`, levels},
		{json, `[{"level": 1, "xp": 0.5}, {"level": 2, "xp": 300}]`, levels},
		{json, `[[1, 2], [3, 4]]`, "{1: {1: 1, 2: 2}, 2: {1: 3, 2: 4}}"},
		{csv, "Attacker,Defender,Factor\nfire,fire,0.5\nice,ice,1/2\nfire,ice,2x", effect},
		{csv, "a,b,factor\n1,1,5\n1,2,6\n2,1,7\n2,2,8", "{1: {1: 5, 2: 6}, 2: {1: 7, 2: 8}}"},
		{json, `[{"a": "x", "b": "y", "n": 2}, {"a": "x", "b": "z", "n": 3}]`, "{x: {y: 2, z: 3}}"},

		{csv, "a,b,n\nx,y,1\nx,z,2\nx,y,3", `"x, y" is also the name of the row at u.csv:2:1`},
		{csv, "a,b,n\nx,y,1\nx,z,2\n,y,3", "needs a key in both column A and column B"},
		{csv, "level,xp,hp\n1,0,5\n2,30,6\n2,90,7", "duplicates: first"},
		{csv, "1,2,3\n4,5,6", "a chart's first row holds its column titles"},
		{csv, "fire,ice\nfire,1,2", "column C has values but no title"},
		{csv, ",a,A\nx,1,2", "columns B and C are both A"},
		{csv, ",a,b,Notes\nx,1,2,good", `"Notes" holds no numbers…ignore: [Notes]`},
		{csv, "a,1\na,2", "duplicates: first or duplicates: last"},
		{csv, "a,1\nb,8-3", "u.csv:2:3: row 2, column B: the range"},
		{csv, "a\nb", "no rows below its header"},
		{csv, "a,(1 + 2) * 3\nb,2", "{a: (1 + 2) * 3, b: 2}"},
		{game{into: "tables.t", rules: "params: {n: 1}"}, "a;max(n, 2) + 1\nb;2", `{a: "max(n, 2) + 1", b: 2}`},
		{csv, "Rank,XP (x100)\nb,2", "{b: 2}"},
		{csv, "page,5\nsquire,\nherald,-\nknight,7", "{page: 5, knight: 7}"},
		{csv, "Version,3\nRanks\nRank,XP\nb,2", "{b: 2}"},
		{withParams, "Rank,Base XP\nb,2", "{b: 2}"},
		{withParams, "Rank,XP (base)\nb,2", "{b: 2}"},
		{withParams, "Rank,Base 1\nb,2", "{b: 2}"},
		{withParams, "Rank,XP %\nb,2", "{b: 2}"},
		{withParams, "a,(base + xp) * 50%\nb,2", "{a: (base + xp) * 50%, b: 2}"},
		{csv, "Version,3\nDate,2024-05-01\nRank,XP\nb,2", "{b: 2}"},
		{csv, "Author:,Bob\nUpdated:,2024-05-01\nRank,XP\nb,2", "{b: 2}"},
		{csv, "page,5\nsquire,8-Mar\nknight,7", "u.csv:2:8:…is a date or a time"},
		{csv, "a,#REF!\nb,2", "u.csv:1:3:…the spreadsheet shows #REF!"},
		{csv, "a,8-Mar\nb,2", "u.csv:1:3:…is a date or a time"},
		{csv, ",a,b\n\"x,1,2\ny,3,4\"\nz,5,6", `closed only in a later line, so that "y,3,4" is part`},
		{game{into: "tables"}, "", "into takes…tables.NAME"},
	})
}

func TestEncounters(t *testing.T) {
	const rules = "params: {level: 1}\nunits: {rat: {}, hero: {}}\n"
	csv, json := game{into: "encounters", rules: rules}, game{into: "encounters", rules: rules, file: "u.json"}
	own := game{into: "encounters", keys: "like: base", rules: rules +
		"encounters: {base: {about: x, players: hero, monsters: rat, params: {level: 2}}}"}
	checkAll(t, []example{
		{csv, "Room,Players,Monsters,Level,max rounds,fight.order\nhall,hero,\"2 rat, hero\",3,9,coin",
			`{hall: {players: hero, monsters: "2 rat, hero", params: {level: 3}, ` +
				`fight: {max_rounds: 9, order: coin}}}`},
		{csv, "name,monsters\na,2 rat; hero", "{a: {monsters: [2 rat, hero]}}"},
		{csv, "name,waves\na,\"rat, hero\"", "{a: {waves: [rat, hero]}}"},
		{csv, "name,waves\na,\"rat, hero\"\nb,rat; rat", `{a: {waves: ["rat, hero"]}, b: {waves: [rat, rat]}}`},
		{csv, "name,Wave 1,Wave 2\na,rat; hero,rat", `{a: {waves: ["rat, hero", rat]}}`},
		{own, "name,wave 1\na,rat", "{base: {about: x, players: hero, monsters: rat, params: {level: 2}}, " +
			"a: {players: hero, params: {level: 2}, waves: [rat]}}"},
		{json, `{"a": {"players": ["hero", "rat"], "waves": ["rat, hero"], "params": {"level": 2}},
			"b": {"monsters": [{"unit": "rat", "count": 2}]}}`, `{a: {players: [hero, rat], waves: ["rat, hero"], ` +
			"params: {level: 2}}, b: {monsters: [{unit: rat, count: 2}]}}"},

		{csv, "name,players,Enemies\na,hero,3 rat", "columns: {Enemies: monsters}"},
		{csv, "name,monsters,levle\na,rat,3", `did you mean "level"?`},
		{csv, "name,wave 2,wave 1\na,rat,rat", "put the waves in their order"},
		{game{into: "encounters", keys: "like: b"}, "name,monsters\na,rat", "like must name an encounter"},
	})
}
