package source

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// savings are the ways in which programs save one text.
var savings = map[string]func(string) string{
	"UTF-8":           func(s string) string { return s },
	"BOM":             savedAs(unicode.UTF8BOM),
	"UTF-16LE":        savedAs(utf16LE),
	"UTF-16BE":        savedAs(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"CRLF":            replacing("\n", "\r\n"),
	"CR":              replacing("\n", "\r"),
	"UTF-16 and CRLF": func(s string) string { return savedAs(utf16LE)(replacing("\n", "\r\n")(s)) },
	"NFD":             norm.NFD.String,
	"no-break spaces": replacing(" ", "\u00a0"),
}

var utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)

func savedAs(e encoding.Encoding) func(string) string {
	return func(text string) string {
		data, err := e.NewEncoder().String(text)
		if err != nil {
			panic(err)
		}
		return data
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

const cleanRules = `name: Épée
actions:
  cut: {damage: "max(1, 2 * attack - 1)", hit: 80%}
  jab:
    when: 'hp <= 3'
    do: |
      hp -= 1
      hp += 2
units:
  Maître:
    actions:
      - cut
`

func TestRulesHoweverSaved(t *testing.T) {
	typings := map[string]func(string) string{
		"upper case":      strings.ToUpper,
		"curly quotes":    replacing(` "`, " “", `",`, "”,", " '", " ‘", "'\n", "’\n"),
		"German quotes":   replacing(` "`, " „", `",`, "“,"),
		"signs":           replacing("-", "−", "*", "×", "<=", "≤"),
		"en dashes":       replacing("-", "–"),
		"tabs after keys": replacing(": ", ":\t", "- cut", "-\tcut", "units:", "\t\n\t# note\nunits:"),
		"invisible marks": replacing("cut", "\u200bcut\u200e", "units", "\ufeffunits"),
		"spacing":         replacing(" * ", "*", "80%", "80 %", "  ", "    "),
		"Ctrl-Z":          func(s string) string { return s + "\x1a" },
		"about":           replacing("hit: 80%", "hit: 80%, about: cuts"),
		"JSON": func(string) string {
			return "{\n\t\"units\": {\"Ma\\u00eetre\": {\"actions\": [\"cut\"]}},\n" +
				"\t\"name\":\"Épée\",\"about\":\"\\ud83d\\ude00 a\\/b\"," +
				`"actions":{"cut":{"hit":"80%","damage":"max(1, 2 * attack - 1)"},` +
				`"jab":{"when":"hp <= 3","do":"hp -= 1\nhp += 2"}}}`
		},
	}
	want := Hash(mustLoad(t, cleanRules).Root)
	for _, ways := range []map[string]func(string) string{savings, typings} {
		for way, save := range ways {
			t.Run(way, func(t *testing.T) {
				if root := mustLoad(t, save(cleanRules)).Root; Hash(root) != want {
					t.Errorf("read as %s", root)
				}
			})
		}
	}
}

func TestHashTellsMeaningsApart(t *testing.T) {
	seen := map[string]string{}
	for _, text := range []string{
		"a: 12", "a: 1 2", "a: [12]", "a: [1, 2]", "b: 12", "a: {b: 12}", "a: {}\nb: 12", `a: "x\ny"`, "a: x y",
		"statuses: {a: {}, b: {}}", "statuses: {b: {}, a: {}}", "tables: {t: {about: 1}}", "tables: {t: {about: 2}}",
	} {
		hash := Hash(mustLoad(t, text).Root)
		if other, same := seen[hash]; same {
			t.Errorf("%q and %q have one hash", text, other)
		}
		seen[hash] = text
	}
}

func TestProseKeepsItsTypography(t *testing.T) {
	for _, about := range []string{"The “2×4” – an ogre’s club", "“Run,” he said", "’Tis so"} {
		for _, text := range []string{"about: " + about, `about: "` + about + `"`} {
			if got := mustLoad(t, text).Root.Get("about").Text; got != about {
				t.Errorf("%s: got %s", text, got)
			}
		}
	}
}

func TestOtherEncodings(t *testing.T) {
	const orc = "name,hp\n\xce\xf0\xea,20\n" // Орк in Windows-1251
	for _, c := range []struct{ encoding, sheet, want string }{
		{"windows-1251", orc, "{Орк: {hp: 20}}"},
		{"CP1251", orc, "{Орк: {hp: 20}}"},
		{"shift_jis", "name,hp\n\x8b\x53\x95\x5c,7", "{鬼表: {hp: 7}}"}, // the last byte is that of a backslash
		{"windows-1252", "\xef\xbb\xbfname,hp\nMaître,1", "{Maître: {hp: 1}}"},
		{"utf-16le", "n\x00a\x00m\x00e\x00\n\x00a\x00", "{a: {}}"},
		{"", orc, `u.csv:2:1: the text is not UTF-8 from here on; save the sheet as "CSV UTF-8" or as an .xlsx`},
		{"", "name,hp\r\nab\xc3", "u.csv:2:3: the text is not UTF-8"},
		{"", "\xef\xbb\xbfname,hp\na\xe9,1", "u.csv:2:2: the text is not UTF-8"},
		{"", "n\x00a\x00m\x00e\x00", "u.csv:1:2: the text is not UTF-8"},
		{"shift_jis", "name,hp\n\x81 ,1", "u.csv:2:1: this character is not of the encoding that the rules name"},
		{"ansi", orc, `game.yaml:2:47: unknown encoding "ansi"`},
	} {
		if c.encoding != "" {
			c.encoding = ", encoding: " + c.encoding
		}
		game := "stats: {hp: 1}\nsheets: [{file: u.csv, into: units" + c.encoding + "}]"
		tree, problems := Load(filesOf(map[string]string{"game.yaml": game, "u.csv": c.sheet}), "game.yaml")
		if problems != nil {
			wantProblems(t, problems, c.want)
		} else if got := tree.Root.Get("units").String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
