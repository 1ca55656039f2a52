package source

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// savings are the ways in which programs save one text.
var savings = map[string]func(string) string{
	"UTF-8":           func(s string) string { return s },
	"BOM":             savedAs(marked[0]),
	"UTF-32":          savedAs(marked[1]),
	"UTF-16LE":        savedAs(marked[3]),
	"UTF-16BE":        savedAs(marked[4]),
	"bare UTF-16LE":   savedAs(charset{encoding: utf16LE}),
	"bare UTF-16BE":   savedAs(charset{encoding: utf16BE}),
	"Windows-1252":    savedAs(charset{encoding: charmap.Windows1252}),
	"CRLF":            replacing("\n", "\r\n"),
	"CR":              replacing("\n", "\r"),
	"UTF-16 and CRLF": func(s string) string { return savedAs(marked[3])(replacing("\n", "\r\n")(s)) },
	"NFD":             norm.NFD.String,
	"no-break spaces": replacing(" ", "\u00a0"),
}

func savedAs(c charset) func(string) string {
	return func(text string) string {
		data, err := c.encode(text)
		if err != nil {
			panic(err)
		}
		return string(data)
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
			return "{\n\t\"units\": {\"Ma\\u00eetre\": {\"actions\": [\"cut\"]}},\n\t\"name\":\"Épée\",\"about\":\"\\ud83d\\ude00 a\\/b\"," +
				`"actions":{"cut":{"hit":"80%","damage":"max(1, 2 * attack - 1)"},"jab":{"when":"hp <= 3","do":"hp -= 1\nhp += 2"}}}`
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
