package sheet_test

import (
	"cmp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A game is the rules around a sheet.
type game struct {
	file  string // by default, u.csv
	into  string // by default, units
	keys  string // further keys of the sheet's entry
	rules string // further rules
}

func (g game) tree(data string) (*source.Tree, diag.List) {
	file := cmp.Or(g.file, "u.csv")
	rules := "sheets: [{file: " + file + ", into: " + cmp.Or(g.into, "units") + strings.TrimSuffix(", "+g.keys, ", ") +
		"}]\nstats: {hp: 1, attack: 0, crit: 0%, Défense: 0}\ntraits: {weapon: {axe: {}, bow: {}}}\n" + g.rules
	files := fstest.MapFS{"game.yaml": {Data: []byte(rules)}, file: {Data: []byte(data)}}
	return source.Load(source.In(files), "game.yaml")
}

// load returns the definitions that a sheet gives, and its warnings; or else its problems, without their lines.
func (g game) load(data string) (got, warnings string) {
	into := cmp.Or(g.into, "units")
	tree, problems := g.tree(data)
	if problems == nil {
		n := tree.Root
		for key := range strings.SplitSeq(into, ".") {
			n = n.Get(name.Key(key))
		}
		got, problems = n.String(), tree.Warnings
	}
	var lines []string
	for _, p := range problems.Tidy() {
		flat := p.Flat()
		flat.Source = ""
		lines = append(lines, flat.String())
	}
	if got == "" {
		return strings.Join(lines, "\n"), ""
	}
	return got, strings.Join(lines, "\n")
}

// An example wants just these definitions, or else one problem with these parts, which have … between them.
type example struct {
	game
	sheet, want string
}

func has(text, parts string) bool {
	for part := range strings.SplitSeq(parts, "…") {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func (e example) check(t *testing.T) (warnings string) {
	t.Helper()
	got, warnings := e.load(e.sheet)
	if e.want[0] == '{' && got != e.want ||
		e.want[0] != '{' && (got[0] == '{' || strings.Contains(got, "\n") || !has(got, e.want)) {
		t.Errorf("%.100q with %q:\ngot  %.400s\nwant %s", e.sheet, e.game, got, e.want)
	}
	return warnings
}

// checkAll checks examples that bring no warning.
func checkAll(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		if warnings := e.check(t); warnings != "" {
			t.Errorf("%.100q: warned: %s", e.sheet, warnings)
		}
	}
}

var (
	plain   game
	rest    = game{keys: "ignore: rest"}
	options = game{into: "traits.gear"}
)

func with(keys string) game { return game{keys: keys} }

func TestQuotes(t *testing.T) {
	checkAll(t, []example{
		{plain, "name,hp\n\"Big\" Bob,2\n\"Al \"\"X\"\"\",3", `{"\"Big\" Bob": {hp: 2}, "Al \"X\"": {hp: 3}}`},
		{plain, "name,hp\n6\" claw,2\n\"a\" ,3\n  \"b, c\"\u00a0,\" 4\" \nd,5",
			`{"6\" claw": {hp: 2}, a: {hp: 3}, "b, c": {hp: 4}, d: {hp: 5}}`},
		{plain, "name\thp\tattack\n\"a\"\t\t\"1\"", "{a: {attack: 1}}"},
		{plain, "name,do\n\"\",\"\"\nname,hp\na,\"\"", "{a: {}}"},
		{plain, "name,on_hit\nRat,\"damage(target, 3)\nheal(self, 2, 1)\"",
			`{Rat: {on_hit: "damage(target, 3)\nheal(self, 2, 1)"}}`},
		{plain, "name,about,hp\n\nÉlan,\"a\nb\",1\n\"Ôx\", é,  8-3", "u.csv:5:11: row 4, column C (hp): the range"},

		{plain, "name,hp\n\"Rat,1\n\"Bat\",2", "u.csv:2:1: this quote is not closed"},
		{plain, "name,hp\nRat,1\nBat,\"2\nCat,3", "u.csv:3:5: this quote is not closed"},
		{plain, "name,hp\n\"Rat,1\nBat,6\"\nCat,3", `u.csv:2:1:…closed only in a later line, so that "Bat,6" is part`},
		{rest, "name,hp,notes\nRat,1,\"\nBat,2,\"\nCat,3,", `closed only in a later line, so that "Bat,2," is part`},
	})
}

func TestHeaders(t *testing.T) {
	titles := func(n int) string { return strings.Repeat("a title\n", n) + "name;hp\nRat;1" }
	checkAll(t, []example{
		{plain, titles(sheet.MaxHeaderRow - 1), "{Rat: {hp: 1}}"},
		{plain, "Version,3\nAuthor:,7\nname,hp,attack\nRat,1", "{Rat: {hp: 1}}"},
		{plain, "Average,1\nname,hp\nRat,1", "{Rat: {hp: 1}}"},
		{with("skip: dragon"), "Dragon,90\nname,hp\nRat,1", "{Rat: {hp: 1}}"},
		{plain, "name,hp,attack\nRat,1\nBosses,hp,attack\nKing,9", "{Rat: {hp: 1}, King: {hp: 9}}"},
		{plain, "| name | hp |\n|:--|--:|\n| Rat | 1 |", "{Rat: {hp: 1}}"},

		{plain, titles(sheet.MaxHeaderRow), "no header in its first 200 rows, which is the limit"},
		{plain, "dragon,90,9\nname,hp,attack\norc,10,0", "u.csv:1:1:…stands above the header in row 2…skip: [dragon]"},
		{plain, "dragon,10d10,2d6\n\nname,hp,attack\norc,10,0", "stands above the header"},
		{plain, "dragon (red),90,9\nname,hp,attack\norc,10,0", "stands above the header"},
		{plain, "archer,bow\nname,weapon\norc,axe", "stands above the header"},
		{plain, "Rat,1\nBat,2", "u.csv:1:1: the sheet has no header"},
		{plain, "", "u.csv: the sheet is empty"},
		{plain, "name,hp\n,\n", "the sheet has no rows below its header"},
		{plain, "name,hp\nRat,1\nname,attack\nBat,2", "u.csv:3:1: row 3, column A (name): this is a second header"},
		{plain, "name,hp\nRat,1\nname,attack,hp\nBat,2,3", "u.csv:3:1: row 3, column A: this is a second header"},
		{plain, "name,Orc,Elf\nhp,10,8\nattack,2,3", "the keys run down this column"},
		{plain, "\xd0\xcf\x11\xe0", "game.yaml:1:17: cannot read u.csv: save it as .xlsx"},
		{plain, "name" + strings.Repeat(",x", sheet.MaxColumns), "u.csv:1:2004: the sheet has more than 1000 columns"},
		{plain, "name\n" + strings.Repeat("x\n", sheet.MaxRows), "u.csv:200001:1: the sheet has more than 200000 rows"},
		{plain, strings.Repeat(",", source.MaxValues), "cells that the game's limit on values leaves"},
	})
}

func TestColumns(t *testing.T) {
	const every = "name,hp,attack,crit,défense"
	undead := game{rules: "actions: {smite: {when: target is undead}}"}
	checkAll(t, []example{
		{with("like: beast, columns: {Life: hp, Monster: name}, ignore: [Id]"),
			"Id,Monster,Life,like\n#1,Rat,2,\n#2,Beast,3,\n#3,Bat,4,Rat",
			"{Rat: {hp: 2, like: beast}, Beast: {hp: 3}, Bat: {hp: 4, like: Rat}}"},
		{plain, "#,Monster,hp\n1,Rat,2", "{Rat: {hp: 2}}"},
		{plain, ",hp\nRat,2", "{Rat: {hp: 2}}"},
		{plain, "id,hp\n101,2", "{101: {hp: 2}}"},
		{options, "Gear,hp\n1,2", "{1: {hp: 2}}"},
		{plain, "Monster,\"Hit\nPoints\"\nRat,2", "{Rat: {hp: 2}}"},
		{rest, "name,HEALTH\nRat,2", "{Rat: {hp: 2}}"},
		{with("ignore: Health"), "name,Health\nRat,2", "{Rat: {}}"},
		{game{rules: "formulas: {health: 1}"}, "name,Health\nRat,2", "{Rat: {health: 2}}"},
		{rest, "name,hp,XP,Skills,Death,Attack Notes\nRat,1,2,x,y,z", "{Rat: {hp: 1}}"},
		{with("ignore: [atack, rest]"), "name,atack,XP\nRat,1,2", "{Rat: {}}"},
		{plain, "name,hp,atack\nRat,1,", "{Rat: {hp: 1}}"},

		{plain, "name,Life\nRat,2", `u.csv:1:6:…"Life" holds numbers…columns: {Life: KEY}…ignore: [Life]`},
		{plain, "name,hp,Power\nRat,2,hp * 2", `"Power" holds numbers…no column gives attack, crit, Défense`},
		{plain, "name,,hp\nRat,2,1", "the untitled column B holds numbers"},
		{game{rules: "params: {health: 1}"}, "name,Health\nRat,2", `"Health" holds numbers`},
		{game{rules: "formulas: {blow: 1}"}, every + ",Damage\nRat,1,1,1,1,2d6", "no column gives blow"},
		{game{into: "actions"}, "name,damage,CD\nbolt,2,3", `"CD" holds numbers`},
		{game{into: "statuses"}, "name,Duration\nstun,2", `"Duration" holds numbers`},
		{plain, "name,atack\nRat,1", `"atack" is not a key of units; did you mean "attack"?…ignore: [atack]`},
		{rest, "name,atack\nRat,1", `did you mean "attack"?…ignore: [atack, rest]`},
		{rest, "name,Crit Chance\nRat,1%", `did you mean "crit"?`},
		{rest, "name,Hit Pionts\nRat,1", `did you mean "hp"?`},
		{rest, "name,Weapons\nRat,axe", `did you mean "weapon"?`},
		{plain, "name,Skills\nRat,bite", "holds values for actions"},
		{plain, "name,Arms\nRat,axe", "holds values for weapon; write columns: {Arms: weapon}"},
		{game{rules: "units: {brute: {}}"}, "name,Template\nOgre,brute", "holds values for like"},
		{game{into: "actions", rules: "statuses: {stun: {}}"}, "name,Effect\nbash,stun", "holds values for apply"},
		{undead, "name,Type\nRat,beast\nWight,Undead", "holds values for tags"},
		{plain, "name,hp,HP\nRat,1,2", "u.csv:1:9: row 1, column C: columns B and C both give hp"},
		{plain, "hp\n11\n14", "the rows have no names: the first column gives hp"},
		{plain, "weapon,hp\naxe,14", "the rows have no names: the first column gives weapon"},
		{plain, "ID,Monster,hp\n1,Rat,2", "columns: {Monster: name} or {ID: name}"},
		{with("columns: {Helth: hp}"), "name,Health\nRat,1", `game.yaml:1:47: u.csv has no column "Helth"; did you`},
		{with("columns: {Power: atack}"), "name,Power\nRat,1", `game.yaml:1:54: "atack" is not a key of units; did`},
		{with("colums: {}"), "", `game.yaml:1:37: unknown key "colums" in a sheet; did you mean "columns"?`},
	})
}

func TestRows(t *testing.T) {
	const types = "name,hp,attack\nstring,int,int\n名字,生命,攻击\nWolf,12,4"
	checkAll(t, []example{
		{plain, "#,name,hp\n#,string,int\n##type,a,b\n,Wolf,12\n,# Bear,30", "{Wolf: {hp: 12}}"},
		{plain, "name,hp\n# Rat,1\n# 2 Guard,9\n#2nd draft\nBat,3", "{Bat: {hp: 3}}"},
		{game{rules: "units: {'#2 Guard': {}}"}, "name,hp\n#2 Guard,9", `{"#2 Guard": {hp: 9}}`},
		{with("skip: [string, 名字]"), types, "{Wolf: {hp: 12, attack: 4}}"},
		{game{rules: "params: {big: 9, weak: 1}"}, "name,hp,attack\nOx,big,weak", "{Ox: {hp: big, attack: weak}}"},
		{plain, "name,hp\nRat,\nBat,", "{Rat: {}, Bat: {}}"},
		{options, "name,hp\nfists,-\nnone\naxe,2", "{fists: {}, none: {}, axe: {hp: 2}}"},
		{options, "name,hp\nPoor,-1\nAverage,0\nGood,1", "{Poor: {hp: -1}, Average: {hp: 0}, Good: {hp: 1}}"},
		{plain, "name,hp\nRex,4\nFido,6\nMax,5\nTotal Recall,3",
			"{Rex: {hp: 4}, Fido: {hp: 6}, Max: {hp: 5}, Total Recall: {hp: 3}}"},
		{plain, "tags,name,hp\nVERMIN\n,Rat,1\nTotal,,1", "{Rat: {hp: 1}}"},
		{plain, "name,hp,attack\nRat,1,200,\nBat,2,3,", "{Rat: {hp: 1, attack: 200}, Bat: {hp: 2, attack: 3}}"},
		{plain, "name,hp,attack\nRat,1, 200,", "{Rat: {hp: 1, attack: 200}}"},
		{game{rules: "units: {ray: {hp: 1}}"}, "name,hp,attack\nray,2-1,3", "{ray: {attack: 3, hp: 1}}"},

		{plain, "name,hp\nBat,3\n#2 Guard,9", `u.csv:3:1:…could be a comment or a name; write skip: ["#2 Guard"]`},
		{plain, types, "u.csv:2:1:…this row is not data…skip: [string, 名字]"},
		{plain, "name,hp,attack\nstring,int,int\nName,Health,Attack\nRat,1", "not data…skip: [string, Name]"},
		{game{rules: "params: {int: 1}"}, "name,hp\nstr,int\nRat,1", "this row is not data"},
		{with("skip: [Wlof]"), "name,hp\nWolf,1",
			`game.yaml:1:44: u.csv has no row "Wlof" to skip; did you mean "Wolf"?`},
		{options, "name,hp\nFists\naxe,2", `"Fists" could be an option, or a heading…skip: [Fists]…Fists: {}`},
		{options, "name,hp\nPoor,-1\nGood,4\nAverage,0", `"Average" could be an option`},
		{plain, "name,hp,attack\nRat,1,2\nBat;2;3", "u.csv:3:1:…this row is all in one cell"},
		{plain, "name,hp\nRat,1,200", "u.csv:2:7: row 2, column C: this row has more cells than the header has titles"},
		{plain, "name,hp,attack\norc,1,200,", "u.csv:2:5:…1,200 could be one number or two cells; write 1200"},
		{plain, "name,hp,attack\nRat,1,2\norc,12,345,", "12,345 could be one number"},
		{plain, "name,hp,attack\norc,1,050", "1,050 could be one number"},
		{plain, "name,hp,attack\nRat,1,2\norc,1,200 (plate),", "1,200 (plate) could be one number"},
		{plain, "name,hp,attack\nRat,1,2\norc,2d6 + 1,200,", "2d6 + 1,200 could be one number"},
		{plain, "name,hp,attack\nRat,1,2\nBat,1,2,\norc,1,200,", "u.csv:4:5:…1,200 could be one number"},
		{plain, "name,hp,attack,crit\nRat,5,2,1\nBat,9,3,1\norc,1,200", "1,200 could be one number"},
		{rest, "name,hp,xp,attack\nRat,5,2\nBat,9,3\norc,1,200,3", "1,200 could be one number"},
		{rest, "name,hp,notes\nRat,1,small\nBat,2\norc,1,200", "1,200 could be one number"},
		{plain, "name,hp,tags\nRat,1,small\nBat,2\norc,1,200", "1,200 could be one number"},
		{rest, "name,hp,notes\nRat,5,small\nBat,9,\norc,1,200", "{Rat: {hp: 5}, Bat: {hp: 9}, orc: {hp: 1}}"},
		{rest, "name,hp,id\nRat,5,007\nBat,9\norc,8,200", "{Rat: {hp: 5}, Bat: {hp: 9}, orc: {hp: 8}}"},
		{plain, "name,attack,hp\nRat,2,10,\nBat,2,12,\nOgre,8,120,\nWolf,3,15", "{Rat: {attack: 2, hp: 10}, " +
			"Bat: {attack: 2, hp: 12}, Ogre: {attack: 8, hp: 120}, Wolf: {attack: 3, hp: 15}}"},
		{rest, "name,attack,hp,notes\nRat,5,10,small\nBat,9,12,flies\nWall,1,200",
			"{Rat: {attack: 5, hp: 10}, Bat: {attack: 9, hp: 12}, Wall: {attack: 1, hp: 200}}"},
		{plain, "name,attack,hp,crit\nRat,5,10\nBat,9,12\nWall,1,200",
			"{Rat: {attack: 5, hp: 10}, Bat: {attack: 9, hp: 12}, Wall: {attack: 1, hp: 200}}"},
		{rest, "name,hp,loot\nRat,5,d4\nBat,9\nOgre,30,100", "{Rat: {hp: 5}, Bat: {hp: 9}, Ogre: {hp: 30}}"},
		{rest, "name,hp,loot\nRat,5,10 gp\nBat,9\nOgre,30,100", "{Rat: {hp: 5}, Bat: {hp: 9}, Ogre: {hp: 30}}"},
		{plain, "name,hp\nRat,1\n\nRAT,2", `u.csv:4:1: row 4, column A (name): "RAT" is also the name of the row at`},
		{plain, "name,hp\n,1", "u.csv:2:2: row 2, column B (hp): this row has no name in column A"},
		{plain, "name,hp\n#REF!,1", "u.csv:2:1: row 2, column A (name): the spreadsheet shows #REF!"},
		{game{rules: "units: {ray: {attack: 1}}"}, "name,hp\nray,2-1", "the range 2-1 is reversed"},
		{game{into: "actions", rules: "actions: {a: {cost: {hp: 1}}}"}, "name,cost.mp\na,2-1", "is reversed"},
		{game{into: "actions"}, "name,cost,cost.mp\na,mp: 1,2", "this row gives cost twice"},
	})
}

func TestWarnings(t *testing.T) {
	const both = "{Rat: {hp: 1}, Bat: {hp: 4}}"
	for want, e := range map[string]example{
		`left out: "Notes", "ID"; write ignore: rest`: {plain, "name,Notes,ID,hp\nRat,x,7,1\nBat,,9,4", both},
		"left out: the untitled column A":             {plain, ",name,hp\n0,Rat,1\n1,Bat,4", both},
		`left out: "XP"`: {
			plain, "name,hp,attack,crit,défense,XP\nRat,1,,,,50\nBat,4", both,
		},

		"left out: UNDEAD, Average;":     {plain, "name,hp\nUNDEAD,\nRat,1\nBat,4\nAverage,#DIV/0!", both},
		`left out: Bat, "Total:";`:       {plain, "name,hp\nRat,1\nBat\nBat,4\nTotal:,99", both},
		"left out: Rat total, Subtotal;": {plain, "name,hp\nRat,1\nRat total,1\nBat,4\nSubtotal,4", both},
		"left out: Max, Min, Count;":     {plain, "name,hp\nRat,1\nBat,4\nMax,4\nMin,1\nCount,2", both},
		"left out: MELEE, Mean;":         {options, "name,hp\nMELEE\nRat,1\nBat,4\nMean,2.5", both},
		"left out as a comment":          {plain, "name,hp\nRat,1\n#Cat,2\nBat,4", both},
		"taken for part of a title":      {plain, "Level,5\n\nname,hp,attack,crit\nRat,1\nBat,4", both},
	} {
		if got := e.check(t); !has(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%q:\ngot  %s\nwant %s", e.sheet, got, want)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add([]byte("Title\n#name,hp,attack,tags,weapon\nRat,7 (2d6),3-8,a|b,\"{axe: 1}\"\n\"B\"\"at\",\"1,5\",30 %,,-\n"))
	f.Add([]byte("sep=;\r\n#;name;hp;crit;x\r\n;A;;\r\n1; \"Rat\" ;1.200,5;½;\"a\nb\"\r\n;Max;4+;1/2"))
	f.Add(workbookOf(f, func(*testBook) {}))
	f.Add([]byte(`[{"name": "Rat", "hp": "7 (2d6)", "ac": [{"n": 1}], "tags": ["a", null], "takes": {"fire": 2e0}}]`))
	f.Add([]byte(`{"all": {"Rat": {"hp": 1, "ac": 2, "monsters": [{"unit": "a"}]}, "Rat": {"hp": {"x": [true]}}}}`))
	f.Add([]byte("a,b,n\nRat,x,1\nRat,y,2x\nBat,x,"))
	f.Add([]byte("x,fire,1/2\nRat,2x,\nRat,½,1"))
	f.Add([]byte("name,hp,wave 1,wave 2,like\nRat,1,a; b,c,Bat\nBat,2,a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range []string{"u.csv", "u.json"} {
			for _, g := range []game{
				{file: file},
				{file: file, keys: "duplicates: number, ignore: rest, columns: {ac.1.n: attack, ac: attack}"},
				{file: file, into: "tables.t", keys: "duplicates: last"},
				{file: file, into: "encounters", keys: "ignore: rest"},
			} {
				got, _ := g.load(string(data))
				_, err := source.Text("", got)
				if got[0] == '{' && err != nil && !strings.Contains(err.Error(), "limit") {
					t.Errorf("what was read cannot be saved: %v", err)
				}
				if !strings.HasPrefix(got, "{Rat: {hp: ") || g.into != "" {
					continue
				}
				_, changed, problems := g.edit(string(data), "units.Rat.hp=41")
				if again, _ := g.load(changed); problems == nil && !strings.HasPrefix(again, "{Rat: {hp: 41") {
					t.Errorf("what was written is read as %s", again)
				}
			}
		}
	})
}
