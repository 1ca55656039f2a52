package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// edit returns the rules and the sheet with some settings, PATH=VALUE with & between them, written in; or the problem.
func (g game) edit(data, settings string) (rules, sheet string, problems diag.List) {
	tree, problems := g.tree(data)
	if problems != nil {
		return "", "", problems
	}
	draft := tree.Draft()
	for setting := range strings.SplitSeq(settings, "&") {
		path, value, _ := strings.Cut(setting, "=")
		problems = append(problems, draft.Set(path, diag.Pos{}, source.Word(draft.Signed(path, value)))...)
	}
	files, found := tree.Edited(draft.Root)
	if problems = append(problems, found...); problems != nil {
		return "", "", problems
	}
	return string(files[0].Data), string(files[1].Data), nil
}

func TestRewrittenText(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\thp\r\n🐀\t5\r\nb\t6")
	actions, json := game{into: "actions"}, inJSON("ignore: rest")
	fights := game{into: "encounters", rules: "params: {level: 1}\nunits: {rat: {}, bat: {}}"}
	for _, c := range []struct {
		game
		sheet, settings, want string
	}{
		{plain, "\ufeffname,hp\r\né, 5 \rb,6\x1a", "é.hp=10&b.hp=7", "\ufeffname,hp\r\né, 10 \rb,7\x1a"},
		{plain, utf16, "🐀.hp=12", strings.Replace(utf16, "5\x00", "1\x002\x00", 1)},
		{with("encoding: shift_jis"), "name,about,hp\na,\x87\x90\x82\xa0,5\n", "a.hp=6",
			"name,about,hp\na,\x87\x90\x82\xa0,6\n"},
		{with("encoding: windows-1252"), "name;hp\n\xe9;5\n", "é.hp=1.5", "name;hp\n\xe9;1,5\n"},
		{plain, "name,hp,attack\na,\"1,5\",3", "a.hp=2.5&a.attack=0.5", "name,hp,attack\na,\"2,5\",\"0,5\""},
		{rest, "name;hp;x\na;2;0.5", "a.hp=2.5", "name;hp;x\na;2.5;0.5"},
		{plain, "name,hp\na,5", "a.hp=1.125", "name,hp\na,1.1250"},
		{plain, "name,hp\n\"a\" ,  \" 5\" ", "a.hp=6", "name,hp\n\"a\" ,  \" 6\" "},
		{plain, "name,hp,attack,crit\na,18 (plate),\"6\"\"\",4+", "a.hp=19&a.attack=7&a.crit=5",
			"name,hp,attack,crit\na,19 (plate),\"7\"\"\",5+"},
		{plain, "name,hp,attack,crit\na,7 (2d6),1/4 (50 XP),30 %", "a.hp=9&a.attack=2&a.crit=0.35",
			"name,hp,attack,crit\na,9,2 (50 XP),35 %"},
		{plain, "name,crit\na,0.3", "a.crit=35%", "name,crit\na,0.35"},
		{options, "name,hp,attack,crit\na,+2,10%,+1", "a.hp=3&a.attack=15%&a.crit=-1",
			"name,hp,attack,crit\na,+3,15%,-1"},
		{plain, "name,hp,attack,crit\na,-,,1\nb,\"2\"\nc,1,\"\",1", "a.hp=1&a.attack=2&b.crit=4&b.attack=3&c.attack=5",
			"name,hp,attack,crit\na,1,2,1\nb,\"2\",3,4\nc,1,\"5\",1"},
		{with("duplicates: number"), "name,hp\na,1\na,1", "a 2.hp=3", "name,hp\na,1\na,3"},
		{with("duplicates: last"), "name,hp\na,1\na,1", "a.hp=3", "name,hp\na,1\na,3"},
		{actions, "name,cost\na,hp: 2; attack: 2", "a.cost.attack=3&a.cost.hp=4", "name,cost\na,hp: 4; attack: 3"},
		{actions, "name,cost.hp\na,2", "a.cost.hp=3", "name,cost.hp\na,3"},
		{game{into: "tables.t"}, "1,5\n2,6", "t.2=7", "1,5\n2,7"},
		{game{into: "tables.t"}, ",a,b\nx,2x,\ny,1,1", "t.x.a=3&tables.t.x.b=4", ",a,b\nx,3x,4\ny,1,1"},
		{game{into: "tables.t"}, "a,b,n\nx,y,1\nw,y,1\nx,z,1", "t.x.z=3&t.w.y=2", "a,b,n\nx,y,1\nw,y,2\nx,z,3"},
		{fights, "name,monsters,level\na,\"2 rat, bat\",1", "a.monsters.rat.count=3&a.params.level=2",
			"name,monsters,level\na,\"3 rat, bat\",2"},
		{json, "{\"é\":{\"x\":1.50,\"hp\":5e0,\r\n\"attack\":\"3 (\\u00e9)\",\"crit\":null}}",
			"é.hp=6&é.attack=4&é.crit=5%",
			"{\"é\":{\"x\":1.50,\"hp\":6,\r\n\"attack\":\"4 (é)\",\"crit\":0.05}}"},
		{inJSON("columns: {ac.1.n: hp}"), `[{"name": "a", "ac": [{"n": 1}]}]`, "a.hp=2",
			`[{"name": "a", "ac": [{"n": 2}]}]`},
		{json, `{"a": {"weapon": { "axe":1, "bow":1 }}}`, "a.weapon.bow=2", `{"a": {"weapon": { "axe":1, "bow":2 }}}`},
	} {
		if _, got, problems := c.edit(c.sheet, c.settings); got != c.want || problems != nil {
			t.Errorf("%s in %q:\ngot  %q %v\nwant %q", c.settings, c.sheet, got, problems, c.want)
		}
	}
}

func TestAKeyWithoutAColumnGoesInTheRules(t *testing.T) {
	rules, sheet, problems := plain.edit("name,hp\na,1\nb,2", "b.attack=3&b.hp=4")
	if !strings.HasSuffix(rules, "units: {b: {attack: 3}}\n") || sheet != "name,hp\na,1\nb,4" || problems != nil {
		t.Errorf("got %q and %q, %v", rules, sheet, problems)
	}
}

// The sheet is written twice by the test itself, with the old number and with the new.
func TestOnlyTheCellChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		separator, end, text := pick(",", ";", "\t"), pick("\n", "\r\n", "\r"), pick("", "\ufeff")
		text += strings.Join([]string{"name", "about", "hp", "attack"}, separator)
		rows := rapid.IntRange(1, 5).Draw(t, "rows")
		changed := rapid.IntRange(0, rows-1).Draw(t, "changed")
		for row := range rows {
			form := pick("%s", " %s ", `"%s"`, ` "%s"`, `"%s (old)"`, "%s ft.")
			hp := map[bool]string{true: "@", false: "4"}[row == changed]
			about := pick("", "é🐀", `6" claw`, `"a`+separator+`b"`, `"x`+end+`""y"""`)
			text += end + strings.Join([]string{fmt.Sprint("u", row), about, fmt.Sprintf(form, hp), "4"}, separator)
		}
		_, got, problems := plain.edit(strings.Replace(text, "@", "4", 1), fmt.Sprintf("u%d.hp=250", changed))
		if want := strings.Replace(text, "@", "250", 1); got != want || problems != nil {
			t.Fatalf("got  %q %v\nwant %q", got, problems, want)
		}
	})
}

func partsOf(t *testing.T, book string) map[string]string {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, f := range archive.File {
		content, _ := fs.ReadFile(archive, f.Name)
		parts[f.Name] = string(content)
	}
	return parts
}

func TestRewrittenWorkbooks(t *testing.T) {
	const first = "xl/worksheets/sheet1.xml"
	formula := func(b *testBook, cell, text, saved string) {
		b.must(b.SetCellValue(tab, cell, 99))
		b.xml = append(b.xml, fmt.Sprintf(`<c r="%s"><v>99</v></c>`, cell),
			fmt.Sprintf(`<c r="%s"><f>%s</f><v>%s</v></c>`, cell, text, saved))
	}
	notes := func(text, saved string) func(*testBook) {
		return func(b *testBook) { b.must(b.SetCellValue(tab, "D2", "notes")); formula(b, "D3", text, saved) }
	}
	for _, c := range []struct {
		change             func(*testBook)
		settings, old, new string // or with no old, the problem
	}{
		{func(*testBook) {}, "rat.hp=7.5", `<v>5</v>`, `<v>7.5</v>`},
		{func(b *testBook) { b.number(0.3, excelize.Style{NumFmt: 9}) }, "rat.hp=35%", `s="1"><v>0.3<`,
			`s="1"><v>0.35<`},
		{func(b *testBook) { b.hp(`<c r="B3" t="inlineStr"><is><t>5 (a&amp;b)</t></is></c>`) }, "rat.hp=6", ">5 (",
			">6 ("},
		{func(b *testBook) { b.hp(" ") }, "rat.hp=6", ` <c r="C3"`, ` <c r="B3"><v>6</v></c><c r="C3"`},
		{func(b *testBook) { b.hp(`<c r="B3"/>`) }, "rat.hp=6", `<c r="B3"/>`, `<c r="B3"><v>6</v></c>`},
		{notes("B3*2", "10"), "rat.hp=6", "5</v>|10</v>", "6</v>|12</v>"},
		{notes("B3*2", "77"), "rat.hp=6", "5</v>|<v>77</v>", "6</v>|"},
		{notes("UNHEARD(1)", "77"), "rat.hp=6", "5</v>", "6</v>"},

		{func(b *testBook) { formula(b, "B3", "2+3", "5") }, "rat.hp=6", "", "cell B3 holds a formula"},
		{func(b *testBook) { formula(b, "C3", "B3*2", "10") }, "rat.hp=6", "", "would also change units.rat.attack"},
	} {
		book := string(workbookOf(t, c.change))
		_, got, problems := rest.edit(book, c.settings)
		if c.old == "" || problems != nil {
			if c.old != "" || problems == nil || !strings.Contains(problems.Error(), c.new) {
				t.Errorf("for %s: %v", c.new, problems)
			}
			continue
		}
		want, news := partsOf(t, book), strings.Split(c.new, "|")
		for i, old := range strings.Split(c.old, "|") {
			want[first] = strings.Replace(want[first], old, news[i], 1)
		}
		for part, content := range partsOf(t, got) {
			if content != want[part] && (part != "xl/workbook.xml" || !strings.Contains(content, `calcId="0"`)) {
				t.Errorf("for %s, %s:\ngot  %s\nwant %s", c.new, part, content, want[part])
			}
			delete(want, part)
		}
		if _, err := excelize.OpenReader(bytes.NewReader([]byte(got))); err != nil || len(want) > 0 {
			t.Errorf("for %s: %v, and %d parts are lost", c.new, err, len(want))
		}
	}
}
