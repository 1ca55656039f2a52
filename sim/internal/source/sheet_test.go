package source

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// sheetRules has its sheet's further keys filled in.
const sheetRules = `stats: {hp: 1, attack: 0, crit: 0%%, Défense: 0}
traits: {weapon: {axe: {}, bow: {}}}
sheets: [{file: u.csv, into: units%s}]
`

func loadSheet(keys, sheet string) (*Tree, string) {
	tree, problems := Load(filesOf(map[string]string{"game.yaml": fmt.Sprintf(sheetRules, keys), "u.csv": sheet}), "game.yaml")
	if problems != nil {
		return nil, problems.Error()
	}
	return tree, tree.Root.Get("units").String()
}

func TestTableHoweverSaved(t *testing.T) {
	// Cells have ¦ between them here.
	const table = "Name¦hp¦attack¦crit¦Défense¦weapon\nMaître¦12¦1.5¦30%¦2¦axe|bow\nRat¦2d6 + 1¦3..8¦0.125¦¦\n"
	cells := regexp.MustCompile(`[^¦\n]+`)
	separators := map[string]func(string) string{
		"commas":         replacing("¦", ","),
		"tabs":           replacing("¦", "\t"),
		"semicolons":     replacing("¦", ";"),
		"decimal commas": replacing("¦", ";", "1.5", "1,5", "0.125", "0,125"),
		"sep line":       func(s string) string { return "sep=^\n" + strings.ReplaceAll(s, "¦", "^") },
	}
	above := func(lines string) func(string) string { return func(s string) string { return lines + s } }
	layouts := map[string]func(string) string{
		"plain":           above(""),
		"title":           above("Bestiary, 2nd draft; hp, attack\n¦¦\n\n"),
		"one-word title":  above("Attack\n"),
		"comment":         above("# Name¦hp¦attack¦crit¦Défense¦weapon\n# it's \"new\n"),
		"marked header":   above("# "),
		"quoted":          func(s string) string { return cells.ReplaceAllString(s, `"$0"`) },
		"padded":          func(s string) string { return cells.ReplaceAllString(s, `  $0 `) },
		"padded quotes":   func(s string) string { return cells.ReplaceAllString(s, ` " $0" `) },
		"ragged":          replacing("¦¦\n", "\n", "bow\n", "bow¦¦\n"),
		"empty rows":      replacing("\n", "\n¦¦¦\n \n"),
		"empty column":    func(s string) string { return "¦" + strings.ReplaceAll(s, "\n", "\n¦") },
		"comment rows":    replacing("Rat", "# vermin¦3\nRat"),
		"repeated header": replacing("Rat", "Name¦hp¦attack¦crit¦Défense¦weapon\nRat"),
		"code fence":      func(s string) string { return "```csv\n" + s + "```\n" },
		"no last newline": strings.TrimSpace,
		"upper case":      strings.ToUpper,
		"other notations": replacing("12¦", "12.0¦", "30%", "30 %", "2d6 + 1", "8 (2D6+1)", "3..8", "3–8", "¦¦\n", "¦-¦N/A\n"),
	}
	want := Hash(mustLoad(t, "a: {maître: {hp: 12, attack: 1.5, crit: 30%, défense: 2, weapon: axe|bow}, rat: {hp: 2d6+1, attack: 3..8, crit: 0.125}}").Root.Get("a"))
	try := func(way, sheet string) {
		if tree, got := loadSheet("", sheet); tree == nil || Hash(tree.Root.Get("units")) != want || tree.Warnings != nil {
			t.Errorf("%s:\n%s\nread as %s", way, sheet, got)
		}
	}
	for separator, separate := range separators {
		for layout, lay := range layouts {
			try(separator+", "+layout, separate(lay(table)))
		}
		for saving, save := range savings {
			try(separator+", "+saving, save(separate(table)))
		}
	}
}

func TestCells(t *testing.T) {
	for written, want := range map[string]string{
		"+2": "+2", "+ 2": "+2", "−2": "-2", "30 %": "30%", "12,50 %": "12.5%", "1/2": "1/2", "12.0": "12", ".5": "0.5", "010": "010",
		"1D6 + 2": "1D6 + 2", "2d6-1": "2d6-1", "7 (2d6)": "2d6", "4,5 (1d8)": "1d8", "2 × attack": "2 * attack",
		"3-8": "3..8", "3 — 8": "3..8", "3~8": "3..8", "3 to 8": "3..8", "-2--1": "-2..-1", "-2-1": "-2..1", "3..8": "3..8", "10..100": "10..100",
		"'3-8": "3..8", `="3-8"`: "3..8", "½": "1/2", "1½": "(1 + 1/2)", "-1 1/2": "-(1 + 1/2)", "1.2E+03": "1200", "5e-3": "0.005",
		"1,5": "1.5", "0,200": "0.2", "1,5 * attack": "1.5 * attack", "max(1,5)": "max(1,5)", "t[1,200]": "t[1,200]",
		"1 200": "1200", "1'200": "1200", "1,200,000": "1200000", "1.200,5": "1200.5", "1,200.5": "1200.5", "1.125": "1.125",

		"1,200":               "1,200 could be 1200 or 1.2; write the one you mean",
		"2d6 + 1,200":         "1,200 could be 1200 or 1.2",
		"1.200":               "1.200 could be 1200 or 1.2",
		"8-3":                 "the range 8-3 is reversed; write 3..8, or 5 if it is a subtraction",
		"10-20%":              "10-20% looks like a range, but only whole numbers make one",
		"1.5-2.5":             "1.5-2.5 looks like a range",
		"(2)":                 "(2) is how accounts write a negative number; write -2 or 2",
		"#DIV/0!":             "the spreadsheet shows #DIV/0! in place of a value",
		"8-Mar":               "8-Mar is a date or a time, which spreadsheets make of a range such as 3-8",
		"Mar-08":              "Mar-08 is a date",
		"03. Aug":             "03. Aug is a date",
		"3/8/2024":            "3/8/2024 is a date",
		"08.03.24":            "08.03.24 is a date",
		"03-08":               "03-08 is a date",
		"3月8日":                "3月8日 is a date",
		"2024-03-08":          "2024-03-08 is a date",
		"2024-03-08 00:00:00": "2024-03-08 00:00:00 is a date",
	} {
		tree, got := loadSheet("", "name;hp\nrat;"+written)
		if tree != nil && tree.Root.at(Path{"units", "rat", "hp"}).Text != want ||
			tree == nil && !strings.HasPrefix(got, "u.csv:2:5: row 2, column B (hp): "+want) {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestSheets(t *testing.T) {
	for _, c := range []struct{ keys, sheet, want string }{
		{", like: beast, columns: {Hit Points: hp, Monster: name}, ignore: [Id]", "Id,Monster,\"Hit\nPoints\",like\n#1,Rat,2,\n#2,Beast,3,\n#3,Bat,4,Rat",
			"{Rat: {hp: 2, like: beast}, Beast: {hp: 3}, Bat: {hp: 4, like: Rat}}"},
		{"", "#,Monster,hp\n1,Rat,2", "{Rat: {hp: 2}}"},
		{"", ",hp\nRat,2", "{Rat: {hp: 2}}"},
		{"", "name,hp\n\"Big\" Bob,2\n\"Al \"\"X\"\"\",3", `{"\"Big\" Bob": {hp: 2}, "Al \"X\"": {hp: 3}}`},
		{"", "name;tags;actions;weapon\nRat;a|b, c.;x if max(1, 2) > 1, y|z;axe, bow",
			`{Rat: {tags: [a, b, c], actions: ["x if max(1, 2) > 1", y|z], weapon: [axe, bow]}}`},
		{"", "name,weapon,on_hit,about\nRat,\"{axe: 3, bow: 1}\",\"hp += 1,5\nleave\",3-8",
			`{Rat: {weapon: {axe: 3, bow: 1}, on_hit: "hp += 1,5\nleave", about: 3-8}}`},
		{"", "name;hp;attack\nRat;1,125;2,5", "{Rat: {hp: 1.125, attack: 2.5}}"},
		{", decimal: comma", "name;hp;attack\nRat;1,200;1.200", "{Rat: {hp: 1.2, attack: 1200}}"},
		{", decimal: point", "name;hp;attack\nRat;1,200;1.200", "{Rat: {hp: 1200, attack: 1.2}}"},

		{"", "name;hp;attack\nRat;1,200;2,5", "u.csv:2:5: row 2, column B (hp): 1,200 could be"},
		{"", "name;hp;attack\nRat;1.125;2,5", "u.csv:2:5: row 2, column B (hp): 1.125 could be"},
		{"", "name,hp\nRat,1,200", "u.csv:2:7: row 2, column C: this row has more cells than the header has titles"},
		{"", "name,hp\nRat,1\n\nRAT,2", `u.csv:4:1: row 4, column A (name): "RAT" is also the name of the row at u.csv:2:1`},
		{"", "name,hp\n,1", "u.csv:2:2: row 2, column B (hp): this row has no name in column A"},
		{"", "name,hp\n#REF!,1", "u.csv:2:1: row 2, column A (name): the spreadsheet shows #REF!"},
		{"", "name,hp,HP\nRat,1,2", "u.csv:1:9: row 1, column C: columns B and C both give hp"},
		{"", "name,hp\n\"Rat,1\n\"Bat\",2", "u.csv:2:1: this quote is not closed"},
		{"", "Rat,1\nBat,2", "u.csv:1:1: the sheet has no header"},
		{"", "", "u.csv: the sheet has no header"},
		{"", "name,hp\nRat,1\nname,attack\nBat,2", "u.csv:3:1: row 3, column A (name): this is a second header"},
		{"", "name,hp\nRat,1\nname,attack,hp\nBat,2,3", "u.csv:3:1: row 3, column A: this is a second header"},
		{", columns: {Helth: hp}", "name,Health\nRat,1", `game.yaml:3:47: u.csv has no column "Helth"; did you mean "Health"?`},
		{", columns: {Power: atack}", "name,Power\nRat,1", `game.yaml:3:54: "atack" is not a key of units; did you mean "attack"?`},
		{", colums: {}", "", `game.yaml:3:37: unknown key "colums" in a sheet; did you mean "columns"?`},
		{"", "\xd0\xcf\x11\xe0", "game.yaml:3:17: cannot read u.csv: save it as .xlsx"},
		{"", "name" + strings.Repeat(",x", MaxColumns), "u.csv:1:2005: the sheet has more than 1000 columns"},
		{"", "name\n" + strings.Repeat("x\n", MaxRows), "u.csv:200001:1: the sheet has more than 200000 rows"},
	} {
		if _, got := loadSheet(c.keys, c.sheet); !strings.HasPrefix(got, c.want) {
			t.Errorf("%.80q:\ngot  %s\nwant %s", c.sheet, got, c.want)
		}
	}
}

func TestSheetWarnings(t *testing.T) {
	for _, c := range []struct{ keys, sheet, want string }{
		{"", "name,Atack,Notes\nRat,1,x", `u.csv:1:6: row 1, column B: columns that match no key of units are left out: "Atack" (did you mean "attack"?), "Notes";`},
		{"", "name,HP,XP,Skills\nRat,1,2,x", `u.csv:1:9: row 1, column C: columns that match no key of units are left out: "XP", "Skills" (did you mean "actions"?);`},
		{", ignore: [notes]", "name,Notes,,hp\nRat,x,2,1", "u.csv:1:12: row 1, column C: columns that match no key of units are left out: the untitled column C;"},
		{", ignore: rest", "name,hp,Notes\nVermin\nRat,1,x", `u.csv:2:1: row 2, column A (name): "Vermin" has no values`},
		{"", "name,hp\nRat,1\nTotal,1", `u.csv:3:1: row 3, column A (name): "Total" is taken to sum up the table, and is left out`},
		{"", "name,hp\nRat,1\nAverage,1", `u.csv:3:1: row 3, column A (name): "Average" is read as a definition`},
		{"", "Bat,2\nname,hp\nRat,1", "u.csv:1:1: row 1, column A: this looks like a row of the table, but stands above the header"},
		{"", "name,hp,attack\nRat,1,200,", "u.csv:2:5: row 2, column B (hp): this row is longer than the header, and 1,200 is read as two cells"},
	} {
		tree, got := loadSheet(c.keys, c.sheet)
		if tree == nil {
			t.Fatal(got)
		}
		wantProblems(t, tree.Warnings, c.want)
	}
}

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

func FuzzSheet(f *testing.F) {
	f.Add([]byte("Title\n#name,hp,attack,tags,weapon\nRat,7 (2d6),3-8,a|b,\"{axe: 1}\"\n\"B\"\"at\",\"1,5\",30 %,,-\n"))
	f.Add([]byte(savings["UTF-16 and CRLF"]("sep=;\nname;hp;crit\nRat;1.200,5;½\n")))
	f.Add(workbookOf(f, func(*testBook) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, got := loadSheet("", string(data))
		if tree == nil {
			return
		}
		_ = tree.Warnings.Error()
		if _, err := Text("", got); err != nil && !strings.Contains(err.Error(), "limit") {
			t.Errorf("what was read cannot be saved: %v", err)
		}
	})
}
