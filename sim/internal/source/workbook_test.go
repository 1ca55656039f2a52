package source

import (
	"archive/zip"
	"bytes"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// A testBook has a rat in row 3, whose hp in B3 a test may change.
type testBook struct {
	*excelize.File
	t   testing.TB
	xml []string // old and new text, in the saved parts
}

const tab = "Sheet1"

func (b *testBook) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *testBook) number(value float64, style excelize.Style) {
	id, err := b.NewStyle(&style)
	b.must(err)
	b.must(b.SetCellValue(tab, "B3", value))
	b.must(b.SetCellStyle(tab, "B3", "B3", id))
}

// hp saves B3 as this XML.
func (b *testBook) hp(xml string) { b.xml = append(b.xml, `<c r="B3"><v>5</v></c>`, xml) }

func workbookOf(t testing.TB, change func(*testBook)) []byte {
	b := &testBook{File: excelize.NewFile(), t: t}
	b.must(b.SetCellValue(tab, "A1", "Bestiary"))
	b.must(b.MergeCell(tab, "A1", "C1"))
	b.must(b.SetSheetRow(tab, "A2", &[]string{"name", "hp", "attack"}))
	b.must(b.SetSheetRow(tab, "A3", &[]any{"rat", 5, "3-8"}))
	change(b)
	saved, err := b.WriteToBuffer()
	b.must(err)
	parts, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	b.must(err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range parts.File {
		from, err := part.Open()
		b.must(err)
		text, err := io.ReadAll(from)
		b.must(err)
		to, err := w.Create(part.Name)
		b.must(err)
		_, err = strings.NewReplacer(b.xml...).WriteString(to, string(text))
		b.must(err)
	}
	b.must(w.Close())
	return out.Bytes()
}

func TestWorkbooks(t *testing.T) {
	const at = `u.csv:3:7: sheet "Sheet1", row 3, column B (hp): `
	hp := func(text string) string { return "{rat: {hp: " + text + ", attack: 3..8}}" }
	for _, c := range []struct {
		keys   string
		change func(*testBook)
		want   string
	}{
		{"", func(*testBook) {}, hp("5")},
		{"", func(b *testBook) { b.number(1.125, excelize.Style{NumFmt: 1}) }, hp("1.125")},
		{"", func(b *testBook) { b.number(1200, excelize.Style{NumFmt: 3}) }, hp("1200")},
		{"", func(b *testBook) { b.number(0.305, excelize.Style{NumFmt: 9}) }, hp("30.5%")},
		{"", func(b *testBook) { b.number(0.07, excelize.Style{CustomNumFmt: new(`+0.0%;[Red]-0.0%`)}) }, hp("7%")},
		{"", func(b *testBook) { b.number(7, excelize.Style{CustomNumFmt: new(`0"%"`)}) }, hp("7%")},
		{"", func(b *testBook) { b.number(7, excelize.Style{CustomNumFmt: new(`0" dmg"`)}) }, hp("7")},
		{"", func(b *testBook) { b.hp(`<c r="B3" t="b"><v>1</v></c>`) }, hp("true")},
		{"", func(b *testBook) { b.hp(`<c r="B3"><f>0.1+0.2</f><v>0.30000000000000004</v></c>`) }, hp("0.3")},
		{"", func(b *testBook) { b.hp(`<c r="B3" t="str"><f>""</f><v></v></c>`) }, "{rat: {attack: 3..8}}"},
		{"", func(b *testBook) {
			b.must(b.SetCellValue(tab, "A4", "bat"))
			b.must(b.MergeCell(tab, "B3", "B4"))
		}, "{rat: {hp: 5, attack: 3..8}, bat: {hp: 5}}"},
		{", sheet: more beasts", func(b *testBook) {
			_, err := b.NewSheet("More Beasts")
			b.must(err)
			b.must(b.SetSheetCol("More Beasts", "B2", &[]string{"name", "bat"}))
		}, "{bat: {}}"},
		{"", func(b *testBook) {
			_, err := b.NewSheet("Notes")
			b.must(err)
			b.must(b.SetCellValue("Notes", "A1", "About"))
			b.must(b.MoveSheet("Notes", tab))
		}, hp("5")},

		{", sheet: Shet1", func(*testBook) {}, `game.yaml:3:44: u.csv has no sheet "Shet1"; did you mean "Sheet1"?`},
		{"", func(b *testBook) { b.number(45359, excelize.Style{NumFmt: 16}) }, at + "2024-03-08 is a date"},
		{"", func(b *testBook) { b.number(45359, excelize.Style{CustomNumFmt: new("m-d")}) }, at + "2024-03-08 is a date"},
		{"", func(b *testBook) { b.hp(`<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c>`) }, at + "the spreadsheet shows #DIV/0!"},
		{"", func(b *testBook) { b.must(b.SetCellFormula(tab, "B3", "2+3")); b.xml = []string{"<v>5</v>", ""} }, at + "this formula was saved without its value"},
		{"", func(b *testBook) { b.hp(`<c r="B3"><f>2+3</f><v/></c>`) }, at + "this formula was saved without its value"},
		{"", func(b *testBook) {
			b.hp(`<c r="B3"><f>2+3</f><v>0</v></c>`)
			b.must(b.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
		}, at + "this formula was saved without its value"},
		{"", func(b *testBook) { b.hp(`<c r="B3><v>5</v></c>`) }, "game.yaml:3:17: cannot read u.csv: it is damaged"},
		{"", func(b *testBook) { b.hp(strings.Repeat(" ", MaxUnzipped)) }, "game.yaml:3:17: cannot read u.csv: unpacked, it is larger than 32 MB"},
		{"", func(b *testBook) {
			b.xml = []string{"Bestiary", strings.Repeat("x", 1<<20), "</sheetData>", "<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 900) + "</row></sheetData>"}
		}, "game.yaml:3:17: cannot read u.csv: unpacked, it is larger than 32 MB"},
		{"", func(b *testBook) { b.xml = []string{`<row r="3"`, `<row r="99999999999"`} }, "game.yaml:3:17: cannot read u.csv: it is damaged"},
		{"", func(b *testBook) { b.xml = []string{"A1:C1", "A1:XFD1048576"} }, "game.yaml:3:17: cannot read u.csv: it spans more than 1000000 cells"},
		{"", func(b *testBook) {
			var far strings.Builder
			for r := range 100 {
				far.WriteString(`<row><c r="XFD` + strconv.Itoa(r+4) + `"/></row>`)
			}
			b.xml = []string{"</sheetData>", far.String() + "</sheetData>"}
		}, "game.yaml:3:17: cannot read u.csv: it spans more than 1000000 cells"},
	} {
		if _, got := loadSheet(c.keys, string(workbookOf(t, c.change))); !strings.HasPrefix(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
