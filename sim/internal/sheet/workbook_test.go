package sheet_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/oddsmith/oddsmith/sim/internal/sheet"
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

// tabWith adds a tab before the others.
func (b *testBook) tabWith(name string, rows ...[]any) {
	_, err := b.NewSheet(name)
	b.must(err)
	for i, row := range rows {
		b.must(b.SetSheetRow(name, "B"+strconv.Itoa(i+2), &row))
	}
	b.must(b.MoveSheet(name, tab))
}

func hp(text string) string { return "{rat: {hp: " + text + ", attack: 3..8}}" }

const inB3 = `u.csv:3:7: sheet "Sheet1", row 3, column B (hp): `

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct {
		number float64
		format any // a built-in id, or a code
		want   string
	}{
		{1.125, 1, hp("1.125")},
		{1200, 3, hp("1200")},
		{0.305, 9, hp("30.5%")},
		{0.07, `+0.0%;[Red]-0.0%`, hp("7%")},
		{7, `0"%"`, hp("7%")},
		{7, `0" dmg"`, hp("7")},
		{7, `0_%`, hp("7")},
		{0.5, `[<1]0%;0`, hp("50%")},
		{2, `[<1]0%;0`, hp("2")},
		{1, `[>1]0;[<=1]0%`, hp("100%")},
		{-2, `0%;-0;"a;b"`, hp("-2")},
		{2, `0;-0%`, hp("2")},
		{0, `0%;-0`, hp("0%")},
		{45359, 16, inB3 + "2024-03-08 is a date"},
		{45359, "m-d", inB3 + "2024-03-08 is a date"},
	} {
		var style excelize.Style
		if code, ok := c.format.(string); ok {
			style.CustomNumFmt = &code
		} else {
			style.NumFmt, _ = c.format.(int)
		}
		if got, _ := plain.load(string(workbookOf(t,
			func(b *testBook) { b.number(c.number, style) }))); !has(got, c.want) {
			t.Errorf("%v as %v: got %s, want %s", c.number, c.format, got, c.want)
		}
	}
}

func TestWorkbooks(t *testing.T) {
	const unreadable, uncalculated = "game.yaml:1:17: cannot read u.csv: ", inB3 + "this formula was saved without"
	xml := func(pairs ...string) func(*testBook) { return func(b *testBook) { b.xml = pairs } }
	cell := func(text string) func(*testBook) { return func(b *testBook) { b.hp(text) } }
	rows := func(text string) func(*testBook) { return xml("</sheetData>", text+"</sheetData>") }
	draft := func(b *testBook) { b.tabWith("Old draft", []any{"name", "hp"}, []any{"bat", 2}) }
	for name, c := range map[string]struct {
		game
		change func(*testBook)
		want   string
	}{
		"plain":         {plain, func(*testBook) {}, hp("5")},
		"truth":         {plain, cell(`<c r="B3" t="b"><v>1</v></c>`), hp("true")},
		"noise":         {plain, cell(`<c r="B3"><f>0.1+0.2</f><v>0.30000000000000004</v></c>`), hp("0.3")},
		"calculated 0":  {plain, cell(`<c r="B3"><f>1-1</f><v>0</v></c>`), hp("0")},
		"empty text":    {plain, cell(`<c r="B3" t="str"><f>""</f><v></v></c>`), "{rat: {attack: 3..8}}"},
		"no references": {plain, cell(`<c t="inlineStr"><is><t>2d6</t></is></c>`), hp("2d6")},
		"far blanks":    {plain, rows(strings.Repeat(`<row><c r="XFD9" s="0"/></row>`, 2000)), hp("5")},
		"wide title":    {plain, xml("A1:C1", "A1:XFD1"), hp("5")},
		"own format with a built-in id": {plain, func(b *testBook) {
			b.number(0.5, excelize.Style{CustomNumFmt: new("0.0%")})
			b.xml = []string{`numFmtId="164"`, `numFmtId="59"`}
		}, hp("50%")},
		"plain cell in a percent column": {plain, func(b *testBook) {
			b.number(2, excelize.Style{NumFmt: 9})
			b.must(b.SetColStyle(tab, "B", 1))
			b.xml = []string{`<c r="B3" s="1">`, `<c r="B3">`}
		}, hp("2")},
		"merged": {plain, func(b *testBook) {
			b.must(b.SetCellValue(tab, "A4", "bat"))
			b.must(b.MergeCell(tab, "B3", "B4"))
		}, "{rat: {hp: 5, attack: 3..8}, bat: {hp: 5}}"},
		"named tab":  {with("sheet: old DRAFT"), draft, "{bat: {hp: 2}}"},
		"empty tabs": {plain, func(b *testBook) { b.tabWith("Sheet2"); b.tabWith("Sheet3") }, hp("5")},
		"notes": {
			plain, func(b *testBook) { b.tabWith("Notes", []any{"Name", "Fens"}, []any{"By", "us"}) }, hp("5"),
		},
		"hidden draft": {plain, func(b *testBook) {
			draft(b)
			b.xml = []string{`name="Old draft"`, `name="Old draft" state="hidden"`}
		}, hp("5")},
		"a later tab that another entry reads": {
			with("decimal: point}, {file: u.csv, into: traits.gear, sheet: Gear"), func(b *testBook) {
				b.tabWith("Gear", []any{"name", "hp"}, []any{"belt", 2})
				b.must(b.MoveSheet(tab, "Gear"))
			}, hp("5")},
		"chart": {plain, func(b *testBook) {
			series := []excelize.ChartSeries{{Values: "Sheet1!$B$3:$B$3"}}
			b.must(b.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Col, Series: series}))
			tabs := b.WorkBook.Sheets.Sheet
			tabs[0], tabs[1] = tabs[1], tabs[0]
		}, hp("5")},

		"draft": {
			plain, draft, "game.yaml:1:17: several sheets…Old draft, Sheet1; choose one, as in sheet: Sheet1",
		},
		"unknown tab": {with("sheet: Shet1"), func(*testBook) {}, `has no sheet "Shet1"; did you mean "Sheet1"?`},
		"error": {
			plain, cell(`<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c>`), inB3 + "the spreadsheet shows #DIV",
		},
		"no value":    {plain, cell(`<c r="B3"><f>2+3</f></c>`), uncalculated},
		"empty value": {plain, cell(`<c r="B3"><f>2+3</f><v/></c>`), uncalculated},
		"0 to be calculated, beside a value": {plain, func(b *testBook) {
			b.hp(`<c r="B3"><f>2+3</f><v>0</v></c>`)
			b.xml = append(b.xml, "</sheetData>", `<row><c t="str"><f>"bat"</f><v>bat</v></c></row></sheetData>`)
			b.must(b.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
		}, uncalculated},
		"broken XML": {plain, cell(`<c r="B3><v>5</v></c>`), unreadable + "it is damaged"},
		"far row":    {plain, xml(`<row r="3"`, `<row r="99999999999"`), unreadable + "it is damaged"},
		"large":      {plain, cell(strings.Repeat(" ", sheet.MaxUnzipped)), unreadable + "unpacked, it is larger"},
		"long shared text": {plain, xml("Bestiary", strings.Repeat("x", 1<<20), "</sheetData>",
			"<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 900)+"</row></sheetData>"), "unpacked, it is larger"},
		"far values": {
			plain, rows(strings.Repeat(`<row><c r="XFD9"><v>1</v></c></row>`, 99)), "more than 1000000 cells",
		},
		"far column": {plain, rows(`<row><c r="XFD4"><v>1</v></c></row>`), "more than 1000 columns"},
		"many rows": {
			plain, rows(strings.Repeat("<row><c><v>1</v></c></row>", sheet.MaxRows)), "more than 200000 rows",
		},
	} {
		t.Run(name, func(t *testing.T) { checkAll(t, []example{{c.game, string(workbookOf(t, c.change)), c.want}}) })
	}
}
