package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

// A spelling is a value as the rules write it, and then other ways in which a cell may.
type spelling []string

var spellings = []spelling{
	{"", "-", "–", "n/a"},
	{"12", "12.0", "12,00", "1.2E+01", "１２", "12+", `12"`},
	{"-3", "−3", "- 3"},
	{"1.5", "1,5", "1.50"},
	{"0.125", "0,125", ".125"},
	{"30%", "30 %", "30,0%"},
	{"1200", "1 200", "1'200", "1\u00a0200", "1,200.00", "1.200,00"},
	{"3..8", "3-8", "3 – 8", "3 to 8", "'3-8"},
	{"2d6 + 1", "8 (2d6 + 1)"},
	{"1/2", "½"},
}

var (
	names = []string{
		"Rat", "Maître", "Орк", "鬼", "Angel, Deva", `6" claw`, `"Big" Bob`, "O'Neil", "a;b", "x|y",
		"Average Joe", "Attack",
	}
	notes = []string{"", "bites", "slow, but sure; see p. 12", `"quoted"`, "two\nlines", "#1"}
)

func pick[T any](t *rapid.T, label string, items ...T) T {
	return rapid.SampledFrom(items).Draw(t, label)
}

// drawTable returns a table as a designer might keep it, and the definitions that it means.
func drawTable(t *rapid.T) (rows [][]string, want string) {
	keys := rapid.Permutation([]string{"name", "hp", "attack", "Défense", "Notes"}).Draw(t, "columns")
	var header, definitions []string
	for _, key := range keys {
		header = append(header, pick(t, "title", key, strings.ToUpper(key), strings.ToLower(key), norm.NFD.String(key)))
	}
	rows = append(rows, pick(t, "titles", [][]string(nil), [][]string{{"Bestiary"}}, [][]string{{"Attack"}, {}},
		[][]string{{"Beasts, 2nd draft; hp, attack"}, {"Version", "3"}, {""}}, [][]string{{"# name", "hp"}})...)
	rows = append(rows, header)
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 6, rapid.ID).Draw(t, "names") {
		var row, values []string
		for _, key := range keys {
			switch key {
			case "name":
				row = append(row, name)
			case "Notes":
				row = append(row, pick(t, "note", notes...))
			default:
				s := pick(t, "value", spellings[strings.Count(key, "hp"):]...) // every row has hp
				row = append(row, pick(t, "spelling", s...))
				if s[0] != "" {
					values = append(values, key+": "+s[0])
				}
			}
		}
		if strings.ContainsAny(name, `,"`) {
			name = fmt.Sprintf("%q", name)
		}
		definitions = append(definitions, name+": {"+strings.Join(values, ", ")+"}")
		rows = append(rows, row)
		rows = append(rows, pick(t, "between", nil, nil, [][]string{{}}, [][]string{{"", " ", ""}},
			[][]string{{"# vermin", "3"}}, [][]string{header})...)
	}
	if rapid.Bool().Draw(t, "empty first column") {
		for i := range rows {
			rows[i] = slices.Concat([]string{""}, rows[i])
		}
	}
	return rows, "{" + strings.Join(definitions, ", ") + "}"
}

// asText saves a table as some program or person would.
func asText(t *rapid.T, rows [][]string) string {
	separator, end := pick(t, "separator", ",", ";", "\t", "|", "^"), pick(t, "line end", "\n", "\r\n", "\r")
	quoteAll, padding := rapid.Bool().Draw(t, "quote all"), pick(t, "padding", "", "", " ", "\u00a0")
	ragged := rapid.Bool().Draw(t, "ragged")
	var lines []string
	if separator == "^" || rapid.Bool().Draw(t, "sep line") {
		lines = []string{"sep=" + separator}
	}
	for _, row := range rows {
		for ragged && len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		var cells []string
		for _, c := range row {
			if quoteAll || strings.ContainsAny(c, separator+"\n") {
				c = `"` + strings.ReplaceAll(c, `"`, `""`) + `"`
			}
			cells = append(cells, padding+c+padding)
		}
		lines = append(lines, strings.Join(cells, separator))
	}
	text := strings.Join(lines, end) + pick(t, "last line", "", end, end+end)
	text, _ = pick(t, "encoding", unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM)).NewEncoder().String(text)
	return text
}

func asWorkbook(t *rapid.T, rows [][]string) string {
	f := excelize.NewFile()
	for i, row := range rows {
		if err := f.SetSheetRow(tab, fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestTableHoweverKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, want := drawTable(t)
		for _, save := range []func(*rapid.T, [][]string) string{asText, asText, asText, asWorkbook} {
			saved := save(t, rows)
			if got, warnings := with("ignore: notes").load(saved); got != want || warnings != "" {
				t.Fatalf("%q\nsaved as %.500q\ngot  %s %s\nwant %s", rows, saved, got, warnings, want)
			}
		}
	})
}

// Whatever is typed into its cells, each row becomes a definition, or is named in a warning, or the sheet is refused.
func TestNoRowIsLost(t *testing.T) {
	typed := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{`"`, `"`, " ", "a", "6", ",", "#"}), 0,
			3).Draw(t, ""), "")
	})
	loaded := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			text := "name,hp,notes,more\n"
			const rows = 3
			for i := range rows {
				text += fmt.Sprintf("%sunit%d,%d,%s\n", pick(t, "opening", "", "", "", `"`, `"a" `), i, i+1,
					typed.Draw(t, "notes"))
			}
			got, warnings := rest.load(text)
			if got[0] != '{' {
				continue
			}
			loaded++
			if strings.Count(got, ": {")+strings.Count(warnings, "unit") < rows {
				t.Fatalf("%s\nread as %s %s", text, got, warnings)
			}
		}
	})
	if loaded < 100 {
		t.Errorf("only %d sheets loaded, which shows little", loaded)
	}
}
